import { areEnemies } from "../../../shared/alliances.js";
import type {
  Formation,
  NavClient,
  NavUnit,
  OrderOutcome,
  PendingOrder,
  PlannedOrder,
  Point,
} from "../../index.js";
import { centroid } from "../geometry.js";
import type { Marker, View } from "../view.js";
import { Answers } from "./answers.js";

/** Scattered units go at most this far, so that on a huge map they stay in sight. */
const SCATTER_CELLS = 120;
const SCATTER_TRIES = 50;
/** So many orders, every `BATCH_PAUSE_MS`, stay within the room's default limit. */
const ORDERS_AT_ONCE = 150;
const BATCH_PAUSE_MS = 50;
const FORMATIONS = [undefined, "box", "line", "column", "keep"] as const;

/** Gives the selection its orders. `shift` asks to queue one, as the Queue button does. */
export class Orders {
  readonly answers: Answers;
  /** Stands in for Shift, which a touch screen lacks. */
  queues = false;
  formation: Formation | undefined;
  /** The end of each unit's queue. The server's plans would tell it a round trip too late for a quick second click. */
  private readonly lastOrders = new Map<number, PlannedOrder>();
  private ordersGiven = 0;

  constructor(private readonly view: View<NavClient>) {
    this.answers = new Answers(view);
    view.nav.on("outcomes", (outcomes) => this.forget(outcomes));
    view.nav.on("plans", (ids) => this.learn(ids));
  }

  nextFormation(): void {
    this.formation = FORMATIONS[(FORMATIONS.indexOf(this.formation) + 1) % FORMATIONS.length];
  }

  move(to: Point, shift: boolean): void {
    this.give(this.takeSelection(), shift, { type: "move", points: [to] }, (ids, queue) =>
      this.view.nav.move(ids, to, { queue, formation: this.formation }),
    );
    this.mark(to, "move");
  }

  follow(target: NavUnit, shift: boolean): void {
    const selected = this.takeSelection();
    const followers = selected.filter((unit) => unit !== target);
    if (followers.length === 0 && selected.length > 0) this.view.tell("A unit cannot follow itself");
    this.give(followers, shift, { type: "follow", points: [] }, (ids, queue) =>
      this.view.nav.follow(ids, target.id, { queue }),
    );
    const { alliances } = this.view.nav;
    this.mark(target, followers.some((unit) => areEnemies(alliances, unit, target)) ? "chase" : "follow");
  }

  /** Each unit walks to and fro between a point and its post: where it stands, or where its queue ends. */
  patrol(to: Point, shift: boolean): void {
    const postOf = (unit: NavUnit): Point =>
      (this.mayQueue(unit, shift) && this.lastOrders.get(unit.id)?.points[0]) || unit;
    for (const units of byPlace(this.takeSelection(), postOf)) {
      const points = [to, centroid(units.map(postOf))];
      this.give(units, shift, { type: "patrol", points }, (ids, queue) =>
        this.view.nav.patrol(ids, points, { queue }),
      );
    }
    this.mark(to, "patrol");
  }

  hold(shift: boolean): void {
    this.give(this.takeSelection(), shift, { type: "hold", points: [] }, (ids, queue) =>
      this.view.nav.hold(ids, { queue }),
    );
  }

  async stop(): Promise<void> {
    const ids = this.takeSelection().map(({ id }) => id);
    for (const id of ids) this.lastOrders.delete(id);
    const reply = await this.view.nav.stop(ids);
    if (!reply.ok) this.view.tell(reply.reason);
  }

  /** Sends each selected unit, or each of the player's if none is selected, to a random place of its own. */
  async scatter(): Promise<void> {
    const { nav, selection } = this.view;
    const turn = ++this.ordersGiven;
    const units = selection.unitsOrAll;
    while (units.length > 0 && turn === this.ordersGiven && this.isConnected()) {
      for (const unit of units.splice(0, ORDERS_AT_ONCE)) {
        const to = this.openCellNear(unit);
        const pending = nav.move([unit.id], to);
        this.lastOrders.set(unit.id, { order: pending.order, type: "move", points: [to] });
        this.answers.time(pending);
        // The goals are random, so it is no news that some cannot be reached.
        this.answers.excuse(pending);
      }
      await new Promise((resolve) => setTimeout(resolve, BATCH_PAUSE_MS));
    }
  }

  /** The units that a new order is for; none, and the player is told why, if it cannot be given. */
  private takeSelection(): NavUnit[] {
    const { units } = this.view.selection;
    if (!this.isConnected()) return [];
    if (units.length === 0) this.view.tell("Select some units first");
    else this.ordersGiven++;
    return units;
  }

  private isConnected(): boolean {
    const isConnected = this.view.nav.status === "connected";
    if (!isConnected) this.view.tell("Not connected, so the order was not sent");
    return isConnected;
  }

  private give(
    units: NavUnit[],
    shift: boolean,
    told: PlannedOrder,
    send: (ids: number[], queue: boolean) => PendingOrder,
  ): void {
    const [queueing, takingOver]: number[][] = [[], []];
    for (const unit of units) (this.mayQueue(unit, shift) ? queueing : takingOver).push(unit.id);
    for (const ids of [queueing, takingOver]) {
      if (ids.length === 0) continue;
      const pending = send(ids, ids === queueing);
      const last = { ...told, order: pending.order };
      // An order that waits its turn is answered only then, which says nothing about the server.
      if (ids === takingOver || !ids.some((id) => this.lastOrders.has(id))) this.answers.time(pending);
      for (const id of ids) this.lastOrders.set(id, last);
    }
  }

  /** Behind an order that never ends, a queued one would never run. It takes over instead. */
  private mayQueue(unit: NavUnit, shift: boolean): boolean {
    const type = this.lastOrders.get(unit.id)?.type;
    return (shift || this.queues) && type !== "hold" && type !== "patrol" && type !== "follow";
  }

  private forget(outcomes: OrderOutcome[]): void {
    let fate: string | undefined;
    for (const { unit, order, outcome, reason } of outcomes) {
      const last = this.lastOrders.get(unit);
      if (last?.order !== order) continue;
      this.lastOrders.delete(unit);
      if (last.type === "follow" && outcome === "cancelled") fate = reason ? "out of sight" : "gone";
    }
    if (fate) this.view.tell(`The unit that was being followed is ${fate}`);
  }

  /** Orders from before a reload or a restart are known only to the server. */
  private learn(ids: number[]): void {
    for (const id of ids) {
      if (this.lastOrders.get(id)?.order !== undefined) continue;
      const last = this.view.nav.plans.get(id)?.orders.at(-1);
      if (last) this.lastOrders.set(id, last);
      else this.lastOrders.delete(id);
    }
  }

  private mark(at: Point, kind: Marker["kind"]): void {
    const { nav, selection } = this.view;
    if (nav.status === "connected" && selection.ids.size > 0) this.view.mark(at, kind);
  }

  private openCellNear(unit: NavUnit): Point {
    const near = (value: number, limit: number): number => {
      const low = Math.max(0, value - SCATTER_CELLS);
      return Math.floor(low + Math.random() * (Math.min(limit, value + SCATTER_CELLS) - low)) + 0.5;
    };
    const { grid } = this.view.nav;
    for (let tries = 0; tries < SCATTER_TRIES; tries++) {
      const point = { x: near(unit.x, grid.width), y: near(unit.y, grid.height) };
      if (!grid.isBlocked(point.x, point.y)) return point;
    }
    return { x: unit.x, y: unit.y };
  }
}

/** Units by the square that their place is in, with squares as small as one batch of orders allows. */
function byPlace(units: NavUnit[], placeOf: (unit: NavUnit) => Point, side = 0.5): NavUnit[][] {
  const squares = new Map<string, NavUnit[]>();
  for (const unit of units) {
    const { x, y } = placeOf(unit);
    const key = `${Math.floor(x / side)} ${Math.floor(y / side)}`;
    if (!squares.get(key)?.push(unit)) squares.set(key, [unit]);
  }
  return squares.size <= ORDERS_AT_ONCE ? [...squares.values()] : byPlace(units, placeOf, 2 * side);
}
