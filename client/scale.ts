import type { Point, Rect } from "../shared/space.js";

/** A rectangle that reaches no further than this into a cell does not cover it. */
const ROUNDING = 1e-6;

/** Converts between cells, in which the server works, and the game's own unit of length. */
export class Scale {
  /** The grid's corner, in cells from the point that the game counts from. */
  origin: Point = { x: 0, y: 0 };

  constructor(readonly pixelsPerCell: number) {
    if (!(pixelsPerCell > 0 && Number.isFinite(pixelsPerCell)))
      throw new RangeError("scale must be a number above 0");
  }

  pixels(cells: number): number {
    return cells * this.pixelsPerCell;
  }

  /** Anything but a number is left for the server to refuse or ignore. */
  cells<Length>(pixels: Length): Length | number {
    return typeof pixels === "number" ? pixels / this.pixelsPerCell : pixels;
  }

  pointInPixels({ x, y }: Point): Point {
    return { x: this.pixels(x + this.origin.x), y: this.pixels(y + this.origin.y) };
  }

  pointInCells({ x, y }: Point): Point {
    const shift = (at: number, by: number): number => (by ? at - by : at);
    return { x: shift(this.cells(x), this.origin.x), y: shift(this.cells(y), this.origin.y) };
  }

  rectInPixels(rect: Rect): Rect {
    return { ...this.pointInPixels(rect), width: this.pixels(rect.width), height: this.pixels(rect.height) };
  }

  rectInCells(rect: Rect): Rect {
    return { ...this.pointInCells(rect), width: this.cells(rect.width), height: this.cells(rect.height) };
  }

  /** The whole cells that a rectangle covers. One without a size is the cell at its point. */
  coveredCells(rect: Point & Partial<Rect>): Point & Partial<Rect> {
    const { x, y, width, height } = this.rectInCells(rect as Rect);
    if (this.pixelsPerCell === 1) return { x, y, width, height };
    const first = (at: number): number => Math.floor(at + ROUNDING);
    const count = (at: number, length: number): number =>
      length > 0 ? Math.max(1, Math.ceil(at + length - ROUNDING) - first(at)) : length;
    return { x: first(x), y: first(y), width: count(x, width), height: count(y, height) };
  }
}
