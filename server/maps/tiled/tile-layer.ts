import type { Point } from "../../../shared/space.js";
import { quote, within } from "../problems.js";
import type { Brush } from "./canvas.js";
import type { FlatLayer } from "./layers.js";
import type { Level } from "./level.js";
import { Raster } from "./raster.js";
import { hasEffect, overlay } from "./rules.js";
import type { TiledChunk } from "./schema.js";
import { add, drawTileShapes, hasExtent } from "./shapes.js";
import { decodeTiles } from "./tile-data.js";
import { flippedPoint, flippedSize, TILE_ID_BITS, type Tile } from "./tilesets.js";

interface Stamp {
  /** Undefined for a tile that changes nothing. */
  brush?: Brush;
  /** The tile, if its image is larger than a cell and has collision shapes, which may reach other cells. */
  overhanging?: Tile;
}

const MAX_DISTINCT_TILES = 2 ** 20;
const BLOCKING: Brush = { blocked: true, penalty: -1, terrain: -1 };

export class TileLayerPainter {
  private readonly stamps = new Map<number, Stamp>();
  /** The layer's offset, to the nearest cell. */
  private readonly shift: Point;
  private readonly isBetweenCells: boolean;
  private hasUnknownTile = false;

  constructor(
    private readonly level: Level,
    private readonly layer: FlatLayer,
  ) {
    const { x, y } = level.projection.screenToTiles(layer.offset);
    this.shift = { x: Math.round(x), y: Math.round(y) };
    this.isBetweenCells = Math.max(Math.abs(x - this.shift.x), Math.abs(y - this.shift.y)) >= 0.25;
  }

  paint(): void {
    for (const chunk of this.layer.chunks) {
      if (this.layer.source.chunks) within(`chunk ${chunk.x},${chunk.y}`, () => this.paintChunk(chunk));
      else this.paintChunk(chunk);
    }
    if (this.isBetweenCells && [...this.stamps.values()].some((stamp) => stamp.brush)) {
      this.warn("is offset by part of a tile, so each tile counts in the cell that holds its centre");
    }
  }

  private paintChunk(chunk: TiledChunk): void {
    const { canvas, origin } = this.level;
    const gids = decodeTiles(chunk, this.layer.source);
    const left = chunk.x + this.shift.x - origin.x;
    const top = chunk.y + this.shift.y - origin.y;
    let lastId = 0;
    let stamp: Stamp = {};
    for (let y = top, index = 0; y < top + chunk.height; y++) {
      for (let x = left; x < left + chunk.width; x++, index++) {
        const id = gids[index] & TILE_ID_BITS;
        if (id === 0) continue;
        if (id !== lastId) stamp = this.stamps.get(id) ?? this.makeStamp(id);
        lastId = id;
        if (stamp.brush) canvas.dot(stamp.brush, x, y);
        if (stamp.overhanging) this.paintOverhang(stamp.overhanging, gids[index], { x, y });
      }
    }
  }

  private makeStamp(id: number): Stamp {
    if (this.stamps.size === MAX_DISTINCT_TILES) {
      throw new Error(`the layer is past the limit of ${MAX_DISTINCT_TILES} different tiles`);
    }
    const { canvas, rules, tilesets } = this.level;
    const tile = tilesets.find(id);
    if (!tile && !this.hasUnknownTile)
      this.warn(`uses tile id ${id}, which is in no tileset and so has no properties`);
    this.hasUnknownTile ||= !tile;
    const stamp = within(tile?.label ?? `tile id ${id}`, (): Stamp => {
      const hasShapes = tile?.shapes.some(hasExtent) ?? false;
      const paint = overlay(this.layer.paint, rules.paintOf(tile?.properties ?? new Map()));
      paint.blocked ||= hasShapes;
      return {
        brush: hasEffect(paint) ? canvas.brush(paint) : undefined,
        overhanging: tile && hasShapes && this.overhangs(tile) ? tile : undefined,
      };
    });
    this.stamps.set(id, stamp);
    return stamp;
  }

  /** An isometric tile is taller than its cell because it stands up, not because it covers more ground. */
  private overhangs({ imageSize, tileset }: Tile): boolean {
    const { isometric, tileSize } = this.level.projection;
    const isLarger = imageSize.width > tileSize.width || imageSize.height > tileSize.height;
    return isLarger && !isometric && tileset.tilerendersize !== "grid";
  }

  /** An image stands on the bottom-left corner of its cell. */
  private paintOverhang({ imageSize, shapes, tileset }: Tile, gid: number, cell: Point): void {
    const { canvas, projection } = this.level;
    const { width, height } = flippedSize(imageSize, gid);
    drawTileShapes(new Raster(canvas, BLOCKING), shapes, (pixel) => {
      const { x, y } = flippedPoint(pixel, imageSize, gid);
      const fromCorner = add(tileset.tileoffset, { x: x * width, y: (y - 1) * height });
      return add({ x: cell.x, y: cell.y + 1 }, projection.screenToTiles(fromCorner));
    });
  }

  private warn(problem: string): void {
    this.level.warnings.add(`layer ${quote(this.layer.path)} ${problem}`);
  }
}
