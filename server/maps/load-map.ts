import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { decodeText, parseJson, readBytes } from "./files.js";
import { isMovingAi, readMovingAi } from "./moving-ai.js";
import { checkMapOptions, TILED_OPTIONS } from "./options.js";
import { quote, UNKNOWN_FORMAT, withinAsync } from "./problems.js";
import { matchTerrainPenalties } from "./terrain-penalties.js";
import type { LoadedMap, MapOptions } from "./types.js";

export type { LegendEntry, LoadedMap, MapOptions, Spawn } from "./types.js";

const PNG_SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
const XML_START = /^\s*<(\?xml|!--|!DOCTYPE|map\b|tileset\b)/i;
const JSON_START = /^\s*(\{\s*["}]|\[\s*[["\]])/;

/**
 * Reads a Tiled map (TMX or JSON), a Moving AI map, a PNG mask, a CSV or JSON matrix, or a text grid.
 * A problem is thrown as one line that gives the file, the place and the cause.
 */
export async function loadMap(file: string | URL, options: MapOptions = {}): Promise<LoadedMap> {
  const path = file instanceof URL ? fileURLToPath(file) : file;
  if (typeof path !== "string") throw new TypeError(`file must be a path or a file URL, not ${quote(file)}`);
  checkMapOptions(options);
  const map = await withinAsync(path, () => readAnyFormat(path, options));
  if (!map.grid.blocked.includes(0)) map.warnings.push("every cell is blocked");
  if (options.shaping) {
    const terrainPenalties = matchTerrainPenalties(map, options.shaping.terrainPenalties);
    map.grid.shape({ ...options.shaping, terrainPenalties });
  }
  return map;
}

/** Readers that need a parser are imported on first use, so that importing the library stays quick. */
async function readAnyFormat(file: string, options: MapOptions): Promise<LoadedMap> {
  const bytes = await readBytes(file);
  const ending = extname(file).toLowerCase();
  const withOptionWarnings = (map: LoadedMap): LoadedMap => {
    if (TILED_OPTIONS.some((option) => options[option]?.length)) {
      map.warnings.push("this is not a Tiled map, so the layer, property and spawn names given are not used");
    }
    if (options.legend && !map.grid.blocked.includes(1)) {
      map.warnings.push('nothing blocks: in a legend, a symbol is open unless it is marked "blocked"');
    }
    return map;
  };
  if (PNG_SIGNATURE.equals(bytes.subarray(0, PNG_SIGNATURE.length))) {
    return withOptionWarnings((await import("./png-mask.js")).readPngMask(bytes, options));
  }
  const text = decodeText(bytes);
  if (text.trim() === "") throw new Error("the file is empty");
  if (text.includes("\0") || ending === ".png") throw new Error(UNKNOWN_FORMAT);
  if (isMovingAi(text)) return withOptionWarnings(readMovingAi(text, options));

  const isJson = JSON_START.test(text) || ending === ".json" || ending === ".tmj";
  if (XML_START.test(text) || (ending === ".tmx" && !isJson)) {
    const [{ readTiled }, { parseTmx }] = await Promise.all([
      import("./tiled/read.js"),
      import("./tiled/tmx.js"),
    ]);
    return readTiled(parseTmx(text), file, options);
  }
  if (!isJson) return withOptionWarnings((await import("./plain-grid.js")).readTextGrid(text, options));
  const json = parseJson(text);
  if (Array.isArray(json))
    return withOptionWarnings((await import("./plain-grid.js")).readMatrix(json, options));
  return (await import("./tiled/read.js")).readTiled(json, file, options);
}
