import { groupBy, type LinkArc } from "../../grid/region-graph.js";
import { STEP_X, STEP_Y, STRAIGHT_COST } from "../../grid/steps.js";
import type { PathLink } from "../../search/routes.js";
import type { AgentProfile } from "../terrain/profile.js";

/** What `tollAt` gives for a cell that cannot be entered. */
export const BARRED = -1;
/** What it adds for a cell so close to a unit that a step out of it may be barred. Other tolls are even. */
export const CLOSE_BY = 1;

/** Small whole costs, so that plain lists can order the search. */
const STEP_COST = 10;
const DIAGONAL_COST = Math.round(STEP_COST * Math.SQRT2);
/** The cells that a search has met are kept in a hash table of this many bits, so a link may lead anywhere. */
const TABLE_BITS = 16;
const NODES = 1 << TABLE_BITS;

export interface LocalQuery {
  profile: AgentProfile;
  start: number;
  /** The search heads for this cell, and ends at the first that `isGoal` accepts. */
  towards: number;
  isGoal(cell: number): boolean;
  /** What other units add to the cost of entering a cell, or `BARRED`. */
  tollAt(cell: number): number;
  /** Likewise for the ground between two cells that are both close by. */
  stepToll(from: number, to: number): number;
  /** The links that it may take. */
  arcs?: readonly LinkArc[];
  maxCells: number;
  /** If no goal is found, it gives the way to the cell that is nearest to `towards`. */
  partial?: boolean;
}

/**
 * A small A* round a unit, on the main thread, with other units as obstacles. It shares no tables with the real
 * search, because units move every tick and those tables are for things that do not.
 */
export class LocalSearch {
  /** Of the last search: the cells that it expanded, and whether only its limits kept it from going on. */
  expanded = 0;
  wasCutOff = false;
  /** Of the last way found: its links, each with the number of cells between the start and its entrance. */
  links: PathLink[] = [];
  private readonly stamps = new Uint32Array(NODES);
  private readonly cells = new Int32Array(NODES);
  private readonly costs = new Int32Array(NODES);
  private readonly tolls = new Int32Array(NODES);
  private readonly isClosed = new Uint8Array(NODES);
  private readonly parents = new Int32Array(NODES);
  private readonly cameByLink = new Float64Array(NODES);
  private stamp = 0;
  private size = 0;

  /** The cells of a cheapest way, from its end back to the start. */
  find(query: LocalQuery): number[] | undefined {
    const { profile, start, arcs = [] } = query;
    const { steps, penalty, width, directions } = profile.grid;
    const { cells, costs, tolls, isClosed } = this;
    const arcsFrom = arcs.length > 0 ? groupBy(arcs, ({ entry }) => entry) : undefined;
    const estimate = estimator(query);
    const least = estimate(start);
    const open: number[][] = [];
    let excess = 0;
    const reach = (node: number, parent: number, cost: number, link: number): void => {
      if (cost >= costs[node] || isClosed[node]) return;
      costs[node] = cost;
      this.parents[node] = parent;
      this.cameByLink[node] = link;
      const list = Math.max(excess, cost + estimate(cells[node]) - least);
      if (!open[list]?.push(node)) open[list] = [node];
    };

    this.stamp++;
    this.size = this.expanded = 0;
    this.wasCutOff = false;
    let nearest = this.nodeOf(start, query);
    const giveUp = (): number[] | undefined => (query.partial ? this.trace(nearest) : undefined);
    for (reach(nearest, -1, 0, 0); excess < open.length; excess++) {
      while (open[excess]?.length) {
        const node = open[excess].pop() as number;
        const cell = cells[node];
        if (isClosed[node]) continue;
        if (query.isGoal(cell)) return this.trace(node);
        isClosed[node] = 1;
        if (query.partial && estimate(cell) < estimate(cells[nearest])) nearest = node;
        this.wasCutOff = ++this.expanded > query.maxCells || 2 * this.size > NODES;
        if (this.wasCutOff) return giveUp();
        for (let direction = 0; direction < 8; direction += 8 / directions) {
          if (!(steps[cell] & (1 << direction))) continue;
          const next = this.nodeOf(cell + STEP_X[direction] + STEP_Y[direction] * width, query);
          if (tolls[next] === BARRED || isClosed[next]) continue;
          const between = tolls[node] & tolls[next] & CLOSE_BY ? query.stepToll(cell, cells[next]) : 0;
          const length = direction & 1 ? DIAGONAL_COST : STEP_COST;
          if (between !== BARRED)
            reach(
              next,
              node,
              costs[node] + length + penalty[cells[next]] + Math.max(between, tolls[next]),
              0,
            );
        }
        if (!arcsFrom || tolls[node] === BARRED) continue;
        // A unit comes out beside an exit that is taken, so the search goes on from there.
        for (const arc of arcsFrom.get(cell) ?? [])
          reach(this.nodeOf(arc.exit, query), node, costs[node] + costOf(arc), arc.link.id);
      }
    }
    return giveUp();
  }

  private nodeOf(cell: number, query: LocalQuery): number {
    const { stamps, cells, stamp } = this;
    const { width } = query.profile.grid;
    // Cells that are near on the map are near in the table, and the odd stride leaves a crowded part of it at once.
    let node = ((((cell / width) | 0) << (TABLE_BITS / 2)) + (cell % width)) & (NODES - 1);
    while (stamps[node] === stamp && cells[node] !== cell) node = (node + 0x9e37) & (NODES - 1);
    if (stamps[node] === stamp) return node;
    this.size++;
    stamps[node] = stamp;
    cells[node] = cell;
    this.costs[node] = 0x7fffffff;
    this.isClosed[node] = 0;
    this.tolls[node] = query.tollAt(cell);
    return node;
  }

  private trace(last: number): number[] {
    const nodes: number[] = [];
    for (let node = last; node >= 0; node = this.parents[node]) nodes.push(node);
    this.links = [];
    for (let index = 0; index < nodes.length - 1; index++) {
      const link = this.cameByLink[nodes[nodes.length - 2 - index]];
      if (link !== 0) this.links.push({ link, index });
    }
    return nodes.map((node) => this.cells[node]);
  }
}

const costOf = ({ cost }: LinkArc): number => Math.round((cost * STEP_COST) / STRAIGHT_COST);

/** The least that the rest of a way can cost: on foot, or else by the free link that ends best. */
function estimator({ profile, towards, arcs = [], tollAt }: LocalQuery): (cell: number) => number {
  const { width, directions } = profile.grid;
  const saved = directions === 8 ? 2 * STEP_COST - DIAGONAL_COST : 0;
  const onFoot = (cell: number): number => {
    const across = Math.abs((cell % width) - (towards % width));
    const down = Math.abs(((cell / width) | 0) - ((towards / width) | 0));
    return STEP_COST * (across + down) - saved * Math.min(across, down);
  };
  let byLink = 0x7fffffff;
  for (const arc of arcs) {
    const cost = costOf(arc) + onFoot(arc.exit);
    const isBetter = cost < Math.min(byLink, onFoot(arc.entry));
    if (isBetter && tollAt(arc.entry) !== BARRED && tollAt(arc.exit) !== BARRED) byLink = cost;
  }
  return (cell) => Math.min(onFoot(cell), byLink);
}

let shared: LocalSearch | undefined;

/** Its scratch memory is made on first use, and serves every world of the process. */
export function localSearch(): LocalSearch {
  shared ??= new LocalSearch();
  return shared;
}
