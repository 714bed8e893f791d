import { checkInteger } from "../../shared/checks.js";
import { seededRandom } from "../../shared/random.js";
import { type Directions, MAX_GRID_SIDE } from "../../shared/space.js";
import { Grid } from "../grid/grid.js";
import type { Shaping } from "../grid/shaping.js";
import { buildOnLand } from "./generator/buildings.js";
import { isSolid, KIND_NAMES, Land } from "./generator/land.js";
import { growNature } from "./generator/nature.js";
import { planLand } from "./generator/plan.js";
import { tidyLand } from "./generator/tidy.js";
import { matchTerrainPenalties } from "./terrain-penalties.js";
import { type LoadedMap, plainMap } from "./types.js";

export interface GenerateOptions {
  seed?: number;
  width?: number;
  height?: number;
  /** Overrides parts of the default shaping. */
  shaping?: Shaping;
  directions?: Directions;
}

export const MIN_GENERATED_SIDE = 32;
export const MAX_SEED = 2 ** 32 - 1;
export const DEFAULT_SEED = 2;

const TERRAIN_PENALTIES = { road: 0, grass: 4, swamp: 30 };
const SHAPING: Shaping = { wallPenalty: 8, wallDistance: 1, blur: 1 };

/** The default map: camps and castles joined by roads, among woods, marsh, mountains and a river. */
export function generateMap({
  seed = DEFAULT_SEED,
  width = 300,
  height = 300,
  shaping,
  directions,
}: GenerateOptions = {}): LoadedMap {
  const land = new Land(
    checkInteger("width", width, MIN_GENERATED_SIDE, MAX_GRID_SIDE),
    checkInteger("height", height, MIN_GENERATED_SIDE, MAX_GRID_SIDE),
    seededRandom(checkInteger("seed", seed, 0, MAX_SEED)),
  );
  const plan = planLand(land);
  growNature(land, plan);
  buildOnLand(land, plan);
  tidyLand(land, plan.sites[0]);

  const cells = KIND_NAMES.map((terrain, kind) => ({ terrain, blocked: isSolid(kind) }));
  const grid = Grid.from(width, height, (x, y) => cells[land.kinds[y * width + x]], { directions });
  const camps = plan.sites.filter((site) => site.kind === "camp").map(({ x, y }) => ({ x, y }));
  const map = plainMap(grid, camps);
  const terrainPenalties = { ...TERRAIN_PENALTIES, ...matchTerrainPenalties(map, shaping?.terrainPenalties) };
  grid.shape({ ...SHAPING, ...shaping, terrainPenalties });
  return map;
}
