// Sorts a query's starts by region, and works out for each region the cells where its paths may end.
import type { Regions } from "../grid/regions.js";
import { nearestCells, rimCells, squaredDistance, squaredRange } from "./goals.js";
import { type CellPath, NO_PATH } from "./paths.js";
import type { NearestQuery, PathQuery, RoutesQuery } from "./queries.js";
import type { PathStatus } from "./routes.js";

export type PathsQuery = PathQuery | NearestQuery | RoutesQuery;

/** The starts in one region that need a search. */
export interface Group {
  label: number;
  starts: number[];
  /** Each start's place in the query. */
  members: number[];
}

/** Also gives each start the path that it has without a search: none, or no steps at all. */
export function groupStarts(regions: Regions, query: PathsQuery, paths: CellPath[]): Group[] {
  const { grid } = regions;
  const starts = query.kind === "routes" ? query.starts : [grid.cellAt(query.start.x, query.start.y)];
  const groups: Group[] = [];
  const groupsByLabel = starts.length > 1 ? new Map<number, Group>() : undefined;
  for (let member = 0; member < starts.length; member++) {
    const start = starts[member];
    const label = regions.labelAt(start);
    const isThere = label !== 0 && isInRange(start, grid.width, query);
    paths.push(isThere ? { status: "found", cost: 0, corners: [start] } : NO_PATH);
    if (label === 0 || isThere) continue;
    let group = groupsByLabel?.get(label);
    if (!group) {
      group = { label, starts: [], members: [] };
      groups.push(group);
      groupsByLabel?.set(label, group);
    }
    group.starts.push(start);
    group.members.push(member);
  }
  return groups;
}

function isInRange(cell: number, width: number, query: PathsQuery): boolean {
  if (query.kind === "nearest" || (query.kind === "routes" && query.ends)) return false;
  return squaredDistance(cell, width, query.goal) <= squaredRange(query.range);
}

/** Where the paths from a region may end. There are no cells if they cannot. */
export function endsFrom(
  regions: Regions,
  label: number,
  query: PathsQuery,
): { status: PathStatus; cells: number[] } {
  const canReach = (other: number): boolean => regions.leadsTo(label, other);
  const cells = goalCells(regions, query, canReach);
  if (cells.length > 0 || query.kind === "nearest" || !query.partial) return { status: "found", cells };
  return { status: "partial", cells: nearestCells(regions, canReach, query.goal) };
}

function goalCells(regions: Regions, query: PathsQuery, canReach: (label: number) => boolean): number[] {
  const { grid } = regions;
  const isReached = (cell: number): boolean => canReach(regions.labelAt(cell));
  if (query.kind === "nearest") return distinct(query.goals, isReached);
  if (query.kind === "routes" && query.ends) return distinct(query.ends, isReached);
  if (query.range < 1) {
    const cell = grid.cellAt(query.goal.x, query.goal.y);
    return isReached(cell) ? [cell] : [];
  }
  const rim = rimCells(grid, query.goal, squaredRange(query.range)).filter(isReached);
  if (grid.allLinks.length === 0) return rim;
  // A link may land inside the rim.
  const landings = regions.graph.arcs
    .map(({ exit }) => exit)
    .filter((cell) => isInRange(cell, grid.width, query));
  return distinct([...rim, ...landings], isReached);
}

function distinct(cells: Iterable<number>, keeps: (cell: number) => boolean): number[] {
  return [...new Set(cells)].filter(keeps);
}
