import type { Point, Rect } from "../../../shared/space.js";

export const add = (a: Point, b: Point): Point => ({ x: a.x + b.x, y: a.y + b.y });
export const subtract = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y });
export const scale = ({ x, y }: Point, factor: number): Point => ({ x: x * factor, y: y * factor });

export function scaleRect({ x, y, width, height }: Rect, factor: number): Rect {
  return { x: x * factor, y: y * factor, width: width * factor, height: height * factor };
}

/** Clockwise from the top left. */
export function corners({ x, y, width, height }: Rect): Point[] {
  return [
    { x, y },
    { x: x + width, y },
    { x: x + width, y: y + height },
    { x, y: y + height },
  ];
}

export function enclose(parts: (Point & Partial<Rect>)[]): Rect {
  let [x, y, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const part of parts) {
    x = Math.min(x, part.x);
    y = Math.min(y, part.y);
    right = Math.max(right, part.x + (part.width ?? 0));
    bottom = Math.max(bottom, part.y + (part.height ?? 0));
  }
  return { x, y, width: right - x, height: bottom - y };
}

export const overlap = (a: Rect, b: Rect): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
