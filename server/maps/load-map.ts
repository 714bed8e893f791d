import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { Grid } from "../grid/grid.js";
import { decodeText, parseJson, readBytes } from "./files.js";
import { isMovingAi, readMovingAi } from "./moving-ai.js";
import { checkMapOptions, NAME_OPTIONS, refuseLevel } from "./options.js";
import { checkSize, quote, UNKNOWN_FORMAT, within, withinAsync } from "./problems.js";
import { matchTerrainPenalties } from "./terrain-penalties.js";
import type { LoadedMap, MapOptions, MapRequest, NewGrid } from "./types.js";

export type { LegendEntry, LoadedMap, MapObject, MapOptions, Spawn } from "./types.js";

const PNG_SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
const XML_START = /^\s*<(\?xml|!--|!DOCTYPE|map\b|tileset\b)/i;
const JSON_ENDINGS = [".json", ".tmj", ".world", ".ldtk"];
const JSON_START = /^\s*(\{\s*["}]|\[\s*[["\]])/;

/**
 * Reads a Tiled map or world, an LDtk project, a Moving AI map, a PNG mask, a matrix or a text grid.
 * A problem is thrown as one line that gives the file, the place and the cause.
 */
export async function loadMap(file: string | URL, options: MapOptions = {}): Promise<LoadedMap> {
  const path = file instanceof URL ? fileURLToPath(file) : file;
  if (typeof path !== "string") throw new TypeError(`file must be a path or a file URL, not ${quote(file)}`);
  checkMapOptions(options);
  const { directions, cellsPerTile = 1 } = options;
  const newGrid: NewGrid = (tiles, cellAt) => {
    const [width, height] = [tiles.width * cellsPerTile, tiles.height * cellsPerTile];
    within(`with cellsPerTile ${cellsPerTile}`, () => checkSize(width, height));
    const grid = cellAt
      ? Grid.from(width, height, cellAt, { directions })
      : new Grid(width, height, { directions });
    grid.cellsPerTile = cellsPerTile;
    return grid;
  };
  const map = await withinAsync(path, () => readAnyFormat({ file: path, options, cellsPerTile, newGrid }));
  map.grid.mapOrigin = { ...map.origin };
  if (!map.grid.blocked.includes(0)) map.warnings.push("every cell is blocked");
  if (options.shaping) {
    const terrainPenalties = matchTerrainPenalties(map, options.shaping.terrainPenalties);
    map.grid.shape({ ...options.shaping, terrainPenalties });
  }
  return map;
}

/** Readers that need a parser are imported on first use, so that importing the library stays quick. */
async function readAnyFormat(request: MapRequest): Promise<LoadedMap> {
  const { file, options } = request;
  const bytes = await readBytes(file);
  const ending = extname(file).toLowerCase();
  const plain = (map: LoadedMap): LoadedMap => checkPlainOptions(map, options);
  if (PNG_SIGNATURE.equals(bytes.subarray(0, PNG_SIGNATURE.length))) {
    return plain((await import("./png-mask.js")).readPngMask(bytes, request));
  }
  if (bytes.includes(0)) throw new Error(UNKNOWN_FORMAT);
  const text = decodeText(bytes);
  if (text.trim() === "") throw new Error("the file is empty");
  if (ending === ".png") throw new Error(UNKNOWN_FORMAT);
  if (isMovingAi(text)) return plain(readMovingAi(text, request));

  const isJson = JSON_START.test(text) || JSON_ENDINGS.includes(ending);
  const isXml = XML_START.test(text) || (ending === ".tmx" && !isJson);
  if (!isJson && !isXml) return plain((await import("./plain-grid.js")).readTextGrid(text, request));
  const document = isXml ? (await import("./tiled/tmx.js")).parseTmx(text) : parseJson(text);
  if (Array.isArray(document)) return plain((await import("./plain-grid.js")).readMatrix(document, request));
  const { type, defs, layerInstances, maps, patterns } = Object(document);
  if (layerInstances !== undefined) {
    throw new Error(
      "this is one level of an LDtk project; give the .ldtk file, and the level's name as --level",
    );
  }
  if (defs) return (await import("./ldtk/read.js")).readLdtk(document, request);
  if (type === "world" || (maps ?? patterns))
    return (await import("./tiled/world.js")).readWorld(document, request);
  return (await import("./tiled/read.js")).readTiled(document, request);
}

function checkPlainOptions(map: LoadedMap, options: MapOptions): LoadedMap {
  refuseLevel(options);
  if (options.project !== undefined || NAME_OPTIONS.some((option) => options[option]?.length)) {
    map.warnings.push("this is not a Tiled map, so the layer, property and spawn names given are not used");
  }
  if (options.legend && !map.grid.blocked.includes(1)) {
    map.warnings.push('nothing blocks: in a legend, a symbol is open unless it is marked "blocked"');
  }
  return map;
}
