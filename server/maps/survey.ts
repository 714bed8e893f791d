import type { Point } from "../../shared/space.js";
import type { Size } from "../grid/rect.js";
import { regionsOf } from "../grid/regions.js";
import type { LoadedMap, Spawn } from "./types.js";

export interface SurveyedSpawn extends Spawn {
  /** True if it is blocked, off the grid, or outside the largest region. */
  cutOff: boolean;
}

export interface Survey extends Size {
  open: number;
  regions: number;
  /** The number of cells in the largest region. */
  largestRegion: number;
  /** The number of cells of each kind of terrain. */
  terrain: Record<string, number>;
  spawns: SurveyedSpawn[];
  origin: Point;
  tileSize: Size;
  warnings: string[];
}

/** The number of cells under each region label, with the blocked ones under 0, and the largest region's label. */
export function measureRegions({ grid }: LoadedMap): { sizes: Uint32Array; largest: number } {
  const regions = regionsOf(grid);
  const sizes = new Uint32Array(regions.count + 1);
  for (let cell = 0; cell < grid.blocked.length; cell++) sizes[regions.labelAt(cell)]++;
  let largest = 1;
  for (let label = 2; label < sizes.length; label++) if (sizes[label] > sizes[largest]) largest = label;
  return { sizes, largest };
}

export function surveyMap(map: LoadedMap): Survey {
  const { grid, origin, tileSize, warnings } = map;
  const regions = regionsOf(grid);
  const { sizes, largest } = measureRegions(map);
  const kindSizes = new Uint32Array(grid.terrainKinds.length);
  for (let cell = 0; cell < grid.terrain.length; cell++) kindSizes[grid.terrain[cell]]++;
  const kinds = grid.terrainKinds.map((kind, index) => [kind, kindSizes[index]] as const);
  return {
    width: grid.width,
    height: grid.height,
    open: grid.blocked.length - sizes[0],
    regions: regions.count,
    largestRegion: sizes[largest] ?? 0,
    terrain: Object.fromEntries(kinds.filter(([, cells]) => cells > 0)),
    spawns: map.spawns.map((spawn) => ({
      ...spawn,
      cutOff: regions.labelAt(grid.cellAt(spawn.x, spawn.y)) !== largest,
    })),
    origin,
    tileSize,
    warnings,
  };
}
