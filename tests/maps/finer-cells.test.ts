import { describe, expect, test } from "vitest";
import { Pathfinder } from "../../server/search/pathfinder.js";
import { entities, entity, level, project } from "./ldtk-support.js";
import {
  cellsOf,
  having,
  linksOf,
  load,
  objectLayer,
  points,
  problem,
  reference,
  tiled,
  tileLayer,
  tileset,
  walls,
} from "./support.js";

const TWO = { cellsPerTile: 2 };

test("a plain grid is enlarged, with its spawn points, directions and shaping", async () => {
  const legend = { S: { spawn: true, penalty: 7 } };
  const map = await load(
    { "a.txt": "#S\n.." },
    { ...TWO, legend, directions: 4, shaping: { wallPenalty: 1 } },
  );
  expect([walls(map), map.spawns, map.tileSize, map.objects]).toEqual([
    "##../##../..../....",
    [{ x: 3, y: 1 }],
    { width: 0.5, height: 0.5 },
    [],
  ]);
  expect([map.grid.directions, map.grid.penaltyAt(2, 1), map.grid.penaltyAt(3, 1)]).toEqual([4, 8, 7]);
});

test("everything in a Tiled map keeps its pixel", async () => {
  const tilesets = [tileset([having({ collides: true }), having({ penalty: 5, spawn: true })])];
  const chunks = [{ x: -3, y: 1, width: 3, height: 1, data: [1, 2, 0] }];
  const objects = [
    { id: 1, name: "portal", x: -13, y: 12, properties: [reference("to", 2)] },
    { id: 2, name: "spawn", x: -2.5, y: 17.5 },
  ];
  const layers = [tileLayer("A", undefined, { chunks }), objectLayer("B", objects)];
  const map = await load({ file: tiled(1, 1, layers, { tilesets, infinite: true }) }, TWO);
  expect([walls(map), map.origin, map.tileSize]).toEqual([
    "##..../##....",
    { x: -6, y: 2 },
    { width: 5, height: 5 },
  ]);
  expect(cellsOf(map.grid, (x, y) => map.grid.penaltyAt(x, y))[1]).toEqual([0, 0, 5, 5, 0, 0]);
  expect([map.spawns, linksOf(map)]).toEqual([
    [
      { x: 3, y: 1 },
      { x: 5.5, y: 1.5, name: "spawn" },
    ],
    ["3,0 → 5,1"],
  ]);
  expect((map.objects[1].x + map.origin.x) * map.tileSize.width).toBe(-2.5);
});

test("an LDtk world is cut finer, with the gaps between its levels", async () => {
  const crate = entity("Solid", 0, { width: 8, height: 8, px: [4, 8] });
  const levels = [
    level("A", "1", { worldX: -16 }),
    level("B", "0", { worldX: 16 }, entities(crate, entity("Player", 0))),
  ];
  const map = await load({ file: project(levels) }, TWO);
  expect([walls(map), map.origin.x, map.tileSize.width, map.spawns]).toEqual([
    "#####./####..",
    -2,
    8,
    [{ x: 5, y: 1, name: "Player" }],
  ]);
});

test.each([
  [{ width: 5, height: 4 }, 0, {}, "#./.."],
  [{ width: 5, height: 4 }, 0xc0000000, {}, "../.#"],
  [{ y: 10, polyline: points([0, 0], [10, 0]) }, 0, {}, "../##"],
  [{ width: 5, height: 4 }, 0, having({ collides: true }), "##/##"],
])("a tile's shape %j, flipped by %i, with %j", async (shape, flips, described, picture) => {
  const tilesets = [tileset([{ objectgroup: { objects: [shape] }, ...described }])];
  expect(walls(await load({ file: tiled(1, 1, [tileLayer("A", [flips + 1])], { tilesets }) }, TWO))).toBe(
    picture,
  );
});

test("a large tree blocks only under its trunk", async () => {
  const tree = { objectgroup: { objects: [{ x: 16, y: 32, width: 16, height: 16 }] } };
  const data = Array.from({ length: 36 }, (_, index) => Number(index === 4 * 6 + 3));
  const tilesets = [tileset([tree], { tilewidth: 48, tileheight: 48 })];
  const file = tiled(6, 6, [tileLayer("Trees", data)], { tilewidth: 16, tileheight: 16, tilesets });
  const blocked = async (options = {}) => {
    const { grid } = await load({ file }, options);
    return cellsOf(grid, (x, y) => (grid.isBlocked(x, y) ? `${x},${y}` : ""))
      .flat()
      .filter(Boolean);
  };
  expect(await blocked()).toEqual(["4,4"]);
  expect(await blocked(TWO)).toEqual(["8,8", "9,8", "8,9", "9,9"]);
});

describe("a passage one tile wide", () => {
  const between = (left: object, right: object, width = 5) =>
    tiled(width, 5, [
      objectLayer("Collision", [
        { y: 10, height: 30, ...left },
        { y: 10, height: 30, x: 30, width: 20, ...right },
      ]),
    ]);
  const crossing = async (file: object, cellsPerTile?: number) => {
    const { grid, warnings } = await load({ file }, { cellsPerTile });
    return [new Pathfinder(grid).find({ x: 0, y: 0 }, { x: 0, y: grid.height - 1 }).status, ...warnings];
  };

  test("that freehand rectangles clip is named, and opens with finer cells", async () => {
    const file = between({ width: 22, height: 10 }, { x: 28, y: 26, width: 22, height: 14 });
    expect(await crossing(file)).toEqual([
      "unreachable",
      expect.stringMatching(/passage at 2,\d.*--cells-per-tile.*cellsPerTile/),
    ]);
    expect(await crossing(file, 2)).toEqual(["found"]);
  });

  test("that is open stays so, however fine the cells", async () => {
    const file = between({ width: 20.9 }, { x: 29.1, width: 21 });
    for (const cellsPerTile of [1, 2, 3, 8]) expect(await crossing(file, cellsPerTile)).toEqual(["found"]);
  });

  test("raises no warning if it is really shut, or if the way round is short", async () => {
    expect(await crossing(between({ width: 26 }, { x: 24, width: 26 }))).toEqual(["unreachable"]);
    expect(await crossing(between({ y: 21, height: 2, width: 50 }, { y: 21, height: 2 }))).toEqual([
      "unreachable",
    ]);
    expect(await crossing(between({ width: 22 }, {}, 6))).toEqual(["found"]);
  });
});

test.each([0, 9, 1.5, "2"])("%j cells a tile are refused", async (cellsPerTile) => {
  expect(await problem({ "a.txt": "." }, { cellsPerTile } as never)).toMatch(
    /cellsPerTile must be .* 1 to 8/,
  );
});

test("a map that grows too large is refused by the option's name", async () => {
  for (const file of [".".repeat(513), tiled(513, 1, [])])
    expect(await problem({ file }, { cellsPerTile: 8 })).toContain(
      "with cellsPerTile 8: the size 4104×8 is past the limit",
    );
});
