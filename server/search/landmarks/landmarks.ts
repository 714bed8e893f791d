// A grid's landmarks, and the order in which they are built, repaired and renewed. Each is usable on its own,
// so searches speed up as the first ones finish, and an edit sets aside only those that it undercuts.
import { CHEAPER, DEARER, type GridChange, OPENED } from "../../grid/change-log.js";
import type { Grid } from "../../grid/grid.js";
import { regionsOf } from "../../grid/regions.js";
import { Landmark } from "./landmark.js";

export const MAX_LANDMARKS = 16;
const MAX_LANDMARK_BYTES = 256 * 2 ** 20;
/** About how many cells are tried as a new landmark's origin. */
const CANDIDATES = 4096;
/** How many wavefronts' worth of searching earns the renewal of one landmark that edits have loosened. */
const WAVEFRONTS_PER_RENEWAL = 4;
/** The share of a path's cost from which a landmark's bound on it is as good as a new one's. */
const TIGHT_BOUND = 0.75;

/** Each slot's costs, if its landmark is right for the grid. */
export type UsableLandmarks = (Int32Array | undefined)[];

/** What searches need not have earned: in idle time a first build, and in `prepare` a renewal too. */
export type Waived = "nothing" | "building" | "renewal";

export class Landmarks {
  readonly usable: UsableLandmarks;
  /** Goes up whenever a copy of a usable landmark's costs, or of the grid's penalties, may have gone wrong. */
  version = 1;
  replacements = 0;
  private slots: Landmark[] = [];
  /** The version in which each slot's costs last changed. */
  private readonly changedIn = new Int32Array(MAX_LANDMARKS);
  private editCount = 0;
  /** The work of searches since a landmark was last begun. */
  private searchWork = 0;

  constructor(private readonly grid: Grid) {
    const count = Math.min(MAX_LANDMARKS, Math.floor(MAX_LANDMARK_BYTES / (4 * grid.steps.length)));
    this.usable = Array.from({ length: count }, () => undefined);
  }

  get isComplete(): boolean {
    return this.slots.length === this.usable.length;
  }

  /** Takes the next ready landmarks of the grid that this one was cloned from, and says whether there were any. */
  adoptFrom(origin: Landmarks): boolean {
    const first = this.slots.length;
    if (this.isComplete || !origin.usable[first]) return false;
    const eased = this.grid.changesSince(0).filter(({ effects }) => effects & (OPENED | CHEAPER));
    for (let slot = first; origin.usable[slot]; slot++) {
      this.slots[slot] = origin.slots[slot].shareWith(this.grid);
      for (const change of eased) this.slots[slot].stale.add(change);
      if (eased.length === 0) this.usable[slot] = this.slots[slot].costs;
    }
    this.changedIn.fill(++this.version, first);
    return true;
  }

  /** Every landmark's costs, which later repairs will not change. Nothing unless all are ready. */
  frozen(): Int32Array[] | undefined {
    return this.usable.includes(undefined) ? undefined : this.slots.map((landmark) => landmark.share());
  }

  /** Copies a cell's cost in each slot that has changed since a version. Those that are not usable may be wrong. */
  copyCosts(cell: number, into: Int32Array, first: number, since: number): void {
    for (let slot = 0; slot < this.slots.length; slot++)
      if (this.changedIn[slot] > since) into[first + slot] = this.slots[slot].costs[cell];
  }

  noteEdit(change: GridChange): void {
    this.editCount++;
    if (change.effects & (DEARER | CHEAPER)) this.version++;
    if (!(change.effects & (OPENED | CHEAPER))) return;
    for (const landmark of this.slots) landmark.stale.add(change);
    this.usable.fill(undefined);
  }

  /** Once all are built, only a search that they bounded loosely counts towards a renewal. Most edits loosen nothing. */
  noteSearch(work: number, start: number, ends: number[], cost: number): void {
    const isTight = (costs: Int32Array | undefined): boolean =>
      costs !== undefined && ends.every((end) => Math.abs(costs[end] - costs[start]) >= TIGHT_BOUND * cost);
    if (!this.isComplete || !this.usable.some(isTight)) this.searchWork += work;
  }

  /** Works on the unready landmark that has had least work, so that small repairs end first. 0 if all are ready. */
  advance(cellLimit: number): number {
    let chosen = -1;
    for (let slot = 0; slot < this.slots.length; slot++) {
      if (this.usable[slot] !== undefined) continue;
      if (chosen < 0 || this.slots[slot].workSoFar < this.slots[chosen].workSoFar) chosen = slot;
    }
    if (chosen < 0) return 0;
    const landmark = this.slots[chosen];
    const work = landmark.advance(cellLimit);
    if (landmark.isReady) {
      this.usable[chosen] = landmark.costs;
      if (landmark.hasChanged) this.changedIn[chosen] = ++this.version;
      landmark.hasChanged = false;
    }
    return work + 1;
  }

  /** Begins a landmark if one is missing or worn, and searches have earned it. Says whether it did. */
  beginNext(waived: Waived): boolean {
    const cells = this.grid.steps.length;
    if (!this.isComplete) {
      // A few short searches are not worth the memory.
      return (waived !== "nothing" || this.searchWork > cells / 16) && this.begin(this.slots.length);
    }
    if (waived !== "renewal" && this.searchWork < cells * WAVEFRONTS_PER_RENEWAL) return false;
    const births = this.slots.map(({ birth }) => birth);
    const oldest = Math.min(...births);
    this.searchWork = 0;
    if (oldest === this.editCount) return false;
    this.replacements++;
    return this.begin(births.indexOf(oldest));
  }

  private begin(slot: number): boolean {
    this.usable[slot] = undefined;
    this.slots[slot] = Landmark.from(this.grid, this.farthestCells(), this.editCount);
    this.searchWork = 0;
    return true;
  }

  /** In each ground, the candidate with the greatest product of costs from the usable landmarks: one on the rim. */
  private farthestCells(): number[] {
    const { width, height } = this.grid;
    const regions = regionsOf(this.grid);
    const grounds = regions.graph.walkingGrounds(regions.count);
    const others = this.usable.filter((costs) => costs !== undefined);
    const spacing = Math.ceil(Math.sqrt((width * height) / CANDIDATES));
    const farthest = new Map<number, { cell: number; remoteness: number }>();
    for (let y = 0; y < height; y++) {
      // Each row starts elsewhere, so that candidates do not all fall on the walls of a regular map.
      for (let x = (y * (spacing + 1)) % spacing ** 2; x < width; x += spacing ** 2) {
        const cell = y * width + x;
        const label = grounds[regions.labelAt(cell)];
        if (label === 0) continue;
        let remoteness = 1;
        for (const costs of others) remoteness *= costs[cell];
        if (remoteness > (farthest.get(label)?.remoteness ?? -1)) farthest.set(label, { cell, remoteness });
      }
    }
    return Array.from(farthest.values(), ({ cell }) => cell);
  }
}
