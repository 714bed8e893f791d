import type { Point } from "../../../shared/space.js";
import { hides, isLineClear } from "../../../shared/supercover.js";
import type { Grid } from "../../grid/grid.js";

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

  private hides(column: number, row: number): boolean {
    return hides(this.grid, this.transparent, row * this.grid.width + column);
  }
}
