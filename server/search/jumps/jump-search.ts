// A* over jump points (jump-points.ts), for even ground. It slows with the number of wall corners and painted edges.
// The path must not depend on which landmarks happen to be built, so ties are all explored and settled by cell index.
// Among scattered obstacles, or with four directions, most of the work would be ties. There A* only finds the cost,
// and a dive, which is a depth-first search in an order that the cells alone decide, takes the first path of that cost.
import { PENALTY_COST } from "../../grid/steps.js";
import { withRoom } from "../arrays.js";
import { CELLS_PER_SLICE } from "../coroutine.js";
import * as costs from "../costs.js";
import { Box, type Slope, steepestSlopes } from "../estimate.js";
import { Heap } from "../heap.js";
import type { Trace } from "../paths.js";
import { Branches } from "./branches.js";
import type { JumpGraph } from "./jump-graph.js";
import * as layout from "./jump-layout.js";
import { retraceJump } from "./retrace.js";

const { CELL, COLUMN, ROW, TOLL, LANDMARKS_VERSION, LANDMARK_COSTS, NODE_LENGTH } = layout;
const { LIST_END, LEFT, TOP, RIGHT, BOTTOM, FIRST_JUMP, JUMP_LENGTH } = layout;
const { larger, UNREACHED } = costs;

// A node's state in one search.
const SEARCH_NUMBER = 0;
const COST = 1;
const COST_LEFT = 2;
const PARENT = 3;
/** From the low byte up: directions still to jump in, which mean that it is queued; those taken; those dived in. */
const DIRECTIONS = 4;
const STATE_LENGTH = 5;

const NO_PARENT = -1;
const LANDMARKS_USED = 4;
/** Among scattered obstacles no landmark is nearly right, and twice as many save a seventh of the nodes. */
const LANDMARKS_IN_CLUTTER = 8;
/** Above a step's cost, so that of two ties the one that has got farther, and straighter, is followed first. */
const RANK_PER_CELL = 110;
/** They are ranked by insertion. */
const MAX_DIVE_SOURCES = 256;
const WORK_PER_SLICE = 4 * CELLS_PER_SLICE;
/** In the time that a wavefront takes for one cell. */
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
  /** The total of the node being expanded. Nodes with no higher total skip the heap for `branches`. */
  private currentTotal = 0;
  private readonly branches = new Branches();
  /** Whether A* stops at the first cheapest path, and leaves the ties to a dive. */
  private skipsTies = false;
  private isDiving = false;

  /** Searches from all the sources at once until every target has its cost. */
  begin(graph: JumpGraph, sources: number[], targets: number[]): void {
    const { grid } = graph.points;
    this.graph = graph;
    this.sources = sources;
    this.expanded = this.work = this.nodeRoom = 0;
    this.skipsTies = targets.length === 1 && sources.length <= MAX_DIVE_SOURCES && graph.points.aboundsInTies;
    this.isDiving = false;
    this.branches.clear();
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
      // V8 gives literals that begin with x and y one shape, so a fraction in any would make these floats too.
      this.targets.push({ cell, x: cell - y * grid.width, y, cost, parent: NO_PARENT });
    }
    if (this.targets.every(({ cost }) => cost < UNREACHED)) this.costLimit = 0;
    const likeliest = this.box.enclose(targets, grid).nearestOf(sources, grid.width);
    const slopeCount = this.skipsTies ? LANDMARKS_IN_CLUTTER : LANDMARKS_USED;
    this.slopes = steepestSlopes(grid, graph.landmarks.usable, slopeCount, likeliest, sources, targets);
    this.leaveSources();
  }

  /** Does one slice, and says whether the search is over. */
  advance(): boolean {
    const { graph } = this;
    // A landmark that was replaced during a pause no longer matches its slope.
    if (this.replacements !== graph.landmarks.replacements) {
      this.begin(
        graph,
        this.sources,
        this.targets.map(({ cell }) => cell),
      );
    }
    const workBefore = this.workDone;
    const workLimit = workBefore + WORK_PER_SLICE;
    let isOver = !this.isDiving && this.explore(workLimit) && !this.beginDive();
    while (this.isDiving && !isOver && this.workDone < workLimit) isOver = !this.dive();
    this.work += this.workDone - workBefore;
    return isOver;
  }

  costOf(target: number): number {
    return this.targets[target].cost;
  }

  traceFrom(target: number): Trace {
    const { nodes, points } = this.graph;
    let { x, y, cell, parent } = this.targets[target];
    const corners = [cell];
    let heading = 0;
    for (let node = parent; node !== NO_PARENT; node = this.states[node * STATE_LENGTH + PARENT]) {
      const across = nodes[node * NODE_LENGTH + COLUMN] - x;
      const down = nodes[node * NODE_LENGTH + ROW] - y;
      heading = retraceJump(corners, heading, across, down, points.grid);
      x += across;
      y += down;
    }
    return { corners };
  }

  /** Lets go of the grid and its tables, which an idle search must not keep alive. */
  release(): void {
    this.graph = undefined as never;
    this.slopes = [];
  }

  /** Only its differences within a slice mean anything, since other searches add to the graph's count. */
  private get workDone(): number {
    return this.expanded * WORK_PER_NODE + this.graph.runCount;
  }

  private makeRoom(): void {
    const { count } = this.graph;
    if (count === this.nodeRoom) return;
    this.nodeRoom = count;
    this.states = withRoom(this.states, count * STATE_LENGTH);
    this.heap.reserve(count);
  }

  private leaveSources(): void {
    const { grid, mask } = this.graph.points;
    for (const source of this.sources) {
      if (grid.stepsBack[source] === 0) continue;
      const node = this.graph.nodeAt(source);
      const [onward, cost] = [grid.stepsBack[source] & mask, grid.penalty[source] * PENALTY_COST];
      this.makeRoom();
      if (this.isDiving) this.branch(node, onward, cost, NO_PARENT);
      else this.reach(node, onward, cost, NO_PARENT);
    }
  }

  /** A* itself. Says whether it has ended. */
  private explore(workLimit: number): boolean {
    const { heap, branches } = this;
    const tieMargin = this.skipsTies ? 1 : 0;
    while (heap.size + branches.size > 0) {
      if (this.workDone >= workLimit) return false;
      const node = branches.size > 0 ? branches.pop() : heap.pop();
      this.currentTotal = heap.poppedTotal;
      if (this.currentTotal + tieMargin > this.costLimit) break;
      this.expand(node);
    }
    return true;
  }

  private expand(node: number): void {
    const { graph } = this;
    const state = node * STATE_LENGTH;
    const cost = this.states[state + COST];
    const known = this.states[state + DIRECTIONS];
    this.states[state + DIRECTIONS] = (known | (known << 8)) & 0xff00;
    this.expanded++;
    const list = graph.listOf(node, known & 255);
    this.makeRoom();
    const { jumps } = graph;
    if (this.passesTargets(list)) this.meetTargets(node, known & 255);
    for (let jump = list + FIRST_JUMP, end = jumps[list + LIST_END]; jump < end; jump += JUMP_LENGTH) {
      this.reach(jumps[jump] >> 8, jumps[jump] & 255, (cost + jumps[jump + 1]) | 0, node);
    }
  }

  /** Whether a list's box overlaps the targets', which it does unless one of the four differences is negative. */
  private passesTargets(list: number): boolean {
    const { box } = this;
    const { jumps } = this.graph;
    const gapAcross = (jumps[list + RIGHT] - box.left) | (box.right - jumps[list + LEFT]);
    const gapDown = (jumps[list + BOTTOM] - box.top) | (box.bottom - jumps[list + TOP]);
    return (gapAcross | gapDown) >= 0;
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
    if (total !== this.currentTotal) this.heap.push(node, total, costLeft);
    else if (this.skipsTies) this.branches.add(node, this.rankOf(node, total - costLeft));
    else this.branches.push(node);
  }

  private rankOf(node: number, cost: number): number {
    const across = this.graph.nodes[node * NODE_LENGTH + COLUMN] - this.box.left;
    const down = this.graph.nodes[node * NODE_LENGTH + ROW] - this.box.top;
    return (cost + RANK_PER_CELL * Math.sqrt(across * across + down * down)) | 0;
  }

  /** Says whether a dive is needed. */
  private beginDive(): boolean {
    this.isDiving = this.skipsTies && this.targets[0].parent !== NO_PARENT;
    if (!this.isDiving) return false;
    this.branches.clear();
    this.leaveSources();
    return true;
  }

  /** Follows the next branch, and says whether the target is still to be met. */
  private dive(): boolean {
    const { graph, branches } = this;
    const target = this.targets[0];
    const node = branches.pop();
    const { cost } = branches;
    const state = node * STATE_LENGTH;
    const untried = branches.onward & ~(this.states[state + DIRECTIONS] >> 16);
    if (untried === 0 || cost > this.states[state + COST]) return true;
    this.states[state + DIRECTIONS] |= untried << 16;
    this.states[state + PARENT] = branches.parent;
    this.expanded++;
    const list = graph.listOf(node, untried);
    this.makeRoom();
    if (this.passesTargets(list) && cost + graph.costTo(node, untried, target.x, target.y) === target.cost) {
      target.parent = node;
      return false;
    }
    const { jumps } = graph;
    for (let jump = list + FIRST_JUMP, end = jumps[list + LIST_END]; jump < end; jump += JUMP_LENGTH)
      this.branch(jumps[jump] >> 8, jumps[jump] & 255, (cost + jumps[jump + 1]) | 0, node);
    return true;
  }

  /** Drops only what cannot be on a cheapest path, so the landmarks do not change which one the dive finds. */
  private branch(node: number, onward: number, cost: number, parent: number): void {
    const { states } = this;
    const state = Math.imul(node, STATE_LENGTH);
    const isNew = states[state + SEARCH_NUMBER] !== this.searchNumber;
    if (!isNew && cost > states[state + COST]) return;
    const costLeft = isNew ? this.costLeft(node) : states[state + COST_LEFT];
    if (cost + costLeft > this.costLimit) return;
    if (isNew || cost < states[state + COST]) {
      states[state + SEARCH_NUMBER] = this.searchNumber;
      states[state + COST] = cost;
      states[state + COST_LEFT] = costLeft;
      states[state + DIRECTIONS] = 0;
    }
    this.branches.add(node, this.rankOf(node, cost), onward, cost, parent);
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
