// A large unit is a small unit on a derived grid, so every search and table serves all sizes unchanged.
import type { GridLink, Rect } from "../../shared/space.js";
import { REPAINTED } from "./change-log.js";
import { Grid } from "./grid.js";
import { wordsOf } from "./planes.js";
import { clipRect, mergedAreas, wholeRect } from "./rect.js";

export const MAX_SIZE = 64;

interface Fitting {
  grid: Grid;
  /** The source's version and links that it reflects. */
  version: number;
  links?: readonly GridLink[];
}

const fittingsByGrid = new WeakMap<Grid, Fitting[]>();

/** A grid that is open where a `size` square with that top-left cell fits. Current until the source's next edit. */
export function fittingGrid(source: Grid, size: number): Grid {
  if (size === 1) return source;
  if (!fittingsByGrid.has(source)) fittingsByGrid.set(source, []);
  const fittings = fittingsByGrid.get(source) as Fitting[];
  fittings[size] ??= newFitting(source, size);
  const fitting = fittings[size];
  if (fitting.version !== source.version) {
    for (const area of affectedAreas(source, fitting.version, size))
      fitting.grid.writeCells(area, fittedCells(source, size, area));
    fitting.version = source.version;
  }
  if (fitting.links !== source.allLinks) fitting.grid.mirrorLinks(source.allLinks);
  fitting.links = source.allLinks;
  return fitting.grid;
}

function newFitting(source: Grid, size: number): Fitting {
  const { origin, version } = source;
  if (origin) return { grid: fittingGrid(origin, size).clone(), version: 0 };
  return { grid: Grid.fromCells(source, fittedCells(source, size, wholeRect(source))), version };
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
  return mergedAreas(areas, source);
}

/** Blocked flags, then penalties. Walls are smeared left and up, over twice as many cells with each pass. */
function fittedCells(source: Grid, size: number, area: Rect): Uint8Array {
  const stride = area.width + size - 1;
  const known = clipRect({ ...area, width: stride, height: area.height + size - 1 }, source);
  // Outside the grid counts as blocked. Three spare bytes let the last word be read whole.
  const walls = new Uint8Array(stride * (area.height + size - 1) + 3).fill(1);
  for (let row = 0; row < known.height; row++) {
    const first = (known.y + row) * source.width + known.x;
    walls.set(source.blocked.subarray(first, first + known.width), row * stride);
  }
  for (let smeared = 1; smeared < size; smeared *= 2) {
    const shift = Math.min(smeared, size - smeared);
    smear(wordsOf(walls), shift);
    smear(wordsOf(walls), shift * stride);
  }
  const cells = source.readCells(area);
  for (let row = 0; row < area.height; row++)
    cells.set(walls.subarray(row * stride, row * stride + area.width), row * area.width);
  return cells;
}

function smear(words: DataView, shift: number): void {
  for (let byte = 0, last = words.byteLength - shift - 4; byte <= last; byte += 4)
    words.setInt32(byte, words.getInt32(byte, true) | words.getInt32(byte + shift, true), true);
}
