// How a bot gets into a room, and gets its units.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, type Room } from "colyseus.js";
import { waitUntil } from "../pace.js";
import type { Bot } from "./bot.js";
import type { Login, Script } from "./script.js";

const JOIN_TIMEOUT_MS = 30_000;
/** A room may take some ticks to show a client all the units that it gave. */
const QUIET_TICKS = 4;
/** How long a room may take over those ticks, or to give units in answer to a script's messages. */
const PATIENCE_MS = 3000;
/** The ready-made room's limit, for one request and for one second. */
const MAX_UNITS_PER_SPAWN = 2000;

/** Where the server is, and what it takes to be let in. */
export interface Access extends Login {
  url: string;
  script?: Script;
}

export type Door = [method: "joinOrCreate" | "create" | "joinById", nameOrId: string];

export async function enterRoom(access: Access, index: number, [method, nameOrId]: Door): Promise<Room> {
  const enter = async (): Promise<Room> => {
    const own = await access.script?.login?.(index);
    const client = new Client(access.url);
    // Not through `client.auth`, which shares one stored token among all clients of a process.
    client.http.authToken = own?.token ?? access.token;
    return client[method](nameOrId, { ...access.options, ...own?.options });
  };
  const timeout = AbortSignal.timeout(JOIN_TIMEOUT_MS);
  const room = await Promise.race([enter(), once(timeout, "abort").then(() => undefined)]);
  if (!room) throw new Error(`no answer in ${JOIN_TIMEOUT_MS / 1000} s`);
  return room;
}

/** A `guide` is a bot that sees every unit. It reads the state for this one, which then never has to decode any. */
export async function awaitMap(bot: Bot, guide: Bot): Promise<void> {
  bot.send("nav:watch-grid", {});
  await expect(
    bot,
    "the map and the state",
    () => bot.rules !== undefined && guide.view.snapshot !== undefined,
  );
  // The guide's patch that shows this bot may still be on its way.
  await expect(
    bot,
    "a place in the room",
    () => guide === bot || guide.room.state.players.has(bot.rules?.owner),
  );
}

/** Takes `count` units of its own, asking for more if the room gave too few. If that fails, it keeps what it has. */
export async function claimUnits(bot: Bot, guide: Bot, count: number, hasScript: boolean): Promise<void> {
  const findUnits = (): number => {
    bot.units = guide.view.unitsOf(bot.rules?.owner as string).slice(0, count);
    return bot.units.length;
  };
  const settle = async (): Promise<void> => {
    for (let had = -1; had < findUnits() && bot.units.length < count; ) {
      had = bot.units.length;
      const quietAt = guide.view.gameMs + QUIET_TICKS * guide.view.tickMs;
      await waitUntil(
        () => findUnits() > had || guide.view.gameMs >= quietAt || !bot.connected,
        PATIENCE_MS,
        25,
      );
    }
  };
  if (hasScript) await waitUntil(() => findUnits() === count, PATIENCE_MS, 25);
  await settle();
  while (bot.units.length < count) {
    const had = bot.units.length;
    const request = bot.request("nav:spawn", { count: Math.min(MAX_UNITS_PER_SPAWN, count - had) });
    await expect(bot, `${count} units`, () => findUnits() > had, request);
    await settle();
    if (bot.units.length < count) await sleep(1000);
  }
}

async function expect(
  bot: Bot,
  what: string,
  arrived: () => boolean,
  request: { refusal?: string } = {},
): Promise<void> {
  await waitUntil(() => !bot.connected || arrived() || request.refusal !== undefined, JOIN_TIMEOUT_MS, 25);
  if (bot.connected && arrived()) return;
  throw new Error(`did not get ${what}: ${request.refusal ?? bot.dropReason ?? "timed out"}`);
}
