import type { Point } from "../../../shared/space.js";
import type { Marker } from "../level/markers.js";
import { merged, NO_PROPERTIES, type Properties } from "../level/properties.js";
import { corners, type Raster } from "../level/raster.js";
import { hasEffect, opened, overlay, type Paint } from "../level/rules.js";
import { snapPolygon } from "../level/snap.js";
import { quote } from "../problems.js";
import type { WholeObject } from "./external.js";
import type { FlatLayer } from "./layers.js";
import type { Level } from "./level.js";
import {
  add,
  drawShape,
  drawTileShapes,
  hasExtent,
  middleOf,
  outlineOf,
  rotate,
  subtract,
} from "./shapes.js";
import { solidShapes } from "./tile-shapes.js";
import { flippedPoint } from "./tilesets.js";

const WHOLE_IMAGE = corners({ x: 0, y: 0, width: 1, height: 1 });

/** An object where it stands on the grid. */
export class PlacedObject {
  /** Its name and its class. */
  private readonly names: string[];
  /** Its own, over those of its tile, over those of its class. */
  private readonly properties: Properties;
  private readonly ownPaint: Paint;
  /** The object's x and y, in cells. It turns about this point. */
  private readonly anchor: Point;

  constructor(
    private readonly level: Level,
    private readonly layer: FlatLayer,
    private readonly object: WholeObject,
    private readonly label: string,
  ) {
    const { projection, origin, classes, draft } = level;
    const { x = 0, y = 0, name = "", tile } = object;
    const className = object.class || object.type;
    this.names = [name, className || (tile?.className ?? "")];
    this.properties = classes.resolve(
      className,
      merged(tile?.properties ?? NO_PROPERTIES, object.properties),
    );
    // Tilesets mark whole sheets as not colliding, so only the object's own word exempts it from its layer.
    const isExempt = draft.rules.isPassable(tile ? object.properties : this.properties);
    this.ownPaint = overlay(
      isExempt ? opened(layer.paint) : layer.paint,
      draft.rules.thingPaint(this.names, this.properties),
    );
    this.anchor = subtract(
      add(projection.mapToTiles({ x, y }), projection.screenToTiles(layer.offset)),
      origin,
    );
  }

  asMarker(): Marker {
    const { id, name, gid } = this.object;
    const { names, properties, label, level } = this;
    // A solid "spawn wall" or "spawner" is no spawn point.
    const isSolid = (gid || hasExtent(this.object)) && this.ownPaint.blocked;
    return {
      id: id === undefined ? undefined : String(id),
      scope: level.name,
      label,
      name,
      names,
      layerNames: this.layer.names,
      properties,
      centre: gid ? this.onFootprint({ x: 0.5, y: 0.5 }) : this.fromShape(middleOf(this.object)),
      isSpawn: !isSolid && level.draft.rules.isSpawn(names, this.layer.names, properties),
      cover: (raster) => this.cover(raster),
    };
  }

  /** In cells. */
  outline(): Point[] {
    return this.object.gid
      ? WHOLE_IMAGE.map((corner) => this.onFootprint(corner))
      : outlineOf(this.object).map((point) => this.fromShape(point));
  }

  /** Gives whether it has any effect on the cells under it. */
  paint(): boolean {
    const { gid = 0, tile, point, text } = this.object;
    const { draft, projection } = this.level;
    if (gid && !tile) this.warn("has an object whose tile is in no tileset");
    const hasSize = this.outline().some(({ x, y }) => x !== this.anchor.x || y !== this.anchor.y);
    if (this.ownPaint.blocked && hasSize && !(gid || point || text || hasExtent(this.object))) {
      this.warn(`has a shape with no area, which blocks nothing: ${this.label}`);
    }
    const { shapes, paint } = solidShapes(tile, this.properties, this.ownPaint, draft.rules);
    const byShapes = tile && shapes.length > 0 && !projection.isometric;
    // Collision shapes say which part of the image blocks; the rest of the paint covers all of it.
    const overall = byShapes ? opened(paint) : paint;
    if (hasEffect(overall)) this.cover(draft.raster(overall));
    if (byShapes) {
      drawTileShapes(draft.raster({ blocked: true }), shapes, (pixel) =>
        this.onFootprint(flippedPoint(pixel, tile.imageSize, gid)),
      );
    }
    return hasEffect(paint);
  }

  private cover(raster: Raster): void {
    if (this.object.gid) raster.polygon(snapPolygon(this.outline()));
    else drawShape(raster, this.object, (point) => this.fromShape(point));
  }

  private warn(problem: string): void {
    this.level.warn(`layer ${quote(this.layer.path)} ${problem}`);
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
