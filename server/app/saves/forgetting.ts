import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { KeyInUse } from "../../room/persist/store.js";
import type { Catalogue, Sleeper } from "./catalogue.js";
import type { RoomStore } from "./room-stores.js";

const DAY_MS = 24 * 60 * 60 * 1000;
/** Old rooms are looked for ten times in their lifetime, within these bounds. */
const EVERY_MS = { least: 1000, most: 60 * 60 * 1000 };
/** Few, so that no room can be played in between its being found old and its removal. */
const ROOMS_PER_CENSUS = 16;
const START_WAIT_MS = 2000;

/** Deletes each room that has slept for so many days, from now on. A start waits only briefly for the first pass. */
export async function forgetOldRooms(
  days: number,
  catalogue: Catalogue,
  store: RoomStore,
  log: Logger,
): Promise<void> {
  const lifetimeMs = days * DAY_MS;
  async function forget({ roomId }: Sleeper): Promise<void> {
    try {
      await store.remove(roomId, 0);
      log.info({ roomId }, "room forgotten");
    } catch (err) {
      if (!(err instanceof KeyInUse)) log.warn({ roomId, err }, "room not forgotten");
    }
  }
  async function pass(tried = new Set<string>()): Promise<void> {
    const { asleep } = await catalogue.census().catch(() => ({ asleep: [] }));
    const isDue = ({ roomId, savedAt, fault }: Sleeper): boolean =>
      Date.now() - savedAt > lifetimeMs && !fault && !tried.has(roomId);
    const due = asleep.filter(isDue).slice(0, ROOMS_PER_CENSUS);
    for (const { roomId } of due) tried.add(roomId);
    await Promise.all(due.map(forget));
    if (due.length > 0) return pass(tried);
    setTimeout(pass, Math.min(Math.max(lifetimeMs / 10, EVERY_MS.least), EVERY_MS.most));
  }
  await Promise.race([pass(), sleep(START_WAIT_MS)]);
}
