export const SCENARIOS = {
  steady: "single-unit orders at --rate",
  burst: "--burst orders at one moment",
  group: "orders for --group-size units, at --rate units a second",
  edits: "steady, while walls are built and removed at --edit-rate",
  viewport: "steady, with each client seeing --view-share of the map",
  ramp: "finds the highest rate within --max-latency, starting from --rate",
  flood: "steady, while for the second half one more client sends --flood-rate",
  overload: "steady, at --overload-rate for the middle third",
  churn: "edits, while players come and go at --join-rate",
};

export type Scenario = keyof typeof SCENARIOS;

/** Limits that the user sets; a run that passes one fails. */
export interface Thresholds {
  maxLatency?: number;
  maxTick?: number;
  maxBytes?: number;
  maxRejected?: number;
  maxMemoryGrowth?: number;
}

export interface Settings extends Thresholds {
  scenario: Scenario;
  roomName: string;
  clients: number;
  rooms: number;
  units: number;
  rate: number;
  duration: number;
  auditors: number;
  tolerance: number;
  seed: number;
  burst: number;
  groupSize: number;
  editRate: number;
  viewShare: number;
  floodRate: number;
  overloadRate: number;
  joinRate: number;
}

export const RAMP_LATENCY_MS = 150;
/** An order is lost if it has no answer this long after the last one was sent. */
export const LOST_AFTER_MS = 5000;
export const VISIT_MS = 3000;

/** Past this, visits are skipped: visitors that pile up on a slow server would only slow it further. */
export const mostVisitors = (joinRate: number): number => Math.ceil((2 * joinRate * VISIT_MS) / 1000);
