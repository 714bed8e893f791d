// Answers each kind of query on one grid. Paths are searched backwards, from all the cells where they may end:
// a range, a partial path, several goals and a group of starts are then all the same search.
import type { Point } from "../../shared/space.js";
import type { Grid } from "../grid/grid.js";
import { DIAGONAL_COST, PENALTY_COST, STRAIGHT_COST } from "../grid/steps.js";
import { CellSearch } from "./cell-search.js";
import { UNREACHED } from "./costs.js";
import { fieldParts, newFieldData } from "./distance-field.js";
import { Flood } from "./flood.js";
import { nearestCells, rimCells, squaredDistance, squaredRange } from "./goals.js";
import { type CellPath, NO_PATH } from "./paths.js";
import type { NearestQuery, Query, ReachableQuery } from "./queries.js";
import { type Answer, writePaths } from "./results.js";
import type { PathStatus, RouteQuery } from "./routes.js";
import { inSight } from "./sight.js";
import type { Tables } from "./tables.js";
import type { Task } from "./task.js";

const idle: CellSearch[] = [];

export function* solve(tables: Tables, query: Query): Task<Answer> {
  const { grid } = tables;
  if (query.kind === "sight") return [0, Number(inSight(grid, query.from, query.to))];
  if (query.kind === "field") return yield* solveField(grid, query.goal);
  if (query.kind === "reachable") return yield* solveReachable(grid, query);
  while (!tables.catchUp()) yield;
  const starts = query.kind === "routes" ? query.starts : [grid.cellAt(query.start.x, query.start.y)];
  const paths = Array.from(starts, () => NO_PATH);
  let expanded = 0;
  for (const [label, members] of groupByRegion(tables, starts)) {
    const { status, ends, holds } =
      query.kind === "nearest" ? nearestEnds(tables, label, query) : goalEnds(tables, label, query);
    const walkers = members.filter((member) => !holds(starts[member]));
    for (const member of members) {
      if (holds(starts[member])) paths[member] = { status: "found", cost: 0, corners: [starts[member]] };
    }
    if (ends.length === 0 || walkers.length === 0) continue;
    const search = idle.pop() ?? new CellSearch();
    try {
      search.begin(
        grid,
        ends,
        walkers.map((member) => starts[member]),
        [],
      );
      while (!search.advance()) yield;
      expanded += search.expanded;
      for (const member of walkers) {
        const start = starts[member];
        const cost = search.costAt(start) - grid.penalty[start] * PENALTY_COST;
        paths[member] = { status, cost, corners: search.cornersFrom(start) } satisfies CellPath;
      }
    } finally {
      search.release();
      idle.push(search);
    }
  }
  return writePaths(paths, expanded);
}

function groupByRegion({ regions }: Tables, starts: ArrayLike<number>): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (let member = 0; member < starts.length; member++) {
    const label = regions.labelAt(starts[member]);
    if (label === 0) continue;
    if (!groups.get(label)?.push(member)) groups.set(label, [member]);
  }
  return groups;
}

interface Ends {
  status: PathStatus;
  ends: number[];
  holds(cell: number): boolean;
}

function nearestEnds({ grid, regions }: Tables, label: number, { goals }: NearestQuery): Ends {
  const ends = goals.map(({ x, y }) => grid.cellAt(x, y)).filter((cell) => regions.labelAt(cell) === label);
  return { status: "found", ends, holds: () => false };
}

function goalEnds({ grid, regions }: Tables, label: number, query: Omit<RouteQuery, "starts">): Ends {
  const radius = squaredRange(query.range);
  const holds = (cell: number): boolean => squaredDistance(cell, grid.width, query.goal) <= radius;
  const ends = rimCells(regions, label, query.goal, radius);
  if (ends.length > 0 || !query.partial) return { status: "found", ends, holds };
  return { status: "partial", ends: nearestCells(regions, label, query.goal), holds };
}

function* solveField(grid: Grid, goal: Point): Task<Answer> {
  const data = newFieldData(grid.steps.length);
  const { costs, steps, penalty } = fieldParts(data, grid.width, grid.height);
  steps.set(grid.steps);
  penalty.set(grid.penalty);
  const flood = new Flood(grid, costs.fill(UNREACHED));
  const cell = grid.cellAt(goal.x, goal.y);
  if (cell >= 0 && !grid.blocked[cell]) flood.seed(cell, penalty[cell] * PENALTY_COST);
  while (!flood.advance(16384)) yield;
  data[0] = flood.expanded;
  return data;
}

function* solveReachable(grid: Grid, { start, budget }: ReachableQuery): Task<Answer> {
  const source = grid.cellAt(start.x, start.y);
  if (source < 0 || grid.blocked[source]) return [0];
  const limit = Math.min(
    UNREACHED - 1,
    Math.floor((budget * DIAGONAL_COST) / Math.SQRT2 + 1 / STRAIGHT_COST),
  );
  const search = new CellSearch();
  search.beginSpread(grid, source, limit);
  while (!search.advance()) yield;
  const cells = [...search.reachedCells()].filter((cell) => search.costAt(cell) <= limit);
  cells.sort((first, second) => search.costAt(first) - search.costAt(second) || first - second);
  return [search.expanded, ...cells.flatMap((cell) => [cell, search.costAt(cell)])];
}
