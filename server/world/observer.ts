import type { MoveLog } from "./bodies/move-log.js";
import type { OrderListener } from "./orders/order-book.js";
import type { CrossingListener } from "./routing/crossings.js";
import type { PathListener } from "./routing/navigator.js";
import type { RequestListener } from "./routing/requests.js";

export type { MoveLog };

/**
 * How state sync hears of changes. `handle` is a small index that is the unit's own while it lives.
 * What a host's call does is told at once, the rest during `step()`.
 */
export interface WorldObserver extends OrderListener, PathListener, RequestListener, CrossingListener {
  /** Orders held back for these units, or for all, must be given now: a newer order or a save is coming. */
  flushOrders(ids?: readonly number[]): void;
  spawned(id: number, handle: number): void;
  despawned(id: number, handle: number): void;
  /** Its traits, gait or pause have changed. */
  changed(id: number): void;
  /** Holds each unit that moved or turned, and each one more time after it stops. The last record of a unit counts. */
  moved(moves: MoveLog): void;
}
