import { unzip, unzstd } from "../inflate.js";
import { counted, quote } from "../problems.js";
import type { TiledChunk, TiledLayer } from "./schema.js";

/** Called with each global tile id in turn. */
type Sink = (gid: number) => void;

const MAX_GID = 0xffffffff;
const GID_BYTES = 4;
/** Tiles beyond a chunk's size are counted this far, for the message. */
const MAX_SURPLUS = 2 ** 16;

/** A chunk's global tile ids, flip bits included, row by row. */
export function decodeTiles(chunk: TiledChunk, { encoding, compression }: TiledLayer): Uint32Array {
  const { data, width, height } = chunk;
  const gids = new Uint32Array(width * height);
  const mostCounted = gids.length + MAX_SURPLUS;
  let count = 0;
  const refuse = (value: unknown): never => {
    throw new Error(
      `row ${Math.floor(count / width) + 1}, column ${(count % width) + 1}: ${quote(value)} is not a tile id`,
    );
  };
  const add = (gid: unknown): void => {
    if (!Number.isInteger(gid) || (gid as number) < 0 || (gid as number) > MAX_GID) refuse(gid);
    if (count > mostCounted)
      throw new Error(`the data holds more tiles than its size of ${width}×${height} needs`);
    gids[count++] = gid as number;
  };
  if (typeof data !== "string") for (const gid of data) add(gid);
  else if (encoding === "base64") readBase64(data, compression, gids.byteLength, add);
  else if (encoding === "xml") readTileElements(data, add);
  else if (encoding === "csv" || !encoding) readCsv(data, add, refuse);
  else throw new Error(`unknown encoding ${quote(encoding)}: expected csv or base64`);
  if (count === gids.length) return gids;
  throw new Error(
    `the data holds ${counted(count, "tile")}, but its size of ${width}×${height} needs ${gids.length}`,
  );
}

function readBase64(text: string, compression: string | undefined, mostBytes: number, add: Sink): void {
  const stray = /[^A-Za-z\d+/=\s]/.exec(text);
  if (stray) throw new Error(`the base64 data holds ${quote(stray[0])}`);
  let bytes: Buffer = Buffer.from(text, "base64");
  if (compression === "zlib" || compression === "gzip") bytes = unzip(bytes, mostBytes);
  else if (compression === "zstd") bytes = unzstd(bytes, mostBytes);
  else if (compression)
    throw new Error(`unknown compression ${quote(compression)}: expected zlib, gzip or zstd`);
  for (let offset = 0; offset + GID_BYTES <= bytes.length; offset += GID_BYTES)
    add(bytes.readUInt32LE(offset));
}

function readTileElements(xml: string, add: Sink): void {
  for (const [element] of xml.matchAll(/<tile\b[^<>]*>/g)) {
    add(Number(/\bgid\s*=\s*["']([^"']*)/.exec(element)?.[1] ?? 0));
  }
}

/** By character code, because splitting a large layer into strings takes gigabytes. */
function readCsv(text: string, add: Sink, refuse: (value: string) => never): void {
  const [zero, comma, space] = [..."0, "].map((character) => character.charCodeAt(0));
  let gid = -1;
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : comma;
    if (code >= zero && code <= zero + 9) gid = Math.max(gid, 0) * 10 + code - zero;
    else if (code !== comma && code > space) refuse(text.slice(index, index + 20).split(/[,\s]/)[0]);
    else if (gid >= 0) {
      add(gid);
      gid = -1;
    }
  }
}
