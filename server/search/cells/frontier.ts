import type { Grid } from "../../grid/grid.js";
import { DIAGONAL_COST, PENALTY_COST, STRAIGHT_COST } from "../../grid/steps.js";
import { grown } from "../arrays.js";
import * as costs from "../costs.js";
import { Box, type Slope } from "../estimate.js";
import { BucketQueue } from "./bucket-queue.js";

// Copied, because V8 folds a module's own constants into compiled code but loads imported ones at each use.
const { larger, NO_ARRIVAL, onwardSteps, stepOffsets, UNREACHED } = costs;

/** A cell's state has two halves, one for each frontier: its cost less UNREACHED, so that 0 is unreached, then its lean. */
const STATE_SHIFT = 2;
const LEAN = 1;
const OTHER_HALF = 2;

/** What the two frontiers of a search share. */
export class Meeting {
  states = new Int32Array(0);
  offsets = stepOffsets(0);
  grid!: Grid;
  slopes: Slope[] = [];
  isAimed = false;
  readonly sources = new Box();
  readonly targets = new Box();
  /** The cheapest way yet from a source to the target, with the tolls of both. */
  bestCost = UNREACHED;

  /** How much farther a cell is from the target than from the sources, as far as the bounds can tell. */
  leanOf(cell: number, toll: number): number {
    const { slopes } = this;
    const { width } = this.grid;
    const y = (cell / width) | 0;
    let ahead = this.targets.costFrom(cell - y * width, y);
    let behind = this.sources.costFrom(cell - y * width, y) + toll;
    for (let rank = 0; rank < slopes.length; rank++) {
      const slope = slopes[rank];
      const level = slope.levelOf(slope.costs[cell], toll);
      ahead = larger(ahead, slope.targetLevel - level);
      behind = larger(behind, level - slope.sourceLevel);
    }
    return (ahead - behind + toll) | 0;
  }
}

/** One end of a search, cell by cell. A cell's cost includes its own toll and that of the cell it grew from. */
export class Frontier {
  expanded = 0;
  readonly queue = new BucketQueue();
  /** The cells whose cost is set, so that the next search resets only those. */
  private reached = new Int32Array(1024);
  private reachedCount = 0;

  /** `half` is 0 for the frontier that grows from the sources, against the way of the path, and 2 for the one from the target. */
  constructor(
    private readonly meeting: Meeting,
    private readonly half: 0 | 2,
  ) {}

  clear(): void {
    const { reached, half } = this;
    const { states } = this.meeting;
    for (let index = 0; index < this.reachedCount; index++)
      states[(reached[index] << STATE_SHIFT) | half] = 0;
    this.reachedCount = this.expanded = 0;
    this.queue.clear();
  }

  /** Queues a cell at its own toll plus `offset`, unless it is cheaper already. */
  seed(cell: number, offset = 0): void {
    const toll = this.meeting.grid.penalty[cell] * PENALTY_COST;
    if (this.costAt(cell) <= toll + offset) return;
    if (this.costAt(cell) === UNREACHED) this.discover(cell, toll);
    this.meeting.states[(cell << STATE_SHIFT) | this.half] = toll + offset - UNREACHED;
    this.requeue(cell);
  }

  requeue(cell: number): void {
    const cost = this.costAt(cell);
    const lean = this.meeting.states[((cell << STATE_SHIFT) | this.half) + LEAN];
    this.queue.push(cost + lean, (cell << 4) | NO_ARRIVAL, cost - UNREACHED);
  }

  costAt(cell: number): number {
    return this.meeting.states[(cell << STATE_SHIFT) | this.half] + UNREACHED;
  }

  /** Takes `count` cells from the queue, or all. One whose two costs pass `throughLimit` is dropped, unless spared. */
  expand(count: number, throughLimit = 2 * UNREACHED, spares?: (cell: number) => boolean): void {
    const { meeting, queue, half } = this;
    const { states, offsets } = meeting;
    const { penalty } = meeting.grid;
    const steps = half === 0 ? meeting.grid.stepsBack : meeting.grid.steps;
    const onwardTable = onwardSteps(meeting.grid);
    const [straight, diagonalExtra, perPenalty] = [
      STRAIGHT_COST,
      DIAGONAL_COST - STRAIGHT_COST,
      PENALTY_COST,
    ];
    for (let left = count; left > 0 && queue.size > 0; left--) {
      const item = queue.pop();
      const cell = item >> 4;
      const cost = states[(cell << STATE_SHIFT) | half];
      if (cost !== queue.poppedCost) continue;
      const through =
        (cost +
          2 * UNREACHED +
          states[(cell << STATE_SHIFT) | (half ^ OTHER_HALF)] -
          penalty[cell] * perPenalty) |
        0;
      if (through > throughLimit && !spares?.(cell)) continue;
      if (through < meeting.bestCost) meeting.bestCost = through;
      this.expanded++;
      for (let onward = onwardTable[((item & 15) << 8) | steps[cell]]; onward !== 0; ) {
        const direction = 31 - Math.clz32(onward);
        onward ^= 1 << direction;
        const next = (cell + offsets[direction]) | 0;
        const toll = penalty[next] * perPenalty;
        const nextCost = (cost + straight + (direction & 1) * diagonalExtra + toll) | 0;
        const state = (next << STATE_SHIFT) | half;
        const oldCost = states[state];
        if (nextCost >= oldCost) continue;
        if (oldCost === 0) this.discover(next, toll);
        states[state] = nextCost;
        queue.push((nextCost + UNREACHED + states[state + LEAN]) | 0, (next << 4) | direction, nextCost);
      }
    }
  }

  /** The two frontiers' leans at a cell sum to minus its toll, so their priorities sum to the cost through it. */
  private discover(cell: number, toll: number): void {
    const { meeting, half } = this;
    if (this.reachedCount === this.reached.length) this.reached = grown(this.reached, 0);
    this.reached[this.reachedCount++] = cell;
    const lean = meeting.isAimed ? (Math.imul(1 - half, meeting.leanOf(cell, toll)) - toll) >> 1 : 0;
    meeting.states[((cell << STATE_SHIFT) | half) + LEAN] = lean;
  }
}
