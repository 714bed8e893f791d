import type { GridLink, Point } from "../../shared/space.js";
import type { Size } from "../grid/rect.js";
import { regionsOf } from "../grid/regions.js";
import type { LoadedMap, Spawn } from "./types.js";

export interface SurveyedSpawn extends Spawn {
  /** True if it is blocked, off the grid, or outside the largest region. */
  cutOff: boolean;
}

export interface Survey extends Size {
  open: number;
  /** Those that links join count as one. */
  regions: number;
  /** The number of cells in the largest region. */
  largestRegion: number;
  /** The number of cells of each kind of terrain. */
  terrain: Record<string, number>;
  spawns: SurveyedSpawn[];
  links: GridLink[];
  origin: Point;
  tileSize: Size;
  warnings: string[];
}

export interface Reach {
  /** 0 if blocked or outside. Regions that an open link joins, either way, have one label. */
  labelAt(cell: number): number;
  /** The number of cells under each label. */
  sizes: Uint32Array;
  largest: number;
}

export function measureRegions({ grid }: LoadedMap): Reach {
  const regions = regionsOf(grid);
  const joined = Int32Array.from({ length: regions.count + 1 }, (_, label) => label);
  const rootOf = (region: number): number => {
    let label = region;
    for (; joined[label] !== label; label = joined[label]) joined[label] = joined[joined[label]];
    return label;
  };
  const labelAt = (cell: number): number => rootOf(regions.labelAt(cell));
  for (const link of grid.links()) {
    const [from, to] = [link.from, link.to].map(({ x, y }) => labelAt(grid.cellAt(x, y)));
    if (from !== 0 && to !== 0) joined[from] = to;
  }
  const sizes = new Uint32Array(joined.length);
  for (let cell = 0; cell < grid.blocked.length; cell++) sizes[labelAt(cell)]++;
  let largest = 1;
  for (let label = 2; label < sizes.length; label++) if (sizes[label] > sizes[largest]) largest = label;
  return { labelAt, sizes, largest };
}

export function surveyMap(map: LoadedMap): Survey {
  const { grid, origin, tileSize, warnings } = map;
  const { labelAt, sizes, largest } = measureRegions(map);
  const kindSizes = new Uint32Array(grid.terrainKinds.length);
  for (let cell = 0; cell < grid.terrain.length; cell++) kindSizes[grid.terrain[cell]]++;
  const kinds = grid.terrainKinds.map((kind, index) => [kind, kindSizes[index]] as const);
  return {
    width: grid.width,
    height: grid.height,
    open: grid.blocked.length - sizes[0],
    regions: sizes.subarray(1).filter(Boolean).length,
    largestRegion: sizes[largest] ?? 0,
    terrain: Object.fromEntries(kinds.filter(([, cells]) => cells > 0)),
    spawns: map.spawns.map((spawn) => ({
      ...spawn,
      cutOff: labelAt(grid.cellAt(spawn.x, spawn.y)) !== largest,
    })),
    links: grid.links(),
    origin,
    tileSize,
    warnings,
  };
}
