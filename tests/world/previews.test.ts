import { afterAll, describe, expect, test } from "vitest";
import { Grid, Pathfinder, PathPool } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { ManualPool } from "../support/manual-pool.js";
import { openWorld, scene } from "../support/scene.js";
import { apart, WatchedWorld } from "../support/watched-world.js";
import { lengthOf } from "./variations.js";

const classes = { wader: { water: { cost: 12 } }, walker: { water: "forbidden" as const } };
const pool = new PathPool({ workers: 1 });
afterAll(() => pool.close());

function randomLevel(seed: number) {
  const random = seededRandom(seed);
  const pick = <T>(...choices: T[]) => choices[Math.floor(random() * choices.length)];
  const point = () => ({ x: random() * 24, y: random() * 18 });
  const grid = new Grid(24, 18, { directions: pick(8, 8, 4) });
  for (const change of [...Array(8).fill({ blocked: true }), { terrain: "water" }, { penalty: 20 }])
    grid.edit({ ...point(), width: pick(1, 2, 7), height: pick(1, 2, 7), ...change });
  for (let count = pick(0, 4); count > 0; count--)
    grid.link(
      { x: random() * 8, y: point().y },
      { x: 16 + random() * 8, y: point().y },
      { oneWay: pick(true, false) },
    );
  const radius = pick(0.2, 0.4, 0.4, 0.9);
  const watched = new WatchedWorld(grid, { classes, tileLocked: radius < 0.3 });
  watched.world.place({ ...point(), height: 3 }, { gate: true, team: "red" });
  const movementClass = pick(undefined, "wader", "walker");
  const id = watched.spawn({
    ...point(),
    radius,
    movementClass,
    team: pick("red", "blue"),
    flies: random() < 0.1,
  });
  return { watched, id, goal: point() };
}

describe("a preview", () => {
  test("is the walk that a move gives, on random levels", async () => {
    for (let seed = 1; seed <= 80; seed++) {
      const { watched, id, goal } = randomLevel(seed);
      const { world } = watched;
      const before = world.hash();
      const { status, points, distance } = await world.preview(id, goal);
      expect(world.hash()).toBe(before);
      world.move([id], goal);
      let [walked, links] = [0, 0];
      while (watched.outcomes.length === 0) {
        watched.step();
        if (world.crossed.length > 0) links++;
        else walked += lengthOf(watched.trails.get(id)!.slice(-2));
      }
      expect(watched.outcomes[0].outcome, `seed ${seed}`).toBe(status === "found" ? "arrived" : status);
      expect(apart(world.unit(id), points.at(-1)!), `seed ${seed}`).toBeLessThan(0.01);
      expect(Math.abs(walked - distance), `seed ${seed}`).toBeLessThan(0.05 * distance + 0.1 + 0.6 * links);
    }
  });

  test("goes round what the unit's class may not cross", async () => {
    const { world, grid } = openWorld(9, 20, { classes });
    grid.edit({ x: 4, y: 0, height: 19, terrain: "water" });
    const distanceFor = async (options) =>
      (await world.preview(world.spawn({ x: 0.5, y: 0.5, collides: false, ...options }), { x: 8.5, y: 0.5 }))
        .distance;
    expect(await distanceFor({})).toBe(8);
    expect(await distanceFor({ movementClass: "walker" })).toBeGreaterThan(38);
    expect(await distanceFor({ movementClass: "walker", flies: true })).toBe(8);
  });

  test("of a unit inside a link starts where that comes out", async () => {
    const { watched, world, grid, at, ids } = scene("H.ua#b..G", { u: {} });
    grid.link(at.a[0], at.b[0], { durationMs: 2000, oneWay: true });
    world.move(ids.u, at.G[0]);
    watched.run(20);
    expect(await world.preview(ids.u[0], at.H[0])).toMatchObject({ status: "partial", distance: 0 });
    expect(await world.reachable(ids.u[0], 9)).toHaveLength(4);
  });
});

describe.each([undefined, pool])("with no step taken (pool: %#)", (pool) => {
  test("both see every earlier edit, link and placement", async () => {
    const { world, grid, at, ids } = scene(
      "r.g.G / b.#..",
      { r: { team: "red" }, b: { team: "blue" } },
      { pool },
    );
    const look = () =>
      Promise.all(
        [ids.r[0], ids.b[0]].map(async (id) => {
          const [{ status }, cells] = await Promise.all([
            world.preview(id, at.G[0]),
            world.reachable(id, 20),
          ]);
          return `${status} ${cells.length}`;
        }),
      );
    expect(await look()).toEqual(["found 9", "found 9"]);
    const { id } = world.place(at.g[0], { gate: true, team: "red" });
    expect(await look()).toEqual(["found 9", "partial 4"]);
    world.demolish(id);
    grid.edit({ ...at.g[0], blocked: true });
    expect(await look()).toEqual(["partial 4", "partial 4"]);
    grid.link({ x: 1, y: 1 }, { x: 3, y: 1 });
    expect(await look()).toEqual(["found 8", "found 8"]);
  });

  test("an edit that comes after the question does not spoil the answer", async () => {
    const { world, grid, at, ids } = scene("u.... / .###. / .#.w. / .#.## / ##..G", { u: {} }, { pool });
    const asked = world.preview(ids.u[0], at.G[0]);
    grid.edit({ ...at.w[0], blocked: true });
    const { status, points } = await asked;
    expect(status === "found").toBe(apart(points.at(-1)!, at.G[0]) === 0);
  });

  test("the reachable cells are those of the unit's size and class, at the search's costs", async () => {
    const { world, grid } = scene("....#... / ........ / ....#... / ........", {}, { pool, classes });
    grid.edit({ x: 2, y: 0, height: 4, terrain: "water" });
    const from = (options) =>
      world.reachable(world.spawn({ x: 0.5, y: 0.5, collides: false, ...options }), 7);
    const finder = new Pathfinder(grid);
    expect(await from({})).toEqual(finder.reachable({ x: 0, y: 0 }, 7));
    expect(await from({ radius: 0.9 })).toEqual(finder.reachable({ x: 0, y: 0 }, 7, { size: 2 }));
    expect(await from({ movementClass: "walker" })).toHaveLength(8);
    expect(await from({ movementClass: "wader" })).toContainEqual({ x: 3, y: 0, cost: 4.2 });
    expect(await from({ flies: true })).toContainEqual({ x: 4, y: 0, cost: 4 });
  });
});

test("a bad question, a refusal and a closed world each reject with the reason", async () => {
  const pool = new ManualPool();
  const { world, ids, at } = scene("u.G", { u: {} }, { pool });
  const [id] = ids.u;
  await expect(world.preview(99, at.G[0])).rejects.toThrow("no unit 99");
  await expect(world.preview(id, { x: 1, y: Number.NaN })).rejects.toThrow("goal.y");
  await expect(world.reachable(id, -1)).rejects.toThrow("budget");
  const waiting = world.preview(id, at.G[0]);
  pool.refusal = "the queue is full";
  await expect(world.reachable(id, 1)).rejects.toThrow("the queue is full");
  world.close();
  await expect(waiting).rejects.toThrow("closed");
});
