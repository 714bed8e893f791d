import type { NavClient, OrderOutcome, Outcome, PendingOrder, UnitOrder } from "../../index.js";
import type { View } from "../view.js";
import type { Order } from "./queues.js";

const NO_WAY = "There is no way there";
const SETBACKS: Partial<Record<Outcome, string>> = {
  unreachable: NO_WAY,
  stuck: "Stuck, and gave up",
  rejected: "The order was refused",
  failed: "The order failed",
};

interface OpenOrder {
  /** Its falling short needs no word. */
  isExcused: boolean;
  /** The units whose paths do not reach its goal. */
  withoutWay: Set<number>;
}

/** Tells the player how orders go, and times the server's first answer to each. */
export class Answers {
  /** Whoever plots them empties this. */
  readonly latenciesMs: number[] = [];
  private readonly sentAtMs = new Map<number, number>();
  /** Those that this page has sent, by number. */
  private readonly open = new Map<number, OpenOrder>();

  constructor(private readonly view: View<NavClient>) {
    const { nav } = view;
    nav.on("noWay", (orders) => this.warn(orders));
    nav.on("started", (started) => {
      for (const { order } of started) this.noteAnswer(order);
    });
    nav.on("outcomes", (outcomes) => this.report(outcomes));
    // An outage is no measure of the server.
    nav.on("status", () => this.sentAtMs.clear());
  }

  sent(pending: PendingOrder, { isRandom = false }: Order, isBehind: boolean): void {
    // An order that waits its turn is answered only then, which says nothing about the server.
    if (!isBehind) this.sentAtMs.set(pending.order, performance.now());
    this.open.set(pending.order, { isExcused: isRandom, withoutWay: new Set() });
    pending.then(() => this.open.delete(pending.order));
  }

  ended({ type }: Order, { outcome, reason }: OrderOutcome): void {
    if (type === "follow" && outcome === "cancelled")
      this.view.tell(`The unit that was being followed is ${reason ? "out of sight" : "gone"}`);
  }

  private warn(orders: UnitOrder[]): void {
    for (const { order, unit } of orders) this.open.get(order)?.withoutWay.add(unit);
    if (orders.some(({ order }) => !this.open.get(order)?.isExcused)) this.view.tell(NO_WAY);
  }

  private noteAnswer(order: number): void {
    const sentAtMs = this.sentAtMs.get(order);
    if (sentAtMs === undefined) return;
    this.sentAtMs.delete(order);
    this.latenciesMs.push(performance.now() - sentAtMs);
  }

  private report(outcomes: OrderOutcome[]): void {
    // The helper fails every open order as its connection ends, but the server may well go on with them.
    if (this.view.nav.status === "closed") return;
    const texts = new Set<string>();
    for (const { unit, order, outcome, reason } of outcomes) {
      // `failed` may come from the helper itself, without a word from the server.
      if (outcome === "failed") this.sentAtMs.delete(order);
      this.noteAnswer(order);
      const setback = outcome === "partial" ? this.whyShort({ unit, order }) : SETBACKS[outcome];
      if (setback) texts.add(reason ? `${setback}: ${reason}` : setback);
    }
    for (const text of texts) this.view.tell(text);
  }

  /** A move that had a way to its goal falls short only if a unit holds the goal. */
  private whyShort({ unit, order }: UnitOrder): string | undefined {
    const open = this.open.get(order);
    // It was given before a reload, so its warning may have been missed.
    if (!open) return "Went as near as possible";
    if (open.isExcused) return undefined;
    return open.withoutWay.has(unit)
      ? `${NO_WAY}: went as near as possible`
      : "Another unit holds that spot: stopped beside it";
  }
}
