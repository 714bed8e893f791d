import { Counter, collectDefaultMetrics, Gauge, Histogram, type Registry } from "prom-client";
import type { Outcome } from "../../../shared/outcomes.js";
import type { PathPool } from "../../pool/path-pool.js";
import type { RoomReport } from "../../room/sync/stats-feed.js";
import { PHASE_NAMES } from "../../world/step/phases.js";
import type { HostedRooms } from "./hosted-rooms.js";

const SECONDS_BUCKETS = [0.0001, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5];
const NO_OUTCOMES: Record<Outcome, 0> = {
  arrived: 0,
  partial: 0,
  unreachable: 0,
  stuck: 0,
  superseded: 0,
  cancelled: 0,
  rejected: 0,
  failed: 0,
};

/** Sums over the process's rooms. No label holds a room or a player, so the number of series is fixed. */
export class Metrics {
  private readonly ticks: Histogram;
  private readonly stepPhases: Counter<"phase">;
  private readonly pathPhases: Histogram<"phase">;
  private readonly paths: Counter;
  private readonly outcomes: Counter<"outcome">;
  private readonly refusals: Counter;
  private readonly sentBytes: Counter;
  private readonly faults: Counter;
  private readonly failedSaves: Counter;
  private readonly unitsByRoom = new WeakMap<object, number>();

  constructor(private readonly registry: Registry) {
    collectDefaultMetrics({ register: registry });
    this.ticks = new Histogram({
      ...this.describe("tick_seconds", "How long a room's tick took, sending included"),
      buckets: SECONDS_BUCKETS,
    });
    this.stepPhases = new Counter({
      ...this.describe("step_phase_seconds_total", "Time spent in each phase of the worlds' steps"),
      labelNames: ["phase"],
    });
    this.pathPhases = new Histogram({
      ...this.describe(
        "path_phase_seconds",
        "For a sample of paths: queued, searching, waiting for the tick",
      ),
      labelNames: ["phase"],
      buckets: SECONDS_BUCKETS,
    });
    this.paths = new Counter(this.describe("paths_total", "Searches whose results were applied"));
    this.outcomes = new Counter({
      ...this.describe("outcomes_total", "Orders that ended, one for each unit"),
      labelNames: ["outcome"],
    });
    this.refusals = new Counter(this.describe("refusals_total", "Messages refused in whole or in part"));
    this.sentBytes = new Counter(this.describe("sent_bytes_total", "Bytes sent to players"));
    this.faults = new Counter(this.describe("room_faults_total", "Exceptions in rooms"));
    this.failedSaves = new Counter(this.describe("saves_failed_total", "Saves that could not be written"));
    // A series that appears with its first event hides that event from `rate()`.
    for (const phase of ["queue", "search", "tick"]) this.pathPhases.zero({ phase });
    for (const phase of PHASE_NAMES) this.stepPhases.inc({ phase }, 0);
    for (const outcome of Object.keys(NO_OUTCOMES)) this.outcomes.inc({ outcome }, 0);
  }

  /** Adds the figures that are read at each scrape. */
  watch(rooms: HostedRooms, pool: PathPool): void {
    const units = () => [...rooms.open].reduce((sum, room) => sum + (this.unitsByRoom.get(room) ?? 0), 0);
    this.addGauge("rooms", "Open rooms", () => rooms.open.size);
    this.addGauge("clients", "Connected players", () => rooms.playerCount);
    this.addGauge("units", "Units in all rooms", units);
    this.addGauge("workers", "Search threads", () => pool.stats.workers);
    this.addGauge("search_queue_depth", "Searches waiting for a thread", () => pool.stats.queueDepth);
    this.addTotal("worker_restarts_total", "Search threads that were replaced", () => pool.stats.restarts);
    this.addTotal("searches_refused_total", "Searches refused by a full queue", () => pool.stats.refused);
    this.addTotal("rooms_refused_total", "Rooms refused for want of space", () => rooms.refused);
  }

  recordReport(room: object, report: RoomReport): void {
    this.unitsByRoom.set(room, report.units);
    for (const ms of report.tickMs) this.ticks.observe(ms / 1000);
    for (const [phase, ms] of Object.entries(report.phaseMs)) this.stepPhases.inc({ phase }, ms / 1000);
    const phases = { queue: report.waitMs, search: report.searchMs, tick: report.tickWaitMs };
    for (const [phase, times] of Object.entries(phases)) {
      for (const ms of times) this.pathPhases.observe({ phase }, ms / 1000);
    }
    for (const [outcome, count] of Object.entries(report.outcomes)) this.outcomes.inc({ outcome }, count);
    this.paths.inc(report.paths);
    this.refusals.inc(report.refusals);
    this.sentBytes.inc(report.bytesSent);
  }

  recordFault(): void {
    this.faults.inc();
  }

  recordFailedSave(): void {
    this.failedSaves.inc();
  }

  private describe(name: string, help: string) {
    return { name: `gridmarch_${name}`, help, registers: [this.registry] };
  }

  private addGauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({ ...this.describe(name, help), collect: () => gauge.set(read()) });
  }

  private addTotal(name: string, help: string, read: () => number): void {
    const collect = () => {
      counter.reset();
      counter.inc(read());
    };
    const counter: Counter = new Counter({ ...this.describe(name, help), collect });
  }
}
