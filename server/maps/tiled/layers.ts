import type { Point, Rect } from "../../../shared/space.js";
import { checkSize, quote, within } from "../problems.js";
import { overlay, type Paint, type Rules } from "./rules.js";
import type { TiledChunk, TiledLayer, TiledMap } from "./schema.js";
import { add } from "./shapes.js";

/** A layer with all that it inherits from its groups. */
export interface FlatLayer {
  source: TiledLayer;
  /** Such as "Town/Walls". */
  path: string;
  /** Whatever an option may call it: its name, path and class, and those of its groups. */
  names: string[];
  /** In screen pixels. */
  offset: Point;
  paint: Paint;
  ignored: boolean;
  /** A finite tile layer is one chunk. */
  chunks: TiledChunk[];
}

/** Sixteen layers of the largest map. It bounds the time that a small, highly compressed file can take. */
const MAX_TILES = 2 ** 28;

/** Every layer and group, from the bottom up. */
export function flattenLayers(
  map: TiledMap,
  rules: Rules,
  layers = map.layers,
  group?: FlatLayer,
): FlatLayer[] {
  return layers.flatMap((source) => {
    const path = group ? `${group.path}/${source.name}` : source.name;
    const layer = within(`layer ${quote(path)}`, (): FlatLayer => {
      const names = [...(group?.names ?? []), source.name, path, source.class].filter(Boolean);
      const ignored = rules.isIgnoredLayer(names);
      const byName = { blocked: rules.isCollisionLayer(names) };
      const paint = ignored
        ? byName
        : [group?.paint ?? byName, byName, rules.paintOf(source.properties)].reduce(overlay);
      const offset = add(group?.offset ?? { x: 0, y: 0 }, { x: source.offsetx, y: source.offsety });
      return { source, path, names, offset, paint, ignored, chunks: chunksOf(source, map) };
    });
    return [layer, ...flattenLayers(map, rules, source.layers ?? [], layer)];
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

/** The tiles that the grid covers: a finite map's own, or the bounding box of an infinite map's chunks. */
export function boundsOf(map: TiledMap, layers: FlatLayer[]): Rect {
  const chunks = layers.flatMap((layer) => layer.chunks);
  const tiles = chunks.reduce((sum, { width, height }) => sum + width * height, 0);
  if (tiles > MAX_TILES) throw new Error(`the layers hold ${tiles} tiles, past the limit of ${MAX_TILES}`);
  if (!map.infinite || chunks.length === 0) {
    checkSize(map.width, map.height);
    return { x: 0, y: 0, width: map.width, height: map.height };
  }
  const bounds = chunks.reduce<Rect>(enclose, chunks[0]);
  within("the bounding box of the chunks", () => checkSize(bounds.width, bounds.height));
  return bounds;
}

function enclose(a: Rect, b: Rect): Rect {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}
