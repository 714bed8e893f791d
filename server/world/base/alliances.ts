import type { Alliance } from "../../../shared/alliances.js";

export const MAX_ALLIANCES = 10_000;

const NONE: ReadonlySet<string> = new Set();

/** Which teams are allied. That is mutual, and never passes on through a third. */
export class Alliances {
  /** Oldest first. It is replaced, never changed. */
  pairs: readonly Alliance[] = [];
  private readonly byTeam = new Map<string | undefined, Set<string>>();

  of(team: string | undefined): ReadonlySet<string> {
    return this.byTeam.get(team) ?? NONE;
  }

  /** Whether two teams are one, or allied. Having no team is no bond. */
  areFriends(team: string | undefined, other: string | undefined): boolean {
    return other !== undefined && (team === other || (this.pairs.length > 0 && this.of(team).has(other)));
  }

  /** Returns whether that changed anything. */
  set(team: string, other: string, isOn: boolean): boolean {
    if (team === other) throw new RangeError(`${JSON.stringify(team)} cannot be its own ally`);
    if (this.of(team).has(other) === isOn) return false;
    if (isOn && this.pairs.length >= MAX_ALLIANCES)
      throw new RangeError(`a world holds at most ${MAX_ALLIANCES} alliances`);
    this.pairs = isOn
      ? [...this.pairs, [team, other]]
      : this.pairs.filter((pair) => !(pair.includes(team) && pair.includes(other)));
    this.file(team, other, isOn);
    this.file(other, team, isOn);
    return true;
  }

  private file(team: string, ally: string, isOn: boolean): void {
    const allies = this.byTeam.get(team) ?? new Set();
    if (isOn) allies.add(ally);
    else allies.delete(ally);
    if (allies.size > 0) this.byTeam.set(team, allies);
    else this.byTeam.delete(team);
  }
}
