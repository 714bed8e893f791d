// The one rule for a legal step. Search and movement both read the masks written here.
import type { Rect } from "../../shared/space.js";

/** Directions run clockwise from east, so odd ones are diagonal and `direction ^ 4` is the opposite. */
export const STEP_X: readonly number[] = [1, 1, 0, -1, -1, -1, 0, 1];
export const STEP_Y: readonly number[] = [0, 1, 1, 1, 0, -1, -1, -1];

export const EAST = 1;
export const SOUTH_EAST = 2;
export const SOUTH = 4;
export const SOUTH_WEST = 8;
export const WEST = 16;
export const NORTH_WEST = 32;
export const NORTH = 64;
export const NORTH_EAST = 128;

/** Whole costs keep comparisons exact; 99/70 is within 0.006% of the square root of two. */
export const STRAIGHT_COST = 70;
export const DIAGONAL_COST = 99;
export const PENALTY_COST = STRAIGHT_COST / 10;

/** Sets bit `1 << direction` for each legal step out of each cell of `area`. A blocked cell has none. */
export function writeSteps(steps: Uint8Array, blocked: Uint8Array, width: number, area: Rect): void {
  const lastRow = blocked.length / width - 1;
  for (let y = area.y; y < area.y + area.height; y++) {
    for (let x = area.x, cell = y * width + x; x < area.x + area.width; x++, cell++) {
      let mask = 0;
      if (!blocked[cell]) {
        const east = x < width - 1 && !blocked[cell + 1];
        const west = x > 0 && !blocked[cell - 1];
        if (east) mask |= EAST;
        if (west) mask |= WEST;
        if (y < lastRow && !blocked[cell + width]) {
          mask |= SOUTH;
          if (east && !blocked[cell + width + 1]) mask |= SOUTH_EAST;
          if (west && !blocked[cell + width - 1]) mask |= SOUTH_WEST;
        }
        if (y > 0 && !blocked[cell - width]) {
          mask |= NORTH;
          if (east && !blocked[cell - width + 1]) mask |= NORTH_EAST;
          if (west && !blocked[cell - width - 1]) mask |= NORTH_WEST;
        }
      }
      steps[cell] = mask;
    }
  }
}
