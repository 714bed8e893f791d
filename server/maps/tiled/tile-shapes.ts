// What was drawn on a tile in Tiled's collision editor: shapes that block, and shapes that are fences.
import { type FenceLine, type FenceStyle, fencesShapes, lineOf } from "../level/fence-style.js";
import { add } from "../level/geometry.js";
import type { Pen } from "../level/pen.js";
import type { Properties } from "../level/properties.js";
import type { Paint, Rules } from "../level/rules.js";
import type { TiledObject } from "./schema.js";
import { courseOf, drawShape, hasExtent, rotate, type Transform } from "./shapes.js";
import { flippedDirection, isMirrored, type Tile } from "./tilesets.js";

/** A tile, on a layer or as an object, with what its owner says of it. */
export interface PlacedTile {
  tile: Tile | undefined;
  gid: number;
  properties: Properties;
  paint: Paint;
  fence: FenceStyle;
  /** From the pixels of its image, before any flip. */
  toTiles: Transform;
}

export interface TileShapes {
  solid: TiledObject[];
  fences: FenceLine[];
  /** The tile's, once the shapes are counted. */
  paint: Paint;
}

export function sortShapes(placed: PlacedTile, rules: Rules): TileShapes {
  const { tile, gid, properties, paint } = placed;
  const solid: TiledObject[] = [];
  const fences: FenceLine[] = [];
  if (!tile || tile.shapes.length === 0) return { solid, fences, paint };
  const isTilePassable = !paint.blocked && rules.isPassable(properties);
  for (const shape of tile.shapes) {
    const isPassable = rules.isPassable(shape.properties);
    const isSolid = hasExtent(shape) && !isPassable;
    const style = rules.fenceStyle(
      [shape.name ?? "", shape.class || shape.type || ""],
      shape.properties,
      placed.fence,
    );
    const blocks = paint.blocked || (isSolid && !isTilePassable);
    // A tile that is said not to collide may still have a shape that is a fence by its own name.
    const isFence = fencesShapes(
      style,
      blocks,
      isPassable || (isTilePassable && Boolean(placed.fence.madeBy)),
    );
    const course = isFence && courseOf(shape, onImage(shape, placed.toTiles), !blocks);
    // A mirror swaps the hands of a line, by which a one-way fence is crossed.
    if (course && isMirrored(gid)) course.reverse();
    if (course) fences.push(lineOf(course, style, (direction) => flippedDirection(direction, gid)));
    else if (isSolid) solid.push(shape);
  }
  if (solid.length === 0)
    return { solid, fences, paint: fences.length > 0 ? { ...paint, blocked: false } : paint };
  if (!isTilePassable) return { solid, fences, paint: { ...paint, blocked: true } };
  const doubt = `${tile.label} has a collision shape, but is open because a property says that it does not collide`;
  return { solid: [], fences, paint: { ...paint, doubt } };
}

export function drawTileShapes(pen: Pen, shapes: TiledObject[], toTiles: Transform): void {
  for (const shape of shapes) drawShape(pen, shape, onImage(shape, toTiles));
}

function onImage({ x = 0, y = 0, rotation }: TiledObject, toTiles: Transform): Transform {
  return (point) => toTiles(add({ x, y }, rotate(point, rotation)));
}
