// Who is near whom, worked out afresh each tick by sweep and prune: the map is cut into bands, each unit is
// listed in the bands that it reaches, from left to right, and is compared only with those that follow closely.
// That reads memory in order and meets each pair once, which in a crowd is several times faster than a query
// for each unit.
import { WALKING, YIELDING } from "./bodies.js";
import type { Scene } from "./scene.js";

const BAND_SHIFT = 2;
/** A band is sorted into columns: enough to part its units, but none narrower than a quarter of a cell. */
const COLUMNS_PER_UNIT = 4;
const COLUMNS_PER_CELL = 4;
/** With this many resting units for each one awake, it pays to look up the few that matter. */
const MOSTLY_RESTING = 8;
/** Two walkers that would not touch within this many ticks ignore each other. */
const HORIZON_TICKS = 3;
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
  /** The units that a slot's unit must heed are `others[first[slot]]` up to `others[first[slot + 1]]`. */
  first: Int32Array = new Int32Array(0);
  others: Int32Array = new Int32Array(0);

  private takesPart: Int32Array = new Int32Array(0);
  private tookEveryone = false;
  private readonly bandStarts: Int32Array;
  /** Slots, band after band: as they come, and then from left to right. */
  private unsorted: Int32Array = new Int32Array(0);
  private sorted: Int32Array = new Int32Array(0);
  private columnStarts: Int32Array = new Int32Array(0);
  /** For each unit of the band in hand, from left to right: x, y, awareness, and the left edge of its column. */
  private band: Float64Array = new Float64Array(0);
  private pairs: Int32Array = new Int32Array(0);
  private pairsEnd = 0;
  /** Pairs of a unit and one that it must heed. */
  private heeded: Int32Array = new Int32Array(0);

  constructor(private readonly scene: Scene) {
    this.bandStarts = new Int32Array((scene.grid.height >> BAND_SHIFT) + 2);
  }

  /** Returns false, having found nothing, if every unit is at rest. */
  update(): boolean {
    const { bandStarts } = this;
    if (!this.chooseUnits()) return false;
    this.fillBands();
    this.pairsEnd = 0;
    for (let band = 0; band < bandStarts.length - 1; band++) {
      const count = bandStarts[band + 1] - bandStarts[band];
      if (count === 0) continue;
      this.sortBand(bandStarts[band], count);
      this.sweepBand(bandStarts[band], count, band === 0 ? -WIDEST_MARGIN : band << BAND_SHIFT);
    }
    this.listByUnit(this.keepPairsThatMatter());
    return true;
  }

  /** Every unit, band by band, or nothing if the last update left the resting ones out. */
  mapOrder(): Int32Array | undefined {
    if (!this.tookEveryone) return undefined;
    const listed = new Uint8Array(this.scene.bodies.end);
    const order = this.sorted.slice(0, this.bandStarts.at(-1));
    let count = 0;
    for (let index = 0; index < order.length; index++) {
      const slot = order[index];
      order[count] = slot;
      count += 1 - listed[slot];
      listed[slot] = 1;
    }
    return order.subarray(0, count);
  }

  private chooseUnits(): boolean {
    const { bodies, neighbours } = this.scene;
    const { mode, end, x, y, awareness } = bodies;
    let awake = 0;
    for (let slot = 0; slot < end; slot++) if (mode[slot] >= YIELDING) awake++;
    if (awake === 0) return false;
    this.tookEveryone = awake * MOSTLY_RESTING > end;
    this.takesPart = atLeast(this.takesPart, end);
    if (this.tookEveryone) {
      // Only a vacant slot has mode 0.
      this.takesPart.set(mode.subarray(0, end));
      return true;
    }
    const takesPart = this.takesPart.fill(0, 0, end);
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] < YIELDING) continue;
      const count = neighbours.near(x[slot], y[slot], awareness[slot] + WIDEST_MARGIN);
      for (let index = 0; index < count; index++) takesPart[neighbours.found[index]] = 1;
    }
    return true;
  }

  private fillBands(): void {
    const { bandStarts, takesPart } = this;
    const { y, awareness, end } = this.scene.bodies;
    const lastBand = bandStarts.length - 2;
    const topBand = (slot: number): number => Math.max(0, (y[slot] - awareness[slot]) >> BAND_SHIFT);
    const bottomBand = (slot: number): number =>
      Math.min(lastBand, (y[slot] + awareness[slot]) >> BAND_SHIFT);
    bandStarts.fill(0);
    // Marking where each unit's run of bands begins and ends, then summing, counts them without a loop for each.
    for (let slot = 0; slot < end; slot++) {
      if (takesPart[slot] === 0) continue;
      bandStarts[topBand(slot)]++;
      bandStarts[bottomBand(slot) + 1]--;
    }
    accumulate(bandStarts, bandStarts.length);
    const total = accumulate(bandStarts, bandStarts.length);
    this.sorted = atLeast(this.sorted, total);
    this.unsorted = atLeast(this.unsorted, total);
    const { unsorted } = this;
    for (let slot = 0; slot < end; slot++) {
      if (takesPart[slot] === 0) continue;
      for (let band = topBand(slot), bottom = bottomBand(slot); band <= bottom; band++)
        unsorted[--bandStarts[band]] = slot;
    }
  }

  private sortBand(first: number, count: number): void {
    const { width } = this.scene.grid;
    const { x, y, awareness } = this.scene.bodies;
    const columns = Math.min(COLUMNS_PER_UNIT * count, COLUMNS_PER_CELL * width);
    const scale = columns / width;
    this.columnStarts = atLeast(this.columnStarts, columns).fill(0, 0, columns);
    this.band = atLeast(this.band, 4 * count);
    const { columnStarts, band, unsorted, sorted } = this;
    const columnOf = (slot: number): number => Math.max(0, ((x[slot] - awareness[slot]) * scale) | 0);
    for (let index = first; index < first + count; index++) columnStarts[columnOf(unsorted[index])]++;
    accumulate(columnStarts, columns);
    for (let index = first; index < first + count; index++) {
      const slot = unsorted[index];
      const column = columnOf(slot);
      const entry = --columnStarts[column];
      sorted[first + entry] = slot;
      band[4 * entry] = x[slot];
      band[4 * entry + 1] = y[slot];
      band[4 * entry + 2] = awareness[slot];
      band[4 * entry + 3] = column / scale;
    }
  }

  private sweepBand(first: number, count: number, top: number): void {
    const { band, sorted } = this;
    let { pairs, pairsEnd } = this;
    for (let entry = 0; entry < count; entry++) {
      if (pairs.length < pairsEnd + 2 * count) pairs = atLeast(pairs, pairsEnd + 2 * count);
      const slot = sorted[first + entry];
      const x = band[4 * entry];
      const y = band[4 * entry + 1];
      const awareness = band[4 * entry + 2];
      const startsHere = +(y - awareness >= top);
      for (let other = entry + 1; other < count && band[4 * other + 3] < x + awareness; other++) {
        const otherY = band[4 * other + 1];
        const otherAwareness = band[4 * other + 2];
        const dx = band[4 * other] - x;
        const dy = otherY - y;
        const limit = awareness + otherAwareness;
        // Two that both reach into the band above were paired there. No branch: the outcome is unpredictable.
        const isNew = startsHere | +(otherY - otherAwareness >= top);
        pairs[pairsEnd] = slot;
        pairs[pairsEnd + 1] = sorted[first + other];
        pairsEnd += (isNew & +(dx * dx + dy * dy < limit * limit)) << 1;
      }
    }
    this.pairs = pairs;
    this.pairsEnd = pairsEnd;
  }

  /** Most neighbours just walk alongside. A unit need heed only those that it, or they, would soon touch. */
  private keepPairsThatMatter(): number {
    const { pairs, pairsEnd } = this;
    const { x, y, vx, vy, stepX, stepY, radius, mode } = this.scene.bodies;
    this.heeded = atLeast(this.heeded, 2 * pairsEnd + 2);
    const { heeded } = this;
    let end = 0;
    for (let index = 0; index < pairsEnd; index += 2) {
      const a = pairs[index];
      const b = pairs[index + 1];
      const dx = x[b] - x[a];
      const dy = y[b] - y[a];
      const reach = radius[a] + radius[b];
      // The gap and the rates of closing, each times about the distance, which spares a square root.
      const gap = (dx * dx + dy * dy - reach * reach) * (0.5 / HORIZON_TICKS);
      const aCloses = +(gap < (stepX[a] - vx[b]) * dx + (stepY[a] - vy[b]) * dy);
      const bCloses = +(gap < (vx[a] - stepX[b]) * dx + (vy[a] - stepY[b]) * dy);
      const always = +(gap < 0) | +(mode[a] !== WALKING) | +(mode[b] !== WALKING);
      heeded[end] = a;
      heeded[end + 1] = b;
      end += (aCloses | always) << 1;
      heeded[end] = b;
      heeded[end + 1] = a;
      end += (bCloses | always) << 1;
    }
    return end;
  }

  private listByUnit(heededEnd: number): void {
    const { end } = this.scene.bodies;
    this.first = atLeast(this.first, end + 1).fill(0, 0, end + 1);
    const { first, heeded } = this;
    for (let index = 0; index < heededEnd; index += 2) first[heeded[index]]++;
    this.others = atLeast(this.others, accumulate(first, end + 1));
    const { others } = this;
    for (let index = 0; index < heededEnd; index += 2) others[--first[heeded[index]]] = heeded[index + 1];
  }
}
