// Rooms of a user's own, served from the test's process.
import { definePlugins, matchMaker, Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { afterAll, beforeAll } from "vitest";
import { FilteredNavState, NavigationPlugin, NavState } from "../../server/room/index.js";
import { draw } from "../support/draw.js";
import { loadtestJson } from "./support.js";

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
beforeAll(() => server.listen(0, "127.0.0.1"));
afterAll(() => server.gracefullyShutdown(false));

/** A host's own room, with one unit for each player. */
export function hostRoom(options = {}) {
  const State = schema({
    nav: t.ref(options.canSee || options.fog || options.sync === "both" ? FilteredNavState : NavState),
  });
  return class extends Room {
    state = new State();
    plugins = definePlugins({
      nav: new NavigationPlugin({ map: draw("......../...##.../........").grid, ...options }),
    });
    onCreate() {
      this.state.nav = this.plugins.nav.state;
      this.setFixedTimestep(() => this.tick(), 20);
    }
    onJoin(client) {
      this.plugins.nav.world.spawn({ x: 0.5, y: 0.5, owner: client.sessionId });
    }
    tick() {
      this.plugins.nav.step();
    }
  };
}

/** Gives the server's address. */
export function serveRoom(name, roomClass) {
  matchMaker.defineRoomType(name, roomClass);
  return `http://127.0.0.1:${transport.server.address().port}`;
}

export function testRoom(name, roomClass, flags = []) {
  const url = serveRoom(name, roomClass);
  return loadtestJson(
    `--url ${url} --room-name ${name} --clients 3 --units 1 --rate 6 --duration 2`,
    ...flags,
  );
}
