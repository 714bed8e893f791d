import type { OrderOutcome, UnitOrder } from "../../../shared/outcomes.js";
import type { SteerReceipt } from "../../../shared/protocol.js";
import { Distribution } from "../measure/distribution.js";

export interface OrderCounts {
  sent: number;
  /** Includes the three kinds that follow, which were answered without a path. */
  answered: number;
  rejected: number;
  failed: number;
  superseded: number;
  lost: number;
}

type Setback = "rejected" | "failed" | "superseded";

const MAX_REASONS = 20;

/** How often the server gave each reason for a refusal. */
export class Reasons {
  readonly counts = new Map<string, number>();

  get commonest(): string | undefined {
    return [...this.counts].sort(([, a], [, b]) => b - a)[0]?.[0];
  }

  add(reason: string): void {
    const key = this.counts.has(reason) || this.counts.size < MAX_REASONS ? reason : "other reasons";
    this.counts.set(key, (this.counts.get(key) ?? 0) + 1);
  }
}

/** What became of a set of orders. */
export class Tally {
  readonly latency = new Distribution();
  readonly reasons = new Reasons();
  private readonly sums = { sent: 0, answered: 0, rejected: 0, failed: 0, superseded: 0 };

  /** Whatever is unanswered counts as lost, so read this once the wait for answers is over. */
  get counts(): OrderCounts {
    return { ...this.sums, lost: this.sums.sent - this.sums.answered };
  }

  countSent(): void {
    this.sums.sent++;
  }

  countAnswer(latencyMs: number, setback: Setback | undefined, reason?: string): void {
    this.sums.answered++;
    if (setback) this.sums[setback]++;
    if (reason !== undefined) this.reasons.add(reason);
    this.latency.add(latencyMs);
  }

  clear(): void {
    this.latency.clear();
    Object.assign(this.sums, { sent: 0, answered: 0, rejected: 0, failed: 0, superseded: 0 });
  }
}

interface OpenOrder {
  dueAt: number;
  tallies: Tally[];
  /** The units that have had no answer yet. */
  units: Set<number>;
  setback?: Setback;
  reason?: string;
}

export interface AnswerListener {
  searched(): void;
  refused(reason: string): void;
}

/** One client's unanswered orders. A group's order is answered when its last unit is. */
export class OrderBook {
  private readonly open = new Map<number, OpenOrder>();

  constructor(private readonly listener: AnswerListener) {}

  get size(): number {
    return this.open.size;
  }

  add(order: number, units: number[], dueAt: number, tallies: Tally[]): void {
    this.open.set(order, { dueAt, tallies, units: new Set(units) });
    for (const tally of tallies) tally.countSent();
  }

  /** Takes entries of `nav:started` or `nav:outcomes`. Only a unit's first answer to an order counts. */
  answer(answers: (UnitOrder & Partial<OrderOutcome>)[], now: number): void {
    for (const { unit, order, outcome, reason } of answers) {
      const entry = this.open.get(order);
      if (!entry?.units.delete(unit)) continue;
      if (outcome === "rejected" || outcome === "failed") {
        entry.setback = outcome;
        entry.reason = String(reason);
        this.listener.refused(entry.reason);
      } else if (outcome === "superseded" || outcome === "cancelled") entry.setback ??= "superseded";
      else this.listener.searched();
      if (entry.units.size === 0) this.settle(order, now);
    }
  }

  /** For a book of steering inputs: a receipt answers every input up to its own. */
  receive({ input }: SteerReceipt, now: number): void {
    for (const number of this.open.keys()) {
      if (number > input) break;
      this.settle(number, now);
    }
  }

  /** Takes a `nav:error` or a `nav:steer-refused`. */
  refuse(order: number, reason: string, now: number): void {
    const entry = this.open.get(order);
    if (!entry) return;
    entry.setback = "rejected";
    entry.reason = reason;
    this.settle(order, now);
  }

  private settle(order: number, now: number): void {
    const { dueAt, tallies, setback, reason } = this.open.get(order) as OpenOrder;
    this.open.delete(order);
    for (const tally of tallies) tally.countAnswer(now - dueAt, setback, reason);
  }
}
