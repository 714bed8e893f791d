import { readdirSync } from "node:fs";
import { expect } from "vitest";
import { loadMap } from "../../server/maps/load-map.js";
import { loadScenario } from "../../server/maps/scenario.js";
import { dataPath } from "../support/data.js";
import { testNeedingData } from "../support/needs.js";
import { walls } from "./support.js";

const test = testNeedingData();
const tiledFile = (name: string, options = {}) => loadMap(dataPath("tiled", name), options);
const countWalls = (picture: string) => picture.replace(/[^#]/g, "").length;

test("every Tiled map loads, with walls or with a warning that it has none", async () => {
  const names = readdirSync(dataPath("tiled"), { recursive: true })
    .map(String)
    .filter((name) => /(?<!tileset)\.(tmx|tmj|json)$/.test(name));
  expect(names.length).toBeGreaterThan(20);
  for (const name of names) {
    const map = await tiledFile(name);
    expect(map.warnings.join().includes("nothing blocks"), name).toBe(!walls(map).includes("#"));
  }
});

test("every encoding of a layer gives the same grid", async () => {
  const layer = async (name: string) => walls(await tiledFile(name, { collisionLayers: ["Tile Layer 1"] }));
  const csv = await layer("rs-tiled/tiled_csv.tmx");
  expect(countWalls(csv)).toBe(161);
  for (const encoding of ["", "_gzip", "_zlib", "_zstandard", "_external"]) {
    expect(await layer(`rs-tiled/tiled_base64${encoding}.tmx`)).toBe(csv);
  }
  expect(countWalls(await layer("rs-tiled/tiled_xml.tmx"))).toBe(70);
  for (const folder of ["all_layer_types", "b64_gzip", "b64_zlib", "b64_zstd", "infinite_map_b64"]) {
    expect(countWalls(await layer(`pytiled/${folder}/map.json`))).toBe(48);
  }
});

test("the TMX and the JSON of a level give the same grid and spawn points", async () => {
  for (const level of [
    "phaser-blog/tuxemon-town",
    "phaser-blog/simple-map-collision-mapped",
    "pytiled/all_layer_types/map",
  ]) {
    const options = level.startsWith("pytiled") ? { collisionLayers: ["Group 1"] } : {};
    const [xml, json] = [await tiledFile(`${level}.tmx`, options), await tiledFile(`${level}.json`, options)];
    expect(walls(xml)).toContain("#");
    expect([walls(xml), xml.spawns]).toEqual([walls(json), json.spawns]);
  }
  expect((await tiledFile("phaser-blog/tuxemon-town.tmx")).spawns).toEqual([
    { x: 11, y: 38, name: "Spawn Point" },
  ]);
});

test("Grid Engine's one-way tiles can be left downwards, but not entered from below", async () => {
  const { grid, warnings } = await tiledFile("grid-engine/one-way.json");
  expect(warnings).toEqual([]);
  expect(grid.fences().map(({ from, to, oneWay }) => [to.x - from.x, to.y - from.y, oneWay])).toEqual(
    Array(3).fill([0, 1, true]),
  );
});

test("every Moving AI scenario fits its map, and only six rows touch a blocked cell", async () => {
  const onBlockedCells: string[] = [];
  for (const name of readdirSync(dataPath("movingai")).filter((file) => file.endsWith(".map"))) {
    const { grid } = await loadMap(dataPath("movingai", name));
    const queries = await loadScenario(dataPath("movingai", `${name}.scen`));
    expect(queries[0].mapSize).toEqual({ width: grid.width, height: grid.height });
    for (const { start, goal } of queries) {
      if (grid.isBlocked(start.x, start.y) || grid.isBlocked(goal.x, goal.y)) onBlockedCells.push(name);
    }
  }
  expect(onBlockedCells).toEqual(Array(6).fill("gardenofwar.map"));
});
