import type { Rect } from "../../shared/space.js";
import { LINKED } from "../grid/change-log.js";
import type { Grid } from "../grid/grid.js";
import { readPlanes } from "../grid/planes.js";
import { cellsOf, mergedAreas, wholeRect } from "../grid/rect.js";
import type { CellPatch, GridEdits, GridMessage } from "./messages.js";

/** Each grid's latest whole copy, while it is still about, so that many workers cost no more than one. */
const wholeCopies = new WeakMap<Grid, { version: number; cells: WeakRef<Uint8Array> }>();

/** A whole grid goes in shared memory, which a message does not copy again. */
function readPatch(grid: Grid, { x, y, width, height }: Rect): CellPatch {
  const area = { x, y, width, height };
  if (cellsOf(area) < cellsOf(grid)) return { area, cells: grid.readCells(area) };
  const known = wholeCopies.get(grid);
  let cells = known?.version === grid.version ? known.cells.deref() : undefined;
  if (!cells) {
    cells = new Uint8Array(new SharedArrayBuffer(grid.searchPlanes.length * cellsOf(area)));
    readPlanes(grid.searchPlanes, width, area, cells);
    wholeCopies.set(grid, { version: grid.version, cells: new WeakRef(cells) });
  }
  return { area, cells };
}

function editsSince(grid: Grid, version: number): GridEdits {
  const changes = grid.changesSince(version);
  return {
    patches: mergedAreas(changes, grid).map((area) => readPatch(grid, area)),
    links: changes.some(({ effects }) => effects & LINKED) ? grid.allLinks : undefined,
  };
}

/** Remembers what one worker knows of each grid, and words the least that brings it up to date. */
export class GridFeed {
  private readonly sent = new Map<number, { version: number; contentId: number }>();

  has(id: number): boolean {
    return this.sent.has(id);
  }

  update(id: number, grid: Grid): GridMessage | undefined {
    const { version, contentId, directions } = grid;
    const known = this.sent.get(id);
    if (known?.version === version) return undefined;
    const sameAs = this.idOf(contentId);
    const origin = known ? undefined : this.idOf(grid.origin?.contentId);
    this.sent.set(id, { version, contentId });
    if (sameAs !== undefined) return { type: "share", grid: id, version, sameAs };
    if (known) return { type: "edit", grid: id, version, base: id, ...editsSince(grid, known.version) };
    if (origin !== undefined)
      return { type: "edit", grid: id, version, base: origin, ...editsSince(grid, 0) };
    return {
      type: "load",
      grid: id,
      version,
      directions,
      whole: readPatch(grid, wholeRect(grid)),
      links: grid.allLinks,
    };
  }

  /** Returns whether the worker had the grid. */
  forget(id: number): boolean {
    return this.sent.delete(id);
  }

  private idOf(contentId: number | undefined): number | undefined {
    for (const [id, sent] of this.sent) if (sent.contentId === contentId) return id;
    return undefined;
  }
}
