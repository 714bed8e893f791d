import { HIDES } from "../../shared/fences.js";
import { isLineClear } from "../../shared/supercover.js";
import type { Grid } from "../grid/grid.js";
import { openArcs } from "../grid/region-graph.js";
import { dijkstras } from "./cells/dijkstra.js";
import type { Coroutine } from "./coroutine.js";
import { wholeBudget } from "./costs.js";
import { solveField } from "./distance-field.js";
import { writePaths } from "./packed-paths.js";
import type { Query, SightQuery } from "./queries.js";
import type { Answer } from "./results.js";
import type { ReachableQuery } from "./routes.js";
import { solvePaths } from "./solve-paths.js";
import { tablesOf } from "./tables.js";

/** Answers a query on the grid for its size, which must not be edited meanwhile. */
export function* solve(grid: Grid, query: Query): Coroutine<Answer> {
  switch (query.kind) {
    case "sight":
      return [0, Number(inSight(grid, query))];
    case "field":
      return yield* solveField(grid, query.goal);
    case "reachable":
      return yield* solveReachable(grid, query);
    default:
      return writePaths(yield* solvePaths(tablesOf(grid), query), grid.width);
  }
}

function inSight(grid: Grid, { from, to }: SightQuery): boolean {
  const first = grid.cellAt(from.x, from.y);
  const last = grid.cellAt(to.x, to.y);
  if (first < 0 || last < 0 || grid.blocked[first] || grid.blocked[last]) return false;
  const { width, fenced, blocked } = grid;
  return isLineClear({ width, fenced, fenceBits: HIDES, hides: (cell) => blocked[cell] === 1 }, from, to);
}

function* solveReachable(grid: Grid, { start, budget }: ReachableQuery): Coroutine<Answer> {
  const source = grid.cellAt(start.x, start.y);
  if (source < 0 || grid.blocked[source]) return [0];
  const search = dijkstras.take();
  try {
    search.begin(grid, openArcs(grid), [source], "forwards");
    yield* search.spreadTo(wholeBudget(budget));
    const answer = new Int32Array(1 + 2 * search.expanded);
    answer[0] = search.expanded;
    search.settledCells().forEach((cell, index) => {
      answer[1 + 2 * index] = cell;
      answer[2 + 2 * index] = search.costAt(cell);
    });
    return answer;
  } finally {
    dijkstras.give(search);
  }
}
