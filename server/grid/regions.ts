// Which cells can reach which. Each chunk labels its own pieces, and regions are the pieces joined across
// chunk borders. An edit relabels the chunks it touches; pieces are joined anew only if their borders changed.
import type { Rect } from "../../shared/space.js";
import { CLOSED, OPENED } from "./change-log.js";
import type { Grid } from "./grid.js";
import { clipRect } from "./rect.js";
import { type Join, RegionGraph } from "./region-graph.js";
import {
  borderPairs,
  CHUNK_SHIFT,
  type Chunk,
  labelPieces,
  makeChunks,
  numberSets,
  oneWaySteps,
  unite,
} from "./regions-chunks.js";

const samePairs = (first: number[], second: number[]): boolean =>
  first.length === second.length && first.every((piece, index) => piece === second[index]);

export class Regions {
  count: number;
  readonly chunks: Chunk[];
  readonly chunksAcross: number;
  /** Each cell's piece within its chunk; 0 if blocked. */
  private readonly pieces: Uint16Array;
  private labels: Int32Array;
  private knownGraph: RegionGraph | undefined;
  private readonly staleChunks: Set<number>;
  private bordersChanged = false;
  private version: number;

  constructor(readonly grid: Grid) {
    const { origin } = grid;
    const inherited = origin && regionsOf(origin);
    this.chunksAcross = ((grid.width - 1) >> CHUNK_SHIFT) + 1;
    this.chunks = inherited?.chunks.map((chunk) => ({ ...chunk })) ?? makeChunks(grid);
    this.pieces = inherited?.pieces.slice() ?? new Uint16Array(grid.width * grid.height);
    this.labels = inherited?.labels.slice() ?? new Int32Array(1);
    this.count = inherited?.count ?? 0;
    this.staleChunks = new Set(inherited ? [] : this.chunks.keys());
    this.version = inherited ? 0 : grid.version;
  }

  /** The links that are open now, and how they and one-way fences join the regions. */
  get graph(): RegionGraph {
    this.knownGraph ??= new RegionGraph(
      this.grid,
      this.grid.fenced ? this.chunks.flatMap(({ oneWays }) => oneWays) : [],
      (cell) => this.labelAt(cell),
    );
    return this.knownGraph;
  }

  /** Whether anything may lead from one region to another. */
  get mayBeJoined(): boolean {
    return this.grid.allLinks.length > 0 || this.grid.fenced !== undefined;
  }

  /** The two labels of each link and one-way fence that leads from one region to another. */
  joins(): Join[] {
    return this.graph.joins;
  }

  /** Whether a walk from a region can come to an open link. */
  hasLinksFrom(label: number): boolean {
    return this.grid.allLinks.length > 0 && this.graph.hasLinksFrom(label);
  }

  /** Whether a path leads from one region to the other, by walking and by links. */
  leadsTo(label: number, other: number): boolean {
    return label === other || (this.mayBeJoined && this.graph.byAnyWay.leadsTo(label, other));
  }

  /** Whether a path leads from one cell to the other. False if either is blocked or -1. */
  canReach(from: number, to: number): boolean {
    const here = this.labelAt(from);
    return here !== 0 && this.leadsTo(here, this.labelAt(to));
  }

  /** 0 if blocked or -1 (outside); equal labels mean connected by steps that lead both ways. An edit may renumber them. */
  labelAt(cell: number): number {
    if (cell < 0) return 0;
    const y = (cell / this.grid.width) | 0;
    const x = cell - y * this.grid.width;
    return this.labelIn(this.chunks[(y >> CHUNK_SHIFT) * this.chunksAcross + (x >> CHUNK_SHIFT)], cell);
  }

  /** `labelAt` for a caller that knows the cell's chunk. */
  labelIn(chunk: Chunk, cell: number): number {
    const piece = this.pieces[cell];
    return piece === 0 ? 0 : this.labels[chunk.firstPiece + piece];
  }

  someIn(chunk: Chunk, accepts: (label: number) => boolean): boolean {
    for (let piece = 1; piece <= chunk.pieceCount; piece++) {
      if (accepts(this.labels[chunk.firstPiece + piece])) return true;
    }
    return false;
  }

  /** Runs `look` with `labelAt` and `canReach` answering as if `rect` were blocked. It must not edit or search. */
  whileBlocked<Result>(rect: Rect, look: () => Result): Result {
    const { blocked, width } = this.grid;
    const area = clipRect(rect, this.grid);
    const before = this.grid.readCells(area, [blocked]);
    const relabelWith = (rows: Uint8Array): void => {
      for (let row = 0; row < area.height && area.width > 0; row++) {
        blocked.set(rows.subarray(row * area.width, (row + 1) * area.width), (area.y + row) * width + area.x);
      }
      this.markStale(area);
      this.catchUp();
    };
    relabelWith(new Uint8Array(before.length).fill(1));
    try {
      return look();
    } finally {
      relabelWith(before);
    }
  }

  /** Relabels at most `chunkLimit` edited chunks, and says whether the labels are now current. */
  catchUp(chunkLimit = Infinity): boolean {
    if (this.version !== this.grid.version) {
      for (const change of this.grid.changesSince(this.version)) {
        if (change.effects & (CLOSED | OPENED)) this.markStale(change);
      }
      this.version = this.grid.version;
    }
    if (this.staleChunks.size === 0) return true;
    this.knownGraph = undefined;
    let relabelled = 0;
    for (const index of this.staleChunks) {
      if (relabelled++ >= chunkLimit) return false;
      this.staleChunks.delete(index);
      this.relabel(index);
    }
    if (this.bordersChanged) this.joinPieces();
    return true;
  }

  private markStale({ x, y, width, height }: Rect): void {
    if (width === 0 || height === 0) return;
    for (let row = y >> CHUNK_SHIFT; row <= (y + height - 1) >> CHUNK_SHIFT; row++) {
      for (let column = x >> CHUNK_SHIFT; column <= (x + width - 1) >> CHUNK_SHIFT; column++) {
        this.staleChunks.add(row * this.chunksAcross + column);
      }
    }
  }

  private relabel(index: number): void {
    const chunk = this.chunks[index];
    const { fenced, width } = this.grid;
    const pieceCount = labelPieces(this.pieces, this.grid, chunk);
    if (fenced) chunk.oneWays = oneWaySteps(this.pieces, fenced, width, chunk);
    this.bordersChanged ||= pieceCount !== chunk.pieceCount;
    chunk.pieceCount = pieceCount;
    this.pair(chunk, "eastPairs");
    this.pair(chunk, "southPairs");
    if (chunk.x > 0) this.pair(this.chunks[index - 1], "eastPairs");
    if (chunk.y > 0) this.pair(this.chunks[index - this.chunksAcross], "southPairs");
  }

  private pair(chunk: Chunk, side: "eastPairs" | "southPairs"): void {
    const { grid } = this;
    const isSouth = side === "southPairs";
    if (isSouth ? chunk.y + chunk.height === grid.height : chunk.x + chunk.width === grid.width) return;
    const pairs = borderPairs(this.pieces, grid, chunk, isSouth);
    this.bordersChanged ||= !samePairs(pairs, chunk[side]);
    chunk[side] = pairs;
  }

  private joinPieces(): void {
    let total = 0;
    for (const chunk of this.chunks) {
      chunk.firstPiece = total;
      total += chunk.pieceCount;
    }
    if (this.labels.length <= total) this.labels = new Int32Array(total + (total >> 2) + 1);
    for (let piece = 1; piece <= total; piece++) this.labels[piece] = piece;
    this.chunks.forEach((chunk, index) => {
      this.joinAcross(chunk.eastPairs, chunk, this.chunks[index + 1]);
      this.joinAcross(chunk.southPairs, chunk, this.chunks[index + this.chunksAcross]);
    });
    this.count = numberSets(this.labels, total);
    this.bordersChanged = false;
  }

  private joinAcross(pairs: number[], near: Chunk, far: Chunk): void {
    for (let pair = 0; pair < pairs.length; pair += 2) {
      unite(this.labels, near.firstPiece + pairs[pair], far.firstPiece + pairs[pair + 1]);
    }
  }
}

const regionsByGrid = new WeakMap<Grid, Regions>();

/** The grid's regions as they were last left, for a caller that catches up in slices. */
export function cachedRegions(grid: Grid): Regions {
  const regions = regionsByGrid.get(grid) ?? new Regions(grid);
  regionsByGrid.set(grid, regions);
  return regions;
}

/** The grid's regions, current until its next edit. */
export function regionsOf(grid: Grid): Regions {
  const regions = regionsByGrid.get(grid) ?? cachedRegions(grid);
  regions.catchUp();
  return regions;
}
