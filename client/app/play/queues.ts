// The page's picture of each unit's orders, and the only way by which it sends any. The server's plans would tell of
// an order a round trip too late for a quick second click, so they serve only for what an earlier page gave.
import type {
  Activity,
  NavClient,
  NavMoveOptions,
  OrderOutcome,
  PendingOrder,
  PlannedOrder,
} from "../../index.js";

/** So many orders, every `BATCH_PAUSE_MS`, stay within the room's default limit. */
export const ORDERS_AT_ONCE = 150;
const BATCH_PAUSE_MS = 50;

export interface Order extends Omit<PlannedOrder, "order">, Pick<NavMoveOptions, "formation" | "predict"> {
  /** Its goal is random, so it is no news if that cannot be reached. */
  isRandom?: boolean;
}

/** One message's worth. */
interface Given {
  order: Order;
  ids: number[];
  queue: boolean;
  /** It waits behind another order. */
  isBehind: boolean;
  /** Once it has been sent. */
  number?: number;
}

interface Listener {
  sent(pending: PendingOrder, order: Order, isBehind: boolean): void;
  ended(order: Order, outcome: OrderOutcome): void;
}

const ENDLESS: (Activity | undefined)[] = ["hold", "patrol", "follow"];
const isEndless = ({ type }: Order): boolean => ENDLESS.includes(type);

export class Queues {
  private readonly byUnit = new Map<number, Given[]>();
  /** Of the orders that this page has sent, and that some unit has yet to end. */
  private readonly openNumbers = new Set<number | undefined>();
  private readonly unsent: Given[] = [];
  private allowance = ORDERS_AT_ONCE;

  constructor(
    private readonly nav: NavClient,
    private readonly listener: Listener,
  ) {
    nav.on("outcomes", (outcomes) => {
      for (const outcome of outcomes) this.end(outcome);
    });
  }

  /** The orders of a unit that will end, and the one after them, if any, that will not. */
  of(id: number): { finite: Order[]; endless: Order | undefined } {
    const given = this.byUnit.get(id) ?? [];
    const planned = given[0]?.queue === false ? [] : this.plannedFor(id);
    const earlier = planned.filter(({ order }) => !this.openNumbers.has(order));
    const orders: Order[] = [...earlier, ...given.map(({ order }) => order)];
    const index = orders.findIndex(isEndless);
    return { finite: index < 0 ? orders : orders.slice(0, index), endless: orders[index] };
  }

  /** Whether a unit has an order from this page. */
  has(id: number): boolean {
    return this.byUnit.has(id);
  }

  /** For a unit that is being stopped or steered. */
  forget(id: number): void {
    this.byUnit.delete(id);
  }

  /** Gives each unit an order in place of those that it has. */
  replace(orders: Map<number, Order>): void {
    this.give([...orders].map(([id, order]) => ({ id, orders: [order], replaces: true })));
  }

  /**
   * Adds an order to each unit's queue. Behind an endless order it would never run, so it takes that one's place. The
   * server cannot take one order out of a queue, so those before it are given again.
   */
  append(orders: Map<number, Order>): void {
    this.give(
      [...orders].map(([id, order]) => {
        const { finite, endless } = this.of(id);
        return { id, orders: endless ? [...finite, order] : [order], replaces: endless !== undefined };
      }),
    );
  }

  /** Only some of a large selection have their plans watched. For the rest, any endless order passes for a hold. */
  private plannedFor(id: number): PlannedOrder[] {
    const { plans, units } = this.nav;
    const isBound = !this.has(id) && ENDLESS.includes(units.get(id)?.activity);
    return plans.get(id)?.orders ?? (isBound ? [{ type: "hold", points: [] }] : []);
  }

  /** Units share a message wherever they can. Their lists are lined up by their ends, as some are further along. */
  private give(lists: { id: number; orders: Order[]; replaces: boolean }[]): void {
    const longest = lists.reduce((most, { orders }) => Math.max(most, orders.length), 0);
    for (let fromEnd = longest; fromEnd > 0; fromEnd--) {
      const messages = new Map<string, Given>();
      for (const { id, orders, replaces } of lists) {
        const order = orders.at(-fromEnd);
        if (!order) continue;
        const queue = !replaces || fromEnd < orders.length;
        const key = JSON.stringify([queue, order]);
        const given = messages.get(key) ?? { order, ids: [], queue, isBehind: false };
        messages.set(key, given);
        given.ids.push(id);
        given.isBehind ||= queue && this.has(id);
        this.byUnit.set(id, [...((queue && this.byUnit.get(id)) || []), given]);
      }
      for (const given of messages.values()) this.unsent.push(given);
    }
    this.flush();
  }

  private flush(): void {
    const isFresh = this.allowance === ORDERS_AT_ONCE;
    let taken = 0;
    while (taken < this.unsent.length && this.allowance > 0)
      if (this.send(this.unsent[taken++])) this.allowance--;
    this.unsent.splice(0, taken);
    if (!isFresh || this.allowance === ORDERS_AT_ONCE) return;
    setTimeout(() => {
      this.allowance = ORDERS_AT_ONCE;
      this.flush();
    }, BATCH_PAUSE_MS);
  }

  /** False if its units have all been told something else while it waited. */
  private send(given: Given): boolean {
    const ids = given.ids.filter((id) => this.byUnit.get(id)?.includes(given));
    if (ids.length === 0) return false;
    const pending = sendOrder(this.nav, ids, given);
    given.number = pending.order;
    this.openNumbers.add(pending.order);
    pending.then(() => this.openNumbers.delete(pending.order));
    this.listener.sent(pending, given.order, given.isBehind);
    return true;
  }

  private end(outcome: OrderOutcome): void {
    const queue = this.byUnit.get(outcome.unit) ?? [];
    const index = queue.findIndex(({ number }) => number === outcome.order);
    if (index < 0) return;
    const [{ order }] = queue.splice(index, 1);
    if (queue.length === 0) this.forget(outcome.unit);
    this.listener.ended(order, outcome);
  }
}

function sendOrder(nav: NavClient, ids: number[], { order, queue }: Given): PendingOrder {
  const { type, points, target, formation, predict } = order;
  if (type === "hold") return nav.hold(ids, { queue });
  if (type === "patrol") return nav.patrol(ids, points, { queue });
  if (type === "follow") return nav.follow(ids, target as number, { queue });
  return nav.move(ids, points[0], { queue, formation, predict });
}
