import { fairQueue, TURN_MS } from "./fair-queue.js";

export interface Schedulable {
  readonly room: number;
  readonly player: number;
  /** Works until it is over, or until `deadline` on `performance.now()`. Returns whether it is over. */
  run(deadline: number): boolean;
  /** Gives up its progress and its memory; the next `run` starts again. */
  reset(): void;
}

/** The longest that a worker stays on one thing before it looks up. */
export const SLICE_MS = 4;
/** Each holds arrays the size of its grid. */
const MAX_PAUSED_SEARCHES = 3;

/**
 * Decides what a worker searches next. Nearly every search ends within one slice. One that does not moves to a
 * second queue, which gets every other slice, so no number of long searches can hold up the short ones.
 */
export class Scheduler {
  private readonly fresh = fairQueue<Schedulable>();
  private readonly long = fairQueue<Schedulable>();
  private readonly paused = new Set<Schedulable>();

  get idle(): boolean {
    return this.fresh.size + this.long.size === 0;
  }

  add(task: Schedulable): void {
    this.fresh.push(task);
  }

  runFresh(): void {
    const end = performance.now() + SLICE_MS;
    while (this.fresh.size > 0 && performance.now() < end) this.fresh.serve(this.begin);
  }

  runLong(): void {
    const end = performance.now() + SLICE_MS;
    while (this.long.size > 0 && performance.now() < end) this.long.serve((task) => this.resume(task, end));
  }

  private readonly begin = (task: Schedulable): number => {
    const start = performance.now();
    if (!task.run(start + SLICE_MS)) {
      if (this.long.size < MAX_PAUSED_SEARCHES) this.paused.add(task);
      else task.reset();
      this.long.push(task);
    }
    return performance.now() - start;
  };

  private resume(task: Schedulable, deadline: number): number {
    if (!this.paused.has(task) && this.paused.size === MAX_PAUSED_SEARCHES) {
      this.long.push(task);
      return TURN_MS;
    }
    const start = performance.now();
    if (task.run(deadline)) this.paused.delete(task);
    else {
      this.paused.add(task);
      this.long.push(task);
    }
    return performance.now() - start;
  }
}
