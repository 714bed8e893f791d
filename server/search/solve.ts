import type { Point } from "../../shared/space.js";
import type { Grid } from "../grid/grid.js";
import { DIAGONAL_COST, PENALTY_COST } from "../grid/steps.js";
import { UNREACHED } from "./costs.js";
import { fieldParts, newFieldData } from "./distance-field.js";
import { Flood } from "./flood.js";
import type { Query, ReachableQuery } from "./queries.js";
import { type Answer, writePaths } from "./results.js";
import { inSight } from "./sight.js";
import { cellSearches, solvePaths } from "./solve-paths.js";
import { tablesOf } from "./tables.js";
import type { Task } from "./task.js";

const FLOOD_CELLS_PER_SLICE = 32_768;

/** Answers a query on the grid for its size, which must not be edited meanwhile. */
export function* solve(grid: Grid, query: Query): Task<Answer> {
  switch (query.kind) {
    case "sight":
      return [0, Number(inSight(grid, query.from, query.to))];
    case "field":
      return yield* solveField(grid, query.goal);
    case "reachable":
      return yield* solveReachable(grid, query);
    default:
      return writePaths(yield* solvePaths(tablesOf(grid), query));
  }
}

function* solveField(grid: Grid, goal: Point): Task<Answer> {
  const data = newFieldData(grid.steps.length);
  const { costs, steps, penalty } = fieldParts(data, grid.width, grid.height);
  steps.set(grid.steps);
  penalty.set(grid.penalty);
  const flood = new Flood(grid, costs.fill(UNREACHED));
  const cell = grid.cellAt(goal.x, goal.y);
  if (cell >= 0 && !grid.blocked[cell]) flood.seed(cell, penalty[cell] * PENALTY_COST);
  while (!flood.advance(FLOOD_CELLS_PER_SLICE)) yield;
  data[0] = flood.expanded;
  return data;
}

function* solveReachable(grid: Grid, { start, budget }: ReachableQuery): Task<Answer> {
  const source = grid.cellAt(start.x, start.y);
  if (source < 0 || grid.blocked[source]) return [0];
  // Whole costs overstate a diagonal a little, and a budget of √2 must still buy one.
  const limit = Math.min(UNREACHED, Math.floor((budget * DIAGONAL_COST) / Math.SQRT2 + 1e-9));
  const search = cellSearches.take();
  try {
    const toll = grid.penalty[source] * PENALTY_COST;
    search.beginSpread(grid, source, limit + toll);
    const costAt = (cell: number): number => search.fromSources.costAt(cell) - toll;
    while (!search.advance()) yield;
    const cells = search.fromSources.reachedCells().filter((cell) => costAt(cell) <= limit);
    const answer = new Int32Array(1 + 2 * cells.length);
    answer[0] = search.expanded;
    cells.forEach((cell, index) => {
      answer[1 + 2 * index] = cell;
      answer[2 + 2 * index] = costAt(cell);
    });
    return answer;
  } finally {
    cellSearches.give(search);
  }
}
