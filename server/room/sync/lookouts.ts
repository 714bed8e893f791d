import type { Rect } from "../../../shared/space.js";

export const NONE = -1;
/** A bucket has four lists, each for every fourth side. With one, the fog of four mixed teams takes half as long again. */
const LANES = 4;

/** The sides that share a list with this one. */
export const laneOf = (side: number): number => 0x11111111 << (side % LANES);

/** Units that see no further than a bucket is wide, listed by bucket, so that nine hold all who may see a place. */
export class Lookouts {
  /** For each list, a bit for each side that has a unit in it. */
  readonly sides: Int32Array;
  /** Each list's first handle. It counts only where `sides` is not 0. */
  readonly first: Int32Array;
  /** For each bucket, the sides that have a unit in any of the nine around it. */
  private readonly near: Int32Array;
  readonly columns: number;
  private readonly buckets: number;

  constructor(
    { width, height }: Omit<Rect, "x" | "y">,
    /** A bucket is 2 to the power of this wide. */
    readonly shift: number,
  ) {
    // With a rim of empty buckets, so that every place has nine.
    this.columns = (width >> shift) + 3;
    this.buckets = this.columns * ((height >> shift) + 3);
    this.sides = new Int32Array(this.buckets * LANES);
    this.near = new Int32Array(this.buckets);
    this.first = new Int32Array(this.sides.length);
  }

  listAt(x: number, y: number, side: number): number {
    return (
      (side & (LANES - 1)) * this.buckets + ((y >> this.shift) + 1) * this.columns + (x >> this.shift) + 1
    );
  }

  sidesNear(x: number, y: number): number {
    return this.near[this.listAt(x, y, 0)];
  }

  /** Gives the handle that comes next in its list. */
  add(handle: number, x: number, y: number, side: number): number {
    const list = this.listAt(x, y, side);
    const next = this.sides[list] === 0 ? NONE : this.first[list];
    if ((this.sides[list] & (1 << side)) === 0) {
      const { near, columns } = this;
      const bucket = this.listAt(x, y, 0);
      for (let middle = bucket - columns; middle <= bucket + columns; middle += columns)
        for (let each = middle - 1; each <= middle + 1; each++) near[each] |= 1 << side;
    }
    this.sides[list] |= 1 << side;
    this.first[list] = handle;
    return next;
  }

  clear(): void {
    this.sides.fill(0);
    this.near.fill(0);
  }
}
