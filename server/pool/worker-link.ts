import type { Worker } from "node:worker_threads";
import type { Grid } from "../grid/grid.js";
import { GridFeed } from "./grid-feed.js";
import { CURRENT_REQUEST, type GridMessage, PULSE, type RequestBatch } from "./messages.js";
import {
  type PackedAnswers,
  packRequests,
  unpackAnswers,
  type WireAnswer,
  type WireRequest,
} from "./packing.js";
import { explained, spawnWorker } from "./spawn-worker.js";

export interface Request extends WireRequest {
  grid: Grid;
  retried: boolean;
  settle(result: WireAnswer | Error): void;
}

export interface LinkOptions {
  workerFile: string | URL | undefined;
  hangTimeoutMs: number;
  idOf(grid: Grid): number;
  /** The worker is gone, with these requests unanswered; `culprit` is the one that it was working on. */
  onLost(cause: Error, requests: Request[], culprit: Request | undefined): void;
}

/** Past this many a batch leaves at once, so that the worker starts on a burst while the rest is being read. */
const FULL_BATCH = 256;
const CHECKS_IN_A_TIMEOUT = 4;
const START_TIMEOUT_MS = 30_000;

/** The main thread's end of one worker: batches what goes to it, and notices when it dies or hangs. */
export class WorkerLink {
  /** Requests not yet answered, whether sent or not. */
  readonly pending = new Map<number, Request>();
  readonly worker: Worker;
  private readonly vitals = new Int32Array(new SharedArrayBuffer(8));
  private readonly feed = new GridFeed();
  private readonly watchdog: NodeJS.Timeout;
  private unsent: Request[] = [];
  private cancelled: number[] = [];
  private forgottenGrids: number[] = [];
  private flushing: NodeJS.Immediate | undefined;
  private lastPulse = 0;
  private silentMs = 0;
  private ended = false;

  constructor(private readonly options: LinkOptions) {
    this.worker = spawnWorker(this.vitals, options.workerFile);
    this.worker.on("message", (answers: PackedAnswers) => this.receive(answers));
    this.worker.on("error", (error) => this.lose(explained(error, options.workerFile)));
    this.worker.on("exit", (code) => this.lose(new Error(`it exited with code ${code}`)));
    this.worker.unref();
    const checkMs = options.hangTimeoutMs / CHECKS_IN_A_TIMEOUT;
    this.watchdog = setInterval(() => this.checkPulse(checkMs), checkMs).unref();
  }

  send(request: Request): void {
    if (this.pending.size === 0) this.worker.ref();
    this.pending.set(request.id, request);
    if (this.unsent.push(request) === FULL_BATCH) this.flush();
    else this.flushSoon();
  }

  cancel(id: number): void {
    if (!this.remove(id)) return;
    this.cancelled.push(id);
    this.flushSoon();
  }

  forgetGrid(id: number): void {
    if (!this.feed.forget(id)) return;
    this.forgottenGrids.push(id);
    this.flushSoon();
  }

  async close(): Promise<void> {
    this.ended = true;
    this.pending.clear();
    clearInterval(this.watchdog);
    clearImmediate(this.flushing);
    await this.worker.terminate();
  }

  private remove(id: number): Request | undefined {
    const request = this.pending.get(id);
    if (this.pending.delete(id) && this.pending.size === 0) this.worker.unref();
    return request;
  }

  private flushSoon(): void {
    this.flushing ??= setImmediate(() => {
      this.flushing = undefined;
      this.flush();
    });
  }

  private flush(): void {
    const requests = this.unsent.filter(({ id }) => this.pending.has(id));
    const batch: RequestBatch = {
      cancelled: this.cancelled,
      forgottenGrids: this.forgottenGrids,
      grids: requests.flatMap((request) => this.updatesFor(request)),
      requests: packRequests(requests),
    };
    this.unsent = [];
    this.cancelled = [];
    this.forgottenGrids = [];
    this.worker.postMessage(batch);
  }

  /** A clone's origin goes first, so that every clone of it shares its tables, even one that is edited already. */
  private updatesFor({ gridId, grid }: Request): GridMessage[] {
    const origin = this.feed.has(gridId) ? undefined : grid.origin;
    const updates = [
      origin && this.feed.update(this.options.idOf(origin), origin),
      this.feed.update(gridId, grid),
    ];
    return updates.filter((update) => update !== undefined);
  }

  private receive(answers: PackedAnswers): void {
    for (const answer of unpackAnswers(answers)) this.remove(answer.id)?.settle(answer);
  }

  /** Counts checks rather than reading a clock, so that a process that was suspended blames no worker. */
  private checkPulse(checkMs: number): void {
    const pulse = Atomics.load(this.vitals, PULSE);
    this.silentMs = pulse === this.lastPulse && this.pending.size > 0 ? this.silentMs + checkMs : 0;
    this.lastPulse = pulse;
    const limitMs = pulse === 0 ? START_TIMEOUT_MS : this.options.hangTimeoutMs;
    if (this.silentMs >= limitMs) this.lose(new Error(`it did not respond for ${limitMs} ms`));
  }

  private lose(cause: Error): void {
    if (this.ended) return;
    const requests = [...this.pending.values()];
    const culprit = this.pending.get(Atomics.load(this.vitals, CURRENT_REQUEST));
    void this.close();
    this.options.onLost(cause, requests, culprit);
  }
}
