import type { Grid } from "../grid/grid.js";
import { readAnswer } from "../search/results.js";
import type { RouteJob, RouteSession } from "../search/routes.js";
import type { Dispatcher } from "./dispatcher.js";

export interface SessionHost {
  dispatcher: Dispatcher;
  /** The reason why one more request is not taken, given how many its room and its player have waiting. */
  refusal(ofRoom: number, ofPlayer: number): string | undefined;
}

interface Player {
  key: number;
  waiting: number;
}

/** One world's requests. The pool holds a session only through those, so a forgotten world is collected. */
export class Session implements RouteSession {
  private readonly requestIds = new Map<RouteJob, number>();
  private readonly players = new Map<string, Player>();
  private readonly grids = new Set<Grid>();
  private lastPlayerKey = 0;
  private closed = false;

  constructor(
    private readonly host: SessionHost,
    private readonly room: number,
  ) {}

  submit(job: RouteJob): string | undefined {
    if (this.closed) return "The world is closed.";
    const player = this.players.get(job.player) ?? { key: ++this.lastPlayerKey, waiting: 0 };
    const refusal = this.host.refusal(this.requestIds.size, player.waiting);
    if (refusal) return refusal;
    if (player.waiting++ === 0) this.players.set(job.player, player);
    this.useGrid(job.grid);
    const query = { kind: "routes", ...job.query } as const;
    const id = this.host.dispatcher.send({
      grid: job.grid,
      room: this.room,
      player: player.key,
      work: query,
      done: (answer, gridVersion, timing) => {
        if (this.release(job))
          job.answer({ routes: readAnswer(query, answer, job.grid), gridVersion, timing });
      },
      fail: (error) => {
        if (this.release(job)) job.answer({ failure: error.message });
      },
    });
    this.requestIds.set(job, id);
    return undefined;
  }

  cancel(job: RouteJob): void {
    const id = this.requestIds.get(job);
    if (id === undefined) return;
    this.release(job);
    this.host.dispatcher.cancel(id);
  }

  close(): void {
    this.closed = true;
    for (const job of this.requestIds.keys()) this.cancel(job);
    for (const grid of this.grids) this.host.dispatcher.letGo(grid);
    this.grids.clear();
  }

  private useGrid(grid: Grid): void {
    if (this.grids.has(grid)) return;
    this.grids.add(grid);
    this.host.dispatcher.hold(grid);
  }

  /** Returns whether the job was still waiting. */
  private release(job: RouteJob): boolean {
    if (!this.requestIds.delete(job)) return false;
    const player = this.players.get(job.player) as Player;
    if (--player.waiting === 0) this.players.delete(job.player);
    return true;
  }
}
