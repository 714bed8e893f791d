// Every question that a search answers, checked and reduced to plain data that can cross threads.

import { checkBoolean, checkInteger, checkNumber, checkPoint, isPoint } from "../../shared/checks.js";
import type { Point } from "../../shared/space.js";
import { MAX_SIZE } from "../grid/clearance.js";
import type { Grid } from "../grid/grid.js";
import type { ReachableQuery, RouteQuery } from "./routes.js";

export interface SizeOption {
  /**
   * The side of a square of cells that must fit along the path, from 1 (the default) to 64. Positions then name
   * the square's top left cell, and only that cell's penalty is paid.
   */
  size?: number;
}

export interface FindOptions extends SizeOption {
  /** If the goal cannot be reached, go as near as possible. Default false. */
  partial?: boolean;
  /** Stop at any cell whose centre is this near the goal's, whatever walls lie between. Default 0. */
  range?: number;
}

export type PathQuery = { kind: "path"; start: Point; goal: Point } & Required<FindOptions>;
export type NearestQuery = {
  kind: "nearest";
  start: Point /** Cell indexes, with -1 for a goal outside the grid. */;
  goals: Int32Array;
  size: number;
};
export type SightQuery = { kind: "sight"; from: Point; to: Point; size: number };
export type FieldQuery = { kind: "field"; goal: Point; size: number };
export type RoutesQuery = { kind: "routes" } & RouteQuery;
export type Query = PathQuery | NearestQuery | ReachableQuery | SightQuery | FieldQuery | RoutesQuery;

const MAX_GOALS = 1_000_000;
/** Farther than any two coordinates can be apart, so a greater range means the same. */
const ENDLESS_RANGE = 3_000_000;

function cellOf(name: string, point: Point): Point {
  const { x, y } = checkPoint(name, point);
  return { x: Math.floor(x) | 0, y: Math.floor(y) | 0 };
}

export function checkSize({ size = 1 }: SizeOption = {}): number {
  return checkInteger("size", size, 1, MAX_SIZE);
}

export function pathQuery(start: Point, goal: Point, options: FindOptions = {}): PathQuery {
  const { partial = false, range = 0 } = options;
  return {
    kind: "path",
    start: cellOf("start", start),
    goal: cellOf("goal", goal),
    size: checkSize(options),
    range: Math.min(checkNumber("range", range, 0, Infinity), ENDLESS_RANGE),
    partial: checkBoolean("partial", partial),
  };
}

export function nearestQuery(
  grid: Grid,
  start: Point,
  goals: readonly Point[],
  options?: SizeOption,
): NearestQuery {
  if (!Array.isArray(goals)) throw new TypeError("goals must be an array of points");
  checkInteger("the number of goals", goals.length, 0, MAX_GOALS);
  return {
    kind: "nearest",
    start: cellOf("start", start),
    goals: Int32Array.from(goals, (goal, index) => {
      const { x, y } = isPoint(goal) ? goal : checkPoint(`goals[${index}]`, goal);
      return grid.cellAt(x, y);
    }),
    size: checkSize(options),
  };
}

export function reachableQuery(start: Point, budget: number, options?: SizeOption): ReachableQuery {
  return {
    kind: "reachable",
    start: cellOf("start", start),
    budget: checkNumber("budget", budget, 0, Infinity),
    size: checkSize(options),
  };
}

export function sightQuery(from: Point, to: Point, options?: SizeOption): SightQuery {
  return { kind: "sight", from: cellOf("from", from), to: cellOf("to", to), size: checkSize(options) };
}

export function fieldQuery(goal: Point, options?: SizeOption): FieldQuery {
  return { kind: "field", goal: cellOf("goal", goal), size: checkSize(options) };
}
