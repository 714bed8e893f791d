import { describe, expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { block } from "../simulation/scenes.js";
import { LATE_TICKS } from "../support/late-pool.js";
import { ManualPool } from "../support/manual-pool.js";
import { all } from "../support/scene.js";
import { apart, WatchedWorld } from "../support/watched-world.js";
import { extent, SHAPES, shapeOf, strain } from "./marches.js";

function army(grid: Grid, options = {}, speeds = [2, 3, 5]) {
  const watched = new WatchedWorld(grid, options);
  const ids = block(16, 22, 4, 6, 1.3).map((start, index) =>
    watched.spawn({ ...start, speed: speeds[index % 3] }),
  );
  const shape = () => shapeOf(watched, ids);
  const rearmost = () => Math.min(...ids.map((id) => watched.world.unit(id).x));
  return { watched, world: watched.world, ids, shape, rearmost };
}

describe.each(SHAPES)("%s", (formation) => {
  test("holds on open ground at the pace of the slowest, and stands so at the goal", () => {
    const { watched, world, ids, shape } = army(new Grid(120, 52));
    const start = shape();
    world.move(ids, { x: 100, y: 25.75 }, { formation });
    if (formation !== "keep") watched.run(200);
    const formed = shape();
    let worst = 0;
    while (watched.outcomes.length < 24 && world.tick < 1100) {
      watched.step();
      worst = Math.max(worst, strain(shape(), formed));
    }
    expect(watched.runUntilOutcomes(24, 0)).toEqual(all(24, "arrived"));
    expect(worst).toBeLessThan(1);
    expect(world.tick).toBeGreaterThan(800);
    const ratio = extent(shape(), "y") / Math.max(1, extent(shape(), "x"));
    if (formation === "keep") expect(strain(shape(), start)).toBeLessThan(0.01);
    else expect(ratio > 3 ? "line" : ratio < 1 / 3 ? "column" : "box").toBe(formation);
  });

  test.each([1, 3])("folds at a gate %i wide, and forms again", (width) => {
    const { watched, world, ids, shape, rearmost } = army(
      Grid.from(120, 52, (x, y) => x === 55 && (y < 25 || y >= 25 + width)),
    );
    world.move(ids, { x: 105, y: 25.75 }, { formation });
    watched.run(formation === "keep" ? 0 : 200);
    const formed = shape();
    while (rearmost() < 56 && world.tick < 2000) watched.step();
    watched.run(100 + 2 * LATE_TICKS);
    expect(strain(shape(), formed)).toBeLessThan(1);
    expect(watched.runUntilOutcomes(24, 40)).toEqual(all(24, "arrived"));
  });
});

test.each([1, 10])("a line files through a passage %i long without milling about", (length) => {
  const watched = new WatchedWorld(
    Grid.from(50, 22, (x, y) => x >= 11 && x < 11 + length && (y < 10 || y > 11)),
  );
  watched.world.move(
    watched.spawnMany(14, { x: 7, y: 14 }),
    { x: 25 + length, y: 11 },
    { formation: "line" },
  );
  expect(watched.runUntilOutcomes(14, 8 + length / 4)).toEqual(all(14, "arrived"));
  expect(watched.reversals()).toBeLessThan(30);
});

test("a fast formation keeps its shape as it comes to a halt", () => {
  const { watched, world, ids, shape } = army(new Grid(70, 52), {}, [8, 12, 20]);
  const start = shape();
  world.move(ids, { x: 60, y: 30 }, { formation: "keep" });
  for (let tick = 0; tick < 140; tick++) {
    watched.step();
    expect(strain(shape(), start)).toBeLessThan(1);
  }
  expect(watched.runUntilOutcomes(24, 0)).toEqual(all(24, "arrived"));
});

test("a large formation aims a bounded number of its members in a tick, and marches all the same", () => {
  const world = new World(new Grid(200, 80));
  const ids = block(5, 5, 50, 50, 1.3).map((start) => world.spawn(start));
  world.move(ids, { x: 160, y: 37 }, { formation: "keep" });
  for (let tick = 0; tick < 20; tick++) world.step();
  const before = ids.map((id) => world.unit(id).x);
  const aims = () => ids.map((id) => world.route(id).points.at(-1)?.x);
  let aimed = 0;
  for (let tick = 0; tick < 10; tick++) {
    const last = aims();
    world.step();
    aimed += aims().filter((aim, index) => aim !== last[index]).length;
  }
  expect(aimed).toBeGreaterThanOrEqual(ids.length);
  expect(aimed).toBeLessThanOrEqual(6000);
  expect(Math.min(...ids.map((id, index) => world.unit(id).x - before[index]))).toBeGreaterThan(1.5);
});

test("a formation goes round corners with a pool, past a wall built on its way, to a goal among walls", () => {
  const pool = new ManualPool();
  const grid = Grid.from(70, 52, (x, y) => (x === 35 && y > 6) || (x === 62 && y > 30));
  const { watched, world, ids } = army(grid, { pool });
  world.move(ids, { x: 60.5, y: 45.5 }, { formation: "box" });
  for (let tick = 0; tick < 2000 && watched.outcomes.length < 24; tick++) {
    if (tick === 100) grid.edit({ x: 36, y: 25, width: 28, blocked: true });
    pool.deliverAll();
    watched.step();
  }
  expect(watched.runUntilOutcomes(24, 0)).toEqual(all(24, "arrived"));
  watched.run(60);
  expect(watched.worstOverlap()).toBeLessThan(0.1);
  for (const id of ids) expect(apart(world.unit(id), { x: 60.5, y: 45.5 })).toBeLessThan(6);
});

test.each(["a link", "four directions"])("a formation ends in its shape, with %s", (kind) => {
  const grid = Grid.from(90, 52, (x) => x === 40 && kind === "a link", {
    directions: kind === "a link" ? 8 : 4,
  });
  if (kind === "a link") grid.link({ x: 36, y: 25 }, { x: 45, y: 25 });
  const { watched, world, ids, shape } = army(grid);
  const start = shape();
  world.move(ids, { x: 75, y: 25 }, { formation: "keep" });
  expect(watched.runUntilOutcomes(24, 80)).toEqual(all(24, "arrived"));
  expect(strain(shape(), start)).toBeLessThan(1);
});

test("a bad formation, and any in a tile-locked world, is refused by name", () => {
  expect(() => new World(new Grid(9, 9)).move([], { x: 1, y: 1 }, { formation: "wedge" as never })).toThrow(
    "formation",
  );
  const tiled = new World(new Grid(9, 9), { tileLocked: true });
  expect(() => tiled.move([], { x: 1, y: 1 }, { formation: "box" })).toThrow("formation");
});
