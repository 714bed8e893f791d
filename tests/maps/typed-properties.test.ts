import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadMap } from "../../server/maps/load-map.js";
import { entities, entity, fields, level, project } from "./ldtk-support.js";
import {
  linksOf,
  load,
  objectLayer,
  problem,
  save,
  tiled,
  tileLayer,
  tileset,
  tmx,
  walls,
} from "./support.js";

describe("links", () => {
  const ends = [2, 3].map((id) => ({ id, x: 10 * id, y: 5 }));
  const json = (name: string, ...properties: object[]) =>
    tiled(4, 1, [
      tileLayer("Walls", [0, 1, 0, 0]),
      objectLayer("A", [{ id: 1, name, x: 5, y: 5, properties }, ...ends]),
    ]);
  const xml = (properties: string) =>
    tmx(
      4,
      1,
      `<objectgroup name="A"><object id="2" x="20" y="5"/><object id="3" x="30" y="5"/>
      <object id="1" name="Portal" x="5" y="5"><properties>${properties}</properties></object></objectgroup>`,
    );
  const list = (name: string, type: string, ...values: unknown[]) => ({
    name,
    type: "list",
    value: values.map((value) => ({ type, value })),
  });

  test("lists give the targets and the classes", async () => {
    for (const file of [
      json("Portal", list("to", "object", 2, 0, 3), list("classes", "string", "foot", "horse")),
      xml(`<property name="to" type="list"><item type="object" value="2"/><item type="object" value="3"/></property>
        <property name="classes" type="list"><item value="foot"/><item value="horse"/></property>`),
    ]) {
      const map = await load({ file });
      expect(linksOf(map)).toEqual(["0,0 → 2,0", "0,0 → 3,0"]);
      expect(map.grid.links()[1].classes).toEqual(["foot", "horse"]);
    }
  });

  test("a reference inside a class property makes one", async () => {
    const inXml = xml(`<property name="way" type="class" propertytype="Way"><properties>
      <property name="to" type="object" value="3"/></properties></property>`);
    expect(linksOf(await load({ inXml }))).toEqual(["0,0 → 3,0"]);
    const file = json("", {
      name: "data",
      type: "class",
      propertytype: "Teleport",
      value: { to: 3, cost: 2 },
    });
    const members = [
      { name: "to", type: "object", value: 0 },
      { name: "cost", type: "int", value: 1 },
    ];
    const map = await load({ file, "a.tiled-project": { propertyTypes: [{ name: "Teleport", members }] } });
    expect([linksOf(map), map.grid.links()[0].cost, map.warnings]).toEqual([["0,0 → 3,0"], 2, []]);
    expect((await load({ file })).warnings).toEqual([expect.stringContaining('the class "Teleport"')]);
  });

  test("each instance of a class in a list makes one, on its own terms", async () => {
    const ways = [{ to: 2, cost: 7 }, { to: 3 }];
    const file = json("Portal", {
      name: "exits",
      type: "list",
      value: ways.map((value) => ({ type: "class", propertytype: "Way", value })),
    });
    const items = ways.map(
      ({ to, cost = 1 }) => `<item type="class" propertytype="Way"><properties>
        <property name="to" type="object" value="${to}"/><property name="cost" type="int" value="${cost}"/>
        </properties></item>`,
    );
    const members = [
      { name: "to", type: "object", value: 0 },
      { name: "cost", type: "int", value: 1 },
    ];
    for (const each of [file, xml(`<property name="exits" type="list">${items.join("")}</property>`)]) {
      const map = await load({ each, "a.tiled-project": { propertyTypes: [{ name: "Way", members }] } });
      expect(linksOf(map)).toEqual(["0,0 → 2,0", "0,0 → 3,0"]);
      expect(map.grid.links().map(({ cost }) => cost)).toEqual([7, 1]);
    }
    expect((await load({ file })).warnings).toEqual([expect.stringContaining('the class "Way"')]);
  });

  test("an LDtk point is a destination, but no patrol is", async () => {
    const point = { cx: 2, cy: 0 };
    const things = entities(
      entity("Teleporter", 0, fields({ destination: point, label: { cx: 1, cy: 0 }, cost: 4 })),
      entity("Elevator", 1, fields({ path: [point] })),
      entity("Mob", 1, fields({ target: point })),
    );
    const map = await load({ file: project([level("A", "0"), level("B", "000", { worldX: 16 }, things)]) });
    expect([linksOf(map), map.grid.links()[0].cost]).toEqual([["1,0 → 3,0"], 4]);
  });
});

describe("classes", () => {
  const defining = (name: string, value: boolean) => ({
    name,
    members: [{ name: "collides", type: "bool", value }],
  });
  const propertyTypes = [defining("Crate", true), defining("Ghost", false)];
  const crate = tiled(3, 1, [
    tileLayer("Walls", [1, 0, 0]),
    objectLayer("A", [{ type: "Crate", x: 10, width: 10, height: 10 }]),
  ]);

  test.each([
    ["OldTree", 1],
    ["CameraZone", 0],
  ])("the missing class %s gives %i warnings", async (type, count) => {
    const file = tiled(3, 1, [
      tileLayer("Walls", [1, 0, 0]),
      objectLayer("A", [{ type, x: 10, width: 10, height: 10 }]),
    ]);
    expect((await load({ file })).warnings).toHaveLength(count);
  });

  test("a tile object's own replaces its tile's", async () => {
    const tilesets = [tileset([{ type: "Crate" }, { type: "Ghost" }])];
    const objects = [{ gid: 1 }, { gid: 1, type: "Ghost" }, { gid: 2, type: "Crate" }].map((object, x) => ({
      ...object,
      x: 10 * x,
      y: 10,
    }));
    const file = tiled(3, 1, [objectLayer("A", objects)], { tilesets });
    expect(walls(await load({ file, "a.tiled-project": { propertyTypes } }))).toBe("#.#");
  });

  test("a project elsewhere is named by an option, which a warning suggests", async () => {
    const file = save({
      "maps/a.tmj": crate,
      "editor/a.tiled-project": { folders: ["../maps"], propertyTypes },
    });
    const without = await loadMap(file);
    expect([walls(without), without.warnings]).toEqual([
      "#..",
      [expect.stringMatching(/class "Crate".*--project/)],
    ]);
    const map = await loadMap(file, { project: join(dirname(file), "../editor/a.tiled-project") });
    expect([walls(map), map.warnings]).toEqual(["##.", []]);
    expect(await problem({ crate }, { project: "absent" })).toBe(
      'crate: project "absent": no such file or directory',
    );
  });

  test.each([
    '<?xml version="1.0"?><objecttypes><objecttype name="Crate"><property name="collides" type="bool" default="true"/></objecttype></objecttypes>',
    [{ name: "Crate", properties: defining("", true).members }],
  ])("a project's object types file is read (%#)", async (types) => {
    const map = await load({
      crate,
      "a.tiled-project": { objectTypesFile: "data\\types" },
      "data/types": types,
    });
    expect([walls(map), map.warnings]).toEqual(["##.", []]);
  });

  test("one that is some other file is not quoted", async () => {
    const { warnings } = await load({
      crate,
      "a.tiled-project": { objectTypesFile: "b" },
      b: [{ name: ["secret"] }],
    });
    expect(warnings.join()).toContain("this is not a Tiled project");
    expect(warnings.join()).not.toContain("secret");
  });
});
