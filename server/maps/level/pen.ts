import type { Point } from "../../../shared/space.js";
import { add, scale, subtract } from "./geometry.js";
import type { Raster } from "./raster.js";
import { snapPolygon, snapPolyline } from "./snap.js";

export type Drawing = (pen: Pen) => void;

/** Draws shapes that are given in tiles. They snap to the tiles first, so finer cells close no door that was open. */
export class Pen {
  constructor(
    private readonly raster: Raster,
    private readonly cellsPerTile: number,
  ) {}

  polygon(points: Point[]): void {
    this.raster.polygon(this.inCells(points, snapPolygon));
  }

  polyline(points: Point[]): void {
    this.raster.polyline(this.inCells(points, snapPolyline));
  }

  /** The one that fits in these four corners. */
  ellipse(box: Point[]): void {
    const [topLeft, topRight, , bottomLeft] = this.inCells(box, snapPolygon);
    const [u, v] = [topRight, bottomLeft].map((corner) => scale(subtract(corner, topLeft), 0.5));
    this.raster.ellipse(add(topLeft, add(u, v)), u, v);
  }

  private inCells(points: Point[], snap: (points: Point[]) => Point[]): Point[] {
    const snapped = snap(points);
    return this.cellsPerTile === 1 ? snapped : snap(snapped.map((point) => scale(point, this.cellsPerTile)));
  }
}
