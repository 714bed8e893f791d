import { deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import {
  cellsOf,
  load,
  objectLayer,
  problem,
  properties,
  tiled,
  tileLayer,
  tileset,
  tmx,
  walls,
} from "./support.js";

const GIDS = [0, 1, 0x80000002, 0, 0, 0xf0000001];
const BYTES = Buffer.from(Uint32Array.from(GIDS).buffer);
const TILESET_XML = '<tileset firstgid="1" name="set" tilecount="9"/>';

const wallsXml = (attributes: string, data: string) =>
  tmx(3, 2, `${TILESET_XML}<layer name="Walls"><data ${attributes}>\n${data}\n</data></layer>`);
const packed = (compression: string, bytes: Buffer) =>
  wallsXml(`encoding="base64" compression="${compression}"`, bytes.toString("base64"));

/** A Zstandard frame with a window of 2^(10 + windowLog) bytes. */
const zstdFrame = (windowLog: number, ...blocks: Buffer[]) =>
  Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, windowLog << 3]), ...blocks]);
const rawBlock = (bytes: Buffer) => Buffer.concat([Buffer.from([(bytes.length << 3) | 1, 0, 0]), bytes]);
const ZEROS_BLOCK_128K = Buffer.from([2, 0, 16, 0]);

describe("encodings", () => {
  test.each([
    ["CSV", wallsXml('encoding="csv"', GIDS.join(",\r\n"))],
    ["XML", wallsXml("", GIDS.map((gid) => (gid ? `<tile gid="${gid}"/>` : "<tile/>")).join("\n"))],
    ["base64", packed("", BYTES)],
    ["zlib", packed("zlib", deflateSync(BYTES))],
    ["gzip", packed("gzip", gzipSync(BYTES))],
    ["zstd", packed("zstd", zstdFrame(0, rawBlock(BYTES)))],
    ["a JSON array", tiled(3, 2, [tileLayer("Walls", GIDS)])],
    ["base64 in JSON", tiled(3, 2, [tileLayer("Walls", BYTES.toString("base64"), { encoding: "base64" })])],
    ["a file with a byte-order mark and a blank line", `\ufeff\n${packed("", BYTES)}`],
  ])("%s gives the layer, whatever its flip bits", async (_, level) => {
    const map = await load({ level });
    expect([walls(map), map.warnings, map.tileSize]).toEqual([".##/..#", [], { width: 10, height: 10 }]);
  });

  test.each([
    [
      "too few tiles",
      wallsXml('encoding="csv"', "1,2"),
      "the data holds 2 tiles, but its size of 3×2 needs 6",
    ],
    ["too many tiles", wallsXml('encoding="csv"', "1,1,1,1,1,1,1"), "the data holds 7 tiles"],
    ["a word", wallsXml('encoding="csv"', "1,1,1,1,x,1"), 'row 2, column 2: "x" is not a tile id'],
    ["a negative id", tiled(1, 1, [tileLayer("Walls", [-1])]), 'row 1, column 1: "-1" is not a tile id'],
    ["no data", tiled(1, 1, [tileLayer("Walls", undefined)]), "the tile data is missing"],
    ["stray base64", wallsXml('encoding="base64"', "AA*A"), 'the base64 data holds "*"'],
    ["an unknown encoding", wallsXml('encoding="hex"', "00"), 'unknown encoding "hex"'],
    ["an unknown compression", packed("lz4", BYTES), 'unknown compression "lz4"'],
    ["cut-off zlib", packed("zlib", deflateSync(BYTES).subarray(0, 9)), "the compressed data is damaged"],
    [
      "cut-off zstd",
      packed("zstd", zstdFrame(0, rawBlock(BYTES)).subarray(0, 20)),
      "the compressed data is damaged",
    ],
    [
      "a zlib bomb",
      packed("zlib", deflateSync(Buffer.alloc(2 ** 24))),
      "the data inflates past the limit of 24",
    ],
    [
      "a gzip bomb",
      packed("gzip", gzipSync(Buffer.alloc(2 ** 24))),
      "the data inflates past the limit of 24",
    ],
    [
      "a zstd bomb",
      packed("zstd", zstdFrame(7, ...Array(40_000).fill(ZEROS_BLOCK_128K), rawBlock(BYTES))),
      "the data inflates past",
    ],
    ["a zstd window of 1 GiB", packed("zstd", zstdFrame(20, rawBlock(BYTES))), "the data inflates past"],
    [
      "a huge size",
      tiled(1, 1, [tileLayer("Walls", [], { width: 1e6, height: 1e6 })]),
      "the size 1000000×1000000 is past",
    ],
  ])("a layer with %s is refused", async (_, level, cause) => {
    expect(await problem({ level })).toContain(`level: layer "Walls": ${cause}`);
  });
});

describe("what blocks", () => {
  const withTile = (tile: object, options = {}) =>
    load(
      { level: tiled(2, 1, [tileLayer("Ground", [1, 2])], { tilesets: [tileset({ 1: tile })] }) },
      options,
    );

  test.each([
    [{ collides: true }, ".#"],
    [{ Collision: "TRUE" }, ".#"],
    [{ BLOCKED: 1 }, ".#"],
    [{ solid: true }, ".#"],
    [{ ge_collide: true }, ".#"],
    [{ Walkable: false }, ".#"],
    [{ physics: { body: { solid: true } } }, ".#"],
    [{ collides: "false", walkable: true, deadly: true }, ".."],
  ])("a tile with %j gives %s", async (values, picture) => {
    expect(walls(await withTile({ properties: properties(values) }))).toBe(picture);
  });

  test("a tile with a collision shape blocks its own cell, but a point is no shape", async () => {
    expect(walls(await withTile({ objectgroup: { objects: [{ x: -1, y: 2, width: 3, height: 3 }] } }))).toBe(
      ".#",
    );
    expect(walls(await withTile({ objectgroup: { objects: [{ x: 2, y: 2, point: true }, {}] } }))).toBe("..");
  });

  test("a tile larger than the grid blocks only what its shapes cover, flipped with it", async () => {
    const tree = {
      imagewidth: 30,
      imageheight: 20,
      objectgroup: { objects: [{ x: 20, y: 0, width: 10, height: 10 }] },
    };
    const level = (gid: number) =>
      tiled(3, 3, [tileLayer("Trees", [0, 0, 0, 0, 0, 0, gid, 0, 0])], { tilesets: [tileset({ 20: tree })] });
    expect(walls(await load({ level: level(21) }))).toBe(".../..#/...");
    expect(walls(await load({ level: level(0x40000000 + 21) }))).toBe(".../.../..#");
    expect(walls(await load({ level: level(0xa0000000 + 21) }))).toBe(".../.../.#.");
  });

  test.each(["collision", "Collisions", "WALLS", "Obstacles ", "blocked"])(
    "a hidden layer named %j",
    async (name) => {
      expect(walls(await load({ level: tiled(2, 1, [tileLayer(name, [0, 1], { visible: false })]) }))).toBe(
        ".#",
      );
    },
  );

  test("layers inherit their groups' names, properties and offsets", async () => {
    const inner = { type: "group", name: "Inner", offsetx: 10, layers: [tileLayer("A", [1, 0, 0, 0, 0, 0])] };
    const layers = [
      {
        type: "group",
        name: "Outer",
        offsetx: 10,
        offsety: 10,
        properties: properties({ solid: true }),
        layers: [inner],
      },
      {
        type: "group",
        name: "Walls",
        offsetx: 10,
        layers: [objectLayer("B", [{ x: 0, y: 0, width: 5, height: 5 }])],
      },
    ];
    expect(walls(await load({ level: tiled(3, 2, layers) }))).toBe(".#./..#");
  });

  test("a tile offset by part of a cell counts where its centre lies", async () => {
    const map = await load({
      level: tiled(3, 1, [tileLayer("Walls", [1, 0, 1], { offsetx: 7, offsety: -1 })]),
    });
    expect([walls(map), map.warnings]).toEqual([
      ".#.",
      [expect.stringContaining("offset by part of a tile")],
    ]);
  });

  test("options map a user's own names, beside the usual ones", async () => {
    const tiles = [{ Wet: true }, { canWalk: false }, { solid: true }, { cost: 7, biome: "ice" }];
    const tilesets = [tileset(tiles.map((values) => ({ properties: properties(values) })))];
    const layers = [
      tileLayer("Ground", [1, 2, 3, 4, 0]),
      tileLayer("Trees", [0, 0, 0, 0, 9]),
      tileLayer("Walls", [9, 9, 9, 9, 9]),
    ];
    const map = await load(
      { level: tiled(5, 1, layers, { tilesets }) },
      {
        collisionLayers: ["trees"],
        ignoreLayers: ["walls"],
        collisionProperties: ["wet"],
        walkableProperties: ["CanWalk"],
        penaltyProperties: ["cost"],
        terrainProperties: ["biome"],
      },
    );
    expect([walls(map), map.grid.penaltyAt(3, 0), map.grid.terrainAt(3, 0), map.warnings]).toEqual([
      "###.#",
      7,
      "ice",
      [],
    ]);
  });

  test("a name that the map lacks is reported with the names it has", async () => {
    const level = tiled(1, 1, [tileLayer("Walls", [1], { properties: properties({ depth: 2 }) })]);
    expect(await problem({ level }, { collisionLayers: ["Wals"] })).toBe(
      'level: no layer is named "Wals"; layers found: "Walls"',
    );
    expect((await load({ level }, { collisionProperties: ["deep"] })).warnings).toContain(
      'no property is named "deep"; properties found: "depth"',
    );
  });

  test("when nothing blocks, a warning lists the layers and properties", async () => {
    const { warnings } = await withTile({ properties: properties({ deadly: true }) });
    expect(warnings).toEqual([
      expect.stringContaining('nothing blocks. Layers found: "Ground". Properties found: "deadly".'),
    ]);
  });

  test("one-way properties that make no fence, unclear values and unknown tiles are warned of by name", async () => {
    const { warnings } = await withTile({
      properties: properties({
        "ge_collide_up-left": true,
        ge_collide_up: false,
        ge_cost_up: 3,
        solid: "half",
      }),
    });
    expect(warnings.slice(1)).toEqual([
      expect.stringContaining('"ge_collide_up-left"'),
      expect.stringContaining('"ge_cost_up"'),
      expect.stringContaining('"solid" is "half"'),
    ]);
    const unknown = await load({ level: tiled(2, 1, [tileLayer("Walls", [50, 0])]) });
    expect([walls(unknown), unknown.warnings]).toEqual(["#.", [expect.stringContaining("tile id 50")]]);
  });

  test.each([2.5, 256, -1, "high", true])("a penalty of %j is refused with its tile", async (penalty) => {
    await expect(withTile({ properties: properties({ penalty }) })).rejects.toThrow(
      'layer "Ground": tile 1 of tileset "set": the property "penalty" must be a whole number from 0 to 255',
    );
  });
});

test("the topmost penalty and terrain win, and a tile's win over its layer's", async () => {
  const tilesets = [tileset({ 1: { properties: properties({ penalty: 0, terrain: "road" }) } })];
  const layers = [
    tileLayer("Marsh", [1, 1, 2, 1], { properties: properties({ Penalty: 30, Terrain: "swamp" }) }),
    tileLayer("Top", [1, 2, 0, 0]),
    objectLayer("Zones", [{ x: 30, y: 0, width: 10, height: 10, properties: properties({ penalty: "99" }) }]),
  ];
  const { grid } = await load({ level: tiled(4, 1, layers, { tilesets }) });
  expect(cellsOf(grid, (x, y) => `${grid.terrainAt(x, y)} ${grid.penaltyAt(x, y)}`)).toEqual([
    ["swamp 30", "road 0", "road 0", "swamp 99"],
  ]);
});

test("an infinite map is the bounding box of its chunks, and objects move with its origin", async () => {
  const chunk = (x: number, y: number, data: string) =>
    `<chunk x="${x}" y="${y}" width="2" height="1">${data}</chunk>`;
  const body = `${TILESET_XML}
    <layer name="Walls"><data encoding="csv">${chunk(-2, -1, "1,0")}${chunk(0, 1, "0,1")}</data></layer>
    <layer name="Empty" width="30" height="20"><data encoding="csv"/></layer>
    <objectgroup name="Things"><object name="Spawn" x="-5" y="5"><point/></object></objectgroup>`;
  const map = await load({ level: tmx(30, 20, body, 'orientation="orthogonal" infinite="1"') });
  expect([walls(map), map.origin, map.spawns]).toEqual([
    "#.../..../...#",
    { x: -2, y: -1 },
    [{ x: 1.5, y: 1.5, name: "Spawn" }],
  ]);
});

describe("tilesets", () => {
  const SOLID_XML = `<tileset name="rocks" tilewidth="10" tileheight="10" tilecount="2"><image source="absent.png"/>
    <tile id="1"><properties><property name="body" type="class" propertytype="Body">
      <properties><property name="solid" type="bool" value="true"/></properties></property></properties></tile>
    <wangsets><wangset name="w"><properties><property name="solid" value="true"/></properties>
      <wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/></wangset></wangsets></tileset>`;
  const using = (...tilesets: object[]) => tiled(4, 1, [tileLayer("Ground", [1, 2, 3, 4])], { tilesets });

  test("external ones are found beside the map, in either format, and count from their first id", async () => {
    const level = using(
      { firstgid: 1, source: "../sets/a.tsx" },
      { firstgid: 3, source: "b.tsj" },
      { firstgid: 20, source: ":/automap-tiles.tsx" },
    );
    const files = {
      "maps/level.tmj": level,
      "sets/a.tsx": SOLID_XML,
      "maps/b.tsj": tileset({ 0: { properties: properties({ solid: true }) } }),
    };
    expect(walls(await load(files))).toBe(".##.");
  });

  test("the JSON of Tiled 1.1 and before is read", async () => {
    const old = {
      firstgid: 1,
      tileproperties: { 1: { collides: true } },
      tiles: { 3: { objectgroup: { objects: [{ width: 2, height: 2 }] } } },
    };
    expect(walls(await load({ level: using(old) }))).toBe(".#.#");
  });

  test("one that is missing, damaged or something else is named", async () => {
    const level = using({ firstgid: 1, source: "a.tsx" });
    expect(await problem({ level })).toBe('level: tileset "a.tsx": no such file or directory');
    expect(await problem({ level, "a.tsx": SOLID_XML.slice(0, 120) })).toBe(
      'level: tileset "a.tsx": line 2: the XML is cut off before </tileset>',
    );
    expect(await problem({ level, "a.tsx": level })).toBe(
      'level: tileset "a.tsx": this is not a Tiled tileset',
    );
    expect(await problem({ "a.tsx": SOLID_XML })).toContain("this is a Tiled tileset; give the map");
  });
});

const farChunks = [0, 1e6].map((x) => ({ x, y: 0, width: 1, height: 1, data: [1] }));

test.each([
  ['the orientation is "hexagonal"', tmx(1, 1, "", 'orientation="hexagonal"')],
  ['the orientation is "staggered"', tiled(1, 1, [], { orientation: "staggered" })],
  ["the size 5000×1 is past the limit of 4096", tmx(5000, 1, "")],
  [
    "the bounding box of the chunks: the size 1000001×1 is past",
    tiled(1, 1, [tileLayer("A", undefined, { chunks: farChunks })], { infinite: true }),
  ],
  ["the layers hold 285212672 tiles, past the limit", tiled(4096, 4096, Array(17).fill(tileLayer("A", "")))],
  ['tilewidth: expected a number above 0, not "0"', tiled(1, 1, [], { tilewidth: 0 })],
  ["height: missing", tiled(1, 1, [], { height: undefined })],
  [
    'layer "A": object 7: x: expected a number',
    tmx(1, 1, '<objectgroup name="A"><object id="7" x="left"/></objectgroup>'),
  ],
  ["line 3: invalid XML", tmx(1, 1, "<layer></group>")],
  ["line 3: the XML is cut off before </map>", tmx(1, 1, "<layer>").slice(0, -7)],
  ["unknown format", '<?xml version="1.0"?><svg/>'],
])("refuses a map where %s", async (cause, level) => {
  expect(await problem({ level })).toContain(`level: ${cause}`);
});
