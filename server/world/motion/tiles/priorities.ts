import type { Roster } from "../../bodies/roster.js";
import type { Agent } from "../../routing/agent.js";
import { isBarred } from "../../routing/progress.js";

/**
 * Who chooses first: steered units, then walkers, then followers, and last those that cannot get on anyway. Among
 * each, the heavier, and then the one that is due sooner. So short trips go first, and a long one's turn comes.
 */
export class Priorities {
  private ranks = new Uint8Array(0);
  private dues = new Float64Array(0);
  private isEntered = new Uint8Array(0);
  /** The last tick's order is nearly this one's, which makes the sort quick. The result does not depend on it. */
  private order: number[] = [];

  constructor(private readonly roster: Roster<Agent>) {}

  enter(agent: Agent): void {
    const { target, stride } = this.roster.bodies;
    const { slot, steering, intent } = agent;
    if (this.ranks.length < target.length) {
      this.ranks = new Uint8Array(target.length);
      this.dues = new Float64Array(target.length);
      this.isEntered = new Uint8Array(target.length);
    }
    this.ranks[slot] = steering ? 0 : isBarred(agent) || stride[slot] === 0 ? 3 : target[slot] === 0 ? 1 : 2;
    this.dues[slot] = intent?.due ?? 0;
    this.isEntered[slot] = 1;
  }

  isLast(slot: number): boolean {
    return this.ranks[slot] === 3;
  }

  /** The slots of those that have been entered since the last call. */
  take(): number[] {
    const { ranks, dues, isEntered } = this;
    const { mass, id, end } = this.roster.bodies;
    const order: number[] = [];
    const add = (slot: number): void => {
      if (!isEntered[slot]) return;
      isEntered[slot] = 0;
      order.push(slot);
    };
    for (const slot of this.order) add(slot);
    for (let slot = 0; slot < end; slot++) add(slot);
    this.order = order.sort(
      (a, b) => ranks[a] - ranks[b] || mass[b] - mass[a] || dues[a] - dues[b] || id[a] - id[b],
    );
    return this.order;
  }
}
