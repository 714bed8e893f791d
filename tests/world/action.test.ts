import { describe, expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { LatePool } from "../support/late-pool.js";
import { scene } from "../support/scene.js";
import { apart, wallDepth } from "../support/watched-world.js";

/** Steps so often, and gives what was bumped into. */
function run(world, ticks) {
  return Array.from({ length: ticks }, () => {
    world.step();
    return world.bumped;
  }).flat();
}

test("a push that glances off an enemy names that one, and not the next ahead", () => {
  const world = new World(new Grid(30, 12));
  const unit = world.spawn({ x: 3.5, y: 5.5, team: "red" });
  const other = world.spawn({ x: 6.5, y: 6.25, team: "blue" });
  world.spawn({ x: 9.5, y: 5.5, team: "blue" });
  world.push(unit, { x: 8, y: 0 });
  expect(run(world, 8)).toEqual([{ unit, other }]);
});

describe.each([false, true])("with tileLocked %s", (tileLocked) => {
  const made = (picture, kinds) => scene(picture, kinds, { tileLocked });

  describe("facing", () => {
    test("a unit turns to it at its turnSpeed, keeps it on a walk, and turns back when it is given up", () => {
      const { world, ids } = made("A".padEnd(30, "."), { A: { turnSpeed: 4 } });
      const [id] = ids.A;
      world.face(id, 3);
      run(world, 5);
      expect(world.unit(id).heading).toBeCloseTo(1);
      world.move([id], { x: 29.5, y: 0.5 });
      run(world, 30);
      expect(world.unit(id)).toMatchObject({ heading: 3, vx: expect.closeTo(5) });
      expect(World.restore(world.save()).unit(id)).toEqual(world.unit(id));
      world.face(id, null);
      run(world, 5);
      expect(world.unit(id)).toMatchObject({ heading: expect.closeTo(2), vx: expect.closeTo(5) });
      run(world, 15);
      expect(world.unit(id).heading).toBeCloseTo(0);
    });

    test("neither it nor a heading that is set in each tick changes a walk", () => {
      const looks = [
        () => {},
        (world, id) => world.face(id, 2),
        (world, id) => world.setUnit(id, { heading: 3 }),
      ];
      const [plain, ...others] = looks.map((look) => {
        const { world, watched, ids, at } = made("A..#...G/...#..../........", { A: {} });
        world.move(ids.A, at.G[0]);
        for (let tick = 0; tick < 80; tick++) {
          if (tick > 0) look(world, ids.A[0]);
          watched.step();
        }
        expect(watched.outcomes).toMatchObject([{ outcome: "arrived" }]);
        return watched.trails.get(ids.A[0]).slice(1);
      });
      expect(others).toEqual([plain, plain]);
    });
  });

  describe("a push", () => {
    const LANE = "A..b...#....";
    const kinds = { A: { team: "red" }, b: { team: "blue" } };

    test("stops at an enemy, and says so once", () => {
      const { world, ids } = made(LANE, kinds);
      world.push(ids.A[0], { x: 5, y: 0 });
      expect(run(world, 10)).toEqual([{ unit: ids.A[0], other: ids.b[0] }]);
      expect(world.unit(ids.A[0]).x).toBeCloseTo(tileLocked ? 2.5 : 2.7, 1);
    });

    test("through units stops at a wall, and says so once", () => {
      const { world, ids } = made(LANE, kinds);
      world.push(ids.A[0], { x: 10, y: 0 }, { through: "units", durationMs: 400 });
      expect(run(world, 15)).toEqual([{ unit: ids.A[0], cell: { x: 7, y: 0 } }]);
      expect(world.unit(ids.A[0]).x).toBeCloseTo(tileLocked ? 6.5 : 6.6, 2);
      expect(world.unit(ids.b[0]).x).toBe(3.5);
    });

    test("through all crosses a wall in even steps, and the order goes on", () => {
      const { world, ids } = made(LANE, kinds);
      const [id] = ids.A;
      world.push(id, { x: 8, y: 0 }, { through: "all", durationMs: 400 });
      world.move([id], { x: 11.5, y: 0.5 });
      for (let tick = 1; tick <= 8; tick++) {
        expect(run(world, 1)).toEqual([]);
        expect(world.unit(id).x).toBeCloseTo(0.5 + tick);
      }
      expect(Array.from({ length: 40 }, () => world.step()).flat()).toMatchObject([{ outcome: "arrived" }]);
    });

    test.each([
      ["a wall", 7.3, 8.5],
      ["an enemy", 3.1, 4.4],
      ["the void", 40, 11.5],
    ])("that would land in %s takes the nearest clear spot", (_, x, landing) => {
      const { world, ids } = made(LANE, kinds);
      world.push(ids.A[0], { x, y: 0 }, { through: "all" });
      run(world, 4);
      expect(Math.abs(world.unit(ids.A[0]).x - landing)).toBeLessThan(tileLocked && x < 4 ? 2 : 0.3);
      expect(apart(world.unit(ids.A[0]), world.unit(ids.b[0]))).toBeGreaterThan(0.799);
    });

    test("refuses a word that it does not know", () => {
      const { world, ids } = made(LANE, kinds);
      expect(() => world.push(ids.A[0], { x: 1, y: 0 }, { through: "walls" })).toThrow('"units" or "all"');
    });
  });

  test.each([
    [0b01, 0b10, "arrived"],
    [0b11, 0b10, "blocked"],
    [0, 0, "arrived"],
  ])("layers %i and %i in one corridor: %s", (own, other, outcome) => {
    const { world, watched, ids, at } = made("A..b...G", {
      A: { team: "red", layers: own, radius: 0.5 },
      b: { team: "blue", radius: 0.5 },
    });
    world.setUnit(ids.b[0], { layers: other });
    world.move(ids.A, at.G[0]);
    expect(watched.runUntilOutcomes(1).map((name) => (name === "arrived" ? name : "blocked"))).toEqual([
      outcome,
    ]);
    expect(world.unit(ids.b[0])).toMatchObject({ x: 3.5, layers: other });
    expect(() => world.setUnit(ids.b[0], { layers: 256 })).toThrow("layers");
  });

  describe("a ledge", () => {
    function cliff() {
      const grid = Grid.from(20, 20, (_x, y) => y === 10);
      for (let x = 0; x < 20; x++) grid.link({ x, y: 9 }, { x, y: 11 }, { oneWay: true });
      const world = new World(grid, { tileLocked });
      return { world, id: world.spawn({ x: 2.5, y: 9.5 }) };
    }

    test.each([
      [{ x: 1, y: 0 }, false],
      [{ x: 0, y: -1 }, false],
      [{ x: 1, y: -1 }, false],
      [{ x: 0, y: 1 }, true],
    ])("steered or pushed by %o is taken: %s", (direction, isTaken) => {
      for (const drive of ["steer", "push"]) {
        const { world, id } = cliff();
        world[drive](id, { x: 3 * direction.x, y: 3 * direction.y });
        run(world, 30);
        expect(world.unit(id).y > 10, drive).toBe(isTaken);
        expect(apart(world.unit(id), { x: 2.5, y: 9.5 }), drive).toBeGreaterThan(1.9);
      }
    });

    test("is taken by a unit that has walked along it and then turns to it", () => {
      const { world, id } = cliff();
      world.steer(id, { x: 1, y: 0 });
      run(world, 20);
      world.steer(id, { x: 0, y: 1 });
      run(world, 20);
      expect(world.unit(id).y).toBeGreaterThan(11);
    });
  });

  test.each([1, 2, 3, 4])(
    "dashes and leaps in a busy world end clear of walls and enemies, seed %i",
    (seed) => {
      const random = seededRandom(seed);
      const pick = (items) => items[Math.floor(random() * items.length)];
      const point = () => ({ x: 24 * random(), y: 24 * random() });
      const grid = Grid.from(24, 24, () => random() < 0.15);
      const pool = new LatePool(seed);
      const world = new World(grid, { tileLocked, pool });
      const ids = Array.from({ length: 40 }, () =>
        world.spawn({ ...point(), team: pick(["red", "blue"]), layers: pick([1, 1, 2, 3]) }),
      );
      const leapsUntil = new Map();
      let open = 0;
      for (let tick = 0; tick < 300 || (open > 0 && tick < 2000); tick++) {
        if (tick < 300) {
          const [id, through] = [pick(ids), pick([undefined, "units", "all"])];
          world.push(id, { x: 12 * random() - 6, y: 12 * random() - 6 }, { through, durationMs: 400 });
          if (through || leapsUntil.get(id) > world.tick) leapsUntil.set(id, world.tick + 8);
          world.move([pick(ids)], point());
          open++;
          if (tick % 10 === 0) grid.edit({ ...point(), blocked: random() < 0.5 });
        }
        pool.tick();
        open -= world.step().length;
        const landed = ids.filter((id) => !(leapsUntil.get(id) > world.tick)).map((id) => world.unit(id));
        for (const unit of landed) {
          expect(wallDepth((x, y) => grid.isBlocked(x, y), unit)).toBeLessThan(0.02);
          const foes = landed.filter(({ team, layers }) => team !== unit.team && layers & unit.layers);
          expect(Math.min(...foes.map((foe) => apart(foe, unit))), `tick ${tick}`).toBeGreaterThan(0.69);
        }
      }
      expect(open).toBe(0);
    },
  );
});
