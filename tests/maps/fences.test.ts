import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Pathfinder } from "../../server/search/pathfinder.js";
import { entities, entity, fields, intGrid, level, project } from "./ldtk-support.js";
import {
  fencesOf,
  having,
  load,
  objectLayer,
  points,
  problem,
  tiled,
  tileLayer,
  tileset,
  tmx,
  walls,
} from "./support.js";

const read = async (file: object | string, options = {}) => {
  const map = await load({ file }, options);
  expect(walls(map)).not.toContain("#");
  return [...fencesOf(map), ...map.warnings];
};
const [ACROSS, DOWN, DIAGONALLY] = [0x80000000, 0x40000000, 0x20000000];
const inTheMiddle = (tile: object, flips = 0, layer = "Ground") =>
  tiled(3, 3, [tileLayer(layer, [0, 0, 0, 0, flips + 1, 0, 0, 0, 0])], { tilesets: [tileset([tile])] });

describe("Grid Engine's tiles", () => {
  test.each([
    ["ge_collide_up", "1,1→1,0"],
    ["ge_collide_down", "1,1→1,2"],
    ["GE_Collide_Left", "1,1→0,1"],
    ["ge_collide_right", "1,1→2,1"],
  ])("one with %s may be left by that side, however it is flipped", async (name, fence) => {
    for (const flips of [0, ACROSS + DOWN + DIAGONALLY])
      expect(await read(inTheMiddle(having({ [name]: true }), flips))).toEqual([fence]);
  });

  test("two that face each other bar both ways, and the map's edge needs no fence", async () => {
    const tilesets = [
      tileset([
        having({ ge_collide_right: true, ge_collide_up: true, "ge_collide_up-left": true }),
        having({ ge_collide_left: true }),
      ]),
    ];
    expect(await read(tiled(2, 1, [tileLayer("A", [1, 2])], { tilesets }))).toEqual(["0,0|1,0"]);
  });

  test("a blocked one stays blocked, with no fence", async () => {
    const map = await load({ file: inTheMiddle(having({ ge_collide: true, ge_collide_up: true })) });
    expect([walls(map), fencesOf(map)]).toEqual([".../.#./...", []]);
  });

  test("may be transparent, and span all of a tile's cells", async () => {
    const file = inTheMiddle(having({ ge_collide_up: true, transparent: true }));
    expect(await read(file, { cellsPerTile: 2 })).toEqual(["2,2→2,1~", "3,2→3,1~"]);
  });

  test("keep their places in a world of infinite maps", async () => {
    const tilesets = [tileset([having({ ge_collide_right: true })])];
    const chunks = [{ x: -2, y: 0, width: 2, height: 1, data: [0, 1] }];
    const map = await load({
      "a.world": { maps: [{ fileName: "a" }, { fileName: "a", x: 20 }] },
      a: tiled(1, 1, [tileLayer("A", undefined, { chunks })], { tilesets, infinite: true }),
    });
    expect([map.origin.x, fencesOf(map)]).toEqual([-2, ["1,0→2,0"]]);
  });
});

describe("a tile's own sides", () => {
  test.each([
    [{ fence_up: true }, 0, ["1,0|1,1"]],
    [{ FenceTop: true }, DOWN, ["1,1|1,2"]],
    [{ fence: "North, west" }, 0, ["0,1|1,1", "1,0|1,1"]],
    [{ fence: "up", "one-way": "down" }, DIAGONALLY, ["0,1→1,1"]],
    [{ fence: "left", oneWay: true }, ACROSS, ["1,1→2,1"]],
  ])("%j, with the flips %i", async (values, flips, fences) => {
    expect(await read(inTheMiddle(having(values), flips))).toEqual(fences);
  });
});

describe("objects", () => {
  const drawn = (...objects: object[]) => tiled(3, 3, [objectLayer("Fences", objects)]);
  const line = { x: 10, y: 10, polyline: points([0, 0], [10, 0]) };

  test.each([
    ["a bent line", { x: 0, y: 10, polyline: points([0, 0], [10, 0], [10, 10]) }, ["0,0|0,1", "0,1|1,1"]],
    ["a freehand line", { polyline: points([9, 11.5], [21.5, 8.7]) }, ["1,0|1,1"]],
    ["a thin rectangle on a side", { x: 10, y: 9, width: 10, height: 2 }, ["1,0|1,1"]],
    ["one inside a tile", { x: 16, y: 10, width: 4, height: 10 }, ["1,1|2,1"]],
    ["one with no height", { x: 10, y: 10, width: 10 }, ["1,0|1,1"]],
    ["a turned one", { x: 10, y: 10, width: 10, height: 1, rotation: 90 }, ["0,1|1,1"]],
    [
      "a closed line",
      { x: 10, y: 10, polygon: points([0, 0], [10, 0], [10, 10], [0, 10]) },
      ["0,1|1,1", "1,0|1,1", "1,1|1,2", "1,1|2,1"],
    ],
    ["one way, to its right", { ...line, ...having({ oneWay: true }) }, ["1,0→1,1"]],
    ["one way, as named", { ...line, ...having({ one_way: "UP", transparent: "true" }) }, ["1,1→1,0~"]],
    ["a one-way upright", { x: 9, y: 0, width: 2, height: 10, ...having({ oneWay: true }) }, ["0,0→1,0"]],
  ])("%s", async (_, object, fences) => {
    expect(await read(drawn(object))).toEqual(fences);
  });

  test.each([
    { type: "Fence" },
    { name: "wooden_railing 2" },
    { class: "ThinWall" },
    having({ fence: true }),
  ])("one with %j is a fence on any layer", async (named) => {
    expect(await read(tiled(3, 3, [objectLayer("Things", [{ ...line, ...named }])]))).toEqual(["1,0|1,1"]);
  });

  test.each([
    ["Things", { name: "patrol along the fence" }],
    ["Things", { name: "Fencing school" }],
    ["Patrols", { name: "north fence" }],
    ["Fences", { type: "Trigger" }],
  ])("on the layer %s, one with %j is no fence", async (layer, named) => {
    const file = tiled(3, 3, [objectLayer(layer, [{ ...line, ...named }])]);
    expect(fencesOf(await load({ file }))).toEqual([]);
  });

  test("take their style from a group, unless they opt out", async () => {
    const objects = [line, { ...line, y: 20, ...having({ collides: false }) }];
    const group = {
      type: "group",
      name: "FENCES",
      layers: [objectLayer("A", objects)],
      ...having({ transparent: true }),
    };
    expect(await read(tiled(3, 3, [group]))).toEqual(["1,0|1,1~"]);
  });

  test("TMX gives them too", async () => {
    const body = `<objectgroup name="fence"><object x="10" y="0"><polyline points="0,0 0,10"/>
      <properties><property name="oneWay" type="bool" value="true"/></properties></object></objectgroup>`;
    expect(await read(tmx(2, 1, body))).toEqual(["1,0→0,0"]);
  });

  test("follow the axes of an isometric map", async () => {
    expect(await read({ ...drawn(line), orientation: "isometric", tilewidth: 20 })).toEqual(["1,0|1,1"]);
  });

  test("a thick one, a slanting one and a bad direction are named", async () => {
    expect(await read(drawn({ width: 10, height: 20 }))).toContainEqual(
      expect.stringContaining('--collision-layer "Fences"'),
    );
    expect(await read(drawn({ id: 4, polyline: points([0, 0], [30, 30]) }))).toContainEqual(
      expect.stringContaining("object 4 has a fence that does not run along"),
    );
    expect(await problem({ file: drawn({ ...line, ...having({ oneWay: "sideways" }) }) })).toContain(
      '"oneWay" must be true, false, up',
    );
  });

  test("what blocks is a fence only if an option says so", async () => {
    const file = tiled(3, 3, [
      objectLayer("Collision", [
        { ...line, type: "fence" },
        { width: 10, height: 10 },
      ]),
    ]);
    const [plain, asked] = [await load({ file }), await load({ file }, { fenceNames: ["Fence", "gate"] })];
    expect([walls(plain), fencesOf(plain)]).toEqual(["#../.#./...", []]);
    expect([walls(asked), fencesOf(asked), asked.warnings]).toEqual([
      "#../.../...",
      ["1,0|1,1"],
      [expect.stringContaining('"gate" (fenceNames)')],
    ]);
  });

  test.each([1, 2, 3, 8])(
    "four thin rails that butt together leave no gap at %i cells a tile",
    async (cellsPerTile) => {
      const rails = [10, 18].flatMap((at) => [
        { x: 10, y: at, width: 10, height: 2 },
        { x: at, y: 12, width: 2, height: 6 },
      ]);
      expect(await read(drawn(...rails), { cellsPerTile })).toHaveLength(4 * cellsPerTile);
    },
  );

  test("no line from one edge of the map to the other can be crossed", async () => {
    const bend = fc
      .tuple(fc.integer({ min: 2, max: 10 }), fc.integer({ min: 0, max: 12 }))
      .map(([x, y]) => [5 * x, 5 * y]);
    await fc.assert(
      fc.asyncProperty(
        fc.array(bend, { maxLength: 5 }),
        fc.integer({ min: 1, max: 3 }),
        async (bends, cellsPerTile) => {
          const polyline = points([30, 0], ...bends, [30, 60]);
          const { grid } = await load(
            { file: tiled(6, 6, [objectLayer("Fences", [{ polyline }])]) },
            { cellsPerTile },
          );
          expect(new Pathfinder(grid).find({ x: 0, y: 0 }, { x: grid.width - 1, y: 0 }).status).toBe(
            "unreachable",
          );
        },
      ),
      { seed: 1 },
    );
  });
});

describe("a tile's collision shapes", () => {
  const shaped = (shape: object) => ({ objectgroup: { objects: [{ type: "Fence", ...shape }] } });
  const rail = { width: 10, height: 2 };

  test("one that blocks goes on blocking, unless an option names it", async () => {
    const file = inTheMiddle(shaped(rail));
    const map = await load({ file });
    expect([walls(map), fencesOf(map)]).toEqual([".../.#./...", []]);
    expect(await read(file, { fenceNames: ["fence"] })).toEqual(["1,0|1,1"]);
  });

  test.each([
    [0, "1,0→1,1"],
    [ACROSS, "1,0→1,1"],
    [DOWN, "1,2→1,1"],
    [DIAGONALLY + ACROSS, "2,1→1,1"],
  ])("one that does not is a fence, and follows the flips %i", async (flips, fence) => {
    const shape = shaped({ ...rail, ...having({ collides: false, fence: true, oneWay: true }) });
    expect(await read(inTheMiddle(shape, flips))).toEqual([fence]);
    expect(await read(inTheMiddle(shaped({ width: 10, ...having({ oneWay: "down" }) }), flips))).toEqual([
      fence,
    ]);
  });

  test("go with a tile object, and with an isometric tile", async () => {
    const options = { fenceNames: ["fence"] };
    const objects = [objectLayer("A", [{ gid: 1, x: 10, y: 20 }])];
    expect(await read({ ...inTheMiddle(shaped(rail)), layers: objects }, options)).toEqual(["1,0|1,1"]);
    const tilesets = [
      tileset([shaped({ polyline: points([10, 20], [20, 25]) })], { tilewidth: 20, tileheight: 30 }),
    ];
    const isometric = { ...inTheMiddle({}), orientation: "isometric", tilewidth: 20, tilesets };
    expect(await read(isometric, options)).toEqual(["1,0|1,1"]);
  });
});

describe("LDtk", () => {
  const twoLevels = (layer: object, tilesets: object[] = []) => {
    const file = project([level("A", "0/0"), level("B", "00/00", { worldX: 16 }, layer)]);
    return { ...file, defs: { ...file.defs, tilesets } };
  };

  test.each([
    [entity("Fence", 0, { height: 4 }), ["1,0|1,1"]],
    [
      entity("Counter", 0, { height: 4, __tags: ["fence"], ...fields({ oneWay: "Up", transparent: true }) }),
      ["1,1→1,0~"],
    ],
    [entity("Fence", 0, fields({ sides: ["Left", "Right"], oneWay: null })), ["0,0|1,0", "1,0|2,0"]],
    [entity("Cliff", 0, { __tags: ["Fence_down", "OneWay", "Transparent"] }), ["1,0→1,1~"]],
    [entity("Ledge", 0, fields({ ge_collide_down: true })), ["1,0→1,1"]],
  ])("an entity %#", async (thing, fences) => {
    expect(await read(twoLevels(entities(thing)))).toEqual(fences);
  });

  test.each([
    [{ enumTags: [{ enumValueId: "Fence_left", tileIds: [3] }] }, 1, ["1,0|2,0"]],
    [{ customData: [{ tileId: 3, data: '{ "ge_collide_down": true }' }] }, 0, ["1,0→1,1"]],
    [
      { customData: [{ tileId: 3, data: "wood\r\nfence: left, down, transparent" }] },
      0,
      ["0,0|1,0~", "1,0|1,1~"],
    ],
  ])("a tile with %j", async (described, f, fences) => {
    const tiles = intGrid("Props", "00", {
      __type: "Tiles",
      intGridCsv: [],
      __tilesetDefUid: 7,
      gridTiles: [{ px: [0, 0], t: 3, f }],
    });
    expect(await read(twoLevels(tiles, [{ uid: 7, ...described }]))).toEqual(fences);
  });

  test("a value named fence is a wall", async () => {
    const map = await load({ file: project([level("A", "01")], {}, ["fence"]) });
    expect([walls(map), fencesOf(map)]).toEqual([".#", []]);
  });
});
