// A* one cell at a time, for ground whose penalties change too often to jump over. It grows from both ends,
// which expands about a third as many cells. Once the two frontiers have covered every cheapest path, the one
// from the sources runs on through just those cells, so that paths can be traced from its costs alone.
import type { Grid } from "../grid/grid.js";
import { PENALTY_COST, STEP_X, STEP_Y, STRAIGHT_COST } from "../grid/steps.js";
import { stepCost, stepOffsets, UNREACHED } from "./costs.js";
import { steepestSlopes } from "./estimate.js";
import { Frontier, Meeting } from "./frontier.js";
import type { UsableLandmarks } from "./landmarks.js";
import { Tracer } from "./trace.js";

const LANDMARKS_USED = 4;
const CELLS_PER_TURN = 32;
const TURNS_PER_SLICE = 256;
/** In the time that a flood takes for one cell. */
const WORK_PER_CELL = 4;
/** Targets are aimed at together if they span at most this many cells, plus this share of the way to them. */
const CLOSE_SPAN = 8;
const CLOSE_SHARE = 1 / 8;

type Phase = "gathering" | "meeting" | "finishing" | "spreading" | "done";

/** The cost of heading straight for a cell, with the tolls of both ends, or UNREACHED if a wall is in the way. */
function directCost({ width, steps, penalty }: Grid, from: number, to: number): number {
  let cost = penalty[from] * PENALTY_COST;
  for (let cell = from; cell !== to; ) {
    const across = Math.sign((to % width) - (cell % width));
    const down = Math.sign(Math.floor(to / width) - Math.floor(cell / width));
    const direction = STEP_X.findIndex((x, index) => x === across && STEP_Y[index] === down);
    if (!(steps[cell] & (1 << direction))) return UNREACHED;
    cell += down * width + across;
    cost += stepCost(direction) + penalty[cell] * PENALTY_COST;
  }
  return cost;
}

/** Its arrays serve one search after another, on any grid. */
export class CellSearch {
  private readonly meeting = new Meeting();
  readonly fromSources = new Frontier(this.meeting, 0);
  private readonly fromTarget = new Frontier(this.meeting, 2);
  private phase: Phase = "done";
  private targets: number[] = [];
  /** The target that the second frontier grows from. */
  private leader = 0;
  /** How many of the targets, in order, have been dealt with in this phase. */
  private coveredCount = 0;
  /** How much dearer than the leader's best path one through a cell of another target's path can be. */
  private slack = 0;
  private costLimit = 0;
  private tracer: Tracer | undefined;

  get expanded(): number {
    return this.fromSources.expanded + this.fromTarget.expanded;
  }

  get work(): number {
    return this.expanded * WORK_PER_CELL;
  }

  /** Searches from all the sources at once until every target has its cost. */
  begin(grid: Grid, sources: number[], targets: number[], landmarks: UsableLandmarks): void {
    this.reset(grid, targets);
    const { meeting } = this;
    const { left, right, top, bottom } = meeting.targets.enclose(targets, grid.width);
    const source = meeting.targets.nearestOf(sources, grid.width);
    const distance = meeting.targets.costFrom(source % grid.width, (source / grid.width) | 0) / STRAIGHT_COST;
    if (Math.max(right - left, bottom - top) <= CLOSE_SPAN + distance * CLOSE_SHARE) {
      const centre = ((top + bottom) >> 1) * grid.width + ((left + right) >> 1);
      this.leader = meeting.targets.enclose([centre], grid.width).nearestOf(targets, grid.width);
      meeting.targets.enclose([this.leader], grid.width);
      meeting.sources.enclose(sources, grid.width);
      meeting.slopes = steepestSlopes(grid, landmarks, LANDMARKS_USED, source, sources, [this.leader]);
      meeting.isAimed = true;
      this.fromTarget.seed(this.leader);
      this.phase = "gathering";
    }
    for (const cell of sources) this.fromSources.seed(cell);
  }

  /** Searches in every direction, as far as `costLimit`. */
  beginSpread(grid: Grid, source: number, costLimit: number): void {
    this.reset(grid, []);
    this.costLimit = costLimit;
    this.fromSources.seed(source);
  }

  /** Does one slice, and says whether the search is over. */
  advance(): boolean {
    for (let turn = 0; turn < TURNS_PER_SLICE && this.phase !== "done"; turn++) {
      if (this.phase === "meeting") this.meet();
      else if (this.phase === "finishing") this.finish();
      else if (this.phase === "gathering") this.gather();
      else this.spread();
    }
    return this.phase === "done";
  }

  costOf(target: number): number {
    return this.fromSources.costAt(this.targets[target]);
  }

  cornersFrom(target: number): number[] {
    this.tracer ??= new Tracer(
      this.meeting.grid,
      (cell) => this.fromSources.costAt(cell),
      this.targets.length > 1,
    );
    return this.tracer.cornersFrom(this.targets[target]);
  }

  /** Lets go of the grid and its tables, which an idle search must not keep alive. */
  release(): void {
    this.meeting.grid = undefined as never;
    this.meeting.slopes = [];
    this.tracer = undefined;
  }

  private reset(grid: Grid, targets: number[]): void {
    const { meeting } = this;
    this.fromSources.clear();
    this.fromTarget.clear();
    if (meeting.states.length < 4 * grid.steps.length) meeting.states = new Int32Array(4 * grid.steps.length);
    if (meeting.offsets[2] !== grid.width) meeting.offsets = stepOffsets(grid.width);
    meeting.grid = grid;
    meeting.isAimed = false;
    meeting.bestCost = UNREACHED;
    this.targets = targets;
    this.coveredCount = this.slack = this.costLimit = 0;
    this.phase = "spreading";
  }

  /** Finds a way from the leader to each other target. Its path strays by at most that way, there and back. */
  private gather(): void {
    const { targets, fromTarget } = this;
    const { penalty } = this.meeting.grid;
    for (; this.coveredCount < targets.length; this.coveredCount++) {
      const target = targets[this.coveredCount];
      const cost = Math.min(fromTarget.costAt(target), directCost(this.meeting.grid, this.leader, target));
      if (cost === UNREACHED && fromTarget.queue.size > 0) {
        fromTarget.expand(CELLS_PER_TURN);
        return;
      }
      this.slack = Math.max(this.slack, 2 * cost - (penalty[target] + penalty[this.leader]) * PENALTY_COST);
    }
    this.phase = "meeting";
  }

  private meet(): void {
    const { fromSources, fromTarget } = this;
    const near = fromSources.queue;
    const far = fromTarget.queue;
    this.costLimit = Math.min(UNREACHED, this.meeting.bestCost + this.slack);
    if (near.size === 0 || far.size === 0 || near.lowest + far.lowest > this.costLimit)
      this.phase = "finishing";
    else (near.size <= far.size ? fromSources : fromTarget).expand(CELLS_PER_TURN);
  }

  private finish(): void {
    this.fromSources.expand(CELLS_PER_TURN, this.costLimit);
    if (this.fromSources.queue.size === 0) this.phase = "done";
  }

  /** Plain Dijkstra, for targets that are too scattered to aim at. */
  private spread(): void {
    const { targets, fromSources } = this;
    const { queue } = fromSources;
    while (this.coveredCount < targets.length && this.costOf(this.coveredCount) <= queue.lowest)
      this.coveredCount++;
    if (queue.size === 0 || (this.coveredCount === targets.length && queue.lowest > this.costLimit))
      this.phase = "done";
    else fromSources.expand(CELLS_PER_TURN);
  }
}
