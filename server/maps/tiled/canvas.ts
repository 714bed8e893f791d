import { Grid } from "../../grid/grid.js";
import { wholeRect } from "../../grid/rect.js";
import type { Paint } from "./rules.js";

/** A paint ready for the loop over the cells, with -1 for what it leaves alone. */
export interface Brush {
  blocked: boolean;
  penalty: number;
  terrain: number;
}

/** Bounds the time that shapes can take. A run is a row of a shape, or every 256 cells of a long one. */
const MAX_SHAPE_RUNS = 2 ** 25;

/** A grid being painted, layer over layer. */
export class Canvas {
  private readonly grid: Grid;
  /** Blocked flags, then penalties, as `Grid.writeCells` takes them. */
  private readonly cells: Uint8Array;
  private readonly penaltiesAt: number;
  private runs = 0;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.grid = new Grid(width, height);
    this.penaltiesAt = width * height;
    this.cells = new Uint8Array(2 * width * height);
  }

  brush({ blocked, penalty = -1, terrain }: Paint): Brush {
    return { blocked, penalty, terrain: terrain === undefined ? -1 : this.grid.terrainIndex(terrain) };
  }

  /** Like `run`, this leaves out what lies off the grid. */
  dot(brush: Brush, x: number, y: number): void {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) return;
    const cell = y * this.width + x;
    if (brush.blocked) this.cells[cell] = 1;
    if (brush.penalty >= 0) this.cells[this.penaltiesAt + cell] = brush.penalty;
    if (brush.terrain >= 0) this.grid.terrain[cell] = brush.terrain;
  }

  /** Paints row `y`, which must be on the grid, from `firstX` up to but not including `endX`. */
  run(brush: Brush, y: number, firstX: number, endX: number): void {
    const first = y * this.width + Math.max(0, firstX);
    const end = y * this.width + Math.min(this.width, endX);
    this.runs += 1 + (Math.max(0, end - first) >> 8);
    if (this.runs > MAX_SHAPE_RUNS)
      throw new Error(`the shapes are past the limit of ${MAX_SHAPE_RUNS} runs of cells`);
    if (first >= end) return;
    if (brush.blocked) this.cells.fill(1, first, end);
    if (brush.penalty >= 0) this.cells.fill(brush.penalty, this.penaltiesAt + first, this.penaltiesAt + end);
    if (brush.terrain >= 0) this.grid.terrain.fill(brush.terrain, first, end);
  }

  finish(): Grid {
    this.grid.writeCells(wholeRect(this.grid), this.cells);
    return this.grid;
  }
}
