// A grid as it was when a world began on it, which tells the world's own changes from its level's.
import type { GridLink, Point } from "../../shared/space.js";
import type { GridData } from "./grid-data.js";
import type { Size } from "./rect.js";

/** Saves hold this as it is, so a field keeps its name and sense. */
export interface Baseline extends Size {
  /** The map file's tile at the corner. Nothing for a grid that no file gave. */
  mapOrigin: Point | undefined;
  /**
   * By `y`: a row's blocked flags, penalties before shaping, and indexes into the grid's kinds. A row that is left out
   * is the same as the grid's, so a baseline costs memory only where the grid has been edited.
   */
  rows: Map<number, Uint8Array>;
  /** Under the ids that they have on the grid, or had. One that it never had has the id 0. */
  links: readonly GridLink[];
}

type Cells = Size & Pick<GridData, "cells">;

/** Where each of a row's three planes begins in `cells`. */
const rowStarts = ({ width, height }: Size, y: number): number[] =>
  [0, 1, 2].map((plane) => (plane * height + y) * width);

/** All of a baseline's cells, laid out as `GridData` has them. */
export function baselineCells(baseline: Baseline, grid: Cells): Uint8Array {
  const { width, height, rows } = baseline;
  const cells = hasSizeOf(baseline, grid) ? grid.cells.slice() : new Uint8Array(3 * width * height);
  for (const [y, row] of rows) {
    for (const [plane, start] of rowStarts(baseline, y).entries())
      cells.set(row.subarray(plane * width, (plane + 1) * width), start);
  }
  return cells;
}

/** The rows that a baseline of `level` must hold for a grid. */
export function baselineRows(level: Cells, grid: Cells): Baseline["rows"] {
  const { width, height, cells } = level;
  const differs = (start: number): boolean => {
    for (let at = start; at < start + width; at++) if (cells[at] !== grid.cells[at]) return true;
    return false;
  };
  const rows: Baseline["rows"] = new Map();
  for (let y = 0; y < height; y++) {
    const starts = rowStarts(level, y);
    if (hasSizeOf(level, grid) && !starts.some(differs)) continue;
    const row = new Uint8Array(3 * width);
    for (const [plane, start] of starts.entries())
      row.set(cells.subarray(start, start + width), plane * width);
    rows.set(y, row);
  }
  return rows;
}

export const hasSizeOf = (first: Size, second: Size): boolean =>
  first.width === second.width && first.height === second.height;

/** Whether a grid has other cells or links than its baseline. */
export function hasStrayed(baseline: Baseline, grid: GridData): boolean {
  const idsOf = (links: readonly GridLink[]): string =>
    links
      .map(({ id }) => id)
      .sort()
      .join();
  if (idsOf(baseline.links) !== idsOf(grid.links)) return true;
  return baselineRows({ ...baseline, cells: baselineCells(baseline, grid) }, grid).size > 0;
}
