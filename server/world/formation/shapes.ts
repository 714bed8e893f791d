import type { Point } from "../../../shared/space.js";
import { centroid, lengthOf, rotate } from "../base/geometry.js";
import { matchInOrder } from "./matching.js";
import { FORMATION } from "./tuning.js";

const FILES = {
  box: (side: number): number => side,
  line: (side: number): number => Math.max(FORMATION.widestLine, side * FORMATION.slender),
  column: (side: number): number => side / FORMATION.slender,
};

export function keptOffsets(positions: Point[]): Point[] {
  const { widestKept } = FORMATION;
  const offsets = centred(positions);
  const widest = offsets.reduce((most, { x, y }) => Math.max(most, lengthOf(x, y)), widestKept);
  return offsets.map(({ x, y }) => ({ x: (x * widestKept) / widest, y: (y * widestKept) / widest }));
}

/** For each unit, its spot in ranks and files: x ahead of the middle and y to the right of it. */
export function rankedOffsets(
  shape: keyof typeof FILES,
  positions: Point[],
  radius: number,
  facing: Point,
): Point[] {
  const { length } = positions;
  const files = Math.min(length, Math.ceil(FILES[shape](Math.sqrt(length))));
  const spacing = 2 * radius + FORMATION.gap;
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
