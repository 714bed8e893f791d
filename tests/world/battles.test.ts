import { describe, expect, test } from "vitest";
import { block } from "../simulation/scenes.js";
import { battle, spawnArmies } from "../support/battle.js";
import { between, openWorld, scene } from "../support/scene.js";
import { apart } from "../support/watched-world.js";

describe("followers", () => {
  test("each get their turn as the front dies", () => {
    const { watched, world } = openWorld(40, 30);
    const target = watched.spawn({ x: 25.5, y: 15.5 });
    world.hold([target]);
    world.follow(watched.spawnMany(20, { x: 12, y: 15 }), target, { range: 1.2 });
    watched.run(40);
    for (let second = 0; second < 21; second++) {
      watched.run(20);
      const [, nearest] = world.unitsWithin(world.unit(target), 1.5);
      if (nearest) world.despawn(nearest);
    }
    expect(world.unitIds()).toEqual([target]);
  });

  test.each([
    { x: 12, y: 15 },
    { x: 17, y: 6 },
    { x: 33.3, y: 24.1 },
  ])("spread round an idle enemy, from %o, and do not move it", (from) => {
    const { watched, world } = openWorld(40, 30);
    const target = watched.spawn({ x: 25.5, y: 15.5, team: "red" });
    const pack = watched.spawnMany(12, { ...from, team: "blue" });
    world.follow(pack, target, { range: 1.2 });
    watched.run(160);
    expect(pack.filter((id) => between(watched, id, target) <= 1.2).length).toBeGreaterThanOrEqual(8);
    expect(world.unit(target)).toMatchObject({ x: 25.5, y: 15.5 });
    watched.run(240);
    expect(watched.lastMovedAt).toBeLessThan(340);
  });

  test("do not push a friend down a passage, and give way when it turns back", () => {
    const { watched, world } = openWorld(80, 1);
    const target = watched.spawn({ x: 20.5, y: 0.5 });
    world.follow(watched.spawnMany(2, { x: 5, y: 0.5 }), target);
    watched.run(400);
    expect(world.unit(target).x).toBeCloseTo(20.5, 1);
    world.move([target], { x: 8.5, y: 0.5 });
    expect(watched.runUntilOutcomes(1, 3)).toEqual(["arrived"]);
  });

  test.each([undefined, 1.5, 4])("match a runner's speed, at range %s", (range) => {
    const { watched, world } = openWorld(120, 9);
    const target = watched.spawn({ x: 8, y: 4.5, speed: 4 });
    const id = watched.spawn({ x: 8 - (range ?? 1) - 1, y: 4.5 });
    world.move([target], { x: 118, y: 4.5 });
    world.follow([id], target, { range });
    watched.run(400);
    const [mine, its] = [id, target].map((unit) => watched.trails.get(unit)!.slice(40));
    expect(Math.max(...mine.map((point, tick) => apart(point, its[tick])))).toBeLessThanOrEqual(
      range ?? 1.05,
    );
    for (const [tick, point] of mine.slice(1).entries()) expect(apart(point, mine[tick])).toBeCloseTo(0.2, 1);
  });

  test.each([
    ["#", true, 2],
    ["#", false, 0],
    ["~", true, 0],
  ])("behind %s, with lineOfSight %s, walk at least %i", (wall, lineOfSight, least) => {
    const picture = `...X... / .f.X.t. / ...X... / ...X... / .......`.replaceAll("X", wall);
    const { watched, world, ids, at } = scene(picture, { f: {}, t: {} }, { transparent: ["water"] });
    world.follow(ids.f, ids.t[0], { range: 5, lineOfSight });
    watched.run(100);
    const walked = apart(world.unit(ids.f[0]), at.f[0]);
    expect(least === 0 ? walked === 0 : walked >= least).toBe(true);
    expect(world.sightClear(world.unit(ids.f[0]), at.t[0])).toBe(lineOfSight);
    expect(watched.lastMovedAt).toBeLessThan(60);
  });
});

test.each([1.2, 1.5, 3])(
  "30 against 30 at range %f: enemies stay solid, and most are soon in range",
  (range) => {
    const { watched, world } = openWorld(60, 40);
    const ids = spawnArmies(watched, [block(15, 17, 5, 6), block(40, 17, 5, 6)]);
    const { nearestEnemy, retarget } = battle(watched, ids, range);
    let deepest = 0;
    let ticksSinceContact = 0;
    let inRange = 0;
    while (ticksSinceContact <= 60) {
      if (world.tick % 10 === 0) retarget();
      watched.step();
      const gaps = ids.map((id) => between(watched, id, nearestEnemy(id)));
      deepest = Math.max(deepest, 0.8 - Math.min(...gaps));
      inRange = gaps.filter((gap) => gap <= range).length;
      if (inRange > 0) ticksSinceContact++;
    }
    expect(deepest).toBeLessThanOrEqual(0.05);
    expect(inRange).toBeGreaterThanOrEqual(48);
  },
);

describe("who gives way", () => {
  test.each([5, 30, 200])("enemies that meet at speed %i never overlap", (speed) => {
    const { watched, world, ids, at } = scene("aa......bb", {
      a: { team: "a", speed },
      b: { team: "b", speed },
    });
    world.move(ids.a, at.b[1]);
    world.move(ids.b, at.a[0]);
    for (let tick = 0; tick < 300; tick++) {
      watched.step();
      for (const a of ids.a)
        for (const b of ids.b) expect(world.unit(b).x - world.unit(a).x).toBeGreaterThan(0.75);
    }
    expect(watched.outcomes).toHaveLength(4);
  });

  test("the lighter of two that meet", () => {
    const { watched, world } = openWorld(20, 9);
    const [heavy, light] = [watched.spawn({ x: 1.5, y: 4.5, mass: 20 }), watched.spawn({ x: 18.5, y: 4.5 })];
    world.move([heavy], { x: 18.5, y: 4.5 });
    world.move([light], { x: 1.5, y: 4.5 });
    expect(watched.runUntilOutcomes(2)).toEqual(["arrived", "arrived"]);
    const swerve = (id: number) => Math.max(...watched.trails.get(id)!.map(({ y }) => Math.abs(y - 4.5)));
    expect(swerve(light)).toBeGreaterThan(3 * swerve(heavy));
  });

  test("a light walker barely moves a heavy idler", () => {
    const { watched, world, ids, at } = scene("......... / .w..H..G. / .........", {
      w: {},
      H: { mass: 20 },
    });
    world.move(ids.w, at.G[0]);
    expect(watched.runUntilOutcomes(1, 3)).toEqual(["arrived"]);
    expect(apart(world.unit(ids.H[0]), at.H[0])).toBeLessThan(0.1);
  });

  test.each(["w...i..............G", "......... / .w..i..G. / ........."])(
    "an idle unit is not carried along %s",
    (picture) => {
      const { watched, world, ids, at } = scene(picture, { w: {}, i: {} });
      world.move(ids.w, at.G[0]);
      expect(watched.runUntilOutcomes(1, 8)).toEqual(["arrived"]);
      expect(apart(world.unit(ids.i[0]), at.i[0])).toBeLessThan(1);
    },
  );

  test.each([{ collides: false }, { flies: true }])("a unit with %o passes through an enemy", (options) => {
    const { watched, world, ids, at } = scene("w...e...G", {
      w: { team: "a", ...options },
      e: { team: "b" },
    });
    world.move(ids.w, at.G[0]);
    expect(watched.runUntilOutcomes(1, 2)).toEqual(["arrived"]);
    expect(world.unit(ids.e[0])).toMatchObject(at.e[0]);
  });

  test("a flyer goes straight over walls, and is stopped by an enemy flyer", () => {
    const { watched, world, ids, at } = scene("f.#.... / ..#.... / ..#...G", {
      f: { flies: true, team: "a" },
    });
    world.move(ids.f, at.G[0]);
    watched.runUntilOutcomes(1);
    for (const { x, y } of watched.trails.get(ids.f[0])!) expect(y - 0.5).toBeCloseTo((x - 0.5) / 3);
    const other = watched.spawn({ ...at.G[0], flies: true, team: "b" });
    expect(between(watched, other, ids.f[0])).toBeGreaterThanOrEqual(0.8);
  });
});

describe("push", () => {
  test("moves a unit by its offset over its duration, and the order goes on", () => {
    const { watched, world, ids, at } = scene("....w.......G", { w: { speed: 10 } });
    world.move(ids.w, at.G[0]);
    world.push(ids.w[0], { x: -2, y: 0 });
    watched.run(4);
    expect(world.unit(ids.w[0]).x).toBeCloseTo(2.5);
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
  });

  test("slides along a wall, and stops at an enemy", () => {
    const { watched, world, ids } = scene("w.....e..", { w: { team: "a", speed: 100 }, e: { team: "b" } });
    world.push(ids.w[0], { x: 3, y: -3 }, { durationMs: 100 });
    watched.run(2);
    expect(apart(world.unit(ids.w[0]), { x: 3.5, y: 0.4 })).toBeLessThan(1e-6);
    world.push(ids.w[0], { x: 5, y: 0 }, { durationMs: 0 });
    watched.run(10);
    expect(world.unit(ids.w[0]).x).toBeCloseTo(5.7, 1);
    expect(world.unit(ids.e[0]).x).toBe(6.5);
  });
});
