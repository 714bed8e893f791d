import { resolve } from "node:path";
import { logger } from "@colyseus/core";
import { loadMap } from "../maps/load-map.js";
import type { LoadedMap, MapOptions } from "../maps/types.js";

const MAX_CACHED_MAPS = 32;

/** Least recently used first. */
const maps = new Map<string, Promise<LoadedMap>>();

/** The process's one copy of a map, for rooms to clone. Clones of one copy share the pool's tables. */
export function cachedMap(file: string, options: MapOptions = {}): Promise<LoadedMap> {
  const key = JSON.stringify([resolve(file), options]);
  const map = maps.get(key) ?? loadAndWarn(file, options);
  maps.delete(key);
  maps.set(key, map);
  if (maps.size > MAX_CACHED_MAPS) maps.delete(maps.keys().next().value as string);
  map.catch(() => maps.delete(key));
  return map;
}

async function loadAndWarn(file: string, options: MapOptions): Promise<LoadedMap> {
  const map = await loadMap(file, options);
  for (const warning of map.warnings) logger.warn(`${file}: ${warning}`);
  return map;
}
