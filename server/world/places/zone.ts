import type { Point, Rect } from "../../../shared/space.js";
import { clipRect } from "../../grid/rect.js";
import { distance, nearestInRect } from "../base/geometry.js";
import { standingSpot } from "../terrain/fit.js";
import type { AgentProfile } from "../terrain/profile.js";
import { latticeSpots } from "./free-spots.js";

const ROUNDING = 1e-6;
/** A walk into a zone passes a cell whose centre is less than this far inside. */
const RIM_DEPTH = 1.5;
/** Spots lie this far inside a point's range, so that jostling leaves their units within it. */
const RANGE_MARGIN = 0.1;

/** The ground within `reach` of a rectangle, which for a point has no width or height. */
export interface Zone extends Rect {
  reach: number;
}

/** How far outside a zone a point lies; negative inside. */
export function beyondZone(zone: Zone, point: Point): number {
  return distance(point, nearestInRect(point, zone)) - zone.reach - ROUNDING;
}

/** A cell's centre if that is in the zone, and else the cell's spot that is nearest without overlapping the rectangle. */
export function spotIn(zone: Zone, profile: AgentProfile, radius: number, cell: number): Point {
  const centre = profile.centreOf(cell);
  if (beyondZone(zone, centre) <= 0) return centre;
  const nearest = nearestInRect(centre, zone);
  const share = zone.width === 0 ? 0 : Math.min(1, radius / distance(centre, nearest));
  const wanted = {
    x: nearest.x + (centre.x - nearest.x) * share,
    y: nearest.y + (centre.y - nearest.y) * share,
  };
  return standingSpot(profile, radius, cell, wanted);
}

/** The spots of a cell that lie inside a zone. */
export function spotsWithin(
  zone: Zone,
  profile: AgentProfile,
  radius: number,
  cell: number,
  centreOnly: boolean,
): Point[] {
  const spots = latticeSpots(profile, cell, centreOnly);
  if (zone.width > 0 && !centreOnly) spots.push(spotIn(zone, profile, radius, cell));
  return spots.filter((spot) => beyondZone(zone, spot) <= (zone.width > 0 || centreOnly ? 0 : -RANGE_MARGIN));
}

/** The open cells along a zone's edge in which a unit can stand inside it. */
export function rimOf(zone: Zone, profile: AgentProfile, radius: number): Int32Array {
  const { grid } = profile;
  const corner = profile.cornerOf(zone);
  const size = { width: Math.ceil(zone.width) + 1, height: Math.ceil(zone.height) + 1 };
  const area = clipRect({ ...corner, ...size }, grid, Math.ceil(zone.reach) + 1);
  const cells: number[] = [];
  for (let y = area.y; y < area.y + area.height; y++) {
    for (let x = area.x; x < area.x + area.width; x++) {
      const cell = y * grid.width + x;
      const centre = profile.centreOf(cell);
      const beyond = beyondZone(zone, centre);
      const inside = Math.min(
        centre.x - zone.x,
        zone.x + zone.width - centre.x,
        centre.y - zone.y,
        zone.y + zone.height - centre.y,
      );
      const toRim = Math.max(beyond - 1, Math.max(0, inside) - beyond - RIM_DEPTH);
      if (toRim > 0) x += Math.floor(toRim);
      else if (!grid.blocked[cell] && beyondZone(zone, spotIn(zone, profile, radius, cell)) <= 0)
        cells.push(cell);
    }
  }
  return Int32Array.from(cells);
}
