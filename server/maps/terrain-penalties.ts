import { listNames, quote } from "./problems.js";
import type { LoadedMap } from "./types.js";

/** The penalties under the map's own spelling of each kind. A kind that it lacks adds to its warnings. */
export function matchTerrainPenalties(
  { grid, warnings }: LoadedMap,
  given: Record<string, number> = {},
): Record<string, number> {
  const matched = Object.entries(given).flatMap(([name, penalty]) => {
    const kinds = grid.terrainKinds.filter((kind) => kind.toLowerCase() === name.toLowerCase());
    if (kinds.length === 0) {
      warnings.push(`no cell has the terrain ${quote(name)}; kinds found: ${listNames(grid.terrainKinds)}`);
    }
    return kinds.map((kind) => [kind, penalty]);
  });
  // An exact spelling wins, and an edit may yet bring a kind that the map lacks.
  return { ...Object.fromEntries(matched), ...given };
}
