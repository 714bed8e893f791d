// The plugin's `persist` option: which key a room keeps, what goes into its saves, and who hears of trouble.
import { logger, type Room } from "@colyseus/core";
import type { World } from "../../world/world.js";
import type { HookRunner } from "../hooks.js";
import type { Navigation } from "../navigation.js";
import type { Settings } from "../options.js";
import { Keeper, type SaveEvent } from "./keeper.js";
import type { RoomFile, RoomHeader } from "./room-file.js";

type Persist = NonNullable<Settings["persist"]>;

/** A client reads why its room did not open, so a file's error is given without its path. */
export function reasonOf(error: unknown): string {
  const { message, code, syscall } = error as NodeJS.ErrnoException;
  return syscall ? `the store cannot be reached (${code})` : message;
}

export async function openKeeper(
  room: Room,
  persist: Persist,
  hooks: HookRunner,
  calls: { restore(file: RoomFile): World; onOvertaken(): void },
): Promise<Keeper> {
  const { store, host } = persist;
  const key = typeof persist.key === "function" ? persist.key(room) : persist.key;
  const name = `the save ${JSON.stringify(key)}`;
  function report(event: SaveEvent, cause?: Error): void {
    const failure = (what: string): Error => new Error(`${name} ${what}: ${cause?.message}`, { cause });
    if (event === "fellBack") logger.warn(failure("fell back to its previous copy").message);
    else if (event === "failed") hooks.report(failure("cannot be written, and the last good one is kept"));
    else if (event === "overtaken") hooks.report(failure("is no longer this room's"));
  }
  function onEvent(event: SaveEvent, cause?: Error): void {
    (host?.onEvent ?? report)(event, cause);
    if (event === "overtaken") calls.onOvertaken();
  }
  return Keeper.open({ store, key, lease: host?.lease(), restore: calls.restore, onEvent }).catch((cause) => {
    throw new Error(host ? reasonOf(cause) : `${name} cannot be opened: ${reasonOf(cause)}`, { cause });
  });
}

/** A room that gives no `extra` passes on what it was restored with. */
export function headerOf(
  { sessions, steering }: Navigation,
  persist: Persist,
  restored?: RoomHeader,
): RoomHeader {
  const extra = persist.extra ? persist.extra() : restored?.extra;
  if (extra instanceof Promise) {
    extra.catch(() => {});
    throw new TypeError("persist.extra cannot be async, as it is read at the same moment as the world");
  }
  return { extra, owners: sessions.unsettledOwners(), steered: steering.units };
}
