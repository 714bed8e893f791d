import type { MoveLog } from "../world/move-log.js";
import { FASTEST, type UnitState, VELOCITY_STEPS } from "./state.js";

// A unit's row: where it is, and the line that clients hold for it. Eight numbers fill one cache line.
const X = 0;
const Y = 1;
const ORIGIN_X = 2;
const ORIGIN_Y = 3;
const ORIGIN_TICK = 4;
const LINE_VX = 5;
const LINE_VY = 6;
const ROW = 8;

/** A pivoted line may miss the unit by this share of the tolerance, to run nearer to the way it is going. */
const PIVOT_SLACK = 0.5;
/** An axis that a pivot would move by less than this share of the tolerance is not worth its bytes. */
const NEGLIGIBLE_PIVOT = 0.3;

const roundVelocity = (velocity: number): number =>
  Math.round(Math.max(-FASTEST, Math.min(FASTEST, velocity)) * VELOCITY_STEPS) / VELOCITY_STEPS;

/**
 * The straight lines along which clients believe units to move, by handle. A line is changed only when its unit
 * has strayed from it by more than the tolerance.
 *
 * A new line costs about 24 bytes. Most strays are gentle curves and nudges, and for those the old line is
 * pivoted about its origin instead, which changes only its velocity and costs 7 or 10.
 */
export class Lines {
  private rows = new Float64Array(64 * ROW);
  private strays = new Int32Array(0);
  private readonly entries: (UnitState | undefined)[] = [];

  constructor(private readonly tolerance: number) {}

  add(handle: number, entry: UnitState, x: number, y: number, tick: number): void {
    if (handle * ROW >= this.rows.length) {
      const grown = new Float64Array(2 * handle * ROW);
      grown.set(this.rows);
      this.rows = grown;
    }
    this.entries[handle] = entry;
    this.rows[handle * ROW + X] = x;
    this.rows[handle * ROW + Y] = y;
    this.restart(handle, 0, 0, tick);
  }

  remove(handle: number): void {
    this.entries[handle] = undefined;
  }

  x(handle: number): number {
    return this.rows[handle * ROW + X];
  }

  y(handle: number): number {
    return this.rows[handle * ROW + Y];
  }

  move({ count, handle, motion }: MoveLog, tick: number): void {
    if (this.strays.length < handle.length) this.strays = new Int32Array(handle.length);
    const { rows, strays } = this;
    let strayCount = 0;
    // Rows are scattered in memory. With no branch in this loop, the processor fetches many of them at once.
    for (let index = 0; index < count; index++) {
      const row = handle[index] * ROW;
      rows[row + X] = motion[4 * index];
      rows[row + Y] = motion[4 * index + 1];
      const hasStopped = +(motion[4 * index + 2] === 0) & +(motion[4 * index + 3] === 0);
      strays[strayCount] = index;
      strayCount += hasStopped | +this.misses(row, rows[row + LINE_VX], rows[row + LINE_VY], tick);
    }
    for (let stray = 0; stray < strayCount; stray++) {
      const index = strays[stray];
      const vx = motion[4 * index + 2];
      const vy = motion[4 * index + 3];
      if (vx === 0 && vy === 0) this.settle(handle[index], tick);
      else if (!this.pivot(handle[index], vx, vy, tick)) this.restart(handle[index], vx, vy, tick);
    }
  }

  /** Shows the unit standing exactly where it is. */
  settle(handle: number, tick: number): void {
    const { rows } = this;
    const row = handle * ROW;
    const isInPlace =
      rows[row + ORIGIN_X] === Math.fround(rows[row + X]) &&
      rows[row + ORIGIN_Y] === Math.fround(rows[row + Y]);
    if (!isInPlace || rows[row + LINE_VX] !== 0 || rows[row + LINE_VY] !== 0)
      this.restart(handle, 0, 0, tick);
  }

  /** Makes the line start where the unit is now, so that it tells nothing of the past. */
  forgetPast(handle: number, tick: number): void {
    const vx = this.rows[handle * ROW + LINE_VX];
    const vy = this.rows[handle * ROW + LINE_VY];
    if (vx === 0 && vy === 0) this.settle(handle, tick);
    else this.restart(handle, vx, vy, tick);
  }

  /** Whether a line from the row's origin, at this velocity, is further than the tolerance from the unit. */
  private misses(row: number, vx: number, vy: number, tick: number): boolean {
    const { rows, tolerance } = this;
    const age = tick - rows[row + ORIGIN_TICK];
    const errorX = rows[row + ORIGIN_X] + vx * age - rows[row + X];
    const errorY = rows[row + ORIGIN_Y] + vy * age - rows[row + Y];
    return errorX * errorX + errorY * errorY > tolerance * tolerance;
  }

  /** Returns false, changing nothing, if no line from the old origin runs nearly the way that the unit does. */
  private pivot(handle: number, vx: number, vy: number, tick: number): boolean {
    const { rows, tolerance } = this;
    const row = handle * ROW;
    const age = tick - rows[row + ORIGIN_TICK];
    const chordX = (rows[row + X] - rows[row + ORIGIN_X]) / age;
    const chordY = (rows[row + Y] - rows[row + ORIGIN_Y]) / age;
    const drift = Math.sqrt((vx - chordX) * (vx - chordX) + (vy - chordY) * (vy - chordY));
    // Beyond the tolerance the line would not last a tick, and beyond the speed it could point backwards.
    if (!(drift < tolerance && drift * drift < vx * vx + vy * vy)) return false;

    const lean = Math.min(1, (PIVOT_SLACK * tolerance) / (age * drift));
    const negligible = (NEGLIGIBLE_PIVOT * tolerance) / age;
    const oldVx = rows[row + LINE_VX];
    const oldVy = rows[row + LINE_VY];
    let newVx = roundVelocity(chordX + (vx - chordX) * lean);
    let newVy = roundVelocity(chordY + (vy - chordY) * lean);
    if (Math.abs(newVx - oldVx) < negligible) newVx = oldVx;
    if (Math.abs(newVy - oldVy) < negligible) newVy = oldVy;
    // No velocity at all would say that the unit rests at the origin.
    if ((newVx === 0 && newVy === 0) || this.misses(row, newVx, newVy, tick)) return false;

    const entry = this.entries[handle] as UnitState;
    if (newVx !== oldVx) entry.vx = rows[row + LINE_VX] = newVx;
    if (newVy !== oldVy) entry.vy = rows[row + LINE_VY] = newVy;
    return true;
  }

  /** The row holds each value rounded as the wire rounds it, so errors are measured as clients have them. */
  private restart(handle: number, vx: number, vy: number, tick: number): void {
    const { rows } = this;
    const row = handle * ROW;
    const entry = this.entries[handle] as UnitState;
    entry.x = rows[row + ORIGIN_X] = Math.fround(rows[row + X]);
    entry.y = rows[row + ORIGIN_Y] = Math.fround(rows[row + Y]);
    entry.tick = rows[row + ORIGIN_TICK] = tick;
    entry.vx = rows[row + LINE_VX] = roundVelocity(vx);
    entry.vy = rows[row + LINE_VY] = roundVelocity(vy);
  }
}
