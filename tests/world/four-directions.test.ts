import { expect, test } from "vitest";
import { Grid } from "../../server/index.js";
import { LatePool } from "../support/late-pool.js";
import { all, between, scene, secondsOf } from "../support/scene.js";
import { apart, WatchedWorld } from "../support/watched-world.js";
import { lengthOf, TURNS, turnedScene } from "./variations.js";

const directions = 4;
const YARD = "u......... / ...#...... / ...#..##.. / ...#...... / ........G.";
const FIELD = Array(14).fill(".".repeat(24)).join("/");

const slants = (points) =>
  points
    .slice(1)
    .filter(
      ({ x, y }, index) => Math.min(Math.abs(x - points[index].x), Math.abs(y - points[index].y)) > 1e-9,
    );

test.each(TURNS)("a unit walks along rows and columns at its speed, in turn %i", (turn) => {
  const { watched, world, ids, at } = turnedScene(turn, YARD, { u: {} }, { directions });
  world.move(ids.u, at.G[0]);
  expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
  const trail = watched.trails.get(ids.u[0])!;
  expect(slants(trail)).toEqual([]);
  expect(lengthOf(trail)).toBeCloseTo(12);
  expect(secondsOf(watched)).toBeLessThan(2.8);
});

test.each([0.4, 0.9])(
  "between points off the centres, so do its preview and its route (radius %f)",
  async (radius) => {
    const { watched, world } = scene(FIELD, {}, { directions });
    const start = { x: 2.3, y: 1.8 };
    const id = watched.spawn({ ...start, radius });
    const goal = { x: 9.1, y: 6.7 };
    const { points, distance } = await world.preview(id, goal);
    expect(slants([start, ...points])).toEqual([]);
    world.move([id], goal);
    watched.step();
    expect(slants([world.unit(id), ...world.route(id).points])).toEqual([]);
    watched.runUntilOutcomes(1);
    expect(slants(watched.trails.get(id))).toEqual([]);
    expect(lengthOf(watched.trails.get(id)!)).toBeCloseTo(distance, 1);
  },
);

test.each(["follow", "patrol", "approach", "steer", "turn back", "queue"])(
  "no step is diagonal on %s",
  (order) => {
    const { watched, world, ids, at } = scene(YARD, { u: {}, G: {} }, { directions });
    const [id] = ids.u;
    if (order === "follow") world.follow([id], ids.G[0]);
    else if (order === "patrol") world.patrol([id], [{ x: 5.5, y: 3.5 }]);
    else if (order === "approach") world.approach([id], { x: 6, y: 2, width: 2, height: 1 });
    else if (order === "steer") world.steer(id, { x: 1, y: 0.8 });
    else world.move([id], { x: 5.5, y: 1.5 });
    watched.run(7);
    if (order === "turn back" || order === "queue")
      world.move([id], { x: 1.5, y: at.G[0].y }, { queue: order === "queue" });
    watched.run(80);
    expect(lengthOf(watched.trails.get(id)!)).toBeGreaterThan(5);
    expect(slants(watched.trails.get(id))).toEqual([]);
  },
);

test("a follower keeps up with a walker, along rows and columns", () => {
  const { watched, world } = scene(FIELD, {}, { directions });
  const [leader, id] = [
    { x: 5.5, y: 5.5, speed: 3 },
    { x: 1.5, y: 1.5 },
  ].map((unit) => watched.spawn(unit));
  world.move([leader], { x: 21.5, y: 12.5 });
  world.follow([id], leader, { range: 2 });
  watched.run(170);
  expect(between(watched, id, leader)).toBeLessThanOrEqual(2);
  expect(slants(watched.trails.get(id))).toEqual([]);
});

test("a walker goes round a line that holds", () => {
  const { watched, world, ids, at } = scene(
    "....... / ...h... / u..h..G / ...h... / ...h...",
    { u: {}, h: {} },
    { directions },
  );
  world.hold(ids.h);
  world.move(ids.u, at.G[0]);
  expect(watched.runUntilOutcomes(1, 5)).toEqual(["arrived"]);
  expect(slants(watched.trails.get(ids.u[0]))).toEqual([]);
});

test.each(["a......b", "........ / a......b / ........"])(
  "two that meet pass each other in %s",
  (picture) => {
    const { watched, world, ids, at } = scene(picture, { a: {}, b: {} }, { directions });
    world.move(ids.a, at.b[0]);
    world.move(ids.b, at.a[0]);
    expect(watched.runUntilOutcomes(2, 5)).toEqual(all(2, "arrived"));
  },
);

test("a group passes a door, and comes to rest round its goal", () => {
  const { watched, world, grid } = scene(FIELD, {}, { directions });
  for (const y of [0, 8]) grid.edit({ x: 12, y, height: 7, blocked: true });
  const ids = watched.spawnMany(30, { x: 4, y: 4 });
  const goal = { x: 19.5, y: 9.5 };
  world.move(ids, goal);
  expect(watched.runUntilOutcomes(30)).toEqual(all(30, "arrived"));
  watched.run(80);
  expect(world.tick - watched.lastMovedAt).toBeGreaterThan(10);
  expect(Math.max(...ids.map((id) => apart(world.unit(id), goal)))).toBeLessThan(5);
});

test("queued moves along a row flow into each other", () => {
  const { watched, world } = scene(FIELD, {}, { directions });
  const id = watched.spawn({ x: 1.5, y: 2.5 });
  for (const x of [5.5, 9.5, 13.5, 17.5]) world.move([id], { x, y: 2.5 }, { queue: true });
  expect(watched.runUntilOutcomes(4)).toEqual(all(4, "arrived"));
  const trail = watched.trails.get(id)!.filter(({ x }) => x > 2 && x < 16);
  for (const [tick, point] of trail.slice(1).entries()) expect(apart(point, trail[tick])).toBeCloseTo(0.25);
});

test.each([4, 7, 9])("a gang of %i that approaches a building rests within range of it", (count) => {
  const { watched, world } = scene(FIELD, {}, { directions });
  const ids = watched.spawnMany(count, { x: 4, y: 4 });
  const site = { x: 14, y: 6, width: 4, height: 1 };
  world.place(site);
  world.approach(ids, site);
  watched.run(300);
  expect(watched.runUntilOutcomes(count, 0)).toEqual(all(count, "arrived"));
  for (const { x, y } of ids.map((id) => world.unit(id)))
    expect(Math.hypot(Math.max(14 - x, 0, x - 18), Math.max(6 - y, 0, y - 7))).toBeLessThan(0.651);
});

test("crowds that jostle in the open never step diagonally", () => {
  const watched = new WatchedWorld(new Grid(40, 30, { directions: 4 }));
  const [west, east] = [
    { x: 8, y: 14 },
    { x: 32, y: 16 },
  ];
  watched.world.move(watched.spawnMany(12, west), east);
  watched.world.move(watched.spawnMany(12, east), west);
  expect(watched.runUntilOutcomes(24)).toEqual(all(24, "arrived"));
  for (const trail of watched.trails.values()) {
    const slants = trail
      .slice(1)
      .map(({ x, y }, at) => Math.min(Math.abs(x - trail[at].x), Math.abs(y - trail[at].y)));
    expect(Math.max(...slants)).toBeLessThan(1e-5);
  }
});

test("two that follow each other meet, wherever they start", () => {
  for (let dx = 2; dx <= 12; dx++) {
    for (let dy = -6; dy <= 6; dy++) {
      const watched = new WatchedWorld(new Grid(24, 20, { directions }));
      const a = watched.spawn({ x: 5.5, y: 9.5, team: "a" });
      const b = watched.spawn({ x: 5.5 + dx, y: 9.5 + dy, team: "b" });
      watched.world.follow([a], b, { range: 1.2 });
      watched.world.follow([b], a, { range: 1.2 });
      watched.run(100);
      expect(between(watched, a, b), `${dx}, ${dy} apart`).toBeLessThanOrEqual(1.2);
    }
  }
});

test.each([false, true])(
  "a walker never steps back when a tower goes up ahead: late answers %s",
  (isLate) => {
    for (let ticks = 10; ticks <= 20; ticks++) {
      for (const size of [1, 3]) {
        const pool = isLate ? new LatePool(ticks) : undefined;
        const watched = new WatchedWorld(new Grid(30, 9, { directions }), { pool });
        const id = watched.spawn({ x: 2.5, y: 4.5 });
        watched.world.move([id], { x: 27.5, y: 4.5 });
        watched.run(ticks);
        watched.world.place({ x: 12, y: 4 - (size >> 1), width: size, height: size });
        expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
        const trail = watched.trails.get(id)!;
        expect(trail.slice(1).filter(({ x }, tick) => x < trail[tick].x - 1e-9)).toEqual([]);
        expect(slants(trail)).toEqual([]);
      }
    }
  },
);
