import type { Point } from "../../shared/space.js";
import type { Grid } from "../grid/grid.js";
import { EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST } from "../grid/steps.js";

/** Whether the line between two cells' centres touches no blocked cell, not even at a corner. */
export function inSight(grid: Grid, from: Point, to: Point): boolean {
  let cell = grid.cellAt(from.x, from.y);
  const last = grid.cellAt(to.x, to.y);
  if (cell < 0 || last < 0 || grid.blocked[cell]) return false;
  const across = Math.abs(to.x - from.x);
  const down = Math.abs(to.y - from.y);
  const eastward = to.x > from.x;
  const southward = to.y > from.y;
  const sideways = eastward ? EAST : WEST;
  const upright = southward ? SOUTH : NORTH;
  const diagonal =
    (eastward ? NORTH_EAST | SOUTH_EAST : NORTH_WEST | SOUTH_WEST) &
    (southward ? SOUTH_EAST | SOUTH_WEST : NORTH_EAST | NORTH_WEST);
  // Positive while the line meets the next column before the next row; zero at a corner.
  let lead = across - down;
  while (cell !== last) {
    const step = lead > 0 ? sideways : lead < 0 ? upright : diagonal;
    if (!(grid.steps[cell] & step)) return false;
    if (step !== upright) {
      cell += eastward ? 1 : -1;
      lead -= 2 * down;
    }
    if (step !== sideways) {
      cell += southward ? grid.width : -grid.width;
      lead += 2 * across;
    }
  }
  return true;
}
