import type { OrderOutcome, UnitOrder } from "../shared/outcomes.js";
import type { Rect } from "../shared/space.js";

/** A unit as it should be drawn. The object lives as long as the unit is in view; `update()` moves it. */
export interface NavUnit {
  readonly id: number;
  readonly owner: string;
  readonly radius: number;
  readonly x: number;
  readonly y: number;
  /** Radians from the x axis towards the y axis. A unit at rest keeps its last heading. */
  readonly heading: number;
  /** Cells a second; 0 at rest. */
  readonly speed: number;
}

/** One outcome for each unit, once the last is known. Never rejects. */
export interface PendingOrder extends Promise<OrderOutcome[]> {
  /** The number that the `started` and `outcomes` events repeat. */
  readonly order: number;
}

/** The answer to a request that has no outcomes. */
export type Reply = { ok: true } | { ok: false; reason: string };

export type NavStatus = "connecting" | "connected" | "reconnecting" | "closed";

export interface NavEvents {
  /** A unit spawned or came into view. A new listener is told of those already there. */
  add: NavUnit;
  /** A unit despawned or left the view. */
  remove: NavUnit;
  /** These cells of `grid` have changed: all of them on joining and after a reconnection. */
  grid: Rect;
  started: UnitOrder[];
  outcomes: OrderOutcome[];
  status: NavStatus;
}

export interface NavClientOptions {
  /** How far behind the server units are drawn, to ride out late patches. Default 100. */
  delayMs?: number;
}

interface Signal {
  (listener: () => void): unknown;
  remove(listener: () => void): void;
}

/** The part of a colyseus.js `Room` that the helper uses. */
export interface NavRoom {
  readonly state: unknown;
  readonly connection: { readonly isOpen: boolean };
  readonly reconnection: { readonly isReconnecting: boolean };
  readonly onStateChange: Signal;
  readonly onDrop: Signal;
  readonly onReconnect: Signal;
  readonly onLeave: Signal;
  // `never` admits rooms that are typed with their own messages.
  send(type: never, message: never): void;
  onMessage(type: never, listener: never): () => void;
}
