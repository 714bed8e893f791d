import { describe, expect, test } from "vitest";
import {
  load,
  objectLayer,
  points,
  problem,
  properties,
  tiled,
  tileLayer,
  tileset,
  tmx,
  walls,
} from "./support.js";

const onCollisionLayer = async (object: object, fields = {}) =>
  walls(await load({ level: tiled(4, 4, [objectLayer("Collision", [object])], fields) }));
const NOTHING = "..../..../..../....";

test.each([
  [
    "a rectangle that only touches its neighbours",
    { x: 10, y: 10, width: 20, height: 10 },
    "..../.##./..../....",
  ],
  ["a rectangle that just overlaps them", { x: 9.9, y: 10, width: 20.2, height: 0.1 }, "..../####/..../...."],
  [
    "a rectangle turned a quarter",
    { x: 20, y: 10, width: 20, height: 10, rotation: 90 },
    "..../.#../.#../....",
  ],
  ["a rectangle partly off the map", { x: -500, y: 30, width: 520, height: 1e8 }, "..../..../..../##.."],
  [
    "a circle that only touches its neighbours",
    { x: 10, y: 10, width: 20, height: 20, ellipse: true },
    "..../.##./.##./....",
  ],
  [
    "a circle that misses the corners",
    { x: 7, y: 7, width: 26, height: 26, ellipse: true },
    ".##./####/####/.##.",
  ],
  ["a capsule", { x: 7, y: 7, width: 50, height: 26, capsule: true }, ".###/####/####/.###"],
  ["a triangle through corners", { polygon: points([0, 0], [40, 0], [0, 40]) }, "####/###./##../#..."],
  [
    "a hollow polygon",
    { polygon: points([0, 0], [40, 0], [40, 40], [30, 40], [30, 10], [10, 10], [10, 40], [0, 40]) },
    "####/#..#/#..#/#..#",
  ],
  ["a polyline", { x: 5, y: 5, polyline: points([0, 0], [30, 0], [0, 30]) }, "####/..#./.#../#..."],
  [
    "a polyline along grid lines",
    { x: 0, y: 10, polyline: points([0, 0], [20, 0], [20, 20]) },
    "..../###./..#./....",
  ],
  ["a point", { x: 15, y: 15, point: true }, NOTHING],
  ["an object with no size", { x: 15, y: 15, width: 20, height: 0 }, NOTHING],
  ["a flat polygon", { x: 5, y: 5, polygon: points([0, 0], [10, 10], [20, 20]) }, NOTHING],
  ["a label", { x: 5, y: 5, width: 20, height: 20, text: { text: "Keep out" } }, NOTHING],
  [
    "a tile object, which stands on its y",
    { gid: 1, x: 10, y: 30, width: 10, height: 20 },
    "..../.#../.#../....",
  ],
  ["a tile object with no size", { gid: 1, x: 10, y: 30 }, "..../..../.#../...."],
  [
    "a turned tile object",
    { gid: 1, x: 10, y: 30, width: 10, height: 20, rotation: 90 },
    "..../..../..../.##.",
  ],
])("%s", async (_, object, picture) => {
  expect(await onCollisionLayer(object)).toBe(picture);
});

test.each([
  [{ objectalignment: "topleft" }, "..../..../..##/..##"],
  [{ objectalignment: "center" }, "..../.##./.##./...."],
  [{ objectalignment: "right" }, "..../##../##../...."],
  [{ objectalignment: "bottom" }, ".##./.##./..../...."],
  [{ tileoffset: { x: -5, y: 10 } }, "..../..../.##./.##."],
])("a tile object follows its tileset's %j", async (fields, picture) => {
  const object = { gid: 1, x: 20, y: 20, width: 20, height: 20 };
  expect(await onCollisionLayer(object, { tilesets: [tileset({}, fields)] })).toBe(picture);
});

test("elsewhere an object blocks by its own or its tile's properties, or by its tile's shapes", async () => {
  const tilesets = [
    tileset([
      { properties: properties({ solid: true }) },
      { objectgroup: { objects: [{ x: 0, y: 5, width: 5, height: 5 }] } },
    ]),
  ];
  const objects = [
    { x: 0, y: 0, width: 10, height: 10 },
    { x: 10, y: 0, width: 10, height: 10, properties: properties({ collides: true }) },
    { gid: 1, x: 20, y: 10 },
    { gid: 1, x: 30, y: 10, properties: properties({ solid: false }) },
    { gid: 2, x: 0, y: 30, width: 20, height: 20 },
    { gid: 0x80000002, x: 20, y: 30, width: 20, height: 20 },
  ];
  expect(walls(await load({ level: tiled(4, 3, [objectLayer("Things", objects)], { tilesets }) }))).toBe(
    ".##./..../#..#",
  );
});

test("TMX shapes match their JSON", async () => {
  const body = `<objectgroup name="Obstacles" offsetx="10">
    <object x="-3" y="7" width="26" height="26"><ellipse/></object>
    <object x="40" y="0"><polygon points="0,0 20,0 0,20"/></object>
    <object x="45" y="35"><polyline points="0,0 10,0"/></object>
    <object x="30" y="0" width="10" height="10"><text>Hello</text></object></objectgroup>`;
  expect(walls(await load({ level: tmx(7, 4, body) }))).toBe(".##..##/####.#./####.../.##..##");
});

describe("isometric maps", () => {
  const isometric = {
    orientation: "isometric",
    tilewidth: 20,
    tilesets: [tileset({}, { tilewidth: 20, tileheight: 40 })],
  };

  test.each([
    [
      "objects are measured in tile heights along both axes",
      { x: 10, y: 20, width: 20, height: 10 },
      "..../..../.##./....",
    ],
    [
      "a tall tile object blocks only the diamond at its foot",
      { gid: 1, x: 30, y: 20 },
      "..../..#./..../....",
    ],
    // Unturned, the line runs straight down the screen; turned, it runs to the left.
    [
      "objects turn on the screen",
      { x: 35, y: 5, rotation: 90, polyline: points([0, 0], [40, 40]) },
      "...#/..#./.#../....",
    ],
  ])("%s", async (_, object, picture) => {
    expect(await onCollisionLayer(object, isometric)).toBe(picture);
  });

  test("offsets are in screen pixels", async () => {
    const level = tiled(2, 2, [tileLayer("Walls", [1, 0, 0, 0], { offsetx: -10, offsety: 5 })], isometric);
    expect(walls(await load({ level }))).toBe("../#.");
  });
});

describe("templates", () => {
  test("an object takes what it lacks from its template", async () => {
    const template = `<template><object width="20" height="10">
      <properties><property name="solid" type="bool" value="true"/></properties></object></template>`;
    const body = `<objectgroup name="Things">
      <object template="t/box.tx" x="0" y="0"/>
      <object template="t/box.tx" x="0" y="10" width="30"/>
      <object template="t/box.tx" x="0" y="20"><properties><property name="solid" value="false"/></properties></object>
    </objectgroup>`;
    expect(walls(await load({ level: tmx(3, 3, body), "t/box.tx": template }))).toBe("##./###/...");
  });

  test("a template's tile comes from its own tileset", async () => {
    const files = {
      level: tiled(2, 1, [objectLayer("Things", [{ template: "t/rock.tj", x: 10, y: 10 }])]),
      "t/rock.tj": { type: "template", tileset: { firstgid: 1, source: "rocks.tsj" }, object: { gid: 2 } },
      "t/rocks.tsj": tileset({ 1: { properties: properties({ solid: true }) } }),
    };
    expect(walls(await load(files))).toBe(".#");
  });

  test("a missing one is named", async () => {
    const level = tiled(1, 1, [objectLayer("Things", [{ template: "box.tx" }])]);
    expect(await problem({ level })).toBe(
      'level: layer "Things": template "box.tx": no such file or directory',
    );
  });
});

test("spawn points are found by name, class, layer, property or option, at their objects' centres", async () => {
  const things = [
    { name: "Spawn Point", x: 5, y: 5, point: true },
    { type: "PlayerSpawn", x: 10, y: 10, width: 20, height: 10 },
    { gid: 1, x: 0, y: 40, properties: properties({ spawn: true }) },
    { name: "Hero", x: 30, y: 30 },
    { name: "despawn zone", x: 0, y: 0 },
    { name: "spawn wall", x: 30, y: 0, width: 10, height: 10, properties: properties({ solid: true }) },
  ];
  const level = tiled(4, 4, [
    objectLayer("Things", things),
    objectLayer("Spawns", [{ name: "red", x: 35, y: 35 }]),
  ]);
  expect((await load({ level }, { spawnNames: ["hero"] })).spawns).toEqual([
    { x: 0.5, y: 0.5, name: "Spawn Point" },
    { x: 2, y: 1.5 },
    { x: 0.5, y: 3.5 },
    { x: 3, y: 3, name: "Hero" },
    { x: 3.5, y: 3.5, name: "red" },
  ]);
});
