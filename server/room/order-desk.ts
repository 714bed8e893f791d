import type { OrderOutcome, UnitOrder } from "../../shared/outcomes.js";
import type { World } from "../world/world.js";
import type { HookRunner } from "./hooks.js";
import type { ClientOrder, Settings } from "./options.js";
import type { Session } from "./session.js";
import type { SyncedUnits } from "./synced-units.js";
import type { Visibility } from "./visibility.js";

/** One reason for units that are missing and for those of others, so that it tells nothing of hidden ones. */
const NOT_YOURS = "not your unit";
/** A group shares one search, so it counts against the order rate once for this many units. */
const UNITS_PER_ORDER = 8;
/** Keeps memory bounded even in a room whose loop has stopped. */
const MAX_UNANSWERED = 200_000;

/** A client's order for which the world still owes outcomes. */
interface OpenOrder {
  session: Session;
  /** The number by which the client knows it. */
  order: number;
  remaining: number;
}

interface Pursuit {
  session: Session;
  target: number;
  /** The units that have set off and not yet had their outcome. */
  followers: Set<number>;
}

/** Checks clients' orders, gives them to the world, and routes each answer back to the client that asked. */
export class OrderDesk {
  /** By the world's order number, like `pursuits`. */
  private readonly open = new Map<number, OpenOrder>();
  private readonly pursuits = new Map<number, Pursuit>();

  constructor(
    private readonly world: World,
    private readonly units: SyncedUnits,
    private readonly visibility: Visibility | undefined,
    private readonly settings: Settings,
    private readonly hooks: HookRunner,
  ) {}

  /** Gives the reason if any of the order was refused. */
  take(session: Session, order: ClientOrder, number: number | undefined): string | undefined {
    const refused = new Map<number, string>();
    const units = this.screen(session, order, refused);
    const [reason] = refused.values();
    if (order.type === "stop") return this.stop(session, units, number, reason);
    const worldNumber = units.length > 0 ? this.issue(session, { ...order, units }, number) : 0;
    for (const [unit, why] of refused) {
      session.outbox.outcomes.push({ unit, order: number ?? worldNumber, outcome: "rejected", reason: why });
    }
    return reason;
  }

  started({ unit, order }: UnitOrder): void {
    const open = this.open.get(order);
    if (open && !open.session.hasLeft) open.session.outbox.started.push({ unit, order: open.order });
    this.pursuits.get(order)?.followers.add(unit);
  }

  /** Gives the session that gave the order, if any did. */
  ended(outcome: OrderOutcome): Session | undefined {
    const open = this.open.get(outcome.order);
    if (!open) return undefined;
    const { session, order } = open;
    session.openOutcomes--;
    if (!session.hasLeft) session.outbox.outcomes.push({ ...outcome, order });
    this.pursuits.get(outcome.order)?.followers.delete(outcome.unit);
    if (--open.remaining === 0) {
      this.open.delete(outcome.order);
      this.pursuits.delete(outcome.order);
    }
    return session;
  }

  openOrdersOf(session: Session): number[] {
    const numbers = new Set<number>();
    for (const open of this.open.values()) if (open.session === session) numbers.add(open.order);
    return [...numbers];
  }

  /** A follower would give away a target that its owner can no longer see, so the target counts as gone. */
  dropHiddenTargets(): void {
    for (const { session, target, followers } of this.pursuits.values()) {
      if (followers.size === 0 || !this.units.byId.has(target) || this.knowsOf(session, target)) continue;
      // One that has been given another order since the last step is no longer following.
      const following = [...followers].filter(
        (id) => this.world.has(id) && this.world.unit(id).activity === "follow",
      );
      this.world.stop(following);
    }
  }

  /** Gives the units that may take the order, and notes a reason for each of the others. */
  private screen(session: Session, order: ClientOrder, refused: Map<number, string>): number[] {
    const refuseAll = (units: number[], reason: string): number[] => {
      for (const unit of units) refused.set(unit, reason);
      return [];
    };
    const overload = this.overload(session, order);
    if (overload) return refuseAll(order.units, overload);
    const units = order.units.filter((id) => {
      const reason = this.whyNotCommand(session, id);
      if (reason) refused.set(id, reason);
      return !reason;
    });
    const objection = units.length > 0 && this.objection(session, order, units);
    return objection ? refuseAll(units, objection) : units;
  }

  private overload(session: Session, order: ClientOrder): string | undefined {
    const cost = Math.ceil(order.units.length / UNITS_PER_ORDER);
    session.connection.charge(cost - 1);
    // Ordering each of one's units at once is play, however many they are. Ordering a few over and over is not.
    const owned = this.units.countOf(session.owner);
    if (!session.orderAllowance.take(cost, owned)) return "too many orders a second";
    const unanswered = order.type === "stop" ? 0 : session.openOutcomes + order.units.length;
    return unanswered > MAX_UNANSWERED ? "too many open orders" : undefined;
  }

  private whyNotCommand(session: Session, id: number): string | undefined {
    const unit = this.units.byId.get(id);
    const { canCommand } = this.settings;
    if (unit && canCommand) return this.hooks.refusal(canCommand, session.client, unit, NOT_YOURS);
    return unit?.owner === session.owner ? undefined : NOT_YOURS;
  }

  private objection(session: Session, order: ClientOrder, units: number[]): string | undefined {
    const { canOrder, canSee } = this.settings;
    if (order.type === "follow" && canSee && !this.knowsOf(session, order.target)) return "no such target";
    const usual = "this order is not allowed";
    return canOrder && this.hooks.refusal(canOrder, session.client, { ...order, units: [...units] }, usual);
  }

  private knowsOf(session: Session, id: number): boolean {
    const unit = this.units.byId.get(id);
    return unit !== undefined && this.visibility?.allows(session, unit) !== false;
  }

  /** A stop has no outcomes of its own, so it is an error only if it stops nothing. */
  private stop(session: Session, units: number[], order: number | undefined, reason: string | undefined) {
    if (reason && units.length === 0) {
      session.sendError(reason, order);
    } else {
      this.world.stop(units);
      session.sendDone(order, this.world.tick + 1);
    }
    return reason;
  }

  private issue(session: Session, order: Exclude<ClientOrder, { type: "stop" }>, number: number | undefined) {
    const worldNumber = giveOrder(this.world, order);
    this.open.set(worldNumber, { session, order: number ?? worldNumber, remaining: order.units.length });
    session.openOutcomes += order.units.length;
    if (order.type === "follow" && this.settings.canSee) {
      this.pursuits.set(worldNumber, { session, target: order.target, followers: new Set() });
    }
    return worldNumber;
  }
}

function giveOrder(world: World, order: Exclude<ClientOrder, { type: "stop" }>): number {
  const { units, queue } = order;
  switch (order.type) {
    case "move":
      return world.move(
        units,
        { x: order.x, y: order.y },
        { partial: order.partial, range: order.range, queue },
      );
    case "follow":
      return world.follow(units, order.target, { range: order.range, queue });
    case "patrol":
      return world.patrol(units, order.points, { queue });
    case "hold":
      return world.hold(units, { queue });
  }
}
