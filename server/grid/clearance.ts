// A large unit is a small unit on a derived grid, so every search and table serves all sizes unchanged.
import { BARS_BOTH, SOUTH_SHIFT } from "../../shared/fences.js";
import type { GridLink, Rect } from "../../shared/space.js";
import { REPAINTED } from "./change-log.js";
import { Grid } from "./grid.js";
import { wordsOf } from "./planes.js";
import { cellsOf, clipRect, mergedAreas, type Size, wholeRect } from "./rect.js";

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

/**
 * As `Grid.writeCells` takes them. A square fits unless it holds a wall, or a fence that bars both ways. A fence bars
 * the square's step if it bars that of any of its cells.
 */
function fittedCells(source: Grid, size: number, area: Rect): Uint8Array {
  const cells = source.readCells(area);
  const { blocked, fenced } = source;
  const count = cellsOf(area);
  cells.set(overBoxes(source, blocked, area, size, size, 1));
  if (!fenced) return cells;
  cells.set(overBoxes(source, fenced, area, size, size, 0), 2 * count);
  const eastWalls = overBoxes(source, fenced, area, size - 1, size, 0, isEastWall);
  const southWalls = overBoxes(source, fenced, area, size, size - 1, 0, isSouthWall);
  for (let index = 0; index < count; index++) cells[index] |= eastWalls[index] | southWalls[index];
  return cells;
}

const isEastWall = (sides: number): number => Number((sides & BARS_BOTH) === BARS_BOTH);
const isSouthWall = (sides: number): number => isEastWall(sides >> SOUTH_SHIFT);

/**
 * For each cell of `area`, the union of a plane's bits over the box that has it at the top left. They are smeared left
 * and up, over twice as many cells with each pass.
 */
function overBoxes(
  grid: Size,
  plane: Uint8Array,
  area: Rect,
  across: number,
  down: number,
  outside: number,
  convert?: (value: number) => number,
): Uint8Array {
  const [stride, rows] = [area.width + across - 1, area.height + down - 1];
  const known = clipRect({ ...area, width: stride, height: rows }, grid);
  // Three spare bytes let the last word be read whole.
  const bytes = new Uint8Array(stride * rows + 3).fill(outside);
  for (let row = 0; row < known.height; row++) {
    const first = (known.y + row) * grid.width + known.x;
    const values = plane.subarray(first, first + known.width);
    bytes.set(convert ? values.map(convert) : values, row * stride);
  }
  for (let done = 1; done < across; done *= 2) smear(wordsOf(bytes), Math.min(done, across - done));
  for (let done = 1; done < down; done *= 2) smear(wordsOf(bytes), Math.min(done, down - done) * stride);
  for (let row = 1; row < area.height; row++)
    bytes.copyWithin(row * area.width, row * stride, row * stride + area.width);
  return bytes.subarray(0, cellsOf(area));
}

function smear(words: DataView, shift: number): void {
  for (let byte = 0, last = words.byteLength - shift - 4; byte <= last; byte += 4)
    words.setInt32(byte, words.getInt32(byte, true) | words.getInt32(byte + shift, true), true);
}
