import { describe, expect, test } from "vitest";
import { Grid } from "../../server/index.js";
import { block } from "../simulation/scenes.js";
import { all, openWorld } from "../support/scene.js";
import { apart, WatchedWorld } from "../support/watched-world.js";
import { answering, extent, SHAPES, shapeOf, strain } from "./marches.js";

test.each(["wall", "blockade"])(
  "a box of 100 passes the gap in a %s, with late answers, and ends in shape",
  (kind) => {
    const isBar = (x: number, y: number) => (x === 49 || x === 50) && y !== 40;
    const watched = new WatchedWorld(
      Grid.from(100, 80, (x, y) => kind === "wall" && isBar(x, y)),
      answering(true),
    );
    const { world } = watched;
    if (kind === "blockade")
      world.hold(
        block(49.5, 0.5, 1, 80)
          .filter(({ y }) => Math.abs(y - 40.5) > 1)
          .map((at) => world.spawn(at)),
      );
    const ids = watched.spawnMany(100, { x: 25.5, y: 30.5 });
    world.move(ids, { x: 63, y: 46 }, { formation: "box" });
    expect(watched.runUntilOutcomes(100, 90)).toEqual(all(100, "arrived"));
    watched.run(60);
    expect(world.tick - watched.lastMovedAt).toBeGreaterThan(5);
    const units = ids.map((id) => world.unit(id));
    // The corners of ten ranks of ten are 7.6 cells from their middle, and neighbours 1.2 apart.
    expect(Math.max(...units.map((unit) => apart(unit, { x: 63, y: 46 })))).toBeLessThan(8.2);
    const isInRank = (unit) => units.filter((other) => Math.abs(apart(unit, other) - 1.2) < 0.05).length >= 2;
    expect(units.filter(isInRank).length).toBeGreaterThanOrEqual(90);
  },
);

describe.each([false, true])("with late answers: %s", (isLate) => {
  test("a march whose guide is called away from a link goes on at the pace of its flyer", () => {
    const { watched, world, grid } = openWorld(33, 14, { tickMs: 1000 / 30, ...answering(isLate) });
    grid.link({ x: 21, y: 12 }, { x: 27, y: 4 }, { oneWay: true, cost: 0 });
    const starts = [
      { x: 14.9, y: 13.8 },
      { x: 0, y: 10.7 },
      { x: 5, y: 5, flies: true, speed: 1 },
    ];
    const ids = starts.map((start) => watched.spawn(start));
    world.move(ids, { x: 29.9, y: 4.7 }, { formation: "keep" });
    watched.run(90);
    world.move([ids[0]], { x: 1, y: 1 });
    watched.run(30 * 35);
    expect(watched.runUntilOutcomes(4, 0)).toEqual(["superseded", ...all(3, "arrived")]);
  });

  test.each([25, 48, 51])("a line keeps its shape at a grove in column %i", (x) => {
    const { watched, world, grid } = openWorld(60, 40, answering(isLate));
    grid.edit({ x, y: 13, width: 2, height: 2, blocked: true });
    const ids = block(5.5, 9.1, 1, 20, 1.2).map((start) => watched.spawn(start));
    world.move(ids, { x: 51.5, y: 20.5 }, { formation: "line" });
    const start = shapeOf(watched, ids);
    while (watched.outcomes.length < 20 && world.tick < 400) {
      watched.step();
      expect(extent(shapeOf(watched, ids), "y")).toBeGreaterThan(21);
    }
    expect(watched.runUntilOutcomes(20, 0)).toEqual(all(20, "arrived"));
    const offs = shapeOf(watched, ids).map((offset, index) => apart(offset, start[index]));
    expect(offs.filter((off) => off > 0.5).length).toBeLessThanOrEqual(x === 51 ? 3 : 0);
    expect(Math.max(...offs)).toBeLessThan(2.5);
  });

  test.each(SHAPES.filter((_, index) => index % 2 === Number(isLate)))(
    "%s ends as it would have, however often its order is repeated",
    (formation) => {
      const play = (every: number, shift = 0) => {
        const watched = new WatchedWorld(
          Grid.from(60, 30, (x, y) => x === 25 && (y < 14 || y > 15)),
          answering(isLate),
        );
        const ids = block(6, 12, 3, 4, 1.3).map((start, index) =>
          watched.spawn({ ...start, speed: 4 + (index % 3) }),
        );
        for (let tick = 0; tick < 460; tick++) {
          const goal = { x: 48 + (tick % 2) * shift, y: 15 };
          if (tick === 0 || (tick > 10 && tick % every === 0)) watched.world.move(ids, goal, { formation });
          watched.step();
        }
        return shapeOf(watched, ids);
      };
      const once = play(Infinity);
      expect(strain(play(7), once)).toBeLessThan(0.1);
      expect(strain(play(35, 0.5), once)).toBeLessThan(0.6);
    },
  );

  test("a group on patrol stays together, whatever its speeds", () => {
    const { watched, world, grid } = openWorld(40, 30, answering(isLate));
    grid.edit({ x: 18, y: 12, width: 4, height: 6, blocked: true });
    const ids = block(5, 4, 4, 3).map((start, index) =>
      watched.spawn({ ...start, speed: 4 + 2 * (index % 3) }),
    );
    const points = [
      { x: 33, y: 6 },
      { x: 33, y: 24 },
      { x: 6, y: 5 },
    ];
    world.patrol(ids, points);
    for (let tick = 0; tick < 1000; tick++) {
      watched.step();
      expect(Math.max(...shapeOf(watched, ids).map(({ x, y }) => Math.hypot(x, y)))).toBeLessThan(6);
    }
    for (const id of ids) {
      const isNear = watched.trails.get(id)!.map((at) => apart(at, points[1]) < 4);
      expect(isNear.filter((near, tick) => near && !isNear[tick - 1]).length).toBeGreaterThanOrEqual(2);
    }
  });

  test("one that was paused for several rounds rejoins its patrol", () => {
    const { watched, world } = openWorld(50, 30, answering(isLate));
    const ids = block(8, 12, 3, 2).map((start) => watched.spawn(start));
    world.patrol(
      ids,
      [40.5, 10.5].map((x) => ({ x, y: 15.5 })),
    );
    watched.run(20);
    world.pause([ids[0]]);
    watched.run(1200);
    world.resume([ids[0]]);
    watched.run(400);
    for (let tick = 0; tick < 400; tick++) {
      watched.step();
      expect(apart(world.unit(ids[0]), world.unit(ids[1]))).toBeLessThan(8);
    }
  });
});

test.each([
  ["a corridor", (x: number, y: number) => x > 25 && x < 70 && (y < 22 || y > 27)],
  ["a wood", (x: number, y: number) => x > 20 && (7 * x * x + 13 * y * y + 5 * x * y) % 29 === 0],
])("a line does not crawl through %s, where it has no room for its shape", (_, isWall) => {
  const watched = new WatchedWorld(Grid.from(90, 50, isWall));
  watched.world.move(watched.spawnMany(20, { x: 8, y: 25 }), { x: 80.5, y: 25.5 }, { formation: "line" });
  expect(watched.runUntilOutcomes(20, 26)).toEqual(all(20, "arrived"));
});

test("a patrol goes on without a member that is walled in, paused or gone", () => {
  const { watched, world, grid } = openWorld(30, 12);
  grid.edit({ x: 0, y: 9, width: 30, blocked: true });
  grid.edit({ x: 3, y: 10, height: 2, blocked: true });
  const ids = [2, 4, 6, 10.5].map((y) => watched.spawn({ x: 1.5, y }));
  world.patrol(ids, [
    { x: 25, y: 4 },
    { x: 5, y: 4 },
  ]);
  watched.run(20);
  world.pause([ids[1]]);
  world.despawn(ids[2]);
  watched.run(500);
  const isEast = watched.trails.get(ids[0])!.map(({ x }) => x > 15);
  expect(isEast.filter((east, tick) => east && !isEast[tick - 1]).length).toBeGreaterThanOrEqual(3);
});
