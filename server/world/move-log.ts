import type { Bodies } from "./bodies.js";

/** The units that moved, as flat records. A call for each unit would box four numbers, ten thousand times a tick. */
export class MoveLog {
  count = 0;
  id: Float64Array = new Float64Array(0);
  handle: Int32Array = new Int32Array(0);
  /** For each record: x, y, and the velocity in cells a tick, which is zero once the unit has stopped. */
  motion: Float64Array = new Float64Array(0);

  constructor(private readonly bodies: Bodies) {}

  /** Empties the log, and makes room for every unit. */
  clear(): void {
    const { length } = this.bodies.x;
    this.count = 0;
    if (this.id.length >= length) return;
    this.id = new Float64Array(length);
    this.handle = new Int32Array(length);
    this.motion = new Float64Array(4 * length);
  }

  add(slot: number): void {
    const { bodies, motion } = this;
    const index = this.count++;
    this.id[index] = bodies.id[slot];
    this.handle[index] = bodies.handle[slot];
    motion[4 * index] = bodies.x[slot];
    motion[4 * index + 1] = bodies.y[slot];
    motion[4 * index + 2] = bodies.vx[slot];
    motion[4 * index + 3] = bodies.vy[slot];
  }
}
