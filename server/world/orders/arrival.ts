// A move ends at its point or, if others stand there, beside them. Only units that are there now count, so a goal
// whose arrivals are removed stays free, and one where they stay grows a pile that later units stop at the edge of.
import type { Outcome } from "../../../shared/outcomes.js";
import { MAX_PENALTY, type Point } from "../../../shared/space.js";
import { directionOf, distance, pointTowards, rotate } from "../base/geometry.js";
import type { Group } from "../formation/groups.js";
import { isOpenWay } from "../formation/march.js";
import { isInZone, type Zone } from "../places/zone.js";
import { PROGRESS } from "../routing/progress.js";
import type { OrderParts } from "./kind.js";
import type { Order, Unit } from "./records.js";
import { ARRIVAL } from "./tuning.js";

/** A point has no width or height. The range is from it to the unit's centre, or from a rectangle to its edge. */
export type MoveOrder = Order<"move" | "approach"> & { group: Group };

export function centreOf({ goal }: MoveOrder): Point {
  return { x: goal.x + goal.width / 2, y: goal.y + goal.height / 2 };
}

/** Where a unit's centre must be for it to have arrived, or nothing if that is the goal itself. */
export function zoneOf({ type, goal, range }: MoveOrder, { radius }: Unit): Zone | undefined {
  if (type === "move" && range === 0) return undefined;
  const { x, y, width, height } = goal;
  if (type === "move") return { x, y, width, height, reach: range };
  return { x, y, width, height, reach: range + radius, clearance: radius };
}

function restsFor({ rest }: Unit, { goal }: MoveOrder): boolean {
  return rest?.goal.x === goal.x && rest.goal.y === goal.y;
}

/** The ways in which a move can be over without the unit's standing on the end of its path. */
export class Arrival {
  constructor(private readonly parts: OrderParts) {}

  isInZone(unit: Unit, order: MoveOrder): boolean {
    const zone = zoneOf(order, unit);
    return zone !== undefined && isInZone(zone, unit.profile, this.parts.senses.positionOf(unit));
  }

  /** Repeating an order does not stir a crowd that has arrived. */
  isThereAlready(unit: Unit, order: MoveOrder): boolean {
    const { senses, motion } = this.parts;
    const { rest } = unit;
    if (
      unit.task ||
      unit.steering ||
      unit.knockback ||
      unit.crossing ||
      unit.paused ||
      motion.isMidStep(unit)
    )
      return false;
    if (order.group.march && !this.keepsPlace(unit, order)) return false;
    if (zoneOf(order, unit)) return this.isInZone(unit, order);
    if (
      !rest?.hasArrived ||
      rest.zone ||
      !restsFor(unit, order) ||
      distance(rest.at, senses.positionOf(unit)) > this.nearFor(unit)
    )
      return false;
    return (
      order.isShared || senses.anyAt(unit, order.goal, 3 * unit.radius, (other) => restsFor(other, order))
    );
  }

  /** Whether the end of a unit's path is within a distance, both on foot and as the crow flies. */
  isWithin(unit: Unit, reach: number): boolean {
    const { senses } = this.parts;
    const { path } = unit;
    return (
      !!path && senses.remainingOf(unit) <= reach && distance(senses.positionOf(unit), path.end) <= reach
    );
  }

  isNearEnd(unit: Unit): boolean {
    return this.parts.senses.remainingOf(unit) <= this.nearFor(unit);
  }

  /** Whether somebody stands on the end of a path that is nearly walked. */
  isEndTaken(unit: Unit, end: Point): boolean {
    const { senses } = this.parts;
    return (
      this.isWithin(unit, 2 * this.nearFor(unit)) &&
      senses.anyAt(unit, end, unit.radius, (other) => !senses.isUnderWay(other))
    );
  }

  /** Whether a unit is near the end of its path, give or take `spread`, and among others. That will do for a waypoint. */
  isPassing(unit: Unit, spread = 0): boolean {
    return (
      this.isWithin(unit, this.nearFor(unit) + spread) &&
      !this.parts.motion.isMidStep(unit) &&
      this.touches(unit, () => true)
    );
  }

  /** Walkers that contend for a spot would keep each other off its very middle, so to cover it is enough. */
  isJostledOnEnd(unit: Unit): boolean {
    return (
      this.isWithin(unit, unit.radius) && this.touches(unit, (other) => this.parts.senses.isUnderWay(other))
    );
  }

  /** The outcome for a slow walker, if it is others that keep it from a point and it is as near as they allow. */
  amongOthers(unit: Unit, order: MoveOrder, point: Point, isFound: boolean): Outcome | undefined {
    const { progress, gatherings, senses } = this.parts;
    if (this.isInZone(unit, order)) return progress.isHeldUp(unit) ? "arrived" : undefined;
    const hasRoomInZone = isFound && zoneOf(order, unit) && (!unit.reservation || gatherings.hasSpot(unit));
    if (hasRoomInZone || !this.touches(unit, () => true)) return undefined;
    // A free place in a formation, or at a building, is worth pressing on for until even squeezing through has failed.
    const hasPlace =
      order.group.march && !senses.anyAt(unit, point, 0, (other) => this.hasStayed(other, order));
    const isPressing = (hasPlace || order.type === "approach") && !this.isHeld(unit, point);
    if (isPressing && progress.secondsStalled(unit) < PROGRESS.deadlockSeconds + PROGRESS.heldUpSeconds)
      return undefined;
    // Round a bend, a pile is not in line with its point.
    const isBehindFellow =
      progress.isHeldUp(unit) &&
      (!unit.reservation || gatherings.isAmongFellows(unit)) &&
      this.touches(unit, (other) => this.hasStayed(other, order));
    const outcome = this.besidePile(unit, order, point) ?? (isBehindFellow ? "arrived" : undefined);
    return outcome && order.type === "approach" ? "partial" : outcome;
  }

  /** The outcome for a unit that is on a point, or beside it or the pile on it. */
  besidePile(unit: Unit, order: MoveOrder, point: Point): Outcome | undefined {
    const { senses, motion, progress } = this.parts;
    const room = motion.roomOf(unit);
    const position = senses.positionOf(unit);
    const away = distance(position, point);
    if (unit.path && senses.remainingOf(unit) > 2 * away + this.nearFor(unit)) return undefined;
    // Discs that press on one point can lock into a ring round it.
    const isLocked = !motion.centresOnly && progress.secondsStalled(unit) >= PROGRESS.deadlockSeconds;
    const isBeside =
      away <= (isLocked ? 2 * room : room) ||
      (this.touches(unit, (other) => this.isOfPile(unit, order, other)) &&
        away < Math.max(room, this.depthOfPile(unit, order, point, position, away)) + room);
    if (!isBeside) return undefined;
    if (!this.isHeld(unit, point) || unit.reservation?.spot || unit.queue[0]?.type === "move")
      return "arrived";
    return order.partial ? "partial" : undefined;
  }

  /**
   * Where a unit on its own should stop: on its point, unless others rest there. Then, once they are in sight, it
   * is where their pile is thinnest. Until that, and while it is on its way there, there is nothing to change.
   */
  endFor(unit: Unit, order: MoveOrder, point: Point, mayGoRound: boolean): Point | undefined {
    const { senses, motion, places } = this.parts;
    const { profile, path } = unit;
    const room = motion.roomOf(unit);
    const isFellow = (other: Unit): boolean => this.hasStayed(other, order);
    if (!path || !senses.anyAt(unit, point, 2 * room, isFellow)) return point;
    const position = senses.positionOf(unit);
    const away = distance(position, point);
    if (!senses.anyAt(unit, position, 3 * this.nearFor(unit), isFellow)) return undefined;
    const isBeside = this.besidePile(unit, order, point) !== undefined;
    const isEndFree = distance(path.end, point) > 0 && !senses.anyAt(unit, path.end, room, isFellow);
    if (isEndFree && !isBeside && !this.isNearEnd(unit)) return undefined;
    let best = isBeside ? position : undefined;
    let least = isBeside ? away - room : away;
    const bearing = (eighths: number): Point => {
      const { x, y } = rotate(
        { x: position.x - point.x, y: position.y - point.y },
        directionOf((eighths * Math.PI) / 4),
      );
      return { x: point.x + x, y: point.y + y };
    };
    const spotAt = (towards: Point, depth: number): Point | undefined => {
      const edge = pointTowards(point, towards, depth);
      const cell = profile.cellAt(edge.x, edge.y);
      const spot = cell < 0 || profile.grid.blocked[cell] ? undefined : places.endOfRoute(unit, cell, edge);
      return spot && isOpenWay(unit, point, spot) && !senses.anyAt(unit, spot, room, isFellow)
        ? spot
        : undefined;
    };
    let turn = 0;
    for (const eighths of mayGoRound ? [0, 1, -1, 2, -2, 3, -3, 4] : [0]) {
      const depth = this.depthOfPile(unit, order, point, bearing(eighths), least);
      const spot = depth < least ? spotAt(bearing(eighths), depth) : undefined;
      if (!spot) continue;
      [best, least, turn] = [spot, depth - room, eighths];
    }
    if (Math.abs(turn) <= 1) return best;
    // It goes round the pile, an eighth at a time.
    const next = bearing(Math.sign(turn));
    const depth = this.depthOfPile(unit, order, point, next, away + this.nearFor(unit));
    return spotAt(next, Math.max(depth + room, away * Math.SQRT1_2)) ?? (isBeside ? position : undefined);
  }

  /** How far from a point, in one direction, a unit first has room beyond those that stand on it; `most` at most. */
  private depthOfPile(unit: Unit, order: MoveOrder, point: Point, towards: Point, most: number): number {
    const { senses, motion } = this.parts;
    const room = motion.roomOf(unit);
    const isOfPile = (other: Unit): boolean => this.isOfPile(unit, order, other);
    let depth = 0;
    // A hole that a disc only just fits is part of the pile. A free tile is not.
    const hole = room - motion.leastApart / 2;
    for (let at = 0; depth < most && at <= depth + hole; at += room)
      if (senses.anyAt(unit, pointTowards(point, towards, at), room, isOfPile)) depth = at + room;
    return depth;
  }

  private isHeld(unit: Unit, point: Point): boolean {
    const { senses, motion } = this.parts;
    return senses.anyAt(unit, point, motion.roomOf(unit), (other) => senses.isImmovable(unit, other));
  }

  private isOfPile(unit: Unit, order: MoveOrder, other: Unit): boolean {
    return this.hasStayed(other, order) || this.parts.senses.isImmovable(unit, other);
  }

  /** One that arrived in this very step may be removed as soon as the game hears of it. */
  private hasStayed(other: Unit, order: MoveOrder): boolean {
    return restsFor(other, order) && other.rest?.tick !== this.parts.clock.tick;
  }

  private keepsPlace(unit: Unit, { group }: MoveOrder): boolean {
    const place = unit.rest?.place;
    const offset = group.march?.offsets?.get(unit.id);
    if (!place || place.shape !== group.march?.shape) return false;
    return place.shape === "keep" || (offset !== undefined && distance(offset, place.offset) === 0);
  }

  /** Whether a unit that `counts` is no further from it than half its own width, or is on a tile corner to corner with it. */
  private touches(unit: Unit, counts: (other: Unit) => boolean): boolean {
    const { senses, motion, navigator } = this.parts;
    const reach = Math.max(2 * motion.roomOf(unit), Math.SQRT2 * motion.leastApart);
    // Only a fence is thin enough to come between two that are so near.
    const isOnThisSide = (other: Unit): boolean =>
      !unit.profile.grid.fenced || navigator.sees(unit, senses.positionOf(other), MAX_PENALTY, 0);
    return senses.anyAt(
      unit,
      senses.positionOf(unit),
      reach,
      (other) => counts(other) && isOnThisSide(other),
    );
  }

  private nearFor(unit: Unit): number {
    return ARRIVAL.near * this.parts.motion.roomOf(unit);
  }
}
