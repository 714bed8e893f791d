// Where a detour can rejoin a path, and the path that results.
import type { Point } from "../../../shared/space.js";
import { isLegalStep } from "../../grid/steps.js";
import type { PathLink } from "../../search/routes.js";
import { distance, pointTowards } from "../base/geometry.js";
import type { AgentProfile } from "../terrain/profile.js";
import { Cursor, type Mark, newPath, type Path, routeThrough } from "./path.js";

export interface Junction {
  point: Point;
  /** Where on the route the walk goes on. It is left out if only the path's end remains. */
  mark: Mark | undefined;
  /** For a point on the present leg, which may be far from any cell of the route: the end of that leg. */
  aim?: Point;
  isPastLink?: boolean;
}

/** The cells of a walk, start first, and the links among them. */
export interface Way {
  cells: number[];
  links: PathLink[];
}

const cursor = new Cursor();

/** Those from `ahead` to twice as far along a path, a cell apart, and its end if that comes first. */
export function junctionsOf(profile: AgentProfile, from: Point, path: Path, ahead: number): Junction[] {
  cursor.startAt(path, profile.grid.width);
  const isOnLastLeg = cursor.cell === path.lastCell && cursor.left < 1 && cursor.link === 0;
  const aim = isOnLastLeg ? path.end : profile.centreOf(cursor.cell);
  const legLength = distance(from, aim);
  const junctions: Junction[] = [];
  // From a detour, the line to the aim may lead through walls.
  for (let along = ahead; along < legLength && junctions.length < ahead && !path.detour; along++)
    junctions.push({ point: pointTowards(from, aim, along), mark: isOnLastLeg ? undefined : path, aim });
  let isPastLink = false;
  for (let along = legLength; junctions.length < ahead; along++) {
    const { route, corner, cell, left } = cursor;
    if (cursor.link !== 0) cursor.crossLink();
    else if (!cursor.forward()) return [...junctions, { point: path.end, mark: undefined, isPastLink }];
    if (along >= ahead)
      junctions.push({ point: profile.centreOf(cell), mark: { route, corner, cell, left }, isPastLink });
    isPastLink ||= cursor.left === left;
  }
  return junctions;
}

/** The path that takes a way to a junction, and goes on from there as `path` does. */
export function pathVia(profile: AgentProfile, way: Way, { point, mark, aim }: Junction, path: Path): Path {
  const { width } = profile.grid;
  const cells = aim ? withLine(profile, way.cells, point, aim) : way.cells;
  const corners: number[] = [];
  let first = 0;
  const links = way.links.map(({ link, index }) => {
    corners.push(...cornersOf(cells.slice(first, index + 1)));
    first = index + 1;
    return { link, index: corners.length - 1 };
  });
  const route = routeThrough([...corners, ...cornersOf(cells.slice(first))], width, "found", links);
  return mark ? cursor.startAt(mark, width).pathVia(route, path) : newPath(route, path.end, path.checkedAt);
}

export function cornersOf(cells: number[]): number[] {
  return cells.filter((cell, index) => 2 * cell !== cells[index - 1] + cells[index + 1]);
}

/** Adds the cells under a line that is clear of walls, each a step from the one before. */
function withLine(profile: AgentProfile, before: number[], from: Point, to: Point): number[] {
  const { grid } = profile;
  const cells = [...before];
  const length = distance(from, to);
  const steps = Math.floor(length) + 1;
  for (let step = 1; step <= steps; step++) {
    const { x, y } = pointTowards(from, to, (step * length) / steps);
    const [last, cell] = [cells[cells.length - 1], profile.cellAt(x, y)];
    if (cell === last) continue;
    const across = (cell % grid.width) - (last % grid.width);
    const isDiagonal = across !== 0 && cell !== last + across;
    if (isDiagonal && (grid.directions === 4 || !isLegalStep(grid, last, cell)))
      cells.push(
        isLegalStep(grid, last, last + across) && isLegalStep(grid, last + across, cell)
          ? last + across
          : cell - across,
      );
    cells.push(cell);
  }
  return cells;
}
