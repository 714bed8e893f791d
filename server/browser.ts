// The part of the package that needs no Node API. Bundlers for a browser get this in place of index.ts.
export type { OrderOutcome, Outcome, UnitOrder } from "../shared/outcomes.js";
export type { Directions, GridEdit, GridLink, LinkOptions, Point, Rect } from "../shared/space.js";
export { type CellValue, Grid, type GridOptions } from "./grid/grid.js";
export type { Shaping } from "./grid/shaping.js";
export type { DistanceField } from "./search/distance-field.js";
export { Pathfinder } from "./search/pathfinder.js";
export type { FindOptions, SizeOption } from "./search/queries.js";
export type { NearestResult, PathResult, ReachableCell } from "./search/results.js";
export type { PathLink, PathStatus } from "./search/routes.js";
export type { Recording } from "./world/saves/recording.js";
export type {
  ApproachOptions,
  FollowOptions,
  Gait,
  LinkCrossing,
  MovementClass,
  MoveOptions,
  PlaceOptions,
  PlaceResult,
  PushOptions,
  QueueOption,
  RemainingRoute,
  RestoreOptions,
  RoutePreview,
  SpawnOptions,
  Structure,
  TerrainRule,
  UnitChanges,
  UnitData,
  UnitFilter,
  UnitSnapshot,
  WorldOptions,
} from "./world/types.js";
export type { Replay } from "./world/world.js";
export { World } from "./world/world.js";
