import type { NavGrid, Rect } from "../../index.js";
import type { Camera } from "../camera.js";
import { grow, overlaps } from "../geometry.js";
import type { Tint } from "../view.js";
import { type Context, newContext } from "./canvas.js";
import { paintDapple } from "./dapple.js";
import { blendsOf, materialsOf, VOID_COLOR } from "./materials.js";
import { Overview } from "./overview.js";
import { type CellColors, paintCells } from "./paint-cells.js";
import { paintScenery, SCENERY_REACH } from "./scenery.js";
import { tintOf } from "./tints.js";

const TILE_PIXELS = 256;
const OVERVIEW_PIXELS = 512;
/** Tiles kept beyond those on screen: 256 kB each. */
const SPARE_TILES = 256;
/** Painting stops for the frame after this long; the overview stands in for the rest. */
const PAINT_BUDGET_MS = 4;
/** Pixels a cell from which scenery, and then its fine details, are painted. */
const SCENERY_FROM = 8;
const DETAIL_FROM = 16;
const TINT_OPACITY = 0.62;
/** Labelling regions reads the whole map, so it waits this many times as long as it last took. */
const RELABEL_REST = 10;

interface Tile {
  area: Rect;
  context: Context;
  isStale: boolean;
}

/** The map, on a canvas of its own that is only touched when the view or the map changes. */
export class TerrainLayer {
  /** Least recently shown first. */
  private readonly tiles = new Map<string, Tile>();
  private readonly overview: Overview;
  private shownRevision = -1;
  private isComplete = false;
  private tint: Tint = "none";
  private tintColors: CellColors | undefined;
  private relabelAtMs = Number.POSITIVE_INFINITY;
  private labellingMs = 0;

  constructor(
    private readonly context: Context,
    private readonly grid: NavGrid,
  ) {
    this.overview = new Overview(grid, OVERVIEW_PIXELS);
  }

  invalidate(changed: Rect): void {
    this.overview.repaint(changed);
    const reached = grow(changed, SCENERY_REACH);
    for (const tile of this.tiles.values()) tile.isStale ||= overlaps(tile.area, reached);
    this.isComplete = false;
    if (this.tint !== "regions") return;
    this.relabelAtMs = Math.min(this.relabelAtMs, performance.now() + this.labellingMs * RELABEL_REST);
  }

  draw(camera: Camera, tint: Tint): void {
    if (tint !== this.tint || performance.now() >= this.relabelAtMs) this.retint(tint);
    const hasMoved = camera.revision !== this.shownRevision;
    if (this.isComplete && !hasMoved) return;
    this.shownRevision = camera.revision;
    this.isComplete = true;
    if (hasMoved) {
      this.context.fillStyle = VOID_COLOR;
      this.context.fillRect(0, 0, this.context.canvas.width, this.context.canvas.height);
    }

    // The next power of two up, unless the one below is nearly enough.
    const pixelsPerCell = 2 ** Math.ceil(Math.log2(camera.zoom * camera.density) - 0.2);
    const areas = this.areasInView(camera.view, TILE_PIXELS / pixelsPerCell);
    const deadlineMs = performance.now() + PAINT_BUDGET_MS;
    for (const area of areas) {
      const key = `${pixelsPerCell} ${area.x} ${area.y}`;
      let tile = this.tiles.get(key);
      const needsPaint = !tile || tile.isStale;
      const paints = needsPaint && performance.now() < deadlineMs;
      if (paints) tile = this.paint(area, pixelsPerCell, tile?.context);
      else if (needsPaint) this.isComplete = false;
      if (paints || hasMoved) this.show(area, tile, camera);
      this.tiles.delete(key);
      if (tile) this.tiles.set(key, tile);
    }
    for (const key of this.tiles.keys()) {
      if (this.tiles.size <= areas.length + SPARE_TILES) break;
      this.tiles.delete(key);
    }
  }

  private retint(tint: Tint): void {
    const startMs = performance.now();
    this.tint = tint;
    this.tintColors = tintOf(tint, this.grid);
    this.labellingMs = performance.now() - startMs;
    this.relabelAtMs = Number.POSITIVE_INFINITY;
    for (const tile of this.tiles.values()) tile.isStale = true;
    this.isComplete = false;
  }

  /** The tiles' areas, clipped to the map, those in the middle of the view first. */
  private areasInView(view: Rect, side: number): Rect[] {
    const { width, height } = this.grid;
    const first = (edge: number): number => Math.max(0, Math.floor(edge / side) * side);
    const areas: Rect[] = [];
    for (let y = first(view.y); y < Math.min(height, view.y + view.height); y += side) {
      for (let x = first(view.x); x < Math.min(width, view.x + view.width); x += side) {
        areas.push({ x, y, width: Math.min(side, width - x), height: Math.min(side, height - y) });
      }
    }
    const offCentre = ({ x, y }: Rect): number =>
      Math.hypot(x - view.x - (view.width - side) / 2, y - view.y - (view.height - side) / 2);
    return areas.sort((a, b) => offCentre(a) - offCentre(b));
  }

  private paint(area: Rect, pixelsPerCell: number, reused?: Context): Tile {
    const context =
      reused ?? newContext(Math.ceil(area.width * pixelsPerCell), Math.ceil(area.height * pixelsPerCell));
    const stride = Math.max(1, 1 / pixelsPerCell);
    const materialAt = materialsOf(this.grid);
    context.setTransform(
      pixelsPerCell,
      0,
      0,
      pixelsPerCell,
      -area.x * pixelsPerCell,
      -area.y * pixelsPerCell,
    );
    paintCells(context, area, stride, blendsOf(this.grid, stride));
    if (pixelsPerCell >= SCENERY_FROM) paintScenery(context, area, materialAt, pixelsPerCell >= DETAIL_FROM);
    if (pixelsPerCell >= 1) paintDapple(context, area);
    if (this.tintColors) {
      context.globalAlpha = TINT_OPACITY;
      paintCells(context, area, stride, this.tintColors);
      context.globalAlpha = 1;
    }
    return { area, context, isStale: false };
  }

  private show(area: Rect, tile: Tile | undefined, camera: Camera): void {
    // Whole pixels, so that no seam shows between tiles.
    const snap = (x: number, y: number): number[] => {
      const point = camera.toScreen({ x, y });
      return [Math.round(point.x * camera.density), Math.round(point.y * camera.density)];
    };
    const [x, y] = snap(area.x, area.y);
    const [right, bottom] = snap(area.x + area.width, area.y + area.height);
    if (tile) this.context.drawImage(tile.context.canvas, x, y, right - x, bottom - y);
    else this.overview.draw(this.context, area, { x, y, width: right - x, height: bottom - y });
  }
}
