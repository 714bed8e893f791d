// What a client's orders do under fog, in a world whose searches answer late.
import { describe, expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { fromOtherVersion } from "../saves/documents.js";
import { ManualPool } from "../support/manual-pool.js";
import { apart } from "../support/watched-world.js";

const side = { owner: "ada", team: "red" };
const ours = { owner: "ada", team: "red" };
const theirs = { owner: "eve", team: "blue" };
const LOST = { outcome: "cancelled", reason: "the target is out of sight" };

function foggy(grid: Grid, options = {}, walls = true) {
  const pool = new ManualPool();
  const visibility = { fog: true, walls, asksHost: false };
  const game = {
    world: new World(grid, { pool, visibility, ...options } as never),
    outcomes: [],
    run(seconds: number, eachTick = () => {}) {
      for (let tick = 0; tick < seconds * 20; tick++) {
        if (game.world.tick % 3 === 0) pool.deliverAll();
        game.outcomes.push(...game.world.step());
        eachTick();
      }
    },
    restore(change = (bytes: Uint8Array) => bytes) {
      const bytes = change(game.world.save());
      game.world.close();
      game.world = World.restore(bytes, { pool } as never);
    },
  };
  return game;
}

const KINDS = [
  ["discs", {}, 8],
  ["four directions", {}, 4],
  ["tiles", { tileLocked: true }, 8],
] as const;

describe.each(KINDS)("with %s", (_, options, directions) => {
  const gridOf = (width, height, isWall = (_x, _y) => false) =>
    Grid.from(width, height, isWall, { directions });

  test("a chase goes on when its prey passes behind a pillar", () => {
    const game = foggy(
      gridOf(60, 14, (x, y) => y === 5 && x >= 12 && x < 15),
      options,
    );
    const { world } = game;
    const hunter = world.spawn({ x: 8.5, y: 9.5, speed: 4, ...ours });
    const prey = world.spawn({ x: 8.5, y: 3.5, speed: 3, ...theirs });
    world.follow([hunter], prey, { onBehalfOf: side, range: 7 });
    world.move([prey], { x: 40.5, y: 3.5 });
    const isSeen = [];
    game.run(25, () => isSeen.push(world.isOutOfFog(side, prey)));
    expect(isSeen).toContain(false);
    expect(game.outcomes.map(({ unit }) => unit)).toEqual([prey]);
    expect(apart(world.unit(hunter), world.unit(prey))).toBeLessThanOrEqual(7);
  });

  test.each([
    ["hides", () => {}],
    ["hides, and then is gone", (game, prey) => game.world.despawn(prey)],
    ["hides, and the world is restored", (game) => game.restore()],
    [
      "is gone from hiding, and another version restores the world",
      (game, prey) => {
        game.world.despawn(prey);
        game.restore((bytes) => fromOtherVersion("save", bytes));
      },
    ],
  ])("a chase ends where its prey was last seen, if that %s", (_, meanwhile) => {
    const game = foggy(gridOf(60, 14), options);
    const hunter = game.world.spawn({ x: 3.5, y: 5.5, speed: 2, ...ours });
    const prey = game.world.spawn({ x: 10.5, y: 5.5, ...theirs });
    const order = game.world.follow([hunter], prey, { onBehalfOf: side });
    game.run(0.2);
    game.world.teleport(prey, { x: 50.5, y: 12.5 });
    game.run(0.5);
    meanwhile(game, prey);
    game.run(6);
    expect(game.outcomes).toEqual([{ unit: hunter, order, ...LOST }]);
    expect(apart(game.world.unit(hunter), { x: 10.5, y: 5.5 })).toBeLessThan(0.1);
  });

  test("a pack of 30 ends round that spot", () => {
    const game = foggy(gridOf(60, 30), options);
    const { world } = game;
    const pack = Array.from({ length: 30 }, () => world.spawn({ x: 8.5, y: 15.5, ...ours }));
    const prey = world.spawn({ x: 18.5, y: 15.5, ...theirs });
    world.follow(pack, prey, { onBehalfOf: side });
    world.teleport(prey, { x: 55.5, y: 1.5 });
    game.run(8);
    expect(game.outcomes).toEqual(pack.map(() => expect.objectContaining(LOST)));
    for (const id of pack) expect(apart(world.unit(id), { x: 18.5, y: 15.5 })).toBeLessThan(6);
  });

  /** A line of holders from wall to wall, with one gap. Gives what the scout was shown of its route, tick by tick. */
  function scoutAlongLine(gap: number, order: object, speed = 5) {
    const game = foggy(gridOf(40, 81), options, false);
    const { world } = game;
    const scout = world.spawn({ x: 10.5, y: 40.5, speed, ...ours });
    const rows = Array.from({ length: 81 }, (_, y) => y).filter((y) => Math.abs(y - gap) > 1);
    world.hold(rows.map((y) => world.spawn({ x: 20.5, y: y + 0.5, ...theirs })));
    world.move([scout], { x: 30.5, y: 40.5 }, order);
    const shown = [];
    for (let seconds = 0; seconds < 600 / speed && game.outcomes.length === 0; seconds++)
      game.run(1, () => shown.push({ y: world.unit(scout).y, route: world.route(scout).points }));
    return { shown, outcomes: game.outcomes.map(({ outcome }) => outcome) };
  }

  test("a scout's route tells nothing of a gap that it has not seen, and yet it finds that gap", () => {
    const [north, south] = [7, 73].map((gap) => scoutAlongLine(gap, { onBehalfOf: side }));
    const untilSeen = north.shown.findIndex(({ y }) => Math.abs(y - 40.5) > 23);
    expect(untilSeen).toBeGreaterThan(100);
    expect(south.shown.slice(0, untilSeen)).toEqual(north.shown.slice(0, untilSeen));
    expect([north.outcomes, south.outcomes]).toEqual([["arrived"], ["arrived"]]);
  });

  test("the server's own order knows where the gap is", () => {
    const { shown } = scoutAlongLine(7, {});
    expect(shown.slice(0, 60).some(({ route }) => route.some(({ y }) => y < 10))).toBe(true);
  });

  test("a slow scout does not forget what it has passed", () => {
    expect(scoutAlongLine(73, { onBehalfOf: side }, 0.7).outcomes).toEqual(["arrived"]);
  });

  test.each([5, 1])("a scout of speed %i that finds no gap gives up", (speed) => {
    expect(scoutAlongLine(-9, { onBehalfOf: side }, speed).outcomes).toEqual(["stuck"]);
  });

  test("a group whose goal turns out to be full of enemies settles round them", () => {
    const game = foggy(gridOf(80, 40), options, false);
    const { world } = game;
    const group = Array.from({ length: 12 }, () => world.spawn({ x: 5.5, y: 20.5, ...ours }));
    world.hold(Array.from({ length: 30 }, () => world.spawn({ x: 60.5, y: 20.5, ...theirs })));
    world.move(group, { x: 60.5, y: 20.5 }, { onBehalfOf: side });
    game.run(30);
    expect(game.outcomes.map(({ outcome }) => outcome)).toEqual(group.map(() => "arrived"));
  });
});

test("a prey that is seen to go ends its chase at once, a queued one too", () => {
  const game = foggy(new Grid(40, 10));
  const { world } = game;
  const hunter = world.spawn({ x: 2.5, y: 5.5, speed: 1, ...ours });
  const preys = [8.5, 9.5].map((x) => world.spawn({ x, y: 5.5, ...theirs }));
  const orders = preys.map((prey) => world.follow([hunter], prey, { onBehalfOf: side, queue: true }));
  game.run(2);
  for (const prey of preys) world.despawn(prey);
  game.run(0.1);
  expect(game.outcomes).toEqual(orders.map((order) => ({ unit: hunter, order, outcome: "cancelled" })));
});

test.each([
  ["has no speed to search with", (world, hunter) => world.setGait(hunter, { speed: 0 }), LOST],
  ["is captured", (world, hunter) => world.setUnit(hunter, theirs), { outcome: "cancelled" }],
])("a chase ends at once if its unit %s", (_, change, ending) => {
  const game = foggy(new Grid(40, 10));
  const { world } = game;
  const [hunter, prey] = [
    world.spawn({ x: 2.5, y: 5.5, ...ours }),
    world.spawn({ x: 9.5, y: 5.5, owner: "bob" }),
  ];
  const order = world.follow([hunter], prey, { onBehalfOf: side });
  change(world, hunter);
  world.teleport(prey, { x: 35.5, y: 5.5 });
  game.run(0.1);
  expect(game.outcomes).toEqual([{ unit: hunter, order, ...ending }]);
});

test("a hidden army's jam does not hold up a scout", () => {
  const walkBeside = (armySize: number) => {
    const game = foggy(
      Grid.from(120, 60, (x) => x >= 40 && x < 60),
      {},
      false,
    );
    const { world } = game;
    const line = (x, from, to) =>
      world.hold(
        Array.from({ length: to - from }, (_, y) => world.spawn({ x, y: from + y + 0.5, team: "grey" })),
      );
    const scout = world.spawn({ x: 12.5, y: 30.5, ...ours });
    line(20.5, 21, 40);
    line(90.5, 0, 60);
    const army = Array.from({ length: armySize }, () => world.spawn({ x: 85, y: 30, ...theirs }));
    world.move(army, { x: 110, y: 30 }, { onBehalfOf: theirs });
    game.run(4);
    world.move([scout], { x: 30, y: 30.5 }, { onBehalfOf: side });
    const places = [];
    game.run(8, () => places.push(world.unit(scout).y));
    return places;
  };
  expect(walkBeside(100)).toEqual(walkBeside(0));
});

test("the server's own chase follows a hidden prey", () => {
  const game = foggy(new Grid(60, 10));
  const { world } = game;
  const [hunter, prey] = [
    world.spawn({ x: 2.5, y: 5.5, ...ours }),
    world.spawn({ x: 50.5, y: 5.5, ...theirs }),
  ];
  world.follow([hunter], prey);
  game.run(12);
  expect([game.outcomes, world.unit(hunter).x > 49]).toEqual([[], true]);
});

test("nothing is kept of chases and blockades that are over", () => {
  const game = foggy(new Grid(40, 20));
  const { world } = game;
  const scout = world.spawn({ x: 5.5, y: 10.5, ...ours });
  const line = Array.from({ length: 7 }, (_, y) => world.spawn({ x: 10.5, y: 7.5 + y, ...theirs }));
  const { pursuits, sightings } = Reflect.get(world, "parts").knowledge;
  const kept = () => [pursuits.state.byTarget.size, sightings.state.byOwner.size];
  world.move([scout], { x: 15.5, y: 10.5 }, { onBehalfOf: side });
  world.follow([scout], line[0], { onBehalfOf: side, queue: true });
  game.run(5);
  expect(kept()).toEqual([1, 1]);
  world.stop([scout]);
  game.run(62);
  expect(kept()).toEqual([0, 0]);
});

describe("ids", () => {
  const spawn = (world, traits, count = 1) =>
    Array.from({ length: count }, () => world.spawn({ x: 1, y: 1, collides: false, ...traits }));

  test("of a side are the same whatever others spawn, before and after a restore", () => {
    const idsBeside = (others: number) => {
      const game = foggy(new Grid(8, 8));
      const all = [];
      for (let round = 0; round < 3; round++) {
        for (const traits of [theirs, {}, { owner: "bob", team: "red" }])
          all.push(...spawn(game.world, traits, others));
        all.push(...spawn(game.world, ours, 500));
        game.restore(round === 1 ? (bytes) => fromOtherVersion("save", bytes) : undefined);
        expect(game.world.unitIds()).toEqual(all);
      }
      expect([new Set(all).size, Math.max(...all) < 2 ** 31]).toEqual([all.length, true]);
      return game.world.unitIds("ada");
    };
    expect(idsBeside(400)).toEqual(idsBeside(0));
  });

  test("are never used again as fog is turned on and off", () => {
    const visibility = { fog: true, walls: false, asksHost: false };
    let world = new World(new Grid(8, 8));
    const all = [];
    for (const rules of [{ visibility }, { visibility: undefined }, { visibility }, {}]) {
      all.push(...spawn(world, ours, 3), ...spawn(world, theirs, 3));
      world = World.restore(world.save(), { rules });
      expect(world.unitIds()).toEqual(all);
    }
    expect([new Set(all).size, Math.max(...all) < 1.1 * 2 ** 30]).toEqual([24, true]);
  });

  test("stay apart for two names that pick the same block", () => {
    const { world } = foggy(new Grid(8, 8));
    const ids = Array.from({ length: 4000 }, (_, index) => spawn(world, { owner: `${index * 7919}` })[0]);
    const blocks = new Set(ids.map((id) => Math.floor(id / 1024)));
    expect([blocks.size, [...blocks].some((block) => blocks.has(block + 1))]).toEqual([4000, true]);
  });
});
