import { type Directions, MAX_COORDINATE, type Point } from "./space.js";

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

export function checkDirections(options: { directions?: Directions } = {}): Directions {
  if (typeof options !== "object" || options === null)
    throw new TypeError(
      `a grid's options must be an object such as { directions: 4 }, not ${inspectValue(options)}`,
    );
  const { directions = 8 } = options;
  if (directions === 4 || directions === 8) return directions;
  throw new RangeError(`directions must be 4 or 8, not ${inspectValue(directions)}`);
}

export function checkAngle(name: string, radians: number): number {
  return checkNumber(name, radians, -1_000_000, 1_000_000);
}

export function checkCoordinate(name: string, value: number): number {
  return checkNumber(name, value, -MAX_COORDINATE, MAX_COORDINATE);
}

const isCoordinate = (value: number): boolean =>
  typeof value === "number" && Math.abs(value) <= MAX_COORDINATE;

export const isPoint = (point: Point): boolean => isCoordinate(point?.x) && isCoordinate(point.y);

export function checkPoint(name: string, point: Point): Point {
  // Names are joined only on failure, because every search passes through here.
  if (isPoint(point)) return point;
  const prefix = name && `${name}.`;
  return { x: checkCoordinate(`${prefix}x`, point?.x), y: checkCoordinate(`${prefix}y`, point.y) };
}
