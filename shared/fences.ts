// A plane of fences has a byte for each cell: the low four bits are its east side, and the high four its south side.
import type { GridFence } from "./space.js";
import {
  ASTRIDE_ONE_WAY,
  BEHIND_ONE_WAY,
  EAST,
  NORTH,
  NORTH_EAST,
  NORTH_WEST,
  SOUTH,
  SOUTH_EAST,
  SOUTH_WEST,
  WEST,
} from "./walls.js";

/** The bits of a side. It bars steps east or south, bars steps west or north, and hides what lies behind it. */
export const BARS_ON = 1;
export const BARS_BACK = 2;
export const BARS_BOTH = 3;
export const HIDES = 4;
export const SIDE_BITS = 15;
export const SOUTH_SHIFT = 4;

/** The side between a cell and the next one east or south. */
export const sideOf = (fences: Uint8Array, cell: number, isSouth: boolean): number =>
  (fences[cell] >> (isSouth ? SOUTH_SHIFT : 0)) & SIDE_BITS;

/** The side between two cells that share one. Where a grid is one cell wide, they are one above the other. */
export const sideBetween = (fences: Uint8Array, width: number, cell: number, next: number): number =>
  sideOf(fences, Math.min(cell, next), Math.abs(next - cell) === width);

/** The four sides that meet at a cell's south-east corner, as one. */
export const cornerOf = (fences: Uint8Array, width: number, cell: number): number =>
  sideOf(fences, cell, false) |
  sideOf(fences, cell, true) |
  sideOf(fences, cell + 1, true) |
  sideOf(fences, cell + width, false);

/** 1 where a disc must go round a cell's south-east corner: at any fence, but for the middle of a straight one-way one. */
function postAt(fences: Uint8Array, width: number, cell: number): number {
  const east = sideOf(fences, cell, false);
  const south = sideOf(fences, cell, true);
  const isRun = east === sideOf(fences, cell + width, false) && south === sideOf(fences, cell + 1, true);
  return isRun && !(east && south) && ~(east | south) & BARS_BOTH ? 0 : 1;
}

/** The mask of the steps out of a cell that fences bar. With `on` and `back` swapped, of the steps into it. */
export function barredSteps(
  fences: Uint8Array,
  width: number,
  cell: number,
  on = BARS_ON,
  back = BARS_BACK,
  cornerAt = cornerOf,
): number {
  return (
    (sideOf(fences, cell, false) & on && EAST) |
    (sideOf(fences, cell, true) & on && SOUTH) |
    (sideOf(fences, cell - 1, false) & back && WEST) |
    (sideOf(fences, cell - width, true) & back && NORTH) |
    (cornerAt(fences, width, cell) && SOUTH_EAST) |
    (cornerAt(fences, width, cell - 1) && SOUTH_WEST) |
    (cornerAt(fences, width, cell - width) && NORTH_EAST) |
    (cornerAt(fences, width, cell - width - 1) && NORTH_WEST)
  );
}

/** The mask that a square moves by, from the steps that are `open` to it and the fences round each of its cells. */
export function maskAmongFences(
  open: number,
  fences: Uint8Array,
  width: number,
  corner: number,
  size: number,
): number {
  let out = 0;
  let into = 0;
  let astride = 0;
  // Each cell is counted by how far it lies from the square's centre, in half cells.
  for (let down = 1 - size, first = corner; down < size; down += 2, first += width) {
    for (let across = 1 - size, cell = first; across < size; across += 2, cell++) {
      const barred = barredSteps(fences, width, cell);
      out |= barred;
      into |= barredSteps(fences, width, cell, BARS_BACK, BARS_ON, postAt);
      if (Math.abs(across * down) === 1)
        astride |= barred & ((across < 0 ? EAST : WEST) | (down < 0 ? SOUTH : NORTH));
    }
  }
  return (open & ~out) | ((open & out & ~into) << BEHIND_ONE_WAY) | (astride << ASTRIDE_ONE_WAY);
}

/** Row by row. One that bars both ways leads east or south. */
export function listFences(fences: Uint8Array | undefined, width: number): GridFence[] {
  const list: GridFence[] = [];
  for (let cell = 0; fences && cell < fences.length; cell++) {
    for (let down = 0; fences[cell] && down < 2; down++) {
      const side = sideOf(fences, cell, down > 0);
      const near = { x: cell % width, y: Math.floor(cell / width) };
      const far = { x: near.x + 1 - down, y: near.y + down };
      const [from, to] = side & BARS_BACK ? [near, far] : [far, near];
      if (side) list.push({ from, to, oneWay: (side & BARS_BOTH) < BARS_BOTH, transparent: !(side & HIDES) });
    }
  }
  return list;
}
