import { grown } from "../../world/base/grown.js";
import { FASTEST, type UnitState, VELOCITY_STEPS } from "./state.js";
import { ROW, type UnitTable, VX, VY, X, Y } from "./unit-table.js";

/** A pivoted line may miss the unit by this share of the tolerance, to run nearer to the way it is going. */
const PIVOT_SLACK = 0.5;
/** An axis that a pivot would move by less than this share of the tolerance is not worth its bytes. */
const NEGLIGIBLE_PIVOT = 0.3;

const roundVelocity = (velocity: number): number =>
  Math.round(Math.max(-FASTEST, Math.min(FASTEST, velocity)) * VELOCITY_STEPS) / VELOCITY_STEPS;

/**
 * The straight lines along which schema clients believe units to move, by handle. A line is changed only when its
 * unit has strayed from it by more than the tolerance.
 *
 * A new line costs about 24 bytes. Most strays are gentle curves and nudges, and for those the old line is
 * pivoted about its origin instead, which changes only its velocity and costs 7 or 10.
 */
export class DeadReckoning {
  /** Rows like the units', each as of its tick in `ticks`. */
  private lines = new Float64Array(0);
  private ticks = new Float64Array(0);

  constructor(
    private readonly units: UnitTable,
    private readonly entries: readonly (UnitState | undefined)[],
    private readonly tolerance: number,
    /** Where units may be hidden, clients hold one line by different origins, so it is only ever replaced whole. */
    private readonly hides: boolean,
  ) {}

  makeRoom(): void {
    const { capacity } = this.units;
    if (this.ticks.length === capacity) return;
    this.lines = grown(this.lines, capacity * ROW);
    this.ticks = grown(this.ticks, capacity);
  }

  /** Returns whether the line had to change. A unit at rest is shown exactly where it is. */
  follow(handle: number, tick: number): boolean {
    const { lines, units } = this;
    const row = handle * ROW;
    if (units.isAtRest(handle)) {
      const isInPlace =
        lines[row + X] === Math.fround(units.rows[row + X]) &&
        lines[row + Y] === Math.fround(units.rows[row + Y]);
      if (isInPlace && lines[row + VX] === 0 && lines[row + VY] === 0) return false;
    } else if (!this.misses(handle, lines[row + VX], lines[row + VY], tick)) return false;
    if (this.hides || !this.pivot(handle, tick)) this.restart(handle, tick);
    return true;
  }

  /** Starts a line where the unit is now. Its values are rounded as the wire rounds them, so errors are the clients'. */
  restart(handle: number, tick: number): void {
    const { lines } = this;
    const { rows } = this.units;
    const row = handle * ROW;
    const entry = this.entries[handle] as UnitState;
    entry.x = lines[row + X] = Math.fround(rows[row + X]);
    entry.y = lines[row + Y] = Math.fround(rows[row + Y]);
    entry.tick = this.ticks[handle] = tick;
    entry.vx = lines[row + VX] = roundVelocity(rows[row + VX]);
    entry.vy = lines[row + VY] = roundVelocity(rows[row + VY]);
    if (this.hides) for (const axis of ["x", "y"] as const) entry.setDirty(axis);
  }

  /** Whether a line from the present origin, at this velocity, is further than the tolerance from the unit. */
  private misses(handle: number, vx: number, vy: number, tick: number): boolean {
    const { lines, tolerance } = this;
    const { rows } = this.units;
    const row = handle * ROW;
    const age = tick - this.ticks[handle];
    const errorX = lines[row + X] + vx * age - rows[row + X];
    const errorY = lines[row + Y] + vy * age - rows[row + Y];
    return errorX * errorX + errorY * errorY > tolerance * tolerance;
  }

  /** Returns false, changing nothing, if no line from the old origin runs nearly the way that the unit does. */
  private pivot(handle: number, tick: number): boolean {
    const { lines, tolerance } = this;
    const { rows } = this.units;
    const row = handle * ROW;
    const age = tick - this.ticks[handle];
    const vx = rows[row + VX];
    const vy = rows[row + VY];
    const chordX = (rows[row + X] - lines[row + X]) / age;
    const chordY = (rows[row + Y] - lines[row + Y]) / age;
    const drift = Math.sqrt((vx - chordX) * (vx - chordX) + (vy - chordY) * (vy - chordY));
    // Beyond the tolerance the line would not last a tick, and beyond the speed it could point backwards.
    if (!(drift < tolerance && drift * drift < vx * vx + vy * vy)) return false;

    const lean = Math.min(1, (PIVOT_SLACK * tolerance) / (age * drift));
    const negligible = (NEGLIGIBLE_PIVOT * tolerance) / age;
    const oldVx = lines[row + VX];
    const oldVy = lines[row + VY];
    let newVx = roundVelocity(chordX + (vx - chordX) * lean);
    let newVy = roundVelocity(chordY + (vy - chordY) * lean);
    if (Math.abs(newVx - oldVx) < negligible) newVx = oldVx;
    if (Math.abs(newVy - oldVy) < negligible) newVy = oldVy;
    // No velocity at all would say that the unit rests at the origin.
    if ((newVx === 0 && newVy === 0) || this.misses(handle, newVx, newVy, tick)) return false;

    const entry = this.entries[handle] as UnitState;
    if (newVx !== oldVx) entry.vx = lines[row + VX] = newVx;
    if (newVy !== oldVy) entry.vy = lines[row + VY] = newVy;
    return true;
  }
}
