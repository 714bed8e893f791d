import { basename } from "node:path";
import { Command } from "commander";
import type { HostSettings } from "../app/hosting/settings.js";
import { surveyMap } from "../maps/survey.js";
import type { LoadedMap } from "../maps/types.js";
import { openMap } from "./map-options.js";
import { type ServeFlags, serveOptions } from "./serve-options.js";

const MAX_NAMED_SPAWNS = 10;

export const serveCommand = new Command("serve")
  .description("serve the ready-made room and its page on one port")
  .addHelpText("after", "\nA flag wins over its environment variable.")
  .action(async (flags: ServeFlags) => {
    const map = await openMap(flags.map, flags);
    warnOfBadSpawns(map, flags.map ?? "default");
    const { serve } = await import("../app/hosting/serve.js");
    const address = await serve(toSettings(flags, map));
    process.stdout.write(`Gridmarch is ready at ${address}\n`);
  });
for (const option of serveOptions()) serveCommand.addOption(option);

function warnOfBadSpawns(map: LoadedMap, name: string): void {
  if (map.spawns.length === 0) return;
  const { grid } = map;
  const bad = surveyMap(map).spawns.filter(({ cutOff }) => cutOff);
  const warn = (text: string): boolean => process.stderr.write(`gridmarch: warning: ${name}: ${text}\n`);
  for (const { x, y } of bad.slice(0, MAX_NAMED_SPAWNS)) {
    const isOnMap = x >= 0 && y >= 0 && x < grid.width && y < grid.height;
    const fault = !isOnMap
      ? "is off the map, so units start on the nearest open cell"
      : grid.isBlocked(x, y)
        ? "is on a blocked cell, so units start on the nearest open one"
        : "is sealed off from the map's largest region";
    warn(`the spawn at ${x}, ${y} ${fault}`);
  }
  if (bad.length > MAX_NAMED_SPAWNS)
    warn(`${bad.length - MAX_NAMED_SPAWNS} more spawns are cut off: gridmarch map lists them`);
}

function toSettings(flags: ServeFlags, map: HostSettings["room"]["map"]): HostSettings {
  const { maxUnitsPerPlayer, maxUnits, maxClients, edits, teams, fog, filterByViewport } = flags;
  const { inspect, graceSeconds, emptySeconds, tolerance } = flags;
  const { ordersPerSecond, editsPerSecond, maxUnitsPerOrder, maxCellsPerEdit, maxBufferedBytes } = flags;
  return {
    ...flags,
    room: {
      map,
      mapName: basename(flags.map ?? "default"),
      unitsPerPlayer: flags.units,
      maxUnitsPerPlayer,
      maxUnits,
      maxClients,
      edits,
      teams,
      fog,
      filterByViewport,
      inspect,
      graceSeconds,
      emptySeconds,
      tolerance,
      limits: { ordersPerSecond, editsPerSecond, maxUnitsPerOrder, maxCellsPerEdit, maxBufferedBytes },
    },
  };
}
