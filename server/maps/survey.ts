import type { GridLink, Point } from "../../shared/space.js";
import type { Size } from "../grid/rect.js";
import { regionsOf } from "../grid/regions.js";
import type { LoadedMap, Spawn } from "./types.js";

export interface SurveyedSpawn extends Spawn {
  /** True if it is blocked, off the grid, or outside the main region. */
  cutOff: boolean;
}

export interface Survey extends Size {
  open: number;
  /** Those that links or one-way fences join count as one. */
  regions: number;
  /** The number of cells in the largest region. */
  largestRegion: number;
  /** The number of cells of each kind of terrain. */
  terrain: Record<string, number>;
  spawns: SurveyedSpawn[];
  links: GridLink[];
  /** How many sides are fenced, and how many of those one way. */
  fences: number;
  oneWayFences: number;
  objects: number;
  unusedLayers: string[];
  unusedTags: string[];
  origin: Point;
  tileSize: Size;
  warnings: string[];
}

export interface Reach {
  /** 0 if blocked or outside. Regions that an open link or a one-way fence joins, either way, have one label. */
  labelAt(cell: number): number;
  /** The number of cells under each label. */
  sizes: Uint32Array;
  /** The label of the largest region, leaving out any void around the level. */
  main: number;
}

export function measureRegions(map: LoadedMap): Reach {
  const { grid } = map;
  const regions = regionsOf(grid);
  const joined = Int32Array.from({ length: regions.count + 1 }, (_, label) => label);
  const rootOf = (region: number): number => {
    let label = region;
    for (; joined[label] !== label; label = joined[label]) joined[label] = joined[joined[label]];
    return label;
  };
  const labelAt = (cell: number): number => rootOf(regions.labelAt(cell));
  for (const [from, to] of regions.joins()) joined[rootOf(from)] = rootOf(to);
  const sizes = new Uint32Array(joined.length);
  for (let cell = 0; cell < grid.blocked.length; cell++) sizes[labelAt(cell)]++;
  return { labelAt, sizes, main: mainRegion(map, labelAt, sizes) };
}

/** Where a spawn point stands on painted ground, a region that is mostly without tiles is the void outside. */
function mainRegion(
  { grid, spawns, painted = new Uint8Array(0) }: LoadedMap,
  labelAt: Reach["labelAt"],
  sizes: Uint32Array,
): number {
  const paintedSizes = new Uint32Array(sizes.length);
  for (let cell = 0; cell < painted.length; cell++) if (painted[cell]) paintedSizes[labelAt(cell)]++;
  const isPainted = (label: number): boolean => label !== 0 && 2 * paintedSizes[label] > sizes[label];
  const hasVoid = spawns.some(({ x, y }) => isPainted(labelAt(grid.cellAt(x, y))));
  const rank = (label: number): number => (hasVoid && !isPainted(label) ? 0 : sizes[label]);
  let main = 1;
  for (let label = 2; label < sizes.length; label++) if (rank(label) > rank(main)) main = label;
  return main;
}

export function surveyMap(map: LoadedMap): Survey {
  const { grid, origin, tileSize, warnings } = map;
  const { labelAt, sizes, main } = measureRegions(map);
  const fences = grid.fences();
  const kindSizes = new Uint32Array(grid.terrainKinds.length);
  for (let cell = 0; cell < grid.terrain.length; cell++) kindSizes[grid.terrain[cell]]++;
  const kinds = grid.terrainKinds.map((kind, index) => [kind, kindSizes[index]] as const);
  return {
    width: grid.width,
    height: grid.height,
    open: grid.blocked.length - sizes[0],
    regions: sizes.subarray(1).filter(Boolean).length,
    largestRegion: sizes.subarray(1).reduce((most, size) => Math.max(most, size), 0),
    terrain: Object.fromEntries(kinds.filter(([, cells]) => cells > 0)),
    spawns: map.spawns.map((spawn) => ({
      ...spawn,
      cutOff: labelAt(grid.cellAt(spawn.x, spawn.y)) !== main,
    })),
    links: grid.links(),
    fences: fences.length,
    oneWayFences: fences.filter(({ oneWay }) => oneWay).length,
    objects: map.objects.length,
    unusedLayers: map.unused.layers,
    unusedTags: map.unused.tags,
    origin,
    tileSize,
    warnings,
  };
}
