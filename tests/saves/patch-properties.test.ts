// Random worlds are played, saved, and opened on a random patch of their level, several times over. What should come
// of that is worked out here in the editor's coordinates, from what a user can read.
import { expect, test } from "vitest";
import { Grid, World } from "../../server/browser.js";
import { ManualPool } from "../support/manual-pool.js";
import { Game, misbehave, seeds } from "./game.js";
import { meaningOf } from "./meaning.js";

const FIELDS = ["blocked", "penalty", "terrain"];

/** By place in the editor, before any shaping. */
function cellsOf(shaped: Grid, origin = shaped.mapOrigin!) {
  const grid = shaped.clone();
  grid.shape({});
  const cells = new Map();
  for (let y = 0; y < grid.height; y++) {
    for (let x = 0; x < grid.width; x++) {
      const cell = {
        blocked: grid.isBlocked(x, y),
        penalty: grid.penaltyAt(x, y),
        terrain: grid.terrainAt(x, y),
      };
      cells.set(`${x + origin.x},${y + origin.y}`, cell);
    }
  }
  return cells;
}

function groundOf(world: World) {
  const copy = World.restore(world.save());
  for (const { id } of copy.structures()) copy.demolish(id);
  return cellsOf(copy.grid);
}

const inEditor = (place, { mapOrigin }: Grid) => ({
  ...place,
  x: place.x + mapOrigin!.x,
  y: place.y + mapOrigin!.y,
});
const linksOf = (grid: Grid) =>
  grid.links().map((link) => ({ ...link, from: inEditor(link.from, grid), to: inEditor(link.to, grid) }));

/** The designer's links are told apart by their costs' whole parts, which no link of the game's has. */
const nameOf = ({ cost }) => (cost >= 100 ? Math.floor(cost) : undefined);
let linkNames = 100;

function patched(level: Grid, game: Game) {
  const grow = () => game.pick([0, 0, 0, 0, 1, 3]);
  const [left, top, right, bottom] = game.chance(0.5) ? [0, 0, 0, 0] : [grow(), grow(), grow(), grow()];
  const origin = { x: level.mapOrigin!.x - left, y: level.mapOrigin!.y - top };
  const cells = cellsOf(level);
  const cellAt = (x, y) => cells.get(`${x + origin.x},${y + origin.y}`) ?? game.chance(0.2);
  const next = Grid.from(level.width + left + right, level.height + top + bottom, cellAt, level);
  next.mapOrigin = origin;
  const point = () => ({ x: game.random() * next.width, y: game.random() * next.height });
  for (let edits = 0; edits < 12; edits++) {
    const field = game.pick([
      { blocked: game.chance(0.6) },
      { penalty: game.pick([0, 30]) },
      { terrain: game.pick(["water", "road", "ground"]) },
    ]);
    next.edit({ ...point(), width: game.pick([1, 2, 6]), height: game.pick([1, 2, 6]), ...field });
  }
  const moved = ({ x, y }) => ({ x: x + left, y: y + top });
  const kept = level.links().filter(() => game.chance(0.8));
  for (const link of kept.reverse())
    next.link(moved(link.from), moved(link.to), { ...link, cost: nameOf(link)! + game.pick([0, 0, 0.5]) });
  for (const [from, to] of [0, 1].map(() => [point(), point()]))
    if (next.cellAt(from.x, from.y) !== next.cellAt(to.x, to.y)) next.link(from, to, { cost: ++linkNames });
  if (game.chance(0.3)) next.shape({ wallPenalty: 4 });
  return next;
}

function expectGround(before: World, after: World, former: Grid, level: Grid) {
  const [own, base, expected] = [groundOf(before), cellsOf(former), cellsOf(level)];
  for (const [place, cell] of own) {
    for (const field of FIELDS)
      if (cell[field] !== base.get(place)[field]) expected.get(place)[field] = cell[field];
  }
  const [standing, found] = [cellsOf(before.grid), cellsOf(after.grid)];
  expect(groundOf(after)).toEqual(expected);
  const structures = before.structures().map((structure) => inEditor(structure, before.grid));
  expect(after.structures().map((structure) => inEditor(structure, after.grid))).toEqual(structures);
  for (const { x, y, width, height } of structures) {
    for (let cell = 0; cell < width * height; cell++) {
      const place = `${x + (cell % width)},${y + Math.floor(cell / width)}`;
      expected.get(place).blocked ||= standing.get(place).blocked;
    }
  }
  expect(found).toEqual(expected);
  expect(after.grid.toData().shaping).toEqual(level.toData().shaping);
}

function expectLinks(before: World, after: World, former: Grid, level: Grid) {
  const had = linksOf(before.grid);
  const fromLevel = linksOf(level).flatMap((link) => {
    const isSame = (other) => nameOf(other) === nameOf(link);
    if (former.links().some(isSame)) return had.filter(isSame).map(({ id }) => ({ ...link, id }));
    return { ...link, id: expect.toSatisfy((id) => id >= before.grid.toData().nextLinkId) };
  });
  const expected = [...had.filter((link) => !nameOf(link)), ...fromLevel];
  expect(linksOf(after.grid)).toHaveLength(expected.length);
  expect(linksOf(after.grid)).toEqual(expect.arrayContaining(expected));
}

/** Whether a unit of any size and class could stand as it did. */
function isUndisturbed({ x, y }, radius: number, cells, otherCells) {
  const reach = Math.ceil(radius) + 1;
  for (let row = Math.floor(y) - reach; row <= y + reach; row++) {
    for (let column = Math.floor(x) - reach; column <= x + reach; column++) {
      const [cell, other] = [cells, otherCells].map((each) => each.get(`${column},${row}`));
      if (cell?.blocked !== other?.blocked || cell?.terrain !== other?.terrain) return false;
    }
  }
  return true;
}

function expectUnits(before: World, after: World) {
  const [had, has] = [before, after].map((world) => meaningOf(world).units);
  const traitsOf = ({ id, traits, gait, isSteered }) => ({ id, traits, gait, isSteered });
  expect(has.map(traitsOf)).toEqual(had.map(traitsOf));
  const [oldCells, newCells] = [cellsOf(before.grid), cellsOf(after.grid)];
  const gates = after.structures().filter(({ gate }) => gate);
  // A unit in a leap may be over a wall.
  for (const id of before.unitIds().filter((id) => before.bodyOf(id).push !== "leap")) {
    const [was, is] = [before, after].map((world) => inEditor(world.unit(id), world.grid));
    if (isUndisturbed(was, was.radius, oldCells, newCells))
      expect(Math.hypot(is.x - was.x, is.y - was.y), `unit ${id}`).toBeLessThan(1e-9);
    const { x, y, flies, team } = after.unit(id);
    if (!flies && !gates.some((gate) => gate.team === team)) expect(after.grid.isBlocked(x, y)).toBe(false);
  }

  // An order that is given again may end at once, and must then say so.
  const ended = World.restore(after.save()).step();
  const ordersOf = (world: World, id: number) =>
    world.ordersOf(id).map((order) => ({
      ...order,
      // A patrol of one point has its other end only once it has begun.
      points: order.points?.slice(0, order.points.length === 2 ? 1 : undefined).map((point) => {
        const { x, y } = inEditor(point, world.grid);
        return [x, y].map((value) => Math.round(value * 1e6) + 0);
      }),
    }));
  for (const id of before.unitIds()) {
    const open = ordersOf(after, id);
    const goesOn = ({ order }) =>
      open.some((each) => each.order === order) ||
      !ended.some((each) => each.unit === id && each.order === order && each.outcome !== "rejected");
    expect(open).toEqual(ordersOf(before, id).filter(goesOn));
  }
}

test.each(seeds(10))("every edit, structure, link, unit and order survives patches, seed %i", (seed) => {
  let pool = new ManualPool();
  const game = new Game(seed);
  let level = game.world.grid.clone();
  level.mapOrigin = { x: 0, y: 0 };
  Reflect.set(game, "world", World.restore(game.world.save(), { pool: pool as never, level }));
  const told = new Set<string>();
  for (let patch = 0; patch < 4; patch++) {
    const before = game.world;
    for (let tick = 0; tick < 50; tick++) {
      game.tell();
      misbehave(pool, game);
      for (const { unit, order } of before.step()) {
        expect(told, "an order ends once").not.toContain(`${unit} ${order}`);
        told.add(`${unit} ${order}`);
      }
    }
    const [former, bytes] = [level, before.save()];
    level = patched(former, game);
    pool = new ManualPool();
    const after = World.restore(bytes, { pool: pool as never, level });
    expectGround(before, after, former, level);
    expectLinks(before, after, former, level);
    expectUnits(before, after);
    const [onLevel, alone] = [level, undefined].map((each) => World.restore(after.save(), { level: each }));
    for (let tick = 0; tick < 10; tick++) expect(onLevel.step()).toEqual(alone.step());
    expect(onLevel.hash()).toBe(alone.hash());
    Reflect.set(game, "world", after);
  }
});
