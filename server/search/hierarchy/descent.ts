// Once the cheapest cost is known, a part is opened to find its cells that lie on a cheapest path. Such a path
// reaches them from one of the two ends, or from a border cell that is on one too, and those are few.
import { withRoom } from "../arrays.js";
import * as wholeCosts from "../costs.js";
import * as bounds from "./bounds.js";
import type { Climb } from "./climb.js";
import type { Hierarchy } from "./hierarchy.js";
import { LeafSearch } from "./leaf.js";
import * as shape from "./tree.js";

const { FAR, INDEX_BITS, INDEX_MASK, ROW_BITS, ROW_MASK } = shape;
const { STRETCH_LENGTH } = bounds;
const { lesser } = wholeCosts;

// An open part's list of stops: its rows on a cheapest path, those of its border first. A row of -1 ends it.
const ROW = 0;
const FROM_START = 1;
const TO_GOAL = 2;
/** Where the row is in the part's table. */
const PLACE = 3;
const STOP_LENGTH = 4;

export class Descent {
  /** How many cells the open parts have of their own. */
  expanded = 0;
  private hierarchy!: Hierarchy;
  private best = 0;
  /** For each part: where its stops are, negated for a leaf, or 0 if it is not open. */
  private lists = new Int32Array(0);
  private stops = new Int32Array(1024);
  private stopsEnd = STOP_LENGTH;
  private readonly opened: number[] = [];
  /** The goal's part, if that is a leaf, and the costs within it. */
  private goalLeaf = -1;
  private readonly goalSearch = new LeafSearch();
  /** The costs of the cell last measured. */
  private fromStart = 0;
  private toGoal = 0;

  constructor(
    private readonly fromStartSide: Climb,
    private readonly toGoalSide: Climb,
  ) {}

  begin(hierarchy: Hierarchy, best: number): void {
    const { parts, depth, lowestCut, index } = this.toGoalSide;
    this.hierarchy = hierarchy;
    this.best = best;
    if (this.lists.length < hierarchy.count) this.lists = new Int32Array(hierarchy.count);
    this.goalLeaf = lowestCut < depth ? parts[depth] : -1;
    if (this.goalLeaf < 0) return;
    this.goalSearch.load(hierarchy, hierarchy.ground.stepsBack, this.goalLeaf);
    this.goalSearch.runFrom(index);
  }

  /** From an open cell to the goal. It is right on every cheapest path, and never too low. */
  costFrom(cell: number): number {
    const { addresses } = this.hierarchy;
    const { leafTables } = this.hierarchy.outward;
    const part = addresses[cell] >> INDEX_BITS;
    const index = addresses[cell] & INDEX_MASK;
    if (this.lists[part] === 0) this.open(part);
    const { stops } = this;
    const list = this.lists[part];
    if (list > 0) {
      for (let stop = list; stops[stop + ROW] >= 0; stop += STOP_LENGTH)
        if (stops[stop + ROW] === index) return stops[stop + TO_GOAL];
      return FAR;
    }
    let cost = part === this.goalLeaf ? this.goalSearch.costs[index] : FAR;
    for (let stop = -list; stops[stop + ROW] >= 0; stop += STOP_LENGTH)
      cost = lesser(cost, (leafTables[stops[stop + PLACE] + index] + stops[stop + TO_GOAL]) | 0);
    return cost;
  }

  release(): void {
    for (const part of this.opened) this.lists[part] = 0;
    this.opened.length = this.expanded = 0;
    this.stopsEnd = STOP_LENGTH;
    this.hierarchy = undefined as never;
  }

  private open(part: number): void {
    const { parents, depths, sizes, borderSizes, innerRows, innerRowStarts } = this.hierarchy;
    const parent = parents[part];
    if (parent >= 0 && this.lists[parent] === 0) this.open(parent);
    const list = this.stopsEnd;
    const isLeaf = shape.isLeaf(this.hierarchy, part);
    this.lists[part] = isLeaf ? -list : list;
    this.opened.push(part);
    this.expanded += sizes[part];
    const stops = withRoom(this.stops, list + (sizes[part] + borderSizes[part] + 1) * STOP_LENGTH);
    this.stops = stops;
    for (
      let outer = parent < 0 ? 0 : this.lists[parent];
      parent >= 0 && stops[outer + ROW] >= 0;
      outer += STOP_LENGTH
    ) {
      const row = innerRows[innerRowStarts[part] + stops[outer + ROW]];
      if (row >= 0) this.addStop(part, row, stops[outer + FROM_START], stops[outer + TO_GOAL]);
    }
    if (!isLeaf) {
      const depth = depths[part];
      const holdsStart = this.fromStartSide.holds(part, depth);
      const holdsGoal = this.toGoalSide.holds(part, depth);
      if (holdsStart || holdsGoal) this.findClimbed(part, depth, list, holdsStart, holdsGoal);
      else if (this.stopsEnd > list + STOP_LENGTH) this.findCrossed(part, list);
    }
    stops[this.stopsEnd++] = -1;
  }

  /** In a part that holds an end, only the cells that its climb went through can be on the way. */
  private findClimbed(
    part: number,
    depth: number,
    list: number,
    holdsStart: boolean,
    holdsGoal: boolean,
  ): void {
    const { fromStartSide, toGoalSide, stopsEnd: listEnd } = this;
    const { items, itemStarts, borderStarts } = holdsStart ? fromStartSide : toGoalSide;
    for (let item = itemStarts[depth]; item < borderStarts[depth]; item++) {
      const slot = items[item] >> ROW_BITS;
      const index = items[item] & ROW_MASK;
      this.measure(index, list, listEnd);
      const fromStart = holdsStart ? Math.min(this.fromStart, fromStartSide.costs[slot]) : this.fromStart;
      const toGoal = holdsGoal ? Math.min(this.toGoal, toGoalSide.costs[slot]) : this.toGoal;
      if (fromStart + toGoal === this.best) this.addStop(part, index, fromStart, toGoal);
    }
  }

  private findCrossed(part: number, list: number): void {
    const { stretches, stretchStarts } = this.hierarchy;
    const { best, stopsEnd: listEnd } = this;
    for (let stretch = stretchStarts[part]; stretch < stretchStarts[part + 1]; stretch += STRETCH_LENGTH) {
      const first = stretches[stretch];
      const length = stretches[stretch + 1];
      if (this.measure(first + (length >> 1), list, listEnd) - 2 * stretches[stretch + 2] > best) continue;
      for (let index = first; index < first + length; index++)
        if (this.measure(index, list, listEnd) === best)
          this.addStop(part, index, this.fromStart, this.toGoal);
    }
  }

  /** Works out a cut cell's costs by way of the border's stops, and returns their sum. */
  private measure(index: number, list: number, listEnd: number): number {
    const { stops } = this;
    const inward = this.hierarchy.inward.cutTables;
    const outward = this.hierarchy.outward.cutTables;
    let fromStart = FAR;
    let toGoal = FAR;
    for (let stop = list; stop < listEnd; stop += STOP_LENGTH) {
      const place = (stops[stop + PLACE] + index) | 0;
      fromStart = lesser(fromStart, (inward[place] + stops[stop + FROM_START]) | 0);
      toGoal = lesser(toGoal, (outward[place] + stops[stop + TO_GOAL]) | 0);
    }
    this.fromStart = fromStart;
    this.toGoal = toGoal;
    return fromStart + toGoal;
  }

  private addStop(part: number, row: number, fromStart: number, toGoal: number): void {
    const { stops, stopsEnd: stop, hierarchy } = this;
    stops[stop + ROW] = row;
    stops[stop + FROM_START] = fromStart;
    stops[stop + TO_GOAL] = toGoal;
    stops[stop + PLACE] = hierarchy.tableStarts[part] + row * hierarchy.sizes[part];
    this.stopsEnd += STOP_LENGTH;
  }
}
