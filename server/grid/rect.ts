import { checkPoint } from "../../shared/checks.js";
import type { Point, Rect } from "../../shared/space.js";

export interface Size {
  width: number;
  height: number;
}

/** The cell that holds a point. Throws if that is off the grid. */
export function checkCell(name: string, point: Point, { width, height }: Size): Point {
  const checked = checkPoint(name, point);
  const [x, y] = [Math.floor(checked.x) | 0, Math.floor(checked.y) | 0];
  if (x >= 0 && y >= 0 && x < width && y < height) return { x, y };
  throw new RangeError(`${name}, ${x},${y}, lies outside the ${width}×${height} grid`);
}

/** The part of `rect`, grown by `margin` on every side, that lies on the grid. It may be empty. */
export function clipRect(rect: Rect, grid: Size, margin = 0): Rect {
  const x = Math.max(0, rect.x - margin);
  const y = Math.max(0, rect.y - margin);
  return {
    x,
    y,
    width: Math.max(0, Math.min(grid.width, rect.x + rect.width + margin) - x),
    height: Math.max(0, Math.min(grid.height, rect.y + rect.height + margin) - y),
  };
}

export function wholeRect(grid: Size): Rect {
  return { x: 0, y: 0, width: grid.width, height: grid.height };
}

export const cellsOf = ({ width, height }: Size): number => width * height;

/** The indexes of an area's cells, row by row. */
export function* cellsIn({ x, y, width, height }: Rect, grid: Size): Generator<number> {
  for (let row = y; row < y + height; row++)
    for (let column = x; column < x + width; column++) yield row * grid.width + column;
}

/** The areas that are not empty, or the whole grid if that is less to go over. */
export function mergedAreas(areas: Rect[], grid: Size): Rect[] {
  const cells = areas.reduce((sum, area) => sum + cellsOf(area), 0);
  return cells > cellsOf(grid) ? [wholeRect(grid)] : areas.filter((area) => cellsOf(area) > 0);
}

export function boundingRect(first: Rect, second: Rect): Rect {
  const x = Math.min(first.x, second.x);
  const y = Math.min(first.y, second.y);
  const width = Math.max(first.x + first.width, second.x + second.width) - x;
  return { x, y, width, height: Math.max(first.y + first.height, second.y + second.height) - y };
}
