// The room as a game wants it: units to draw, a grid to read, and orders as promises. This class is only the
// front. `connection/` talks to the room, `grid/` copies the map, and `units/` turns patches into smooth motion.
// Units are drawn a little in the past, so what the player sees trails `room.state` and the outcomes of orders.

import type { Alliance } from "../shared/alliances.js";
import type { ApproachOptions, FollowOptions, QueueOption } from "../shared/commands/orders.js";
import { listFences } from "../shared/fences.js";
import type { RoomRules, RouteUpdate, StructureInfo, UnitPlan } from "../shared/protocol.js";
import type { GridEdit, GridFence, GridLink, Point, Rect } from "../shared/space.js";
import { STREAM_VERSION } from "../shared/stream/format.js";
import { Connection, type Outgoing } from "./connection/connection.js";
import { Requests } from "./connection/requests.js";
import { Emitter } from "./emitter.js";
import { GridSync } from "./grid/grid-sync.js";
import type { NavGrid } from "./grid/nav-grid.js";
import { preview, reachable } from "./queries.js";
import { Scale } from "./scale.js";
import { Steering } from "./steering/steering.js";
import type {
  NavClientOptions,
  NavEvents,
  NavMoveOptions,
  NavRoom,
  NavStatus,
  NavUnit,
  PendingOrder,
  Preview,
  Reachable,
  Reply,
} from "./types.js";
import { LiveUnits } from "./units/live-units.js";
import { UnitSync } from "./units/unit-sync.js";
import { WatchedUnits } from "./watched-units.js";

const DEFAULT_DELAY_MS = 100;
const READY_TIMEOUT_MS = 30_000;

/** A room's units, grid and orders, for any renderer. */
export class NavClient {
  /** Resolves once `grid`, `owner` and `units` are filled. If they never will be, it rejects with the reason. */
  readonly ready: Promise<void>;
  /** The room's links, such as stairs and ledges. Each change brings a new list. */
  links: readonly GridLink[] = [];
  /** The room's buildings and gates. Each change brings a new list. */
  structures: readonly StructureInfo[] = [];

  private readonly events = new Emitter<NavEvents>();
  private readonly scale: Scale;
  private readonly connection: Connection;
  private readonly map: GridSync;
  private readonly requests: Requests;
  private readonly live: LiveUnits;
  private readonly watched: WatchedUnits;
  private readonly steering: Steering;
  private knownFences: GridFence[] | undefined;
  private viewport: Rect | undefined;

  constructor(room: NavRoom, options?: NavClientOptions) {
    const delayMs = options?.delayMs ?? DEFAULT_DELAY_MS;
    const origin = options?.origin ?? "grid";
    if (!(delayMs >= 0 && delayMs <= 1000)) throw new RangeError("delayMs must be from 0 to 1000");
    if (origin !== "grid" && origin !== "map") throw new RangeError('origin must be "grid" or "map"');
    this.scale = new Scale(options?.scale ?? 1);
    this.connection = new Connection(room, options?.closeWhenSilent);
    const { connection, events, scale } = this;
    this.ready = whenReady(connection);
    this.map = new GridSync(connection);
    this.requests = new Requests(connection, events, (work) => this.map.enqueue(work));
    this.live = new LiveUnits(delayMs, events, scale);
    this.watched = new WatchedUnits(connection, this.requests, events, scale);
    this.steering = new Steering({ connection, map: this.map, live: this.live, scale });
    events.on("remove", ({ id }) => this.steering.forget(id));
    new UnitSync(room, connection, this.map, this.live);
    this.listenToMap(origin === "map");
    connection.on("status", (status) => events.emit("status", status));
    connection.on("reconnect", () => this.askForState());
    // Later, so that a viewport that is set straight away keeps the first snapshot small.
    queueMicrotask(() => this.askForState());
    if (!room.connection.isOpen && !room.reconnection.isReconnecting)
      connection.close("The connection has ended");
  }

  get status(): NavStatus {
    return this.connection.status;
  }

  /**
   * The map. It is empty until `ready`, and then stays one object that is kept up to date. It counts in cells,
   * whatever the `scale`.
   */
  get grid(): NavGrid {
    return this.map.grid;
  }

  /** The room's thin walls. It is the same list until `grid` changes. */
  get fences(): readonly GridFence[] {
    this.knownFences ??= listFences(this.grid.fenced, this.grid.width).map((fence) => this.inPixels(fence));
    return this.knownFences;
  }

  /** The pairs of teams that are allied. In a room that hides units, only the pairs with this client's team. */
  get alliances(): readonly Alliance[] {
    return this.map.alliances;
  }

  /** The `owner` of this client's own units. */
  get owner(): string {
    return this.map.hasGrid ? this.map.rules.owner : "";
  }

  /** The team that the room has put this client in. */
  get team(): string | undefined {
    return this.map.hasGrid ? this.map.rules.team : undefined;
  }

  /** @internal Only once `ready`. */
  get rules(): RoomRules {
    return this.map.rules;
  }

  /** The server's tick, with a fraction, at which the last `update` drew the units that are not predicted. */
  get tick(): number {
    return Math.max(0, this.live.clock.shownTick);
  }

  /** The units that this client can see, by id. */
  get units(): ReadonlyMap<number, NavUnit> {
    return this.live.byId;
  }

  /** The routes of the units given to `watchRoutes`, by unit id. Each is as the server last sent it. */
  get routes(): ReadonlyMap<number, RouteUpdate> {
    return this.watched.routes;
  }

  /** The orders of the units given to `watchPlans`, by unit id. */
  get plans(): ReadonlyMap<number, UnitPlan> {
    return this.watched.plans;
  }

  /** Moves every unit to where it is at this instant of `performance.now()`. Call it once a frame. */
  update(nowMs: number = performance.now()): void {
    if (this.status === "connecting") return;
    this.live.show(nowMs);
    this.steering.show(nowMs);
  }

  /** Adds a listener for an event, and returns a function that removes it. */
  on<Name extends keyof NavEvents>(name: Name, listener: (value: NavEvents[Name]) => void): () => void {
    if (name === "add") for (const unit of this.units.values()) listener(unit as NavEvents[Name]);
    return this.events.on(name, listener);
  }

  /** The column and row of `grid` at a position. */
  cellAt(point: Point): Point {
    const { x, y } = this.scale.pointInCells(point);
    return { x: Math.floor(x), y: Math.floor(y) };
  }

  move(units: Iterable<number>, goal: Point, options?: NavMoveOptions): PendingOrder {
    const { predict, ...given } = options ?? {};
    const ids = [...new Set(units)];
    const fields = { ...given, ...this.scale.pointInCells(goal), maxCost: this.scale.cells(given.maxCost) };
    if (
      !predict ||
      ids.length !== 1 ||
      given.queue ||
      given.formation ||
      given.maxCost !== undefined ||
      !Number.isFinite(fields.x + fields.y)
    )
      return this.order("nav:move", ids, fields);
    fields.range = this.scale.cells(given.range);
    return this.steering.move(ids[0], fields, fields, (input) =>
      this.requests.order("nav:move", ids, { ...fields, input }),
    );
  }

  follow(units: Iterable<number>, target: number, options?: Omit<FollowOptions, "threshold">): PendingOrder {
    return this.order("nav:follow", units, { ...options, target });
  }

  /** Goes to the side of a rectangle that is cheapest to reach. */
  approach(units: Iterable<number>, rect: Rect, options?: ApproachOptions): PendingOrder {
    return this.order("nav:approach", units, { ...options, ...this.scale.rectInCells(rect) });
  }

  patrol(units: Iterable<number>, points: Point[], options?: QueueOption): PendingOrder {
    const beat = points.map((point) => this.scale.pointInCells(point));
    return this.order("nav:patrol", units, { ...options, points: beat });
  }

  hold(units: Iterable<number>, options?: QueueOption): PendingOrder {
    return this.order("nav:hold", units, { ...options });
  }

  async stop(units: Iterable<number>): Promise<Reply> {
    const ids = [...new Set(units)];
    this.steering.release(ids);
    return ids.length === 0 ? { ok: true } : this.request("nav:stop", { units: ids });
  }

  /**
   * Walks a unit in a direction, at its speed times the vector's length (at most 1), until the next call or order.
   * It moves in `units` at once, ahead of the server.
   */
  steer(unit: number, direction: Point): void {
    this.steering.steer(unit, direction);
  }

  /**
   * Turns a unit to an angle in radians, which it keeps whichever way it walks. `null` makes it face where it
   * walks.
   */
  face(unit: number, angle: number | null): Promise<Reply> {
    return this.request("nav:face", { units: [unit], angle });
  }

  /** The route that `move` would give this unit. Never rejects. */
  preview(unit: number, goal: Point): Promise<Preview> {
    return preview(this.requests, this.scale, unit, goal);
  }

  /** The cells that this unit can get to at a cost of at most `budget`. Never rejects. */
  reachable(unit: number, budget: number): Promise<Reachable> {
    return reachable(this.requests, this.scale, unit, budget);
  }

  /** Asks the room to edit the grid. Once this resolves with `ok`, `grid` shows the edit. */
  edit(edit: GridEdit): Promise<Reply> {
    return this.request("nav:edit", { ...edit, ...this.scale.coveredCells(edit) });
  }

  /** Adds units near a point, or near the player's start. Only the room of `gridmarch serve` accepts this. */
  spawn(count: number, near?: Point): Promise<Reply> {
    return this.request("nav:spawn", { count, ...(near && this.scale.pointInCells(near)) });
  }

  /** Tells a room that filters by viewport which part of the map is on screen. */
  setViewport({ x, y, width, height }: Rect): void {
    this.viewport = { x, y, width, height };
    this.requests.subscribe("nav:viewport", this.scale.rectInCells(this.viewport));
  }

  /** Chooses which units have their routes kept in `routes`. */
  watchRoutes(units: Iterable<number>): void {
    this.watched.watch("routes", units);
  }

  /** Chooses which units have their orders kept in `plans`. */
  watchPlans(units: Iterable<number>): void {
    this.watched.watch("plans", units);
  }

  /** Stops listening, and settles every open promise. It does not leave the room, and you need not call it to leave. */
  dispose(): void {
    this.connection.close("The client was disposed");
    this.connection.stopListening();
  }

  /** @internal Sends any message that is answered by `nav:done` or `nav:error`, as it is. */
  request<Type extends keyof Outgoing>(type: Type, message: Outgoing[Type]): Promise<Reply> {
    return this.requests.request(type, message);
  }

  private order<Type extends keyof Outgoing>(
    type: Type,
    units: Iterable<number>,
    fields: Omit<Outgoing[Type], "units" | "order"> & { range?: number; queue?: boolean },
  ): PendingOrder {
    const ids = [...new Set(units)];
    this.steering.release(ids, fields.queue);
    return this.requests.order(type, ids, {
      ...fields,
      range: this.scale.cells(fields.range),
    });
  }

  /** Once is enough: the server remembers across reconnections. */
  private askForState(): void {
    if (this.map.hasGrid) return;
    this.connection.send("nav:watch-units", { version: STREAM_VERSION });
    this.connection.send("nav:watch-grid", {});
  }

  private inPixels<Pair extends GridFence | GridLink>(pair: Pair): Pair {
    return { ...pair, from: this.scale.pointInPixels(pair.from), to: this.scale.pointInPixels(pair.to) };
  }

  private listenToMap(countsFromMapOrigin: boolean): void {
    const { map, events, scale } = this;
    map.on("rules", ({ origin }) => {
      if (!countsFromMapOrigin) return;
      scale.origin = origin;
      if (this.viewport) this.setViewport(this.viewport);
    });
    map.on("links", (links) => {
      this.links = links.map((link) => ({ ...this.inPixels(link), cost: scale.pixels(link.cost) }));
      events.emit("links", this.links);
    });
    map.on("structures", (structures) => {
      this.structures = structures.map((structure) => ({ ...structure, ...scale.rectInPixels(structure) }));
      events.emit("structures", this.structures);
    });
    map.on("grid", (cells) => {
      this.knownFences = undefined;
      events.emit("grid", cells);
    });
  }
}

function whenReady(connection: Connection): Promise<void> {
  const timer = setTimeout(
    () => connection.close("The room sent no grid or no state.nav: does it use NavigationPlugin?"),
    READY_TIMEOUT_MS,
  );
  const ready = new Promise<void>((resolve, reject) => {
    connection.on("close", (reason) => reject(new Error(reason)));
    connection.on("status", (status) => {
      clearTimeout(timer);
      if (status !== "closed") resolve();
    });
  });
  // A game that only listens to events need not handle `ready`.
  ready.catch(() => {});
  return ready;
}
