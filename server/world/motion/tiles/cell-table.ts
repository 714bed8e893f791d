import { NO_LAYER } from "../../bodies/bodies.js";

/** A slot for some of the map's cells, in each layer that is in use. -1 is none. */
export class CellTable {
  /** They hold `base` plus a slot, so that raising `base` empties them. Memory that is never written costs nothing. */
  private layers: Int32Array[] = [];
  private base = 1;
  private slotCount = 0;

  constructor(private readonly cellCount: number) {}

  /** Empties it, for slots below a count. */
  clear(slotCount: number): void {
    this.base += this.slotCount;
    this.slotCount = slotCount;
    if (this.base + slotCount < 2 ** 30) return;
    this.layers = [];
    this.base = 1;
  }

  get(cell: number, layer: number): number {
    const slots = this.layers[layer];
    return slots ? Math.max(-1, slots[cell] - this.base) : -1;
  }

  set(cell: number, layer: number, slot: number): void {
    if (layer === NO_LAYER) return;
    this.layers[layer] ??= new Int32Array(this.cellCount);
    this.layers[layer][cell] = this.base + slot;
  }
}
