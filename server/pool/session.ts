import type { Grid } from "../grid/grid.js";
import { readRoutes } from "../search/packed-paths.js";
import { readAnswer } from "../search/results.js";
import { isReachableJob, type RouteSession, type SearchJob } from "../search/routes.js";
import { type Dispatcher, TOO_BUSY } from "./dispatcher.js";

/** A player's requests, since it last had none waiting. */
export interface Backlog {
  waiting: number;
  answered: number;
  /** How long the workers have searched in that time; 0 for a request that may wait for any length of time. */
  busyMs: number;
}

export interface SessionHost {
  dispatcher: Dispatcher;
  maxWaitMs: number;
  /** The reason why one more request is not taken, given how many its room has waiting. */
  refusal(ofRoom: number, backlog: Backlog): string | undefined;
}

interface Player extends Omit<Backlog, "busyMs"> {
  key: number;
  /** On the dispatcher's `busyMs`. */
  since: number;
}

/** The player of units without an owner. The host paces its own orders. */
const HOST = "";

/** One world's requests. The pool holds a session only through those, so a forgotten world is collected. */
export class Session implements RouteSession {
  private readonly requestIds = new Map<SearchJob, number>();
  private readonly players = new Map<string, Player>();
  private readonly grids = new Set<Grid>();
  private lastPlayerKey = 0;
  private closed = false;

  constructor(
    private readonly host: SessionHost,
    private readonly room: number,
  ) {}

  submit(job: SearchJob): string | undefined {
    if (this.closed) return "The world is closed.";
    const now = this.host.dispatcher.busyMs;
    const player = this.players.get(job.player) ?? {
      key: ++this.lastPlayerKey,
      waiting: 0,
      answered: 0,
      since: now,
    };
    const { waiting, answered, since } = player;
    const isPatient = job.isRepeat || job.player === HOST;
    const busyMs = isPatient ? 0 : now - since;
    const refusal = this.host.refusal(this.requestIds.size, { waiting, answered, busyMs });
    if (refusal) return refusal;
    if (player.waiting++ === 0) this.players.set(job.player, player);
    this.useGrid(job.grid);
    const id = this.host.dispatcher.send({
      grid: job.grid,
      room: this.room,
      // Repeats take turns of their own, so that a new order never waits behind the hundreds that a wall can cause.
      player: job.isRepeat ? -player.key : player.key,
      maxWaitMs: isPatient || job.supersedes ? Infinity : this.host.maxWaitMs,
      work: isReachableJob(job) ? job.query : { ...job.query, kind: "routes" },
      done: (answer, gridVersion, timing) => {
        if (!this.release(job)) return;
        player.answered++;
        if (isReachableJob(job)) job.answer({ cells: readAnswer(job.query, answer, job.grid) });
        else job.answer({ routes: readRoutes(answer), gridVersion, timing });
      },
      fail: ({ message: failure }) => {
        if (this.release(job)) job.answer(failure === TOO_BUSY ? { failure, isRefusal: true } : { failure });
      },
    });
    this.requestIds.set(job, id);
    return undefined;
  }

  cancel(job: SearchJob): void {
    const id = this.requestIds.get(job);
    if (id === undefined) return;
    this.release(job);
    this.host.dispatcher.cancel(id);
  }

  forget(grid: Grid): void {
    if (this.grids.delete(grid)) this.host.dispatcher.letGo(grid);
  }

  close(): void {
    this.closed = true;
    for (const job of this.requestIds.keys()) this.cancel(job);
    for (const grid of this.grids) this.forget(grid);
  }

  private useGrid(grid: Grid): void {
    if (this.grids.has(grid)) return;
    this.grids.add(grid);
    this.host.dispatcher.hold(grid);
  }

  /** Returns whether the job was still waiting. */
  private release(job: SearchJob): boolean {
    if (!this.requestIds.delete(job)) return false;
    const player = this.players.get(job.player) as Player;
    if (--player.waiting === 0) this.players.delete(job.player);
    return true;
  }
}
