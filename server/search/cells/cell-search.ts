// A* one cell at a time, for ground whose penalties change too often to jump over. It grows from both ends,
// which expands about a third as many cells. Once the two frontiers have covered every cheapest path, the one
// from the sources runs on through just those cells, so that paths can be traced from its costs alone.
import type { Grid } from "../../grid/grid.js";
import { STRAIGHT_COST } from "../../grid/steps.js";
import { CELLS_PER_SLICE } from "../coroutine.js";
import { stepOffsets, UNREACHED } from "../costs.js";
import { Box, steepestSlopes } from "../estimate.js";
import type { UsableLandmarks } from "../landmarks/landmarks.js";
import type { Trace } from "../paths.js";
import { groundOf, Tracer } from "../trace.js";
import { Frontier, Meeting } from "./frontier.js";

const LANDMARKS_USED = 4;
const CELLS_PER_TURN = 32;
const TURNS_PER_SLICE = CELLS_PER_SLICE / CELLS_PER_TURN;
/** In the time that a wavefront takes for one cell. */
const WORK_PER_CELL = 4;
/** Targets are aimed at together if they span at most this many cells, plus this share of the way to them. */
const CLOSE_SPAN = 8;
const CLOSE_SHARE = 1 / 8;
/** How far round a group its members look for a way onto the leader's path. */
const JOINING_MARGIN = 6;

type Phase = "meeting" | "finishing" | "spreading" | "done";

/** Its arrays serve one search after another, on any grid. */
export class CellSearch {
  private readonly meeting = new Meeting();
  private readonly fromSources = new Frontier(this.meeting, 0);
  private readonly fromTarget = new Frontier(this.meeting, 2);
  private phase: Phase = "done";
  private targets: number[] = [];
  private sources: number[] = [];
  /** The target that the second frontier grows from. */
  private leader = 0;
  /** For a group, until its other members have joined the search: their box, and the cells put off till then. */
  private joining: { box: Box; putOff: number[] } | undefined;
  /** Whether `costLimit` follows the cheapest meeting of the frontiers. */
  private isLeading = false;
  /** How many of the targets, in order, a spread has settled. */
  private coveredCount = 0;
  /** Joining sets the second frontier back. It makes that up first, which is mostly done close to the group. */
  private regainedPriority = 0;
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
    this.sources = sources;
    const { meeting } = this;
    const { left, right, top, bottom } = meeting.targets.enclose(targets, grid);
    const source = meeting.targets.nearestOf(sources, grid.width);
    const distance = meeting.targets.costFrom(source % grid.width, (source / grid.width) | 0) / STRAIGHT_COST;
    if (Math.max(right - left, bottom - top) <= CLOSE_SPAN + distance * CLOSE_SHARE) {
      const centre = ((top + bottom) >> 1) * grid.width + ((left + right) >> 1);
      this.leader = meeting.targets.enclose([centre], grid).nearestOf(targets, grid.width);
      meeting.targets.enclose([this.leader], grid);
      meeting.sources.enclose(sources, grid);
      meeting.slopes = steepestSlopes(grid, landmarks, LANDMARKS_USED, source, sources, [this.leader]);
      meeting.isAimed = true;
      this.fromTarget.seed(this.leader);
      if (targets.length > 1) this.joining = { box: new Box().enclose(targets, grid), putOff: [] };
      this.isLeading = true;
      this.phase = "meeting";
    }
    for (const cell of sources) this.fromSources.seed(cell);
  }

  /** Does one slice, and says whether the search is over. */
  advance(): boolean {
    for (let turn = 0; turn < TURNS_PER_SLICE && this.phase !== "done"; turn++) {
      if (this.phase === "meeting") this.meet();
      else if (this.phase === "finishing") this.finish();
      else this.spread();
    }
    return this.phase === "done";
  }

  costOf(target: number): number {
    return this.fromSources.costAt(this.targets[target]);
  }

  traceFrom(target: number): Trace {
    this.tracer ??= new Tracer(
      groundOf(this.meeting.grid),
      (cell) => this.fromSources.costAt(cell),
      this.targets.length > 1,
    );
    return this.tracer.traceFrom(this.targets[target]);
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
    this.joining = undefined;
    this.coveredCount = this.regainedPriority = this.costLimit = 0;
    this.phase = "spreading";
  }

  private meet(): void {
    const { fromSources, fromTarget } = this;
    const near = fromSources.queue;
    const far = fromTarget.queue;
    if (this.isLeading) this.costLimit = this.meeting.bestCost;
    if (near.size === 0 || far.size === 0 || near.lowest + far.lowest > this.costLimit)
      this.phase = "finishing";
    else
      (near.size <= far.size && far.lowest >= this.regainedPriority ? fromSources : fromTarget).expand(
        CELLS_PER_TURN,
      );
  }

  private finish(): void {
    const { fromSources, joining } = this;
    fromSources.expand(CELLS_PER_TURN, this.costLimit, joining && this.sparesOrPutsOff);
    if (fromSources.queue.size > 0) return;
    if (joining) this.joinMembers(joining.putOff);
    else this.phase = "done";
  }

  private readonly sparesOrPutsOff = (cell: number): boolean => {
    const { width } = this.meeting.grid;
    const gap = this.joining?.box.costFrom(cell % width, (cell / width) | 0) ?? 0;
    if (gap <= JOINING_MARGIN * STRAIGHT_COST) return true;
    this.joining?.putOff.push(cell);
    return false;
  };

  /**
   * Each member now has some path, by way of the leader's. It joins the second frontier at an offset that makes
   * this path tie with the leader's, so the frontiers meet again only where they could find it a better one.
   */
  private joinMembers(putOff: number[]): void {
    const { fromSources, fromTarget, targets } = this;
    if (targets.some((target) => fromSources.costAt(target) === UNREACHED)) {
      // A wall divides the group, so it is scattered after all.
      this.reset(this.meeting.grid, targets);
      for (const cell of this.sources) fromSources.seed(cell);
      return;
    }
    this.regainedPriority = fromTarget.queue.lowest;
    for (const cell of putOff) fromSources.requeue(cell);
    for (const target of targets) fromTarget.seed(target, this.costLimit - fromSources.costAt(target));
    this.joining = undefined;
    this.isLeading = false;
    this.phase = "meeting";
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
