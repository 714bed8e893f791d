import type { OrderOutcome, Outcome, UnitOrder } from "../../shared/outcomes.js";
import type { Searches } from "./searches.js";
import type { Steering } from "./steering.js";
import type { Task } from "./tasks/task.js";
import type { Unit } from "./unit.js";

export const MAX_QUEUED_ORDERS = 64;

/** Who is doing what. Every task enters through `assign` and leaves through `close`, hence one outcome each. */
export class OrderBook {
  private outcomes: OrderOutcome[] = [];
  private started: UnitOrder[] = [];
  private readonly watched = new Set<Task>();

  constructor(
    private readonly steering: Steering,
    private readonly searches: Searches,
  ) {}

  assign(task: Task, queue: boolean): void {
    const { unit } = task;
    if (!queue || !unit.task) {
      // The unit walks on along its old route until the new one arrives.
      this.closeAll(unit, "superseded");
      this.begin(task);
    } else if (unit.queued.length < MAX_QUEUED_ORDERS) unit.queued.push(task);
    else this.record(unit.id, task.order, "rejected", `a unit can queue at most ${MAX_QUEUED_ORDERS} orders`);
  }

  /** Ends a unit's present task, and begins its next. */
  finish(task: Task, outcome: Outcome, reason?: string): void {
    const { unit } = task;
    this.close(task, outcome, reason);
    this.steering.halt(unit);
    const next = unit.queued.shift();
    if (next) this.begin(next);
  }

  cancelAll(unit: Unit): void {
    this.closeAll(unit, "cancelled");
    this.steering.halt(unit);
  }

  record(unit: number, order: number, outcome: Outcome, reason?: string): void {
    this.outcomes.push(reason === undefined ? { unit, order, outcome } : { unit, order, outcome, reason });
  }

  announce(task: Task): void {
    if (!task.started) this.started.push({ unit: task.unit.id, order: task.order });
    task.started = true;
  }

  /** Has a task updated on every tick. The others cost nothing between their events. */
  watch(task: Task): void {
    this.watched.add(task);
  }

  updateWatched(): void {
    for (const task of this.watched) if (!task.unit.paused) task.update();
  }

  reportMapOpened(): void {
    for (const task of this.watched) task.mapOpened();
  }

  /** Hands over all that has happened since the last call. */
  takeEvents(): { started: UnitOrder[]; outcomes: OrderOutcome[] } {
    const { started, outcomes } = this;
    this.started = [];
    this.outcomes = [];
    return { started, outcomes };
  }

  private begin(task: Task): void {
    task.unit.task = task;
    task.begin();
  }

  private closeAll(unit: Unit, outcome: Outcome): void {
    if (unit.task) this.close(unit.task, outcome);
    for (const task of unit.queued) this.record(unit.id, task.order, outcome);
    unit.queued.length = 0;
  }

  private close(task: Task, outcome: Outcome, reason?: string): void {
    task.unit.task = undefined;
    this.watched.delete(task);
    this.searches.withdraw(task);
    task.ended();
    this.record(task.unit.id, task.order, outcome, reason);
  }
}
