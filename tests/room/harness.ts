import type { AddressInfo } from "node:net";
import { definePlugins, matchMaker, Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Client } from "colyseus.js";
import { afterAll, afterEach, beforeAll, vi } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { FilteredNavState, NavigationPlugin, NavState } from "../../server/room/index.js";
import { Pathfinder } from "../../server/search/pathfinder.js";
import { StreamDecoder } from "../../shared/stream/decoder.js";

// Without Node's own WebSocket the SDK takes that of `ws`, which a test can pause and cut.
vi.hoisted(() => Reflect.deleteProperty(globalThis, "WebSocket"));

export const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 2 });

/** Under fog, ids do not rise with age. */
export const sorted = (ids) => ids.toSorted((a, b) => a - b);

let sdk: Client;
let roomTypes = 0;

/** Runs a Colyseus server in the test's own process, so that tests can look at both ends. */
export function useServer() {
  const transport = new WebSocketTransport();
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  beforeAll(async () => {
    await server.listen(0, "127.0.0.1");
    sdk = new Client(`http://127.0.0.1:${(transport.server!.address() as AddressInfo).port}`);
  });
  afterEach(() => Promise.all(matchMaker.disconnectAll()));
  afterAll(() => server.gracefullyShutdown(false));
}

export function define(roomClass) {
  const name = `room${++roomTypes}`;
  matchMaker.defineRoomType(name, roomClass);
  return name;
}

export async function create(name, options = {}) {
  return matchMaker.getLocalRoomById((await matchMaker.createRoom(name, options)).roomId);
}

/** A plain client that notes everything that it gets. */
export class Player {
  messages = [];
  frames: Uint8Array[] = [];
  closeCode: number | undefined;

  constructor(readonly room) {
    room.reconnection.enabled = false;
    room.onMessage("*", (type, body) => this.messages.push({ type, body }));
    room.onLeave((code) => {
      this.closeCode = code;
    });
    this.socket.addEventListener("message", ({ data }) => this.frames.push(new Uint8Array(data)));
  }

  static async ready(joining) {
    const player = new Player(await joining);
    await until(() => player.room.state?.nav?.units);
    return player;
  }

  get id() {
    return this.room.sessionId;
  }
  get socket() {
    return this.room.connection.transport.ws;
  }
  get nav() {
    return this.room.state.nav;
  }
  get outcomes() {
    return this.got("nav:outcomes").flat();
  }
  get started() {
    return this.got("nav:started").flat();
  }
  get errors() {
    return this.got("nav:error");
  }
  get seenIds() {
    return sorted([...this.nav.units.keys()].map(Number));
  }
  get ownIds() {
    return this.seenIds.filter((id) => this.unit(id).owner === this.id);
  }

  got(type) {
    return this.messages.filter((message) => message.type === type).map(({ body }) => body);
  }

  unit(id) {
    return this.nav.units.get(String(id));
  }

  position(id) {
    const { x, y, vx, vy, tick } = this.unit(id);
    return { x: x + vx * (this.nav.tick - tick), y: y + vy * (this.nav.tick - tick) };
  }

  /** Resolves once the server has read all sent so far, and the client all that the server sent before then. */
  roundTrip() {
    return new Promise((resolve) => this.room.ping(resolve));
  }

  async send(type, body?) {
    this.room.send(type, body);
    await this.roundTrip();
  }

  /** Cuts the connection without a goodbye, and gives the token that a reloaded page would have kept. */
  async drop() {
    const token = this.room.reconnectionToken;
    this.socket.terminate();
    await until(() => this.closeCode);
    return token;
  }
}

/** A client that gets its units from the stream. */
export class Streamer extends Player {
  decoder = new StreamDecoder();

  constructor(room) {
    super(room);
    room.onMessage("nav:stream", (bytes) => this.decoder.read(bytes));
  }

  static async watching(room, viewport?) {
    const player = new Streamer(room);
    await until(() => room.state?.nav?.units);
    if (viewport) await player.send("nav:viewport", viewport);
    await player.send("nav:watch-units", { version: 1 });
    return player;
  }

  get seenIds() {
    return sorted([...this.decoder.units.keys()]);
  }

  unit(id) {
    return this.decoder.units.get(id);
  }
}

export const join = (room, options?) => Player.ready(sdk.joinById(room.roomId, options));
export const joinOrCreate = (name, options?) => Player.ready(sdk.joinOrCreate(name, options));
export const joinStream = async (room, viewport?) =>
  Streamer.watching(await sdk.joinById(room.roomId, { sync: "stream" }), viewport);
export const reconnectStream = async (token) => Streamer.watching(await sdk.reconnect(token));
export const reconnect = (token) => Player.ready(sdk.reconnect(token));

/** Searches on this thread and answers in a microtask, so that a path always lands on the next tick. */
export const promptPool = {
  openSession() {
    const cancelled = new WeakSet();
    return {
      submit(job) {
        queueMicrotask(() => {
          if (cancelled.has(job)) return;
          job.answer({ routes: new Pathfinder(job.grid).routes(job.query), gridVersion: job.grid.version });
        });
        return undefined;
      },
      cancel: (job) => cancelled.add(job),
      close() {},
    };
  },
};

/** A host's room with no loop of its own: the test makes each tick. */
export function hostRoomClass(
  options = {},
  filtered = Boolean(options.canSee || options.filterByViewport || options.fog),
) {
  const State = schema({ nav: t.ref(filtered ? FilteredNavState : NavState) });
  return class extends Room {
    state = new State();
    autoDispose = false;
    patchRate = null;
    plugins = definePlugins({
      nav: new NavigationPlugin({ map: new Grid(40, 40), pool: promptPool, ...options }),
    });
    get world() {
      return this.plugins.nav.world;
    }
    onCreate() {
      this.state.nav = this.plugins.nav.state;
    }
    /** Steps and patches, then waits until the given players have it all. */
    async tick(...players: Player[]) {
      this.plugins.nav.step();
      this.broadcastPatch();
      await Promise.all(players.map((player) => player.roundTrip()));
    }
    async tickUntil(condition, ...players: Player[]) {
      for (let ticks = 0; !condition(); ticks++) {
        if (ticks === 2000) throw new Error(`still false after ${ticks} ticks: ${condition}`);
        await this.tick(...players);
      }
    }
  };
}

export const hostRoom = (options?, filtered?) => create(define(hostRoomClass(options, filtered)));

/** A room with one player, who has one unit at (2.5, 2.5). */
export async function oneUnit(options?, roomClass = hostRoomClass(options)) {
  const room = await create(define(roomClass));
  const player = await join(room);
  const unit = room.world.spawn({ x: 2.5, y: 2.5, owner: player.id });
  await room.tick(player);
  return { room, world: room.world, player, unit };
}

/** Units on cell centres, row by row from the top left. */
export function fill(world, count, owner = "nobody") {
  const { width } = world.grid;
  return Array.from({ length: count }, (_, i) =>
    world.spawn({ x: (i % width) + 0.5, y: Math.floor(i / width) + 0.5, owner }),
  );
}

/** How far the player's idea of any of these units is from the truth. */
export function worstError(player, world, ids = world.unitIds()) {
  return ids.reduce((worst, id) => {
    const shown = player.position(id);
    const { x, y } = world.unit(id);
    return Math.max(worst, Math.hypot(shown.x - x, shown.y - y));
  }, 0);
}
