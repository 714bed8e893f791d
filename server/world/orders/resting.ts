import { distance } from "../base/geometry.js";
import { isInZone } from "../places/zone.js";
import { PROGRESS } from "../routing/progress.js";
import type { OrderParts } from "./kind.js";
import type { Unit } from "./records.js";

/**
 * Has a unit that others shoved out of its range, or its place in a formation, step back. It does so only within the
 * time in which the jostling must die out, or where there is no room units would take turns at it for ever.
 */
export function returnToZone({ senses, navigator, places, clock }: OrderParts, unit: Unit): void {
  const { rest } = unit;
  if (!rest || unit.path) return;
  const { zone, at } = rest;
  const position = senses.positionOf(unit);
  // One that is hindered on its way gives up only at its next review.
  const furthest =
    navigator.shuffleRangeOf(unit) - senses.strideOf(unit) * clock.ticksIn(PROGRESS.reviewSeconds);
  if (zone) {
    if (isInZone(zone, unit.profile, position)) return;
    for (const spot of places.backInZone(unit, zone, at, furthest))
      if (navigator.shuffleTo(unit, spot)) return;
  } else if (rest.place && distance(position, at) <= furthest) {
    const isStranger = (other: Unit): boolean =>
      !senses.isUnderWay(other) && other.rest?.place?.group !== rest.place?.group;
    if (!senses.anyAt(unit, at, unit.radius, isStranger)) navigator.shuffleTo(unit, at);
  }
}
