import { describe, expect, test } from "vitest";
import { type FenceOptions, Grid, World } from "../../server/index.js";
import { all, openWorld } from "../support/scene.js";

const at = (x: number, y: number) => ({ x, y });

/** A world of 12×10 with a fence along x = 6, from the top down to a row. */
function fenced(rows: number, fence: FenceOptions = {}, options = {}) {
  const scene = openWorld(12, 10, options);
  for (let y = 0; y < rows; y++) scene.grid.fence(at(5, y), at(6, y), fence);
  return scene;
}

describe.each([false, true])("with tileLocked: %s", (tileLocked) => {
  test("a group goes round a fence, and none arrives behind it", () => {
    const { watched, world } = fenced(8, {}, { tileLocked });
    const ids = watched.spawnMany(12, at(4.5, 1.5));
    expect(ids.filter((id) => world.unit(id).x > 6)).toEqual([]);
    world.move(ids, at(6.5, 1.5));
    expect(watched.runUntilOutcomes(12)).toEqual(all(12, "arrived"));
    expect(ids.filter((id) => world.unit(id).x < 6)).toEqual([]);
  });

  test("a push stops at a fence and names the cell behind it, and a leap and a flyer cross", () => {
    const { watched, world } = fenced(10, {}, { tileLocked });
    const [pushed, leaper] = [1.5, 4.5].map((y) => watched.spawn({ x: 4.5, y, speed: 40 }));
    const flyer = watched.spawn({ x: 4.5, y: 8.5, flies: true });
    world.push(pushed, at(4, 0));
    world.push(leaper, at(4, 0), { through: "all" });
    world.move([flyer], at(8.5, 8.5));
    const bumps = Array.from({ length: 30 }, () => world.step() && world.bumped).flat();
    expect(bumps).toEqual([{ unit: pushed, cell: at(6, 1) }]);
    expect([pushed, leaper, flyer].map((id) => Math.floor(world.unit(id).x))).toEqual([5, 8, 8]);
  });

  test.each([
    ["approach", undefined, true],
    ["approach", 1, false],
    ["follow", undefined, true],
    ["follow", 2, false],
  ])(
    "to %s what is just behind a fence, with a range of %s, is to go round: %s",
    (kind, range, goesRound) => {
      const { watched, world } = fenced(8, {}, { tileLocked });
      const id = watched.spawn(at(2.5, 1.5));
      world[kind]([id], kind === "follow" ? watched.spawn(at(6.5, 1.5)) : at(6, 1), { range });
      watched.run(150);
      const { x, y } = world.unit(id);
      expect([x > 6, y < 3.5]).toEqual([goesRound, true]);
    },
  );

  test.each([2, 3, 4, 5])(
    "a unit that is built upon after %i ticks is not put back over a ledge",
    (ticks) => {
      const { watched, world } = fenced(10, { oneWay: true }, { tileLocked });
      const id = watched.spawn(at(5.5, 4.5));
      world.move([id], at(10.5, 4.5));
      watched.run(ticks);
      const isOver = world.unit(id).x >= 6;
      world.place(at(6, 4), { displace: true });
      world.step();
      expect(world.unit(id).x >= 6).toBe(isOver);
    },
  );

  test("a fence that is built across a walk turns it, and its removal turns it back", () => {
    const { watched, world, grid } = fenced(0, {}, { tileLocked });
    const id = watched.spawn({ x: 0.5, y: 0.5, speed: 2 });
    world.move([id], at(11.5, 0.5));
    watched.run(15);
    for (let y = 0; y < 9; y++) grid.fence(at(5, y), at(6, y));
    watched.run(15);
    expect(world.route(id).distance).toBeGreaterThan(18);
    grid.unfence(at(5, 0), at(6, 0));
    watched.run(15);
    expect(world.route(id).distance).toBeLessThan(12);
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
  });
});

test.each([0.15, 0.4, 0.5, 0.8, 1.3])(
  "a disc of radius %f walks smoothly over a one-way fence, and never back",
  (radius) => {
    const { watched, world } = fenced(10, { oneWay: true });
    const id = watched.spawn({ x: 2, y: 3.2, radius, speed: 3 });
    world.move([id], at(9, 6));
    expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
    world.move([id], at(2, 3), { partial: false });
    expect(watched.runUntilOutcomes(2)[1]).toBe("unreachable");
    world.steer(id, at(-1, 0));
    watched.run(40);
    expect(world.unit(id).x).toBeCloseTo(6 + radius);
    world.teleport(id, at(3, 4.3));
    watched.excused.add(id);
    world.steer(id, at(1, 0));
    watched.run(45);
    expect(world.unit(id).x).toBeGreaterThan(7.5);
  },
);

test.each([0.4, 0.8])(
  "a long one-way fence is crossed at a slant as if it were not there, at radius %f",
  (radius) => {
    const [open, ledge] = [0, 10].map((rows) => {
      const { watched, world } = fenced(rows, { oneWay: true });
      const [walker, hero] = [2, 5.3].map((y) => watched.spawn({ x: 2, y, radius, collides: false }));
      world.move([walker], at(10, 7.7));
      world.steer(hero, at(1, 0.2));
      watched.runUntilOutcomes(1);
      return [world.tick, world.unit(hero).y];
    });
    expect(ledge).toEqual([open[0], expect.closeTo(open[1])]);
  },
);

test("a wide unit that is spawned against a fence stays on its side", () => {
  const { world, grid } = openWorld(30, 30);
  for (let along = 0; along < 4; along++) {
    grid.fence(at(3, along), at(4, along));
    grid.fence(at(along, 3), at(along, 4));
  }
  expect(world.unit(world.spawn({ x: 3.8, y: 2, radius: 0.9 })).x).toBeLessThan(4);
});

test.each([0.6, 0.9, 1.4])("units of radius %f that are spawned just past a ledge stay past it", (radius) => {
  const { world, grid } = openWorld(30, 30);
  for (let y = 0; y < 30; y++) grid.fence(at(14, y), at(15, y), { oneWay: true });
  const ids = Array.from({ length: 8 }, () => world.spawn({ x: 15.2, y: 15.5, radius }));
  expect(ids.filter((id) => world.unit(id).x < 15)).toEqual([]);
});

test("a cast stops at a fence from either side, or at its end, unless it is transparent", () => {
  const { world, grid } = fenced(5, { oneWay: true });
  expect(world.cast(at(2, 1.5), at(9, 1.5))).toEqual({
    point: at(6, 1.5),
    normal: at(-1, 0),
    distance: 4,
    cell: at(6, 1),
  });
  expect(world.cast(at(9, 1.5), at(2, 1.5), { radius: 0.5 })).toEqual({
    point: at(6.5, 1.5),
    normal: at(1, 0),
    distance: 2.5,
    cell: at(5, 1),
  });
  expect(world.cast(at(2, 5.3), at(9, 5.3), { radius: 0.5 })?.distance).toBeCloseTo(3.6);
  expect(world.cast(at(2, 5.3), at(9, 5.3), { radius: 0.25 })).toBeUndefined();
  expect(world.sightClear(at(5, 1), at(6, 1))).toBe(false);
  grid.fence(at(5, 1), at(6, 1), { transparent: true });
  expect([world.cast(at(2, 1.5), at(9, 1.5)), world.sightClear(at(5, 1), at(6, 1))]).toEqual([
    undefined,
    true,
  ]);
});

describe("on a patched level", () => {
  function level(width: number, rows: number[], origin = at(0, 0)) {
    const grid = new Grid(width, 4);
    grid.mapOrigin = origin;
    for (const y of rows) grid.fence(at(1 - origin.x, y), at(2 - origin.x, y));
    return grid;
  }
  const listed = ({ grid }: World) =>
    grid.fences().map(({ from, oneWay }) => `${from.x},${from.y}${oneWay ? ">" : ""}`);

  function saved() {
    const world = new World(level(6, [0, 1, 2]));
    world.grid.unfence(at(1, 0), at(2, 0));
    world.grid.fence(at(4, 1), at(5, 1), { oneWay: true });
    return world.save();
  }

  test("the fences are the level's, with those that the world added and removed", () => {
    const patched = World.restore(saved(), { level: level(7, [0, 1, 3], at(-1, 0)) });
    expect(listed(patched)).toEqual(["2,1", "5,1>", "2,3"]);
    expect(listed(World.restore(patched.save(), { level: level(6, [0, 2]) }))).toEqual(["4,1>", "1,2"]);
    expect(listed(World.restore(saved(), { level: level(6, []) }))).toEqual(["4,1>"]);
    expect(listed(World.restore(saved(), { level: level(6, [0, 1, 2]) }))).toEqual(
      listed(World.restore(saved())),
    );
  });

  test("a level that is too small for a fence, or has other cells to a tile, is refused by name", () => {
    expect(() => World.restore(saved(), { level: level(5, []) })).toThrow("too small for a fence at 4,1");
    const finer = Object.assign(level(12, []), { cellsPerTile: 2 });
    expect(() => World.restore(saved(), { level: finer })).toThrow("cellsPerTile: 1, but the level has 2");
    const again = World.restore(new World(finer.clone()).save());
    expect(World.restore(again.save(), { level: finer }).grid.width).toBe(12);
  });
});
