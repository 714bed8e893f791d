import { grown } from "./arrays.js";

const NEXT = 0;
const ITEM = 1;
const COST = 2;
const ENTRY_LENGTH = 3;

/** A priority queue for small whole priorities: a stack for each one. Push and pop take constant time. */
export class BucketQueue {
  /** The cost that was pushed with the item last popped. */
  poppedCost = 0;
  /** Each bucket's top entry, or 0. */
  private tops = new Int32Array(1024);
  private entries = new Int32Array(1024 * ENTRY_LENGTH);
  private entriesEnd = ENTRY_LENGTH;
  private freeEntry = 0;
  private lowest = 0;
  private highest = -1;

  clear(): void {
    this.tops.fill(0, this.lowest, this.highest + 1);
    this.entriesEnd = ENTRY_LENGTH;
    this.freeEntry = 0;
    this.lowest = 0;
    this.highest = -1;
  }

  push(bucket: number, item: number, cost: number): void {
    if (bucket > this.highest) this.extendTo(bucket);
    if (bucket < this.lowest) this.lowest = bucket;
    const entry = this.freeEntry === 0 ? this.newEntry() : this.freeEntry;
    const { entries, tops } = this;
    this.freeEntry = entries[entry + NEXT];
    entries[entry + NEXT] = tops[bucket];
    entries[entry + ITEM] = item;
    entries[entry + COST] = cost;
    tops[bucket] = entry;
  }

  /** The newest item of the lowest bucket, or -1 if there is none up to `lastBucket`. */
  pop(lastBucket: number): number {
    const { entries, tops } = this;
    const last = Math.min(lastBucket, this.highest);
    let bucket = this.lowest;
    while (bucket <= last && tops[bucket] === 0) bucket++;
    this.lowest = bucket;
    if (bucket > last) return -1;
    const entry = tops[bucket];
    tops[bucket] = entries[entry + NEXT];
    entries[entry + NEXT] = this.freeEntry;
    this.freeEntry = entry;
    this.poppedCost = entries[entry + COST];
    return entries[entry + ITEM];
  }

  private extendTo(bucket: number): void {
    if (this.lowest > this.highest) this.lowest = bucket;
    this.highest = bucket;
    if (bucket >= this.tops.length) this.tops = grown(this.tops, bucket + 1);
  }

  private newEntry(): number {
    const entry = this.entriesEnd;
    this.entriesEnd += ENTRY_LENGTH;
    if (this.entriesEnd > this.entries.length) this.entries = grown(this.entries, this.entriesEnd);
    this.entries[entry + NEXT] = 0;
    return entry;
  }
}
