import type { Point } from "../../../shared/space.js";
import { centroid, lengthOf } from "../base/geometry.js";

/** Halving stops at this many, which are matched pair by pair. */
const FEW = 12;

interface Ranked {
  index: number;
  along: number;
  across: number;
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

/** Swaps spots until no swap lowers the sum of the squared distances, which leaves no two ways crossed. */
function uncross(units: Ranked[], spots: Ranked[]): void {
  for (let round = 0, swapped = true; swapped && round < FEW; round++) {
    swapped = false;
    for (let a = 1; a < units.length; a++) {
      for (let b = 0; b < a; b++) {
        const along = (units[a].along - units[b].along) * (spots[a].along - spots[b].along);
        if (along + (units[a].across - units[b].across) * (spots[a].across - spots[b].across) >= 0) continue;
        [spots[a], spots[b]] = [spots[b], spots[a]];
        swapped = true;
      }
    }
  }
}

/** Reorders items so that the first half has the lower ones, by quickselect: a full sort at every level is dear. */
function halve(items: Ranked[], isBefore: (a: Ranked, b: Ranked) => boolean): void {
  const half = items.length >> 1;
  for (let first = 0, last = items.length - 1; first < last; ) {
    const pivot = items[half];
    let low = first;
    let high = last;
    while (low <= high) {
      while (isBefore(items[low], pivot)) low++;
      while (isBefore(pivot, items[high])) high--;
      if (low > high) break;
      const item = items[low];
      items[low++] = items[high];
      items[high--] = item;
    }
    if (high < half) first = low;
    if (low > half) last = high;
  }
}

const byAlong = (a: Ranked, b: Ranked): boolean => (a.along - b.along || a.across - b.across) < 0;
const byAcross = (a: Ranked, b: Ranked): boolean => (a.across - b.across || a.along - b.along) < 0;

/**
 * For each unit, the index of its spot, such that the group keeps its order: the front goes to the far side
 * and the left to the left. Both sets are halved alike, again and again, across the units' longer extent.
 */
export function matchInOrder(units: Point[], spots: Point[]): number[] {
  const from = centroid(units);
  const to = centroid(spots);
  const march = lengthOf(to.x - from.x, to.y - from.y);
  const aheadX = march > 0 ? (to.x - from.x) / march : 1;
  const aheadY = march > 0 ? (to.y - from.y) / march : 0;
  const rank = ({ x, y }: Point, index: number): Ranked => ({
    index,
    along: x * aheadX + y * aheadY,
    across: y * aheadX - x * aheadY,
  });

  const matches: number[] = new Array(units.length).fill(0);
  const split = (someUnits: Ranked[], theirSpots: Ranked[]): void => {
    if (someUnits.length <= FEW) {
      uncross(someUnits, theirSpots);
      for (const [rank, { index }] of someUnits.entries()) matches[index] = theirSpots[rank].index;
      return;
    }
    const compare = spread(someUnits, "along") >= spread(someUnits, "across") ? byAlong : byAcross;
    halve(someUnits, compare);
    halve(theirSpots, compare);
    const half = someUnits.length >> 1;
    split(someUnits.slice(0, half), theirSpots.slice(0, half));
    split(someUnits.slice(half), theirSpots.slice(half));
  };
  split(units.map(rank), spots.map(rank));
  return matches;
}
