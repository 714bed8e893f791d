import { describe, expect, test } from "vitest";
import { Pathfinder } from "../../server/search/pathfinder.js";
import { dijkstra, expectBestPath, expectCost, GROUNDS, randomScene, walk } from "./reference.js";

const SEEDS = Number(process.env.GRIDMARCH_SEEDS ?? 40);

describe.each(GROUNDS)("on random %s ground, between random edits", (ground) => {
  /** Runs `check` with the tables unbuilt, part built, complete, and left behind by edits. */
  function forEachState(
    check: (scene: ReturnType<typeof randomScene>, finder: Pathfinder, size: number) => void,
  ) {
    for (let seed = 0; seed < SEEDS; seed++) {
      const scene = randomScene(seed, ground);
      let finder = new Pathfinder(scene.grid);
      for (let round = 0; round < 8; round++) {
        const size = [1, 1, 1, 2, 3][scene.below(5)];
        if (scene.below(3) === 0) finder.prepare({ size });
        for (let edits = scene.below(3); edits > 0; edits--) scene.edit();
        for (let slices = scene.below(6); slices > 0; slices--) finder.improve();
        if (scene.below(8) === 0) finder = new Pathfinder(scene.grid);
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
        expect(new Pathfinder(grid.clone()).find(start, goal, options).waypoints).toEqual(path.waypoints);
      }
    });
  });

  test("every route of a group is as cheap as its own search's, and the same from a fresh finder", () => {
    forEachState(({ grid, point, below }, finder, size) => {
      const camp = point();
      const nearCamp = () => ({
        x: Math.min(grid.width - 1, camp.x + below(8)),
        y: Math.min(grid.height - 1, camp.y + below(8)),
      });
      const starts = Array.from({ length: [2, 12, 70][below(3)] }, below(3) > 0 ? nearCamp : () => point());
      const query = { goal: point(2), size, partial: below(2) > 0, range: [0, 0, 3][below(3)] };
      const order = { ...query, starts: Int32Array.from(starts, ({ x, y }) => grid.cellAt(x, y)) };
      const routes = finder.routes(order);
      const listed = (found: typeof routes) => found.map(({ cells }) => cells.join());
      expect(listed(new Pathfinder(grid.clone()).routes(order))).toEqual(listed(routes));
      starts.forEach((start, index) => {
        const alone = finder.find(start, query.goal, query);
        const { status, cells } = routes[index];
        const waypoints = Array.from(cells, (cell) => ({
          x: cell % grid.width,
          y: Math.floor(cell / grid.width),
        }));
        expect([status, waypoints[0]]).toEqual([alone.status, alone.waypoints[0]]);
        if (status !== "unreachable") expectCost(walk(grid, waypoints, size), alone.cost);
      });
    });
  });

  test("the nearest goal and the cells within a budget match Dijkstra", () => {
    forEachState(({ grid, point, below }, finder, size) => {
      const start = point();
      const cells = dijkstra(grid, start, size);
      const costs = new Map(cells.map(({ x, y, cost }) => [`${x},${y}`, cost]));
      const goals = Array.from({ length: below(9) }, () => point(1));
      const nearest = finder.findNearest(start, goals, { size });
      expectCost(nearest.cost, Math.min(...goals.map(({ x, y }) => costs.get(`${x},${y}`) ?? Infinity)));
      expect(nearest.waypoints.at(-1)).toEqual(goals[nearest.goalIndex]);
      if (nearest.status === "found") expectCost(walk(grid, nearest.waypoints, size), nearest.cost);

      const budget = below(12);
      const reached = finder.reachable(start, budget, { size });
      expect(reached).toHaveLength(cells.filter(({ cost }) => cost <= budget + 1e-9).length);
      for (const { x, y, cost } of reached) expectCost(cost, costs.get(`${x},${y}`) ?? Infinity);
    });
  });

  test("a distance field matches Dijkstra", () => {
    forEachState(({ grid, point }, finder, size) => {
      const [start, goal] = [point(1), point()];
      const field = finder.distanceField(goal, { size });
      const path = field.pathFrom(start);
      expectBestPath(grid, start, goal, { size }, path);
      expectCost(field.costAt(start.x, start.y), path.cost);
    });
  });
});
