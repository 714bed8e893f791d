import type { Point } from "../../../shared/space.js";
import type { Size } from "../../grid/rect.js";
import { inherited, merged, NO_PROPERTIES, type Properties } from "../level/properties.js";
import { quote } from "../problems.js";
import type { Classes } from "./classes.js";
import type { TiledObject, TiledTileset } from "./schema.js";

/** The top four bits of a global tile id are flags. The fourth turns hexagonal tiles only. */
export const TILE_ID_BITS = 0x0fffffff;
const FLIPPED_ACROSS = 0x80000000;
const FLIPPED_DOWN = 0x40000000;
const FLIPPED_DIAGONALLY = 0x20000000;

export interface Tile {
  /** How to refer to it in a message. */
  label: string;
  className: string;
  /** Its own, over those of its class and its tileset. */
  properties: Properties;
  /** The same, with another class in place of its own. */
  propertiesAs(className: string): Properties;
  /** What was drawn in the collision editor, in the image's pixels. */
  shapes: TiledObject[];
  imageSize: Size;
  tileset: TiledTileset;
}

/** Finds tiles by global id among a map's tilesets, or in a template's one. */
export class Tilesets {
  private readonly sets: TiledTileset[];
  /** By id. A file that the map names many times is indexed once. */
  private readonly described = new Map<TiledTileset["tiles"], Map<number, TiledTileset["tiles"][number]>>();

  constructor(
    tilesets: TiledTileset[],
    private readonly gridSize: Size,
    private readonly classes: Classes,
  ) {
    this.sets = tilesets.toSorted((a, b) => b.firstgid - a.firstgid);
    for (const { tiles } of tilesets)
      if (!this.described.has(tiles))
        this.described.set(tiles, new Map(tiles.map((tile) => [tile.id, tile])));
  }

  /** Undefined if no tileset has it. */
  find(gid: number): Tile | undefined {
    const tileset = this.sets.find(({ firstgid }) => firstgid <= (gid & TILE_ID_BITS));
    if (!tileset) return undefined;
    const id = (gid & TILE_ID_BITS) - tileset.firstgid;
    const tile = this.described.get(tileset.tiles)?.get(id);
    // A collection of images may have gaps in its ids, so a described tile counts wherever it lies.
    if (!tile && id >= (tileset.tilecount ?? Number.POSITIVE_INFINITY)) return undefined;
    const className = tile?.class || tile?.type || "";
    const propertiesAs = (ownerClass: string): Properties =>
      merged(
        inherited(this.classes.resolve(tileset.class, tileset.properties)),
        this.classes.resolve(ownerClass, tileset.tileproperties[id] ?? tile?.properties ?? NO_PROPERTIES),
      );
    return {
      label: `tile ${id} of tileset ${quote(tileset.name)}`,
      className,
      properties: propertiesAs(className),
      propertiesAs,
      shapes: (tile?.objectgroup?.objects ?? []).map((shape) => ({
        ...shape,
        properties: this.classes.resolve(shape.class || shape.type, shape.properties),
      })),
      imageSize: {
        width: tile?.width || tile?.imagewidth || tileset.tilewidth || this.gridSize.width,
        height: tile?.height || tile?.imageheight || tileset.tileheight || this.gridSize.height,
      },
      tileset,
    };
  }

  propertyNames(): string[] {
    return [...new Map(this.sets.map((tileset) => [tileset.tiles, tileset])).values()]
      .flatMap((tileset) => [
        tileset.properties,
        ...tileset.tiles.map((tile) => this.classes.resolve(tile.class || tile.type, tile.properties)),
        ...Object.values(tileset.tileproperties),
      ])
      .flatMap((properties) => [...properties.values()].map(({ name }) => name));
  }
}

/** The size that a tile's image takes up on a tile layer. */
export function flippedSize({ width, height }: Size, gid: number): Size {
  return gid & FLIPPED_DIAGONALLY ? { width: height, height: width } : { width, height };
}

/** Where a pixel of a tile's image lies once flipped, from 0 to 1 along each axis. The diagonal flip is first. */
export function flippedPoint(pixel: Point, imageSize: Size, gid: number): Point {
  const [across, down] = [pixel.x / imageSize.width, pixel.y / imageSize.height];
  const [x, y] = gid & FLIPPED_DIAGONALLY ? [down, across] : [across, down];
  return { x: gid & FLIPPED_ACROSS ? 1 - x : x, y: gid & FLIPPED_DOWN ? 1 - y : y };
}

export function flippedDirection(direction: Point, gid: number): Point {
  const [x, y] = gid & FLIPPED_DIAGONALLY ? [direction.y, direction.x] : [direction.x, direction.y];
  return { x: gid & FLIPPED_ACROSS ? -x : x, y: gid & FLIPPED_DOWN ? -y : y };
}

/** Two flips make a turn. */
export const isMirrored = (gid: number): boolean =>
  [FLIPPED_ACROSS, FLIPPED_DOWN, FLIPPED_DIAGONALLY].filter((flip) => gid & flip).length % 2 === 1;
