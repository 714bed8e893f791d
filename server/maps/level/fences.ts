// Gathers a level's fences. A line fences the side between two cells if it passes between their centres, so one
// that is drawn by hand, or aslant, leaves no gap. Fences on one side add up, as blocking does.
import { BARS_BACK, BARS_ON, HIDES, SOUTH_SHIFT, sideOf } from "../../../shared/fences.js";
import type { Point } from "../../../shared/space.js";
import type { Canvas } from "./canvas.js";
import type { FenceLine } from "./fence-style.js";
import { SLACK, snapTo } from "./snap.js";

const MAX_FENCES = 2 ** 21;
/** Keeps a line off the very centre of a cell, where it would be on neither side. */
const NUDGE = { x: 1e-6, y: Math.E * 1e-6 };
/** In tiles. A line that stays this near to the cells' sides is meant to lie on them. */
const MAX_STRAY = 0.26;
const NO_OFFSET = { x: 0, y: 0 };

type Axis = "x" | "y";

export class Fences {
  count = 0;
  /** As a grid holds them. Empty until there is a fence. */
  plane = new Uint8Array(0);

  constructor(private readonly canvas: Canvas) {}

  /** `offset` is in cells. */
  draw(line: FenceLine, offset = NO_OFFSET): void {
    const points = this.inCells(line, offset);
    for (let index = 1; index < points.length; index++) {
      this.cross(points[index - 1], points[index], "x", line);
      this.cross(points[index - 1], points[index], "y", line);
    }
  }

  followsSides(line: FenceLine): boolean {
    const reach = MAX_STRAY * this.canvas.cellsPerTile;
    const isAlong = (a: number, b: number): boolean => {
      const side = Math.round((a + b) / 2);
      return Math.abs(a - side) <= reach && Math.abs(b - side) <= reach;
    };
    const points = this.inCells(line, NO_OFFSET);
    return points
      .slice(1)
      .every((to, index) => isAlong(points[index].x, to.x) || isAlong(points[index].y, to.y));
  }

  private inCells({ points }: FenceLine, offset: Point): Point[] {
    const { cellsPerTile } = this.canvas;
    return points.map(({ x, y }) => ({
      x: snapTo(x, SLACK) * cellsPerTile + offset.x + NUDGE.x,
      y: snapTo(y, SLACK) * cellsPerTile + offset.y + NUDGE.y,
    }));
  }

  /** Fences the steps along one axis that a stretch of a line cuts. */
  private cross(from: Point, to: Point, axis: Axis, { oneWay, transparent }: FenceLine): void {
    const { width, height } = this.canvas;
    const other: Axis = axis === "x" ? "y" : "x";
    const places = axis === "x" ? width : height;
    const lanes = axis === "x" ? height : width;
    const first = Math.max(0, Math.round(Math.min(from[other], to[other])));
    const end = Math.min(lanes, Math.round(Math.max(from[other], to[other])));
    if (first >= end) return;
    this.canvas.spend(end - first);
    const rightHand = axis === "x" ? from.y - to.y : to.x - from.x;
    const allowed = typeof oneWay === "object" ? oneWay[axis] : Number(oneWay) * rightHand;
    const bits = (allowed > 0 ? 0 : BARS_ON) | (allowed < 0 ? 0 : BARS_BACK) | (transparent ? 0 : HIDES);
    const slope = (to[axis] - from[axis]) / (to[other] - from[other]);
    for (let lane = first; lane < end; lane++) {
      const place = Math.round(from[axis] + slope * (lane + 0.5 - from[other])) - 1;
      if (place < 0 || place >= places - 1) continue;
      this.mark(axis === "x" ? lane * width + place : place * width + lane, axis === "y", bits);
    }
  }

  private mark(cell: number, isSouth: boolean, bits: number): void {
    if (this.count === 0) this.plane = new Uint8Array(this.canvas.width * this.canvas.height);
    if (sideOf(this.plane, cell, isSouth) === 0 && ++this.count > MAX_FENCES)
      throw new Error(`the map is past the limit of ${MAX_FENCES} fences`);
    this.plane[cell] |= isSouth ? bits << SOUTH_SHIFT : bits;
  }
}
