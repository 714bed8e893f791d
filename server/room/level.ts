import type { Grid } from "../grid/grid.js";
import { regionsOf } from "../grid/regions.js";
import { type LoadedMap, plainMap } from "../maps/types.js";
import { PathPool } from "../pool/path-pool.js";
import { sharedPool } from "../pool/shared-pool.js";
import { checkRules } from "../world/rules.js";
import type { WorldRules } from "../world/types.js";
import { World } from "../world/world.js";
import { cachedMap } from "./map-cache.js";
import { hides, type Settings } from "./options.js";
import type { RoomFile } from "./persist/room-file.js";

/** A room's world, and what its map file says beside the grid. The `objects` are shared with other rooms. */
export type Level = Pick<LoadedMap, "spawns" | "objects" | "tileSize" | "origin"> & {
  world: World;
  isRestored: boolean;
};

/** Gives a store's world, made by `restore`, or nothing if the store has none. */
type OpenStored = (restore: (file: RoomFile) => World) => Promise<World | undefined>;

/** Makes a new world on the map, or restores a saved one. */
export async function openLevel(settings: Settings, openStored: OpenStored): Promise<Level> {
  const { map, mapOptions, persist, pool = sharedPool(), tickMs } = settings;
  const { grid, spawns, objects, tileSize, origin } =
    typeof map === "string" ? await cachedMap(map, mapOptions) : plainMap(map);
  const saved = await (persist
    ? openStored((file) => restoreStored(file, grid, settings))
    : restoreGiven(settings));
  const world = saved ?? new World(grid.clone(), { ...rulesOf(settings), pool });
  if (tickMs !== undefined && world.tickMs !== tickMs) {
    world.close();
    throw new RangeError(`the saved world has ticks of ${world.tickMs} ms, but options.tickMs is ${tickMs}`);
  }
  // Labelled now, or the first tick that needs the regions would pay for it.
  regionsOf(world.grid);
  // Built for the map's own grid, the workers' tables outlive this room and serve the next. Without them
  // searches are only slower, so a failure here is no reason to fail the room.
  if (pool instanceof PathPool) pool.prepare(world.grid.origin ?? world.grid).catch(() => {});
  return {
    world,
    isRestored: saved !== undefined,
    objects,
    ...structuredClone({ spawns, tileSize, origin }),
  };
}

function rulesOf(settings: Settings): WorldRules {
  const { fog, canSee } = settings;
  const visibility = hides(settings) ? { fog: !!fog, walls: !!fog?.walls, asksHost: !!canSee } : undefined;
  return { ...checkRules(settings), visibility };
}

async function restoreGiven(settings: Settings): Promise<World | undefined> {
  const { restore, pool = sharedPool() } = settings;
  const { visibility } = rulesOf(settings);
  const bytes = typeof restore === "function" ? await restore() : restore;
  return bytes ? World.restore(bytes, { pool, rules: { visibility } }) : undefined;
}

function restoreStored(file: RoomFile, grid: Grid, settings: Settings): World {
  const { map, persist, pool = sharedPool() } = settings;
  // A grid may have been generated anew, and be no patch of the saved one.
  const isLevel = persist?.host?.isLevelOf(file.extra) ?? typeof map === "string";
  const { tickMs: _, ...rules } = rulesOf(settings);
  const world = World.restore(file.world, { pool, level: isLevel ? grid : undefined, rules });
  // The clients that held their keys down are gone.
  for (const id of file.steered)
    if (world.has(id) && world.activityOf(id) === "steer") world.steer(id, { x: 0, y: 0 });
  return world;
}
