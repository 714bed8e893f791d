import type { Client } from "@colyseus/core";
import type { Alliance } from "../../shared/alliances.js";
import type { OrderOutcome } from "../../shared/outcomes.js";
import type { RoomRules } from "../../shared/protocol.js";
import type { LoadedMap } from "../maps/types.js";
import { sharedPool } from "../pool/shared-pool.js";
import type { SearchTiming } from "../search/routes.js";
import type { MoveLog } from "../world/bodies/move-log.js";
import { PhaseTimer } from "../world/step/phases.js";
import type { SyncEvents, SyncListener } from "../world/step/sync-events.js";
import type { World } from "../world/world.js";
import type { HookRunner } from "./hooks.js";
import { OrderGateway } from "./inbound/order-gateway.js";
import { Queries } from "./inbound/queries.js";
import { SteeringInputs } from "./inbound/steering.js";
import { hides, type Settings } from "./options.js";
import type { Session } from "./session.js";
import { type Seat, Sessions } from "./sessions.js";
import { AllianceFeed } from "./sync/alliance-feed.js";
import { GridFeed } from "./sync/grid-feed.js";
import { OrderFeeds } from "./sync/order-feeds.js";
import { Replication } from "./sync/replication.js";
import type { NavState } from "./sync/state.js";
import { type RoomReport, StatsFeed } from "./sync/stats-feed.js";

/** The share of a tick after which no more routes are applied, which leaves the rest to moving and sending. */
const ROUTE_SHARE = 0.25;

/** Joins one world to one room's state and clients. */
export class Navigation implements SyncListener {
  readonly sessions: Sessions;
  readonly replication: Replication;
  readonly orders: OrderGateway;
  readonly queries: Queries;
  readonly gridFeed: GridFeed;
  readonly orderFeeds: OrderFeeds;
  readonly stats: StatsFeed | undefined;
  readonly steering: SteeringInputs;
  private tickBeganAt = 0;
  private patchBeganAt = 0;
  /** The clients of the patch that is being sent. */
  private corked: Session[] = [];
  private readonly allianceFeed: AllianceFeed;
  private alliances: readonly Alliance[] = [];
  private searches: SearchTiming[] = [];

  constructor(
    readonly world: World,
    private readonly map: Pick<LoadedMap, "tileSize" | "origin">,
    readonly state: NavState,
    readonly settings: Settings,
    readonly hooks: HookRunner,
  ) {
    this.sessions = new Sessions(world, settings, hooks);
    this.replication = new Replication(world, state, settings, hooks);
    this.steering = new SteeringInputs(world);
    this.orders = new OrderGateway(world, this.replication, this.steering, settings, hooks);
    this.queries = new Queries(world, (session, reason) => this.refused(session, reason));
    this.gridFeed = new GridFeed(world, (session) => this.rulesFor(session), hooks.report);
    this.allianceFeed = new AllianceFeed(world);
    const renumber = this.orders.numberFor.bind(this.orders);
    this.orderFeeds = new OrderFeeds(world, this.replication, renumber, settings, hooks);
    if (settings.stats || settings.onReport)
      this.stats = new StatsFeed(settings.pool ?? sharedPool(), this.replication.units, hides(settings));
    if (settings.onReport) world.phaseTimer = new PhaseTimer(() => performance.now());
    world.listen(this);
  }

  step(ticks: number): OrderOutcome[] {
    return this.world.inOneStep(ticks, () => this.tick());
  }

  private tick(): void {
    const { world, orders, hooks, settings } = this;
    this.tickBeganAt = performance.now();
    this.sessions.despawnOrphans();
    if (settings.canSee) this.askCanSee();
    this.replication.tick++;
    this.steering.beforeStep();
    const outcomes = world.step();
    for (const started of world.started) orders.started(started);
    for (const noWay of world.noWay) orders.foundNoWay(noWay);
    // Clients' answers are queued before any hook runs, since a hook may change the world or the outcome.
    const givers = outcomes.map((outcome) => this.finish(outcome));
    if (settings.onSearch)
      for (const timing of this.searches.splice(0)) hooks.call(settings.onSearch, timing);
    if (settings.onOutcome) {
      for (const [i, outcome] of outcomes.entries())
        hooks.call(settings.onOutcome, outcome, givers[i]?.client);
    }
    this.stats?.countStep(this.tickBeganAt, outcomes);
  }

  refused(session: Session, reason: string): void {
    if (this.stats) this.stats.refusals++;
    this.hooks.call(this.settings.onRefused, session.client, reason);
  }

  report(): void {
    const report = this.stats?.report(this.sessions.live(), this.world.phaseTimer?.take());
    this.hooks.call(this.settings.onReport, report as RoomReport);
  }

  join(client: Client, options: unknown): void {
    const seat = this.sessions.takeSeat(client);
    const session = this.sessions.open(client, options, seat);
    this.replication.join(session);
    this.askTeam(session);
    if (seat?.watchesGrid) this.gridFeed.watch(session);
    if (seat?.watchesUnits) this.replication.watch(session);
  }

  seats(): Seat[] {
    return this.sessions.live().map((session) => {
      const { client, owner, sync, team, watchesUnits } = session;
      return {
        sessionId: client.sessionId,
        owner,
        sync,
        team,
        watchesUnits,
        watchesGrid: this.gridFeed.isWatching(session),
      };
    });
  }

  reconnect(client: Client): void {
    const session = this.sessions.get(client);
    if (!session) return;
    session.reconnect(client);
    this.replication.reconnected(session);
    this.gridFeed.resend(session);
    this.allianceFeed.reconnected(session);
    this.orderFeeds.reconnected(session);
  }

  /** A client that was cut off has not left of its own accord, so nothing becomes of its units. */
  leave(client: Client, isCutOff: boolean): void {
    const session = this.sessions.get(client);
    const seat = this.sessions.takeSeat(client);
    const owner = (session ?? seat)?.owner;
    if (isCutOff && owner !== undefined) this.sessions.awaitOwners([owner]);
    if (seat) this.sessions.release(seat.owner);
    if (!session) return;
    this.replication.leave(session);
    this.orderFeeds.forget(session);
    this.sessions.close(session);
  }

  beforePatch(): void {
    this.patchBeganAt = performance.now();
    this.corked = this.sessions.live();
    for (const session of this.corked) {
      session.connection.cork();
      this.askTeam(session);
    }
    this.replication.beforePatch(this.corked);
  }

  beforeFullState(session: Session): void {
    this.askTeam(session);
    this.replication.beforeFullState(session, this.sessions.live());
  }

  /** Answers go only now, so that none comes before the state that shows it. */
  afterPatch(): void {
    if (this.corked.length > 0) this.answerAll();
    this.steering.sendReceipts(this.replication.tick);
  }

  private answerAll(): void {
    const shown = new Map<Session, number>();
    for (const session of this.corked) {
      if (this.gridFeed.isWatching(session)) this.allianceFeed.send(session);
      const gridVersion = this.gridFeed.send(session);
      if (this.replication.afterPatch(session)) shown.set(session, gridVersion);
    }
    this.orderFeeds.send(new Set(shown.keys()));
    for (const [{ outbox, connection }, gridVersion] of shown)
      outbox.flush(connection, this.replication.tick, gridVersion);
  }

  endPatch(): void {
    for (const { connection } of this.corked.splice(0)) connection.uncork();
    this.stats?.countPatch(this.patchBeganAt);
  }

  /** For a room that is closing: sends the outcomes that were left for later patches. */
  sendLastOutcomes(): void {
    for (const { outbox, connection } of this.sessions.live())
      if (outbox.outcomes.size > 0) outbox.flush(connection, this.replication.tick, Infinity, Infinity);
  }

  read(events: SyncEvents, moves: MoveLog): void {
    const { replication, orderFeeds } = this;
    replication.quietPatches = 0;
    if (this.alliances !== this.world.alliances) replication.teamsChanged();
    this.alliances = this.world.alliances;
    for (const { id, handle } of events.spawned) replication.spawned(id, handle);
    for (const id of events.despawned) {
      replication.despawned(id);
      orderFeeds.rightsChanged(id);
    }
    for (const id of events.changed) {
      if (!replication.changed(id)) continue;
      orderFeeds.rightsChanged(id);
      this.steering.ended(id);
    }
    for (const id of events.jumped) this.steering.jumped(id);
    for (const id of events.reordered) {
      replication.units.ordersChanged(id);
      orderFeeds.plans.changed(id);
    }
    for (const id of events.rerouted) orderFeeds.routes.changed(id);
    for (const crossing of events.enteredLinks) replication.crossing(crossing);
    for (const { timing, owner } of events.searches) {
      this.stats?.countSearch(timing, owner);
      if (this.settings.onSearch) this.searches.push(timing);
    }
    if (moves.count > 0) replication.units.move(moves);
  }

  isTickLate(): boolean {
    return performance.now() - this.tickBeganAt > ROUTE_SHARE * this.world.tickMs;
  }

  private finish(outcome: OrderOutcome): Session | undefined {
    // The world may tell of a stop a tick after the last step, which is too late for the outcome's patch.
    const unit = this.replication.units.byId.get(outcome.unit);
    const activity = unit && this.world.activityOf(unit.id);
    if (unit && (activity === "idle" || activity === "hold")) this.replication.units.halt(unit);
    return this.orders.ended(outcome);
  }

  /** What a side's orders may know of, one of its clients must be allowed to. With none in the room, that is nothing. */
  private askCanSee(): void {
    const byOwner = this.sessions.byOwner();
    this.world.askHost((side, id) =>
      (byOwner.get(side.owner) ?? []).some(
        (session) => session.isOn(side) && this.replication.sees(session, id),
      ),
    );
  }

  private askTeam(session: Session): void {
    if (!this.sessions.askTeam(session)) return;
    this.replication.teamsChanged();
    this.gridFeed.resend(session);
  }

  private rulesFor({ owner, team, sync }: Session): RoomRules {
    const { fog, stats = false } = this.settings;
    const { classes, tileLocked } = this.world.options;
    const { tileSize, origin } = this.map;
    const { directions } = this.world.grid;
    return {
      owner,
      ...(team === undefined ? {} : { team }),
      sync,
      ...(fog && { fog }),
      stats,
      directions,
      tileLocked,
      classes,
      tileSize,
      origin,
    };
  }
}
