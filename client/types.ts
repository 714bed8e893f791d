import type { MoveOptions } from "../shared/commands/orders.js";
import type { OrderOutcome, UnitOrder } from "../shared/outcomes.js";
import type { StructureInfo } from "../shared/protocol.js";
import type { GridLink, Point, Rect } from "../shared/space.js";
import type { NavUnit } from "./units/live-unit.js";

export type { NavUnit };

/** Resolves to an outcome for each unit, once the order has ended for all of them. Never rejects. */
export interface PendingOrder extends Promise<OrderOutcome[]> {
  /** The order's number, by which the `started` and `outcomes` events refer to it. */
  readonly order: number;
}

export interface NavMoveOptions extends MoveOptions {
  /**
   * Draws the unit setting off at once, ahead of the server. It is ignored for several units, and with `queue`,
   * `maxCost` or a formation.
   */
  predict?: boolean;
}

/** The answer to a request that has no outcomes. */
export type Reply = { ok: true } | { ok: false; reason: string };

/** The route that `move` would give. If the server gave none, `reason` says why. */
export interface Preview {
  status: "found" | "partial" | "unreachable" | "rejected" | "failed";
  points: Point[];
  distance: number;
  /** The route goes on past these points. */
  more?: true;
  reason?: string;
}

/** The cells that a unit can reach. If the server gave no answer, the list is empty and has a `reason`. */
export type Reachable = (Point & { cost: number })[] & { reason?: string };

export type NavStatus = "connecting" | "connected" | "reconnecting" | "closed";

export interface NavEvents {
  /** A unit spawned or came into view. A new listener is told of those already there. */
  add: NavUnit;
  /** A unit despawned or left the view. */
  remove: NavUnit;
  /** A unit's `data`, `team` or `owner` has changed. */
  data: NavUnit;
  links: readonly GridLink[];
  structures: readonly StructureInfo[];
  /** These cells of `grid` have changed. On joining and after a reconnection, that is all of them. */
  grid: Rect;
  /** These units have begun to carry out these orders. */
  started: UnitOrder[];
  /** These units' searches have answered, and found no route to the goal. */
  noWay: UnitOrder[];
  /** These units' orders have ended. */
  outcomes: OrderOutcome[];
  /** The ids of the units whose entries in `plans` have changed. */
  plans: number[];
  status: NavStatus;
}

export interface NavClientOptions {
  /** How far behind the server units are drawn, to ride out late patches. Default 100. */
  delayMs?: number;
  /** A cell's side in pixels. Every length that you give or get is then in pixels, except in `grid`. */
  scale?: number;
  /** Whether positions count from the grid's corner (the default), or as the map's editor counts them. */
  origin?: "grid" | "map";
  /**
   * By default, a socket that has not answered for 12 s is closed, so that the SDK reconnects. With `true` it is
   * closed after 4 s, and with `false` never.
   */
  closeWhenSilent?: boolean;
}

interface Signal {
  (listener: () => void): unknown;
  remove(listener: () => void): void;
}

/** The part of a colyseus.js `Room` that the helper uses. */
export interface NavRoom {
  readonly state: unknown;
  readonly connection: { readonly isOpen: boolean; readonly transport?: unknown; close?(code: number): void };
  readonly reconnection: {
    readonly isReconnecting: boolean;
    readonly enabled?: boolean;
    readonly maxDelay?: number;
    minUptime?: number;
  };
  readonly onStateChange: Signal;
  readonly onDrop: Signal;
  readonly onReconnect: Signal;
  readonly onLeave: Signal;
  // `never` admits rooms that are typed with their own messages.
  send(type: never, message: never): void;
  onMessage(type: never, listener: never): () => void;
}
