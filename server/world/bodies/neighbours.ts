import type { Rect } from "../../../shared/space.js";
import type { Bodies } from "./bodies.js";

/** Linked lists of units, one for each square bucket of the map. Links hold slot + 1, so 0 ends a list. */
class Buckets {
  readonly columns: number;
  readonly rows: number;
  readonly heads: Int32Array;
  /** The largest radius ever held, by which a query must be widened. */
  widest = 0;

  constructor(
    width: number,
    height: number,
    readonly shift: number,
  ) {
    this.columns = (width >> shift) + 1;
    this.rows = (height >> shift) + 1;
    this.heads = new Int32Array(this.columns * this.rows);
  }

  bucketAt(x: number, y: number): number {
    return (y >> this.shift) * this.columns + (x >> this.shift);
  }
}

/** Larger units are filed apart, so that one giant does not widen every query among the infantry. */
const SMALL_RADIUS = 0.5;

/** Finds the units near a point. Only a unit that crosses into another bucket costs anything to keep. */
export class Neighbours {
  /** The slots that the last `near` found. */
  found: Int32Array = new Int32Array(64);
  private next: Int32Array = new Int32Array(64);
  private readonly small: Buckets;
  private readonly large: Buckets;

  constructor(
    private readonly bodies: Bodies,
    width: number,
    height: number,
  ) {
    this.small = new Buckets(width, height, 1);
    this.large = new Buckets(width, height, 3);
  }

  add(slot: number): void {
    if (slot >= this.next.length) {
      const next = new Int32Array(this.bodies.x.length);
      next.set(this.next);
      this.next = next;
      this.found = new Int32Array(next.length);
    }
    const buckets = this.bucketsFor(slot);
    buckets.widest = Math.max(buckets.widest, this.bodies.radius[slot]);
    this.link(buckets, buckets.bucketAt(this.bodies.x[slot], this.bodies.y[slot]), slot);
  }

  remove(slot: number): void {
    const buckets = this.bucketsFor(slot);
    this.unlink(buckets, buckets.bucketAt(this.bodies.x[slot], this.bodies.y[slot]), slot);
  }

  /** Empties a unit's whole bucket: the quick way to clear the index, done for every unit. */
  forgetBucketOf(slot: number): void {
    const buckets = this.bucketsFor(slot);
    buckets.heads[buckets.bucketAt(this.bodies.x[slot], this.bodies.y[slot])] = 0;
  }

  /** Moves a unit, and files it anew if it has left its bucket. */
  place(slot: number, x: number, y: number): void {
    const { bodies } = this;
    const buckets = this.bucketsFor(slot);
    const from = buckets.bucketAt(bodies.x[slot], bodies.y[slot]);
    const to = buckets.bucketAt(x, y);
    bodies.x[slot] = x;
    bodies.y[slot] = y;
    if (from === to) return;
    this.unlink(buckets, from, slot);
    this.link(buckets, to, slot);
  }

  /** Fills `found` with the units whose discs come nearer than `reach` to a point, and returns how many. */
  near(x: number, y: number, reach: number): number {
    let count = 0;
    for (let buckets = this.small; ; buckets = this.large) {
      if (buckets.widest > 0) {
        const { heads, columns, shift } = buckets;
        const { next, found } = this;
        const { x: xs, y: ys, radius } = this.bodies;
        const span = reach + buckets.widest;
        const left = Math.max(0, (x - span) >> shift);
        const right = Math.min(columns - 1, (x + span) >> shift);
        const bottom = Math.min(buckets.rows - 1, (y + span) >> shift);
        for (let row = Math.max(0, (y - span) >> shift); row <= bottom; row++) {
          for (let bucket = row * columns + left; bucket <= row * columns + right; bucket++) {
            for (let slot = heads[bucket] - 1; slot >= 0; slot = next[slot] - 1) {
              const dx = xs[slot] - x;
              const dy = ys[slot] - y;
              const limit = reach + radius[slot];
              // Counting without a branch: which candidates pass is too random to predict.
              found[count] = slot;
              count += Number(dx * dx + dy * dy < limit * limit);
            }
          }
        }
      }
      if (buckets === this.large) return count;
    }
  }

  /** As `near`, in an array of the caller's own, and in an order that does not depend on how units got there. */
  list(x: number, y: number, reach: number): Int32Array {
    return this.found.slice(0, this.near(x, y, reach)).sort();
  }

  /** Tries at least the units whose discs come within `margin` of a rectangle, in no fixed order, until one passes. */
  someAround({ x, y, width, height }: Rect, margin: number, passes: (slot: number) => boolean): boolean {
    for (const { heads, columns, rows, shift, widest } of [this.small, this.large]) {
      const span = margin + widest;
      const right = Math.min(columns - 1, (x + width + span) >> shift);
      const bottom = widest > 0 ? Math.min(rows - 1, (y + height + span) >> shift) : -1;
      for (let row = Math.max(0, (y - span) >> shift); row <= bottom; row++) {
        for (let column = Math.max(0, (x - span) >> shift); column <= right; column++) {
          for (let slot = heads[row * columns + column] - 1; slot >= 0; slot = this.next[slot] - 1)
            if (passes(slot)) return true;
        }
      }
    }
    return false;
  }

  private bucketsFor(slot: number): Buckets {
    return this.bodies.radius[slot] > SMALL_RADIUS ? this.large : this.small;
  }

  private link({ heads }: Buckets, bucket: number, slot: number): void {
    this.next[slot] = heads[bucket];
    heads[bucket] = slot + 1;
  }

  private unlink({ heads }: Buckets, bucket: number, slot: number): void {
    const { next } = this;
    let before = heads[bucket] - 1;
    if (before === slot) {
      heads[bucket] = next[slot];
      return;
    }
    while (next[before] - 1 !== slot) before = next[before] - 1;
    next[before] = next[slot];
  }
}
