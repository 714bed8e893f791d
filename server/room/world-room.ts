import { type Client, CloseCode, type Delayed, definePlugins, logger, Room } from "@colyseus/core";
import type { RoomStats } from "../../shared/protocol.js";
import type { Point } from "../../shared/space.js";
import { checkBoolean, checkInteger } from "../grid/checks.js";
import type { PathPool } from "../pool/path-pool.js";
import { sharedPool } from "../pool/shared-pool.js";
import { Allowance } from "./allowance.js";
import { forgetRemoved } from "./guards/encoder.js";
import { NavigationPlugin } from "./plugin.js";
import { Meter } from "./ready-made/meter.js";
import { cleanName, FilteredWorldState, Player, seatColor, WorldState } from "./ready-made/players.js";
import { spawnGroup, spreadStarts } from "./ready-made/starts.js";
import { type Body, orderNumberOf, readBody, readPoint } from "./requests.js";
import { WORLD_DEFAULTS, type WorldRoomSettings } from "./world-settings.js";

const TICKS_PER_SECOND = 20;
const REPORT_INTERVAL_MS = 1000;
/** For one `nav:spawn`, and for one client in a second. */
const MAX_SPAWN_COUNT = 2000;
/** A new room waits at least this long for the client that caused it. */
const FIRST_JOIN_SECONDS = 15;

type Setup = WorldRoomSettings & typeof WORLD_DEFAULTS & { pool: PathPool; starts: readonly Point[] };

/** A player's place in the room, kept while it may still reconnect. */
interface Seat {
  index: number;
  player: Player;
  spawning: Allowance;
  watchesStats: boolean;
}

/** The class of the ready-made room. */
export function defineWorldRoom(settings: WorldRoomSettings): new () => WorldRoom {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  const filled = { ...WORLD_DEFAULTS, ...(Object.fromEntries(given) as WorldRoomSettings) };
  const { map, unitsPerPlayer, pool = sharedPool() } = filled;
  const setup: Setup = {
    ...filled,
    pool,
    maxUnits: Math.max(filled.maxUnits, unitsPerPlayer),
    maxUnitsPerPlayer: Math.max(filled.maxUnitsPerPlayer, unitsPerPlayer),
    starts: map.spawns.length > 0 ? map.spawns : spreadStarts(map.grid),
  };
  return class extends WorldRoom {
    constructor() {
      super(setup);
    }
  };
}

/** A shared sandbox: everyone gets units, orders them about and edits the map. Join options give only a name. */
export class WorldRoom extends Room<{ state: WorldState }> {
  declare plugins: { nav: Omit<NavigationPlugin, "pluginName"> };
  /** Colyseus would end the world as soon as its last client left. `closeWhenEmpty` waits instead. */
  override autoDispose = false;
  private readonly seats = new Map<string, Seat>();
  private readonly meter = new Meter();
  private closing: Delayed | undefined;
  private isOutOfUnits = false;

  constructor(private readonly setup: Setup) {
    super();
    const { map, pool, maxUnits, maxClients, unitsPerPlayer, edits, filterByViewport, tolerance, limits } =
      setup;
    this.maxClients = Math.min(maxClients, Math.floor(maxUnits / unitsPerPlayer));
    this.state = new (filterByViewport ? FilteredWorldState : WorldState)({ edits });
    this.plugins = definePlugins({
      nav: new NavigationPlugin({
        map: map.grid,
        pool,
        maxUnits,
        tolerance,
        limits,
        filterByViewport,
        canEdit: edits ? () => true : undefined,
        onOutcome: (outcome) => this.meter.countOutcome(outcome),
        onRefused: () => this.meter.refusals++,
        onSearch: (timing) => this.meter.countSearch(timing),
        onError: (error) => this.reportError(error),
      }),
    });
  }

  override onCreate(): void {
    this.state.nav = this.plugins.nav.state;
    this.setFixedTimestep(() => this.tick(), TICKS_PER_SECOND);
    // Only after the timestep: before it, Colyseus starts a second clock, which slows the game to a crawl.
    this.patchRate = null;
    this.clock.setInterval(() => this.report(), REPORT_INTERVAL_MS);
    this.closeWhenEmpty(Math.max(FIRST_JOIN_SECONDS, this.setup.emptySeconds));

    this.answer("nav:spawn", (seat, body, client) => this.spawnMore(seat, body, client.sessionId));
    this.answer("nav:watch-stats", (seat, body) => {
      seat.watchesStats = checkBoolean("enabled", body.enabled);
    });
    this.answer("nav:rename", ({ player }, body) => {
      const name = cleanName(body.name);
      if (!name) throw new TypeError("name must be some text");
      player.name = name;
    });
  }

  override onJoin(client: Client, options?: { name?: unknown } | null): void {
    const taken = new Set(Array.from(this.seats.values(), ({ index }) => index));
    let index = 0;
    while (taken.has(index)) index++;
    this.spawn(client.sessionId, this.startOf(index), this.setup.unitsPerPlayer);
    const name = cleanName(options?.name) || `Player ${index + 1}`;
    const player = new Player({ name, color: seatColor(index), connected: true });
    this.state.players.set(client.sessionId, player);
    this.seats.set(client.sessionId, {
      index,
      player,
      spawning: new Allowance(MAX_SPAWN_COUNT),
      watchesStats: false,
    });
    this.closing?.clear();
    this.autoDispose = false;
  }

  override onDrop(client: Client): void {
    this.showConnected(client, false);
    // It rejects when the time is up, and Colyseus then calls onLeave.
    if (this.setup.graceSeconds > 0) this.allowReconnection(client, this.setup.graceSeconds).catch(() => {});
  }

  override onReconnect(client: Client): void {
    this.showConnected(client, true);
  }

  override onLeave(client: Client): void {
    const seat = this.seats.get(client.sessionId);
    this.seats.delete(client.sessionId);
    this.state.players.delete(client.sessionId);
    if (seat) forgetRemoved(this.state.nav, seat.player);
    if (this.seats.size === 0) this.closeWhenEmpty(this.setup.emptySeconds);
  }

  /** Every open order gets its outcome before the connections close. */
  override onBeforeShutdown(): void {
    const { world } = this.plugins.nav;
    world.stop(world.unitIds());
    this.tick();
    super.onBeforeShutdown();
  }

  /** Without this, Colyseus answers an exception by shutting down every room in the process. */
  override onUncaughtException(error: Error, method: string): void {
    // These fail one client's join, or the room's creation, and Colyseus reports them to that client.
    if (method === "onJoin" || method === "onCreate") return;
    this.reportError(error.cause ?? error);
    this.disconnect(CloseCode.WITH_ERROR);
  }

  private tick(): void {
    const began = performance.now();
    this.plugins.nav.step();
    this.broadcastPatch();
    this.meter.tickMs.push(performance.now() - began);
  }

  /** Registers a request whose handler throws to refuse it. */
  private answer(type: string, handle: (seat: Seat, body: Body, client: Client) => void): void {
    this.onMessage(type, (client, message) => {
      const seat = this.seats.get(client.sessionId);
      const order = orderNumberOf(message);
      const numbered = order === undefined ? undefined : { order };
      try {
        if (seat) handle(seat, readBody(message), client);
        if (numbered) client.send("nav:done", numbered, { afterNextPatch: true });
      } catch (error) {
        this.meter.refusals++;
        client.send("nav:error", { reason: (error as Error).message, ...numbered });
      }
    });
  }

  private spawnMore(seat: Seat, body: Body, owner: string): void {
    const count = checkInteger("count", body.count, 1, MAX_SPAWN_COUNT);
    const near = body.x === undefined && body.y === undefined ? this.startOf(seat.index) : readPoint(body);
    const { maxUnitsPerPlayer } = this.setup;
    // A request costs the same however few units it asks for, up to a hundred.
    if (!seat.spawning.take(Math.max(count, 100))) throw new RangeError("too many new units a second");
    if (this.plugins.nav.world.unitIds(owner).length + count > maxUnitsPerPlayer) {
      throw new RangeError(`a player may have at most ${maxUnitsPerPlayer} units`);
    }
    this.spawn(owner, near, count);
  }

  private spawn(owner: string, near: Point, count: number): void {
    const { world } = this.plugins.nav;
    const { maxUnits } = this.setup;
    if (world.unitCount + count > maxUnits) throw new RangeError(`a room holds at most ${maxUnits} units`);
    if (!spawnGroup(world, owner, near, count))
      throw new RangeError(`there is no room for ${count} more units`);
    this.lockIfOutOfUnits();
  }

  /** Matchmaking counts only clients, and would go on sending players to a room that cannot give them units. */
  private lockIfOutOfUnits(): void {
    const isOut = this.plugins.nav.world.unitCount + this.setup.unitsPerPlayer > this.setup.maxUnits;
    if (isOut === this.isOutOfUnits || (!isOut && this.hasReachedMaxClients())) return;
    this.isOutOfUnits = isOut;
    (isOut ? this.lock() : this.unlock()).catch((error) => this.reportError(error));
  }

  private startOf(seat: number): Point {
    return this.setup.starts[seat % this.setup.starts.length];
  }

  private showConnected(client: Client, connected: boolean): void {
    const seat = this.seats.get(client.sessionId);
    if (seat) seat.player.connected = connected;
  }

  private closeWhenEmpty(seconds: number): void {
    this.closing?.clear();
    // Left to Colyseus from then on, which also waits for anyone who is on the way in.
    this.closing = this.clock.setTimeout(() => {
      this.autoDispose = true;
    }, seconds * 1000);
  }

  private report(): void {
    this.lockIfOutOfUnits();
    const { outcomes, refusals, ...measured } = this.meter.take();
    const { queueDepth, workers } = this.setup.pool.stats;
    const units = this.plugins.nav.world.unitCount;
    const figures = { ...measured, queueDepth, workers, units, clients: this.clients.length };
    let bytesToAll = 0;
    let memoryBytes: number | undefined;
    for (const client of this.clients) {
      const bytesSent = this.meter.takeBytes(client);
      bytesToAll += bytesSent;
      if (!this.seats.get(client.sessionId)?.watchesStats) continue;
      memoryBytes ??= process.memoryUsage.rss();
      client.send("nav:stats", { ...figures, bytesSent, memoryBytes } satisfies RoomStats);
    }
    this.setup.onReport?.(this, { ...figures, outcomes, refusals, bytesSent: bytesToAll });
  }

  private reportError(error: unknown): void {
    if (this.setup.onError) this.setup.onError(this, error);
    else logger.error(error);
  }
}
