import type { Rect } from "../../../shared/space.js";
import type { Grid } from "../../grid/grid.js";
import { wholeRect } from "../../grid/rect.js";
import type { Paint } from "./rules.js";

/** A paint ready for the loop over the cells, with -1 for what it leaves alone. */
export interface Brush {
  blocked: boolean;
  penalty: number;
  terrain: number;
  /** Counted from 1; 0 is none. */
  doubt: number;
}

export const WALL: Brush = { blocked: true, penalty: -1, terrain: -1, doubt: 0 };

/** Takes the cells of row `y`, which is on the grid, from `firstX` up to but not including `endX`. */
export type RunVisitor = (y: number, firstX: number, endX: number) => void;

/** Bounds the time that shapes can take. A run is a row of a shape, or every 256 cells of a long one. */
const MAX_SHAPE_RUNS = 2 ** 25;
const MAX_DOUBTS = 2 ** 16 - 1;
const [TILE, SOLID_TILE] = [1, 2];

/** A grid being painted, layer over layer. Whatever lies off the grid is left out. */
export class Canvas {
  readonly width: number;
  readonly height: number;
  readonly cellsPerTile: number;
  /** What tiles have put in each cell: nothing, `TILE`, or that and `SOLID_TILE`. Shapes leave no mark. */
  readonly painted: Uint8Array;
  /** With the cells under several counted as often. */
  cellsUnderShapes = 0;
  /** Blocked flags, then penalties, as `Grid.writeCells` takes them. */
  private readonly cells: Uint8Array;
  private readonly penaltiesAt: number;
  private readonly doubts = new Map<string, number>();
  /** The last doubt painted on each cell. Empty until there is one. */
  private doubted = new Uint16Array(0);
  private runs = 0;

  constructor(private readonly grid: Grid) {
    this.width = grid.width;
    this.height = grid.height;
    this.cellsPerTile = grid.cellsPerTile;
    this.penaltiesAt = grid.width * grid.height;
    this.painted = new Uint8Array(this.penaltiesAt);
    this.cells = new Uint8Array(2 * this.penaltiesAt);
  }

  get hasWalls(): boolean {
    return this.cells.subarray(0, this.penaltiesAt).includes(1);
  }

  /** -1 off the grid. */
  cellAt(x: number, y: number): number {
    return this.grid.cellAt(x, y);
  }

  isOpen(cell: number): boolean {
    return cell >= 0 && this.cells[cell] === 0;
  }

  isBlockedByShapesOnly(cell: number): boolean {
    return this.cells[cell] === 1 && (this.painted[cell] & SOLID_TILE) === 0;
  }

  brush({ blocked, penalty = -1, terrain, doubt }: Paint): Brush {
    return {
      blocked,
      penalty,
      terrain: terrain === undefined ? -1 : this.grid.terrainIndex(terrain),
      doubt: doubt && !blocked ? this.doubtNumber(doubt) : 0,
    };
  }

  dot(brush: Brush, x: number, y: number): void {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) return;
    const cell = y * this.width + x;
    this.painted[cell] |= brush.blocked ? TILE | SOLID_TILE : TILE;
    if (brush.blocked) this.cells[cell] = 1;
    if (brush.penalty >= 0) this.cells[this.penaltiesAt + cell] = brush.penalty;
    if (brush.terrain >= 0) this.grid.terrain[cell] = brush.terrain;
    if (brush.doubt > 0) this.doubted[cell] = brush.doubt;
  }

  /** Paints the cells of a tile, given its first. */
  tile(brush: Brush, left: number, top: number): void {
    const side = this.cellsPerTile;
    if (side === 1) this.dot(brush, left, top);
    else
      for (let y = top; y < top + side; y++) for (let x = left; x < left + side; x++) this.dot(brush, x, y);
  }

  painter(paint: Paint): RunVisitor {
    const { blocked, penalty, terrain, doubt } = this.brush(paint);
    return (y, firstX, endX) => {
      const first = y * this.width + Math.max(0, firstX);
      const end = y * this.width + Math.min(this.width, endX);
      this.spend(1 + (Math.max(0, end - first) >> 8));
      if (first >= end) return;
      if (blocked) this.cellsUnderShapes += end - first;
      if (blocked) this.cells.fill(1, first, end);
      if (penalty >= 0) this.cells.fill(penalty, this.penaltiesAt + first, this.penaltiesAt + end);
      if (terrain >= 0) this.grid.terrain.fill(terrain, first, end);
      if (doubt > 0) this.doubted.fill(doubt, first, end);
    };
  }

  /** Counts runs of cells against the limit for all shapes. */
  spend(runs: number): void {
    this.runs += runs;
    if (this.runs > MAX_SHAPE_RUNS)
      throw new Error(`the shapes are past the limit of ${MAX_SHAPE_RUNS} runs of cells`);
  }

  /** Blocks the gaps between the parts of a world. */
  blockOutside(parts: Rect[]): void {
    const outside = new Uint8Array(this.penaltiesAt).fill(1);
    for (const { x, y, width, height } of parts) {
      this.spend(height * (1 + (width >> 8)));
      for (let row = y; row < y + height; row++)
        outside.fill(0, row * this.width + x, row * this.width + x + width);
    }
    for (let cell = 0; cell < outside.length; cell++) {
      if (!outside[cell]) continue;
      this.cells[cell] = 1;
      this.painted[cell] |= SOLID_TILE;
    }
  }

  /** The doubts that lie on cells which nothing has blocked. */
  openDoubts(): string[] {
    const isOpen = new Uint8Array(this.doubts.size + 1);
    for (let cell = 0; cell < this.doubted.length; cell++)
      if (!this.cells[cell]) isOpen[this.doubted[cell]] = 1;
    return [...this.doubts].filter(([, number]) => isOpen[number]).map(([doubt]) => doubt);
  }

  finish(fences: Uint8Array): Grid {
    this.grid.writeCells(wholeRect(this.grid), this.cells, fences);
    return this.grid;
  }

  private doubtNumber(doubt: string): number {
    if (this.doubts.size === 0) this.doubted = new Uint16Array(this.penaltiesAt);
    if (!this.doubts.has(doubt) && this.doubts.size < MAX_DOUBTS)
      this.doubts.set(doubt, this.doubts.size + 1);
    return this.doubts.get(doubt) ?? MAX_DOUBTS;
  }
}
