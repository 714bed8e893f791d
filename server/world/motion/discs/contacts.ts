import { directionOf } from "../../base/geometry.js";
import type { Bodies } from "../../bodies/bodies.js";

/** Trimming a step for one contact can break another, so the trimming is repeated this often. */
const ROUNDS = 3;
const SLACK = 1e-6;
/** A way round is sought in turns of a sixteenth of a circle, up to a half. */
const { x: SWEEP_COS, y: SWEEP_SIN } = directionOf(Math.PI / 8);
const SWEEPS = 8;

/** Limits on one unit's step: for each neighbour, the direction to it and the longest step allowed that way. */
export class Contacts {
  count = 0;
  private towardsX: Float64Array = new Float64Array(0);
  private towardsY: Float64Array = new Float64Array(0);
  private allowed: Float64Array = new Float64Array(0);
  private turnedX = 0;
  private turnedY = 0;

  constructor(private readonly bodies: Bodies) {}

  makeRoom(): void {
    const { length } = this.bodies.x;
    if (this.allowed.length >= length) return;
    this.towardsX = new Float64Array(length);
    this.towardsY = new Float64Array(length);
    this.allowed = new Float64Array(length);
  }

  add(towardsX: number, towardsY: number, allowed: number): void {
    const index = this.count++;
    this.towardsX[index] = towardsX;
    this.towardsY[index] = towardsY;
    this.allowed[index] = allowed;
  }

  /** Drops the part of a unit's step that the limits forbid. */
  trim(slot: number): void {
    const { towardsX, towardsY, allowed, count } = this;
    const { stepX, stepY } = this.bodies;
    let x = stepX[slot];
    let y = stepY[slot];
    for (let round = 0, trimmed = count > 0; trimmed && round < ROUNDS; round++) {
      trimmed = false;
      for (let index = 0; index < count; index++) {
        const excess = x * towardsX[index] + y * towardsY[index] - allowed[index];
        if (excess <= SLACK) continue;
        x -= towardsX[index] * excess;
        y -= towardsY[index] * excess;
        trimmed = count > 1;
      }
    }
    stepX[slot] = x;
    stepY[slot] = y;
  }

  /** The side that needs the smaller turn: 1 for the unit's right and -1 for its left. */
  nearerSide(slot: number, preferred: number): number {
    return this.sweep(slot, -preferred) < this.sweep(slot, preferred) ? -preferred : preferred;
  }

  /** Turns a unit's step to one side until the limits allow all of it. */
  turnAside(slot: number, side: number): void {
    if (this.sweep(slot, side) > SWEEPS) return;
    this.bodies.stepX[slot] = this.turnedX;
    this.bodies.stepY[slot] = this.turnedY;
  }

  allows(x: number, y: number): boolean {
    for (let index = 0; index < this.count; index++) {
      if (x * this.towardsX[index] + y * this.towardsY[index] > Math.max(0, this.allowed[index]) + SLACK)
        return false;
    }
    return true;
  }

  /** Counts the turns that free a unit's step, and leaves the turned step in the fields. */
  private sweep(slot: number, side: number): number {
    let x = this.bodies.stepX[slot];
    let y = this.bodies.stepY[slot];
    let turns = 0;
    for (; turns <= SWEEPS && !this.allows(x, y); turns++) {
      const turnedX = x * SWEEP_COS - y * SWEEP_SIN * side;
      y = y * SWEEP_COS + x * SWEEP_SIN * side;
      x = turnedX;
    }
    this.turnedX = x;
    this.turnedY = y;
    return turns;
  }
}
