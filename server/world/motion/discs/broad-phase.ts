// Who is near whom, worked out afresh each tick by sweep and prune: the map is cut into bands, each unit is
// listed in the bands that it reaches, from left to right, and is compared only with those that follow closely.
// That reads memory in order and meets each pair once, which in a crowd is several times faster than a query
// for each unit.

import { positivePart } from "../../base/geometry.js";
import { DRIVEN, FIRM, FIXED, WALKING, WIDEST_MARGIN, YIELDING } from "../../bodies/bodies.js";
import type { Body, Roster } from "../../bodies/roster.js";
import { floats, integers } from "./scratch.js";
import { CROWD } from "./tuning.js";

const BAND_SHIFT = 2;
/** Units are sorted from left to right only as finely as this. */
const COLUMNS_PER_CELL = 4;
/** With this many resting units for each one awake, it pays to look up the few that matter. */
const MOSTLY_RESTING = 8;

/** A bit for each mode in which no friend pushes a unit. */
const UNYIELDING = (1 << FIXED) | (1 << FIRM) | (1 << DRIVEN);

/** Turns counts into the index at which each group ends. Filling backwards then leaves where each starts. */
function accumulate(counts: Int32Array, length: number): number {
  let total = 0;
  for (let index = 0; index < length; index++) counts[index] = total += counts[index];
  return total;
}

const SCRATCH = {
  members: integers(),
  places: integers(),
  byColumn: integers(),
  sorted: integers(),
  band: floats(),
  pairs: integers(),
  columnStarts: integers(),
};

export class BroadPhase {
  /** Slots, two by two, of the units that could touch in this tick. At least one of each pair is awake. */
  pairs: Int32Array = new Int32Array(0);
  pairsEnd = 0;

  /** The slots that take part, and for each its column and its first and last band. */
  private members: Int32Array = new Int32Array(0);
  private memberCount = 0;
  private places: Int32Array = new Int32Array(0);
  private readonly columns: number;
  private readonly bandStarts: Int32Array;
  /** Slots from left to right: all together, and then band after band. */
  private byColumn: Int32Array = new Int32Array(0);
  private sorted: Int32Array = new Int32Array(0);
  /** For each unit of the band in hand: x, y, awareness, and the left edge of its column. */
  private band: Float64Array = new Float64Array(0);

  constructor(
    private readonly roster: Roster<Body>,
    width: number,
    height: number,
  ) {
    this.columns = COLUMNS_PER_CELL * width + 1;
    this.bandStarts = new Int32Array((height >> BAND_SHIFT) + 2);
  }

  /** Must follow `chooseUnits`. */
  findPairs(): void {
    const { bandStarts } = this;
    this.findPlaces();
    this.sortByColumn();
    this.fillBands();
    this.pairs = SCRATCH.pairs.array;
    this.pairsEnd = 0;
    for (let band = 0; band < bandStarts.length - 1; band++) {
      const count = bandStarts[band + 1] - bandStarts[band];
      if (count === 0) continue;
      this.loadBand(bandStarts[band], count);
      this.sweepBand(bandStarts[band], count, band === 0 ? -WIDEST_MARGIN : band << BAND_SHIFT);
    }
    this.keepPairsThatMatter();
  }

  /** Every unit, band by band, or nothing if this tick left the resting ones out. */
  mapOrder(): Int32Array | undefined {
    if (this.memberCount < this.roster.bodies.end) return undefined;
    const listed = new Uint8Array(this.roster.bodies.end);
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

  /** Picks the units that take part in this tick. Returns false if every unit is at rest. */
  chooseUnits(): boolean {
    const { bodies, neighbours } = this.roster;
    const { mode, end, x, y, awareness } = bodies;
    let awake = 0;
    for (let slot = 0; slot < end; slot++) if (mode[slot] >= YIELDING) awake++;
    if (awake === 0) return false;
    const takesAll = awake * MOSTLY_RESTING > end;
    this.members = SCRATCH.members.atLeast(end).fill(+takesAll, 0, end);
    const { members } = this;
    for (let slot = 0; slot < end && !takesAll; slot++) {
      if (mode[slot] < YIELDING) continue;
      const count = neighbours.near(x[slot], y[slot], awareness[slot] + WIDEST_MARGIN);
      for (let index = 0; index < count; index++) members[neighbours.found[index]] = 1;
    }
    let count = 0;
    for (let slot = 0; slot < end; slot++) if (members[slot] === 1) members[count++] = slot;
    this.memberCount = count;
    return true;
  }

  /** A pass of its own, because the sorts run twice as fast when their indexes need no arithmetic. */
  private findPlaces(): void {
    const { x, y, awareness, end } = this.roster.bodies;
    this.places = SCRATCH.places.atLeast(3 * end);
    const { members, memberCount, places } = this;
    const lastBand = this.bandStarts.length - 2;
    for (let index = 0; index < memberCount; index++) {
      const slot = members[index];
      places[3 * slot] = Math.max(0, ((x[slot] - awareness[slot]) * COLUMNS_PER_CELL) | 0);
      places[3 * slot + 1] = Math.max(0, (y[slot] - awareness[slot]) >> BAND_SHIFT);
      places[3 * slot + 2] = Math.min(lastBand, (y[slot] + awareness[slot]) >> BAND_SHIFT);
    }
  }

  private sortByColumn(): void {
    this.byColumn = SCRATCH.byColumn.atLeast(this.memberCount);
    const { members, memberCount, places, byColumn } = this;
    const columnStarts = SCRATCH.columnStarts.zeros(this.columns);
    for (let index = 0; index < memberCount; index++) columnStarts[places[3 * members[index]]]++;
    accumulate(columnStarts, this.columns);
    for (let index = 0; index < memberCount; index++) {
      const slot = members[index];
      byColumn[--columnStarts[places[3 * slot]]] = slot;
    }
  }

  private fillBands(): void {
    const { members, memberCount, places, bandStarts, byColumn } = this;
    bandStarts.fill(0);
    // Marking where each unit's run of bands begins and ends, then summing, counts them without a loop for each.
    for (let index = 0; index < memberCount; index++) {
      bandStarts[places[3 * members[index] + 1]]++;
      bandStarts[places[3 * members[index] + 2] + 1]--;
    }
    accumulate(bandStarts, bandStarts.length);
    this.sorted = SCRATCH.sorted.atLeast(accumulate(bandStarts, bandStarts.length));
    const { sorted } = this;
    for (let index = memberCount - 1; index >= 0; index--) {
      const slot = byColumn[index];
      for (let band = places[3 * slot + 1], last = places[3 * slot + 2]; band <= last; band++)
        sorted[--bandStarts[band]] = slot;
    }
  }

  private loadBand(first: number, count: number): void {
    const { x, y, awareness } = this.roster.bodies;
    this.band = SCRATCH.band.atLeast(4 * count);
    const { band, sorted, places } = this;
    for (let entry = 0; entry < count; entry++) {
      const slot = sorted[first + entry];
      band[4 * entry] = x[slot];
      band[4 * entry + 1] = y[slot];
      band[4 * entry + 2] = awareness[slot];
      band[4 * entry + 3] = places[3 * slot] / COLUMNS_PER_CELL;
    }
  }

  private sweepBand(first: number, count: number, top: number): void {
    const { band, sorted } = this;
    let { pairs, pairsEnd } = this;
    for (let entry = 0; entry < count; entry++) {
      if (pairs.length < pairsEnd + 2 * count) pairs = SCRATCH.pairs.atLeast(pairsEnd + 2 * count);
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

  /** Most neighbours are both at rest, pass through each other, or just walk alongside. */
  private keepPairsThatMatter(): void {
    const { x, y, stepX, stepY, vx, vy, stride, radius, layer, mode, team, target, id, hasRelations } =
      this.roster.bodies;
    const { pairs, pairsEnd } = this;
    let end = 0;
    for (let index = 0; index < pairsEnd; index += 2) {
      const a = pairs[index];
      const b = pairs[index + 1];
      const dx = x[b] - x[a];
      const dy = y[b] - y[a];
      const reach = radius[a] + radius[b];
      // The gap and the rate of closing, each times about the distance, which spares a square root.
      const gap = (dx * dx + dy * dy - reach * reach) / 2 + CROWD.restingOverlap * reach * reach;
      // With long strides, one that is stopped short would be run into deeply by one that was not closing on it.
      const overrun = positivePart(stride[a] + stride[b] - reach * (1 - 2 * CROWD.give)) / 2;
      const closing = (stepX[a] - stepX[b]) * dx + (stepY[a] - stepY[b]) * dy;
      let matters = +(gap < overrun * (reach + overrun)) | +(gap < closing);
      if (hasRelations) matters |= +(team[a] !== team[b] || target[a] === id[b] || target[b] === id[a]);
      if (mode[a] !== WALKING || mode[b] !== WALKING) {
        const modes = (1 << mode[a]) | (1 << mode[b]);
        // An idle unit steps aside a tick early, and goes on as it was last pushed.
        const drift = (vx[a] - vx[b]) * dx + (vy[a] - vy[b]) * dy;
        matters |= +(gap < 2 * Math.max(closing, drift)) | +((modes & UNYIELDING) !== 0);
        matters &= +(modes >= 1 << YIELDING);
      }
      pairs[end] = a;
      pairs[end + 1] = b;
      end += (hasRelations && !(layer[a] & layer[b]) ? 0 : matters) << 1;
    }
    this.pairsEnd = end;
  }
}
