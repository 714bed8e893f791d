// Colyseus does not say whether a room is ending because of an exception, which may have left its world half changed.
import type { Room } from "@colyseus/core";
import { wrap } from "./wrap.js";

/** How soon after an uncaught exception a shutdown is taken to be Colyseus's answer to it. */
const CRASH_MS = 10_000;

let crashedAt = -Infinity;
// A monitor, unlike a handler, does not change what becomes of the process.
process.on("uncaughtExceptionMonitor", () => {
  crashedAt = performance.now();
});

/** Gives a function that says whether an exception of the room's is being dealt with, or may be. */
export function watchExceptions(room: Room, isShuttingDown: () => boolean): () => boolean {
  // Without the hook an exception shuts the server down, and nothing says which room threw it.
  if (!room.onUncaughtException) return () => isShuttingDown() && performance.now() - crashedAt < CRASH_MS;

  let open = 0;
  function countUntil(dealtWith: unknown): void {
    open++;
    void Promise.resolve(dealtWith).finally(() => open--);
  }
  wrap(room, "onUncaughtException", (original) => {
    countUntil(undefined);
    countUntil(original());
  });
  // The room's timers were given the hook itself before any plugin could wrap it.
  for (const name of ["setTimeout", "setInterval"] as const) {
    const schedule = room.clock[name].bind(room.clock);
    room.clock[name] = (callback, ...rest) =>
      schedule(
        (...args: unknown[]) => {
          try {
            return callback(...args);
          } catch (error) {
            countUntil(undefined);
            throw error;
          }
        },
        ...rest,
      );
  }
  return () => open > 0;
}
