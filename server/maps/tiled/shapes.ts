import type { Point, Rect } from "../../../shared/space.js";
import { corners, type Raster } from "../level/raster.js";
import { snapPolygon, snapPolyline } from "../level/snap.js";
import type { TiledObject } from "./schema.js";

/** Takes a point from one space to another. Every one here is affine, so ellipses stay ellipses. */
export type Transform = (point: Point) => Point;

/** Clockwise, as y runs down. */
export function rotate({ x, y }: Point, degrees = 0): Point {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return { x: x * cos - y * sin, y: x * sin + y * cos };
}

export const add = (a: Point, b: Point): Point => ({ x: a.x + b.x, y: a.y + b.y });
export const subtract = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y });
const half = ({ x, y }: Point): Point => ({ x: x / 2, y: y / 2 });

/** False for points, text, and shapes with no size. */
export function hasExtent({ point, text, polygon, polyline, width, height }: TiledObject): boolean {
  if (point || text) return false;
  const points = polygon ?? polyline;
  if (!points) return Boolean(width && height);
  const sides = points.map((corner) => subtract(corner, points[0]));
  const first = sides.find(({ x, y }) => x !== 0 || y !== 0);
  return first !== undefined && (!polygon || sides.some(({ x, y }) => x * first.y !== y * first.x));
}

/** The corners of an object, or of the box round it, in its own unrotated pixels. */
export function outlineOf({ point, polygon, polyline, width = 0, height = 0 }: TiledObject): Point[] {
  return polygon ?? polyline ?? (point ? [{ x: 0, y: 0 }] : corners({ x: 0, y: 0, width, height }));
}

/** The middle of an object's bounds, in the same pixels. */
export function middleOf(object: TiledObject): Point {
  const points = outlineOf(object);
  const middle = (axis: "x" | "y"): number => {
    const values = points.map((corner) => corner[axis]).sort((a, b) => a - b);
    return ((values[0] ?? 0) + (values.at(-1) ?? 0)) / 2;
  };
  return { x: middle("x"), y: middle("y") };
}

/** `toCells` takes the object's own unrotated pixels to the grid. */
export function drawShape(raster: Raster, shape: TiledObject, toCells: Transform): void {
  if (!hasExtent(shape)) return;
  const { width = 0, height = 0 } = shape;
  const ellipse = (box: Rect): void => {
    const [topLeft, topRight, , bottomLeft] = snapPolygon(corners(box).map(toCells));
    const [u, v] = [half(subtract(topRight, topLeft)), half(subtract(bottomLeft, topLeft))];
    raster.ellipse(add(topLeft, add(u, v)), u, v);
  };
  const polygon = (points: Point[]): void => raster.polygon(snapPolygon(points.map(toCells)));
  if (shape.polygon) polygon(shape.polygon);
  else if (shape.polyline) raster.polyline(snapPolyline(shape.polyline.map(toCells)));
  else if (shape.ellipse) ellipse({ x: 0, y: 0, width, height });
  else if (shape.capsule) {
    const side = Math.min(width, height);
    const [x, y] = width > height ? [side / 2, 0] : [0, side / 2];
    ellipse({ x: 0, y: 0, width: side, height: side });
    ellipse({ x: width - side, y: height - side, width: side, height: side });
    polygon(corners({ x, y, width: width - 2 * x, height: height - 2 * y }));
  } else polygon(outlineOf(shape));
}

/** Draws the shapes of Tiled's collision editor. `toCells` takes the pixels of the tile's image to the grid. */
export function drawTileShapes(raster: Raster, shapes: TiledObject[], toCells: Transform): void {
  for (const shape of shapes) {
    const { x = 0, y = 0, rotation } = shape;
    drawShape(raster, shape, (point) => toCells(add({ x, y }, rotate(point, rotation))));
  }
}
