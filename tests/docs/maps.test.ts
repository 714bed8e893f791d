// The steps of docs/maps.md, as the files that Tiled and LDtk save after them, and the page's commands.
import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { World } from "../../server/index.js";
import { entities, entity, fields, level, project } from "../maps/ldtk-support.js";
import {
  fencesOf,
  having,
  linksOf,
  load,
  objectLayer,
  points,
  reference,
  save,
  tiled,
  tileLayer,
  tileset,
  walls,
} from "../maps/support.js";
import { codeBlocks } from "../support/manual.js";
import { BUILT_CLI, PROJECT_ROOT } from "../support/server.js";

/** Both editors draw this level, in which row 1 is a cliff. */
function expectTheLevel(map) {
  expect(map.warnings).toEqual([]);
  expect(walls(map)).toBe("....../######/....../......");
  expect(map.spawns).toMatchObject([{ x: 1.5, y: 0.5 }]);
  expect(fencesOf(map)).toEqual(["2,2|2,3", "3,2|3,3", "4,2→4,3"]);
  expect(linksOf(map)).toEqual(["0,0 ↔ 5,3", "3,0 → 3,2"]);

  const world = new World(map.grid, { opaque: ["bush"] });
  expect(world.sightClear({ x: 1, y: 2 }, { x: 0, y: 2 })).toBe(false);
  expect(world.sightClear({ x: 0, y: 2 }, { x: 1, y: 2 })).toBe(true);
  const hero = world.spawn(map.spawns[0]);
  const rowAfterSteering = (x, y) => {
    world.steer(hero, { x, y });
    for (let tick = 0; tick < 20; tick++) world.step();
    return Math.floor(world.unit(hero).y);
  };
  expect(rowAfterSteering(1, 0)).toBe(0);
  world.teleport(hero, { x: 3.5, y: 0.5 });
  expect(rowAfterSteering(0, 1)).toBe(2);
  expect(rowAfterSteering(0, -1)).toBe(2);
}

test("the steps for Tiled give walls, a spawn point, a bush, fences, stairs and a ledge", async () => {
  const tiles = (rows) => [...rows.replaceAll("/", "")].map(Number);
  const point = (id, name, x, y, to?) => ({
    id,
    name,
    point: true,
    x: 10 * x + 5,
    y: 10 * y + 5,
    properties: to ? [reference("to", to)] : [],
  });
  const layers = [
    tileLayer("Plants", tiles("000000/000000/200000/000000")),
    tileLayer("Walls", tiles("000000/111111/000000/000000")),
    objectLayer("Spawns", [point(1, "west", 1, 0)]),
    objectLayer("Fences", [
      { id: 2, x: 20, y: 30, polyline: points([0, 0], [20, 0]) },
      { id: 3, x: 40, y: 30, polyline: points([0, 0], [10, 0]), ...having({ oneWay: "down" }) },
    ]),
    objectLayer("Object Layer 1", [
      point(4, "Stairs", 0, 0, 5),
      point(5, "Stairs", 5, 3, 4),
      point(6, "Ledge", 3, 0, 7),
      point(7, "", 3, 2),
    ]),
  ];
  const tilesets = [tileset({ 1: having({ terrain: "bush" }) })];
  expectTheLevel(await load({ "level.tmj": tiled(6, 4, layers, { tilesets }) }));
});

test("so do the steps for LDtk", async () => {
  const at = (name, x, y, rest = {}) => entity(name, 0, { px: [16 * x, 16 * y], __pivot: [0, 0], ...rest });
  const things = entities(
    at("Spawn", 1, 0),
    at("Fence", 2, 2, { width: 32, ...fields({ side: "down", oneWay: false }) }),
    at("Fence", 4, 2, fields({ side: "down", oneWay: true })),
    at("Stairs", 0, 0, { iid: "a", ...fields({ to: { entityIid: "b" } }) }),
    at("Stairs", 5, 3, { iid: "b", ...fields({ to: { entityIid: "a" } }) }),
    at("Ledge", 3, 0, fields({ to: { cx: 3, cy: 2 } })),
  );
  const file = project([level("Level_0", "000000/111111/200000/000000", {}, things)], {}, ["wall", "bush"]);
  expectTheLevel(await load({ "level.ldtk": file }, { legend: { bush: { blocked: false } } }));
});

test("the page's commands run without a warning", async () => {
  const things = entities(entity("Door", 0), entity("Mob", 1));
  const blackAndWhite = new PNG({ width: 2, height: 1 });
  blackAndWhite.data.fill(255, 3);
  const cwd = dirname(
    save({
      "world.ldtk": project([level("Level_0", "0012", {}, things)], {}, ["ladder", "water"]),
      "level.txt": "S~T",
      "level.png": PNG.sync.write(blackAndWhite),
    }),
  );
  cpSync(join(PROJECT_ROOT, "examples/levels"), join(cwd, "examples/levels"), { recursive: true });
  const commands = codeBlocks("maps.md", "sh").flatMap((block) => block.trim().split("\n"));
  expect(commands).not.toEqual([]);
  for (const command of commands) {
    const [, , ...args] = command.replaceAll('"', "").split(" ");
    const { stdout, stderr } = await promisify(execFile)(process.execPath, [BUILT_CLI, ...args], { cwd });
    expect([stdout, stderr], command).toEqual([expect.stringMatching(/^(size|found)/), ""]);
  }
});
