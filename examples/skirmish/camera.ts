// Which part of the field the canvas shows.
import type { Point } from "gridmarch/client";

/** In CSS pixels a cell. A field that would be smaller than `LEGIBLE` starts zoomed in. */
const LEGIBLE = 20;
const CLOSEST = 80;

const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));

export class Camera {
  /** The point of the field at the canvas's top left corner. */
  x = 0;
  y = 0;
  /** CSS pixels a cell. */
  zoom = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly field: { width: number; height: number },
    home: Point,
  ) {
    const whole = Math.min(...this.fittingZooms());
    let middle = this.middle();
    this.show(home, middle, whole >= LEGIBLE ? whole : Math.max(...this.fittingZooms()));
    // A phone that is turned keeps looking at the same place.
    new ResizeObserver(() => {
      this.drag(middle, this.middle());
      middle = this.middle();
    }).observe(canvas);
  }

  toField({ x, y }: Point): Point {
    return { x: this.x + x / this.zoom, y: this.y + y / this.zoom };
  }

  /** Zooms by a factor, and brings what was under the pixel `from` to the pixel `to`. */
  drag(from: Point, to: Point, factor = 1): void {
    this.show(this.toField(from), to, this.zoom * factor);
  }

  private show(point: Point, pixel: Point, zoom: number): void {
    const { canvas, field } = this;
    this.zoom = clamp(zoom, Math.min(...this.fittingZooms()), CLOSEST);
    // The view stops at the field's edges, and centres a field that is smaller than itself.
    const within = (start: number, spare: number): number => (spare < 0 ? spare / 2 : clamp(start, 0, spare));
    this.x = within(point.x - pixel.x / this.zoom, field.width - canvas.clientWidth / this.zoom);
    this.y = within(point.y - pixel.y / this.zoom, field.height - canvas.clientHeight / this.zoom);
  }

  private middle(): Point {
    return { x: this.canvas.clientWidth / 2, y: this.canvas.clientHeight / 2 };
  }

  /** The zooms at which the field just fits across, and down. */
  private fittingZooms(): number[] {
    return [this.canvas.clientWidth / this.field.width, this.canvas.clientHeight / this.field.height];
  }
}
