import { withRoom } from "../arrays.js";
import * as bounds from "./bounds.js";
import type { Hierarchy } from "./hierarchy.js";
import * as shape from "./tree.js";

const { FAR, INDEX_BITS, INDEX_MASK, MAX_DEPTH, ROW_BITS, ROW_MASK } = shape;
const { STRETCH_LENGTH } = bounds;
/** A rough climb keeps to stretches that are at most this much farther out of the way than their cut's best. */
const ROUGH_DETOUR = 0.04;

/**
 * One end of a search, and its costs to the cuts of the parts that hold it. Each cell of theirs that takes part in
 * a climb has a slot, and an item, `slot << ROW_BITS | row`, in each part where it has a row.
 */
export class Climb {
  hierarchy!: Hierarchy;
  /** The part at each depth, down to its own, and its index in that. */
  readonly parts = new Int32Array(MAX_DEPTH);
  depth = 0;
  index = 0;
  /** The depth of the lowest cut. */
  lowestCut = 0;
  /** For each depth, where its items start, and where those of its border follow those of its cut. */
  readonly itemStarts = new Int32Array(MAX_DEPTH + 1);
  readonly borderStarts = new Int32Array(MAX_DEPTH);
  items = new Int32Array(0);
  costs = new Int32Array(0);
  slotCount = 0;
  /** For each slot: the least cost on to the other end. */
  private leastOnward = new Int32Array(0);
  /** For each stretch on the way up: the least cost through its middle, and the landmarks that say so. */
  private detours = new Int32Array(0);
  private readonly detourStarts = new Int32Array(MAX_DEPTH + 1);
  /** Where its own levels are, and the other end's. */
  private here = 0;
  private there = 0;
  /** Indexes in the cut being crossed, each with its cost: those yet to be tried, and those that paths enter by. */
  private readonly untried = new Int32Array(2 << INDEX_BITS);
  private readonly entries = new Int32Array(2 << INDEX_BITS);

  constructor(private readonly isFromStart: boolean) {}

  /** The costs that lead away from its end: from a table's columns to its rows, and from its rows to its columns. */
  private get toRows(): shape.Costs {
    return this.isFromStart ? this.hierarchy.outward : this.hierarchy.inward;
  }

  private get toColumns(): shape.Costs {
    return this.isFromStart ? this.hierarchy.inward : this.hierarchy.outward;
  }

  /** `other` is the other end's climb, if that has begun. */
  begin(hierarchy: Hierarchy, cell: number, otherEnd: number, other?: Climb): void {
    const { parts, detourStarts } = this;
    const { addresses, parents, sizes, borderSizes, stretchStarts, landmarkCount } = hierarchy;
    const own = addresses[cell] >> INDEX_BITS;
    this.hierarchy = hierarchy;
    this.index = addresses[cell] & INDEX_MASK;
    this.depth = hierarchy.depths[own];
    this.lowestCut = this.depth - Number(shape.isLeaf(hierarchy, own));
    this.here = shape.rankOf(hierarchy, cell) * landmarkCount;
    this.there = shape.rankOf(hierarchy, otherEnd) * landmarkCount;
    let rows = 0;
    for (let part = own, depth = this.depth; depth >= 0; part = parents[part]) {
      parts[depth--] = part;
      rows += sizes[part] + borderSizes[part];
    }
    for (let depth = 0; depth <= this.lowestCut; depth++)
      detourStarts[depth + 1] =
        detourStarts[depth] + stretchStarts[parts[depth] + 1] - stretchStarts[parts[depth]];
    this.items = withRoom(this.items, rows + 1);
    this.costs = withRoom(this.costs, rows + 1);
    this.leastOnward = withRoom(this.leastOnward, rows + 1);
    this.detours = withRoom(this.detours, detourStarts[this.lowestCut + 1]);
    const shared = other ? Math.min(this.sharedDepth(other), this.lowestCut) : -1;
    if (other) this.mirrorDetours(other.detours, detourStarts[shared + 1]);
    for (let depth = shared + 1; depth <= this.lowestCut; depth++) this.judgeStretches(depth);
  }

  holds(part: number, depth: number): boolean {
    return depth <= this.depth && this.parts[depth] === part;
  }

  /** The depth of the smallest part that holds both ends, or -1. */
  sharedDepth(other: Climb): number {
    let depth = Math.min(this.depth, other.depth);
    while (depth >= 0 && this.parts[depth] !== other.parts[depth]) depth--;
    return depth;
  }

  /**
   * Chooses the cells to climb through: every one that a path within `limit` could pass, or for a rough climb only
   * the middles of the likeliest stretches. In a shared cut both ends choose alike, and so give the same slots.
   */
  start(limit: number, isRough: boolean): void {
    const { items, itemStarts, parts } = this;
    const { innerRows, innerRowStarts } = this.hierarchy;
    this.slotCount = 0;
    for (let depth = 0; depth <= this.depth; depth++) {
      let end = itemStarts[depth];
      if (depth <= this.lowestCut)
        end = isRough ? this.chooseMiddles(depth, end) : this.chooseCells(depth, end, limit);
      this.borderStarts[depth] = end;
      const map = innerRowStarts[parts[depth]];
      for (let outer = itemStarts[Math.max(0, depth - 1)]; outer < itemStarts[depth]; outer++) {
        const row = innerRows[map + (items[outer] & ROW_MASK)];
        if (row >= 0) items[end++] = (items[outer] & ~ROW_MASK) | row;
      }
      itemStarts[depth + 1] = end;
    }
    this.leaveOwnPart();
  }

  /** Finishes the costs of one cut, and passes them on to its border. It skips whatever cannot be within `limit`. */
  cross(depth: number, limit: number): void {
    const { cutTables } = this.toRows;
    const { items, costs, entries } = this;
    const size = this.hierarchy.sizes[this.parts[depth]];
    const table = this.hierarchy.tableStarts[this.parts[depth]];
    const entriesEnd = this.findEntries(depth, size, table, limit);
    if (entriesEnd === 0) return;
    for (let item = this.itemStarts[depth], end = this.itemStarts[depth + 1]; item < end; item++) {
      const slot = items[item] >> ROW_BITS;
      const row = (table + Math.imul(items[item] & ROW_MASK, size)) | 0;
      let cost = costs[slot];
      for (let entry = 0; entry < entriesEnd; entry += 2) {
        const gain = (cutTables[(row + entries[entry]) | 0] + entries[entry + 1] - cost) | 0;
        cost = (cost + (gain & (gain >> 31))) | 0;
      }
      costs[slot] = cost;
    }
  }

  /** In the cuts that both ends share, what lies behind one lies ahead of the other. */
  private mirrorDetours(theirs: Int32Array, end: number): void {
    const { detours } = this;
    for (let place = 0; place < end; place += STRETCH_LENGTH) {
      detours[place] = theirs[place];
      detours[place + 1] = theirs[place + 2];
      detours[place + 2] = theirs[place + 1];
    }
  }

  private judgeStretches(depth: number): void {
    const { levels, landmarkCount, levelShift, stretches, stretchStarts, firstRanks } = this.hierarchy;
    const { detours, here, there } = this;
    const part = this.parts[depth];
    for (
      let stretch = stretchStarts[part], place = this.detourStarts[depth];
      stretch < stretchStarts[part + 1];
      stretch += STRETCH_LENGTH
    ) {
      const middle = (firstRanks[part] + stretches[stretch] + (stretches[stretch + 1] >> 1)) * landmarkCount;
      // Each is a difference of levels, with its landmark in the low bits.
      let behind = 0;
      let ahead = 0;
      for (let landmark = 0; landmark < landmarkCount; landmark++) {
        const level = levels[middle + landmark];
        behind = Math.max(behind, (Math.abs(level - levels[here + landmark]) << 8) | landmark);
        ahead = Math.max(ahead, (Math.abs(level - levels[there + landmark]) << 8) | landmark);
      }
      // Rounding may have added one to each difference.
      detours[place++] = ((behind >> 8) + (ahead >> 8) - 2) << levelShift;
      detours[place++] = behind & 255;
      detours[place++] = ahead & 255;
    }
  }

  private chooseMiddles(depth: number, firstItem: number): number {
    const { stretches, stretchStarts } = this.hierarchy;
    const { detours, items } = this;
    const [first, last] = [this.detourStarts[depth], this.detourStarts[depth + 1]];
    const toStretch = stretchStarts[this.parts[depth]] - first;
    let least = FAR;
    for (let place = first; place < last; place += STRETCH_LENGTH) least = Math.min(least, detours[place]);
    const limit = (least * (1 + ROUGH_DETOUR)) | 0;
    let end = firstItem;
    for (let place = first; place < last; place += STRETCH_LENGTH) {
      const stretch = place + toStretch;
      if (detours[place] - stretches[stretch + 2] <= limit)
        items[end++] = this.newItem(stretches[stretch] + (stretches[stretch + 1] >> 1), 0);
    }
    return end;
  }

  private chooseCells(depth: number, firstItem: number, limit: number): number {
    const { levels, landmarkCount, levelShift, stretches, stretchStarts, firstRanks } = this.hierarchy;
    const { detours, items, here, there } = this;
    const part = this.parts[depth];
    let end = firstItem;
    for (
      let stretch = stretchStarts[part], place = this.detourStarts[depth];
      stretch < stretchStarts[part + 1];
      stretch += STRETCH_LENGTH, place += STRETCH_LENGTH
    ) {
      if (detours[place] - 2 * stretches[stretch + 2] > limit) continue;
      const back = detours[place + 1];
      const on = detours[place + 2];
      for (let index = stretches[stretch], last = index + stretches[stretch + 1]; index < last; index++) {
        const own = (firstRanks[part] + index) * landmarkCount;
        const behind = Math.abs(levels[own + back] - levels[here + back]) - 1;
        const ahead = Math.abs(levels[own + on] - levels[there + on]) - 1;
        if ((behind + ahead) << levelShift <= limit)
          items[end++] = this.newItem(index, Math.max(0, ahead) << levelShift);
      }
    }
    return end;
  }

  private newItem(row: number, leastOnward: number): number {
    this.costs[this.slotCount] = FAR;
    this.leastOnward[this.slotCount] = leastOnward;
    return (this.slotCount++ << ROW_BITS) | row;
  }

  private leaveOwnPart(): void {
    const { sizes, tableStarts } = this.hierarchy;
    const { leafTables, cutTables } = this.toRows;
    const { costs, items, depth } = this;
    const size = sizes[this.parts[depth]];
    const column = tableStarts[this.parts[depth]] + this.index;
    for (let item = this.itemStarts[depth]; item < this.itemStarts[depth + 1]; item++) {
      const place = column + (items[item] & ROW_MASK) * size;
      costs[items[item] >> ROW_BITS] = this.lowestCut < depth ? leafTables[place] : cutTables[place];
    }
  }

  /** Leaves out the cells that are reached as cheaply through another, which trying the cheapest first shows. */
  private findEntries(depth: number, size: number, table: number, limit: number): number {
    const { costs, leastOnward, untried, entries, items } = this;
    const { cutTables } = this.toColumns;
    let untriedEnd = 0;
    let cost = FAR;
    for (let item = this.itemStarts[depth]; item < this.borderStarts[depth]; item++) {
      const own = costs[items[item] >> ROW_BITS];
      if (own === FAR || own + leastOnward[items[item] >> ROW_BITS] > limit) continue;
      untried[untriedEnd++] = items[item] & ROW_MASK;
      untried[untriedEnd++] = own;
      if (own >= cost) continue;
      entries[0] = items[item] & ROW_MASK;
      entries[1] = cost = own;
    }
    let end = 0;
    while (untriedEnd > 0) {
      const row = table + entries[end] * size;
      const entered = cost;
      let kept = 0;
      cost = FAR;
      end += 2;
      for (let next = 0; next < untriedEnd; next += 2) {
        const index = untried[next];
        const own = untried[next + 1];
        if (own >= entered + cutTables[row + index]) continue;
        untried[kept++] = index;
        untried[kept++] = own;
        if (own >= cost) continue;
        entries[end] = index;
        entries[end + 1] = cost = own;
      }
      untriedEnd = kept;
    }
    return end;
  }
}
