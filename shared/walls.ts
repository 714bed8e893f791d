// Discs against walls, for the server and for a client that predicts it. A disc of radius at most 0.5 can touch
// only the sides and corners of the cell that holds its centre, and the cell's step mask tells which are solid.
import type { Point } from "./space.js";

/** The bits of a step mask. Each is set if a step that way is legal. */
export const EAST = 1;
export const SOUTH_EAST = 2;
export const SOUTH = 4;
export const SOUTH_WEST = 8;
export const WEST = 16;
export const NORTH_WEST = 32;
export const NORTH = 64;
export const NORTH_EAST = 128;
/** The step mask of a cell with no wall beside it. */
export const ALL_OPEN = 255;

/** The cells where a unit's square fits. On them it is a disc `inset` smaller, and that far up and left. */
export interface Walls {
  readonly inset: number;
  stepsAt(column: number, row: number): number;
}

const ROUNDING = 1e-9;
/** No part of a move is longer than this, so it cannot jump a cell. */
const LONGEST_HOP = 0.5;

/** Moves a point that lies in the given cell just far enough for a disc there to clear the walls. */
export function clearOfWalls(point: Point, column: number, row: number, mask: number, radius: number): void {
  let x = point.x - column;
  let y = point.y - row;
  if (!(mask & WEST) && x < radius) x = radius;
  if (!(mask & EAST) && x > 1 - radius) x = 1 - radius;
  if (!(mask & NORTH) && y < radius) y = radius;
  if (!(mask & SOUTH) && y > 1 - radius) y = 1 - radius;

  const cornerX = x > 0.5 ? 1 : 0;
  const cornerY = y > 0.5 ? 1 : 0;
  const diagonal = cornerY ? (cornerX ? SOUTH_EAST : SOUTH_WEST) : cornerX ? NORTH_EAST : NORTH_WEST;
  if (!(mask & diagonal)) {
    // The nudge towards the middle gives a point exactly on the corner a way out.
    const awayX = x - cornerX + (0.5 - cornerX) * ROUNDING;
    const awayY = y - cornerY + (0.5 - cornerY) * ROUNDING;
    const distance = Math.sqrt(awayX * awayX + awayY * awayY);
    if (distance < radius) {
      x = cornerX + (awayX * radius) / distance;
      y = cornerY + (awayY * radius) / distance;
    }
  }
  point.x = column + x;
  point.y = row + y;
}

/** Moves `point` by a step of any length, sliding along the walls that it meets. */
export function slide(walls: Walls, radius: number, point: Point, stepX: number, stepY: number): void {
  const { inset } = walls;
  const core = radius - inset;
  const hops = Math.ceil(Math.max(Math.abs(stepX), Math.abs(stepY)) / LONGEST_HOP);
  point.x -= inset;
  point.y -= inset;
  for (let hop = 0; hop < hops; hop++) {
    // One axis at a time, so the centre only ever changes cell by a legal step.
    let column = point.x | 0;
    let row = point.y | 0;
    let mask = walls.stepsAt(column, row);
    point.x += stepX / hops;
    if (!(mask & WEST)) point.x = Math.max(point.x, column + core);
    if (!(mask & EAST)) point.x = Math.min(point.x, column + 1 - core);

    column = point.x | 0;
    mask = walls.stepsAt(column, row);
    point.y += stepY / hops;
    if (!(mask & NORTH)) point.y = Math.max(point.y, row + core);
    if (!(mask & SOUTH)) point.y = Math.min(point.y, row + 1 - core);

    row = point.y | 0;
    clearOfWalls(point, column, row, walls.stepsAt(column, row), core);
  }
  point.x += inset;
  point.y += inset;
}
