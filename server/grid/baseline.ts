// A grid as it was when a world began on it, which tells the world's own changes from its level's.

import type { GridLink, Point } from "../../shared/space.js";
import { storedFences } from "./fences.js";
import { type GridData, planesOf } from "./grid-data.js";
import { differingRuns, readPlanes } from "./planes.js";
import type { Size } from "./rect.js";

/** Saves hold this as it is, so a field keeps its name and sense. */
export interface Baseline extends Size {
  /** The map file's cell at the corner. Nothing for a grid that no file gave. */
  mapOrigin: Point | undefined;
  /**
   * By `y`: a row's blocked flags, penalties before shaping, and indexes into the grid's kinds. A row that is left out
   * is the same as the grid's, so a baseline costs memory only where the grid has been edited.
   */
  rows: Map<number, Uint8Array>;
  /** Under the ids that they have on the grid, or had. One that it never had has the id 0. */
  links: readonly GridLink[];
  /** Left out if it has none. */
  fences?: Uint8Array;
  /** Left out if 1. */
  cellsPerTile?: number;
}

export function fencesAndScaleOf(grid: {
  fenced: Uint8Array | undefined;
  cellsPerTile: number;
}): Pick<Baseline, "fences" | "cellsPerTile"> {
  const { fenced, cellsPerTile } = grid;
  return {
    ...storedFences(fenced),
    ...(cellsPerTile > 1 && { cellsPerTile }),
  };
}

export const areSameFences = (first?: Uint8Array, second?: Uint8Array): boolean =>
  first?.length === second?.length && !first?.some((sides, cell) => sides !== second?.[cell]);

type Cells = Size & Pick<GridData, "cells">;

/** All of a baseline's cells, laid out as `GridData` has them. */
export function baselineCells(baseline: Baseline, grid: Cells): Uint8Array {
  const { width, height, rows } = baseline;
  const cells = hasSizeOf(baseline, grid) ? grid.cells.slice() : new Uint8Array(3 * width * height);
  const planes = planesOf(cells);
  for (const [y, row] of rows)
    for (const [index, values] of planesOf(row).entries()) planes[index].set(values, y * width);
  return cells;
}

/** The rows that a baseline of `level` must hold for a grid. */
export function baselineRows(level: Cells, grid: Cells): Baseline["rows"] {
  const { width, height } = level;
  const planes = planesOf(level.cells);
  const differing = hasSizeOf(level, grid)
    ? differingRuns(planes, planesOf(grid.cells), width).map(({ y }) => y)
    : Array(height).keys();
  const rows: Baseline["rows"] = new Map();
  for (const y of differing) {
    const row = new Uint8Array(3 * width);
    readPlanes(planes, width, { x: 0, y, width, height: 1 }, row);
    rows.set(y, row);
  }
  return rows;
}

export const hasSizeOf = (first: Size, second: Size): boolean =>
  first.width === second.width && first.height === second.height;

/** Whether a grid has other cells, links or fences than its baseline. */
export function hasStrayed(baseline: Baseline, grid: GridData): boolean {
  const idsOf = (links: readonly GridLink[]): string =>
    links
      .map(({ id }) => id)
      .sort()
      .join();
  if (idsOf(baseline.links) !== idsOf(grid.links) || !areSameFences(baseline.fences, grid.fences))
    return true;
  return baselineRows({ ...baseline, cells: baselineCells(baseline, grid) }, grid).size > 0;
}
