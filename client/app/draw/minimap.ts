import type { Point, Rect } from "../../index.js";
import { clamp } from "../camera.js";
import type { View } from "../view.js";
import { type Context, contextOf, fitToScreen, newContext } from "./canvas.js";
import { paintFog } from "./fog.js";
import { Overview } from "./overview.js";

/** Units barely move at this scale, so their dots are redrawn only this often. */
const REFRESH_MS = 250;
const DOT_PIXELS = 3;

/** The whole map with its fog, its units and the view. */
export class Minimap {
  private readonly context: Context;
  private readonly picture = newContext(1, 1);
  private readonly fog = newContext(1, 1);
  private overview: Overview | undefined;
  private refreshedAtMs = Number.NEGATIVE_INFINITY;
  private shownRevision = -1;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly view: View,
  ) {
    this.context = contextOf(canvas);
  }

  invalidate(changed: Rect): void {
    this.overview?.repaint(changed);
  }

  draw(nowMs: number): void {
    const { camera } = this.view;
    const isDue = nowMs - this.refreshedAtMs >= REFRESH_MS;
    if (!isDue && camera.revision === this.shownRevision) return;
    this.shownRevision = camera.revision;
    if (isDue) this.refresh(nowMs);
    const { context, canvas } = this;
    const { x, y, width, height } = this.onCanvas(camera.view);
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.drawImage(this.picture.canvas, 0, 0);
    context.strokeStyle = "#fff";
    context.lineWidth = 1.25 * camera.density;
    context.strokeRect(x, y, width, height);
  }

  /** The point of the map under an event, and how many cells a CSS pixel spans. */
  locate({ offsetX, offsetY }: MouseEvent): { at: Point; cellsPerPixel: number } {
    const cell = this.onCanvas({ x: 0, y: 0, width: 1, height: 1 });
    const { camera, nav } = this.view;
    const x = clamp((offsetX * camera.density - cell.x) / cell.width, 0.5, nav.grid.width - 0.5);
    const y = clamp((offsetY * camera.density - cell.y) / cell.height, 0.5, nav.grid.height - 0.5);
    return { at: { x, y }, cellsPerPixel: camera.density / cell.width };
  }

  private refresh(nowMs: number): void {
    const { picture, canvas, view } = this;
    const dot = Math.round(DOT_PIXELS * fitToScreen(canvas));
    this.refreshedAtMs = nowMs;
    Object.assign(picture.canvas, { width: canvas.width, height: canvas.height });
    const whole = { x: 0, y: 0, width: view.nav.grid.width, height: view.nav.grid.height };
    const map = this.onCanvas(whole);
    if (this.overview?.sidePixels !== canvas.width) this.overview = new Overview(view.nav.grid, canvas.width);
    picture.imageSmoothingEnabled = map.width < 2 * whole.width;
    this.overview.draw(picture, whole, map);
    if (view.fog) {
      paintFog(this.fog, view, whole, { width: Math.ceil(map.width), height: Math.ceil(map.height) });
      picture.drawImage(this.fog.canvas, map.x, map.y, map.width, map.height);
    }

    // A crowd covers the same few dots many times over; each is drawn once.
    const dotsPerCell = map.width / whole.width / dot;
    const columns = Math.ceil(map.width / dot) + 1;
    const taken = new Uint8Array(columns * (Math.ceil(map.height / dot) + 1));
    let side: string | undefined;
    for (const unit of view.nav.units.values()) {
      const [column, row] = [Math.floor(unit.x * dotsPerCell), Math.floor(unit.y * dotsPerCell)];
      if (taken[row * columns + column]) continue;
      taken[row * columns + column] = 1;
      if (view.sideOf(unit) !== side) picture.fillStyle = view.colorOf(view.sideOf(unit));
      side = view.sideOf(unit);
      picture.fillRect(Math.round(map.x) + column * dot, Math.round(map.y) + row * dot, dot, dot);
    }
  }

  /** The map is centred in the canvas, as large as fits. */
  private onCanvas({ x, y, width, height }: Rect): Rect {
    const { canvas } = this;
    const { grid } = this.view.nav;
    const scale = Math.min(canvas.width / grid.width, canvas.height / grid.height);
    return {
      x: canvas.width / 2 + (x - grid.width / 2) * scale,
      y: canvas.height / 2 + (y - grid.height / 2) * scale,
      width: width * scale,
      height: height * scale,
    };
  }
}
