import type { Rect } from "../../index.js";
import { type Context, newContext } from "./canvas.js";
import type { Rgb } from "./materials.js";

export type CellColors = (x: number, y: number) => Rgb | undefined;

const scratch = newContext(1, 1);

/**
 * Paints an area as flat squares, or blended, sampling every `stride` cells, into a context whose unit is the cell.
 * It goes through pixels, which costs far less than a rectangle for each cell.
 */
export function paintCells(
  context: Context,
  area: Rect,
  stride: number,
  colorAt: CellColors,
  blends = false,
): void {
  const columns = Math.ceil(area.width / stride);
  const rows = Math.ceil(area.height / stride);
  const image = new ImageData(columns, rows);
  const { data } = image;
  for (let row = 0, offset = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, offset += 4) {
      const color = colorAt(area.x + Math.floor(column * stride), area.y + Math.floor(row * stride));
      if (!color) continue;
      data[offset] = color[0];
      data[offset + 1] = color[1];
      data[offset + 2] = color[2];
      data[offset + 3] = 255;
    }
  }
  Object.assign(scratch.canvas, { width: columns, height: rows });
  scratch.putImageData(image, 0, 0);
  context.imageSmoothingEnabled = blends;
  context.drawImage(scratch.canvas, area.x, area.y, columns * stride, rows * stride);
}
