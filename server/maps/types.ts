import type { Point } from "../../shared/space.js";
import type { Grid } from "../grid/grid.js";
import type { Size } from "../grid/rect.js";
import type { Shaping } from "../grid/shaping.js";

/** A position in cells, with the object's name if it comes from Tiled and has one. */
export interface Spawn extends Point {
  name?: string;
}

export interface LoadedMap {
  grid: Grid;
  spawns: Spawn[];
  /** What the file holds that the grid may not show as its author meant. */
  warnings: string[];
  /** The file's tile at the grid's (0,0). Only an infinite Tiled map has another than (0,0). */
  origin: Point;
  /** A Tiled map's tile, in pixels; 1×1 for other formats. */
  tileSize: Size;
}

/** What a symbol stands for. A field left out means open, no penalty, plain ground and no spawn point. */
export interface LegendEntry {
  blocked?: boolean;
  penalty?: number;
  terrain?: string;
  spawn?: boolean;
}

/** Names are matched in any letter case, and add to the built-in ones. */
export interface MapOptions {
  /** Tiled: layers or groups whose tiles and objects all block. */
  collisionLayers?: string[];
  /** Tiled: layers or groups to leave out. */
  ignoreLayers?: string[];
  /** Tiled: properties that block when true. */
  collisionProperties?: string[];
  /** Tiled: properties that block when false. */
  walkableProperties?: string[];
  /** Tiled: properties that hold a penalty. */
  penaltyProperties?: string[];
  /** Tiled: properties that name a kind of terrain. */
  terrainProperties?: string[];
  /** Tiled: names, classes or layers of the objects that are spawn points. */
  spawnNames?: string[];
  /** Other formats: the meaning of a symbol, a value or a `#rrggbb` colour. */
  legend?: Record<string, LegendEntry>;
  /** Passed to `grid.shape`. */
  shaping?: Shaping;
}

export function plainMap(grid: Grid, spawns: Spawn[] = [], warnings: string[] = []): LoadedMap {
  return { grid, spawns, warnings, origin: { x: 0, y: 0 }, tileSize: { width: 1, height: 1 } };
}
