// A formation on the move. A leader that is only a point walks one line at the pace of the slowest member, and
// slows while any lags. Each member makes for its offset from the line, drawn in towards it where walls are in
// the way, which folds the formation at a gate. Where there is no line to follow, at a link or with four
// directions, members walk routes of their own at that same pace, and take their shape again afterwards.
import type { Formation } from "../../../shared/commands/orders.js";
import { MAX_PENALTY, type Point } from "../../../shared/space.js";
import { clamp, distance, pointTowards, rotate } from "../base/geometry.js";
import { fitsAt } from "../terrain/fit.js";
import { Raycast } from "../terrain/raycast.js";
import type { Member } from "./member.js";

/** The line's direction is taken over this length either way, so that the formation wheels round a corner. */
const WHEEL = 2.5;
/** A member starts to fold this far before a wall. */
const FOLD_AHEAD = 3;
const FOLDS = [1, 0.7, 0.45, 0.2];

export interface March {
  readonly shape: Formation;
  readonly members: number[];
  /** By unit id: in the map's axes for "keep", and else ahead and to the right. Assigned once a route is known. */
  offsets: Map<number, Point> | undefined;
  /** The way that the formation will face at its goal. */
  facing: Point;
  /** The leader's corners, each with its distance along the line. Empty while members walk their own routes. */
  line: (Point & { at: number })[];
  /** The id of the member whose route it was laid along. */
  guide: number;
  /** Whether the line goes all the way to the goal. */
  isWhole: boolean;
  /** How far along it the leader is, and its step in this tick. */
  progress: number;
  pace: number;
  /** How far it must get for the last narrows to be well behind. */
  clearAt: number;
  /** The shortest stride and the longest lag among the members: in the last round of looks, and so far in this. */
  slowest: number;
  lag: number;
  round: { slowest: number; lag: number };
  updatedAt: number;
  planAt: number;
}

/** A member's place on the march, with the share of its offset that walls leave it. */
export type Spot = Point & { width: number };

const raycast = new Raycast();

export const lengthOfLine = ({ line }: March): number => line[line.length - 1].at;

export function pointOnLine({ line }: March, at: number): Point {
  const index = line.findIndex((corner) => corner.at > at);
  if (index <= 0) return line[index < 0 ? line.length - 1 : 0];
  return pointTowards(line[index - 1], line[index], at - line[index - 1].at);
}

export function facingOnLine(march: March, at: number): Point {
  const middle = clamp(at, 0, lengthOfLine(march));
  const behind = pointOnLine(march, middle - WHEEL);
  const ahead = pointOnLine(march, middle + WHEEL);
  const length = distance(behind, ahead);
  return length > 0 ? { x: (ahead.x - behind.x) / length, y: (ahead.y - behind.y) / length } : march.facing;
}

/** A member's spot once the formation stands on a point. */
export function finalSpot(march: March, { id }: Member, goal: Point): Point | undefined {
  const offset = march.offsets?.get(id);
  if (!offset) return undefined;
  const { x, y } = march.shape === "keep" ? offset : rotate(offset, march.facing);
  return { x: goal.x + x, y: goal.y + y };
}

/** How far along the line a member belongs when the leader is at `progress`. */
export function stationOf(march: March, offset: Point, progress: number): number {
  if (march.shape !== "keep") return progress + offset.x;
  const facing = facingOnLine(march, progress);
  return progress + offset.x * facing.x + offset.y * facing.y;
}

/** Where a member belongs when the leader is at `progress`, folded as far as walls demand. */
export function spotAt(march: March, member: Member, offset: Point, progress: number): Spot {
  const station = stationOf(march, offset, progress);
  const left = lengthOfLine(march) - progress;
  const base = pointOnLine(march, station);
  const facing = facingOnLine(march, station);
  const overhang = station - clamp(station, 0, lengthOfLine(march));
  const origin = march.shape === "keep" ? pointOnLine(march, progress) : base;
  const shift = march.shape === "keep" ? offset : rotate({ x: overhang, y: offset.y }, facing);
  const ahead = Math.min(FOLD_AHEAD, left);
  for (const share of FOLDS) {
    const x = base.x + (origin.x + shift.x - base.x) * share;
    const y = base.y + (origin.y + shift.y - base.y) * share;
    const onward = { x: x + facing.x * ahead, y: y + facing.y * ahead };
    if (isOpenWay(member, base, { x, y }) && isOpenWay(member, { x, y }, onward))
      return { x, y, width: share };
  }
  return { x: base.x, y: base.y, width: 0 };
}

export function isOpenWay({ profile, radius }: Member, from: Point, to: Point): boolean {
  const isOnGrid = profile.cellAt(from.x, from.y) >= 0 && fitsAt(profile, radius, to);
  return isOnGrid && raycast.isClear(profile, radius, from, to, MAX_PENALTY);
}
