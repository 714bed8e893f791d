import type { Directions, Point } from "../../shared/space.js";
import type { CellValue, Grid } from "../grid/grid.js";
import type { Size } from "../grid/rect.js";
import type { Shaping } from "../grid/shaping.js";

/** A position in cells, with the name of its Tiled object or LDtk entity. */
export interface Spawn extends Point {
  name?: string;
}

export interface LoadedMap {
  grid: Grid;
  spawns: Spawn[];
  /** What the file holds that the grid may not show as its author meant. */
  warnings: string[];
  /** The file's tile at the grid's (0,0). Only a world or an infinite Tiled map has another than (0,0). */
  origin: Point;
  /** A cell in the pixels of a Tiled or LDtk file; 1×1 for other formats. */
  tileSize: Size;
}

/** What a symbol stands for. A field left out means open, no penalty, plain ground and no spawn point. */
export interface LegendEntry {
  blocked?: boolean;
  penalty?: number;
  terrain?: string;
  spawn?: boolean;
}

/** Names are for Tiled and LDtk. They are matched in any letter case, and add to the built-in ones. */
export interface MapOptions {
  /** Layers or groups whose tiles and objects all block. */
  collisionLayers?: string[];
  /** Layers or groups to leave out. */
  ignoreLayers?: string[];
  /** Properties that block when true. */
  collisionProperties?: string[];
  /** Properties that block when false. */
  walkableProperties?: string[];
  /** Properties that hold a penalty. */
  penaltyProperties?: string[];
  /** Properties that name a kind of terrain. */
  terrainProperties?: string[];
  /** Names or classes of the objects, tiles and entities that block. */
  collisionNames?: string[];
  /** Names, classes or layers of those that are spawn points. */
  spawnNames?: string[];
  /** Names, classes, layers or properties of those whose references make links. */
  linkNames?: string[];
  /** One level or world of an LDtk project, or one map of a Tiled world. By default all are joined. */
  level?: string;
  /** With 4, no step is diagonal. Default 8. */
  directions?: Directions;
  /** The meaning of a symbol, a `#rrggbb` colour, or an LDtk value or entity. */
  legend?: Record<string, LegendEntry>;
  /** Passed to `grid.shape`. */
  shaping?: Shaping;
}

export type NewGrid = (size: Size, cellAt?: (x: number, y: number) => CellValue) => Grid;

/** What a reader is given beside the file's content. */
export interface MapRequest {
  file: string;
  options: MapOptions;
  /** No reader imports `Grid`: in a CommonJS host, `import()` would load a second copy of the class. */
  newGrid: NewGrid;
}

export function plainMap(grid: Grid, spawns: Spawn[] = [], warnings: string[] = []): LoadedMap {
  return { grid, spawns, warnings, origin: { x: 0, y: 0 }, tileSize: { width: 1, height: 1 } };
}
