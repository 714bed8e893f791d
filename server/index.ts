export type { OrderOutcome, Outcome, UnitOrder } from "../shared/outcomes.js";
export type { GridEdit, Point, Rect } from "../shared/space.js";
export { type CellValue, Grid } from "./grid/grid.js";
export type { Shaping } from "./grid/shaping.js";
export { loadMap } from "./maps/load-map.js";
export type { LegendEntry, LoadedMap, MapOptions, Spawn } from "./maps/types.js";
export { PathPool, type PathPoolOptions, type PathPoolStats, type Timed } from "./pool/path-pool.js";
export type { DistanceField } from "./search/distance-field.js";
export { Pathfinder } from "./search/pathfinder.js";
export type { FindOptions, SizeOption } from "./search/queries.js";
export type { NearestResult, PathResult, ReachableCell } from "./search/results.js";
export type { PathStatus } from "./search/routes.js";
export type {
  FollowOptions,
  Gait,
  MovementClass,
  MoveOptions,
  QueueOption,
  RemainingRoute,
  SpawnOptions,
  TerrainRule,
  UnitSnapshot,
  WorldOptions,
} from "./world/types.js";
export { World } from "./world/world.js";
