// Keeps a grid's hierarchy useful through edits, and decides when to build the next. A path that was cheapest on
// the snapshot still is, unless it meets a cell that has changed, or a cell that has become easier could lie on a
// better one. Only such searches go cell by cell, and once they have cost more than a build, it is built again.

import type { Rect } from "../../../shared/space.js";
import type { Grid } from "../../grid/grid.js";
import { cellsOf, wholeRect } from "../../grid/rect.js";
import { PENALTY_COST } from "../../grid/steps.js";
import type { Work } from "../coroutine.js";
import { UNREACHED } from "../costs.js";
import type { Landmarks, Waived } from "../landmarks/landmarks.js";
import type { CellPath, FoundPaths } from "../paths.js";
import { Spares } from "../spares.js";
import { StaleAreas } from "../stale-areas.js";
import { buildHierarchy, type Hierarchy, MAX_BYTES, snapshotOf } from "./hierarchy.js";
import { HierarchySearch } from "./hierarchy-search.js";

/** On a smaller grid, and between cells nearer than this along both axes, the cell-by-cell search is as quick. */
const MIN_OPEN_CELLS = 4096;
const MIN_SPAN = 20;
/** Past this many cells, even a map that is all corridors is too large. */
const MAX_OPEN_CELLS = MAX_BYTES / 80;
/** Each is tested in every search. */
const MAX_EASED_CELLS = 4096;
/** What a first build is expected to cost for each open cell, and the share of that which searches must have lost. */
const WORK_PER_CELL = 24;
const FIRST_BUILD_SHARE = 1 / 4;
/** Under steady edits a new one is soon spoiled too, so it must be earned several times over. */
const LOSSES_PER_REBUILD = 4;
/** Idle time is nearly free, so it rebuilds sooner. */
const IDLE_SHARE = 1 / 16;
/** Clones share their origin's until each builds anew, so only those that lose this share of a thread's work do. */
const OWN_SHARE = 1 / 8;

/** Of a snapshot that this grid never matched. */
const NO_VERSION = 2 ** 30 - 1;

let lostOnThread = 0;

const searches = new Spares(() => new HierarchySearch());

export class Upkeep {
  private hierarchy: Hierarchy | undefined;
  /** The grid's version when its snapshot was taken, and the edits since that have yet to be compared with it. */
  private version = -1;
  private unchecked: StaleAreas;
  /** The cells that have a step or a lower penalty which the snapshot lacks. */
  private eased = new Set<number>();
  private build: { slices: Work<Hierarchy | undefined>; version: number } | undefined;
  private buildWork = 0;
  /** The work of the searches that a fresh hierarchy would have answered. */
  private lostWork = 0;
  /** What all of this thread's grids had lost when that was 0. */
  private lostBefore = 0;

  constructor(
    private readonly grid: Grid,
    private readonly landmarks: Landmarks,
  ) {
    this.unchecked = new StaleAreas(grid);
  }

  get isBuilding(): boolean {
    return this.build !== undefined;
  }

  /** Whether it has never had a hierarchy, nor found the map too large for one. */
  get isNew(): boolean {
    return this.version < 0 && !this.build;
  }

  suits(start: number, goal: number): boolean {
    const { width } = this.grid;
    const down = ((goal / width) | 0) - ((start / width) | 0);
    return Math.max(Math.abs(down), Math.abs(goal - start - down * width)) >= MIN_SPAN;
  }

  /** The path that the cell-by-cell search would give, or nothing if the hierarchy cannot vouch for one. */
  find(start: number, goal: number, found: FoundPaths): CellPath | undefined {
    const isEdited = this.version !== this.grid.version;
    if (isEdited) this.checkEdits();
    const { hierarchy } = this;
    if (!hierarchy || hierarchy.ground.blocked[start] || hierarchy.ground.blocked[goal]) return undefined;
    const search = searches.take();
    try {
      const cost = search.meet(hierarchy, start, goal);
      if (cost === UNREACHED || this.mayBeBeaten(start, goal, cost)) return undefined;
      const path = search.trace(this.grid, start, cost, isEdited);
      if (path) found.expanded += search.expanded;
      return path;
    } finally {
      searches.give(search);
    }
  }

  noteEdit(area: Rect): void {
    if (this.hierarchy) this.unchecked.add(area);
  }

  noteLoss(work: number): void {
    this.lostWork += work;
    lostOnThread += work;
  }

  /** Takes the hierarchy of the grid that this one was cloned from, and says whether there was one. */
  adoptFrom(origin: Upkeep): boolean {
    if (origin.version < 0) return false;
    this.buildWork = origin.buildWork;
    this.install(origin.hierarchy, 0);
    if (origin.version === origin.grid.version) return true;
    this.version = NO_VERSION;
    this.noteEdit(wholeRect(this.grid));
    return true;
  }

  /** Begins a build if one is due and every landmark is ready. Says whether it did. */
  begin(openCount: number, waived: Waived): boolean {
    if (
      this.build ||
      this.version === this.grid.version ||
      openCount < MIN_OPEN_CELLS ||
      openCount > MAX_OPEN_CELLS
    )
      return false;
    const due = this.isNew
      ? openCount * WORK_PER_CELL * FIRST_BUILD_SHARE
      : this.buildWork * LOSSES_PER_REBUILD;
    const share = waived === "nothing" ? 1 : waived === "building" && !this.isNew ? IDLE_SHARE : 0;
    const isOneOfMany = this.lostWork < OWN_SHARE * (lostOnThread - this.lostBefore);
    if (share > 0 && isOneOfMany && this.grid.origin && !this.isNew) return false;
    const landmarks = this.lostWork >= due * share ? this.landmarks.frozen() : undefined;
    if (!landmarks) return false;
    // Two large ones would not fit at once.
    if (this.hierarchy && this.hierarchy.bytes > MAX_BYTES / 2) this.hierarchy = undefined;
    this.build = { slices: buildHierarchy(snapshotOf(this.grid), landmarks), version: this.grid.version };
    this.buildWork = 0;
    return true;
  }

  /** Does one slice of a build, and returns its work, or 0 if none is under way. */
  advance(): number {
    if (!this.build) return 0;
    const slice = this.build.slices.next();
    if (!slice.done) {
      this.buildWork += slice.value;
      return slice.value;
    }
    this.install(slice.value, this.build.version);
    // A map that is too large seldom shrinks.
    if (!slice.value) this.buildWork = 1000 * cellsOf(this.grid);
    this.build = undefined;
    return 1;
  }

  private install(hierarchy: Hierarchy | undefined, version: number): void {
    this.hierarchy = hierarchy;
    this.version = version;
    this.lostWork = 0;
    this.lostBefore = lostOnThread;
    this.eased = new Set();
    this.unchecked = new StaleAreas(this.grid);
    for (const change of this.grid.changesSince(version)) this.noteEdit(change);
  }

  private checkEdits(): void {
    const { eased, hierarchy, grid } = this;
    if (!hierarchy || this.unchecked.isEmpty) return;
    const { steps, penalty, mask } = hierarchy.ground;
    this.unchecked.drain(Infinity, (first, end) => {
      for (let cell = first; cell < end && eased.size <= MAX_EASED_CELLS; cell++) {
        if (
          grid.steps[cell] & ~steps[cell] & mask ||
          (grid.penalty[cell] < penalty[cell] && !grid.blocked[cell])
        )
          eased.add(cell);
        else if (eased.size > 0) eased.delete(cell);
      }
    });
    if (eased.size > MAX_EASED_CELLS) this.hierarchy = undefined;
  }

  /** Whether the landmarks leave room for a path through an eased cell that costs no more than `cost`. */
  private mayBeBeaten(start: number, goal: number, cost: number): boolean {
    const { penalty } = this.grid;
    for (const cell of this.eased) {
      const tollsBehind = (penalty[cell] - penalty[start]) * PENALTY_COST;
      const tollsAhead = (penalty[goal] - penalty[cell]) * PENALTY_COST;
      let [behind, ahead] = [0, 0];
      for (const costs of this.landmarks.usable) {
        if (!costs) continue;
        behind = Math.max(behind, costs[cell] - costs[start], costs[start] - costs[cell] + tollsBehind);
        ahead = Math.max(ahead, costs[goal] - costs[cell], costs[cell] - costs[goal] + tollsAhead);
        if (behind + ahead > cost) break;
      }
      if (behind + ahead <= cost) return true;
    }
    return false;
  }
}
