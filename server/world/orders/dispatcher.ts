import type { OrderType, QueueOption } from "../../../shared/commands/orders.js";
import type { Terrain } from "../terrain/terrain.js";
import type { OrderParts } from "./kind.js";
import type { OrderBook } from "./order-book.js";
import type { Order, Unit } from "./records.js";

/** Giving an order to this many units costs about a tick of 10,000 walkers. */
const UNITS_PER_TICK = 2500;
/** An army that is too large for that gets more in each tick, so that all of it has its order this soon. */
const LONGEST_SECONDS = 0.25;

/** An order that some of its units have yet to be given. */
export interface Pending {
  readonly order: Order;
  readonly queue: boolean;
  readonly ids: Set<number>;
  readonly perTick: number;
  readonly fromTick: number;
}

interface DispatchParts extends OrderParts {
  terrain: Terrain;
  orders: OrderBook;
  counters: { lastOrder: number; isClosed: boolean };
}

/** Numbers each new order and takes it to its units: at once or, for a client's army, over a few ticks. */
export class Dispatcher {
  /** Oldest first. No unit is in two, and a save begins by emptying it. */
  pending: Pending[] = [];

  constructor(private readonly parts: DispatchParts) {}

  dispatch(type: OrderType, record: object, ids: readonly number[], options: QueueOption): number {
    const { senses, terrain, orders, events, counters, pursuits } = this.parts;
    const { queue = false, onBehalfOf: side, overTicks } = options;
    const kind = orders.kinds[type];
    this.flush(ids);
    const number = ++counters.lastOrder;
    const order = Object.assign({ number, type }, record, side && pursuits && { side }) as Order;
    const units: Unit[] = [];
    for (const id of new Set(ids)) {
      const unit = senses.find(id);
      const reason = !unit
        ? "there is no such unit"
        : counters.isClosed
          ? "the world is closed"
          : kind.objection?.(unit, order);
      if (reason) events.report(id, number, "rejected", reason);
      else units.push(unit as Unit);
    }
    terrain.catchUp();
    kind.prepare?.(order, units);
    // A formation's shape is made of all its members.
    if (overTicks && units.length > UNITS_PER_TICK && !order.group?.march) this.stagger(order, units, queue);
    else orders.give(order, units, queue);
    return number;
  }

  update(): void {
    for (const pending of this.pending)
      if (this.parts.clock.tick >= pending.fromTick) this.give(pending, pending.perTick);
  }

  /** Gives the rest of each pending order that names one of these units, or of all, so that no newer one overtakes it. */
  flush(ids?: readonly number[]): void {
    for (const pending of this.pending)
      if (!ids || ids.some((id) => pending.ids.has(id))) this.give(pending, Infinity);
  }

  private stagger(order: Order, units: Unit[], queue: boolean): void {
    const { clock } = this.parts;
    const mostTicks = 1 + Math.floor(LONGEST_SECONDS / clock.perTick(1));
    const perTick = Math.ceil(units.length / Math.min(mostTicks, Math.ceil(units.length / UNITS_PER_TICK)));
    // A steered unit is told to go on in every tick, which would take it from an order that came later than that.
    const steered = units.filter(({ steering }) => steering);
    const ids = new Set([...steered, ...units].map(({ id }) => id));
    // The share that is given now counts for the coming step, so the next goes in the step after that.
    const pending = { order, queue, ids, perTick, fromTick: clock.tick + 2 };
    this.pending.push(pending);
    this.give(pending, Math.max(perTick, steered.length));
  }

  private give(pending: Pending, count: number): void {
    const { senses, terrain, orders, events } = this.parts;
    const { order, ids, queue } = pending;
    const units: Unit[] = [];
    for (const id of ids) {
      if (units.length === count) break;
      ids.delete(id);
      const unit = senses.find(id);
      if (unit) units.push(unit);
      else events.report(id, order.number, "cancelled");
    }
    if (ids.size === 0) this.pending = this.pending.filter((other) => other !== pending);
    terrain.catchUp();
    orders.give(order, units, queue);
  }
}
