// The A* heuristic: costs that the way between a cell and a search's sources or targets cannot be under.
import type { Grid } from "../grid/grid.js";
import { DIAGONAL_COST, PENALTY_COST, STRAIGHT_COST } from "../grid/steps.js";
import * as wholeCosts from "./costs.js";
import type { UsableLandmarks } from "./landmarks/landmarks.js";
import { keepSpecimen } from "./spares.js";

// Copied, because V8 folds a module's own constants into compiled code but loads imported ones at each use.
const { larger, UNREACHED } = wholeCosts;
const PER_STEP = STRAIGHT_COST;

/** The bounding box of some cells, inclusive. */
export class Box {
  left = 0;
  top = 0;
  right = 0;
  bottom = 0;
  /** What it adds to a step to go one cell sideways too. */
  private perDiagonal = 0;

  enclose(cells: number[], { width, directions }: Grid): this {
    this.perDiagonal = directions === 4 ? STRAIGHT_COST : DIAGONAL_COST - STRAIGHT_COST;
    this.left = this.top = UNREACHED;
    this.right = this.bottom = 0;
    for (const cell of cells) {
      const y = (cell / width) | 0;
      const x = cell - y * width;
      this.left = Math.min(this.left, x);
      this.right = Math.max(this.right, x);
      this.top = Math.min(this.top, y);
      this.bottom = Math.max(this.bottom, y);
    }
    return this;
  }

  /** The cost from a cell to the box over open ground: the octile or Manhattan distance. */
  costFrom(x: number, y: number): number {
    const across = larger(larger((this.left - x) | 0, (x - this.right) | 0), 0);
    const down = larger(larger((this.top - y) | 0, (y - this.bottom) | 0), 0);
    const steps = larger(across, down);
    return (Math.imul(steps, PER_STEP) + Math.imul(across + down - steps, this.perDiagonal)) | 0;
  }

  nearestOf(cells: number[], width: number): number {
    if (cells.length === 1) return cells[0];
    const gap = (cell: number): number => this.costFrom(cell % width, (cell / width) | 0);
    return cells.reduce((nearest, cell) => (gap(cell) < gap(nearest) ? cell : nearest));
  }
}

/** A landmark seen as ground that rises from the sources to the targets. No step climbs more than it costs. */
export class Slope {
  /** The lowest target's level. */
  targetLevel = UNREACHED;
  /** The highest source's level, less its toll. */
  sourceLevel = -UNREACHED;

  constructor(
    readonly slot: number,
    readonly costs: Int32Array,
    /** All bits set if the landmark lies beyond the targets, so that its costs fall towards them. */
    private readonly falls: number,
  ) {}

  /** A cell's level, from its cost in the landmark and its toll: what it charges on entry. */
  levelOf(cost: number, toll: number): number {
    return ((cost ^ this.falls) - this.falls + (toll & this.falls)) | 0;
  }
}

keepSpecimen(new Slope(0, new Int32Array(0), 0));

const ranking = new Int32Array(64);
const climbs = new Int32Array(64);

/** Up to `limit` landmarks: those that climb most from the likeliest source to the first target. */
export function steepestSlopes(
  { penalty }: Grid,
  landmarks: UsableLandmarks,
  limit: number,
  source: number,
  sources: number[],
  targets: number[],
): Slope[] {
  // Reading before ranking lets the processor fetch from all the tables at once.
  for (let slot = 0; slot < landmarks.length; slot++) {
    const costs = landmarks[slot];
    climbs[slot] = costs === undefined ? 0 : costs[targets[0]] - costs[source];
  }
  let count = 0;
  for (let slot = 0; slot < landmarks.length; slot++) {
    const height = Math.abs(climbs[slot]);
    if (height === 0) continue;
    let place = count < limit ? count++ : limit;
    for (; place > 0 && Math.abs(climbs[ranking[place - 1]]) < height; place--)
      ranking[place] = ranking[place - 1];
    ranking[place] = slot;
  }
  const slopes: Slope[] = [];
  for (let place = 0; place < count; place++) {
    const slot = ranking[place];
    const slope = new Slope(slot, landmarks[slot] as Int32Array, climbs[slot] >> 31);
    for (const cell of targets) {
      slope.targetLevel = Math.min(
        slope.targetLevel,
        slope.levelOf(slope.costs[cell], penalty[cell] * PENALTY_COST),
      );
    }
    for (const cell of sources) {
      const toll = penalty[cell] * PENALTY_COST;
      slope.sourceLevel = Math.max(slope.sourceLevel, slope.levelOf(slope.costs[cell], toll) - toll);
    }
    slopes.push(slope);
  }
  return slopes;
}
