import { rounded } from "./distribution.js";
import type { Measurements, Report, TimelinePoint } from "./report.js";

/** The first case of each kind of fault. */
export type Examples = Partial<Record<"join" | "drop" | "wall" | "disagreement", string>>;

/** A shorter run is all warm-up. */
const MIN_MEMORY_SAMPLES = 60;

/**
 * The rise in the median of resident memory from the run's second quarter to its last. The first quarter is left
 * out as warm-up, and medians smooth over garbage collection.
 */
export function memoryGrowthPercent(timeline: Pick<TimelinePoint, "memoryBytes">[]): number | null {
  const samples = timeline.flatMap(({ memoryBytes }) => memoryBytes ?? []);
  if (samples.length < MIN_MEMORY_SAMPLES) return null;
  const quarter = Math.floor(samples.length / 4);
  const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1];
  return rounded(
    (median(samples.slice(-quarter)) / median(samples.slice(quarter, 2 * quarter)) - 1) * 100,
    1,
  );
}

function faults({ orders, flooder, clients, ramp, ...run }: Measurements, examples: Examples): string[] {
  const counted: [number, string, string?][] = [
    [orders.lost + (flooder?.lost ?? 0), "Lost orders"],
    [clients.failed, "Failed joins", examples.join],
    [clients.dropped, "Dropped clients", examples.drop],
    [run.wallViolations, "Units seen in walls", examples.wall],
    [run.disagreements, "Disagreements between clients", examples.disagreement],
  ];
  const found = counted
    .filter(([count]) => count > 0)
    .map(([count, what, example]) => `${what}: ${count}${example ? ` (the first: ${example})` : ""}`);
  if (ramp?.highestRate === 0) found.push(`No rate passed: ${ramp.limitedBy}`);
  return found;
}

function missedThresholds({ settings, orders, ramp, ...run }: Measurements): string[] {
  const checks: [string, number | undefined, string, number | null][] = [
    // A ramp passes the latency limit on purpose, to find where it lies.
    ["--max-latency", ramp ? undefined : settings.maxLatency, "Latency p99", run.latencyMs.p99],
    ["--max-tick", settings.maxTick, "Tick p99", run.tickMs.p99],
    ["--max-bytes", settings.maxBytes, "Bytes a second for each client", run.bytesPerClientPerSecond],
    [
      "--max-rejected",
      settings.maxRejected,
      "The number of rejected and failed orders",
      orders.rejected + orders.failed,
    ],
    ["--max-memory-growth", settings.maxMemoryGrowth, "Memory growth", run.memory.growthPercent],
  ];
  return checks.flatMap(([flag, limit, what, value]) => {
    if (limit === undefined) return [];
    if (value === null) return `${what} could not be measured, so ${flag} is not met`;
    return value > limit ? `${what} is ${value}, over ${flag} ${limit}` : [];
  });
}

function cautions({ generator, orders, settings, tickMs, ramp, ...run }: Measurements): string[] {
  const notes: string[] = [];
  if (generator.limited && !ramp) {
    const unsent = generator.unsent > 0 ? `, and ${generator.unsent} were never sent` : "";
    notes.push(
      `The generator itself was a limit: orders left up to ${rounded(generator.lagMs.max ?? 0)} ms late, which counts in their latency${unsent}.`,
    );
  }
  const withoutPath = orders.rejected + orders.failed + orders.superseded;
  if (withoutPath > orders.sent / 100) {
    notes.push(
      `${withoutPath} of ${orders.sent} orders were answered without a path, which flatters the latency.`,
    );
  }
  if (tickMs.p50 === null)
    notes.push("The room sent no nav:stats, so there are no figures from inside the server.");
  if (run.positionsChecked === 0) notes.push("No state arrived during the run, so nothing was audited.");
  if (settings.clients === settings.rooms || settings.auditors === 1) {
    notes.push("With one auditor in a room, clients were not compared with each other.");
  }
  return notes;
}

export function judge(run: Measurements, examples: Examples): Report {
  const problems = [...faults(run, examples), ...missedThresholds(run)];
  return { passed: problems.length === 0, problems, warnings: cautions(run), ...run };
}
