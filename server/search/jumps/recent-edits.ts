import type { Rect } from "../../../shared/space.js";
import { boundingRect, cellsOf } from "../../grid/rect.js";

/** Jumps that are older than this many edits are quicker to make again than to check. */
const REMEMBERED_EDITS = 256;
/** An edit changes the steps and marks of the cells beside it. */
const REACH = 1;

/** Where the latest edits were, so that remembered jumps elsewhere can be kept. */
export class RecentEdits {
  /** One more than the number of edits so far. */
  version = 1;
  private readonly ring: Rect[] = [];
  /** Nothing has been checked against the last edit yet, so the next may be merged with it. */
  private isLastOpen = false;
  /** Jumps of an earlier version are gone. */
  private oldest = 1;

  add(area: Rect): void {
    const place = (this.version - 1) % REMEMBERED_EDITS;
    const merged = this.isLastOpen ? boundingRect(this.ring[place], area) : undefined;
    if (merged && cellsOf(merged) <= 2 * (cellsOf(this.ring[place]) + cellsOf(area)))
      this.ring[place] = merged;
    else this.ring[this.version++ % REMEMBERED_EDITS] = area;
    this.isLastOpen = true;
  }

  /** Called before jumps are made or checked. */
  close(): void {
    this.isLastOpen = false;
  }

  forgetAll(): void {
    this.oldest = ++this.version;
    this.isLastOpen = false;
  }

  wasKept(version: number): boolean {
    return version >= this.oldest;
  }

  /** Whether an edit since a version may have reached a box, whose sides are inclusive. */
  touch(version: number, left: number, top: number, right: number, bottom: number): boolean {
    if (this.version - version > REMEMBERED_EDITS) return true;
    for (let edit = version; edit < this.version; edit++) {
      const { x, y, width, height } = this.ring[edit % REMEMBERED_EDITS];
      if (x - REACH <= right && x + width + REACH > left && y - REACH <= bottom && y + height + REACH > top)
        return true;
    }
    return false;
  }
}
