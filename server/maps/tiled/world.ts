// A Tiled world lists maps with their places in pixels, or finds them by the numbers in their file names.
import { readdir } from "node:fs/promises";
import { dirname, parse } from "node:path";
import { runInNewContext } from "node:vm";
import { z } from "zod";
import type { Point } from "../../../shared/space.js";
import { beside } from "../files.js";
import { Draft } from "../level/draft.js";
import { add } from "../level/geometry.js";
import { chooseLevels, layOut } from "../level/layout.js";
import { parseAs, real } from "../level/parse.js";
import { Rules } from "../level/rules.js";
import { quotePath, withinAsync } from "../problems.js";
import type { LoadedMap, MapRequest } from "../types.js";
import { Classes } from "./classes.js";
import { readDocument } from "./external.js";
import { checkTileCount } from "./layers.js";
import { NO_LEGEND, OpenedMap } from "./read.js";

const entry = z.object({ fileName: z.string(), x: real.default(0), y: real.default(0) });
const pattern = z.object({
  regexp: z.string(),
  multiplierX: real.default(1),
  multiplierY: real.default(1),
  offsetX: real.default(0),
  offsetY: real.default(0),
});
const worldSchema = z.object({ maps: z.array(entry).default([]), patterns: z.array(pattern).default([]) });

type Entry = z.output<typeof entry>;
type Pattern = z.output<typeof pattern>;

/** For all of a world's patterns together. A sound one takes a microsecond for a name; another may take years. */
const MATCHING_MS = 500;
/** Compiling one cannot be interrupted. */
const MAX_PATTERN_LENGTH = 1024;

export async function readWorld(document: unknown, request: MapRequest): Promise<LoadedMap> {
  const { file, options } = request;
  const entries = chooseLevels(await listMaps(document, file), options.level, ({ fileName }) => {
    const { name, base } = parse(fileName);
    return [name, base, fileName];
  });
  const rules = new Rules(options);
  const classes = await Classes.of(request, rules.warnings);
  const maps: OpenedMap[] = [];
  const opened = new Map<string, OpenedMap>();
  let tiles = 0;
  for (const { fileName } of entries) {
    await withinAsync(`map ${quotePath(fileName)}`, async () => {
      const path = beside(file, fileName);
      const map = opened.get(path) ?? new OpenedMap(await readDocument(path, "map"), path, rules, classes);
      opened.set(path, map);
      checkSameTiles(map, maps[0] ?? map);
      maps.push(map);
    });
    tiles = checkTileCount(maps[maps.length - 1].layers, tiles);
  }
  const layers = maps.flatMap((map) => map.layers);
  const parts = maps.map((map, index) => ({
    ...map.bounds,
    ...(options.level === undefined && add(map.bounds, placeInTiles(map, entries[index]))),
    name: entries[index].fileName,
  }));
  const { origin, size, areas } = layOut(parts, rules.warnings);
  const draft = new Draft(size, layers, rules, request);
  for (const [index, { name }] of parts.entries()) {
    await withinAsync(`map ${quotePath(name)}`, () => maps[index].paint(draft, areas[index], name));
  }
  classes.warnOfMissing(rules.warnings);
  if (options.legend) rules.warnings.add(NO_LEGEND);
  return draft.finish(origin, maps[0].projection.tileSize, areas);
}

async function listMaps(document: unknown, file: string): Promise<Entry[]> {
  const { maps, patterns } = parseAs(worldSchema, document);
  if (patterns.length === 0) return maps;
  const listed = new Set(maps.map(({ fileName }) => fileName));
  const unlisted = new Set((await readdir(dirname(file))).sort().filter((name) => !listed.has(name)));
  let present = patterns[0];
  const matchAll = (): Entry[] =>
    patterns.flatMap((pattern) => {
      present = pattern;
      return takeMatches(pattern, unlisted);
    });
  try {
    return maps.concat(runInNewContext("matchAll()", { matchAll }, { timeout: MATCHING_MS }));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const isSlow = code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    const problem = isSlow ? `matching the folder's names takes over ${MATCHING_MS / 1000} s` : message;
    throw new Error(`pattern ${quotePath(present.regexp)}: ${problem}`);
  }
}

/** Removes those that match from `names`. */
function takeMatches(
  { regexp, multiplierX, multiplierY, offsetX, offsetY }: Pattern,
  names: Set<string>,
): Entry[] {
  if (regexp.length > MAX_PATTERN_LENGTH)
    throw new Error(`past the limit of ${MAX_PATTERN_LENGTH} characters`);
  const expression = new RegExp(regexp);
  return [...names].flatMap((fileName) => {
    const [, x, y] = expression.exec(fileName)?.map(Number) ?? [];
    if (!Number.isInteger(x + y)) return [];
    names.delete(fileName);
    return { fileName, x: x * multiplierX + offsetX, y: y * multiplierY + offsetY };
  });
}

function checkSameTiles(map: OpenedMap, first: OpenedMap): void {
  const [own, wanted] = [map, first].map(
    ({ source }) => `${source.orientation}, ${source.tilewidth}×${source.tileheight}`,
  );
  if (own !== wanted) throw new Error(`its tiles (${own}) differ from those of the first map (${wanted})`);
}

/** A world gives the corner of a map's picture, and an isometric map's first tile is at the top of its diamond. */
function placeInTiles({ projection, source }: OpenedMap, { x, y }: Entry): Point {
  const toTop = projection.isometric ? (source.height * source.tilewidth) / 2 : 0;
  return projection.screenToTiles({ x: x + toTop, y });
}
