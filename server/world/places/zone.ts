import type { Point, Rect } from "../../../shared/space.js";
import { clipRect } from "../../grid/rect.js";
import { distance, nearestInRect, pointTowards } from "../base/geometry.js";
import { isFencedOff, standingSpot } from "../terrain/fit.js";
import type { AgentProfile } from "../terrain/profile.js";
import { latticeSpots } from "./free-spots.js";
import { SPOTS } from "./tuning.js";

const ROUNDING = 1e-6;

/** The ground within `reach` of a rectangle, which for a point has no width or height. */
export interface Zone extends Rect {
  reach: number;
  /** The ground nearer than this is left out, so that a unit does not stand on the rectangle. */
  clearance?: number;
}

/** How far outside a zone a point lies; negative inside. */
export function beyondZone(zone: Zone, point: Point): number {
  return distance(point, nearestInRect(point, zone)) - zone.reach - ROUNDING;
}

/** Whether a point is on the ground that a zone leaves clear. */
export function isOnSite(zone: Zone, point: Point): boolean {
  return distance(point, nearestInRect(point, zone)) < (zone.clearance ?? 0) - ROUNDING;
}

export function isInZone(zone: Zone, profile: AgentProfile, point: Point): boolean {
  const { reach, clearance } = zone;
  if (beyondZone(zone, point) > 0) return false;
  if (!clearance) return true;
  if (isOnSite(zone, point)) return false;
  // A range that reaches over a wall reaches over a fence, and past a sealed corner too.
  if (reach - clearance >= 1 - ROUNDING) return true;
  const nearest = nearestInRect(point, zone);
  const inside = pointTowards(nearest, point, -ROUNDING);
  return !isSealedCorner(profile, nearest, point) && !isFencedOff(profile, point, inside);
}

/** Whether two walls meet between a corner of a rectangle and a point that lies diagonally off it. */
function isSealedCorner({ searchGrid }: AgentProfile, corner: Point, point: Point): boolean {
  const x = Math.sign(point.x - corner.x) / 2;
  const y = Math.sign(point.y - corner.y) / 2;
  const isWall = (side: number): boolean =>
    searchGrid.blocked[searchGrid.cellAt(corner.x + side * x, corner.y - side * y)] !== 0;
  return x !== 0 && y !== 0 && isWall(1) && isWall(-1);
}

/** A cell's centre if that is in the zone, and else the cell's spot that is nearest without overlapping the rectangle. */
export function spotIn(zone: Zone, profile: AgentProfile, radius: number, cell: number): Point {
  const centre = profile.centreOf(cell);
  if (isInZone(zone, profile, centre)) return centre;
  const nearest = nearestInRect(centre, zone);
  const share = (zone.clearance ?? 0) / (distance(centre, nearest) || 1);
  const wanted = {
    x: nearest.x + (centre.x - nearest.x) * share,
    y: nearest.y + (centre.y - nearest.y) * share,
  };
  return Number.isFinite(radius) ? standingSpot(profile, radius, cell, wanted) : centre;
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
  const margin = zone.width > 0 || centreOnly ? 0 : SPOTS.rangeMargin;
  return spots.filter((spot) => beyondZone(zone, spot) <= -margin && isInZone(zone, profile, spot));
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
      // A walk into the zone passes a cell whose centre is at most a diagonal step inside.
      const toRim = Math.max(beyond - 1, Math.max(0, inside) - beyond - Math.SQRT2);
      if (toRim > 0) x += Math.floor(toRim);
      else if (!grid.blocked[cell] && isInZone(zone, profile, spotIn(zone, profile, radius, cell)))
        cells.push(cell);
    }
  }
  return Int32Array.from(cells);
}
