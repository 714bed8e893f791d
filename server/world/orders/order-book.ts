// Orders decide what a unit wants and when it is done. An order is a plain record, a unit's share of it is a task,
// and each kind of order takes events and may return an outcome. Every task enters through `begin` and leaves
// through `close`, hence exactly one outcome each. Nothing below this folder calls into it: lower parts report
// facts, which the book passes on after each phase.
import type { OrderType } from "../../../shared/commands/orders.js";
import type { Outcome } from "../../../shared/outcomes.js";
import { Batches } from "../routing/batches.js";
import type { Navigator } from "../routing/navigator.js";
import type { PathGoal } from "../routing/path-goal.js";
import type { PathRequests } from "../routing/requests.js";
import type { EventSink } from "../step/sync-events.js";
import type { OrderEvents } from "./events.js";
import type { OrderKind, OrderParts } from "./kind.js";
import type { Ending, Order, Task, Unit } from "./records.js";

export const MAX_QUEUED_ORDERS = 64;

/** The events that need nothing but the unit and its task. */
type Event = "update" | "reachedEnd" | "pathLost" | "slow" | "obstructed" | "stuck";

export type OrderKinds = Record<OrderType, new (parts: OrderParts) => OrderKind>;

export class OrderBook {
  readonly kinds: Record<OrderType, OrderKind>;
  private readonly navigator: Navigator;
  private readonly requests: PathRequests;
  private readonly events: OrderEvents;

  constructor(
    private readonly parts: OrderParts & { sink: EventSink },
    kinds: OrderKinds,
  ) {
    ({ navigator: this.navigator, requests: this.requests, events: this.events } = parts);
    this.kinds = Object.fromEntries(
      Object.entries(kinds).map(([type, Kind]) => [type, new Kind(parts)]),
    ) as never;
  }

  /** The search goes first, and at once: a unit whose search is refused keeps the orders that it has. */
  give(order: Order, units: Unit[], queue: boolean): void {
    const kind = this.kinds[order.type];
    const searching = new Map<Unit, Task>();
    for (const unit of units) {
      const present = unit.task;
      if (present && queue) this.enqueue(unit, order);
      else if (present?.order.type === order.type && kind.isRepeat?.(present, order))
        this.renew(unit, present, order);
      else {
        const task = kind.create(unit, order);
        if (kind.needsPath?.(unit, task, units.length === 1)) searching.set(unit, task);
        else this.replace(unit, task, 0);
      }
    }
    const batches = new Batches<Unit>();
    for (const [unit, task] of searching) batches.add(unit, this.goalOf(unit, task));
    for (const batch of batches.all) {
      batch.supersedes = batch.agents.some(({ task, steering }) => task || steering);
      const ticket = this.requests.submit(batch, false);
      for (const unit of batch.agents) {
        if (typeof ticket === "string") this.events.report(unit.id, order.number, "rejected", ticket);
        else this.replace(unit, searching.get(unit) as Task, ticket);
      }
    }
  }

  /** Steering takes the place of a unit's orders. */
  steer(unit: Unit, steering: NonNullable<Unit["steering"]>): void {
    const isNew = !unit.steering;
    if (isNew) this.clear(unit, "superseded");
    unit.steering = steering;
    if (!isNew) return;
    unit.rest = unit.missedGoal = undefined;
    this.navigator.halt(unit);
    this.navigator.refreshMode(unit);
    this.parts.sink.events?.reordered.push(unit.id);
  }

  /** Ends a unit's orders, queued ones too, or its steering. It walks on along the path that it has. */
  private clear(unit: Unit, outcome: Outcome): void {
    if (unit.task) this.close(unit, unit.task, outcome);
    this.dropQueue(unit, outcome);
    if (!unit.steering) return;
    unit.steering = undefined;
    this.navigator.refreshMode(unit);
    this.parts.sink.events?.reordered.push(unit.id);
  }

  cancel(unit: Unit): void {
    this.clear(unit, "cancelled");
    unit.missedGoal = undefined;
    this.navigator.halt(unit);
  }

  /** Must come just before a unit is removed. */
  seeOff(unit: Unit): void {
    this.kinds.follow.seeOff?.(unit);
  }

  /** Passes an event to the tasks of some units. */
  tell(event: Event, ids: Iterable<number>): void {
    for (const id of ids) this.tellOne(event, id);
  }

  updateWatched(): void {
    this.events.forEachDue(this.parts.clock.tick, (id) => this.tellOne("update", id));
    for (const kind of Object.values(this.kinds)) kind.afterUpdates?.();
  }

  sendSearches(kind: "fresh" | "repeats"): void {
    // A refusal ends a task, which may begin the unit's next one.
    do {
      for (const batch of this.requests.takeUnsent(kind, this.presentGoalOf)) {
        const ticket = this.requests.submit(batch, true);
        for (const unit of batch.agents) {
          const task = unit.task as Task;
          if (typeof ticket === "number") unit.ticket = ticket;
          else this.settle(unit, task, { outcome: task.started ? "failed" : "rejected", reason: ticket });
        }
      }
    } while (kind === "fresh" && this.requests.state.fresh.size > 0);
  }

  applyAnswers(): void {
    this.requests.applyAnswers((agent, answer, ticket) => {
      const unit = agent as Unit;
      const task = unit.task as Task;
      if ("failure" in answer) {
        const outcome = answer.isRefusal && !task.started ? "rejected" : "failed";
        this.settle(unit, task, { outcome, reason: answer.failure });
      } else this.settle(unit, task, this.kinds[task.order.type].answered?.(unit, task, answer, ticket));
    });
  }

  private tellOne(event: Event, id: number): void {
    const unit = this.parts.senses.find(id);
    const task = unit?.task;
    // A unit with no order walks only to step back or aside, which is not worth a struggle.
    if (unit && (event === "reachedEnd" || (event === "slow" && !task))) this.navigator.halt(unit);
    if (task) this.settle(unit, task, this.kinds[task.order.type][event]?.(unit, task));
  }

  private readonly presentGoalOf = (unit: Unit): PathGoal => this.goalOf(unit, unit.task as Task);

  private goalOf(unit: Unit, task: Task): PathGoal {
    return this.kinds[task.order.type].goalOf?.(unit, task) as PathGoal;
  }

  private enqueue(unit: Unit, order: Order): void {
    if (unit.queue.length >= MAX_QUEUED_ORDERS) {
      this.events.report(
        unit.id,
        order.number,
        "rejected",
        `a unit can queue at most ${MAX_QUEUED_ORDERS} orders`,
      );
      return;
    }
    // The present task must see its end coming, to flow into the next.
    if (unit.queue.push(order) === 1) this.events.watch(unit);
    this.parts.sink.events?.reordered.push(unit.id);
  }

  private dropQueue(unit: Unit, outcome: Outcome): void {
    if (unit.queue.length === 0) return;
    this.events.drop(unit.id, unit.queue, outcome);
    unit.queue = [];
  }

  private renew(unit: Unit, task: Task, order: Order): void {
    this.events.report(unit.id, task.order.number, "superseded");
    this.dropQueue(unit, "superseded");
    Object.assign(task, { order, started: false, toldNoWay: false });
    this.events.watch(unit);
    this.parts.sink.events?.reordered.push(unit.id);
  }

  private replace(unit: Unit, task: Task, ticket: number): void {
    this.clear(unit, "superseded");
    unit.ticket = ticket;
    this.begin(unit, task);
  }

  private begin(unit: Unit, task: Task): void {
    unit.task = task;
    unit.rest = unit.missedGoal = undefined;
    if (task.order.type !== "follow") unit.charge = undefined;
    if (unit.queue.length > 0) this.events.watch(unit);
    this.parts.sink.events?.reordered.push(unit.id);
    this.settle(unit, task, this.kinds[task.order.type].begin(unit, task));
  }

  /** If the task has ended: closes it, and begins the unit's next. */
  private settle(unit: Unit, task: Task, ending: Ending): void {
    if (!ending) return;
    if (typeof ending === "string") this.close(unit, task, ending);
    else this.close(unit, task, ending.outcome, ending.reason);
    this.navigator.halt(unit);
    const order = unit.queue.shift();
    if (!order) return;
    const kind = this.kinds[order.type];
    const next = kind.create(unit, order);
    if (kind.needsPath?.(unit, next, true)) this.requests.ask(unit);
    this.begin(unit, next);
  }

  private close(unit: Unit, task: Task, outcome: Outcome, reason?: string): void {
    unit.task = unit.cuts = undefined;
    this.events.state.watched.delete(unit.id);
    this.requests.withdraw(unit);
    this.kinds[task.order.type].end?.(unit, task, outcome);
    this.events.report(unit.id, task.order.number, outcome, reason);
    this.parts.sink.events?.reordered.push(unit.id);
  }
}
