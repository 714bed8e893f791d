import type { Point, Rect } from "../../../shared/space.js";
import { clipRect } from "../../grid/rect.js";
import { regionsOf } from "../../grid/regions.js";
import type { AgentProfile } from "./profile.js";
import type { Structures } from "./structures.js";

/** A point deep in a mountain stands for the open cells beside this much of it, nearest first. */
const MAX_OBSTACLE_CELLS = 16_384;

/** The cells of a profile in which a unit would overlap a rectangle. */
export function cellsOverlapping({ size, grid }: AgentProfile, { x, y, width, height }: Rect): Rect {
  return clipRect(
    { x: x - size + 1, y: y - size + 1, width: width + size - 1, height: height + size - 1 },
    grid,
  );
}

/**
 * The cells from which a unit would cover a point or, if that is inside an obstacle, touch the obstacle. Each
 * structure is an obstacle of its own, or towers built against a base would count as its sides.
 */
export function cellsAt(profile: AgentProfile, point: Point, structures: Structures): number[] {
  const { searchGrid } = profile;
  const start = searchGrid.cellAt(point.x, point.y);
  if (start < 0) return [];
  const { width, blocked } = searchGrid;
  const structure = structures.at(start);
  const open: number[] = [];
  const seen = new Set([start]);
  for (const cell of seen) {
    if (!blocked[cell]) open.push(cell);
    else if (seen.size < MAX_OBSTACLE_CELLS && structures.at(cell) === structure) {
      if (cell % width > 0) seen.add(cell - 1);
      if (cell % width < width - 1) seen.add(cell + 1);
      if (cell >= width) seen.add(cell - width);
      if (cell + width < blocked.length) seen.add(cell + width);
    }
  }
  return open.flatMap((cell) => cellCovering(profile, cell % width, Math.floor(cell / width)));
}

function cellCovering({ grid, size }: AgentProfile, x: number, y: number): number[] {
  for (let up = 0; up < size; up++) {
    for (let left = 0; left < size; left++) {
      const cell = grid.cellAt(x - left, y - up);
      if (cell >= 0 && !grid.blocked[cell]) return [cell];
    }
  }
  return [];
}

/** Whether blocking `area` would bury one of the places, each a list of cells, or part two that are connected. */
export function wouldSeparate(profile: AgentProfile, area: Rect, allPlaces: number[][]): boolean {
  const { grid } = profile;
  const regions = regionsOf(grid);
  const labelsOf = (cells: number[]): string => {
    if (cells.length === 1) return String(regions.labelAt(cells[0]));
    return [...new Set(cells.map((cell) => regions.labelAt(cell)))].sort().join();
  };
  const lost = cellsOverlapping(profile, area);
  const touched = new Set<number>();
  for (let y = lost.y; y < lost.y + lost.height; y++)
    for (let x = lost.x; x < lost.x + lost.width; x++) touched.add(regions.labelAt(grid.cellAt(x, y)));
  // Only through a link or a one-way fence can blocking one region matter to another.
  const isAtStake = (cell: number): boolean => regions.mayBeJoined || touched.has(regions.labelAt(cell));
  const places = allPlaces.filter((cells) => cells.some(isAtStake));
  const before = places.map(labelsOf);
  const after = regions.whileBlocked(lost, () => places.map(labelsOf));
  // Places in the same regions, both before and after, fare alike, so one of each kind is enough.
  const kinds = [
    ...new Map(places.map((cells, index) => [`${before[index]}>${after[index]}`, cells])).values(),
  ];
  const connections = (): boolean[] => {
    const ends = kinds.map((cells) => [
      ...new Map(cells.map((cell) => [regions.labelAt(cell), cell])).values(),
    ]);
    return ends.flatMap((froms) =>
      ends.map((tos) => froms.some((from) => tos.some((to) => regions.canReach(from, to)))),
    );
  };
  const connected = connections();
  return regions.whileBlocked(lost, connections).some((still, index) => connected[index] && !still);
}
