import { BARS_BOTH } from "../../../shared/fences.js";
import type { Point } from "../../../shared/space.js";
import { isLineClear } from "../../../shared/supercover.js";
import { ALL_OPEN, clearOfWalls } from "../../../shared/walls.js";
import type { AgentProfile } from "./profile.js";

const ROUNDING = 1e-9;

/**
 * The spot in an open cell, nearest to `point`, where a unit's disc is clear of walls. One that `isThere` already may
 * be halfway over a one-way fence.
 */
export function standingSpot(
  profile: AgentProfile,
  radius: number,
  cell: number,
  point: Point,
  isThere = false,
): Point {
  const { inset, grid } = profile;
  const column = cell % grid.width;
  const row = (cell - column) / grid.width;
  const spot = {
    x: Math.min(column + 1 - ROUNDING, Math.max(column, point.x - inset)),
    y: Math.min(row + 1 - ROUNDING, Math.max(row, point.y - inset)),
  };
  clearOfWalls(spot, column, row, profile.stepsIn(cell), radius - inset, isThere ? spot : undefined);
  spot.x += inset;
  spot.y += inset;
  const unmoved = Math.abs(spot.x - point.x) + Math.abs(spot.y - point.y) < 4 * ROUNDING;
  return unmoved && profile.cellAt(point.x, point.y) === cell ? point : spot;
}

export function fitsAt(profile: AgentProfile, radius: number, point: Point, isThere = false): boolean {
  const cell = profile.cellAt(point.x, point.y);
  if (cell < 0 || profile.grid.blocked[cell]) return false;
  return (
    profile.grid.steps[cell] === ALL_OPEN || standingSpot(profile, radius, cell, point, isThere) === point
  );
}

/** Whether a fence of any kind stands between two points' cells. */
export function isFencedOff(
  { searchGrid: { width, fenced } }: AgentProfile,
  from: Point,
  to: Point,
): boolean {
  return !!fenced && !isLineClear({ width, fenced, fenceBits: BARS_BOTH, hides: () => false }, from, to);
}

/** Where a walk to `goal` stops if its route ends in this cell. */
export function stoppingSpot(profile: AgentProfile, radius: number, cell: number, { x, y }: Point): Point {
  return standingSpot(
    profile,
    radius,
    cell,
    profile.cellAt(x, y) === cell ? { x, y } : profile.centreOf(cell),
  );
}
