import type { Point } from "../../shared/space.js";
import { checkCoordinate, checkPoint } from "../grid/checks.js";
import { PENALTY_COST, STRAIGHT_COST } from "../grid/steps.js";
import { UNREACHED } from "./costs.js";
import { NO_PATH, type PathResult, pathResult } from "./paths.js";
import { type Ground, Tracer } from "./trace.js";

/** The cheapest way to one goal from every cell, on the grid as it was. Later edits do not change it. */
export interface DistanceField {
  /** How many cells the search expanded. */
  readonly expanded: number;
  /** The cost from a cell to the goal, or Infinity if there is no way. */
  costAt(x: number, y: number): number;
  /** A cheapest path to the goal, found without a search. */
  pathFrom(start: Point): PathResult;
}

const HEADER_LENGTH = 1;

/** A field lives in one array, so that it crosses threads whole: the cells expanded, the costs, then the ground. */
export function newFieldData(cellCount: number): Int32Array {
  return new Int32Array(HEADER_LENGTH + cellCount + Math.ceil(cellCount / 2));
}

export function fieldParts(data: Int32Array, width: number, height: number): Ground & { costs: Int32Array } {
  const cellCount = width * height;
  const costs = data.subarray(HEADER_LENGTH, HEADER_LENGTH + cellCount);
  const bytes = new Uint8Array(data.buffer, costs.byteOffset + costs.byteLength, 2 * cellCount);
  return { width, costs, steps: bytes.subarray(0, cellCount), penalty: bytes.subarray(cellCount) };
}

export function readField(data: Int32Array, width: number, height: number): DistanceField {
  const parts = fieldParts(data, width, height);
  const { costs, penalty } = parts;
  const reachedCell = (x: number, y: number): number => {
    const cell = Math.floor(y) * width + Math.floor(x);
    return x >= 0 && y >= 0 && x < width && y < height && costs[cell] !== UNREACHED ? cell : -1;
  };
  const tracer = new Tracer(parts, (cell) => costs[cell]);
  const wholeCost = (cell: number): number => costs[cell] - penalty[cell] * PENALTY_COST;
  return {
    expanded: data[0],
    costAt(x, y) {
      const cell = reachedCell(checkCoordinate("x", x), checkCoordinate("y", y));
      return cell < 0 ? Infinity : wholeCost(cell) / STRAIGHT_COST;
    },
    pathFrom(start) {
      const { x, y } = checkPoint("start", start);
      const cell = reachedCell(x, y);
      if (cell < 0) return pathResult(NO_PATH, width, 0);
      return pathResult(
        { status: "found", cost: wholeCost(cell), corners: tracer.cornersFrom(cell) },
        width,
        0,
      );
    },
  };
}
