// The result of a run, as `--json` prints it. Figures that only the server can give are null if it gives none.
import type { Percentiles } from "./distribution.js";
import type { OrderCounts } from "./orders.js";
import type { Settings } from "./settings.js";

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
  orders: OrderCounts;
  latencyMs: Percentiles;
  tickMs: Percentiles;
  peakMemoryBytes: number | null;
}

export interface RampResult {
  /** 0 if no rate passed. */
  highestRate: number;
  latencyLimitMs: number;
  limitedBy: string;
}

export interface Measurements {
  settings: Settings;
  server: { url: string; workers: number | null; mapWidth: number; mapHeight: number };
  /** What rates are taken over. */
  seconds: number;
  clients: { joined: number; failed: number; dropped: number };
  orders: OrderCounts;
  /** How often the server gave each reason for refusing something. */
  refusals: Record<string, number>;
  latencyMs: Percentiles;
  pathMs: Record<"waiting" | "searching" | "waitingForTick", Percentiles>;
  tickMs: Percentiles;
  pathsPerSecond: number;
  bytesPerClientPerSecond: number;
  bytesForBusiestClientPerSecond: number;
  edits: number;
  positionsChecked: number;
  wallViolations: number;
  disagreements: number;
  memory: { peakBytes: number | null; growthPercent: number | null };
  generator: { limited: boolean; lagMs: Percentiles; unsent: number; busyPercent: number };
  flooder?: OrderCounts;
  ramp?: RampResult;
  phases: PhaseReport[];
  timeline: TimelinePoint[];
}

export interface Report extends Measurements {
  passed: boolean;
  /** Why the run failed. */
  problems: string[];
  /** What to bear in mind when reading it. */
  warnings: string[];
}
