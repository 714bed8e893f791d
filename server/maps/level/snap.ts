// A shape drawn by hand overshoots a grid line by a fraction of a pixel, which would close the door beside it.
import type { Point } from "../../../shared/space.js";

/** In cells. An edge nearer than this to a grid line is meant to lie on it. */
export const SLACK = 0.099;

const AXES = [
  ["x", "y"],
  ["y", "x"],
] as const;

const isNear = (value: number, line: number): boolean => Math.abs(value - line) < SLACK;

/** The nearest grid line, if it is within reach. */
export const snapTo = (value: number, reach: number): number =>
  Math.abs(value - Math.round(value)) < reach ? Math.round(value) : value;

/** Moves onto a grid line each edge that runs along it, unless that would flatten a thin part of the polygon. */
export function snapPolygon(points: Point[]): Point[] {
  const snapped = points.map((point) => ({ ...point }));
  for (const [across, along] of AXES) {
    const headings = new Map<number, number>();
    for (const [index, from] of points.entries()) {
      const next = (index + 1) % points.length;
      const line = Math.round(from[across]);
      if (!isNear(from[across], line) || !isNear(points[next][across], line)) continue;
      const heading = Math.sign(points[next][along] - from[along]);
      // Edges that run both ways along one line are the two sides of something thin.
      if (heading !== 0 && headings.get(line) === -heading) return points;
      if (heading !== 0) headings.set(line, heading);
      snapped[index][across] = line;
      snapped[next][across] = line;
    }
  }
  return snapped;
}

/** Draws back an end that pokes just over a grid line. */
export function snapPolyline(points: Point[]): Point[] {
  const trimmed = (end: Point, before: Point): Point => {
    const trim = (axis: "x" | "y"): number => {
      const line = Math.round(end[axis]);
      const pokes = (end[axis] - line) * (before[axis] - line) < 0 && !isNear(before[axis], line);
      return pokes && isNear(end[axis], line) ? line : end[axis];
    };
    return { x: trim("x"), y: trim("y") };
  };
  const last = points.length - 1;
  return points.with(0, trimmed(points[0], points[1])).with(last, trimmed(points[last], points[last - 1]));
}
