import { MOVE, REST, SLIDE, STEPS_PER_NUDGE } from "../../../shared/stream/format.js";
import type { StreamWriter } from "../../../shared/stream/writer.js";
import { grown } from "../../world/base/grown.js";
import { FORWARDS, ROW, TURNED, type UnitTable, VX, VY, X, Y } from "./unit-table.js";

/**
 * Steps in one tolerance, at least, at ticks of 50 ms. Half as many would save a twentieth of the
 * bytes, but a straight walk would drift off and need a correction every second.
 */
const STEPS_PER_TOLERANCE = 12;
/** With more, a pair of coordinates would not fit a double. */
const MOST_STEPS_PER_CELL = 4096;

/** The stream's dead reckoning: the line that every client holds for each unit, to the last bit. */
export class StreamLines {
  /** Steps in a cell. A power of two, so that sums of steps are exact on both sides. */
  readonly scale: number;
  /** Rows like the units', each as of its tick in `ticks`. */
  private lines = new Float64Array(0);
  private ticks = new Float64Array(0);
  private kinds = new Uint8Array(0);

  constructor(
    private readonly units: UnitTable,
    private readonly tolerance: number,
    tickMs: number,
  ) {
    const steps = (STEPS_PER_TOLERANCE * Math.max(1, 50 / tickMs)) / Math.min(tolerance, 0.1);
    this.scale = Math.min(MOST_STEPS_PER_CELL, 2 ** Math.ceil(Math.log2(steps)));
  }

  /** The kind of record that last changed a line. */
  kindOf(handle: number): number {
    return this.kinds[handle];
  }

  makeRoom(): void {
    const { capacity } = this.units;
    if (this.kinds.length === capacity) return;
    this.lines = grown(this.lines, capacity * ROW);
    this.ticks = grown(this.ticks, capacity);
    this.kinds = grown(this.kinds, capacity);
  }

  /** Whether clients would have the unit further off than the tolerance, facing wrongly, or not exactly at rest. */
  misses(handle: number, tick: number): boolean {
    const { lines, tolerance, units } = this;
    const { rows } = units;
    const row = handle * ROW;
    // A line that still holds, and was faced along, shows the heading well enough.
    if (units.changes[handle] & TURNED && (this.kinds[handle] !== MOVE || units.isFaced[handle])) return true;
    if (units.isAtRest(handle)) {
      const isInPlace =
        lines[row + X] === Math.fround(rows[row + X]) && lines[row + Y] === Math.fround(rows[row + Y]);
      return this.kinds[handle] !== REST || !isInPlace;
    }
    const age = tick - this.ticks[handle];
    const errorX = lines[row + X] + lines[row + VX] * age - rows[row + X];
    const errorY = lines[row + Y] + lines[row + VY] * age - rows[row + Y];
    return errorX * errorX + errorY * errorY > tolerance * tolerance;
  }

  /** Starts a new line where the unit is, and writes the body of the record that tells of it. */
  restart(handle: number, tick: number, body: StreamWriter): void {
    const { lines, scale, units } = this;
    const { rows } = units;
    const row = handle * ROW;
    const age = tick - this.ticks[handle];
    this.ticks[handle] = tick;
    if (units.isAtRest(handle)) {
      lines[row + X] = Math.fround(rows[row + X]);
      lines[row + Y] = Math.fround(rows[row + Y]);
      lines[row + VX] = lines[row + VY] = 0;
      this.kinds[handle] = REST;
      this.writeWhole(handle, tick, body);
      return;
    }
    const nudges = scale / STEPS_PER_NUDGE;
    const x = Math.round(rows[row + X] * nudges);
    const y = Math.round(rows[row + Y] * nudges);
    const vx = Math.round(rows[row + VX] * scale);
    const vy = Math.round(rows[row + VY] * scale);
    body.pair(
      x - Math.floor((lines[row + X] + lines[row + VX] * age) * nudges),
      y - Math.floor((lines[row + Y] + lines[row + VY] * age) * nudges),
    );
    body.pair(vx - lines[row + VX] * scale, vy - lines[row + VY] * scale);
    lines[row + X] = x / nudges;
    lines[row + Y] = y / nudges;
    lines[row + VX] = vx / scale;
    lines[row + VY] = vy / scale;
    this.kinds[handle] = units.facing[handle] === FORWARDS ? MOVE : SLIDE;
    if (this.kinds[handle] === SLIDE) body.int16(units.facing[handle]);
  }

  /** The body for a client that has no line yet. It starts at this tick, so it tells nothing of a hidden past. */
  writeWhole(handle: number, tick: number, body: StreamWriter): void {
    const { lines, scale } = this;
    const row = handle * ROW;
    const age = tick - this.ticks[handle];
    if (this.kinds[handle] === REST) body.float32(lines[row + X]).float32(lines[row + Y]);
    else {
      body.pair(
        (lines[row + X] + lines[row + VX] * age) * scale,
        (lines[row + Y] + lines[row + VY] * age) * scale,
      );
      body.pair(lines[row + VX] * scale, lines[row + VY] * scale);
    }
    if (this.kinds[handle] !== MOVE) body.int16(this.units.facing[handle]);
  }
}
