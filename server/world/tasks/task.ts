import type { Point } from "../../../shared/space.js";
import type { Route } from "../../search/routes.js";
import type { OrderBook } from "../order-book.js";
import type { Scene } from "../scene.js";
import type { Searches, Ticket } from "../searches.js";
import type { Steering } from "../steering.js";
import type { UnitSnapshot } from "../types.js";
import type { Unit } from "../unit.js";

export interface TaskContext {
  scene: Scene;
  steering: Steering;
  searches: Searches;
  orders: OrderBook;
}

/** Where a task wants a route to. */
export interface Errand {
  goal: Point;
  range: number;
  partial: boolean;
}

/** A task that needs routes. */
export interface Traveller extends Task {
  /** Asked at the moment when the search is sent off. */
  errand(): Errand;
  answered(route: Route, errand: Errand, gridVersion: number): void;
}

/** One unit's share of one order. The world calls these methods only while it is the unit's present task. */
export abstract class Task {
  abstract readonly activity: UnitSnapshot["activity"];
  started = false;
  /** The one search whose answer this task will accept. */
  ticket: Ticket | undefined = undefined;

  constructor(
    protected readonly context: TaskContext,
    readonly unit: Unit,
    readonly order: number,
  ) {}

  abstract begin(): void;
  /** Called every tick once the task has asked for it with `orders.watch`, unless the unit is paused. */
  update(): void {}
  reachedEnd(): void {}
  /** An edit, a shove or a teleport has made the unit's trail useless. */
  routeSpoiled(): void {}
  stalled(_seconds: number): void {}
  /** Cells have opened somewhere. Only watched tasks hear of it. */
  mapOpened(): void {}
  ended(): void {}
}
