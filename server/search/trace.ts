import { PENALTY_COST, STEP_X, STEP_Y } from "../grid/steps.js";
import { stepCost } from "./costs.js";

export interface Ground {
  width: number;
  steps: Uint8Array;
  penalty: Uint8Array;
}

/**
 * The corners of a cheapest path from `start` back to where a search began, at the cost of that cell's own
 * penalty. Ties go straight on, then clockwise, so the path depends on the costs and not on the search's order.
 */
export function traceCorners({ width, steps, penalty }: Ground, costs: Int32Array, start: number): number[] {
  const corners = [start];
  let cell = start;
  let heading = 0;
  for (;;) {
    const costOutside = costs[cell] - penalty[cell] * PENALTY_COST;
    if (costOutside === 0) break;
    let direction = heading;
    let next = cell + STEP_Y[direction] * width + STEP_X[direction];
    while (!(steps[cell] & (1 << direction)) || costs[next] + stepCost(direction) !== costOutside) {
      direction = (direction + 1) & 7;
      if (direction === heading) throw new Error("the costs of a search do not lead back to its goal");
      next = cell + STEP_Y[direction] * width + STEP_X[direction];
    }
    if (direction !== heading && cell !== start) corners.push(cell);
    heading = direction;
    cell = next;
  }
  if (cell !== start) corners.push(cell);
  return corners;
}

/** Extends corners back along a jump, which left `from` diagonally and ended straight. */
export function addJump(corners: number[], from: number, width: number): void {
  const end = corners[corners.length - 1];
  const down = ((end / width) | 0) - ((from / width) | 0);
  const across = end - from - down * width;
  const turn =
    from + Math.min(Math.abs(across), Math.abs(down)) * (Math.sign(down) * width + Math.sign(across));
  if (turn !== end) addCorner(corners, turn, width);
  if (turn !== from) addCorner(corners, from, width);
}

/** Tells the direction from one cell to another in line with it: equal directions give equal numbers. */
function headingOf(from: number, to: number, width: number): number {
  const down = ((to / width) | 0) - ((from / width) | 0);
  return 3 * Math.sign(down) + Math.sign(to - from - down * width);
}

/** Adds a corner, in place of the last one if the path runs straight through that. */
export function addCorner(corners: number[], cell: number, width: number): void {
  const last = corners.length - 1;
  const runsOn =
    last > 0 && headingOf(corners[last - 1], corners[last], width) === headingOf(corners[last], cell, width);
  corners[runsOn ? last : last + 1] = cell;
}
