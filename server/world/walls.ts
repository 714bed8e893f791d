// Discs against walls. A disc of radius at most 0.5 can touch only the sides and corners of the cell that holds
// its centre, and the cell's step mask tells which of those are solid.
import type { Point } from "../../shared/space.js";
import { EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST } from "../grid/steps.js";
import type { Footing } from "./footing.js";

/** The step mask of a cell with no wall beside it. */
export const ALL_OPEN = 255;

const ROUNDING = 1e-9;
/** No part of a move is longer than this, so it cannot jump a cell. */
const LONGEST_HOP = 0.5;

/** Moves a point that lies in the given cell just far enough for a disc there to clear the walls. */
function clearOfWalls(point: Point, column: number, row: number, mask: number, radius: number): void {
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

/** The spot in an open cell, nearest to `point`, where a unit's disc is clear of walls. */
export function standingSpot(footing: Footing, radius: number, cell: number, point: Point): Point {
  const { inset, grid } = footing;
  const column = cell % grid.width;
  const row = (cell - column) / grid.width;
  const spot = {
    x: Math.min(column + 1 - ROUNDING, Math.max(column, point.x - inset)),
    y: Math.min(row + 1 - ROUNDING, Math.max(row, point.y - inset)),
  };
  clearOfWalls(spot, column, row, grid.steps[cell], radius - inset);
  spot.x += inset;
  spot.y += inset;
  const unmoved = Math.abs(spot.x - point.x) + Math.abs(spot.y - point.y) < 4 * ROUNDING;
  return unmoved && footing.cellAt(point.x, point.y) === cell ? point : spot;
}

export function fitsAt(footing: Footing, radius: number, point: Point): boolean {
  const cell = footing.cellAt(point.x, point.y);
  if (cell < 0 || footing.grid.blocked[cell]) return false;
  return footing.grid.steps[cell] === ALL_OPEN || standingSpot(footing, radius, cell, point) === point;
}

/** Moves `point` by a step of any length, sliding along the walls that it meets. */
export function slide(footing: Footing, radius: number, point: Point, stepX: number, stepY: number): void {
  const { inset } = footing;
  const { steps, width } = footing.grid;
  const core = radius - inset;
  const hops = Math.ceil(Math.max(Math.abs(stepX), Math.abs(stepY)) / LONGEST_HOP);
  point.x -= inset;
  point.y -= inset;
  for (let hop = 0; hop < hops; hop++) {
    // One axis at a time, so the centre only ever changes cell by a legal step.
    let column = point.x | 0;
    let row = point.y | 0;
    let mask = steps[row * width + column];
    point.x += stepX / hops;
    if (!(mask & WEST)) point.x = Math.max(point.x, column + core);
    if (!(mask & EAST)) point.x = Math.min(point.x, column + 1 - core);

    column = point.x | 0;
    mask = steps[row * width + column];
    point.y += stepY / hops;
    if (!(mask & NORTH)) point.y = Math.max(point.y, row + core);
    if (!(mask & SOUTH)) point.y = Math.min(point.y, row + 1 - core);

    row = point.y | 0;
    clearOfWalls(point, column, row, steps[row * width + column], core);
  }
  point.x += inset;
  point.y += inset;
}
