import type { Grid } from "../grid/grid.js";
import type { Answer } from "../search/results.js";
import type { SearchTiming } from "../search/routes.js";
import { NOT_BEGUN, type Work } from "./packing.js";
import { MissingWorkerError } from "./spawn-worker.js";
import { type LinkOptions, type Request, WorkerLink } from "./worker-link.js";

export interface DispatcherOptions extends Omit<LinkOptions, "onLost" | "idOf"> {
  workers: number;
  onRestart?(cause: Error): void;
}

export interface Job {
  grid: Grid;
  room: number;
  player: number;
  maxWaitMs: number;
  work: Work;
  done(answer: Answer, gridVersion: number, timing: SearchTiming): void;
  fail(error: Error): void;
}

interface GridEntry {
  id: number;
  holders: number;
}

export const TOO_BUSY = "The server is too busy to search in time. Try again shortly.";
/** Players may read this one, so it names no folder. */
const MISSING_WORKER =
  "The search worker, path-worker.js, is missing: bundle it beside the server, or set workerFile.";
const MAX_REQUEST_ID = 2 ** 31 - 1;

/** Spreads requests over the workers, and replaces a worker that is lost. */
export class Dispatcher {
  readonly counts = { searches: 0, refused: 0, failed: 0, restarts: 0 };
  /** A place is empty from the loss of its worker until it is next needed, so a broken setup cannot spin. */
  readonly links: (WorkerLink | undefined)[];
  /** A clock that runs only while workers search, so that a slow start or a stalled main thread does not count. */
  busyMs = 0;
  private hasReportedMissingWorker = false;
  private readonly grids = new WeakMap<Grid, GridEntry>();
  private readonly collected = new FinalizationRegistry<number>((id) => this.forgetGrid(id));
  private lastGridId = 0;
  private lastRequestId = 0;

  constructor(private readonly options: DispatcherOptions) {
    this.links = Array.from({ length: options.workers }, (_, place) => this.startWorker(place));
  }

  get queueDepth(): number {
    return this.links.reduce((sum, link) => sum + (link?.pending.size ?? 0), 0);
  }

  /** Returns the request's id. */
  send({ grid, room, player, maxWaitMs, work, done, fail }: Job, place = this.leastBusyPlace()): number {
    const sentAt = performance.now();
    const id = (this.lastRequestId % MAX_REQUEST_ID) + 1;
    this.lastRequestId = id;
    const settle: Request["settle"] = (result) => {
      if (result instanceof Error) {
        this.counts.failed++;
        return fail(result);
      }
      const { answer, gridVersion, searchMs } = result;
      if (searchMs === NOT_BEGUN) {
        this.counts.refused++;
        return fail(new Error(TOO_BUSY));
      }
      const answeredAt = performance.now();
      if (work.kind !== "prepare") {
        this.counts.searches++;
        this.busyMs += searchMs / this.options.workers;
      }
      done(answer, gridVersion, { waitMs: answeredAt - sentAt - searchMs, searchMs, answeredAt });
    };
    this.linkAt(place).send({
      id,
      grid,
      gridId: this.entryOf(grid).id,
      room,
      player,
      maxWaitMs,
      work,
      retried: false,
      settle,
    });
    return id;
  }

  cancel(requestId: number): void {
    for (const link of this.links) link?.cancel(requestId);
  }

  /** The workers keep their copies of a grid until its last holder lets go, or it is garbage collected. */
  hold(grid: Grid): void {
    this.entryOf(grid).holders++;
  }

  letGo(grid: Grid): void {
    const entry = this.entryOf(grid);
    if (--entry.holders === 0) this.forgetGrid(entry.id);
  }

  async close(): Promise<void> {
    const links = this.links.splice(0);
    const unanswered = links.flatMap((link) => [...(link?.pending.values() ?? [])]);
    const closing = links.map((link) => link?.close());
    for (const request of unanswered) request.settle(new Error("The pool was closed."));
    await Promise.all(closing);
  }

  private entryOf(grid: Grid): GridEntry {
    let entry = this.grids.get(grid);
    if (!entry) {
      entry = { id: ++this.lastGridId, holders: 0 };
      this.grids.set(grid, entry);
      this.collected.register(grid, entry.id);
    }
    return entry;
  }

  private forgetGrid(id: number): void {
    for (const link of this.links) link?.forgetGrid(id);
  }

  private leastBusyPlace(): number {
    const load = (place: number): number => this.links[place]?.pending.size ?? 0;
    let best = 0;
    for (let place = 1; place < this.links.length; place++) if (load(place) < load(best)) best = place;
    return best;
  }

  private linkAt(place: number): WorkerLink {
    this.links[place] ??= this.startWorker(place);
    return this.links[place];
  }

  private startWorker(place: number): WorkerLink {
    return new WorkerLink({
      ...this.options,
      idOf: (grid) => this.entryOf(grid).id,
      onLost: (cause, requests, culprit) => this.recover(place, cause, requests, culprit),
    });
  }

  /** A request that was merely waiting behind the culprit keeps its retry. */
  private recover(place: number, cause: Error, requests: Request[], culprit: Request | undefined): void {
    this.links[place] = undefined;
    if (cause instanceof MissingWorkerError) {
      for (const request of requests) request.settle(new Error(MISSING_WORKER, { cause }));
      if (!this.hasReportedMissingWorker) console.error(cause.message);
      this.hasReportedMissingWorker = true;
      return;
    }
    this.counts.restarts++;
    const error = new Error("The search failed twice, because its worker was lost.", { cause });
    for (const request of requests) {
      const blamed = culprit === undefined || culprit === request;
      if (blamed && request.retried) request.settle(error);
      else {
        request.retried ||= blamed;
        this.linkAt(place).send(request);
      }
    }
    void this.tellOfRestart(cause);
  }

  private async tellOfRestart(cause: Error): Promise<void> {
    try {
      await this.options.onRestart?.(cause);
    } catch (error) {
      console.error(`The pool's onRestart threw: ${error instanceof Error ? error.message : String(error)}`);
    }
  }
}
