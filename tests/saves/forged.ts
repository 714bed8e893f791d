// Small files with good checksums that claim far more than they hold.
import { constants, deflateRawSync } from "node:zlib";
import { Grid, World } from "../../server/browser.js";
import { crc32 } from "../../server/world/base/hash.js";
import { columnAt } from "../../server/world/saves/document-index.js";
import { encode } from "../../server/world/saves/encode.js";
import { type FileKind, seal } from "../../server/world/saves/file.js";
import { ARRAY, INT32_ARRAY, LIST, REPEAT } from "../../server/world/saves/tokens.js";
import { documentsOf } from "./documents.js";

const MANY = 6e7;
const MIB = 2 ** 20;
const [HEADER, MEANING, DETAIL, LAST] = [0, 1, 2, 3];

const leb128 = (token: number) =>
  Buffer.from([0, 1, 2, 3, 4].map((place) => ((token >>> (7 * place)) & 127) | (place < 4 ? 128 : 0)));

function lengths(doubles: number, index: number) {
  return Buffer.from(Uint32Array.of(doubles, index).buffer);
}

/** Each list at one of the paths claims so many items, and every column repeats its last token for ever. */
function inflated(value: unknown, claims: Record<string, number>, type = ARRAY) {
  const bytes = Buffer.from(encode(value));
  const indexAt = 8 + 8 * bytes.readUInt32LE(0);
  let at = indexAt + bytes.readUInt32LE(4);
  const index = JSON.parse(bytes.toString("utf8", indexAt, at));
  const counts = new Map(Object.entries(claims).map(([path, count]) => [columnAt(index, path), count]));
  const columns = index.columns.map((column, position) => {
    at += column.bytes;
    const count = counts.get(position);
    const own = count ? leb128((count * 4 + type) * 8 + LIST) : bytes.subarray(at - column.bytes, at);
    column.bytes = own.length + 5;
    return Buffer.concat([own, leb128((2 ** 28 - 1) * 8 + REPEAT)]);
  });
  const json = Buffer.from(JSON.stringify(index));
  return Buffer.concat([
    lengths(bytes.readUInt32LE(0), json.length),
    bytes.subarray(8, indexAt),
    json,
    ...columns,
  ]);
}

function honest(kind: FileKind) {
  const world = new World(new Grid(20, 10));
  world.move([world.spawn({ x: 1.5, y: 1.5 })], { x: 18.5, y: 8.5 });
  world.step();
  if (kind === "save") return documentsOf(kind, world.save());
  const recording = world.record();
  world.step();
  return documentsOf(kind, recording.stop());
}

/** An honest file, with other fields in one of its documents. */
function claiming(kind: FileKind, which: number, fields, claims: Record<string, number>, type = ARRAY) {
  const documents = honest(kind);
  const changes = typeof fields === "function" ? fields(documents[which]) : fields;
  const forged = Array.isArray(changes) ? changes : { ...documents[which], ...changes };
  return seal(kind, documents.map(encode).with(which, inflated(forged, claims, type)));
}

function withStream(kind: FileKind, stream: Uint8Array, bodyLength: number) {
  const file = Buffer.concat([seal(kind, []).subarray(0, 24), stream]);
  file.writeUInt32LE(file.length, 16);
  file.writeUInt32LE(bodyLength, 20);
  file.writeUInt32LE(crc32(file.subarray(16)), 12);
  return file;
}

/** A body of `start`, and then so many MiB of `filler`. */
function padded(kind: FileKind, start: Uint8Array, filler: string, mebibytes: number) {
  const part = (bytes: Uint8Array) => deflateRawSync(bytes, { finishFlush: constants.Z_FULL_FLUSH });
  const parts = [part(start), ...Array(mebibytes).fill(part(Buffer.alloc(MIB, filler))), deflateRawSync("")];
  return withStream(kind, Buffer.concat(parts), start.length + mebibytes * MIB);
}

function withBatches(ticks: number, batch: object[], count: number) {
  const [header, meaning, detail] = honest("recording");
  const start = [{ ...header, ticks }, meaning, detail].map(encode);
  return seal("recording", start.concat(Array(count).fill(encode(batch))));
}

const twice = (item: unknown) => [item, item];
const step = { type: "step", places: 0 };
const CLAIMS = "claims more than it holds";

/** A name, the kind of file, the words of its refusal, and how to make it. */
export const FORGED: [string, FileKind, string, (kind: FileKind) => Uint8Array][] = [
  [
    "a header that is one long list",
    "recording",
    CLAIMS,
    (kind) => seal(kind, [inflated([0], { "": MANY })]),
  ],
  [
    "lists of lists in the header",
    "save",
    CLAIMS,
    (kind) => claiming(kind, HEADER, { junk: [[0]] }, { junk: 7000, "junk[]": 7000 }),
  ],
  ["empty units", "save", CLAIMS, (kind) => claiming(kind, MEANING, { units: [{}] }, { units: 1e6 })],
  [
    "one unit over and over",
    "save",
    CLAIMS,
    (kind) =>
      claiming(kind, MEANING, ({ units }) => ({ lastUnit: 1e6, units: twice(units[0]) }), { units: 6e5 }),
  ],
  [
    "one route over and over",
    "save",
    CLAIMS,
    (kind) => claiming(kind, MEANING, ({ routes }) => ({ routes: twice(routes[0]) }), { routes: 9e5 }),
  ],
  [
    "a route longer than its grid",
    "save",
    CLAIMS,
    (kind) => claiming(kind, MEANING, {}, { "routes[].cells": 16e6 }, INT32_ARRAY),
  ],
  [
    "a grid without its cells",
    "save",
    "lacks some rows",
    (kind) => claiming(kind, MEANING, ({ grid }) => ({ grid: { ...grid, width: 4096, height: 4096 } }), {}),
  ],
  [
    "a long list in the detail",
    "save",
    CLAIMS,
    (kind) => claiming(kind, DETAIL, { atLinks: [0] }, { atLinks: 6e6 }),
  ],
  [
    "empty links in the level",
    "save",
    CLAIMS,
    (kind) => claiming(kind, LAST, { links: [{}] }, { links: 2e6 }),
  ],
  ["one entry over and over", "recording", CLAIMS, (kind) => claiming(kind, LAST, twice(step), { "": 2e6 })],
  [
    "1e9 ticks in the header",
    "recording",
    "number of ticks",
    () => withBatches(1e9, Array(4096).fill(step), 2000),
  ],
  [
    "more ticks than the header's",
    "recording",
    "number of ticks",
    () => withBatches(9, Array(4096).fill(step), 9999),
  ],
  [
    "hashes without end",
    "recording",
    "past its end",
    () => withBatches(1, Array(4096).fill({ type: "hash" }), 999),
  ],
  ["empty batches", "recording", "not in batches", () => withBatches(1, [], 3e5)],
  [
    "a body that is not there",
    "save",
    "less than its header",
    (kind) => withStream(kind, deflateRawSync(""), 256 * MIB),
  ],
  [
    "junk after the stream",
    "save",
    "less than its header",
    (kind) => withStream(kind, Buffer.concat([deflateRawSync(""), Buffer.alloc(30 * MIB)]), MIB),
  ],
  ["a body of zeros", "recording", "no index", (kind) => padded(kind, new Uint8Array(), "\0", 256)],
  [
    "zeros after a world",
    "save",
    "no index",
    (kind) => padded(kind, Buffer.concat(honest(kind).map(encode)), "\0", 255),
  ],
  [
    "an index of padding",
    "save",
    "indexes is larger",
    (kind) => padded(kind, lengths(0, 255 * MIB), " ", 255),
  ],
  [
    "an index of records",
    "save",
    "indexes is larger",
    (kind) => padded(kind, lengths(0, 60 * MIB), "[{},", 60),
  ],
];
