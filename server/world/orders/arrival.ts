import type { Point } from "../../../shared/space.js";
import { distance, pointTowards } from "../base/geometry.js";
import { isStanding, WALKING } from "../bodies/bodies.js";
import type { Roster } from "../bodies/roster.js";
import { beyondZone, type Zone } from "../places/zone.js";
import type { MoveOrder, Unit } from "./records.js";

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
  return { x, y, width, height, reach: type === "approach" ? range + radius : range };
}

function restsFor({ rest }: Unit, { goal }: MoveOrder): boolean {
  return rest?.goal.x === goal.x && rest.goal.y === goal.y && rest.zone === undefined;
}

/** The ways in which a move can be over without the unit's standing on the end of its path. */
export class Arrival {
  constructor(
    private readonly roster: Roster<Unit>,
    private readonly tileLocked: boolean,
  ) {}

  isInZone(unit: Unit, order: MoveOrder): boolean {
    const zone = zoneOf(order, unit);
    return zone !== undefined && beyondZone(zone, this.roster.positionOf(unit)) <= 0;
  }

  /** Repeating an order does not stir a crowd that has arrived. */
  isThereAlready(unit: Unit, order: MoveOrder): boolean {
    if (unit.task || unit.steering || unit.knockback || unit.crossing || unit.step || unit.paused)
      return false;
    if (order.group.march && unit.rest?.formation !== order.group.march.shape) return false;
    if (zoneOf(order, unit)) return this.isInZone(unit, order);
    if (
      !unit.rest ||
      !restsFor(unit, order) ||
      distance(unit.rest.at, this.roster.positionOf(unit)) > STILL_THERE
    )
      return false;
    const isFellow = (other: number): boolean => restsFor(this.roster.inSlot[other], order);
    return order.isShared || this.anyAt(unit, order.goal, 3 * unit.radius, isFellow);
  }

  isStoodOn(unit: Unit, spot: Point): boolean {
    return this.anyAt(unit, spot, unit.radius, (other) => this.roster.bodies.mode[other] < WALKING);
  }

  /**
   * What fills the line from a walker to its goal, if anything does: units that rest there for the same goal, or
   * a pile with one on the goal itself that will not give way.
   */
  pileOnGoal(unit: Unit, order: MoveOrder): "resting" | "immovable" | undefined {
    const { bodies, inSlot } = this.roster;
    const { slot, path } = unit;
    const radius = this.tileLocked ? 0.5 : unit.radius;
    const position = this.roster.positionOf(unit);
    const depth = path ? distance(position, path.end) / (2 * radius) : Infinity;
    if (!path || depth > PILE.widest || bodies.remaining[slot] > 2 * radius * (2 * depth + 2))
      return undefined;
    const isImmovable = (other: number): boolean =>
      isStanding(bodies.mode[other]) || (bodies.mode[other] < WALKING && bodies.areEnemies(slot, other));
    const isOfPile = (other: number): boolean => isImmovable(other) || restsFor(inSlot[other], order);
    for (let step = 1; step < depth; step++) {
      if (!this.anyAt(unit, pointTowards(position, path.end, 2 * radius * step), radius, isOfPile))
        return undefined;
    }
    if (this.anyAt(unit, path.end, radius, isImmovable)) return "immovable";
    const isPiled = depth > PILE.shallowest && this.anyAt(unit, path.end, radius, isOfPile);
    return isPiled && !zoneOf(order, unit) ? "resting" : undefined;
  }

  private anyAt(unit: Unit, point: Point, reach: number, counts: (other: number) => boolean): boolean {
    const { roster } = this;
    return roster.isTaken(
      point,
      reach,
      roster.bodies.layer[unit.slot],
      (other) => other !== unit.slot && counts(other) && roster.knows(unit, other),
    );
  }
}
