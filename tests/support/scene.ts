import { Grid, type GridOptions, type SpawnOptions, type WorldOptions } from "../../server/index.js";
import { apart, TICKS_PER_SECOND, WatchedWorld } from "./watched-world.js";

/**
 * A watched world from its picture. `#` is a wall, `~` is blocked water, and any letter is a unit with the
 * options given for it, or else a mark. `at` gives each letter's cell centres, and `ids` its units.
 */
export function scene(
  picture: string,
  kinds: Record<string, Partial<SpawnOptions>> = {},
  options: WorldOptions & GridOptions = {},
) {
  const rows = picture.trim().split(/\s*[\n/]\s*/);
  const cells = rows.map((row) =>
    [...row].map((symbol) => (symbol === "~" ? { blocked: true, terrain: "water" } : symbol === "#")),
  );
  const watched = new WatchedWorld(Grid.fromArray(cells, { directions: options.directions }), options);
  const at: Record<string, { x: number; y: number }[]> = {};
  const ids: Record<string, number[]> = {};
  for (const [y, row] of rows.entries()) {
    for (const [x, symbol] of [...row].entries()) {
      if (!/\w/.test(symbol)) continue;
      at[symbol] = [...(at[symbol] ?? []), { x: x + 0.5, y: y + 0.5 }];
      if (kinds[symbol])
        ids[symbol] = [...(ids[symbol] ?? []), watched.spawn({ x: x + 0.5, y: y + 0.5, ...kinds[symbol] })];
    }
  }
  return { watched, world: watched.world, grid: watched.grid, at, ids };
}

export function openWorld(width: number, height: number, options?: WorldOptions) {
  const watched = new WatchedWorld(new Grid(width, height), options);
  return { watched, world: watched.world, grid: watched.grid };
}

export const secondsOf = ({ world }: WatchedWorld) => world.tick / TICKS_PER_SECOND;
export const between = ({ world }: WatchedWorld, a: number, b: number) => apart(world.unit(a), world.unit(b));
export const all = (count: number, outcome: string) => Array(count).fill(outcome);
