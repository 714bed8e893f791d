import type { Point } from "../../shared/space.js";

/** Unlike `Math.hypot`, a square root is fast, and exact to the last bit on every engine. */
export function lengthOf(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

export function distance(from: Point, to: Point): number {
  return lengthOf(to.x - from.x, to.y - from.y);
}

/** The point `length` from `from` in the direction of `to`. */
export function pointTowards(from: Point, to: Point, length: number): Point {
  const share = length / (distance(from, to) || 1);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** Whether a walk of this length between two points is no longer than eight directions make it in the open. */
export function isNearlyStraight(from: Point, to: Point, walked: number): boolean {
  return walked <= 1.1 * distance(from, to) + 1;
}

/** Added for each slot between two units, so that a pair on the very same spot still has a line to part along. */
export const TIE_BREAK = 1e-12;

/** `Math.max(0, value)` without its branch, which in a crowd is mispredicted half of the time. */
export function positivePart(value: number): number {
  return (value + Math.abs(value)) / 2;
}
