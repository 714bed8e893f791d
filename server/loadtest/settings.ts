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
  steer: "each client steers one unit, and orders any others at --rate",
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
  /** Left out, it is the stream where the room offers it. A report has the one that was used. */
  sync?: "schema" | "stream";
  clients: number;
  rooms: number;
  units: number;
  rate: number;
  duration: number;
  warmUp: number;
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

type Fitted = "clients" | "units" | "rate" | "burst" | "overloadRate";

/** What the user asked for. What is left out is worked out once the room is known. */
export type Wishes = Omit<Settings, Fitted> & Partial<Pick<Settings, Fitted>>;

export const DEFAULT_LOAD = { clients: 10, units: 100, rate: 200 };
export const RAMP_LATENCY_MS = 150;
/** An order is lost if it has no answer this long after the last one was sent. */
export const LOST_AFTER_MS = 5000;
export const VISIT_MS = 3000;
/** The default load covers at most this share of the open cells, which leaves room to walk. */
const DEFAULT_CROWDING = 0.4;
/** At the default rate a unit gets at most this many orders a second, so that each has time for its path. */
const DEFAULT_ORDERS_FOR_A_UNIT = 2;

/** Past this, visits are skipped: visitors that pile up on a slow server would only slow it further. */
export const mostVisitors = (joinRate: number): number => Math.ceil((2 * joinRate * VISIT_MS) / 1000);

/** The most bots that one room holds at a time. */
export function botsInRoom({ scenario, rooms, joinRate }: Wishes, clients: number): number {
  const guests = scenario === "churn" ? mostVisitors(joinRate) : Number(scenario === "flood");
  return Math.ceil(clients / rooms) + guests;
}

/** Fills in the defaults, shrunk to fit a map of `openCells` and a room that gives a client `unitsGiven`. */
export function fitSettings(wishes: Wishes, openCells = Infinity, unitsGiven = Infinity): Settings {
  const share = (parts: number): number => Math.max(1, Math.floor((openCells * DEFAULT_CROWDING) / parts));
  const mostClients = wishes.units === undefined ? wishes.rooms * share(1) : Infinity;
  const { clients = Math.min(DEFAULT_LOAD.clients, mostClients) } = wishes;
  const usualUnits =
    wishes.scenario === "steer" ? 1 : Math.max(DEFAULT_LOAD.units, Math.ceil((wishes.burst ?? 0) / clients));
  const { units = Math.min(usualUnits, unitsGiven, share(botsInRoom(wishes, clients))) } = wishes;
  const isShrunk = wishes.units === undefined && units < usualUnits;
  const mostRate = isShrunk ? clients * units * DEFAULT_ORDERS_FOR_A_UNIT : Infinity;
  const { rate = Math.min(DEFAULT_LOAD.rate, mostRate) } = wishes;
  const { burst = clients * units, overloadRate = 10 * rate } = wishes;
  return { ...wishes, clients, units, rate, burst, overloadRate };
}
