import { describe, expect, test } from "vitest";
import { Grid, loadMap } from "../../server/index.js";
import { generateMap } from "../../server/maps/generate.js";
import { loadScenario } from "../../server/maps/scenario.js";
import { dataPath } from "../support/data.js";
import { testNeedingData } from "../support/needs.js";
import { apart, centre, TICKS_PER_SECOND, WatchedWorld } from "../support/watched-world.js";
import { block, orient, play, type Scene, scenes } from "./scenes.js";

function expectOrderlyEnd({ watched, missing, stillAfterTicks }: ReturnType<typeof play>) {
  expect(missing).toBe(0);
  expect(stillAfterTicks).toBeLessThanOrEqual(3 * TICKS_PER_SECOND);
  expect(watched.worstOverlap()).toBeLessThanOrEqual(0.1);
}

const march = (seconds: number, groups: Scene["groups"]) => ({
  name: "",
  seconds,
  width: 0,
  height: 0,
  walls: [],
  groups,
});

describe.each(scenes.map((scene, index) => ({ scene, index })))("$scene.name", ({ scene, index }) => {
  test.each([index % 8, (index + 5) % 8])("all arrive and come to rest, in orientation %i", (orientation) => {
    const result = play(orient(scene, orientation));
    expectOrderlyEnd(result);
    const { goal, starts } = orient(scene, orientation).groups[0];
    const farthest = Math.max(...result.armies[0].map((id) => apart(result.watched.world.unit(id), goal)));
    // A quarter disc with a cell for each unit, which is what a goal in a corner leaves.
    expect(farthest).toBeLessThan(Math.sqrt((4 * starts.length) / Math.PI) + 1.5);
  });
});

testNeedingData().each([0, 3, 7])("500 units march 220 cells through den520d, route %i", async (index) => {
  const { grid } = await loadMap(dataPath("movingai/den520d.map"));
  const rows = await loadScenario(dataPath("movingai/den520d.map.scen"));
  const { start, goal } = rows.filter(({ length }) => Math.abs(length - 220) < 3)[index];
  expectOrderlyEnd(play(march(90, [{ starts: Array(500).fill(centre(start)), goal: centre(goal) }]), grid));
});

test("two armies swap bases across shaped terrain", () => {
  const { grid, spawns } = generateMap({ seed: 5, width: 120, height: 120 });
  const army = (from: number, to: number) => ({ starts: Array(100).fill(spawns[from]), goal: spawns[to] });
  expectOrderlyEnd(play(march(90, [army(0, 1), army(1, 0)]), grid));
});

test("units of three sizes and speeds cross in the open", () => {
  const groups = [
    { starts: block(5, 20, 8, 8, 0.5), goal: { x: 45, y: 22 }, radius: 0.2, speed: 8 },
    { starts: block(42, 19, 3, 3, 2.2), goal: { x: 6, y: 22 }, radius: 1, speed: 3 },
    { starts: block(22, 3, 6, 6, 1.1), goal: { x: 25, y: 42 }, radius: 0.5 },
  ];
  expectOrderlyEnd(play({ ...march(30, groups), width: 50, height: 50 }));
});

test("100 units, each with its own order to the same point, all arrive and come to rest", () => {
  const groups = block(3, 10, 10, 10).map((start) => ({ starts: [start], goal: { x: 30.5, y: 15.5 } }));
  expectOrderlyEnd(play({ ...march(60, groups), width: 45, height: 30 }));
});

test("a group packs into a winding dead end one cell wide", () => {
  const walls = [
    { x: 10, y: 1, width: 19, height: 1 },
    { x: 10, y: 2, width: 1, height: 1 },
    { x: 10, y: 3, width: 20, height: 7 },
  ];
  const groups = [{ starts: block(1, 2, 6, 6), goal: { x: 11.5, y: 2.5 } }];
  expectOrderlyEnd(play({ ...march(45, groups), width: 30, height: 10, walls }));
});

test.each([5, 7])(
  "two crowds stopped after %i s, as they pass in a corridor, shuffle clear of each other",
  (seconds) => {
    const grid = Grid.from(50, 21, (x, y) => x >= 10 && x < 40 && (y < 9 || y > 11));
    const watched = new WatchedWorld(grid);
    for (const [left, x] of [
      [2, 46],
      [43, 3],
    ]) {
      watched.world.move(
        block(left, 5, 5, 10).map((start) => watched.spawn(start)),
        { x, y: 10.5 },
      );
    }
    watched.run(seconds * TICKS_PER_SECOND);
    expect(watched.worstOverlap()).toBeGreaterThan(0.15);
    watched.world.stop(watched.world.unitIds());
    watched.run(4 * TICKS_PER_SECOND);
    expect(watched.lastMovedAt).toBeLessThanOrEqual((seconds + 3) * TICKS_PER_SECOND);
    expect(watched.worstOverlap()).toBeLessThanOrEqual(0.1);
  },
);
