import type { Grid } from "../grid/grid.js";
import { PENALTY_COST } from "../grid/steps.js";
import { BucketQueue } from "./bucket-queue.js";
import { lowestBit, NO_ARRIVAL, ONWARD_STEPS, stepCost, stepOffsets, UNREACHED } from "./costs.js";

/** A bucket is narrower than the cheapest step, so its cells cannot improve one another and need no order. */
const BUCKET_SHIFT = 6;

/** Dijkstra's algorithm in place: lowers `costs` outwards from the seeds until no step can lower any. */
export class Flood {
  expanded = 0;
  private readonly queue = new BucketQueue();
  private readonly offsets: Int32Array;

  constructor(
    private readonly grid: Grid,
    readonly costs: Int32Array,
  ) {
    this.offsets = stepOffsets(grid.width);
  }

  seed(cell: number, cost: number): void {
    this.costs[cell] = cost;
    this.queue.push(cost >> BUCKET_SHIFT, (cell << 4) | NO_ARRIVAL, cost);
  }

  /** Expands at most `cellLimit` cells, and says whether the flood is over. */
  advance(cellLimit: number): boolean {
    const { costs, queue, offsets } = this;
    const { steps, penalty } = this.grid;
    const stopAt = this.expanded + cellLimit;
    while (this.expanded < stopAt) {
      const item = queue.pop(UNREACHED);
      if (item < 0) return true;
      const cell = item >> 4;
      const cost = costs[cell];
      if (cost !== queue.poppedCost) continue;
      this.expanded++;
      for (let onward = ONWARD_STEPS[((item & 15) << 8) | steps[cell]]; onward !== 0; onward &= onward - 1) {
        const direction = lowestBit(onward);
        const next = cell + offsets[direction];
        const nextCost = cost + stepCost(direction) + penalty[next] * PENALTY_COST;
        if (nextCost >= costs[next]) continue;
        costs[next] = nextCost;
        queue.push(nextCost >> BUCKET_SHIFT, (next << 4) | direction, nextCost);
      }
    }
    return false;
  }
}
