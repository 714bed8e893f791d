import type { Rect } from "../../index.js";
import { grow } from "../geometry.js";
import type { Context } from "./canvas.js";
import { noise } from "./materials.js";
import { paintCells } from "./paint-cells.js";

/** The width of the patches, in cells; powers of two, like the tiles. */
const PATCH_CELLS = [16, 4];
const OPACITY = 0.045;

/** Lays soft patches of sun and shade over an area, so that wide fields do not look flat. */
export function paintDapple(context: Context, area: Rect): void {
  context.globalAlpha = OPACITY;
  for (const stride of PATCH_CELLS) {
    const aligned = { ...area, x: area.x - (area.x % stride), y: area.y - (area.y % stride) };
    // Samples from beyond the area make the blend meet that of the next tile.
    paintCells(
      context,
      grow(aligned, 2 * stride),
      stride,
      (x, y) => {
        const light = noise(x, y + stride);
        return [255 * light, 50 + 190 * light, 70];
      },
      true,
    );
  }
  context.globalAlpha = 1;
}
