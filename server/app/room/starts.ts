import type { Point } from "../../../shared/space.js";
import type { Grid } from "../../grid/grid.js";
import { regionsOf } from "../../grid/regions.js";

const SAMPLES = 4096;
const MAX_STARTS = 256;
/** A start is better with this many open cells on each side. */
const ELBOW_ROOM = 2;

/** Places in the map's largest region, each as far as can be from those before it. */
export function spreadStarts(grid: Grid): Point[] {
  const places = sampleLargestRegion(grid);
  const roomy = places.filter((place) => hasElbowRoom(grid, place));
  const candidates = roomy.length * 8 > places.length ? roomy : places;
  if (candidates.length === 0) throw new Error("the map has no open cell to start on");

  const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
  const centre = { x: grid.width / 2, y: grid.height / 2 };
  const starts = [candidates.reduce((a, b) => (distance(b, centre) < distance(a, centre) ? b : a))];
  const gaps = candidates.map(() => Infinity);
  while (starts.length < Math.min(MAX_STARTS, candidates.length)) {
    let widest = 0;
    for (const [i, candidate] of candidates.entries()) {
      gaps[i] = Math.min(gaps[i], distance(candidate, starts[starts.length - 1]));
      if (gaps[i] > gaps[widest]) widest = i;
    }
    starts.push(candidates[widest]);
  }
  return starts;
}

function sampleLargestRegion(grid: Grid): Point[] {
  const regions = regionsOf(grid);
  const open = grid.blocked.length - grid.blocked.reduce((sum, blocked) => sum + blocked, 0);
  const stride = Math.ceil(open / SAMPLES);
  const byRegion = new Map<number, Point[]>();
  for (let cell = 0, seen = 0; cell < grid.blocked.length; cell++) {
    if (grid.blocked[cell] || seen++ % stride !== 0) continue;
    const places = byRegion.get(regions.labelAt(cell)) ?? [];
    places.push({ x: (cell % grid.width) + 0.5, y: Math.floor(cell / grid.width) + 0.5 });
    byRegion.set(regions.labelAt(cell), places);
  }
  return [...byRegion.values()].reduce((a, b) => (b.length > a.length ? b : a), []);
}

function hasElbowRoom(grid: Grid, { x, y }: Point): boolean {
  for (let dy = -ELBOW_ROOM; dy <= ELBOW_ROOM; dy++) {
    for (let dx = -ELBOW_ROOM; dx <= ELBOW_ROOM; dx++) if (grid.isBlocked(x + dx, y + dy)) return false;
  }
  return true;
}
