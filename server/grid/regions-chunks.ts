import type { Rect } from "../../shared/space.js";
import type { Grid } from "./grid.js";
import { clipRect } from "./rect.js";

export const CHUNK_SHIFT = 5;
export const CHUNK_SIDE = 1 << CHUNK_SHIFT;

/** A square of the grid, whose open cells fall into pieces that are connected within it. */
export interface Chunk extends Rect {
  pieceCount: number;
  /** Where its pieces start in the list of all pieces. */
  firstPiece: number;
  /** Pairs of one of its pieces and a touching piece of the next chunk. */
  eastPairs: number[];
  southPairs: number[];
}

export function makeChunks(grid: Grid): Chunk[] {
  const chunks: Chunk[] = [];
  for (let y = 0; y < grid.height; y += CHUNK_SIDE) {
    for (let x = 0; x < grid.width; x += CHUNK_SIDE) {
      const { width, height } = clipRect({ x, y, width: CHUNK_SIDE, height: CHUNK_SIDE }, grid);
      chunks.push({ x, y, width, height, pieceCount: 0, firstPiece: 0, eastPairs: [], southPairs: [] });
    }
  }
  return chunks;
}

function rootOf(parents: Int32Array, member: number): number {
  let root = member;
  while (parents[root] !== root) {
    parents[root] = parents[parents[root]];
    root = parents[root];
  }
  return root;
}

/** Joins two sets of a union-find forest. The lower root wins, which `numberSets` relies on. */
export function unite(parents: Int32Array, first: number, second: number): void {
  const firstRoot = rootOf(parents, first);
  const secondRoot = rootOf(parents, second);
  parents[Math.max(firstRoot, secondRoot)] = Math.min(firstRoot, secondRoot);
}

/** Replaces the parents of members 1 to `last` with set numbers from 1 up, and returns how many sets there are. */
export function numberSets(parents: Int32Array, last: number): number {
  let count = 0;
  for (let member = 1; member <= last; member++) {
    parents[member] = parents[member] === member ? ++count : parents[parents[member]];
  }
  return count;
}

const runSets = new Int32Array(CHUNK_SIDE * CHUNK_SIDE);

/** Numbers a chunk's pieces from 1. Straight neighbours suffice, because no diagonal step cuts a corner. */
export function labelPieces(pieces: Uint16Array, blocked: Uint8Array, width: number, chunk: Rect): number {
  const first = chunk.y * width + chunk.x;
  const end = first + chunk.height * width;
  let runCount = 0;
  for (let row = first; row < end; row += width) {
    let run = 0;
    let joined = 0;
    for (let cell = row, rowEnd = row + chunk.width; cell < rowEnd; cell++) {
      if (blocked[cell]) {
        pieces[cell] = run = joined = 0;
        continue;
      }
      if (run === 0) {
        run = ++runCount;
        runSets[run] = run;
      }
      pieces[cell] = run;
      const above = row > first ? pieces[cell - width] : 0;
      if (above !== 0 && above !== joined) unite(runSets, run, above);
      joined = above;
    }
  }
  const count = numberSets(runSets, runCount);
  for (let row = first; row < end; row += width) {
    for (let cell = row, rowEnd = row + chunk.width; cell < rowEnd; cell++)
      pieces[cell] = runSets[pieces[cell]];
  }
  return count;
}

/** The pairs of pieces that face each other along a border of `length` cells. */
export function borderPairs(
  pieces: Uint16Array,
  first: number,
  length: number,
  along: number,
  across: number,
): number[] {
  const pairs: number[] = [];
  let lastNear = 0;
  let lastFar = 0;
  for (let cell = first; cell < first + length * along; cell += along) {
    const near = pieces[cell];
    const far = pieces[cell + across];
    if (near === 0 || far === 0 || (near === lastNear && far === lastFar)) continue;
    pairs.push(near, far);
    lastNear = near;
    lastFar = far;
  }
  return pairs;
}
