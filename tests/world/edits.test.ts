import { describe, expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { draw } from "../support/draw.js";
import { ManualPool } from "../support/manual-pool.js";
import { apart, centre, WatchedWorld } from "../support/watched-world.js";

function setOff(picture: string, { pool, partial }: { pool?: ManualPool; partial?: boolean } = {}) {
  const { grid, start, goal } = draw(picture);
  const watched = new WatchedWorld(grid, { pool });
  const id = watched.spawn(centre(start));
  watched.world.move([id], centre(goal), { partial });
  return { watched, grid, id };
}

describe("a changing map", () => {
  test("a wall built across a path during its search is walked round", () => {
    const pool = new ManualPool();
    const { watched, grid } = setOff("S....G/......", { pool });
    pool.search();
    grid.edit({ x: 2, y: 0, blocked: true });
    for (let tick = 0; tick < 60; tick++) {
      pool.deliverAll();
      watched.step();
    }
    expect(watched.outcomes).toMatchObject([{ outcome: "arrived" }]);
  });

  test.each([true, false])("a stale refusal is asked again, with partial %s", (partial) => {
    const pool = new ManualPool();
    const { watched, grid } = setOff("S#.G", { pool, partial });
    pool.search();
    grid.edit({ x: 1, y: 0, blocked: false });
    for (let tick = 0; tick < 60; tick++) {
      pool.deliverAll();
      watched.step();
    }
    expect(watched.outcomes).toMatchObject([{ outcome: "arrived" }]);
  });

  test.each([true, false])("a unit waits for a gate that closes briefly, with partial %s", (partial) => {
    const { watched, grid } = setOff("S...G", { partial });
    watched.step();
    grid.edit({ x: 2, y: 0, blocked: true });
    watched.run(19);
    grid.edit({ x: 2, y: 0, blocked: false });
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
  });

  test.each([
    [true, "partial"],
    [false, "unreachable"],
  ])("a unit gives up on a closed gate after 2 s, for good, with partial %s", (partial, outcome) => {
    const { watched, grid } = setOff("S...G", { partial });
    watched.step();
    grid.edit({ x: 2, y: 0, blocked: true });
    watched.run(60);
    grid.edit({ x: 2, y: 0, blocked: false });
    watched.run(60);
    expect(watched.outcomes).toMatchObject([{ outcome, tick: 42 }]);
    expect(watched.lastMovedAt).toBeLessThan(20);
  });

  test("a unit on a partial path goes on to its goal when that opens", () => {
    const { watched, grid, id } = setOff(".........#G/.S.......#./.........#./##.#######./##.#.......");
    watched.run(3);
    grid.edit({ x: 3, y: 4, blocked: false });
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
    expect(watched.trails.get(id)!.filter(({ x, y }) => x > 4 && x < 9 && y < 3)).toEqual([]);
  });

  test("a swamp painted across a route is walked round", () => {
    const { watched, grid, id } = setOff("S.........G/.........../...........");
    watched.run(3);
    grid.edit({ x: 5, y: 0, height: 2, penalty: 100 });
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
    expect(watched.trails.get(id)!.filter(({ x, y }) => grid.penaltyAt(x, y) > 0)).toEqual([]);
  });

  test("only the units whose routes an edit crosses search again, a limited number in a tick", () => {
    const pool = new ManualPool();
    const world = new World(new Grid(30, 1200), { pool });
    for (let y = 0.5; y < 1200; y += 2) world.move([world.spawn({ x: 0.5, y })], { x: 29.5, y });
    pool.deliverAll();
    world.step();
    world.grid.edit({ x: 20, y: 0, height: 600, blocked: true });
    const searchesByTick = Array.from({ length: 3 }, () => {
      world.step();
      const count = pool.waiting.length;
      pool.deliverAll();
      return count;
    });
    expect(searchesByTick).toEqual([250, 50, 0]);
  });

  test("a unit that is built upon is set on the nearest spot where it fits", () => {
    const world = new World(new Grid(9, 9));
    const id = world.spawn({ x: 4.5, y: 3.5 });
    world.grid.edit({ x: 2, y: 3, width: 5, height: 4, blocked: true });
    world.step();
    expect(apart(world.unit(id), { x: 4.5, y: 2.6 })).toBeLessThan(1e-6);
  });

  test("a unit with nowhere to stand comes out once a cell opens", () => {
    const world = new World(new Grid(5, 5));
    const id = world.spawn({ x: 0.5, y: 0.5 });
    world.grid.edit({ x: 0, y: 0, width: 5, height: 5, blocked: true });
    world.move([id], { x: 3, y: 3 });
    const outcomes = Array.from({ length: 60 }, () => world.step()).flat();
    expect(outcomes).toMatchObject([{ outcome: "partial" }]);
    world.grid.edit({ x: 4, y: 4, blocked: false });
    world.step();
    expect(world.unit(id)).toMatchObject({ x: 4.5, y: 4.5 });
  });

  test("a unit that is built upon leaves the wall even if others stand on every open cell", () => {
    const watched = new WatchedWorld(new Grid(3, 1));
    const ids = [0, 1, 2].map((x) => watched.spawn(centre({ x, y: 0 })));
    watched.grid.edit({ x: 2, y: 0, blocked: true });
    watched.excused.add(ids[2]);
    watched.run(5);
    expect(watched.world.unit(ids[2]).x).toBeLessThan(1.61);
  });

  test("a group whose places are built over finds new ones", () => {
    const watched = new WatchedWorld(new Grid(40, 20));
    watched.world.move(watched.spawnMany(30, { x: 4, y: 10 }), { x: 30.5, y: 10.5 });
    watched.run(20);
    watched.grid.edit({ x: 31, y: 5, width: 3, height: 10, blocked: true });
    expect(watched.runUntilOutcomes(30)).toEqual(Array(30).fill("arrived"));
  });
});

describe("tryPlace", () => {
  test.each([2, 3])("refuses the block at (%i,1) that would close the way, within one tick", (x) => {
    const { grid, start, goal } = draw("S..../....G");
    const world = new World(grid);
    const keepConnected = [start, goal];
    expect(world.tryPlace({ x: 2, y: 0 }, { keepConnected })).toBe(true);
    const { version } = grid;
    expect(world.tryPlace({ x, y: 1 }, { keepConnected })).toBe(false);
    expect([grid.isBlocked(2, 0), grid.isBlocked(x, 1), grid.version]).toEqual([true, false, version]);
  });

  test("neither buries nor walls in a live unit", () => {
    const { grid, goal } = draw(".#./..G");
    const world = new World(grid);
    const id = world.spawn({ x: 0.5, y: 0.5 });
    const keepConnected = [goal];
    expect(world.tryPlace({ x: 0, y: 0 }, { keepConnected })).toBe(false);
    expect(world.tryPlace({ x: 0, y: 1 }, { keepConnected })).toBe(false);
    world.despawn(id);
    expect(world.tryPlace({ x: 0, y: 1 }, { keepConnected })).toBe(true);
  });

  test("leaves a gap wide enough for the largest live unit", () => {
    const world = new World(new Grid(9, 3));
    world.spawn({ x: 1, y: 1, radius: 0.9 });
    const keepConnected = [{ x: 8, y: 2 }];
    expect(world.tryPlace({ x: 4, y: 0 }, { keepConnected })).toBe(true);
    expect(world.tryPlace({ x: 4, y: 1 }, { keepConnected })).toBe(false);
  });
});
