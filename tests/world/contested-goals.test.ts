import { describe, expect, test } from "vitest";
import { Grid, type Point, type World } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { block } from "../simulation/scenes.js";
import { all, openWorld } from "../support/scene.js";
import { apart, WatchedWorld } from "../support/watched-world.js";
import { answering } from "./marches.js";

test.each([4, 8] as const)("enemies sent to one goal all end, with %i directions", (directions) => {
  for (let seed = 1; seed <= 25; seed++) {
    const random = seededRandom(seed);
    const pick = <T>(...choices: T[]) => choices[Math.floor(random() * choices.length)];
    const point = () => ({ x: random() * 18, y: random() * 14 });
    const watched = new WatchedWorld(Grid.from(18, 14, () => random() < 0.06, { directions }));
    const teams = ["red", "blue"].map((team) =>
      Array.from({ length: 7 }, () => watched.spawn({ ...point(), team, radius: pick(0.25, 0.4, 0.5, 0.9) })),
    );
    watched.world.move(teams.flat(), point());
    expect(watched.runUntilOutcomes(14, 60), `seed ${seed}`).toHaveLength(14);
  }
});

describe.each([false, true])("with late answers: %s", (isLate) => {
  /** Steps, and removes each unit so many ticks after its last outcome. Gives how far from the goal each was then. */
  function creeps(world: World, goal: Point, linger = 0) {
    const ends: { outcome: string; away: number; isBeside: boolean }[] = [];
    const leaving = new Map<number, number>();
    const step = () => {
      for (const { unit, outcome } of world
        .step()
        .filter(({ unit }) => world.plan(unit).orders.length === 0)) {
        const isBeside = world.unitsWithin(world.unit(unit), 1.6).some((other) => leaving.has(other));
        ends.push({ outcome, away: apart(world.unit(unit), goal), isBeside });
        leaving.set(unit, world.tick + linger);
      }
      for (const [unit, tick] of leaving) if (tick <= world.tick && leaving.delete(unit)) world.despawn(unit);
    };
    return { ends, step };
  }

  test.each([false, true])("a stream of 400 creeps never jams: by waypoints %s", (hasWaypoints) => {
    const { world } = openWorld(120, 30, answering(isLate));
    const goal = { x: 110.5, y: 15.5 };
    const points = hasWaypoints ? [{ x: 40.5, y: 12.5 }, { x: 38.5, y: 20.5 }, goal] : [goal];
    const { ends, step } = creeps(world, goal);
    while (ends.length < 400 && world.tick < 2000 + 20 * (hasWaypoints ? 45 : 39)) {
      if (world.tick % 5 === 0 && world.tick < 2000) {
        const id = world.spawn({ x: 2.5, y: 15.5, speed: 3 });
        for (const point of points) world.move([id], point, { queue: true });
      }
      step();
    }
    expect(ends.map(({ outcome }) => outcome)).toEqual(all(400, "arrived"));
    expect(Math.max(...ends.map(({ away }) => away))).toBeLessThanOrEqual(0.8);
  });

  test.each([0, 10, Infinity])(
    "100 with an order each, removed after %d ticks, end at the point or beside others",
    (linger) => {
      const { world } = openWorld(80, 60, answering(isLate));
      const goal = { x: 70.5, y: 30.5 };
      for (const start of block(5.5, 20.5, 10, 10)) world.move([world.spawn(start)], goal);
      const { ends, step } = creeps(world, goal, linger);
      while (ends.length < 100 && world.tick < 800) step();
      expect(ends.map(({ outcome }) => outcome)).toEqual(all(100, "arrived"));
      expect(ends.filter(({ away, isBeside }) => away > 0.8 && !isBeside)).toEqual([]);
      expect(Math.max(...ends.map(({ away }) => away))).toBeLessThan(linger > 0 ? 9 : 0.8);
    },
  );

  test("with long ticks, a crowd does not lock into a ring round its goal", () => {
    const { world } = openWorld(70, 40, { tickMs: 200, ...answering(isLate) });
    const goal = { x: 60.5, y: 15.5 };
    for (const start of block(5.5, 10.5, 10, 10)) world.move([world.spawn(start)], goal);
    const { ends, step } = creeps(world, goal);
    while (ends.length < 100 && world.tick < 500) step();
    expect(ends.map(({ outcome }) => outcome)).toEqual(all(100, "arrived"));
  });

  test("units that come to a rally point one by one stand round it, and leave the first near it", () => {
    const { watched, world } = openWorld(40, 24, answering(isLate));
    const goal = { x: 28.5, y: 12.5 };
    for (let count = 0; count < 40; count++) {
      world.move([watched.spawn({ x: 12.5, y: 12.5 })], goal);
      watched.run(15);
    }
    expect(watched.runUntilOutcomes(40, 6)).toEqual(all(40, "arrived"));
    expect(Math.max(...world.unitIds().map((id) => apart(world.unit(id), goal)))).toBeLessThan(6.5);
    expect(apart(world.unit(1), goal)).toBeLessThan(2);
  });

  test.each([false, true])("200 that come to it in a stream leave no tail: on tiles %s", (tileLocked) => {
    const { world } = openWorld(70, 50, { tileLocked, ...answering(isLate) });
    const goal = { x: 35.5, y: 25.5 };
    const { ends, step } = creeps(world, goal, Infinity);
    while (ends.length < 200 && world.tick < 1800) {
      if (world.tick % 5 === 0 && world.tick < 1000) world.move([world.spawn({ x: 2.5, y: 25.5 })], goal);
      step();
    }
    expect(ends.map(({ outcome }) => outcome)).toEqual(all(200, "arrived"));
    // On 200 whole tiles round the point, the mean is 5.3.
    const mean = world.unitIds().reduce((sum, id) => sum + apart(world.unit(id), goal), 0) / 200;
    expect(mean).toBeLessThan(7);
  });

  test("on tiles, a file that is sent to where an enemy stands ends beside it", () => {
    const { watched, world, grid } = openWorld(20, 8, { tileLocked: true, ...answering(isLate) });
    grid.edit({ x: 0, y: 4, width: 20, height: 1, blocked: true });
    for (const start of block(0, 6, 20, 1)) watched.spawn({ ...start, team: "red" });
    for (const start of block(1, 5, 6, 1))
      world.move([watched.spawn({ ...start, team: "blue" })], { x: 12.5, y: 6.5 });
    expect(watched.runUntilOutcomes(6, 8)).toEqual(all(6, "partial"));
  });

  test("60 with an order each onto a rock all end promptly beside it", () => {
    const { watched, world, grid } = openWorld(40, 24, answering(isLate));
    grid.edit({ x: 28, y: 10, width: 5, height: 5, blocked: true });
    for (const start of block(4, 8, 8, 8).slice(0, 60))
      world.move([watched.spawn(start)], { x: 30.5, y: 12.5 });
    expect(watched.runUntilOutcomes(60, 10)).toEqual(all(60, "partial"));
  });

  test("two that are sent to within 6 of a point past a wall both arrive", () => {
    const { watched, world, grid } = openWorld(16, 28, answering(isLate));
    grid.edit({ x: 4, y: 10, width: 4, height: 2, blocked: true });
    const ids = [watched.spawn({ x: 13.3, y: 8.8 }), watched.spawn({ x: 10.3, y: 13.8 })];
    world.move(ids, { x: 3.5, y: 12.9 }, { range: 6 });
    expect(watched.runUntilOutcomes(2, 3)).toEqual(all(2, "arrived"));
  });

  test.each([6.9, 7.1, 7.7, 8.4])(
    "with four directions, a walk ends promptly by an enemy that holds y = %f",
    (y) => {
      const watched = new WatchedWorld(new Grid(20, 11, { directions: 4 }), answering(isLate));
      watched.world.hold([watched.spawn({ x: 17.7, y, team: "red" })]);
      watched.world.move([watched.spawn({ x: 6.8, y: 10.7, team: "blue" })], { x: 17.7, y: 7.7 });
      expect(watched.runUntilOutcomes(1, 5).join()).toMatch(y === 7.7 ? /^partial$/ : /^(arrived|partial)$/);
    },
  );
});

test("with four directions, a group finds its spots behind rocks", () => {
  const watched = new WatchedWorld(new Grid(20, 12, { directions: 4 }));
  for (const [x, y, height] of [
    [16, 1, 1],
    [12, 0, 2],
    [10, 3, 1],
  ])
    watched.grid.edit({ x, y, width: 2, height, blocked: true });
  watched.world.move(watched.spawnMany(19, { x: 2.5, y: 7.5 }), { x: 15.5, y: 0.5 });
  expect(watched.runUntilOutcomes(19, 15)).toEqual(all(19, "arrived"));
});
