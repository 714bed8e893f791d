import { describe, expect, test } from "vitest";
import { loadMap } from "../../server/maps/load-map.js";
import { dataPath } from "../support/data.js";
import { testNeedingData } from "../support/needs.js";
import { entities, entity, intGrid, level, portal, project } from "./ldtk-support.js";
import { cellsOf, linksOf, load, problem, walls } from "./support.js";

describe("values", () => {
  const file = { "a.ldtk": project([level("A", "012345")]) };

  test("one named like a wall blocks, and each guess is named with the legend that settles it", async () => {
    const map = await load(file);
    expect([walls(map), map.tileSize, map.grid.terrainAt(2, 0)]).toEqual([
      ".##.##",
      { width: 16, height: 16 },
      "water",
    ]);
    expect(map.warnings).toEqual(
      ["water=blocked", "grass=open", "Map/4=blocked", "dirt=blocked"].map((pair) =>
        expect.stringContaining(`--legend "${pair}"`),
      ),
    );
  });

  test("the legend goes by name, number, layer or group", async () => {
    const legend = {
      WALLS: {},
      2: { penalty: 9 },
      grass: { spawn: true },
      "map/4": { terrain: "ice" },
      solids: { blocked: true },
    };
    const map = await load(file, { legend });
    expect([walls(map), map.spawns, map.warnings]).toEqual([".....#", [{ x: 3.5, y: 0.5 }], []]);
    expect([map.grid.penaltyAt(2, 0), map.grid.terrainAt(2, 0), map.grid.terrainAt(4, 0)]).toEqual([
      9,
      "water",
      "ice",
    ]);
    expect((await load(file, { legend: { watter: {} } })).warnings).toContainEqual(
      expect.stringContaining('"watter" is no value'),
    );
  });

  test("a collision layer's all block", async () => {
    const map = await load(file, { collisionLayers: ["map"] });
    expect([walls(map), map.warnings]).toEqual([".#####", []]);
  });
});

describe("layers", () => {
  test("the grid is as fine as the finest, and the topmost terrain wins", async () => {
    const fine = intGrid("Fine", "0013/0000", { __gridSize: 8 });
    const file = { "a.ldtk": project([level("A", "12", {}, fine)]) };
    const legend = { water: {}, grass: {} };
    const map = await load(file, { legend });
    expect([walls(map), map.tileSize.width]).toEqual(["###./##..", 8]);
    expect(cellsOf(map.grid, (x, y) => map.grid.terrainAt(x, y))[0].slice(2)).toEqual(["water", "grass"]);
    expect(walls(await load(file, { ignoreLayers: ["fine"], legend }))).toBe("#.");
  });

  test("offsets count, with a warning if they are part of a cell", async () => {
    const shifted = (x: number) =>
      load({ a: project([level("A", "000", {}, intGrid("Fine", "100", { __pxTotalOffsetX: x }))]) });
    const [whole, part] = [await shifted(32), await shifted(10)];
    expect([walls(whole), whole.warnings]).toEqual(["..#", []]);
    expect([walls(part), part.warnings]).toEqual([".#.", [expect.stringContaining("does not line up")]]);
  });

  test("tiles block by their layer's name or their tags", async () => {
    const tiles = (name: string, ...gridTiles: object[]) =>
      intGrid(name, "000", { __type: "Tiles", intGridCsv: [], __tilesetDefUid: 7, gridTiles });
    const layers = [
      tiles("Walls", { px: [0, 0], t: 1 }),
      tiles("Props", { px: [16, 0], t: 1 }, { px: [32, 0], t: 3 }),
    ];
    expect(walls(await load({ a: project([level("A", "000", {}, ...layers)]) }))).toBe("#.#");
  });
});

describe("entities", () => {
  const things = entities(
    entity("PlayerStart", 0),
    entity("Mob", 1),
    entity("Door", 2),
    entity("Enemy", 3, { __tags: ["spawn"] }),
  );
  const file = { a: project([level("A", "00001", {}, things)]) };

  test("are spawn points by name or tag, and block by option", async () => {
    expect((await load(file)).spawns).toEqual([
      { x: 0.5, y: 0.5, name: "PlayerStart" },
      { x: 3.5, y: 0.5, name: "Enemy" },
    ]);
    const map = await load(file, { spawnNames: ["mob"], legend: { Door: { blocked: true } } });
    expect([walls(map), map.spawns.length, map.warnings]).toEqual(["..#.#", 3, []]);
  });
});

describe("levels", () => {
  const upstairs = (fields: object) => level("B", "01", fields, entities(portal("b", "a", 0)));
  const downstairs = level("A", "10", {}, entities(portal("a", "b", 1)));

  test.each([
    ["Free", { worldX: -32, worldY: 16 }, "###./.###", { x: -2, y: 0 }],
    ["LinearHorizontal", { worldX: -1, worldY: -1 }, "#..#", { x: 0, y: 0 }],
    ["LinearVertical", { worldX: -1, worldY: -1 }, "#./.#", { x: 0, y: 0 }],
  ])("lie where a %s layout puts them", async (worldLayout, place, picture, origin) => {
    const map = await load({ a: project([downstairs, upstairs(place)], { worldLayout }) });
    expect([walls(map), map.origin, map.warnings]).toEqual([picture, origin, []]);
  });

  const worlds = [
    { identifier: "Town", levels: [downstairs] },
    { identifier: "Sky", levels: [upstairs({})] },
  ];

  test.each([
    ["depth", project([upstairs({ worldDepth: 1 }), downstairs])],
    ["world", project([], { worlds })],
  ])("of another %s go below the rest, and links join them", async (_, file) => {
    const map = await load({ file });
    expect([walls(map), map.warnings]).toEqual(["#./##/.#", [expect.stringMatching(/B": .* from row 2/)]]);
    expect(linksOf(map)).toEqual([expect.stringMatching(/1,0 ↔ 0,2|0,2 ↔ 1,0/)]);
  });

  test.each(["b", "Sky", "Sky/B"])("can be chosen, as %j", async (name) => {
    const map = await load({ a: project([], { worlds }) }, { level: name });
    expect([walls(map), map.warnings]).toEqual([".#", [expect.stringContaining("which is not loaded")]]);
  });

  const external = project([level("A", "00", { layerInstances: null, externalRelPath: "a/A.ldtkl" })]);

  test("may have files of their own", async () => {
    expect(walls(await load({ "a.ldtk": external, "a/A.ldtkl": level("A", "01") }))).toBe(".#");
  });

  test.each([
    ['level "A": "a/A.ldtkl": no such file or directory', external, {}],
    ['no level is named "C"; levels found: "A"', external, { level: "C" }],
    ["the world has no levels", project([]), {}],
    ["this is one level of an LDtk project", level("A", "0"), {}],
    ['level "A": pxWid: missing', project([level("A", "0", { pxWid: undefined })]), {}],
    ['level "A": layer "Map": intGridCsv holds 3 values', project([level("A", "00/0")]), {}],
    ['level "A": layer "Map": row 1, column 2: "null" is not', project([level("A", "0x")]), {}],
    [
      'entity "Teleporter" at 24,16: "destination" refers to "b", which does not exist',
      project([downstairs]),
      {},
    ],
  ])("are refused where %s", async (cause, file, options) => {
    expect(await problem({ file }, options)).toContain(`file: ${cause}`);
  });
});

describe("LDtk's samples", () => {
  const test = testNeedingData();
  const sample = (name: string, options = {}) => loadMap(dataPath("ldtk", `${name}.ldtk`), options);

  test("the top-down world is three levels side by side", async () => {
    const { grid, spawns } = await sample("Typical_TopDown_example");
    expect([grid.width, grid.height, spawns]).toEqual([64, 16, [{ x: 26.5, y: 10.5, name: "Player" }]]);
  });

  test("teleporters make a link, and buttons none", async () => {
    expect(linksOf(await sample("Entities"))).toEqual(["5,15 ↔ 8,6"]);
  });

  test("a ladder is open, and named as a guess", async () => {
    const { grid, warnings } = await sample("Typical_2D_platformer_example");
    const ladders = cellsOf(grid, (x, y) =>
      grid.terrainAt(x, y) === "ladder" ? [grid.isBlocked(x, y)] : [],
    ).flat(2);
    expect(new Set(ladders)).toEqual(new Set([false]));
    expect(warnings).toContainEqual(expect.stringContaining('"ladder" is taken as open'));
  });

  test("separate level files and mixed grid sizes load", async () => {
    expect((await sample("SeparateLevelFiles")).grid).toMatchObject({ width: 45, height: 15 });
    const mixed = await sample("Test_file_for_API_showing_all_features", { level: "Everything" });
    expect([mixed.grid.width, mixed.grid.height, mixed.tileSize.width]).toEqual([85, 71, 8]);
  });
});
