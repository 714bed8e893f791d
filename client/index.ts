export type { Alliance } from "../shared/alliances.js";
export type { Activity, Formation } from "../shared/commands/orders.js";
export type { OrderOutcome, Outcome, UnitOrder } from "../shared/outcomes.js";
export type {
  PlannedOrder,
  PlayerInfo,
  RoomStats,
  RouteUpdate,
  StructureInfo,
  UnitPlan,
} from "../shared/protocol.js";
export type { GridEdit, GridFence, GridLink, Point, Rect } from "../shared/space.js";
export type { NavGrid } from "./grid/nav-grid.js";
export { NavClient } from "./nav-client.js";
export { joinOrResume } from "./resume.js";
export type {
  NavClientOptions,
  NavEvents,
  NavMoveOptions,
  NavRoom,
  NavStatus,
  NavUnit,
  PendingOrder,
  Preview,
  Reachable,
  Reply,
} from "./types.js";
