import type { NavGrid, Rect } from "../../index.js";
import { type Context, newContext } from "./canvas.js";
import { blendsOf } from "./materials.js";
import { paintCells } from "./paint-cells.js";

/** The whole map in few pixels: the minimap's picture, and a stand-in for tiles that are not painted yet. */
export class Overview {
  /** Cells a pixel. */
  readonly stride: number;
  private readonly context: Context;

  /** Make it about as large as it is shown: a canvas that shrinks a picture much skips whole rows of it. */
  constructor(
    private readonly grid: NavGrid,
    readonly sidePixels: number,
  ) {
    this.stride = Math.max(1, Math.round(Math.max(grid.width, grid.height) / sidePixels));
    this.context = newContext(Math.ceil(grid.width / this.stride), Math.ceil(grid.height / this.stride));
    this.context.scale(1 / this.stride, 1 / this.stride);
    this.repaint({ x: 0, y: 0, width: grid.width, height: grid.height });
  }

  repaint({ x, y, width, height }: Rect): void {
    const [spareX, spareY] = [x % this.stride, y % this.stride];
    const area = { x: x - spareX, y: y - spareY, width: width + spareX, height: height + spareY };
    paintCells(this.context, area, this.stride, blendsOf(this.grid, this.stride));
  }

  /** Draws the cells of `area` onto the rectangle `onto`. */
  draw(context: Context, area: Rect, onto: Rect): void {
    const [x, y, width, height] = [area.x, area.y, area.width, area.height].map(
      (cells) => cells / this.stride,
    );
    context.drawImage(this.context.canvas, x, y, width, height, onto.x, onto.y, onto.width, onto.height);
  }
}
