import type { RouteUpdate } from "../../shared/protocol.js";
import type { World } from "../world/world.js";
import type { Session } from "./session.js";

export const MAX_WATCHED_ROUTES = 1000;

interface Watcher {
  units: Set<number>;
  unsent: Set<number>;
}

/** Sends the routes of chosen units to their owner, whenever they change. */
export class RouteFeed {
  private readonly watchers = new Map<Session, Watcher>();

  constructor(private readonly world: World) {}

  /** Units of other owners are left out, like units that do not exist. */
  watch(session: Session, ids: number[]): void {
    const units = new Set(ids.filter((id) => this.world.ownerOf(id) === session.owner));
    if (units.size > 0) this.watchers.set(session, { units, unsent: new Set(units) });
    else this.forget(session);
  }

  reconnected(session: Session): void {
    this.watch(session, [...(this.watchers.get(session)?.units ?? [])]);
  }

  forget(session: Session): void {
    this.watchers.delete(session);
  }

  rerouted(id: number): void {
    for (const { units, unsent } of this.watchers.values()) if (units.has(id)) unsent.add(id);
  }

  send(session: Session): void {
    const unsent = this.watchers.get(session)?.unsent;
    if (!unsent?.size) return;
    session.client.send(
      "nav:routes",
      Array.from(unsent, (id) => this.routeOf(id)),
    );
    unsent.clear();
  }

  private routeOf(unit: number): RouteUpdate {
    if (!this.world.has(unit)) return { unit, points: [], turnDistance: 0 };
    const points = this.world.route(unit).points.flatMap(({ x, y }) => [x, y]);
    return { unit, points, turnDistance: this.world.unit(unit).turnDistance };
  }
}
