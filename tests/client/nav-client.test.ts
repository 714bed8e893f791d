import { deflateSync } from "node:zlib";
import { afterEach, expect, test, vi } from "vitest";
import { NavClient } from "../../client/index.js";
import { flatPatch, ScriptedRoom, scriptedClient } from "./scripted-room.js";

const GOAL = { x: 3, y: 4 };

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test("an order resolves with one outcome for each unit, even if one is sent twice", async () => {
  const { room, nav } = await scriptedClient();
  const pending = nav.move([1, 2, 1], GOAL, { range: 2 });
  const { order } = pending;
  expect(room.sent.at(-1)).toEqual({ type: "nav:move", units: [1, 2], ...GOAL, range: 2, order });
  const outcomes = [
    { unit: 1, order, outcome: "arrived" },
    { unit: 2, order, outcome: "stuck" },
  ];
  for (const outcome of [outcomes[0], ...outcomes]) room.receive("nav:outcomes", [outcome]);
  expect(await pending).toEqual(outcomes);
});

test("an order for no units resolves without troubling the server", async () => {
  const { room, nav } = await scriptedClient();
  room.sent = [];
  expect(await nav.move([], GOAL)).toEqual([]);
  expect(await nav.stop([])).toEqual({ ok: true });
  expect(room.sent).toEqual([]);
});

test("a message that the server cannot use ends with its reason", async () => {
  const { room, nav } = await scriptedClient();
  const [move, edit] = [nav.move([1], GOAL), nav.edit(GOAL)];
  for (const { order } of room.sent.slice(-2)) room.receive("nav:error", { order, reason: "No" });
  expect(await move).toMatchObject([{ unit: 1, outcome: "rejected", reason: "No" }]);
  expect(await edit).toEqual({ ok: false, reason: "No" });
});

test.each([
  ["the connection ends", ({ room }) => room.onLeave.fire()],
  ["the client is disposed", ({ nav }) => nav.dispose()],
])("no promise is left hanging when %s, nor made after it", async (_, end) => {
  const client = await scriptedClient();
  const { nav } = client;
  const ask = () => [nav.patrol([1, 2], [GOAL]), nav.stop([1])];
  const before = ask();
  end(client);
  for (const [patrol, stop] of [before, ask()]) {
    expect(await patrol).toMatchObject([{ outcome: "failed" }, { outcome: "failed" }]);
    expect(await stop).toMatchObject({ ok: false });
  }
  expect(nav.status).toBe("closed");
});

test("after a reconnection, orders that reached the server go on and the others fail", async () => {
  const { room, nav } = await scriptedClient();
  nav.setViewport({ x: 0, y: 0, width: 4, height: 4 });
  const [kept, lost] = [nav.move([1], GOAL), nav.move([2], GOAL)];
  room.drop();
  expect(nav.status).toBe("reconnecting");
  expect(await nav.hold([3])).toMatchObject([{ outcome: "failed", reason: "Not connected" }]);

  room.sent = [];
  await room.reconnect();
  expect(room.sent.map(({ type }) => type)).toEqual(["nav:viewport", "nav:list-orders"]);
  const later = nav.move([3], GOAL);
  room.receive("nav:orders", { order: room.lastSent("nav:list-orders").order, open: [kept.order] });
  expect(await lost).toMatchObject([{ outcome: "failed" }]);
  for (const [unit, pending] of [
    [1, kept],
    [3, later],
  ]) {
    room.receive("nav:outcomes", [{ unit, order: pending.order, outcome: "arrived" }]);
    expect(await pending).toMatchObject([{ outcome: "arrived" }]);
  }
});

test("edits apply in the order sent, and before the reply that follows them", async () => {
  const { room, nav } = await scriptedClient();
  const changed = [];
  nav.on("grid", (rect) => changed.push(rect));
  const reply = nav.edit({ x: 2, y: 1, blocked: false });
  const [wall, gap] = [
    { x: 1, y: 1, width: 7, height: 7 },
    { x: 2, y: 1, width: 1, height: 1 },
  ];
  const terrainKinds = ["ground", "mud"];
  room.receive("nav:edits", { version: 1, terrainKinds, patches: [flatPatch(wall, { blocked: 1 })] });
  room.receive("nav:edits", {
    version: 2,
    terrainKinds,
    patches: [flatPatch(gap, { penalty: 9, terrain: 1 })],
  });
  room.receive("nav:done", { order: room.sent.at(-1).order });

  expect(await reply).toEqual({ ok: true });
  const { grid } = nav;
  expect([-1, 0, 1, 2.9, 3, 8].map((x) => grid.isBlocked(x, 1))).toEqual([
    true,
    false,
    true,
    false,
    true,
    true,
  ]);
  expect([grid.penaltyAt(2, 1), grid.terrainAt(2, 1), grid.version]).toEqual([9, "mud", 2]);
  expect(changed).toEqual([wall, gap]);
});

test("listeners hear of units already there and of later ones, though another listener throws", async () => {
  const { room, nav } = await scriptedClient({ 1: {} });
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  const heard = [];
  nav.on("remove", () => {
    throw new Error("a fault in the game");
  });
  nav.on("add", ({ id }) => heard.push(`+${id}`));
  nav.on("remove", ({ id }) => heard.push(`-${id}`));
  room.patch(1, { 1: null, 2: { x: 5 } });
  expect(heard).toEqual(["+1", "-1", "+2"]);
  expect([...nav.units.values()]).toMatchObject([{ id: 2, x: 5 }]);
  expect(logged).toHaveBeenCalledOnce();
});

test("ready says why it will never resolve", async () => {
  vi.useFakeTimers();
  const silent = new NavClient(new ScriptedRoom());
  vi.runAllTimers();
  await expect(silent.ready).rejects.toThrow("NavigationPlugin");

  const left = new ScriptedRoom();
  left.connection.isOpen = false;
  await expect(new NavClient(left).ready).rejects.toThrow("connection has ended");
});

test("a query that is refused or cut off resolves with the reason", async () => {
  const { room, nav } = await scriptedClient();
  const ask = () => Promise.all([nav.preview(1, GOAL), nav.reachable(1, 5)]);
  const refused = ask();
  for (const { order } of room.sent.slice(-2)) room.receive("nav:error", { order, reason: "Too many" });
  const [walk, cells] = await refused;
  expect(walk).toEqual({ status: "rejected", points: [], distance: 0, reason: "Too many" });
  expect([cells.length, cells.reason]).toEqual([0, "Too many"]);

  const cutOff = ask();
  room.onLeave.fire();
  expect(await cutOff).toMatchObject([
    { status: "failed" },
    { length: 0, reason: "The connection has ended" },
  ]);
});

test("links and structures follow each change, and a snapshot replaces them", async () => {
  const link = (id) => ({ id, from: GOAL, to: GOAL, cost: 1, oneWay: false, durationMs: 0 });
  const { room, nav } = await scriptedClient({}, {}, { links: { added: [link(1), link(2)], removed: [] } });
  const next = (name) => new Promise((resolve) => nav.on(name, resolve));
  const house = { id: 7, ...GOAL, width: 2, height: 2, gate: false };
  room.receive("nav:edits", {
    version: 1,
    terrainKinds: ["ground"],
    patches: [],
    links: { added: [link(3)], removed: [1] },
    structures: { added: [house], removed: [] },
  });
  expect(await next("structures")).toEqual([house]);
  expect(nav.links).toEqual([link(2), link(3)]);
  room.receiveGrid();
  expect(await next("links")).toEqual([]);
  expect(nav.structures).toEqual([]);
});

test("a change of data, team or owner is told once, with the unit as it then is", async () => {
  const { room, nav } = await scriptedClient({ 1: { data: '{"health":40}' }, 2: {} });
  expect([...nav.units.values()]).toMatchObject([
    { data: { health: 40 }, activity: "idle" },
    { data: {}, team: undefined },
  ]);
  const heard = [];
  nav.on("data", ({ id, data, team, owner }) => heard.push([id, data.health, team, owner]));
  room.patch(1, { 1: { data: '{"health":40}', x: 1, activity: "move" }, 3: { data: '{"health":9}' } });
  room.patch(2, { 1: { data: '{"health":30}', activity: "move" }, 2: { team: "red", owner: "you" } });
  room.patch(3);
  expect(heard).toEqual([
    [1, 30, undefined, "me"],
    [2, undefined, "red", "you"],
  ]);
  expect(nav.units.get(1).activity).toBe("move");
});

test("routes and plans that arrive after their units were given up are not kept", async () => {
  const { room, nav } = await scriptedClient();
  for (const watched of [[1, 2], [2]]) {
    nav.watchRoutes(watched);
    nav.watchPlans(watched);
  }
  for (const unit of [1, 2]) {
    room.receive("nav:routes", [{ unit, points: [3, 4], turnDistance: 0 }]);
    room.receive("nav:plans", [{ unit, orders: [{ type: "hold", points: [] }] }]);
  }
  expect([[...nav.routes.keys()], [...nav.plans.keys()]]).toEqual([[2], [2]]);
});

test("a new grid with no plane of fences takes the old fences away", async () => {
  const { room, nav } = await scriptedClient();
  const { width, height } = nav.grid;
  const cells = deflateSync(
    new Uint8Array(4 * width * height).fill(1, 3 * width * height, 3 * width * height + 1),
  );
  room.receiveGrid({ patches: [{ x: 0, y: 0, width, height, cells }] });
  await vi.waitFor(() => expect(nav.fences).toHaveLength(1));
  room.receiveGrid();
  await vi.waitFor(() => expect(nav.fences).toEqual([]));
});
