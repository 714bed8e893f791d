// What is known of the walks between the ends of a grid's links, for one state of the grid: a lower bound on
// each, which gives way to its true cost once a search has needed it.
import type { LinkArc } from "../../grid/region-graph.js";
import type { Regions } from "../../grid/regions.js";
import { PENALTY_COST } from "../../grid/steps.js";
import * as costs from "../costs.js";
import { Box } from "../estimate.js";
import type { CellPath } from "../paths.js";

const { larger, UNREACHED } = costs;

/** How many corners the remembered walks may hold in all. */
const MAX_REMEMBERED_CORNERS = 2 ** 20;

/** Cells as the lower bounds see them. */
export interface Place {
  /** A region from which all of them can be walked to. */
  label: number;
  /** The regions that can be walked to from that, if one-way fences lead out of it. */
  beyond: ReadonlySet<number> | undefined;
  box: Box;
  /** For each landmark: the least cost of its cells, then the least of their tolls less their costs. */
  levels: Int32Array;
}

export class Ports {
  readonly arcs: LinkArc[];
  /** What each costs to take. */
  readonly fares: Int32Array;
  readonly entries: Place[];
  readonly exits: Place[];
  /** For each arc, the walks to its entry from every exit. Each list is worked out when first needed. */
  private readonly costsTo: (Int32Array | undefined)[] = [];
  /** Likewise from its exit to every entry. */
  private readonly costsOut: (Int32Array | undefined)[] = [];
  /** By pair of arcs. */
  private readonly walks: Map<number, CellPath>;
  private cornerCount: number;

  /** `earlier` is for the same state of the grid, with fewer landmarks. */
  constructor(
    private readonly regions: Regions,
    readonly landmarks: Int32Array[],
    earlier?: Ports,
  ) {
    this.arcs = regions.graph.arcs;
    this.fares = Int32Array.from(this.arcs, ({ cost }) => cost);
    this.entries = this.arcs.map(({ entry }) => this.placeOf([entry]));
    this.exits = this.arcs.map(({ exit }) => this.placeOf([exit]));
    this.walks = earlier?.walks ?? new Map();
    this.cornerCount = earlier?.cornerCount ?? 0;
  }

  get isOverfull(): boolean {
    return this.cornerCount > MAX_REMEMBERED_CORNERS;
  }

  placeOf(cells: number[], label = this.regions.labelAt(cells[0])): Place {
    const { landmarks, regions } = this;
    const levels = new Int32Array(2 * landmarks.length).fill(UNREACHED);
    for (const cell of cells) {
      const toll = regions.grid.penalty[cell] * PENALTY_COST;
      for (let slot = 0; slot < landmarks.length; slot++) {
        const cost = landmarks[slot][cell];
        levels[2 * slot] = Math.min(levels[2 * slot], cost);
        levels[2 * slot + 1] = Math.min(levels[2 * slot + 1], toll - cost);
      }
    }
    const beyond = regions.graph.onFoot.beyond(label);
    return { label, beyond, box: new Box().enclose(cells, regions.grid), levels };
  }

  /** The least that the walk to an arc's entry can cost, from each arc's exit. */
  costsInto(next: number): Int32Array {
    this.costsTo[next] ??= Int32Array.from(this.exits, (_, last) => this.leastBetween(last, next));
    return this.costsTo[next];
  }

  costsFrom(last: number): Int32Array {
    this.costsOut[last] ??= Int32Array.from(this.entries, (_, next) => this.leastBetween(last, next));
    return this.costsOut[last];
  }

  walkBetween(last: number, next: number): CellPath | undefined {
    return this.walks.get(last * this.arcs.length + next);
  }

  remember(last: number, next: number, walk: CellPath): void {
    this.walks.set(last * this.arcs.length + next, walk);
    this.cornerCount += walk.corners.length;
    this.costsInto(next)[last] = this.costsFrom(last)[next] = walk.cost;
  }

  private leastBetween(last: number, next: number): number {
    return this.walkBetween(last, next)?.cost ?? leastCost(this.exits[last], this.entries[next]);
  }
}

/** A cost that the walk from one cell to a place cannot be under; UNREACHED if there is no walk. */
export function leastCost(cell: Place, to: Place | undefined): number {
  if (!to || (cell.label !== to.label && !cell.beyond?.has(to.label))) return UNREACHED;
  const here = cell.levels;
  const there = to.levels;
  let bound = to.box.costFrom(cell.box.left, cell.box.top);
  for (let index = 0, { length } = here; index < length; index += 2)
    bound = larger(bound, larger((there[index] - here[index]) | 0, (there[index + 1] - here[index + 1]) | 0));
  return bound;
}
