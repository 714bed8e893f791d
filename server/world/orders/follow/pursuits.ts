// What a side knows of each unit that it has ordered to be followed: whether it sees it, and where it last did.

import type { Side } from "../../../../shared/commands/orders.js";
import type { Point } from "../../../../shared/space.js";
import { addEntry, type BySide, entryOf, keepEntries } from "../../base/by-side.js";
import type { Roster } from "../../bodies/roster.js";
import type { Sight } from "../../bodies/sight.js";
import type { Order, Pack, Unit } from "../records.js";

export interface Pursuit {
  readonly side: Side;
  /** A target that goes while it is unseen stays `lost`. */
  status: "seen" | "lost" | "gone";
  lastSeen: Point;
  /** This side's followers, apart from those of any other. */
  pack: Pack | undefined;
  /** How many of them have given up at `lastSeen`, and stand round it. */
  investigators: number;
}

export function pursuitOf(byTarget: BySide<Pursuit>, order: Order): Pursuit | undefined {
  return order.side && "target" in order ? entryOf(byTarget, order.target, order.side) : undefined;
}

export class Pursuits {
  state = { byTarget: new Map() as BySide<Pursuit> };

  constructor(
    private readonly roster: Roster<Unit>,
    private readonly sight: Sight,
  ) {}

  of(order: Order): Pursuit | undefined {
    return pursuitOf(this.state.byTarget, order);
  }

  /** For a new order. */
  begin(side: Side, target: number, lastSeen: Point): void {
    const { byTarget } = this.state;
    const pursuit =
      entryOf(byTarget, target, side) ??
      addEntry(byTarget, target, { side, status: "lost", lastSeen, pack: undefined, investigators: 0 });
    this.look(pursuit, target);
  }

  /** The order's target, while its side sees it. */
  sighted(order: Order & { target: number }): Unit | undefined {
    const pursuit = this.of(order);
    const target = this.roster.byId.get(order.target);
    if (pursuit?.status !== "seen" || !target) return undefined;
    const { x, y } = this.roster.positionOf(target);
    if (x !== pursuit.lastSeen.x || y !== pursuit.lastSeen.y) this.look(pursuit, target.id);
    return pursuit.status === "seen" ? target : undefined;
  }

  lookAtAll(): void {
    for (const [target, all] of this.state.byTarget) for (const pursuit of all) this.look(pursuit, target);
  }

  /** Must come just before a unit is removed. */
  seeOff(id: number): void {
    for (const pursuit of this.state.byTarget.get(id) ?? []) {
      this.look(pursuit, id);
      if (pursuit.status === "seen") pursuit.status = "gone";
    }
  }

  /** Drops those that no order needs: present, queued, or yet to be given to some of its units. */
  dropIdle(pendingOrders: Order[]): void {
    const { byTarget } = this.state;
    if (byTarget.size === 0) return;
    const needed = new Set(pendingOrders.map((order) => this.of(order)));
    for (const { task, queue } of this.roster.inSlot) {
      if (task) needed.add(this.of(task.order));
      for (const order of queue) needed.add(this.of(order));
    }
    for (const target of byTarget.keys()) keepEntries(byTarget, target, (pursuit) => needed.has(pursuit));
  }

  private look(pursuit: Pursuit, id: number): void {
    const target = this.roster.byId.get(id);
    if (!target) return;
    pursuit.status = this.sight.sees(pursuit.side, target, pursuit) ? "seen" : "lost";
    if (pursuit.status === "lost") return;
    pursuit.lastSeen = this.roster.positionOf(target);
    pursuit.investigators = 0;
  }
}
