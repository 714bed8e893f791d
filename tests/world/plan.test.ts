import { describe, expect, test } from "vitest";
import { ManualPool } from "../support/manual-pool.js";
import { openWorld, scene } from "../support/scene.js";

const DOOR = `
  .....#.....
  .....#.....
  ..u.....G..
  .....#.....
  .....#.....`;
const SEALED = DOOR.replace("..u.....G..", "..u..#..G..");
const WIDE = { u: { radius: 0.9 } };

/** Each reason that a unit gives in so many ticks, in turn. */
function reasons(world, id, ticks) {
  const told = Array.from({ length: ticks }, () => world.step() && world.plan(id).waiting);
  return told.filter((reason, index) => index === 0 || reason !== told[index - 1]);
}

test("a plan lists the present order and then the queued ones, and is the caller's own copy", () => {
  const { world } = openWorld(20, 20);
  const [id, target] = [1, 9].map((x) => world.spawn({ x, y: 1 }));
  expect(world.plan(id)).toStrictEqual({ orders: [] });
  const beat = [3, 6].map((at) => ({ x: at, y: at }));
  const numbers = [
    world.move([id], { x: 15, y: 15 }),
    world.approach([id], { x: 4, y: 4, width: 2, height: 2 }, { queue: true }),
    world.follow([id], target, { queue: true }),
    world.patrol([id], beat, { queue: true }),
    world.hold([id], { queue: true }),
  ];
  world.step();
  const orders = [
    { type: "move", points: [{ x: 15, y: 15 }] },
    { type: "approach", points: [{ x: 5, y: 5 }] },
    { type: "follow", points: [], target },
    { type: "patrol", points: beat },
    { type: "hold", points: [] },
  ].map((order, index) => ({ order: numbers[index], ...order }));
  world.plan(id).orders[3].points[0].x = 99;
  expect(world.plan(id)).toStrictEqual({ orders });
  expect(() => world.plan(99)).toThrow("there is no unit 99");
});

describe("why a unit is not on its way", () => {
  test.each(["move", "follow", "patrol", "steer"])("one with no speed says so all through a %s", (kind) => {
    const { world, ids, at } = scene(DOOR, { u: { speed: 0 }, G: {} });
    if (kind === "steer") world.steer(ids.u[0], { x: 1, y: 0 });
    else world[kind](ids.u, { follow: ids.G[0], patrol: at.G }[kind] ?? at.G[0]);
    expect(reasons(world, ids.u[0], 180)).toEqual(["no speed"]);
  });

  test.each(["move", "approach", "follow", "patrol"])(
    "one that is too wide for the only door says so in a %s",
    (kind) => {
      const { world, ids, at } = scene(DOOR, { ...WIDE, G: {} });
      world[kind](ids.u, { follow: ids.G[0], patrol: [at.G[0], { x: 9, y: 3 }] }[kind] ?? at.G[0]);
      const told = reasons(world, ids.u[0], 100);
      expect(told.at(-1)).toBe("too wide to get there");
      expect(told.filter((reason) => reason !== "waiting for a path" && reason !== told.at(-1))).toEqual([]);
    },
  );

  test("that outlasts the move, until the door is widened or it is told something else", () => {
    const { watched, world, grid, ids, at } = scene(DOOR, WIDE);
    world.move(ids.u, at.G[0]);
    watched.runUntilOutcomes(1);
    expect(world.plan(ids.u[0])).toEqual({ orders: [], waiting: "too wide to get there" });
    grid.edit({ x: 5, y: 1, blocked: false });
    expect(world.plan(ids.u[0])).toEqual({ orders: [] });
    grid.edit({ x: 5, y: 1, blocked: true });
    world.hold(ids.u);
    expect(world.plan(ids.u[0]).waiting).toBeUndefined();
  });

  test("a stop forgets it too", () => {
    const { watched, world, ids, at } = scene(DOOR, WIDE);
    world.move(ids.u, at.G[0]);
    watched.runUntilOutcomes(1);
    world.stop(ids.u);
    expect(world.plan(ids.u[0])).toEqual({ orders: [] });
  });

  test("a wide follower is judged by its range", () => {
    const { world, grid } = openWorld(100, 20);
    grid.edit({ x: 90, y: 0, height: 20, blocked: true });
    const [giant, target] = [world.spawn({ x: 5, y: 10, radius: 1.9 }), world.spawn({ x: 89.5, y: 10.5 })];
    world.follow([giant], target);
    expect(reasons(world, giant, 400)).toEqual([undefined, "in range"]);
    world.teleport(giant, { x: 5, y: 10 });
    grid.edit({ x: 20, y: 1, height: 19, blocked: true });
    world.follow([giant], target, { range: 30 });
    expect(reasons(world, giant, 100).at(-1)).toBe("too wide to get there");
  });

  describe.each([false, true])("tileLocked: %s", (tileLocked) => {
    test("a follower at a door that an enemy fills is barred, not short of room", () => {
      const { world, ids } = scene(DOOR, { u: { team: "red" }, G: {} }, { tileLocked });
      world.hold([world.spawn({ x: 5.5, y: 2.5, team: "blue" })]);
      world.follow(ids.u, ids.G[0]);
      const told = reasons(world, ids.u[0], 600);
      expect([told.at(-1), told.includes("waiting for room")]).toEqual(["barred by units", false]);
    });

    test("a steered unit names the wall or the enemy that it walks into", () => {
      const { world, ids } = scene(DOOR, { u: { team: "red" } }, { tileLocked });
      world.hold([world.spawn({ x: 5.5, y: 2.5, team: "blue" })]);
      world.steer(ids.u[0], { x: 1, y: 0 });
      expect(reasons(world, ids.u[0], 40)).toEqual([undefined, "held up by units"]);
      world.steer(ids.u[0], { x: -1, y: 0 });
      expect(reasons(world, ids.u[0], 40)).toEqual([undefined, "against a wall"]);
    });
  });

  test("a disc that is steered into a row of enemies says so", () => {
    const { world } = openWorld(40, 20);
    const hero = world.spawn({ x: 20.5, y: 10.5, team: "blue" });
    for (let y = 0.5; y < 20; y++) world.spawn({ x: 25.5, y, team: "red" });
    world.steer(hero, { x: 1, y: 0 });
    expect(reasons(world, hero, 60)).toEqual([undefined, "held up by units"]);
  });

  test("where no unit could pass, width is not blamed", () => {
    const { world, ids } = scene(SEALED, { ...WIDE, G: {} });
    world.follow(ids.u, ids.G[0]);
    expect(reasons(world, ids.u[0], 60).at(-1)).toBe("no way");
  });

  test("a path that is late, a pause and a knock-back are each named while they last", () => {
    const pool = new ManualPool();
    const { world, ids, at } = scene(DOOR, { u: {} }, { pool });
    const [id] = ids.u;
    world.move([id], at.G[0]);
    expect(reasons(world, id, 3)).toEqual(["waiting for a path"]);
    pool.deliverAll();
    world.pause([id]);
    expect(reasons(world, id, 3)).toEqual(["paused"]);
    world.resume([id]);
    world.push(id, { x: -1, y: 0 }, { durationMs: 200 });
    expect(reasons(world, id, 6)).toEqual(["knocked back", undefined]);
  });

  test("units are blamed when they fill the door, and not when a unit only turns", () => {
    const { world, ids, at } = scene(DOOR, { u: {} });
    world.hold([world.spawn({ x: 5.5, y: 2.5 })]);
    world.move(ids.u, at.G[0]);
    expect(reasons(world, ids.u[0], 100).at(-1)).toBe("barred by units");

    const open = openWorld(40, 40).world;
    const tank = open.spawn({ x: 20, y: 20, turnSpeed: 0.5 });
    open.move([tank], { x: 39, y: 20 });
    reasons(open, tank, 10);
    open.spawn({ x: open.unit(tank).x, y: 18.6 });
    open.move([tank], { x: 1, y: 20 });
    expect(new Set(reasons(open, tank, 200))).toEqual(new Set([undefined, "turning"]));
  });

  test("a follower is in range only if it is, and those for which there is no room say that", () => {
    const { world } = openWorld(30, 30);
    const target = world.spawn({ x: 15, y: 15 });
    const ids = Array.from({ length: 30 }, () => world.spawn({ x: 4, y: 15 }));
    world.follow(ids, target, { range: 1.2 });
    reasons(world, target, 300);
    const near = world.unitsWithin(world.unit(target), 1.2);
    for (const id of ids)
      expect(world.plan(id).waiting).toBe(near.includes(id) ? "in range" : "waiting for room");
    expect(near.length).toBeGreaterThan(4);
  });
});
