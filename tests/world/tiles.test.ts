import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Grid } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { apart } from "../support/watched-world.js";
import { isOnCentre, TileWorld } from "./tiles-world.js";

const open = (width, height, directions = 4) => new TileWorld(new Grid(width, height, { directions }));

describe.each([4, 8])("with %i directions", (directions) => {
  test("a unit walks its preview at full speed, and rests on the centre of its goal's cell", () => {
    const scene = TileWorld.drawn("......#.../......#.../..........", directions);
    const id = scene.spawn({ x: 0.2, y: 0.9, speed: 4.5 });
    return scene.world.preview(id, { x: 9.9, y: 0.1 }).then(({ points, distance }) => {
      scene.world.move([id], { x: 9.9, y: 0.1 });
      expect(scene.runUntilOutcomes(1)).toEqual(["arrived"]);
      expect(scene.cellOf(id)).toEqual([9, 0]);
      expect(distance).toBeCloseTo(directions === 4 ? 13 : 5 + 4 * Math.SQRT2, 6);
      expect(Math.abs(scene.world.tick - distance / 0.225)).toBeLessThanOrEqual(2);
      for (const point of points)
        expect(Math.min(...scene.trails.get(id).map((at) => apart(at, point)))).toBeLessThan(0.12);
    });
  });

  test("a walker goes round a line that holds, and through the other door when one is held", () => {
    const scene = TileWorld.drawn(
      ".....#...../.........../.....#...../.....#...../.........../.....#.....",
      directions,
    );
    scene.world.hold([scene.at(5, 1), scene.at(2, 0), scene.at(2, 1), scene.at(2, 2)]);
    const id = scene.at(1, 1);
    scene.send(id, 9, 1);
    expect(scene.runUntilOutcomes(1, 5)).toEqual(["arrived"]);
  });

  test("two that meet in the open pass each other", () => {
    const scene = open(12, 5, directions);
    scene.send(scene.at(0, 2), 11, 2);
    scene.send(scene.at(11, 2), 0, 2);
    expect(scene.runUntilOutcomes(2, 4)).toEqual(["arrived", "arrived"]);
  });

  test("a group of 60 passes a door, and each rests on a cell of its own", () => {
    const scene = open(30, 15, directions);
    for (const y of [0, 8]) scene.grid.edit({ x: 14, y, height: 7, blocked: true });
    const ids = scene.spawnMany(60, { x: 5, y: 7 });
    scene.send(ids, 23, 7);
    expect(new Set(scene.runUntilOutcomes(60, 60))).toEqual(new Set(["arrived"]));
    scene.run(40);
    expect(scene.outcomes).toHaveLength(60);
    for (const id of ids) expect(apart(scene.world.unit(id), { x: 23.5, y: 7.5 })).toBeLessThan(9);
  });

  describe("a follower and its target", () => {
    /** Plays a pair from many starts, and gives those in which it is not at rest side by side after 6 s. */
    function restlessStarts(orderTarget) {
      const starts = Array.from({ length: 64 }, (_, i) => [i % 8, i >> 3]).filter(
        ([x, y]) => x !== 2 || y !== 3,
      );
      return starts.filter(([x, y]) => {
        const scene = new TileWorld(new Grid(12, 12, { directions }));
        const { world } = scene;
        const [follower, target] = [scene.at(x, y, { speed: 4 }), scene.at(2, 3, { speed: 5 })];
        world.follow([follower], target);
        orderTarget(scene, target, follower);
        for (let tick = 0; tick < 120; tick++) scene.step();
        const pair = () => [world.unit(follower), world.unit(target)];
        const before = pair();
        scene.step();
        return apart(...before) !== 1 || pair().some((unit, i) => apart(unit, before[i]) > 0);
      });
    }

    test("a follower does not keep stepping into its target's way", () => {
      expect(restlessStarts((scene, target) => scene.send(target, 7, 7))).toEqual([]);
    });

    test("two that follow each other come to rest", () => {
      expect(restlessStarts(({ world }, target, follower) => world.follow([target], follower))).toEqual([]);
    });
  });

  test("followers take the cells round their target, and keep up when it walks", () => {
    const scene = open(30, 9, directions);
    const target = scene.at(8, 4, { team: "red", speed: 3 });
    const pack = scene.spawnMany(4, { x: 1, y: 4, team: "blue" });
    scene.world.follow(pack, target);
    scene.run(120);
    const gaps = () => pack.map((id) => apart(scene.world.unit(id), scene.world.unit(target)));
    expect(gaps()).toEqual([1, 1, 1, 1]);
    for (const id of pack.splice(1)) scene.world.despawn(id);
    scene.send(target, 28, 1);
    scene.run(240);
    expect([scene.cellOf(target), gaps()]).toEqual([[28, 1], [1]]);
  });

  test("a move with a range rests within it, and an approach beside its rectangle, whatever the radius", () => {
    const scene = open(20, 9, directions);
    const house = { x: 15, y: 0, width: 3, height: 2 };
    scene.world.place(house);
    const [walker, worker] = [scene.at(0, 7), scene.at(0, 4, { radius: 0.1 })];
    scene.world.move([walker], { x: 12.95, y: 7.5 }, { range: 3 });
    scene.world.approach([worker], house);
    expect(scene.runUntilOutcomes(2)).toEqual(["arrived", "arrived"]);
    expect([scene.cellOf(walker), scene.cellOf(worker)]).toEqual([
      [10, 7],
      [14, 1],
    ]);
  });
});

describe("in a corridor", () => {
  const WITH_NICHE = "#######.######/............../##############";

  test("one of two that meet steps into a niche", () => {
    const scene = TileWorld.drawn(WITH_NICHE);
    scene.send(scene.at(0, 1), 13, 1);
    scene.send(scene.at(13, 1), 0, 1);
    expect(scene.runUntilOutcomes(2, 8)).toEqual(["arrived", "arrived"]);
  });

  test("three and three sort it out between two rooms", () => {
    const scene = TileWorld.drawn("....########..../................/....########....");
    for (const y of [0, 1, 2]) {
      scene.send(scene.at(1, y), 15, y);
      scene.send(scene.at(14, y), 0, y);
    }
    expect(scene.runUntilOutcomes(6, 25)).toEqual(Array(6).fill("arrived"));
  });

  test("two with no room to pass end, and so do enemies beside a niche", () => {
    for (const [picture, teams] of [
      ["########/......../########", []],
      [WITH_NICHE, ["red", "blue"]],
    ]) {
      const scene = TileWorld.drawn(picture);
      const last = scene.grid.width - 1;
      scene.send(scene.at(0, 1, { team: teams[0] }), last, 1);
      scene.send(scene.at(last, 1, { team: teams[1] }), 0, 1);
      expect(scene.runUntilOutcomes(2, 25)).toEqual(["stuck", "stuck"]);
    }
  });

  test("idle friends make way, one behind the other", () => {
    const scene = TileWorld.drawn("########.../.........../########...");
    for (const x of [3, 4, 6]) scene.at(x, 1);
    scene.send(scene.at(0, 1), 10, 1);
    expect(scene.runUntilOutcomes(1, 10)).toEqual(["arrived"]);
  });
});

test.each([
  ["stop", (world, id) => world.stop([id])],
  ["hold", (world, id) => world.hold([id])],
  ["pause", (world, id) => world.pause([id])],
  ["steer", (world, id) => world.steer(id, { x: 0, y: 0 })],
])("after %s between two cells, the unit finishes its step", (_, act) => {
  const scene = open(9, 1);
  const id = scene.at(0, 0);
  scene.send(id, 8, 0);
  while (scene.world.unit(id).x < 1.7) scene.step();
  act(scene.world, id);
  scene.run(20);
  expect(scene.cellOf(id)).toEqual([2, 0]);
});

test("a unit whose goal is held stops beside it", () => {
  const scene = open(9, 3);
  scene.world.hold([scene.at(7, 1)]);
  const id = scene.at(0, 1, { radius: 0.2 });
  scene.send(id, 7, 1);
  expect([scene.runUntilOutcomes(1, 4), scene.cellOf(id)]).toEqual([["partial"], [6, 1]]);
});

test("a step into a new wall is undone, and the unit goes round", () => {
  const scene = open(6, 2);
  const id = scene.at(0, 0, { speed: 1, radius: 0.2 });
  scene.send(id, 3, 0);
  while (scene.world.unit(id).x < 0.7) scene.step();
  scene.grid.edit({ x: 1, y: 0, blocked: true });
  expect(scene.runUntilOutcomes(1)).toEqual(["arrived"]);
});

test("a push goes by whole cells in its time, and ends at a wall or a unit", () => {
  const after = (offset) => {
    const scene = TileWorld.drawn("#......./......../........");
    const id = scene.at(2, 0);
    scene.at(7, 0);
    scene.trails.clear();
    scene.world.push(id, offset);
    scene.run(4);
    return scene.cellOf(id);
  };
  const offsets = [
    [2.4, 0],
    [2, 2],
    [0.3, 0],
    [-5, 0],
    [9, 0],
  ];
  expect(offsets.map(([x, y]) => after({ x, y }))).toEqual([
    [4, 0],
    [4, 2],
    [2, 0],
    [1, 0],
    [6, 0],
  ]);
});

test("a steered unit stops before one that holds, and a crowd takes turns at a link", () => {
  const scene = TileWorld.drawn(".....#...../.....#...../.....#.....");
  scene.grid.link({ x: 4, y: 1 }, { x: 6, y: 1 }, { durationMs: 200 });
  const [hero, friend] = [scene.at(0, 1), scene.at(3, 1)];
  const crowd = [friend, scene.at(0, 0), scene.at(1, 0), scene.at(0, 2)];
  scene.trails.clear();
  scene.world.hold([friend]);
  scene.world.steer(hero, { x: 1, y: 0 });
  scene.run(20);
  expect(scene.cellOf(hero)).toEqual([2, 1]);
  scene.send(crowd, 8, 0);
  expect(scene.runUntilOutcomes(5)).toEqual(["superseded", ...Array(4).fill("arrived")]);
  scene.run(40);
  for (const id of [hero, ...crowd]) expect(scene.cellOf(id)[0]).toBeGreaterThan(5);
});

test("units that do not collide share cells, until one starts to", () => {
  const scene = open(5, 1);
  const [ghost, guard] = [scene.at(0, 0, { collides: false }), scene.at(2, 0)];
  scene.send(ghost, 2, 0);
  scene.runUntilOutcomes(1);
  expect(scene.cellOf(ghost)).toEqual(scene.cellOf(guard));
  scene.world.setUnit(ghost, { collides: true });
  expect(apart(scene.world.unit(ghost), scene.world.unit(guard))).toBe(1);
});

test("whatever happens, no cell is shared, each order has one outcome, and all come to rest on centres", () => {
  const scenes = fc.record({
    seed: fc.integer(),
    directions: fc.constantFrom(4, 8),
    tickMs: fc.constantFrom(20, 50, 200),
  });
  const property = fc.property(scenes, ({ seed, directions, tickMs }) => {
    const random = seededRandom(seed);
    const upTo = (limit) => Math.floor(random() * limit);
    const pick = (list) => list[upTo(list.length)];
    const anywhere = () => ({ x: 14 * random(), y: 10 * random() });
    const scene = new TileWorld(
      Grid.from(14, 10, () => random() < 0.2, { directions }),
      { tickMs },
    );
    const { world, grid } = scene;
    grid.link({ x: upTo(7), y: upTo(10) }, { x: 7 + upTo(7), y: upTo(10) }, { durationMs: pick([0, 300]) });
    const traits = () => ({
      speed: pick([2, 5, 12]),
      radius: pick([0.2, 0.4, 0.5]),
      team: pick(["red", "red", "blue", undefined]),
    });
    const ids = Array.from({ length: 20 }, () => world.spawn({ ...anywhere(), ...traits() }));
    const owed = [];
    const give = (units, order) => owed.push(...units.map((unit) => `${order} ${unit}`));
    const acts = [
      (units) => give(units, world.move(units, anywhere())),
      (units) => give(units, world.move(units, anywhere(), { range: 2, queue: true })),
      (units) => give(units, world.follow(units, pick(ids))),
      (units) => give(units, world.patrol(units, [anywhere(), anywhere()])),
      (units) => give(units, world.approach(units, { x: upTo(14), y: upTo(10), width: 2, height: 1 })),
      ([id]) => give([id], world.hold([id])),
      ([id]) => world.steer(id, { x: upTo(3) - 1, y: upTo(3) - 1 }),
      ([id]) => world.push(id, { x: upTo(7) - 3, y: upTo(7) - 3 }),
      ([id]) => world.teleport(id, anywhere()),
      () => grid.edit({ ...anywhere(), blocked: random() < 0.5 }),
    ];
    for (let round = 0; round < 40; round++) {
      pick(acts)([...new Set([pick(ids), ...ids.filter(() => random() < 0.15)])]);
      scene.run(1 + upTo(400 / tickMs));
    }
    world.stop(ids);
    for (const id of ids) give([id], world.move([id], anywhere()));
    scene.runUntilOutcomes(owed.length, (120 * 50) / tickMs);
    scene.run(4000 / tickMs);
    expect(scene.outcomes.map(({ order, unit }) => `${order} ${unit}`).sort()).toEqual(owed.sort());
    for (const id of ids) {
      const unit = world.unit(id);
      expect(isOnCentre(unit) && !grid.isBlocked(unit.x, unit.y)).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 25, endOnFailure: true });
});

test.each([4, 6])("when a unit holds the end of a link in column %i, a walker still gets across", (x) => {
  const scene = TileWorld.drawn(Array(5).fill(".....#.....").join("/"));
  for (const y of [1, 3]) scene.grid.link({ x: 4, y }, { x: 6, y });
  scene.world.hold([scene.at(x, 1)]);
  scene.send(scene.at(0, 1), 9, 1);
  expect(scene.runUntilOutcomes(1, 6)).toEqual(["arrived"]);
});
