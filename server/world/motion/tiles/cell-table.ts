import { lowestBit } from "../../../search/costs.js";

/** A slot for some of the map's cells, for each bit of a layer that is in use. -1 is none. */
export class CellTable {
  /** They hold `base` plus a slot, so that raising `base` empties them. Memory that is never written costs nothing. */
  private byBit: Int32Array[] = [];
  private base = 1;
  private slotCount = 0;

  constructor(private readonly cellCount: number) {}

  /** Empties it, for slots below a count. */
  clear(slotCount: number): void {
    this.base += this.slotCount;
    this.slotCount = slotCount;
    if (this.base + slotCount < 2 ** 30) return;
    this.byBit = [];
    this.base = 1;
  }

  /** A layer of several bits may meet several units in one cell. This is the first, apart from `except`. */
  get(cell: number, layer: number, except = -1): number {
    for (let bits = layer; bits !== 0; bits &= bits - 1) {
      const slots = this.byBit[lowestBit(bits)];
      const slot = slots ? slots[cell] - this.base : -1;
      if (slot >= 0 && slot !== except) return slot;
    }
    return -1;
  }

  set(cell: number, layer: number, slot: number): void {
    for (let bits = layer; bits !== 0; bits &= bits - 1) {
      const bit = lowestBit(bits);
      this.byBit[bit] ??= new Int32Array(this.cellCount);
      this.byBit[bit][cell] = this.base + slot;
    }
  }
}
