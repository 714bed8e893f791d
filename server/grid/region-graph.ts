// Links and one-way fences make the regions a small directed graph. This is that graph for one state of a grid.
import type { GridLink } from "../../shared/space.js";
import type { Grid } from "./grid.js";
import { numberSets, unite } from "./regions-chunks.js";
import { STRAIGHT_COST } from "./steps.js";

/** One way through a link that is open. */
export interface LinkArc {
  link: GridLink;
  entry: number;
  exit: number;
  /** In whole costs. */
  cost: number;
}

export type Join = [from: number, to: number];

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

export class RegionGraph {
  readonly arcs: LinkArc[];
  readonly joins: Join[];
  readonly onFoot: Closure;
  readonly byAnyWay: Closure;
  private readonly crossings: Join[] = [];
  private readonly withLinks: Set<number>;

  /** `oneWays` are pairs of cells. */
  constructor(grid: Grid, oneWays: number[], labelAt: (cell: number) => number) {
    const joinsTwo = ([from, to]: Join): boolean => from !== to && from !== 0 && to !== 0;
    for (let pair = 0; pair < oneWays.length; pair += 2) {
      const join: Join = [labelAt(oneWays[pair]), labelAt(oneWays[pair + 1])];
      if (joinsTwo(join)) this.crossings.push(join);
    }
    this.arcs = openArcs(grid);
    const links = this.arcs.map(({ entry, exit }): Join => [labelAt(entry), labelAt(exit)]);
    this.withLinks = new Set(links.map(([from]) => from));
    this.joins = this.crossings.concat(links.filter(joinsTwo));
    this.onFoot = new Closure(this.crossings);
    this.byAnyWay = new Closure(this.joins);
  }

  hasLinksFrom(label: number): boolean {
    if (this.withLinks.has(label)) return true;
    for (const other of this.onFoot.beyond(label) ?? []) if (this.withLinks.has(other)) return true;
    return false;
  }

  /** For each of `count` regions, a number that it shares with those that one-way fences join to it, either way. */
  walkingGrounds(count: number): Int32Array {
    const grounds = Int32Array.from({ length: count + 1 }, (_, label) => label);
    for (const [from, to] of this.crossings) unite(grounds, from, to);
    numberSets(grounds, count);
    return grounds;
  }
}

/** Which regions some joins lead to. */
class Closure {
  private readonly byRegion: Map<number, Join[]>;
  private readonly reached = new Map<number, Set<number>>();
  private rememberedCount = 0;

  constructor(joins: Join[]) {
    this.byRegion = groupBy(joins, ([from]) => from);
  }

  leadsTo(label: number, other: number): boolean {
    return this.beyond(label)?.has(other) === true;
  }

  /** The regions that can be reached from one, itself included. Nothing if it cannot be left. */
  beyond(label: number): ReadonlySet<number> | undefined {
    const known = this.reached.get(label);
    if (known || !this.byRegion.has(label)) return known;
    const labels = new Set([label]);
    for (const next of labels) for (const [, to] of this.byRegion.get(next) ?? []) labels.add(to);
    this.rememberedCount += labels.size;
    if (this.rememberedCount > MAX_REMEMBERED_REGIONS) {
      this.reached.clear();
      this.rememberedCount = labels.size;
    }
    this.reached.set(label, labels);
    return labels;
  }
}
