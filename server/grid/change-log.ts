import type { Rect } from "../../shared/space.js";

/** What a change did to at least one cell of its rectangle. */
export const CLOSED = 1;
export const OPENED = 2;
export const DEARER = 4;
export const CHEAPER = 8;
export const REPAINTED = 16;
/** With OPENED or CLOSED: a link that ends in the cell came or went. */
export const LINKED = 32;
/** A fence on the east or south side came, went or changed. */
export const FENCED = 64;
const ANYTHING = 127;

export interface GridChange extends Rect {
  effects: number;
}

const REMEMBERED_CHANGES = 4096;

/** Readers pull changes when they next need the grid, so a grid holds no listeners and an edit is cheap. */
export class ChangeLog {
  version = 0;
  private readonly ring: GridChange[] = [];

  constructor(private readonly whole: Rect) {}

  add(area: Rect, effects: number): void {
    const { x, y, width, height } = area;
    this.ring[this.version++ % REMEMBERED_CHANGES] = { x, y, width, height, effects };
  }

  /** Oldest first. A reader that has fallen too far behind is told that everything changed. */
  since(version: number): GridChange[] {
    if (this.version - version > REMEMBERED_CHANGES) return [{ ...this.whole, effects: ANYTHING }];
    const changes: GridChange[] = [];
    for (let next = version; next < this.version; next++) changes.push(this.ring[next % REMEMBERED_CHANGES]);
    return changes;
  }
}
