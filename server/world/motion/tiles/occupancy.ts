import type { Roster } from "../../bodies/roster.js";
import type { Agent } from "../../routing/agent.js";

/** A unit is never further than a diagonal step from a cell that it holds. */
const REACH = 1.42;

const isBetween = (value: number, a: number, b: number): boolean => (value - a) * (value - b) <= 0;

/**
 * Who holds which cell: a unit at rest its own, and a stepping one the box that its step spans. For a diagonal that
 * is four cells, so that it neither crosses another nor brushes past anybody. Nothing is stored but the steps.
 */
export class Occupancy {
  constructor(
    private readonly roster: Roster<Agent>,
    private readonly width: number,
  ) {}

  /** The unit, other than the one in `slot`, that holds a cell in a layer. */
  holderOf(cell: number, layer: number, slot: number): Agent | undefined {
    const { bodies, neighbours, inSlot } = this.roster;
    const { width } = this;
    const column = cell % width;
    const row = (cell - column) / width;
    let holder: Agent | undefined;
    for (let index = neighbours.near(column + 0.5, row + 0.5, REACH) - 1; index >= 0; index--) {
      const other = inSlot[neighbours.found[index]];
      if (other.slot === slot || !(bodies.layer[other.slot] & layer)) continue;
      const from = other.step?.from ?? bodies.cell[other.slot];
      const to = other.step?.to ?? from;
      const holds =
        isBetween(column, from % width, to % width) &&
        isBetween(row, Math.floor(from / width), Math.floor(to / width));
      // On a full map evicted units share cells, and the index lists them in no fixed order.
      if (holds && !(holder && holder.id < other.id)) holder = other;
    }
    return holder;
  }

  /** Who keeps a unit out of a cell. */
  blockerAt({ slot }: Agent, cell: number): Agent | undefined {
    return this.holderOf(cell, this.roster.bodies.layer[slot], slot);
  }

  /** The two cells that a diagonal step passes between; none for a straight one. */
  sidesOf(from: number, to: number): number[] {
    const across = (to % this.width) - (from % this.width);
    return across === 0 || from + across === to ? [] : [from + across, to - across];
  }
}
