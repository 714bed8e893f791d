// A large unit is a small unit on a derived grid, so every search and table serves all sizes unchanged.
import type { Rect } from "../../shared/space.js";
import { REPAINTED } from "./change-log.js";
import { Grid } from "./grid.js";
import { clipRect, wholeRect } from "./rect.js";

export const MAX_SIZE = 64;

interface Fitting {
  grid: Grid;
  /** The source's version that it reflects. */
  version: number;
}

const fittingsByGrid = new WeakMap<Grid, Fitting[]>();

/** A grid that is open where a `size` square with that top-left cell fits. Current until the source's next edit. */
export function fittingGrid(source: Grid, size: number): Grid {
  if (size === 1) return source;
  if (!fittingsByGrid.has(source)) fittingsByGrid.set(source, []);
  const fittings = fittingsByGrid.get(source) as Fitting[];
  if (!fittings[size]) {
    fittings[size] = { grid: new Grid(source.width, source.height), version: source.version };
    refit(fittings[size].grid, source, size, wholeRect(source));
  }
  const fitting = fittings[size];
  if (fitting.version !== source.version) {
    for (const area of affectedAreas(source, fitting.version, size)) refit(fitting.grid, source, size, area);
    fitting.version = source.version;
  }
  return fitting.grid;
}

/** The top-left cells of every square that an edit since `version` overlaps. */
function affectedAreas(source: Grid, version: number, size: number): Rect[] {
  const reach = size - 1;
  const areas = source
    .changesSince(version)
    .filter(({ effects }) => effects !== REPAINTED)
    .map(({ x, y, width, height }) =>
      clipRect({ x: x - reach, y: y - reach, width: width + reach, height: height + reach }, source),
    );
  const cells = areas.reduce((sum, area) => sum + area.width * area.height, 0);
  return cells > source.width * source.height ? [wholeRect(source)] : areas;
}

/** A cell's clearance, the side of the largest open square at it, is one more than the least of three neighbours'. */
function refit(fitting: Grid, source: Grid, size: number, area: Rect): void {
  const window = clipRect({ ...area, width: area.width + size - 1, height: area.height + size - 1 }, source);
  const bytes = source.readCells(area);
  const clearances = new Uint16Array(window.width + 1);
  for (let row = window.height - 1; row >= 0; row--) {
    const first = (window.y + row) * source.width + window.x;
    let belowRight = 0;
    for (let column = window.width - 1; column >= 0; column--) {
      const below = clearances[column];
      const least = Math.min(below, belowRight, clearances[column + 1]);
      clearances[column] = source.blocked[first + column] ? 0 : least + 1;
      belowRight = below;
      if (row < area.height && column < area.width) {
        bytes[row * area.width + column] = clearances[column] < size ? 1 : 0;
      }
    }
  }
  fitting.writeCells(area, bytes);
}
