import { type Client, CloseCode, type Room, RoomPlugin } from "@colyseus/core";
import type { OrderOutcome } from "../../shared/outcomes.js";
import type { Grid } from "../grid/grid.js";
import { regionsOf } from "../grid/regions.js";
import type { Spawn } from "../maps/types.js";
import { PathPool } from "../pool/path-pool.js";
import { sharedPool } from "../pool/shared-pool.js";
import { World } from "../world/world.js";
import { reserveStateBytes } from "./guards/encoder.js";
import { listenToMessages } from "./guards/messages.js";
import { listenToRoom, whenAttached } from "./guards/room-events.js";
import { handleMessage, MESSAGE_TYPES } from "./handlers.js";
import { HookRunner } from "./hooks.js";
import { cachedMap } from "./map-cache.js";
import { Navigation } from "./navigation.js";
import { checkOptions, type NavigationOptions, type Settings } from "./options.js";
import { declares, FilteredNavState, NavState } from "./state.js";

/** Adds units that find their way to a Colyseus room. The room keeps its own state, loop and patch rate. */
export class NavigationPlugin extends RoomPlugin {
  override readonly pluginName = "nav" as const;

  private readonly settings: Settings;
  private readonly hooks: HookRunner;
  private loaded: { world: World; spawns: Spawn[] } | undefined;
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

  /** Advances the world by one tick and gives its outcomes. Clients get theirs after the room's next patch. */
  step(): OrderOutcome[] {
    const { navigation } = this;
    return this.guarded(() => navigation.step()) ?? [];
  }

  private get map(): { world: World; spawns: Spawn[] } {
    if (this.loaded) return this.loaded;
    throw new Error("NavigationPlugin is ready from onCreate on, in a room that lists it in `plugins`");
  }

  /** Made on first use, by when the room has its state, which says whether to filter. */
  private get navigation(): Navigation {
    this.running ??= new Navigation(this.map.world, this.newState(), this.settings, this.hooks);
    return this.running;
  }

  private newState(): NavState {
    const { state } = this.room;
    const filters = this.settings.canSee || this.settings.filterByViewport;
    if (declares(state, FilteredNavState)) return new FilteredNavState();
    if (!filters) return new NavState();
    if (!declares(state, NavState)) return new FilteredNavState();
    throw new TypeError(
      "canSee and filterByViewport need a state that declares FilteredNavState, not NavState",
    );
  }

  private listen(room: Room): void {
    const reserve = (): void => reserveStateBytes(room, this.running?.units.encodedBytes ?? 0);
    listenToRoom(room, {
      create: () => this.load(),
      join: (client) => this.navigation.join(client),
      reconnect: (client) => this.guarded(() => this.navigation.reconnect(client)),
      leave: (client) => this.guarded(() => this.navigation.leave(client)),
      dispose: () => this.close(),
      beforePatch: () => {
        this.guarded(() => this.running?.beforePatch());
        reserve();
      },
      beforeFullState: (client) => {
        this.guarded(() => this.running?.beforeFullState(client));
        reserve();
      },
      afterPatch: () => this.guarded(() => this.running?.afterPatch()),
    });
    listenToMessages(room, MESSAGE_TYPES, (client, type, message) => this.receive(client, type, message));
  }

  private async load(): Promise<void> {
    const { map, mapOptions, pool = sharedPool(), tickMs, classes, maxUnits } = this.settings;
    const { grid, spawns }: { grid: Grid; spawns: Spawn[] } =
      typeof map === "string" ? await cachedMap(map, mapOptions) : { grid: map, spawns: [] };
    const world = new World(grid.clone(), { pool, tickMs, classes, maxUnits });
    // Labelled now, or the first tick that needs the regions would pay for it.
    regionsOf(world.grid);
    // Built for the original, the workers' tables outlive this room and serve the next. Without them
    // searches are only slower, so a failure here is no reason to fail the room.
    if (pool instanceof PathPool) pool.prepare(grid).catch(() => {});
    this.loaded = { world, spawns: structuredClone(spawns) };
  }

  private receive(client: Client, type: unknown, message: unknown): void {
    const session = this.running?.sessions.get(client.sessionId);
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
