import type { Agent } from "./agent.js";
import type { PathGoal } from "./path-goal.js";

/** A unit looks this far back for a search to share, since many goals may lie on one line. */
const OPEN_BATCHES = 32;

/** The units that share one search. */
export interface Batch<Unit extends Agent = Agent> {
  agents: Unit[];
  goal: PathGoal;
  /** Whether any of them will give up another order for it. */
  supersedes?: boolean;
}

/** Sorts units into searches. Those of one order, or one owner, share one if they have the same profile and goal. */
export class Batches<Unit extends Agent> {
  readonly all: Batch<Unit>[] = [];
  private readonly byColumn = new Map<number, Batch<Unit>[]>();

  /** Returns whether the unit needs a search of its own. */
  add(agent: Unit, goal: PathGoal): boolean {
    const open = this.byColumn.get(goal.x) ?? [];
    const shared = open.findLast((batch) => serves(batch, agent, goal));
    if (shared) {
      shared.agents.push(agent);
      return false;
    }
    const batch = { agents: [agent], goal };
    this.all.push(batch);
    if (open.push(batch) > OPEN_BATCHES) open.shift();
    this.byColumn.set(goal.x, open);
    return true;
  }
}

function serves({ agents: [first], goal }: Batch, agent: Agent, wanted: PathGoal): boolean {
  if (first.profile !== agent.profile || goal.y !== wanted.y || goal.range !== wanted.range) return false;
  if (goal.order === wanted.order) return goal.beside?.radius === wanted.beside?.radius;
  const isAlike = goal.partial === wanted.partial && goal.maxCost === wanted.maxCost;
  return isAlike && !goal.beside && !wanted.beside && first.traits.owner === agent.traits.owner;
}
