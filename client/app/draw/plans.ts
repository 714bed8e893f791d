import { areEnemies } from "../../../shared/alliances.js";
import type { NavUnit, PlannedOrder, Point } from "../../index.js";
import { centroid } from "../geometry.js";
import type { Marker, View } from "../view.js";
import { type Context, TAU } from "./canvas.js";
import { MARKER_COLORS } from "./feedback.js";

/** More than this, as after a scatter, would hide the map. */
const MOST_PLANS = 40;
const FLAG_PIXELS = 6;

interface Party {
  orders: PlannedOrder[];
  units: NavUnit[];
}

/** Draws what the selection was told: waypoints, beats, whom it follows and where it will hold. The unit is the cell. */
export function drawPlans(context: Context, view: View): void {
  const { nav, camera } = view;
  const pixel = 1 / camera.zoom;
  const paths = new Map<Marker["kind"], { lines: Path2D; flags: Path2D }>();
  const leg = (kind: Marker["kind"], from: Point, to: Point, radius = FLAG_PIXELS * pixel): Point => {
    const { lines, flags } = paths.get(kind) ?? { lines: new Path2D(), flags: new Path2D() };
    paths.set(kind, { lines, flags });
    lines.moveTo(from.x, from.y);
    lines.lineTo(to.x, to.y);
    flags.moveTo(to.x + radius, to.y);
    flags.arc(to.x, to.y, radius, 0, TAU);
    return to;
  };

  for (const { orders, units } of partiesOf(view)) {
    let at = centroid(units);
    for (const [index, { type, points, target }] of orders.entries()) {
      const followed = target === undefined ? undefined : nav.units.get(target);
      // The way to the first goal is shown as a route, or not at all.
      if (index === 0 && points.length > 0) at = points[0];
      if (followed)
        leg(
          areEnemies(nav.alliances, followed, units[0]) ? "chase" : "follow",
          at,
          followed,
          followed.radius + 5 * pixel,
        );
      if (type === "hold" && index > 0) leg("move", at, at, 2 * FLAG_PIXELS * pixel);
      for (const point of points) at = leg(type === "patrol" ? "patrol" : "move", at, point);
      if (type === "patrol" && points.length > 2) leg("patrol", at, points[0]);
    }
  }

  for (const [kind, { lines, flags }] of paths) {
    context.strokeStyle = MARKER_COLORS[kind];
    context.lineWidth = 1.5 * pixel;
    context.setLineDash([7 * pixel, 5 * pixel]);
    context.stroke(lines);
    context.setLineDash([]);
    context.lineWidth = 2.5 * pixel;
    context.stroke(flags);
  }
}

/** Units whose queues end in the same order are drawn as one. */
function partiesOf({ nav }: View): Iterable<Party> {
  const parties = new Map<number, Party>();
  for (const { unit: id, orders } of nav.plans.values()) {
    const unit = nav.units.get(id);
    const key = orders[orders.length - 1].order ?? -id;
    const party = parties.get(key);
    if (!unit) continue;
    if (!party && parties.size < MOST_PLANS) parties.set(key, { orders, units: [unit] });
    party?.units.push(unit);
    // The hindmost has the most waypoints left.
    if (party && orders.length > party.orders.length) party.orders = orders;
  }
  return parties.values();
}
