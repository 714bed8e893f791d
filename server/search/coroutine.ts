/** Work that can pause: each `next()` does one short slice. */
export type Coroutine<Result> = Generator<void, Result, void>;

/** About a fifth of a millisecond of searching, which is how long other requests may have to wait for a slice. */
export const CELLS_PER_SLICE = 4096;

/** Likewise, but each slice says how much it did, in the time that a wavefront takes for one cell. */
export type Work<Result> = Generator<number, Result, void>;

export function finish<Result>(coroutine: Coroutine<Result>): Result {
  for (;;) {
    const slice = coroutine.next();
    if (slice.done) return slice.value;
  }
}

/** Drops an unfinished coroutine, which frees its scratch memory for the next one. */
export function abandon(coroutine: Coroutine<unknown>): void {
  coroutine.return(undefined);
}
