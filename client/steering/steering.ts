// Client-side prediction. Each input is exactly one tick of walking, so among walls a unit's place follows from
// its inputs alone. The client numbers them and walks ahead; each receipt from the server gives the true place
// after some input, over which the later ones are replayed. What it cannot foresee (a push, a new wall, a unit
// that moves into the way) shows a round trip late, as a correction that fades.
// Colyseus's own input is one to a room, which a host may be using, and its `Predict` needs schema instances.
import type { Point } from "../../shared/space.js";
import { SteeredUnit, type SteeringParts } from "./steered-unit.js";

export class Steering {
  private readonly units = new Map<number, SteeredUnit>();
  /** The units that have gone through a link at once, since their last receipts. */
  private readonly jumped = new Set<number>();
  /** Every input under way is refused, and one warning is enough. */
  private lastRefusal = "";

  constructor(private readonly parts: SteeringParts) {
    const { connection } = parts;
    const { units, jumped } = this;
    connection.onMessage("nav:crossings", (crossings) => {
      for (const { unit, ticks } of crossings) if (ticks === 0 && units.has(unit)) jumped.add(unit);
    });
    connection.onMessage("nav:steered", (receipts) => {
      for (const receipt of receipts) units.get(receipt.unit)?.confirm(receipt, jumped.delete(receipt.unit));
    });
    connection.onMessage("nav:steer-refused", ({ unit, reason }) => {
      if (reason !== this.lastRefusal) console.warn(`gridmarch: unit ${unit} cannot be steered: ${reason}`);
      this.lastRefusal = reason;
      units.get(unit)?.release();
      units.get(unit)?.abandon();
    });
    const forEach = (act: (unit: SteeredUnit) => void) => (): void => units.forEach(act);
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
    const unit = this.parts.live.byId.get(id);
    if (!unit) return;
    const steered = this.units.get(id) ?? new SteeredUnit(unit, this.parts);
    this.units.set(id, steered);
    const length = Math.max(1, Math.hypot(x, y));
    steered.steer({ x: x / length, y: y / length });
  }

  release(ids: number[]): void {
    if (this.units.size > 0) for (const id of ids) this.units.get(id)?.release();
  }

  forget(id: number): void {
    this.units.get(id)?.abandon();
    this.units.delete(id);
  }

  show(nowMs: number): void {
    for (const unit of this.units.values()) unit.show(nowMs);
  }
}
