// A* over jump points. Ties are all explored and then settled by cell index, so the path does not depend
// on which landmarks happen to be built.
import { PENALTY_COST } from "../grid/steps.js";
import { withRoom } from "./arrays.js";
import * as costs from "./costs.js";
import { Box, type Slope, steepestSlopes } from "./estimate.js";
import { Heap } from "./heap.js";
import type { JumpGraph } from "./jump-graph.js";
import * as layout from "./jump-layout.js";
import { retraceJump } from "./trace.js";

const { CELL, COLUMN, ROW, TOLL, LANDMARKS_VERSION, LANDMARK_COSTS, NODE_LENGTH } = layout;
const { LIST_END, LEFT, TOP, RIGHT, BOTTOM, FIRST_JUMP, JUMP_LENGTH } = layout;
const { larger, UNREACHED } = costs;

// A node's state in one search.
const SEARCH_NUMBER = 0;
const COST = 1;
const COST_LEFT = 2;
const PARENT = 3;
/** Directions still to jump in, in the low byte; those already taken, in the next. Non-zero low byte: queued. */
const DIRECTIONS = 4;
const STATE_LENGTH = 5;

const NO_PARENT = -1;
const LANDMARKS_USED = 4;
const WORK_PER_SLICE = 32_768;
/** In the time that a flood takes for one cell. */
const WORK_PER_NODE = 8;

interface Target {
  x: number;
  y: number;
  cell: number;
  cost: number;
  parent: number;
}

/** Its arrays serve one search after another, on any grid. */
export class JumpSearch {
  expanded = 0;
  work = 0;
  private states = new Int32Array(0);
  private searchNumber = 0;
  private readonly heap = new Heap();
  private readonly box = new Box();
  private slopes: Slope[] = [];
  private graph!: JumpGraph;
  private targets: Target[] = [];
  /** The highest of the targets' costs so far. */
  private costLimit = UNREACHED;
  private replacements = 0;
  private sources: number[] = [];
  private nodeRoom = 0;
  /** The total of the node being expanded. Nodes with no higher total skip the heap for the stack below. */
  private currentTotal = 0;
  private tied = new Int32Array(0);
  private tiedCount = 0;

  /** Searches from all the sources at once until every target has its cost. */
  begin(graph: JumpGraph, sources: number[], targets: number[]): void {
    const { grid } = graph.points;
    this.graph = graph;
    this.sources = sources;
    this.expanded = this.work = this.nodeRoom = this.tiedCount = 0;
    this.currentTotal = -1;
    this.costLimit = UNREACHED;
    this.replacements = graph.landmarks.replacements;
    this.heap.clear();
    if (++this.searchNumber === UNREACHED) {
      this.states.fill(0);
      this.searchNumber = 1;
    }
    this.targets = [];
    for (const cell of targets) {
      const y = (cell / grid.width) | 0;
      const cost = sources.includes(cell) ? grid.penalty[cell] * PENALTY_COST : UNREACHED;
      this.targets.push({ x: cell - y * grid.width, y, cell, cost, parent: NO_PARENT });
    }
    if (this.targets.every(({ cost }) => cost < UNREACHED)) this.costLimit = 0;
    const likeliest = this.box.enclose(targets, grid.width).nearestOf(sources, grid.width);
    this.slopes = steepestSlopes(grid, graph.landmarks.usable, LANDMARKS_USED, likeliest, sources, targets);
    for (const source of sources) {
      if (grid.steps[source] === 0) continue;
      const node = graph.nodeAt(source);
      this.makeRoom();
      this.reach(node, grid.steps[source], grid.penalty[source] * PENALTY_COST, NO_PARENT);
    }
  }

  /** Does one slice, and says whether the search is over. */
  advance(): boolean {
    const { heap, graph } = this;
    // A landmark that was replaced during a pause no longer matches its slope.
    if (this.replacements !== graph.landmarks.replacements) {
      this.begin(
        graph,
        this.sources,
        this.targets.map(({ cell }) => cell),
      );
    }
    const workBefore = this.expanded * WORK_PER_NODE + graph.runCount;
    let work = 0;
    while (work < WORK_PER_SLICE && heap.size + this.tiedCount > 0) {
      const node = this.tiedCount > 0 ? this.tied[--this.tiedCount] : heap.pop();
      this.currentTotal = heap.poppedTotal;
      if (this.currentTotal > this.costLimit) break;
      this.expand(node);
      work = this.expanded * WORK_PER_NODE + graph.runCount - workBefore;
    }
    this.work += work;
    return work < WORK_PER_SLICE;
  }

  costOf(target: number): number {
    return this.targets[target].cost;
  }

  cornersFrom(target: number): number[] {
    const { nodes, points } = this.graph;
    let { x, y, cell, parent } = this.targets[target];
    const { width } = points.grid;
    const corners = [cell];
    let heading = 0;
    for (let node = parent; node !== NO_PARENT; node = this.states[node * STATE_LENGTH + PARENT]) {
      const across = nodes[node * NODE_LENGTH + COLUMN] - x;
      const down = nodes[node * NODE_LENGTH + ROW] - y;
      heading = retraceJump(corners, heading, across, down, width);
      x += across;
      y += down;
    }
    return corners;
  }

  /** Lets go of the grid and its tables, which an idle search must not keep alive. */
  release(): void {
    this.graph = undefined as never;
    this.slopes = [];
  }

  private makeRoom(): void {
    const { count } = this.graph;
    if (count === this.nodeRoom) return;
    this.nodeRoom = count;
    this.states = withRoom(this.states, count * STATE_LENGTH);
    this.tied = withRoom(this.tied, count);
    this.heap.reserve(count);
  }

  private expand(node: number): void {
    const { graph, box } = this;
    const state = node * STATE_LENGTH;
    const cost = this.states[state + COST];
    const known = this.states[state + DIRECTIONS];
    this.states[state + DIRECTIONS] = (known | (known << 8)) & 0xff00;
    this.expanded++;
    const list = graph.listOf(node, known & 255);
    this.makeRoom();
    const { jumps } = graph;
    const gapAcross = (jumps[list + RIGHT] - box.left) | (box.right - jumps[list + LEFT]);
    const gapDown = (jumps[list + BOTTOM] - box.top) | (box.bottom - jumps[list + TOP]);
    // The boxes overlap unless one of the four differences is negative.
    if ((gapAcross | gapDown) >= 0) this.meetTargets(node, known & 255);
    for (let jump = list + FIRST_JUMP, end = jumps[list + LIST_END]; jump < end; jump += JUMP_LENGTH) {
      this.reach(jumps[jump] >> 8, jumps[jump] & 255, (cost + jumps[jump + 1]) | 0, node);
    }
  }

  private reach(node: number, onward: number, cost: number, parent: number): void {
    const { states } = this;
    const state = Math.imul(node, STATE_LENGTH);
    if (states[state + SEARCH_NUMBER] === this.searchNumber) {
      if (cost <= states[state + COST]) this.reachAgain(node, onward, cost, parent);
      return;
    }
    const costLeft = this.costLeft(node);
    const total = (cost + costLeft) | 0;
    if (total > this.costLimit) return;
    states[state + SEARCH_NUMBER] = this.searchNumber;
    states[state + COST] = cost;
    states[state + COST_LEFT] = costLeft;
    states[state + PARENT] = parent;
    states[state + DIRECTIONS] = onward;
    this.enqueue(node, total, costLeft);
  }

  /** At a cost no higher than before. A tie may open directions that the first arrival ruled out. */
  private reachAgain(node: number, onward: number, cost: number, parent: number): void {
    const { states } = this;
    const state = node * STATE_LENGTH;
    const known = states[state + DIRECTIONS];
    const isQueued = (known & 255) !== 0;
    if (cost < states[state + COST]) {
      states[state + COST] = cost;
      states[state + PARENT] = parent;
      states[state + DIRECTIONS] = onward;
    } else {
      if (this.precedes(parent, states[state + PARENT])) states[state + PARENT] = parent;
      const untried = onward & ~(known >> 8);
      states[state + DIRECTIONS] = known | untried;
      if (isQueued || untried === 0) return;
    }
    const costLeft = states[state + COST_LEFT];
    if (isQueued) this.heap.decrease(node, cost + costLeft, costLeft);
    else this.enqueue(node, cost + costLeft, costLeft);
  }

  private enqueue(node: number, total: number, costLeft: number): void {
    if (total === this.currentTotal) this.tied[this.tiedCount++] = node;
    else this.heap.push(node, total, costLeft);
  }

  /** Breaks a tie between two parents. Node numbers depend on history, so their cells decide. */
  private precedes(node: number, other: number): boolean {
    const { nodes } = this.graph;
    return node !== other && nodes[node * NODE_LENGTH + CELL] < nodes[other * NODE_LENGTH + CELL];
  }

  private costLeft(node: number): number {
    const { slopes, graph } = this;
    const { nodes } = graph;
    const record = Math.imul(node, NODE_LENGTH);
    if (nodes[record + LANDMARKS_VERSION] !== graph.landmarks.version) graph.copyLandmarks(node);
    const toll = nodes[record + TOLL];
    let bound = this.box.costFrom(nodes[record + COLUMN], nodes[record + ROW]);
    for (let rank = 0; rank < slopes.length; rank++) {
      const slope = slopes[rank];
      const level = slope.levelOf(nodes[(record + LANDMARK_COSTS + slope.slot) | 0], toll);
      bound = larger(bound, (slope.targetLevel - level) | 0);
    }
    return bound;
  }

  private meetTargets(node: number, directions: number): void {
    const costSoFar = this.states[node * STATE_LENGTH + COST];
    let costLimit = 0;
    for (const target of this.targets) {
      const cost = costSoFar + this.graph.costTo(node, directions, target.x, target.y);
      if (
        cost < target.cost ||
        (cost === target.cost && cost < UNREACHED && this.precedes(node, target.parent))
      ) {
        target.cost = cost;
        target.parent = node;
      }
      costLimit = Math.max(costLimit, target.cost);
    }
    this.costLimit = costLimit;
  }
}
