import type { NavUnit, Point, RouteUpdate } from "../../index.js";
import { distance } from "../geometry.js";
import type { View } from "../view.js";
import { type Context, TAU } from "./canvas.js";

/** Half the length of a turn boundary, in cells. */
const BOUNDARY_REACH = 0.45;
const BOUNDARIES_FROM_ZOOM = 9;

/** For each route, the corners that its unit has yet to pass, and where it came from. */
const progress = new WeakMap<RouteUpdate, { from: Point; corners: Point[] }>();

/** Draws routes, and before each corner the line at which the unit starts to turn. The unit is the cell. */
export function drawRoutes(context: Context, { nav, camera }: View): void {
  const lines = new Path2D();
  const boundaries = new Path2D();
  const goals = new Path2D();
  for (const route of nav.routes.values()) {
    const unit = nav.units.get(route.unit);
    if (!unit) continue;
    const { from, corners } = advance(route, unit);
    lines.moveTo(unit.x, unit.y);
    for (const [index, corner] of corners.entries()) {
      lines.lineTo(corner.x, corner.y);
      if (index < corners.length - 1)
        addBoundary(boundaries, corners[index - 1] ?? from, corner, route.turnDistance);
      else if (!route.more) {
        goals.moveTo(corner.x, corner.y);
        goals.arc(corner.x, corner.y, 2.5 / camera.zoom, 0, TAU);
      }
    }
  }
  context.lineJoin = "round";
  context.lineWidth = 1 / camera.zoom;
  context.strokeStyle = "rgb(255 255 255 / 0.45)";
  context.stroke(lines);
  context.fillStyle = "rgb(255 255 255 / 0.85)";
  context.fill(goals);
  if (camera.zoom < BOUNDARIES_FROM_ZOOM) return;
  context.lineWidth = 1.5 / camera.zoom;
  context.strokeStyle = "#ffd866";
  context.stroke(boundaries);
}

/** The server sends a route once, so corners are dropped here as the unit passes them. */
function advance(route: RouteUpdate, unit: NavUnit): { from: Point; corners: Point[] } {
  const { points, turnDistance } = route;
  const state = progress.get(route) ?? {
    from: { x: unit.x, y: unit.y },
    corners: Array.from({ length: points.length / 2 }, (_, index) => ({
      x: points[2 * index],
      y: points[2 * index + 1],
    })),
  };
  progress.set(route, state);
  while (state.corners.length > 1) {
    const [corner, next] = state.corners;
    const isAtTurn = distance(unit, corner) <= turnDistance + unit.radius;
    const isPast =
      (unit.x - corner.x) * (corner.x - state.from.x) + (unit.y - corner.y) * (corner.y - state.from.y) > 0;
    // In a crowd a unit may be pushed round a corner without coming near it.
    const hasCut =
      distance(unit, next) < distance(corner, next) && distance(unit, corner) < distance(unit, state.from);
    if (!isAtTurn && !isPast && !hasCut) break;
    state.from = corner;
    state.corners.shift();
  }
  return state;
}

function addBoundary(path: Path2D, from: Point, corner: Point, turnDistance: number): void {
  const length = distance(from, corner);
  if (length === 0) return;
  const [dx, dy] = [(corner.x - from.x) / length, (corner.y - from.y) / length];
  const [x, y] = [corner.x - dx * turnDistance, corner.y - dy * turnDistance];
  path.moveTo(x - dy * BOUNDARY_REACH, y + dx * BOUNDARY_REACH);
  path.lineTo(x + dy * BOUNDARY_REACH, y - dx * BOUNDARY_REACH);
}
