import type { Point, Rect } from "../index.js";

export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

export function contains(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.x && y >= rect.y && x <= rect.x + rect.width && y <= rect.y + rect.height;
}

export function overlaps(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function grow({ x, y, width, height }: Rect, margin: number): Rect {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

export function between(a: Point, b: Point): Rect {
  return {
    x: Math.min(a.x, b.x),
    y: Math.min(a.y, b.y),
    width: Math.abs(a.x - b.x),
    height: Math.abs(a.y - b.y),
  };
}

export function centroid(points: readonly Point[]): Point {
  const sum = { x: 0, y: 0 };
  for (const { x, y } of points) {
    sum.x += x;
    sum.y += y;
  }
  return { x: sum.x / points.length, y: sum.y / points.length };
}

export function nearest<Item extends Point>(items: Iterable<Item>, to: Point): Item | undefined {
  let best: Item | undefined;
  for (const item of items) if (!best || distance(item, to) < distance(best, to)) best = item;
  return best;
}

/** The cells of an area that are on the map. */
export function cellsOf(area: Rect, map: { width: number; height: number }): Point[] {
  const cells: Point[] = [];
  for (let y = Math.max(0, area.y); y < Math.min(map.height, area.y + area.height); y++) {
    for (let x = Math.max(0, area.x); x < Math.min(map.width, area.x + area.width); x++) cells.push({ x, y });
  }
  return cells;
}

/** The smallest area that holds some cells. */
export function boundsOf(cells: Point[]): Rect | undefined {
  if (cells.length === 0) return undefined;
  const [xs, ys] = [cells.map(({ x }) => x), cells.map(({ y }) => y)];
  return between(
    { x: Math.min(...xs), y: Math.min(...ys) },
    { x: Math.max(...xs) + 1, y: Math.max(...ys) + 1 },
  );
}

export const cellAt = ({ x, y }: Point): Rect => ({
  x: Math.floor(x),
  y: Math.floor(y),
  width: 1,
  height: 1,
});
