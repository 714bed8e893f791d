import { abandon, type Coroutine } from "../search/coroutine.js";
import type { Answer } from "../search/results.js";
import { NOT_BEGUN, type WireAnswer, type WireRequest } from "./packing.js";
import { prepare } from "./prepare.js";
import type { Content, Replica, Replicas } from "./replicas.js";
import type { Schedulable } from "./scheduler.js";

export interface TaskHost {
  replicas: Replicas;
  /** Called before each slice of a request's work. */
  working(id: number): void;
  answer(answer: WireAnswer): void;
}

/**
 * One request, in a worker. If its grid is edited while it is paused, it starts again, this time holding on to
 * the cells as they are, so that steady edits cannot keep it from ever finishing.
 */
export class SearchTask implements Schedulable {
  readonly room: number;
  readonly player: number;
  private readonly replica: Replica;
  private search: Coroutine<Answer> | undefined;
  private held: Content | undefined;
  private gridVersion = 0;
  private searchMs = 0;
  private readonly receivedAt = performance.now();
  private cancelled = false;

  constructor(
    private readonly request: WireRequest,
    private readonly host: TaskHost,
  ) {
    this.room = request.room;
    this.player = request.player;
    this.replica = host.replicas.get(request.gridId);
  }

  run(deadline: number): boolean {
    if (this.cancelled) return true;
    const { id, maxWaitMs } = this.request;
    const start = performance.now();
    if (!this.search && start - this.receivedAt > maxWaitMs) {
      this.host.answer({ id, gridVersion: 0, searchMs: NOT_BEGUN, answer: [] });
      return true;
    }
    this.host.working(id);
    const search = this.currentSearch();
    let slice = search.next();
    while (!slice.done && performance.now() < deadline) slice = search.next();
    this.searchMs += performance.now() - start;
    if (!slice.done) return false;
    this.host.replicas.searched(this.replica.content);
    this.reset();
    this.host.answer({ id, gridVersion: this.gridVersion, searchMs: this.searchMs, answer: slice.value });
    return true;
  }

  reset(): void {
    if (this.search) abandon(this.search);
    if (this.held) this.host.replicas.release(this.held);
    this.search = undefined;
    this.held = undefined;
  }

  cancel(): void {
    this.cancelled = true;
    this.reset();
  }

  private currentSearch(): Coroutine<Answer> {
    const { content, version } = this.replica;
    if (this.search && (this.held || version === this.gridVersion)) return this.search;
    if (this.search) {
      this.reset();
      this.held = content;
      content.users++;
    }
    const { work } = this.request;
    this.gridVersion = version;
    this.search = work.kind === "prepare" ? prepare(content.finder, work.size) : content.finder.begin(work);
    return this.search;
  }
}
