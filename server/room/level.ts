import { regionsOf } from "../grid/regions.js";
import { type LoadedMap, plainMap } from "../maps/types.js";
import { PathPool } from "../pool/path-pool.js";
import { sharedPool } from "../pool/shared-pool.js";
import { World } from "../world/world.js";
import { cachedMap } from "./map-cache.js";
import type { Settings } from "./options.js";

/** A room's world, and what its map file says beside the grid. */
export type Level = Pick<LoadedMap, "spawns" | "tileSize" | "origin"> & { world: World };

/** Makes a new world on the map, or restores a saved one. */
export async function openLevel(settings: Settings): Promise<Level> {
  const { map, mapOptions, restore, pool = sharedPool() } = settings;
  const { tickMs, classes, maxUnits, transparent, tileLocked } = settings;
  const { grid, spawns, tileSize, origin } =
    typeof map === "string" ? await cachedMap(map, mapOptions) : plainMap(map);
  const saved = typeof restore === "function" ? await restore() : restore;
  const world = saved
    ? World.restore(saved, { pool })
    : new World(grid.clone(), { pool, tickMs, classes, maxUnits, transparent, tileLocked });
  if (tickMs !== undefined && world.tickMs !== tickMs) {
    world.close();
    throw new RangeError(`the saved world has ticks of ${world.tickMs} ms, but options.tickMs is ${tickMs}`);
  }
  // Labelled now, or the first tick that needs the regions would pay for it.
  regionsOf(world.grid);
  // Built for the map's own grid, the workers' tables outlive this room and serve the next. Without them
  // searches are only slower, so a failure here is no reason to fail the room.
  if (pool instanceof PathPool) pool.prepare(saved ? world.grid : grid).catch(() => {});
  return { world, ...structuredClone({ spawns, tileSize, origin }) };
}
