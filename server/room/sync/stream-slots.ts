const FREE = -1;

/** The slots by which one viewer knows its units. They are its own, since handles would count the units it is not shown. */
export class StreamSlots {
  /** By slot. */
  readonly handles: number[] = [];
  /** None below this is free. */
  private lowestFree = 0;

  /** Gives a unit the lowest free slot. */
  take(handle: number): number {
    const { handles } = this;
    while (this.lowestFree < handles.length && handles[this.lowestFree] !== FREE) this.lowestFree++;
    handles[this.lowestFree] = handle;
    return this.lowestFree;
  }

  free(slot: number): void {
    this.handles[slot] = FREE;
    this.lowestFree = Math.min(this.lowestFree, slot);
  }
}
