import type { Grid } from "../grid/grid.js";
import { PENALTY_COST } from "../grid/steps.js";
import { octileCost, UNREACHED } from "./costs.js";

export const MAX_LANDMARKS = 32;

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
  readonly indexes = new Int32Array(MAX_LANDMARKS);
  /** The least cost from the landmark to a target. */
  readonly nearest = new Int32Array(MAX_LANDMARKS);
  /** The greatest, less that target's penalty. */
  readonly farthest = new Int32Array(MAX_LANDMARKS);
  private readonly bounds = new Int32Array(MAX_LANDMARKS);

  /** Chooses up to `limit` of the landmarks: those that give the highest bounds at `source`. */
  aim(grid: Grid, targets: number[], source: number, landmarks: Int32Array[], limit: number): void {
    this.enclose(targets, grid.width);
    this.count = 0;
    const { penalty } = grid;
    for (let index = 0; index < landmarks.length; index++) {
      const costs = landmarks[index];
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
      this.rank(index, nearest, farthest, bound);
    }
    this.count = Math.min(this.count, limit);
  }

  /** The bound that holds without landmarks. */
  overOpenGround(x: number, y: number): number {
    return octileCost(Math.max(this.left - x, x - this.right, 0), Math.max(this.top - y, y - this.bottom, 0));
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

  private rank(index: number, nearest: number, farthest: number, bound: number): void {
    let place = this.count++;
    for (; place > 0 && this.bounds[place - 1] < bound; place--) {
      this.indexes[place] = this.indexes[place - 1];
      this.nearest[place] = this.nearest[place - 1];
      this.farthest[place] = this.farthest[place - 1];
      this.bounds[place] = this.bounds[place - 1];
    }
    this.indexes[place] = index;
    this.nearest[place] = nearest;
    this.farthest[place] = farthest;
    this.bounds[place] = bound;
  }
}
