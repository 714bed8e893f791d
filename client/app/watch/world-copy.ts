// A world's state, in the forms in which a room's clients get it.
// biome-ignore lint/style/noRestrictedImports: only types
import type { Grid, UnitSnapshot, World } from "../../../server/browser.js";
import type { NavGrid, NavUnit, Rect, RouteUpdate, UnitPlan } from "../../index.js";
import { distance } from "../geometry.js";

const MOST_CORNERS = 64;
/** A unit that moves further than this in one tick, in cells, has jumped. */
const LONGEST_STEP = 2;

/** A unit on its way from one tick to the next. */
export type PlayedUnit = { -readonly [Field in keyof NavUnit]: NavUnit[Field] } & Record<
  "from" | "to",
  UnitSnapshot
>;

export function showBetween(unit: PlayedUnit, share: number): void {
  const { from, to } = unit;
  if (distance(from, to) > LONGEST_STEP) return;
  unit.x = from.x + (to.x - from.x) * share;
  unit.y = from.y + (to.y - from.y) * share;
}

/** Returns the bounds of the cells that differed, if any did. */
export function copyCells(source: Grid, copy: NavGrid): Rect | undefined {
  if (copy.version === source.version) return undefined;
  const { width, height } = copy;
  let [left, top, right, bottom] = [width, height, 0, 0];
  if (source.fenced) copy.fenced ??= new Uint8Array(width * height);
  for (const layer of ["blocked", "penalty", "terrain", "fenced"] as const) {
    const [from, to] = [source[layer], copy[layer]];
    for (let cell = 0; to && cell < to.length; cell++) {
      const value = from?.[cell] ?? 0;
      if (to[cell] === value) continue;
      to[cell] = value;
      const [x, y] = [cell % width, Math.floor(cell / width)];
      [left, top, right, bottom] = [
        Math.min(left, x),
        Math.min(top, y),
        Math.max(right, x + 1),
        Math.max(bottom, y + 1),
      ];
    }
  }
  copy.terrainKinds = [...source.terrainKinds];
  copy.version = source.version;
  return right > left ? { x: left, y: top, width: right - left, height: bottom - top } : undefined;
}

export function routeOf(world: World, unit: number): RouteUpdate {
  const { points, more } = world.routeAhead(unit, MOST_CORNERS);
  const { turnDistance } = world.unit(unit);
  return { unit, points: points.flatMap(({ x, y }) => [x, y]), turnDistance, more: more || undefined };
}

export const planOf = (world: World, unit: number): UnitPlan => ({ unit, ...world.plan(unit) });
