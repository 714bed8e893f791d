import type { Point, Rect } from "../../../shared/space.js";
import { spineOf } from "../level/fence-style.js";
import { add, corners, enclose, subtract } from "../level/geometry.js";
import type { Pen } from "../level/pen.js";
import type { TiledObject } from "./schema.js";

/** Takes a point from one space to another. Every one here is affine, so ellipses stay ellipses. */
export type Transform = (point: Point) => Point;

/** Clockwise, as y runs down. */
export function rotate(point: Point, degrees = 0): Point {
  if (degrees === 0) return point;
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return { x: point.x * cos - point.y * sin, y: point.x * sin + point.y * cos };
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

/** The corners of an object, or of the box round it, in its own unrotated pixels. There is at least one. */
export function outlineOf({ point, polygon, polyline, width = 0, height = 0 }: TiledObject): Point[] {
  const outline = polygon ?? polyline ?? (point ? [] : corners({ x: 0, y: 0, width, height }));
  return outline.length > 0 ? outline : [{ x: 0, y: 0 }];
}

/** The middle of an object's bounds, in the same pixels. */
export function middleOf(object: TiledObject): Point {
  const { x, y, width, height } = enclose(outlineOf(object));
  return { x: x + width / 2, y: y + height / 2 };
}

/** The bounds of the ellipse that fits in four corners. */
export function ellipseBounds([topLeft, topRight, bottomRight, bottomLeft]: Point[]): Rect {
  const [u, v] = [subtract(topRight, topLeft), subtract(bottomLeft, topLeft)];
  const [width, height] = [Math.hypot(u.x, v.x), Math.hypot(u.y, v.y)];
  const { x, y } = add(topLeft, bottomRight);
  return { x: (x - width) / 2, y: (y - height) / 2, width, height };
}

/** `toTiles` takes the object's own unrotated pixels to the map. */
export function drawShape(pen: Pen, shape: TiledObject, toTiles: Transform): void {
  if (!hasExtent(shape)) return;
  const { width = 0, height = 0 } = shape;
  const ellipse = (box: Rect): void => pen.ellipse(corners(box).map(toTiles));
  const polygon = (points: Point[]): void => pen.polygon(points.map(toTiles));
  if (shape.polygon) polygon(shape.polygon);
  else if (shape.polyline) pen.polyline(shape.polyline.map(toTiles));
  else if (shape.ellipse) ellipse({ x: 0, y: 0, width, height });
  else if (shape.capsule) {
    const side = Math.min(width, height);
    const [x, y] = width > height ? [side / 2, 0] : [0, side / 2];
    ellipse({ x: 0, y: 0, width: side, height: side });
    ellipse({ x: width - side, y: height - side, width: side, height: side });
    polygon(corners({ x, y, width: width - 2 * x, height: height - 2 * y }));
  } else polygon(outlineOf(shape));
}

/** Where a shape would run as a fence, if it is a line or is thin. Tiled makes a polygon of a line that is closed. */
export function courseOf(shape: TiledObject, toTiles: Transform, mayBePen: boolean): Point[] | undefined {
  if (shape.point || shape.text) return undefined;
  if (shape.polyline) return shape.polyline.map(toTiles);
  const outline = outlineOf(shape);
  const spine = spineOf(corners(enclose(outline)).map(toTiles));
  return spine ?? (shape.polygon && mayBePen ? [...outline, outline[0]].map(toTiles) : undefined);
}
