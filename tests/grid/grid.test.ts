import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Grid, type GridEdit, type Shaping } from "../../server/index.js";

const cellsOf = <T>(grid: Grid, read: (x: number, y: number) => T) =>
  Array.from({ length: grid.height }, (_, y) => Array.from({ length: grid.width }, (_, x) => read(x, y)));

describe("a grid", () => {
  test("takes any point of a cell, and counts the outside as blocked", () => {
    const grid = new Grid(100, 1);
    expect([-0.1, 0, 99.9, 100].map((x) => grid.isBlocked(x, 0))).toEqual([true, false, false, true]);
  });

  test.each([Number.NaN, Number.POSITIVE_INFINITY, 1_000_001, "3", undefined, null])(
    "names a coordinate of %s",
    (y) => {
      expect(() => new Grid(5, 5).isBlocked(0, y as number)).toThrow(/^y must be a number/);
    },
  );

  test.each([0, 1.5, 4097])("refuses a width of %d", (width) => {
    expect(() => new Grid(width, 4096)).toThrow("width must be a whole number from 1 to 4096");
  });

  test("keeps the fields that an edit leaves out, and clips it to the map", () => {
    const grid = new Grid(3, 1);
    grid.edit({ x: 1, y: 0, width: 9, height: 9, penalty: 7, terrain: "mud" });
    grid.edit({ x: 2, y: 0, blocked: true });
    expect(
      cellsOf(grid, (x, y) => [grid.isBlocked(x, y), grid.penaltyAt(x, y), grid.terrainAt(x, y)])[0],
    ).toEqual([
      [false, 0, "ground"],
      [false, 7, "mud"],
      [true, 7, "mud"],
    ]);
  });

  test.each([{ penalty: 256 }, { penalty: 1.5 }, { width: 0 }, { terrain: "" }, { x: 3 }])(
    "is unchanged by the bad edit %o",
    (bad) => {
      const grid = new Grid(3, 3);
      expect(() => grid.edit({ x: 0, y: 0, blocked: true, ...bad })).toThrow(RangeError);
      expect([grid.isBlocked(0, 0), grid.version]).toEqual([false, 0]);
    },
  );

  test("is independent of its clone", () => {
    const grid = Grid.fromArray([[0, 1, { penalty: 3, terrain: "mud" }]]);
    const copy = grid.clone();
    grid.edit({ x: 0, y: 0, width: 3, blocked: false, penalty: 0 });
    expect([copy.isBlocked(1, 0), copy.penaltyAt(2, 0), copy.terrainAt(2, 0)]).toEqual([true, 3, "mud"]);
  });

  test("names the row or cell that an array gets wrong", () => {
    expect(() => Grid.fromArray([[0, 0], [0]])).toThrow("row 1 has 1 cells, but row 0 has 2");
    expect(() => Grid.fromArray([[0, 2]])).toThrow("cell 1,0");
  });

  test("tells a reader that fell far behind that everything changed", () => {
    const grid = new Grid(8, 8);
    for (let count = 0; count < 5000; count++) grid.edit({ x: 1, y: 1, blocked: count % 2 === 0 });
    expect(grid.changesSince(0)).toMatchObject([{ x: 0, y: 0, width: 8, height: 8 }]);
    expect(grid.changesSince(4999)).toMatchObject([{ x: 1, y: 1, width: 1, height: 1 }]);
  });
});

describe("shaping", () => {
  function slowPenalty(plain: Grid, shaping: Required<Shaping>, x: number, y: number) {
    const box = (radius: number, middleX: number, middleY: number) =>
      Array.from({ length: (2 * radius + 1) ** 2 }, (_, index) => [
        Math.max(0, Math.min(plain.width - 1, middleX - radius + (index % (2 * radius + 1)))),
        Math.max(0, Math.min(plain.height - 1, middleY - radius + Math.floor(index / (2 * radius + 1)))),
      ]);
    const values = box(shaping.blur, x, y).map(([column, row]) => {
      const nearWall = box(shaping.wallDistance, column, row).some(([i, j]) => plain.isBlocked(i, j));
      const terrain = shaping.terrainPenalties[plain.terrainAt(column, row)] ?? 0;
      return Math.min(255, plain.penaltyAt(column, row) + terrain + (nearWall ? shaping.wallPenalty : 0));
    });
    return Math.round(values.reduce((sum, value) => sum + value) / values.length);
  }

  test("matches its definition cell by cell, before and after edits", () => {
    const edit: fc.Arbitrary<GridEdit> = fc.record(
      {
        x: fc.nat(13),
        y: fc.nat(8),
        width: fc.integer({ min: 1, max: 4 }),
        blocked: fc.boolean(),
        penalty: fc.nat(255),
        terrain: fc.constantFrom("ground", "mud"),
      },
      { requiredKeys: ["x", "y"] },
    );
    const shapings = fc.record({
      terrainPenalties: fc.record({ mud: fc.nat(99) }),
      wallPenalty: fc.nat(40),
      wallDistance: fc.nat(2),
      blur: fc.nat(3),
    });
    fc.assert(
      fc.property(fc.array(edit), shapings, fc.array(edit), (before, shaping, after) => {
        const plain = new Grid(14, 9);
        for (const change of before) plain.edit(change);
        const original = plain.clone();
        original.shape(shaping);
        const shaped = original.clone();
        for (const change of after) for (const grid of [plain, shaped]) grid.edit(change);
        expect(cellsOf(shaped, (x, y) => shaped.penaltyAt(x, y))).toEqual(
          cellsOf(plain, (x, y) => slowPenalty(plain, shaping, x, y)),
        );
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});
