import type { Grid } from "../grid/grid.js";
import { PENALTY_COST } from "../grid/steps.js";
import { larger, octileCost, UNREACHED } from "./costs.js";
import { MAX_LANDMARKS, type UsableLandmarks } from "./landmarks.js";

/** A* heuristic: a cost that the way from a cell to the nearest of some targets cannot be under. */
export class Estimate {
  /** The targets' bounding box, inclusive. */
  left = 0;
  top = 0;
  right = 0;
  bottom = 0;
  /** How many landmarks are in use. The arrays below describe them, the most telling first. */
  count = 0;
  /** Each one's place in the list given to `aim`. */
  readonly slots = new Int32Array(MAX_LANDMARKS);
  /** The least cost from the landmark to a target. */
  readonly nearest = new Int32Array(MAX_LANDMARKS);
  /** The greatest, less that target's penalty. */
  readonly farthest = new Int32Array(MAX_LANDMARKS);
  private readonly bounds = new Int32Array(MAX_LANDMARKS);

  /** Chooses up to `limit` of the landmarks: those that give the highest bounds at the likeliest source. */
  aim(grid: Grid, sources: number[], targets: number[], landmarks: UsableLandmarks, limit: number): void {
    this.enclose(targets, grid.width);
    this.count = 0;
    const { penalty } = grid;
    const source = sources.length === 1 ? sources[0] : this.nearestOf(sources, grid.width);
    for (let slot = 0; slot < landmarks.length; slot++) {
      const costs = landmarks[slot];
      if (costs === undefined) continue;
      let nearest = UNREACHED;
      let farthest = -UNREACHED;
      for (const target of targets) {
        nearest = Math.min(nearest, costs[target]);
        farthest = Math.max(farthest, costs[target] - penalty[target] * PENALTY_COST);
      }
      if (nearest === UNREACHED) continue;
      const bound = Math.max(
        nearest - costs[source],
        costs[source] - penalty[source] * PENALTY_COST - farthest,
      );
      this.rank(slot, nearest, farthest, bound);
    }
    this.count = Math.min(this.count, limit);
  }

  /** The bound that holds without landmarks. */
  overOpenGround(x: number, y: number): number {
    return octileCost(
      larger(larger(this.left - x, x - this.right), 0),
      larger(larger(this.top - y, y - this.bottom), 0),
    );
  }

  private nearestOf(cells: number[], width: number): number {
    const gap = (cell: number): number => this.overOpenGround(cell % width, (cell / width) | 0);
    return cells.reduce((nearest, cell) => (gap(cell) < gap(nearest) ? cell : nearest));
  }

  private enclose(targets: number[], width: number): void {
    this.left = this.top = UNREACHED;
    this.right = this.bottom = 0;
    for (const target of targets) {
      const y = (target / width) | 0;
      const x = target - y * width;
      this.left = Math.min(this.left, x);
      this.right = Math.max(this.right, x);
      this.top = Math.min(this.top, y);
      this.bottom = Math.max(this.bottom, y);
    }
  }

  private rank(slot: number, nearest: number, farthest: number, bound: number): void {
    let place = this.count++;
    for (; place > 0 && this.bounds[place - 1] < bound; place--) {
      this.slots[place] = this.slots[place - 1];
      this.nearest[place] = this.nearest[place - 1];
      this.farthest[place] = this.farthest[place - 1];
      this.bounds[place] = this.bounds[place - 1];
    }
    this.slots[place] = slot;
    this.nearest[place] = nearest;
    this.farthest[place] = farthest;
    this.bounds[place] = bound;
  }
}
