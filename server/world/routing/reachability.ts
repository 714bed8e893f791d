import { regionsOf } from "../../grid/regions.js";
import { lengthOf } from "../base/geometry.js";
import type { Roster } from "../bodies/roster.js";
import type { Budget } from "../step/budgets.js";
import type { AgentProfile } from "../terrain/profile.js";
import type { Agent } from "./agent.js";
import { type PathGoal, queryFor } from "./path-goal.js";

/** Openings are noticed this far round a goal while walking; the rest of a longer range, at the path's end. */
const WATCHED_RANGE = 16;

/** Whether a goal can be reached by now, from the region labels alone. One look round it serves a whole order. */
export class Reachability {
  /** A cell of each region round a goal. It lasts one tick. */
  private readonly ends = new Map<string, number[]>();

  constructor(
    private readonly roster: Roster<Agent>,
    readonly budget: Budget,
  ) {}

  forget(): void {
    if (this.ends.size > 0) this.ends.clear();
  }

  canReach(agent: Agent, goal: PathGoal): boolean {
    const { profile } = agent;
    const key = `${goal.order} ${goal.x} ${goal.y} ${profile.key}`;
    const ends = this.ends.get(key) ?? this.oneForEachRegion(profile, cellsAt(profile, goal));
    this.ends.set(key, ends);
    this.budget.spend(10 + ends.length);
    return ends.some((end) => profile.canReach(this.roster.cellOf(agent), end));
  }

  private oneForEachRegion(profile: AgentProfile, cells: number[]): number[] {
    this.budget.spend(cells.length);
    if (cells.length === 1) return cells;
    const regions = regionsOf(profile.grid);
    return [...new Map(cells.map((cell) => [regions.labelAt(cell), cell])).values()];
  }
}

function cellsAt(profile: AgentProfile, goal: PathGoal): number[] {
  const cells = Array.from(queryFor(profile, new Int32Array(), goal).ends ?? []);
  const reach = goal.beside ? -1 : Math.min(WATCHED_RANGE, Math.floor(goal.range));
  for (let dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++)
      if (lengthOf(dx, dy) <= goal.range) cells.push(profile.cellAt(goal.x + dx, goal.y + dy));
  }
  return cells;
}
