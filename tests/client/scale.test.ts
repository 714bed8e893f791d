import { expect, test } from "vitest";
import { NavClient } from "../../client/index.js";
import { ScriptedRoom, scriptedClient } from "./scripted-room.js";

const LINK = { id: 1, from: { x: 1, y: 2 }, to: { x: 5, y: 6 }, cost: 2, oneWay: true, durationMs: 300 };
const GATE = { id: 4, x: 2, y: 3, width: 1, height: 2, team: "red", gate: true };
const MAP = {
  origin: { x: -16, y: 4 },
  links: { added: [LINK], removed: [] },
  structures: { added: [GATE], removed: [] },
};

const inPixels = (units = {}, options = {}) => scriptedClient(units, { scale: 32, ...options }, MAP);

test.each([
  [
    "move",
    (nav) => nav.move([1], { x: 48, y: 16 }, { range: 64, formation: "box" }),
    { x: 1.5, y: 0.5, range: 2, formation: "box" },
  ],
  [
    "follow",
    (nav) => nav.follow([1], 32, { range: 16, lineOfSight: true }),
    { target: 32, range: 0.5, lineOfSight: true },
  ],
  [
    "approach",
    (nav) => nav.approach([1], { x: 32, y: 64, width: 96, height: 32 }, { range: 8 }),
    { x: 1, y: 2, width: 3, height: 1, range: 0.25 },
  ],
  ["patrol", (nav) => nav.patrol([1], [{ x: 16, y: 80 }]), { points: [{ x: 0.5, y: 2.5 }] }],
  ["spawn", (nav) => nav.spawn(32, { x: 16, y: 80 }), { count: 32, x: 0.5, y: 2.5 }],
  [
    "viewport",
    (nav) => nav.setViewport({ x: -8, y: 0, width: 800, height: 640 }),
    { x: -0.25, y: 0, width: 25, height: 20 },
  ],
  ["preview", (nav) => nav.preview(1, { x: 16, y: 80 }), { unit: 1, x: 0.5, y: 2.5 }],
  ["reachable", (nav) => nav.reachable(1, 160), { unit: 1, budget: 5 }],
])("%s is sent in cells", async (name, call, sent) => {
  const { room, nav } = await inPixels();
  call(nav);
  expect(room.lastSent(`nav:${name}`)).toMatchObject(sent);
});

test.each([
  [
    { x: 64, y: 32, width: 64, height: 32 },
    { x: 2, y: 1, width: 2, height: 1 },
  ],
  [
    { x: 60, y: 40, width: 8, height: 1 },
    { x: 1, y: 1, width: 2, height: 1 },
  ],
  [
    { x: 95, y: 40 },
    { x: 2, y: 1 },
  ],
])("an edit of %o changes the cells that it covers", async (pixels, cells) => {
  const { room, nav } = await inPixels();
  nav.edit({ ...pixels, penalty: 32 });
  expect(room.sent.at(-1)).toStrictEqual({
    type: "nav:edit",
    ...cells,
    penalty: 32,
    order: expect.any(Number),
  });
});

test("units, routes, plans, links and structures come in pixels, and the grid in cells", async () => {
  const { room, nav } = await inPixels({ 1: { x: 2, y: 3, vx: 0.25 } });
  expect(nav.units.get(1)).toMatchObject({ x: 64, y: 96, radius: 12.8, speed: 160, heading: 0 });
  nav.watchRoutes([1]);
  room.receive("nav:routes", [{ unit: 1, points: [1, 2, 3, 4], turnDistance: 0.5, more: true }]);
  expect(nav.routes.get(1)).toEqual({ unit: 1, points: [32, 64, 96, 128], turnDistance: 16, more: true });
  nav.watchPlans([1]);
  room.receive("nav:plans", [{ unit: 1, orders: [{ type: "move", points: [{ x: 1, y: 2 }] }] }]);
  expect(nav.plans.get(1).orders).toEqual([{ type: "move", points: [{ x: 32, y: 64 }] }]);
  expect(nav.links).toEqual([{ ...LINK, from: { x: 32, y: 64 }, to: { x: 160, y: 192 }, cost: 64 }]);
  expect(nav.structures).toEqual([{ ...GATE, x: 64, y: 96, width: 32, height: 64 }]);
  expect([nav.grid.width, nav.cellAt({ x: 95, y: 96 })]).toEqual([8, { x: 2, y: 3 }]);
});

test("previews and reachable cells come in pixels", async () => {
  const { room, nav } = await inPixels();
  const [walk, cells] = [nav.preview(1, { x: 0, y: 0 }), nav.reachable(1, 64)];
  room.receive("nav:reached", { order: room.lastSent("nav:reachable").order, cells: [1, 2, 0, 2, 2, 1] });
  room.receive("nav:previewed", {
    order: room.lastSent("nav:preview").order,
    status: "found",
    points: [1.5, 2],
    distance: 3,
  });
  expect(await walk).toEqual({ status: "found", points: [{ x: 48, y: 64 }], distance: 96 });
  expect(await cells).toEqual([
    { x: 32, y: 64, cost: 0 },
    { x: 64, y: 64, cost: 32 },
  ]);
});

test("with the map's origin, positions are those of its editor, also for a viewport that was set early", async () => {
  const room = new ScriptedRoom();
  const nav = new NavClient(room, { scale: 32, origin: "map" });
  nav.setViewport({ x: -512, y: 128, width: 64, height: 64 });
  room.patch(0, { 1: { x: 2, y: 3 } });
  room.receiveGrid(MAP);
  await nav.ready;
  expect(room.lastSent("nav:viewport")).toMatchObject({ x: 0, y: 0, width: 2, height: 2 });
  expect(nav.units.get(1)).toMatchObject({ x: -448, y: 224 });
  expect(nav.structures[0]).toMatchObject({ x: -448, y: 224, width: 32 });
  nav.watchRoutes([1]);
  room.receive("nav:routes", [{ unit: 1, points: [2, 3], turnDistance: 0 }]);
  expect(nav.routes.get(1).points).toEqual([-448, 224]);
  nav.move([1], nav.units.get(1), { range: 32 });
  expect(room.sent.at(-1)).toMatchObject({ x: 2, y: 3, range: 1 });
});

test.each([{ scale: 0 }, { scale: Number.NaN }, { scale: "32" }, { origin: "middle" }])(
  "%o is refused by name",
  (options) => {
    expect(() => new NavClient(new ScriptedRoom(), options)).toThrow(Object.keys(options)[0]);
  },
);
