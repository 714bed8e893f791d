// What follows the opening snapshot in a recording: documents that are each an array of entries, in the order in
// which things happened. So what a pool did during a call or a step comes just before that call or step.
import type { GridCommand } from "../../grid/grid-data.js";
import type { SearchFailure } from "../../search/routes.js";
import type { Parts } from "../parts.js";
import type { SavedRoute } from "./format.js";

export interface RecordingHeader {
  simulation: string;
  ticks: number;
  /** What to call owners and teams, for a viewer. The simulation does not read it. */
  names?: { id: string; name: string }[];
}

export interface AnswerEntry {
  type: "answer";
  serial: number;
  /** The revision of the map that the search is sure to have seen. */
  revision: number;
  failure?: SearchFailure;
  /** Only if the map has changed since the search, which therefore cannot be done again. */
  stale?: { routes: SavedRoute[]; picks: number[] };
}

export type Entry =
  | { type: "call"; name: string; args: unknown[] }
  | { type: "grid"; command: GridCommand }
  | { type: "step"; places: number }
  | { type: "hash"; hash: string }
  | { type: "refusal"; serial: number; reason: string }
  | { type: "cut"; applied: number }
  | AnswerEntry;

/** Entries are encoded once there are this many of them, and of the ids and routes in them. */
export const BATCH = 4096;

/** 24 bits over every unit's position: cheap enough for each tick, which the whole hash is not. */
export function checksumOfPlaces({ roster }: Parts): number {
  const { x, y, end } = roster.bodies;
  const [xs, ys] = [new Int32Array(x.buffer), new Int32Array(y.buffer)];
  let sum = end;
  for (let word = 0; word < 2 * end; word++) sum = (Math.imul(sum, 31) + xs[word] + 7 * ys[word]) | 0;
  return Math.imul(sum, 0x9e3779b1) >>> 8;
}
