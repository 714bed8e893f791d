import type { PlannedOrder, RouteUpdate, UnitPlan } from "../../../shared/protocol.js";
import type { Point } from "../../../shared/space.js";
import type { World } from "../../world/world.js";
import type { HookRunner } from "../hooks.js";
import { hides, type Settings } from "../options.js";
import type { Session } from "../session.js";
import type { Replication } from "./replication.js";
import { WatchList } from "./watch-list.js";

const MAX_ROUTE_CORNERS = 1024;
/** Work counts in cells looked at. Each budget is about 2 ms. */
const ROUTE_BUDGET = 100_000;
const PLAN_BUDGET = 100_000;
const WORK_PER_UPDATE = 80;
const WORK_PER_POINT = 20;
/** Why a unit waits has to be asked before each patch, so it is only for a client that watches this few. */
const MAX_INSPECTED = 8;

const apart = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

/** The number by which a client gave one of the world's orders, if it did. */
type Renumbering = (session: Session, order: number) => number | undefined;

/** Where watched units are going (routes), and what they were told (plans). */
export class OrderFeeds {
  readonly routes = new WatchList<RouteUpdate>({
    budget: ROUTE_BUDGET,
    allows: (session, id) => this.allows(session, id),
    describe: (session, id) => this.routeOf(session, id),
    nothing: (unit) => ({ unit, points: [], turnDistance: 0 }),
    send: (session, routes) => session.send("nav:routes", routes),
  });
  readonly plans = new WatchList<UnitPlan>({
    budget: PLAN_BUDGET,
    allows: (session, id) => this.allows(session, id),
    describe: (session, id) => this.planOf(session, id),
    nothing: (unit) => ({ unit, orders: [] }),
    send: (session, plans) => session.send("nav:plans", plans),
  });
  /** For each unit whose route was cut: the tick on which it could be half-way along what was sent. */
  private readonly cutRoutes = new Map<number, number>();
  private waits = new Map<number, string | undefined>();

  constructor(
    private readonly world: World,
    private readonly replication: Replication,
    private readonly renumber: Renumbering,
    private readonly settings: Settings,
    private readonly hooks: HookRunner,
  ) {}

  /** The unit is gone, or may have another owner. */
  rightsChanged(id: number): void {
    this.routes.changed(id);
    this.plans.changed(id);
  }

  reconnected(session: Session): void {
    this.routes.reconnected(session);
    this.plans.reconnected(session);
  }

  forget(session: Session): void {
    this.routes.forget(session);
    this.plans.forget(session);
  }

  send(ready: ReadonlySet<Session>): void {
    this.continueCutRoutes();
    if (this.routes.isEmpty && this.plans.isEmpty) return;
    this.noticeWaits(ready);
    // Or the client would hear of the next thing that a unit does in hiding.
    if (this.settings.canInspect && hides(this.settings))
      for (const list of [this.routes, this.plans]) list.recheck();
    this.routes.send(ready);
    this.plans.send(ready);
  }

  private allows(session: Session, id: number): boolean {
    const unit = this.replication.units.byId.get(id);
    if (!unit || unit.owner === session.owner) return unit !== undefined;
    return (
      this.hooks.call(this.settings.canInspect, session.client, unit) === true &&
      this.replication.sees(session, id)
    );
  }

  private routeOf(session: Session, unit: number): { update: RouteUpdate; work: number } {
    const { world } = this;
    const { turnDistance, activity, speed } = world.unit(unit);
    // The server may have told it to follow a unit that the client must not find. Its own order leads only to
    // what it has seen.
    const side = world.sideOf(unit);
    const mayRevealTarget = activity === "follow" && !(side && session.isOn(side));
    if (mayRevealTarget && !this.replication.sees(session, world.ordersOf(unit)[0].target as number))
      return { update: { unit, points: [], turnDistance }, work: WORK_PER_UPDATE };
    const { points, more, work } = world.routeAhead(unit, MAX_ROUTE_CORNERS);
    const update: RouteUpdate = { unit, points: points.flatMap((point) => [point.x, point.y]), turnDistance };
    if (more) {
      update.more = true;
      const length = points.reduce((sum, to, i) => sum + (i === 0 ? 0 : apart(points[i - 1], to)), 0);
      this.cutRoutes.set(unit, world.tick + (length / 2 / speed) * (1000 / world.tickMs));
    }
    return { update, work: work + WORK_PER_UPDATE + points.length * WORK_PER_POINT };
  }

  private continueCutRoutes(): void {
    for (const [id, dueTick] of this.cutRoutes) {
      if (dueTick > this.world.tick && this.world.has(id)) continue;
      this.cutRoutes.delete(id);
      this.routes.changed(id);
    }
  }

  private planOf(session: Session, unit: number): { update: UnitPlan; work: number } {
    let work = WORK_PER_UPDATE;
    const orders = this.world.ordersOf(unit).map(({ type, order, points, target }) => {
      const planned: PlannedOrder = { type, points };
      const number = this.renumber(session, order);
      if (number !== undefined) planned.order = number;
      if (target !== undefined && this.replication.sees(session, target)) planned.target = target;
      else if (target !== undefined) planned.points = [];
      work += (2 + points.length) * WORK_PER_POINT;
      return planned;
    });
    const waiting = this.inspects(session) ? this.waits.get(unit) : undefined;
    return { update: waiting ? { unit, orders, waiting } : { unit, orders }, work };
  }

  private inspects(session: Session): boolean {
    return (this.plans.unitsOf(session)?.size ?? Infinity) <= MAX_INSPECTED;
  }

  private noticeWaits(ready: ReadonlySet<Session>): void {
    const waits = new Map<number, string | undefined>();
    for (const session of ready) {
      if (!this.inspects(session)) continue;
      for (const id of this.plans.unitsOf(session) ?? [])
        if (this.world.has(id)) waits.set(id, this.world.plan(id).waiting);
    }
    for (const [id, wait] of waits) if (wait !== this.waits.get(id)) this.plans.changed(id);
    this.waits = waits;
  }
}
