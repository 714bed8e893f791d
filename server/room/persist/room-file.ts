// A saved room: the world's own save, inside an envelope that holds what the room knows.
//
//   "GMRM" | SHA-256 of all that follows | version, u16 | length of the JSON, u32 | JSON | its CRC-32 | the world's save
//
// Every later version keeps the first three parts, so that damage is never taken for a newer format.
import { constants } from "node:buffer";
import { createHash } from "node:crypto";
import { z } from "zod";
import { bytesToRead, MAX_FILE_BYTES } from "../../../shared/file-header.js";
import { crc32 } from "../../world/base/hash.js";
import { FileError, isSave, reading } from "../../world/saves/file.js";

const MAGIC = Buffer.from("GMRM");
const VERSION = 2;
export const CHECKSUM_END = 36;
const LENGTH_AT = 38;
const JSON_AT = 42;
const CRC_BYTES = 4;

const roomJson = z.object({
  key: z.string().optional(),
  /** The game's own. */
  extra: z.unknown().optional(),
  /** Those whose leaving was still to be dealt with. */
  owners: z.array(z.string()).default([]),
  /** The units that clients were steering. */
  steered: z.array(z.number()).default([]),
});

export type RoomHeader = z.infer<typeof roomJson>;

export interface RoomFile extends RoomHeader {
  world: Uint8Array;
}

const sha256 = (...parts: Uint8Array[]): Buffer =>
  parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();

function crcOf(json: Buffer): Buffer {
  const crc = Buffer.alloc(CRC_BYTES);
  crc.writeUInt32LE(crc32(json));
  return crc;
}

/** The header is read at once, however long the world's save takes. */
export async function encodeRoom(header: RoomHeader, saveWorld: () => Promise<Uint8Array>): Promise<Buffer> {
  const json = Buffer.from(JSON.stringify(header));
  const numbers = Buffer.alloc(JSON_AT - CHECKSUM_END);
  numbers.writeUInt16LE(VERSION);
  numbers.writeUInt32LE(json.length, LENGTH_AT - CHECKSUM_END);
  const checked = [numbers, json, crcOf(json), await saveWorld()];
  return Buffer.concat([MAGIC, sha256(...checked), ...checked]);
}

/** From a file's size and its start. If not, the start is enough for `decodeRoom` to refuse it. */
export function mayBeRoom(start: Buffer, size: number): boolean {
  if (isSave(start)) return size < bytesToRead("save", start);
  if (start.length < JSON_AT || !MAGIC.equals(start.subarray(0, MAGIC.length))) return false;
  const isNewer = start.readUInt16LE(CHECKSUM_END) > VERSION;
  const json = isNewer ? 0 : start.readUInt32LE(LENGTH_AT);
  return json <= constants.MAX_STRING_LENGTH && size <= JSON_AT + json + CRC_BYTES + MAX_FILE_BYTES;
}

/** Also takes what `world.save()` gives, so that such a file can be put into a store. */
export function decodeRoom(file: Buffer): RoomFile {
  if (isSave(file)) return { ...roomJson.parse({}), world: file };
  const expected = Buffer.concat([MAGIC, sha256(file.subarray(CHECKSUM_END))]);
  if (!expected.equals(file.subarray(0, CHECKSUM_END)))
    throw new FileError("damaged", "it is damaged or cut short");
  return reading("save", () => {
    const version = file.readUInt16LE(CHECKSUM_END);
    if (version > VERSION) {
      const formats = `a newer format (${version}) than this Gridmarch reads (${VERSION})`;
      throw new FileError("newer", `it has ${formats}: upgrade to open it`);
    }
    const { json, rest } = splitAfterJson(file);
    const fields = JSON.parse(json.toString());
    // Version 1 was the ready-made room's alone. Its JSON, which has no CRC, is what that room now gives as `extra`.
    if (version === 1) return { ...roomJson.parse({ extra: fields }), world: rest };
    return { ...roomJson.parse(fields), world: rest.subarray(CRC_BYTES) };
  });
}

/** From a file's start alone. Nothing if it takes `decodeRoom` to read it, or to say what is wrong. */
export function peekHeader(start: Buffer): RoomHeader | undefined {
  if (start.length < JSON_AT || start.readUInt16LE(CHECKSUM_END) !== VERSION) return undefined;
  const { json, rest } = splitAfterJson(start);
  if (json.length === 0 || !crcOf(json).equals(rest.subarray(0, CRC_BYTES))) return undefined;
  return roomJson.safeParse(JSON.parse(json.toString())).data;
}

function splitAfterJson(file: Buffer): { json: Buffer; rest: Buffer } {
  const end = JSON_AT + file.readUInt32LE(LENGTH_AT);
  return { json: file.subarray(JSON_AT, end), rest: file.subarray(end) };
}
