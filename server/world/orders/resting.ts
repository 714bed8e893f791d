import type { Point } from "../../../shared/space.js";
import { distance } from "../base/geometry.js";
import type { Roster } from "../bodies/roster.js";
import { beyondZone, spotsWithin } from "../places/zone.js";
import type { Navigator } from "../routing/navigator.js";
import { fitsAt } from "../terrain/fit.js";
import { Flood } from "../terrain/flood.js";
import type { Unit } from "./records.js";

/** Where there is no room, units would take turns at shoving each other out for ever. */
const MAX_RETURNS = 4;
/** One that was shoved further than this stays where it is. */
const FURTHEST_RETURN = 3;
const CELLS_LOOKED_AT = 40;
/** Failing a gap for all of its radius it takes one for these shares of it, and the neighbours move up. */
const ROOM = [1, 0.6, 0.2];

/** Has a unit that arrived within a range, and that others then shoved out of it, step back to a free spot. */
export function returnToZone(unit: Unit, roster: Roster<Unit>, navigator: Navigator, tick: number): void {
  const { rest, profile, radius, slot } = unit;
  if (!rest?.zone || rest.returns >= MAX_RETURNS || unit.path) return;
  const position = roster.positionOf(unit);
  const beyond = beyondZone(rest.zone, position);
  if (beyond <= 0 || beyond > FURTHEST_RETURN) return;
  // Stepping back is part of the jostling, and must end with it, or a crowd would never rest.
  const deadline = roster.bodies.awakeUntil[slot];
  const furthest = (deadline - tick) * roster.bodies.stride[slot];
  if (beyond > furthest) return;
  rest.returns++;
  const isFree = (spot: Point, share: number): boolean =>
    fitsAt(profile, radius, spot) &&
    !roster.isTaken(spot, radius * share, roster.bodies.layer[slot], (other) => other !== slot);
  const flood = new Flood(profile, roster.cellOf(unit));
  const spots = [rest.at];
  for (let cell = flood.take(); cell >= 0 && flood.size <= CELLS_LOOKED_AT; cell = flood.take())
    spots.push(...spotsWithin(rest.zone, profile, radius, cell, false));
  spots.sort((a, b) => distance(position, a) - distance(position, b));
  const near = spots.filter((spot) => distance(position, spot) <= furthest);
  if (ROOM.some((share) => near.some((spot) => isFree(spot, share) && navigator.walkDirectly(unit, spot))))
    roster.bodies.awakeUntil[slot] = deadline;
}
