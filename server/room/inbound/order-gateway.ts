import { argumentsOfMessage } from "../../../shared/commands/forms.js";
import type { OrderType } from "../../../shared/commands/orders.js";
import type { OrderOutcome, UnitOrder } from "../../../shared/outcomes.js";
import type { ClientMessages } from "../../../shared/protocol.js";
import type { World } from "../../world/world.js";
import type { HookRunner } from "../hooks.js";
import { type ClientOrder, hides, type Settings } from "../options.js";
import type { Session } from "../session.js";
import type { Replication } from "../sync/replication.js";
import type { GivenOrder } from "./requests.js";
import type { SteeringInputs } from "./steering.js";

/** One reason for units that are missing and for those of others, so that it tells nothing of hidden ones. */
const NOT_YOURS = "not your unit";
/** A group shares one search, so it counts against the order rate once for this many units. */
const UNITS_PER_ORDER = 8;
/** The whole rim of an approach's zone is looked at, so it counts once more for this many cells. */
const RIM_CELLS_PER_ORDER = 128;
/** Keeps memory bounded even in a room whose loop has stopped. */
const MAX_UNANSWERED = 200_000;

type Refusal = { unit: number; reason: string };
type UnitsOrder = Extract<GivenOrder, { type: OrderType }>;

/** A client's order for which the world still owes outcomes. */
interface OpenOrder {
  session: Session;
  /** The number by which the client knows it. */
  order: number;
  remaining: number;
}

/** Checks clients' orders, gives them to the world, and routes each answer back to the client that asked. */
export class OrderGateway {
  /** By the world's order number. */
  private readonly open = new Map<number, OpenOrder>();

  constructor(
    private readonly world: World,
    private readonly replication: Replication,
    private readonly steering: SteeringInputs,
    private readonly settings: Settings,
    private readonly hooks: HookRunner,
  ) {}

  /** Gives the reason if any of the order was refused. `firstInput` comes with a move that its client predicts. */
  take(
    session: Session,
    order: GivenOrder,
    number: number | undefined,
    firstInput?: number,
  ): string | undefined {
    const refused: Refusal[] = [];
    const units = this.screen(session, order, refused);
    const reason = refused[0]?.reason;
    if (order.type !== "face") this.steering.ordered(units);
    if (order.type === "stop" || order.type === "face")
      return this.act(session, { ...order, units }, number, reason);
    const known =
      units.length > 0 ? this.issue(session, { ...order, units }, number, firstInput) : (number ?? 0);
    for (const refusal of refused) session.outbox.refuse(refusal.unit, known, refusal.reason);
    return reason;
  }

  /** Gives the reason if the input was refused. */
  steer(session: Session, input: ClientMessages["nav:steer"]): string | undefined {
    const { unit, x, y } = input;
    const order: ClientOrder = { type: "steer", units: [unit], x, y };
    return (
      this.whyNotCommand(session, unit) ??
      this.objection(session, order, [unit]) ??
      this.steering.take(session, input)
    );
  }

  started({ unit, order }: UnitOrder): void {
    this.steering.started(unit, order);
    const open = this.open.get(order);
    if (open && !open.session.hasLeft) open.session.outbox.started.push({ unit, order: open.order });
  }

  foundNoWay({ unit, order }: UnitOrder): void {
    const open = this.open.get(order);
    if (open?.session.watchesUnits && !open.session.hasLeft)
      open.session.outbox.noWay.push({ unit, order: open.order });
  }

  /** The number by which a client gave one of the world's orders, if it did. */
  numberFor(session: Session, order: number): number | undefined {
    const open = this.open.get(order);
    return open?.session === session ? open.order : undefined;
  }

  /** Gives the session that gave the order, if any did. */
  ended(outcome: OrderOutcome): Session | undefined {
    const open = this.open.get(outcome.order);
    if (!open) return undefined;
    this.steering.ended(outcome.unit, outcome.order);
    const { session, order } = open;
    session.openOutcomes--;
    if (!session.hasLeft) session.outbox.outcomes.push(renumbered(outcome, order));
    if (--open.remaining === 0) this.open.delete(outcome.order);
    return session;
  }

  /** For the whole room. */
  get openCount(): number {
    return this.open.size;
  }

  openOrdersOf(session: Session): number[] {
    const numbers = new Set<number>();
    for (const open of this.open.values()) if (open.session === session) numbers.add(open.order);
    return [...numbers];
  }

  /** Gives the units that may take the order, and notes a reason for each of the others. */
  private screen(session: Session, order: ClientOrder, refused: Refusal[]): number[] {
    const refuseAll = (units: number[], reason: string): number[] => {
      for (const unit of units) refused.push({ unit, reason });
      return [];
    };
    const overload = this.overload(session, order);
    if (overload) return refuseAll(order.units, overload);
    const units = order.units.filter((id) => {
      const reason = this.whyNotCommand(session, id);
      if (reason) refused.push({ unit: id, reason });
      return !reason;
    });
    const objection = units.length > 0 && this.objection(session, order, units);
    return objection ? refuseAll(units, objection) : units;
  }

  private overload(session: Session, order: ClientOrder): string | undefined {
    const cost =
      Math.ceil(order.units.length / UNITS_PER_ORDER) + Math.floor(rimOf(order) / RIM_CELLS_PER_ORDER);
    session.connection.charge(cost - 1);
    // Ordering each of one's units at once is play, however many they are. Ordering a few over and over is not.
    const owned = this.replication.units.countOf(session.owner);
    if (!session.orderBucket.take(cost, owned)) return "too many orders a second";
    const unanswered =
      order.type === "stop" || order.type === "face"
        ? 0
        : session.openOutcomes + session.outbox.outcomes.size + order.units.length;
    return unanswered > MAX_UNANSWERED ? "too many open orders" : undefined;
  }

  whyNotCommand(session: Session, id: number): string | undefined {
    const unit = this.replication.units.byId.get(id);
    const { canCommand } = this.settings;
    if (!unit || !canCommand) return unit?.owner === session.owner ? undefined : NOT_YOURS;
    const reason = this.hooks.refusal(canCommand, session.client, unit, NOT_YOURS);
    return reason && hides(this.settings) && !this.replication.sees(session, id) ? NOT_YOURS : reason;
  }

  private objection(session: Session, order: ClientOrder, units: number[]): string | undefined {
    const { canOrder } = this.settings;
    if ("target" in order && hides(this.settings) && !this.replication.sees(session, order.target))
      return "no such target";
    const usual = "this order is not allowed";
    return canOrder && this.hooks.refusal(canOrder, session.client, { ...order, units: [...units] }, usual);
  }

  /** These have no outcomes of their own, so each is an error only if no unit may take it. */
  private act(
    session: Session,
    order: Exclude<GivenOrder, UnitsOrder>,
    number: number | undefined,
    reason: string | undefined,
  ): string | undefined {
    const { world } = this;
    if (reason && order.units.length === 0) {
      session.sendError(reason, number);
    } else {
      if (order.type === "stop") world.stop(order.units);
      // A hook may have removed one.
      else for (const id of order.units) if (world.has(id)) world.face(id, order.angle);
      session.sendDone(number, world.tick + 1);
    }
    return reason;
  }

  /** Gives the number by which the client knows the order. */
  private issue(
    session: Session,
    order: UnitsOrder,
    number: number | undefined,
    firstInput: number | undefined,
  ): number {
    const { world, settings } = this;
    const side = hides(settings) ? session.side : undefined;
    if (side && settings.canSee && "target" in order)
      world.apply("reveal", { side, id: order.target, isShown: true });
    const args = argumentsOfMessage(order.type, Object.assign(order, { onBehalfOf: side, overTicks: true }));
    const worldNumber = world.apply(order.type, Object.assign(args, { ids: order.units }) as never);
    // The world's numbers count the orders of hidden units too.
    const known = number ?? (side ? ++session.lastUnnumbered : worldNumber);
    this.open.set(worldNumber, { session, order: known, remaining: order.units.length });
    session.openOutcomes += order.units.length;
    if (firstInput !== undefined) this.steering.predict(session, order.units[0], worldNumber, firstInput);
    return known;
  }
}

function rimOf(order: ClientOrder): number {
  return order.type === "approach" ? 2 * (order.width + order.height) + 8 * (order.range ?? 0) : 0;
}

function renumbered({ unit, outcome, reason }: OrderOutcome, order: number): OrderOutcome {
  return reason === undefined ? { unit, order, outcome } : { unit, order, outcome, reason };
}
