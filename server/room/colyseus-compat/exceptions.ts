// An exception that escapes a room makes Colyseus shut down every room in the process. Nor does it say whether a room
// is ending because of one, which may have left its world half changed.
import type { Room } from "@colyseus/core";
import { wrap } from "./wrap.js";

/** How soon after an uncaught exception a shutdown is taken to be Colyseus's answer to it. */
const CRASH_MS = 10_000;

let crashedAt = -Infinity;
// A monitor, unlike a handler, does not change what becomes of the process.
process.on("uncaughtExceptionMonitor", () => {
  crashedAt = performance.now();
});

type Callback = (...args: never[]) => unknown;

/** Calls `callback`, and gives `onFault` what it throws, now or in a promise. */
export function contained(callback: () => unknown, onFault: (error: unknown) => void): void {
  try {
    const result = callback();
    if (result instanceof Promise) result.catch(onFault);
  } catch (error) {
    onFault(error);
  }
}

/**
 * For a room without `onUncaughtException`: catches what its handlers of messages and its timers throw. Giving the
 * room that hook would not do, because a request whose handler throws would then be answered as a success.
 */
export function containExceptions(room: Room, onFault: (error: unknown) => void): void {
  const messages: { events: Record<string, Callback[] | undefined> } = Reflect.get(room, "onMessageEvents");
  Reflect.set(messages, "emit", (type: string, ...args: never[]) => {
    for (const handler of messages.events[type] ?? []) contained(() => handler(...args), onFault);
  });
  aroundTimers(room, (callback) => contained(callback, onFault));
}

/** Gives a function that says whether an exception of the room's is being dealt with, or may be. */
export function watchExceptions(room: Room, isShuttingDown: () => boolean): () => boolean {
  // Without the hook, one that nothing has caught shuts the server down, and nothing says which room threw it.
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
  aroundTimers(room, (callback) => {
    try {
      return callback();
    } catch (error) {
      countUntil(undefined);
      throw error;
    }
  });
  return () => open > 0;
}

function aroundTimers({ clock }: Room, around: (callback: () => unknown) => unknown): void {
  for (const name of ["setTimeout", "setInterval"] as const) {
    const schedule = clock[name].bind(clock);
    clock[name] = (callback, ...rest) =>
      schedule((...args: unknown[]) => around(() => callback(...args)), ...rest);
  }
}
