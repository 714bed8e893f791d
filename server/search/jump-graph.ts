// A memory of the jumps that searches have made. Its nodes are packed close together, with their landmark
// costs beside them, so that a search stays in the processor's cache. It fills as it is used.
import { DIAGONAL_COST, PENALTY_COST, STEP_X, STEP_Y, STRAIGHT_COST } from "../grid/steps.js";
import { grown } from "./arrays.js";
import { lowestBit, UNREACHED } from "./costs.js";
import type { JumpPoints } from "./jump-points.js";
import type { Landmarks } from "./landmarks.js";

// A node's record in `nodes`.
export const CELL = 0;
export const COLUMN = 1;
export const ROW = 2;
const JUMPS_VERSION = 3;
/** For each direction, where its list starts in `jumps`, or 0. */
const JUMP_LISTS = 4;
const LANDMARKS_VERSION = 12;
export const TOLL = 13;
export const LANDMARK_COSTS = 14;

// A list in `jumps`: the length of the run, where the list ends, then the jumps.
export const RUN_LENGTH = 0;
export const LIST_END = 1;
export const FIRST_JUMP = 2;
/** A jump is `node << 8 | the directions to go on in`, and its cost. */
export const JUMP_LENGTH = 2;

export class JumpGraph {
  count = 0;
  nodes: Int32Array;
  jumps = new Int32Array(1024);
  readonly recordLength: number;
  /** How many runs it has measured, as a count of work. */
  runCount = 0;
  private jumpsEnd = 1;
  private version = 1;
  /** One more than each cell's node, or 0. */
  private readonly nodeByCell: Int32Array;

  constructor(
    readonly points: JumpPoints,
    readonly landmarks: Landmarks,
  ) {
    this.recordLength = LANDMARK_COSTS + landmarks.usable.length;
    this.nodes = new Int32Array(64 * this.recordLength);
    this.nodeByCell = new Int32Array(points.marks.length);
  }

  /** Forgets every jump, at no cost. Nodes stay. */
  forgetJumps(): void {
    this.version++;
    this.jumpsEnd = 1;
  }

  /** Makes every jump now that a search could ask for from a jump point. */
  fill(): void {
    const { points } = this;
    for (let cell = 0; cell < points.marks.length; cell++) {
      if (!points.isJumpPoint(cell)) continue;
      const node = this.nodeAt(cell);
      this.recordOf(node);
      for (let left = points.stepsAfterAny(cell); left !== 0; left &= left - 1)
        this.listOf(node, lowestBit(left));
    }
  }

  nodeAt(cell: number): number {
    const known = this.nodeByCell[cell];
    return known > 0 ? known - 1 : this.addNode(cell);
  }

  /** Where the list of a node's jumps in one legal direction starts. May replace `nodes` and `jumps`. */
  listOf(node: number, direction: number): number {
    const record = node * this.recordLength;
    const list = this.nodes[record + JUMP_LISTS + direction];
    return list !== 0 && this.nodes[record + JUMPS_VERSION] === this.version
      ? list
      : this.scan(record, direction);
  }

  /** Where a node's record starts, once its landmark costs are current. */
  recordOf(node: number): number {
    const record = node * this.recordLength;
    if (this.nodes[record + LANDMARKS_VERSION] !== this.landmarks.version) this.copyLandmarks(record);
    return record;
  }

  /** The cost from a node to a cell that its jumps in one direction pass over, or else UNREACHED. */
  costTo(node: number, direction: number, runLength: number, x: number, y: number): number {
    const { nodes, points } = this;
    const record = node * this.recordLength;
    const across = x - nodes[record + COLUMN];
    const down = y - nodes[record + ROW];
    if (Math.sign(across) !== STEP_X[direction] || Math.sign(down) !== STEP_Y[direction]) return UNREACHED;
    const longer = Math.max(Math.abs(across), Math.abs(down));
    const length = direction & 1 ? Math.min(Math.abs(across), Math.abs(down)) : longer;
    if (length > runLength) return UNREACHED;
    if (length === longer) return this.runCost(nodes[record + CELL], direction, length);

    const turn = nodes[record + CELL] + length * points.offsets[direction];
    const onward = longer === Math.abs(across) ? (across > 0 ? 0 : 4) : down > 0 ? 2 : 6;
    if (points.isUneven(turn) || !(points.grid.steps[turn] & (1 << onward))) return UNREACHED;
    const rest = longer - length;
    if (points.runLength(x - rest * STEP_X[onward], y - rest * STEP_Y[onward], onward) < rest)
      return UNREACHED;
    return this.runCost(nodes[record + CELL], direction, length) + this.runCost(turn, onward, rest);
  }

  /** The cost of a run. Its cells share one penalty, except perhaps the last. */
  private runCost(cell: number, direction: number, length: number): number {
    const { penalty } = this.points.grid;
    const offset = this.points.offsets[direction];
    const penalties = (length - 1) * penalty[cell + offset] + penalty[cell + length * offset];
    return length * (direction & 1 ? DIAGONAL_COST : STRAIGHT_COST) + penalties * PENALTY_COST;
  }

  private addNode(cell: number): number {
    const { width } = this.points.grid;
    const record = this.count * this.recordLength;
    if (record === this.nodes.length) this.nodes = grown(this.nodes, 0);
    this.nodes[record + CELL] = cell;
    this.nodes[record + COLUMN] = cell % width;
    this.nodes[record + ROW] = cell / width;
    this.nodeByCell[cell] = ++this.count;
    return this.count - 1;
  }

  private copyLandmarks(record: number): void {
    const { nodes } = this;
    const { usable, version } = this.landmarks;
    const cell = nodes[record + CELL];
    for (let slot = 0; slot < usable.length; slot++) {
      const costs = usable[slot];
      if (costs !== undefined) nodes[record + LANDMARK_COSTS + slot] = costs[cell];
    }
    nodes[record + TOLL] = this.points.grid.penalty[cell] * PENALTY_COST;
    nodes[record + LANDMARKS_VERSION] = version;
  }

  private scan(record: number, direction: number): number {
    const { nodes } = this;
    if (nodes[record + JUMPS_VERSION] !== this.version) {
      for (let stale = 0; stale < 8; stale++) nodes[record + JUMP_LISTS + stale] = 0;
      nodes[record + JUMPS_VERSION] = this.version;
    }
    const list = this.jumpsEnd;
    nodes[record + JUMP_LISTS + direction] = list;
    this.append(0, 0);
    const x = nodes[record + COLUMN];
    const y = nodes[record + ROW];
    const length =
      direction & 1
        ? this.scanDiagonal(nodes[record + CELL], x, y, direction)
        : this.scanStraight(nodes[record + CELL], x, y, direction, 0);
    this.jumps[list + RUN_LENGTH] = length;
    this.jumps[list + LIST_END] = this.jumpsEnd;
    return list;
  }

  /** Adds the jump point, if any, where a straight run stops. Returns the run's length. */
  private scanStraight(from: number, x: number, y: number, direction: number, costSoFar: number): number {
    const { points } = this;
    const length = points.runLength(x, y, direction);
    const end = from + length * points.offsets[direction];
    const onward = points.stepsAfter(end, direction);
    if (onward !== 0)
      this.append((this.nodeAt(end) << 8) | onward, costSoFar + this.runCost(from, direction, length));
    this.runCount++;
    return length;
  }

  /** Adds every jump point that straight runs reach from the cells of a diagonal one. Returns its length. */
  private scanDiagonal(from: number, fromX: number, fromY: number, direction: number): number {
    const { points } = this;
    const { steps, penalty } = points.grid;
    const left = direction - 1;
    const right = (direction + 1) & 7;
    let cost = 0;
    for (let length = 1; ; length++) {
      const cell = from + length * points.offsets[direction];
      cost += DIAGONAL_COST + penalty[cell] * PENALTY_COST;
      if (points.isUneven(cell)) {
        this.append((this.nodeAt(cell) << 8) | points.stepsAfter(cell, direction), cost);
        return length;
      }
      const x = fromX + length * STEP_X[direction];
      const y = fromY + length * STEP_Y[direction];
      const legal = steps[cell];
      if (legal & (1 << left)) this.scanStraight(cell, x, y, left, cost);
      if (legal & (1 << right)) this.scanStraight(cell, x, y, right, cost);
      if (!(legal & (1 << direction))) return length;
    }
  }

  private append(first: number, second: number): void {
    if (this.jumpsEnd + 2 > this.jumps.length) this.jumps = grown(this.jumps, 0);
    this.jumps[this.jumpsEnd++] = first;
    this.jumps[this.jumpsEnd++] = second;
  }
}
