import type { Point } from "../../../shared/space.js";
import type { Draft } from "../level/draft.js";
import type { FenceStyle } from "../level/fence-style.js";
import type { NamedLayer } from "../level/markers.js";
import { NO_PROPERTIES } from "../level/properties.js";
import { NO_PAINT, type Paint, type Rules } from "../level/rules.js";
import type { LdtkLayer, Project } from "./schema.js";
import type { Values } from "./values.js";

/** What painting any layer of a project needs. */
export interface Painting {
  project: Project;
  draft: Draft;
  values: Values;
  /** In pixels. A tile is a square of the finest layer. */
  tileSide: number;
}

/** A layer where it lies in the world. */
export interface PlacedLayer extends Painting {
  source: LdtkLayer;
  named: NamedLayer;
  paint: Paint;
  fence: FenceStyle;
  /** Its top-left corner, in tiles. */
  corner: Point;
  /** The side of one of its squares, in tiles. */
  side: number;
}

export const namedLayer = ({ __identifier: name }: LdtkLayer): NamedLayer => ({
  name,
  path: name,
  names: [name],
});

/** What a layer's name does to its tiles and entities. Tiles made by rules only picture an IntGrid's values. */
export function layerPaint({ __identifier: name, __type: type }: LdtkLayer, rules: Rules): Paint {
  if (type === "IntGrid") return NO_PAINT;
  if (rules.lists("collisionLayers", [name])) return { blocked: true };
  return type === "AutoLayer" ? NO_PAINT : rules.layerPaint(name, [name]);
}

export function placeLayer(painting: Painting, source: LdtkLayer, levelCorner: Point): PlacedLayer {
  const { draft, tileSide } = painting;
  return {
    ...painting,
    source,
    named: namedLayer(source),
    paint: layerPaint(source, draft.rules),
    fence: draft.rules.fenceStyle([source.__identifier], NO_PROPERTIES),
    corner: {
      x: levelCorner.x + source.__pxTotalOffsetX / tileSide,
      y: levelCorner.y + source.__pxTotalOffsetY / tileSide,
    },
    side: source.__gridSize / tileSide,
  };
}
