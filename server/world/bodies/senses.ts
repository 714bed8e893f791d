import type { Point } from "../../../shared/space.js";
import type { Budget } from "../step/budgets.js";
import { isStanding, WALKING } from "./bodies.js";
import type { Body, Roster } from "./roster.js";

/** What an order may ask about bodies. Lengths are in cells, and speeds in cells a tick. */
export class Senses<Unit extends Body> {
  constructor(private readonly roster: Roster<Unit>) {}

  /** Rises whenever a unit that nothing could push comes free, is moved or goes. */
  get releases(): number {
    return this.roster.releases;
  }

  find(id: number): Unit | undefined {
    return this.roster.byId.get(id);
  }

  positionOf(unit: Unit): Point {
    return this.roster.positionOf(unit);
  }

  velocityOf({ slot }: Unit): Point {
    return { x: this.roster.bodies.vx[slot], y: this.roster.bodies.vy[slot] };
  }

  /** Its top speed on the ground where it stands. */
  strideOf({ slot }: Unit): number {
    return this.roster.bodies.stride[slot];
  }

  /** The length of what is left of its path. */
  remainingOf({ slot }: Unit): number {
    return this.roster.bodies.remaining[slot];
  }

  /** Whether it walks, is steered or is knocked back. Being jostled does not count. */
  isUnderWay({ slot }: Unit): boolean {
    return this.roster.bodies.mode[slot] >= WALKING;
  }

  areEnemies(unit: Unit, other: Unit): boolean {
    return this.roster.bodies.areEnemies(unit.slot, other.slot);
  }

  collide(unit: Unit, other: Unit): boolean {
    return (this.roster.bodies.layer[unit.slot] & this.roster.bodies.layer[other.slot]) !== 0;
  }

  /** Whether fog lets a unit's order act on another unit. */
  knows(unit: Unit, other: Unit): boolean {
    return this.roster.knows(unit, other.slot);
  }

  /** Whether another stands where it is, and will not give way to this one. */
  isImmovable(unit: Unit, other: Unit): boolean {
    return isStanding(this.roster.bodies.mode[other.slot]) || this.isStandingEnemy(unit, other.slot);
  }

  /** Whether a unit knows of another within `reach` of a point, which it would collide with and which `counts`. */
  anyAt(unit: Unit, point: Point, reach: number, counts: (other: Unit) => boolean): boolean {
    const { roster } = this;
    const isOne = (slot: number): boolean =>
      slot !== unit.slot && counts(roster.inSlot[slot]) && roster.knows(unit, slot);
    return roster.isTaken(point, reach, roster.bodies.layer[unit.slot], isOne);
  }

  /** The sum of the ids of the known units round a point that stand in a unit's way for good, or are passing by. */
  checksumOfBlockers(unit: Unit, { x, y }: Point, reach: number): number {
    const { roster } = this;
    const { bodies, neighbours } = roster;
    let sum = 0;
    for (let index = neighbours.near(x, y, reach) - 1; index >= 0; index--) {
      const other = neighbours.found[index];
      const isInTheWay = this.isStandingEnemy(unit, other) || bodies.mode[other] >= WALKING;
      if (
        (isStanding(bodies.mode[other]) || (isInTheWay && bodies.target[other] === 0)) &&
        roster.knows(unit, other)
      )
        sum += bodies.id[other];
    }
    return sum;
  }

  /** The known enemies round a point that are not under way. */
  standingEnemies(unit: Unit, { x, y }: Point, reach: number, budget: Budget): Unit[] {
    const { roster } = this;
    const slots = roster.neighbours.list(x, y, reach);
    budget.spend(slots.length);
    const known = slots.filter((slot) => this.isStandingEnemy(unit, slot) && roster.knows(unit, slot));
    return Array.from(known, (slot) => roster.inSlot[slot]);
  }

  private isStandingEnemy({ slot }: Unit, other: number): boolean {
    const { bodies } = this.roster;
    return bodies.mode[other] < WALKING && bodies.areEnemies(slot, other);
  }
}
