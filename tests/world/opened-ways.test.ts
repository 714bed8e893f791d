import { describe, expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { LATE_TICKS } from "../support/late-pool.js";
import { ManualPool } from "../support/manual-pool.js";
import { all, openWorld, scene, secondsOf } from "../support/scene.js";

const at = (x: number, y: number) => ({ x, y });
const SLACK = LATE_TICKS / 10;

/** A wall along x = 10, which is open only at its far end. */
function walled(options = {}) {
  const made = openWorld(21, 40, options);
  made.grid.edit({ x: 10, y: 0, height: 38, blocked: true });
  return {
    ...made,
    setDoor: (y: number, isOpen: boolean) => made.grid.edit({ x: 10, y, height: 2, blocked: !isOpen }),
  };
}

describe.each([false, true])("with tileLocked: %s", (tileLocked) => {
  test.each(["move", "patrol", "follow", "approach"])("a %s takes a door that opens", (kind) => {
    const { watched, world, setDoor } = walled({ tileLocked });
    const [id, target] = [watched.spawn(at(4.5, 2.5)), watched.spawn(at(17.5, 2.5))];
    const goal = { move: at(16.5, 2.5), patrol: [at(16.5, 2.5)], follow: target, approach: at(16, 2) }[kind];
    world[kind]([id], goal);
    watched.run(10);
    setDoor(2, true);
    while (world.unit(id).x < 15 && world.tick < 400) watched.step();
    expect(secondsOf(watched)).toBeLessThan(3.5 + SLACK);
  });

  test.each([1, 7, 20, 45, 90])(
    "of two doors that take turns every %i ticks, it settles on one",
    (period) => {
      const { watched, world, grid, setDoor } = walled({ tileLocked });
      grid.edit({ x: 10, y: 38, height: 2, blocked: true });
      const id = watched.spawn({ x: 8.5, y: 19.5, speed: 3 });
      setDoor(1, true);
      world.move([id], at(12.5, 19.5));
      for (let tick = 1; tick < 900 && watched.outcomes.length === 0; tick++) {
        const isUpper = Math.floor(tick / period) % 2 === 0;
        setDoor(1, isUpper);
        setDoor(36, !isUpper);
        watched.excused.add(id);
        watched.step();
      }
      // One that is open for so short a time cannot be got through, but the unit still gets to it.
      if (period > 10) expect(watched.outcomes).toMatchObject([{ outcome: "arrived" }]);
      else expect(Math.max(...watched.trails.get(id).map(({ y }) => Math.abs(y - 19.5)))).toBeGreaterThan(15);
    },
  );
});

describe("at a door that shuts a second time, for good", () => {
  function shutTwice(order: (world: World, id: number, target: number) => void) {
    const { watched, world, setDoor } = walled();
    const [id, target] = [at(0.5, 2.5), at(17.5, 2.5)].map((spot) => watched.spawn({ ...spot, speed: 1 }));
    setDoor(2, true);
    order(world, id, target);
    for (const [ticks, isOpen] of [
      [10 + LATE_TICKS, false],
      [10, true],
      [150, false],
    ] as const) {
      watched.run(ticks);
      setDoor(2, isOpen);
    }
    const secondsToLeave = () => {
      const began = secondsOf(watched);
      while (world.unit(id).y < 4.5 && world.tick < 600) watched.step();
      return secondsOf(watched) - began;
    };
    return { watched, world, target, secondsToLeave };
  }

  test.each([
    [undefined, 12],
    [0, 3],
  ])("a move with waitMs %s goes round in the end", (waitMs, most) => {
    const seconds = shutTwice((world, id) => world.move([id], at(16.5, 2.5), { waitMs })).secondsToLeave();
    expect(seconds).toBeLessThan(most + SLACK);
  });

  test("a follower does not wait once its target is elsewhere", () => {
    const { watched, world, target, secondsToLeave } = shutTwice((world, id, other) =>
      world.follow([id], other),
    );
    watched.run(2);
    watched.excused.add(target);
    world.teleport(target, at(12.5, 38.5));
    expect(secondsToLeave()).toBeLessThan(3 + SLACK);
  });
});

test("a short way that flickers lures a walker back once, and is then waited for", () => {
  const { watched, world, setDoor } = walled();
  const id = watched.spawn({ x: 0.5, y: 14.5, speed: 2 });
  setDoor(1, true);
  world.move([id], at(12.5, 1.5));
  for (let tick = 1; tick < 600 && watched.outcomes.length === 0; tick++) {
    setDoor(1, Math.floor(tick / 30) % 2 === 0);
    watched.excused.add(id);
    watched.step();
  }
  expect(watched.outcomes).toMatchObject([{ outcome: "arrived" }]);
  expect(secondsOf(watched)).toBeLessThan(15 + SLACK);
});

test("creeps take the place of a sold tower, also on their way to a goal in a wall", () => {
  const { watched, world, grid, setDoor } = walled();
  setDoor(2, true);
  grid.edit({ x: 18, y: 1, width: 3, height: 3, blocked: true });
  const { id } = world.place({ x: 10, y: 2, height: 2 });
  world.move(watched.spawnMany(6, at(4.5, 3.5)), at(18.5, 2.5));
  watched.run(20);
  world.demolish(id);
  expect(watched.runUntilOutcomes(6)).toEqual(all(6, "partial"));
  expect(secondsOf(watched)).toBeLessThan(8 + SLACK);
});

test("a formation takes a breach, and a walker a new portal", () => {
  const { watched, world, grid } = walled();
  const ids = watched.spawnMany(9, at(4.5, 3.5));
  world.move(ids, at(16.5, 3.5), { formation: "box" });
  watched.run(30);
  grid.edit({ x: 10, y: 1, height: 6, blocked: false });
  expect(watched.runUntilOutcomes(9)).toEqual(all(9, "arrived"));
  expect(secondsOf(watched)).toBeLessThan(9 + SLACK);

  const began = secondsOf(watched);
  world.move([ids[0]], at(1.5, 36.5));
  watched.run(12);
  grid.link(at(14, 0), at(0, 39));
  watched.runUntilOutcomes(10);
  expect(secondsOf(watched) - began).toBeLessThan(4 + SLACK);
});

test("a route that was searched before an opening, and comes after it, is searched again", () => {
  const pool = new ManualPool();
  const { watched, world, setDoor } = walled({ pool });
  const id = watched.spawn(at(4.5, 2.5));
  world.move([id], at(16.5, 2.5));
  pool.search(0);
  setDoor(2, true);
  watched.run(40);
  for (let tick = 0; tick < 4; tick++, watched.step()) pool.deliverAll();
  expect(world.route(id).distance).toBeLessThan(13);
});

describe("searches", () => {
  function crowd(count: number) {
    const pool = new ManualPool();
    const grid = new Grid(120, 120);
    grid.edit({ x: 30, y: 0, height: 60, blocked: true });
    const world = new World(grid, { pool });
    for (let index = 0; index < count; index++)
      world.move([world.spawn({ x: 10, y: 10, speed: 0.5, collides: false })], at(50, 10));
    const step = () => {
      pool.deliverAll();
      world.step();
      return pool.waiting.reduce((sum, { job }) => sum + job.query.starts.length, 0);
    };
    for (let tick = 0; tick < 3; tick++) step();
    return { grid, step };
  }

  test.each([
    ["far from every route", { x: 100, y: 100, width: 20 }],
    ["that was easy to walk round", { x: 40, y: 5, width: 2, height: 2 }],
  ])("are not sent for the removal of a wall %s", (_, wall) => {
    const { grid, step } = crowd(20);
    grid.edit({ ...wall, blocked: true });
    step();
    grid.edit({ ...wall, blocked: false });
    expect([step(), step(), step()]).toEqual([0, 0, 0]);
  });

  test("for an opening are spread over ticks, and a wall that goes cell by cell counts as one", () => {
    const { grid, step } = crowd(250);
    for (let y = 9; y < 13; y++) grid.edit({ x: 30, y, blocked: false });
    const counts = Array.from({ length: 30 }, step);
    expect([Math.max(...counts) <= 100, counts.reduce((sum, count) => sum + count)]).toEqual([true, 250]);
  });
});

describe("maxCost", () => {
  const PICTURE = "wf#G / ..#. / ..#. / ....";

  test.each([
    [8.3, "unreachable"],
    [7 + Math.SQRT2, "arrived"],
    [Infinity, "arrived"],
  ])("of %f ends a move %s", (maxCost, outcome) => {
    const { watched, world, ids, at } = scene(PICTURE, { w: {} });
    world.move(ids.w, at.G[0], { maxCost });
    expect(watched.runUntilOutcomes(1)).toEqual([outcome]);
    expect(watched.lastMovedAt > 0).toBe(outcome === "arrived");
  });

  test("holds for each of a group, and for a flyer", () => {
    const { watched, world } = openWorld(90, 3);
    const ids = [60, 5, 30, 70].map((x, index) => watched.spawn({ x: x + 0.5, y: 1.5, flies: index > 1 }));
    world.move(ids, at(85.5, 1.5), { maxCost: 40 });
    watched.runUntilOutcomes(4);
    const outcomes = ids.map((id) => watched.outcomes.find(({ unit }) => unit === id).outcome);
    expect(outcomes).toEqual(["arrived", "unreachable", "unreachable", "arrived"]);
    expect(() => world.move(ids, at(1, 1), { maxCost: -1 })).toThrow("maxCost");
  });
});

test.each([
  [0, "partial"],
  [undefined, "partial"],
  [6000, "arrived"],
  [Infinity, "arrived"],
])("with waitMs %s, a move whose way is shut for five seconds ends %s", (waitMs, outcome) => {
  const { watched, world, grid, ids, at } = scene("w....d.G", { w: {} });
  world.move(ids.w, at.G[0], { waitMs });
  watched.run(2 + LATE_TICKS);
  grid.edit({ ...at.d[0], blocked: true });
  watched.run(100);
  const copy = World.restore(world.save());
  for (const each of [grid, copy.grid]) each.edit({ ...at.d[0], blocked: false });
  expect(watched.runUntilOutcomes(1)).toEqual([outcome]);
  expect(Array.from({ length: 40 }, () => copy.step()).flat().length).toBe(Number(outcome === "arrived"));
  if (waitMs === 0) expect(watched.outcomes[0].tick).toBeLessThan(25 + 2 * LATE_TICKS);
});

test.each([
  ["is too dear", "w......G", { maxCost: 3 }],
  ["was never there", "w...#..G", { partial: false }],
])("a move does not wait for a way that %s, whatever is built meanwhile", (_, row, options) => {
  const { watched, world, grid, ids, at } = scene(`${row} / ....${row[4]}..d`, { w: {} });
  world.move(ids.w, at.G[0], { ...options, waitMs: Infinity });
  grid.edit({ ...at.d[0], blocked: true });
  expect(watched.runUntilOutcomes(1)).toEqual(["unreachable"]);
});

test("a move goes on waiting when its world is opened on a level that has grown", () => {
  const world = new World(new Grid(8, 1));
  const id = world.spawn(at(0.5, 0.5));
  world.move([id], at(6.5, 0.5), { waitMs: Infinity });
  world.step();
  world.grid.edit({ x: 5, y: 0, blocked: true });
  const outcomesOf = (each: World) => Array.from({ length: 80 }, () => each.step()).flat();
  expect(outcomesOf(world)).toEqual([]);
  const copy = World.restore(world.save(), { level: new Grid(9, 1) });
  expect(outcomesOf(copy)).toEqual([]);
  copy.grid.edit({ x: 5, y: 0, blocked: false });
  expect(outcomesOf(copy)).toMatchObject([{ outcome: "arrived" }]);
});
