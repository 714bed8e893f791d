// One path through a hierarchy. Both ends climb from their own part to the top, passing costs from each cut to its
// border, and meet in the cuts that they share. A rough climb through a few cells gives a cost to beat; the
// landmarks then rule out most cells for the exact one. Parts are opened again from the top down as the tracer
// asks for their cells, so the path is the very one that the cell-by-cell search would give.
import type { Grid } from "../../grid/grid.js";
import { PENALTY_COST } from "../../grid/steps.js";
import { UNREACHED } from "../costs.js";
import type { CellPath } from "../paths.js";
import { groundOf, Tracer } from "../trace.js";
import { Climb } from "./climb.js";
import { Descent } from "./descent.js";
import type { Hierarchy } from "./hierarchy.js";
import { FAR, ROW_BITS } from "./tree.js";

/** Its arrays serve one search after another, on any grid. It never pauses. */
export class HierarchySearch {
  private hierarchy!: Hierarchy;
  private readonly fromStart = new Climb(true);
  private readonly toGoal = new Climb(false);
  private readonly descent = new Descent(this.fromStart, this.toGoal);
  private best = FAR;
  private goalToll = 0;
  /** The grid's penalties, if they or its walls may differ from the snapshot's. */
  private penaltyNow: Uint8Array | undefined;

  /** How many cells it has looked at. */
  get expanded(): number {
    return this.fromStart.slotCount + this.toGoal.slotCount + this.descent.expanded;
  }

  /** The cost of a cheapest path on the snapshot, where both cells must be open. UNREACHED if it cannot tell. */
  meet(hierarchy: Hierarchy, start: number, goal: number): number {
    const { fromStart, toGoal } = this;
    const { penalty } = hierarchy.ground;
    this.hierarchy = hierarchy;
    this.goalToll = penalty[goal] * PENALTY_COST;
    fromStart.begin(hierarchy, start, goal);
    toGoal.begin(hierarchy, goal, start, fromStart);
    const shared = fromStart.sharedDepth(toGoal);
    if (shared < 0 || shared > fromStart.lowestCut) return UNREACHED;
    this.best = FAR;
    this.climb(shared, true);
    this.climb(shared, false);
    return this.best < FAR ? (this.best - penalty[start] * PENALTY_COST + this.goalToll) / 2 : UNREACHED;
  }

  /** After `meet`. Gives nothing if the path runs into a cell that has changed since the snapshot. */
  trace(grid: Grid, start: number, cost: number, isEdited: boolean): CellPath | undefined {
    this.penaltyNow = isEdited ? grid.penalty : undefined;
    this.descent.begin(this.hierarchy, this.best);
    const path = new Tracer(groundOf(grid), this.costAt).tryFrom(start);
    return path && { status: "found", cost, corners: path.corners, links: undefined, tail: undefined };
  }

  release(): void {
    this.descent.release();
    this.penaltyNow = undefined;
    this.hierarchy = this.fromStart.hierarchy = this.toGoal.hierarchy = undefined as never;
  }

  private climb(shared: number, isRough: boolean): void {
    const { fromStart, toGoal } = this;
    fromStart.start(this.best, isRough);
    toGoal.start(this.best, isRough);
    for (let depth = fromStart.lowestCut; depth > shared; depth--) fromStart.cross(depth, this.best);
    for (let depth = toGoal.lowestCut; depth > shared; depth--) toGoal.cross(depth, this.best);
    for (let depth = shared; depth >= 0; depth--) {
      fromStart.cross(depth, this.best);
      toGoal.cross(depth, this.best);
      for (let item = fromStart.itemStarts[depth]; item < fromStart.borderStarts[depth]; item++) {
        const slot = fromStart.items[item] >> ROW_BITS;
        this.best = Math.min(this.best, fromStart.costs[slot] + toGoal.costs[slot]);
      }
    }
  }

  /** As the other searches count: with the cell's own toll. */
  private readonly costAt = (cell: number): number => {
    const { penaltyNow } = this;
    const { blocked, penalty } = this.hierarchy.ground;
    if (penaltyNow && (blocked[cell] || penaltyNow[cell] !== penalty[cell])) return UNREACHED;
    const cost = this.descent.costFrom(cell);
    return cost < FAR ? (cost + penalty[cell] * PENALTY_COST + this.goalToll) >> 1 : UNREACHED;
  };
}
