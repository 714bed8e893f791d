import type { Point } from "../../../../shared/space.js";
import { distance } from "../../base/geometry.js";
import type { Agent } from "../../routing/agent.js";
import { Cursor, type Path } from "../../routing/path.js";
import type { RouteAhead } from "../../routing/route-ahead.js";

const IN_LINE = 1e-9;
const cursor = new Cursor();

/** As `routeAhead`, for a unit that cuts no corners. */
export function tileRouteAhead(
  agent: Agent,
  start: Point,
  path: Path | undefined,
  maxCorners: number,
): RouteAhead {
  const route: RouteAhead = { points: [], distance: 0, more: false, work: 0 };
  if (!path) return route;
  const { profile, step } = agent;
  const { points } = route;
  let from = start;
  let legStart: Point | undefined;
  const walkTo = (to: Point): void => {
    const length = distance(from, to);
    if (length === 0) return;
    const goesStraightOn = legStart && distance(legStart, from) + length - distance(legStart, to) < IN_LINE;
    if (goesStraightOn) points.pop();
    else legStart = from;
    points.push({ x: to.x, y: to.y });
    route.distance += length;
    route.work++;
    from = to;
  };
  if (step) walkTo(profile.centreOf(step.to));
  for (const point of path.detour?.toReversed() ?? []) walkTo(point);
  cursor.startAt(path, profile.grid.width);
  // A path that is new starts from the nearer end of a step, which the unit may be leaving.
  if (step && !path.detour && cursor.cell === step.from && cursor.forward() && cursor.cell !== step.to)
    cursor.startAt(path, profile.grid.width);
  while (distance(from, path.end) > 0) {
    if (points.length >= maxCorners)
      return {
        ...route,
        more: true,
        distance: route.distance + distance(from, profile.centreOf(cursor.cell)) + cursor.left,
      };
    walkTo(profile.centreOf(cursor.cell));
    if (cursor.link !== 0) {
      route.beforeLink ??= points.length;
      cursor.crossLink();
      from = profile.centreOf(cursor.cell);
      legStart = undefined;
      points.push(from);
    } else if (!cursor.toCorner()) walkTo(path.end);
  }
  if (points.length === 0) points.push({ ...path.end });
  return route;
}
