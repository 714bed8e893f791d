// Everything that is worked out from one grid, and when. Regions and jump points decide answers, so a search
// waits for them: they take one pass to build, and their repair is local. Landmarks and the hierarchy only save
// time, so they are built from idle time and from a share of each search's.
import { CLOSED, FENCED, LINKED, OPENED, REPAINTED } from "../grid/change-log.js";
import type { Grid } from "../grid/grid.js";
import { cachedRegions, type Regions } from "../grid/regions.js";
import { CELLS_PER_SLICE } from "./coroutine.js";
import { Upkeep } from "./hierarchy/upkeep.js";
import { JumpGraph } from "./jumps/jump-graph.js";
import { JumpPoints } from "./jumps/jump-points.js";
import { Landmarks, type Waived } from "./landmarks/landmarks.js";
import { Ports } from "./links/ports.js";

const CHUNKS_PER_SLICE = 64;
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

/** The effects of changes that leave every walk as it was. */
const HARMLESS = [0, REPAINTED, FENCED, OPENED | LINKED, CLOSED | LINKED];

/** Work is counted in the time that a wavefront takes for one cell. */
export class Tables {
  readonly regions: Regions;
  readonly points: JumpPoints;
  readonly landmarks: Landmarks;
  readonly hierarchy: Upkeep;
  private graph: JumpGraph | undefined;
  private linkPorts: Ports | undefined;
  private version: number;
  private credit = 0;

  /** An heir takes what the tables of its grid's origin have, now and as those are built. */
  constructor(
    readonly grid: Grid,
    private readonly isHeir: boolean,
  ) {
    this.regions = cachedRegions(grid);
    this.points = new JumpPoints(grid);
    this.landmarks = new Landmarks(grid);
    this.hierarchy = new Upkeep(grid, this.landmarks);
    const theirs = this.originTables();
    this.version = theirs ? 0 : grid.version;
    if (!theirs) return;
    theirs.noteEdits();
    if (theirs.points.stale.isEmpty) this.points.copyFrom(theirs.points);
    this.landmarks.adoptFrom(theirs.landmarks);
    this.hierarchy.adoptFrom(theirs.hierarchy);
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

  /** The same object until the grid changes or more landmarks are ready. */
  ports(): Ports {
    const landmarks = this.landmarks.usable.filter((costs) => costs !== undefined);
    const known = this.linkPorts;
    if (known && known.landmarks.length >= landmarks.length) return known;
    this.linkPorts = new Ports(this.regions, landmarks, known);
    return this.linkPorts;
  }

  /** Does one slice of what a search cannot do without, and says whether that is all done. */
  catchUp(): boolean {
    if (this.version !== this.grid.version) this.noteEdits();
    if (this.linkPorts?.isOverfull) this.linkPorts = undefined;
    return (
      this.regions.catchUp(CHUNKS_PER_SLICE) &&
      (this.points.stale.isEmpty || this.points.catchUp(4 * CELLS_PER_SLICE))
    );
  }

  /** Does one slice in idle time, and says whether more remains. */
  improve(): boolean {
    return !this.catchUp() || this.advance(CELLS_PER_SLICE, "building") > 0;
  }

  prepare(): void {
    while (!this.catchUp());
    while (this.advance(Infinity, "renewal") > 0);
    if (this.suitsJumps && this.points.count <= MAX_PREPARED_NODES)
      this.jumpGraph().fill(Math.min(MAX_SPARE_NODES, this.points.openCount));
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
    const isBuilding = !this.landmarks.isComplete || this.hierarchy.isBuilding;
    this.credit += Math.ceil(searchWork * (isBuilding ? BUILDING_SHARE : REPAIR_SHARE));
  }

  /** Spends one slice of what searches have earned, and says whether more remains to spend. */
  spend(): boolean {
    if (this.credit <= RESERVE) return false;
    if (!this.catchUp()) return true;
    const work = this.advance(Math.min(this.credit - RESERVE / 2, CELLS_PER_SLICE), "nothing");
    this.credit = work > 0 ? this.credit - work : RESERVE;
    return this.credit > RESERVE;
  }

  /** Does the most urgent building or repair, and returns its work, or 0 if nothing is due. */
  private advance(cellLimit: number, waived: Waived): number {
    const { landmarks, hierarchy } = this;
    const work = landmarks.advance(cellLimit) || this.inherit() || hierarchy.advance();
    if (work > 0) return work;
    return Number(
      landmarks.beginNext(waived) || (!this.suitsJumps && hierarchy.begin(this.points.openCount, waived)),
    );
  }

  /** An heir has what it lacks built on its origin, where its fellow clones find it too. Returns the work. */
  private inherit(): number {
    const lacksHierarchy = !this.suitsJumps && this.hierarchy.isNew;
    const theirs = lacksHierarchy || !this.landmarks.isComplete ? this.originTables() : undefined;
    if (!theirs) return 0;
    if (
      this.landmarks.adoptFrom(theirs.landmarks) ||
      (lacksHierarchy && this.hierarchy.adoptFrom(theirs.hierarchy))
    )
      return 1;
    return theirs.improve() ? CELLS_PER_SLICE : 0;
  }

  private originTables(): Tables | undefined {
    const origin = this.isHeir ? this.grid.origin : undefined;
    return origin && tablesOf(origin);
  }

  private noteEdits(): void {
    for (const change of this.grid.changesSince(this.version)) {
      if (change.effects !== REPAINTED) this.linkPorts = undefined;
      if (HARMLESS.includes(change.effects)) continue;
      this.points.stale.add(change);
      this.landmarks.noteEdit(change);
      this.hierarchy.noteEdit(change);
      this.graph?.noteEdit(change);
    }
    this.version = this.grid.version;
  }
}

const tablesByGrid = new WeakMap<Grid, Tables>();

/** Every finder on a grid shares its tables, which last as long as the grid. */
export function tablesOf(grid: Grid, isHeir = false): Tables {
  let tables = tablesByGrid.get(grid);
  if (!tables) {
    tables = new Tables(grid, isHeir);
    tablesByGrid.set(grid, tables);
  }
  return tables;
}
