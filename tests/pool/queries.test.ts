import { expect, test } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { Pathfinder } from "../../server/search/pathfinder.js";
import { seededRandom } from "../../shared/random.js";
import { draw } from "../support/draw.js";
import { ORIGIN, openPool, submit } from "./support.js";

test("answers each kind of query as a Pathfinder does, and times the search", async () => {
  const { grid, start, goal } = draw(`
    S.#..G
    ..#.~.
    ......
    ......`);
  const pool = openPool();
  const finder = new Pathfinder(grid);
  const goals = [goal, { x: 1, y: 3 }];

  const found = await pool.find(grid, start, goal, { range: 1 });
  const { status, cost, waypoints } = finder.find(start, goal, { range: 1 });
  expect(found).toMatchObject({ status, cost, waypoints });
  expect(found.searchMs).toBeGreaterThan(0);
  expect(await pool.findNearest(grid, start, goals)).toMatchObject({ goalIndex: 1, status: "found" });
  expect(await pool.reachable(grid, start, 3, { size: 2 })).toEqual(finder.reachable(start, 3, { size: 2 }));
  expect(await pool.lineOfSight(grid, start, goal)).toBe(false);
  expect(await pool.lineOfSight(grid, start, goals[1])).toBe(true);
  expect((await pool.distanceField(grid, goal)).costAt(0, 0)).toBeCloseTo(finder.find(start, goal).cost);
  expect(pool.stats).toMatchObject({ searches: 6, queueDepth: 0, failed: 0 });
});

test("gives the same path 100 times over several workers", async () => {
  const { grid, start, goal } = draw("S../.#./..G");
  const pool = openPool({ workers: 3 });
  const results = await Promise.all(Array.from({ length: 100 }, () => pool.find(grid, start, goal)));
  expect(new Set(results.map(({ waypoints }) => JSON.stringify(waypoints))).size).toBe(1);
  expect(results[0].cost).toBeCloseTo(4);
});

test("rejects bad arguments by name, without troubling a worker", async () => {
  const pool = openPool();
  await expect(pool.find(new Grid(2, 2), { x: Number.NaN, y: 0 }, ORIGIN)).rejects.toThrow("start.x");
  await expect(pool.find(ORIGIN, ORIGIN, ORIGIN)).rejects.toThrow("must be a Grid");
  expect(() => openPool({ workers: 0 })).toThrow("workers");
  expect(pool.stats).toMatchObject({ searches: 0, restarts: 0 });
});

test("every worker follows the edits of every clone, and no clone sees another's", async () => {
  const random = seededRandom(7);
  const cell = () => ({ x: Math.floor(random() * 24), y: Math.floor(random() * 24) });
  const pool = openPool({ workers: 2 });
  const grids = [Grid.from(24, 24, () => random() < 0.15)];
  for (let round = 0; round < 150; round++) {
    const edited = grids[Math.floor(random() * grids.length)];
    if (round % 30 === 0) grids.push(edited.clone());
    for (let edits = Math.floor(random() * 3); edits > 0; edits--) {
      edited.edit({ ...cell(), width: 3, blocked: random() < 0.3, penalty: Math.floor(random() * 2) * 20 });
    }
    const queries = grids.map((grid) => ({ grid, start: cell(), goal: cell() }));
    const results = await Promise.all(queries.map(({ grid, start, goal }) => pool.find(grid, start, goal)));
    expect(results.map(({ cost }) => cost)).toEqual(
      queries.map(({ grid, start, goal }) => new Pathfinder(grid).find(start, goal).cost),
    );
  }
});

test("catches up after more edits than the grid remembers", async () => {
  const grid = new Grid(5, 1);
  const pool = openPool();
  await pool.prepare(grid);
  grid.edit({ x: 2, y: 0, blocked: true });
  for (let edit = 0; edit < 5000; edit++) grid.edit({ x: 0, y: 0, penalty: edit % 2 });
  expect((await pool.find(grid, ORIGIN, { x: 4, y: 0 })).status).toBe("unreachable");
});

test("a route carries the version of the grid that it is right for", async () => {
  const grid = new Grid(5, 1);
  grid.edit({ x: 4, y: 0, penalty: 3 });
  grid.edit({ x: 3, y: 0, penalty: 3 });
  expect(await submit(openPool().openSession(), grid, { x: 4, y: 0 }).answered).toMatchObject({
    gridVersion: 2,
    routes: [{ status: "found", cells: Int32Array.of(0, 4) }],
  });
});

test("a cancelled job and the jobs of a closed session are never answered", async () => {
  const grid = new Grid(5, 1);
  const pool = openPool();
  const [open, closed] = [pool.openSession(), pool.openSession()];
  await submit(closed, grid, ORIGIN).answered;
  const dropped = [submit(open, grid.clone(), ORIGIN), submit(closed, grid, ORIGIN)];
  await new Promise(setImmediate);
  open.cancel(dropped[0].job);
  closed.close();
  expect(pool.stats.queueDepth).toBe(0);

  const later = submit(open, grid, ORIGIN).answered.then(() => "later");
  expect(await Promise.race([later, ...dropped.map(({ answered }) => answered)])).toBe("later");
  expect(pool.stats.restarts).toBe(0);
});

test("prepares the tables of the size that it is given", async () => {
  const grid = Grid.from(200, 200, (x, y) => ({ blocked: x === 100 && y > 4, penalty: (x * y) % 5 }));
  const [start, goal, options] = [{ x: 90, y: 190 }, { x: 110, y: 190 }, { size: 2 }];
  const finder = new Pathfinder(grid.clone());
  finder.prepare(options);
  const pool = openPool();
  await pool.prepare(grid, options);
  expect(await pool.find(grid, start, goal, options)).toMatchObject(finder.find(start, goal, options));
  await expect(pool.prepare(grid, { size: 0 })).rejects.toThrow("size");
});
