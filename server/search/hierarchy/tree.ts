// The shape of a hierarchy. A part is a connected piece of the map. Its cut is a straight line of its cells, and
// what is left falls into smaller parts; a leaf is small enough to be left whole. A part's border is the cells
// round it, which all lie in the cuts of the parts above. A step costs the same both ways here: twice its length plus
// both cells' tolls, which has the same cheapest paths. So one table serves both ways, unless there are one-way fences.
import { PENALTY_COST, type StepMasks } from "../../grid/steps.js";
import { stepCost } from "../costs.js";

/** Above any cost that a hierarchy handles, yet small enough that the sum of three is a 32-bit integer. */
export const FAR = 2 ** 29;
/** A leaf's costs are kept in 16 bits. This stands for no way too, and a path that counts on it fails its trace. */
export const MAX_LEAF_COST = 65_535;
export const MAX_LEAF_CELLS = 96;

/** A cell's address is its part, or that part's depth, shifted by this, plus its index among the part's own cells. */
export const INDEX_BITS = 12;
export const INDEX_MASK = (1 << INDEX_BITS) - 1;
/** Enough for the rows of any table. */
export const ROW_BITS = 15;
export const ROW_MASK = (1 << ROW_BITS) - 1;
export const MAX_PARTS = 2 ** 19;
export const MAX_DEPTH = 256;

/** The cells that a hierarchy is built for, which later edits do not change. */
export interface Snapshot extends StepMasks {
  width: number;
  blocked: Uint8Array;
  penalty: Uint8Array;
  /** The directions that may be taken, and how each changes a cell's index. */
  mask: number;
  offsets: Int32Array;
}

/** A part comes just before those inside it. */
export interface Tree {
  ground: Snapshot;
  count: number;
  parents: Int32Array;
  depths: Int32Array;
  /** Cells are ranked so that a part's are together, with its own last: those of its cut, or all of a leaf's. */
  firstRanks: Int32Array;
  sizes: Int32Array;
  /** Where each part's border is in `borders`. */
  borderStarts: Int32Array;
  borderSizes: Int32Array;
  /** Ranks, in rising order for each part. */
  borders: Int32Array;
  /** The cell of each rank. */
  cells: Int32Array;
  /** Each open cell's address by part. */
  addresses: Int32Array;
}

/** Each part's table has a row for each cell of its border, and a column for each of its own. */
export interface Costs {
  /** Those of cuts, which begin with a row for each of their own cells too. */
  cutTables: Int32Array;
  leafTables: Uint16Array;
}

export interface Tables {
  /** The costs from each row's cell to each column's. */
  inward: Costs;
  /** Those the other way. Without one-way fences it is the same object. */
  outward: Costs;
  tableStarts: Int32Array;
  /** For each part, and each row of its parent's table: the same cell's row in its own, or -1. */
  innerRows: Int16Array;
  innerRowStarts: Int32Array;
}

export const isLeaf = ({ parents }: Tree, part: number): boolean => parents[part + 1] !== part;

export const rankOf = ({ addresses, firstRanks }: Tree, cell: number): number =>
  firstRanks[addresses[cell] >> INDEX_BITS] + (addresses[cell] & INDEX_MASK);

export const costOfStep = ({ penalty, offsets }: Snapshot, cell: number, direction: number): number =>
  2 * stepCost(direction) + (penalty[cell] + penalty[cell + offsets[direction]]) * PENALTY_COST;
