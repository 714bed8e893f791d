import { describe, expect, test } from "vitest";
import {
  linksOf,
  load,
  objectLayer,
  problem,
  properties,
  reference,
  tiled,
  tileLayer,
  tmx,
  walls,
} from "./support.js";

describe("links", () => {
  const at = (id: number, name: string, x: number, ...given: object[]) => ({
    id,
    name,
    x: 10 * x,
    width: 10,
    height: 10,
    properties: given.flat(),
  });
  const level = (...objects: object[]) =>
    tiled(5, 1, [tileLayer("Walls", [0, 0, 1, 0, 0]), objectLayer("Things", objects)]);
  const read = async (objects: object[], options = {}) => {
    const map = await load({ level: level(...objects) }, options);
    return [...linksOf(map), ...map.warnings];
  };

  test("two objects that refer to each other make one link, with their settings", async () => {
    const settings = properties({ cost: 3, durationMs: 400, classes: "foot, horse" });
    const { grid } = await load({
      level: level(at(1, "a", 0, reference("twin", 2), settings), at(2, "b", 4, reference("twin", 1))),
    });
    expect(grid.links()).toMatchObject([
      {
        from: { x: 0, y: 0 },
        to: { x: 4, y: 0 },
        oneWay: false,
        cost: 3,
        durationMs: 400,
        classes: ["foot", "horse"],
      },
    ]);
  });

  test("one reference leads one way, if a name says that it is a link", async () => {
    const end = at(2, "", 4);
    expect(await read([at(1, "Ladder", 0, reference("target", 2)), end])).toEqual(["0,0 → 4,0"]);
    expect(await read([at(1, "", 0, reference("portalTo", 2)), end])).toEqual(["0,0 → 4,0"]);
    expect(await read([at(1, "Stairs", 0, reference("to", 2), properties({ oneWay: false })), end])).toEqual([
      "0,0 ↔ 4,0",
    ]);
    expect(await read([at(1, "Well", 0, reference("to", 2)), end], { linkNames: ["well"] })).toEqual([
      "0,0 → 4,0",
    ]);
  });

  test("a link that is named as a ledge, and is too long to be one, gives a warning", async () => {
    const ledgeTo = (x: number) => [at(1, "North ledge", 0, reference("to", 2)), at(2, "", x)];
    const warning = expect.stringContaining("is a portal: a ledge's ends must be");
    expect(await read(ledgeTo(3))).toEqual(["0,0 → 3,0"]);
    expect(await read(ledgeTo(4))).toEqual(["0,0 → 4,0", warning]);
    expect(await read(ledgeTo(3), { cellsPerTile: 2 })).toContainEqual(warning);
  });

  test("other references make none", async () => {
    expect(
      await read([at(1, "Lever", 0, reference("target", 2)), at(2, "Portal", 4, reference("openedBy", 1))]),
    ).toEqual([]);
    expect(await read([at(1, "Portal", 0, reference("target", 0))])).toEqual([]);
    const pair = (name: string, property: string) => [
      at(1, name, 0, reference(property, 2)),
      at(2, name, 4, reference(property, 1)),
    ];
    expect(await read(pair("", "next"))).toEqual([]);
    expect(await read(pair("waypoint", "target"))).toEqual([]);
  });

  test("ends with different costs make a link each way", async () => {
    const stair = (id: number, x: number, cost: number) =>
      at(id, "stair", x, reference("to", 3 - id), properties({ cost }));
    const { grid } = await load({ level: level(stair(1, 0, 5), stair(2, 4, 2)) });
    expect(grid.links().map(({ from, cost, oneWay }) => [from.x, cost, oneWay])).toEqual([
      [0, 5, true],
      [4, 2, true],
    ]);
  });

  test("TMX gives them too", async () => {
    const body = `<objectgroup name="Portals"><object id="2" x="25" y="5"/>
      <object id="1" x="5" y="5"><properties><property name="to" type="object" value="2"/></properties></object></objectgroup>`;
    expect(linksOf(await load({ level: tmx(3, 1, body) }))).toEqual(["0,0 → 2,0"]);
  });

  test("a bad one is named", async () => {
    const portal = (...given: object[]) => at(1, "Portal", 0, reference("to", 2), ...given);
    expect(await problem({ level: level(portal()) })).toBe(
      'level: object "Portal": "to" refers to "2", which does not exist',
    );
    expect(await problem({ level: level(portal(properties({ cost: -1 })), at(2, "", 4)) })).toContain(
      'the link from object "Portal" to object 2: the link',
    );
    expect(await read([portal(), at(2, "", 2)])).toEqual([
      "0,0 → 2,0",
      expect.stringContaining("an end is in a wall"),
    ]);
    expect(await read([portal(), at(2, "", 9)])).toEqual([expect.stringContaining("an end is off the grid")]);
  });
});

describe("worlds", () => {
  const room = (data: number[], objects: object[] = [], fields = {}) =>
    tiled(2, 1, [tileLayer("Walls", data), objectLayer("Things", objects)], fields);
  const files = {
    "all.world": {
      type: "world",
      maps: [
        { fileName: "maps/west.tmj", x: -20, y: 0 },
        { fileName: "maps\\east.tmj", x: 0, y: 10 },
      ],
    },
    "maps/west.tmj": room(
      [1, 0],
      [{ id: 1, name: "Stairs", x: 15, y: 5, properties: properties({ to: "spawn" }) }],
    ),
    "maps/east.tmj": room([0, 0], [{ id: 1, name: "spawn", x: 15, y: 5 }]),
  };

  test("join their maps, with walls between them and links by name", async () => {
    const map = await load(files);
    expect([walls(map), map.origin, map.spawns, linksOf(map), map.warnings]).toEqual([
      "#.##/##..",
      { x: -2, y: 0 },
      [{ x: 3.5, y: 1.5, name: "spawn" }],
      ["1,0 → 3,1"],
      [],
    ]);
  });

  test("give one map by its name", async () => {
    const map = await load(files, { level: "West" });
    expect([walls(map), map.origin]).toEqual(["#.", { x: 0, y: 0 }]);
    expect(await problem(files, { level: "north" })).toContain(
      'no level is named "north"; levels found: "west"',
    );
    expect(await problem({ level: room([0, 0]) }, { level: "north" })).toContain('there is no level "north"');
  });

  test("find maps by a pattern", async () => {
    const patterns = [{ regexp: "p(-?\\d+)_(\\d+)\\.tmj", multiplierX: 20, multiplierY: 10, offsetY: 30 }];
    const map = await load({ "a.world": { patterns }, "p-1_0.tmj": room([1, 0]), "p0_0.tmj": room([0, 1]) });
    expect([walls(map), map.origin]).toEqual(["#..#", { x: -2, y: 3 }]);
  });

  test("name a map that is missing, has other tiles, overlaps or is out of line", async () => {
    const world = (x: number) => ({ maps: [{ fileName: "a" }, { fileName: "b", x }] });
    const a = room([1, 0]);
    expect(await problem({ w: world(20), a })).toBe('w: map "b": no such file or directory');
    expect(await problem({ w: world(20), a, b: room([0, 0], [], { tilewidth: 8 }) })).toContain(
      'map "b": its tiles',
    );
    expect(await problem({ w: world(1e6), a, b: a })).toContain("choose one with --level");
    expect((await load({ w: world(12), a, b: a })).warnings).toEqual([
      expect.stringContaining('"b" begins between two cells'),
      expect.stringContaining('"a", "b" overlap'),
    ]);
  });
});
