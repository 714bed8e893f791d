// Position constraints, after Weiss, Litteneker, Jiang and Terzopoulos, "Position-Based Multi-Agent Dynamics for
// Real-Time Crowd Simulation" (2017). Each says how far units may close along the line that joins them at the start
// of the tick, so a pass takes no square root, and no step is long enough to jump a unit.
import type { Point } from "../../../../shared/space.js";
import { ALL_OPEN } from "../../../../shared/walls.js";
import { positivePart } from "../../base/geometry.js";
import type { Body, Roster } from "../../bodies/roster.js";
import { atLeast } from "./scratch.js";
import { CROWD } from "./tuning.js";
import { holdToWalls } from "./wall-slide.js";

/** For each constraint: two slots; the unit vector from the first to the second, the room, and the first's share. */
class Rows {
  count = 0;
  slots: Int32Array = new Int32Array(0);
  values: Float64Array = new Float64Array(0);

  clear(most: number): void {
    this.count = 0;
    this.slots = atLeast(this.slots, 2 * most);
    this.values = atLeast(this.values, 4 * most);
  }

  add(a: number, b: number, towardsX: number, towardsY: number, room: number, share: number): void {
    const { slots, values } = this;
    const row = this.count++;
    slots[2 * row] = a;
    slots[2 * row + 1] = b;
    values[4 * row] = towardsX;
    values[4 * row + 1] = towardsY;
    // Undoing a whole overlap in one tick would make a packed crowd shudder.
    values[4 * row + 2] = Math.max(room, room / 2);
    values[4 * row + 3] = share;
  }
}

export class Constraints {
  private readonly shared = new Rows();
  private readonly limits = new Rows();
  /** 1 for each unit whose step has been corrected since walls last had their say. */
  private isMoved: Uint8Array = new Uint8Array(0);
  private readonly step: Point = { x: 0.5, y: 0.5 };

  constructor(private readonly roster: Roster<Body>) {}

  clear(pairs: number): void {
    const { end } = this.roster.bodies;
    this.shared.clear(pairs);
    this.limits.clear(2 * pairs);
    this.isMoved = atLeast(this.isMoved, end).fill(0, 0, end);
  }

  /** Two units may close by `room`. The first takes `share` of any excess back, and the second the rest. */
  share(a: number, b: number, towardsX: number, towardsY: number, room: number, share: number): void {
    this.shared.add(a, b, towardsX, towardsY, room, share);
  }

  /** A unit may go no further than `room` in a direction. */
  limit(slot: number, towardsX: number, towardsY: number, room: number): void {
    this.limits.add(slot, slot, towardsX, towardsY, room, 1);
  }

  /** The passes are never cut short, or a hidden crowd would change how far a seen one gets. */
  solve(): void {
    const { mask, end } = this.roster.bodies;
    const { isMoved } = this;
    for (let pass = 1; pass <= CROWD.passes; pass++) {
      this.part();
      this.applyLimits();
      // Walls follow the last pass too, as the steps are taken.
      for (let slot = 0; slot < end && pass < CROWD.passes; slot++)
        if (isMoved[slot] & +(mask[slot] !== ALL_OPEN)) this.applyWalls(slot);
    }
  }

  /** It has no branch, since which constraints are broken is too random to predict. */
  private part(): void {
    const { stepX, stepY } = this.roster.bodies;
    const { isMoved } = this;
    const { slots, values, count } = this.shared;
    for (let row = 0; row < count; row++) {
      const a = slots[2 * row];
      const b = slots[2 * row + 1];
      const towardsX = values[4 * row];
      const towardsY = values[4 * row + 1];
      const closing = (stepX[a] - stepX[b]) * towardsX + (stepY[a] - stepY[b]) * towardsY;
      const excess = positivePart(closing - values[4 * row + 2]);
      const own = excess * values[4 * row + 3];
      stepX[a] -= towardsX * own;
      stepY[a] -= towardsY * own;
      stepX[b] += towardsX * (excess - own);
      stepY[b] += towardsY * (excess - own);
      isMoved[a] |= +(own > 0);
      isMoved[b] |= +(own < excess);
    }
  }

  private applyLimits(): void {
    const { stepX, stepY } = this.roster.bodies;
    const { slots, values, count } = this.limits;
    for (let row = 0; row < count; row++) {
      const slot = slots[2 * row];
      const excess = stepX[slot] * values[4 * row] + stepY[slot] * values[4 * row + 1] - values[4 * row + 2];
      if (excess <= 0) continue;
      stepX[slot] -= values[4 * row] * excess;
      stepY[slot] -= values[4 * row + 1] * excess;
      this.isMoved[slot] = 1;
    }
  }

  private applyWalls(slot: number): void {
    const { stepX, stepY } = this.roster.bodies;
    const { step } = this;
    this.isMoved[slot] = 0;
    step.x = stepX[slot];
    step.y = stepY[slot];
    holdToWalls(this.roster, slot, step);
    stepX[slot] = step.x;
    stepY[slot] = step.y;
  }
}
