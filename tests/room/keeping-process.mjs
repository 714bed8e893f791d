// A game server that keeps opening the same zones, plays each for a while, and notes every step in a shared journal.
// A zone counts its ticks, and its `extra` lists which room played which of them.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { definePlugins, matchMaker, Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Grid } from "gridmarch";
import { fileStore, NavigationPlugin, redisStore } from "gridmarch/colyseus";
import { Redis } from "ioredis";
import { decodeRoom } from "../../dist/server/room/persist/room-file.js";

const [place, journal, stayMs, ...keys] = process.argv.slice(2);
const note = (entry) => appendFileSync(journal, `${JSON.stringify({ pid: process.pid, ...entry })}\n`);
const store = place.startsWith("redis:")
  ? redisStore(new Redis(place).on("error", () => {}))
  : fileStore(place);

const read = store.read.bind(store);
store.read = (key, copy) => {
  note({ type: "reading", key });
  return read(key, copy);
};
const lease = store.lease.bind(store);
store.lease = async (key) => {
  const held = await lease(key);
  const write = held.write.bind(held);
  held.write = async (bytes, options) => {
    await write(bytes, options);
    note({ type: "saved", key, ...decodeRoom(bytes).extra.at(-1) });
  };
  return held;
};

const zoneClass = (key) =>
  class extends Room {
    autoDispose = false;
    plugins = definePlugins({
      nav: new NavigationPlugin({
        map: new Grid(16, 16),
        ownerOf: () => "nobody",
        onError: ({ message }) => note({ type: "error", key, message }),
        persist: { store, key, everyMs: 20, extra: () => this.history },
      }),
    });

    onCreate() {
      const { nav } = this.plugins;
      const history = nav.restored?.extra ?? [];
      note({ type: "opened", key, history, tick: nav.world.tick });
      const own = { room: randomUUID(), tick: nav.world.tick };
      this.history = [...history, own];
      this.setFixedTimestep(() => {
        nav.step();
        own.tick = nav.world.tick;
      }, 100);
    }

    onDispose() {
      note({ type: "closed", key, ...this.history?.at(-1) });
    }
  };

const server = new Server({ transport: new WebSocketTransport(), greet: false });
await server.listen(0, "127.0.0.1");
console.log("ready");
for (const key of keys) {
  server.define(key, zoneClass(key));
  void (async () => {
    for (;;) {
      const listing = await matchMaker.createRoom(key, {}).catch(() => {});
      await sleep(listing ? Number(stayMs) : 100);
      await matchMaker.getLocalRoomById(listing?.roomId)?.disconnect();
      await sleep(150);
    }
  })();
}
