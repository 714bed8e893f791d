// A* one cell at a time, for ground whose penalties change too often to jump over.
import type { Grid } from "../grid/grid.js";
import { PENALTY_COST } from "../grid/steps.js";
import { grown } from "./arrays.js";
import { BucketQueue } from "./bucket-queue.js";
import { larger, lowestBit, NO_ARRIVAL, ONWARD_STEPS, stepCost, stepOffsets, UNREACHED } from "./costs.js";
import { Estimate } from "./estimate.js";
import type { UsableLandmarks } from "./landmarks.js";
import { traceCorners } from "./trace.js";

/** Cells within a bucket come in no order, so one is now and then expanded again at a lower cost. */
const BUCKET_SHIFT = 4;
const LANDMARKS_USED = 6;
const CELLS_PER_SLICE = 8192;
/** In the time that a flood takes for one cell. */
const WORK_PER_CELL = 3;

/** Its arrays serve one search after another, on any grid. */
export class CellSearch {
  expanded = 0;
  private costs = new Int32Array(0);
  /** The cells whose cost is set, so that the next search resets only those. */
  private reached = new Int32Array(1024);
  private reachedCount = 0;
  private readonly queue = new BucketQueue();
  private readonly estimate = new Estimate();
  private landmarks: Int32Array[] = [];
  private offsets = stepOffsets(0);
  private grid!: Grid;
  private targets: number[] = [];
  /** How many of the targets, in order, have their final cost. */
  private settledCount = 0;
  private costLimit = UNREACHED;

  /** Searches from all the sources at once until every target has its cost. */
  begin(grid: Grid, sources: number[], targets: number[], landmarks: UsableLandmarks): void {
    this.reset(grid, targets, UNREACHED);
    const { estimate } = this;
    estimate.aim(grid, sources, targets, landmarks, LANDMARKS_USED);
    for (let rank = 0; rank < estimate.count; rank++)
      this.landmarks.push(landmarks[estimate.slots[rank]] as Int32Array);
    for (const source of sources) this.reach(source, grid.penalty[source] * PENALTY_COST, NO_ARRIVAL);
  }

  /** Searches in every direction, as far as `costLimit`. */
  beginSpread(grid: Grid, source: number, costLimit: number): void {
    this.reset(grid, [], costLimit);
    this.reach(source, 0, NO_ARRIVAL);
  }

  /** Does one slice, and says whether the search is over. */
  advance(): boolean {
    const stopAt = this.expanded + CELLS_PER_SLICE;
    if (this.targets.length === 0) return this.expandWithin(-1, stopAt);
    for (; this.settledCount < this.targets.length; this.settledCount++) {
      if (!this.expandWithin(this.targets[this.settledCount], stopAt)) return false;
    }
    return true;
  }

  costAt(cell: number): number {
    return this.costs[cell];
  }

  get work(): number {
    return this.expanded * WORK_PER_CELL;
  }

  costOf(target: number): number {
    return this.costs[this.targets[target]];
  }

  cornersFrom(target: number): number[] {
    return traceCorners(this.grid, this.costs, this.targets[target]);
  }

  reachedCells(): Int32Array {
    return this.reached.subarray(0, this.reachedCount);
  }

  /** Lets go of the grid and its tables, which an idle search must not keep alive. */
  release(): void {
    this.grid = undefined as never;
    this.landmarks = [];
  }

  private reset(grid: Grid, targets: number[], costLimit: number): void {
    const { costs, reached } = this;
    if (costs.length < grid.steps.length) this.costs = new Int32Array(grid.steps.length).fill(UNREACHED);
    else for (let index = 0; index < this.reachedCount; index++) costs[reached[index]] = UNREACHED;
    if (this.offsets[2] !== grid.width) this.offsets = stepOffsets(grid.width);
    this.queue.clear();
    this.grid = grid;
    this.targets = targets;
    this.costLimit = costLimit;
    this.reachedCount = this.settledCount = this.expanded = 0;
  }

  /** Expands every cell that could be on a cheapest path to `target`, ties included. False if it paused. */
  private expandWithin(target: number, stopAt: number): boolean {
    const { costs, queue, offsets } = this;
    const { steps, penalty } = this.grid;
    while (this.expanded < stopAt) {
      const item = queue.pop((target < 0 ? this.costLimit : costs[target]) >> BUCKET_SHIFT);
      if (item < 0) return true;
      const cell = item >> 4;
      const cost = costs[cell];
      if (cost !== queue.poppedCost) continue;
      this.expanded++;
      for (let onward = ONWARD_STEPS[((item & 15) << 8) | steps[cell]]; onward !== 0; onward &= onward - 1) {
        const direction = lowestBit(onward);
        const next = cell + offsets[direction];
        const nextCost = cost + stepCost(direction) + penalty[next] * PENALTY_COST;
        if (nextCost < costs[next]) this.reach(next, nextCost, direction);
      }
    }
    return false;
  }

  private reach(cell: number, cost: number, arrival: number): void {
    if (this.costs[cell] === UNREACHED) {
      if (this.reachedCount === this.reached.length) this.reached = grown(this.reached, 0);
      this.reached[this.reachedCount++] = cell;
    }
    this.costs[cell] = cost;
    const total = this.targets.length === 0 ? cost : cost + this.costLeft(cell);
    this.queue.push(total >> BUCKET_SHIFT, (cell << 4) | arrival, cost);
  }

  private costLeft(cell: number): number {
    const { estimate, landmarks, grid } = this;
    const { nearest, farthest } = estimate;
    const y = (cell / grid.width) | 0;
    const toll = grid.penalty[cell] * PENALTY_COST;
    let bound = estimate.overOpenGround(cell - y * grid.width, y);
    for (let rank = 0; rank < landmarks.length; rank++) {
      const cost = landmarks[rank][cell];
      bound = larger(bound, larger(nearest[rank] - cost, cost - toll - farthest[rank]));
    }
    return bound;
  }
}
