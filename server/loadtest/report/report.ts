// The result of a run, as `--json` prints it. Figures that only the server can give are null if it gives none.

import type { OrderCounts } from "../clients/orders.js";
import type { Percentiles } from "../measure/distribution.js";
import type { Settings } from "../settings.js";

export interface TimelinePoint {
  seconds: number;
  sentPerSecond: number;
  answeredPerSecond: number;
  rejectedPerSecond: number;
  latencyP50Ms: number | null;
  latencyP99Ms: number | null;
  tickP50Ms: number | null;
  tickMaxMs: number | null;
  bytesPerClientPerSecond: number;
  queueDepth: number | null;
  memoryBytes: number | null;
}

export interface PhaseReport {
  name: string;
  rate: number;
  startSeconds: number;
  seconds: number;
  /** Whether the server kept up in it; null for one that is not judged, such as a warm-up. */
  passed: boolean | null;
  /** Why not. */
  shortfall?: string;
  orders: OrderCounts;
  latencyMs: Percentiles;
  tickMs: Percentiles;
  bytesPerClientPerSecond: number;
  peakMemoryBytes: number | null;
}

export interface RampResult {
  /** 0 if no rate passed. */
  highestRate: number;
  /** Whether it held for a steady run of three steps. Only a ramp that was cut short gives a rate that did not. */
  confirmed: boolean;
  latencyLimitMs: number;
  limitedBy: string;
}

/** `rules` are the server's own limits and hooks, which refuse orders however idle it is. */
export type Bottleneck = "search" | "main thread" | "cores" | "network" | "generator" | "rules";

/** What a run found out. */
export interface Finding {
  keptUp: boolean;
  /** In a ramp, what kept the rate from going higher. Null if nothing did, or the figures do not tell. */
  limitedBy: Bottleneck | null;
  /** The report's first line. */
  text: string;
  advice?: string;
}

export interface Measurements {
  settings: Settings;
  /** As an ISO date. */
  startedAt: string;
  /** Why the run ended before its time. */
  cutShort?: string;
  server: {
    url: string;
    /** The map's file or seed; null if the server does not tell. */
    map: string | null;
    busyPercent: number | null;
    workers: number | null;
    mapWidth: number;
    mapHeight: number;
  };
  /** What rates are taken over. */
  seconds: number;
  clients: { joined: number; failed: number; dropped: number };
  orders: OrderCounts;
  /** How often the server gave each reason for refusing something. */
  refusals: Record<string, number>;
  latencyMs: Percentiles;
  /** Of a ping, which the server answers at once. */
  roundTripMs: Percentiles;
  pathMs: Record<"waiting" | "searching" | "waitingForTick", Percentiles>;
  tickMs: Percentiles;
  /** As they arrived from the slowest room. */
  ticksPerSecond: number;
  pathsPerSecond: number;
  bytesPerClientPerSecond: number;
  bytesForBusiestClientPerSecond: number;
  edits: number;
  positionsChecked: number;
  wallViolations: number;
  disagreements: number;
  memory: { peakBytes: number | null; growthPercent: number | null };
  generator: { limited: boolean; lagMs: Percentiles; unsent: number; busyPercent: number };
  flooder?: OrderCounts & { unsent: number };
  ramp?: RampResult;
  phases: PhaseReport[];
  timeline: TimelinePoint[];
}

export interface Report extends Measurements {
  finding: Finding;
  /** Whether every check and threshold held, which decides the exit status. */
  passed: boolean;
  /** Why the run failed. */
  problems: string[];
  /** What to bear in mind when reading it. */
  warnings: string[];
}
