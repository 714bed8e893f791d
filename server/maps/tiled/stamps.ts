// Works out, once for each tile of a layer, what it does wherever it stands.
import type { Point } from "../../../shared/space.js";
import type { Brush } from "../level/canvas.js";
import { type FenceLine, sideLines } from "../level/fence-style.js";
import { add, scale, subtract } from "../level/geometry.js";
import { mayBeFloor } from "../level/names.js";
import { Pen } from "../level/pen.js";
import { NO_PROPERTIES } from "../level/properties.js";
import { Raster } from "../level/raster.js";
import { changesCells, opened, overlay } from "../level/rules.js";
import { quote, within } from "../problems.js";
import type { FlatLayer } from "./layers.js";
import type { Level } from "./level.js";
import type { TiledObject } from "./schema.js";
import type { Transform } from "./shapes.js";
import { drawTileShapes, sortShapes } from "./tile-shapes.js";
import { flippedDirection, flippedPoint, flippedSize, TILE_ID_BITS, type Tile } from "./tilesets.js";

export interface Stamp {
  /** For all of the tile's cells. */
  brush: Brush;
  /** In cells, from where the layer holds the tile to where it is drawn. */
  shift: Point;
  /** What few tiles have. Places count from the tile's corner. */
  extras?: {
    isSpawn: boolean;
    /** The cells that its shapes block, if they leave some open. */
    walls: Point[];
    /** The shapes of an image that is larger than a tile, which may lie on any of the tiles that it reaches. */
    overhang?: { shapes: TiledObject[]; toTiles: Transform };
    fences: FenceLine[];
  };
}

const MAX_DISTINCT_TILES = 2 ** 20;
const COMMON_IDS = 1024;
const ONE_TILE = { x: 0, y: 0, width: 1, height: 1 };

export class Stamps {
  /** By global id, with its flips. */
  private readonly known = new Map<number, Stamp>();
  /** Those with small ids again, since an array is quicker to ask. */
  private readonly common: (Stamp | undefined)[] = [];
  private hasUnknownTile = false;

  constructor(
    private readonly level: Level,
    private readonly layer: FlatLayer,
  ) {}

  /** Nothing for no tile. */
  of(gid: number): Stamp | undefined {
    const common = gid < this.common.length ? this.common[gid] : undefined;
    return common ?? this.known.get(gid) ?? (gid & TILE_ID_BITS ? this.learn(gid) : undefined);
  }

  private learn(gid: number): Stamp {
    if (this.known.size === MAX_DISTINCT_TILES) {
      throw new Error(`the layer is past the limit of ${MAX_DISTINCT_TILES} different tiles`);
    }
    const id = gid & TILE_ID_BITS;
    const tile = this.level.tilesets.find(id);
    if (!tile && !this.hasUnknownTile)
      this.warn(`uses tile id ${id}, which is in no tileset and so has no properties`);
    this.hasUnknownTile ||= !tile;
    const stamp = within(tile?.label ?? `tile id ${id}`, () => this.stampOf(tile, gid));
    this.known.set(gid, stamp);
    if (gid < COMMON_IDS) this.common[gid] = stamp;
    return stamp;
  }

  private stampOf(tile: Tile | undefined, gid: number): Stamp {
    const { level, layer } = this;
    const { canvas, rules, usage } = level.draft;
    const { className = "", properties = NO_PROPERTIES } = tile ?? {};
    const described = overlay(layer.paint, rules.thingPaint([className], properties));
    const fence = rules.fenceStyle([className], properties, layer.fence);
    const offset = this.toCells(add(layer.offset, this.drawingOffset(tile)));
    const shift = { x: Math.round(offset.x), y: Math.round(offset.y) };
    const toTiles = tile ? this.placeImage(tile, gid, shift) : (point: Point): Point => point;
    const { solid, fences, paint } = sortShapes(
      { tile, gid, properties, paint: described, fence, toTiles },
      rules,
    );
    if (!paint.blocked) fences.push(...sideLines(ONE_TILE, fence, (side) => flippedDirection(side, gid)));
    level.draft.checkCourses(fences, tile?.label ?? `layer ${quote(layer.path)}`);

    // An isometric tile is taller than its cell because it stands up, so its shapes are not the ground that it covers.
    const byShapes = tile && solid.length > 0 && !level.projection.isometric;
    const overhang = byShapes && this.isLarge(tile) ? { shapes: solid, toTiles } : undefined;
    const walls = byShapes && !overhang && !described.blocked ? this.cellsUnder(solid, toTiles) : [];
    // A group named "Spawn town", or a layer named "spawn floor", holds scenery.
    const layerNames = [layer.name, layer.source.class].filter((name) => !mayBeFloor(name));
    const isSpawn = !paint.blocked && rules.isSpawn([className], layerNames, properties);

    const changesGrid = changesCells(paint) || fences.length > 0;
    if (changesGrid && Math.max(Math.abs(offset.x - shift.x), Math.abs(offset.y - shift.y)) >= 0.25) {
      this.warn("is offset by part of a tile, so each tile counts in the cell that holds its centre");
    }
    usage.note(layer.path, [className], changesGrid || isSpawn);
    level.classes.expect(properties, rules.understands(className) || changesGrid ? undefined : className);
    const isPartial = overhang !== undefined || walls.length > 0;
    const isFenced = fences.length > 0 && !paint.blocked;
    return {
      brush: canvas.brush(isPartial || isFenced ? opened(paint) : paint),
      shift,
      extras: isSpawn || isPartial || fences.length > 0 ? { isSpawn, walls, overhang, fences } : undefined,
    };
  }

  /** The tile's own cells that its shapes reach, or none if they reach them all. */
  private cellsUnder(shapes: TiledObject[], toTiles: Transform): Point[] {
    const { canvas } = this.level.draft;
    const side = canvas.cellsPerTile;
    if (side === 1) return [];
    const cells = new Map<number, Point>();
    // A line along the bottom or the right of the tile takes the cells beyond it, so those count as the last.
    const raster = new Raster(side + 1, (row, firstX, endX) => {
      canvas.spend(1);
      for (let column = Math.max(0, firstX); column < Math.min(side + 1, endX); column++) {
        const [x, y] = [Math.min(column, side - 1), Math.min(row, side - 1)];
        cells.set(y * side + x, { x, y });
      }
    });
    drawTileShapes(new Pen(raster, side), shapes, toTiles);
    return cells.size < side * side ? [...cells.values()] : [];
  }

  /** An image stands on the bottom left of its tile's box, which on an isometric map is the box round the diamond. */
  private placeImage(tile: Tile, gid: number, shift: Point): Transform {
    const { imageSize, tileset } = tile;
    const { projection, draft } = this.level;
    const { tileSize } = projection;
    const size = tileset.tilerendersize === "grid" ? tileSize : flippedSize(imageSize, gid);
    const foot = { x: projection.isometric ? -tileSize.width / 2 : 0, y: tileSize.height };
    const corner = add(foot, this.imageOffset(tile));
    // The tileset's offset is in the shift as well as in the corner.
    const ofLayer = this.toCells(this.layer.offset);
    const twice = subtract(shift, { x: Math.round(ofLayer.x), y: Math.round(ofLayer.y) });
    return (pixel) => {
      const { x, y } = flippedPoint(pixel, imageSize, gid);
      const onScreen = add(corner, { x: x * size.width, y: (y - 1) * size.height });
      return subtract(projection.screenToTiles(onScreen), scale(twice, 1 / draft.canvas.cellsPerTile));
    };
  }

  /** Its tileset's, which shrinks with an image that is drawn at the grid's size. */
  private imageOffset({ tileset, imageSize }: Tile): Point {
    const { x, y } = tileset.tileoffset;
    const { width, height } = tileset.tilerendersize === "grid" ? this.level.projection.tileSize : imageSize;
    return { x: (x * width) / imageSize.width, y: (y * height) / imageSize.height };
  }

  /** How far its tileset's offset moves a tile's centre. A larger image uses the offset to stand on its own cell. */
  private drawingOffset(tile: Tile | undefined): Point {
    const { x, y } = tile ? this.imageOffset(tile) : { x: 0, y: 0 };
    if (!tile || (x === 0 && y === 0) || this.isLarge(tile)) return { x: 0, y: 0 };
    if (tile.tileset.tilerendersize === "grid") return { x, y };
    const { width, height } = this.level.projection.tileSize;
    return { x: x - (width - tile.imageSize.width) / 2, y: y + (height - tile.imageSize.height) / 2 };
  }

  private isLarge({ imageSize, tileset }: Tile): boolean {
    const { width, height } = this.level.projection.tileSize;
    return (imageSize.width > width || imageSize.height > height) && tileset.tilerendersize !== "grid";
  }

  private toCells(onScreen: Point): Point {
    return scale(this.level.projection.screenToTiles(onScreen), this.level.draft.canvas.cellsPerTile);
  }

  private warn(problem: string): void {
    this.level.warn(`layer ${quote(this.layer.path)} ${problem}`);
  }
}
