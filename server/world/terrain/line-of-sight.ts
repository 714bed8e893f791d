import type { Point, Rect } from "../../../shared/space.js";
import { hides, isLineClear } from "../../../shared/supercover.js";
import type { Grid } from "../../grid/grid.js";
import { type Sweep, sweepToCell } from "../base/sweep.js";

const ROUNDING = 1e-9;

/** Who sees whom. Blocked cells hide what is behind them, unless their kind of terrain is transparent. */
export class LineOfSight {
  constructor(
    private readonly grid: Grid,
    private readonly transparent: readonly string[],
  ) {}

  /** Between the centres of two points' cells, as a `Pathfinder` has it. */
  joinsCells(from: Point, to: Point): boolean {
    return isLineClear(this.grid, this.transparent, from, to);
  }

  /** A corner that the line only touches hides too. The two end cells never do: a unit may stand in a gate. */
  joins(from: Point, to: Point): boolean {
    const columnStep = Math.sign(to.x - from.x);
    const rowStep = Math.sign(to.y - from.y);
    const perColumn = 1 / Math.abs(to.x - from.x);
    const perRow = 1 / Math.abs(to.y - from.y);
    let column = Math.floor(from.x);
    let row = Math.floor(from.y);
    let nextColumnAt = (columnStep < 0 ? from.x - column : column + 1 - from.x) * perColumn;
    let nextRowAt = (rowStep < 0 ? from.y - row : row + 1 - from.y) * perRow;
    let steps = Math.abs(Math.floor(to.x) - column) + Math.abs(Math.floor(to.y) - row);
    for (; steps > 1; steps--) {
      if (Math.abs(nextColumnAt - nextRowAt) < ROUNDING && this.hides(column + columnStep, row)) return false;
      if (nextColumnAt < nextRowAt - ROUNDING) {
        column += columnStep;
        nextColumnAt += perColumn;
      } else {
        row += rowStep;
        nextRowAt += perRow;
      }
      if (this.hides(column, row)) return false;
    }
    return true;
  }

  /** Of the cells that hide, near a disc that stays within a box, the one that the disc touches first. */
  firstTouched(sweep: Sweep, box: Rect): { distance: number; cell: Point } | undefined {
    const { width, height } = this.grid;
    const { radius, directionX, directionY } = sweep;
    const right = Math.min(width - 1, box.x + box.width + radius);
    const bottom = Math.min(height - 1, box.y + box.height + radius);
    const left = Math.max(0, Math.ceil(box.x - radius - 1));
    // A cell whose centre is further from the line than this cannot be touched.
    const widest = radius + Math.SQRT1_2 + ROUNDING;
    let first: { distance: number; cell: Point } | undefined;
    for (let row = Math.max(0, Math.ceil(box.y - radius - 1)); row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const across = (column + 0.5 - sweep.x) * directionY - (row + 0.5 - sweep.y) * directionX;
        if (Math.abs(across) > widest || !this.hides(column, row)) continue;
        const distance = sweepToCell(sweep, column, row);
        if (distance < (first?.distance ?? Infinity)) first = { distance, cell: { x: column, y: row } };
      }
    }
    return first;
  }

  private hides(column: number, row: number): boolean {
    return hides(this.grid, this.transparent, row * this.grid.width + column);
  }
}
