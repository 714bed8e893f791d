import { grown } from "../arrays.js";
import { UNREACHED } from "../costs.js";

const NEXT = 0;
const ITEM = 1;
const COST = 2;
const ENTRY_LENGTH = 3;

/** A priority queue for whole priorities that lie close together: a stack for each, in a ring. */
export class BucketQueue {
  size = 0;
  /** No item has a lower priority. After a pop it is that item's. */
  lowest = UNREACHED;
  /** The cost that was pushed with the item last popped. */
  poppedCost = 0;
  private highest = 0;
  /** Each bucket's top entry, or 0. Its length is a power of two. */
  private tops = new Int32Array(256);
  private entries = new Int32Array(256 * ENTRY_LENGTH);
  private entriesEnd = ENTRY_LENGTH;
  private freeEntry = 0;

  clear(): void {
    for (let bucket = this.lowest; this.size > 0 && bucket <= this.highest; bucket++) {
      this.tops[bucket & (this.tops.length - 1)] = 0;
    }
    this.entriesEnd = ENTRY_LENGTH;
    this.size = this.freeEntry = this.highest = 0;
    this.lowest = UNREACHED;
  }

  push(priority: number, item: number, cost: number): void {
    if (priority > this.highest || priority < this.lowest) this.widen(priority);
    const entry = this.freeEntry === 0 ? this.newEntry() : this.freeEntry;
    const { entries, tops } = this;
    const bucket = priority & (tops.length - 1);
    this.freeEntry = entries[entry + NEXT];
    entries[entry + NEXT] = tops[bucket];
    entries[entry + ITEM] = item;
    entries[entry + COST] = cost;
    tops[bucket] = entry;
    this.size++;
  }

  /** The lowest priority. The queue must not be empty. */
  peek(): number {
    const { tops } = this;
    let { lowest } = this;
    while (tops[lowest & (tops.length - 1)] === 0) lowest++;
    this.lowest = lowest;
    return lowest;
  }

  /** The newest item of the lowest priority. */
  pop(): number {
    const { entries, tops } = this;
    const mask = tops.length - 1;
    const lowest = this.peek();
    const entry = tops[lowest & mask];
    tops[lowest & mask] = entries[entry + NEXT];
    entries[entry + NEXT] = this.freeEntry;
    this.freeEntry = entry;
    this.size--;
    this.poppedCost = entries[entry + COST];
    return entries[entry + ITEM];
  }

  private widen(priority: number): void {
    const { tops, lowest, highest } = this;
    this.lowest = Math.min(lowest, priority);
    this.highest = Math.max(highest, priority);
    const span = this.highest - this.lowest;
    if (span < tops.length) return;
    this.tops = new Int32Array(2 ** (32 - Math.clz32(span)));
    for (let bucket = lowest; bucket <= highest; bucket++) {
      this.tops[bucket & (this.tops.length - 1)] = tops[bucket & (tops.length - 1)];
    }
  }

  private newEntry(): number {
    const entry = this.entriesEnd;
    this.entriesEnd += ENTRY_LENGTH;
    if (this.entriesEnd > this.entries.length) this.entries = grown(this.entries, 0);
    this.entries[entry + NEXT] = 0;
    return entry;
  }
}
