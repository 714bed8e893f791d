import { checkBoolean, checkInteger, checkNumber } from "../../shared/checks.js";
import { checkMovementClass } from "./terrain/movement-class.js";
import type { WorldOptions, WorldRules } from "./types.js";

export const MOST_UNITS = 1_000_000;
const MOST_HISTORY_MS = 10_000;

function checkKinds(name: string, kinds: readonly string[]): string[] {
  if (Array.isArray(kinds) && kinds.every((kind) => typeof kind === "string")) return [...kinds];
  throw new TypeError(`${name} must be an array of terrain names`);
}

/** A world's options with their defaults, as plain data of its own. */
export function checkRules(options: WorldOptions & Pick<WorldRules, "visibility">): WorldRules {
  const {
    tickMs = 50,
    classes = {},
    maxUnits = 100_000,
    transparent = [],
    opaque = [],
    tileLocked = false,
    historyMs = 0,
  } = options;
  for (const [name, rules] of Object.entries(classes)) checkMovementClass(name, rules);
  return {
    tickMs: checkNumber("tickMs", tickMs, 1, 1000),
    classes: structuredClone(classes),
    maxUnits: checkInteger("maxUnits", maxUnits, 1, MOST_UNITS),
    transparent: checkKinds("transparent", transparent),
    opaque: checkKinds("opaque", opaque),
    tileLocked: checkBoolean("tileLocked", tileLocked),
    historyMs: checkNumber("historyMs", historyMs, 0, MOST_HISTORY_MS),
    ...(options.visibility && { visibility: { ...options.visibility } }),
  };
}
