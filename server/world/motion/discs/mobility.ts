import type { Clock } from "../../base/clock.js";
import { clamp, lengthOf, positivePart } from "../../base/geometry.js";
import { type Bodies, WALKING, YIELDING } from "../../bodies/bodies.js";
import { floats } from "./scratch.js";
import { CROWD } from "./tuning.js";

/** Two that both land in one tick still share the giving way. */
const LEAST = 1e-15;

const SCRATCH = { values: floats() };

/** How readily each unit is pushed by its friends: its speed over its mass, scaled by what it is doing. */
export class Mobility {
  private values: Float64Array = new Float64Array(0);

  constructor(
    private readonly clock: Clock,
    private readonly bodies: Bodies,
  ) {}

  update(): void {
    const { mode, mass, remaining, stride, paceLimit, radius, stepX, stepY, end } = this.bodies;
    this.values = SCRATCH.values.zeros(end);
    const { values } = this;
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] === YIELDING) this.updateIdle(slot);
      if (mode[slot] !== WALKING) continue;
      let share = 1;
      // One that holds back for its formation gives way as the idle do, or those that it waits for could not get by.
      if (paceLimit[slot] < stride[slot]) share += (1 - paceLimit[slot] / stride[slot]) / CROWD.idleMass;
      // One that is about to stop stands ever firmer, or in a crowd it would never get onto its spot.
      if (remaining[slot] < stride[slot] + radius[slot])
        share *= clamp((remaining[slot] - lengthOf(stepX[slot], stepY[slot])) / radius[slot], 0, 1);
      values[slot] = (share * stride[slot]) / mass[slot] + LEAST;
    }
  }

  /** An idle unit is pushed only until the jostling that woke it must be over. */
  updateIdle(slot: number): void {
    const { stride, mass, awakeUntil } = this.bodies;
    if (this.clock.tick < awakeUntil[slot]) this.values[slot] = stride[slot] / (CROWD.idleMass * mass[slot]);
  }

  moves(slot: number): boolean {
    return this.values[slot] > 0;
  }

  /** How much of the giving way falls to the first. One that walks into another takes most, so a queue does not press. */
  shareOf(a: number, b: number, towardsX: number, towardsY: number): number {
    const { headingX, headingY } = this.bodies;
    const own =
      this.values[a] * (CROWD.yielding + positivePart(headingX[a] * towardsX + headingY[a] * towardsY));
    const its =
      this.values[b] * (CROWD.yielding + positivePart(-headingX[b] * towardsX - headingY[b] * towardsY));
    return own / (own + its);
  }
}
