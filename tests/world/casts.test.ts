import { describe, expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { scene } from "../support/scene.js";
import { apart } from "../support/watched-world.js";
import { gapToRect, idsTouching, touchesOf, unitsAt } from "./cast-oracle.js";

const close = (x, y) => ({ x: expect.closeTo(x, 9), y: expect.closeTo(y, 9) });

describe("a cast", () => {
  const range = (kinds = {}, options = {}) =>
    scene("........./A..b...#./.........", { A: { team: "red" }, b: { team: "blue" }, ...kinds }, options);
  const [FROM, TO] = [0.5, 8.5].map((x) => ({ x, y: 1.5 }));

  test("meets the shooter at once, and without it the first unit or wall", () => {
    const { world, ids } = range();
    expect(world.cast(FROM, TO)).toMatchObject({ unit: ids.A[0], distance: 0, point: FROM });
    expect(world.cast(FROM, TO, { except: ids.A, radius: 0.25 })).toEqual({
      unit: ids.b[0],
      point: close(2.85, 1.5),
      normal: { x: -1, y: 0 },
      distance: expect.closeTo(2.35, 9),
    });
    const atWall = { cell: { x: 7, y: 1 }, point: { x: 7, y: 1.5 }, normal: { x: -1, y: 0 }, distance: 6.5 };
    expect(world.cast(FROM, TO, { units: false })).toEqual(atWall);
    expect(world.cast(FROM, TO, { team: "green" })).toEqual(atWall);
    expect(world.cast(FROM, TO, { units: false, walls: false })).toBeUndefined();
    expect(world.cast(FROM, { x: 3, y: 1.5 }, { enemiesOf: ids.A[0] })).toBeUndefined();
  });

  test.each([{ flies: true }, { collides: false }, { layers: 0b100 }])("meets a unit with %o", (b) => {
    const { world, ids } = range({ b });
    expect(world.cast(FROM, TO, { except: ids.A }).unit).toBe(ids.b[0]);
    expect(world.overlap({ x: 3.5, y: 1.5, radius: 0 })).toEqual(ids.b);
  });

  test("passes over what is transparent, and stops at a structure", () => {
    const { world } = scene("..~....", {}, { transparent: ["water"] });
    const shoot = () => world.cast({ x: 0.5, y: 0.5 }, { x: 6.5, y: 0.5 })?.cell;
    expect(shoot()).toBeUndefined();
    world.place({ x: 4, y: 0, width: 1, height: 1 });
    expect(shoot()).toEqual({ x: 4, y: 0 });
  });

  test("does not slip between two walls that meet at a corner", () => {
    const { world } = scene(".#/#.");
    expect(world.cast({ x: 0.5, y: 0.5 }, { x: 1.5, y: 1.5 }).point).toEqual(close(1, 1));
  });

  test("may begin and end far off the map", () => {
    const { world, ids } = range();
    expect(world.cast({ x: -1e6, y: 1.5 }, { x: 1e6, y: 1.5 }).unit).toBe(ids.A[0]);
    expect(world.cast({ x: -1e6, y: -9 }, { x: 1e6, y: -9 })).toBeUndefined();
  });

  test("and an overlap name what is wrong with their arguments", () => {
    const { world } = range();
    expect(() => world.cast(FROM, { x: Number.NaN, y: 0 })).toThrow("to");
    expect(() => world.cast(FROM, TO, { radius: -1 })).toThrow("radius");
    expect(() => world.cast(FROM, TO, { except: 1 })).toThrow("except");
    expect(() => world.cast(FROM, TO, { at: 0 })).toThrow("historyMs");
    expect(() => world.overlap(FROM)).toThrow("radius");
    expect(() => world.overlap({ ...FROM, width: 1 })).toThrow("height");
    expect(() => world.overlap({ ...FROM, radius: 1, arc: 1 })).toThrow("heading");
    expect(() => new World(new Grid(2, 2), { historyMs: 1e6 })).toThrow("historyMs");
  });
});

describe("history", () => {
  function walker() {
    const world = new World(new Grid(60, 3), { historyMs: 500 });
    const id = world.spawn({ x: 0.5, y: 1.5 });
    world.steer(id, { x: 1, y: 0 });
    for (let tick = 0; tick < 40; tick++) world.step();
    const xAt = (at, of = world) => of.cast({ x: 59, y: 1.5 }, { x: 0, y: 1.5 }, { at }).point.x - 0.4;
    return { world, id, xAt };
  }

  test("is clamped to what is kept, and anything but a finite number is now", () => {
    const { world, id, xAt } = walker();
    expect(world.unit(id)).toMatchObject({ x: expect.closeTo(10.5), vx: 5, vy: 0 });
    expect(xAt(36.5)).toBeCloseTo(9.625, 9);
    for (const at of [30, 0, -5]) expect(xAt(at)).toBeCloseTo(8, 9);
    for (const at of [40, 99, Number.NaN, -Infinity, "35", null, {}]) expect(xAt(at)).toBeCloseTo(10.5, 9);
  });

  test("takes up a unit that sets off after a long rest", () => {
    const { world, id, xAt } = walker();
    world.stop([id]);
    for (let tick = 0; tick < 40; tick++) world.step();
    expect(xAt(0)).toBeCloseTo(10.5, 9);
    world.steer(id, { x: 1, y: 0 });
    for (let tick = 0; tick < 4; tick++) world.step();
    expect([75, 80, 82].map((at) => xAt(at))).toEqual([10.5, 10.5, 11].map((x) => expect.closeTo(x, 9)));
  });

  test("is saved, and is part of the hash", () => {
    const { world, xAt } = walker();
    const restored = World.restore(world.save());
    expect(xAt(32.25, restored)).toBe(xAt(32.25));
    expect(restored.hash()).toBe(world.hash());
    const [early, late] = [1, 2].map((waited) => {
      const other = new World(new Grid(9, 3), { historyMs: 500 });
      const id = other.spawn({ x: 0.5, y: 1.5 });
      for (let tick = 0; tick < 5; tick++) {
        if (tick === waited) other.teleport(id, { x: 5.5, y: 1.5 });
        other.step();
      }
      return other.hash();
    });
    expect(early).not.toBe(late);
  });

  test("never shows a unit between the ends of a link", () => {
    const grid = Grid.from(30, 1, (x) => x === 5);
    grid.link({ x: 4, y: 0 }, { x: 25, y: 0 });
    const world = new World(grid, { historyMs: 10_000 });
    world.move([world.spawn({ x: 0.5, y: 0.5 })], { x: 29.5, y: 0.5 });
    while (world.step().length === 0);
    expect(world.unitsWithin({ x: 29.5, y: 0.5 }, 0.1)).toHaveLength(1);
    for (let at = 0; at < world.tick; at += 0.125)
      expect(world.overlap({ x: 6, y: 0, width: 18, height: 1 }, { at })).toEqual([]);
  });
});

test.each([1, 2, 3, 4])("casts and overlaps agree with brute force, now and earlier, seed %i", (seed) => {
  const random = seededRandom(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const [width, height] = [36, 24];
  const point = (margin = 0) => ({
    x: random() * (width + 2 * margin) - margin,
    y: random() * (height + 2 * margin) - margin,
  });
  const tileLocked = seed === 4;
  const grid = Grid.from(width, height, () => ({
    blocked: random() < 0.06,
    terrain: pick(["rock", "water"]),
  }));
  let world = new World(grid, { historyMs: 400, transparent: ["water"], tileLocked });
  const spawn = () =>
    world.spawn({
      ...point(),
      radius: pick([0.1, 0.3, 0.4, 0.4, tileLocked ? 0.5 : 0.9]),
      speed: pick([2, 5, 5, 30]),
      team: pick(["red", "blue", undefined]),
      flies: random() < 0.1,
      collides: random() < 0.9,
    });
  for (let count = 0; count < 40; count++) spawn();
  const ticks = [];
  const note = (jumped) =>
    ticks.push(new Map(world.unitIds().map((id) => [id, { ...world.unit(id), jumped: id === jumped }])));
  world.step();
  note();

  const met = { unit: 0, cell: 0, nothing: 0, overlapping: 0 };
  for (let tick = 0; tick < 60; tick++) {
    if (tick === 30) world = World.restore(world.save());
    world.despawn(pick(world.unitIds()));
    spawn();
    world.move([pick(world.unitIds())], point());
    world.push(pick(world.unitIds()), { x: 8 * random() - 4, y: 8 * random() - 4 });
    const jumped = pick(world.unitIds());
    world.teleport(jumped, random() < 0.5 ? point() : world.unit(jumped));
    world.step();
    note(jumped);

    for (let query = 0; query < 6; query++) {
      const back = pick([undefined, 0, 3, 10 * random(), 10 * random()]);
      const foe = world.unit(pick(world.unitIds()));
      const filter = pick([{}, {}, { team: "red" }, { enemiesOf: foe.id }, { except: [foe.id] }]);
      const oldest = Math.max(0, ticks.length - 9);
      const at = back === undefined ? back : Math.max(1, world.tick - back);
      const units = unitsAt(ticks, Math.max(oldest, (at ?? world.tick) - 1)).filter(
        ({ id, team }) =>
          (!filter.team || team === filter.team) &&
          (!filter.enemiesOf || (team && foe.team && team !== foe.team)) &&
          !filter.except?.includes(id),
      );

      const [from, to, radius] = [point(3), point(3), pick([0, 0, 0.2, 1.3])];
      const walls = Array.from(grid.blocked, (_, cell) => ({
        x: cell % width,
        y: Math.floor(cell / width),
      })).filter(({ x, y }) => grid.isBlocked(x, y) && grid.terrainAt(x, y) !== "water");
      const touches = touchesOf(from, to, radius, units, walls);
      const hit = world.cast(from, to, { radius, at, ...filter });
      met[hit ? (hit.cell ? "cell" : "unit") : "nothing"]++;
      if (touches.length === 0) expect(hit).toBeUndefined();
      else {
        const { point, normal, ...touch } = hit;
        const firsts = touches.filter(({ distance }) => distance < touches[0].distance + 1e-6);
        expect(firsts).toContainEqual({ ...touch, distance: expect.closeTo(touch.distance, 6) });
        expect(apart(from, point) + apart(point, to)).toBeCloseTo(apart(from, to), 9);
        expect(apart(from, point)).toBeCloseTo(touch.distance, 9);
        const gapAt = (at) =>
          hit.cell
            ? gapToRect(at, { ...hit.cell, width: 1, height: 1 })
            : apart(
                at,
                units.find(({ id }) => id === hit.unit),
              );
        if (hit.distance > 0)
          expect(gapAt({ x: point.x + normal.x, y: point.y + normal.y }) - gapAt(point)).toBeCloseTo(1, 6);
      }

      const shape = pick([
        { ...from, radius: 6 * random() },
        { ...from, radius: 9 * random(), heading: 20 * random() - 10, arc: 2 * Math.PI * random() },
        { ...from, width: 9 * random(), height: 9 * random() },
      ]);
      const touching = idsTouching(shape, units);
      met.overlapping += touching.length;
      expect(world.overlap(shape, { at, ...filter })).toEqual(touching);
      expect(world.unitsWithin(from, 5, { at, ...filter })).toEqual(
        idsTouching(
          { ...from, radius: 5 },
          units.map((unit) => ({ ...unit, radius: 0 })),
        ),
      );
    }
  }
  for (const count of Object.values(met)) expect(count).toBeGreaterThan(30);
});
