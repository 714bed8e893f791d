import type { Point } from "../../shared/space.js";
import { DIAGONAL_COST, STRAIGHT_COST } from "../grid/steps.js";
import type { PathStatus } from "./routes.js";

export interface PathResult {
  status: PathStatus;
  /** In straight steps, penalties included. Infinity if unreachable. */
  cost: number;
  /** The cells where the direction changes, start first and end last. Empty if unreachable. */
  waypoints: Point[];
  /** How many cells the search expanded. It falls as the speed-ups get built. */
  expanded: number;
}

/** A path as a search gives it: in cell indexes and whole costs. */
export interface CellPath {
  status: PathStatus;
  cost: number;
  corners: number[];
}

export interface FoundPaths {
  /** One for each start. */
  paths: CellPath[];
  expanded: number;
}

export const NO_PATH: CellPath = { status: "unreachable", cost: 0, corners: [] };

/** Turns indexes into points, and the whole cost into one whose diagonals are exactly √2. */
export function pathResult({ status, cost, corners }: CellPath, width: number, expanded: number): PathResult {
  const waypoints: Point[] = [];
  if (status === "unreachable") return { status, cost: Infinity, waypoints, expanded };
  let diagonals = 0;
  for (let index = 0; index < corners.length; index++) {
    const y = (corners[index] / width) | 0;
    const x = corners[index] - y * width;
    if (index > 0 && waypoints[index - 1].y !== y) diagonals += Math.abs(x - waypoints[index - 1].x);
    waypoints.push({ x, y });
  }
  const exactCost = (cost - diagonals * DIAGONAL_COST) / STRAIGHT_COST + diagonals * Math.SQRT2;
  return { status, cost: exactCost, waypoints, expanded };
}
