import type { Rect } from "../../shared/space.js";
import type { Grid } from "../grid/grid.js";
import { boundingRect, cellsOf, clipRect, wholeRect } from "../grid/rect.js";

/** The cells that a table has still to look at again. It never holds more work than the whole grid. */
export class StaleAreas {
  private areas: Rect[] = [];
  private cells = 0;

  constructor(private readonly grid: Grid) {}

  get isEmpty(): boolean {
    return this.areas.length === 0;
  }

  /** Adds an edited area and the cells round it. A shape that is drawn cell by cell merges into one area. */
  add(edited: Rect): void {
    let area = clipRect(edited, this.grid, 1);
    for (let last = this.areas.at(-1); last; last = this.areas.at(-1)) {
      const merged = boundingRect(last, area);
      if (cellsOf(merged) > cellsOf(last) + cellsOf(area)) break;
      this.cells -= cellsOf(last);
      this.areas.pop();
      area = merged;
    }
    this.areas.push(area);
    this.cells += cellsOf(area);
    if (this.cells <= this.grid.steps.length) return;
    this.areas = [wholeRect(this.grid)];
    this.cells = this.grid.steps.length;
  }

  /** Removes and visits whole rows of about `cellLimit` cells in all, and returns how many cells that was. */
  drain(cellLimit: number, visit: (first: number, end: number) => void): number {
    const before = this.cells;
    for (let area = this.areas.at(-1); area && before - this.cells < cellLimit; area = this.areas.at(-1)) {
      const first = (area.y * this.grid.width + area.x) | 0;
      visit(first, (first + area.width) | 0);
      this.cells -= area.width;
      area.y++;
      if (--area.height === 0) this.areas.pop();
    }
    return before - this.cells;
  }
}
