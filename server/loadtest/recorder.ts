import type { RoomStats } from "../../shared/protocol.js";
import { type AuditLog, Findings } from "./audit.js";
import { Distribution, rounded } from "./distribution.js";
import { type AnswerListener, Tally } from "./orders.js";
import type { RampResult, TimelinePoint } from "./report.js";

const HARMLESS_LAG_MS = 25;
const MAX_REASONS = 20;

/** A stretch of a run at one rate. */
export class Phase {
  readonly orders = new Tally();
  readonly ticks = new Distribution();
  /** How late the generator sent each order. */
  readonly lag = new Distribution();
  unsent = 0;
  peakMemoryBytes = 0;

  constructor(
    readonly name: string,
    readonly rate: number,
  ) {}

  /** Whether orders were left unsent, or sent so late that it accounts for much of their latency. */
  get generatorLimited(): boolean {
    const lagMs = this.lag.percentiles().p99 ?? 0;
    return (
      this.unsent > 0 || lagMs > Math.max(HARMLESS_LAG_MS, (this.orders.latency.percentiles().p99 ?? 0) / 3)
    );
  }
}

/** Everything that a run measures. */
export class Recorder implements AnswerListener {
  readonly whole = new Phase("whole run", 0);
  readonly phases: Phase[] = [];
  readonly thisSecond = new Phase("this second", 0);
  readonly flooder = new Tally();
  readonly timeline: TimelinePoint[] = [];
  readonly pathTimes = {
    waiting: new Distribution(),
    searching: new Distribution(),
    waitingForTick: new Distribution(),
  };
  readonly audit: AuditLog = { walls: new Findings(), disagreements: new Findings(), checked: 0 };
  readonly failedJoins = new Findings();
  readonly refusals = new Map<string, number>();
  ramp: RampResult | undefined;
  joined = 0;
  edits = 0;
  paths = 0;
  workers: number | null = null;
  private queueDepth: number | null = null;
  private memoryBytes: number | null = null;
  private lastSample = { seconds: 0, bytesPerClient: 0 };

  /** Where a measurement made now counts. */
  get current(): Phase[] {
    return [this.whole, this.thisSecond, ...this.phases.slice(-1)];
  }

  searched(): void {
    this.paths++;
  }

  refused(reason: string): void {
    const key = this.refusals.has(reason) || this.refusals.size < MAX_REASONS ? reason : "other reasons";
    this.refusals.set(key, (this.refusals.get(key) ?? 0) + 1);
  }

  addStats(stats: RoomStats): void {
    for (const phase of this.current) {
      for (const ms of stats.tickMs) phase.ticks.add(ms);
      phase.peakMemoryBytes = Math.max(phase.peakMemoryBytes, stats.memoryBytes);
    }
    for (const ms of stats.waitMs) this.pathTimes.waiting.add(ms);
    for (const ms of stats.searchMs) this.pathTimes.searching.add(ms);
    for (const ms of stats.tickWaitMs) this.pathTimes.waitingForTick.add(ms);
    this.workers = stats.workers;
    this.queueDepth = stats.queueDepth;
    this.memoryBytes = stats.memoryBytes;
  }

  /** Closes a point of the timeline. Both arguments count from the start of the run. */
  sample(seconds: number, bytesPerClient: number): TimelinePoint {
    const { orders, ticks, lag } = this.thisSecond;
    const perSecond = (count: number): number => rounded(count / (seconds - this.lastSample.seconds));
    const latency = orders.latency.percentiles();
    const tick = ticks.percentiles();
    const point = {
      seconds: rounded(seconds, 2),
      sentPerSecond: perSecond(orders.counts.sent),
      answeredPerSecond: perSecond(orders.counts.answered),
      rejectedPerSecond: perSecond(orders.counts.rejected),
      latencyP50Ms: latency.p50,
      latencyP99Ms: latency.p99,
      tickP50Ms: tick.p50,
      tickMaxMs: tick.max,
      bytesPerClientPerSecond: perSecond(bytesPerClient - this.lastSample.bytesPerClient),
      queueDepth: this.queueDepth,
      memoryBytes: this.memoryBytes,
    };
    this.lastSample = { seconds, bytesPerClient };
    for (const measure of [orders, ticks, lag]) measure.clear();
    this.timeline.push(point);
    return point;
  }
}
