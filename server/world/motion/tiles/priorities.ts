import type { Grid } from "../../../grid/grid.js";
import { stepMask } from "../../../grid/steps.js";
import type { Bodies } from "../../bodies/bodies.js";
import type { Roster } from "../../bodies/roster.js";
import type { Agent, Intent } from "../../routing/agent.js";
import { isBarred } from "../../routing/progress.js";

/**
 * Each step along a corridor makes a walker due sooner, by the time that it would take to undo the step and make it
 * again. So a column that is coming through keeps the right of way, and only one that is long overdue turns it back.
 */
export function creditStep({ topStride }: Bodies, { slot, step, profile }: Agent, intent: Intent): void {
  const { grid } = profile;
  // One that backs up to let another out must keep the right of way that it lends.
  if (!step || intent.letsOut || !isNarrow(grid, step.from) || !isNarrow(grid, step.to)) return;
  if (topStride[slot] > 0) intent.due += (intent.isAstray ? 2 : -2) / topStride[slot];
}

/** Whether a cell has no way out to the side: at most two straight steps lead from it. */
function isNarrow({ steps }: Grid, cell: number): boolean {
  let exits = 0;
  for (let mask = steps[cell] & stepMask(4); mask !== 0; mask &= mask - 1) exits++;
  return exits <= 2;
}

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
