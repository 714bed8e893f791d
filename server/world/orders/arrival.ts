import type { Point } from "../../../shared/space.js";
import { distance, pointTowards } from "../base/geometry.js";
import type { Group } from "../formation/groups.js";
import { isInZone, type Zone } from "../places/zone.js";
import type { OrderParts } from "./kind.js";
import type { Order, Unit } from "./records.js";

/** A point has no width or height. The range is from it to the unit's centre, or from a rectangle to its edge. */
export type MoveOrder = Order<"move" | "approach"> & { group: Group };

/** A unit that has been shoved less than this since it arrived is still there. */
const STILL_THERE = 1;
/** A pile on a goal is looked for from this far, in the walker's diameters, and must be this deep to stop it. */
const PILE = { widest: 24, shallowest: 1.5 };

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
  return rest?.goal.x === goal.x && rest.goal.y === goal.y && rest.zone === undefined;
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
    if (order.group.march && rest?.formation !== order.group.march.shape) return false;
    if (zoneOf(order, unit)) return this.isInZone(unit, order);
    if (!rest || !restsFor(unit, order) || distance(rest.at, senses.positionOf(unit)) > STILL_THERE)
      return false;
    return (
      order.isShared || senses.anyAt(unit, order.goal, 3 * unit.radius, (other) => restsFor(other, order))
    );
  }

  isStoodOn(unit: Unit, spot: Point): boolean {
    const { senses } = this.parts;
    return senses.anyAt(unit, spot, unit.radius, (other) => !senses.isUnderWay(other));
  }

  /**
   * What fills the line from a walker to its goal, if anything does: units that rest there for the same goal, or
   * a pile with one on the goal itself that will not give way.
   */
  pileOnGoal(unit: Unit, order: MoveOrder): "resting" | "immovable" | undefined {
    const { senses, motion } = this.parts;
    const { path } = unit;
    const radius = motion.roomOf(unit);
    const position = senses.positionOf(unit);
    const depth = path ? distance(position, path.end) / (2 * radius) : Infinity;
    if (!path || depth > PILE.widest || senses.remainingOf(unit) > 2 * radius * (2 * depth + 2))
      return undefined;
    const isImmovable = (other: Unit): boolean => senses.isImmovable(unit, other);
    const isOfPile = (other: Unit): boolean => isImmovable(other) || restsFor(other, order);
    for (let step = 1; step < depth; step++)
      if (!senses.anyAt(unit, pointTowards(position, path.end, 2 * radius * step), radius, isOfPile))
        return undefined;
    if (senses.anyAt(unit, path.end, radius, isImmovable)) return "immovable";
    const isPiled = depth > PILE.shallowest && senses.anyAt(unit, path.end, radius, isOfPile);
    return isPiled && !zoneOf(order, unit) ? "resting" : undefined;
  }
}
