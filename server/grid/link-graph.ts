// Links make the regions a small directed graph. This is that graph for one state of a grid.
import type { GridLink } from "../../shared/space.js";
import type { Grid } from "./grid.js";
import { STRAIGHT_COST } from "./steps.js";

/** One way through a link that is open. */
export interface LinkArc {
  link: GridLink;
  entry: number;
  exit: number;
  /** In whole costs. */
  cost: number;
}

/** How many regions the remembered answers may name in all, which bounds their memory on a map of many rooms. */
const MAX_REMEMBERED_REGIONS = 2 ** 20;

export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => number): Map<number, Item[]> {
  const groups = new Map<number, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** In the order of the links' ids. A link with `classes` is open only on the grids of those classes. */
export function openArcs(grid: Grid): LinkArc[] {
  const arcs: LinkArc[] = [];
  for (const link of grid.allLinks) {
    const [from, to] = [grid.cellAt(link.from.x, link.from.y), grid.cellAt(link.to.x, link.to.y)];
    if (link.classes || grid.blocked[from] || grid.blocked[to]) continue;
    const cost = Math.round(link.cost * STRAIGHT_COST);
    arcs.push({ link, entry: from, exit: to, cost });
    if (!link.oneWay) arcs.push({ link, entry: to, exit: from, cost });
  }
  return arcs;
}

export class LinkGraph {
  readonly arcs: LinkArc[];
  private readonly byRegion: Map<number, LinkArc[]>;
  private readonly reached = new Map<number, Set<number>>();
  private rememberedCount = 0;

  constructor(
    grid: Grid,
    private readonly labelAt: (cell: number) => number,
  ) {
    this.arcs = openArcs(grid);
    this.byRegion = groupBy(this.arcs, ({ entry }) => labelAt(entry));
  }

  /** Whether any link can be entered in a region. */
  leaves(label: number): boolean {
    return this.byRegion.has(label);
  }

  /** The regions that can be reached from one, itself included. */
  regionsFrom(label: number): ReadonlySet<number> {
    const known = this.reached.get(label);
    if (known) return known;
    const labels = new Set([label]);
    for (const next of labels)
      for (const { exit } of this.byRegion.get(next) ?? []) labels.add(this.labelAt(exit));
    this.rememberedCount += labels.size;
    if (this.rememberedCount > MAX_REMEMBERED_REGIONS) {
      this.reached.clear();
      this.rememberedCount = labels.size;
    }
    this.reached.set(label, labels);
    return labels;
  }
}
