import { inflateSync } from "node:zlib";
import type { GridUpdate, ServerMessages } from "../../shared/protocol.js";
import type { Point, Rect } from "../../shared/space.js";
import { Grid } from "../grid/grid.js";

/** A wall can be built on a unit, and an edit and a patch come in separate messages. */
export const EDIT_GRACE_TICKS = 3;

/** A bot's copy of its room's map. */
export class MapCopy {
  grid = new Grid(1, 1);
  version = 0;
  private recentEdits: (Rect & { tick: number })[] = [];

  replace(message: ServerMessages["nav:grid"], tick: number): void {
    this.grid = new Grid(message.width, message.height);
    this.update(message, tick);
  }

  update({ version, patches }: GridUpdate, tick: number): void {
    this.version = version;
    this.recentEdits = this.recentEdits.filter((edit) => tick - edit.tick <= 3 * EDIT_GRACE_TICKS);
    for (const { cells, ...area } of patches) {
      this.grid.writeCells(area, inflateSync(cells));
      this.recentEdits.push({ ...area, tick });
    }
  }

  wasEditedNear({ x, y }: Point, reach: number, tick: number): boolean {
    return this.recentEdits.some(
      (edit) =>
        Math.abs(edit.tick - tick) <= EDIT_GRACE_TICKS &&
        x + reach >= edit.x &&
        y + reach >= edit.y &&
        x - reach <= edit.x + edit.width &&
        y - reach <= edit.y + edit.height,
    );
  }
}

/** Draws the centres of cells evenly from all that are open now, reachable or not. */
export function openCellPicker({ blocked, width }: Grid, random: () => number): () => Point {
  const open = new Int32Array(blocked.length);
  let count = 0;
  for (let cell = 0; cell < blocked.length; cell++) if (!blocked[cell]) open[count++] = cell;
  return () => {
    const cell = open[Math.floor(random() * count)];
    return { x: (cell % width) + 0.5, y: Math.floor(cell / width) + 0.5 };
  };
}
