// A formation on the move. A leader that is only a point walks a line at the pace of the slowest member, and slows
// while any lags. Each member makes for its offset from the line, drawn in where walls are in the way, which folds
// the formation at a gate. One that has no line to follow walks its own route at that pace. The leader never stops,
// and each line starts nearer to the goal than the last, so in the end all are on their own way to their last spots.
import type { Formation } from "../../../shared/commands/orders.js";
import { MAX_PENALTY, type Point } from "../../../shared/space.js";
import { clamp, distance, pointTowards, rotate } from "../base/geometry.js";
import type { Agent } from "../routing/agent.js";
import { fitsAt } from "../terrain/fit.js";
import { Raycast } from "../terrain/raycast.js";

import { FORMATION } from "./tuning.js";

export interface March {
  readonly shape: Formation;
  readonly members: number[];
  /** By unit id: in the map's axes for "keep", and else ahead and to the right. Assigned once a route is known. */
  offsets: Map<number, Point> | undefined;
  readonly goal: Point;
  /** The way that the formation will face there. */
  facing: Point;
  /** The leader's corners, each with its distance along the line. Empty while members walk their own routes. */
  line: (Point & { at: number })[];
  /** The id of the member whose route it was laid along. */
  guide: number;
  /** How far that member had to go. A later line must start nearer. */
  laidAt: number;
  /** The revision of the map up to which it knows of no much shorter way. */
  plannedAt: number;
  /** Whether the line goes all the way to the goal. */
  isWhole: boolean;
  /** How far along it the leader is, and its step in this tick. */
  progress: number;
  pace: number;
  /** The shortest stride, the longest lag and whether any is folded: in the last round of looks, and so far in this. */
  slowest: number;
  lag: number;
  isFolded: boolean;
  round: { slowest: number; lag: number; isFolded: boolean };
  updatedAt: number;
  planAt: number;
}

/** A member's place on the march, and whether walls have drawn it in. */
export type Spot = Point & { isFolded: boolean };

const raycast = new Raycast();

export const lengthOfLine = ({ line }: March): number => line[line.length - 1].at;

export function pointOnLine({ line }: March, at: number): Point {
  const index = line.findIndex((corner) => corner.at > at);
  if (index <= 0) return line[index < 0 ? line.length - 1 : 0];
  return pointTowards(line[index - 1], line[index], at - line[index - 1].at);
}

export function facingOnLine(march: March, at: number): Point {
  const middle = clamp(at, 0, lengthOfLine(march));
  const behind = pointOnLine(march, middle - FORMATION.near);
  const ahead = pointOnLine(march, middle + FORMATION.near);
  const length = distance(behind, ahead);
  return length > 0 ? { x: (ahead.x - behind.x) / length, y: (ahead.y - behind.y) / length } : march.facing;
}

/** A member's spot once the formation stands on a point. */
export function finalSpot(march: March, { id }: Agent, goal: Point): Point | undefined {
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

/** A member's lane when the leader is at `progress`: where it is on the line, beside it, and the way that it runs. */
function laneAt(march: March, offset: Point, progress: number): { base: Point; spot: Point; facing: Point } {
  const station = stationOf(march, offset, progress);
  const base = pointOnLine(march, station);
  const facing = facingOnLine(march, station);
  const overhang = station - clamp(station, 0, lengthOfLine(march));
  const origin = march.shape === "keep" ? pointOnLine(march, progress) : base;
  const shift = march.shape === "keep" ? offset : rotate({ x: overhang, y: offset.y }, facing);
  return { base, spot: { x: origin.x + shift.x, y: origin.y + shift.y }, facing };
}

/**
 * Where a member belongs when the leader is at `progress`: in the widest lane that is open ahead, and that the line
 * will soon see. So a wing passes outside a grove, but not outside a ridge.
 */
export function spotAt(march: March, member: Agent, offset: Point, progress: number): Spot {
  const { near, sight } = FORMATION;
  const { base, spot, facing } = laneAt(march, offset, progress);
  const left = lengthOfLine(march) - progress;
  const width = distance(base, spot);
  const ahead = Math.min(near, left);
  const isSeenSoon = (share: number): boolean => {
    for (let later = near; later <= sight; later += near) {
      const lane = laneAt(march, offset, progress + Math.min(later, left));
      const point = pointTowards(lane.base, lane.spot, share * distance(lane.base, lane.spot));
      if (isOpenWay(member, lane.base, point)) return true;
    }
    return false;
  };
  for (let inward = 0; inward < Math.min(width, sight); inward++) {
    const { x, y } = pointTowards(spot, base, inward);
    const onward = { x: x + facing.x * ahead, y: y + facing.y * ahead };
    if (!fitsAt(member.profile, member.radius, { x, y }) || !isOpenWay(member, { x, y }, onward)) continue;
    if (isOpenWay(member, base, { x, y }) || isSeenSoon(1 - inward / width))
      return { x, y, isFolded: inward > 0 };
  }
  return { x: base.x, y: base.y, isFolded: width > member.radius };
}

/** Whether walls leave no lane on either side of the line, from a little before a station to a little after. */
export function isNarrow(march: March, member: Agent, station: number): boolean {
  const aside = (at: number, side: number): Point => {
    const { x, y } = pointOnLine(march, at);
    const shift = rotate({ x: 0, y: side * 2 * (2 * member.radius) }, facingOnLine(march, at));
    return { x: x + shift.x, y: y + shift.y };
  };
  const { near } = FORMATION;
  return ![1, -1].some((side) => isOpenWay(member, aside(station - near, side), aside(station + near, side)));
}

export function isOpenWay(
  { profile, radius }: Pick<Agent, "profile" | "radius">,
  from: Point,
  to: Point,
): boolean {
  const isOnGrid = profile.cellAt(from.x, from.y) >= 0 && fitsAt(profile, radius, to);
  return isOnGrid && raycast.isClear(profile, radius, from, to, MAX_PENALTY);
}
