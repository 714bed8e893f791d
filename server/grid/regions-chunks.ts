import { BARS_BACK, BARS_BOTH, sideOf } from "../../shared/fences.js";
import type { Rect } from "../../shared/space.js";
import type { Grid } from "./grid.js";
import { clipRect } from "./rect.js";

export const CHUNK_SHIFT = 5;
export const CHUNK_SIDE = 1 << CHUNK_SHIFT;

/** A square of the grid, whose open cells fall into pieces that are connected within it, by steps that lead both ways. */
export interface Chunk extends Rect {
  pieceCount: number;
  /** Where its pieces start in the list of all pieces. */
  firstPiece: number;
  /** Pairs of one of its pieces and a touching piece of the next chunk. */
  eastPairs: number[];
  southPairs: number[];
  /** Pairs of cells with a one-way fence between, which may lead from one region to another. */
  oneWays: number[];
}

export function makeChunks(grid: Grid): Chunk[] {
  const chunks: Chunk[] = [];
  for (let y = 0; y < grid.height; y += CHUNK_SIDE) {
    for (let x = 0; x < grid.width; x += CHUNK_SIDE) {
      const { width, height } = clipRect({ x, y, width: CHUNK_SIDE, height: CHUNK_SIDE }, grid);
      chunks.push({
        x,
        y,
        width,
        height,
        pieceCount: 0,
        firstPiece: 0,
        eastPairs: [],
        southPairs: [],
        oneWays: [],
      });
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

const runSets = new Int32Array(CHUNK_SIDE * CHUNK_SIDE + 1);

/** Numbers a chunk's pieces from 1. Straight neighbours suffice, because no diagonal step cuts a corner. */
export function labelPieces(pieces: Uint16Array, { blocked, fenced, width }: Grid, chunk: Rect): number {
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
      const above = row > first && !(fenced && sideOf(fenced, cell - width, true)) ? pieces[cell - width] : 0;
      if (above !== 0 && above !== joined) unite(runSets, run, above);
      joined = above;
      if (fenced && sideOf(fenced, cell, false)) run = joined = 0;
    }
  }
  const count = numberSets(runSets, runCount);
  for (let row = first; row < end; row += width) {
    for (let cell = row, rowEnd = row + chunk.width; cell < rowEnd; cell++)
      pieces[cell] = runSets[pieces[cell]];
  }
  return count;
}

/** The pairs of pieces that touch along a chunk's south or east border. */
export function borderPairs(
  pieces: Uint16Array,
  { width, fenced }: Grid,
  chunk: Rect,
  isSouth: boolean,
): number[] {
  const [along, across] = isSouth ? [1, width] : [width, 1];
  const last = (chunk.y + chunk.height - 1) * width + chunk.x + chunk.width - 1;
  const pairs: number[] = [];
  let lastNear = 0;
  let lastFar = 0;
  for (let cell = last - ((isSouth ? chunk.width : chunk.height) - 1) * along; cell <= last; cell += along) {
    const near = pieces[cell];
    const far = fenced && sideOf(fenced, cell, isSouth) ? 0 : pieces[cell + across];
    if (near === 0 || far === 0 || (near === lastNear && far === lastFar)) continue;
    pairs.push(near, far);
    lastNear = near;
    lastFar = far;
  }
  return pairs;
}

/** The steps over a chunk's one-way fences, but for those that stay in one of its pieces. */
export function oneWaySteps(pieces: Uint16Array, fenced: Uint8Array, width: number, chunk: Rect): number[] {
  const steps: number[] = [];
  const add = (cell: number, isSouth: boolean, isInner: boolean): void => {
    const bars = sideOf(fenced, cell, isSouth) & BARS_BOTH;
    const next = cell + (isSouth ? width : 1);
    if (bars === 0 || bars === BARS_BOTH || (isInner && pieces[cell] === pieces[next])) return;
    if (bars === BARS_BACK) steps.push(cell, next);
    else steps.push(next, cell);
  };
  for (let row = 0; row < chunk.height; row++) {
    for (let column = 0, cell = (chunk.y + row) * width + chunk.x; column < chunk.width; column++, cell++) {
      if (fenced[cell] === 0) continue;
      add(cell, false, column < chunk.width - 1);
      add(cell, true, row < chunk.height - 1);
    }
  }
  return steps;
}
