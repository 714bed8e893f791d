import { describe, expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { between, openWorld, scene } from "../support/scene.js";
import { apart } from "../support/watched-world.js";
import { TURNS, turnedScene } from "./variations.js";

const TRAITS = {
  owner: "ann",
  team: "red",
  mass: 3,
  collides: false,
  heading: 2,
  sight: 5,
  data: { kind: 2 },
};

test("a unit shows its defaults, what it was spawned with, and what it is set to", () => {
  const { world } = openWorld(9, 9, { classes: { cart: {} } });
  const plain = world.spawn({ x: 1, y: 1 });
  const defaults = { team: undefined, mass: 1, collides: true, flies: false, heading: 0, sight: 8, data: {} };
  expect(world.unit(plain)).toMatchObject(defaults);
  expect(world.unit(world.spawn({ x: 4, y: 4, ...TRAITS, flies: true }))).toMatchObject({
    ...TRAITS,
    flies: true,
  });
  world.setUnit(plain, { ...TRAITS, movementClass: "cart" });
  world.setUnit(plain, world.unit(plain));
  world.step();
  expect(world.unit(plain)).toMatchObject({ ...TRAITS, movementClass: "cart" });
  expect(world.unitIds("ann")).toHaveLength(2);
  world.setUnit(plain, { team: null, movementClass: null });
  expect(world.unit(plain)).toMatchObject({ team: undefined, movementClass: undefined });
});

test("data is merged by key, and shares nothing with the caller", () => {
  const { world } = openWorld(3, 3);
  const data = { kind: 2, health: 40, bag: [1] };
  const id = world.spawn({ x: 1, y: 1, data });
  const before = world.unit(id);
  data.bag.push(2);
  world.setUnit(id, { data: { health: 0, kind: undefined, name: null } });
  expect(world.unit(id).data).toStrictEqual({ health: 0, bag: [1], name: null });
  expect(before.data).toEqual({ kind: 2, health: 40, bag: [1] });
});

test.each(Object.entries(TRAITS))("the hash tells a change of %s", (name, value) => {
  const { world } = openWorld(3, 3);
  const id = world.spawn({ x: 1, y: 1 });
  const before = world.hash();
  world.setUnit(id, { [name]: value });
  expect(world.hash()).not.toBe(before);
});

describe("bad input is named, and changes nothing", () => {
  test.each([
    ["team", 7],
    ["mass", 0],
    ["collides", "no"],
    ["heading", Number.NaN],
    ["sight", -1],
    ["movementClass", "boat"],
    ["data", [1]],
    ["data", { big: 1n }],
    ["data", { text: "x".repeat(2000) }],
  ])("in %s", (name, value) => {
    const { world } = openWorld(3, 3);
    const id = world.spawn({ x: 1, y: 1 });
    const before = world.hash();
    expect(() => world.spawn({ x: 2, y: 2, [name]: value })).toThrow(name);
    expect(() => world.setUnit(id, { ...TRAITS, [name]: value })).toThrow(name);
    expect(world.hash()).toBe(before);
  });

  test.each([
    ["no unit 9", (world) => world.setUnit(9, {})],
    ["changes must be an object", (world) => world.setUnit(1)],
    ["flies", (world) => world.setUnit(1, { flies: true })],
    ["setGait", (world) => world.setUnit(1, { speed: 2 })],
    ["no unit 9", (world) => world.unitsWithin({ x: 1, y: 1 }, 2, { enemiesOf: 9 })],
    ["offset.y", (world) => world.push(1, { x: 1 })],
    ["durationMs", (world) => world.push(1, { x: 1, y: 0 }, { durationMs: -1 })],
    ["lineOfSight", (world) => world.follow([1], 2, { lineOfSight: 1 })],
    ["width", (world) => world.approach([1], { x: 1, y: 1, width: -1, height: 1 })],
    ["transparent", () => new World(new Grid(1, 1), { transparent: "water" })],
    ["radius", () => new World(new Grid(4, 4), { tileLocked: true }).spawn({ x: 2, y: 2, radius: 0.6 })],
  ])("as %s", (message, call) => {
    const { world } = openWorld(3, 3);
    world.spawn({ x: 1, y: 1 });
    const before = world.hash();
    expect(() => call(world)).toThrow(message);
    expect(world.hash()).toBe(before);
  });
});

test("enemies are those of another team, nearest first", () => {
  const kinds = {
    u: { team: "red" },
    r: { team: "red" },
    n: {},
    b: { team: "blue" },
    g: { team: "green", flies: true },
  };
  const { world, ids, at } = scene("b.urng....b", kinds);
  const enemiesOf = ([id]) => world.unitsWithin(at.u[0], 5, { enemiesOf: id });
  expect(enemiesOf(ids.u)).toEqual([ids.b[0], ids.g[0]]);
  expect(enemiesOf(ids.n)).toEqual([]);
  world.setUnit(ids.r[0], { team: "blue" });
  expect(enemiesOf(ids.u)).toEqual([ids.r[0], ids.b[0], ids.g[0]]);
});

describe("a change takes effect at once", () => {
  test.each([{ team: "red" }, { team: null }, { collides: false }])(
    "a guard set to %o lets a walker by",
    (changes) => {
      const { watched, world, ids, at } = scene("u...e...G", { u: { team: "red" }, e: { team: "blue" } });
      world.move(ids.u, at.G[0]);
      watched.run(100);
      world.setUnit(ids.e[0], changes);
      expect(watched.runUntilOutcomes(1, 4)).toEqual(["arrived"]);
    },
  );

  test("enemies that start to collide step apart", () => {
    const { watched, world } = openWorld(9, 9);
    const [a, b] = ["red", "blue"].map((team) => watched.spawn({ x: 4.5, y: 4.5, team, collides: false }));
    watched.run(100);
    for (const id of [a, b]) world.setUnit(id, { collides: true });
    watched.run(10);
    expect(between(watched, a, b)).toBeGreaterThan(0.75);
  });

  test("a walker given a class goes round what that forbids", () => {
    const { watched, world, grid } = openWorld(12, 6, { classes: { cart: { mud: "forbidden" } } });
    grid.edit({ x: 6, y: 0, height: 5, terrain: "mud" });
    const id = watched.spawn({ x: 0.5, y: 0.5 });
    world.move([id], { x: 11.5, y: 0.5 });
    watched.run(5);
    world.setUnit(id, { movementClass: "cart" });
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
    expect(Math.max(...watched.trails.get(id)!.map(({ y }) => y))).toBeGreaterThan(5);
  });
});

test("a unit that does not collide still goes round walls, and stirs nobody", () => {
  const { watched, world, ids, at } = scene("u#G / i#. / ...", { u: { collides: false }, i: {} });
  world.move(ids.u, at.G[0]);
  expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
  expect(world.unit(ids.i[0])).toMatchObject(at.i[0]);
});

test("a flyer spawns over a wall, lands on one, follows a walker, and is not moved by building", () => {
  const { watched, world, grid, ids } = scene("###....w / ###.....", { w: {} });
  const id = watched.spawn({ x: 0.5, y: 0.5, flies: true });
  world.move([id], { x: 2.5, y: 1.5 }, { partial: false });
  expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
  world.follow([id], ids.w[0]);
  watched.run(40);
  const { x, y } = world.unit(id);
  grid.edit({ x, y, blocked: true });
  watched.run(5);
  expect(world.unit(id)).toMatchObject({ x, y });
  expect(between(watched, id, ids.w[0])).toBeLessThan(1.1);
});

describe("a push", () => {
  test.each([0, 50, 200, 330])(
    "of %i ms moves a holding unit by its offset, and it holds on",
    (durationMs) => {
      const { world } = openWorld(12, 12);
      const id = world.spawn({ x: 2, y: 2, mass: 50 });
      world.hold([id]);
      world.push(id, { x: 3, y: 4 }, { durationMs });
      for (let tick = 0; tick < 10; tick++) expect(world.step()).toEqual([]);
      expect(apart(world.unit(id), { x: 5, y: 6 })).toBeLessThan(1e-9);
      expect(world.unit(id).activity).toBe("hold");
    },
  );

  test.each(TURNS)("however hard, passes no wall and no enemy, in turn %i", (turn) => {
    const kinds = { u: { team: "red" }, e: { team: "blue" } };
    const { world, ids, at, turned } = turnedScene(turn, "u....#.. / ######## / u.....e.", kinds);
    for (const id of ids.u) world.push(id, turned({ x: 500, y: 0 }), { durationMs: 0 });
    world.step();
    const moved = ids.u.map((id, index) => apart(world.unit(id), at.u[index])).sort();
    expect(moved).toEqual([expect.closeTo(4.1), expect.closeTo(5.2, 1)]);
  });

  test("that slides along a wall stops at an enemy there", () => {
    const { world, ids } = scene("u.....e... / ##########", { u: { team: "red" }, e: { team: "blue" } });
    world.push(ids.u[0], { x: 9, y: 9 });
    for (let tick = 0; tick < 6; tick++) world.step();
    expect(world.unit(ids.u[0]).x).toBeCloseTo(5.7, 1);
  });
});

test("transparent terrain blocks walking but not sight", async () => {
  const { world, at, ids } = scene("u.~.B#C", { u: {} }, { transparent: ["water"] });
  expect([at.B[0], at.C[0]].map((point) => world.sightClear(at.u[0], point))).toEqual([true, false]);
  expect(await world.reachable(ids.u[0], 9)).toHaveLength(2);
});
