// The README's room on a server with no set-up of its own, in a process that a fault would end.
import { readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { Client, CloseCode } from "colyseus.js";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually } from "../hosting/players.js";
import { folderInProject } from "../support/in-project.js";
import { PROJECT_ROOT, startListening } from "../support/server.js";

const [, ROOM] = readFileSync(`${PROJECT_ROOT}/README.md`, "utf8").match(/```ts\n(.*?)```/s)!;
const SERVER = `
  import { definePlugins, Room, Server } from "@colyseus/core";
  import { schema, t } from "@colyseus/schema";
  import { WebSocketTransport } from "@colyseus/ws-transport";
  ${ROOM}
  const bug = () => JSON.parse("{");
  class Game extends MyRoom {
    messages = {
      handler: bug,
      promise: async () => bug(),
      timer: () => this.clock.setTimeout(bug, 0),
      loop: () => this.setFixedTimestep(bug, 20),
    };
    onDrop(client) { this.allowReconnection(client, 30); }
  }
  Reflect.deleteProperty(globalThis, "WebSocket");
  const transport = new WebSocketTransport();
  const server = new Server({ transport, greet: false });
  server.define("game", Game);
  await server.listen(0, "127.0.0.1");
  console.log("http://127.0.0.1:" + transport.server.address().port);`;

const cwd = folderInProject(afterAll as never);
let server;
beforeAll(async () => {
  writeFileSync(
    `${cwd}/server.ts`,
    SERVER.replace("level.tmj", `${PROJECT_ROOT}/examples/levels/outpost.tmj`),
  );
  server = await startListening([process.execPath, "--import", "tsx", "server.ts"], { cwd });
  return () => server.stop();
});

async function enter(joining = new Client(server.url).create("game")) {
  const room = await joining;
  const outcomes = [];
  room.reconnection.enabled = false;
  room.onMessage("nav:outcomes", (some) => outcomes.push(...some));
  room.onMessage("*", () => {});
  const closed = new Promise((resolve) => room.onLeave(resolve));
  await eventually(() => expect(room.state.nav.units.size).toBe(1));
  return { room, outcomes, closed };
}

async function expectToTick({ room }) {
  const { tick } = room.state.nav;
  await eventually(() => expect(room.state.nav.tick).toBeGreaterThan(tick + 2));
}

test("odd requests get an error, before the first room and after it", async () => {
  async function statusOf(head: string) {
    const socket = connect(Number(new URL(server.url).port), "127.0.0.1");
    socket.write(`${head}\r\n\r\n`);
    for await (const answer of socket) return Number(String(answer).split(" ")[1]);
  }
  const odd = () =>
    Promise.all(["TRACE / HTTP/1.1\r\nHost: game", "GET / HTTP/1.1\r\nHost: a b"].map(statusOf));
  expect(await odd()).toEqual([405, 400]);
  const player = await enter();
  expect(await odd()).toEqual([405, 400]);
  await expectToTick(player);
});

test("a player reconnects to its unit, and may order 50,000 units before and after", async () => {
  const units = Array.from({ length: 50_000 }, (_, index) => 2 ** 30 + index);
  let player = await enter();
  for (let visit = 0; visit < 2; visit++) {
    player.room.send("nav:hold", { units });
    await eventually(() => expect(player.outcomes.length).toBeGreaterThanOrEqual(50_000));
    player.room.connection.close(4999);
    await player.closed;
    player = await enter(new Client(server.url).reconnect(player.room.reconnectionToken));
    expect(player.room.state.nav.units.get("1").owner).toBe(player.room.sessionId);
    await expectToTick(player);
    player.outcomes.length = 0;
  }
});

test.each(["handler", "promise", "timer", "loop"])(
  "an exception in a %s closes only its own room",
  async (where) => {
    const [broken, sound] = [await enter(), await enter()];
    broken.room.send(where);
    expect(await broken.closed).toBe(CloseCode.WITH_ERROR);
    await expectToTick(sound);
  },
);

test("a request whose handler throws is answered with the error, and its room plays on", async () => {
  const player = await enter();
  await expect(player.room.request("handler")).rejects.toThrow();
  await expectToTick(player);
});
