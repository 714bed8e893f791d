import type { Bodies } from "./bodies.js";

/** Trimming a step for one contact can break another, so the trimming is repeated this often. */
const ROUNDS = 3;
const SLACK = 1e-6;
/** A way round is sought in turns of a sixteenth of a circle, up to a half. */
const SWEEP_COS = Math.cos(Math.PI / 8);
const SWEEP_SIN = Math.sin(Math.PI / 8);
const SWEEPS = 8;

/** Limits on one unit's step: for each neighbour, the direction to it and the longest step allowed that way. */
export class Contacts {
  count = 0;
  private towardsX: Float64Array = new Float64Array(0);
  private towardsY: Float64Array = new Float64Array(0);
  private allowed: Float64Array = new Float64Array(0);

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

  /** Turns a unit's step to one side, 1 for its right and -1 for its left, until the limits allow all of it. */
  turnAside(slot: number, side: number): void {
    const { stepX, stepY } = this.bodies;
    for (let sweep = 0, x = stepX[slot], y = stepY[slot]; sweep <= SWEEPS; sweep++) {
      if (this.allows(x, y)) {
        stepX[slot] = x;
        stepY[slot] = y;
        return;
      }
      const turnedX = x * SWEEP_COS - y * SWEEP_SIN * side;
      y = y * SWEEP_COS + x * SWEEP_SIN * side;
      x = turnedX;
    }
  }

  private allows(x: number, y: number): boolean {
    for (let index = 0; index < this.count; index++) {
      if (x * this.towardsX[index] + y * this.towardsY[index] > Math.max(0, this.allowed[index]) + SLACK)
        return false;
    }
    return true;
  }
}
