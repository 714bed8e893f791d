import { inflateSync } from "node:zlib";
import type { GridUpdate, ServerMessages, StructureInfo } from "../../../shared/protocol.js";
import type { Point, Rect } from "../../../shared/space.js";
import { Grid } from "../../grid/grid.js";

/** A wall can be built on a unit, and an edit and a patch come in separate messages. */
export const EDIT_GRACE_TICKS = 3;

/** A bot's copy of its room's map. */
export class MapCopy {
  grid = new Grid(1, 1);
  version = 0;
  private readonly gates = new Map<number, StructureInfo>();
  private recentEdits: (Rect & { tick: number })[] = [];

  get openCells(): number {
    return this.grid.blocked.reduce((open, blocked) => open - blocked, this.grid.blocked.length);
  }

  replace(message: ServerMessages["nav:grid"], tick: number): void {
    this.grid = new Grid(message.width, message.height);
    this.gates.clear();
    this.update(message, tick);
  }

  update({ version, patches, structures }: GridUpdate, tick: number): void {
    for (const id of structures?.removed ?? []) this.gates.delete(id);
    for (const each of structures?.added ?? []) if (each.gate) this.gates.set(each.id, each);
    this.version = version;
    this.recentEdits = this.recentEdits.filter((edit) => tick - edit.tick <= 3 * EDIT_GRACE_TICKS);
    for (const { cells, ...area } of patches) {
      const planes = inflateSync(cells);
      this.grid.writeCells(area, planes, planes.subarray(3 * area.width * area.height));
      this.recentEdits.push({ ...area, tick });
    }
  }

  wasEditedNear(point: Point, reach: number, tick: number): boolean {
    return this.recentEdits.some(
      (edit) => Math.abs(edit.tick - tick) <= EDIT_GRACE_TICKS && touches(edit, point, reach),
    );
  }

  /** A gate's cells are blocked in the grid, though its team walks through. */
  hasGateNear(point: Point, reach: number, team: string | undefined): boolean {
    return [...this.gates.values()].some((gate) => gate.team === team && touches(gate, point, reach));
  }
}

const touches = (area: Rect, { x, y }: Point, reach: number): boolean =>
  x + reach >= area.x &&
  y + reach >= area.y &&
  x - reach <= area.x + area.width &&
  y - reach <= area.y + area.height;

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
