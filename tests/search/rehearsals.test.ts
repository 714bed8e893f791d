import { expect, test, vi } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { Pathfinder } from "../../server/search/pathfinder.js";

test("prepare() cuts its practice short where near cells are far apart by any path", () => {
  const side = 256;
  const winding = Grid.from(side, side, (x, y) => ({
    blocked: y % 2 === 1 && x !== (y % 4 === 1 ? side - 1 : 0),
    penalty: x % 2,
  }));
  const finder = new Pathfinder(winding);
  const find = vi.spyOn(finder, "find");
  finder.prepare();
  const expanded = find.mock.results.reduce((sum, { value }) => sum + value.expanded, 0);
  expect(expanded).toBeGreaterThan(0);
  expect(expanded).toBeLessThan(1_000_000 + 2 * side * side);
});
