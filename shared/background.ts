/** How long a turn lasts before it gives way to the event loop. */
const TURN_MS = 2;

/** Runs a generator to its end in short turns, none of them the caller's own. */
export async function inBackground<Result>(task: Generator<void, Result, void>): Promise<Result> {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve));
    const end = performance.now() + TURN_MS;
    do {
      const slice = task.next();
      if (slice.done) return slice.value;
    } while (performance.now() < end);
  }
}
