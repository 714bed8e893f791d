import { once } from "node:events";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Room } from "colyseus.js";
import type {
  ClientMessages,
  ServerMessages,
  UnitMotion,
  WorldRoomClientMessages,
} from "../../shared/protocol.js";
import type { Point, Rect } from "../../shared/space.js";
import { MapCopy } from "./map-copy.js";
import { type AnswerListener, OrderBook, type Tally } from "./orders.js";
import { waitUntil } from "./pace.js";

export interface NavSnapshot {
  tick: number;
  units: Iterable<[string, UnitMotion]>;
}

export interface Role {
  units: number;
  decodes: boolean;
  guide?: Bot;
  listener: AnswerListener;
}

type Messages = ClientMessages & WorldRoomClientMessages;

const JOIN_TIMEOUT_MS = 30_000;
const LEAVE_TIMEOUT_MS = 2000;
/** The ready-made room's limit, for one request and for one second. */
const MAX_UNITS_PER_SPAWN = 2000;

/** A real client on a real socket. */
export class Bot {
  readonly orders: OrderBook;
  /** Kept up to date only by a bot that decodes. */
  readonly map = new MapCopy();
  units: number[] = [];
  viewport: Rect | undefined;
  bytesReceived = 0;
  connected = true;
  /** Set if the connection ended without the bot asking. */
  dropReason: string | undefined;
  private owner: string | undefined;
  private census: { tick: number; byOwner: Map<string, number[]> } | undefined;
  private lastError: string | undefined;
  private lastOrder = 0;
  private nextUnit = 0;
  private leaving = false;

  constructor(
    readonly room: Room,
    readonly decodes: boolean,
    listener: AnswerListener,
  ) {
    this.orders = new OrderBook(listener);
    // A dropped bot is a finding, which a quiet reconnection would hide.
    room.reconnection.enabled = false;
    room.onLeave((code, reason) => {
      this.connected = false;
      if (!this.leaving) this.dropReason = `closed with code ${code}${reason ? `: ${reason}` : ""}`;
    });
    this.countBytes();
    this.listen(listener);
  }

  get nav(): NavSnapshot | undefined {
    return this.room.state?.nav;
  }

  /**
   * Waits for the map and for `count` units of its own, asking for more if the room gave too few. With a guide it
   * learns its units from the guide's state, and so never has to decode any.
   */
  async getReady(count: number, guide: Bot = this): Promise<void> {
    if (guide !== this) this.stopDecoding();
    const findUnits = (): number => {
      this.units = guide.unitsOf(this.owner as string);
      return this.units.length;
    };
    this.send("nav:watch-grid", {});
    await this.expect(
      "the map and the state",
      () => this.owner !== undefined && guide.nav?.units !== undefined,
    );
    // The guide's patch that shows this bot may still be on its way.
    const isShown = (): boolean => guide === this || guide.room.state.players.has(this.owner);
    await this.expect("a place in the room", isShown);
    findUnits();
    while (this.units.length < count) {
      const had = this.units.length;
      this.send("nav:spawn", { count: Math.min(MAX_UNITS_PER_SPAWN, count - had) });
      await this.expect(`${count} units`, () => findUnits() > had);
      if (this.units.length < count) await sleep(1000);
    }
    this.units = this.units.slice(0, count);
    if (!this.decodes) this.stopDecoding();
  }

  send<Type extends keyof Messages>(type: Type, message: Messages[Type]): void {
    // On a closed connection the SDK would queue it for a reconnection that never comes.
    if (!this.connected) return;
    this.gatherWrites();
    this.room.send(type as string, message);
  }

  /** Units take orders in rotation, so that one is superseded early only if the server is behind. */
  order(unitCount: number, goal: Point, dueAt: number, tallies: Tally[]): void {
    const units: number[] = [];
    while (units.length < unitCount) units.push(this.units[this.nextUnit++ % this.units.length]);
    const order = ++this.lastOrder;
    this.orders.add(order, units, dueAt, tallies);
    this.send("nav:move", { units, x: goal.x, y: goal.y, order });
  }

  look(viewport: Rect): void {
    this.viewport = viewport;
    this.send("nav:viewport", viewport);
  }

  /** Without a goodbye, the server sees a lost connection. */
  async leave(withGoodbye = true): Promise<void> {
    this.leaving = true;
    if (this.connected) void this.room.leave(withGoodbye);
    await waitUntil(() => !this.connected, LEAVE_TIMEOUT_MS);
  }

  /** Messages that fall due together leave in one write. A write for each would cap the generator's rate. */
  private gatherWrites(): void {
    // Only `ws` has a socket to cork; the SDK prefers Node's own WebSocket where there is one.
    const socket = (this.room.connection.transport as { ws?: { _socket?: Socket } }).ws?._socket;
    if (socket?.writableCorked !== 0) return;
    socket.cork();
    process.nextTick(() => socket.uncork());
  }

  private countBytes(): void {
    const { events } = this.room.connection;
    const deliver = events.onmessage;
    events.onmessage = (event: MessageEvent<ArrayBuffer>) => {
      this.bytesReceived += event.data.byteLength;
      deliver?.(event);
    };
  }

  private listen(listener: AnswerListener): void {
    const on = <Type extends keyof ServerMessages>(
      type: Type,
      handle: (message: ServerMessages[Type]) => void,
    ) => this.room.onMessage(type as string, handle);
    on("nav:started", (answers) => this.orders.answer(answers, performance.now()));
    on("nav:outcomes", (answers) => this.orders.answer(answers, performance.now()));
    on("nav:error", ({ reason, order }) => {
      this.lastError = reason;
      listener.refused(reason);
      if (order !== undefined) this.orders.refuse(order, performance.now());
    });
    on("nav:grid", (grid) => {
      this.owner = grid.owner;
      if (this.decodes) this.map.replace(grid, this.nav?.tick ?? 0);
    });
    on("nav:edits", (edits) => {
      if (this.decodes) this.map.update(edits, this.nav?.tick ?? 0);
    });
    this.room.onMessage("*", () => {});
  }

  private unitsOf(owner: string): number[] {
    const { tick, units } = this.nav as NavSnapshot;
    if (this.census?.tick !== tick) {
      const byOwner = new Map<string, number[]>();
      for (const [id, unit] of units) {
        const ids = byOwner.get(unit.owner) ?? [];
        if (ids.push(Number(id)) === 1) byOwner.set(unit.owner, ids);
      }
      this.census = { tick, byOwner };
    }
    return this.census.byOwner.get(owner) ?? [];
  }

  private async expect(what: string, arrived: () => boolean): Promise<void> {
    await waitUntil(() => !this.connected || this.lastError !== undefined || arrived(), JOIN_TIMEOUT_MS, 25);
    if (this.connected && arrived()) return;
    throw new Error(`did not get ${what}: ${this.lastError ?? this.dropReason ?? "timed out"}`);
  }

  /** State still arrives and is counted, but goes no further. */
  private stopDecoding(): void {
    const ignore = (): never[] => [];
    this.room.serializer = { setState: ignore, getState: ignore, patch: ignore, teardown: ignore } as never;
  }
}

/** Joins a room and gets ready to give orders. Throws if that fails or takes too long. */
export async function joinBot(
  entering: Promise<Room>,
  { units, decodes, guide, listener }: Role,
): Promise<Bot> {
  const timeout = AbortSignal.timeout(JOIN_TIMEOUT_MS);
  const room = await Promise.race([entering, once(timeout, "abort").then(() => undefined)]);
  if (!room) throw new Error(`no answer in ${JOIN_TIMEOUT_MS / 1000} s`);
  const bot = new Bot(room, decodes, listener);
  try {
    await bot.getReady(units, guide);
    return bot;
  } catch (error) {
    await bot.leave();
    throw error;
  }
}
