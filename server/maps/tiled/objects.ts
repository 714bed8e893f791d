import type { Point } from "../../../shared/space.js";
import { quote } from "../problems.js";
import type { Spawn } from "../types.js";
import type { FlatLayer } from "./layers.js";
import type { Level } from "./level.js";
import type { LinkedObject } from "./links.js";
import { Raster } from "./raster.js";
import { hasEffect, overlay, type Paint } from "./rules.js";
import type { Properties } from "./schema.js";
import { add, corners, drawShape, drawTileShapes, hasExtent, middleOf, rotate, subtract } from "./shapes.js";
import { flippedPoint } from "./tilesets.js";

/** An object where it stands on the grid. */
export class PlacedObject {
  /** A tile object inherits its tile's properties, and may override them. */
  readonly properties: Properties;
  /** The object's x and y, in cells. It turns about this point. */
  private readonly anchor: Point;

  constructor(
    private readonly level: Level,
    private readonly layer: FlatLayer,
    private readonly object: LinkedObject,
  ) {
    const { projection, origin } = level;
    const { x = 0, y = 0, tile } = object;
    this.properties = tile ? new Map([...tile.properties, ...object.properties]) : object.properties;
    this.anchor = subtract(
      add(projection.mapToTiles({ x, y }), projection.screenToTiles(layer.offset)),
      origin,
    );
  }

  /** The spawn point that this object marks, if any. A solid "spawn wall" or "spawner" marks none. */
  asSpawn(): Spawn | undefined {
    const { name = "", type = "", class: className = "", tile, gid } = this.object;
    const names = [name, className || type || (tile?.className ?? ""), ...this.layer.names];
    if (!this.level.rules.isSpawn(names, this.properties)) return undefined;
    if ((gid || hasExtent(this.object)) && this.ownPaint().blocked) return undefined;
    const position = gid ? this.onFootprint({ x: 0.5, y: 0.5 }) : this.fromShape(middleOf(this.object));
    return name ? { ...position, name } : position;
  }

  paint(): void {
    const { gid, tile } = this.object;
    const paint = this.ownPaint();
    if (!gid) {
      if (hasEffect(paint)) drawShape(this.raster(paint), this.object, (point) => this.fromShape(point));
      return;
    }
    if (!tile)
      this.level.warnings.add(`layer ${quote(this.layer.path)} has an object whose tile is in no tileset`);
    const hasShapes = tile?.shapes.some(hasExtent) ?? false;
    const byShapes = tile && hasShapes && !this.level.projection.isometric;
    // Collision shapes say which part of the image blocks; the rest of the paint covers all of it.
    const overall = { ...paint, blocked: !byShapes && (paint.blocked || hasShapes) };
    if (hasEffect(overall))
      this.raster(overall).polygon(corners(0, 0, 1, 1).map((corner) => this.onFootprint(corner)));
    if (!byShapes) return;
    drawTileShapes(this.raster({ blocked: true }), tile.shapes, (pixel) =>
      this.onFootprint(flippedPoint(pixel, tile.imageSize, gid)),
    );
  }

  private ownPaint(): Paint {
    return overlay(this.layer.paint, this.level.rules.paintOf(this.properties));
  }

  private raster(paint: Paint): Raster {
    return new Raster(this.level.canvas, this.level.canvas.brush(paint));
  }

  private fromScreen(fromAnchor: Point): Point {
    return add(this.anchor, this.level.projection.screenToTiles(rotate(fromAnchor, this.object.rotation)));
  }

  private fromShape(point: Point): Point {
    return this.fromScreen(this.level.projection.mapToScreen(point));
  }

  /**
   * A point of the ground that a tile object covers, given from 0 to 1 along each axis. That ground is the
   * image itself or, on an isometric map, the diamond as wide as the image that lies at its foot.
   */
  private onFootprint({ x, y }: Point): Point {
    const { isometric, tileSize } = this.level.projection;
    const { tile } = this.object;
    const image = tile?.imageSize ?? tileSize;
    const width = this.object.width || image.width;
    const height = this.object.height || image.height;
    const aligned = alignmentOf(tile?.tileset.objectalignment, isometric);
    if (isometric) {
      const depth = (width * tileSize.height) / tileSize.width;
      const foot = { x: (0.5 - aligned.x) * width, y: (1 - aligned.y) * height };
      return this.fromScreen(add(foot, { x: ((x - y) * width) / 2, y: ((x + y - 2) * depth) / 2 }));
    }
    const offset = tile?.tileset.tileoffset ?? { x: 0, y: 0 };
    return this.fromScreen({
      x: (x - aligned.x + offset.x / image.width) * width,
      y: (y - aligned.y + offset.y / image.height) * height,
    });
  }
}

/** The point of a tile object's image that its x and y give, from 0 to 1 along each axis. */
function alignmentOf(alignment: string | undefined, isometric: boolean): Point {
  if (!alignment || alignment === "unspecified") return { x: isometric ? 0.5 : 0, y: 1 };
  return {
    x: alignment.endsWith("left") ? 0 : alignment.endsWith("right") ? 1 : 0.5,
    y: alignment.startsWith("top") ? 0 : alignment.startsWith("bottom") ? 1 : 0.5,
  };
}
