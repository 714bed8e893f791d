import type { Point } from "./space.js";

/** One byte a cell, at `y * width + x`. */
interface Cells {
  readonly width: number;
  readonly blocked: Uint8Array;
  readonly terrain: Uint8Array;
  readonly terrainKinds: readonly string[];
}

/** A blocked cell hides what is behind it, unless its kind of terrain is transparent. */
export function hides(cells: Cells, transparent: readonly string[], cell: number): boolean {
  return cells.blocked[cell] === 1 && !transparent.includes(cells.terrainKinds[cells.terrain[cell]]);
}

/**
 * Whether the line between the centres of two points' cells touches no cell that hides, not even at a corner. The two
 * end cells are not looked at. Both points must be on the grid.
 */
export function isLineClear(cells: Cells, transparent: readonly string[], from: Point, to: Point): boolean {
  const column = Math.floor(from.x);
  const row = Math.floor(from.y);
  const across = Math.abs(Math.floor(to.x) - column);
  const down = Math.abs(Math.floor(to.y) - row);
  const columnStep = to.x < column ? -1 : 1;
  const rowStep = to.y < row ? -cells.width : cells.width;
  let cell = row * cells.width + column;
  // `lead` is positive while the line meets the next column before the next row, and zero at a corner.
  for (let steps = across + down, lead = across - down; steps > 1; steps--) {
    if (lead > 0) {
      cell += columnStep;
      lead -= 2 * down;
    } else {
      if (lead === 0 && hides(cells, transparent, cell + columnStep)) return false;
      cell += rowStep;
      lead += 2 * across;
    }
    if (hides(cells, transparent, cell)) return false;
  }
  return true;
}
