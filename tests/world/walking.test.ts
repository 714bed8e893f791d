import { describe, expect, test } from "vitest";
import { Grid, type Point, type SpawnOptions, World } from "../../server/index.js";
import { draw } from "../support/draw.js";
import { ManualPool } from "../support/manual-pool.js";
import { apart, centre, WatchedWorld } from "../support/watched-world.js";

function walk(picture: string, options: Partial<SpawnOptions> = {}) {
  const { grid, start, goal } = draw(picture);
  const watched = new WatchedWorld(grid);
  const id = watched.spawn({ ...centre(start), ...options });
  watched.world.move([id], centre(goal));
  return { grid, outcomes: watched.runUntilOutcomes(1), trail: watched.trails.get(id)! };
}

const stepsOf = (trail: Point[]) =>
  trail.slice(1).map((point, index) => ({ x: point.x - trail[index].x, y: point.y - trail[index].y }));
const lengthsOf = (trail: Point[]) => stepsOf(trail).map(({ x, y }) => Math.hypot(x, y));
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
function turnsOf(trail: Point[]) {
  const steps = stepsOf(trail);
  return steps
    .slice(1)
    .map(({ x, y }, index) =>
      Math.abs(Math.atan2(steps[index].x * y - steps[index].y * x, steps[index].x * x + steps[index].y * y)),
    );
}

describe("one unit", () => {
  test("crosses open ground in a straight line", () => {
    const watched = new WatchedWorld(new Grid(120, 50));
    const id = watched.spawn({ x: 1.5, y: 1.5 });
    watched.world.move([id], { x: 110.5, y: 41.5 });
    watched.runUntilOutcomes(1);
    expect(sum(lengthsOf(watched.trails.get(id)!))).toBeCloseTo(Math.hypot(109, 40));
  });

  test.each([{}, { speed: 20 }, { turnSpeed: 2 }, { turnDistance: 3 }])(
    "keeps out of a swamp that its path avoids, with %o",
    (gait) => {
      for (const picture of ["S~~~G/.....", "S..../~~~~./~~~~./G....", ".....~/.~~~.~/S~~~G~"]) {
        const { grid, outcomes, trail } = walk(picture, gait);
        expect(outcomes).toEqual(["arrived"]);
        expect(trail.filter(({ x, y }) => grid.penaltyAt(x, y) > 0)).toEqual([]);
      }
    },
  );

  test.each([30, 200, 10_000])("stays out of walls at %i cells a second", (speed) => {
    expect(walk("S.#...#.G/..#.#.#../....#....", { speed }).outcomes).toEqual(["arrived"]);
  });

  test("slows down over its stopping distance", () => {
    const lengths = lengthsOf(walk("S..........G", { stoppingDistance: 4 }).trail);
    const braking = lengths.filter((length) => length < 0.25 - 1e-9);
    expect(sum(braking)).toBeCloseTo(3.75, 1);
    expect(braking).toEqual(braking.toSorted((a, b) => b - a));
  });

  test("starts a turn earlier with a longer turn distance", () => {
    const firstTurnAt = (turnDistance: number) => {
      const watched = new WatchedWorld(new Grid(30, 30));
      watched.grid.edit({ x: 0, y: 4, width: 20, height: 26, blocked: true });
      const id = watched.spawn({ x: 1.5, y: 0.5, turnDistance });
      watched.world.move([id], { x: 28.5, y: 28.5 });
      watched.runUntilOutcomes(1);
      const trail = watched.trails.get(id)!;
      return trail[turnsOf(trail).findIndex((turn) => turn > 0.02) + 1].x;
    };
    expect(firstTurnAt(0)).toBeGreaterThan(19.7);
    expect(firstTurnAt(3)).toBeLessThan(18);
    expect(firstTurnAt(6)).toBeLessThan(15);
  });

  test.each([12, 3])(
    "joins a late path behind it without a halt, turning at %i radians a second",
    (turnSpeed) => {
      const pool = new ManualPool();
      const watched = new WatchedWorld(new Grid(40, 20), { pool });
      const id = watched.spawn({ x: 5.5, y: 10.5, turnSpeed });
      watched.world.move([id], { x: 35.5, y: 10.5 });
      pool.deliverAll();
      watched.run(20);
      watched.world.move([id], { x: 2.5, y: 12.5 });
      watched.run(10);
      pool.deliverAll();
      expect(watched.runUntilOutcomes(2)).toEqual(["superseded", "arrived"]);
      const trail = watched.trails.get(id)!;
      expect(Math.min(...lengthsOf(trail).slice(0, 60))).toBeGreaterThan(0.08);
      expect(Math.max(...turnsOf(trail))).toBeLessThan(turnSpeed / 20 + 1e-6);
    },
  );

  test("with a wide turning circle does not orbit a goal beside it", () => {
    const watched = new WatchedWorld(new Grid(40, 40));
    const id = watched.spawn({ x: 5.5, y: 20.5, turnSpeed: 0.5 });
    watched.world.move([id], { x: 35.5, y: 20.5 });
    watched.run(20);
    watched.world.move([id], { x: 10.5, y: 22 });
    expect(watched.runUntilOutcomes(2)).toEqual(["superseded", "arrived"]);
  });

  test("that is large takes only the gap that it fits", () => {
    const picture = "....#..../.S.....G./....#..../....#..../........./.........";
    expect(Math.max(...walk(picture).trail.map(({ y }) => y))).toBe(1.5);
    const large = walk(picture, { radius: 0.9 });
    expect(large.outcomes).toEqual(["arrived"]);
    expect(Math.max(...large.trail.map(({ y }) => y))).toBeGreaterThan(4.8);
  });

  test("tells its remaining route and distance", () => {
    const { grid, start, goal } = draw("S..#...G/...#..../...#..../........");
    const watched = new WatchedWorld(grid);
    const id = watched.spawn(centre(start));
    watched.world.move([id], centre(goal));
    watched.step();
    const route = watched.world.route(id);
    watched.runUntilOutcomes(1);
    expect(route.points.at(-1)).toEqual(centre(goal));
    expect(route.distance).toBeCloseTo(sum(lengthsOf(watched.trails.get(id)!.slice(1))), 0);
    expect(watched.world.route(id)).toEqual({ points: [], distance: 0 });
  });
});

describe("several units", () => {
  test("two swap ends of a passage one cell wide", () => {
    const watched = new WatchedWorld(draw("...../##.##").grid);
    const ends = [centre({ x: 0, y: 0 }), centre({ x: 4, y: 0 })];
    const ids = ends.map((end) => watched.spawn(end));
    watched.world.move([ids[0]], ends[1]);
    watched.world.move([ids[1]], ends[0]);
    expect(watched.runUntilOutcomes(2, 6)).toEqual(["arrived", "arrived"]);
  });

  test("two that meet head-on in the open pass without overlapping much", () => {
    const watched = new WatchedWorld(new Grid(20, 9));
    const ends = [centre({ x: 1, y: 4 }), centre({ x: 18, y: 4 })];
    for (const index of [0, 1]) watched.world.move([watched.spawn(ends[index])], ends[1 - index]);
    let worst = 0;
    for (let tick = 0; tick < 80; tick++) {
      watched.step();
      worst = Math.max(worst, watched.worstOverlap());
    }
    expect(watched.outcomes).toHaveLength(2);
    expect(worst).toBeLessThan(0.15);
  });

  test("five go round a hairpin bend", () => {
    const watched = new WatchedWorld(draw("....../#####./......").grid);
    watched.world.move(watched.spawnMany(5, { x: 0.5, y: 0.5 }), { x: 0.5, y: 2.5 });
    expect(watched.runUntilOutcomes(5)).toEqual(Array(5).fill("arrived"));
    for (const id of watched.world.unitIds()) expect(watched.world.unit(id).y).toBeGreaterThan(2);
  });

  test("nine take nine separate places and come to rest", () => {
    const watched = new WatchedWorld(new Grid(7, 7));
    const ids = watched.spawnMany(9, { x: 0.5, y: 0.5 });
    watched.world.move(ids, { x: 3.5, y: 3.5 });
    expect(watched.runUntilOutcomes(9)).toEqual(Array(9).fill("arrived"));
    const endedAt = watched.world.tick;
    watched.run(100);
    expect(watched.lastMovedAt - endedAt).toBeLessThan(20);
    expect(watched.worstOverlap()).toBeLessThan(0.05);
    for (const id of ids) expect(apart(watched.world.unit(id), { x: 3.5, y: 3.5 })).toBeLessThan(1.8);
  });

  test("a line abreast keeps its order from left to right", () => {
    const watched = new WatchedWorld(new Grid(40, 30));
    const ids = Array.from({ length: 12 }, (_, index) => watched.spawn({ x: 2.5, y: 4.5 + 2 * index }));
    watched.world.move(ids, { x: 33.5, y: 15.5 });
    watched.runUntilOutcomes(12);
    const rows = ids.map((id) => watched.world.unit(id).y);
    expect(Math.max(...rows.slice(0, 4))).toBeLessThan(Math.min(...rows.slice(8)));
  });

  test("idle units give way in a passage", () => {
    const watched = new WatchedWorld(new Grid(14, 1));
    watched.spawnMany(4, { x: 6.5, y: 0.5 });
    watched.world.move([watched.spawn({ x: 0.5, y: 0.5 })], { x: 13.5, y: 0.5 });
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
    watched.run(60);
    expect(watched.worstOverlap()).toBeLessThan(0.1);
  });
});

describe("game rules", () => {
  test("spawn takes the nearest clear spot, and throws when there is none", () => {
    const world = new World(draw(".#.").grid);
    expect(world.unit(world.spawn({ x: 1.2, y: 0.5 })).x).toBeCloseTo(0.6);
    expect(world.unit(world.spawn({ x: 0.5, y: 0.5 }))).toMatchObject({ x: 2.5, y: 0.5 });
    expect(() => world.spawn({ x: 0.5, y: 0.5 })).toThrow("no clear spot");
    world.despawn(1);
    expect(world.unit(world.spawn({ x: 0.5, y: 0.5 })).x).toBe(0.5);
  });

  test("spawn names a bad option, and refuses past the world's limit", () => {
    const world = new World(new Grid(9, 9), { maxUnits: 1 });
    expect(() => world.spawn({ x: 1, y: 1, radius: 0 })).toThrow("radius");
    expect(() => world.spawn({ x: 1, y: 1, speed: Number.NaN })).toThrow("speed");
    expect(() => world.spawn({ x: 1, y: 1, movementClass: "boat" })).toThrow("boat");
    world.spawn({ x: 1, y: 1 });
    expect(() => world.spawn({ x: 1, y: 1 })).toThrow("at most 1 units");
  });

  test("a paused unit keeps its order, and a change of speed shows at once", () => {
    const watched = new WatchedWorld(new Grid(30, 3));
    const { world } = watched;
    const id = watched.spawn({ x: 0.5, y: 1.5 });
    world.move([id], { x: 29.5, y: 1.5 });
    watched.run(4);
    world.pause([id]);
    watched.run(400);
    expect(world.unit(id)).toMatchObject({ x: 1.5, paused: true, activity: "move" });
    world.resume([id]);
    world.setGait(id, { speed: 10 });
    watched.run(4);
    expect(world.unit(id).x).toBeCloseTo(3.5);
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
  });

  test("a teleported unit carries on with its order", () => {
    const { grid, start, goal } = draw("S...G/####./.....");
    const watched = new WatchedWorld(grid);
    const id = watched.spawn(centre(start));
    watched.world.move([id], centre(goal));
    watched.run(2);
    watched.world.teleport(id, { x: 0.5, y: 2.5 });
    watched.excused.add(id);
    expect(watched.world.unit(id)).toMatchObject({ x: 0.5, y: 2.5 });
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
  });

  test("units are found by distance and by owner", () => {
    const world = new World(new Grid(30, 30));
    const far = world.spawn({ x: 13, y: 14, owner: "ann", radius: 2 });
    const near = world.spawn({ x: 10, y: 9 });
    world.spawn({ x: 10, y: 4.9 });
    expect(world.unitsWithin({ x: 10, y: 10 }, 5)).toEqual([near, far]);
    expect(world.unitIds("ann")).toEqual([far]);
  });

  test("boats, infantry and tanks each take their own way at their own speed", () => {
    const rows = ["ggggggggg", "gsssssssg", "gsssssssg", "gsssssssg", "wwwwwwwww"];
    const names: Record<string, string> = { g: "grass", s: "swamp", w: "water" };
    const grid = Grid.from(9, 5, (x, y) => ({ terrain: names[rows[y][x]] }));
    const classes = {
      boat: { "*": "forbidden" as const, water: {} },
      infantry: { water: "forbidden" as const, swamp: { speed: 0.5 } },
      tank: { water: "forbidden" as const, swamp: { cost: 50 } },
    };
    const cross = (movementClass: string) => {
      const watched = new WatchedWorld(grid, { classes });
      const id = watched.spawn({ x: 0.5, y: 3.5, movementClass });
      watched.world.move([id], { x: 8.5, y: 3.5 });
      const [outcome] = watched.runUntilOutcomes(1);
      const trail = watched.trails.get(id)!;
      return {
        outcome,
        kinds: [...new Set(trail.map(({ x, y }) => grid.terrainAt(x, y)))],
        midStep: lengthsOf(trail)[20],
      };
    };
    expect(cross("boat")).toMatchObject({ outcome: "partial", kinds: ["water"] });
    expect(cross("infantry")).toMatchObject({
      outcome: "arrived",
      kinds: ["grass", "swamp"],
      midStep: 0.125,
    });
    expect(cross("tank")).toMatchObject({ outcome: "arrived", kinds: ["grass"] });
    grid.edit({ x: 4, y: 0, height: 4, terrain: "water" });
    expect(cross("infantry").outcome).toBe("partial");
  });
});
