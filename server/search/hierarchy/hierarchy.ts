// A customisable contraction hierarchy (Dibbelt, Strasser and Wagner), kept as one dense table for each part of a
// nested dissection. Any path out of a part crosses its border, so a search hops from cut to cut and never looks at
// the cells between. Tables grow with the square of a cut, so it pays best where the map is narrow, and a large
// open map gets none. It is built for a snapshot and never mended: upkeep.ts says how it outlives edits.
import type { Grid } from "../../grid/grid.js";
import { stepMask } from "../../grid/steps.js";
import type { Work } from "../coroutine.js";
import { stepOffsets } from "../costs.js";
import { type Bounds, levelsOf, stretchesOf } from "./bounds.js";
import { customise } from "./customise.js";
import { dissect } from "./dissection.js";
import { type Costs, isLeaf, type Snapshot, type Tables, type Tree } from "./tree.js";

/** With the landmarks and the rest, this keeps a map of 1024² under 256 MB. */
export const MAX_BYTES = 155e6;

export type Hierarchy = Tree & Tables & Bounds & { bytes: number };

export function snapshotOf(grid: Grid): Snapshot {
  const { width, blocked, stepsBack, stepsEitherWay, penalty, directions } = grid;
  const steps = grid.steps.slice();
  const isDirected = stepsBack !== grid.steps && stepsBack.some((mask, cell) => mask !== steps[cell]);
  return {
    width,
    blocked: blocked.slice(),
    steps,
    stepsBack: isDirected ? stepsBack.slice() : steps,
    stepsEitherWay: isDirected ? stepsEitherWay.slice() : steps,
    penalty: penalty.slice(),
    mask: stepMask(directions),
    offsets: stepOffsets(width),
  };
}

/** Gives nothing if the cuts show that the tables would be too large. `landmarks` must be right for the snapshot. */
export function* buildHierarchy(ground: Snapshot, landmarks: Int32Array[]): Work<Hierarchy | undefined> {
  const tree = yield* dissect(ground);
  if (!tree) return undefined;
  const { count, sizes, borderSizes, borders, cells } = tree;
  const tableStarts = new Int32Array(count);
  const innerRowStarts = new Int32Array(count);
  let [ofCuts, ofLeaves, ofRows] = [0, 0, 0];
  for (let part = 0; part < count; part++) {
    tableStarts[part] = isLeaf(tree, part) ? ofLeaves : ofCuts;
    innerRowStarts[part] = ofRows;
    const parent = tree.parents[part];
    if (parent >= 0) ofRows += sizes[parent] + borderSizes[parent];
    if (isLeaf(tree, part)) ofLeaves += sizes[part] * borderSizes[part];
    else ofCuts += sizes[part] * (sizes[part] + borderSizes[part]);
  }
  const costBytes = 4 * ofCuts + 2 * ofLeaves;
  let bytes =
    costBytes +
    4 * borders.length +
    2 * ofRows +
    (2 * landmarks.length + 5) * cells.length +
    7 * ground.steps.length;
  if (bytes > MAX_BYTES) return undefined;
  // With no room for both ways, one-way fences count as open, and a path that goes against one fails its trace.
  if (bytes + costBytes > MAX_BYTES) ground.steps = ground.stepsBack = ground.stepsEitherWay;
  const isDirected = ground.stepsBack !== ground.steps;
  if (isDirected) bytes += costBytes;
  const { levels, landmarkCount, levelShift } = yield* levelsOf(tree, landmarks);
  const newCosts = (): Costs => ({
    cutTables: new Int32Array(ofCuts),
    leafTables: new Uint16Array(ofLeaves),
  });
  const inward = newCosts();
  const tables = {
    inward,
    outward: isDirected ? newCosts() : inward,
    tableStarts,
    innerRows: new Int16Array(ofRows).fill(-1),
    innerRowStarts,
  };
  yield* customise(tree, tables);
  const { stretches, stretchStarts } = stretchesOf(tree, tables);
  // Written out, because V8 forgets the shape of a merged object with the last one, and the search's compiled code too.
  return {
    ground,
    count,
    parents: tree.parents,
    depths: tree.depths,
    firstRanks: tree.firstRanks,
    sizes,
    borderStarts: tree.borderStarts,
    borderSizes,
    borders,
    cells,
    addresses: tree.addresses,
    inward,
    outward: tables.outward,
    tableStarts,
    innerRows: tables.innerRows,
    innerRowStarts,
    stretches,
    stretchStarts,
    levels,
    landmarkCount,
    levelShift,
    bytes,
  };
}
