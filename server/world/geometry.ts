import type { Point } from "../../shared/space.js";

/** Unlike `Math.hypot`, a square root is fast, and exact to the last bit on every engine. */
export function lengthOf(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

export function distance(from: Point, to: Point): number {
  return lengthOf(to.x - from.x, to.y - from.y);
}
