import type { Rect } from "../../shared/space.js";
import type { PackedRequests } from "./packing.js";

export interface CellPatch {
  area: Rect;
  cells: Uint8Array;
}

/** Grids go by a number. `version` is the main thread's version of the grid once the update is applied. */
export type GridMessage =
  | { type: "load"; grid: number; version: number; whole: CellPatch }
  | { type: "share"; grid: number; version: number; sameAs: number }
  | { type: "edit"; grid: number; version: number; patches: CellPatch[] };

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
