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
