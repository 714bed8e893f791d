import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";

/** Sending stops this often to let answers in, or their latency would include the generator's own backlog. */
const LONGEST_STRETCH_MS = 5;
/** How long after its end a schedule may still catch up. */
const OVERTIME_MS = 1000;

export interface Schedule {
  startAt: number;
  endAt: number;
  count: number;
  /** The time between one event and the next; 0 makes a burst. */
  gapMs: number;
}

export function evenSchedule(perSecond: number, seconds: number, startAt = performance.now()): Schedule {
  const count = Math.ceil(perSecond * seconds - 1e-9);
  return { startAt, endAt: startAt + seconds * 1000, count, gapMs: 1000 / perSecond };
}

/**
 * Calls `act` for each event with the moment when it was due, whatever became of the earlier ones, and returns at
 * the schedule's end with the number of events that it had no time for.
 */
export async function pace(
  schedule: Schedule,
  stop: AbortSignal,
  act: (dueAt: number) => void,
): Promise<number> {
  const { startAt, endAt, count, gapMs } = schedule;
  let done = 0;
  const nextDueAt = (): number => (done < count ? startAt + done * gapMs : Infinity);
  for (let now = performance.now(); !stop.aborted; now = performance.now()) {
    if (now >= endAt + (done < count ? OVERTIME_MS : 0)) return count - done;
    const pauseAt = now + LONGEST_STRETCH_MS;
    for (; nextDueAt() <= now && now < pauseAt; now = performance.now()) {
      act(nextDueAt());
      done++;
    }
    const idleMs = Math.min(nextDueAt(), endAt, now + 100) - now;
    await (idleMs > 0 ? sleep(Math.max(2, idleMs)) : nextTurn());
  }
  return 0;
}

/** Returns whether the condition came true in time. */
export async function waitUntil(condition: () => boolean, timeoutMs: number, everyMs = 5): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!condition()) {
    if (performance.now() >= deadline) return false;
    await sleep(everyMs);
  }
  return true;
}
