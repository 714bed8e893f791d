// What a slot's unit is doing, as far as movement cares. A vacant slot has mode 0.

/** At rest and skipped by every phase, until something bumps into it. */
export const ASLEEP = 1;
/** Holding, paused or without speed: nothing moves it. */
export const FIXED = 2;
/** Going nowhere, but giving way or shuffling clear of its neighbours. */
export const YIELDING = 3;
export const WALKING = 4;

const FIRST_CAPACITY = 64;
const floats = (): Float64Array => new Float64Array(FIRST_CAPACITY);
const integers = (): Int32Array => new Int32Array(FIRST_CAPACITY);

function gather(from: Float64Array, order: Int32Array, to: Float64Array): void {
  for (let index = 0; index < order.length; index++) to[index] = from[order[index]];
}

/** The state that every tick reads, in flat arrays indexed by slot. Lengths are in cells and times in ticks. */
export class Bodies {
  /** One past the highest slot ever used. */
  end = 0;

  mode: Uint8Array = new Uint8Array(FIRST_CAPACITY);
  id = floats();
  /** An index that stays the unit's own for life, whereas slots are dealt again to keep neighbours together. */
  handle = integers();
  /** An index into the world's footings. */
  footing = integers();
  x = floats();
  y = floats();
  /** The cell under the unit and its step mask, which spare most ticks a read from the grid. */
  cell = integers();
  mask = integers();
  radius = floats();
  /** Two units take notice of each other when their circles of this radius overlap. */
  awareness = floats();
  /** How far the unit really moved in the last tick. */
  vx = floats();
  vy = floats();
  /** How far it means to move in this one. */
  stepX = floats();
  stepY = floats();

  /** The length of a step at full speed. */
  stride = floats();
  headingX = floats();
  headingY = floats();
  /** The cosine and sine of the widest turn in one tick. */
  turnCos = floats();
  turnSin = floats();
  stoppingDistance = floats();

  /** The point that the present leg leads to, and the leg's direction. */
  aimX = floats();
  aimY = floats();
  legX = floats();
  legY = floats();
  /** The turn boundary crosses the leg this far before the aim. */
  boundary = floats();
  /** The length of the route after the aim: 0 on the last leg. */
  beyond = floats();
  /** The highest penalty that the leg was planned to cross. */
  ceiling = integers();

  remaining = floats();
  /** `remaining` when the unit last made headway, and the ticks since. */
  bestRemaining = floats();
  stalledTicks = integers();
  /** From 0 to 1: how hard a hindered unit presses into those in its way. */
  impatience = floats();
  /** The sidestep in progress, as a share of a step to the right. */
  swerve = floats();
  /** The side on which it is going round fixed units: 1 for its right, -1 for its left, or 0. */
  detour = integers();
  /** A yielding unit sleeps from this tick on, clear or not. */
  awakeUntil = floats();

  private readonly vacated: number[] = [];

  /** A free slot with all its fields zero. Growth replaces the arrays, so none may be kept across a spawn. */
  claim(): number {
    const slot = this.vacated.pop() ?? this.end++;
    if (slot === this.mode.length) this.grow();
    return slot;
  }

  release(slot: number): void {
    for (const [, column] of this.columns()) column[slot] = 0;
    this.vacated.push(slot);
  }

  /** Moves the unit in slot `order[n]` to slot n. The order must name every taken slot once. */
  rearrange(order: Int32Array): void {
    // Going through one type of array keeps the gathering loop compiled for that type alone.
    const old = new Float64Array(this.end);
    const moved = new Float64Array(order.length);
    for (const [, column] of this.columns()) {
      old.set(column.subarray(0, this.end));
      gather(old, order, moved);
      column.fill(0, order.length, this.end).set(moved);
    }
    this.end = order.length;
    this.vacated.length = 0;
  }

  private columns(): [string, Float64Array][] {
    return Object.entries(this).filter(([, value]) => ArrayBuffer.isView(value));
  }

  private grow(): void {
    for (const [name, column] of this.columns()) {
      const larger = new (column.constructor as Float64ArrayConstructor)(column.length * 2);
      larger.set(column);
      Object.assign(this, { [name]: larger });
    }
  }
}
