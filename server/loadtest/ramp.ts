import type { Phase } from "./recorder.js";
import type { RampResult } from "./report.js";

const GROWTH = 1.5;
/** The search ends when the rates that passed and failed are within this factor. */
const PRECISION = 1.1;
const MAX_STEPS = 24;
/** An order that is superseded is answered without a search, which would make an overloaded server look quick. */
const MAX_SUPERSEDED_SHARE = 0.01;

function whyFailed(phase: Phase, limitMs: number): string | undefined {
  const { sent, rejected, failed, superseded, lost } = phase.orders.counts;
  const p99 = phase.orders.latency.percentiles().p99 ?? 0;
  if (rejected + failed > 0) return "orders were refused";
  if (phase.unsent > 0 || (p99 > limitMs && phase.generatorLimited)) return "the generator could not keep up";
  if (p99 > limitMs || lost > 0) return `latency p99 passed ${limitMs} ms`;
  if (superseded > sent * MAX_SUPERSEDED_SHARE)
    return "units got new orders before their paths: try more --units";
  return undefined;
}

/** Raises the rate until a step fails, then closes in between the best pass and the lowest failure. */
export async function findHighestRate(
  firstRate: number,
  limitMs: number,
  tryRate: (rate: number) => Promise<Phase>,
  stop: AbortSignal,
): Promise<RampResult> {
  let passed = 0;
  let failed = Infinity;
  let limitedBy = "the last step passed";
  for (let step = 0, rate = firstRate; step < MAX_STEPS && rate > passed && rate < failed; step++) {
    const failure = whyFailed(await tryRate(rate), limitMs);
    if (stop.aborted) break;
    if (failure) [failed, limitedBy] = [rate, failure];
    else passed = rate;
    if (failed <= passed * PRECISION) break;
    rate = Math.ceil(failed === Infinity ? rate * GROWTH : (passed + failed) / 2);
  }
  return { highestRate: passed, latencyLimitMs: limitMs, limitedBy };
}
