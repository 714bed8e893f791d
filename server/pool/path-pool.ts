// Searches on worker threads. The main thread batches requests (worker-link) and sends each worker only the edits
// that it lacks (grid-feed). A worker keeps one copy of equal grids (replicas), shares its time fairly between rooms
// and players (scheduler), and builds tables when idle. A request stays with the worker that it was given to, so
// a few very long searches can leave one worker busy while another idles.
import { availableParallelism } from "node:os";
import type { Worker } from "node:worker_threads";
import { checkInteger, checkNumber } from "../../shared/checks.js";
import type { Point } from "../../shared/space.js";
import { Grid } from "../grid/grid.js";
import type { DistanceField } from "../search/distance-field.js";
import {
  checkSize,
  type FindOptions,
  fieldQuery,
  nearestQuery,
  pathQuery,
  type Query,
  reachableQuery,
  type SizeOption,
  sightQuery,
} from "../search/queries.js";
import {
  type Answer,
  type NearestResult,
  type PathResult,
  type ReachableCell,
  type Results,
  readAnswer,
} from "../search/results.js";
import type { RouteService, RouteSession } from "../search/routes.js";
import { Dispatcher, type Job, TOO_BUSY } from "./dispatcher.js";
import type { Work } from "./packing.js";
import { type Backlog, Session, type SessionHost } from "./session.js";

export interface PathPoolOptions {
  /** How many threads search. Default: one less than the number of cores, and at least 1. */
  workers?: number;
  /** The most requests that may wait. One world may have half of them, and one owner a quarter. Default 200,000. */
  maxQueued?: number;
  /** An order for an owner's idle units is rejected if its search has not begun after this long. Default 4,000. */
  maxWaitMs?: number;
  /** A worker that has work, but has not responded for this long, is replaced. Default 15,000. */
  hangTimeoutMs?: number;
  /** For a bundled server: where its bundle of `path-worker.js` is, as an absolute path or a file URL object. */
  workerFile?: string | URL;
  /** Called each time that a worker dies or hangs. */
  onRestart?(cause: Error): void;
}

export interface PathPoolStats {
  workers: number;
  /** How many requests are not yet answered. The four counts below are totals since the pool was made. */
  queueDepth: number;
  searches: number;
  refused: number;
  failed: number;
  restarts: number;
}

export type Timed<Result> = Result & {
  /** How long the worker spent on the search. */
  searchMs: number;
};

const MAX_WORKERS = 256;
const CLOSED = "The pool is closed.";

function checkGrid(grid: Grid): Grid {
  if (grid instanceof Grid) return grid;
  throw new TypeError("the first argument must be a Grid");
}

/**
 * Searches on worker threads, for any number of worlds and grids. Its queries are those of `Pathfinder`; each sees
 * every edit made before it was asked. An idle pool does not keep the process alive.
 */
export class PathPool implements RouteService {
  /** @internal */
  closed = false;
  private readonly dispatcher: Dispatcher;
  private readonly maxQueued: number;
  private readonly maxWaitMs: number;
  /** The queries asked directly of a grid take turns as one room. */
  private readonly askers = new WeakMap<Grid, { room: number; waiting: number }>();
  private lastRoom = 0;

  constructor(options: PathPoolOptions = {}) {
    const { workers = Math.min(MAX_WORKERS, Math.max(1, availableParallelism() - 1)), workerFile } = options;
    const { maxQueued = 200_000, hangTimeoutMs = 15_000, maxWaitMs = 4000, onRestart } = options;
    this.maxQueued = checkInteger("maxQueued", maxQueued, 4, 10_000_000);
    this.maxWaitMs = checkNumber("maxWaitMs", maxWaitMs, 1, Infinity);
    this.dispatcher = new Dispatcher({
      workers: checkInteger("workers", workers, 1, MAX_WORKERS),
      hangTimeoutMs: checkInteger("hangTimeoutMs", hangTimeoutMs, 100, 3_600_000),
      workerFile,
      onRestart,
    });
  }

  get stats(): PathPoolStats {
    const { links, queueDepth, counts } = this.dispatcher;
    return { workers: links.length, queueDepth, ...counts };
  }

  /** @internal How long its workers have searched in all, whether or not they had a core meanwhile. */
  get searchMs(): number {
    return this.dispatcher.busyMs * this.dispatcher.links.length;
  }

  /** @internal The running threads, for tests of faults. */
  get threads(): Worker[] {
    return this.dispatcher.links.flatMap((link) => link?.worker ?? []);
  }

  /**
   * Makes every worker build the tables that speed up searches on this grid. Unedited clones of the grid share
   * those tables for as long as the grid exists.
   */
  async prepare(grid: Grid, options?: SizeOption): Promise<void> {
    const size = checkSize(options);
    if (this.closed) throw new Error(CLOSED);
    await Promise.all(
      this.dispatcher.links.map((_, place) => this.send(grid, { kind: "prepare", size }, place)),
    );
  }

  async find(grid: Grid, start: Point, goal: Point, options?: FindOptions): Promise<Timed<PathResult>> {
    return this.askTimed(grid, pathQuery(start, goal, options));
  }

  async findNearest(
    grid: Grid,
    start: Point,
    goals: readonly Point[],
    options?: SizeOption,
  ): Promise<Timed<NearestResult>> {
    return this.askTimed(grid, nearestQuery(checkGrid(grid), start, goals, options));
  }

  async reachable(grid: Grid, start: Point, budget: number, options?: SizeOption): Promise<ReachableCell[]> {
    return this.ask(grid, reachableQuery(start, budget, options));
  }

  async lineOfSight(grid: Grid, from: Point, to: Point, options?: SizeOption): Promise<boolean> {
    return this.ask(grid, sightQuery(from, to, options));
  }

  async distanceField(grid: Grid, goal: Point, options?: SizeOption): Promise<Timed<DistanceField>> {
    return this.askTimed(grid, fieldQuery(goal, options));
  }

  /** Ends the workers. Waiting queries are rejected, and waiting orders end `failed`. */
  async close(): Promise<void> {
    this.closed = true;
    await this.dispatcher.close();
  }

  /** A `World` calls this to use the pool. A game has no need to. */
  openSession(): RouteSession {
    const refusal: SessionHost["refusal"] = (ofRoom, backlog) => this.refusal(ofRoom, backlog);
    return new Session({ dispatcher: this.dispatcher, maxWaitMs: this.maxWaitMs, refusal }, ++this.lastRoom);
  }

  private refusal(ofRoom: number, backlog?: Backlog): string | undefined {
    let reason: string | undefined;
    if (this.closed) reason = CLOSED;
    else if (backlog && backlog.waiting >= this.maxQueued / 4)
      reason = "Too many searches are waiting for this player.";
    else if (ofRoom >= this.maxQueued / 2) reason = "Too many searches are waiting on this map.";
    else if (this.dispatcher.queueDepth >= this.maxQueued)
      reason = "The server has too many searches waiting.";
    else if (backlog && this.isTooSlow(backlog)) reason = TOO_BUSY;
    if (reason) this.dispatcher.counts.refused++;
    return reason;
  }

  /** A burst may take its time. A line that stays is kept short, by the pace at which the player is answered. */
  private isTooSlow({ waiting, answered, busyMs }: Backlog): boolean {
    return busyMs > this.maxWaitMs / 2 && (waiting * busyMs) / (answered + 1) > this.maxWaitMs / 4;
  }

  private async ask<Asked extends Query>(grid: Grid, query: Asked): Promise<Results[Asked["kind"]]> {
    return readAnswer(query, (await this.send(grid, query)).answer, grid);
  }

  private async askTimed<Asked extends Extract<Query, { kind: "path" | "nearest" | "field" }>>(
    grid: Grid,
    query: Asked,
  ): Promise<Timed<Results[Asked["kind"]]>> {
    const { answer, searchMs } = await this.send(grid, query);
    return Object.assign(readAnswer(query, answer, grid), { searchMs });
  }

  private async send(grid: Grid, work: Work, place?: number): Promise<Timed<{ answer: Answer }>> {
    const asker = this.askerOf(grid);
    const refusal = this.refusal(asker.waiting);
    if (refusal) throw new Error(refusal);
    asker.waiting++;
    try {
      return await new Promise((resolve, fail) => {
        const done: Job["done"] = (answer, _version, { searchMs }) => resolve({ answer, searchMs });
        this.dispatcher.send(
          { grid, room: asker.room, player: 0, maxWaitMs: Infinity, work, done, fail },
          place,
        );
      });
    } finally {
      asker.waiting--;
    }
  }

  private askerOf(grid: Grid): { room: number; waiting: number } {
    let asker = this.askers.get(checkGrid(grid));
    if (!asker) {
      asker = { room: ++this.lastRoom, waiting: 0 };
      this.askers.set(grid, asker);
      this.dispatcher.hold(grid);
    }
    return asker;
  }
}
