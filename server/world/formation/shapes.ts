import type { Point } from "../../../shared/space.js";
import { centroid, lengthOf, rotate } from "../base/geometry.js";
import { matchInOrder } from "./matching.js";

/** Neighbours stand this far apart, edge to edge. */
const GAP = 0.4;
/** A longer line gets more ranks. */
const WIDEST_LINE = 32;
/** Units scattered more widely than this from their middle are drawn together, in proportion. */
const WIDEST_KEPT = 128;

const FILES = {
  box: (count: number): number => Math.ceil(Math.sqrt(count)),
  line: (count: number): number => Math.max(WIDEST_LINE, Math.ceil(2 * Math.sqrt(count))),
  column: (count: number): number => Math.ceil(Math.sqrt(count) / 3),
};

export function keptOffsets(positions: Point[]): Point[] {
  const offsets = centred(positions);
  const widest = offsets.reduce((most, { x, y }) => Math.max(most, lengthOf(x, y)), WIDEST_KEPT);
  return offsets.map(({ x, y }) => ({ x: (x * WIDEST_KEPT) / widest, y: (y * WIDEST_KEPT) / widest }));
}

/** For each unit, its spot in ranks and files: x ahead of the middle and y to the right of it. */
export function rankedOffsets(
  shape: keyof typeof FILES,
  positions: Point[],
  radius: number,
  facing: Point,
): Point[] {
  const { length } = positions;
  const files = Math.min(length, FILES[shape](length));
  const spacing = 2 * radius + GAP;
  const spots = centred(
    positions.map((_, index) => {
      const rank = Math.floor(index / files);
      const inRank = Math.min(files, length - rank * files);
      return { x: -rank * spacing, y: ((index % files) - (inRank - 1) / 2) * spacing };
    }),
  );
  const seenFromBehind = centred(positions).map((point) => rotate(point, { x: facing.x, y: -facing.y }));
  const ahead = spots.map(({ x, y }) => ({ x: x + 1, y }));
  return matchInOrder(seenFromBehind, ahead).map((index) => spots[index]);
}

/** Gives the slower members of each wing its inner spots, since the ends have furthest to go at a gate or a turn. */
export function slowestInside(offsets: Point[], strides: number[]): Point[] {
  const wings = new Map<string, number[]>();
  for (const [index, { x, y }] of offsets.entries()) {
    const key = `${x} ${y < 0}`;
    if (!wings.get(key)?.push(index)) wings.set(key, [index]);
  }
  const assigned = [...offsets];
  for (const wing of wings.values()) {
    wing.sort((a, b) => Math.abs(offsets[a].y) - Math.abs(offsets[b].y));
    for (const [place, index] of wing.toSorted((a, b) => strides[a] - strides[b]).entries())
      assigned[index] = offsets[wing[place]];
  }
  return assigned;
}

function centred(points: Point[]): Point[] {
  const middle = centroid(points);
  return points.map(({ x, y }) => ({ x: x - middle.x, y: y - middle.y }));
}
