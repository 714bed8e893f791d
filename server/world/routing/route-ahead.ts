import type { Point } from "../../../shared/space.js";
import { distance, pointTowards } from "../base/geometry.js";
import type { RemainingRoute } from "../types.js";
import type { Agent } from "./agent.js";
import { Cursor, copyMark, type Path } from "./path.js";
import { Smoothing } from "./smoothing.js";

export interface RouteAhead extends RemainingRoute {
  /** Whether it was cut short. `distance` is then of the whole, with the rest not yet smoothed. */
  more: boolean;
  /** If it takes a link: how many of the points come before the far end of the first. */
  beforeLink?: number;
  /** The cells looked at. */
  work: number;
}

const IN_LINE = 1e-9;
const smoothing = new Smoothing();
const cursor = new Cursor();

/** The legs that a unit would walk along a path if nothing disturbed it. A link adds its ends, and no distance. */
export function routeAhead(
  agent: Agent,
  start: Point,
  walked: Path | undefined,
  maxCorners: number,
): RouteAhead {
  const route: RouteAhead = { points: [], distance: 0, more: false, work: 0 };
  const path = walked && { ...walked };
  let from = start;
  const isAlongAxes = agent.profile.grid.directions === 4;
  const walkTo = (point: Point): void => {
    const [across, down] = [Math.abs(point.x - from.x), Math.abs(point.y - from.y)];
    // With four directions a unit gets into line with its leg first.
    if (isAlongAxes && Math.min(across, down) > IN_LINE)
      walkTo(across < down ? { x: point.x, y: from.y } : { x: from.x, y: point.y });
    route.points.push({ x: point.x, y: point.y });
    route.distance += distance(from, point);
    from = route.points[route.points.length - 1];
  };
  for (const point of path?.detour?.toReversed() ?? []) walkTo(point);
  smoothing.work = 0;
  while (path && smoothing.look(agent, from, path)) {
    const { aim, beyond, link } = smoothing;
    const legLength = distance(from, aim);
    if (route.points.length >= maxCorners) {
      route.more = true;
      route.distance += legLength + beyond;
      break;
    }
    if (legLength === 0 && beyond > 0 && link === 0) break;
    const waypointAt = Math.max(1, smoothing.waypointAt);
    walkTo(beyond > 0 && link === 0 && waypointAt < legLength ? pointTowards(from, aim, waypointAt) : aim);
    if (beyond === 0) break;
    if (link === 0) continue;
    route.beforeLink ??= route.points.length;
    cursor.startAt(path, agent.profile.grid.width).crossLink();
    copyMark(cursor, path);
    from = agent.profile.centreOf(path.cell);
    if (path.cell !== path.lastCell || distance(from, path.end) > 0) walkTo(from);
  }
  route.work = Math.ceil(smoothing.work);
  return route;
}
