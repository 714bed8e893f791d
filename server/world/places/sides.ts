import type { Point } from "../../../shared/space.js";
import { ASTRIDE_ONE_WAY } from "../../../shared/walls.js";
import { regionsOf } from "../../grid/regions.js";
import { clamp, distance } from "../base/geometry.js";
import { isFencedOff } from "../terrain/fit.js";
import { Flood } from "../terrain/flood.js";
import type { AgentProfile } from "../terrain/profile.js";
import { SPOTS } from "./tuning.js";

/** The column and row of the grid that are nearest to a point. */
export function cellNearest(profile: AgentProfile, point: Point): Point {
  const { x, y } = profile.cornerOf(point);
  return { x: clamp(x, 0, profile.grid.width - 1), y: clamp(y, 0, profile.grid.height - 1) };
}

/** The open cells of the square that lies `ring` cells round a point, or nothing once that is off the grid. */
export function ringRound(profile: AgentProfile, point: Point, ring: number): number[] | undefined {
  const { width, height, blocked } = profile.grid;
  const { x: column, y: row } = cellNearest(profile, point);
  if (ring > Math.max(column, row, width - 1 - column, height - 1 - row)) return undefined;
  const cells: number[] = [];
  for (let y = Math.max(0, row - ring); y <= Math.min(height - 1, row + ring); y++) {
    const stride = Math.abs(y - row) === ring ? 1 : 2 * ring;
    for (let x = column - ring; x <= column + ring; x += stride)
      if (x >= 0 && x < width && !blocked[y * width + x]) cells.push(y * width + x);
  }
  return cells;
}

/** The label of the region that a point in a wall belongs to. */
export function regionBeside(profile: AgentProfile, point: Point): number {
  return regionsOf(profile.grid).labelAt(cellBeside(profile, point, Infinity, () => true));
}

/**
 * The open cell in which a point lies, or else one near it on its side of all fences, which are too thin for distance
 * to tell their sides apart. A square that lies astride a one-way fence is on neither side. -1 if there is none.
 */
export function cellThisSideOfFences(profile: AgentProfile, point: Point): number {
  const { searchGrid, grid } = profile;
  const isOnOneSide = (cell: number): boolean => profile.stepsIn(cell) >> ASTRIDE_ONE_WAY === 0;
  const cell = profile.cellAt(point.x, point.y);
  const own = cell >= 0 && !grid.blocked[cell] ? cell : -1;
  if ((own >= 0 && isOnOneSide(own)) || !searchGrid.fenced || searchGrid.cellAt(point.x, point.y) < 0)
    return own;
  const beside = cellBeside(
    profile,
    point,
    SPOTS.fenceRings + profile.size,
    (other) => isOnOneSide(other) && !isFencedOff(profile, point, profile.centreOf(other)),
  );
  return beside < 0 ? own : beside;
}

/** Of the nearest open cells that count, to within a cell, the one whose region has the most room; or -1. */
function cellBeside(
  profile: AgentProfile,
  point: Point,
  rings: number,
  counts: (cell: number) => boolean,
): number {
  const regions = regionsOf(profile.grid);
  const found: { cell: number; away: number }[] = [];
  let nearest = Infinity;
  for (let ring = 0; ring < Math.min(rings, nearest + 2); ring++) {
    const cells = ringRound(profile, point, ring);
    if (!cells) break;
    for (const cell of cells.filter(counts)) {
      const away = distance(point, profile.centreOf(cell));
      nearest = Math.min(nearest, away);
      if (away < nearest + 1) found.push({ cell, away });
    }
  }
  const starts = new Map<number, number>();
  for (const { cell, away } of found.sort((a, b) => a.away - b.away))
    if (away < nearest + 1 && !starts.has(regions.labelAt(cell))) starts.set(regions.labelAt(cell), cell);
  let best = { cell: -1, room: 0 };
  for (const [label, cell] of starts) {
    const room = starts.size === 1 || regions.hasLinksFrom(label) ? Infinity : sizeFrom(profile, cell);
    if (room > best.room) best = { cell, room };
  }
  return best.cell;
}

function sizeFrom(profile: AgentProfile, cell: number): number {
  const flood = new Flood(profile.grid, cell);
  while (flood.take() >= 0) if (flood.size >= SPOTS.openGround) return Infinity;
  return flood.size;
}
