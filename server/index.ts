export * from "./browser.js";
export { loadMap } from "./maps/load-map.js";
export type { LegendEntry, LoadedMap, MapObject, MapOptions, Spawn } from "./maps/types.js";
export { PathPool, type PathPoolOptions, type PathPoolStats, type Timed } from "./pool/path-pool.js";
