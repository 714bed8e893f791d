import { describe, expect, test } from "vitest";
import { CLOSED, LINKED, OPENED } from "../../server/grid/change-log.js";
import { ClassGrid } from "../../server/grid/class-grid.js";
import { fittingGrid } from "../../server/grid/clearance.js";
import { Grid } from "../../server/grid/grid.js";
import { MAX_LINKS } from "../../server/grid/links.js";
import { regionsOf } from "../../server/grid/regions.js";
import { STEP_X, STEP_Y } from "../../server/grid/steps.js";
import { fits, randomScene } from "../search/reference.js";

const at = (x: number, y = 0) => ({ x, y });
const threeRooms = () => Grid.fromArray([[0, 0, 1, 0, 0, 1, 0]]);

describe("a link", () => {
  test("has defaults, is listed as a copy, and is logged at both ends", () => {
    const grid = threeRooms();
    const id = grid.link(at(0.7), at(3));
    grid.links()[0].from.x = 1;
    expect(grid.links()).toEqual([{ id, from: at(0), to: at(3), cost: 1, oneWay: false, durationMs: 0 }]);
    expect([grid.unlink(id), grid.unlink(id), grid.links()]).toEqual([true, false, []]);
    expect(grid.changesSince(0).map(({ x, effects }) => [x, effects])).toEqual([
      [0, OPENED | LINKED],
      [3, OPENED | LINKED],
      [0, CLOSED | LINKED],
      [3, CLOSED | LINKED],
    ]);
    expect(grid.clone().link(at(0), at(1))).toBe(id + 1);
    expect(() => grid.unlink(9)).toThrow("no link 9");
  });

  test.each([
    [at(7), {}, "to, 7,0, lies outside the 7×1 grid"],
    [at(0), {}, "same cell"],
    [undefined, {}, "to.x"],
    [at(1), { cost: -1 }, "cost"],
    [at(1), { oneWay: 1 }, "oneWay"],
    [at(1), { durationMs: Number.NaN }, "durationMs"],
    [at(1), { classes: "boat" }, "classes"],
    [at(1), 3, "options"],
  ])("to %o with %o is refused by name", (to, options, message) => {
    const grid = threeRooms();
    expect(() => grid.link(at(0), to, options)).toThrow(message);
    expect([grid.version, grid.links()]).toEqual([0, []]);
  });

  test("past the limit is refused", () => {
    const grid = threeRooms();
    for (let count = 0; count < MAX_LINKS; count++) grid.link(at(0), at(3));
    expect(() => grid.link(at(0), at(3))).toThrow(`at most ${MAX_LINKS} links`);
  });

  test("joins regions in its direction, while both ends are open", () => {
    const grid = threeRooms();
    grid.link(at(1), at(3));
    grid.link(at(4), at(6), { oneWay: true });
    grid.link(at(6), at(0), { classes: ["goat"] });
    const reach = (on = grid) => [regionsOf(on).canReach(0, 6), regionsOf(on).canReach(6, 0)];
    expect(reach()).toEqual([true, false]);
    const goats = new ClassGrid(grid, { name: "goat", ruleFor: () => ({ cost: 0, forbidden: false }) });
    expect(reach(goats.grid)).toEqual([true, true]);
    expect(regionsOf(grid).whileBlocked({ ...at(3), width: 1, height: 1 }, reach)).toEqual([false, false]);
    expect(reach()).toEqual([true, false]);
    grid.edit({ ...at(1), blocked: true });
    expect(reach()).toEqual([false, false]);
  });
});

test("directions are 4 or 8, and a clone keeps them", () => {
  expect(
    [new Grid(1, 1), Grid.fromArray([[0]], { directions: 4 }).clone()].map((grid) => grid.directions),
  ).toEqual([8, 4]);
  expect(() => new Grid(1, 1, { directions: 6 })).toThrow("directions must be 4 or 8, not 6");
});

test("a grid comes back from its data, and follows from there by its journal", () => {
  const { grid, edit, point } = randomScene(5, "patched");
  grid.edit({ ...point(), terrain: "mud" });
  grid.shape({ terrainPenalties: { mud: 9 }, wallPenalty: 4, blur: 1 });
  grid.unlink(grid.link(at(0), at(1)));
  grid.link(at(0), at(2), { classes: ["goat"] });
  const copy = Grid.fromData(structuredClone(grid.toData()));
  grid.journal = (command) => copy.apply(JSON.parse(JSON.stringify(command)));
  for (let count = 0; count < 9; count++) edit();
  grid.link(at(1), at(2), { oneWay: true });
  grid.unlink(2);
  grid.shape({ blur: 2 });
  expect([copy.toData(), copy.penalty, copy.steps]).toEqual([grid.toData(), grid.penalty, grid.steps]);

  const data = grid.toData();
  expect(() => Grid.fromData({ ...data, cells: data.cells.subarray(1) })).toThrow("cells");
  expect(() => Grid.fromData({ ...data, kinds: ["ground"] })).toThrow("not a valid one");
  expect(() => Grid.fromData({ ...data, nextLinkId: 1 })).toThrow("nextLinkId");
});

describe("the grids derived from a clone", () => {
  const ruleFor = (kind: string) => ({ cost: kind === "mud" ? 200 : 0, forbidden: kind === "water" });

  test("match their definitions through edits to the clone and to its origin", () => {
    for (let seed = 0; seed < 30; seed++) {
      const { grid: map, point, below, edit } = randomScene(seed, "patched");
      const room = map.clone();
      const rect = () => ({ ...point(), width: 1 + below(6), height: 1 + below(6) });
      const change = () =>
        room.edit({ ...rect(), blocked: below(3) === 0, terrain: ["mud", "water"][below(2)] });
      if (seed % 2) change();
      if (seed % 5 === 0) edit();
      const view = new ClassGrid(room, { ruleFor });
      const size = 2 + (seed % 6);
      for (let round = 0; round < 3; round++, change()) {
        const gate = rect();
        view.setOpened([gate]);
        const inGate = (x, y) =>
          x >= gate.x && y >= gate.y && x < gate.x + gate.width && y < gate.y + gate.height;
        const expected = Grid.from(room.width, room.height, (x, y) => ({
          blocked: (room.isBlocked(x, y) && !inGate(x, y)) || ruleFor(room.terrainAt(x, y)).forbidden,
          penalty: Math.min(255, room.penaltyAt(x, y) + ruleFor(room.terrainAt(x, y)).cost),
        }));
        const places = [...room.steps.keys()].map((cell) => [
          cell % room.width,
          Math.floor(cell / room.width),
        ]);
        const isOpen = (x, y) => !expected.isBlocked(x, y);
        const stepsAt = ([x, y]) =>
          STEP_X.reduce((mask, dx, turn) => {
            const dy = STEP_Y[turn];
            return (
              mask |
              (+(isOpen(x, y) && isOpen(x + dx, y + dy) && isOpen(x + dx, y) && isOpen(x, y + dy)) << turn)
            );
          }, 0);
        expect(view.grid.penalty.join()).toBe(expected.penalty.join());
        expect(view.grid.steps.join()).toBe(places.map(stepsAt).join());
        expect(fittingGrid(view.grid, size).blocked.join()).toBe(
          places.map(([x, y]) => +!fits(expected, x, y, size)).join(),
        );
        const labels = (grid) => places.map((_, cell) => regionsOf(grid).labelAt(cell)).join();
        expect(labels(view.grid)).toBe(labels(expected));
      }
    }
  });

  test("are known to be equal in two rooms, which lets workers share their tables", () => {
    const map = Grid.fromArray([[0, { terrain: "mud" }]]);
    const [first, second] = [map.clone(), map.clone()].map((room) => new ClassGrid(room, { ruleFor }).grid);
    const other = new ClassGrid(map.clone(), { ruleFor: () => ({ cost: 1, forbidden: false }) }).grid;
    expect([second.contentId, other.contentId].map((id) => id === first.contentId)).toEqual([true, false]);
  });
});
