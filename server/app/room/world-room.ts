// The ready-made room: a shared sandbox in which everyone gets units, orders them about and edits the map. It is
// the plugin, plus seats for players and a few requests of its own. It has no login and no rules of a game: a player
// is whoever holds a seat's key, and anyone may remove what anyone built.
import {
  type Client,
  CloseCode,
  type Delayed,
  definePlugins,
  ErrorCode,
  type IRoomCache,
  logger,
  Room,
  ServerError,
} from "@colyseus/core";
import { StateView } from "@colyseus/schema";
import type { Point } from "../../../shared/space.js";
import { orderNumberOf, readBody } from "../../room/inbound/requests.js";
import type { PersistOptions } from "../../room/persist/options.js";
import { NavigationPlugin } from "../../room/plugin.js";
import { type Admission, Inspectors, isInspector } from "./inspectors.js";
import { cleanName, WorldState } from "./players.js";
import { REQUESTS } from "./requests.js";
import { keyDigestOf, type Seat, Seats } from "./seats.js";
import { Spawner } from "./spawner.js";
import {
  capacityOf,
  completeSettings,
  type RoomRecording,
  type Setup,
  type WorldRoomSettings,
} from "./world-settings.js";

const TICKS_PER_SECOND = 20;
/** A client that has been given a place has this long to connect. */
export const CONNECT_SECONDS = 15;
const SIGHT = 8;
const ONLY_WATCHES = "an inspector only watches";

/** What the room's listing tells the matchmaker, which sends a player with a known key back to that room. */
interface WorldMetadata {
  keyDigests: string[];
}

export const listsKey = ({ metadata }: { metadata?: WorldMetadata }, keyDigest: string): boolean =>
  metadata?.keyDigests.includes(keyDigest) ?? false;

/** The class of the ready-made room. */
export function defineWorldRoom(settings: WorldRoomSettings): new () => WorldRoom {
  const setup = completeSettings(settings);
  return class extends WorldRoom {
    constructor() {
      super(setup);
    }
  };
}

export class WorldRoom extends Room<{ state: WorldState; metadata: WorldMetadata }> {
  declare plugins: { nav: Omit<NavigationPlugin, "pluginName"> };
  /** Colyseus would end the world as soon as its last client left. `closeWhenEmpty` waits instead. */
  override autoDispose = false;
  protected readonly seats: Seats;
  protected readonly inspectors = new Inspectors(this, () => this.fitMaxClients());
  protected spawner!: Spawner;
  protected starts: readonly Point[];
  protected isDraining = false;
  /** Clients that read the schema and see everything share this, so that a patch is encoded once for them all. */
  private readonly wholeView = new StateView();
  private closing: Delayed | undefined;
  private isLockedAsFull = false;
  private recording: RoomRecording | undefined;

  /** There is no login. Colyseus's default would turn away a browser that holds another game's token. */
  static override async onAuth(_token: string, options: unknown): Promise<{ keyDigest?: string }> {
    return { keyDigest: keyDigestOf(options) };
  }

  constructor(
    protected readonly setup: Setup,
    persistFor?: (room: WorldRoom) => PersistOptions,
  ) {
    super();
    const { map, mapName, pool, maxUnits, edits, fog, filterByViewport, tolerance, limits } = setup;
    const seesAll = (client: Client): boolean => setup.inspect && isInspector(client);
    this.maxClients = capacityOf(setup);
    this.state = new WorldState({
      edits,
      map: mapName ?? "",
      sight: fog ? SIGHT : 0,
      inspect: setup.inspect,
    });
    this.starts = setup.starts;
    this.seats = new Seats(this, limits.editsPerSecond, persistFor !== undefined, {
      changed: () => this.seatsChanged(),
      named: ({ owner, player }) => this.recording?.name(owner, player.name),
      removed: ({ owner }) => this.spawner.removeUnitsOf(owner),
    });
    this.plugins = definePlugins({
      nav: new NavigationPlugin({
        map: map.grid,
        pool,
        maxUnits,
        tolerance,
        limits,
        filterByViewport,
        fog: fog === "walls" ? { walls: true } : fog,
        persist: persistFor?.(this),
        sync: "both",
        stats: true,
        // Units go with their seat, which may outlive its clients.
        whenOwnerLeaves: "keep",
        ownerOf: (client) => this.seats.withKey(client.auth?.keyDigest)?.owner ?? client.sessionId,
        teamOf: (client) => this.seats.of(client)?.player.team || undefined,
        canEdit: edits ? (client) => !isInspector(client) || ONLY_WATCHES : undefined,
        canInspect: setup.inspect ? seesAll : undefined,
        seesAll,
        onError: (error) => this.reportError(error),
        onReport: (report) => setup.onReport?.(this, report),
      }),
    });
  }

  override onCreate(): void {
    this.state.nav = this.plugins.nav.state;
    this.spawner = new Spawner(this.plugins.nav.world);
    this.recording = this.setup.record?.(this.roomId, this.plugins.nav.world);
    this.setFixedTimestep(() => this.tick(), TICKS_PER_SECOND);
    this.patchRate = null;
    this.seatsChanged(CONNECT_SECONDS);
    for (const type of Object.keys(REQUESTS) as (keyof typeof REQUESTS)[])
      this.onMessage(type, (client, message) => this.answer(type, client, message));
  }

  /** A new player's first state waits until it shows all of that player's units. */
  override async onJoin(client: Client, options?: { name?: unknown; sync?: unknown } | null): Promise<void> {
    const { fog, filterByViewport, unitsPerPlayer } = this.setup;
    if (!fog && !filterByViewport && options?.sync !== "stream") client.view = this.wholeView;
    if (isInspector(client)) return;
    const known = this.seats.withKey(client.auth?.keyDigest);
    try {
      const seat = known ?? this.newSeat(client, cleanName(options?.name));
      this.seats.give(seat, client);
      if (!known) await this.spawn(seat, unitsPerPlayer);
    } catch (error) {
      const { message } = error as Error;
      this.seats.forgetKeyOf(client);
      this.setup.onRefusedJoin?.(this, message);
      // For any other kind of error, Colyseus prints a stack trace.
      throw new ServerError(ErrorCode.APPLICATION_ERROR, message);
    }
  }

  override onDrop(client: Client): void {
    const seat = this.seats.of(client);
    if (!seat) return;
    seat.player.connected = false;
    if (this.setup.graceSeconds === 0) return;
    const reconnection = this.allowReconnection(client, this.setup.graceSeconds);
    // It rejects when the time is up, and Colyseus then calls onLeave.
    reconnection.catch(() => {});
    // For a client that never finished joining, Colyseus gives a plain promise.
    if ("reject" in reconnection) seat.reconnection = reconnection;
  }

  override onReconnect(client: Client): void {
    const seat = this.seats.of(client);
    if (seat) seat.player.connected = true;
  }

  override onLeave(client: Client): void {
    const seat = this.seats.of(client);
    if (seat) this.seats.leave(seat);
  }

  /** Called by the matchmaker. It frees the place of the seat's last client, as the room may be full. */
  expectBack(keyDigest: string): boolean {
    if (this.isDraining) throw new Error("the server is draining");
    const seat = this.seats.withKey(keyDigest);
    if (!seat) return false;
    // The request may be one that the player gave up, so a connected client stays until the new one joins.
    if (seat.player.connected && !this.hasReachedMaxClients()) return true;
    this.seats.keepFor(seat, Math.max(CONNECT_SECONDS, this.setup.graceSeconds));
    this.seatsChanged();
    return true;
  }

  /** Called by the matchmaker. Without `inspect`, an inspector gets into no room that a player could not. */
  async admitInspector(listing: IRoomCache, sync: unknown): Promise<Admission> {
    if (this.isDraining || this.autoDispose) return { reason: "the room is closing" };
    if (this.locked && !this.setup.inspect)
      return { reason: "the room is full: start gridmarch serve with --inspect to see into a full room" };
    return await this.inspectors.admit(listing, sync);
  }

  /** Closes early to make space for another room, if nothing is lost by that. It counts those on their way in too. */
  async giveWay(_countClients: () => Promise<number>): Promise<boolean> {
    return false;
  }

  override onBeforeShutdown(): void {
    void this.close();
  }

  override async onDispose(): Promise<void> {
    await this.recording?.finish();
  }

  /** Every open order gets its outcome before the connections close. Gives false if a last save failed. */
  async close(): Promise<boolean> {
    const { nav } = this.plugins;
    nav.world.stop(nav.world.unitIds());
    // The outcomes of long queues take several ticks to come.
    while (nav.step().length > 0) this.broadcastPatch();
    super.onBeforeShutdown();
    return true;
  }

  /** Without this, Colyseus answers an exception by shutting down every room in the process. */
  override onUncaughtException(error: Error, method: string): void {
    // These fail one client's join, or the room's creation, and Colyseus reports them to that client.
    if (method === "onJoin" || method === "onCreate") return;
    this.reportError(error.cause ?? error);
    this.disconnect(CloseCode.WITH_ERROR);
  }

  protected tick(): void {
    this.spawner.tick();
    if (this.autoDispose) this.inspectors.dismiss();
    if (this.inspectors.forgetGone()) this.fitMaxClients();
    this.lockWhileFull();
    this.plugins.nav.step();
    this.broadcastPatch();
  }

  /** An empty room stays open for `leastSeconds`, whatever its settings say. */
  protected seatsChanged(leastSeconds = 0): void {
    const keyDigests = this.seats.all.flatMap(({ keyDigest }) => keyDigest ?? []);
    if (keyDigests.join() !== (this.metadata?.keyDigests.join() ?? ""))
      this.setMetadata({ keyDigests }).catch((error) => this.reportError(error));
    if (this.seats.areAllAway) this.closeWhenEmpty(Math.max(leastSeconds, this.setup.emptySeconds));
    else this.stayOpen();
  }

  /** How many players may be connected or on their way in. */
  protected get places(): number {
    return capacityOf(this.setup);
  }

  /** Colyseus counts every client, so each inspector brings a place of its own. */
  protected fitMaxClients(): void {
    if (!this.isDraining) this.maxClients = this.places + this.inspectors.count;
  }

  protected get isFull(): boolean {
    const { unitsPerPlayer, maxUnits } = this.setup;
    return (
      this.state.players.size >= capacityOf(this.setup) ||
      this.spawner.expectedUnits() + unitsPerPlayer > maxUnits
    );
  }

  /** Matchmaking counts only clients, and would go on sending players to a room without a seat or units for them. */
  protected lockWhileFull(): void {
    const { isFull } = this;
    if (this.isDraining || isFull === this.isLockedAsFull || (!isFull && this.hasReachedMaxClients())) return;
    this.isLockedAsFull = isFull;
    (isFull ? this.lock() : this.unlock()).catch((error) => this.reportError(error));
  }

  protected closeWhenEmpty(seconds: number): void {
    this.stayOpen();
    this.closing = this.clock.setTimeout(() => this.closeEmpty(), seconds * 1000);
  }

  /** Left to Colyseus, which also waits for anyone who is on the way in. */
  protected closeEmpty(): void {
    this.autoDispose = true;
  }

  protected reportError(error: unknown): void {
    if (this.setup.onError) this.setup.onError(this, error);
    else logger.error(error);
  }

  private async answer(type: keyof typeof REQUESTS, client: Client, message: unknown): Promise<void> {
    const seat = this.seats.of(client);
    const { nav } = this.plugins;
    if (isInspector(client)) nav.answer(client, orderNumberOf(message), ONLY_WATCHES);
    if (!seat) return;
    const spawn = (count: number, near?: Point): Promise<void> => this.spawn(seat, count, near);
    try {
      await REQUESTS[type](readBody(message), {
        seat,
        world: nav.world,
        setup: this.setup,
        spawner: this.spawner,
        spawn,
        rename: (name) => this.seats.rename(seat, name),
        place: (rect, options) => nav.place(client, rect, options),
      });
      nav.answer(client, orderNumberOf(message));
    } catch (error) {
      nav.answer(client, orderNumberOf(message), (error as Error).message);
    }
  }

  private newSeat({ sessionId: owner, auth }: Client, name: string): Seat {
    if (this.seats.all.length >= capacityOf(this.setup)) throw new RangeError("the room is full");
    const index = this.seats.freeIndex;
    return this.seats.add({
      owner,
      index,
      keyDigest: auth?.keyDigest,
      name: name || `Player ${index + 1}`,
      team: this.setup.teams ? owner : "",
    });
  }

  private async spawn({ owner, index, player }: Seat, count: number, near?: Point): Promise<void> {
    const {
      starts,
      setup: { maxUnits, maxUnitsPerPlayer },
    } = this;
    if (this.spawner.expectedUnits(owner) + count > maxUnitsPerPlayer)
      throw new RangeError(`a player may have at most ${maxUnitsPerPlayer} units`);
    if (this.spawner.expectedUnits() + count > maxUnits)
      throw new RangeError(`a room holds at most ${maxUnits} units`);
    const spawning = this.spawner.spawn(count, near ?? starts[index % starts.length], {
      owner,
      team: player.team || undefined,
      sight: SIGHT,
    });
    this.lockWhileFull();
    if (!(await spawning)) throw new RangeError(`there is no room for ${count} more units`);
  }

  private stayOpen(): void {
    this.closing?.clear();
    this.autoDispose = false;
  }
}
