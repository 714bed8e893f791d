import { describe, expect, test } from "vitest";
import {
  cellsOf,
  having,
  load,
  objectLayer,
  points,
  tiled,
  tileLayer,
  tileset,
  tmx,
  walls,
} from "./support.js";

const box = (x: number, fields = {}) => ({ x, y: 0, width: 10, height: 10, ...fields });
/** Three cells in a row, the first of them a wall. */
const besideWalls = (layers: object[], fields = {}) =>
  tiled(3, 1, [tileLayer("walls", [9, 0, 0]), ...layers], fields);
const read = async (level: object, options = {}, files = {}) => {
  const map = await load({ "maps/level.tmj": level, ...files }, options);
  return [walls(map), ...map.warnings];
};

describe("likely walls", () => {
  test.each([
    "Collision Layer",
    "house-collisions",
    "ObjectsOnCollide",
    "colliders2",
    "COLLISIONMAP",
    "non-player collisions",
  ])("a layer named %j blocks", async (name) => {
    expect(await read(besideWalls([tileLayer(name, [0, 1, 0])]))).toEqual(["##."]);
    expect(await read(besideWalls([objectLayer(name, [box(20)])]))).toEqual(["#.#"]);
  });

  test.each([{ class: "collision" }, { type: "Collider" }, { name: "Wall 3" }, { type: "solid" }])(
    "an object with %j blocks",
    async (fields) => {
      expect(await read(besideWalls([objectLayer("Things", [box(10, fields)])]))).toEqual(["##."]);
    },
  );

  test.each([
    "Wall",
    "castle_walls",
    "Fences",
    "Collision triggers",
    "not walkable",
    "NoGo",
    "HitBoxes",
    "Physics",
  ])("a layer named %j gives a warning with the flag that settles it", async (name) => {
    const level = besideWalls([tileLayer(name, [0, 1, 0])]);
    expect(await read(level)).toEqual(["#..", expect.stringContaining(`--collision-layer "${name}"`)]);
    expect(await read(level, { collisionLayers: [name] })).toEqual(["##."]);
    expect(await read(level, { ignoreLayers: [name] })).toEqual(["#.."]);
  });

  test.each([
    [{ type: "SecretWall" }, "--collision-name", "SecretWall", "collisionNames"],
    [having({ isSolid: true }), "--collision-property", "isSolid", "collisionProperties"],
    [having({ canWalk: false }), "--walkable-property", "canWalk", "walkableProperties"],
  ])("so does a tile or an object with %j", async (fields, flag, name, option) => {
    for (const level of [
      besideWalls([objectLayer("Things", [box(10, fields)])]),
      besideWalls([tileLayer("Ground", [0, 1, 0])], { tilesets: [tileset([fields])] }),
    ]) {
      expect(await read(level)).toEqual(["#..", expect.stringContaining(`${flag} "${name}"`)]);
      expect(await read(level, { [option]: [name] })).toEqual(["##."]);
    }
  });

  test.each([
    ["its cells are blocked anyway", tileLayer("Wall tops", [1, 0, 0])],
    ["its name denies it", tileLayer("NoCollision", [1, 1, 1])],
    ["a property denies it", tileLayer("Collision", [1, 1, 1], having({ collides: false }))],
  ])("a layer adds no wall and no warning if %s", async (_, layer) => {
    expect(await read(besideWalls([layer]))).toEqual(["#.."]);
  });

  test("a wall with no area, or off the map, is named", async () => {
    const objects = [box(10, { name: "flat", height: 0 }), box(50, { name: "far" })];
    expect(await read(besideWalls([objectLayer("Collision", objects)]))).toEqual([
      "#..",
      expect.stringContaining('no area, which blocks nothing: object "flat"'),
      expect.stringContaining('outside the map: object "far"'),
    ]);
  });
});

describe("inherited properties", () => {
  const project = {
    "game.tiled-project": {
      propertyTypes: [
        { name: "Crate", type: "class", members: [{ name: "collides", type: "bool", value: true }] },
        { name: "Prop", type: "class", members: [{ name: "body", propertyType: "Crate", value: {} }] },
        { name: "Plain", type: "class", members: [{ name: "solid", type: "bool", value: false }] },
        { name: "Kind", type: "enum", values: ["a"] },
      ],
    },
  };
  const body = (value: object) => ({
    properties: [{ name: "body", type: "class", propertytype: "Crate", value }],
  });

  test.each([
    [{ type: "Crate" }, "##."],
    [{ class: "Prop" }, "##."],
    [body({}), "##."],
    [body({ collides: false }), "#.."],
    [{ type: "Crate", ...having({ collides: false }) }, "#.."],
  ])("the project's class defaults apply to a tile or an object with %j", async (fields, picture) => {
    const tiles = besideWalls([tileLayer("Ground", [0, 1, 0])], { tilesets: [tileset([fields])] });
    expect(await read(tiles, {}, project)).toEqual([picture]);
    expect(await read(besideWalls([objectLayer("Things", [box(10, fields)])]), {}, project)).toEqual([
      picture,
    ]);
  });

  test("a default of false opens nothing that a layer or a shape blocks", async () => {
    const tilesets = [tileset([{ type: "Plain", objectgroup: { objects: [box(0)] } }])];
    const tiles = besideWalls([tileLayer("Ground", [0, 1, 0])], { tilesets });
    expect(await read(tiles, {}, project)).toEqual(["##."]);
    const objects = besideWalls([objectLayer("Collision", [box(10, { type: "Plain" })])]);
    expect(await read(objects, {}, project)).toEqual(["##."]);
  });

  test("they apply to a layer, and a damaged project file is named", async () => {
    const level = besideWalls([tileLayer("Cargo", [0, 1, 0], { class: "Crate" })]);
    expect(await read(level, {}, project)).toEqual(["##."]);
    expect(await read(level, {}, { "game.tiled-project": "{" })).toEqual([
      "#..",
      expect.stringMatching(/game.tiled-project.*cut off/),
      expect.stringContaining('the class "Crate"'),
    ]);
  });

  test("a tile takes its tileset's, unless it has its own", async () => {
    const collides = (value: boolean) =>
      `<properties><property name="collides" value="${value}"/></properties>`;
    const body = `<tileset firstgid="1">${collides(true)}<tile id="1">${collides(false)}</tile></tileset>
      <layer name="Ground"><data encoding="csv">1,2,0</data></layer>`;
    expect(walls(await load({ level: tmx(3, 1, body) }))).toBe("#..");
  });

  test("ge_cost is the cost of the whole step", async () => {
    const tilesets = [tileset([1, 2.5, 99].map((cost) => having({ ge_cost: cost })))];
    const { grid, warnings } = await load({
      level: besideWalls([tileLayer("Ground", [1, 2, 3])], { tilesets }),
    });
    expect(cellsOf(grid, (x, y) => grid.penaltyAt(x, y))).toEqual([[0, 15, 255]]);
    expect(warnings).toEqual(['"ge_cost" is "99", which is read as 26.5']);
  });
});

describe("what says that it does not block", () => {
  const withTile = (tile: object) =>
    read(besideWalls([tileLayer("Ground", [0, 1, 0])], { tilesets: [tileset([tile])] }));

  test("an object on a collision layer", async () => {
    const objects = [box(10, having({ collides: false })), box(20)];
    expect(await read(besideWalls([objectLayer("Collision", objects)]))).toEqual(["#.#"]);
  });

  test("a tile's collision shape, or with a warning the tile itself", async () => {
    expect(await withTile({ objectgroup: { objects: [box(0, having({ collides: false }))] } })).toEqual([
      "#..",
    ]);
    expect(await withTile({ objectgroup: { objects: [box(0)] }, ...having({ collides: false }) })).toEqual([
      "#..",
      expect.stringContaining('tile 0 of tileset "set" has a collision shape'),
    ]);
  });

  test.each(["onBreak", "when_closed", "brokenState"])("a nested %s.solid", async (name) => {
    expect(await withTile(having({ [name]: { solid: true } }))).toEqual(["#.."]);
  });
});

describe("where things are drawn", () => {
  test.each([
    [{ width: 16.25, height: 16 }, "#.."],
    [{ x: 31.5, width: 16.5, height: 16 }, "..#"],
    [{ width: 16.25, height: 16.25, ellipse: true }, "#.."],
    [{ polygon: points([0, 0], [16.5, 0], [15.8, 16], [0, 16]) }, "#.."],
    [{ y: 8, polyline: points([0, 0], [16.25, 0]) }, "#.."],
    [{ gid: 1, y: 16, width: 16.25, height: 16 }, "#.."],
    [{ width: 20, height: 16 }, "##."],
    [{ x: 16, width: 1, height: 16 }, ".#."],
    [{ x: 16, width: 1, height: 1 }, ".#."],
  ])("a sliver closes no door, and a thin wall stays: %j", async (object, picture) => {
    const level = tiled(3, 1, [objectLayer("Collision", [object])], { tilewidth: 16, tileheight: 16 });
    expect((await read(level))[0]).toBe(picture);
  });

  test("a tileset's offset moves tiles of the grid's size", async () => {
    const tilesets = [tileset({}, { tileoffset: { x: 10, y: -10 } })];
    expect(await read(tiled(2, 2, [tileLayer("Walls", [0, 0, 1, 0])], { tilesets }))).toEqual([".#/.."]);
  });

  test("objects outside an infinite map's chunks are named, and the grid stays that of the chunks", async () => {
    const chunks = [{ x: -2, y: 0, width: 2, height: 1, data: [1, 0] }];
    const layers = [
      tileLayer("Walls", undefined, { chunks }),
      objectLayer("Collision", [box(-20, { name: "inside" }), box(40, { name: "far" }), box(-25, { id: 7 })]),
    ];
    const map = await load({ level: tiled(9, 9, layers, { infinite: true }) });
    expect([walls(map), map.origin, map.warnings]).toEqual([
      "#.",
      { x: -2, y: 0 },
      [expect.stringMatching(/outside the map's chunks.*: object "far", object 7$/)],
    ]);
  });
});

describe("spawn points", () => {
  const spawnsOf = async (layer: object) =>
    (await load({ level: tiled(3, 1, [layer, tileLayer("Walls", [0, 9, 0])]) })).spawns;

  test("an area whose centre is a wall gives its nearest open cell", async () => {
    expect(await spawnsOf(objectLayer("Things", [box(4, { name: "spawn", width: 26 })]))).toEqual([
      { x: 2.5, y: 0.5, name: "spawn" },
    ]);
  });

  test("each tile of a layer named for them is one", async () => {
    expect(await spawnsOf(tileLayer("spawners", [1, 0, 2]))).toEqual([
      { x: 0.5, y: 0.5 },
      { x: 2.5, y: 0.5 },
    ]);
    expect(
      await spawnsOf({ type: "group", name: "Spawn town", layers: [tileLayer("A", [1, 1, 1])] }),
    ).toEqual([]);
  });

  test.each(["no_spawn_zone", "enemy_despawn", "NoSpawn", "nospawn", "SpawnBlocker"])(
    "%s is none",
    async (name) => {
      expect(await spawnsOf(objectLayer("Spawns", [box(0, { name })]))).toEqual([]);
    },
  );
});
