// Answers are flat lists of 32-bit integers, which cross threads cheaply. The first is the cells expanded.
import type { Point } from "../../shared/space.js";
import type { Size } from "../grid/rect.js";
import { STRAIGHT_COST } from "../grid/steps.js";
import { type DistanceField, readField } from "./distance-field.js";
import { type FoundPaths, type PathResult, pathResult } from "./paths.js";
import type { NearestQuery, Query } from "./queries.js";
import type { PathStatus, Route } from "./routes.js";

export type { PathResult };

export interface NearestResult extends PathResult {
  /** Which of the goals the path ends at, or -1 if none can be reached. */
  goalIndex: number;
}

export interface ReachableCell extends Point {
  cost: number;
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

const STATUSES: PathStatus[] = ["found", "partial", "unreachable"];

/** For each path: its status, cost, number of corners, and corners. */
export function writePaths({ paths, expanded }: FoundPaths): Answer {
  const answer = [expanded];
  for (const { status, cost, corners } of paths) {
    answer.push(STATUSES.indexOf(status), cost, corners.length);
    for (const corner of corners) answer.push(corner);
  }
  return answer;
}

/** Where the first path starts, and where its parts lie from there. */
const FIRST_PATH = 1;
const [STATUS, COST, CORNER_COUNT, CORNERS] = [0, 1, 2, 3];

function readPath(answer: Answer, width: number): PathResult {
  const status = STATUSES[answer[FIRST_PATH + STATUS]];
  const corners = Array.from(answer.slice(FIRST_PATH + CORNERS));
  return pathResult({ status, cost: answer[FIRST_PATH + COST], corners }, width, answer[0]);
}

/** The routes are views of one copy, which is far cheaper for a large group than an array each. */
function readRoutes(answer: Answer): Route[] {
  const numbers = new Int32Array(answer);
  const routes: Route[] = [];
  for (let path = FIRST_PATH; path < numbers.length; ) {
    const end = path + CORNERS + numbers[path + CORNER_COUNT];
    routes.push({ status: STATUSES[numbers[path + STATUS]], cells: numbers.subarray(path + CORNERS, end) });
    path = end;
  }
  return routes;
}

function readNearest({ goals }: NearestQuery, answer: Answer, width: number): NearestResult {
  const result = readPath(answer, width);
  const end = result.waypoints.at(-1);
  return { ...result, goalIndex: goals.findIndex(({ x, y }) => x === end?.x && y === end.y) };
}

/** Pairs of a cell and its cost. A cost that rounding has lifted over the budget is shown as the budget. */
function readReachable(answer: Answer, width: number, budget: number): ReachableCell[] {
  const cells: ReachableCell[] = [];
  for (let next = 1; next < answer.length; next += 2) {
    const cost = Math.min(budget, answer[next + 1] / STRAIGHT_COST);
    cells.push({ x: answer[next] % width, y: Math.floor(answer[next] / width), cost });
  }
  return cells.sort((first, second) => first.cost - second.cost);
}

export function readAnswer<Asked extends Query>(
  query: Asked,
  answer: Answer,
  grid: Size,
): Results[Asked["kind"]];
export function readAnswer(query: Query, answer: Answer, { width, height }: Size): Results[Query["kind"]] {
  switch (query.kind) {
    case "path":
      return readPath(answer, width);
    case "nearest":
      return readNearest(query, answer, width);
    case "reachable":
      return readReachable(answer, width, query.budget);
    case "sight":
      return answer[1] === 1;
    case "field":
      return readField(answer as Int32Array, width, height);
    case "routes":
      return readRoutes(answer);
  }
}
