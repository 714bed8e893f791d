// The plugin's public face. Messages come in through `inbound`, state goes out through `sync`, and `Navigation` joins
// both to the world. All that touches Colyseus's private members is in `colyseus-compat`.
import { type Client, CloseCode, type Room, RoomPlugin } from "@colyseus/core";
import type { OrderOutcome } from "../../shared/outcomes.js";
import type { LoadedMap, MapObject, Spawn } from "../maps/types.js";
import type { Site } from "../world/building.js";
import type { PlaceOptions, PlaceResult } from "../world/types.js";
import type { World } from "../world/world.js";
import { listenToDevMode, replaceInState } from "./colyseus-compat/dev-mode.js";
import { reserveStateBytes, withEmptyUnits } from "./colyseus-compat/encoder.js";
import { containExceptions, contained } from "./colyseus-compat/exceptions.js";
import { startLinesAfreshInViews } from "./colyseus-compat/fresh-lines.js";
import { admitLargeOrders, guardColyseusServer, polyfillWebSocket } from "./colyseus-compat/host.js";
import { listenToLoop } from "./colyseus-compat/loop.js";
import { checkPackages, checkRoom, checkSerializer } from "./colyseus-compat/members.js";
import { listenToMessages } from "./colyseus-compat/messages.js";
import { type Cause, isShuttingDown, listenToRoom, whenAttached } from "./colyseus-compat/room-events.js";
import { HookRunner } from "./hooks.js";
import { handleMessage, MESSAGE_TYPES, refuse } from "./inbound/handlers.js";
import { type Level, openLevel } from "./level.js";
import { Navigation } from "./navigation.js";
import { checkOptions, filters, hides, type NavigationOptions, type Settings } from "./options.js";
import type { Keeper } from "./persist/keeper.js";
import type { Restored } from "./persist/options.js";
import { headerOf, openKeeper } from "./persist/persistence.js";
import type { Seat } from "./sessions.js";
import { declares, FilteredNavState, isFiltered, NavState } from "./sync/state.js";
import { STATS_INTERVAL_MS } from "./sync/stats-feed.js";
import { TickTimer } from "./tick-timer.js";

// At import, so that a server with the wrong Colyseus fails as it starts, not when its first player comes.
checkPackages();
guardColyseusServer();

/** What outlives a restart in devMode, as JSON. */
interface Cached {
  /** Nothing with `persist`, whose own save is the one to go on from. */
  world?: string;
  seats: Seat[];
}

/** Adds units that find their way to a Colyseus room. The room keeps its own state, loop and patch rate. */
export class NavigationPlugin extends RoomPlugin {
  override readonly pluginName = "nav" as const;
  /** @internal With `persist`, from `onCreate` on. */
  keeper: Keeper | undefined;

  private ownObjects: MapObject[] | undefined;
  private readonly settings: Settings;
  private readonly hooks: HookRunner;
  private readonly timer = new TickTimer();
  private loaded: Level | undefined;
  private running: Navigation | undefined;
  private isCreated = false;
  /** Whether the room is closing its connections in a way that is no owner's leaving. */
  private isCuttingOff = false;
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

  /** The room's world, from `onCreate` on. Calling its `step()` is the same as calling the plugin's. */
  get world(): World {
    return this.navigation.world;
  }

  /** Set if the world was restored from a save, and `undefined` in a new world. */
  get restored(): Restored | undefined {
    return this.map.isRestored ? { extra: this.keeper?.restored?.header.extra } : undefined;
  }

  /** The map file's spawn points, in cells. */
  get spawns(): Spawn[] {
    return this.map.spawns;
  }

  /** The map file's objects or entities, in cells. The list is this room's own. */
  get objects(): MapObject[] {
    this.ownObjects ??= structuredClone(this.map.objects);
    return this.ownObjects;
  }

  /** A cell's size in the map file's pixels; 1 by 1 for a map without pixels. */
  get tileSize(): LoadedMap["tileSize"] {
    return this.map.tileSize;
  }

  /** The map file's cell that lies at the grid's top left corner. */
  get origin(): LoadedMap["origin"] {
    return this.map.origin;
  }

  /** The owner of a client's units, from `teamOf` and `onJoin` until `onLeave`. Throws for a client that is not in the room. */
  ownerOf(client: Client): string {
    const session = this.navigation.sessions.get(client);
    if (!session) throw new RangeError(`The client ${client.sessionId} is not in the room`);
    return session.owner;
  }

  /** Whether fog and `canSee` let a client know of a unit at this moment. Its viewport does not count. */
  sees(client: Client, id: number): boolean {
    const { sessions, replication } = this.navigation;
    const session = sessions.get(client);
    return session !== undefined && replication.sees(session, id);
  }

  /**
   * Calls `world.place` on behalf of a client. Under fog, the client must see the whole site, and a refusal's
   * reason gives away nothing that is hidden.
   */
  place(client: Client, rect: Site, options?: PlaceOptions): PlaceResult {
    const { world } = this;
    const side = this.navigation.sessions.get(client)?.side;
    if (!side) return { reason: "the player is not in the room" };
    if (this.settings.canSee)
      for (const id of world.unitsUnder(rect))
        world.apply("reveal", { side, id, isShown: this.sees(client, id) });
    return world.place(rect, { ...options, onBehalfOf: side });
  }

  /**
   * Advances the world and returns its outcomes, which clients get after the room's next patch. Inside the
   * room's loop, it runs as many ticks as are due, which may be none. Anywhere else, or if `tickMs` was given,
   * it runs one tick.
   */
  step(): OrderOutcome[] {
    const { navigation, world } = this;
    return this.guarded(() => navigation.step(this.timer.take(world.tickMs))) ?? [];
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
    polyfillWebSocket();
    if (!room.onUncaughtException) containExceptions(room, this.fault);
    listenToLoop(room, (turn, periodMs) => this.takeTurn(turn, periodMs));
    listenToRoom(room, {
      create: () => this.load(),
      created: () => this.created(),
      join: (client, options) => {
        admitLargeOrders(client);
        this.navigation.join(client, options);
      },
      reconnect: (client) => {
        admitLargeOrders(client);
        this.guarded(() => this.navigation.reconnect(client));
      },
      leave: (client, cause) =>
        this.guarded(() => this.navigation.leave(client, this.isCuttingOff || cause === "shutdown")),
      dispose: (onDispose) => this.dispose(onDispose),
      disconnect: (cause) => this.beforeDisconnect(cause),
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

  private takeTurn(turn: () => unknown, periodMs: number): unknown {
    const world = this.settings.tickMs === undefined ? this.loaded?.world : undefined;
    const timed = world ? () => this.timer.during(turn, periodMs, world.tickMs) : turn;
    return this.room.onUncaughtException ? timed() : contained(timed, this.fault);
  }

  private patch(send: () => void): void {
    const { running } = this;
    try {
      this.guarded(() => running?.beforePatch());
      this.prepareEncoder();
      send();
      this.guarded(() => running?.afterPatch());
    } finally {
      running?.endPatch();
    }
  }

  private sendFullState(client: Client, send: () => void): void {
    const session = this.running?.sessions.get(client);
    if (session) this.guarded(() => this.navigation.beforeFullState(session));
    this.prepareEncoder();
    if (session?.sync === "stream" && isFiltered(this.state)) withEmptyUnits(client, this.state, send);
    else send();
  }

  private prepareEncoder(): void {
    reserveStateBytes(this.room, this.running?.replication.encodedBytes ?? 0);
    if (this.running && hides(this.settings)) startLinesAfreshInViews(this.room, () => this.state);
  }

  private async load(): Promise<void> {
    const { room, settings, hooks } = this;
    const { persist, stats, onReport } = settings;
    this.loaded = await openLevel(settings, async (restore) => {
      const onOvertaken = (): void => this.shut(CloseCode.SERVER_SHUTDOWN);
      this.keeper = persist && (await openKeeper(room, persist, hooks, { restore, onOvertaken }));
      return this.keeper?.restored?.world;
    });
    this.loaded.world.stepper = () => this.step();
    if (stats || onReport)
      room.clock.setInterval(() => this.guarded(() => this.running?.report()), STATS_INTERVAL_MS);
  }

  private created(): void {
    const { keeper, settings } = this;
    const { persist } = settings;
    if (this.isClosed) {
      // Colyseus would leave the key held by a room that it has given up on already.
      void keeper?.close();
      throw new Error("the room was closed while it was being created");
    }
    this.isCreated = true;
    if (!keeper || !persist) return;
    keeper.start(
      this.world,
      () => headerOf(this.navigation, persist, keeper.restored?.header),
      persist.everyMs,
    );
    this.awaitSavedOwners();
    const endGrace = (): unknown =>
      this.isCuttingOff || isShuttingDown() || this.navigation.sessions.stopAwaiting();
    this.room.clock.setTimeout(() => this.guarded(endGrace), persist.graceMs);
  }

  /** By default their orders go on, as if the room had never stopped. */
  private awaitSavedOwners(): void {
    const owners = this.keeper?.restored?.header.owners;
    if (owners && this.settings.whenOwnerLeaves) this.navigation.sessions.awaitOwners(owners);
  }

  private cache(): Cached {
    const world = this.keeper ? undefined : Buffer.from(this.world.save()).toString("base64");
    return { world, seats: this.navigation.seats() };
  }

  /** The `World` stays the same object, since `onCreate` has run already and may have kept it. */
  private carryOn({ world: saved, seats }: Cached): void {
    const { world } = this.map;
    if (saved) world.restoreFrom(Buffer.from(saved, "base64"));
    this.running = undefined;
    this.navigation.sessions.expect(seats);
    this.awaitSavedOwners();
    replaceInState(this.room.state, this.state);
  }

  private receive(client: Client, type: unknown, message: unknown): void {
    const session = this.running?.sessions.get(client);
    if (session && !this.isClosed) handleMessage(this.navigation, session, type, message);
  }

  private guarded<Result>(work: () => Result): Result | undefined {
    if (this.isClosed) return undefined;
    try {
      return work();
    } catch (error) {
      this.fault(error);
      return undefined;
    }
  }

  /** A fault leaves the world in doubt, so it closes this room, and this room alone. */
  private readonly fault = (error: unknown): void => {
    if (!this.isClosed) this.shut(CloseCode.WITH_ERROR);
    this.hooks.report(error);
  };

  /** Ends the room without saving it. */
  private shut(code: number): void {
    this.isClosed = true;
    this.keeper?.stop();
    // Deferred, because this may be the middle of a patch.
    if (this.isCreated) this.room.clock.setTimeout(() => this.room.disconnect(code), 0);
  }

  private beforeDisconnect(cause: Cause): void {
    if (cause === "fault") this.keeper?.stop();
    // A kept world goes on after its room, so its owners are expected back however that ends.
    this.isCuttingOff ||= cause === "shutdown" || this.keeper !== undefined;
    this.guarded(() => this.running?.sendLastOutcomes());
  }

  /** The last save begins first, so that the room's own hook can neither spoil it nor hold it up. */
  private async dispose(onDispose: () => unknown): Promise<void> {
    if (this.isCreated && this.settings.persist?.host?.isWorthKeeping() === false) this.keeper?.discard();
    const saving = this.keeper?.close();
    try {
      await onDispose();
    } finally {
      this.isClosed = true;
      this.loaded?.world.close();
      await saving;
    }
  }
}
