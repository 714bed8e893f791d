import type { NavGrid, Rect } from "../../index.js";
import { type Context, newContext } from "./canvas.js";
import { materialsOf } from "./materials.js";
import { paintCells } from "./paint-cells.js";

const MAX_SIDE_PIXELS = 512;

/** The whole map in few pixels: the minimap's picture, and a stand-in for tiles that are not painted yet. */
export class Overview {
  /** Cells a pixel. */
  readonly stride: number;
  private readonly context: Context;

  constructor(private readonly grid: NavGrid) {
    this.stride = Math.ceil(Math.max(grid.width, grid.height) / MAX_SIDE_PIXELS);
    this.context = newContext(Math.ceil(grid.width / this.stride), Math.ceil(grid.height / this.stride));
    this.context.scale(1 / this.stride, 1 / this.stride);
    this.repaint({ x: 0, y: 0, width: grid.width, height: grid.height });
  }

  repaint({ x, y, width, height }: Rect): void {
    const [spareX, spareY] = [x % this.stride, y % this.stride];
    const area = { x: x - spareX, y: y - spareY, width: width + spareX, height: height + spareY };
    const materialAt = materialsOf(this.grid);
    paintCells(this.context, area, this.stride, (column, row) => materialAt(column, row).rgb);
  }

  /** Draws the cells of `area` onto the rectangle `onto`. */
  draw(context: Context, area: Rect, onto: Rect): void {
    const [x, y, width, height] = [area.x, area.y, area.width, area.height].map(
      (cells) => cells / this.stride,
    );
    context.drawImage(this.context.canvas, x, y, width, height, onto.x, onto.y, onto.width, onto.height);
  }
}
