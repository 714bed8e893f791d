import { MAX_COORDINATE, type Point } from "../../shared/space.js";

const inspectValue = (value: unknown): string =>
  typeof value === "string" || typeof value === "object" ? JSON.stringify(value).slice(0, 40) : String(value);

export function checkNumber(name: string, value: number, least: number, most: number): number {
  if (typeof value === "number" && value >= least && value <= most) return value;
  throw new RangeError(`${name} must be a number from ${least} to ${most}, not ${inspectValue(value)}`);
}

export function checkInteger(name: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new RangeError(`${name} must be a whole number from ${least} to ${most}, not ${inspectValue(value)}`);
}

export function checkBoolean(name: string, value: boolean): boolean {
  if (typeof value === "boolean") return value;
  throw new TypeError(`${name} must be true or false, not ${inspectValue(value)}`);
}

export function checkCoordinate(name: string, value: number): number {
  return checkNumber(name, value, -MAX_COORDINATE, MAX_COORDINATE);
}

const isCoordinate = (value: number): boolean =>
  typeof value === "number" && Math.abs(value) <= MAX_COORDINATE;

export function checkPoint(name: string, point: Point): Point {
  // Names are joined only on failure, because every search passes through here.
  if (isCoordinate(point?.x) && isCoordinate(point.y)) return point;
  return { x: checkCoordinate(`${name}.x`, point?.x), y: checkCoordinate(`${name}.y`, point.y) };
}
