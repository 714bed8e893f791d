// Everything that is worked out from one grid, and when. Regions and jump points decide answers, so a search
// waits for them: they take one pass to build, and their repair is local. Landmarks only save time, so they are
// built from idle time and from a share of each search's.
import { REPAINTED } from "../grid/change-log.js";
import type { Grid } from "../grid/grid.js";
import { cachedRegions, type Regions } from "../grid/regions.js";
import { JumpGraph } from "./jump-graph.js";
import { JumpPoints } from "./jump-points.js";
import { Landmarks } from "./landmarks.js";

const CHUNKS_PER_SLICE = 128;
/** Work is counted in the time that a flood takes for one cell. */
const WORK_PER_SLICE = 32_768;
/** Kept back from a search's share, to mend the landmarks before the next search if a small edit comes first. */
const RESERVE = 4096;
/** Building pays back for good, so it gets a larger share of a search's time than repair does. */
const BUILDING_SHARE = 4;
const REPAIR_SHARE = 0.5;

/** Past these, searching cell by cell is faster or smaller. */
const MAX_UNEVEN_SHARE = 0.1;
const MAX_JUMP_POINTS = 2 ** 19;
/** How many cells that are not jump points, such as past goals, the graph may keep. */
const MAX_SPARE_NODES = 2 ** 14;
/** A larger graph is left to fill as it is used. */
const MAX_PREPARED_NODES = 2 ** 17;

export class Tables {
  readonly regions: Regions;
  readonly points: JumpPoints;
  readonly landmarks: Landmarks;
  private graph: JumpGraph | undefined;
  private version: number;
  private credit = 0;

  constructor(readonly grid: Grid) {
    this.regions = cachedRegions(grid);
    this.points = new JumpPoints(grid);
    this.landmarks = new Landmarks(grid);
    this.version = grid.version;
  }

  /** Depends on the grid's cells alone, so that every thread picks the same search and so the same path. */
  get suitsJumps(): boolean {
    const { count, unevenCount, openCount } = this.points;
    return count <= MAX_JUMP_POINTS && unevenCount <= openCount * MAX_UNEVEN_SHARE;
  }

  jumpGraph(): JumpGraph {
    if (!this.graph || this.graph.count > this.points.count + MAX_SPARE_NODES) {
      this.graph = new JumpGraph(this.points, this.landmarks);
    }
    return this.graph;
  }

  /** Does one slice of what a search cannot do without, and says whether that is all done. */
  catchUp(): boolean {
    if (this.version !== this.grid.version) this.noteEdits();
    return (
      this.regions.catchUp(CHUNKS_PER_SLICE) &&
      (this.points.stale.isEmpty || this.points.catchUp(WORK_PER_SLICE))
    );
  }

  /** Does one slice in idle time, and says whether more remains. */
  improve(): boolean {
    return (
      !this.catchUp() || this.landmarks.advance(WORK_PER_SLICE) > 0 || this.landmarks.beginNext("building")
    );
  }

  prepare(): void {
    while (!this.catchUp());
    while (this.landmarks.advance(Infinity) > 0 || this.landmarks.beginNext("renewal"));
    if (this.suitsJumps && this.points.count <= MAX_PREPARED_NODES)
      this.jumpGraph().fill(Math.min(MAX_SPARE_NODES, this.points.openCount));
  }

  /** Takes the landmarks of another grid that has the same cells now. */
  shareFrom(other: Tables): void {
    other.noteEdits();
    this.landmarks.shareFrom(other.landmarks);
  }

  /** Spends the reserve, before a search. */
  mendLandmarks(): void {
    while (this.credit > 0) {
      const work = this.landmarks.advance(Math.min(this.credit, RESERVE / 16));
      if (work === 0) return;
      this.credit -= work;
    }
  }

  earn(searchWork: number): void {
    this.landmarks.noteSearch(searchWork);
    this.credit += Math.ceil(searchWork * (this.landmarks.isComplete ? REPAIR_SHARE : BUILDING_SHARE));
  }

  /** Spends one slice of what searches have earned, and says whether more remains to spend. */
  spend(): boolean {
    if (this.credit <= RESERVE) return false;
    const work = this.landmarks.advance(Math.min(this.credit - RESERVE / 2, WORK_PER_SLICE));
    this.credit = work > 0 || this.landmarks.beginNext("nothing") ? this.credit - work : RESERVE;
    return this.credit > RESERVE;
  }

  private noteEdits(): void {
    for (const change of this.grid.changesSince(this.version)) {
      if ((change.effects & ~REPAINTED) === 0) continue;
      this.points.stale.add(change);
      this.landmarks.noteEdit(change);
      this.graph?.forgetJumps();
    }
    this.version = this.grid.version;
  }
}

const tablesByGrid = new WeakMap<Grid, Tables>();

/** Every finder on a grid shares its tables, which last as long as the grid. */
export function tablesOf(grid: Grid): Tables {
  let tables = tablesByGrid.get(grid);
  if (!tables) {
    tables = new Tables(grid);
    tablesByGrid.set(grid, tables);
  }
  return tables;
}
