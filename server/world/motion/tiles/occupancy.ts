import type { SteerGround } from "../../../../shared/steer.js";
import type { Roster } from "../../bodies/roster.js";
import type { Agent } from "../../routing/agent.js";

const isBetween = (value: number, a: number, b: number): boolean => (value - a) * (value - b) <= 0;

/** Of the two cells that a diagonal step passes between, one; the other is `from + to` less that. -1 for a straight step. */
export function sideOf(from: number, to: number, width: number): number {
  const across = (to % width) - (from % width);
  return across === 0 || from + across === to ? -1 : from + across;
}

export function sidesOf(from: number, to: number, width: number): number[] {
  const side = sideOf(from, to, width);
  return side < 0 ? [] : [side, from + to - side];
}

/** The ground as the steering that clients share sees it. */
export function steerGroundOf({ profile }: Agent, isTaken: (cell: number) => boolean): SteerGround {
  const { width, directions } = profile.grid;
  return {
    inset: 0,
    directions,
    tileLocked: true,
    stepsAt: (column, row) => profile.stepsAt(column, row),
    isTaken: (column, row) => isTaken(row * width + column),
  };
}

/**
 * Who is in which cell: a unit at rest in its own, and a stepping one in the box that its step spans. For a diagonal
 * that is four cells, so that it neither crosses another nor brushes past anybody. Nothing is stored but the steps.
 */
export class Occupancy {
  constructor(
    private readonly roster: Roster<Agent>,
    private readonly width: number,
  ) {}

  /** The units of a layer that are in a cell, other than the one in `slot`, and in no fixed order. */
  holdersOf(cell: number, layer: number, slot: number): Agent[] {
    const { bodies, neighbours, inSlot } = this.roster;
    const { width } = this;
    const column = cell % width;
    const row = (cell - column) / width;
    const holders: Agent[] = [];
    // A unit is never further than a diagonal step from a cell that it holds.
    for (let index = neighbours.near(column + 0.5, row + 0.5, Math.SQRT2) - 1; index >= 0; index--) {
      const other = inSlot[neighbours.found[index]];
      if (other.slot === slot || !(bodies.layer[other.slot] & layer)) continue;
      const from = other.step?.from ?? bodies.cell[other.slot];
      const to = other.step?.to ?? from;
      const holds =
        isBetween(column, from % width, to % width) &&
        isBetween(row, Math.floor(from / width), Math.floor(to / width));
      if (holds) holders.push(other);
    }
    return holders;
  }

  /** Who keeps a unit out of a cell. */
  blockersAt({ slot }: Agent, cell: number): Agent[] {
    return this.holdersOf(cell, this.roster.bodies.layer[slot], slot);
  }
}
