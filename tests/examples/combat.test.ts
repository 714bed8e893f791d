// The arena's room in this process, so that a test can set the scene.
import type { AddressInfo } from "node:net";
import { matchMaker, Server } from "@colyseus/core";
import { Client, CloseCode } from "@colyseus/sdk";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Grid, World } from "gridmarch";
import { NavClient } from "gridmarch/client";
import { afterEach, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import type * as Horde from "../../examples/combat/horde.js";
import { hunt } from "../../examples/combat/horde.js";
import { ArenaRoom } from "../../examples/combat/room.js";
import { startRelay } from "../support/relay.js";

vi.mock("../../examples/combat/horde.js", async (original) => ({ ...(await original()), raiseZombie() {} }));

const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 5 });
let url: string;
beforeAll(async () => {
  const transport = new WebSocketTransport();
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  server.define("game", ArenaRoom);
  await server.listen(0, "127.0.0.1");
  url = `http://127.0.0.1:${(transport.server!.address() as AddressInfo).port}`;
  return () => server.gracefullyShutdown(false);
});
afterEach(() => Promise.all(matchMaker.disconnectAll()));

async function join(secret: string, address = url) {
  const client = new Client(address);
  client.auth.token = secret;
  const room = await client.joinOrCreate("game");
  room.reconnection.enabled = false;
  room.onMessage("beam", () => {});
  const nav = new NavClient(room);
  await nav.ready;
  const { world } = (matchMaker.getLocalRoomById(room.roomId) as ArenaRoom).plugins.nav;
  return { room, nav, world, hero: world.unitIds(nav.owner)[0] };
}

test("a shot through 200 ms of lag hits a runner where its player saw it, and then cools down", async () => {
  const network = await startRelay(url, { delayMs: 100 });
  onTestFinished(network.close);
  const { room, nav, world, hero } = await join("ada", network.url);
  const runner = (await join("bob")).hero;
  world.teleport(hero, { x: 5.5, y: 8.5 });
  world.teleport(runner, { x: 11.5, y: 1.5 });
  world.move([runner], { x: 11.5, y: 16.5 });
  await until(() => {
    nav.update();
    return nav.units.get(runner)?.y > 7;
  });
  const { x, y } = nav.units.get(runner);
  for (let shot = 0; shot < 2; shot++) room.send("shot", { x, y, at: nav.tick });
  await until(() => world.unit(hero).data.shot);
  expect(world.unit(runner).y - y).toBeGreaterThan(1);
  await new Promise((resolve) => room.ping(resolve));
  expect(world.unit(runner).data.health).toBe(75);
});

test("a kill scores, and a player who leaves frees a corner and a place in the scores", async () => {
  const { room, nav, world, hero } = await join("ada");
  const bob = await join("bob");
  const fallen = new Promise((resolve) => bob.room.onMessage("fallen", resolve));
  const home = world.unit(bob.hero);
  world.teleport(hero, { x: 5.5, y: 8.5 });
  world.teleport(bob.hero, { x: 9.5, y: 8.5 });
  world.setUnit(bob.hero, { data: { health: 25 } });
  room.send("shot", { x: 6, y: 8.5, at: 1e9 });
  await until(() => room.state.players.get(nav.owner).score === 10);
  await fallen;
  expect(world.unit(bob.hero)).toMatchObject({ x: home.x, y: home.y, data: { health: 100 } });

  await bob.room.leave();
  await until(() => room.state.players.size === 1 && world.unitCount === 1);
  expect(world.unit((await join("cy")).hero)).toMatchObject({ x: home.x, y: home.y });
});

test("a player whose closed tabs still hold their places comes back to the same hero", async () => {
  const { room, hero } = await join("ada");
  room.connection.close(CloseCode.MAY_TRY_RECONNECT);
  for (const secret of ["bob", "cy", "dee", "eve"]) await join(secret);
  expect(await join("ada")).toMatchObject({ hero, room: { roomId: room.roomId } });
});

test("no zombie gets near a hero in its camp", async () => {
  const { world, hero } = await join("ada");
  const { raiseZombie } = await vi.importActual<typeof Horde>("../../examples/combat/horde.js");
  raiseZombie(world, [{ x: 6.5, y: 2.5 }]);
  const { status, points } = await world.preview(world.unitIds("horde")[0], world.unit(hero));
  const { x, y } = points.at(-1);
  expect([status, world.overlap({ x, y, radius: 1.2 }, { except: world.unitIds("horde") })]).toEqual([
    "partial",
    [],
  ]);
});

test("nobody joins without a secret, and nobody is sent another's", async () => {
  await expect(new Client(url).joinOrCreate("game")).rejects.toThrow("client.auth.token");
  const { room } = await join("open-sesame");
  expect(JSON.stringify(room.state)).not.toContain("sesame");
});

test("the horde hunts a hero in the open, and loses one that steps into a bush", () => {
  const grid = new Grid(14, 5);
  grid.edit({ x: 0, y: 0, width: 2, height: 2, terrain: "bush" });
  const world = new World(grid, { opaque: ["bush"] });
  const hero = world.spawn({ x: 3.5, y: 3.5, team: "ada" });
  const horde = [1, 2, 3].map((y) => world.spawn({ x: 10.5, y, owner: "horde", team: "horde" }));
  const targets = () => {
    hunt(world, [world.unit(hero)]);
    world.step();
    return horde.map((id) => world.plan(id).orders[0]?.target);
  };
  expect(targets()).toEqual([hero, hero, hero]);
  world.teleport(hero, { x: 0.5, y: 0.5 });
  expect(targets()).toEqual([undefined, undefined, undefined]);
});
