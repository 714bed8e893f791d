import type { Grid } from "../../grid/grid.js";
import { PENALTY_COST, stepMask } from "../../grid/steps.js";
import { Wavefront } from "../cells/wavefront.js";
import { lowestBit, stepCost, stepOffsets, UNREACHED } from "../costs.js";
import { StaleAreas } from "../stale-areas.js";

/**
 * A cost for each cell, which no step can undercut: so the difference between two cells' costs bounds the
 * cost between them. It starts as the true cost from some far cell. A new wall or a higher penalty leaves the
 * bound true, if looser. An opening or a lower penalty is repaired by lowering the costs beyond it.
 * One-way fences count as open both ways, so that one table bounds the costs in either direction.
 */
export class Landmark {
  /** Where steps may have become cheaper. */
  readonly stale: StaleAreas;
  /** Set whenever a cost is lowered, for whoever keeps copies of them to clear. */
  hasChanged = false;
  private wavefront: Wavefront | undefined;
  private isShared = false;
  private readonly offsets: Int32Array;

  private constructor(
    private readonly grid: Grid,
    public costs: Int32Array,
    /** How many edits of the grid had mattered when it was begun. */
    readonly birth: number,
  ) {
    this.stale = new StaleAreas(grid);
    this.offsets = stepOffsets(grid.width);
  }

  /** One table serves an origin in each stretch of ground that no step leaves or enters. */
  static from(grid: Grid, origins: number[], birth: number): Landmark {
    const landmark = new Landmark(grid, new Int32Array(grid.steps.length).fill(UNREACHED), birth);
    for (const origin of origins) landmark.lower(origin, 0);
    landmark.hasChanged = true;
    return landmark;
  }

  get isReady(): boolean {
    return this.stale.isEmpty && this.wavefront === undefined;
  }

  /** How much work its unfinished repair has had. */
  get workSoFar(): number {
    return this.wavefront?.expanded ?? 0;
  }

  share(): Int32Array {
    this.isShared = true;
    return this.costs;
  }

  /** A twin for a clone of the grid. Each copies the costs before it changes them. This one must be ready. */
  shareWith(clone: Grid): Landmark {
    const twin = new Landmark(clone, this.share(), 0);
    twin.isShared = true;
    return twin;
  }

  /** Looks at about `cellLimit` cells, and returns how many it was. */
  advance(cellLimit: number): number {
    const checked = this.stale.drain(cellLimit, (first, end) => this.checkRow(first, end));
    const { wavefront } = this;
    if (!wavefront || !this.stale.isEmpty) return checked;
    const before = wavefront.expanded;
    if (wavefront.advance(Math.max(1, cellLimit - checked))) this.wavefront = undefined;
    return checked + wavefront.expanded - before;
  }

  private checkRow(first: number, end: number): void {
    const { stepsEitherWay: steps, penalty } = this.grid;
    const mask = stepMask(this.grid.directions);
    for (let cell = first; cell < end; cell++) {
      for (let legal = steps[cell] & mask; legal !== 0; legal &= legal - 1) {
        const direction = lowestBit(legal);
        const next = cell + this.offsets[direction];
        const cost = this.costs[cell] + stepCost(direction) + penalty[next] * PENALTY_COST;
        if (cost < this.costs[next]) this.lower(next, cost);
      }
    }
  }

  private lower(cell: number, cost: number): void {
    if (this.isShared) this.costs = this.costs.slice();
    this.isShared = false;
    this.hasChanged = true;
    this.wavefront ??= new Wavefront(this.grid, this.costs, "stepsEitherWay");
    this.wavefront.seed(cell, cost);
  }
}
