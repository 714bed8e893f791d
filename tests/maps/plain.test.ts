import { truncateSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { loadMap } from "../../server/maps/load-map.js";
import { cellsOf, load, problem, save, walls } from "./support.js";

const PICTURE = ".#../..#./#...";
const TEXT = ".#..\n..#.\n#...\n";
const CSV = "0,1,0,0\n0,0,1,0\n1,0,0,0\n";
const MOVING_AI = "type octile\nheight 3\nwidth 4\nmap\n.@G.\nS.T.\nW...\n";

describe.each([
  ["level.txt", TEXT],
  ["level.csv", CSV],
  ["level.map", MOVING_AI],
])("%s", (name, clean) => {
  test.each([
    ["as it is", clean],
    ["with a byte-order mark", `\ufeff${clean}`],
    ["with CRLF", clean.replaceAll("\n", "\r\n")],
    ["with CR", clean.replaceAll("\n", "\r")],
    ["with trailing spaces", clean.replaceAll("\n", " \t \n")],
    ["with blank rows", `\n${clean.replaceAll("\n", "\n\n")}`],
    ["without a last newline", clean.trim()],
    ["under a title", `Level 1: the marsh, v2.0\n${clean}`],
    ["under a title that starts like a header", `Height map\n${clean}`],
    ["under a comment", `# my map\n=======\n${clean}`],
  ])("loads %s", async (_, text) => {
    const map = await load({ [name]: text });
    expect([walls(map), map.warnings]).toEqual([PICTURE, []]);
  });

  test("loads whatever its ending", async () => {
    for (const other of [name.toUpperCase(), "level"])
      expect(walls(await load({ [other]: clean }))).toBe(PICTURE);
  });
});

test.each([
  ["semicolons", CSV.replaceAll(",", ";")],
  ["tabs", CSV.replaceAll(",", "\t")],
  ["spaces", CSV.replaceAll(",", "  ")],
  ["nothing", CSV.replaceAll(",", "")],
  ["commas and spaces", CSV.replaceAll(",", ", ")],
  ["commas, with one after each row", CSV.replaceAll("\n", ",\n")],
  ["commas, in quotes", CSV.replace(/\d/g, '"$&"')],
  ["commas, with a spreadsheet's title and blank row", `Level 1,,,\n,,,\n${CSV}`],
  ["commas, under a banner", `##########\n${CSV}`],
  ["commas, as TRUE and FALSE", `v2\n${CSV.replaceAll("0", "FALSE").replaceAll("1", "TRUE")}`],
  ["spaces, as NumPy saves them", CSV.replace(/\d/g, "$&.000e+00").replaceAll(",", " ")],
  ["semicolons, with decimal commas", CSV.replaceAll(",", ";").replace(/\d/g, "$&,0")],
])("a matrix may be separated by %s", async (_, text) => {
  expect(walls(await load({ "level.csv": text }))).toBe(PICTURE);
});

test("a JSON matrix may hold numbers, booleans or rows of text", async () => {
  const numbers = CSV.trim()
    .split("\n")
    .map((row) => row.split(",").map(Number));
  for (const rows of [numbers, numbers.map((row) => row.map(Boolean)), PICTURE.split("/")]) {
    expect(walls(await load({ "level.json": `\ufeff${JSON.stringify(rows)}` }))).toBe(PICTURE);
  }
});

test("a title as wide as the grid is left out with a warning", async () => {
  const map = await load({ "level.csv": `A,B,C,D\n${CSV}` });
  expect([walls(map), map.warnings]).toEqual([
    PICTURE,
    ['line 1 is taken as a title, not as a row: "A,B,C,D"'],
  ]);
});

test("a legend gives walls, penalties, terrain and spawn points, and overrides the usual symbols", async () => {
  const legend = { 0: { blocked: true }, 1: {}, 12: { penalty: 40, terrain: "swamp" }, S: { spawn: true } };
  const map = await load({ "level.csv": "0,1\n12,S" }, { legend });
  expect([walls(map), map.grid.penaltyAt(0, 1), map.grid.terrainAt(0, 1)]).toEqual(["#./..", 40, "swamp"]);
  expect(map.spawns).toEqual([{ x: 1.5, y: 1.5 }]);
});

test.each(["0,1,2,3,4,5", "1,2,3,4,5,6"])("the column numbers %s are a title", async (header) => {
  expect(walls(await load({ "level.csv": `${header}\n0,1,0,0,0,1\n1,0,0,0,0,0` }))).toBe(".#...#/#.....");
});

test("a single column of long values is not split into characters", async () => {
  const legend = { 10: {}, 11: { blocked: true } };
  expect(walls(await load({ "level.csv": "10\n11\n10\n" }, { legend }))).toBe("./#/.");
});

test("a legend that leaves nothing blocked gives a warning", async () => {
  const { warnings } = await load({ "level.txt": ".X." }, { legend: { X: { terrain: "rock" } } });
  expect(warnings).toEqual([expect.stringContaining("nothing blocks")]);
});

test("terrain penalties match in any letter case, and an exact spelling wins", async () => {
  const legend = { a: { terrain: "Swamp" }, b: { terrain: "SWAMP" }, c: { terrain: "swamp" } };
  const shaping = { terrainPenalties: { swamp: 7, SWAMP: 9, GROUND: 2 } };
  const { grid, warnings } = await load({ "level.txt": "#...\n.abc" }, { legend, shaping });
  expect([[0, 1, 2, 3].map((x) => grid.penaltyAt(x, 1)), warnings]).toEqual([[2, 9, 9, 7], []]);
});

test("a legend can make a space or a comma a cell", async () => {
  const legend = { " ": {}, ",": {} };
  expect(walls(await load({ "level.txt": "# ,#\n    \n ,# " }, { legend }))).toBe("#..#/..../..#.");
});

test("Moving AI's swamp is open at no penalty", async () => {
  const { grid, origin, tileSize } = await load({ "level.map": MOVING_AI });
  expect(cellsOf(grid, (x, y) => grid.penaltyAt(x, y)).flat()).toEqual(Array(12).fill(0));
  expect([origin, tileSize]).toEqual([
    { x: 0, y: 0 },
    { width: 1, height: 1 },
  ]);
});

test.each([
  ["a.txt", "...\n\n..\n...", "line 3: the row has 2 cells, but the first row has 3"],
  ["a.txt", "..\n...\n...", "line 2: the row has 3 cells, but the first row has 2"],
  ["a.txt", "...\n.X.", 'line 2: column 2: unknown symbol "X"'],
  ["a.txt", ".X.\n...", 'line 1: column 2: unknown symbol "X"'],
  ["a.txt", "..TTT.\n....\n....", 'line 1: column 3: unknown symbol "T"'],
  ["a.csv", "0,1,2\n0,0,0", 'line 1: column 3: unknown symbol "2"'],
  ["a.csv", ",0,1,2,3,4,5\n0,0,0,0,0,0,1", "line 1: the first column numbers the rows"],
  ["a.json", "[[0,1],[]]", "row 2: the row is empty"],
  ["a.txt", "XXX\n...", 'line 1: column 1: unknown symbol "X"'],
  ["a.txt", "S..G\n....", 'line 1: column 1: unknown symbol "S"'],
  ["a.txt", "####\n#  #\n#  #\n#  #\n####", 'line 2: column 2: unknown symbol " "'],
  ["a.txt", "..\n.\x1b", 'line 2: column 2: unknown symbol "\\u001b"'],
  ["a.csv", "2,2\n0,1", 'line 1: column 1: unknown symbol "2"'],
  ["a.csv", "0,1,0\n0,,1", "line 2: column 2 is empty"],
  ["a.csv", "0,1,0\n0,1,0\n0,", "line 3: the row has 1 cell, but the first row has 3"],
  ["a.csv", "0,1,0\n0", "line 2: the row has 1 cell, but the first row has 3"],
  ["a.json", "[[0,1],[0]]", "row 2: the row has 1 cell, but the first row has 2"],
  ["a.json", "[[0,null]]", 'row 1: column 2: unknown symbol "null"'],
  ["a.json", "[0,1]", "row 1: expected an array of cells"],
  ["a.json", "[]", "the matrix has no rows"],
  ["a.json", "[[0,1],\n[0,", "line 2: the JSON is cut off"],
  ["a.json", "[[0,1],\n[0 1],\n[0,0]]", "line 2: invalid JSON"],
  [
    "a.json",
    `[${"[0,1],\n".repeat(9)}[NaN,1],\n[0,0],\n[0,0]]`,
    "line 10: invalid JSON: Unexpected token 'N'",
  ],
  ["a.json", '{"name":"x"}', "unknown format"],
  ["a.map", MOVING_AI.slice(0, -5), "the file is cut off after line 6: it has 2 of its 3 rows"],
  ["a.map", MOVING_AI.slice(0, -2), "line 7: the row has 3 cells, but the declared width is 4"],
  ["a.map", `${MOVING_AI}....`, "line 8: more rows than the declared height, 3"],
  ["a.map", MOVING_AI.replace("G", "?"), 'line 5: column 3: unknown symbol "?"'],
  ["a.map", MOVING_AI.replace("map\n", ""), 'line 4: expected the header\'s "map" line'],
  ["a.map", MOVING_AI.replace("4", "four"), 'line 3: the width must be a whole number, not "four"'],
  ["a.map", MOVING_AI.replace("4", "900000"), "the header: the size 900000×3 is past the limit of 4096"],
  ["a.txt", "\n \n", "the file is empty"],
  ["a.doc", "Dear reader,\nthis is a letter.", "unknown format"],
  ["a.bin", "\0\x01\x02", "unknown format"],
  ["a.png", TEXT, "unknown format"],
])("refuses %s holding %j", async (name, text, cause) => {
  expect(await problem({ [name]: text })).toContain(`${name}: ${cause}`);
});

test("4096 cells a side load, and one more is refused", async () => {
  expect((await load({ "a.txt": ".".repeat(4096) })).grid.width).toBe(4096);
  expect((await load({ "a.txt": `A title\n${".\n".repeat(4096)}` })).grid.height).toBe(4096);
  for (const text of [".".repeat(4097), ".\n".repeat(4097), ".\n".repeat(1e6), ".".repeat(1e6)]) {
    expect(await problem({ "a.txt": text })).toContain("past the limit of 4096 cells a side");
  }
});

test("a missing file, a folder and a huge file are refused by name", async () => {
  const file = save({ "a.txt": TEXT });
  expect(walls(await loadMap(pathToFileURL(file)))).toBe(PICTURE);
  await expect(loadMap(`${file}.old`)).rejects.toThrow(`${file}.old: no such file or directory`);
  await expect(loadMap(dirname(file))).rejects.toThrow("this is a folder");
  truncateSync(file, 2 ** 29);
  await expect(loadMap(file)).rejects.toThrow("past the limit of 256 MiB");
});

test.each([
  [{ collisionLayer: ["x"] }, '"collisionLayer" is none of them'],
  [{ collisionLayers: "x" }, "collisionLayers must be an array of names"],
  [{ legend: { x: 1 } }, 'legend["x"] must be an object'],
  [{ legend: { x: { penalty: 256 } } }, 'legend["x"].penalty must be a whole number from 0 to 255'],
  [{ shaping: { blurr: 1 } }, '"blurr" is none of them'],
])("refuses the options %j", async (options, cause) => {
  expect(await problem({ "a.txt": TEXT }, options as object)).toContain(cause);
});

test("shaping is off unless asked for, and follows edits", async () => {
  expect((await load({ "a.txt": "#...." })).grid.penaltyAt(1, 0)).toBe(0);
  const shaping = { wallPenalty: 9, terrainPenalties: { ground: 1, lava: 5 } };
  const { grid, warnings } = await load({ "a.txt": "#...." }, { shaping });
  expect([grid.penaltyAt(1, 0), grid.penaltyAt(3, 0)]).toEqual([10, 1]);
  grid.edit({ x: 4, y: 0, blocked: true });
  expect(grid.penaltyAt(3, 0)).toBe(10);
  expect(warnings).toEqual(['no cell has the terrain "lava"; kinds found: "ground"']);
});
