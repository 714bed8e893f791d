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

/** Above its steps, a mask has a byte for one-way fences: the sides not to go back over, and the corners with no post. */
export const BEHIND_ONE_WAY = 8;
/** Another has the sides that a square lying astride such a fence may not near, as its centre would cross it in mid-cell. */
export const ASTRIDE_ONE_WAY = 16;

/** A mask whose diagonal bits are set for each corner that a disc need not go round. */
export const withoutPosts = (mask: number): number => mask | (mask >> BEHIND_ONE_WAY);

/** The cells where a unit's square fits. On them it is a disc `inset` smaller, and that far up and left. */
export interface Walls {
  readonly inset: number;
  /** A step mask, with its sides of one-way fences. */
  stepsAt(column: number, row: number): number;
}

const ROUNDING = 1e-9;
const PAST_THE_MIDDLE = 0.5000001;
/** No part of a move is longer than this, so it cannot jump a cell. */
const LONGEST_HOP = 0.5;

/**
 * How near a disc's centre may come to one side of its cell, having been `former` from it. A one-way fence only keeps
 * it from going back, or it would leap on crossing one.
 */
function gapTo(side: number, mask: number, radius: number, former: number): number {
  if (mask & side) return -Infinity;
  if (mask & (side << ASTRIDE_ONE_WAY) && former >= 0.5) return Math.min(former, PAST_THE_MIDDLE);
  return mask & (side << BEHIND_ONE_WAY) ? Math.min(former, radius) : radius;
}

/**
 * Moves a point that lies in the given cell just far enough for a disc there to clear the walls. `from` is where the
 * disc comes from. Without that, it is cleared of one-way fences too.
 */
export function clearOfWalls(
  point: Point,
  column: number,
  row: number,
  mask: number,
  radius: number,
  from?: Point,
): void {
  let x = Math.max(point.x - column, gapTo(WEST, mask, radius, from ? from.x - column : 1));
  let y = Math.max(point.y - row, gapTo(NORTH, mask, radius, from ? from.y - row : 1));
  x = Math.min(x, 1 - gapTo(EAST, mask, radius, from ? column + 1 - from.x : 1));
  y = Math.min(y, 1 - gapTo(SOUTH, mask, radius, from ? row + 1 - from.y : 1));

  const cornerX = x > 0.5 ? 1 : 0;
  const cornerY = y > 0.5 ? 1 : 0;
  const diagonal = cornerY ? (cornerX ? SOUTH_EAST : SOUTH_WEST) : cornerX ? NORTH_EAST : NORTH_WEST;
  if (!(withoutPosts(mask) & diagonal)) {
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
    const { x, y } = point;
    let column = x | 0;
    let row = y | 0;
    let mask = walls.stepsAt(column, row);
    point.x = Math.max(x + stepX / hops, column + gapTo(WEST, mask, core, x - column));
    point.x = Math.min(point.x, column + 1 - gapTo(EAST, mask, core, column + 1 - x));

    column = point.x | 0;
    mask = walls.stepsAt(column, row);
    point.y = Math.max(y + stepY / hops, row + gapTo(NORTH, mask, core, y - row));
    point.y = Math.min(point.y, row + 1 - gapTo(SOUTH, mask, core, row + 1 - y));

    row = point.y | 0;
    clearOfWalls(point, column, row, walls.stepsAt(column, row), core, point);
  }
  point.x += inset;
  point.y += inset;
}
