import { withRoom } from "./arrays.js";

/** Totals are below 2³⁰, so a total and this much of an estimate fit exactly in one float. */
const ESTIMATE_RANGE = 2 ** 23;

/** A binary min-heap of small whole numbers with decrease-key, ordered by total (f) and then by estimate (h). */
export class Heap {
  size = 0;
  /** The total of the item last popped. */
  poppedTotal = 0;
  private keys = new Float64Array(0);
  private items = new Int32Array(0);
  /** Each item's index in the heap. Right only for items that are in it. */
  private places = new Int32Array(0);

  clear(): void {
    this.size = 0;
  }

  /** Makes room for the items below `count`. */
  reserve(count: number): void {
    this.items = withRoom(this.items, count);
    this.places = withRoom(this.places, count);
    const { keys } = this;
    this.keys = keys.length < count ? new Float64Array(this.items.length) : keys;
    if (this.keys !== keys) this.keys.set(keys.subarray(0, this.size));
  }

  push(item: number, total: number, estimate: number): void {
    this.siftUp(this.size++, item, keyOf(total, estimate));
  }

  /** Lowers the total of an item that is in the heap. */
  decrease(item: number, total: number, estimate: number): void {
    this.siftUp(this.places[item], item, keyOf(total, estimate));
  }

  pop(): number {
    const { keys, items, places } = this;
    const top = items[0];
    const size = --this.size;
    this.poppedTotal = (keys[0] / ESTIMATE_RANGE) | 0;
    // The hole sinks to a leaf without a branch to mispredict, and the last item rises from there.
    let place = 0;
    for (let child = 1; child < size; child = 2 * place + 1) {
      child += +(keys[child + 1] < keys[child]);
      keys[place] = keys[child];
      items[place] = items[child];
      places[items[child]] = place;
      place = child;
    }
    if (place < size) this.siftUp(place, items[size], keys[size]);
    return top;
  }

  private siftUp(from: number, item: number, key: number): void {
    const { keys, items, places } = this;
    let place = from;
    while (place > 0) {
      const parent = (place - 1) >> 1;
      if (keys[parent] <= key) break;
      keys[place] = keys[parent];
      items[place] = items[parent];
      places[items[parent]] = place;
      place = parent;
    }
    keys[place] = key;
    items[place] = item;
    places[item] = place;
  }
}

function keyOf(total: number, estimate: number): number {
  return total * ESTIMATE_RANGE + (estimate < ESTIMATE_RANGE ? estimate : ESTIMATE_RANGE - 1);
}
