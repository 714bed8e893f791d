import { describe, expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { draw } from "../support/draw.js";
import { ManualPool } from "../support/manual-pool.js";
import { apart, centre, WatchedWorld } from "../support/watched-world.js";

function stage(picture: string, pool?: ManualPool) {
  const { grid, start, goal } = draw(picture);
  const watched = new WatchedWorld(grid, { pool });
  return { watched, world: watched.world, id: watched.spawn(centre(start)), goal: centre(goal) };
}

describe("move", () => {
  test("to where the unit stands arrives once, without moving", () => {
    const { watched, world, id } = stage("S..");
    world.move([id], world.unit(id));
    watched.run(20);
    expect(watched.outcomes).toEqual([{ unit: id, order: 1, outcome: "arrived", tick: 1 }]);
    expect(watched.lastMovedAt).toBe(0);
  });

  test("stops exactly on the goal", () => {
    const { watched, world, id } = stage("S.#../...../.....");
    world.move([id], { x: 4.123, y: 1.456 });
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
    expect(world.unit(id)).toMatchObject({ x: 4.123, y: 1.456, activity: "idle" });
  });

  test("to a goal against a wall stands as near as the disc allows", () => {
    const { watched, world, id } = stage("S....");
    world.move([id], { x: 4, y: 0 });
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
    expect(apart(world.unit(id), { x: 4, y: 0.4 })).toBeLessThan(1e-6);
  });

  test("to a walled-off goal goes as near as it can", () => {
    const { watched, world, id, goal } = stage("S.#G");
    world.move([id], goal);
    watched.run(100);
    expect(watched.runUntilOutcomes(1)).toEqual(["partial"]);
    expect(world.unit(id)).toMatchObject({ x: 1.5, y: 0.5 });
  });

  test("to a walled-off goal stays put without `partial`", () => {
    const { watched, world, id, goal } = stage("S.#G");
    world.move([id], goal, { partial: false });
    expect(watched.runUntilOutcomes(1)).toEqual(["unreachable"]);
    expect(watched.lastMovedAt).toBe(0);
  });

  test("arrives within range, whatever walls lie between", () => {
    const { watched, world, id, goal } = stage("S..#G");
    world.move([id], goal, { range: 2 });
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
    expect(world.unit(id)).toMatchObject({ x: 2.5, y: 0.5 });
  });

  test("of a group with a range ends with each unit in range as it arrives", () => {
    const watched = new WatchedWorld(new Grid(30, 20));
    const goal = { x: 22.5, y: 10.5 };
    watched.world.move(watched.spawnMany(20, { x: 4, y: 10 }), goal, { range: 5 });
    expect(watched.runUntilOutcomes(20)).toEqual(Array(20).fill("arrived"));
    for (const { unit, tick } of watched.outcomes)
      expect(apart(watched.trails.get(unit)![tick - 1], goal)).toBeLessThan(5.3);
  });

  test("walks queued orders in turn", () => {
    const { watched, world, id, goal } = stage("S..../....G");
    const orders = [
      world.move([id], { x: 4.5, y: 0.5 }),
      world.move([id], { x: 0.5, y: 1.5 }, { queue: true }),
      world.move([id], goal, { queue: true }),
    ];
    expect(watched.runUntilOutcomes(3)).toEqual(["arrived", "arrived", "arrived"]);
    expect(watched.outcomes.map(({ order }) => order)).toEqual(orders);
    expect(watched.trails.get(id)![watched.outcomes[1].tick]).toEqual({ x: 0.5, y: 1.5 });
  });

  test("supersedes queued orders too, and a full queue rejects", () => {
    const { world, id, goal } = stage("S...G");
    for (let count = 0; count < 66; count++) world.move([id], goal, { queue: true });
    world.move([id], goal);
    const outcomes = world.step();
    expect(outcomes[0]).toMatchObject({
      order: 66,
      outcome: "rejected",
      reason: expect.stringContaining("64"),
    });
    expect(outcomes.slice(1).map(({ outcome }) => outcome)).toEqual(Array(65).fill("superseded"));
  });

  test("rejects unknown units, and counts a repeated id once", () => {
    const { watched, world, id, goal } = stage("SG");
    world.move([id, id, 99], goal);
    watched.run(40);
    expect(watched.outcomes).toMatchObject([
      { unit: 99, outcome: "rejected" },
      { unit: id, outcome: "arrived" },
    ]);
  });

  test("with a bad argument throws, and leaves the last order running", () => {
    const { watched, world, id, goal } = stage("S...G");
    world.move([id], goal);
    expect(() => world.move([id], { x: Number.NaN, y: 0 })).toThrow("goal.x");
    expect(() => world.move([id], goal, { range: -1 })).toThrow("range");
    expect(() => world.move(id as never, goal)).toThrow("ids");
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
  });
});

describe("searches", () => {
  test("a late answer to a superseded order is ignored", () => {
    const pool = new ManualPool();
    pool.cancel = () => {};
    const { watched, world, id, goal } = stage("..S.G", pool);
    const first = world.move([id], { x: 0.5, y: 0.5 });
    const second = world.move([id], goal);
    pool.deliver(1);
    watched.run(2);
    pool.deliver(0);
    watched.run(40);
    expect(watched.outcomes).toMatchObject([
      { order: first, outcome: "superseded" },
      { order: second, outcome: "arrived" },
    ]);
    expect(Math.min(...watched.trails.get(id)!.map(({ x }) => x))).toBe(2.5);
  });

  test("an answer takes effect only at a step", () => {
    const pool = new ManualPool();
    const { world, id, goal } = stage("S...G", pool);
    const order = world.move([id], goal);
    world.step();
    pool.deliver();
    expect([world.started, world.route(id).points]).toEqual([[], []]);
    world.step();
    expect([world.started, world.route(id).points]).toEqual([[{ unit: id, order }], [goal]]);
  });

  test("the order in which answers come within a tick does not change the world", () => {
    const hashAfter = (lastFirst: boolean) => {
      const pool = new ManualPool();
      const watched = new WatchedWorld(new Grid(20, 20), { pool });
      const ids = watched.spawnMany(12, { x: 3, y: 3 });
      for (const first of [0, 4, 8]) watched.world.move(ids.slice(first, first + 4), { x: 15, y: 15 });
      while (pool.waiting.length > 0) pool.deliver(lastFirst ? pool.waiting.length - 1 : 0);
      watched.run(60);
      return watched.world.hash();
    };
    expect(hashAfter(true)).toBe(hashAfter(false));
  });

  test("a group shares one search", () => {
    const pool = new ManualPool();
    const watched = new WatchedWorld(new Grid(40, 40), { pool });
    watched.world.move(watched.spawnMany(50, { x: 5, y: 5 }), { x: 30, y: 30 });
    pool.deliverAll();
    expect(watched.runUntilOutcomes(50)).toEqual(Array(50).fill("arrived"));
    expect(pool.submitted).toBe(1);
  });

  test("orders across a wall are searched once each, and no more", () => {
    const pool = new ManualPool();
    const { watched, world, id, goal } = stage("S.#.G", pool);
    for (let count = 0; count < 100; count++) {
      world.move([id], goal);
      pool.deliverAll();
      watched.runUntilOutcomes(count + 1);
    }
    watched.run(100);
    expect(watched.outcomes.map(({ outcome }) => outcome)).toEqual(Array(100).fill("partial"));
    expect(pool.submitted).toBe(100);
  });

  test("a failed search and a refused one end with their reasons", () => {
    const pool = new ManualPool();
    const { world, id, goal } = stage("S...G", pool);
    world.move([id], goal);
    pool.deliver(0, { failure: "the worker died" });
    expect(world.step()).toMatchObject([{ outcome: "failed", reason: "the worker died" }]);
    pool.refusal = "the queue is full";
    world.move([id], goal);
    expect(world.step()).toMatchObject([{ outcome: "rejected", reason: "the queue is full" }]);
  });

  test.each(["despawn", "close"] as const)(
    "%s during a search cancels once and leaves nothing behind",
    (action) => {
      const pool = new ManualPool();
      const { watched, world, id, goal } = stage("S...G", pool);
      world.move([id], goal);
      world[action](id);
      watched.run(40);
      expect(watched.outcomes).toMatchObject([{ outcome: "cancelled" }]);
      expect(pool.waiting).toEqual([]);
    },
  );

  test("a burst of answers is spread over ticks", () => {
    const pool = new ManualPool();
    const world = new World(new Grid(100, 100), { pool });
    for (let count = 0; count < 1500; count++) world.move([world.spawn({ x: 50, y: 50 })], { x: 1, y: 1 });
    pool.deliverAll();
    const startedByTick = Array.from({ length: 4 }, () => world.step() && world.started.length);
    expect(startedByTick).toEqual([600, 600, 300, 0]);
  });
});

describe("follow", () => {
  function chase(pool?: ManualPool) {
    const watched = new WatchedWorld(new Grid(60, 20), { pool });
    watched.grid.edit({ x: 30, y: 0, height: 15, blocked: true });
    return {
      watched,
      world: watched.world,
      follower: watched.spawn({ x: 2, y: 2 }),
      target: watched.spawn({ x: 12, y: 5, speed: 4 }),
    };
  }

  test("waits within range, sets off again with its target, and is cancelled when that is gone", () => {
    const { watched, world, follower, target } = chase();
    const order = world.follow([follower], target, { range: 2 });
    watched.run(100);
    expect(apart(world.unit(follower), world.unit(target))).toBeCloseTo(1.85, 0.4);
    expect(watched.lastMovedAt).toBeLessThan(60);
    world.move([target], { x: 50, y: 3 });
    watched.run(400);
    expect(apart(world.unit(follower), { x: 50, y: 3 })).toBeLessThanOrEqual(2);
    world.despawn(target);
    watched.run(5);
    expect(watched.outcomes.filter(({ unit }) => unit === follower)).toMatchObject([
      { order, outcome: "cancelled" },
    ]);
  });

  test.each([16, 50])("goes round a wall behind which it waited within range, at %i ms a tick", (tickMs) => {
    const watched = new WatchedWorld(new Grid(50, 20), { tickMs });
    watched.grid.edit({ x: 25, y: 3, height: 17, blocked: true });
    const follower = watched.spawn({ x: 7.5, y: 15.5 });
    const target = watched.spawn({ x: 12, y: 15 });
    watched.world.follow([follower], target, { range: 5 });
    watched.world.move([target], { x: 45, y: 15 });
    watched.run(20_000 / tickMs);
    expect(apart(watched.world.unit(follower), { x: 45, y: 15 })).toBeLessThanOrEqual(5);
  });

  test("searches at most every 0.2 s, and not at all while its target stays within the threshold", () => {
    const pool = new ManualPool();
    const { watched, world, follower, target } = chase(pool);
    world.teleport(target, { x: 55, y: 3 });
    world.follow([follower], target);
    const hop = (ticks: number, length: number) => {
      for (let tick = 0; tick < ticks; tick++) {
        world.teleport(target, { x: 55, y: 3 + length * ((tick % 5) + 1) });
        watched.excused.add(target);
        pool.deliverAll();
        watched.step();
      }
    };
    hop(40, 0.09);
    expect(pool.submitted).toBe(1);
    hop(40, 1);
    expect(pool.submitted).toBeGreaterThan(5);
    expect(pool.submitted).toBeLessThanOrEqual(11);
  });

  test.each([30, 120])("a pack of %i comes to rest round a standing target", (count) => {
    const { watched, world, target } = chase();
    const pack = watched.spawnMany(count, { x: 22, y: 10 });
    world.follow(pack, target);
    watched.run(500);
    expect(watched.lastMovedAt).toBeLessThan(400);
    for (const id of pack)
      expect(apart(world.unit(id), world.unit(target))).toBeLessThan(1.1 * Math.sqrt(count));
  });

  test("followers that have room all end within range", () => {
    const { watched, world, target } = chase();
    const pack = watched.spawnMany(10, { x: 24, y: 10 });
    world.follow(pack, target, { range: 3 });
    watched.run(200);
    for (const id of pack) expect(apart(world.unit(id), world.unit(target))).toBeLessThanOrEqual(3);
  });

  test("rests at a held door, and goes on when that is free", () => {
    const { watched, world, id, goal } = stage("S........G");
    const guard = watched.spawn({ x: 3.5, y: 0.5 });
    world.hold([guard]);
    world.follow([id], watched.spawn(goal), { range: 2 });
    watched.run(400);
    expect(watched.lastMovedAt).toBeLessThan(300);
    world.despawn(guard);
    watched.run(60);
    expect(apart(world.unit(id), goal)).toBeLessThanOrEqual(2);
  });

  test("is rejected for a missing target, and for the target itself", () => {
    const { world, follower } = chase();
    world.follow([follower], 99);
    world.follow([follower], follower);
    expect(world.step().map(({ outcome }) => outcome)).toEqual(["rejected", "rejected"]);
  });
});

describe("patrol, hold and stop", () => {
  test("a patrol goes to and fro until it is stopped", () => {
    const { watched, world, id, goal } = stage("S....G");
    world.patrol([id], [goal]);
    watched.run(200);
    const turns = watched.trails
      .get(id)!
      .filter(({ x }) => x === 0.5 || x === 5.5)
      .map(({ x }) => x);
    expect(turns.slice(0, 6)).toEqual([0.5, 5.5, 0.5, 5.5, 0.5, 5.5]);
    world.stop([id]);
    watched.run(20);
    expect(watched.outcomes).toMatchObject([{ outcome: "cancelled" }]);
    expect(watched.lastMovedAt).toBeLessThanOrEqual(200);
  });

  test("a patrol with a missing point throws, and leaves the present order alone", () => {
    const { world, id, goal } = stage("S....G");
    world.hold([id]);
    expect(() => world.patrol([id], new Array(2).fill(goal, 1))).toThrow("points[0]");
    expect(world.step()).toEqual([]);
  });

  test("a group on patrol keeps making its rounds", () => {
    const watched = new WatchedWorld(new Grid(40, 20));
    const ids = watched.spawnMany(25, { x: 6, y: 10 });
    watched.world.patrol(ids, [
      { x: 33, y: 10 },
      { x: 6, y: 10 },
    ]);
    watched.run(600);
    for (const id of ids) {
      const crossings = watched.trails
        .get(id)!
        .filter(({ x }, tick, trail) => tick > 0 && x > 20 !== trail[tick - 1].x > 20);
      expect(crossings.length).toBeGreaterThanOrEqual(4);
    }
  });

  test("a walled-in patrol stops searching until the map opens", () => {
    const pool = new ManualPool();
    const { watched, world, id, goal } = stage("S#..G", pool);
    world.patrol([id], [goal]);
    const run = () => {
      for (let tick = 0; tick < 40; tick++) {
        pool.deliverAll();
        watched.step();
      }
    };
    run();
    expect(pool.submitted).toBe(2);
    watched.grid.edit({ x: 1, y: 0, blocked: false });
    run();
    expect(watched.trails.get(id)).toContainEqual(goal);
  });

  test("a unit that holds a passage is not moved, and the walker ends stuck", () => {
    const { watched, world, id, goal } = stage("S....G");
    const guard = watched.spawn({ x: 3.5, y: 0.5 });
    world.hold([guard]);
    world.move([id], goal);
    expect(watched.runUntilOutcomes(1, 15)).toEqual(["stuck"]);
    expect(world.unit(guard)).toMatchObject({ x: 3.5, y: 0.5, activity: "hold" });
    expect(world.unit(id).x).toBeLessThan(2.8);
  });

  test("a walker sent onto a unit that holds stops beside it", () => {
    const watched = new WatchedWorld(new Grid(12, 9));
    const goal = { x: 8.5, y: 4.5 };
    const id = watched.spawn({ x: 1.5, y: 4.5 });
    watched.world.hold([watched.spawn(goal)]);
    watched.world.move([id], goal);
    expect(watched.runUntilOutcomes(1, 5)).toEqual(["partial"]);
    expect(apart(watched.world.unit(id), goal)).toBeCloseTo(0.8, 1);
  });

  test.each([1, 3, 9])("a walker goes round a line of %i that hold", (count) => {
    const watched = new WatchedWorld(new Grid(21, 21));
    const line = Array.from({ length: count }, (_, index) =>
      watched.spawn({ x: 10.5, y: 10.5 + index - (count - 1) / 2 }),
    );
    watched.world.hold(line);
    watched.world.move([watched.spawn({ x: 2.5, y: 10.5 })], { x: 18.5, y: 10.5 });
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
    for (const id of line) expect(watched.world.unit(id).x).toBe(10.5);
  });
});
