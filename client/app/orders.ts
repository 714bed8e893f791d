import type { NavClient, NavUnit, OrderOutcome, Outcome, PendingOrder, Point } from "../index.js";
import { centroid } from "./geometry.js";
import type { Selection } from "./selection.js";

export const MARKER_MS = 700;
/** Scattered units go at most this far, so that on a huge map they stay in sight. */
const SCATTER_CELLS = 120;
const SCATTER_TRIES = 50;
/** Scattering is one order a unit; this pace stays within the room's default limit. */
const SCATTER_BATCH = 150;
const SCATTER_PAUSE_MS = 50;

const SETBACKS: Partial<Record<Outcome, string>> = {
  partial: "There is no way there: went as near as possible",
  unreachable: "There is no way there",
  stuck: "Stuck, and gave up",
  rejected: "The order was refused",
  failed: "The order failed",
};

/** A ripple where an order was given. */
export interface Marker {
  at: Point;
  kind: "move" | "follow" | "patrol" | "blocked";
  sinceMs: number;
}

/** Gives the selection its orders, and tells the player how they go. */
export class Orders {
  markers: Marker[] = [];
  /** From each order to its first answer; whoever plots them empties this. */
  readonly latenciesMs: number[] = [];
  private readonly sentAtMs = new Map<number, number>();
  /** A scatter's goals are random, so it is no news that some cannot be reached. */
  private readonly scatterOrders = new Set<number>();
  private ordersGiven = 0;

  constructor(
    private readonly nav: NavClient,
    private readonly selection: Selection,
    private readonly tell: (text: string) => void,
  ) {
    nav.on("started", (started) => {
      for (const { order } of started) this.noteAnswer(order);
    });
    nav.on("outcomes", (outcomes) => this.report(outcomes));
  }

  move(to: Point, queue: boolean): void {
    this.give((ids) => this.nav.move(ids, to, { queue }), queue, "move", to);
  }

  follow(target: NavUnit, queue: boolean): void {
    const followers = (ids: number[]): number[] => ids.filter((id) => id !== target.id);
    this.give((ids) => this.nav.follow(followers(ids), target.id, { queue }), queue, "follow", target);
  }

  /** Walks to and fro between a point and where the selection stands. */
  patrol(to: Point, queue: boolean): void {
    this.give(
      (ids) => this.nav.patrol(ids, [to, centroid(this.selection.units)], { queue }),
      queue,
      "patrol",
      to,
    );
  }

  hold(queue: boolean): void {
    this.give((ids) => this.nav.hold(ids, { queue }), queue);
  }

  async stop(): Promise<void> {
    this.ordersGiven++;
    const reply = await this.nav.stop(this.selectedIds());
    if (!reply.ok) this.tell(reply.reason);
  }

  /** Sends each selected unit, or each of the player's if none is selected, to a random place of its own. */
  async scatter(): Promise<void> {
    const turn = ++this.ordersGiven;
    const units = this.selection.ids.size > 0 ? this.selection.units : this.selection.ownUnits;
    while (units.length > 0 && turn === this.ordersGiven) {
      for (const unit of units.splice(0, SCATTER_BATCH)) {
        const pending = this.nav.move([unit.id], this.openCellNear(unit));
        this.time(pending);
        this.scatterOrders.add(pending.order);
        pending.then(() => this.scatterOrders.delete(pending.order));
      }
      await new Promise((resolve) => setTimeout(resolve, SCATTER_PAUSE_MS));
    }
  }

  private selectedIds(): number[] {
    if (this.selection.ids.size === 0) this.tell("Select some units first");
    return [...this.selection.ids];
  }

  private give(
    send: (ids: number[]) => PendingOrder,
    queued: boolean,
    kind?: Marker["kind"],
    at?: Point,
  ): void {
    const ids = this.selectedIds();
    if (ids.length === 0) return;
    this.ordersGiven++;
    const pending = send(ids);
    // A queued order is answered only when its turn comes, which says nothing about the server.
    if (!queued) this.time(pending);
    if (!kind || !at) return;
    const sinceMs = performance.now();
    this.markers = this.markers.filter((marker) => sinceMs - marker.sinceMs < MARKER_MS);
    this.markers.push({ at, kind: this.nav.grid.isBlocked(at.x, at.y) ? "blocked" : kind, sinceMs });
  }

  private time({ order }: PendingOrder): void {
    this.sentAtMs.set(order, performance.now());
  }

  private noteAnswer(order: number): void {
    const sentAtMs = this.sentAtMs.get(order);
    if (sentAtMs === undefined) return;
    this.sentAtMs.delete(order);
    this.latenciesMs.push(performance.now() - sentAtMs);
  }

  private report(outcomes: OrderOutcome[]): void {
    const texts = new Set<string>();
    for (const { order, outcome, reason } of outcomes) {
      this.noteAnswer(order);
      const setback = SETBACKS[outcome];
      if (!setback || (outcome === "partial" && this.scatterOrders.has(order))) continue;
      texts.add(reason ? `${setback}: ${reason}` : setback);
    }
    for (const text of texts) this.tell(text);
  }

  private openCellNear(unit: NavUnit): Point {
    const near = (value: number, limit: number): number => {
      const low = Math.max(0, value - SCATTER_CELLS);
      return Math.floor(low + Math.random() * (Math.min(limit, value + SCATTER_CELLS) - low)) + 0.5;
    };
    const { grid } = this.nav;
    for (let tries = 0; tries < SCATTER_TRIES; tries++) {
      const point = { x: near(unit.x, grid.width), y: near(unit.y, grid.height) };
      if (!grid.isBlocked(point.x, point.y)) return point;
    }
    return unit;
  }
}
