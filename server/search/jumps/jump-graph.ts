// A memory of the jumps that searches have made. Its nodes are packed close together, with their landmark
// costs beside them, so that a search stays in the processor's cache. It fills as it is used.

import type { Rect } from "../../../shared/space.js";
import { PENALTY_COST, STEP_X, STEP_Y } from "../../grid/steps.js";
import { grown, withRoom } from "../arrays.js";
import { lowestBit, stepCost, UNREACHED } from "../costs.js";
import type { Landmarks } from "../landmarks/landmarks.js";
import * as layout from "./jump-layout.js";
import type { JumpPoints } from "./jump-points.js";
import { RecentEdits } from "./recent-edits.js";

const { CELL, COLUMN, ROW, TOLL, FIRST_LIST, LISTS_VERSION, LANDMARKS_VERSION, LANDMARK_COSTS, NODE_LENGTH } =
  layout;
const { DIRECTIONS, NEXT_LIST, LIST_END, LEFT, TOP, RIGHT, BOTTOM, FIRST_JUMP, JUMP_LENGTH } = layout;

/** Roughly the length of the list for a cell in the open. */
const NUMBERS_PER_SPARE = 32;
/** Less than this is not worth making every jump again for. */
const MIN_GARBAGE = 2 ** 20;

export class JumpGraph {
  count = 0;
  nodes = new Int32Array(64 * NODE_LENGTH);
  jumps = new Int32Array(1024);
  /** How many runs it has measured, as a count of work. */
  runCount = 0;
  private jumpsEnd = 1;
  /** How much of `jumps` is lists that edits have spoiled. */
  private garbage = 0;
  private readonly edits = new RecentEdits();
  /** The list being written. */
  private list = 0;
  /** One more than each cell's node, or 0. */
  private readonly nodeByCell: Int32Array;

  constructor(
    readonly points: JumpPoints,
    readonly landmarks: Landmarks,
  ) {
    this.nodeByCell = new Int32Array(points.marks.length);
  }

  /** Lists are checked against the edit when they are next used. */
  noteEdit(area: Rect): void {
    this.edits.add(area);
    if (2 * this.garbage < this.jumpsEnd + MIN_GARBAGE) return;
    this.edits.forgetAll();
    this.jumpsEnd = 1;
    this.garbage = 0;
  }

  /** Makes now every jump that follows a straight run, and leaves room for the nodes of searches' own ends. */
  fill(spareNodes: number): void {
    const { points } = this;
    this.nodes = withRoom(this.nodes, (points.count + spareNodes) * NODE_LENGTH);
    if (this.count === 0) this.nodeByCell.fill(0);
    const jumpPoints = points.listCells();
    for (const cell of jumpPoints) this.copyLandmarks(this.nodeAt(cell));
    for (const cell of jumpPoints) {
      for (let arrival = 0; arrival < 8; arrival += 2) {
        if (points.leading & (1 << arrival)) continue;
        if (points.stopsRun(cell, arrival)) this.listOf(this.nodeAt(cell), points.stepsAfter(cell, arrival));
      }
    }
    this.jumps = withRoom(this.jumps, this.jumpsEnd + spareNodes * NUMBERS_PER_SPARE);
    // Writing makes the system hand the pages over now, and not one by one during searches.
    this.jumps.fill(0, this.jumpsEnd);
    this.nodes.fill(0, this.count * NODE_LENGTH);
  }

  nodeAt(cell: number): number {
    const known = this.nodeByCell[cell];
    return known > 0 ? known - 1 : this.addNode(cell);
  }

  /** Where the list of a node's jumps in some legal directions starts. May replace `nodes` and `jumps`. */
  listOf(node: number, directions: number): number {
    const { nodes, jumps } = this;
    const record = node * NODE_LENGTH;
    if (nodes[record + LISTS_VERSION] !== this.edits.version) this.dropSpoiledLists(record);
    const first = nodes[record + FIRST_LIST];
    for (let list = first; list !== 0; list = jumps[list + NEXT_LIST]) {
      if (jumps[list + DIRECTIONS] === directions) return list;
    }
    return this.addList(record, directions, first);
  }

  copyLandmarks(node: number): void {
    const { nodes } = this;
    const record = node * NODE_LENGTH;
    const cell = nodes[record + CELL];
    this.landmarks.copyCosts(cell, nodes, record + LANDMARK_COSTS, nodes[record + LANDMARKS_VERSION]);
    nodes[record + TOLL] = this.points.grid.penalty[cell] * PENALTY_COST;
    nodes[record + LANDMARKS_VERSION] = this.landmarks.version;
  }

  /** The cost from a node to a cell that its jumps in some directions pass over, or else UNREACHED. */
  costTo(node: number, directions: number, x: number, y: number): number {
    const { nodes, points } = this;
    const from = nodes[node * NODE_LENGTH + CELL];
    const across = x - nodes[node * NODE_LENGTH + COLUMN];
    const down = y - nodes[node * NODE_LENGTH + ROW];
    const isSquare = points.grid.directions === 4;
    const leadLength = isSquare ? Math.abs(across) : Math.min(Math.abs(across), Math.abs(down));
    const straightLength = isSquare ? Math.abs(down) : Math.abs(Math.abs(across) - Math.abs(down));
    const [alongRow, alongColumn] = [across > 0 ? 0 : 4, down > 0 ? 2 : 6];
    const lead = isSquare ? alongRow : down > 0 ? (across > 0 ? 1 : 3) : across > 0 ? 7 : 5;
    const straight = !isSquare && Math.abs(across) > Math.abs(down) ? alongRow : alongColumn;
    const firstStep = leadLength > 0 ? lead : straight;
    if (leadLength + straightLength === 0 || !(directions & (1 << firstStep))) return UNREACHED;

    let turn = from;
    for (let step = 0; step < leadLength; step++) {
      if (!(points.grid.stepsBack[turn] & (1 << lead)) || (step > 0 && points.isUneven(turn)))
        return UNREACHED;
      turn += points.offsets[lead];
    }
    if (straightLength > 0) {
      if (!(points.grid.stepsBack[turn] & (1 << straight)) || (turn !== from && points.isUneven(turn)))
        return UNREACHED;
      const turnX = x - Math.imul(straightLength, STEP_X[straight]);
      const turnY = y - Math.imul(straightLength, STEP_Y[straight]);
      if (points.runLength(turnX, turnY, straight) < straightLength) return UNREACHED;
    }
    return this.runCost(from, lead, leadLength) + this.runCost(turn, straight, straightLength);
  }

  /** The cost of a run. Its cells share one penalty, except perhaps the last. */
  private runCost(cell: number, direction: number, length: number): number {
    if (length === 0) return 0;
    const { penalty } = this.points.grid;
    const offset = this.points.offsets[direction];
    const penalties = (length - 1) * penalty[cell + offset] + penalty[cell + length * offset];
    return length * stepCost(direction) + penalties * PENALTY_COST;
  }

  private addNode(cell: number): number {
    const { width } = this.points.grid;
    const record = this.count * NODE_LENGTH;
    if (record === this.nodes.length) this.nodes = grown(this.nodes, 0);
    this.nodes[record + CELL] = cell;
    this.nodes[record + COLUMN] = cell % width;
    this.nodes[record + ROW] = (cell / width) | 0;
    this.nodeByCell[cell] = ++this.count;
    return this.count - 1;
  }

  private dropSpoiledLists(record: number): void {
    const { nodes, jumps, edits } = this;
    const version = nodes[record + LISTS_VERSION];
    let kept = 0;
    edits.close();
    for (let list = edits.wasKept(version) ? nodes[record + FIRST_LIST] : 0; list !== 0; ) {
      const next = jumps[list + NEXT_LIST];
      if (
        edits.touch(version, jumps[list + LEFT], jumps[list + TOP], jumps[list + RIGHT], jumps[list + BOTTOM])
      ) {
        this.garbage += jumps[list + LIST_END] - list;
      } else {
        jumps[list + NEXT_LIST] = kept;
        kept = list;
      }
      list = next;
    }
    nodes[record + FIRST_LIST] = kept;
    nodes[record + LISTS_VERSION] = edits.version;
  }

  private addList(record: number, directions: number, nextList: number): number {
    const list = this.reserve(FIRST_JUMP);
    const { nodes, jumps } = this;
    const cell = nodes[record + CELL];
    const x = nodes[record + COLUMN];
    const y = nodes[record + ROW];
    nodes[record + FIRST_LIST] = this.list = list;
    jumps[list + DIRECTIONS] = directions;
    jumps[list + NEXT_LIST] = nextList;
    jumps[list + LEFT] = jumps[list + RIGHT] = x;
    jumps[list + TOP] = jumps[list + BOTTOM] = y;
    for (let left = directions; left !== 0; left &= left - 1) {
      const direction = lowestBit(left);
      if (this.points.leading & (1 << direction)) this.scanLeading(cell, x, y, direction);
      else this.scanStraight(cell, x, y, direction, 0);
    }
    this.jumps[list + LIST_END] = this.jumpsEnd;
    return list;
  }

  /** Adds the jump point, if any, where a straight run stops. */
  private scanStraight(from: number, x: number, y: number, direction: number, costSoFar: number): void {
    const { points } = this;
    const length = points.runLength(x, y, direction);
    const end = from + length * points.offsets[direction];
    const onward = points.stepsAfter(end, direction);
    if (onward !== 0) this.addJump(end, onward, costSoFar + this.runCost(from, direction, length));
    this.cover(x + Math.imul(length, STEP_X[direction]), y + Math.imul(length, STEP_Y[direction]));
    this.runCount++;
  }

  /** Adds every jump point that straight runs reach from the cells of a leading one. */
  private scanLeading(from: number, fromX: number, fromY: number, direction: number): void {
    const { points } = this;
    const { stepsBack: steps, penalty } = points.grid;
    const turn = direction & 1 ? 1 : 2;
    const left = (direction - turn) & 7;
    const right = (direction + turn) & 7;
    let x = fromX;
    let y = fromY;
    for (let cell = from, cost = 0; steps[cell] & (1 << direction); ) {
      cell += points.offsets[direction];
      x += STEP_X[direction];
      y += STEP_Y[direction];
      cost += stepCost(direction) + penalty[cell] * PENALTY_COST;
      if (points.isUneven(cell)) {
        this.addJump(cell, points.stepsAfter(cell, direction), cost);
        break;
      }
      if (steps[cell] & (1 << left)) this.scanStraight(cell, x, y, left, cost);
      if (steps[cell] & (1 << right)) this.scanStraight(cell, x, y, right, cost);
    }
    this.cover(x, y);
  }

  private cover(x: number, y: number): void {
    const { jumps, list } = this;
    if (x < jumps[list + LEFT]) jumps[list + LEFT] = x;
    if (x > jumps[list + RIGHT]) jumps[list + RIGHT] = x;
    if (y < jumps[list + TOP]) jumps[list + TOP] = y;
    if (y > jumps[list + BOTTOM]) jumps[list + BOTTOM] = y;
  }

  private addJump(cell: number, onward: number, cost: number): void {
    if (onward === 0) return;
    const jump = this.reserve(JUMP_LENGTH);
    this.jumps[jump] = (this.nodeAt(cell) << 8) | onward;
    this.jumps[jump + 1] = cost;
  }

  private reserve(length: number): number {
    this.jumpsEnd += length;
    if (this.jumpsEnd > this.jumps.length) this.jumps = grown(this.jumps, 0);
    return this.jumpsEnd - length;
  }
}
