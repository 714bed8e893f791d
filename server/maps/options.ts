import { checkBoolean, checkInteger } from "../../shared/checks.js";
import { MAX_PENALTY } from "../../shared/space.js";
import { checkShaping } from "../grid/shaping.js";
import { quote } from "./problems.js";
import type { LegendEntry, MapOptions } from "./types.js";

export const NAME_OPTIONS = [
  "collisionLayers",
  "ignoreLayers",
  "collisionProperties",
  "walkableProperties",
  "penaltyProperties",
  "terrainProperties",
  "collisionNames",
  "spawnNames",
  "linkNames",
  "fenceNames",
] as const;
const OTHER_OPTIONS = ["level", "project", "cellsPerTile", "directions", "legend", "shaping"];

export const MAX_CELLS_PER_TILE = 8;

/** A misspelt option would otherwise give a map with no walls and no word of why. */
export function checkMapOptions(options: MapOptions): void {
  checkFields("options", options, [...NAME_OPTIONS, ...OTHER_OPTIONS]);
  const { level = "", project = "", cellsPerTile = 1, directions = 8 } = options;
  if (typeof level !== "string") throw new TypeError(`level must be a name, not ${quote(level)}`);
  if (typeof project !== "string") throw new TypeError(`project must be a path, not ${quote(project)}`);
  checkInteger("cellsPerTile", cellsPerTile, 1, MAX_CELLS_PER_TILE);
  if (directions !== 4 && directions !== 8)
    throw new RangeError(`directions must be the number 4 or 8, not ${quote(directions)}`);
  for (const option of NAME_OPTIONS) {
    const names = options[option] ?? [];
    if (!Array.isArray(names) || names.some((name) => typeof name !== "string")) {
      throw new TypeError(`${option} must be an array of names, not ${quote(names)}`);
    }
  }
  for (const [symbol, entry] of Object.entries(options.legend ?? {})) {
    checkLegendEntry(`legend[${quote(symbol)}]`, entry);
  }
  if (options.shaping === undefined) return;
  checkFields("shaping", options.shaping, Object.keys(checkShaping({})));
  checkShaping(options.shaping);
}

/** For a file that holds one map. */
export function refuseLevel({ level }: MapOptions): void {
  if (level === undefined) return;
  throw new Error(`there is no level ${quote(level)}: only an LDtk project or a Tiled world has levels`);
}

function checkLegendEntry(name: string, entry: LegendEntry): void {
  checkFields(name, entry, ["blocked", "penalty", "terrain", "spawn"]);
  checkBoolean(`${name}.blocked`, entry.blocked ?? false);
  checkBoolean(`${name}.spawn`, entry.spawn ?? false);
  checkInteger(`${name}.penalty`, entry.penalty ?? 0, 0, MAX_PENALTY);
}

function checkFields(name: string, value: unknown, fields: string[]): void {
  const expected = `${name} must be an object with any of ${fields.join(", ")}`;
  if (typeof value !== "object" || value === null) throw new TypeError(`${expected}, not ${quote(value)}`);
  const unknown = Object.keys(value).find((field) => !fields.includes(field));
  if (unknown !== undefined) throw new TypeError(`${expected}; ${quote(unknown)} is none of them`);
}
