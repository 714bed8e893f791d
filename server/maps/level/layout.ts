// Joins the levels of a world into one grid.
import type { Point, Rect } from "../../../shared/space.js";
import type { Size } from "../../grid/rect.js";
import { checkSize, listNames, quote, within } from "../problems.js";
import { enclose, overlap } from "./geometry.js";
import { fold } from "./names.js";

const MAX_LEVELS = 4096;

export interface Layout {
  /** The world's tile at the grid's (0,0). */
  origin: Point;
  size: Size;
  /** The tiles of each level. */
  areas: Rect[];
}

/** All the levels, or those that go by the wanted name. The first of a level's names is its usual one. */
export function chooseLevels<Level>(
  levels: Level[],
  wanted: string | undefined,
  namesOf: (level: Level) => string[],
): Level[] {
  if (levels.length === 0) throw new Error("the world has no levels");
  const chosen = levels.filter(
    (level) => wanted === undefined || namesOf(level).map(fold).includes(fold(wanted)),
  );
  if (chosen.length > MAX_LEVELS) throw new Error(`the world is past the limit of ${MAX_LEVELS} levels`);
  if (chosen.length > 0) return chosen;
  const found = listNames(levels.map((level) => namesOf(level)[0]));
  throw new Error(`no level is named ${quote(wanted)}; levels found: ${found}`);
}

/** `parts` are in the world's tiles, and may begin between two. */
export function layOut(parts: (Rect & { name: string })[], warnings: Set<string>): Layout {
  const { x, y } = enclose(parts);
  const areas = parts.map((part) => {
    const [exactX, exactY] = [part.x - x, part.y - y];
    const area = { x: Math.round(exactX), y: Math.round(exactY), width: part.width, height: part.height };
    if (Math.abs(area.x - exactX) + Math.abs(area.y - exactY) > 1e-6) {
      warnings.add(`level ${quote(part.name)} begins between two cells, and is moved to the nearest`);
    }
    return area;
  });
  const size = enclose(areas);
  const place = parts.length > 1 ? "the levels together (choose one with --level)" : "the level";
  within(place, () => checkSize(size.width, size.height));
  const overlapping = parts.filter((_, index) =>
    areas.some((other) => other !== areas[index] && overlap(other, areas[index])),
  );
  if (overlapping.length > 0) {
    const names = listNames(overlapping.map(({ name }) => name));
    warnings.add(`the levels ${names} overlap, so their walls add up; choose one with --level`);
  }
  return { origin: { x, y }, size, areas };
}
