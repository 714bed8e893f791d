import type { Rect } from "../../shared/space.js";
import type { Grid } from "../grid/grid.js";
import { wholeRect } from "../grid/rect.js";
import type { CellPatch, GridMessage } from "./messages.js";

const readPatch = (grid: Grid, { x, y, width, height }: Rect): CellPatch => {
  const area = { x, y, width, height };
  return { area, cells: grid.readCells(area) };
};

/** Remembers what one worker knows of each grid, and words the least that brings it up to date. */
export class GridFeed {
  private readonly sent = new Map<number, { version: number; contentId: number }>();

  update(id: number, grid: Grid): GridMessage | undefined {
    const { version, contentId } = grid;
    const known = this.sent.get(id);
    if (known?.version === version) return undefined;
    const sameAs = [...this.sent].find(([, other]) => other.contentId === contentId)?.[0];
    this.sent.set(id, { version, contentId });
    if (sameAs !== undefined) return { type: "share", grid: id, version, sameAs };
    if (!known) return { type: "load", grid: id, version, whole: readPatch(grid, wholeRect(grid)) };

    const changes = grid.changesSince(known.version);
    const changedCells = changes.reduce((sum, change) => sum + change.width * change.height, 0);
    const areas = changedCells < grid.width * grid.height ? changes : [wholeRect(grid)];
    return { type: "edit", grid: id, version, patches: areas.map((area) => readPatch(grid, area)) };
  }

  /** Returns whether the worker had the grid. */
  forget(id: number): boolean {
    return this.sent.delete(id);
  }
}
