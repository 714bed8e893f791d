import { performance } from "node:perf_hooks";
import type { OrderOutcome, Outcome } from "../../../shared/outcomes.js";
import type { RoomStats } from "../../../shared/protocol.js";
import { PathPool } from "../../pool/path-pool.js";
import type { RouteService, SearchTiming } from "../../search/routes.js";
import type { Phase } from "../../world/step/phases.js";
import { bytesSentTo } from "../colyseus-compat/connection.js";
import type { Session } from "../session.js";

export const STATS_INTERVAL_MS = 1000;
const MAX_SAMPLES = 100;

/** What happened in a room since its last report. */
export interface RoomReport extends Omit<RoomStats, "bytesSent" | "memoryBytes"> {
  outcomes: Partial<Record<Outcome, number>>;
  /** The time that each phase of the world's steps took in all. */
  phaseMs: Partial<Record<Phase, number>>;
  /** Messages that were refused in whole or in part. */
  refusals: number;
  /** To all of the room's clients. */
  bytesSent: number;
}

type Search = SearchTiming & { tickWaitMs: number; owner: string };

const rounded = (value: number): number => Math.round(value * 1000) / 1000;

function figuresOf(searches: Search[]): Pick<RoomStats, "paths" | "waitMs" | "searchMs" | "tickWaitMs"> {
  const stride = Math.ceil(searches.length / MAX_SAMPLES);
  const sample = searches.filter((_, i) => i % stride === 0);
  return {
    paths: searches.length,
    waitMs: sample.map(({ waitMs }) => rounded(waitMs)),
    searchMs: sample.map(({ searchMs }) => rounded(searchMs)),
    tickWaitMs: sample.map(({ tickWaitMs }) => rounded(tickWaitMs)),
  };
}

/** Gathers a room's figures between one report and the next, and sends them to the clients that watch. */
export class StatsFeed {
  refusals = 0;
  private readonly watchers = new WeakSet<Session>();
  private readonly bytesCounted = new WeakMap<object, number>();
  private since = performance.now();
  private busySince = performance.eventLoopUtilization();
  private waitedMs: number;
  private steppedAt: number | undefined;
  private longestGapMs = 0;
  private tickMs: number[] = [];
  private outcomes: RoomReport["outcomes"] = {};
  private searches: Search[] = [];

  constructor(
    private readonly pool: RouteService,
    private readonly units: { byId: { size: number }; countOf(owner: string): number },
    /** Then a client's counts are of its own units, since the room's would count hidden ones. */
    private readonly hides: boolean,
  ) {
    this.waitedMs = this.msWithoutCore();
  }

  watch(session: Session, isWatching: boolean): void {
    if (isWatching) this.watchers.add(session);
    else this.watchers.delete(session);
  }

  countStep(beganAt: number, outcomes: OrderOutcome[]): void {
    const now = performance.now();
    this.tickMs.push(now - beganAt);
    this.longestGapMs = Math.max(this.longestGapMs, now - (this.steppedAt ?? now));
    this.steppedAt = now;
    for (const { outcome } of outcomes) this.outcomes[outcome] = (this.outcomes[outcome] ?? 0) + 1;
  }

  /** Sending counts towards the tick that it shows. */
  countPatch(beganAt: number): void {
    if (this.tickMs.length > 0) this.tickMs[this.tickMs.length - 1] += performance.now() - beganAt;
  }

  countSearch(timing: SearchTiming, owner: string): void {
    this.searches.push({ ...timing, owner, tickWaitMs: performance.now() - timing.answeredAt });
  }

  report(sessions: Session[], phaseMs: RoomReport["phaseMs"] = {}): RoomReport {
    const { outcomes, refusals, searches } = this;
    const units = this.units.byId.size;
    const { queueDepth = 0, workers = 0 } = this.pool instanceof PathPool ? this.pool.stats : {};
    const figures = {
      ...this.take(),
      ...figuresOf(searches),
      queueDepth,
      workers,
      units,
      clients: sessions.length,
    };
    let bytesToAll = 0;
    let memoryBytes = 0;
    for (const session of sessions) {
      const bytesSent = this.takeBytes(session);
      bytesToAll += bytesSent;
      if (!this.watchers.has(session)) continue;
      const own = this.hides &&
        !session.seesAll && {
          ...figuresOf(searches.filter(({ owner }) => owner === session.owner)),
          units: this.units.countOf(session.owner),
          queueDepth: 0,
        };
      if (!own) memoryBytes ||= process.memoryUsage.rss();
      session.send("nav:stats", { ...figures, bytesSent, memoryBytes: own ? 0 : memoryBytes, ...own });
    }
    return { ...figures, outcomes, phaseMs, refusals, bytesSent: bytesToAll };
  }

  private takeBytes({ client }: Session): number {
    const before = this.bytesCounted.get(client) ?? 0;
    const total = Math.max(before, bytesSentTo(client));
    this.bytesCounted.set(client, total);
    return total - before;
  }

  private take(): Pick<RoomStats, "intervalMs" | "tickMs" | "longestGapMs" | "busyShare" | "missingCores"> {
    const { tickMs, since, busySince, longestGapMs, waitedMs } = this;
    this.waitedMs = this.msWithoutCore();
    this.since = performance.now();
    this.busySince = performance.eventLoopUtilization();
    this.tickMs = [];
    this.refusals = this.longestGapMs = 0;
    this.outcomes = {};
    this.searches = [];
    return {
      intervalMs: rounded(this.since - since),
      tickMs: tickMs.map(rounded),
      longestGapMs: rounded(longestGapMs),
      busyShare: rounded(performance.eventLoopUtilization(this.busySince, busySince).utilization),
      missingCores: rounded(Math.max(0, this.waitedMs - waitedMs) / (this.since - since)),
    };
  }

  /** The time for which the main thread and the workers were at work, less the CPU time that the process got. */
  private msWithoutCore(): number {
    const { user, system } = process.cpuUsage();
    const searchMs = this.pool instanceof PathPool ? this.pool.searchMs : 0;
    return performance.eventLoopUtilization().active + searchMs - (user + system) / 1000;
  }
}
