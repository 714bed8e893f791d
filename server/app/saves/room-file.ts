// A saved room: the world's own save, inside an envelope that holds the seats.
//
//   "GMRM" | SHA-256 of all that follows | version, u16 LE | length of the JSON, u32 LE | JSON | the world's save
//
// Every later version keeps the first three parts, so that damage is never taken for a newer format.
import { createHash } from "node:crypto";
import { z } from "zod";
import type { Point } from "../../../shared/space.js";
import type { Grid } from "../../grid/grid.js";
import type { SeatRecord } from "../room/seats.js";

const MAGIC = Buffer.from("GMRM");
const VERSION = 1;
const CHECKED_FROM = 36;
const HEADER_BYTES = 6;

export interface SavedRoom {
  /** The fingerprint of the map that the room began with, and where its players start. */
  map: string;
  starts: readonly Point[];
  seats: SeatRecord[];
  world: Uint8Array;
}

export class DamagedSave extends Error {}

const contents = z.object({
  map: z.string(),
  starts: z.array(z.object({ x: z.number(), y: z.number() })).min(1),
  seats: z.array(
    z.object({
      owner: z.string(),
      name: z.string(),
      team: z.string(),
      index: z.int().min(0),
      keyDigest: z.string().optional(),
    }),
  ),
});

const sha256 = (...parts: (Uint8Array | string)[]): Buffer =>
  parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();

export function encodeRoom({ world, ...rest }: SavedRoom): Buffer {
  const json = Buffer.from(JSON.stringify(rest));
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt16LE(VERSION);
  header.writeUInt32LE(json.length, 2);
  return Buffer.concat([MAGIC, sha256(header, json, world), header, json, world]);
}

export function decodeRoom(file: Buffer): SavedRoom {
  const checked = file.subarray(CHECKED_FROM);
  const expected = Buffer.concat([MAGIC, sha256(checked)]);
  if (!expected.equals(file.subarray(0, CHECKED_FROM))) throw new DamagedSave("it is damaged or cut short");
  const version = checked.readUInt16LE();
  if (version > VERSION)
    throw new Error(
      `it has a newer format (${version}) than this Gridmarch reads (${VERSION}): upgrade to open it`,
    );
  const worldFrom = HEADER_BYTES + checked.readUInt32LE(2);
  const json = JSON.parse(checked.toString("utf8", HEADER_BYTES, worldFrom));
  return { ...contents.parse(json), world: checked.subarray(worldFrom) };
}

/** Saves hold this, so it may cover nothing that a later release could work out differently, such as shaping. */
export function fingerprintOf(grid: Grid): string {
  const ends = grid.links().map(({ from, to }) => [from.x, from.y, to.x, to.y]);
  const layout = JSON.stringify([grid.width, grid.height, grid.directions, grid.terrainKinds, ends]);
  return sha256(layout, grid.blocked, grid.terrain).toString("hex");
}
