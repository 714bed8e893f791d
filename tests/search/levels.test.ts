// Links, fences and four directions, against a plain Dijkstra that reads the grid only through its public methods.
import { describe, expect, test } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { regionsOf } from "../../server/grid/regions.js";
import { Pathfinder } from "../../server/search/pathfinder.js";
import { openPool } from "../pool/support.js";
import {
  dijkstra,
  expectBestPath,
  expectCost,
  GROUNDS,
  randomFence,
  randomScene,
  unrolled,
  walk,
} from "./reference.js";

const SEEDS = Number(process.env.GRIDMARCH_SEEDS ?? 24);
const at = (x: number, y = 0) => ({ x, y });

/** A random scene with links that come and go. Some share a cell, and some are free, which makes cycles of ties. */
function linkedScene(seed: number, directions: 4 | 8, hasFences: boolean) {
  const scene = randomScene(seed, GROUNDS[seed % 3], 30, directions);
  const { grid, below, point } = scene;
  const relink = () => {
    const links = grid.links();
    const other = links[below(links.length)];
    const [from, to] = [other && below(3) === 0 ? other.to : point(), point()];
    if (other && below(5) === 0) grid.unlink(other.id);
    else if (from.x !== to.x || from.y !== to.y) {
      const classes = below(9) === 0 ? ["goat"] : undefined;
      grid.link(from, to, { cost: [0, 0, 1, 2.5, 12][below(5)], oneWay: below(2) === 0, classes });
    }
  };
  for (let count = [0, 2, 6, 20][seed % 4]; count > 0; count--) relink();
  const refence = () => randomFence(grid, below, 40);
  // Some scenes get their first fence only once their tables are built.
  for (let count = hasFences ? [0, 4, 15, 60, 200][seed % 5] : 0; count > 0; count--) refence();
  const change = () => {
    if (hasFences && below(3) > 0) refence();
    else if (seed % 4 > 0 && below(2)) relink();
    else scene.edit();
  };
  return { ...scene, change };
}

describe.each([
  [8, "no fences"],
  [4, "no fences"],
  [8, "fences"],
  [4, "fences"],
] as const)("with %i directions, %s, one-way links, sizes and edits", (directions, fences) => {
  function forEachState(
    check: (scene: ReturnType<typeof linkedScene>, finder: Pathfinder, size: number) => void,
  ) {
    for (let seed = 0; seed < SEEDS; seed++) {
      const scene = linkedScene(seed, directions, fences === "fences");
      const finder = new Pathfinder(scene.grid);
      for (let round = 0; round < 6; round++) {
        const size = [1, 1, 1, 2, 3][scene.below(5)];
        if (scene.below(2) === 0) finder.prepare({ size });
        for (let edits = scene.below(3); edits > 0; edits--) scene.change();
        try {
          check(scene, finder, size);
        } catch (cause) {
          throw new Error(`seed ${seed}, round ${round}: ${(cause as Error).message}`, { cause });
        }
      }
    }
  }

  test("find matches Dijkstra, and gives the very path that a fresh finder does", () => {
    forEachState(({ grid, point, below }, finder, size) => {
      for (const options of [{ size }, { size, partial: below(3) > 0, range: [0, 1, 2.5, 9][below(4)] }]) {
        const [start, goal] = [point(), point(options.partial ? 6 : 0)];
        const path = finder.find(start, goal, options);
        expectBestPath(grid, start, goal, options, path);
        const fresh = new Pathfinder(grid.clone()).find(start, goal, options);
        expect([fresh.waypoints, fresh.links]).toEqual([path.waypoints, path.links]);
      }
    });
  });

  test("every route of a group is as cheap as its own search's", () => {
    forEachState(({ grid, point, below }, finder, size) => {
      const starts = Array.from({ length: [3, 60][below(2)] }, () => point());
      const query = { goal: point(2), size, partial: below(2) > 0, range: [0, 0, 3][below(3)] };
      const routes = finder.routes({
        ...query,
        starts: Int32Array.from(starts, ({ x, y }) => grid.cellAt(x, y)),
      });
      starts.slice(-12).forEach((start, index, { length }) => {
        const alone = finder.find(start, query.goal, query);
        const route = routes[starts.length - length + index];
        const { waypoints, links } = unrolled(route, grid.width);
        expect([route.status, waypoints[0]]).toEqual([alone.status, alone.waypoints[0]]);
        if (route.status !== "unreachable") expectCost(walk(grid, waypoints, size, links), alone.cost);
      });
    });
  });

  test("regions, nearest goals, ends, budgets and fields match Dijkstra", () => {
    forEachState(({ grid, point, below }, finder, size) => {
      const start = point();
      const cells = dijkstra(grid, start, size);
      const costs = new Map(cells.map(({ x, y, cost }) => [grid.cellAt(x, y), cost]));
      const costTo = ({ x, y }) => costs.get(grid.cellAt(x, y)) ?? Infinity;
      const goals = Array.from({ length: 1 + below(6) }, () => point());
      const [from, ...ends] = [start, ...goals].map(({ x, y }) => grid.cellAt(x, y));
      if (size === 1)
        expect(ends.map((end) => regionsOf(grid).canReach(from, end))).toEqual(
          ends.map((end) => costs.has(end)),
        );

      const nearest = finder.findNearest(start, goals, { size });
      expectCost(nearest.cost, Math.min(...goals.map(costTo)));
      expect(nearest.waypoints.at(-1)).toEqual(goals[nearest.goalIndex]);
      const [route] = finder.routes({
        starts: Int32Array.of(from),
        ends: Int32Array.from(ends),
        goal: start,
        size,
        range: 0,
        partial: false,
      });
      expect(unrolled(route, grid.width).waypoints).toEqual(nearest.waypoints);

      const budget = below(12);
      const reached = finder.reachable(start, budget, { size });
      expect(reached).toHaveLength(cells.filter(({ cost }) => cost <= budget + 1e-9).length);
      for (const cell of reached) expectCost(cell.cost, costTo(cell));

      const field = finder.distanceField(goals[0], { size });
      expectBestPath(grid, start, goals[0], { size }, field.pathFrom(start));
      expectCost(field.costAt(start.x, start.y), costTo(goals[0]));
    });
  });

  test("a worker follows the links and fences as they come and go", async () => {
    const pool = openPool();
    const { grid, point, change } = linkedScene(5, directions, fences === "fences");
    const finder = new Pathfinder(grid);
    for (let round = 0; round < 40; round++, change()) {
      const [start, goal] = [point(), point()];
      const { waypoints, links, cost } = finder.find(start, goal);
      const field = await pool.distanceField(grid, goal);
      expect(await pool.find(grid, start, goal)).toMatchObject({ waypoints, links, cost });
      expectCost(field.pathFrom(start).cost, cost);
    }
  });
});

test("a link costs just what it says, whatever the penalty where it lands", () => {
  const grid = Grid.fromArray([[0, 0, 1, { penalty: 99 }, 0]]);
  const link = grid.link(at(1), at(3), { cost: 0.33, oneWay: true });
  const finder = new Pathfinder(grid);
  const expected = { cost: 2.33, waypoints: [at(0), at(1), at(3), at(4)], links: [{ link, index: 1 }] };
  expect(finder.find(at(0), at(4))).toMatchObject(expected);
  expect(finder.distanceField(at(4)).pathFrom(at(0))).toMatchObject(expected);
  expect(finder.find(at(4), at(0))).toMatchObject({ status: "unreachable", links: [] });
});

test("thousands of links still give the cheapest path", () => {
  const { grid, point } = randomScene(3, "patched");
  while (grid.allLinks.length < 1200) {
    const [from, to] = [point(), point()];
    if (from.x !== to.x) grid.link(from, to, { cost: 9 });
  }
  for (let round = 0; round < 3; round++) {
    const [start, goal] = [point(), point()];
    expectBestPath(grid, start, goal, {}, new Pathfinder(grid).find(start, goal));
  }
});
