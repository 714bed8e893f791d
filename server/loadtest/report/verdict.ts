import { rounded } from "../measure/distribution.js";
import type { Measurements, PhaseReport, TimelinePoint } from "./report.js";

/** The first case of each kind of fault. */
export type Examples = Partial<Record<"join" | "drop" | "wall" | "disagreement", string>>;

/** A shorter run is all warm-up. */
const MIN_MEMORY_SAMPLES = 60;
const COLD_SECONDS = 2;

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
  if (run.cutShort) found.push(`The run was cut short: ${run.cutShort}`);
  else if (ramp?.highestRate === 0) found.push(`No rate passed: ${ramp.limitedBy}`);
  return found;
}

/** A ramp overloads the server on purpose, so it is judged by the rate that it found. */
function judgedPart(run: Measurements): PhaseReport | Measurements {
  return (run.ramp && run.phases.filter(({ passed }) => passed).at(-1)) ?? run;
}

function missedThresholds(run: Measurements): string[] {
  const { settings, ramp, memory } = run;
  const { orders, latencyMs, tickMs, bytesPerClientPerSecond } = judgedPart(run);
  const checks: [string, number | undefined, string, number | null][] = [
    ["--max-latency", ramp ? undefined : settings.maxLatency, "Latency p99", latencyMs.p99],
    ["--max-tick", settings.maxTick, "Tick p99", tickMs.p99],
    ["--max-bytes", settings.maxBytes, "Bytes a second for each client", bytesPerClientPerSecond],
    [
      "--max-rejected",
      settings.maxRejected,
      "The number of rejected and failed orders",
      orders.rejected + orders.failed,
    ],
    ["--max-memory-growth", settings.maxMemoryGrowth, "Memory growth", memory.growthPercent],
  ];
  return checks.flatMap(([flag, limit, what, value]) => {
    if (limit === undefined) return [];
    if (value === null) return `${what} could not be measured, so ${flag} is not met`;
    return value > limit ? `${what} is ${value}, over ${flag} ${limit}` : [];
  });
}

function startedCold(timeline: TimelinePoint[]): boolean {
  const latencies = timeline.flatMap(({ latencyP99Ms }) => latencyP99Ms ?? []);
  const [first, rest] = [latencies.slice(0, COLD_SECONDS), latencies.slice(COLD_SECONDS)];
  return rest.length >= COLD_SECONDS && rest.every((ms) => 2 * ms < Math.max(...first));
}

/** What to bear in mind when reading the figures. */
export function cautions(run: Measurements): string[] {
  const { generator, flooder, settings, tickMs, ramp } = run;
  const { orders } = judgedPart(run);
  const notes: string[] = [];
  if (generator.limited && !ramp) {
    const unsent = generator.unsent > 0 ? `, and ${generator.unsent} were never sent` : "";
    notes.push(
      `The generator itself was a limit: orders left up to ${rounded(generator.lagMs.max ?? 0)} ms late, which counts in their latency${unsent}.`,
    );
  }
  if (flooder?.unsent) {
    notes.push(
      `The flood was weaker than asked: the generator sent ${flooder.sent} of its ${flooder.sent + flooder.unsent} orders.`,
    );
  }
  const withoutPath = orders.rejected + orders.failed + orders.superseded;
  if (withoutPath > orders.sent / 100) {
    notes.push(
      `${withoutPath} of ${orders.sent} orders were answered without a path, which flatters the latency.`,
    );
  }
  if (ramp?.confirmed && run.phases.some(({ passed, rate }) => passed && rate > ramp.highestRate))
    notes.push(
      `Short steps above ${ramp.highestRate} a second passed, but the server does not sustain them.`,
    );
  if (!ramp && settings.warmUp === 0 && settings.scenario !== "burst" && startedCold(run.timeline))
    notes.push("The first seconds were much the slowest, as on a cold server. --warm-up leaves them out.");
  if (tickMs.p50 === null)
    notes.push(
      "The room sent no nav:stats, so there are no figures from inside the server. Give its plugin `stats: true`.",
    );
  if (run.positionsChecked === 0) notes.push("No state arrived during the run, so nothing was audited.");
  if (settings.clients === settings.rooms || settings.auditors === 1) {
    notes.push("With one auditor in a room, clients were not compared with each other.");
  }
  return notes;
}

/** Why the run fails: a check or a threshold. */
export function problemsOf(run: Measurements, examples: Examples): string[] {
  return [...faults(run, examples), ...missedThresholds(run)];
}
