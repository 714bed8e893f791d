// What lets a search skip most of a long cut: the cut in short stretches, each judged by its middle cell, and a copy
// of the landmarks in which all of a cell's levels lie together.
import { EAST, PENALTY_COST, SOUTH } from "../../grid/steps.js";
import { CELLS_PER_SLICE, type Work } from "../coroutine.js";
import { UNREACHED } from "../costs.js";
import { type Costs, isLeaf, type Tables, type Tree } from "./tree.js";

const MAX_STRETCH = 6;
const MAX_LEVEL = 65_535;

/** A stretch is its first index in the cut, its length, and the most that it costs to get between its middle and a cell of it. */
export const STRETCH_LENGTH = 3;

export interface Bounds {
  stretches: Int32Array;
  /** Where each part's stretches start, and so where the last part's end. */
  stretchStarts: Int32Array;
  /** For each rank, its level in each landmark. The cost between two cells is at least their difference in one. */
  levels: Uint16Array;
  landmarkCount: number;
  /** How many low bits of a level are dropped. */
  levelShift: number;
}

/** A stretch never spans a wall or a fence, so each doorway has its own. */
export function stretchesOf(
  tree: Tree,
  { inward, outward, tableStarts }: Tables,
): Pick<Bounds, "stretches" | "stretchStarts"> {
  const { cells, firstRanks, sizes, ground } = tree;
  const stretches: number[] = [];
  const stretchStarts = new Int32Array(tree.count + 1);
  for (let part = 0; part < tree.count; part++) {
    const size = isLeaf(tree, part) ? 0 : sizes[part];
    for (let first = 0, end = 1; first < size; end++) {
      const last = cells[firstRanks[part] + end - 1];
      const gap = end < size ? cells[firstRanks[part] + end] - last : 0;
      const onward = gap === ground.width ? SOUTH : gap === 1 ? EAST : 0;
      if (ground.steps[last] & ground.stepsBack[last] & onward) continue;
      for (let left = Math.ceil((end - first) / MAX_STRETCH); left > 0; left--) {
        const length = Math.ceil((end - first) / left);
        const row = tableStarts[part] + (first + (length >> 1)) * size + first;
        const dearest = ({ cutTables }: Costs): number => Math.max(...cutTables.subarray(row, row + length));
        stretches.push(first, length, Math.max(dearest(inward), dearest(outward)));
        first += length;
      }
    }
    stretchStarts[part + 1] = stretches.length;
  }
  return { stretches: Int32Array.from(stretches), stretchStarts };
}

export function* levelsOf(
  { cells, ground }: Tree,
  landmarks: Int32Array[],
): Work<Omit<Bounds, "stretches" | "stretchStarts">> {
  const landmarkCount = landmarks.length;
  let highest = 0;
  // A sample is enough: a level past the highest is cut off, which only loosens its bounds.
  for (let rank = 0; rank < cells.length; rank += 256)
    for (const costs of landmarks)
      if (costs[cells[rank]] < UNREACHED) highest = Math.max(highest, costs[cells[rank]]);
  const levelShift = Math.max(0, 17 - Math.clz32(highest));
  const levels = new Uint16Array(cells.length * landmarkCount);
  const copy = (slot: number, first: number, end: number): void => {
    const costs = landmarks[slot];
    for (let rank = first; rank < end; rank++) {
      const level = Math.max(0, 2 * costs[cells[rank]] - ground.penalty[cells[rank]] * PENALTY_COST);
      levels[rank * landmarkCount + slot] = Math.min(MAX_LEVEL, level >> levelShift);
    }
  };
  for (let first = 0; first < cells.length; first += CELLS_PER_SLICE / 2) {
    for (let slot = 0; slot < landmarkCount; slot++)
      copy(slot, first, Math.min(cells.length, first + CELLS_PER_SLICE / 2));
    yield CELLS_PER_SLICE;
  }
  return { levels, landmarkCount, levelShift };
}
