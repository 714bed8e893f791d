import { describe, expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { LATE_TICKS, LatePool } from "../support/late-pool.js";
import { all, openWorld, scene } from "../support/scene.js";
import { WatchedWorld } from "../support/watched-world.js";
import { gridOf, type Meeting, meet, meetings, shaken } from "./meetings.js";

function play(meeting: Meeting, options = {}) {
  const pool = new LatePool(1);
  const world = new World(gridOf(Grid, meeting), { pool, ...options });
  const run = meet(world, meeting, 90);
  for (let next = run.next(); ; next = run.next()) {
    if (next.done) return next.value;
    pool.tick();
    world.step();
  }
}

/** Steps until so many orders have ended, and gives the deepest overlap on the way. */
function deepestUntil(watched: WatchedWorld, outcomes: number, seconds: number) {
  let deepest = 0;
  while (watched.outcomes.length < outcomes && watched.world.tick < 20 * seconds) {
    watched.step();
    deepest = Math.max(deepest, watched.worstOverlap());
  }
  expect(watched.runUntilOutcomes(outcomes, 0)).toEqual(all(outcomes, "arrived"));
  return deepest;
}

test.each(meetings)("$name: all get there, and hardly any passes through another", (meeting) => {
  const { unfinished, ghosted } = play(shaken(meeting, 1));
  expect(unfinished).toBe(0);
  expect(ghosted).toBeLessThanOrEqual(0.02);
});

test.each([1000 / 60, 100])("crowds stay solid at a crossroads at %i ms a tick", (tickMs) => {
  const crossroads = meetings.find(({ name }) => name.endsWith("crossroads"));
  expect(play(shaken(crossroads, 1), { tickMs })).toSatisfy(
    ({ unfinished, ghosted }) => unfinished === 0 && ghosted <= 0.02,
  );
});

test.each([1, 4].flatMap((abreast) => [12, 20].map((top) => [abreast, top])))(
  "columns of %i abreast keep right of each other, from row %i",
  (abreast, top) => {
    const { watched, world } = openWorld(60, 40);
    const [eastward, westward] = [10, 50].map((x) =>
      Array.from({ length: abreast }, (_, file) => {
        const id = watched.spawn({ x, y: top + file, radius: 0.4 });
        world.move([id], { x: 60 - x, y: top + file });
        return id;
      }),
    );
    const mean = (ids: number[], axis: "x" | "y") =>
      ids.reduce((sum, id) => sum + world.unit(id)[axis], 0) / abreast;
    while (mean(eastward, "x") < mean(westward, "x") && world.tick < 400) watched.step();
    expect(mean(eastward, "y")).toBeGreaterThan(mean(westward, "y") + 0.5);
  },
);

test("wide fronts pass through each other in lanes, and not round each other's flanks", () => {
  const wide = meetings.find(({ name }) => name.endsWith("front of 40"));
  const alone = play({ ...wide, trips: wide.trips.slice(0, 400) });
  const trips = [1, 2, 3].map((seed) => play(shaken(wide, seed)).trip / alone.trip);
  // One run gives anything from 1.2 to 1.6. Round the flanks, it is 1.7.
  expect((trips[0] + trips[1] + trips[2]) / 3).toBeLessThan(1.5);
});

test("the measure counts those that pass through each other", () => {
  const [start, goal] = [1.5, 8.5].map((x) => ({ x, y: 0.5 }));
  const trips = [
    { start, goal },
    { start: goal, goal: start },
  ];
  expect(play({ name: "", width: 10, height: 1, trips })).toMatchObject({ unfinished: 0, ghosted: 1 });
});

describe("friends pass through each other only where two cannot pass", () => {
  test.each([
    [0.4, 2, false],
    [0.25, 1, false],
    [0.7, 3, false],
    [0.4, 1, true],
    [0.9, 2, true],
  ])("radius %f in a passage %i wide: %s", (radius, width, passesThrough) => {
    const { watched, world } = openWorld(24, width);
    const ends = [2, 22].map((x) => ({ x, y: width / 2 }));
    for (const index of [0, 1]) world.move([watched.spawn({ ...ends[index], radius })], ends[1 - index]);
    expect(deepestUntil(watched, 2, 6) > 0.5).toBe(passesThrough);
  });

  test("a walker parts a resting crowd that fills a wide passage", () => {
    const { watched, world } = openWorld(40, 4);
    watched.spawnMany(40, { x: 20, y: 2 });
    world.move([watched.spawn({ x: 2, y: 2 })], { x: 38, y: 2 });
    expect(deepestUntil(watched, 1, 12)).toBeLessThan(0.3);
  });

  test("a quick one queues behind a slow one that it cannot overtake", () => {
    const { watched, world, ids, at } = scene("q.s.........QS", { q: { speed: 8 }, s: { speed: 2 } });
    world.move(ids.s, at.S[0]);
    watched.run(LATE_TICKS);
    world.move(ids.q, at.Q[0]);
    expect(deepestUntil(watched, 2, 8)).toBeLessThan(0.5);
  });
});

test("a crowd that presses on a line of holders neither moves it nor gets through", () => {
  const watched = new WatchedWorld(new Grid(30, 6));
  const line = [0, 1, 2, 3, 4, 5].map((y) => watched.spawn({ x: 20.5, y: y + 0.5, radius: 0.3 }));
  watched.world.hold(line);
  const crowd = watched.spawnMany(50, { x: 10, y: 3, speed: 12 });
  for (const id of crowd) watched.world.move([id], { x: 28, y: 3 });
  watched.run(100);
  expect(Math.max(...crowd.map((id) => watched.world.unit(id).x))).toBeLessThan(20.5);
  expect(line.map((id) => watched.world.unit(id).x)).toEqual(all(6, 20.5));
});
