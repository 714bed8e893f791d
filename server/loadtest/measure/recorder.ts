import type { RoomStats } from "../../../shared/protocol.js";
import { type AuditLog, Findings } from "../clients/audit.js";
import { type AnswerListener, Reasons, Tally } from "../clients/orders.js";
import type { RampResult, TimelinePoint } from "../report/report.js";
import { rounded } from "./distribution.js";
import { Phase } from "./phase.js";

/** Everything that a run measures. */
export class Recorder implements AnswerListener {
  readonly whole = new Phase("whole run", 0);
  readonly phases: Phase[] = [];
  readonly thisSecond = new Phase("this second", 0);
  readonly flooder = new Tally();
  /** Orders of the flood that the generator had no time for. */
  unsentFlood = 0;
  readonly timeline: TimelinePoint[] = [];
  readonly audit: AuditLog = { walls: new Findings(), disagreements: new Findings(), checked: 0 };
  readonly failedJoins = new Findings();
  readonly refusals = new Reasons();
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
    return this.phasesAt(Infinity);
  }

  searched(): void {
    this.paths++;
  }

  refused(reason: string): void {
    this.refusals.add(reason);
  }

  /** A report covers the second before it, which may span two phases. Its samples are in order of time. */
  addStats(stats: RoomStats): void {
    const beganAt = performance.now() - stats.intervalMs;
    const spread = (samples: number[], add: (phase: Phase, sample: number) => void): void => {
      for (const [index, sample] of samples.entries()) {
        const at = beganAt + (stats.intervalMs * (index + 0.5)) / samples.length;
        for (const phase of this.phasesAt(at)) add(phase, sample);
      }
    };
    spread(stats.waitMs, ({ pathTimes }, ms) => pathTimes.waiting.add(ms));
    spread(stats.searchMs, ({ pathTimes }, ms) => pathTimes.searching.add(ms));
    spread(stats.tickWaitMs, ({ pathTimes }, ms) => pathTimes.waitingForTick.add(ms));
    spread(stats.tickMs, (phase, ms) => {
      phase.ticks.add(ms);
      phase.peakMemoryBytes = Math.max(phase.peakMemoryBytes, stats.memoryBytes);
      phase.peakQueueDepth = Math.max(phase.peakQueueDepth, stats.queueDepth);
    });
    for (const phase of this.phasesAt(beganAt + stats.intervalMs / 2)) {
      phase.tickGaps.add(stats.longestGapMs);
      phase.serverBusyShares.push(stats.busyShare);
      phase.missingCores.push(stats.missingCores ?? 0);
    }
    this.workers = stats.workers;
    this.queueDepth = stats.queueDepth;
    this.memoryBytes = stats.memoryBytes || null;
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

  private phasesAt(at: number): Phase[] {
    const begun = this.phases.filter(({ startAt }) => startAt <= at);
    return [this.whole, this.thisSecond, ...begun.slice(-1)];
  }
}
