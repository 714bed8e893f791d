// Only +, -, *, / and square roots give the same bits on every engine, so simulated state uses nothing else.
import type { Point, Rect } from "../../../shared/space.js";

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

export function centroid(points: readonly Point[]): Point {
  const sum = { x: 0, y: 0 };
  for (const { x, y } of points) {
    sum.x += x;
    sum.y += y;
  }
  return { x: sum.x / points.length, y: sum.y / points.length };
}

export function nearestInRect({ x, y }: Point, rect: Rect): Point {
  return { x: clamp(x, rect.x, rect.x + rect.width), y: clamp(y, rect.y, rect.y + rect.height) };
}

/** `Math.max(0, value)` without its branch, which in a crowd is mispredicted half of the time. */
export function positivePart(value: number): number {
  return (value + Math.abs(value)) / 2;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

/** The cosine and sine of an angle, by their series. */
export function directionOf(radians: number): Point {
  const angle = radians - 2 * Math.PI * Math.round(radians / (2 * Math.PI));
  let x = 1;
  let y = 1;
  for (let power = 28; power > 0; power -= 2) {
    x = 1 - (x * angle * angle) / (power * (power - 1));
    y = 1 - (y * angle * angle) / (power * (power + 1));
  }
  return { x, y: y * angle };
}

/** Turns a vector by the angle that a unit vector makes with the x axis. */
export function rotate({ x, y }: Point, by: Point): Point {
  return { x: x * by.x - y * by.y, y: x * by.y + y * by.x };
}
