/** Work that can pause: each `next()` does one short slice. */
export type Task<Result> = Generator<void, Result, void>;

export function finish<Result>(task: Task<Result>): Result {
  for (;;) {
    const slice = task.next();
    if (slice.done) return slice.value;
  }
}

/** Drops an unfinished task, which frees its scratch memory for the next one. */
export function abandon(task: Task<unknown>): void {
  task.return(undefined);
}
