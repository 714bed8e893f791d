// The part of the package that needs no Node API. Bundlers for a browser get this in place of index.ts.
export type { ApproachOptions, FollowOptions, MoveOptions, QueueOption } from "../shared/commands/orders.js";
export type { OrderOutcome, Outcome, UnitOrder } from "../shared/outcomes.js";
export type {
  Directions,
  FenceOptions,
  GridEdit,
  GridFence,
  GridLink,
  LinkOptions,
  Point,
  Rect,
} from "../shared/space.js";
export type { Gait, SpawnOptions, UnitChanges, UnitData, UnitSnapshot } from "../shared/unit-fields.js";
export { type CellValue, Grid, type GridOptions } from "./grid/grid.js";
export type { Shaping } from "./grid/shaping.js";
export type { DistanceField } from "./search/distance-field.js";
export { Pathfinder } from "./search/pathfinder.js";
export type { FindOptions, SizeOption } from "./search/queries.js";
export type { NearestResult, PathResult, ReachableCell } from "./search/results.js";
export type { PathLink, PathStatus } from "./search/routes.js";
export type { Recording } from "./world/saves/recording.js";
export type {
  Bump,
  CastHit,
  CastOptions,
  LinkCrossing,
  MovementClass,
  OverlapOptions,
  PlaceOptions,
  PlaceResult,
  Plan,
  PushOptions,
  RemainingRoute,
  RestoreOptions,
  RoutePreview,
  Shape,
  Structure,
  TerrainRule,
  UnitFilter,
  WorldOptions,
} from "./world/types.js";
export type { Replay } from "./world/world.js";
export { World } from "./world/world.js";
