import { describe, expect, test } from "vitest";
import { Grid } from "../../server/index.js";
import { faultsOf } from "./tiles-liveness.js";
import { TileWorld } from "./tiles-world.js";

const WEST = { x: -1, y: 0 };
const allArrived = (count) => Array(count).fill("arrived");

describe.each([4, 8])("with %i directions", (directions) => {
  const drawn = (picture) => TileWorld.drawn(picture, directions);

  describe("a steered hero", () => {
    /** The follower has taken up its post before the hero sets off. */
    function heroAndFollower(scene, y = 1) {
      const [hero, follower] = [scene.at(5, y), scene.at(4, y)];
      scene.world.follow([follower], hero);
      scene.run(30);
      scene.world.steer(hero, WEST);
      return [hero, follower];
    }

    test("has its follower give way", () => {
      const scene = drawn("...###/....../...###");
      const [hero] = heroAndFollower(scene);
      scene.run(40);
      expect(scene.cellOf(hero)).toEqual([0, 1]);
    });

    test.each([{}, { oneWay: true, durationMs: 300 }])(
      "sends its follower ahead through a link %o",
      (options) => {
        const scene = drawn("##....#.../#######.../#######...");
        scene.grid.link({ x: 2, y: 0 }, { x: 9, y: 1 }, options);
        const pair = heroAndFollower(scene, 0);
        scene.run(80);
        for (const id of pair) expect(scene.cellOf(id)[0]).toBeGreaterThan(6);
      },
    );

    test.each([
      ["an idle friend", 0, () => {}],
      ["a holder", 5, (world, id) => world.hold([id])],
      ["a paused unit", 5, (world, id) => world.pause([id])],
      ["an enemy", 5, (world, id) => world.setUnit(id, { team: "blue" })],
    ])("that meets %s in a corridor ends in column %i", (_, column, prepare) => {
      const scene = drawn("...####/......./...####");
      const hero = scene.at(6, 1, { team: "red" });
      prepare(scene.world, scene.at(4, 1));
      scene.world.steer(hero, WEST);
      scene.run(40);
      expect(scene.cellOf(hero)).toEqual([column, 1]);
    });
  });

  test("a train sets off at once, and keeps up with its slow head", () => {
    const scene = drawn(".".repeat(20));
    for (let x = 0; x < 8; x++) scene.send(scene.at(x, 0, { speed: x === 7 ? 2 : 2 + x }), x + 12, 0);
    expect(scene.runUntilOutcomes(8, 7)).toEqual(allArrived(8));
  });

  test("a wall that goes up before a train's head leaves the train apart", () => {
    const scene = drawn("........../..........");
    for (let x = 0; x < 4; x++) scene.send(scene.at(x, 0, { speed: 1, radius: 0.2 }), x + 6, 0);
    scene.run(18);
    scene.trails.clear();
    scene.grid.edit({ x: 4, y: 0, blocked: true });
    expect(scene.runUntilOutcomes(4)).toEqual(allArrived(4));
  });

  test.each([
    [
      "a dead end",
      "...#####/......../...#####",
      [
        [5, 1],
        [6, 1],
        [7, 1],
      ],
    ],
    [
      "a full room",
      "...###../......../...#####",
      [
        [5, 1],
        [6, 0],
        [6, 1],
        [7, 0],
        [7, 1],
      ],
    ],
  ])("a walker lets the idle out of %s, to get to its far end", (_, picture, idle) => {
    const scene = drawn(picture);
    for (const [x, y] of idle) scene.at(x, y);
    const id = scene.at(0, 1);
    scene.send(id, 7, 1);
    expect([scene.runUntilOutcomes(1, 15), scene.cellOf(id)]).toEqual([["arrived"], [7, 1]]);
  });

  test("a slow walker backs a long way out of a dead end, and is not stuck meanwhile", () => {
    const scene = drawn(`..${"#".repeat(18)}/${".".repeat(20)}`);
    scene.at(19, 1, { speed: 1 });
    scene.send(scene.at(18, 1, { speed: 1 }), 19, 1);
    expect(scene.runUntilOutcomes(1, 45)).toEqual(["arrived"]);
  });

  test("the lighter of two backs out of a corridor", () => {
    for (const masses of [
      [1, 5],
      [5, 1],
    ]) {
      const scene = drawn("..######../........../..######..");
      const ids = [scene.at(3, 1, { mass: masses[0] }), scene.at(6, 1, { mass: masses[1] })];
      scene.send(ids[0], 9, 1);
      scene.send(ids[1], 0, 1);
      expect(scene.runUntilOutcomes(2, 6)).toEqual(allArrived(2));
      expect(scene.outcomes[0].unit).toBe(ids[masses.indexOf(5)]);
    }
  });

  test("two enemies that meet in the open pass each other", () => {
    const scene = new TileWorld(new Grid(12, 3, { directions }));
    scene.send(scene.at(0, 1, { team: "red" }), 11, 1);
    scene.send(scene.at(11, 1, { team: "blue" }), 0, 1);
    expect(scene.runUntilOutcomes(2, 4)).toEqual(allArrived(2));
  });

  test.each(["an order for each group", "an order each"])(
    "two columns take a long corridor in turn, with %s",
    (orders) => {
      const scene = new TileWorld(Grid.from(40, 9, (x, y) => x > 9 && x < 30 && y !== 4, { directions }));
      for (const [from, to] of [
        [2, 34],
        [34, 2],
      ]) {
        const places = Array.from({ length: 12 }, (_, index) => [index % 3, 2 + Math.floor(index / 3)]);
        const ids = places.map(([x, y]) => scene.at(from + x, y));
        if (orders === "an order for each group") scene.send(ids, to + 1, 4);
        else for (const [index, [x, y]] of places.entries()) scene.send(ids[index], to + x, y);
      }
      expect(scene.runUntilOutcomes(24, 33)).toEqual(allArrived(24));
    },
  );

  test("a stream through a corridor does not keep an oncoming walker out for ever", () => {
    const scene = new TileWorld(Grid.from(20, 3, (x, y) => x > 4 && x < 15 && y !== 1, { directions }));
    const id = scene.at(19, 0);
    const isOver = () => scene.outcomes.some(({ unit }) => unit === id);
    for (let round = 0; round < 60 && !isOver(); round++) {
      if (round === 10) scene.send(id, 0, 0);
      scene.send(scene.at(0, 2), 19, 2);
      const known = scene.outcomes.length;
      scene.run(10);
      for (const { unit } of scene.outcomes.slice(known)) if (unit !== id) scene.world.despawn(unit);
    }
    expect(scene.cellOf(id)).toEqual([0, 0]);
  });

  test.each([8, 11, 14, 17])("%i that follow a hero's follower come to rest", (count) => {
    const scene = new TileWorld(new Grid(40, 30, { directions }));
    const hero = scene.at(25, 15);
    const [sergeant, ...squad] = Array.from({ length: count + 1 }, () => scene.at(8, count));
    scene.world.follow([sergeant], hero);
    scene.world.follow(squad, sergeant);
    scene.run(600);
    const before = squad.map((id) => scene.cellOf(id));
    scene.run(100);
    expect(squad.map((id) => scene.cellOf(id))).toEqual(before);
  });

  test("a group's patrol keeps the pace of its slowest", () => {
    const scene = new TileWorld(new Grid(40, 3, { directions }));
    const ids = [2, 5, 5].map((speed, y) => scene.at(0, y, { speed }));
    scene.world.patrol(ids, [
      { x: 38.5, y: 1.5 },
      { x: 1.5, y: 1.5 },
    ]);
    scene.run(100);
    for (const id of ids) expect(Math.abs(scene.cellOf(id)[0] - 10)).toBeLessThan(2);
    scene.world.move([ids[1]], { x: 39.5, y: 0.5 });
    expect(scene.runUntilOutcomes(2, 8).at(-1)).toBe("arrived");
  });

  test("two groups change rooms through a passage two cells wide", () => {
    const scene = new TileWorld(
      Grid.from(26, 10, (x, y) => x > 9 && x < 16 && (y < 4 || y > 5), { directions }),
    );
    const [west, east] = [scene.spawnMany(30, { x: 4, y: 5 }), scene.spawnMany(30, { x: 21, y: 5 })];
    scene.send(west, 21, 5);
    scene.send(east, 4, 5);
    expect(scene.runUntilOutcomes(60, 25)).toEqual(allArrived(60));
  });
});

test("every move ends, and none ends stuck while its way is plainly free", { timeout: 0 }, () => {
  const seeds = Array.from({ length: Number(process.env.GRIDMARCH_SEEDS ?? 30) }, (_, index) => index + 1);
  expect(seeds.flatMap(faultsOf)).toEqual([]);
});
