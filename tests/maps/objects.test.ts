import { describe, expect, test } from "vitest";
import { entities, entity, fields, intGrid, level, project } from "./ldtk-support.js";
import { having, load, objectLayer, points, reference, tiled, tileset, tmx } from "./support.js";

describe("Tiled objects", () => {
  const objectsOf = async (objects: object[], options = {}) =>
    (await load({ file: tiled(9, 9, [objectLayer("Things", objects)]) }, options)).objects;

  test.each([
    [{ x: 10, y: 20, width: 30, height: 5 }, [1, 2, 3, 0.5]],
    [{ x: 15, y: 25, point: true }, [1.5, 2.5, 0, 0]],
    [{ x: 10, y: 30, gid: 1, height: 20 }, [1, 1, 1, 2]],
    [{ x: 20, y: 0, width: 30, height: 20, rotation: 90 }, [0, 0, 2, 3]],
    [
      { x: 20, y: 20, width: 20, height: 20, rotation: 45, ellipse: true },
      [1, expect.closeTo(1 + Math.SQRT2), 2, 2],
    ],
  ])("%j is given by its bounding box", async (object, [x, y, width, height]) => {
    expect(await objectsOf([object])).toEqual([
      { name: "", class: "", layer: "Things", x, y, width, height, properties: {} },
    ]);
  });

  test("a line's points are on the grid", async () => {
    const patrol = { name: "beat", type: "Patrol", x: 20, y: 20, polyline: points([0, 0], [-10, 5]) };
    expect(await objectsOf([patrol], { cellsPerTile: 2 })).toMatchObject([
      { name: "beat", class: "Patrol", x: 2, y: 4, width: 2, height: 1, points: points([4, 4], [2, 5]) },
    ]);
  });

  test("one that is referred to has its id", async () => {
    const objects = await objectsOf([{ id: 1, properties: [reference("beat", 2)] }, { id: 2 }]);
    expect(objects.map(({ id, properties }) => [id, properties])).toEqual([
      [undefined, { beat: 2 }],
      [2, {}],
    ]);
  });

  test("an ignored layer gives none", async () => {
    expect(await objectsOf([{ x: 1 }], { ignoreLayers: ["things"] })).toEqual([]);
  });

  test("properties keep their spelling, and no name is special", async () => {
    const text = '{"HP":1,"hp":2,"__proto__":{"polluted":true},"constructor":{"__proto__":3}}';
    const [{ properties }] = structuredClone(await objectsOf([having(JSON.parse(text))]));
    expect([JSON.stringify(properties), Object.getPrototypeOf(properties)]).toEqual([text, Object.prototype]);
  });

  test("TMX values have their types, over those of the template, the tile and the classes", async () => {
    const body = `<objectgroup name="A"><object template="orc.tj"><properties>
      <property name="speed" type="float" value="1.5"/><property name="code" value="007"/>
      <property name="boss" type="bool" value="true"/>
      <property name="stats" type="class" propertytype="Stats"><properties><property name="hp" type="int" value="9"/></properties></property>
      <property name="bag" type="list"><item value="key"/><item type="list"><item type="int" value="2"/></item>
        <item type="class" propertytype="Stats"/></property>
      </properties></object></objectgroup>`;
    const member = (name: string, value: unknown, more = {}) => ({ name, value, ...more });
    const { objects } = await load({
      "a.tmx": tmx(1, 1, body),
      "orc.tj": {
        type: "template",
        tileset: tileset([{ type: "Orc", ...having({ speed: 1, skin: "red", rank: 1 }) }]),
        object: { gid: 1, ...having({ rank: 2 }) },
      },
      "a.tiled-project": {
        propertyTypes: [
          { name: "Stats", members: [member("hp", 1), member("mp", 2), member("xp", 3)] },
          {
            name: "Orc",
            members: [member("skin", "green"), member("stats", { mp: 5 }, { propertyType: "Stats" })],
          },
        ],
      },
    });
    expect([objects[0].class, objects[0].properties]).toEqual([
      "Orc",
      {
        speed: 1.5,
        code: "007",
        boss: true,
        skin: "red",
        rank: 2,
        stats: { hp: 9, mp: 5, xp: 3 },
        bag: ["key", [2], { hp: 1, mp: 2, xp: 3 }],
      },
    ]);
  });

  test("one named or classed Player is a spawn point, unless it says otherwise", async () => {
    const objects = [
      { name: "Player", x: 5, y: 5 },
      { type: "player_start", x: 15, y: 5 },
      { name: "Player", ...having({ spawn: false }) },
      { name: "Player house" },
    ];
    expect((await load({ file: tiled(2, 1, [objectLayer("A", objects)]) })).spawns).toEqual([
      { x: 0.5, y: 0.5, name: "Player" },
      { x: 1.5, y: 0.5 },
    ]);
  });
});

describe("LDtk", () => {
  test("entities lie in the joined world, and so do their points", async () => {
    const mob = entity("Mob", 1, fields({ loot: ["Gem"], key: null, patrol: [{ cx: 0, cy: 0 }] }));
    const file = project([level("A", "0"), level("B", "00", { worldX: 16 }, entities(mob))]);
    const properties = { loot: ["Gem"], key: null, patrol: [{ cx: 0, cy: 0, x: 3, y: 1 }] };
    expect((await load({ file }, { cellsPerTile: 2 })).objects).toEqual([
      { name: "Mob", class: "Mob", layer: "Things", x: 4, y: 0, width: 2, height: 2, properties },
    ]);
  });

  test("tags and layers that did nothing are listed", async () => {
    const gridTiles = [{ px: [16, 0], t: 3 }];
    const props = intGrid("Props", "00", { __type: "Tiles", intGridCsv: [], __tilesetDefUid: 7, gridTiles });
    const file = project([level("A", "10", {}, props)]);
    file.defs.tilesets[0].enumTags[0].enumValueId = "Furniture";
    expect((await load({ file })).unused).toEqual({ layers: ["Props"], tags: ["Furniture"] });
    expect((await load({ file }, { collisionNames: ["furniture"] })).unused).toEqual({
      layers: [],
      tags: [],
    });
  });
});
