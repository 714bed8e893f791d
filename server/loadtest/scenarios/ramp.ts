// Finds the highest rate that a server sustains. Short steps find it quickly, but a server's queues and burst
// allowances can swallow a short step that it could never keep up. So the rate must also hold for a longer run.
import { setTimeout as sleep } from "node:timers/promises";
import { type Phase, SHORTFALLS } from "../measure/phase.js";
import type { RampResult } from "../report/report.js";
import { RAMP_LATENCY_MS } from "../settings.js";
import type { Driver } from "./driver.js";

const GROWTH = 1.5;
/** The search ends when the rates that passed and failed are within this factor. */
const PRECISION = 1.1;
const MAX_WARM_UPS = 5;
const MAX_STEPS = 24;
const MAX_CONFIRMATIONS = 6;
const STEPS_IN_A_LONG_RUN = 3;
/** Before a confirmation, so that it does not pay for the overload before it. */
const REST_MS = 500;

type TryRate = (rate: number, purpose: "step" | "saturation" | "confirmation") => Promise<Phase>;

export async function playRamp(driver: Driver): Promise<void> {
  const { recorder, settings, stop } = driver;
  let steps = 0;
  const run = async (name: string, rate: number, seconds: number): Promise<Phase> => {
    const phase = await driver.steady(name, rate, seconds);
    await driver.awaitAnswers();
    return phase;
  };
  const tryRate: TryRate = async (rate, purpose) => {
    if (purpose === "step") return run(`step ${++steps}`, rate, settings.duration);
    if (purpose === "confirmation") await sleep(REST_MS);
    return run(purpose, rate, settings.duration * STEPS_IN_A_LONG_RUN);
  };
  const latencyMs = settings.maxLatency ?? RAMP_LATENCY_MS;
  // A server that still compiles or builds its tables could fail the first step, and no higher rate would be tried.
  for (let count = 0; count < MAX_WARM_UPS && !stop.aborted; count++) {
    const warmUp = await run("warm-up", settings.rate, settings.duration);
    if (!warmUp.judge({ latencyMs, refusedShare: 0 })) break;
  }
  recorder.ramp = await findHighestRate(settings.rate, latencyMs, tryRate, stop);
}

/** Raises the rate until a step fails, closes in between the best pass and the lowest failure, and confirms it. */
export async function findHighestRate(
  firstRate: number,
  limitMs: number,
  tryRate: TryRate,
  stop: AbortSignal,
): Promise<RampResult> {
  /** The best guess so far. */
  let best = 0;
  let lowestFailure = Infinity;
  let limitedBy = `all ${MAX_STEPS} steps passed`;

  const standard = { latencyMs: limitMs, refusedShare: 0 };

  const passes = async (rate: number, purpose: "step" | "confirmation"): Promise<boolean> => {
    let shortfall = (await tryRate(rate, purpose)).judge(standard);
    // No higher rate is tried after the first failure, so one hiccup must not count as that.
    const isInDoubt = shortfall && shortfall !== SHORTFALLS.refused && lowestFailure === Infinity;
    if (isInDoubt && !stop.aborted) shortfall = (await tryRate(rate, purpose)).judge(standard);
    if (stop.aborted) return false;
    if (!shortfall) return true;
    [lowestFailure, limitedBy] = [rate, shortfall];
    if (shortfall !== SHORTFALLS.refused) return false;
    // Refusals mean that what the server can store up is spent, so what it takes from here on is its true rate.
    const saturation = await tryRate(rate, "saturation");
    if (stop.aborted || !saturation.judge(standard)) return false;
    const { sent, rejected, failed } = saturation.orders.counts;
    const taken = rate * (1 - (rejected + failed) / sent);
    if (taken > 0 && taken < rate) [best, lowestFailure] = [Math.floor(taken / Math.sqrt(PRECISION)), taken];
    return false;
  };
  const result = (highestRate: number, confirmed: boolean): RampResult => ({
    highestRate,
    confirmed,
    latencyLimitMs: limitMs,
    limitedBy: stop.aborted ? stop.reason : limitedBy,
  });

  for (let step = 0, rate = firstRate; step < MAX_STEPS && rate > best && rate < lowestFailure; step++) {
    if (await passes(rate, "step")) best = rate;
    if (stop.aborted || lowestFailure <= best * PRECISION) break;
    rate = Math.ceil(lowestFailure === Infinity ? rate * GROWTH : (best + lowestFailure) / 2);
  }
  for (let attempt = 1; attempt <= MAX_CONFIRMATIONS && best > 0 && !stop.aborted; attempt++) {
    const rate = best;
    if (await passes(rate, "confirmation")) return result(rate, true);
    if (!stop.aborted) best = Math.min(best, Math.floor(rate / PRECISION ** attempt));
  }
  return result(stop.aborted ? best : 0, false);
}
