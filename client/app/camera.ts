import type { Point, Rect } from "../index.js";

const MAX_ZOOM = 64;
/** Zoomed right out, the map takes this share of the window. */
const SMALLEST_MAP_SHARE = 0.8;

export const clamp = (value: number, low: number, high: number): number =>
  Math.min(high, Math.max(low, value));

/** Maps cells to the window's CSS pixels. */
export class Camera {
  /** The point of the map at the middle of the window. */
  x = 0;
  y = 0;
  /** CSS pixels a cell. */
  zoom = 20;
  width = 1;
  height = 1;
  /** Device pixels a CSS pixel. */
  density = 1;
  /** Goes up whenever the view changes. */
  revision = 0;

  constructor(private readonly map: { width: number; height: number }) {}

  /** The part of the map's plane that is on screen. */
  get view(): Rect {
    return {
      ...this.toWorld({ x: 0, y: 0 }),
      width: this.width / this.zoom,
      height: this.height / this.zoom,
    };
  }

  get middle(): Point {
    return { x: this.width / 2, y: this.height / 2 };
  }

  /** The zoom at which the whole map just fits the window. */
  get fittingZoom(): number {
    return Math.min(this.width / this.map.width, this.height / this.map.height);
  }

  toWorld({ x, y }: Point): Point {
    return { x: this.x + (x - this.width / 2) / this.zoom, y: this.y + (y - this.height / 2) / this.zoom };
  }

  toScreen({ x, y }: Point): Point {
    return { x: (x - this.x) * this.zoom + this.width / 2, y: (y - this.y) * this.zoom + this.height / 2 };
  }

  resize(width: number, height: number, density: number): void {
    this.width = width;
    this.height = height;
    this.density = density;
    this.lookAt(this);
  }

  lookAt({ x, y }: Point, zoom = this.zoom): void {
    this.zoom = this.allowedZoom(zoom);
    this.x = clamp(x, 0, this.map.width);
    this.y = clamp(y, 0, this.map.height);
    this.revision++;
  }

  /** Trades the void beyond an edge for more map, by at most a fifth of the view. */
  leanInwards(): void {
    const lean = (centre: number, span: number, side: number): number => {
      const filling = span < side ? clamp(centre, span / 2, side - span / 2) : side / 2;
      return clamp(filling, centre - span / 5, centre + span / 5);
    };
    const { map, view } = this;
    this.lookAt({ x: lean(this.x, view.width, map.width), y: lean(this.y, view.height, map.height) });
  }

  /** Drags the map by this many pixels. */
  drag(dx: number, dy: number): void {
    this.lookAt({ x: this.x - dx / this.zoom, y: this.y - dy / this.zoom });
  }

  /** Zooms while the map stays put under the screen point `anchor`. */
  zoomBy(factor: number, anchor = this.middle): void {
    const before = this.toWorld(anchor);
    this.zoom = this.allowedZoom(this.zoom * factor);
    const after = this.toWorld(anchor);
    this.lookAt({ x: this.x + before.x - after.x, y: this.y + before.y - after.y });
  }

  private allowedZoom(zoom: number): number {
    return clamp(zoom, Math.min(this.fittingZoom * SMALLEST_MAP_SHARE, MAX_ZOOM / 4), MAX_ZOOM);
  }
}
