import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { describe, expect, onTestFinished, test } from "vitest";
import { Grid, loadMap, World } from "../../server/index.js";
import { documentsOf, fileOf } from "./documents.js";

const draw = (...rows: string[]) => Grid.fromArray(rows.map((row) => [...row].map((cell) => cell === "#")));
const drawn = ({ grid }: World) =>
  Array.from({ length: grid.height }, (_, y) =>
    Array.from({ length: grid.width }, (_, x) => (grid.isBlocked(x, y) ? "#" : ".")).join(""),
  );
const onto = (world: World, level: Grid) => World.restore(world.save(), { level });
const play = (world: World, ticks = 200) => Array.from({ length: ticks }, () => world.step()).flat();
const withoutLevel = (world: World) => fileOf("save", documentsOf("save", world.save()).slice(0, 3));

test("on the level that it has, a world goes on exactly, and the level itself is left alone", () => {
  const level = draw("......", "..#...", "......");
  const world = new World(level.clone());
  world.move([world.spawn({ x: 0.5, y: 1.5 })], { x: 5.5, y: 1.5 });
  world.grid.edit({ x: 3, y: 0, blocked: true });
  play(world, 5);
  const again = onto(world, level);
  expect([play(again), again.hash()]).toEqual([play(world), world.hash()]);
  // So it shares the level's search tables, however often it is opened.
  expect([level.version, again.grid.origin === level]).toEqual([0, true]);
});

test("the world wins a field that both changed, and the level the cell's other fields", () => {
  const world = new World(new Grid(3, 1));
  world.grid.edit({ x: 0, y: 0, terrain: "road" });
  world.grid.edit({ x: 1, y: 0, blocked: true });
  world.grid.edit({ x: 1, y: 0, blocked: false });
  const swamp = { terrain: "swamp", penalty: 9 };
  const { grid } = onto(world, Grid.fromArray([[swamp, 1, 0]]));
  expect([grid.terrainAt(0, 0), grid.penaltyAt(0, 0), grid.isBlocked(1, 0)]).toEqual(["road", 9, true]);
});

test("a background save knows its level as of the moment when it began", async () => {
  const world = new World(draw("#..", "#.."));
  const saving = world.saveInBackground();
  world.grid.edit({ x: 0, y: 0, width: 3, height: 2, blocked: true });
  expect(drawn(World.restore(await saving, { level: draw(".#.", "...") }))).toEqual([".#.", "..."]);
});

test("demolishing gives back the new level's ground, also after further saves and patches", () => {
  const world = new World(draw("#...", "...."));
  world.grid.edit({ x: 0, y: 0, blocked: false });
  const { id } = world.place({ x: 0, y: 0, width: 3, height: 2 });
  const first = World.restore(onto(world, draw("##..", "..#.")).save());
  const second = onto(first, draw("#...", ".##."));
  expect([drawn(first), drawn(second)]).toEqual(Array(2).fill(["###.", "###."]));
  for (const each of [first, second]) each.demolish(id!);
  expect([drawn(first), drawn(second)]).toEqual([
    [".#..", "..#."],
    ["....", ".##."],
  ]);
});

describe.each([
  ["of the same size", ""],
  ["of another size", "."],
])("on a level %s", (_, more) => {
  const wider = (...rows: string[]) => draw(...rows.map((row) => row + more));

  test("a unit in a new wall is set beside it, on its own side of the old ones", () => {
    const world = new World(draw(...Array(6).fill("......#.....")));
    const id = world.spawn({ x: 5.5, y: 2.5 });
    const { x } = onto(world, wider(...Array(6).fill("...####....."))).unit(id);
    expect(x).toBeGreaterThan(2);
    expect(x).toBeLessThan(2.61);
  });

  test("a walker goes round a new wall, and not the wrong way through a link that is now one-way", () => {
    const level = draw("....#....", "....#....", "....#....");
    level.link({ x: 3, y: 0 }, { x: 5, y: 0 });
    const world = new World(level);
    const unit = world.spawn({ x: 0.5, y: 0.5 });
    const order = world.move([unit], { x: 8.5, y: 0.5 });
    play(world, 2);
    const next = wider("..#.#....", "..#.#....", ".........");
    next.link({ x: 5, y: 0 }, { x: 3, y: 0 }, { oneWay: true });
    const again = onto(world, next);
    expect(again.grid.links()).toMatchObject([{ id: 1, oneWay: true }]);
    const outcomes = [];
    while (outcomes.length === 0 && again.tick < 200) {
      outcomes.push(...again.step());
      expect(again.crossed).toEqual([]);
    }
    expect(outcomes).toEqual([{ unit, order, outcome: "arrived" }]);
  });

  test("a tile-locked unit that was stopped between two cells comes to rest on a centre", () => {
    const world = new World(draw("......"), { tileLocked: true });
    const id = world.spawn({ x: 0.5, y: 0.5 });
    world.move([id], { x: 4.5, y: 0.5 });
    play(world, 3);
    world.stop([id]);
    expect(world.unit(id).x % 1).not.toBe(0.5);
    const again = onto(world, wider(".....#"));
    play(again, 10);
    expect(again.unit(id).x % 1).toBe(0.5);
  });
});

test("when a map file's origin moves, everything keeps its place in the editor", async () => {
  const folder = mkdtempSync(`${tmpdir()}/gridmarch-patch-`);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  async function infiniteMap(...corners: number[]) {
    const chunks = corners.map((x) => ({ x, y: 0, width: 16, height: 16, data: Array(256).fill(1) }));
    const map = { type: "map", orientation: "orthogonal", infinite: true, tilewidth: 16, tileheight: 16 };
    const layers = [{ type: "tilelayer", name: "Ground", chunks }];
    const tilesets = [{ firstgid: 1, name: "tiles", tilecount: 1, tilewidth: 16, tileheight: 16 }];
    writeFileSync(`${folder}/map.tmj`, JSON.stringify({ ...map, width: 16, height: 16, layers, tilesets }));
    return (await loadMap(`${folder}/map.tmj`)).grid;
  }
  const world = new World(await infiniteMap(0));
  const unit = world.spawn({ x: 1.5, y: 1.5 });
  world.move([unit], { x: 9.5, y: 1.5 });
  world.place({ x: 4, y: 8 });
  world.grid.link({ x: 2, y: 12 }, { x: 9, y: 12 });
  const again = onto(world, await infiniteMap(-16, 0));
  play(again);
  expect(again.unit(unit)).toMatchObject({ x: 25.5, y: 1.5 });
  expect([again.structures()[0].x, again.grid.links()[0].from.x]).toEqual([20, 18]);
  expect(onto(again, await infiniteMap(0)).unit(unit).x).toBe(9.5);
});

test.each([
  ["unit 1 at 7,1", (world) => world.spawn({ x: 7.5, y: 1.5 })],
  ["structure 1 at 4,0", (world) => world.place({ x: 4, y: 0, width: 3 })],
  ["link 1 at 7,2", (world) => world.grid.link({ x: 0, y: 0 }, { x: 7, y: 2 })],
  ["an edit at 6,3", (world) => world.grid.edit({ x: 6, y: 3, penalty: 5 })],
])("a level that is too small for %s is refused by name", (what, add) => {
  const world = new World(Grid.from(8, 4, (x, y) => x === 7 && y === 0));
  expect(onto(world, new Grid(6, 4)).grid.width).toBe(6);
  add(world);
  expect(() => onto(world, new Grid(6, 4))).toThrow(`the level, of 6×4 cells, is too small for ${what}`);
});

test("other directions, a level that is no grid and bad classes are named, and are not called damage", () => {
  const bytes = new World(new Grid(4, 4)).save();
  const level = new Grid(4, 4, { directions: 4 });
  expect(() => World.restore(bytes, { level })).toThrow(/^the saved world has directions: 8/);
  expect(() => World.restore(bytes, { level: "map.tmj" as never })).toThrow("level must be a Grid");
  expect(() => World.restore(bytes, { classes: { boat: { ground: 3 as never } } })).toThrow(/^classes.boat/);
});

test("new classes apply to the units that there are, and one that is in use cannot go", () => {
  const level = Grid.from(8, 3, (x) => ({ terrain: x > 2 && x < 6 ? "water" : "ground" }));
  const world = new World(level, { classes: { walker: {} } });
  const [wet, dry] = [3.5, 0.5].map((x) => world.spawn({ x, y: 1.5, movementClass: "walker" }));
  world.move([dry], { x: 7.5, y: 1.5 });
  world.step();
  const again = World.restore(world.save(), { classes: { walker: { water: "forbidden" } } });
  expect(again.unit(wet).x).toBeLessThan(3);
  expect(play(again)).toMatchObject([{ unit: dry, outcome: "partial" }]);
  expect(() => World.restore(world.save(), { classes: {} })).toThrow(
    /^unit 1 has the movementClass "walker"/,
  );
});

describe("a save that does not know its level", () => {
  test("keeps its grid and links, and later patches apply", () => {
    const world = new World(draw("#....", "....."));
    world.grid.link({ x: 1, y: 0 }, { x: 4, y: 0 });
    const present = draw(".#...", ".....");
    present.link({ x: 1, y: 1 }, { x: 4, y: 1 });
    const first = World.restore(World.restore(withoutLevel(world)).save(), { level: present });
    expect([drawn(first), first.grid.links()]).toEqual([drawn(world), world.grid.links()]);
    present.edit({ x: 3, y: 1, blocked: true });
    const second = onto(first, present);
    expect([drawn(second), second.grid.links()]).toEqual([["#....", "...#."], world.grid.links()]);
  });

  test.each([["#"], ["#..."]])("keeps its size for as long as the level stays %s", (row) => {
    const first = World.restore(withoutLevel(new World(draw(".#"))), { level: draw(row) });
    expect([drawn(first), drawn(onto(first, draw(row)))]).toEqual([[".#"], [".#"]]);
    expect(drawn(onto(first, draw("#..#")))).toEqual([".#.#"]);
  });

  test("keeps the ground beyond a smaller level through later patches", () => {
    const first = World.restore(withoutLevel(new World(draw("...#", "#..."))), { level: draw("..") });
    const second = onto(first, draw(".#"));
    expect([drawn(second), drawn(onto(second, draw("#.")))]).toEqual([
      [".#.#", "#..."],
      ["#..#", "#..."],
    ]);
  });

  test("is what version 1 wrote", () => {
    const bytes = readFileSync(new URL("fixtures/v1.save", import.meta.url));
    const plain = World.restore(bytes);
    expect(World.restore(bytes, { level: new Grid(plain.grid.width, plain.grid.height) }).hash()).toBe(
      plain.hash(),
    );
  });
});
