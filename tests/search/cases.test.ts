import { describe, expect, test } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { Pathfinder } from "../../server/search/pathfinder.js";
import { draw } from "../support/draw.js";
import { walk } from "./reference.js";

const at = (x: number, y: number) => ({ x, y });
const finderOn = (picture: string, swampPenalty?: number) => new Pathfinder(draw(picture, swampPenalty).grid);
const UNREACHABLE = { status: "unreachable", cost: Infinity, waypoints: [] };

describe("find", () => {
  test("keeps the start and the goal, and nothing between them on a straight run", () => {
    const finder = finderOn(".....");
    expect(finder.find(at(0, 0), at(4, 0))).toMatchObject({ cost: 4, waypoints: [at(0, 0), at(4, 0)] });
    expect(finder.find(at(0, 0), at(1, 0))).toMatchObject({ status: "found", cost: 1 });
    expect(finder.find(at(0, 0), at(0, 0))).toMatchObject({
      status: "found",
      cost: 0,
      waypoints: [at(0, 0)],
    });
  });

  test("joins its waypoints by runs that miss the wall", () => {
    const { grid, start, goal } = draw("S#../...G");
    const { cost, waypoints } = new Pathfinder(grid).find(start, goal);
    expect([cost, walk(grid, waypoints)]).toEqual([4, 4]);
  });

  test("never cuts a corner or squeezes between two", () => {
    expect(finderOn(".#/..").find(at(0, 0), at(1, 1)).cost).toBe(2);
    expect(finderOn(".#/#.").find(at(0, 0), at(1, 1))).toMatchObject(UNREACHABLE);
  });

  test("picks the same one of two equal paths every time", () => {
    const paths = Array.from({ length: 100 }, (_, run) => {
      const finder = finderOn(".../.#./...");
      for (let slices = 0; slices < run; slices++) finder.improve();
      return finder.find(at(0, 0), at(2, 2));
    });
    for (const path of paths) expect(path).toMatchObject({ cost: 4, waypoints: paths[0].waypoints });
  });

  test("stays on its row in both directions", () => {
    const finder = new Pathfinder(new Grid(8, 2));
    expect(finder.find(at(0, 0), at(7, 0)).waypoints).toEqual([at(0, 0), at(7, 0)]);
    expect(finder.find(at(7, 0), at(0, 0)).waypoints).toEqual([at(7, 0), at(0, 0)]);
  });

  test("crosses a swamp only when that is cheaper", () => {
    expect(finderOn(".~~~./.....", 40).find(at(0, 0), at(4, 0)).cost).toBeCloseTo(4.828, 3);
    expect(finderOn(".~./.#./...", 20).find(at(0, 0), at(2, 0)).cost).toBe(4);
    expect(finderOn(".~./.#./...", 80).find(at(0, 0), at(2, 0)).cost).toBe(6);
  });

  test("charges for the goal's cell and not for the start's", () => {
    const finder = finderOn("~..", 50);
    expect([finder.find(at(0, 0), at(2, 0)).cost, finder.find(at(2, 0), at(0, 0)).cost]).toEqual([2, 7]);
  });

  test("goes beside a blocked goal, or towards one off the grid, only if partial", () => {
    const finder = finderOn("...#");
    expect(finder.find(at(0, 0), at(3, 0))).toMatchObject(UNREACHABLE);
    for (const goal of [at(3, 0), at(1_000_000, -1_000_000)]) {
      const path = finder.find(at(0, 0), goal, { partial: true });
      expect(path).toMatchObject({ status: "partial", waypoints: [at(0, 0), at(2, 0)] });
    }
  });

  test("has no path from a blocked start, even if partial", () => {
    expect(finderOn("#..").find(at(0, 0), at(2, 0), { partial: true })).toMatchObject(UNREACHABLE);
  });

  test("measures range through walls, and includes its edge", () => {
    const path = finderOn("...#.").find(at(0, 0), at(4, 0), { range: 2 });
    expect(path).toMatchObject({ status: "found", waypoints: [at(0, 0), at(2, 0)] });
    expect(new Pathfinder(new Grid(9, 9)).find(at(0, 0), at(2, 3), { range: Math.sqrt(13) }).cost).toBe(0);
  });

  test("takes a large unit only through gaps that it fits", () => {
    const finder = finderOn("..#../...../..#../...../.....");
    expect(finder.find(at(0, 0), at(3, 0)).cost).toBeCloseTo(4.414, 3);
    expect(finder.find(at(0, 0), at(3, 0), { size: 2 }).cost).toBe(9);
    expect(finder.find(at(0, 0), at(0, 0), { size: 6 })).toMatchObject(UNREACHABLE);
  });

  test("reads a point as the cell that holds it", () => {
    const finder = new Pathfinder(new Grid(100, 1));
    expect(finder.find(at(0.5, 0.5), at(99.9, 0)).waypoints).toEqual([at(0, 0), at(99, 0)]);
    expect(finder.find(at(0, 0), at(100, 0))).toMatchObject(UNREACHABLE);
    expect(finder.find(at(-0.5, 0), at(5, 0))).toMatchObject(UNREACHABLE);
  });

  test("expands nothing for a goal behind a wall", () => {
    const grid = new Grid(200, 200);
    grid.edit({ x: 100, y: 0, height: 200, blocked: true });
    expect(new Pathfinder(grid).find(at(0, 0), at(199, 199))).toEqual({ ...UNREACHABLE, expanded: 0 });
  });

  test("refuses a path that costs more than it can count, and then goes on working", () => {
    const winding = (x: number, y: number) => y % 2 === 1 && x !== (y % 4 === 1 ? 1199 : 0);
    const finder = new Pathfinder(
      Grid.from(1200, 1001, (x, y) => ({ blocked: winding(x, y), penalty: 255 })),
    );
    expect(() => finder.find(at(0, 0), at(0, 1000))).toThrow(/costs more than the limit of 15339168/);
    expect(finder.find(at(0, 0), at(2, 0)).cost).toBe(53);
  });
});

describe("the other queries", () => {
  test("reachable lists exactly the cells within the budget, cheapest first", () => {
    expect(finderOn(".#./.#./...").reachable(at(0, 0), 3)).toEqual([
      { x: 0, y: 0, cost: 0 },
      { x: 0, y: 1, cost: 1 },
      { x: 0, y: 2, cost: 2 },
      { x: 1, y: 2, cost: 3 },
    ]);
    expect(finderOn("../..").reachable(at(0, 0), Math.SQRT2)).toHaveLength(4);
    expect(finderOn("~.#.").reachable(at(0, 0), Infinity)).toHaveLength(2);
  });

  test("the nearest goal is the cheapest to reach, not the closest", () => {
    const finder = finderOn(".#./.#./...");
    expect(finder.findNearest(at(0, 0), [at(2, 0), at(1, 2)])).toMatchObject({ goalIndex: 1, cost: 3 });
    expect(finder.findNearest(at(0, 0), [at(2, 0), at(0, 0)])).toMatchObject({ goalIndex: 1, cost: 0 });
    expect(finder.findNearest(at(0, 0), [])).toMatchObject({ ...UNREACHABLE, goalIndex: -1 });
  });

  test("a line of sight is cut by any wall that it touches, the same from either end", () => {
    const touches = (wall: { x: number; y: number }, from: typeof wall, to: typeof wall) => {
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      const between = (wall.x - from.x) * (wall.x - to.x) <= 0 && (wall.y - from.y) * (wall.y - to.y) <= 0;
      return (
        between &&
        2 * Math.abs((wall.x - from.x) * dy - (wall.y - from.y) * dx) <= Math.abs(dx) + Math.abs(dy)
      );
    };
    const grid = new Grid(7, 7);
    grid.edit({ x: 3, y: 2, blocked: true });
    const finder = new Pathfinder(grid);
    const cells = Array.from({ length: 49 }, (_, cell) => at(cell % 7, Math.floor(cell / 7)));
    for (const from of cells) {
      expect(cells.map((to) => finder.lineOfSight(from, to))).toEqual(
        cells.map((to) => !touches(at(3, 2), from, to)),
      );
    }
    expect(finder.lineOfSight(at(0, 0), at(7, 0))).toBe(false);
  });

  test("a distance field keeps its answers after an edit", () => {
    const { grid, start, goal } = draw("S...G");
    const field = new Pathfinder(grid).distanceField(goal);
    grid.edit({ x: 2, y: 0, blocked: true });
    expect([field.costAt(0, 0), field.costAt(5, 0)]).toEqual([4, Infinity]);
    expect(field.pathFrom(start).waypoints).toEqual([start, goal]);
  });
});

test("a bad argument is an error that names it", () => {
  const finder = finderOn("...");
  const here = at(0, 0);
  expect(() => finder.find(at(Number.NaN, 0), here)).toThrow(/start\.x/);
  expect(() => finder.find(here, at(0, 2e6))).toThrow(/goal\.y/);
  expect(() => finder.find(here, here, { size: 1.5 })).toThrow(/size/);
  expect(() => finder.find(here, here, { range: -1 })).toThrow(/range/);
  expect(() => finder.findNearest(here, [here, at(0, Number.NaN)])).toThrow(/goals\[1\]\.y/);
  expect(() => finder.reachable(here, Number.NaN)).toThrow(/budget/);
  expect(() => new Pathfinder({ grid: finder.grid } as never)).toThrow(/must be a Grid/);
});
