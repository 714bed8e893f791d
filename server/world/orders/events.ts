import type { OrderOutcome, Outcome, UnitOrder } from "../../../shared/outcomes.js";
import type { Budget } from "../step/budgets.js";
import type { Order, Task, Travel, Unit } from "./records.js";

export interface StepEvents {
  started: UnitOrder[];
  noWay: UnitOrder[];
  outcomes: OrderOutcome[];
}

export interface EventsState extends StepEvents {
  /** Queues that were thrown away, whose outcomes are still to be told. */
  dropped: { unit: number; orders: Order[]; outcome: Outcome }[];
  /** The units whose tasks are updated each tick, from the given one on. The others cost nothing between events. */
  watched: Map<number, number>;
}

/** What has happened to orders since the last step. */
export class OrderEvents {
  state: EventsState = {
    started: [],
    noWay: [],
    outcomes: [],
    dropped: [],
    watched: new Map(),
  };

  constructor(private readonly budget: Budget) {}

  watch({ id }: Unit, fromTick = 0): void {
    this.state.watched.set(id, fromTick);
  }

  unwatch({ id }: Unit): void {
    this.state.watched.delete(id);
  }

  /** Those that are watched meanwhile are visited too. */
  forEachDue(tick: number, visit: (id: number) => void): void {
    this.state.watched.forEach((fromTick, id) => {
      if (fromTick <= tick) visit(id);
    });
  }

  announce({ id }: Unit, task: Task): void {
    if (!task.started) this.state.started.push({ unit: id, order: task.order.number });
    task.started = true;
  }

  tellNoWay({ id }: Unit, task: Travel): void {
    if (!task.toldNoWay) this.state.noWay.push({ unit: id, order: task.order.number });
    task.toldNoWay = true;
  }

  report(unit: number, order: number, outcome: Outcome, reason?: string): void {
    this.state.outcomes.push(
      reason === undefined ? { unit, order, outcome } : { unit, order, outcome, reason },
    );
  }

  drop(unit: number, orders: Order[], outcome: Outcome): void {
    if (this.budget.isSpent) this.state.dropped.push({ unit, orders, outcome });
    else {
      this.budget.spend(orders.length);
      for (const { number } of orders) this.report(unit, number, outcome);
    }
  }

  take(): StepEvents {
    const { state } = this;
    for (const { unit, orders, outcome } of state.dropped.splice(0)) this.drop(unit, orders, outcome);
    const { started, noWay, outcomes } = state;
    Object.assign(state, { started: [], noWay: [], outcomes: [] });
    return { started, noWay, outcomes };
  }
}
