// Paths are searched backwards, from all the cells where they may end. A range, a partial path, several goals
// and a group of starts are then one and the same search.
import { PENALTY_COST, STRAIGHT_COST } from "../grid/steps.js";
import { CellSearch } from "./cell-search.js";
import { UNREACHED } from "./costs.js";
import { nearestCells, rimCells, squaredDistance, squaredRange } from "./goals.js";
import { JumpSearch } from "./jump-search.js";
import { type CellPath, type FoundPaths, NO_PATH } from "./paths.js";
import type { NearestQuery, PathQuery, RoutesQuery } from "./queries.js";
import type { PathStatus } from "./routes.js";
import { Spares } from "./spares.js";
import type { Tables } from "./tables.js";
import type { Task } from "./task.js";

type PathsQuery = PathQuery | NearestQuery | RoutesQuery;

/** A jump search tests every start at many of its steps, and keeps a node for every end. */
const MAX_JUMP_STARTS = 64;
const MAX_JUMP_ENDS = 4096;

export const cellSearches = new Spares(() => new CellSearch());
const jumpSearches = new Spares(() => new JumpSearch());

export function* solvePaths(tables: Tables, query: PathsQuery): Task<FoundPaths> {
  while (!tables.catchUp()) yield;
  const { grid } = tables;
  const starts = query.kind === "routes" ? query.starts : [grid.cellAt(query.start.x, query.start.y)];
  const found: FoundPaths = { paths: [], expanded: 0 };
  for (const group of groupStarts(tables, query, starts, found.paths)) {
    if (group.ends.length === 0) continue;
    tables.mendLandmarks();
    const search = beginSearch(tables, group);
    try {
      while (!search.advance()) yield;
      collectPaths(tables, search, group, found);
    } finally {
      if (search instanceof JumpSearch) jumpSearches.give(search);
      else cellSearches.give(search);
    }
    while (tables.spend()) yield;
  }
  return found;
}

/** The starts in one region that need a search, and where their paths may end. */
interface Group {
  status: PathStatus;
  ends: number[];
  starts: number[];
  /** Each start's place in the query. */
  members: number[];
}

/** Also gives each start the path that it has without a search: none, or no steps at all. */
function groupStarts(
  tables: Tables,
  query: PathsQuery,
  starts: ArrayLike<number>,
  paths: CellPath[],
): Group[] {
  const groups: Group[] = [];
  const groupsByLabel = starts.length > 1 ? new Map<number, Group>() : undefined;
  for (let member = 0; member < starts.length; member++) {
    const start = starts[member];
    const label = tables.regions.labelAt(start);
    const isThere = label !== 0 && isAtGoal(start, tables.grid.width, query);
    paths.push(isThere ? { status: "found", cost: 0, corners: [start] } : NO_PATH);
    if (label === 0 || isThere) continue;
    let group = groupsByLabel?.get(label);
    if (!group) {
      group = newGroup(tables, query, label);
      groups.push(group);
      groupsByLabel?.set(label, group);
    }
    group.starts.push(start);
    group.members.push(member);
  }
  return groups;
}

function isAtGoal(cell: number, width: number, query: PathsQuery): boolean {
  return query.kind !== "nearest" && squaredDistance(cell, width, query.goal) <= squaredRange(query.range);
}

function newGroup({ grid, regions }: Tables, query: PathsQuery, label: number): Group {
  const group: Group = { status: "found", ends: [], starts: [], members: [] };
  if (query.kind === "nearest" || query.range < 1) {
    for (const { x, y } of query.kind === "nearest" ? query.goals : [query.goal]) {
      const cell = grid.cellAt(x, y);
      if (regions.labelAt(cell) === label) group.ends.push(cell);
    }
    if (group.ends.length > 1) group.ends = [...new Set(group.ends)];
  } else {
    group.ends = rimCells(regions, label, query.goal, squaredRange(query.range));
  }
  if (group.ends.length === 0 && query.kind !== "nearest" && query.partial) {
    group.status = "partial";
    group.ends = nearestCells(regions, label, query.goal);
  }
  return group;
}

function beginSearch(tables: Tables, { ends, starts }: Group): JumpSearch | CellSearch {
  if (tables.suitsJumps && starts.length <= MAX_JUMP_STARTS && ends.length <= MAX_JUMP_ENDS) {
    const search = jumpSearches.take();
    search.begin(tables.jumpGraph(), ends, starts);
    return search;
  }
  const search = cellSearches.take();
  search.begin(tables.grid, ends, starts, tables.landmarks.usable);
  return search;
}

function collectPaths(
  tables: Tables,
  search: JumpSearch | CellSearch,
  group: Group,
  found: FoundPaths,
): void {
  const { status, starts, members } = group;
  for (let target = 0; target < starts.length; target++) {
    const costBack = search.costOf(target);
    if (costBack === UNREACHED) {
      throw new RangeError(`the path costs more than the limit of ${Math.floor(UNREACHED / STRAIGHT_COST)}`);
    }
    // The way back was charged for the start, which the way there does not enter.
    const cost = costBack - tables.grid.penalty[starts[target]] * PENALTY_COST;
    found.paths[members[target]] = { status, cost, corners: search.cornersFrom(target) };
  }
  found.expanded += search.expanded;
  tables.earn(search.work);
}
