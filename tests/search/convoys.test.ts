import { expect, test } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { generateMap } from "../../server/maps/generate.js";
import { Pathfinder } from "../../server/search/pathfinder.js";
import { tablesOf } from "../../server/search/tables.js";
import { Cursor, newPath } from "../../server/world/routing/path.js";
import { seededRandom } from "../../shared/random.js";

const { grid: level } = generateMap({ width: 160, height: 160, seed: 3 });
const pointOf = (cell: number) => ({ x: cell % 160, y: Math.floor(cell / 160) });

/** Walks a route step by step, and fails on one that is not legal. */
function costOf(grid: Grid, route) {
  const cursor = new Cursor().startAt(newPath(route, { x: 0, y: 0 }, 0), grid.width);
  let cost = 0;
  for (let from = cursor.cell; cursor.forward(); from = cursor.cell) {
    if (!(grid.steps[from] & cursor.stepBit)) throw new Error(`an illegal step from ${from}`);
    cost += cursor.stepLength + grid.penalty[cursor.cell] / 10;
  }
  expect(cursor.cell).toBe(route.lastCell);
  return cost;
}

test("a squad's routes on terrain are nearly the cheapest, and the same with or without tables", () => {
  const random = seededRandom(4);
  const [cold, prepared] = [level.clone(), level.clone()].map((grid) => new Pathfinder(grid));
  prepared.prepare();
  const excesses: number[] = [];
  while (excesses.length < 3000) {
    const [camp, goal] = [0, 1].map(() => pointOf(Math.floor(random() * 160 * 160)));
    const field = prepared.distanceField(goal);
    const near = () => level.cellAt(camp.x + 12 * random(), camp.y + 12 * random());
    const costAt = (cell: number) => (cell < 0 ? Infinity : field.costAt(pointOf(cell).x, pointOf(cell).y));
    const starts = Int32Array.from(
      Array.from({ length: 20 }, near).filter((cell) => costAt(cell) < Infinity),
    );
    const query = { starts, goal, size: 1, range: 0, partial: false };
    const routes = prepared.routes(query);
    expect(cold.routes(query)).toEqual(routes);
    for (const [index, route] of routes.entries()) {
      expect([route.cells[0], route.lastCell]).toEqual([starts[index], level.cellAt(goal.x, goal.y)]);
      excesses.push(costOf(level, route) / (costAt(starts[index]) || 1) - 1);
    }
  }
  expect(Math.max(...excesses)).toBeLessThan(0.2);
  expect(excesses.reduce((sum, excess) => sum + excess) / excesses.length).toBeLessThan(0.005);
});

test("a squad that a wall divides takes a way on each side of it", () => {
  const grid = Grid.from(160, 160, (x, y) => ({
    blocked: y === 80 && x > 4 && x < 150,
    penalty: (x * y) % 5,
  }));
  const starts = Int32Array.of(grid.cellAt(20, 78), grid.cellAt(20, 82));
  const finder = new Pathfinder(grid);
  const goal = { x: 155, y: 80 };
  for (const [index, route] of finder.routes({ starts, goal, size: 1, range: 0, partial: false }).entries())
    expect(costOf(grid, route)).toBeCloseTo(finder.find(pointOf(starts[index]), goal).cost, 0);
});

test.each([
  ["houses do not renew", { x: 70, y: 70, width: 2, height: 2 }, false],
  ["a wall across the map renews", { x: 80, y: 6, width: 1, height: 154 }, true],
])("%s the landmarks", (_, wall, renews) => {
  const grid = Grid.from(160, 160, (x, y) => ({ penalty: (x * 7 + y * 13 + x * y) % 9 }));
  const finder = new Pathfinder(grid);
  finder.prepare();
  grid.edit({ ...wall, blocked: true });
  for (let trip = 0; trip < 150; trip++)
    finder.find({ x: 10, y: 159 - trip }, { x: 150, y: 140 }, { range: 2 });
  expect(tablesOf(grid).landmarks.replacements > 0).toBe(renews);
});
