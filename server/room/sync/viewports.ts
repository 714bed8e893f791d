import { MAX_GRID_SIDE, type Rect } from "../../../shared/space.js";
import type { UnitInfo } from "../options.js";
import type { Viewer } from "./viewers.js";

/** Viewports are matched in tiles of 4×4 cells, so a camera that drifts seldom changes what is sent. */
const TILE_SHIFT = 2;
/** Cells around a viewport, so that a unit is known before it walks into the picture. */
const MARGIN = 2;

const tileOf = (coordinate: number): number => Math.floor(coordinate) >> TILE_SHIFT;

/** The margin covers a small unit's disc, so it counts as a point, which changes tiles half as often. */
export const overhangOf = (radius: number): number => Math.max(0, radius - MARGIN / 2);

/** A number that changes when a disc comes to touch other tiles. */
export function tilesOf(x: number, y: number, radius: number): number {
  return ((tileOf(x - radius) + tileOf(x + radius)) << 16) + tileOf(y - radius) + tileOf(y + radius);
}

const touches = (from: number, to: number, centre: number, radius: number): boolean =>
  tileOf(centre + radius) >= tileOf(from - MARGIN) && tileOf(centre - radius) <= tileOf(to + MARGIN);

export function isNear({ x, y, width, height }: Rect, unit: UnitInfo): boolean {
  const radius = overhangOf(unit.radius);
  return touches(x, x + width, unit.x, radius) && touches(y, y + height, unit.y, radius);
}

/** For each column of tiles, or each row, the mask of the viewers whose viewport spans it. */
class Spans {
  private readonly masks: Int32Array;
  /** For each, a bit for each word whose mask has changed in this patch. */
  readonly changed: Int32Array;
  private readonly lastTile: number;

  constructor(
    cells: number,
    private readonly words: number,
  ) {
    this.lastTile = cells >> TILE_SHIFT;
    this.masks = new Int32Array((this.lastTile + 1) * words).fill(-1);
    this.changed = new Int32Array(this.lastTile + 1);
  }

  set({ word, bit }: Viewer, from: number, to: number): void {
    const { masks } = this;
    const [first, last] = [tileOf(from - MARGIN), tileOf(to + MARGIN)];
    for (let tile = 0, at = word; tile <= this.lastTile; tile++, at += this.words) {
      const change = (masks[at] & bit) ^ (tile >= first && tile <= last ? bit : 0);
      masks[at] ^= change;
      if (change !== 0) this.changed[tile] |= 1 << word;
    }
  }

  touching(centre: number, radius: number, word: number): number {
    return this.union(this.masks, this.words, word, centre, radius);
  }

  changedAt(centre: number, radius: number): number {
    return this.union(this.changed, 1, 0, centre, radius);
  }

  private union(masks: Int32Array, words: number, word: number, centre: number, radius: number): number {
    const first = Math.max(0, (centre - radius) >> TILE_SHIFT);
    const last = Math.min(this.lastTile, (centre + radius) >> TILE_SHIFT);
    let mask = masks[first * words + word] | masks[last * words + word];
    for (let tile = first + 1; tile < last; tile++) mask |= masks[tile * words + word];
    return mask;
  }
}

const EVERYWHERE: Rect = { x: 0, y: 0, width: MAX_GRID_SIDE, height: MAX_GRID_SIDE };

/** Whose viewport a unit is near. A viewport is a rectangle, so that is its column's viewers and its row's. */
export class Viewports {
  private readonly columns: Spans;
  private readonly rows: Spans;
  private readonly byViewer: (Rect | undefined)[] = [];
  /** In this patch. */
  havePanned = false;

  constructor(
    { width, height }: { width: number; height: number },
    readonly words: number,
  ) {
    this.columns = new Spans(width, words);
    this.rows = new Spans(height, words);
  }

  /** A viewer without a viewport is near everything. */
  follow(viewer: Viewer): void {
    const viewport = viewer.session?.viewport;
    if (viewport === this.byViewer[viewer.index]) return;
    this.byViewer[viewer.index] = viewport;
    const { x, y, width, height } = viewport ?? EVERYWHERE;
    this.columns.set(viewer, x, x + width);
    this.rows.set(viewer, y, y + height);
    this.havePanned = true;
  }

  beginPatch(): void {
    this.havePanned = false;
    this.columns.changed.fill(0);
    this.rows.changed.fill(0);
  }

  /** A bit for each word of `near` that this patch's pans may have changed for a disc. Words 32 apart share one. */
  pannedOver(x: number, y: number, radius: number): number {
    return this.havePanned ? this.columns.changedAt(x, radius) | this.rows.changedAt(y, radius) : 0;
  }

  /** One word of the mask of the viewers that are near a disc. */
  near(x: number, y: number, radius: number, word: number): number {
    return this.columns.touching(x, radius, word) & this.rows.touching(y, radius, word);
  }
}
