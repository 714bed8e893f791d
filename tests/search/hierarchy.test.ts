import { describe, expect, test, vi } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { Pathfinder } from "../../server/search/pathfinder.js";
import { tablesOf } from "../../server/search/tables.js";
import { seededRandom } from "../../shared/random.js";
import { expectCost, randomFence, unrolled, walk } from "./reference.js";

/** Uneven ground of each kind: plateaus that are full of ties, gentle slopes, and noise up to the highest penalty. */
function terrain(seed: number, directions: 4 | 8, fences = 0) {
  const random = seededRandom(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  const penalties = [
    (x, y) => (((x >> 3) * 7 + (y >> 2) * 3) % 3) * 5,
    (x, y) => (x * x + 3 * y) % 4,
    () => below(256),
  ];
  const isWall = (x, y) => seed % 2 === 0 && (x % 19 === 9 || y % 23 === 5) && random() < 0.85;
  const cellAt = (x, y) => ({
    blocked: isWall(x, y) || random() < [0, 0.05, 0.2, 0.01][seed % 4],
    penalty: penalties[seed % 3](x, y),
  });
  const grid = Grid.from(80 + below(30), 80 + below(30), cellAt, { directions });
  const point = () => ({ x: below(grid.width), y: below(grid.height) });
  for (let count = 0; count < fences; count++) randomFence(grid, below);
  const edit = () => {
    if (fences > 0 && below(2)) return randomFence(grid, below);
    const change = [{ blocked: true }, { blocked: false }, { penalty: below(20) }][below(3)];
    grid.edit({ ...point(), width: 1 + below(6), height: 1 + below(2), ...change });
  };
  return { grid, point, edit };
}

function preparedOn(grid: Grid) {
  const finder = new Pathfinder(grid);
  while (finder.improve());
  const asked = vi.spyOn(tablesOf(grid).hierarchy, "find");
  return { finder, takeAnswered: () => asked.mock.results.splice(0).filter(({ value }) => value).length };
}

/** A finder that never searches enough to earn a table. */
const plainly = (grid: Grid, start, goal) => new Pathfinder(grid.clone()).find(start, goal);

describe.each([
  [8, 0],
  [4, 0],
  [8, 300],
  [4, 300],
] as const)("with %i directions and %i runs of fence, the hierarchy", (directions, fences) => {
  test("gives the very path of the cell-by-cell search, before and after edits and links", () => {
    const answered = [0, 0];
    for (let seed = 0; seed < Number(process.env.GRIDMARCH_SEEDS ?? 6); seed++) {
      const { grid, point, edit } = terrain(seed, directions, fences);
      const { finder, takeAnswered } = preparedOn(grid);
      for (let round = 0; round < 30; round++) {
        if (round >= 10 && round % 3 === 0) edit();
        if (round === 25) grid.link({ x: 3, y: 3 }, { x: 70, y: 60 });
        const [start, goal] = [point(), point()];
        const { waypoints, cost } = plainly(grid, start, goal);
        expect(finder.find(start, goal), `seed ${seed}, round ${round}`).toMatchObject({ waypoints, cost });
        answered[+(round >= 10)] += takeAnswered();
      }
    }
    expect(Math.min(...answered)).toBeGreaterThan(25);
  });
});

test("a hierarchy that a wall has spoiled is built again by the searches that lose by it", () => {
  const { grid } = terrain(3, 8);
  const [start, goal] = [
    { x: 2, y: 40 },
    { x: 75, y: 40 },
  ];
  const { finder, takeAnswered } = preparedOn(grid);
  grid.edit({ x: 40, y: 3, height: 200, blocked: true });
  const { waypoints } = finder.find(start, goal);
  expect([waypoints.length > 0, takeAnswered()]).toEqual([true, 0]);
  for (let count = 0; count < 600; count++) expect(finder.find(start, goal).waypoints).toEqual(waypoints);
  expect(takeAnswered()).toBeGreaterThan(50);
});

test("a large group in a winding maze shares the ends of its routes, and each still counts its whole way", () => {
  const isGap = (x, y) => x === (y % 4 === 1 ? 8 : 0);
  const grid = Grid.from(9, 401, (x, y) => y % 2 === 1 && !isGap(x, y));
  grid.link({ x: 4, y: 380 }, { x: 4, y: 390 }, { cost: 2 });
  const starts = Int32Array.from({ length: 300 }, (_, member) =>
    grid.cellAt(member % 9, 2 * ((member * 7) % 100)),
  );
  const finder = new Pathfinder(grid);
  const goal = { x: 3, y: 400 };
  const routes = finder.routes({ starts, goal, size: 1, range: 0, partial: false });
  expect(routes).toHaveLength(starts.length);
  expect(routes.reduce((sum, { cells }) => sum + cells.length, 0)).toBeLessThan(4 * starts.length);
  for (const route of routes.filter((_, member) => member % 10 === 9)) {
    const { waypoints, links } = unrolled(route, grid.width);
    const { cost } = finder.find(waypoints[0], goal);
    expectCost(walk(grid, waypoints, 1, links), cost);
    expect(route).toMatchObject({ lastCell: grid.cellAt(3, 400), straights: cost - 2, diagonals: 0 });
  }
});
