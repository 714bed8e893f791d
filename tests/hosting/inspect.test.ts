import { get } from "node:http";
import { join as joinPath } from "node:path";
import { Client } from "colyseus.js";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../support/scratch.js";
import { BUILT_CLI, startListening } from "../support/server.js";
import { eventually, join, request } from "./players.js";
import { logOf, metricOf, serveField } from "./servers.js";

test("inspect serves the page, and gives its token only under a loopback name", async () => {
  const flags = ["--url", "localhost:1", "--room-name", "arena", "--join-options", '{"a":1}', "--token", "t"];
  const { url, stop } = await startListening([process.execPath, BUILT_CLI, "inspect", ...flags, "--port=0"]);
  onTestFinished(async () => void (await stop()));
  const page = await fetch(url);
  expect([page.url, await page.text()]).toEqual([`${url}/?inspect`, expect.stringContaining("<html")]);
  expect(await (await fetch(`${url}/inspect.json`)).json()).toEqual({
    url: "http://localhost:1",
    roomName: "arena",
    joinOptions: { a: 1 },
    token: "t",
  });
  const headers = { host: "elsewhere.example" };
  const rebound = new Promise((resolve) => get(`${url}/inspect.json`, { headers }, resolve));
  expect(await rebound).toMatchObject({ statusCode: 403 });
});

async function inspect({ url }, how = "joinOrCreate", target = "world", options = {}) {
  const room = await new Client(url)[how](target, { ...options, inspect: true });
  room.reconnection.enabled = false;
  const messages = [];
  room.onMessage("*", (type, body) => messages.push({ type, body }));
  const closed = new Promise((resolve) => room.onLeave(resolve));
  await eventually(() => expect(room.state.nav).toBeDefined());
  return { room, messages, closed };
}

/** Has a player's unit patrol, and gives what another client is then told of its route and plan. */
async function watch(watcher, player) {
  const [{ id, x, y }] = player.units();
  player.room.send("nav:patrol", { units: [id], points: [{ x: 32 - x, y: 32 - y + 5 }] });
  await eventually(() => expect(player.units()[0].x).not.toBe(x));
  for (const list of ["routes", "plans"]) await request(watcher, `nav:watch-${list}`, { units: [id] });
  // A later answer, so that all that the two requests bring has come.
  await request(watcher, "nav:list-orders", {});
  const told = (type) =>
    watcher.messages.filter((message) => message.type === type).flatMap(({ body }) => body);
  return {
    units: watcher.room.state.nav.units?.size ?? 0,
    hasRoute: told("nav:routes").some(({ points }) => points.length > 0),
    hasPlan: told("nav:plans").some(({ orders }) => orders.length > 0),
  };
}

const logged = (server, text) => logOf(server).filter(({ msg }) => msg === text);

test("with --inspect, an inspector sees all through fog in a full room, and changes nothing", async () => {
  const server = await serveField(["--inspect", "--fog", "--max-clients", "2", "--empty-seconds", "0"]);
  for (const how of ["joinOrCreate", "create"])
    await expect(inspect(server, how)).rejects.toThrow("no room is open");
  const ada = await join(server.url, "joinOrCreate", "world", { key: "ada" });
  const { roomId } = ada.room;
  const early = await inspect(server, "create", "world", { key: "ada" });
  const bo = await join(server.url);
  const late = await inspect(server, "joinById", roomId);
  expect([early, bo, late].map(({ room }) => room.roomId)).toEqual([roomId, roomId, roomId]);
  expect(await watch(late, ada)).toEqual({ units: 2, hasRoute: true, hasPlan: true });
  expect(await watch(bo, ada)).toMatchObject({ hasRoute: false, hasPlan: false });
  expect(late.room.state.players.size).toBe(2);
  expect(await metricOf(server, "gridmarch_clients")).toBe(2);

  const cell = { x: 1, y: 1 };
  for (const type of ["nav:edit", "nav:place", "nav:spawn"])
    expect(await request(late, type, { ...cell, blocked: true, count: 1 })).toBe("an inspector only watches");

  // The place that an inspector leaves is no player's.
  await early.room.leave();
  await expect(join(server.url, "joinById", roomId)).rejects.toThrow("locked");
  await bo.room.leave();
  const cy = await eventually(() => join(server.url, "joinById", roomId));
  await Promise.all([ada.room.leave(), cy.room.leave()]);
  expect(await late.closed).toBe(4101);
  await eventually(() => expect(logged(server, "room closed")).toHaveLength(1));
  expect(logged(server, "room opened")).toHaveLength(1);
});

test.each([
  ["no fog", [], 1],
  ["fog and saves", ["--fog", "--data", joinPath(scratch, "inspected")], 0],
])(
  "without --inspect and with %s, an inspector learns no secret and takes no place",
  async (_, flags, units) => {
    const server = await serveField(["--max-clients", "2", ...flags]);
    const ada = await join(server.url);
    const claims = { isInspector: true, seesAll: true, sessionId: ada.room.sessionId };
    const inspectors = [await inspect(server, "join", "world", claims)];
    expect(await watch(inspectors[0], ada)).toEqual({ units, hasRoute: false, hasPlan: false });
    while (inspectors.length < 8) inspectors.push(await inspect(server));
    await expect(inspect(server)).rejects.toThrow("at most 8 inspectors");

    expect((await join(server.url)).room.roomId).toBe(ada.room.roomId);
    await expect(inspect(server)).rejects.toThrow(/the room is full.*--inspect/);
    expect(logged(server, "room opened")).toHaveLength(1);
  },
);
