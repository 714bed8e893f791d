// Turns what was recorded into the figures of a report.
import { mean, rounded } from "../measure/distribution.js";
import type { Phase } from "../measure/phase.js";
import type { Recorder } from "../measure/recorder.js";
import type { Measurements, PhaseReport } from "./report.js";
import { memoryGrowthPercent } from "./verdict.js";

function describePhase(phase: Phase, runStartAt: number): PhaseReport {
  const { name, rate, shortfall, orders, ticks, gauges } = phase;
  return {
    name,
    rate,
    startSeconds: rounded((phase.startAt - runStartAt) / 1000, 2),
    seconds: rounded(gauges.seconds, 2),
    passed: shortfall === undefined ? null : shortfall === null,
    shortfall: shortfall ?? undefined,
    orders: orders.counts,
    latencyMs: orders.latency.percentiles(),
    tickMs: ticks.percentiles(),
    bytesPerClientPerSecond: rounded(mean(gauges.bytesByClient) / gauges.seconds),
    peakMemoryBytes: phase.peakMemoryBytes || null,
  };
}

/** `paths` are those that were answered within the whole run's `gauges.seconds`. */
export function summarize(
  recorder: Recorder,
  paths: number,
): Omit<Measurements, "settings" | "startedAt" | "server" | "clients"> {
  const { whole, phases, audit, timeline } = recorder;
  const { seconds, bytesByClient, busyShare } = whole.gauges;
  const { orders, latencyMs, tickMs, bytesPerClientPerSecond, peakMemoryBytes } = describePhase(whole, 0);
  const flooder = recorder.flooder.counts;
  return {
    seconds: rounded(seconds, 2),
    orders,
    refusals: Object.fromEntries(recorder.refusals.counts),
    latencyMs,
    roundTripMs: whole.roundTrips.percentiles(),
    pathMs: {
      waiting: whole.pathTimes.waiting.percentiles(),
      searching: whole.pathTimes.searching.percentiles(),
      waitingForTick: whole.pathTimes.waitingForTick.percentiles(),
    },
    tickMs,
    ticksPerSecond: rounded(whole.gauges.ticksPerSecond, 1),
    pathsPerSecond: rounded(paths / seconds, 1),
    bytesPerClientPerSecond,
    bytesForBusiestClientPerSecond: rounded(Math.max(...bytesByClient) / seconds),
    edits: recorder.edits,
    positionsChecked: audit.checked,
    wallViolations: audit.walls.count,
    disagreements: audit.disagreements.count,
    memory: { peakBytes: peakMemoryBytes, growthPercent: memoryGrowthPercent(timeline) },
    generator: {
      limited: whole.generatorLimited,
      lagMs: whole.lag.percentiles(),
      unsent: whole.unsent,
      busyPercent: rounded(busyShare * 100),
    },
    flooder: flooder.sent > 0 ? { ...flooder, unsent: recorder.unsentFlood } : undefined,
    ramp: recorder.ramp,
    phases: phases.map((phase) => describePhase(phase, phases[0].startAt)),
    timeline,
  };
}
