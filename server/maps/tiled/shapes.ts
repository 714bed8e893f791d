import type { Point } from "../../../shared/space.js";
import type { Raster } from "./raster.js";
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

export function corners(x: number, y: number, width: number, height: number): Point[] {
  return [
    { x, y },
    { x: x + width, y },
    { x: x + width, y: y + height },
    { x, y: y + height },
  ];
}

/** False for points, text, and shapes with no size. */
export function hasExtent({ point, text, polygon, polyline, width, height }: TiledObject): boolean {
  if (point || text) return false;
  const points = polygon ?? polyline;
  if (!points) return Boolean(width && height);
  const sides = points.map((corner) => subtract(corner, points[0]));
  const first = sides.find(({ x, y }) => x !== 0 || y !== 0);
  return first !== undefined && (!polygon || sides.some(({ x, y }) => x * first.y !== y * first.x));
}

/** The middle of an object's bounds, in its own unrotated pixels. */
export function middleOf({ point, polygon, polyline, width = 0, height = 0 }: TiledObject): Point {
  const points = polygon ?? polyline ?? (point ? [] : corners(0, 0, width, height));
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
  const ellipse = (x: number, y: number, radiusX: number, radiusY: number): void => {
    const centre = toCells({ x, y });
    raster.ellipse(
      centre,
      subtract(toCells({ x: x + radiusX, y }), centre),
      subtract(toCells({ x, y: y + radiusY }), centre),
    );
  };
  if (shape.polygon) raster.polygon(shape.polygon.map(toCells));
  else if (shape.polyline) raster.polyline(shape.polyline.map(toCells));
  else if (shape.ellipse) ellipse(width / 2, height / 2, width / 2, height / 2);
  else if (shape.capsule) {
    const radius = Math.min(width, height) / 2;
    const [insetX, insetY] = width > height ? [radius, 0] : [0, radius];
    ellipse(radius, radius, radius, radius);
    ellipse(width - radius, height - radius, radius, radius);
    raster.polygon(corners(insetX, insetY, width - 2 * insetX, height - 2 * insetY).map(toCells));
  } else raster.polygon(corners(0, 0, width, height).map(toCells));
}

/** Draws the shapes of Tiled's collision editor. `toCells` takes the pixels of the tile's image to the grid. */
export function drawTileShapes(raster: Raster, shapes: TiledObject[], toCells: Transform): void {
  for (const shape of shapes) {
    const { x = 0, y = 0, rotation } = shape;
    drawShape(raster, shape, (point) => toCells(add({ x, y }, rotate(point, rotation))));
  }
}
