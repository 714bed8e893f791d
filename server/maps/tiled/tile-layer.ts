import type { Point } from "../../../shared/space.js";
import type { Brush } from "../level/canvas.js";
import { mayBeFloor } from "../level/names.js";
import { NO_PROPERTIES } from "../level/properties.js";
import { hasEffect, overlay } from "../level/rules.js";
import { quote, within } from "../problems.js";
import type { FlatLayer } from "./layers.js";
import type { Level } from "./level.js";
import type { TiledChunk } from "./schema.js";
import { add, drawTileShapes } from "./shapes.js";
import { decodeTiles } from "./tile-data.js";
import { solidShapes } from "./tile-shapes.js";
import { flippedPoint, flippedSize, TILE_ID_BITS, type Tile } from "./tilesets.js";

/** What one kind of tile does wherever it stands on the layer. */
interface Stamp {
  /** Undefined for a tile that changes nothing. */
  brush?: Brush;
  /** From the cell that holds it to the one where it is drawn. */
  shift: Point;
  isSpawn: boolean;
  /** The tile, if its image is larger than a cell and has collision shapes, which may reach other cells. */
  overhanging?: Tile;
}

const MAX_DISTINCT_TILES = 2 ** 20;

export class TileLayerPainter {
  private readonly stamps = new Map<number, Stamp>();
  private hasUnknownTile = false;

  constructor(
    private readonly level: Level,
    private readonly layer: FlatLayer,
  ) {}

  paint(): void {
    for (const chunk of this.layer.chunks) {
      if (this.layer.source.chunks) within(`chunk ${chunk.x},${chunk.y}`, () => this.paintChunk(chunk));
      else this.paintChunk(chunk);
    }
  }

  private paintChunk(chunk: TiledChunk): void {
    const { draft, origin } = this.level;
    const { canvas } = draft;
    const gids = decodeTiles(chunk, this.layer.source);
    const left = chunk.x - origin.x;
    const top = chunk.y - origin.y;
    let lastId = 0;
    let stamp: Stamp | undefined;
    for (let row = top, index = 0; row < top + chunk.height; row++) {
      for (let column = left; column < left + chunk.width; column++, index++) {
        const id = gids[index] & TILE_ID_BITS;
        if (id === 0) continue;
        if (!stamp || id !== lastId) stamp = this.stamps.get(id) ?? this.makeStamp(id);
        lastId = id;
        const x = column + stamp.shift.x;
        const y = row + stamp.shift.y;
        if (stamp.brush) canvas.dot(stamp.brush, x, y);
        if (stamp.isSpawn) draft.addSpawnCell(x, y);
        if (stamp.overhanging) this.paintOverhang(stamp.overhanging, gids[index], { x, y });
      }
    }
  }

  private makeStamp(id: number): Stamp {
    if (this.stamps.size === MAX_DISTINCT_TILES) {
      throw new Error(`the layer is past the limit of ${MAX_DISTINCT_TILES} different tiles`);
    }
    const tile = this.level.tilesets.find(id);
    if (!tile && !this.hasUnknownTile)
      this.warn(`uses tile id ${id}, which is in no tileset and so has no properties`);
    this.hasUnknownTile ||= !tile;
    const stamp = within(tile?.label ?? `tile id ${id}`, () => this.stampOf(tile));
    this.stamps.set(id, stamp);
    return stamp;
  }

  private stampOf(tile: Tile | undefined): Stamp {
    const { canvas, rules } = this.level.draft;
    const { source } = this.layer;
    const { className = "", properties = NO_PROPERTIES } = tile ?? {};
    const described = overlay(this.layer.paint, rules.thingPaint([className], properties));
    const { shapes, paint } = solidShapes(tile, properties, described, rules);
    const offset = this.level.projection.screenToTiles(add(this.layer.offset, this.drawingOffset(tile)));
    const shift = { x: Math.round(offset.x), y: Math.round(offset.y) };
    const isBetweenCells = Math.max(Math.abs(offset.x - shift.x), Math.abs(offset.y - shift.y)) >= 0.25;
    if (isBetweenCells && hasEffect({ ...paint, doubt: undefined })) {
      this.warn("is offset by part of a tile, so each tile counts in the cell that holds its centre");
    }
    // A group named "Spawn town", or a layer named "spawn floor", holds scenery.
    const layerNames = [source.name, source.class].filter((name) => !mayBeFloor(name));
    return {
      brush: hasEffect(paint) ? canvas.brush(paint) : undefined,
      shift,
      isSpawn: !paint.blocked && rules.isSpawn([className], layerNames, properties),
      overhanging: tile && shapes.length > 0 && this.overhangs(tile) ? { ...tile, shapes } : undefined,
    };
  }

  /** How far its tileset's offset moves a tile's centre. A larger image uses the offset to stand on its own cell. */
  private drawingOffset(tile: Tile | undefined): Point {
    const { x = 0, y = 0 } = tile?.tileset.tileoffset ?? {};
    if (!tile || (x === 0 && y === 0) || this.isLarge(tile)) return { x: 0, y: 0 };
    const { width, height } = this.level.projection.tileSize;
    const image = tile.imageSize;
    if (tile.tileset.tilerendersize === "grid")
      return { x: (x * width) / image.width, y: (y * height) / image.height };
    return { x: x - (width - image.width) / 2, y: y + (height - image.height) / 2 };
  }

  private isLarge({ imageSize, tileset }: Tile): boolean {
    const { width, height } = this.level.projection.tileSize;
    return (imageSize.width > width || imageSize.height > height) && tileset.tilerendersize !== "grid";
  }

  /** An isometric tile is taller than its cell because it stands up, not because it covers more ground. */
  private overhangs(tile: Tile): boolean {
    return this.isLarge(tile) && !this.level.projection.isometric;
  }

  /** An image stands on the bottom-left corner of its cell. */
  private paintOverhang({ imageSize, shapes, tileset }: Tile, gid: number, cell: Point): void {
    const { draft, projection } = this.level;
    const { width, height } = flippedSize(imageSize, gid);
    drawTileShapes(draft.raster({ blocked: true }), shapes, (pixel) => {
      const { x, y } = flippedPoint(pixel, imageSize, gid);
      const fromCorner = add(tileset.tileoffset, { x: x * width, y: (y - 1) * height });
      return add({ x: cell.x, y: cell.y + 1 }, projection.screenToTiles(fromCorner));
    });
  }

  private warn(problem: string): void {
    this.level.warn(`layer ${quote(this.layer.path)} ${problem}`);
  }
}
