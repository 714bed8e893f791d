export type { OrderOutcome, Outcome, UnitOrder } from "../shared/outcomes.js";
export type { PlayerInfo, RoomStats, RouteUpdate } from "../shared/protocol.js";
export type { GridEdit, Point, Rect } from "../shared/space.js";
export { NavClient } from "./nav-client.js";
export type { NavGrid } from "./nav-grid.js";
export type {
  NavClientOptions,
  NavEvents,
  NavRoom,
  NavStatus,
  NavUnit,
  PendingOrder,
  Reply,
} from "./types.js";
