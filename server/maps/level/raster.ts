// Visits the cells whose inside a shape overlaps, exactly, a row at a time. All lengths are in cells.
import type { Point } from "../../../shared/space.js";
import type { RunVisitor } from "./canvas.js";

/** An overlap thinner than this is rounding, as from a turn of 90°, and counts as touching. */
const TOUCH = 1e-6;

export class Raster {
  constructor(
    /** Of the grid. */
    private readonly height: number,
    private readonly visit: RunVisitor,
  ) {}

  /** A cell overlaps a polygon if an edge passes through it or its centre lies inside. */
  polygon(points: Point[]): void {
    const crossings = new Map<number, number[]>();
    points.forEach((from, index) => {
      const to = points[(index + 1) % points.length];
      this.segment(from, to);
      const end = Math.min(this.height, Math.ceil(Math.max(from.y, to.y) - 0.5));
      for (let y = Math.max(0, Math.ceil(Math.min(from.y, to.y) - 0.5)); y < end; y++) {
        const row = crossings.get(y) ?? [];
        row.push(xAt(from, to, y + 0.5));
        crossings.set(y, row);
      }
    });
    for (const [y, row] of crossings) {
      row.sort((a, b) => a - b);
      for (let index = 0; index + 1 < row.length; index += 2) this.span(y, row[index], row[index + 1]);
    }
  }

  /** A stretch that runs along a grid line takes the cells below it or to its right, which own that line. */
  polyline(points: Point[]): void {
    const nudge = (a: number, b: number): number =>
      Math.abs(a - b) < TOUCH && Math.abs(a - Math.round(a)) <= TOUCH ? 0.5 : 0;
    for (let index = 1; index < points.length; index++) {
      const [from, to] = [points[index - 1], points[index]];
      if (Math.hypot(to.x - from.x, to.y - from.y) < TOUCH) continue;
      const [dx, dy] = [nudge(from.x, to.x), nudge(from.y, to.y)];
      this.segment({ x: from.x + dx, y: from.y + dy }, { x: to.x + dx, y: to.y + dy });
    }
  }

  /** The ellipse `centre + u cos t + v sin t`. The two radii need not be at right angles. */
  ellipse(centre: Point, u: Point, v: Point): void {
    const halfWidth = Math.hypot(u.x, v.x);
    const halfHeight = Math.hypot(u.y, v.y);
    const lean = u.x * u.y + v.x * v.y;
    const area = Math.abs(u.x * v.y - u.y * v.x);
    const edgeAt = (dy: number, side: number): number =>
      centre.x +
      (lean * dy + side * area * Math.sqrt(Math.max(0, halfHeight ** 2 - dy ** 2))) / halfHeight ** 2;
    this.rows(centre.y - halfHeight, centre.y + halfHeight, (y, top, bottom) => {
      // A side bulges most at the height of its outermost point, or as near to that as the row allows.
      const widest = (side: number): number =>
        edgeAt(Math.min(bottom - centre.y, Math.max(top - centre.y, (side * lean) / halfWidth)), side);
      this.span(y, widest(-1), widest(1));
    });
  }

  private segment(from: Point, to: Point): void {
    this.rows(Math.min(from.y, to.y), Math.max(from.y, to.y), (y, top, bottom) => {
      const [a, b] = from.y === to.y ? [from.x, to.x] : [xAt(from, to, top), xAt(from, to, bottom)];
      this.span(y, Math.min(a, b), Math.max(a, b));
    });
  }

  /** Visits each row whose inside meets a range of heights, with the part of the range that lies in it. */
  private rows(top: number, bottom: number, visit: (y: number, top: number, bottom: number) => void): void {
    const end = Math.min(this.height, Math.ceil(bottom - TOUCH));
    for (let y = Math.max(0, Math.floor(top + TOUCH)); y < end; y++) {
      visit(y, Math.max(top, y), Math.min(bottom, y + 1));
    }
  }

  private span(y: number, left: number, right: number): void {
    this.visit(y, Math.floor(left + TOUCH), Math.ceil(right - TOUCH));
  }
}

function xAt(from: Point, to: Point, y: number): number {
  return from.x + ((to.x - from.x) * (y - from.y)) / (to.y - from.y);
}
