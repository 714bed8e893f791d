import type { Rect } from "../../shared/space.js";

export interface Size {
  width: number;
  height: number;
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
