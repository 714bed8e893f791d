import type { Point } from "../../../shared/space.js";
import type { Route, RouteQuery } from "../../search/routes.js";
import { clamp, distance } from "../base/geometry.js";
import { rimOf, type Zone } from "../places/zone.js";
import type { AgentProfile } from "../terrain/profile.js";
import { routeThrough } from "./path.js";

/** Where an order wants a path to. */
export interface PathGoal extends Point {
  order: number;
  range: number;
  partial: boolean;
  /** In place of `range`: the path ends where a unit of this radius stands in the zone. */
  beside?: { zone: Zone; radius: number };
  maxCost?: number;
}

export function queryFor(profile: AgentProfile, starts: Int32Array, goal: PathGoal): RouteQuery {
  const { range, partial, beside, maxCost = Infinity } = goal;
  const query: RouteQuery = { starts, goal: profile.cornerOf(goal), size: profile.size, range, partial };
  if (maxCost < Infinity) query.maxCost = maxCost;
  if (!beside) return query;
  const { zone, radius } = beside;
  return { ...query, ends: rimOf(zone, profile, radius) };
}

/** A flyer needs no search: its route is the straightest run of cells, which smoothing makes one line. */
export function flightRoutes(
  { grid, size }: AgentProfile,
  { starts, goal, range, partial, ends, maxCost = Infinity }: RouteQuery,
): Route[] {
  const { width, height } = grid;
  const pointOf = (cell: number): Point => ({ x: cell % width, y: Math.floor(cell / width) });
  const nearest = { x: clamp(goal.x, 0, width - size), y: clamp(goal.y, 0, height - size) };
  const isFound = ends ? ends.length > 0 : distance(nearest, goal) <= range;
  const choices = ends?.length ? Array.from(ends, pointOf) : [nearest];
  return Array.from(starts, (start) => {
    const from = pointOf(start);
    const to = choices.reduce((best, end) => (distance(from, end) < distance(from, best) ? end : best));
    if ((!isFound && !partial) || distance(from, to) - range > maxCost)
      return routeThrough([], width, "unreachable");
    const slant = Math.min(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
    const bend = start + slant * (Math.sign(to.x - from.x) + Math.sign(to.y - from.y) * width);
    return routeThrough(
      [...new Set([start, bend, to.y * width + to.x])],
      width,
      isFound ? "found" : "partial",
    );
  });
}
