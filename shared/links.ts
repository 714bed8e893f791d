import type { Point } from "./space.js";
import { axesOf } from "./steer.js";

/** A link whose ends are at most this many cells apart, in one row or column, is a ledge. */
const LONGEST_LEDGE = 3;

/**
 * Whether a unit that is driven in a direction, in the cell where a link begins, takes the link. A ledge is taken by
 * heading for it, so that one can walk along a cliff. Any other link is taken on `entering` that cell.
 */
export function isDrivenInto(from: Point, to: Point, direction: Point, entering: boolean): boolean {
  const x = to.x - from.x;
  const y = to.y - from.y;
  if (x * y !== 0 || Math.abs(x + y) > LONGEST_LEDGE) return entering;
  return axesOf(direction).some((axis) => axis.x * x + axis.y * y > 0);
}
