import type { RouteUpdate, UnitPlan } from "../shared/protocol.js";
import type { Connection } from "./connection/connection.js";
import type { Requests } from "./connection/requests.js";
import type { Emitter } from "./emitter.js";
import type { Scale } from "./scale.js";
import type { NavEvents } from "./types.js";

/** What the server tells only of the units that the game asks about. */
export class WatchedUnits {
  readonly routes = new Map<number, RouteUpdate>();
  readonly plans = new Map<number, UnitPlan>();

  /** An update that was under way when its unit was given up must not bring it back. */
  private readonly ids = { routes: new Set<number>(), plans: new Set<number>() };

  constructor(
    connection: Connection,
    private readonly requests: Requests,
    events: Emitter<NavEvents>,
    scale: Scale,
  ) {
    connection.onMessage("nav:routes", (routes) => {
      for (const route of routes) {
        const { x, y } = scale.origin;
        const points = route.points.map((at, index) => scale.pixels(at + (index % 2 ? y : x)));
        if (points.length === 0 || !this.ids.routes.has(route.unit)) this.routes.delete(route.unit);
        else
          this.routes.set(route.unit, { ...route, points, turnDistance: scale.pixels(route.turnDistance) });
      }
    });
    connection.onMessage("nav:plans", (plans) => {
      for (const plan of plans) {
        const orders = plan.orders.map((order) => ({
          ...order,
          points: order.points.map((point) => scale.pointInPixels(point)),
        }));
        if (orders.length === 0 || !this.ids.plans.has(plan.unit)) this.plans.delete(plan.unit);
        else this.plans.set(plan.unit, { ...plan, orders });
      }
      events.emit(
        "plans",
        plans.map(({ unit }) => unit),
      );
    });
  }

  watch(subject: "routes" | "plans", units: Iterable<number>): void {
    const watched = new Set(units);
    this.ids[subject] = watched;
    const known = this[subject];
    for (const unit of known.keys()) if (!watched.has(unit)) known.delete(unit);
    this.requests.subscribe(`nav:watch-${subject}`, { units: [...watched] });
  }
}
