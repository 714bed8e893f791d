import type { Side } from "../../../shared/commands/orders.js";
import type { Point } from "../../../shared/space.js";
import type { Clock } from "../base/clock.js";
import type { March } from "./march.js";
import { FORMATION } from "./tuning.js";

/** The units that were sent to one place together. */
export interface Group {
  readonly id: number;
  readonly givenAt: number;
  size: number;
  /** The largest radius among its units of each size. */
  readonly radii: Record<number, number>;
  /** If it moves in formation. */
  march?: March;
  /** If it patrols as one: where it began, and how its members stood in the last tick and so far in this. */
  beat?: { readonly middle: Point; tick: number; last: Muster; next: Muster };
}

/** The fewest and the most trips that any member has made, and the shortest stride. */
export interface Muster {
  fewest: number;
  most: number;
  slowest: number;
}

export class Groups {
  /** By destination, oldest first. */
  recent = new Map<string, Group>();

  constructor(private readonly clock: Clock) {}

  expire(): void {
    for (const [key, { givenAt }] of this.recent) {
      if (this.clock.secondsSince(givenAt) <= FORMATION.sameCommandSeconds) break;
      this.recent.delete(key);
    }
  }

  /** Adds an order's units to the group that its side has just sent to `destination`, or to a new one. */
  enlist(order: number, destination: string, units: readonly { radius: number }[], side?: Side): Group {
    const key = side ? `${destination}\n${side.owner}` : destination;
    const group = this.recent.get(key) ?? { id: order, givenAt: this.clock.tick, size: 0, radii: {} };
    this.recent.set(key, group);
    group.size += units.length;
    for (const { radius } of units) {
      const size = Math.ceil(2 * radius);
      group.radii[size] = Math.max(radius, group.radii[size] ?? 0);
    }
    return group;
  }
}
