/** First in, first out. `Array.shift` would copy a long array on every call. */
export class Line<Item> {
  private arriving: Item[] = [];
  private leaving: Item[] = [];

  get size(): number {
    return this.arriving.length + this.leaving.length;
  }

  push(item: Item): void {
    this.arriving.push(item);
  }

  take(): Item {
    if (this.leaving.length === 0) [this.leaving, this.arriving] = [this.arriving.reverse(), this.leaving];
    return this.leaving.pop() as Item;
  }

  putBack(item: Item): void {
    this.leaving.push(item);
  }

  serve(work: (item: Item) => number): number {
    return work(this.take());
  }
}
