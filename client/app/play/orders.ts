import { areEnemies } from "../../../shared/alliances.js";
import { MAX_PATROL_POINTS } from "../../../shared/commands/orders.js";
import type { Formation, NavClient, NavUnit, Point } from "../../index.js";
import { centroid, distance } from "../geometry.js";
import type { Aim } from "../tool.js";
import type { Marker, View } from "../view.js";
import { Answers } from "./answers.js";
import { ORDERS_AT_ONCE, type Order, Queues } from "./queues.js";

/** Scattered units go at most this far, so that on a huge map they stay in sight. */
const SCATTER_CELLS = 120;
const SCATTER_TRIES = 50;
const FORMATIONS = [undefined, "box", "line", "column", "keep"] as const;

/** Gives the selection its orders. `shift` asks to queue one, as the Queue button does. */
export class Orders {
  readonly answers: Answers;
  /** Stands in for Shift, which a touch screen lacks. */
  queues = false;
  formation: Formation | undefined;
  private readonly given: Queues;

  constructor(private readonly view: View<NavClient>) {
    this.answers = new Answers(view);
    this.given = new Queues(view.nav, this.answers);
  }

  /** The units that the selection follows. */
  get leaders(): NavUnit[] {
    const { nav, selection } = this.view;
    const targets = new Set([...selection.ids].map((id) => this.given.of(id).endless?.target));
    return [...targets].flatMap((id) => (id !== undefined && nav.units.get(id)) || []);
  }

  isQueueing(shift: boolean): boolean {
    return shift || this.queues;
  }

  nextFormation(): void {
    this.formation = FORMATIONS[(FORMATIONS.indexOf(this.formation) + 1) % FORMATIONS.length];
  }

  /** The plain order: follow another player's unit, or else walk to the point. */
  sendTo({ at, slack, shift }: Aim, options: Pick<Order, "predict"> = {}): void {
    const { selection } = this.view;
    const unit = selection.unitAt(at, slack);
    // An order beside a stranger is a move, so only a direct hit begins to follow one.
    const isHit = unit && (distance(unit, at) <= unit.radius || this.leaders.includes(unit));
    if (isHit && !selection.mayPick(unit)) {
      this.follow(unit, shift);
      return;
    }
    // One unit has no shape to keep, and a move in formation is not predicted.
    const formation = options.predict ? undefined : this.formation;
    this.giveAll(this.takeSelection(), shift, { type: "move", points: [at], formation, ...options });
    this.mark(at, "move");
  }

  follow(target: NavUnit, shift: boolean): void {
    const followers = this.takeSelection().filter((unit) => unit !== target);
    this.giveAll(followers, shift, { type: "follow", points: [], target: target.id });
    const { alliances } = this.view.nav;
    this.mark(target, followers.some((unit) => areEnemies(alliances, unit, target)) ? "chase" : "follow");
  }

  /**
   * Each unit walks to and fro between a point and its post: where it stands, or where its queue ends. Queued behind a
   * patrol, the point becomes that patrol's last before the post.
   */
  patrol(to: Point, shift: boolean): void {
    const queueOf = ({ id }: NavUnit) => (this.isQueueing(shift) ? this.given.of(id) : undefined);
    const postOf = (unit: NavUnit): Point => queueOf(unit)?.finite.at(-1)?.points[0] ?? unit;
    const orders = new Map<number, Order>();
    const beginners: NavUnit[] = [];
    for (const unit of this.takeSelection()) {
      const last = queueOf(unit)?.endless;
      if (last?.type !== "patrol") beginners.push(unit);
      else if (last.points.length >= MAX_PATROL_POINTS)
        this.view.tell(`A patrol has at most ${MAX_PATROL_POINTS} points`);
      else orders.set(unit.id, { type: "patrol", points: last.points.toSpliced(-1, 0, to) });
    }
    for (const units of byPlace(beginners, postOf)) {
      const points = [to, centroid(units.map(postOf))];
      for (const { id } of units) orders.set(id, { type: "patrol", points });
    }
    this.give(orders, shift);
    this.mark(to, "patrol");
  }

  hold(shift: boolean): void {
    this.giveAll(this.takeSelection(), shift, { type: "hold", points: [] });
  }

  async stop(): Promise<void> {
    const ids = this.takeSelection().map(({ id }) => id);
    for (const id of ids) this.given.forget(id);
    const reply = await this.view.nav.stop(ids);
    if (!reply.ok) this.view.tell(reply.reason);
  }

  steer({ id }: NavUnit, direction: Point): void {
    this.given.forget(id);
    this.view.nav.steer(id, direction);
  }

  /** Ends a unit's steering, but no order that it has had since. */
  letGo({ id }: NavUnit): void {
    if (!this.given.has(id)) void this.view.nav.stop([id]);
  }

  /** Sends each selected unit, or each of the player's if none is selected, to a random place of its own. */
  scatter(): void {
    if (!this.isConnected()) return;
    const orderFor = (unit: NavUnit): Order => ({
      type: "move",
      points: [this.openCellNear(unit)],
      isRandom: true,
    });
    this.given.replace(new Map(this.view.selection.unitsOrAll.map((unit) => [unit.id, orderFor(unit)])));
  }

  /** The units that a new order is for; none, and the player is told why, if it cannot be given. */
  private takeSelection(): NavUnit[] {
    const { units } = this.view.selection;
    if (!this.isConnected()) return [];
    if (units.length === 0) this.view.tell("Select some units first");
    return units;
  }

  private isConnected(): boolean {
    const isConnected = this.view.nav.status === "connected";
    if (!isConnected) this.view.tell("Not connected, so the order was not sent");
    return isConnected;
  }

  private giveAll(units: NavUnit[], shift: boolean, order: Order): void {
    this.give(new Map(units.map(({ id }) => [id, order])), shift);
  }

  private give(orders: Map<number, Order>, shift: boolean): void {
    if (this.isQueueing(shift)) this.given.append(orders);
    else this.given.replace(orders);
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
