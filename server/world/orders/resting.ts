import { beyondZone, isInZone } from "../places/zone.js";
import type { OrderParts } from "./kind.js";
import type { Unit } from "./records.js";

/** Where there is no room, units would take turns at shoving each other out for ever. */
const MAX_RETURNS = 4;
/** A unit that was shoved further than this stays where it is. */
const FURTHEST_RETURN = 3;

/** Has a unit that arrived within a range, and that others then shoved out of it, step back to a free spot. */
export function returnToZone({ senses, navigator, places }: OrderParts, unit: Unit): void {
  const { rest } = unit;
  if (!rest?.zone || rest.returns >= MAX_RETURNS || unit.path) return;
  const beyond = beyondZone(rest.zone, senses.positionOf(unit));
  const furthest = navigator.shuffleRangeOf(unit);
  if (
    isInZone(rest.zone, unit.profile, senses.positionOf(unit)) ||
    beyond > Math.min(FURTHEST_RETURN, furthest)
  )
    return;
  rest.returns++;
  for (const spot of places.backInZone(unit, rest.zone, rest.at, furthest))
    if (navigator.shuffleTo(unit, spot)) return;
}
