import { describe, expect, test } from "vitest";
import { between, openWorld, scene } from "../support/scene.js";
import { apart } from "../support/watched-world.js";
import { crossingsUntil, TURNS, turnedScene } from "./variations.js";

const EAST = { x: 1, y: 0 };

describe("a steered unit", () => {
  test.each([
    [{ x: 1, y: 0 }, 50, { x: 15, y: 10 }],
    [{ x: 0, y: -0.5 }, 20, { x: 10, y: 7.5 }],
    [{ x: -30, y: 40 }, 100, { x: 7, y: 14 }],
    [{ x: 0, y: 0 }, 50, { x: 10, y: 10 }],
  ])("walks for a second at its speed times %o, with ticks of %i ms", (direction, tickMs, end) => {
    const { watched, world } = openWorld(20, 20, { tickMs });
    const id = watched.spawn({ x: 10, y: 10 });
    world.steer(id, direction);
    watched.run(1000 / tickMs);
    expect(apart(world.unit(id), end)).toBeLessThan(1e-6);
    expect(world.unit(id).activity).toBe("steer");
  });

  test("supersedes its orders, and any order or a stop ends it", () => {
    const { watched, world, ids, at } = scene("u........G", { u: {} });
    const [id] = ids.u;
    world.move([id], at.G[0]);
    world.hold([id], { queue: true });
    world.steer(id, EAST);
    expect(watched.runUntilOutcomes(2)).toEqual(["superseded", "superseded"]);
    world.move([id], at.u[0], { queue: true });
    expect(watched.runUntilOutcomes(3).at(-1)).toBe("arrived");
    world.steer(id, EAST);
    world.stop([id]);
    watched.run(5);
    expect(world.unit(id)).toMatchObject({ ...at.u[0], activity: "idle" });
  });

  test("stands while paused, and goes on after that and after a push", () => {
    const { watched, world } = openWorld(20, 9);
    const id = watched.spawn({ x: 2, y: 2 });
    world.steer(id, EAST);
    world.pause([id]);
    watched.run(10);
    world.resume([id]);
    world.push(id, { x: 0, y: 1 });
    watched.run(8);
    expect(world.unit(id)).toMatchObject({ x: 3, y: 3 });
  });

  test.each(TURNS)("slides along a wall, in turn %i", (turn) => {
    const { watched, world, ids, at, turned } = turnedScene(turn, "u......G / ######## / ........", {
      u: { radius: 0.5 },
    });
    world.steer(ids.u[0], turned({ x: 1, y: 1 }));
    watched.run(45);
    expect(apart(world.unit(ids.u[0]), at.G[0])).toBeLessThan(0.01);
  });

  test.each(TURNS)("slips round a door's corner, in turn %i", (turn) => {
    const radius = [0.4, 0.5, 0.3][turn % 3];
    const { watched, world, at, turned } = turnedScene(
      turn,
      "...#... / S.....G / ...#...",
      {},
      { directions: turn % 2 ? 4 : 8 },
    );
    const off = turned({ x: 0, y: 0.6 });
    const id = watched.spawn({ x: at.S[0].x + off.x, y: at.S[0].y + off.y, radius });
    world.steer(id, turned(EAST));
    watched.run(35);
    expect(apart(world.unit(id), at.G[0])).toBeLessThan(0.5);
  });

  test.each([5, 400])("at speed %i passes no wall, narrow gap, forbidden ground or enemy", (speed) => {
    const kinds = {
      w: { speed },
      l: { speed, radius: 0.9 },
      c: { speed, movementClass: "cart" },
      t: { speed, team: "red" },
      e: { team: "blue" },
    };
    const lanes =
      "w....#... / ######### / l....#... / ......... / ######### / c........ / ######### / t....e...";
    const { watched, world, grid, ids } = scene(lanes, kinds, { classes: { cart: { mud: "forbidden" } } });
    grid.edit({ x: 5, y: 5, terrain: "mud" });
    const heroes = [ids.w, ids.l, ids.c, ids.t].flat();
    for (const id of heroes) world.steer(id, EAST);
    watched.run(60);
    for (const id of heroes) expect(world.unit(id).x).toBeCloseTo(4.4, 0);
    expect(world.unit(ids.e[0]).x).toBe(5.5);
  });

  test("goes at its class's speed on the ground under it", () => {
    const { watched, world, grid } = openWorld(20, 3, { classes: { cart: { mud: { speed: 0.2 } } } });
    const id = watched.spawn({ x: 1.5, y: 1.5, movementClass: "cart" });
    grid.edit({ x: 0, y: 0, width: 20, height: 3, terrain: "mud" });
    world.steer(id, EAST);
    watched.run(20);
    expect(world.unit(id).x).toBeCloseTo(2.5);
  });

  test("slides round an enemy, and passes a friend without carrying it along", () => {
    const { watched, world } = openWorld(20, 7);
    const hero = watched.spawn({ x: 1.5, y: 3.5, team: "red" });
    const enemy = watched.spawn({ x: 10.5, y: 3.3, team: "blue" });
    const friend = watched.spawn({ x: 4.5, y: 3.5, team: "red" });
    world.steer(hero, EAST);
    for (let tick = 0; tick < 80; tick++) {
      watched.step();
      expect(between(watched, hero, enemy)).toBeGreaterThan(0.75);
    }
    expect(world.unit(hero).x).toBeGreaterThan(15);
    expect(world.unit(enemy)).toMatchObject({ x: 10.5, y: 3.3 });
    expect(apart(world.unit(friend), { x: 4.5, y: 3.5 })).toBeLessThan(1.2);
  });

  test("that flies crosses walls, but stays on the map", () => {
    const { watched, world, ids } = scene("u.#..", { u: { flies: true } });
    world.steer(ids.u[0], EAST);
    watched.run(40);
    expect(world.unit(ids.u[0]).x).toBeCloseTo(4.6);
  });

  test("passes its own gate", () => {
    const { watched, world, ids, at } = scene("u.g.h.", { u: { team: "red" } });
    world.place(at.g[0], { gate: true, team: "red" });
    world.place(at.h[0], { gate: true, team: "blue" });
    world.steer(ids.u[0], EAST);
    watched.run(40);
    expect(world.unit(ids.u[0]).x).toBeCloseTo(3.6);
  });

  test("is told of a bad direction or id, and walks on", () => {
    const { watched, world, ids } = scene("u....", { u: {} });
    world.steer(ids.u[0], EAST);
    expect(() => world.steer(ids.u[0], { x: Number.NaN, y: 0 })).toThrow("direction.x");
    expect(() => world.steer(99, EAST)).toThrow("no unit 99");
    watched.step();
    expect(world.unit(ids.u[0]).x).toBeCloseTo(0.75);
  });
});

describe.each([false, true])("at a link (tile-locked: %s)", (tileLocked) => {
  function steerOnto(options, unit = {}, picture = "u..a..#..b...") {
    const { watched, world, grid, at, ids } = scene(
      picture,
      { u: unit },
      { tileLocked, classes: { climber: {} } },
    );
    grid.link(at.a[0], at.b[0], options);
    world.steer(ids.u[0], EAST);
    return { crossings: crossingsUntil(watched, () => false, 4), end: world.unit(ids.u[0]) };
  }

  test.each([
    [{}, {}],
    [{ durationMs: 500 }, {}],
    [{}, { speed: 45 }],
    [{ classes: ["climber"] }, { movementClass: "climber" }],
  ])("with %o, a steered unit with %o crosses once and walks on", (options, unit) => {
    const { crossings, end } = steerOnto(options, unit);
    expect(crossings).toHaveLength(1);
    expect(end.x).toBeGreaterThan(12);
  });

  test("it takes none against its direction, or of another class", () => {
    expect(steerOnto({ oneWay: true }, {}, "u..b..#..a...").crossings).toEqual([]);
    expect(steerOnto({ classes: ["climber"] }).crossings).toEqual([]);
  });
});

test.each(["a", "b", "c", "d"])("a large steered unit takes a link that it walks onto, from %s", (side) => {
  const picture =
    "........#.... / ...a....#.... / ........#.... / .b.L..c.#.E.. / ........#.... / ........#.... / ...d....#.... / ........#....";
  const { watched, world, grid, at } = scene(picture);
  grid.link(at.L[0], at.E[0]);
  const [from] = at[side];
  const id = watched.spawn({ ...from, radius: 0.9 });
  world.steer(id, { x: at.L[0].x - from.x, y: at.L[0].y - from.y });
  expect(crossingsUntil(watched, () => false, 2)).toHaveLength(1);
});
