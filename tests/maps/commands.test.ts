import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { addMapOptions, mapArguments, openMap } from "../../server/cli/map-options.js";
import { dataPath } from "../support/data.js";
import { testNeedingData } from "../support/needs.js";
import { BUILT_CLI, PROJECT_ROOT } from "../support/server.js";
import { having, objectLayer, points, reference, save, tiled, tileLayer, walls } from "./support.js";

const gridmarch = (...args: string[]) =>
  spawnSync(process.execPath, [BUILT_CLI, ...args], { encoding: "utf8" });

function jsonOf(...args: string[]) {
  const { status, stdout } = gridmarch(...args, "--json");
  return { exit: status, ...JSON.parse(stdout) };
}

/** Gives the colour in the middle of a cell. */
function pictureOf(file: string, cellsAcross: number) {
  const { data, width } = PNG.sync.read(readFileSync(file));
  const pixel = (cell: number) => Math.floor(((cell + 0.5) * width) / cellsAcross);
  return (x: number, y: number) => data.readUInt32BE(4 * (pixel(y) * width + pixel(x)));
}

const SPLIT = save({ "split.txt": "...#.\n...#.\n...#." });
const MASK = save({ "mask.png": readFileSync(join(PROJECT_ROOT, "examples/levels/outpost-tiles.png")) });

describe("map", () => {
  test("reports regions and cut-off spawn points, and draws them apart", () => {
    const file = save({ "a.txt": "S.~#S\n...#." });
    const args = ["map", file, "--legend", "S=spawn,~=mud+40"];
    expect(jsonOf(...args, "--png", `${file}.png`)).toMatchObject({
      exit: 0,
      width: 5,
      height: 2,
      open: 8,
      regions: 2,
      terrain: { ground: 9, mud: 1 },
      spawns: [
        { x: 0.5, y: 0.5, cutOff: false },
        { x: 4.5, y: 0.5, cutOff: true },
      ],
    });
    expect(gridmarch(...args).stdout).toContain("4.5,0.5 is cut off");
    const colourAt = pictureOf(`${file}.png`, 5);
    expect(
      new Set(
        [
          [0, 0],
          [1, 0],
          [2, 0],
          [3, 0],
          [4, 0],
          [4, 1],
        ].map(([x, y]) => colourAt(x, y)),
      ).size,
    ).toBe(6);
  });

  test("keeps warnings off standard output", () => {
    const { stdout, stderr } = gridmarch(
      "map",
      save({ "a.tmj": tiled(1, 1, [tileLayer("Floor", [1])]) }),
      "--json",
    );
    expect(JSON.parse(stdout).open).toBe(1);
    expect(stderr).toMatch(/^gridmarch: warning: .*a\.tmj: nothing blocks.*\n$/);
  });

  test("describes the example level", () => {
    const level = jsonOf("map", join(PROJECT_ROOT, "examples/levels/outpost.tmj"));
    expect(level).toMatchObject({
      regions: 1,
      warnings: [],
      spawns: [
        { name: "west", cutOff: false },
        { name: "east", cutOff: false },
      ],
    });
  });
});

describe("map, on levels as they are drawn", () => {
  const ledge = { polyline: points([0, 0], [10, 0]), x: 10, y: 10, ...having({ oneWay: "down" }) };
  const fenced = save({
    "a.tmj": tiled(2, 2, [objectLayer("Hedges", [{ polyline: points([0, 0], [10, 0]), y: 10 }, ledge])]),
  });

  test("counts fences, joins the regions of one-way ones, and draws the two kinds apart", () => {
    const args = ["map", fenced, "--fence-name", "hedges"];
    expect(gridmarch(...args, "--png", `${fenced}.png`).stdout).toMatch(
      /regions {2}1\n.*fences {3}2, of which 1 one-way/s,
    );
    const colourAt = pictureOf(`${fenced}.png`, 2);
    expect(new Set([colourAt(0, 0), colourAt(0, 0.5), colourAt(1, 0.5)]).size).toBe(3);
    expect([colourAt(1, 0.35), colourAt(1, 0.65)]).toEqual([colourAt(0, 0), colourAt(1, 0.5)]);
    expect(jsonOf(...args, "--cells-per-tile", "3")).toMatchObject({ width: 6, fences: 6, oneWayFences: 3 });
    expect(gridmarch("path", fenced, "0,1", "0,0", "--fence-name", "hedges").stdout).toContain(
      "lead only the other way",
    );
  });

  test("lists the layers and tags that it did not use", () => {
    const file = save({
      "a.tmj": tiled(3, 1, [
        tileLayer("Walls", [1, 0, 0]),
        objectLayer("Furniture", [{ x: 10, width: 10, height: 10, type: "Table" }]),
        objectLayer("People", [{ name: "spawn", x: 25, y: 5 }]),
        objectLayer("Empty", []),
      ]),
    });
    expect(gridmarch("map", file).stdout).toContain(
      'unused   layers: "Furniture"\nunused   classes and tags: "Table"',
    );
    expect(jsonOf("map", file, "--collision-layer", "furniture")).toMatchObject({
      unusedLayers: [],
      unusedTags: [],
    });
  });

  test("raises no alarm for a dungeon in an unpainted void, but does for a spawn point out there", () => {
    const floor = [0, 0, 0, 0, 0, 0, 1, 1, 0, 1];
    const walls = [0, 0, 0, 0, 0, 1, 0, 0, 1, 0];
    const cutOff = (...places: number[]) => {
      const players = places.map((x) => ({ name: "Player", x, y: 5, point: true }));
      const layers = [tileLayer("Floor", floor), tileLayer("Walls", walls), objectLayer("A", players)];
      const { spawns } = jsonOf("map", save({ "a.tmj": tiled(10, 1, layers) }));
      return spawns.map((spawn: { cutOff: boolean }) => spawn.cutOff);
    };
    expect(cutOff(65)).toEqual([false]);
    expect(cutOff(65, 5, 95)).toEqual([false, true, true]);
  });
});

describe("path", () => {
  test("gives the search's result and effort, and draws the route", () => {
    const result = jsonOf("path", SPLIT, "0,0", "2,0", "--png", `${SPLIT}.png`);
    expect(result).toEqual({
      exit: 0,
      status: "found",
      cost: 2,
      waypoints: [
        { x: 0, y: 0 },
        { x: 2, y: 0 },
      ],
      expanded: expect.any(Number),
      timeMs: expect.any(Number),
    });
    const colourAt = pictureOf(`${SPLIT}.png`, 5);
    expect(colourAt(1, 0)).not.toBe(colourAt(1, 1));
  });

  test("exits with 1 when there is no path, and says why", () => {
    expect(jsonOf("path", SPLIT, "0,0", "4,0")).toMatchObject({
      exit: 1,
      status: "unreachable",
      cost: null,
      waypoints: [],
    });
    expect(gridmarch("path", SPLIT, "-1,0", "2,0")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("the start is outside"),
    });
    expect(gridmarch("path", SPLIT, "0,0", "2,0", "--size", "2").stdout).toContain(
      "does not fit at the goal",
    );
  });

  test.each([[["0 0", "2 2"]], [["0", "0", "2", "2"]]])(
    "takes PowerShell's %j, and --directions",
    (points) => {
      expect(jsonOf("path", SPLIT, ...points, "--directions", "4")).toMatchObject({ exit: 0, cost: 4 });
    },
  );

  test("takes --partial and --range", () => {
    expect(jsonOf("path", SPLIT, "0,0", "4,0", "--partial")).toMatchObject({
      exit: 0,
      status: "partial",
      cost: 2,
    });
    expect(jsonOf("path", SPLIT, "0,0", "4,0", "--range", "3")).toMatchObject({
      exit: 0,
      status: "found",
      cost: 1,
    });
  });
});

describe("links", () => {
  const objects = [
    { id: 1, name: "spawn ledge", x: 5, y: 5, properties: [reference("to", 2)] },
    { id: 2, x: 35, y: 5 },
  ];
  const file = save({
    "a.tmj": tiled(5, 1, [tileLayer("Walls", [0, 1, 1, 0, 0]), objectLayer("A", objects)]),
  });

  test("map lists and draws them, and counts what they join as one region", () => {
    const { stdout } = gridmarch("map", file, "--png", `${file}.png`);
    expect(stdout).toMatch(/regions {2}1\n.*spawns {3}1\n.*links {4}1\n {2}0,0 → 3,0, cost 1, a ledge\n/s);
    const colourAt = pictureOf(`${file}.png`, 5);
    expect(colourAt(3, 0)).not.toBe(colourAt(4, 0));
  });

  test("path shows those that it takes, or that they lead the other way", () => {
    expect(gridmarch("path", file, "0,0", "4,0").stdout).toContain("link       0,0 → 3,0");
    expect(gridmarch("path", file, "4,0", "0,0").stdout).toContain("lead only the other way");
  });
});

describe("scen", () => {
  const scenario = (...rows: string[]) =>
    save({ "a.scen": `version 1\n${rows.map((row) => `0 a ${row}\n`).join("")}` });

  test("counts matched, skipped and mismatched rows, and exits with 1 on a mismatch", () => {
    const file = scenario("5 3 0 0 2 2 2.83", "5 3 3 0 0 0 3", "5 3 0 0 2 0 2.1", "5 3 0 0 4 0 4");
    expect(jsonOf("scen", SPLIT, file)).toMatchObject({
      exit: 1,
      total: 4,
      matched: 1,
      skipped: 1,
      mismatched: 2,
      skippedLines: [3],
      mismatches: [
        { line: 4, published: 2.1, cost: 2 },
        { line: 5, cost: null },
      ],
    });
  });

  test("refuses a scenario made for another map", () => {
    expect(gridmarch("scen", SPLIT, scenario("9 9 0 0 1 1 1.41"))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("line 2: the row is for a map of 9×9"),
    });
  });

  testNeedingData()("matches a public scenario", () => {
    const map = dataPath("movingai/den312d.map");
    expect(jsonOf("scen", map, `${map}.scen`)).toMatchObject({ exit: 0, mismatched: 0, skipped: 0 });
  });
});

test.each([
  [["map", "absent.tmj"], "absent.tmj: no such file or directory"],
  [["map", SPLIT, "--png", join(SPLIT, "out.png")], "out.png: not a directory"],
  [["map", SPLIT, "--png", SPLIT], "ends in .png"],
  [["map", MASK, "--png", MASK], "would overwrite the map itself"],
  [["map", SPLIT, "--cells-per-tile", "9"], "from 1 to 8"],
  [["map", SPLIT, "--legend", "x"], "--legend"],
  [["path", SPLIT, "0;0", "1,1"], 'the start must be X,Y, two numbers within ±1000000, not "0;0"'],
  [["path", SPLIT, "0,0", "1,1", "--sise", "2"], "unknown option '--sise'"],
])("bad input gives one line and exit status 2 (%#)", (args, cause) => {
  const { status, stdout, stderr } = gridmarch(...args);
  expect([status, stdout, stderr.split("\n")]).toEqual([2, "", [expect.stringContaining(cause), ""]]);
});

describe("map flags", () => {
  const parse = (args: string[]) =>
    addMapOptions(new Command().exitOverride()).parse(args, { from: "user" }).opts();

  test("can be passed on to another command unchanged", () => {
    const flags = parse([
      "--collision-layer",
      "-a b",
      "--collision-layer",
      "c",
      "--legend",
      "==1,,=2",
      "--blur",
      "0",
      "--map-size",
      "40x50",
    ]);
    expect(flags.collisionLayer).toEqual(["-a b", "c"]);
    expect(parse(mapArguments(flags))).toEqual(flags);
  });

  test("take a space for a comma, as PowerShell passes it", async () => {
    const flags = parse(["--legend", "X=wall ~=deep mud"]);
    const map = await openMap(save({ "a.txt": ".X~" }), flags);
    expect([walls(map), map.grid.terrainAt(2, 0)]).toEqual([".#.", "deep mud"]);
  });

  test("take the word wall in a legend as blocked", async () => {
    const map = await openMap(save({ "a.txt": ".X#" }), parse(["--legend", "X=Wall"]));
    expect(walls(map)).toBe(".##");
  });

  test("reach the reader and the shaping", async () => {
    const flags = parse([
      "--legend",
      "T=Blocked,==mud+3",
      "--terrain-penalty",
      "mud=20",
      "--wall-penalty",
      "5",
      "--wall-distance",
      "2",
    ]);
    const map = await openMap(save({ "a.txt": "T..=" }), flags);
    expect([walls(map), map.grid.penaltyAt(2, 0), map.grid.penaltyAt(3, 0)]).toEqual(["#...", 5, 23]);
  });

  test("size the default map, and are refused where they cannot apply", async () => {
    const flags = parse(["--map-size", "40x50"]);
    expect((await openMap(undefined, flags)).grid).toMatchObject({ width: 40, height: 50 });
    await expect(openMap(SPLIT, flags)).rejects.toThrow("for the default map");
    await expect(openMap(undefined, { collisionLayer: ["a"] })).rejects.toThrow("need a map file");
    await expect(openMap(SPLIT, { wallDistance: 2 })).rejects.toThrow("needs --wall-penalty");
  });
});
