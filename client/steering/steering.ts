// Client-side prediction. Each input is exactly one tick of walking, so among walls a unit's place follows from
// its inputs alone. The client numbers them and walks ahead; each receipt from the server gives the true place
// after some input, over which the later ones are replayed. What it cannot foresee (a push, a new wall, a unit
// that moves into the way) shows a round trip late, as a correction that fades.
// A move is predicted in the same way. Each of its ticks is an input, which follows the client's own guess at the
// route until a receipt brings the server's.
// Colyseus's own input is one to a room, which a host may be using, and its `Predict` needs schema instances.
import type { MoveOptions } from "../../shared/commands/orders.js";
import type { Point } from "../../shared/space.js";
import type { PendingOrder } from "../types.js";
import { SteeredUnit, type SteeringParts } from "./steered-unit.js";

export class Steering {
  private readonly units = new Map<number, SteeredUnit>();
  /** Every input under way is refused, and one warning is enough. */
  private lastRefusal = "";

  constructor(private readonly parts: SteeringParts) {
    const { connection } = parts;
    const { units } = this;
    connection.onMessage("nav:steered", (receipts) => {
      for (const receipt of receipts) units.get(receipt.unit)?.confirm(receipt);
    });
    connection.onMessage("nav:steer-refused", ({ unit, reason }) => {
      if (reason !== this.lastRefusal) console.warn(`gridmarch: unit ${unit} cannot be steered: ${reason}`);
      this.lastRefusal = reason;
      units.get(unit)?.release();
      units.get(unit)?.abandon();
    });
    const forEach = (act: (unit: SteeredUnit) => void) => (): void => units.forEach(act);
    parts.map.on(
      "grid",
      forEach((unit) => unit.refresh()),
    );
    connection.on(
      "drop",
      forEach((unit) => unit.abandon()),
    );
    connection.on(
      "close",
      forEach((unit) => unit.abandon()),
    );
    connection.on(
      "reconnect",
      forEach((unit) => unit.resume()),
    );
  }

  steer(id: number, { x, y }: Point): void {
    if (!Number.isFinite(x) || !Number.isFinite(y))
      throw new TypeError("a direction needs numbers for x and y");
    const length = Math.max(1, Math.hypot(x, y));
    this.steered(id)?.steer({ x: x / length, y: y / length });
  }

  /** `give` sends the order, with the number of its first input if it is predicted. */
  move(id: number, goal: Point, options: MoveOptions, give: (input?: number) => PendingOrder): PendingOrder {
    const unit = this.steered(id);
    const walk = unit?.move(goal, options);
    if (!walk) unit?.release();
    const order = give(walk?.first);
    if (walk) order.then(() => unit?.endWalk(walk));
    return order;
  }

  release(ids: number[], isQueued?: boolean): void {
    if (this.units.size > 0) for (const id of ids) this.units.get(id)?.release(isQueued);
  }

  forget(id: number): void {
    this.units.get(id)?.abandon();
    this.units.delete(id);
  }

  show(nowMs: number): void {
    for (const unit of this.units.values()) unit.show(nowMs);
  }

  private steered(id: number): SteeredUnit | undefined {
    const unit = this.parts.live.byId.get(id);
    if (unit && !this.units.has(id)) this.units.set(id, new SteeredUnit(unit, this.parts));
    return this.units.get(id);
  }
}
