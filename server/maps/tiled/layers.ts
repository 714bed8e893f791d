import type { Point, Rect } from "../../../shared/space.js";
import type { FenceStyle } from "../level/fence-style.js";
import { add, enclose } from "../level/geometry.js";
import type { NamedLayer } from "../level/markers.js";
import type { Properties } from "../level/properties.js";
import { NO_PAINT, type Paint, type Rules } from "../level/rules.js";
import { checkSize, quote, within } from "../problems.js";
import type { Classes } from "./classes.js";
import type { TiledChunk, TiledLayer, TiledMap } from "./schema.js";

/** A layer with all that it inherits from its groups. */
export interface FlatLayer extends NamedLayer {
  source: TiledLayer;
  /** In screen pixels. */
  offset: Point;
  /** Its own, with those of its class. */
  properties: Properties;
  paint: Paint;
  fence: FenceStyle;
  ignored: boolean;
  /** A finite tile layer is one chunk. */
  chunks: TiledChunk[];
}

/** Every layer and group, from the bottom up. */
export function flattenLayers(
  map: TiledMap,
  rules: Rules,
  classes: Classes,
  layers = map.layers,
  group?: FlatLayer,
): FlatLayer[] {
  return layers.flatMap((source) => {
    const path = group ? `${group.path}/${source.name}` : source.name;
    const layer = within(`layer ${quote(path)}`, (): FlatLayer => {
      const names = [...(group?.names ?? []), source.name, path, source.class].filter(Boolean);
      const ignored = rules.lists("ignoreLayers", names);
      const properties = classes.resolve(source.class, source.properties);
      const own = ignored
        ? NO_PAINT
        : rules.layerPaint(path, [source.name, source.class], properties, group?.paint);
      const paint = rules.lists("collisionLayers", names) ? { ...own, blocked: true } : own;
      const offset = add(group?.offset ?? { x: 0, y: 0 }, { x: source.offsetx, y: source.offsety });
      const fence = rules.fenceStyle([source.name, path, source.class], properties, group?.fence);
      const chunks = chunksOf(source, map);
      return { source, name: source.name, path, names, offset, properties, paint, fence, ignored, chunks };
    });
    return [layer, ...flattenLayers(map, rules, classes, source.layers ?? [], layer)];
  });
}

function chunksOf({ type, chunks, data, ...layer }: TiledLayer, map: TiledMap): TiledChunk[] {
  const { width = map.width, height = map.height } = layer;
  // Tiled writes an empty layer of an infinite map with no chunks at all.
  const isEmpty =
    data === undefined || (map.infinite && (typeof data === "string" ? data.trim() : data).length === 0);
  if (type === "tilelayer" && isEmpty && !chunks && !map.infinite) {
    throw new Error("the tile data is missing");
  }
  const pieces = chunks ?? (isEmpty ? [] : [{ x: 0, y: 0, width, height, data }]);
  for (const piece of pieces) checkSize(piece.width, piece.height);
  return pieces;
}

/** Sixteen layers of the largest map. It bounds the time that a small, highly compressed file can take. */
const MAX_TILES = 2 ** 28;

/** Gives the count, with those of a world's earlier maps. */
export function checkTileCount(layers: FlatLayer[], earlier = 0): number {
  const tiles = layers
    .flatMap((layer) => layer.chunks)
    .reduce((sum, { width, height }) => sum + width * height, earlier);
  if (tiles > MAX_TILES) throw new Error(`the layers hold ${tiles} tiles, past the limit of ${MAX_TILES}`);
  return tiles;
}

/** The tiles that the grid covers: a finite map's own, or the bounding box of an infinite map's chunks. */
export function boundsOf(map: TiledMap, layers: FlatLayer[]): Rect {
  const chunks = layers.flatMap((layer) => layer.chunks);
  if (!map.infinite || chunks.length === 0) {
    checkSize(map.width, map.height);
    return { x: 0, y: 0, width: map.width, height: map.height };
  }
  const bounds = enclose(chunks);
  within("the bounding box of the chunks", () => checkSize(bounds.width, bounds.height));
  return bounds;
}
