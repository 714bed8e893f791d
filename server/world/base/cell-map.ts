/** A whole number, not negative, for each of some cells. It is several times as quick as a `Map`. */
export class CellMap {
  size = 0;
  /** Two by two: a cell plus 1, or 0 for none, and its value. */
  private table = new Int32Array(64);
  private shift = 27;

  /** -1 for a cell that has none. */
  get(cell: number): number {
    const place = this.placeOf(cell);
    return this.table[place] === 0 ? -1 : this.table[place + 1];
  }

  set(cell: number, value: number): void {
    const place = this.placeOf(cell);
    const { table } = this;
    if (table[place] === 0) this.size++;
    table[place] = cell + 1;
    table[place + 1] = value;
    if (4 * this.size > table.length) this.grow();
  }

  private placeOf(cell: number): number {
    const { table } = this;
    let place = (Math.imul(cell, 0x9e3779b1) >>> this.shift) << 1;
    while (table[place] !== 0 && table[place] !== cell + 1) place = (place + 2) & (table.length - 1);
    return place;
  }

  private grow(): void {
    const old = this.table;
    this.table = new Int32Array(4 * old.length);
    this.shift -= 2;
    this.size = 0;
    for (let place = 0; place < old.length; place += 2)
      if (old[place] !== 0) this.set(old[place] - 1, old[place + 1]);
  }
}
