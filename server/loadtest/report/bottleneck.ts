// Tells what limited a phase. An order's latency has four parts: how late the generator sent it, the network, the
// server's main thread and the search. A ping meets all but the search, and the server's reports show its main
// thread, so each part can be worked out, and the largest is blamed. Percentiles do not add up exactly, so two
// parts of like size may be mistaken for each other.
import { counted } from "../../maps/problems.js";
import { mean } from "../measure/distribution.js";
import { type Phase, SHORTFALLS } from "../measure/phase.js";
import { LOST_AFTER_MS } from "../settings.js";
import type { Bottleneck } from "./report.js";
import { figure, percent } from "./tables.js";

/** A thread this busy leaves messages unread, which makes pings slow with no fault of the network. */
const SATURATED = 0.9;
/** Threads that lack this many cores are slow for that reason. */
const STARVED = 0.25;

export interface Diagnosis {
  limitedBy: Bottleneck;
  evidence: string;
}

export const ADVICE: Record<Bottleneck, string> = {
  search: "Try more --workers if there are cores for them, or a map with fewer penalised cells.",
  "main thread":
    "Try fewer units or clients in a room, the stream in place of the schema, or more processes.",
  cores:
    "Try more cores, fewer rooms on this machine, or another machine for the test. More --workers will not help.",
  network: "Try the stream, viewport filtering or a larger sync tolerance, or test from nearer the server.",
  generator:
    "The server may manage more. Try fewer --auditors, more --units, or another machine for the test.",
  rules: "Raise the server's limit, or spread the load over more --clients.",
};

const ms = (value: number): string => `${figure(Math.round(value))} ms`;

/** Gives nothing if the figures point nowhere. */
export function diagnose(phase: Phase, workers: number | null): Diagnosis | undefined {
  const diagnosis = slowestPart(phase, workers);
  const missing = mean(phase.missingCores);
  // A main thread that is only blocked now and then gets no CPU time either.
  const isAtWork =
    diagnosis?.limitedBy === "search" ||
    (diagnosis?.limitedBy === "main thread" && mean(phase.serverBusyShares) >= SATURATED);
  if (!isAtWork || missing < STARVED) return diagnosis;
  return {
    limitedBy: "cores",
    evidence: `ticks and searches would have used ${missing.toFixed(1)} more, and ${diagnosis.evidence}`,
  };
}

function slowestPart(phase: Phase, workers: number | null): Diagnosis | undefined {
  if (phase.shortfall === SHORTFALLS.superseded)
    return { limitedBy: "generator", evidence: "it has too few --units for this --rate" };
  const reason = phase.orders.reasons.commonest;
  const isRefusing = phase.shortfall === SHORTFALLS.refused;
  if (isRefusing && !/search|worker/i.test(reason ?? ""))
    return { limitedBy: "rules", evidence: `it said "${reason}"` };
  // A main thread that is too busy to collect answers fills the search queue too.
  if (isRefusing && mean(phase.serverBusyShares) < SATURATED)
    return { limitedBy: "search", evidence: `it said "${reason}"` };

  const parts = splitLatency(phase);
  const [[limitedBy, largest]] = Object.entries(parts).sort(([, a], [, b]) => b - a) as [Part, number][];
  const isUnexplained = phase.orders.counts.lost > 0 && largest < LOST_AFTER_MS / 10;
  return isUnexplained ? undefined : { limitedBy, evidence: EVIDENCE[limitedBy](phase, workers) };
}

type Part = Exclude<Bottleneck, "rules" | "cores">;

const hasReports = ({ ticks }: Phase): boolean => ticks.p99 > 0;

function splitLatency(phase: Phase): Record<Part, number> {
  const { lag, roundTrips, pathTimes, gauges, orders } = phase;
  const ping = roundTrips.p99;
  const generator = gauges.busyShare < SATURATED ? lag.p99 : Math.max(lag.p99, ping);
  // Without reports, a server that stalls and a network that stalls look alike.
  const stall = hasReports(phase) ? phase.tickGaps.p99 : phase.silences.p99 - generator;
  const backlog = mean(phase.serverBusyShares) < SATURATED ? 0 : Math.max(ping, gauges.behindMs);
  const mainThread = Math.max(stall, backlog, pathTimes.waitingForTick.p99);
  const network = ping - generator - mainThread;
  // Orders that are lost in a queue have no latency of their own.
  const { lost } = orders.counts;
  const isQueueStuck = lost > 0 && phase.peakQueueDepth >= lost / 2;
  const latency = Math.max(orders.latency.p99, isQueueStuck ? LOST_AFTER_MS : 0);
  const search = latency - Math.max(ping, generator) - mainThread;
  return { "main thread": mainThread, generator, network, search };
}

const EVIDENCE: Record<Part, (phase: Phase, workers: number | null) => string> = {
  generator: ({ lag, gauges, unsent }) =>
    `it was ${percent(gauges.busyShare)} busy and sent orders ${ms(lag.p99)} late` +
    (unsent > 0 ? `, and ${figure(unsent)} not at all` : ""),
  "main thread": (phase) =>
    hasReports(phase)
      ? `it was ${percent(mean(phase.serverBusyShares))} busy, with ticks of ${ms(phase.ticks.p99)} and up to ${ms(phase.tickGaps.p99)} between two`
      : `ticks arrived up to ${ms(phase.silences.p99)} apart (without nav:stats, a link that stalls looks the same)`,
  network: ({ roundTrips, gauges }) =>
    `a ping took ${ms(roundTrips.p99)}, at ${figure(mean(gauges.bytesByClient) / gauges.seconds / 1000)} kB/s for each client`,
  search: ({ pathTimes, roundTrips, peakQueueDepth }, workers) =>
    workers === null || peakQueueDepth === 0
      ? `a ping took only ${ms(roundTrips.p99)} and ticks were on time`
      : `paths waited ${ms(pathTimes.waiting.p99)} for ${counted(workers, "worker")} and took ${figure(pathTimes.searching.p99)} ms to find, with up to ${figure(peakQueueDepth)} in the queue`,
};
