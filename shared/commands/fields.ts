// Readers of a command's arguments. Each throws for a bad value, and gives a copy of a good one: a host may pass any
// object that has the right fields, and change it later.
import { checkInteger, checkNumber, checkPoint } from "../checks.js";
import { MAX_COORDINATE, type Point } from "../space.js";

/** Where a command comes from, and what kind of world it is for. */
export interface Source {
  tileLocked: boolean;
  isClient?: boolean;
}

export type Read<Value> = (name: string, value: Value, source: Source) => Value;

/** A reader for each field. It may give `undefined` for a value that is to be ignored. */
export type Fields<Record> = {
  [Name in keyof Required<Record>]: (name: string, value: never, source: Source) => Record[Name];
};

/** Reads the fields that are given, and leaves out all others. */
export function readOptions<Options>(
  fields: Fields<Options>,
  name: string,
  given: unknown,
  source: Source,
): Options {
  const options = {} as Options;
  if (given === undefined) return options;
  if (typeof given !== "object" || given === null) throw new TypeError(`${name} must be an object`);
  for (const key in fields) {
    const value = (given as Options)[key];
    const read = value === undefined ? value : fields[key](key, value as never, source);
    if (read !== undefined) options[key] = read;
  }
  return options;
}

export function readLength(name: string, length: number): number {
  return checkNumber(name, length, 0, MAX_COORDINATE);
}

export function readPoint(name: string, point: Point): Point {
  const { x, y } = checkPoint(name, point);
  return { x, y };
}

export function readPoints(name: string, points: readonly Point[], least: number, most: number): Point[] {
  if (!Array.isArray(points)) throw new TypeError(`${name} must be an array of points`);
  if (points.length < least || points.length > most)
    throw new RangeError(`${name} must be a list of ${least} to ${most} entries`);
  return Array.from(points, (point, index) => readPoint(`${name}[${index}]`, point));
}

/** A host's id may be anything: one that names no unit is dealt with like that of a unit which has gone. */
export function readId(name: string, id: number, { isClient }: Pick<Source, "isClient">): number {
  if (isClient) return checkInteger(name, id, 0, Number.MAX_SAFE_INTEGER);
  return Object(id) === id ? Number.NaN : id;
}
