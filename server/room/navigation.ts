import type { Client } from "@colyseus/core";
import type { OrderOutcome } from "../../shared/outcomes.js";
import type { SearchTiming } from "../search/routes.js";
import type { MoveLog } from "../world/move-log.js";
import type { WorldObserver } from "../world/types.js";
import type { World } from "../world/world.js";
import { GridFeed } from "./grid-feed.js";
import type { HookRunner } from "./hooks.js";
import type { Settings } from "./options.js";
import { OrderDesk } from "./order-desk.js";
import { RouteFeed } from "./route-feed.js";
import { Session } from "./session.js";
import { FilteredNavState, type NavState } from "./state.js";
import { SyncedUnits } from "./synced-units.js";
import { Visibility } from "./visibility.js";

/** The share of a tick after which no more routes are applied, which leaves the rest to moving and sending. */
const ROUTE_SHARE = 0.25;

/** Joins one world to one room's state and clients. */
export class Navigation implements WorldObserver {
  readonly sessions = new Map<string, Session>();
  readonly units: SyncedUnits;
  readonly orders: OrderDesk;
  readonly gridFeed: GridFeed;
  readonly routeFeed: RouteFeed;
  private readonly visibility: Visibility | undefined;
  /** The state's tick, which is too slow to read there for every unit. */
  private tick = 0;
  private tickBeganAt = 0;
  private searches: SearchTiming[] = [];

  constructor(
    readonly world: World,
    readonly state: NavState,
    readonly settings: Settings,
    readonly hooks: HookRunner,
  ) {
    state.tick = this.tick;
    state.tickMs = world.tickMs;
    this.units = new SyncedUnits(state, settings.tolerance);
    const { units } = this;
    if (state instanceof FilteredNavState) this.visibility = new Visibility(state, units, settings, hooks);
    this.orders = new OrderDesk(world, units, this.visibility, settings, hooks);
    this.gridFeed = new GridFeed(world.grid, hooks.report);
    this.routeFeed = new RouteFeed(world);
    world.observer = this;
  }

  step(): OrderOutcome[] {
    const { world, orders, hooks, settings } = this;
    orders.dropHiddenTargets();
    this.tickBeganAt = performance.now();
    this.state.tick = ++this.tick;
    const outcomes = world.step();
    for (const started of world.started) orders.started(started);
    // Clients' answers are queued before any hook runs, since a hook may change the world or the outcome.
    const givers = outcomes.map((outcome) => this.finish(outcome));
    for (const timing of this.searches.splice(0)) hooks.call(settings.onSearch, timing);
    if (settings.onOutcome) {
      for (const [i, outcome] of outcomes.entries())
        hooks.call(settings.onOutcome, outcome, givers[i]?.client);
    }
    return outcomes;
  }

  join(client: Client): void {
    const owner = this.settings.ownerOf ? this.settings.ownerOf(client) : client.sessionId;
    if (typeof owner !== "string" || owner === "")
      throw new TypeError("ownerOf must give a non-empty string");
    this.sessions.set(client.sessionId, new Session(client, owner, this.settings.limits));
  }

  reconnect(client: Client): void {
    const session = this.sessions.get(client.sessionId);
    if (!session) return;
    session.reconnect(client);
    this.gridFeed.reconnected(session);
    this.routeFeed.reconnected(session);
  }

  leave(client: Client): void {
    const session = this.sessions.get(client.sessionId);
    if (!session) return;
    session.hasLeft = true;
    this.sessions.delete(client.sessionId);
    this.routeFeed.forget(session);
    if (![...this.sessions.values()].some(({ owner }) => owner === session.owner))
      this.ownerLeft(session.owner);
  }

  beforePatch(): void {
    this.visibility?.beforePatch(this.liveSessions());
  }

  beforeFullState(client: Client): void {
    const session = this.sessions.get(client.sessionId);
    if (session) this.visibility?.beforeFullState(session, this.liveSessions());
  }

  /** Answers go only now, so that none comes before the state that shows it. */
  afterPatch(): void {
    for (const session of this.liveSessions()) {
      session.connection.batch(() => {
        const gridVersion = this.gridFeed.send(session);
        this.routeFeed.send(session);
        session.outbox.flush(session.connection, this.tick, gridVersion);
      });
    }
  }

  spawned(id: number, handle: number): void {
    this.units.add(this.world.unit(id), handle);
    this.visibility?.added(id);
  }

  despawned(id: number): void {
    this.units.remove(id);
    this.visibility?.removed(id);
    this.routeFeed.rerouted(id);
  }

  moved(moves: MoveLog): void {
    this.visibility?.moving(moves);
    this.units.lines.move(moves, this.tick);
  }

  rerouted(id: number): void {
    this.routeFeed.rerouted(id);
  }

  searchApplied(timing: SearchTiming): void {
    if (this.settings.onSearch) this.searches.push(timing);
  }

  isTickLate(): boolean {
    return performance.now() - this.tickBeganAt > ROUTE_SHARE * this.world.tickMs;
  }

  private finish(outcome: OrderOutcome): Session | undefined {
    // The world may tell of a stop a tick after the last step, which is too late for the outcome's patch.
    const hasHalted = outcome.outcome !== "superseded" && outcome.outcome !== "rejected";
    const unit = hasHalted && this.units.byId.get(outcome.unit);
    if (unit) this.units.lines.settle(unit.handle, this.tick);
    return this.orders.ended(outcome);
  }

  private liveSessions(): Session[] {
    return [...this.sessions.values()].filter((session) => session.isLive);
  }

  private ownerLeft(owner: string): void {
    const { whenOwnerLeaves = "despawn" } = this.settings;
    const units = this.world.unitIds(owner);
    if (typeof whenOwnerLeaves === "function") this.hooks.call(whenOwnerLeaves, owner, units);
    else if (whenOwnerLeaves === "stop") this.world.stop(units);
    else if (whenOwnerLeaves === "despawn") for (const id of units) this.world.despawn(id);
  }
}
