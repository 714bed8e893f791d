import type { Point, Rect } from "../../../shared/space.js";
import { CHEAPER, CLOSED, DEARER, type GridChange, OPENED, REPAINTED } from "../../grid/change-log.js";
import type { Grid } from "../../grid/grid.js";
import { wholeRect } from "../../grid/rect.js";

/** More edits than this between two steps count as one change to everything. */
const MAX_PENDING = 4096;
/** A path that has gone unchecked through more edits than this is checked for walls alone. */
const REMEMBERED_HARMS = 1024;
const ANYTHING = CLOSED | OPENED | DEARER | CHEAPER | REPAINTED;

export interface MapChange extends GridChange {
  revision: number;
}

export interface MapChangesState {
  /** Counts edits since the world began. Unlike the grid's version, it carries on through a save. */
  revision: number;
  /** The revision as of the last step, and the changes since. */
  handledAt: number;
  pending: MapChange[];
  /** The latest revisions that opened a cell, closed one, and closed one or made one dearer. */
  openedAt: number;
  closedAt: number;
  harmedAt: number;
  /** The latest changes that closed a cell or made one dearer, oldest first. */
  harms: MapChange[];
}

/** The grid's edits, as far as units still need to hear of them. */
export class MapChanges {
  state: MapChangesState = {
    revision: 0,
    handledAt: 0,
    pending: [],
    openedAt: 0,
    closedAt: 0,
    harmedAt: 0,
    harms: [],
  };
  /** The walls as of the last step, which tell an old wall from one that was just built on a unit. */
  readonly oldWalls: Uint8Array;
  /** For each cell, the latest revision that may have made it dearer. */
  private dearerAt: Uint32Array | undefined;
  private gridVersion: number;

  constructor(
    private readonly grid: Grid,
    /** To a movement class, new paint may be a new wall, a new opening or a new price. */
    private readonly paintMatters: boolean,
  ) {
    this.gridVersion = grid.version;
    this.oldWalls = grid.blocked.slice();
  }

  /** Returns the effects of the new changes. The state that it leaves does not depend on when, or how often, it is called. */
  pull(): number {
    const { grid, state } = this;
    const changes = grid.changesSince(this.gridVersion);
    const first = state.revision + 1;
    state.revision += grid.version - this.gridVersion;
    this.gridVersion = grid.version;
    if (state.revision - state.handledAt > MAX_PENDING) {
      state.pending = [];
      this.note({ ...wholeRect(grid), effects: ANYTHING, revision: state.revision });
    } else for (const [index, change] of changes.entries()) this.note({ ...change, revision: first + index });
    return state.pending
      .slice(first - 1 - state.revision)
      .reduce((effects, change) => effects | change.effects, 0);
  }

  /** Hands the changes since the last step to `handle`, during which `oldWalls` is still as it was before them. */
  handlePending(handle: (changes: MapChange[]) => void): void {
    const { state, grid } = this;
    if (state.pending.length === 0) return;
    const changes = state.pending.splice(0);
    state.handledAt = state.revision;
    handle(changes);
    for (const change of changes) {
      if (change.effects & (CLOSED | OPENED))
        this.forEachRow(change, (from, to) => this.oldWalls.set(grid.blocked.subarray(from, to), from));
      if (change.effects & (CLOSED | DEARER)) state.harms.push(change);
      this.stamp(change);
    }
    state.harms.splice(0, state.harms.length - REMEMBERED_HARMS);
  }

  restore(state: MapChangesState): void {
    this.state = state;
    for (const change of state.harms) this.stamp(change);
  }

  /** For a grid that has been swapped for another, which had these walls. */
  noteReplaced(oldWalls: Uint8Array): void {
    this.oldWalls.set(oldWalls);
    this.note({ ...wholeRect(this.grid), effects: ANYTHING, revision: ++this.state.revision });
  }

  /** For a change that some teams find and the grid does not show, as when a gate is shut to them. */
  noteForTeams({ x, y, width, height }: Rect, effects: number): void {
    this.pull();
    this.note({ x, y, width, height, effects, revision: ++this.state.revision });
  }

  isDearerSince(revision: number, cell: number): boolean {
    const changedAt = this.dearerAt?.[cell] ?? 0;
    return changedAt > revision && changedAt >= this.state.harms[0].revision;
  }

  /** Nothing if there are more than `most`. */
  harmsSince(revision: number, most: number): MapChange[] | undefined {
    const { harms, pending } = this.state;
    if (pending.length > 0 || (harms.at(-1 - most)?.revision ?? 0) > revision) return undefined;
    return harms.slice(harms.findLastIndex((harm) => harm.revision <= revision) + 1);
  }

  /** The latest harm since a revision that lies within `margin` of a point. */
  harmNear({ x, y }: Point, margin: number, revision: number): MapChange | undefined {
    const { harms } = this.state;
    for (let index = harms.length - 1; index >= 0 && harms[index].revision > revision; index--) {
      const harm = harms[index];
      const isInLine = x > harm.x - margin && x < harm.x + harm.width + margin;
      if (isInLine && y > harm.y - margin && y < harm.y + harm.height + margin) return harm;
    }
    return undefined;
  }

  private note(change: MapChange): void {
    const { state } = this;
    if (this.paintMatters && change.effects & REPAINTED) change.effects |= ANYTHING;
    if (change.effects & OPENED) state.openedAt = change.revision;
    if (change.effects & CLOSED) state.closedAt = change.revision;
    if (change.effects & (CLOSED | DEARER)) state.harmedAt = change.revision;
    state.pending.push(change);
  }

  private stamp(change: MapChange): void {
    if (!(change.effects & DEARER)) return;
    this.dearerAt ??= new Uint32Array(this.grid.width * this.grid.height);
    this.forEachRow(change, (from, to) => this.dearerAt?.fill(change.revision, from, to));
  }

  private forEachRow({ x, y, width, height }: Rect, visit: (from: number, to: number) => void): void {
    for (let row = y; row < y + height; row++)
      visit(row * this.grid.width + x, row * this.grid.width + x + width);
  }
}
