import type { Point } from "../../../shared/space.js";
import { ALL_OPEN } from "../../../shared/walls.js";
import type { Grid } from "../../grid/grid.js";
import { clipRect } from "../../grid/rect.js";

export const BLOCK = 16;

const UNKNOWN = 0;
const PLAIN = 1;
const MIXED = 2;

/**
 * The squares of a grid that have no penalty, and no wall in or beside them. A long line over open country
 * crosses these in one step each. A square is looked at when first asked about, and again after an edit.
 */
export class PlainBlocks {
  private readonly columns: number;
  private readonly kinds: Uint8Array;
  private version: number;

  constructor(private readonly grid: Grid) {
    this.columns = Math.ceil(grid.width / BLOCK);
    this.kinds = new Uint8Array(this.columns * Math.ceil(grid.height / BLOCK));
    this.version = grid.version;
  }

  /** How far a line that stays on the grid runs through plain squares, up to its length. */
  plainRun(from: Point, direction: Point, length: number): number {
    if (this.version !== this.grid.version) this.forgetEdited();
    const perColumn = BLOCK / Math.abs(direction.x);
    const perRow = BLOCK / Math.abs(direction.y);
    let column = (from.x / BLOCK) | 0;
    let row = (from.y / BLOCK) | 0;
    let nextColumnAt = (direction.x < 0 ? from.x / BLOCK - column : column + 1 - from.x / BLOCK) * perColumn;
    let nextRowAt = (direction.y < 0 ? from.y / BLOCK - row : row + 1 - from.y / BLOCK) * perRow;
    let run = 0;
    while (run < length && this.isPlain(column, row)) {
      run = Math.min(nextColumnAt, nextRowAt, length);
      if (nextColumnAt < nextRowAt) {
        column += direction.x < 0 ? -1 : 1;
        nextColumnAt += perColumn;
      } else {
        row += direction.y < 0 ? -1 : 1;
        nextRowAt += perRow;
      }
    }
    return run;
  }

  private isPlain(column: number, row: number): boolean {
    const block = row * this.columns + column;
    if (this.kinds[block] === UNKNOWN) this.kinds[block] = this.kindOf(column, row);
    return this.kinds[block] === PLAIN;
  }

  private kindOf(column: number, row: number): number {
    const { steps, penalty, width } = this.grid;
    const area = clipRect({ x: column * BLOCK, y: row * BLOCK, width: BLOCK, height: BLOCK }, this.grid);
    for (let y = area.y; y < area.y + area.height; y++) {
      for (let cell = y * width + area.x; cell < y * width + area.x + area.width; cell++)
        if (steps[cell] !== ALL_OPEN || penalty[cell] !== 0) return MIXED;
    }
    return PLAIN;
  }

  private forgetEdited(): void {
    for (const change of this.grid.changesSince(this.version)) {
      const { x, y, width, height } = clipRect(change, this.grid, 1);
      for (let row = Math.floor(y / BLOCK); row * BLOCK < y + height; row++) {
        const first = row * this.columns;
        this.kinds.fill(UNKNOWN, first + Math.floor(x / BLOCK), first + Math.ceil((x + width) / BLOCK));
      }
    }
    this.version = this.grid.version;
  }
}
