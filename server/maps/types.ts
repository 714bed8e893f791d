import type { Directions, Point, Rect } from "../../shared/space.js";
import type { CellValue, Grid } from "../grid/grid.js";
import type { Size } from "../grid/rect.js";
import type { Shaping } from "../grid/shaping.js";

/** A spawn point: a position in cells, with the name of its Tiled object or LDtk entity. */
export interface Spawn extends Point {
  name?: string;
}

/** A Tiled object or an LDtk entity, in cells. `x` and `y` are the top left of its bounding box. */
export interface MapObject extends Rect {
  /** An LDtk entity has its identifier as both its name and its class. */
  name: string;
  class: string;
  /** The name of its layer. */
  layer: string;
  /** The corners of a polyline or a polygon, as positions on the grid. */
  points?: Point[];
  /** Its properties as plain data, including those that it inherits. */
  properties: Record<string, unknown>;
  /** Its Tiled id or LDtk iid, if a property refers to it. */
  id?: number | string;
}

/** What a file holds that did nothing to the grid. */
export interface Unused {
  layers: string[];
  /** Tiled's classes, and LDtk's tags and entities. */
  tags: string[];
}

export interface LoadedMap {
  grid: Grid;
  spawns: Spawn[];
  /** Empty for a format other than Tiled's or LDtk's. */
  objects: MapObject[];
  /** Sentences about whatever the grid may not show as the file's author meant. */
  warnings: string[];
  /**
   * The file's cell that lies at the grid's top left corner. It is (0, 0), except in a world or an infinite
   * Tiled map.
   */
  origin: Point;
  /** The size of a cell in the pixels of a Tiled or LDtk file. For other formats, a symbol counts as one pixel. */
  tileSize: Size;
  /** @internal */
  unused: Unused;
  /** @internal Not 0 for each cell that has a tile. Only for a Tiled or LDtk file with spawn points. */
  painted?: Uint8Array;
}

/** What a symbol stands for. A field left out means open, no penalty, plain ground and no spawn point. */
export interface LegendEntry {
  blocked?: boolean;
  penalty?: number;
  terrain?: string;
  spawn?: boolean;
}

/** The lists of names apply to Tiled and LDtk files. They match in any letter case, and add to the built-in names. */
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
  /** Names, classes or layers of the objects, tiles and entities that are spawn points. */
  spawnNames?: string[];
  /** Names, classes, layers or properties of the objects and entities whose references make links. */
  linkNames?: string[];
  /** Names, classes or layers of the lines and thin shapes that are fences, even where they would block. */
  fenceNames?: string[];
  /** The path of the Tiled project that defines the classes. By default, the nearest in or above the map's folder. */
  project?: string;
  /** Cuts each tile into this many cells a side, from 1 (the default) to 8. */
  cellsPerTile?: number;
  /** One level or world of an LDtk project, or one map of a Tiled world. By default all are joined. */
  level?: string;
  /** With 4, no step is diagonal. Default 8. */
  directions?: Directions;
  /** The meaning of a symbol, a `#rrggbb` colour, or an LDtk value or entity. */
  legend?: Record<string, LegendEntry>;
  /** Passed to `grid.shape`. */
  shaping?: Shaping;
}

/** `size` is in tiles, and `cellAt` is asked for each cell. */
export type NewGrid = (size: Size, cellAt?: (x: number, y: number) => CellValue) => Grid;

/** What a reader is given beside the file's content. */
export interface MapRequest {
  file: string;
  options: MapOptions;
  cellsPerTile: number;
  /** No reader imports `Grid`: in a CommonJS host, `import()` would load a second copy of the class. */
  newGrid: NewGrid;
}

export function plainMap(grid: Grid, spawns: Spawn[] = [], warnings: string[] = []): LoadedMap {
  const side = 1 / grid.cellsPerTile;
  return {
    grid,
    spawns,
    objects: [],
    warnings,
    origin: { x: 0, y: 0 },
    tileSize: { width: side, height: side },
    unused: { layers: [], tags: [] },
  };
}
