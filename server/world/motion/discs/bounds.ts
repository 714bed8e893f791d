import type { Point } from "../../../../shared/space.js";
import { ALL_OPEN, clearOfWalls, slide } from "../../../../shared/walls.js";
import type { Body, Roster } from "../../bodies/roster.js";
import { CROWD } from "./tuning.js";

const from: Point = { x: 0.5, y: 0.5 };
const point: Point = { x: 0.5, y: 0.5 };

/** Shortens a step that jostling has made too long for a unit. */
export function holdToSpeed(step: Point, stride: number): void {
  const fastest = CROWD.fastest * stride;
  const squared = step.x * step.x + step.y * step.y;
  if (squared <= fastest * fastest) return;
  const share = fastest / Math.sqrt(squared);
  step.x *= share;
  step.y *= share;
}

/** Changes a step from where a unit stands into what walls leave of it. */
export function holdToWalls({ bodies, profiles }: Roster<Body>, slot: number, step: Point): void {
  const { x, y, mask, radius } = bodies;
  const profile = profiles[bodies.profile[slot]];
  const { inset } = profile;
  const column = (x[slot] - inset) | 0;
  const row = (y[slot] - inset) | 0;
  point.x = x[slot] - inset + step.x;
  point.y = y[slot] - inset + step.y;
  if (mask[slot] === 0 && profile.grid.blocked[bodies.cell[slot]]) step.x = step.y = 0;
  // Most steps stay in their cell, whose walls the unit carries with it.
  else if (Math.floor(point.x) === column && Math.floor(point.y) === row) {
    if (mask[slot] === ALL_OPEN) return;
    from.x = x[slot] - inset;
    from.y = y[slot] - inset;
    clearOfWalls(point, column, row, mask[slot], radius[slot] - inset, from);
    step.x = point.x + inset - x[slot];
    step.y = point.y + inset - y[slot];
  } else {
    point.x = x[slot];
    point.y = y[slot];
    slide(profile, radius[slot], point, step.x, step.y);
    step.x = point.x - x[slot];
    step.y = point.y - y[slot];
  }
}
