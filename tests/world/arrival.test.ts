import { describe, expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { block } from "../simulation/scenes.js";
import { LATE_TICKS } from "../support/late-pool.js";
import { ManualPool } from "../support/manual-pool.js";
import { all, openWorld, scene, secondsOf } from "../support/scene.js";
import { apart } from "../support/watched-world.js";

const goal = { x: 30.3, y: 15.6 };

describe("a range", () => {
  test.each([
    [2, 3, "together"],
    [2, 3, "in turn"],
    [6, 3, "in turn"],
    [20, 3, "together"],
    [60, 6, "together"],
  ])("holds all %i at rest within %i, ordered %s", (count, range, how) => {
    const { watched, world } = openWorld(45, 30);
    const ids = watched.spawnMany(count, { x: 8.5, y: 15.5 });
    if (how === "together") world.move(ids, goal, { range });
    else for (const id of ids) watched.run(world.move([id], goal, { range }) && 20);
    expect(watched.runUntilOutcomes(count)).toEqual(all(count, "arrived"));
    watched.run(80);
    for (const id of ids) expect(apart(world.unit(id), goal)).toBeLessThanOrEqual(range + 1e-6);
  });
});

describe("one point", () => {
  test("five that come a second apart, each to hold there, all end in time", () => {
    const { watched, world } = openWorld(45, 30);
    for (let count = 0; count < 5; count++) {
      const id = watched.spawn({ x: 20.5, y: 15.5 });
      world.move([id], goal);
      world.hold([id], { queue: true });
      watched.run(20);
    }
    watched.run(100);
    expect(watched.outcomes).toHaveLength(5);
    for (const { outcome, tick, unit } of watched.outcomes) {
      expect(["arrived", "partial"]).toContain(outcome);
      expect(tick - 20 * (unit - 1)).toBeLessThanOrEqual(120);
    }
  });

  test.each([Infinity, 5, 1])(
    "200 with an order each, %d in a tick, do nearly as well as a group",
    (perTick) => {
      const seconds = (give: (ids: number[], stage: ReturnType<typeof openWorld>) => void) => {
        const stage = openWorld(50, 30);
        const ids = block(2, 5, 10, 20).map((start) => stage.watched.spawn(start));
        give(ids.reverse(), stage);
        const orderedAt = secondsOf(stage.watched);
        expect(stage.watched.runUntilOutcomes(200, 60)).toEqual(all(200, "arrived"));
        // Late answers string the block out, and a stream piles up more on its own side of the goal.
        expect(Math.max(...ids.map((id) => apart(stage.world.unit(id), goal)))).toBeLessThan(
          LATE_TICKS ? 14 : 13,
        );
        return secondsOf(stage.watched) - orderedAt;
      };
      const apiece = seconds((ids, { world, watched }) => {
        for (const [index, id] of ids.entries())
          if (world.move([id], goal) && (index + 1) % perTick === 0) watched.step();
      });
      const group = seconds((ids, { world }) => world.move(ids, goal));
      expect(apiece).toBeLessThan(1.5 * group);
    },
  );

  test.each([undefined, "box" as const])(
    "repeating the order does not stir a group, in formation %s",
    (formation) => {
      const { watched, world } = openWorld(45, 30);
      const ids = watched.spawnMany(40, { x: 8, y: 15 });
      world.move(ids, goal, { formation });
      watched.run(300);
      const { lastMovedAt } = watched;
      world.move(ids, goal, { formation });
      watched.run(60);
      expect(watched.runUntilOutcomes(80)).toEqual(all(80, "arrived"));
      expect(watched.lastMovedAt).toBe(lastMovedAt);
    },
  );
});

test.each([false, true])("queued moves flow into each other, with a pool: %s", (hasPool) => {
  const pool = hasPool ? new ManualPool() : undefined;
  const { watched, world } = openWorld(50, 5, { pool });
  const id = watched.spawn({ x: 1.5, y: 2.5 });
  for (let move = 1; move <= 10; move++) world.move([id], { x: 1.6 + 4 * move, y: 2.5 }, { queue: true });
  for (let tick = 0; tick < 200; tick++) {
    if (tick % 3 === 0) pool?.deliverAll();
    watched.step();
  }
  expect(watched.runUntilOutcomes(10)).toEqual(all(10, "arrived"));
  const trail = watched.trails.get(id)!.filter(({ x }) => x < 41);
  for (const [tick, point] of trail.slice(1).entries())
    expect(apart(point, trail[tick])).toBeGreaterThan(0.225);
});

test("a move ends although its route never stops changing", () => {
  const { watched, world, grid, ids, at } = scene(
    "....... / ...#... / ...#... / ...#... / ...#... / ...#... / .w.#.G. / ...#... / ...#... / ...#... / ...#... / ...#... / .......",
    { w: {} },
  );
  world.move(ids.w, at.G[0]);
  for (let tick = 0; tick < 1200 && watched.outcomes.length === 0; tick++) {
    const { y } = world.unit(ids.w[0]);
    if (Math.abs(y - 6.5) > 3)
      for (const door of [0, 12]) grid.edit({ x: 3, y: door, blocked: Math.abs(door - y) < 6 });
    watched.step();
  }
  expect(watched.outcomes).toMatchObject([{ outcome: "stuck" }]);
});

test("a slow turner finds its way through a narrow maze", () => {
  const { watched, world, ids, at } = scene(
    `w#.....#...
     .#.###.#.#.
     .#.#...#.#.
     ...#.###.#.
     ####.....#G`,
    { w: { turnSpeed: 0.5 } },
  );
  world.move(ids.w, at.G[0]);
  expect(watched.runUntilOutcomes(1, 120)).toEqual(["arrived"]);
});

describe("approach", () => {
  const building = { x: 6, y: 2, width: 3, height: 3 };
  const gapTo = ({ x, y, radius }, rect = building) =>
    Math.hypot(
      Math.max(rect.x - x, 0, x - rect.x - rect.width),
      Math.max(rect.y - y, 0, y - rect.y - rect.height),
    ) - radius;

  test.each([{}, { radius: 0.2 }, { radius: 0.9 }, { flies: true }])(
    "ends beside the cheapest side, with %o",
    (unit) => {
      const { watched, world, ids } = scene(
        `............
       ....########
       ....#####...
       .w..#####...
       ....#####...
       ....##......
       ............
       ............`,
        { w: unit },
      );
      world.approach(ids.w, building);
      expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
      const end = world.unit(ids.w[0]);
      expect(gapTo(end)).toBeLessThanOrEqual(0.25 + 1e-6);
      expect(unit.flies ? end.x < 6 : end.y > 5).toBe(true);
    },
  );

  test.each([0, 0.25, 2])("spreads a gang round a building, within %f", (range) => {
    const { watched, world } = openWorld(30, 20);
    const site = { x: 18, y: 8, width: 4, height: 4 };
    world.place(site);
    const ids = watched.spawnMany(10, { x: 4, y: 10 });
    world.approach(ids, site, { range });
    expect(watched.runUntilOutcomes(10, 15)).toEqual(all(10, "arrived"));
    watched.run(60);
    for (const id of ids) expect(gapTo(world.unit(id), site)).toBeLessThanOrEqual(range + 1e-5);
  });

  test("ends partial when no side can be reached", () => {
    const { watched, world, ids } = scene("w..#.....", { w: {} });
    world.approach(ids.w, { x: 7, y: 0, width: 1, height: 1 });
    expect(watched.runUntilOutcomes(1)).toEqual(["partial"]);
  });
});

describe("a unit lands on its own side of a wall", () => {
  const walled = () => new World(Grid.from(12, 11, (x, y) => x === 7 && y > 0));

  test("when nine spawn beside it", () => {
    const world = walled();
    for (let count = 0; count < 9; count++)
      expect(world.unit(world.spawn({ x: 6.5, y: 5.5 })).x).toBeLessThan(7);
  });

  test.each([
    { x: 6, y: 5 },
    { x: 5, y: 4, width: 2, height: 3 },
    { x: 4, y: 3, width: 4, height: 5 },
  ])("when %o is built on it", (site) => {
    const world = walled();
    const id = world.spawn({ x: 6.5, y: 5.5 });
    world.grid.edit({ ...site, blocked: true });
    world.step();
    expect(world.unit(id).x).toBeLessThan(7);
    expect(world.grid.isBlocked(world.unit(id).x, world.unit(id).y)).toBe(false);
  });

  test("and not in a niche that the building seals", () => {
    const { world, grid, ids } = scene("......## / ....#w.# / ......##", { w: {} });
    grid.edit({ x: 4, y: 0, width: 2, height: 3, blocked: true });
    world.step();
    expect(world.unit(ids.w[0]).x).toBeLessThan(4);
  });
});
