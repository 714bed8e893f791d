import { expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { block } from "../simulation/scenes.js";
import { wallDepth } from "../support/watched-world.js";

const WALL = { x: 40, y: 40, width: 44, height: 44 };

function buriedArmy(options = {}) {
  const grid = new Grid(144, 144);
  const world = new World(grid, options);
  const ids = block(42, 42, 40, 40).map((start) => world.spawn(start));
  const order = world.move(ids, { x: 130, y: 10 });
  world.step();
  grid.edit({ ...WALL, blocked: true });
  const inWalls = () =>
    ids.map((id) => world.unit(id)).filter((unit) => wallDepth((x, y) => grid.isBlocked(x, y), unit) > 0.02);
  return { grid, world, ids, order, inWalls };
}

test.each([{}, { tileLocked: true }])(
  "an army that is built upon is out in 3 ticks, and nobody walks in the wall meanwhile: %o",
  (options) => {
    const { world, ids, inWalls } = buriedArmy(options);
    const before = new Map(inWalls().map((unit) => [unit.id, unit]));
    const outcomes = world.step();
    expect(inWalls().length).toBeGreaterThan(0);
    outcomes.push(...world.step());
    expect(inWalls()).not.toEqual([]);
    for (const { id, x, y } of inWalls()) expect(before.get(id)).toMatchObject({ x, y });
    outcomes.push(...world.step());
    expect(inWalls()).toEqual([]);
    expect(outcomes).toEqual([]);
    expect(ids.filter((id) => world.unit(id).activity !== "move")).toEqual([]);
  },
);

test("those that still wait stay where they are if the wall goes again", () => {
  const { grid, world, inWalls } = buriedArmy();
  world.step();
  const waiting = inWalls();
  expect(waiting).not.toEqual([]);
  grid.edit({ ...WALL, blocked: false });
  world.step();
  world.step();
  for (const { id, x, y } of waiting)
    expect(Math.hypot(world.unit(id).x - x, world.unit(id).y - y)).toBeLessThan(1);
});

test("a world saved in the middle of an eviction goes on alike", () => {
  const { world } = buriedArmy();
  world.step();
  const copy = World.restore(world.save());
  for (let tick = 0; tick < 4; tick++) expect(copy.step()).toEqual(world.step());
  expect(copy.hash()).toBe(world.hash());
});
