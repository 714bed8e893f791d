import { Command } from "commander";
import type { HostSettings } from "../room/hosting/settings.js";
import { openMap } from "./map-options.js";
import { type ServeFlags, serveOptions } from "./serve-options.js";

export const serveCommand = new Command("serve")
  .description("serve the ready-made room and its page on one port")
  .addHelpText("after", "\nA flag wins over its environment variable.")
  .action(async (flags: ServeFlags) => {
    const map = await openMap(flags.map, flags);
    const { serve } = await import("../room/hosting/serve.js");
    const address = await serve(toSettings(flags, map));
    process.stdout.write(`Gridmarch is ready at ${address}\n`);
  });
for (const option of serveOptions()) serveCommand.addOption(option);

function toSettings(flags: ServeFlags, map: HostSettings["room"]["map"]): HostSettings {
  const { maxUnitsPerPlayer, maxUnits, maxClients, edits, filterByViewport } = flags;
  const { graceSeconds, emptySeconds, tolerance } = flags;
  const { ordersPerSecond, editsPerSecond, maxUnitsPerOrder, maxCellsPerEdit, maxBufferedBytes } = flags;
  return {
    ...flags,
    room: {
      map,
      unitsPerPlayer: flags.units,
      maxUnitsPerPlayer,
      maxUnits,
      maxClients,
      edits,
      filterByViewport,
      graceSeconds,
      emptySeconds,
      tolerance,
      limits: { ordersPerSecond, editsPerSecond, maxUnitsPerOrder, maxCellsPerEdit, maxBufferedBytes },
    },
  };
}
