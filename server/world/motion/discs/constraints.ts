// Position constraints, after Weiss, Litteneker, Jiang and Terzopoulos, "Position-Based Multi-Agent Dynamics for
// Real-Time Crowd Simulation" (2017). Each says how far units may close along the line that joins them at the start
// of the tick, so a pass takes no square root, and no step is long enough to jump a unit.
import type { Point } from "../../../../shared/space.js";
import { ALL_OPEN } from "../../../../shared/walls.js";
import { clamp, positivePart } from "../../base/geometry.js";
import { DRIVEN } from "../../bodies/bodies.js";
import type { Body, Roster } from "../../bodies/roster.js";
import { holdToSpeed, holdToWalls } from "./bounds.js";
import { bytes, floats, integers } from "./scratch.js";
import { CROWD } from "./tuning.js";

class Rows {
  private readonly scratch = { slots: integers(), values: floats() };
  count = 0;
  /** For each constraint: its two slots, and how many passes it takes part in. */
  slots: Int32Array = new Int32Array(0);
  /** The unit vector from the first to the second, the room, and the first's share. */
  values: Float64Array = new Float64Array(0);

  clear(most: number): void {
    this.count = 0;
    this.slots = this.scratch.slots.atLeast(3 * most);
    this.values = this.scratch.values.atLeast(4 * most);
  }
}

const SCRATCH = {
  shared: new Rows(),
  limits: new Rows(),
  bounded: integers(),
  isBounded: bytes(),
  isConstrained: bytes(),
  isMoved: bytes(),
};

export class Constraints {
  /** 1 for each unit whose step its neighbours may have changed. */
  isConstrained: Uint8Array = new Uint8Array(0);
  private readonly shared = SCRATCH.shared;
  private readonly limits = SCRATCH.limits;
  private passes = 0;
  /** 1 for each unit whose step has been corrected, and is due for another pass. */
  private isMoved: Uint8Array = new Uint8Array(0);
  /** The units that a push could take into a wall, or faster than they can go: a list, and a flag for each slot. */
  private bounded: Int32Array = new Int32Array(0);
  private boundedCount = 0;
  private isBounded: Uint8Array = new Uint8Array(0);
  private readonly step: Point = { x: 0.5, y: 0.5 };

  constructor(private readonly roster: Roster<Body>) {}

  clear(pairs: number): void {
    const { end } = this.roster.bodies;
    this.shared.clear(pairs);
    this.limits.clear(2 * pairs + end);
    this.passes = 0;
    this.bounded = SCRATCH.bounded.atLeast(end + 1);
    this.boundedCount = 0;
    this.isBounded = SCRATCH.isBounded.zeros(end);
    this.isConstrained = SCRATCH.isConstrained.zeros(end);
    this.isMoved = SCRATCH.isMoved.zeros(end);
  }

  /**
   * Two units may close by `room`. The first takes `share` of any excess back, and the second the rest. With no
   * share given, the first alone may go that far, whatever the second does.
   */
  add(a: number, b: number, towardsX: number, towardsY: number, room: number, share = -1): void {
    const { stride, radius } = this.roster.bodies;
    const rows = share < 0 ? this.limits : this.shared;
    const { slots, values } = rows;
    const row = rows.count++;
    // Each has its own count of passes, or a hidden crowd would change how far a seen one gets.
    const { least, most, perRadius } = CROWD.passes;
    const passes = clamp((perRadius * (stride[a] + stride[b])) / (radius[a] + radius[b]), least, most) | 0;
    this.passes = Math.max(this.passes, passes);
    this.enlist(a, b);
    if (share >= 0) this.enlist(b, a);
    slots[3 * row] = a;
    slots[3 * row + 1] = b;
    slots[3 * row + 2] = passes;
    values[4 * row] = towardsX;
    values[4 * row + 1] = towardsY;
    // Undoing a whole overlap in one tick would make a packed crowd shudder.
    values[4 * row + 2] = room + positivePart(-room) / 2;
    values[4 * row + 3] = share;
  }

  solve(): void {
    for (let pass = 1; pass <= this.passes; pass++) {
      this.part(pass);
      this.applyLimits(pass);
      // The bounds follow the last pass too, as the steps are taken.
      if (pass < this.passes) this.applyBounds();
    }
  }

  private enlist(slot: number, other: number): void {
    const { stride, mask } = this.roster.bodies;
    const isBounded = +(mask[slot] !== ALL_OPEN) | +(stride[slot] < stride[other]);
    this.isConstrained[slot] = 1;
    this.bounded[this.boundedCount] = slot;
    this.boundedCount += isBounded & ~this.isBounded[slot];
    this.isBounded[slot] |= isBounded;
  }

  /** It does not branch on whether a constraint is broken, which is too random to predict. */
  private part(pass: number): void {
    const { stepX, stepY } = this.roster.bodies;
    const { isMoved } = this;
    const { slots, values, count } = this.shared;
    for (let row = 0; row < count; row++) {
      if (pass > slots[3 * row + 2]) continue;
      const a = slots[3 * row];
      const b = slots[3 * row + 1];
      const towardsX = values[4 * row];
      const towardsY = values[4 * row + 1];
      const closing = (stepX[a] - stepX[b]) * towardsX + (stepY[a] - stepY[b]) * towardsY;
      const excess = positivePart(closing - values[4 * row + 2]);
      const own = excess * values[4 * row + 3];
      stepX[a] -= towardsX * own;
      stepY[a] -= towardsY * own;
      stepX[b] += towardsX * (excess - own);
      stepY[b] += towardsY * (excess - own);
      const goesOn = +(pass < slots[3 * row + 2]);
      isMoved[a] |= goesOn & +(own > 0);
      isMoved[b] |= goesOn & +(own < excess);
    }
  }

  private applyLimits(pass: number): void {
    const { stepX, stepY } = this.roster.bodies;
    const { slots, values, count } = this.limits;
    for (let row = 0; row < count; row++) {
      const slot = slots[3 * row];
      const excess = stepX[slot] * values[4 * row] + stepY[slot] * values[4 * row + 1] - values[4 * row + 2];
      if (excess <= 0 || pass > slots[3 * row + 2]) continue;
      stepX[slot] -= values[4 * row] * excess;
      stepY[slot] -= values[4 * row + 1] * excess;
      this.isMoved[slot] |= +(pass < slots[3 * row + 2]);
    }
  }

  /** What a unit's speed and the walls do not let it take falls to its neighbours in the next pass. */
  private applyBounds(): void {
    const { stepX, stepY, stride, mask, mode } = this.roster.bodies;
    const { isMoved, step, bounded, boundedCount } = this;
    for (let index = 0; index < boundedCount; index++) {
      const slot = bounded[index];
      if (!isMoved[slot]) continue;
      isMoved[slot] = 0;
      step.x = stepX[slot];
      step.y = stepY[slot];
      if (mode[slot] !== DRIVEN) holdToSpeed(step, stride[slot]);
      if (mask[slot] !== ALL_OPEN) holdToWalls(this.roster, slot, step);
      stepX[slot] = step.x;
      stepY[slot] = step.y;
    }
  }
}
