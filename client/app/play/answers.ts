import type { OrderOutcome, Outcome, PendingOrder, UnitOrder } from "../../index.js";
import type { View } from "../view.js";

const NO_WAY = "There is no way there";
const SETBACKS: Partial<Record<Outcome, string>> = {
  partial: `${NO_WAY}: went as near as possible`,
  unreachable: NO_WAY,
  stuck: "Stuck, and gave up",
  rejected: "The order was refused",
  failed: "The order failed",
};

/** Tells the player how orders go, and times the server's first answer to each. */
export class Answers {
  /** Whoever plots them empties this. */
  readonly latenciesMs: number[] = [];
  private readonly sentAtMs = new Map<number, number>();
  /** Orders whose falling short needs no word. */
  private readonly excused = new Set<number>();

  constructor(private readonly view: View) {
    const { nav } = view;
    nav.on("noWay", (orders) => this.warn(orders));
    nav.on("started", (started) => {
      for (const { order } of started) this.noteAnswer(order);
    });
    nav.on("outcomes", (outcomes) => this.report(outcomes));
    // An outage is no measure of the server.
    nav.on("status", () => this.sentAtMs.clear());
  }

  time({ order }: PendingOrder): void {
    this.sentAtMs.set(order, performance.now());
  }

  excuse(pending: PendingOrder): void {
    this.excused.add(pending.order);
    pending.then(() => this.excused.delete(pending.order));
  }

  private warn(orders: UnitOrder[]): void {
    if (orders.some(({ order }) => !this.excused.has(order))) this.view.tell(NO_WAY);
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
      // `failed` may come from the helper itself, without a word from the server.
      if (outcome === "failed") this.sentAtMs.delete(order);
      this.noteAnswer(order);
      const setback = SETBACKS[outcome];
      if (!setback || (outcome === "partial" && this.excused.has(order))) continue;
      texts.add(reason ? `${setback}: ${reason}` : setback);
    }
    for (const text of texts) this.view.tell(text);
  }
}
