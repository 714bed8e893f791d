import { type RoomRules, WORLD_ROOM } from "../../../shared/protocol.js";
import { botsInRoom, fitSettings, type Settings, type Wishes } from "../settings.js";
import type { Bot } from "./bot.js";
import { claimUnits } from "./entry.js";

/**
 * The first bot finds out what the map and the room hold, and takes its units. Defaults shrink to fit; a flag that
 * asks for too much throws.
 */
export async function fitToRoom(bot: Bot, wishes: Wishes, hasScript: boolean): Promise<Settings> {
  const { sync } = bot.rules as RoomRules;
  if (sync !== (wishes.sync ?? sync))
    throw new Error(`--sync ${wishes.sync}: the room offers only the ${sync}`);

  const { openCells } = bot.map;
  const settings = fitSettings({ ...wishes, sync }, openCells);
  const { clients, units } = settings;
  const needed = botsInRoom(wishes, clients) * units;
  // The units of another kind of room may share cells.
  if (needed > openCells && wishes.roomName === WORLD_ROOM) {
    throw new Error(
      `--clients ${clients} with --units ${units}: there is no room for ${needed} units on the map's ${openCells} open cells`,
    );
  }
  try {
    await claimUnits(bot, bot, units, hasScript);
    return settings;
  } catch (error) {
    if (wishes.units === undefined && bot.units.length > 0 && bot.connected)
      return fitSettings({ ...wishes, sync }, openCells, bot.units.length);
    if (bot.units.length === 0 && bot.connected && wishes.roomName !== WORLD_ROOM)
      throw new Error(
        "the room gave the first client no units: spawn some in onJoin, or earn them with --bot",
      );
    throw new Error(`--units ${units}: the first client ${(error as Error).message}`);
  }
}
