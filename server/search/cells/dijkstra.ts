// Dijkstra's algorithm over steps and links, for questions about many cells at once. It knows nothing of where it
// is going, so it covers every cell that is cheaper than its last target.
import type { Grid } from "../../grid/grid.js";
import { groupBy, type LinkArc } from "../../grid/region-graph.js";
import { PENALTY_COST } from "../../grid/steps.js";
import { grown } from "../arrays.js";
import { CELLS_PER_SLICE, type Coroutine } from "../coroutine.js";
import { NO_ARRIVAL, onwardSteps, stepCost, stepOffsets, UNREACHED } from "../costs.js";
import { Spares } from "../spares.js";
import { BucketQueue } from "./bucket-queue.js";

/** Its arrays serve one search after another, on any grid. */
export class Dijkstra {
  expanded = 0;
  /** Searching backwards: the link to take from a cell where no step is as cheap. */
  onward = new Map<number, LinkArc>();
  private grid!: Grid;
  private isBackwards = false;
  private arcs = new Map<number, LinkArc[]>();
  /** Each cell's cost less UNREACHED, so that 0 is unreached. */
  private costs = new Int32Array(0);
  /** Set for the keys of `arcs`, because looking up every cell there would double the time. */
  private hasArcs = new Uint8Array(0);
  private readonly queue = new BucketQueue();
  private reached = new Int32Array(1024);
  private reachedCount = 0;
  private settled = new Int32Array(1024);

  /** Forwards, a cell's cost is that of getting there. Backwards, it is that of the way on, plus its own toll. */
  begin(grid: Grid, arcs: LinkArc[], sources: number[], way: "forwards" | "backwards"): void {
    if (this.costs.length < grid.steps.length) {
      this.costs = new Int32Array(grid.steps.length);
      this.hasArcs = new Uint8Array(grid.steps.length);
    }
    this.grid = grid;
    this.isBackwards = way === "backwards";
    this.arcs = groupBy(arcs, ({ entry, exit }) => (this.isBackwards ? exit : entry));
    for (const cell of this.arcs.keys()) this.hasArcs[cell] = 1;
    for (const cell of sources) this.lower(cell, this.ownToll(cell), NO_ARRIVAL);
  }

  costAt(cell: number): number {
    return this.costs[cell] + UNREACHED;
  }

  /** Cheapest first. */
  settledCells(): Int32Array {
    return this.settled.subarray(0, this.expanded);
  }

  /** Settles every cell that costs at most `limit`. */
  *spreadTo(limit: number): Coroutine<void> {
    while (this.expand(limit)) yield;
  }

  /** Goes on until every target is settled, or nothing more can be reached. */
  *cover(targets: number[]): Coroutine<void> {
    for (const target of targets) {
      while (this.expand(this.costAt(target) - this.ownToll(target))) yield;
    }
  }

  release(): void {
    for (let index = 0; index < this.reachedCount; index++) this.costs[this.reached[index]] = 0;
    for (const cell of this.arcs.keys()) this.hasArcs[cell] = 0;
    this.reachedCount = this.expanded = 0;
    this.queue.clear();
    this.arcs = new Map();
    this.onward = new Map();
    this.grid = undefined as never;
  }

  /** The part of a cell's cost that is not its priority. */
  private ownToll(cell: number): number {
    return this.isBackwards ? this.grid.penalty[cell] * PENALTY_COST : 0;
  }

  /** Says whether it stopped to end a slice, and not at the limit. */
  private expand(limit: number): boolean {
    const { queue, costs } = this;
    if (queue.size === 0 || queue.peek() > limit) return false;
    const { penalty, width } = this.grid;
    const steps = this.isBackwards ? this.grid.stepsBack : this.grid.steps;
    const [offsets, onwardTable] = [stepOffsets(width), onwardSteps(this.grid)];
    while (queue.size > 0 && queue.peek() <= limit) {
      const item = queue.pop();
      const cell = item >> 4;
      const cost = queue.poppedCost;
      if (cost !== costs[cell] + UNREACHED) continue;
      if (this.expanded === this.settled.length) this.settled = grown(this.settled, 0);
      this.settled[this.expanded++] = cell;
      for (let onward = onwardTable[((item & 15) << 8) | steps[cell]]; onward !== 0; ) {
        const direction = 31 - Math.clz32(onward);
        onward ^= 1 << direction;
        const next = cell + offsets[direction];
        this.lower(next, cost + stepCost(direction) + penalty[next] * PENALTY_COST, direction);
      }
      if (this.hasArcs[cell]) this.cross(cell, cost - this.ownToll(cell));
      if (this.expanded % CELLS_PER_SLICE === 0) return true;
    }
    return false;
  }

  private cross(cell: number, cost: number): void {
    for (const arc of this.arcs.get(cell) ?? []) {
      const next = this.isBackwards ? arc.entry : arc.exit;
      if (this.lower(next, cost + arc.cost + this.ownToll(next), NO_ARRIVAL)) this.onward.set(next, arc);
    }
  }

  private lower(cell: number, cost: number, arrival: number): boolean {
    const old = this.costs[cell];
    if (cost - UNREACHED >= old) return false;
    if (old === 0) {
      if (this.reachedCount === this.reached.length) this.reached = grown(this.reached, 0);
      this.reached[this.reachedCount++] = cell;
    }
    this.costs[cell] = cost - UNREACHED;
    this.queue.push(cost - this.ownToll(cell), (cell << 4) | arrival, cost);
    return true;
  }
}

export const dijkstras = new Spares(() => new Dijkstra());
