import { describe, expect, test } from "vitest";
import { Grid } from "../../server/index.js";
import { block } from "../simulation/scenes.js";
import { all, openWorld, scene, secondsOf } from "../support/scene.js";
import { apart, WatchedWorld } from "../support/watched-world.js";

describe("a walker goes round units", () => {
  test("a line of 11 that hold", () => {
    const { watched, world } = openWorld(20, 21);
    world.hold(block(10, 5, 1, 11).map((point) => watched.spawn(point)));
    world.move([watched.spawn({ x: 7.5, y: 10.5 })], { x: 13.5, y: 10.5 });
    expect(watched.runUntilOutcomes(1, 5.4)).toEqual(["arrived"]);
  });

  test.each([{}, { team: "red" }])("by another door, past %o", (guard) => {
    const { watched, world, ids, at } = scene(
      `.....#.....
       .w...h...G.
       .....#.....
       .....#.....
       ...........
       .....#.....`,
      { w: { team: "blue" }, h: guard },
    );
    if (!guard.team) world.hold(ids.h);
    world.move(ids.w, at.G[0]);
    expect(watched.runUntilOutcomes(1, 5)).toEqual(["arrived"]);
    expect(world.unit(ids.h[0])).toMatchObject(at.h[0]);
  });

  test("out of a cup", () => {
    const { watched, world, ids, at } = scene(
      `..............
       ...hhhhhh.....
       ........h.....
       .w......h...G.
       ........h.....
       ...hhhhhh.....
       ..............`,
      { w: {}, h: {} },
    );
    world.hold(ids.h);
    world.move(ids.w, at.G[0]);
    expect(watched.runUntilOutcomes(1, 8)).toEqual(["arrived"]);
  });

  test("a group, by a door 40 cells away", () => {
    const watched = new WatchedWorld(
      Grid.from(40, 60, (x, y) => x === 20 && y !== 8 && y !== 48 && y !== 49),
    );
    watched.world.hold([watched.spawn({ x: 20.5, y: 8.5 })]);
    watched.world.move(watched.spawnMany(20, { x: 6, y: 8 }), { x: 33, y: 8 });
    expect(watched.runUntilOutcomes(20, 40)).toEqual(all(20, "arrived"));
  });

  test("three holders on terrain of speed 0.2", () => {
    const classes = { slow: { "*": { speed: 0.2 } } };
    const { watched, world, ids, at } = scene(
      "......... / ....h.... / .w..h..G. / ....h.... / .........",
      { w: { movementClass: "slow" }, h: {} },
      { classes },
    );
    world.hold(ids.h);
    world.move(ids.w, at.G[0]);
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
  });
});

describe("a line that spans the way", () => {
  test.each([
    ["holds", 21],
    ["is an idle enemy", 21],
    ["holds", 120],
  ])("stops 30 if it %s, on a map %i high", (kind, height) => {
    const { watched, world } = openWorld(60, height);
    const line = block(30, 0, 1, height).map((point) =>
      watched.spawn({ ...point, team: kind === "holds" ? undefined : "red" }),
    );
    if (kind === "holds") world.hold(line);
    const army = block(20, 8, 5, 6).map((point) => watched.spawn({ ...point, team: "blue" }));
    world.move(army, { x: 50, y: 10 });
    // The front meets the line after a second.
    expect(watched.runUntilOutcomes(30, 16)).toEqual(all(30, "stuck"));
    for (const id of army) expect(world.unit(id).x).toBeLessThan(30.5);
    for (const id of line) expect(apart(world.unit(id), watched.trails.get(id)![0])).toBeLessThan(0.1);
  });
});

describe("doors", () => {
  function secondsThrough(doors: number[], width: number, count: number, unit = {}, seconds = 60) {
    const grid = Grid.from(70, 50, (x, y) => x === 35 && !doors.some((top) => y >= top && y < top + width));
    const watched = new WatchedWorld(grid);
    watched.world.move(watched.spawnMany(count, { x: 22, y: 23, ...unit }), { x: 50, y: 23 });
    expect(watched.runUntilOutcomes(count, seconds)).toEqual(all(count, "arrived"));
    return secondsOf(watched);
  }

  test.each([1, 2])("a crowd at a jammed one, %i wide, uses a second 10 cells away", (width) => {
    const [two, one] = [
      secondsThrough([19, 29], width, 200, {}, 120),
      secondsThrough([19], width, 200, {}, 120),
    ];
    expect(two).toBeLessThanOrEqual(0.7 * one);
  });

  test("a crowd waits before its door, and does not drift along the wall", () => {
    const watched = new WatchedWorld(Grid.from(50, 60, (x, y) => x === 25 && y !== 30));
    const ids = block(9, 23, 14, 14).map((start) => watched.spawn(start));
    watched.world.move(ids, { x: 42.5, y: 30.5 });
    watched.run(300);
    const waiting = ids.map((id) => watched.world.unit(id)).filter(({ x }) => x < 25);
    const middle = waiting.reduce((sum, { y }) => sum + y, 0) / waiting.length;
    expect(Math.abs(middle - 30.5)).toBeLessThan(3);
  });

  test.each([6, 9])("all get through one whose guards fall after %i s", (seconds) => {
    const watched = new WatchedWorld(Grid.from(50, 30, (x, y) => x === 25 && y !== 14 && y !== 15));
    const { world } = watched;
    const guards = block(25, 14, 1, 2).map((start) => world.spawn({ ...start, team: "red" }));
    const army = block(12, 11, 12, 12).map((start) => watched.spawn({ ...start, team: "blue" }));
    world.move(army, { x: 42.5, y: 15.5 });
    watched.run(20 * seconds);
    for (const id of guards) world.despawn(id);
    expect(watched.runUntilOutcomes(144, 40)).toEqual(all(144, "arrived"));
  });

  test.each([
    [40, 1.5, 3],
    [100, 0.5, 1],
  ])("%i slow units of radius %f wait their turn at one %i wide", (count, radius, width) => {
    secondsThrough([19], width, count, { radius, speed: 1 }, 400);
  });
});
