import type { Point } from "../../../../shared/space.js";
import { ALL_OPEN } from "../../../../shared/walls.js";
import { DRIVEN, FIRM, FIXED, WALKING } from "../../bodies/bodies.js";
import type { Body, Roster } from "../../bodies/roster.js";
import { holdToWalls } from "./bounds.js";
import { CROWD } from "./tuning.js";

const step: Point = { x: 0.5, y: 0.5 };

/**
 * The last resort: whether a unit walks through a friend. It does so where walls
 * leave the two no room to pass, and when the progress monitor has found a deadlock.
 */
export function passesThrough(roster: Roster<Body>, slot: number, other: number): boolean {
  const { bodies } = roster;
  const { x, y, mode, mask, headingX, headingY, squeeze } = bodies;
  if (mode[slot] < WALKING || mode[other] === FIXED) return false;
  // A client that predicts its steering cannot know who stands firm.
  const insists = squeeze[slot] > 0 || (mode[slot] === DRIVEN && mode[other] === FIRM);
  if (!insists && (mask[slot] === ALL_OPEN || mask[other] === ALL_OPEN)) return false;
  if (bodies.isSolidTo(slot, other)) return false;
  if (insists) return true;
  if (headingX[slot] * (x[other] - x[slot]) + headingY[slot] * (y[other] - y[slot]) <= 0) return false;
  const isFellow =
    mode[other] === WALKING && headingX[slot] * headingX[other] + headingY[slot] * headingY[other] > 0;
  return !isFellow && !hasRoom(roster, slot, other, 1) && !hasRoom(roster, slot, other, -1);
}

/** Whether the two could get abreast, with the first on one side of its heading. */
function hasRoom(roster: Roster<Body>, slot: number, other: number, side: number): boolean {
  const { headingX, headingY, radius } = roster.bodies;
  const reach = radius[slot] + radius[other];
  const acrossX = -headingY[slot] * side;
  const acrossY = headingX[slot] * side;
  const apart =
    furthest(roster, slot, acrossX, acrossY, reach) + furthest(roster, other, -acrossX, -acrossY, reach);
  return apart >= reach * (1 - CROWD.give);
}

/** How far along a direction a unit would be, after a step that way as long as walls allow. */
function furthest(roster: Roster<Body>, slot: number, x: number, y: number, length: number): number {
  step.x = x * length;
  step.y = y * length;
  holdToWalls(roster, slot, step);
  return (roster.bodies.x[slot] + step.x) * x + (roster.bodies.y[slot] + step.y) * y;
}
