import { Grid } from "../../grid/grid.js";
import { DIAGONAL_COST, PENALTY_COST, STRAIGHT_COST, type StepMasks } from "../../grid/steps.js";
import { NO_ARRIVAL, onwardSteps, stepOffsets } from "../costs.js";
import { keepSpecimen } from "../spares.js";

/** A band of costs is narrower than the cheapest step, so its cells cannot improve one another and need no order. */
const BAND_SHIFT = 6;
/** More bands than the dearest step can cross, and a power of two. */
const RING_BANDS = 32;

/** Dijkstra's algorithm in place: lowers `costs` outwards from the seeds until no step can lower any. */
export class Wavefront {
  expanded = 0;
  /** The band being expanded. */
  private band = 0;
  /** A list of `cell << 4 | arrival` for each of the next bands, side by side. */
  private ring = new Int32Array(RING_BANDS * 16);
  private readonly lengths = new Int32Array(RING_BANDS);
  /** Seeds join the ring when their band comes up. The cheapest is last, once they are sorted. */
  private readonly seeds: { cell: number; band: number }[] = [];
  private hasNewSeeds = false;
  private readonly offsets: Int32Array;

  constructor(
    private readonly grid: Grid,
    readonly costs: Int32Array,
    private readonly masks: keyof StepMasks,
  ) {
    this.offsets = stepOffsets(grid.width);
  }

  seed(cell: number, cost: number): void {
    this.costs[cell] = cost;
    this.seeds.push({ cell, band: cost >> BAND_SHIFT });
    this.hasNewSeeds = true;
  }

  /** Expands about `cellLimit` cells, and says whether the wavefront has died out. */
  advance(cellLimit: number): boolean {
    if (this.hasNewSeeds) this.rewind();
    const { seeds, lengths } = this;
    const stopAt = this.expanded + cellLimit;
    for (let emptyBands = 0; this.expanded < stopAt; this.band++) {
      if (emptyBands === RING_BANDS) {
        if (seeds.length === 0) return true;
        this.band = seeds[seeds.length - 1].band;
      }
      const list = this.band & (RING_BANDS - 1);
      for (; seeds.length > 0 && seeds[seeds.length - 1].band === this.band; seeds.pop()) {
        this.makeRoom(1);
        this.ring[list * this.capacity + lengths[list]++] = (seeds[seeds.length - 1].cell << 4) | NO_ARRIVAL;
      }
      emptyBands = lengths[list] === 0 ? emptyBands + 1 : 0;
      if (lengths[list] > 0) this.expandBand(list);
    }
    return false;
  }

  private get capacity(): number {
    return (this.ring.length / RING_BANDS) | 0;
  }

  /** New seeds may be cheaper than the band in hand, so whatever waits becomes a seed too. */
  private rewind(): void {
    const { seeds, lengths, capacity } = this;
    lengths.forEach((length, list) => {
      for (const item of this.ring.subarray(list * capacity, list * capacity + length)) {
        this.seed(item >> 4, this.costs[item >> 4]);
      }
    });
    lengths.fill(0);
    seeds.sort((first, second) => second.band - first.band);
    this.band = seeds[seeds.length - 1].band;
    this.hasNewSeeds = false;
  }

  private makeRoom(extra: number): void {
    const { ring, lengths, capacity } = this;
    let longest = 0;
    for (let list = 0; list < RING_BANDS; list++) longest = Math.max(longest, lengths[list]);
    if (longest + extra < capacity) return;
    this.ring = new Int32Array(2 * RING_BANDS * (longest + extra));
    lengths.forEach((length, list) => {
      this.ring.set(ring.subarray(list * capacity, list * capacity + length), list * this.capacity);
    });
  }

  private expandBand(list: number): void {
    this.makeRoom(8 * this.lengths[list]);
    const { costs, ring, lengths, offsets, band, capacity } = this;
    const { penalty, [this.masks]: steps } = this.grid;
    const onwardTable = onwardSteps(this.grid);
    const [straight, diagonalExtra, perPenalty] = [
      STRAIGHT_COST,
      DIAGONAL_COST - STRAIGHT_COST,
      PENALTY_COST,
    ];
    let expanded = 0;
    for (let index = list * capacity, end = index + lengths[list]; index < end; index++) {
      const cell = ring[index] >> 4;
      const cost = costs[cell];
      if (cost >> BAND_SHIFT !== band) continue;
      expanded++;
      for (let onward = onwardTable[((ring[index] & 15) << 8) | steps[cell]]; onward !== 0; ) {
        const direction = 31 - Math.clz32(onward);
        onward ^= 1 << direction;
        const next = (cell + offsets[direction]) | 0;
        const nextCost = (cost + straight + (direction & 1) * diagonalExtra + penalty[next] * perPenalty) | 0;
        // Whether a step improves on a cell is a coin toss to the processor, so masks stand in for branches.
        const oldCost = costs[next];
        const improves = (nextCost - oldCost) >> 31;
        costs[next] = oldCost + ((nextCost - oldCost) & improves);
        const nextList = (nextCost >> BAND_SHIFT) & (RING_BANDS - 1);
        const length = lengths[nextList];
        ring[(Math.imul(nextList, capacity) + length) | 0] = (next << 4) | direction;
        lengths[nextList] = length - improves;
      }
    }
    lengths[list] = 0;
    this.expanded += expanded;
  }
}

keepSpecimen(new Wavefront(new Grid(1, 1), new Int32Array(1), "steps"));
