// The flags that say how to read a map, shared by every command that takes one.
import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { type Directions, MAX_GRID_SIDE, MAX_PENALTY } from "../../shared/space.js";
import type { Size } from "../grid/rect.js";
import { MAX_SHAPING_RADIUS, type Shaping } from "../grid/shaping.js";
import { DEFAULT_SEED, generateMap, MAX_SEED, MIN_GENERATED_SIDE } from "../maps/generate.js";
import { loadMap } from "../maps/load-map.js";
import { MAX_CELLS_PER_TILE } from "../maps/options.js";
import type { DrawnRoute } from "../maps/picture.js";
import type { LegendEntry, LoadedMap, MapOptions } from "../maps/types.js";
import { wholeNumber } from "./flags.js";

/** As typed, so that they can be passed on to another process unchanged. */
export interface MapFlags {
  collisionLayer?: string[];
  ignoreLayer?: string[];
  collisionProperty?: string[];
  walkableProperty?: string[];
  penaltyProperty?: string[];
  terrainProperty?: string[];
  collisionName?: string[];
  spawnName?: string[];
  linkName?: string[];
  fenceName?: string[];
  level?: string;
  project?: string;
  cellsPerTile?: number;
  directions?: Directions;
  legend?: string[];
  terrainPenalty?: string[];
  wallPenalty?: number;
  wallDistance?: number;
  blur?: number;
  mapSeed?: number;
  mapSize?: string;
}

/** Stands for the generated map wherever a map file is expected. */
const DEFAULT_MAP = "default";

const parsePenalty = wholeNumber(0, MAX_PENALTY);
const parseRadius = wholeNumber(0, MAX_SHAPING_RADIUS);

function repeatable(flags: string, description: string, check?: (text: string) => unknown): Option {
  return new Option(flags, description).argParser((text, earlier: string[] = []) => {
    check?.(text);
    return [...earlier, text];
  });
}

function mapOptions(): Option[] {
  const groups = {
    "Tiled and LDtk (all but --level and --project may be repeated):": [
      new Option("--level <name>", "one level of a world (default: all, joined)"),
      new Option("--project <file>", "the Tiled project that defines the classes (default: the nearest)"),
      repeatable("--collision-layer <name>", "a layer whose tiles and objects all block"),
      repeatable("--ignore-layer <name>", "a layer to leave out"),
      repeatable("--collision-property <name>", "a property that blocks when true"),
      repeatable("--walkable-property <name>", "a property that blocks when false"),
      repeatable("--penalty-property <name>", "a property that holds a penalty"),
      repeatable("--terrain-property <name>", "a property that names a kind of terrain"),
      repeatable("--collision-name <name>", "the name or class of objects that block"),
      repeatable("--spawn-name <name>", "the name, class or layer of spawn objects"),
      repeatable("--link-name <name>", "the name, class, layer or property of objects that make links"),
      repeatable("--fence-name <name>", "the name, class or layer of lines and thin shapes that are fences"),
    ],
    "Plain grids and LDtk values:": [
      repeatable("--legend <symbol=meaning,...>", 'such as "T=blocked,~=swamp+40,S=spawn"', parseLegend),
    ],
    "Any map:": [
      new Option("--directions <4|8>", "4 forbids diagonal steps (default: 8)").argParser(parseDirections),
      new Option("--cells-per-tile <n>", "cut each tile of a file into n×n cells (default: 1)").argParser(
        wholeNumber(1, MAX_CELLS_PER_TILE),
      ),
    ],
    "Terrain shaping (penalties are tenths of a step):": [
      repeatable("--terrain-penalty <kind=n,...>", 'such as "grass=4,swamp=30"', parseTerrainPenalties),
      new Option("--wall-penalty <n>", "an extra penalty near obstacles").argParser(parsePenalty),
      new Option("--wall-distance <cells>", "how near that is (default: 1)").argParser(parseRadius),
      new Option("--blur <radius>", "a box blur of the penalties").argParser(parseRadius),
    ],
    "The default map:": [
      new Option("--map-seed <n>", `which map to generate (default: ${DEFAULT_SEED})`).argParser(
        wholeNumber(0, MAX_SEED),
      ),
      new Option("--map-size <WxH>", "its size (default: 300x300)").argParser(
        (text) => parseSize(text) && text,
      ),
    ],
  };
  return Object.entries(groups).flatMap(([heading, options]) =>
    options.map((option) => option.helpGroup(heading)),
  );
}

export function addMapOptions(command: Command): Command {
  for (const option of mapOptions()) command.addOption(option);
  return command;
}

/** The arguments that give another gridmarch command the same map flags. */
export function mapArguments(flags: MapFlags): string[] {
  return mapOptions().flatMap((option) =>
    [flags[option.attributeName() as keyof MapFlags] ?? []].flat().map((value) => `${option.long}=${value}`),
  );
}

/** Loads the file, or generates the default map, and prints any warnings on standard error. */
export async function openMap(file: string | undefined, flags: MapFlags): Promise<LoadedMap> {
  const name = file ?? DEFAULT_MAP;
  const map = await loadOrGenerate(name, flags);
  for (const warning of map.warnings) process.stderr.write(`gridmarch: warning: ${name}: ${warning}\n`);
  return map;
}

async function loadOrGenerate(file: string, flags: MapFlags): Promise<LoadedMap> {
  const { shaping, directions, ...reading } = toMapOptions(flags);
  if (file === DEFAULT_MAP) {
    if (Object.values(reading).some(Boolean))
      throw new Error("level, layer, property, legend and tile flags need a map file");
    return generateMap({
      seed: flags.mapSeed,
      ...(flags.mapSize && parseSize(flags.mapSize)),
      shaping,
      directions,
    });
  }
  if ((flags.mapSeed ?? flags.mapSize) !== undefined) {
    throw new Error("--map-seed and --map-size are for the default map, not for a file");
  }
  if (flags.wallDistance !== undefined && flags.wallPenalty === undefined) {
    throw new Error("--wall-distance needs --wall-penalty, which is 0 for a map file");
  }
  return loadMap(file, { ...reading, shaping, directions });
}

/** Otherwise `--png level.tmj`, with the picture's name forgotten, would overwrite the level. */
export function parsePngFile(file: string): string {
  if (/\.png$/i.test(file)) return file;
  throw new InvalidArgumentError("Expected a name that ends in .png.");
}

export async function drawMap(
  mapFile: string,
  pngFile: string,
  map: LoadedMap,
  route?: DrawnRoute,
): Promise<void> {
  if (resolve(mapFile) === resolve(pngFile))
    throw new Error(`--png ${pngFile} would overwrite the map itself`);
  const { savePicture } = await import("../maps/picture.js");
  await savePicture(pngFile, map, route);
}

function toMapOptions(flags: MapFlags): MapOptions {
  const { wallPenalty, wallDistance, blur } = flags;
  const terrainPenalties =
    flags.terrainPenalty && Object.fromEntries(flags.terrainPenalty.flatMap(parseTerrainPenalties));
  const given = Object.entries({ terrainPenalties, wallPenalty, wallDistance, blur }).filter(
    ([, value]) => value !== undefined,
  );
  return {
    collisionLayers: flags.collisionLayer,
    ignoreLayers: flags.ignoreLayer,
    collisionProperties: flags.collisionProperty,
    walkableProperties: flags.walkableProperty,
    penaltyProperties: flags.penaltyProperty,
    terrainProperties: flags.terrainProperty,
    collisionNames: flags.collisionName,
    spawnNames: flags.spawnName,
    linkNames: flags.linkName,
    fenceNames: flags.fenceName,
    level: flags.level,
    project: flags.project,
    cellsPerTile: flags.cellsPerTile,
    directions: flags.directions,
    legend: flags.legend && Object.fromEntries(flags.legend.flatMap(parseLegend)),
    shaping: given.length > 0 ? (Object.fromEntries(given) as Shaping) : undefined,
  };
}

/**
 * Splits `a=b,c=d`, which PowerShell passes on as `a=b c=d`.
 * A key's first character may be anything, so that "," and "=" can be symbols.
 */
function parsePairs(text: string, example: string): [string, string][] {
  const matches = [...text.matchAll(/(.[^=,]*)=([^=,]+)(?:,|$| (?=\S+=))/guy)];
  if (matches.length === 0 || matches.map(([whole]) => whole).join("") !== text) {
    throw new InvalidArgumentError(`Expected pairs such as ${example}.`);
  }
  return matches.map(([, key, value]) => [key.trim() || key, value.trim()]);
}

function parseTerrainPenalties(text: string): [string, number][] {
  return parsePairs(text, "grass=4,swamp=30").map(([kind, penalty]) => [kind, parsePenalty(penalty)]);
}

function parseLegend(text: string): [string, LegendEntry][] {
  return parsePairs(text, "T=blocked,~=swamp+40,S=spawn").map(([symbol, meaning]) => {
    const entry: LegendEntry = {};
    for (const word of meaning.split("+").map((part) => part.trim())) {
      const keyword = word.toLowerCase();
      if (keyword === "open" || keyword === "blocked") entry.blocked = keyword === "blocked";
      else if (keyword === "wall") entry.blocked = true;
      else if (keyword === "spawn") entry.spawn = true;
      else if (/^\p{L}/u.test(word)) entry.terrain = word;
      else entry.penalty = parsePenalty(word);
    }
    return [symbol, entry];
  });
}

function parseDirections(text: string): Directions {
  const directions = Number(text);
  if (directions === 4 || directions === 8) return directions;
  throw new InvalidArgumentError("Expected 4 or 8.");
}

function parseSize(text: string): Size {
  const [width, height = width, extra] = text
    .split(/\s*[x×,]\s*|(?<=\d) (?=\d)/i)
    .map(wholeNumber(MIN_GENERATED_SIDE, MAX_GRID_SIDE));
  if (extra !== undefined) throw new InvalidArgumentError("Expected a size such as 300x200.");
  return { width, height };
}
