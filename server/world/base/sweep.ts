// Where a moving disc first touches a shape, and how far a point is from one. Touching counts.
import type { Point, Rect } from "../../../shared/space.js";
import { clamp, lengthOf } from "./geometry.js";

/** A disc that goes `length` from a point along a unit vector. */
export interface Sweep extends Point {
  readonly radius: number;
  readonly directionX: number;
  readonly directionY: number;
  readonly length: number;
}

/** How far it goes before it touches a disc, or Infinity. The answer may lie past its end. */
export function sweepToDisc(sweep: Sweep, x: number, y: number, radius: number): number {
  const dx = x - sweep.x;
  const dy = y - sweep.y;
  const reach = sweep.radius + radius;
  if (dx * dx + dy * dy <= reach * reach) return 0;
  const along = dx * sweep.directionX + dy * sweep.directionY;
  const across = dx * sweep.directionY - dy * sweep.directionX;
  const halfChordSquared = reach * reach - across * across;
  return along > 0 && halfChordSquared >= 0 ? along - Math.sqrt(halfChordSquared) : Infinity;
}

/** The stretch of its line, which may be empty, on which its centre is inside a box. */
export function stretchIn(
  { x, y, directionX, directionY }: Sweep,
  left: number,
  top: number,
  right: number,
  bottom: number,
): [enters: number, leaves: number] {
  const [entersX, leavesX] = stretchBetween(x, directionX, left, right);
  const [entersY, leavesY] = stretchBetween(y, directionY, top, bottom);
  return [Math.max(0, entersX, entersY), Math.min(leavesX, leavesY)];
}

function stretchBetween(start: number, direction: number, least: number, most: number): [number, number] {
  if (direction === 0) return start >= least && start <= most ? [0, Infinity] : [Infinity, -Infinity];
  const [first, second] = [(least - start) / direction, (most - start) / direction];
  return direction > 0 ? [first, second] : [second, first];
}

/** As `sweepToDisc`, for a rectangle. Its centre then meets that made wider or taller, or a disc round a corner. */
export function sweepToRect(sweep: Sweep, { x: left, y: top, width, height }: Rect): number {
  const { radius } = sweep;
  const [right, bottom] = [left + width, top + height];
  const [entersWide, leavesWide] = stretchIn(sweep, left - radius, top, right + radius, bottom);
  const [entersTall, leavesTall] = stretchIn(sweep, left, top - radius, right, bottom + radius);
  return Math.min(
    entersWide <= leavesWide ? entersWide : Infinity,
    entersTall <= leavesTall ? entersTall : Infinity,
    sweepToDisc(sweep, left, top, 0),
    sweepToDisc(sweep, right, top, 0),
    sweepToDisc(sweep, left, bottom, 0),
    sweepToDisc(sweep, right, bottom, 0),
  );
}

/** For a sector whose point is the origin and whose middle is the x axis. `edge` is the direction of one side. */
export function gapToSector({ x, y }: Point, radius: number, edge: Point): number {
  const away = lengthOf(x, y);
  if (x >= away * edge.x) return away - radius;
  const along = clamp(x * edge.x + Math.abs(y) * edge.y, 0, radius);
  return lengthOf(x - edge.x * along, Math.abs(y) - edge.y * along);
}
