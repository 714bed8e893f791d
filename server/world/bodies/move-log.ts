import { grown } from "../base/grown.js";
import type { Bodies } from "./bodies.js";

/** The units that moved, as flat records. A call for each unit would box six numbers, ten thousand times a tick. */
export class MoveLog {
  count = 0;
  /** Whether any unit has moved since this was last cleared, logged or not. */
  hasAny = false;
  /** Nothing is logged until somebody listens. */
  isWanted = false;
  id: Float64Array = new Float64Array(1);
  handle: Int32Array = new Int32Array(1);
  /** For each record: x, y, and the velocity in cells a tick, which is zero once the unit has stopped. */
  motion: Float64Array = new Float64Array(4);
  /** For each record: the x and y of the unit vector that it faces. */
  heading: Float64Array = new Float64Array(2);

  constructor(private readonly bodies: Bodies) {}

  add(slot: number): void {
    this.hasAny = true;
    if (!this.isWanted) return;
    if (this.count === this.id.length) this.grow();
    const { bodies, motion, heading } = this;
    const index = this.count++;
    this.id[index] = bodies.id[slot];
    this.handle[index] = bodies.handle[slot];
    motion[4 * index] = bodies.x[slot];
    motion[4 * index + 1] = bodies.y[slot];
    motion[4 * index + 2] = bodies.vx[slot];
    motion[4 * index + 3] = bodies.vy[slot];
    const looksAside = bodies.looksAside(slot);
    heading[2 * index] = looksAside ? bodies.facingX[slot] : bodies.headingX[slot];
    heading[2 * index + 1] = looksAside ? bodies.facingY[slot] : bodies.headingY[slot];
  }

  private grow(): void {
    this.id = grown(this.id, 2 * this.id.length);
    this.handle = grown(this.handle, 2 * this.handle.length);
    this.motion = grown(this.motion, 2 * this.motion.length);
    this.heading = grown(this.heading, 2 * this.heading.length);
  }
}
