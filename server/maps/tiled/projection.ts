import type { Point } from "../../../shared/space.js";
import type { Size } from "../../grid/rect.js";

/**
 * Tiled has two kinds of pixel. Offsets, rotations and images are in screen pixels. Objects are placed in
 * map pixels, which on an isometric map run along the diamond's sides, a tile's height to the cell.
 */
export class Projection {
  constructor(
    readonly tileSize: Size,
    readonly isometric: boolean,
  ) {}

  mapToScreen({ x, y }: Point): Point {
    const { width, height } = this.tileSize;
    return this.isometric ? { x: ((x - y) * width) / (2 * height), y: (x + y) / 2 } : { x, y };
  }

  mapToTiles({ x, y }: Point): Point {
    const { width, height } = this.tileSize;
    return { x: x / (this.isometric ? height : width), y: y / height };
  }

  screenToTiles({ x, y }: Point): Point {
    const [across, down] = [x / this.tileSize.width, y / this.tileSize.height];
    return this.isometric ? { x: down + across, y: down - across } : { x: across, y: down };
  }
}
