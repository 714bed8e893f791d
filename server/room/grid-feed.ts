import { promisify } from "node:util";
import { deflate, deflateSync } from "node:zlib";
import type { GridPatch, GridUpdate } from "../../shared/protocol.js";
import type { Rect } from "../../shared/space.js";
import type { Grid } from "../grid/grid.js";
import { wholeRect } from "../grid/rect.js";
import type { Session } from "./session.js";

/** Edits of more cells than this are too slow to compress within a tick, so a new snapshot goes instead. */
const MAX_EDITED_CELLS = 65_536;
/** What compressing one more rectangle costs, in cells. */
const RECT_OVERHEAD = 128;
/** A snapshot is large, so a client that keeps asking gets one this often. */
const SNAPSHOT_INTERVAL_MS = 500;

const deflateOffThread = promisify(deflate);

interface Watcher {
  /** The version that the client holds; -1 while it waits for a snapshot. */
  version: number;
  snapshotAt: number;
}

/** Sends the grid to those who ask: a compressed snapshot, then the rectangles that change. */
export class GridFeed {
  private readonly watchers = new WeakMap<Session, Watcher>();
  private snapshot: GridUpdate | undefined;
  private isCompressing = false;
  /** Most watchers hold the same version, so they share the last update made. */
  private lastEdits: { since: number; update: GridUpdate } | undefined;

  constructor(
    private readonly grid: Grid,
    private readonly onFault: (error: unknown) => void,
  ) {}

  watch(session: Session): void {
    this.watchers.set(session, {
      version: -1,
      snapshotAt: this.watchers.get(session)?.snapshotAt ?? -Infinity,
    });
  }

  reconnected(session: Session): void {
    if (this.watchers.has(session)) this.watch(session);
  }

  /** Sends what is ready, and gives the version that the client then holds. One that does not watch lacks nothing. */
  send(session: Session): number {
    const watcher = this.watchers.get(session);
    if (!watcher) return Infinity;
    if (!this.canCatchUp(watcher.version)) this.sendSnapshot(session, watcher);
    if (watcher.version < this.grid.version && this.canCatchUp(watcher.version)) {
      session.client.send("nav:edits", this.editsSince(watcher.version));
      watcher.version = this.grid.version;
    }
    return watcher.version;
  }

  private canCatchUp(version: number): boolean {
    if (version < 0) return false;
    let cells = 0;
    for (const { width, height } of this.grid.changesSince(version)) cells += width * height + RECT_OVERHEAD;
    return cells <= MAX_EDITED_CELLS;
  }

  private sendSnapshot(session: Session, watcher: Watcher): void {
    const { snapshot, grid } = this;
    if (performance.now() - watcher.snapshotAt < SNAPSHOT_INTERVAL_MS) return;
    if (!snapshot || !this.canCatchUp(snapshot.version)) this.compressSnapshot();
    // Even a snapshot that is already out of date goes, so that constant large edits cannot starve a client.
    if (!snapshot || snapshot.version <= watcher.version) return;
    session.client.send("nav:grid", {
      ...snapshot,
      width: grid.width,
      height: grid.height,
      owner: session.owner,
    });
    watcher.version = snapshot.version;
    watcher.snapshotAt = performance.now();
  }

  private compressSnapshot(): void {
    if (this.isCompressing) return;
    this.isCompressing = true;
    const whole = wholeRect(this.grid);
    const update = this.update([]);
    deflateOffThread(this.read(whole)).then((cells) => {
      this.snapshot = { ...update, patches: [{ ...whole, cells }] };
      this.isCompressing = false;
    }, this.onFault);
  }

  private editsSince(since: number): GridUpdate {
    if (this.lastEdits?.since !== since || this.lastEdits.update.version !== this.grid.version) {
      const patches = this.grid.changesSince(since).map(({ effects, ...area }) => {
        return { ...area, cells: deflateSync(this.read(area), { level: 1 }) };
      });
      this.lastEdits = { since, update: this.update(patches) };
    }
    return this.lastEdits.update;
  }

  private update(patches: GridPatch[]): GridUpdate {
    return { version: this.grid.version, terrainKinds: [...this.grid.terrainKinds], patches };
  }

  private read(area: Rect): Uint8Array {
    const { blocked, penalty, terrain } = this.grid;
    return this.grid.readCells(area, [blocked, penalty, terrain]);
  }
}
