import { STEP_X, STEP_Y } from "../../grid/steps.js";
import type { AgentProfile } from "../terrain/profile.js";

/** The most cells that a window reaches from its middle. */
export const WIDEST_WINDOW = 127;
/** What `tollAt` gives for a cell that cannot be entered. */
export const BARRED = -1;
/** What it adds for a cell so close to a unit that a step out of it may be barred. Other tolls are even. */
export const CLOSE_BY = 1;

const SIDE_BITS = 8;
const SIDE = 1 << SIDE_BITS;
/** Small whole costs, so that plain lists can order the search. */
export const STEP_COST = 10;
const DIAGONAL_COST = 14;

const columnOf = (node: number): number => node & (SIDE - 1);
const rowOf = (node: number): number => node >> SIDE_BITS;

export interface LocalQuery {
  profile: AgentProfile;
  start: number;
  /** The search heads for this cell, and ends at the first that `isGoal` accepts. */
  towards: number;
  isGoal(cell: number): boolean;
  /** What other units add to the cost of entering a cell, or `BARRED`. */
  tollAt(cell: number): number;
  /** Likewise for the ground between two cells that are both close by. */
  stepToll(from: number, to: number): number;
  window: number;
  maxCells: number;
}

/**
 * A* in a window round a unit, on the main thread, with other units as obstacles. It shares no tables with the
 * real search, because units move every tick and those tables are for things that do not.
 */
export class LocalSearch {
  /** Of the last search: the cells that it expanded, and whether only its limits kept it from going on. */
  expanded = 0;
  wasCutOff = false;
  private readonly stamps = new Uint32Array(SIDE * SIDE);
  private readonly costs = new Int32Array(SIDE * SIDE);
  private readonly tolls = new Int32Array(SIDE * SIDE);
  private readonly cameBy = new Uint8Array(SIDE * SIDE);
  private stamp = 0;

  /** The cells of a cheapest way, from its end back to the start. */
  find(query: LocalQuery): number[] | undefined {
    const { profile, start, towards, window } = query;
    const { steps, penalty, width, directions } = profile.grid;
    const { stamps, costs, tolls, cameBy } = this;
    const stamp = ++this.stamp;
    const left = (start % width) - WIDEST_WINDOW;
    const top = Math.floor(start / width) - WIDEST_WINDOW;
    const goalColumn = (towards % width) - left;
    const goalRow = Math.floor(towards / width) - top;
    const saved = directions === 8 ? 2 * STEP_COST - DIAGONAL_COST : 0;
    const turn = directions === 8 ? 1 : 2;
    const cellOf = (node: number): number => (top + rowOf(node)) * width + left + columnOf(node);
    const estimate = (node: number): number => {
      const across = Math.abs(columnOf(node) - goalColumn);
      const down = Math.abs(rowOf(node) - goalRow);
      return STEP_COST * (across + down) - saved * Math.min(across, down);
    };
    const tollOf = (node: number): number => {
      if (stamps[node] !== stamp) {
        stamps[node] = stamp;
        costs[node] = 0x7fffffff;
        tolls[node] = query.tollAt(cellOf(node));
      }
      return tolls[node];
    };

    const first = WIDEST_WINDOW * SIDE + WIDEST_WINDOW;
    const least = estimate(first);
    const open = [[first]];
    tollOf(first);
    costs[first] = this.expanded = 0;
    this.wasCutOff = false;
    for (let excess = 0; excess < open.length; excess++) {
      while (open[excess]?.length) {
        const node = open[excess].pop() as number;
        if (costs[node] + estimate(node) !== least + excess) continue;
        const cell = cellOf(node);
        if (query.isGoal(cell)) return this.trace(node, first).map(cellOf);
        const offCentre = Math.max(
          Math.abs(columnOf(node) - WIDEST_WINDOW),
          Math.abs(rowOf(node) - WIDEST_WINDOW),
        );
        const isSpent = ++this.expanded > query.maxCells;
        this.wasCutOff ||= isSpent || offCentre >= window;
        if (isSpent) return undefined;
        for (let direction = 0; direction < 8 && offCentre < window; direction += turn) {
          const next = node + STEP_X[direction] + STEP_Y[direction] * SIDE;
          if (!(steps[cell] & (1 << direction)) || tollOf(next) === BARRED) continue;
          const between = tolls[node] & tolls[next] & CLOSE_BY ? query.stepToll(cell, cellOf(next)) : 0;
          if (between === BARRED) continue;
          const cost =
            costs[node] +
            (direction & 1 ? DIAGONAL_COST : STEP_COST) +
            penalty[cellOf(next)] +
            Math.max(between, tolls[next]);
          if (cost >= costs[next]) continue;
          costs[next] = cost;
          cameBy[next] = direction;
          const nextExcess = cost + estimate(next) - least;
          open[nextExcess] ??= [];
          open[nextExcess].push(next);
        }
      }
    }
    return undefined;
  }

  private trace(last: number, first: number): number[] {
    const nodes = [last];
    for (let node = last; node !== first; nodes.push(node))
      node -= STEP_X[this.cameBy[node]] + STEP_Y[this.cameBy[node]] * SIDE;
    return nodes;
  }
}

let shared: LocalSearch | undefined;

/** Its scratch memory is made on first use, and serves every world of the process. */
export function localSearch(): LocalSearch {
  shared ??= new LocalSearch();
  return shared;
}
