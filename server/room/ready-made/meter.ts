import type { Client } from "@colyseus/core";
import type { OrderOutcome } from "../../../shared/outcomes.js";
import type { SearchTiming } from "../../search/routes.js";
import { bytesSentTo } from "../guards/connection.js";
import type { RoomReport } from "../world-settings.js";

const MAX_SAMPLES = 100;

type Measured = Omit<RoomReport, "queueDepth" | "workers" | "units" | "clients" | "bytesSent">;

/** Whole microseconds are enough. */
const rounded = (ms: number): number => Math.round(ms * 1000) / 1000;

/** Gathers a room's figures between one report and the next. */
export class Meter {
  tickMs: number[] = [];
  refusals = 0;
  private since = performance.now();
  private outcomes: RoomReport["outcomes"] = {};
  private searches: (SearchTiming & { tickWaitMs: number })[] = [];
  private readonly bytesCounted = new WeakMap<Client, number>();

  countOutcome({ outcome }: OrderOutcome): void {
    this.outcomes[outcome] = (this.outcomes[outcome] ?? 0) + 1;
  }

  countSearch({ waitMs, searchMs, answeredAt }: SearchTiming): void {
    this.searches.push({ waitMs, searchMs, answeredAt, tickWaitMs: performance.now() - answeredAt });
  }

  /** Bytes sent to a client since this was last asked. */
  takeBytes(client: Client): number {
    const before = this.bytesCounted.get(client) ?? 0;
    const total = Math.max(before, bytesSentTo(client));
    this.bytesCounted.set(client, total);
    return total - before;
  }

  take(): Measured {
    const { tickMs, refusals, outcomes, searches, since } = this;
    const stride = Math.ceil(searches.length / MAX_SAMPLES);
    const sample = searches.filter((_, i) => i % stride === 0);
    this.since = performance.now();
    this.tickMs = [];
    this.refusals = 0;
    this.outcomes = {};
    this.searches = [];
    return {
      intervalMs: rounded(this.since - since),
      tickMs: tickMs.map(rounded),
      paths: searches.length,
      waitMs: sample.map(({ waitMs }) => rounded(waitMs)),
      searchMs: sample.map(({ searchMs }) => rounded(searchMs)),
      tickWaitMs: sample.map(({ tickWaitMs }) => rounded(tickWaitMs)),
      outcomes,
      refusals,
    };
  }
}
