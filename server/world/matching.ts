import type { Point } from "../../shared/space.js";
import { lengthOf } from "./geometry.js";

interface Ranked {
  index: number;
  along: number;
  across: number;
}

function centroid(points: Point[]): Point {
  const sum = points.reduce((total, { x, y }) => ({ x: total.x + x, y: total.y + y }), { x: 0, y: 0 });
  return { x: sum.x / points.length, y: sum.y / points.length };
}

function spread(items: Ranked[], axis: "along" | "across"): number {
  let least = Number.POSITIVE_INFINITY;
  let most = Number.NEGATIVE_INFINITY;
  for (const item of items) {
    least = Math.min(least, item[axis]);
    most = Math.max(most, item[axis]);
  }
  return most - least;
}

const byAlong = (a: Ranked, b: Ranked): number => a.along - b.along;
const byAcross = (a: Ranked, b: Ranked): number => a.across - b.across;

/**
 * For each unit, the index of its place, such that the group keeps its order: the front goes to the far side
 * and the left to the left. Both sets are halved alike, again and again, across the units' longer extent.
 */
export function matchInOrder(units: Point[], places: Point[]): number[] {
  const from = centroid(units);
  const to = centroid(places);
  const march = lengthOf(to.x - from.x, to.y - from.y);
  const aheadX = march > 0 ? (to.x - from.x) / march : 1;
  const aheadY = march > 0 ? (to.y - from.y) / march : 0;
  const rank = ({ x, y }: Point, index: number): Ranked => ({
    index,
    along: x * aheadX + y * aheadY,
    across: y * aheadX - x * aheadY,
  });

  const matches: number[] = new Array(units.length).fill(0);
  const split = (someUnits: Ranked[], theirPlaces: Ranked[]): void => {
    if (someUnits.length === 1) {
      matches[someUnits[0].index] = theirPlaces[0].index;
      return;
    }
    const compare = spread(someUnits, "along") >= spread(someUnits, "across") ? byAlong : byAcross;
    someUnits.sort(compare);
    theirPlaces.sort(compare);
    const half = someUnits.length >> 1;
    split(someUnits.slice(0, half), theirPlaces.slice(0, half));
    split(someUnits.slice(half), theirPlaces.slice(half));
  };
  split(units.map(rank), places.map(rank));
  return matches;
}
