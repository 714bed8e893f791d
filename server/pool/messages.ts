import type { Directions, GridLink, Rect } from "../../shared/space.js";
import type { PackedRequests } from "./packing.js";

export interface CellPatch {
  area: Rect;
  cells: Uint8Array;
}

export interface GridEdits {
  patches: CellPatch[];
  /** All of them, if any came or went. */
  links?: readonly GridLink[];
}

/** Grids go by a number. `version` is the main thread's version of the grid once the update is applied. */
export type GridMessage = { grid: number; version: number } & (
  | { type: "load"; directions: Directions; whole: CellPatch; links: readonly GridLink[] }
  | { type: "share"; sameAs: number }
  /** `base` is the grid itself, or the one that it was cloned from. */
  | ({ type: "edit"; base: number } & GridEdits)
);

/** A worker applies the fields in this order. It replies with `PackedAnswers`. */
export interface RequestBatch {
  cancelled: number[];
  forgottenGrids: number[];
  grids: GridMessage[];
  requests: PackedRequests;
}

/** Slots of the shared array through which a worker shows that it is alive, and which request it is on. */
export const PULSE = 0;
export const CURRENT_REQUEST = 1;
