// A grid and its changes as plain data, for saves and recordings.
import type { Directions, GridEdit, GridFence, GridLink, LinkOptions, Point } from "../../shared/space.js";
import { checkFencePlane } from "./fences.js";
import type { Shaping } from "./shaping.js";

export const MAX_TERRAIN_KINDS = 256;

export interface GridData {
  width: number;
  height: number;
  directions: Directions;
  /** Three planes of one byte a cell, row by row: blocked flags, penalties before shaping, indexes into `kinds`. */
  cells: Uint8Array;
  /** As `shared/fences.ts` lays them out. Left out if there are none. */
  fences?: Uint8Array;
  kinds: string[];
  shaping?: Required<Shaping>;
  links: GridLink[];
  nextLinkId: number;
}

/** One call that changed a grid, or may have. It survives JSON. */
export type GridCommand =
  | { type: "edit"; edit: GridEdit }
  | { type: "shape"; shaping: Shaping }
  | { type: "link"; from: Point; to: Point; options: LinkOptions }
  | { type: "unlink"; id: number }
  | { type: "fence"; fence: GridFence }
  | { type: "unfence"; from: Point; to: Point };

/** Views of the three planes in a grid's `cells`. */
export function planesOf(cells: Uint8Array): Uint8Array[] {
  const count = cells.length / 3;
  return [0, 1, 2].map((plane) => cells.subarray(plane * count, (plane + 1) * count));
}

/** Checks a saved grid's cells and fences, and splits the cells into their three planes. */
export function checkedPlanes({ width, height, cells, fences, kinds }: GridData): Uint8Array[] {
  const count = width * height;
  if (fences !== undefined) checkFencePlane(fences, { width, height });
  if (!(cells instanceof Uint8Array) || cells.length !== 3 * count)
    throw new RangeError(`the grid's cells must be ${3 * count} bytes`);
  const planes = planesOf(cells);
  const [blocked, , terrain] = planes;
  for (let cell = 0; cell < count; cell++) {
    if (blocked[cell] > 1 || terrain[cell] >= kinds.length)
      throw new RangeError(`the grid's cell ${cell % width},${Math.floor(cell / width)} is not a valid one`);
  }
  return planes;
}
