// The plugin's public face. Messages come in through `inbound`, state goes out through `sync`, and `Navigation` joins
// both to the world. All that touches Colyseus's private members is in `colyseus-compat`.
import { type Client, CloseCode, type Room, RoomPlugin } from "@colyseus/core";
import type { OrderOutcome } from "../../shared/outcomes.js";
import type { LoadedMap, Spawn } from "../maps/types.js";
import type { World } from "../world/world.js";
import { listenToDevMode, replaceInState } from "./colyseus-compat/dev-mode.js";
import { reserveStateBytes, withEmptyUnits } from "./colyseus-compat/encoder.js";
import { checkPackages, checkRoom, checkSerializer } from "./colyseus-compat/members.js";
import { listenToMessages } from "./colyseus-compat/messages.js";
import { listenToRoom, whenAttached } from "./colyseus-compat/room-events.js";
import { HookRunner } from "./hooks.js";
import { handleMessage, MESSAGE_TYPES, refuse } from "./inbound/handlers.js";
import { type Level, openLevel } from "./level.js";
import { Navigation } from "./navigation.js";
import { checkOptions, filters, type NavigationOptions, type Settings } from "./options.js";
import type { Seat } from "./sessions.js";
import { declares, FilteredNavState, isFiltered, NavState } from "./sync/state.js";
import { STATS_INTERVAL_MS } from "./sync/stats-feed.js";

// At import, so that a server with the wrong Colyseus fails as it starts, not when its first player comes.
checkPackages();

/** What outlives a restart in devMode, as JSON. */
interface Cached {
  world: string;
  seats: Seat[];
}

/** Adds units that find their way to a Colyseus room. The room keeps its own state, loop and patch rate. */
export class NavigationPlugin extends RoomPlugin {
  override readonly pluginName = "nav" as const;

  private readonly settings: Settings;
  private readonly hooks: HookRunner;
  private loaded: Level | undefined;
  private running: Navigation | undefined;
  private isClosed = false;

  constructor(options: NavigationOptions) {
    super();
    this.settings = checkOptions(options);
    this.hooks = new HookRunner(this.settings.onError);
    whenAttached(this, (room) => this.listen(room));
  }

  /** Assign this to the field of the room's state that is declared as `NavState` or `FilteredNavState`. */
  get state(): NavState {
    return this.navigation.state;
  }

  /** Use it freely from `onCreate` on, but advance it only through the plugin's `step()`. */
  get world(): World {
    return this.navigation.world;
  }

  /** The map file's spawn points, in cells. */
  get spawns(): Spawn[] {
    return this.map.spawns;
  }

  /** A cell's size in the map file's pixels; 1 by 1 for a map without pixels. */
  get tileSize(): LoadedMap["tileSize"] {
    return this.map.tileSize;
  }

  /** The map file's tile at the grid's corner. */
  get origin(): LoadedMap["origin"] {
    return this.map.origin;
  }

  /** Whether fog and `canSee` let a client know of a unit at this moment. Its viewport does not count. */
  sees(client: Client, id: number): boolean {
    const { sessions, replication } = this.navigation;
    const session = sessions.get(client);
    return session !== undefined && replication.sees(session, id);
  }

  /** Advances the world by one tick and gives its outcomes. Clients get theirs after the room's next patch. */
  step(): OrderOutcome[] {
    const { navigation } = this;
    return this.guarded(() => navigation.step()) ?? [];
  }

  /** @internal Answers a request that the room handled itself: with `nav:done` once the grid shows it, or refuses it. */
  answer(client: Client, order: number | undefined, reason?: string): void {
    const { navigation } = this;
    const session = navigation.sessions.get(client);
    if (session && reason === undefined) session.sendDone(order, 0, this.world.grid.version);
    else if (session) refuse(navigation, session, reason as string, order);
  }

  private get map(): Level {
    if (this.loaded) return this.loaded;
    throw new Error("NavigationPlugin is ready from onCreate on, in a room that lists it in `plugins`");
  }

  /** Made on first use, by when the room has its state, which says whether to filter. */
  private get navigation(): Navigation {
    this.running ??= new Navigation(this.map.world, this.map, this.newState(), this.settings, this.hooks);
    return this.running;
  }

  private newState(): NavState {
    const { state } = this.room;
    checkSerializer(this.room);
    if (declares(state, FilteredNavState)) return new FilteredNavState();
    if (!filters(this.settings) || this.settings.sync === "stream") return new NavState();
    if (!declares(state, NavState)) return new FilteredNavState();
    throw new TypeError(
      "fog, canSee and filterByViewport need a state that declares FilteredNavState, not NavState",
    );
  }

  private listen(room: Room): void {
    checkRoom(room);
    listenToRoom(room, {
      create: () => this.load(),
      join: (client, options) => this.navigation.join(client, options),
      reconnect: (client) => this.guarded(() => this.navigation.reconnect(client)),
      leave: (client) => this.guarded(() => this.navigation.leave(client)),
      dispose: () => this.close(),
      disconnect: () => this.guarded(() => this.running?.sendLastOutcomes()),
      patch: (send) => this.patch(send),
      fullState: (client, send) => this.sendFullState(client, send),
    });
    listenToDevMode(
      room,
      () => this.guarded(() => this.cache()),
      (cached) => this.guarded(() => this.carryOn(cached as Cached)),
    );
    listenToMessages(room, MESSAGE_TYPES, (client, type, message) => this.receive(client, type, message));
  }

  private patch(send: () => void): void {
    const { running } = this;
    try {
      this.guarded(() => running?.beforePatch());
      this.reserveBytes();
      send();
      this.guarded(() => running?.afterPatch());
    } finally {
      running?.endPatch();
    }
  }

  private sendFullState(client: Client, send: () => void): void {
    const session = this.running?.sessions.get(client);
    if (session) this.guarded(() => this.navigation.beforeFullState(session));
    this.reserveBytes();
    if (session?.sync === "stream" && isFiltered(this.state)) withEmptyUnits(client, this.state, send);
    else send();
  }

  private reserveBytes(): void {
    reserveStateBytes(this.room, this.running?.replication.encodedBytes ?? 0);
  }

  private async load(): Promise<void> {
    this.loaded = await openLevel(this.settings);
    if (this.settings.stats || this.settings.onReport)
      this.room.clock.setInterval(() => this.guarded(() => this.running?.report()), STATS_INTERVAL_MS);
  }

  private cache(): Cached {
    return { world: Buffer.from(this.world.save()).toString("base64"), seats: this.navigation.seats() };
  }

  /** The `World` stays the same object, since `onCreate` has run already and may have kept it. */
  private carryOn({ world: saved, seats }: Cached): void {
    const { world } = this.map;
    world.observer = undefined;
    world.restoreFrom(Buffer.from(saved, "base64"));
    this.running = undefined;
    this.navigation.sessions.expect(seats);
    replaceInState(this.room.state, this.state);
  }

  private receive(client: Client, type: unknown, message: unknown): void {
    const session = this.running?.sessions.get(client);
    if (session && !this.isClosed) handleMessage(this.navigation, session, type, message);
  }

  /**
   * An exception that escapes a room makes Colyseus shut down every room in the process. A fault of ours
   * leaves the world in doubt, so it closes this room, and this room alone.
   */
  private guarded<Result>(work: () => Result): Result | undefined {
    if (this.isClosed) return undefined;
    try {
      return work();
    } catch (error) {
      this.isClosed = true;
      this.hooks.report(error);
      // Deferred, because a room cannot disconnect while it is being created.
      this.room.clock.setTimeout(() => this.room.disconnect(CloseCode.WITH_ERROR), 0);
      return undefined;
    }
  }

  private close(): void {
    this.isClosed = true;
    this.loaded?.world.close();
  }
}
