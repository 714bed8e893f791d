import { decodeText, readBytes } from "./files.js";
import { isMovingAi, readMovingAi } from "./moving-ai.js";
import { placed } from "./problems.js";
import type { LoadedMap, MapOptions } from "./types.js";

export type { LegendEntry, LoadedMap, MapOptions, Spawn } from "./types.js";

/** Reads a map file. A problem is thrown as one line that gives the file, the place and the cause. */
export async function loadMap(file: string, options: MapOptions = {}): Promise<LoadedMap> {
  try {
    const text = decodeText(await readBytes(file));
    if (!isMovingAi(text)) throw new Error("unknown format");
    const map = readMovingAi(text, options);
    if (options.shaping) map.grid.shape(options.shaping);
    return map;
  } catch (error) {
    throw placed(file, error);
  }
}
