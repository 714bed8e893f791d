import type { Grid } from "../../../grid/grid.js";
import { DIAGONAL_COST, PENALTY_COST, STEP_X, STEP_Y, STRAIGHT_COST } from "../../../grid/steps.js";
import { TILES } from "./tuning.js";

/** Other units, as the walker finds them. */
export interface Traffic {
  /** What it costs to enter a cell, in steps, whichever way; infinite if the cell is barred. */
  tollAt(cell: number): number;
  /** The direction in which the cell's unit means to leave it, or -1. */
  flowAt(cell: number): number;
}

/**
 * What it costs to get to a goal nearby from each cell beside a unit: the part of a distance table that the unit needs
 * now. It is A* from the goal, which goes on past the unit for a step, to find the ways that are nearly as good.
 */
export class LocalField {
  expanded = 0;
  /** The window reaches a cell past the farthest goal, and has a rim that is never entered. */
  private readonly middle = TILES.ahead + 2;
  private readonly side = 2 * this.middle + 1;
  private readonly centre = this.middle * this.side + this.middle;
  private readonly stamps = new Float64Array(this.side * this.side);
  private readonly costs = new Float64Array(this.stamps.length);
  private readonly tolls = new Float64Array(this.stamps.length);
  private readonly flows = new Int8Array(this.stamps.length);
  private readonly towards = new Uint8Array(this.stamps.length);
  private readonly isOpen = new Uint8Array(this.stamps.length);
  /** By whole steps of estimated cost. A cell that is reached more cheaply later is opened again. */
  private readonly open: number[][] = [];
  private stamp = 0;
  private start = 0;
  private goal = 0;

  /** Returns whether there is a way. */
  fill(grid: Grid, start: number, goal: number, traffic: Traffic): boolean {
    const { stepsBack, width, directions } = grid;
    const { middle, side, centre, costs, towards, isOpen, open } = this;
    const turn = directions === 8 ? 1 : 2;
    const saved = directions === 8 ? 2 * STRAIGHT_COST - DIAGONAL_COST : 0;
    const first =
      centre + (((goal / width) | 0) - ((start / width) | 0)) * side + (goal % width) - (start % width);
    this.stamp++;
    this.start = start;
    this.goal = goal;
    this.expanded = 0;
    this.isBarred(centre, start, grid, traffic);
    this.isBarred(first, goal, grid, traffic);
    costs[first] = 0;
    isOpen[first] = 1;
    this.push(0, first);
    for (let level = 0, last = 0; level <= last; level++) {
      const nodes = open[level];
      if (nodes.length > 0 && (level - 1) * STRAIGHT_COST >= costs[centre]) nodes.length = 0;
      while (nodes.length > 0) {
        const node = nodes.pop() as number;
        if (!isOpen[node] || node === centre) continue;
        isOpen[node] = 0;
        this.expanded++;
        const y = ((node / side) | 0) - middle;
        const x = node - centre - y * side;
        const cell = start + y * width + x;
        const mask = stepsBack[cell];
        for (let direction = 0; direction < 8; direction += turn) {
          if (!(mask & (1 << direction))) continue;
          const dx = STEP_X[direction];
          const dy = STEP_Y[direction];
          const across = Math.abs(x + dx);
          const down = Math.abs(y + dy);
          const next = node + dy * side + dx;
          if (across === middle || down === middle) continue;
          if (this.isBarred(next, cell + dy * width + dx, grid, traffic) || costs[next] <= costs[node])
            continue;
          const cost = this.costVia(node, direction ^ 4);
          if (cost >= costs[next]) continue;
          const isCut =
            direction & 1 &&
            (this.isBarred(node + dx, cell + dx, grid, traffic) ||
              this.isBarred(node + dy * side, cell + dy * width, grid, traffic));
          if (isCut) continue;
          costs[next] = cost;
          towards[next] = direction ^ 4;
          isOpen[next] = 1;
          const estimate = cost + STRAIGHT_COST * (across + down) - saved * Math.min(across, down);
          const nextLevel = Math.max(level, (estimate / STRAIGHT_COST) | 0);
          this.push(nextLevel, next);
          if (nextLevel > last) last = nextLevel;
        }
      }
    }
    return costs[centre] < Infinity;
  }

  /** How many steps the unit loses by going through a cell beside it. More than one may count as infinite. */
  lossVia(direction: number): number {
    const node = this.centre + STEP_Y[direction] * this.side + STEP_X[direction];
    if (this.stamps[node] !== this.stamp) return Infinity;
    return (this.costVia(node, direction) - this.costs[this.centre]) / STRAIGHT_COST;
  }

  /** The cells of the cheapest way, from the goal back to the one beside the unit. */
  way({ width }: Grid): number[] {
    const cells: number[] = [];
    for (let node = this.centre, cell = this.start; cell !== this.goal; cells.push(cell)) {
      const direction = this.towards[node];
      node += STEP_Y[direction] * this.side + STEP_X[direction];
      cell += STEP_Y[direction] * width + STEP_X[direction];
    }
    return cells.reverse();
  }

  private push(level: number, node: number): void {
    while (this.open.length <= level) this.open.push([]);
    this.open[level].push(node);
  }

  /** It also looks the cell up, the first time. A unit gets as near as it can to a goal that somebody stands on. */
  private isBarred(node: number, cell: number, grid: Grid, traffic: Traffic): boolean {
    if (this.stamps[node] !== this.stamp) {
      const toll = cell === this.goal || cell === this.start ? 0 : traffic.tollAt(cell);
      this.stamps[node] = this.stamp;
      this.costs[node] = Infinity;
      this.tolls[node] = PENALTY_COST * grid.penalty[cell] + STRAIGHT_COST * toll;
      this.flows[node] = traffic.flowAt(cell);
    }
    return this.tolls[node] === Infinity;
  }

  /** Of a step into a node in some direction, and the way on from there. */
  private costVia(node: number, direction: number): number {
    const flow = this.flows[node];
    const along =
      flow < 0 ? 1 : Math.sign(STEP_X[flow] * STEP_X[direction] + STEP_Y[flow] * STEP_Y[direction]);
    const steps = (1 - along) * TILES.meetingSteps;
    return (
      this.costs[node] +
      this.tolls[node] +
      (direction & 1 ? DIAGONAL_COST : STRAIGHT_COST) +
      steps * STRAIGHT_COST
    );
  }
}
