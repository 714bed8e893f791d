import { Tally } from "../clients/orders.js";
import { Distribution } from "./distribution.js";

const HARMLESS_LAG_MS = 25;
/** Of a phase's orders. One that is superseded is answered without a search, which flatters a slow server. */
export const NEGLIGIBLE_SHARE = 0.01;
/** Of a phase's length. */
const NEGLIGIBLE_SLOWDOWN = 0.05;

/** What running totals rose by over a stretch of a run. */
export interface Gauges {
  seconds: number;
  bytesByClient: number[];
  /** Of the generator's thread. */
  busyShare: number;
  /** Of the slowest room: how fast its ticks arrived, and how far they fell behind the clock. */
  ticksPerSecond: number;
  behindMs: number;
}

/** What counts as keeping up. */
export interface Standard {
  latencyMs: number;
  refusedShare: number;
}

export const SHORTFALLS = {
  refused: "orders were refused",
  generator: "the generator could not keep up",
  slowTicks: "ticks fell behind",
  superseded: "units got new orders before their paths: try more --units",
};

/** A stretch of a run at one rate. */
export class Phase {
  readonly startAt = performance.now();
  readonly orders = new Tally();
  /** How late the generator sent each order. */
  readonly lag = new Distribution();
  readonly roundTrips = new Distribution();
  /** The time between one tick's arrival and the next. */
  readonly silences = new Distribution();
  gauges: Gauges = { seconds: 0, bytesByClient: [], busyShare: 0, ticksPerSecond: 0, behindMs: 0 };
  unsent = 0;
  /** Once it is judged: why the server did not keep up, or null if it did. */
  shortfall: string | null | undefined;

  // From the server's reports.
  readonly ticks = new Distribution();
  /** Each second's longest time between two ticks. */
  readonly tickGaps = new Distribution();
  readonly pathTimes = {
    waiting: new Distribution(),
    searching: new Distribution(),
    waitingForTick: new Distribution(),
  };
  readonly serverBusyShares: number[] = [];
  readonly missingCores: number[] = [];
  peakQueueDepth = 0;
  peakMemoryBytes = 0;

  constructor(
    readonly name: string,
    readonly rate: number,
  ) {}

  /** Whether orders were left unsent, or sent so late that it accounts for much of their latency. */
  get generatorLimited(): boolean {
    return this.unsent > 0 || this.lag.p99 > Math.max(HARMLESS_LAG_MS, this.orders.latency.p99 / 3);
  }

  /** Call once its orders have had time for their answers. */
  judge(standard: Standard): string | null {
    this.shortfall = this.findShortfall(standard);
    return this.shortfall;
  }

  private findShortfall({ latencyMs, refusedShare }: Standard): string | null {
    const { sent, rejected, failed, superseded, lost } = this.orders.counts;
    const { seconds, behindMs } = this.gauges;
    const isLate = this.orders.latency.p99 > latencyMs;
    if (rejected + failed > sent * refusedShare) return SHORTFALLS.refused;
    if (this.unsent > 0 || (isLate && this.generatorLimited)) return SHORTFALLS.generator;
    if (isLate) return `latency p99 passed ${latencyMs} ms`;
    if (lost > 0) return "orders were lost";
    if (behindMs > Math.max(latencyMs, seconds * 1000 * NEGLIGIBLE_SLOWDOWN)) return SHORTFALLS.slowTicks;
    return superseded > sent * NEGLIGIBLE_SHARE ? SHORTFALLS.superseded : null;
  }
}
