import { expect, test } from "vitest";
import { Grid, Pathfinder } from "../../server/browser.js";

const at = (x: number, y: number) => ({ x, y });

test("a side holds one fence, which is listed, copied and removed", () => {
  const grid = new Grid(3, 3);
  grid.fence(at(1, 1), at(0, 1));
  grid.fence(at(1.5, 2.5), at(1, 1), { oneWay: true, transparent: true });
  const fences = [
    { from: at(0, 1), to: at(1, 1), oneWay: false, transparent: false },
    { from: at(1, 2), to: at(1, 1), oneWay: true, transparent: true },
  ];
  const [copy, { version }] = [grid.clone(), grid];
  grid.fence(at(0, 1), at(1, 1));
  expect([grid.fences(), grid.version]).toEqual([fences, version]);
  grid.fence(at(1, 1), at(1, 2), { oneWay: true });
  expect(grid.fences()[1]).toEqual({ from: at(1, 1), to: at(1, 2), oneWay: true, transparent: false });
  expect([grid.unfence(at(1, 2), at(1, 1)), grid.unfence(at(1, 2), at(1, 1))]).toEqual([true, false]);
  expect([grid.fences(), copy.fences()]).toEqual([fences.slice(0, 1), fences]);
});

test.each([
  [at(0, 0), at(1, 1), {}, "share a side"],
  [at(0, 0), at(0, 0), {}, "share a side"],
  [at(0, 0), at(-1, 0), {}, "outside the 3×3 grid"],
  [at(0, 0), { x: 1 }, {}, "the fence's to"],
  [at(0, 0), at(1, 0), { oneWay: "yes" }, "oneWay"],
  [at(0, 0), at(1, 0), true, "options"],
])("a fence from %j to %j with %j is refused", (from, to, options, message) => {
  const grid = new Grid(3, 3);
  expect(() => grid.fence(from, to as never, options as never)).toThrow(message);
  expect([grid.fences(), grid.version]).toEqual([[], 0]);
});

test("even a one-way fence takes the diagonals at both of its ends", () => {
  const grid = new Grid(2, 2);
  grid.fence(at(0, 0), at(1, 0), { oneWay: true });
  const finder = new Pathfinder(grid);
  const cost = (from, to) => finder.find(from, to).cost;
  expect([cost(at(0, 0), at(1, 0)), cost(at(1, 0), at(0, 0)), cost(at(0, 1), at(1, 0))]).toEqual([1, 3, 2]);
});

test("a wide square crosses a one-way fence forwards only, and a gap only if it fits", () => {
  const grid = new Grid(6, 8);
  for (let x = 0; x < 6; x++) grid.fence(at(x, 3), at(x, 4), { oneWay: true });
  const finder = new Pathfinder(grid);
  const statuses = () =>
    [finder.find(at(0, 0), at(0, 5), { size: 3 }), finder.find(at(0, 5), at(0, 0), { size: 3 })].map(
      ({ status }) => status,
    );
  for (const x of [2, 3]) grid.unfence(at(x, 3), at(x, 4));
  expect(statuses()).toEqual(["found", "unreachable"]);
  grid.unfence(at(4, 3), at(4, 4));
  expect(statuses()).toEqual(["found", "found"]);
});

test("a fence hides, even at its end, unless it is transparent", () => {
  const grid = new Grid(4, 4);
  const finder = new Pathfinder(grid);
  const lines = [
    [at(1, 1), at(2, 1)],
    [at(3, 1), at(0, 1)],
    [at(1, 2), at(2, 1)],
    [at(0, 0), at(3, 3)],
    [at(0, 2), at(3, 2)],
  ];
  const sights = () => lines.map(([from, to]) => finder.lineOfSight(from, to));
  grid.fence(at(1, 1), at(2, 1), { oneWay: true });
  expect(sights()).toEqual([false, false, false, false, true]);
  grid.fence(at(1, 1), at(2, 1), { transparent: true });
  expect(sights()).not.toContain(false);
});
