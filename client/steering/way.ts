// The client's own search, which is good for the first second of a walk and no more. It knows no links and no units.
import { MAX_GRID_SIDE, type Point } from "../../shared/space.js";
import { STEP_BITS } from "../../shared/steer.js";
import type { Ground } from "./ground.js";
import { distanceBetween } from "./solids.js";

/** A line is tried in pieces of this length. It is clear if walls move the unit off it by less than `BRUSH`. */
const PIECE = 0.25;
const BRUSH = 0.02;
/** A way is straightened this many corners or cells ahead. */
const STRAIGHTENED = 4;
const LOOK_AHEAD = 24;

interface Node extends Point {
  cost: number;
  /** How far it is from the goal. */
  left: number;
  before?: Node;
}

export interface Way {
  /** The corners, the end last. */
  points: Point[];
  /** Whether it ends in the goal's cell, or in range. If not, it ends as near to that as the search came. */
  isWhole: boolean;
}

const keyOf = ({ x, y }: Point): number => y * MAX_GRID_SIDE + x;

/** Whether the unit can walk a straight line, over no ground with a toll above `ceiling`. */
export function isInSight(ground: Ground, from: Point, to: Point, ceiling = Infinity): boolean {
  const pieces = Math.ceil(distanceBetween(from, to) / PIECE);
  for (let piece = 1, at = from; piece <= pieces; piece++) {
    const next = pointBetween(from, to, piece / pieces);
    at = ground.slid(at, next);
    if (distanceBetween(at, next) > BRUSH || ground.tollIn(ground.cellOf(at)) > ceiling) return false;
  }
  return true;
}

export function pointBetween(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

export function lengthAlong(from: Point, points: Point[]): number {
  return points.reduce((sum, point, index) => sum + distanceBetween(points[index - 1] ?? from, point), 0);
}

/** A* over at most `maxCells` cells. */
export function findWay(ground: Ground, from: Point, goal: Point, maxCells: number, range = 0): Way {
  if (distanceBetween(from, goal) <= range) return { points: [], isWhole: true };
  const end = ground.cellOf(goal);
  const isThere = (node: Node): boolean =>
    node.left === 0 || distanceBetween(ground.centreOf(node), goal) <= range;
  const isFourWay = ground.directions === 4;
  const nodeAt = (x: number, y: number, cost: number, before?: Node): Node => {
    const left = isFourWay ? Math.abs(end.x - x) + Math.abs(end.y - y) : distanceBetween(end, { x, y });
    return { x, y, cost, left, before };
  };
  const start = ground.cellOf(from);
  let best = nodeAt(start.x, start.y, 0);
  // The most promising is last.
  const open = [best];
  const closed = new Set<number>();
  for (let node = open.pop(); node && !isThere(best) && closed.size < maxCells; node = open.pop()) {
    if (closed.has(keyOf(node))) continue;
    closed.add(keyOf(node));
    const steps = ground.stepsAt(node.x, node.y);
    if (node.left < best.left || isThere(node)) best = node;
    for (const [index, bit] of STEP_BITS.entries()) {
      const cell = { x: node.x + (index % 3) - 1, y: node.y + Math.floor(index / 3) - 1 };
      const step = distanceBetween(node, cell);
      if (!(steps & bit) || (isFourWay && step > 1) || closed.has(keyOf(cell))) continue;
      const next = nodeAt(cell.x, cell.y, node.cost + step + ground.tollIn(cell), node);
      open.splice(open.findLastIndex(({ cost, left }) => cost + left >= next.cost + next.left) + 1, 0, next);
    }
  }

  const points: Point[] = [];
  for (let node: Node | undefined = best; node?.before; node = node.before)
    points.unshift(ground.centreOf(node));
  if (best.left === 0 && !ground.tileLocked) points.splice(-1, 1, ground.slid(ground.centreOf(best), goal));
  if (!isFourWay && !ground.tileLocked) straighten(ground, from, points);
  if (range > 0 && !ground.tileLocked) endAtRange(from, points, goal, range);
  return { points, isWhole: isThere(best) };
}

/** Shortens the last stretch to about where it comes into range. */
function endAtRange(from: Point, points: Point[], goal: Point, range: number): void {
  const [before, last = from] = [points.at(-2) ?? from, points.at(-1)];
  const [far, near] = [distanceBetween(before, goal), distanceBetween(last, goal)];
  if (near < range && range < far)
    points.splice(-1, 1, pointBetween(before, last, (far - range) / (far - near)));
}

/** Leaves out the points that a straight line can skip, over ground that is no dearer. */
function straighten(ground: Ground, from: Point, points: Point[]): void {
  for (let corner = 0; corner < Math.min(STRAIGHTENED, points.length); corner++) {
    const start = points[corner - 1] ?? from;
    const ahead = points.slice(corner, corner + LOOK_AHEAD);
    const tolls = [start, ...ahead].map((point) => ground.tollIn(ground.cellOf(point)));
    const skipped = ahead.findLastIndex((point, index) =>
      isInSight(ground, start, point, Math.max(...tolls.slice(0, index + 2))),
    );
    points.splice(corner, Math.max(0, skipped));
  }
}
