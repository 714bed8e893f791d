import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { definePlugins, Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Client } from "colyseus.js";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { NavClient } from "../../client/index.js";
import { Grid } from "../../server/grid/grid.js";
import { NavigationPlugin, NavState, polyfillWebSocket } from "../../server/room/index.js";
import { serveOpenMap } from "../support/open-map.js";
import { startRelay } from "../support/relay.js";

const GRACE_SECONDS = 30;
const State = schema({ nav: t.ref(NavState) });

class OwnRoom extends Room {
  state = new State();
  plugins = definePlugins({ nav: new NavigationPlugin({ map: new Grid(40, 40) }) });
  onCreate() {
    this.state.nav = this.plugins.nav.state;
    this.setFixedTimestep(() => this.plugins.nav.step(), 20);
  }
  onJoin({ sessionId }) {
    this.plugins.nav.world.spawn({ x: 2.5, y: 2.5, owner: sessionId });
  }
}
class DropRoom extends OwnRoom {
  onDrop(client) {
    this.allowReconnection(client, GRACE_SECONDS);
  }
}
class LeaveRoom extends OwnRoom {
  async onLeave(client) {
    await this.allowReconnection(client, GRACE_SECONDS).catch(() => {});
  }
}

const transport = new WebSocketTransport();
const own = new Server({ transport, greet: false, gracefullyShutdown: false });
let served;
beforeAll(async () => {
  polyfillWebSocket();
  own.define("onDrop", DropRoom);
  own.define("onLeave", LeaveRoom);
  await own.listen(0, "127.0.0.1");
  served = await serveOpenMap(40, ["--units", "1"]);
});
afterAll(() => Promise.all([own.gracefullyShutdown(false), served.stop()]));

const until = (condition) => vi.waitUntil(condition, { timeout: 20_000 });

/** Plays in a new room until `fault` has passed, and then expects the same unit to obey. */
async function playThrough(name, options, fault) {
  const { port } = transport.server!.address() as AddressInfo;
  const relay = await startRelay(name === "world" ? served.url : `http://127.0.0.1:${port}`);
  const room = await new Client(relay.url).create(name);
  try {
    const nav = options && new NavClient(room, options);
    const outcomes = [];
    let closeCode: number | undefined;
    room.onMessage("*", () => {});
    room.onMessage("nav:outcomes", (some) => outcomes.push(...some));
    room.onLeave((code) => (closeCode = code));
    await nav?.ready;
    await until(() => room.state?.nav?.units?.size);
    const unit = Number([...room.state.nav.units.keys()][0]);

    await fault(relay);
    await until(() => {
      if (room.connection.isOpen && !room.reconnection.isReconnecting)
        room.send("nav:move", { units: [unit], x: 20.5, y: 20.5, range: 60, order: 1 });
      return closeCode || outcomes.some(({ outcome }) => outcome !== "superseded");
    });
    expect(closeCode).toBeUndefined();
    expect(outcomes).toContainEqual({ unit, order: 1, outcome: "arrived" });
    if (nav) await until(() => nav.status === "connected");
  } finally {
    room.reconnection.enabled = false;
    relay.close();
  }
}

const CLIENTS = { "the SDK alone": undefined, NavClient: {}, closeWhenSilent: { closeWhenSilent: true } };

test.concurrent("a stall within the grace costs no unit", async () => {
  const cases = ["world", "onDrop", "onLeave"].flatMap((name) =>
    Object.entries(CLIENTS).flatMap(([client, options]) =>
      [7, 10, 15, 20].map(async (seconds) => {
        const stall = async (relay) => {
          relay.stall();
          await sleep(1000 * seconds);
          relay.resume();
        };
        const failure = (error) => `${name}, ${client}, ${seconds} s: ${error.message}`;
        return await playThrough(name, options, stall).catch(failure);
      }),
    ),
  );
  expect((await Promise.all(cases)).filter(Boolean)).toEqual([]);
});

test.concurrent("by default a NavClient comes back from an early drop, and from a socket that is dead for good", async () => {
  const faults = [(relay) => relay.cut(), (relay) => relay.strand()];
  await Promise.all(faults.map((fault) => playThrough("onDrop", {}, fault)));
});
