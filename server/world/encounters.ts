// Who is near whom, worked out afresh each tick by sweep and prune: the map is cut into bands, each unit is
// listed in the bands that it reaches, from left to right, and is compared only with those that follow closely.
// That reads memory in order and meets each pair once, which in a crowd is several times faster than a query
// for each unit.
import { VACANT, YIELDING } from "./bodies.js";
import type { Scene } from "./scene.js";

const BAND_SHIFT = 2;
/** Left edges are sorted to a quarter of a cell. */
const COLUMNS_PER_CELL = 4;
/** With this many resting units for each one awake, it pays to look up the few that matter. */
const MOSTLY_RESTING = 8;
/** The most that a unit's awareness reaches past its radius. */
export const WIDEST_MARGIN = 1;

function atLeast<T extends Int32Array | Float64Array>(array: T, length: number): T {
  if (array.length >= length) return array;
  const larger = new (array.constructor as new (length: number) => T)(2 * length);
  larger.set(array);
  return larger;
}

/** Turns counts into the index at which each group ends. Filling backwards then leaves where each starts. */
function accumulate(counts: Int32Array, length: number): number {
  let total = 0;
  for (let index = 0; index < length; index++) counts[index] = total += counts[index];
  return total;
}

export class Encounters {
  /** The units that a slot's unit is aware of are `others[first[slot]]` up to `others[first[slot + 1]]`. */
  first: Int32Array = new Int32Array(0);
  others: Int32Array = new Int32Array(0);

  /** For each slot, its column plus one, or 0 if it takes no part. */
  private columnOf: Int32Array = new Int32Array(0);
  private leftToRight: Int32Array = new Int32Array(0);
  private readonly columnStarts: Int32Array;
  private readonly bandStarts: Int32Array;
  private entrySlots: Int32Array = new Int32Array(0);
  /** For each entry: x, y, awareness, and the left edge of its column. */
  private entries: Float64Array = new Float64Array(0);
  private pairs: Int32Array = new Int32Array(0);
  private pairsEnd = 0;
  private tookEveryone = false;

  constructor(private readonly scene: Scene) {
    this.columnStarts = new Int32Array(scene.grid.width * COLUMNS_PER_CELL + 2);
    this.bandStarts = new Int32Array((scene.grid.height >> BAND_SHIFT) + 2);
  }

  /** Returns false, having found nothing, if every unit is at rest. */
  update(): boolean {
    const { end } = this.scene.bodies;
    this.columnOf = atLeast(this.columnOf, end);
    this.leftToRight = atLeast(this.leftToRight, end);
    this.first = atLeast(this.first, end + 1);
    if (!this.chooseUnits()) return false;
    this.fillBands(this.sortLeftToRight());
    this.pairsEnd = 0;
    for (let band = 0; band < this.bandStarts.length - 1; band++) this.sweep(band);
    this.listPairsByUnit();
    return true;
  }

  /** Every unit, band by band, or nothing if the last update left the resting ones out. */
  mapOrder(): Int32Array | undefined {
    if (!this.tookEveryone) return undefined;
    const listed = new Uint8Array(this.scene.bodies.end);
    return this.entrySlots.subarray(0, this.bandStarts.at(-1)).filter((slot) => !listed[slot]++);
  }

  private chooseUnits(): boolean {
    const { columnOf } = this;
    const { bodies, neighbours } = this.scene;
    const { mode, end, x, y, awareness } = bodies;
    let awake = 0;
    for (let slot = 0; slot < end; slot++) if (mode[slot] >= YIELDING) awake++;
    if (awake === 0) return false;
    const everyone = awake * MOSTLY_RESTING > end;
    this.tookEveryone = everyone;
    columnOf.fill(Number(everyone), 0, end);
    for (let slot = 0; slot < end && !everyone; slot++) {
      if (mode[slot] < YIELDING) continue;
      const count = neighbours.near(x[slot], y[slot], awareness[slot] + WIDEST_MARGIN);
      for (let index = 0; index < count; index++) columnOf[neighbours.found[index]] = 1;
    }
    return true;
  }

  private sortLeftToRight(): number {
    const { columnOf, columnStarts, leftToRight } = this;
    const { mode, end, x, awareness } = this.scene.bodies;
    columnStarts.fill(0);
    for (let slot = 0; slot < end; slot++) {
      if (columnOf[slot] === 0 || mode[slot] === VACANT) columnOf[slot] = 0;
      else {
        columnOf[slot] = Math.max(0, ((x[slot] - awareness[slot]) * COLUMNS_PER_CELL) | 0) + 1;
        columnStarts[columnOf[slot]]++;
      }
    }
    const count = accumulate(columnStarts, columnStarts.length);
    for (let slot = 0; slot < end; slot++)
      if (columnOf[slot] > 0) leftToRight[--columnStarts[columnOf[slot]]] = slot;
    return count;
  }

  private fillBands(count: number): void {
    const { bandStarts, leftToRight, columnOf } = this;
    const { x, y, awareness, end } = this.scene.bodies;
    const lastBand = bandStarts.length - 2;
    bandStarts.fill(0);
    for (let slot = 0; slot < end; slot++) {
      if (columnOf[slot] === 0) continue;
      const bottom = Math.min(lastBand, (y[slot] + awareness[slot]) >> BAND_SHIFT);
      for (let band = Math.max(0, (y[slot] - awareness[slot]) >> BAND_SHIFT); band <= bottom; band++)
        bandStarts[band]++;
    }
    const total = accumulate(bandStarts, bandStarts.length);
    this.entrySlots = atLeast(this.entrySlots, total);
    this.entries = atLeast(this.entries, 4 * total);
    const { entrySlots, entries } = this;
    for (let index = count - 1; index >= 0; index--) {
      const slot = leftToRight[index];
      const bottom = Math.min(lastBand, (y[slot] + awareness[slot]) >> BAND_SHIFT);
      for (let band = Math.max(0, (y[slot] - awareness[slot]) >> BAND_SHIFT); band <= bottom; band++) {
        const entry = --bandStarts[band];
        entrySlots[entry] = slot;
        entries[4 * entry] = x[slot];
        entries[4 * entry + 1] = y[slot];
        entries[4 * entry + 2] = awareness[slot];
        entries[4 * entry + 3] = (columnOf[slot] - 1) / COLUMNS_PER_CELL;
      }
    }
  }

  private sweep(band: number): void {
    const { entries, entrySlots } = this;
    const bandEnd = this.bandStarts[band + 1];
    const bandTop = band === 0 ? -WIDEST_MARGIN : band << BAND_SHIFT;
    let { pairs, pairsEnd } = this;
    for (let entry = this.bandStarts[band]; entry < bandEnd; entry++) {
      pairs = atLeast(pairs, pairsEnd + 2 * (bandEnd - entry));
      const x = entries[4 * entry];
      const y = entries[4 * entry + 1];
      const awareness = entries[4 * entry + 2];
      const startsHere = Number(y - awareness >= bandTop);
      for (let other = entry + 1; other < bandEnd && entries[4 * other + 3] < x + awareness; other++) {
        const otherY = entries[4 * other + 1];
        const otherAwareness = entries[4 * other + 2];
        const dx = entries[4 * other] - x;
        const dy = otherY - y;
        const limit = awareness + otherAwareness;
        // Two that both reach into the band above were paired there. No branch: the outcome is unpredictable.
        const isNew = startsHere | +(otherY - otherAwareness >= bandTop);
        pairs[pairsEnd] = entrySlots[entry];
        pairs[pairsEnd + 1] = entrySlots[other];
        pairsEnd += (isNew & +(dx * dx + dy * dy < limit * limit)) << 1;
      }
    }
    this.pairs = pairs;
    this.pairsEnd = pairsEnd;
  }

  private listPairsByUnit(): void {
    const { first, pairs, pairsEnd } = this;
    const { end } = this.scene.bodies;
    first.fill(0, 0, end + 1);
    for (let index = 0; index < pairsEnd; index++) first[pairs[index]]++;
    this.others = atLeast(this.others, accumulate(first, end + 1));
    const { others } = this;
    for (let index = 0; index < pairsEnd; index++) others[--first[pairs[index]]] = pairs[index ^ 1];
  }
}
