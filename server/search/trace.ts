// Turns a search's costs into a path's corners.
import type { Grid } from "../grid/grid.js";
import * as stepping from "../grid/steps.js";
import * as costs from "./costs.js";
import type { Trace } from "./paths.js";
import { keepSpecimen } from "./spares.js";

const { PENALTY_COST, STEP_X, STEP_Y, stepMask } = stepping;
const { lowestBit, NO_ARRIVAL, ONWARD_STEPS, stepCost } = costs;
const ALL_STEPS = stepMask(8);

export interface Ground {
  width: number;
  steps: Uint8Array;
  penalty: Uint8Array;
  /** The directions that may be taken. */
  mask: number;
  /** The link to take from a cell where no step is as cheap. */
  onward?: Map<number, { exit: number; link: { id: number; cost: number } }>;
}

export function groundOf({ width, steps, penalty, directions }: Grid, onward?: Ground["onward"]): Ground {
  return { width, steps, penalty, mask: stepMask(directions), onward };
}

/** Every so many steps a traced path leaves a mark, for later ones to join it at. */
const STEPS_PER_MARK = 4;
/** A shared end of at most this many corners is copied, so that most routes are in one piece. */
const MAX_COPIED_CORNERS = 64;
const NO_STEP = -1;

interface Traced extends Trace {
  /** Its corners to the very end, and the path that its tail follows. */
  length: number;
  leader?: Traced;
}

/** An earlier path leaves the cell with that heading, for its corner `next`. */
interface Mark {
  path: Traced;
  heading: number;
  next: number;
}

/**
 * Follows a search's costs back to a cell where it began, whose cost is its own toll. Ties go straight on, then
 * clockwise, so a path depends on the costs and not on the order in which the search found them.
 */
export class Tracer {
  /** The cost of the cell that the path has got to. */
  private cost = 0;
  private readonly marks: Map<number, Mark> | undefined;

  constructor(
    private readonly ground: Ground,
    private readonly costAt: (cell: number) => number,
    sharesPaths = false,
  ) {
    this.marks = sharesPaths ? new Map() : undefined;
  }

  traceFrom(start: number): Trace {
    const path = this.tryFrom(start);
    if (!path) throw new Error("the costs of a search do not lead back to its goal");
    return path;
  }

  /** For costs that may be out of date: nothing, if they lead into a dead end. */
  tryFrom(start: number): Trace | undefined {
    const { width, penalty, onward } = this.ground;
    const path: Traced = { corners: [start], length: 0 };
    const { corners } = path;
    this.cost = this.costAt(start);
    for (let cell = start, heading = NO_STEP, stepCount = 0; ; stepCount++) {
      const mark = this.marks?.get(cell);
      const direction = mark ? mark.heading : this.stepBack(cell, heading);
      if (heading !== NO_STEP && direction !== heading) corners.push(cell);
      if (mark) return join(path, mark);
      heading = direction;
      if (heading !== NO_STEP) {
        if (stepCount % STEPS_PER_MARK === 0) this.marks?.set(cell, { path, heading, next: corners.length });
        cell = (cell + STEP_Y[heading] * width + STEP_X[heading]) | 0;
        continue;
      }
      const arc = onward?.get(cell);
      path.length = corners.length;
      if (!arc) return this.cost === penalty[cell] * PENALTY_COST ? path : undefined;
      path.links ??= [];
      path.links.push({ link: arc.link.id, index: corners.length - 1, cost: arc.link.cost });
      cell = arc.exit;
      this.cost = this.costAt(cell);
      corners.push(cell);
    }
  }

  /** The direction of the cell that this one's cost came from. It moves `cost` on to that cell's. */
  private stepBack(cell: number, heading: number): number {
    const { width, steps, penalty, mask } = this.ground;
    const costOutside = this.cost - penalty[cell] * PENALTY_COST;
    if (costOutside === 0) return NO_STEP;
    const arrival = heading === NO_STEP ? NO_ARRIVAL : heading;
    const first = arrival & 7;
    // A cost can be dear to ask for, so steps that no cheapest path takes are not tried.
    const likely = mask === ALL_STEPS ? ONWARD_STEPS[(arrival << 8) | steps[cell]] : steps[cell] & mask;
    for (let turns = (((likely << 8) | likely) >> first) & 255; turns !== 0; turns &= turns - 1) {
      const direction = (first + lowestBit(turns)) & 7;
      const next = (cell + STEP_Y[direction] * width + STEP_X[direction]) | 0;
      if (this.costAt(next) + stepCost(direction) !== costOutside) continue;
      this.cost = costOutside - stepCost(direction);
      return direction;
    }
    return NO_STEP;
  }
}

keepSpecimen(
  new Tracer(
    { width: 0, steps: new Uint8Array(0), penalty: new Uint8Array(0), mask: 0, onward: undefined },
    () => 0,
  ),
);

function join(path: Traced, mark: Mark): Trace {
  const { corners } = path;
  // The marked path may itself have joined another before its next corner.
  const isPastOwn = mark.next === mark.path.corners.length;
  const leader = isPastOwn ? (mark.path.leader as Traced) : mark.path;
  const index = isPastOwn ? (mark.path.tail?.index as number) : mark.next;
  const shared = leader.length - index;
  path.length = corners.length + shared;
  if (shared > MAX_COPIED_CORNERS) {
    path.leader = leader;
    path.tail = { corners: leader.corners, index };
    return path;
  }
  for (const link of leader.links ?? []) {
    if (link.index < index) continue;
    path.links ??= [];
    path.links.push({ ...link, index: link.index - index + corners.length });
  }
  for (let next = index; next < leader.corners.length; next++) corners.push(leader.corners[next]);
  return path;
}
