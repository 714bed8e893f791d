import type { OrderOutcome } from "../../shared/outcomes.js";
import type { ServerMessages } from "../../shared/protocol.js";
import type { Emitter } from "../emitter.js";
import type { NavEvents, PendingOrder, Reply } from "../types.js";
import type { Connection, Outgoing } from "./connection.js";

interface OpenOrder {
  waitingFor: Set<number>;
  outcomes: OrderOutcome[];
  resolve(outcomes: OrderOutcome[]): void;
}

/** Why a request has no answer. */
interface Refusal {
  outcome: "rejected" | "failed";
  reason: string;
}

/**
 * Numbers what is sent, and matches the answers to it. Every promise settles, also across reconnections: the server
 * repeats the answers that were lost on their way out, and lists its open orders, which shows what was lost on
 * the way in.
 */
export class Requests {
  // A reloaded page is sent the outcomes that the old page missed, so their numbers must not meet.
  private readonly baseNumber = Math.floor(Math.random() * 2 ** 30);
  private lastNumber = this.baseNumber;
  private readonly orders = new Map<number, OpenOrder>();
  private readonly requests = new Map<number, (answer: object) => void>();
  /** What the server is told again after a reconnection, as it may never have arrived. */
  private readonly subscriptions = new Map<keyof Outgoing, { order: number }>();
  private openAtDrop: number[] = [];
  /** The number of the latest `nav:list-orders`. */
  private listing = 0;

  /** `afterEdits` runs its work once the grid shows every edit that has arrived. */
  constructor(
    private readonly connection: Connection,
    private readonly events: Emitter<NavEvents>,
    afterEdits: (work: () => void) => void,
  ) {
    connection.onMessage("nav:started", (started) => events.emit("started", started));
    connection.onMessage("nav:outcomes", (outcomes) => this.record(outcomes));
    connection.onMessage("nav:done", (done) => afterEdits(() => this.answer(done.order, done)));
    connection.onMessage("nav:previewed", (walk) => this.answer(walk.order as number, walk));
    connection.onMessage("nav:reached", (cells) => this.answer(cells.order as number, cells));
    connection.onMessage("nav:no-way", (units) => events.emit("noWay", units));
    connection.onMessage("nav:error", ({ order, reason }) => this.refused(order, reason));
    connection.onMessage("nav:orders", ({ open, order }) => {
      // A list from before the last drop lacks the orders that were given since.
      if (order !== this.listing) return;
      const known = new Set(open);
      const lost = this.openAtDrop.splice(0).filter((number) => !known.has(number));
      // The reply to one of them may still be waiting behind an edit.
      afterEdits(() => this.fail(lost, "Lost when the connection dropped"));
    });
    connection.on("drop", () => {
      this.openAtDrop = this.openNumbers();
    });
    connection.on("reconnect", () => {
      for (const [type, message] of this.subscriptions) connection.send(type, message);
      this.listing = ++this.lastNumber;
      connection.send("nav:list-orders", { order: this.listing });
    });
    connection.on("close", (reason) => this.fail(this.openNumbers(), reason));
  }

  order(type: keyof Outgoing, units: number[], fields: object): PendingOrder {
    const order = ++this.lastNumber;
    const promise = new Promise<OrderOutcome[]>((resolve) => {
      if (units.length === 0) resolve([]);
      else this.orders.set(order, { waitingFor: new Set(units), outcomes: [], resolve });
    });
    if (units.length > 0) this.send(type, { ...fields, units }, order);
    return Object.assign(promise, { order });
  }

  /** Sends a message that is answered by one of the type `Answer`. */
  ask<Answer extends keyof ServerMessages>(
    type: keyof Outgoing,
    fields: object,
  ): Promise<ServerMessages[Answer] | Refusal> {
    const order = ++this.lastNumber;
    this.send(type, fields, order);
    return new Promise((resolve) => this.requests.set(order, resolve as (answer: object) => void));
  }

  async request(type: keyof Outgoing, fields: object): Promise<Reply> {
    const answer = await this.ask<"nav:done">(type, fields);
    return "reason" in answer ? { ok: false, reason: answer.reason } : { ok: true };
  }

  /** Sends a setting that replaces the last one of its type. */
  subscribe(type: keyof Outgoing, fields: object): void {
    const message = { ...fields, order: ++this.lastNumber };
    this.subscriptions.set(type, message);
    this.connection.send(type, message);
  }

  private send(type: keyof Outgoing, fields: object, order: number): void {
    const given = Object.entries(fields).filter(([, value]) => value !== null && value !== undefined);
    if (this.connection.send(type, { ...Object.fromEntries(given), order })) return;
    // Later, so that the caller knows the order's number by the time a listener hears of it.
    queueMicrotask(() => this.fail([order], "Not connected"));
  }

  private openNumbers(): number[] {
    return [...this.orders.keys(), ...this.requests.keys()];
  }

  private record(outcomes: OrderOutcome[]): void {
    const news = outcomes.filter((outcome) => this.settle(outcome));
    if (news.length > 0) this.events.emit("outcomes", news);
  }

  /** Returns false for a repeat. Of an order that was not numbered here, that cannot be known. */
  private settle(outcome: OrderOutcome): boolean {
    const { order, unit } = outcome;
    const open = this.orders.get(order);
    if (!open?.waitingFor.delete(unit)) return !(order > this.baseNumber && order <= this.lastNumber);
    open.outcomes.push(outcome);
    if (open.waitingFor.size === 0) {
      this.orders.delete(order);
      open.resolve(open.outcomes);
    }
    return true;
  }

  private answer(order: number, answer: object): void {
    this.requests.get(order)?.(answer);
    this.requests.delete(order);
  }

  private refused(order: number | undefined, reason: string): void {
    const subscription = [...this.subscriptions].find(([, message]) => message.order === order);
    if (subscription) this.subscriptions.delete(subscription[0]);
    // Neither has a promise that could tell the game.
    if (subscription || order === undefined) console.warn(`gridmarch: ${reason}`);
    else this.abandon(order, "rejected", reason);
  }

  private fail(orders: number[], reason: string): void {
    for (const order of orders) this.abandon(order, "failed", reason);
  }

  /** Ends an order or a request that the server will say no more about. */
  private abandon(order: number, outcome: Refusal["outcome"], reason: string): void {
    this.answer(order, { outcome, reason });
    const units = this.orders.get(order)?.waitingFor;
    if (units) this.record([...units].map((unit) => ({ unit, order, outcome, reason })));
  }
}
