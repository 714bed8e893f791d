import { type Body, type Roster, TOUCHING } from "../bodies/roster.js";
import type { Footprint } from "./spot-rules.js";

/** A block is 16 cells wide, so that a row of its half-cell lattice is one integer. */
const BLOCK = 16;
const LATTICE = 2 * BLOCK;

/**
 * The cells in which discs leave no spot of the lattice free for one footprint. Marking the spots under each disc,
 * a block at a time, is many times as quick as asking about each spot. It holds until a unit moves or goes.
 */
export class FullCells {
  /** By a block's first cell: its rows, with a bit for each spot that is taken. */
  private readonly blocks = new Map<number, number[]>();

  constructor(
    private readonly roster: Roster<Body>,
    private readonly footprint: Footprint,
  ) {}

  has(cell: number): boolean {
    const { width } = this.footprint.profile.grid;
    const row = (cell / width) | 0;
    const across = (cell - row * width) & (BLOCK - 1);
    const down = row & (BLOCK - 1);
    const corner = cell - down * width - across;
    const rows = this.blocks.get(corner) ?? this.mark(corner);
    return (((rows[2 * down] & rows[2 * down + 1]) >> (2 * across)) & 3) === 3;
  }

  private mark(corner: number): number[] {
    const { profile, radius, layer, slot } = this.footprint;
    const { bodies, neighbours } = this.roster;
    const centre = profile.centreOf(corner);
    const block = { x: centre.x - 0.5, y: centre.y - 0.5, width: BLOCK, height: BLOCK };
    const rows = new Array<number>(LATTICE).fill(0);
    neighbours.someAround(block, radius, (other) => {
      if (other === slot || !(bodies.layer[other] & layer)) return false;
      const x = 2 * (bodies.x[other] - block.x);
      const y = 2 * (bodies.y[other] - block.y);
      const reach = 2 * (radius + bodies.radius[other] - 2 * TOUCHING);
      for (let row = Math.max(0, Math.ceil(y - reach)); row < LATTICE && row < y + reach; row++) {
        const half = Math.sqrt(reach * reach - (row - y) * (row - y));
        const first = Math.max(0, Math.ceil(x - half));
        const last = Math.min(LATTICE - 1, Math.floor(x + half));
        if (first <= last) rows[row] |= (-1 << first) & (-1 >>> (LATTICE - 1 - last));
      }
      return false;
    });
    this.blocks.set(corner, rows);
    return rows;
  }
}
