import type {
  ClientMessages,
  GridPatch,
  RouteUpdate,
  ServerMessages,
  WorldRoomClientMessages,
} from "../shared/protocol.js";
import type { GridEdit, Point, Rect } from "../shared/space.js";
import { Emitter } from "./emitter.js";
import { Ledger } from "./ledger.js";
import { LiveUnits, type SyncedNav } from "./live-units.js";
import { inflate, NavGrid } from "./nav-grid.js";
import type {
  NavClientOptions,
  NavEvents,
  NavRoom,
  NavStatus,
  NavUnit,
  PendingOrder,
  Reply,
} from "./types.js";

type Outgoing = ClientMessages & WorldRoomClientMessages;
type Fields<Type extends keyof Outgoing> = Omit<Outgoing[Type], "units" | "order">;

const DEFAULT_DELAY_MS = 100;
const READY_TIMEOUT_MS = 30_000;

/** A room's units, grid and orders, for any renderer. Make one straight after joining. */
export class NavClient {
  /** Resolves once `grid`, `owner` and `units` are filled; rejects, saying why, if they never will be. */
  readonly ready: Promise<void>;
  /** Empty until `ready`; from then on the same object, kept up to date. */
  grid = new NavGrid(0, 0);
  /** What this client's units carry as their `owner`. */
  owner = "";
  status: NavStatus = "connecting";

  private readonly events = new Emitter<NavEvents>();
  private readonly ledger = new Ledger((outcomes) => this.events.emit("outcomes", outcomes));
  private readonly live: LiveUnits;
  private readonly knownRoutes = new Map<number, RouteUpdate>();
  private readonly cleanUps: (() => void)[] = [];
  /** What the server is told again after a reconnection. */
  private readonly subscriptions = new Map<keyof Outgoing, object>();
  /** Inflating is asynchronous, so grid messages, and the replies that must follow them, wait in line. */
  private gridWork = Promise.resolve();
  private openAtDrop: number[] = [];
  private settleReady: (error?: Error) => void = () => {};

  constructor(
    private readonly room: NavRoom,
    { delayMs = DEFAULT_DELAY_MS }: NavClientOptions = {},
  ) {
    if (!(delayMs >= 0 && delayMs <= 1000)) throw new RangeError("delayMs must be from 0 to 1000");
    this.live = new LiveUnits(delayMs, this.events);
    this.ready = new Promise((resolve, reject) => {
      const timer = setTimeout(
        () => this.close("The room sent no grid or no state.nav: does it use NavigationPlugin?"),
        READY_TIMEOUT_MS,
      );
      this.settleReady = (error) => {
        clearTimeout(timer);
        if (error) reject(error);
        else resolve();
      };
    });
    // A game that only listens to events need not handle `ready`.
    this.ready.catch(() => {});
    this.listen();
    if (room.connection.isOpen || room.reconnection.isReconnecting) this.send("nav:watch-grid", {});
    else this.close("The connection has ended");
  }

  /** The units that this client can see, by id. */
  get units(): ReadonlyMap<number, NavUnit> {
    return this.live.byId;
  }

  /** The routes of the units given to `watchRoutes`, by unit id, each as it was when it was planned. */
  get routes(): ReadonlyMap<number, RouteUpdate> {
    return this.knownRoutes;
  }

  /** Moves every unit to where it is at this instant of `performance.now()`. Call it once a frame. */
  update(nowMs: number = performance.now()): void {
    if (this.status !== "connecting") this.live.show(nowMs);
  }

  /** Returns a function that removes the listener. */
  on<Name extends keyof NavEvents>(name: Name, listener: (value: NavEvents[Name]) => void): () => void {
    if (name === "add") for (const unit of this.units.values()) listener(unit as NavEvents[Name]);
    return this.events.on(name, listener);
  }

  move(
    units: Iterable<number>,
    { x, y }: Point,
    options?: { partial?: boolean; range?: number; queue?: boolean },
  ): PendingOrder {
    return this.order("nav:move", units, { ...options, x, y });
  }

  follow(
    units: Iterable<number>,
    target: number,
    options?: { range?: number; queue?: boolean },
  ): PendingOrder {
    return this.order("nav:follow", units, { ...options, target });
  }

  patrol(units: Iterable<number>, points: Point[], options?: { queue?: boolean }): PendingOrder {
    return this.order("nav:patrol", units, { ...options, points: points.map(({ x, y }) => ({ x, y })) });
  }

  hold(units: Iterable<number>, options?: { queue?: boolean }): PendingOrder {
    return this.order("nav:hold", units, { ...options });
  }

  async stop(units: Iterable<number>): Promise<Reply> {
    const ids = [...new Set(units)];
    return ids.length === 0 ? { ok: true } : this.request("nav:stop", { units: ids });
  }

  /** Once this resolves with `ok`, `grid` shows the edit. */
  edit(edit: GridEdit): Promise<Reply> {
    return this.request("nav:edit", edit);
  }

  /** Adds units near a point, or near the player's start. Only the ready-made room takes this. */
  spawn(count: number, near?: Point): Promise<Reply> {
    return this.request("nav:spawn", near ? { count, x: near.x, y: near.y } : { count });
  }

  /** Tells a room that filters by viewport which part of the map is on screen. */
  setViewport({ x, y, width, height }: Rect): void {
    this.subscribe("nav:viewport", { x, y, width, height });
  }

  /** Chooses which of this client's own units have their routes kept in `routes`. */
  watchRoutes(units: Iterable<number>): void {
    const watched = new Set(units);
    for (const unit of this.knownRoutes.keys()) if (!watched.has(unit)) this.knownRoutes.delete(unit);
    this.subscribe("nav:watch-routes", { units: [...watched] });
  }

  /** Stops listening and settles every open promise. The room stays joined; leaving it needs no call here. */
  dispose(): void {
    this.close("The client was disposed");
    for (const cleanUp of this.cleanUps.splice(0)) cleanUp();
  }

  private listen(): void {
    this.onSignal("onStateChange", () => this.readState());
    this.onSignal("onDrop", () => this.dropped());
    this.onSignal("onReconnect", () => this.reconnected());
    this.onSignal("onLeave", () => this.close("The connection has ended"));
    this.onMessage("nav:started", (started) => this.events.emit("started", started));
    this.onMessage("nav:outcomes", (outcomes) => this.ledger.record(outcomes));
    this.onMessage("nav:routes", (routes) => this.readRoutes(routes));
    this.onMessage("nav:grid", (grid) => this.inTurn((cells) => this.readGrid(grid, cells), grid.patches));
    this.onMessage("nav:edits", (edits) =>
      this.inTurn((cells) => this.readEdits(edits, cells), edits.patches),
    );
    this.onMessage("nav:done", ({ order }) => this.inTurn(() => this.ledger.reply(order, { ok: true })));
    this.onMessage("nav:orders", ({ open }) => this.abandonLost(new Set(open)));
    this.onMessage("nav:error", ({ order, reason }) => {
      if (order === undefined) console.warn(`gridmarch: ${reason}`);
      else this.ledger.abandon(order, "rejected", reason);
    });
  }

  private onSignal(name: "onStateChange" | "onDrop" | "onReconnect" | "onLeave", listener: () => void): void {
    this.room[name](listener);
    this.cleanUps.push(() => this.room[name].remove(listener));
  }

  private onMessage<Type extends keyof ServerMessages>(
    type: Type,
    listener: (message: ServerMessages[Type]) => void,
  ): void {
    this.cleanUps.push(this.room.onMessage(type as never, listener as never));
  }

  /** Patches start to inflate at once, so that a run of edits does not fall further and further behind. */
  private inTurn(work: (cells: Uint8Array[]) => void, patches: GridPatch[] = []): void {
    this.gridWork = Promise.all([Promise.all(patches.map(inflate)), this.gridWork])
      .then(([cells]) => work(cells))
      .catch((error) => this.close(`The grid is unreadable: ${error}`));
  }

  private readGrid(snapshot: ServerMessages["nav:grid"], cells: Uint8Array[]): void {
    const { width, height } = snapshot;
    if (this.grid.width === 0) this.grid = new NavGrid(width, height);
    this.grid.apply(snapshot, cells);
    this.owner = snapshot.owner;
    this.events.emit("grid", { x: 0, y: 0, width, height });
    this.readState();
  }

  private readEdits(edits: ServerMessages["nav:edits"], cells: Uint8Array[]): void {
    // Edits that come before a snapshot are part of it.
    if (this.grid.width === 0) return;
    this.grid.apply(edits, cells);
    for (const { x, y, width, height } of edits.patches) this.events.emit("grid", { x, y, width, height });
  }

  private readState(): void {
    const nav = (this.room.state as { nav?: SyncedNav } | undefined)?.nav;
    // Units wait for the grid, so that an `add` listener can rely on `grid` and `owner`.
    if (!nav?.units || this.grid.width === 0 || this.status === "closed") return;
    this.live.readPatch(nav, performance.now());
    if (this.status !== "connecting") return;
    this.setStatus("connected");
    this.settleReady();
  }

  private readRoutes(routes: RouteUpdate[]): void {
    for (const route of routes) {
      if (route.points.length > 0) this.knownRoutes.set(route.unit, route);
      else this.knownRoutes.delete(route.unit);
    }
  }

  private dropped(): void {
    this.openAtDrop = this.ledger.openNumbers;
    if (this.status === "connected") this.setStatus("reconnecting");
  }

  private reconnected(): void {
    // The SDK signals before it acknowledges the join, which has to go out first.
    queueMicrotask(() => {
      // Whatever was sent just before the drop may never have arrived.
      for (const [type, message] of this.subscriptions) this.send(type, message);
      if (this.grid.width === 0) this.send("nav:watch-grid", {});
      this.send("nav:list-orders", {});
      if (this.status === "reconnecting") this.setStatus("connected");
    });
  }

  private abandonLost(openOnServer: Set<number>): void {
    const lost = this.openAtDrop.splice(0).filter((order) => !openOnServer.has(order));
    // In turn, as the reply to one of them may still be waiting behind an edit.
    this.inTurn(() => {
      for (const order of lost) this.ledger.abandon(order, "failed", "Lost when the connection dropped");
    });
  }

  private close(reason: string): void {
    this.settleReady(new Error(reason));
    this.setStatus("closed");
    for (const order of this.ledger.openNumbers) this.ledger.abandon(order, "failed", reason);
  }

  private setStatus(status: NavStatus): void {
    if (status === this.status) return;
    this.status = status;
    this.events.emit("status", status);
  }

  private order<Type extends keyof Outgoing>(
    type: Type,
    ids: Iterable<number>,
    fields: Fields<Type>,
  ): PendingOrder {
    const units = [...new Set(ids)];
    const pending = this.ledger.openOrder(units);
    if (units.length > 0) this.sendNumbered(type, { ...fields, units }, pending.order);
    return pending;
  }

  private request<Type extends keyof Outgoing>(type: Type, message: Outgoing[Type]): Promise<Reply> {
    const { order, reply } = this.ledger.openRequest();
    this.sendNumbered(type, message, order);
    return reply;
  }

  private sendNumbered(type: keyof Outgoing, message: object, order: number): void {
    if (this.send(type, { ...message, order })) return;
    // Later, so that the caller knows the order's number by the time a listener hears of it.
    queueMicrotask(() => this.ledger.abandon(order, "failed", "Not connected"));
  }

  private subscribe<Type extends keyof Outgoing>(type: Type, message: Outgoing[Type]): void {
    this.subscriptions.set(type, message);
    this.send(type, message);
  }

  /** The SDK would queue a message while offline, but silently drops all but the last ten. */
  private send(type: keyof Outgoing, message: object): boolean {
    const canSend =
      this.status !== "closed" && this.room.connection.isOpen && !this.room.reconnection.isReconnecting;
    if (canSend) this.room.send(type as never, message as never);
    return canSend;
  }
}
