import type { OrderOutcome, Outcome } from "../shared/outcomes.js";
import type { PendingOrder, Reply } from "./types.js";

interface OpenOrder {
  waitingFor: Set<number>;
  outcomes: OrderOutcome[];
  resolve(outcomes: OrderOutcome[]): void;
}

/** The orders and requests that await an answer. */
export class Ledger {
  // A reloaded page is sent the outcomes that the old page missed, so their numbers must not meet.
  private lastNumber = Math.floor(Math.random() * 2 ** 30);
  private readonly orders = new Map<number, OpenOrder>();
  private readonly requests = new Map<number, (reply: Reply) => void>();

  constructor(private readonly onOutcomes: (outcomes: OrderOutcome[]) => void) {}

  get openNumbers(): number[] {
    return [...this.orders.keys(), ...this.requests.keys()];
  }

  openOrder(units: number[]): PendingOrder {
    const order = ++this.lastNumber;
    const promise = new Promise<OrderOutcome[]>((resolve) => {
      if (units.length === 0) resolve([]);
      else this.orders.set(order, { waitingFor: new Set(units), outcomes: [], resolve });
    });
    return Object.assign(promise, { order });
  }

  openRequest(): { order: number; reply: Promise<Reply> } {
    const order = ++this.lastNumber;
    return { order, reply: new Promise((resolve) => this.requests.set(order, resolve)) };
  }

  record(outcomes: OrderOutcome[]): void {
    for (const outcome of outcomes) {
      const open = this.orders.get(outcome.order);
      if (!open?.waitingFor.delete(outcome.unit)) continue;
      open.outcomes.push(outcome);
      if (open.waitingFor.size > 0) continue;
      this.orders.delete(outcome.order);
      open.resolve(open.outcomes);
    }
    this.onOutcomes(outcomes);
  }

  reply(order: number, reply: Reply): void {
    this.requests.get(order)?.(reply);
    this.requests.delete(order);
  }

  /** Ends an order or a request that the server will say no more about. */
  abandon(order: number, outcome: Outcome, reason: string): void {
    this.reply(order, { ok: false, reason });
    const units = this.orders.get(order)?.waitingFor;
    if (units) this.record([...units].map((unit) => ({ unit, order, outcome, reason })));
  }
}
