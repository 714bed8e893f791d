import { cornerOf, sideBetween } from "./fences.js";
import type { Point } from "./space.js";

/** What may stand in a line of sight. Cells are counted row by row. */
export interface Screens {
  readonly width: number;
  readonly fenced: Uint8Array | undefined;
  /** A fence counts if its side has one of these. */
  readonly fenceBits: number;
  hides(cell: number): boolean;
}

/** Whether a line is stopped on its way from a cell to the next in its row or column. */
export const isSideScreened = ({ fenced, fenceBits, width }: Screens, cell: number, next: number): boolean =>
  fenced !== undefined && (sideBetween(fenced, width, cell, next) & fenceBits) !== 0;

/** Likewise at the corner between a cell and the one that lies both steps from it, short of the cell beyond it. */
export function isCornerScreened(
  screens: Screens,
  cell: number,
  columnStep: number,
  rowStep: number,
): boolean {
  const { fenced, fenceBits, width } = screens;
  const upperLeft = cell + Math.min(0, columnStep) + Math.min(0, rowStep);
  return (
    screens.hides(cell + columnStep) ||
    (fenced !== undefined && (cornerOf(fenced, width, upperLeft) & fenceBits) !== 0)
  );
}

/**
 * Whether the line between the centres of two points' cells touches no cell or fence that hides, not even at a corner.
 * The two end cells are not looked at. Both points must be on the grid.
 */
export function isLineClear(screens: Screens, from: Point, to: Point): boolean {
  const column = Math.floor(from.x);
  const row = Math.floor(from.y);
  const across = Math.abs(Math.floor(to.x) - column);
  const down = Math.abs(Math.floor(to.y) - row);
  const columnStep = to.x < column ? -1 : 1;
  const rowStep = to.y < row ? -screens.width : screens.width;
  let cell = row * screens.width + column;
  // `lead` is positive while the line meets the next column before the next row, and zero at a corner.
  for (let steps = across + down, lead = across - down; steps > 0; steps--) {
    const last = cell;
    if (lead > 0) {
      cell += columnStep;
      lead -= 2 * down;
    } else {
      if (lead === 0 && isCornerScreened(screens, cell, columnStep, rowStep)) return false;
      cell += rowStep;
      lead += 2 * across;
    }
    if (isSideScreened(screens, last, cell) || (steps > 1 && screens.hides(cell))) return false;
  }
  return true;
}
