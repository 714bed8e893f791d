import type { Point } from "../../../shared/space.js";
import type { Size } from "../../grid/rect.js";
import {
  type FenceLine,
  type FenceStyle,
  fencesShapes,
  lineOf,
  sideLines,
  spineOf,
} from "../level/fence-style.js";
import { add, corners, enclose, subtract } from "../level/geometry.js";
import type { Marker } from "../level/markers.js";
import { meansPlayerStart } from "../level/names.js";
import type { Drawing } from "../level/pen.js";
import { merged, type Properties } from "../level/properties.js";
import { changesCells, hasEffect, opened, overlay, type Paint } from "../level/rules.js";
import { quote } from "../problems.js";
import type { WholeObject } from "./external.js";
import type { FlatLayer } from "./layers.js";
import type { Level } from "./level.js";
import { courseOf, drawShape, ellipseBounds, hasExtent, middleOf, outlineOf, rotate } from "./shapes.js";
import { drawTileShapes, sortShapes } from "./tile-shapes.js";
import { flippedDirection, flippedPoint } from "./tilesets.js";

const WHOLE_IMAGE = corners({ x: 0, y: 0, width: 1, height: 1 });

/** An object where it stands on the grid. */
export class PlacedObject {
  /** Its own or else its tile's. */
  private readonly className: string;
  /** Its name and its class. */
  private readonly names: string[];
  /** Its own, over those of its tile, over those of its class. */
  private readonly properties: Properties;
  private readonly ownPaint: Paint;
  private readonly isExempt: boolean;
  /** The object's x and y, in tiles. It turns about this point. */
  private readonly anchor: Point;

  constructor(
    private readonly level: Level,
    private readonly layer: FlatLayer,
    private readonly object: WholeObject,
    private readonly label: string,
  ) {
    const { projection, origin, classes, draft } = level;
    const { x = 0, y = 0, name = "", tile } = object;
    this.className = object.class || object.type || (tile?.className ?? "");
    this.names = [name, this.className];
    this.properties = tile
      ? classes.resolve(undefined, merged(tile.propertiesAs(this.className), object.properties))
      : classes.resolve(this.className, object.properties);
    // Tilesets mark whole sheets as not colliding, so only the object's own word exempts it from its layer.
    this.isExempt = draft.rules.isPassable(tile ? object.properties : this.properties);
    this.ownPaint = overlay(
      this.isExempt ? opened(layer.paint) : layer.paint,
      draft.rules.thingPaint(this.names, this.properties),
    );
    this.anchor = subtract(
      add(projection.mapToTiles({ x, y }), projection.screenToTiles(layer.offset)),
      origin,
    );
  }

  /** Paints its cells and draws its fences. */
  place(): Marker {
    const { object, names, className, properties, label, level, layer } = this;
    const outline = this.outline();
    const { id, name, gid, text, polygon, polyline, ellipse } = object;
    const { rules } = level.draft;
    const changesGrid = this.paint(outline);
    const hasBody = Boolean(gid) || hasExtent(object);
    const isPlayer = !text && !polyline && names.some(meansPlayerStart);
    // A solid "spawn wall" or "spawner" is no spawn point.
    const isSpawn =
      !(hasBody && this.ownPaint.blocked) && rules.isSpawn(names, layer.names, properties, isPlayer);
    const mayLoseWall =
      hasBody && !changesGrid && !isSpawn && !this.isExempt && !rules.understands(className);
    level.classes.expect(properties, mayLoseWall ? className : undefined);
    return {
      id,
      scope: level.name,
      label,
      name,
      className,
      names,
      tags: [className],
      layer,
      properties,
      box: ellipse && !gid ? ellipseBounds(outline) : enclose(outline),
      points: !gid && (polygon ?? polyline) ? outline : undefined,
      centre: gid ? this.onFootprint({ x: 0.5, y: 0.5 }) : this.fromShape(middleOf(object)),
      isSpawn,
      changesGrid,
      cover: this.drawing(),
    };
  }

  /** Gives whether it changes the grid. */
  private paint(outline: Point[]): boolean {
    const { gid = 0, tile, point, text } = this.object;
    const { draft, projection } = this.level;
    const { properties } = this;
    if (gid && !tile) this.warn("has an object whose tile is in no tileset");
    const fence = draft.rules.fenceStyle(this.names, properties, this.layer.fence);
    const toTiles = (pixel: Point): Point => this.onImage(pixel);
    const { solid, fences, paint } = sortShapes(
      { tile, gid, properties, paint: this.ownPaint, fence, toTiles },
      draft.rules,
    );
    const lines = fences.length > 0 ? fences : this.ownFences(outline, fence, paint);
    draft.addFences(lines, this.label);
    const hasSize = outline.some(({ x, y }) => x !== this.anchor.x || y !== this.anchor.y);
    if (paint.blocked && hasSize && lines.length === 0 && !(gid || point || text || hasExtent(this.object))) {
      this.warn(`has a shape with no area, which blocks nothing: ${this.label}`);
    }
    const byShapes = solid.length > 0 && !projection.isometric;
    // Collision shapes say which part of the image blocks; the rest of the paint covers all of it.
    const overall = byShapes || (lines.length > 0 && solid.length === 0) ? opened(paint) : paint;
    if (hasEffect(overall)) draft.cover(overall, this.drawing());
    if (byShapes) draft.cover({ blocked: true }, (pen) => drawTileShapes(pen, solid, toTiles));
    return changesCells(paint) || lines.length > 0;
  }

  /** Along the sides that its properties name or, without any, along the object itself. */
  private ownFences(outline: Point[], style: FenceStyle, { blocked }: Paint): FenceLine[] {
    const { object } = this;
    const { gid = 0 } = object;
    const sides = blocked ? [] : sideLines(enclose(outline), style, (side) => flippedDirection(side, gid));
    const blocks = blocked && (gid !== 0 || hasExtent(object));
    if (sides.length > 0 || !fencesShapes(style, blocks, this.isExempt)) return sides;
    const course = gid ? spineOf(outline) : courseOf(object, (point) => this.fromShape(point), !blocks);
    return course ? [lineOf(course, style)] : [];
  }

  /** In tiles. */
  private outline(): Point[] {
    return this.object.gid
      ? WHOLE_IMAGE.map((corner) => this.onFootprint(corner))
      : outlineOf(this.object).map((point) => this.fromShape(point));
  }

  private drawing(): Drawing {
    if (this.object.gid) return (pen) => pen.polygon(this.outline());
    return (pen) => drawShape(pen, this.object, (point) => this.fromShape(point));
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
    if (!isometric) return this.onPicture({ x, y });
    const { width, height, aligned } = this.picture();
    const depth = (width * tileSize.height) / tileSize.width;
    const foot = { x: (0.5 - aligned.x) * width, y: (1 - aligned.y) * height };
    return this.fromScreen(add(foot, { x: ((x - y) * width) / 2, y: ((x + y - 2) * depth) / 2 }));
  }

  /** Where a pixel of its tile's image is drawn. */
  private onImage(pixel: Point): Point {
    return this.onPicture(flippedPoint(pixel, this.picture().image, this.object.gid ?? 0));
  }

  private onPicture({ x, y }: Point): Point {
    const { width, height, aligned, image } = this.picture();
    const offset = this.object.tile?.tileset.tileoffset ?? { x: 0, y: 0 };
    return this.fromScreen({
      x: (x - aligned.x + offset.x / image.width) * width,
      y: (y - aligned.y + offset.y / image.height) * height,
    });
  }

  /** The size at which a tile object is drawn, that of its image, and the point by which it is placed. */
  private picture(): Size & { image: Size; aligned: Point } {
    const { isometric, tileSize } = this.level.projection;
    const { tile, width, height } = this.object;
    const image = tile?.imageSize ?? tileSize;
    const aligned = alignmentOf(tile?.tileset.objectalignment, isometric);
    return { width: width || image.width, height: height || image.height, image, aligned };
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
