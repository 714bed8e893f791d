import type { Point } from "./space.js";
import { axesOf } from "./steer.js";

export const LONGEST_LEDGE = 3;

/** Whether a link's ends are in one row or column, and near. Any other link is a portal. */
export function isLedge(from: Point, to: Point): boolean {
  const x = to.x - from.x;
  const y = to.y - from.y;
  return x * y === 0 && Math.abs(x + y) <= LONGEST_LEDGE;
}

/**
 * Whether a unit that is driven in a direction, in the cell where a link begins, takes the link. A ledge is taken by
 * heading for it, so that one can walk along a cliff. Any other link is taken on `entering` that cell.
 */
export function isDrivenInto(from: Point, to: Point, direction: Point, entering: boolean): boolean {
  if (!isLedge(from, to)) return entering;
  return axesOf(direction).some(({ x, y }) => x * (to.x - from.x) + y * (to.y - from.y) > 0);
}
