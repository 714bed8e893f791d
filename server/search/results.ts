// Answers are flat lists of 32-bit integers, which cross threads cheaply. The first is the cells expanded.
import type { Grid } from "../grid/grid.js";
import { STRAIGHT_COST } from "../grid/steps.js";
import { type DistanceField, readField } from "./distance-field.js";
import { readFirstPath, readRoutes } from "./packed-paths.js";
import { type PathResult, pathResult } from "./paths.js";
import type { NearestQuery, Query } from "./queries.js";
import type { ReachableCell, Route } from "./routes.js";

export type { PathResult, ReachableCell };

export interface NearestResult extends PathResult {
  /** Which of the goals the path ends at, or -1 if none can be reached. */
  goalIndex: number;
}

export type Answer = number[] | Int32Array;

export interface Results {
  path: PathResult;
  nearest: NearestResult;
  reachable: ReachableCell[];
  sight: boolean;
  field: DistanceField;
  routes: Route[];
}

function readNearest({ goals }: NearestQuery, answer: Answer, width: number): NearestResult {
  const path = readFirstPath(answer);
  return Object.assign(pathResult(path, width, answer[0]), {
    goalIndex: goals.indexOf(path.corners.at(-1) as number),
  });
}

/** Pairs of a cell and its cost. A cost that rounding has lifted over the budget is shown as the budget. */
function readReachable(answer: Answer, width: number, budget: number): ReachableCell[] {
  const cells: ReachableCell[] = [];
  for (let next = 1; next < answer.length; next += 2) {
    const cost = Math.min(budget, answer[next + 1] / STRAIGHT_COST);
    cells.push({ x: answer[next] % width, y: Math.floor(answer[next] / width), cost });
  }
  return cells;
}

export function readAnswer<Asked extends Query>(
  query: Asked,
  answer: Answer,
  grid: Grid,
): Results[Asked["kind"]];
export function readAnswer(query: Query, answer: Answer, grid: Grid): Results[Query["kind"]] {
  const { width } = grid;
  switch (query.kind) {
    case "path":
      return pathResult(readFirstPath(answer), width, answer[0]);
    case "nearest":
      return readNearest(query, answer, width);
    case "reachable":
      return readReachable(answer, width, query.budget);
    case "sight":
      return answer[1] === 1;
    case "field":
      return readField(answer as Int32Array, grid);
    case "routes":
      return readRoutes(answer);
  }
}
