// A* over jump points. Ties are all explored and then settled by cell index, so the path does not depend
// on which landmarks happen to be built.
import { PENALTY_COST, STEP_X, STEP_Y } from "../grid/steps.js";
import { grown } from "./arrays.js";
import { larger, lowestBit, UNREACHED } from "./costs.js";
import { Box, type Slope, steepestSlopes } from "./estimate.js";
import { Heap } from "./heap.js";
import {
  CELL,
  COLUMN,
  FIRST_JUMP,
  JUMP_LENGTH,
  type JumpGraph,
  LANDMARK_COSTS,
  LIST_END,
  ROW,
  RUN_LENGTH,
  TOLL,
} from "./jump-graph.js";
import { addJump } from "./trace.js";

// A node's state in one search.
const SEARCH_NUMBER = 0;
const COST = 1;
const COST_LEFT = 2;
const PARENT = 3;
/** Directions still to jump in, in the low byte; those already taken, in the next. Non-zero low byte: in the heap. */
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
  private states = new Int32Array(256 * STATE_LENGTH);
  private searchNumber = 0;
  private readonly heap = new Heap();
  private readonly box = new Box();
  private slopes: Slope[] = [];
  private graph!: JumpGraph;
  private targets: Target[] = [];
  /** The highest of the targets' costs so far. */
  private costLimit = UNREACHED;
  private replacements = 0;

  /** Searches from all the sources at once until every target has its cost. */
  begin(graph: JumpGraph, sources: number[], targets: number[]): void {
    const { grid } = graph.points;
    this.graph = graph;
    this.expanded = this.work = 0;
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
      const node = graph.nodeAt(source);
      this.makeRoom();
      this.reach(node, grid.steps[source], grid.penalty[source] * PENALTY_COST, NO_PARENT);
    }
  }

  /** Does one slice, and says whether the search is over. */
  advance(): boolean {
    const { heap, graph } = this;
    // A landmark that was replaced during a pause no longer matches the estimate.
    if (this.replacements !== graph.landmarks.replacements) this.slopes = [];
    const stopAt = this.work + WORK_PER_SLICE;
    while (heap.size > 0 && heap.lowestTotal <= this.costLimit) {
      if (this.work >= stopAt) return false;
      const runsBefore = graph.runCount;
      this.expand(heap.pop());
      this.work += WORK_PER_NODE + graph.runCount - runsBefore;
    }
    return true;
  }

  costOf(target: number): number {
    return this.targets[target].cost;
  }

  cornersFrom(target: number): number[] {
    const { nodes, recordLength, points } = this.graph;
    const { cell, parent } = this.targets[target];
    const corners = [cell];
    for (let node = parent; node !== NO_PARENT; node = this.states[node * STATE_LENGTH + PARENT]) {
      addJump(corners, nodes[node * recordLength + CELL], points.grid.width);
    }
    return corners;
  }

  /** Lets go of the grid and its tables, which an idle search must not keep alive. */
  release(): void {
    this.graph = undefined as never;
    this.slopes = [];
  }

  private makeRoom(): void {
    const length = this.graph.count * STATE_LENGTH;
    if (length > this.states.length) this.states = grown(this.states, length);
  }

  private expand(node: number): void {
    const { graph } = this;
    const state = node * STATE_LENGTH;
    const cost = this.states[state + COST];
    const directions = this.states[state + DIRECTIONS];
    this.states[state + DIRECTIONS] = (directions | (directions << 8)) & 0xff00;
    this.expanded++;
    for (let left = directions & 255; left !== 0; left &= left - 1) {
      const direction = lowestBit(left);
      const list = graph.listOf(node, direction);
      this.makeRoom();
      const { jumps } = graph;
      if (this.passesTargets(node, direction, jumps[list + RUN_LENGTH])) {
        this.meetTargets(node, direction, jumps[list + RUN_LENGTH]);
      }
      for (let jump = list + FIRST_JUMP, end = jumps[list + LIST_END]; jump < end; jump += JUMP_LENGTH) {
        this.reach(jumps[jump] >> 8, jumps[jump] & 255, cost + jumps[jump + 1], node);
      }
    }
  }

  private reach(node: number, onward: number, cost: number, parent: number): void {
    const { states } = this;
    const state = node * STATE_LENGTH;
    if (states[state + SEARCH_NUMBER] !== this.searchNumber) {
      states[state + SEARCH_NUMBER] = this.searchNumber;
      states[state + COST] = UNREACHED;
      states[state + COST_LEFT] = this.costLeft(node);
      states[state + DIRECTIONS] = 0;
    }
    const knownCost = states[state + COST];
    if (cost > knownCost) return;
    const costLeft = states[state + COST_LEFT];
    if (cost + costLeft >= UNREACHED || onward === 0) return;
    const directions = states[state + DIRECTIONS];
    const queued = (directions & 255) !== 0;
    if (cost < knownCost) {
      states[state + COST] = cost;
      states[state + PARENT] = parent;
      states[state + DIRECTIONS] = onward;
    } else {
      if (this.precedes(parent, states[state + PARENT])) states[state + PARENT] = parent;
      const untried = onward & ~(directions >> 8);
      states[state + DIRECTIONS] |= untried;
      if (queued || untried === 0) return;
    }
    if (queued) this.heap.decrease(node, cost + costLeft, costLeft);
    else this.heap.push(node, cost + costLeft, costLeft);
  }

  /** Breaks a tie between two parents. Node numbers depend on history, so their cells decide. */
  private precedes(node: number, other: number): boolean {
    const { nodes, recordLength } = this.graph;
    return node !== other && nodes[node * recordLength + CELL] < nodes[other * recordLength + CELL];
  }

  private costLeft(node: number): number {
    const record = this.graph.recordOf(node);
    const { nodes } = this.graph;
    const { slopes } = this;
    const toll = nodes[record + TOLL];
    let bound = this.box.costFrom(nodes[record + COLUMN], nodes[record + ROW]);
    for (let rank = 0; rank < slopes.length; rank++) {
      const slope = slopes[rank];
      bound = larger(
        bound,
        slope.targetLevel - slope.levelOf(nodes[record + LANDMARK_COSTS + slope.slot], toll),
      );
    }
    return bound;
  }

  /** A quick test that fails if no jump in this direction can meet the targets' bounding box. */
  private passesTargets(node: number, direction: number, length: number): boolean {
    const { nodes, recordLength } = this.graph;
    const { left, right, top, bottom } = this.box;
    const x = nodes[node * recordLength + COLUMN];
    const y = nodes[node * recordLength + ROW];
    const endX = x + Math.imul(length, STEP_X[direction]);
    const endY = y + Math.imul(length, STEP_Y[direction]);
    return (
      (Math.min(x, endX) <= right && Math.max(x, endX) >= left) ||
      (Math.min(y, endY) <= bottom && Math.max(y, endY) >= top)
    );
  }

  private meetTargets(node: number, direction: number, length: number): void {
    const costSoFar = this.states[node * STATE_LENGTH + COST];
    let costLimit = 0;
    for (const target of this.targets) {
      const cost = costSoFar + this.graph.costTo(node, direction, length, target.x, target.y);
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
