/** Numbers the records that several others share, in the order of first sight, so that each is stored once. */
export class Table<Item> {
  readonly items: Item[] = [];
  private readonly numbers = new Map<Item, number>();

  has(item: Item): boolean {
    return this.numbers.has(item);
  }

  numberOf(item: Item): number {
    let number = this.numbers.get(item);
    if (number === undefined) {
      number = this.items.push(item) - 1;
      this.numbers.set(item, number);
    }
    return number;
  }
}
