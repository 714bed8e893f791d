import type { Properties } from "../level/properties.js";
import type { Paint, Rules } from "../level/rules.js";
import type { TiledObject } from "./schema.js";
import { hasExtent } from "./shapes.js";
import type { Tile } from "./tilesets.js";

/** The collision shapes of a tile that do block, and its paint once they are counted. */
export function solidShapes(
  tile: Tile | undefined,
  properties: Properties,
  paint: Paint,
  rules: Rules,
): { shapes: TiledObject[]; paint: Paint } {
  const shapes =
    tile?.shapes.filter((shape) => hasExtent(shape) && !rules.isPassable(shape.properties)) ?? [];
  if (shapes.length === 0) return { shapes, paint };
  if (paint.blocked || !rules.isPassable(properties)) return { shapes, paint: { ...paint, blocked: true } };
  const doubt = `${tile?.label} has a collision shape, but is open because a property says that it does not collide`;
  return { shapes: [], paint: { ...paint, doubt } };
}
