// Files that would take gigabytes or hours, if they were read as they come.
import { crc32 } from "../../server/world/base/hash.js";

type Files = Record<string, string | Uint8Array>;

const SIZE = 60e6;
const fill = (piece: string, size = SIZE) => piece.repeat(size / piece.length);
const list = (item: string, size = SIZE) => `[${fill(`${item},`, size)}${item}]`;
const SIDES = '"width":1,"height":1,"tilewidth":8,"tileheight":8';
const json = (layers: string, more = "") => `{${SIDES},${more}"layers":${layers}}`;
const tmx = (body: string) => `<map width="1" height="1" tilewidth="8" tileheight="8">${body}</map>`;
const world = (regexps: string[]): Files => ({
  "a.world": JSON.stringify({ patterns: regexps.map((regexp) => ({ regexp })) }),
  [`${"a".repeat(40)}.txt`]: "",
});

function pngOfEmptyChunks() {
  const chunk = Buffer.from("\0\0\0\0teXt....", "latin1");
  chunk.writeUInt32BE(crc32(chunk.subarray(4, 8)), 8);
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), Buffer.alloc(SIZE, chunk)]);
}

function zstdOfEmptyBlocks() {
  const frame = Buffer.concat([Buffer.from("28b52ffd0068", "hex"), Buffer.alloc(3e6), Buffer.of(1, 0, 0)]);
  return json(`[{"encoding":"base64","compression":"zstd","data":"${frame.toString("base64")}"}]`);
}

function classesThatMultiply(): Files {
  const propertyTypes = [0, 1, 2, 3, 4].map((depth) => ({
    name: `c${depth}`,
    members: Array.from({ length: 60 }, (_, n) => ({
      name: `m${n}`,
      ...(depth < 4 ? { value: {}, propertyType: `c${depth + 1}` } : { value: 1 }),
    })),
  }));
  return { "a.tmj": json('[{"class":"c0"}]'), "a.tiled-project": JSON.stringify({ propertyTypes }) };
}

function templateThatMultiplies(): Files {
  const value = Array(5000).fill({ type: "int", value: 1 });
  const objects = Array(5000).fill({ template: "a.tj" });
  return {
    "a.tmj": json(JSON.stringify([{ objects }])),
    "a.tj": JSON.stringify({
      type: "template",
      object: { properties: [{ name: "a", type: "list", value }] },
    }),
  };
}

function fencesEverywhere(): Files {
  const objects = Array.from({ length: 4096 }, (_, y) => ({ y, polyline: [{ x: 0 }, { x: 4096 }] }));
  const size = { width: 4096, height: 4096, tilewidth: 1, tileheight: 1 };
  return { "a.tmj": JSON.stringify({ ...size, layers: [{ name: "Fences", objects }] }) };
}

const EMPTY = "too many empty parts";
const MEMORY = "needs more memory";

/** A name, the words of the refusal, and the files. The first is the map; a second that ends in .scen goes with it. */
export const BAD_MAPS: [string, string, () => Files][] = [
  ["a list of empty records", "4096 cells a side", () => ({ "a.json": list("{}") })],
  ["empty lists", EMPTY, () => ({ "a.json": `{"a":${list("[]")}}` })],
  ["a layer without end", "items in a list", () => ({ "a.tmj": json(`[{"data":${list("0")}}]`) })],
  ["JSON of another kind", "unknown format", () => ({ "a.json": `{"features":${list('{"a":1}')}}` })],
  ["deep lists", "nested too deeply", () => ({ "a.json": fill("[") })],
  ["empty layers", "65536 layers", () => ({ "a.tmj": json(list("{}")) })],
  ["empty objects", EMPTY, () => ({ "a.tmj": json(`[{"objects":${list('{"id":1}')}}]`) })],
  [
    "numbers for records",
    "expected object",
    () => ({ "a.tmj": `{"defs":{"tilesets":[{"uid":1,"enumTags":${list("0", 8e6)}}]}}` }),
  ],
  [
    "more objects than fit",
    MEMORY,
    () => ({ "a.tmj": json(`[{"objects":${list('{"id":1,"x":10,"y":10,"name":""}')}}]`) }),
  ],
  ["empty LDtk levels", EMPTY, () => ({ "a.ldtk": `{"defs":{},"levels":${list("{}")}}` })],
  ["tiny unknown elements", "Tiled does not write", () => ({ "a.tmx": tmx(fill("<a/>")) })],
  ["tiny objects", EMPTY, () => ({ "a.tmx": tmx(`<objectgroup>${fill("<object/>")}</objectgroup>`) })],
  ["one long attribute", MEMORY, () => ({ "a.tmx": tmx(`<layer name="${fill("a")}"/>`) })],
  [
    "tiles without end",
    "holds more tiles",
    () => ({ "a.tmx": tmx(`<layer><data>${fill("<tile/>")}</data></layer>`) }),
  ],
  [
    "a huge tileset",
    EMPTY,
    () => ({ "a.tmx": tmx('<tileset source="a.tsj"/>'), "a.tsj": `{"tiles":${list("{}")}}` }),
  ],
  ["classes that multiply", "65536 properties", classesThatMultiply],
  ["a template that multiplies", "points and property values", templateThatMultiplies],
  ["fences on every side", "2097152 fences", fencesEverywhere],
  ["empty Zstandard blocks", "too many blocks", () => ({ "a.tmj": zstdOfEmptyBlocks() })],
  ["empty PNG chunks", "chunks", () => ({ "a.png": pngOfEmptyChunks() })],
  ["only separators", "lines", () => ({ "a.csv": fill(",\n") })],
  [
    "a Moving AI header without end",
    "header is incomplete",
    () => ({ "a.map": `type octile\n${fill("width 1\n")}` }),
  ],
  ["a scenario without end", "1000000 rows", () => ({ "a.txt": ".", "a.scen": fill("0 a 1 1 0 0 0 0 0\n") })],
  ["a scenario of titles", "1000000 rows", () => ({ "a.txt": ".", "a.scen": fill("a\n") })],
  ["a pattern that backtracks", "takes over 0.5 s", () => world(["(\\w+_?)+-(\\d+)-(\\d+)\\.tmj"])],
  [
    "many patterns that are a little slow",
    "takes over 0.5 s",
    () => world(Array(50_000).fill("\\w*\\w*\\w*\\w*-")),
  ],
];
