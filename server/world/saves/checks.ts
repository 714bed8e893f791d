// A checksum catches accidents, but anybody can make a file with a good one. These describe what may come in.
import { MAX_COORDINATE } from "../../../shared/space.js";

/** Gives the path from a value to its first part that is wrong, or nothing. */
export type Check = (value: unknown) => string | undefined;

export function check(name: string, value: unknown, rule: Check): void {
  const path = rule(value);
  if (path !== undefined) throw new RangeError(`${name}${path} is not valid`);
}

export function demand(condition: unknown, complaint: string): asserts condition {
  if (!condition) throw new RangeError(complaint);
}

export function at<Item>(list: ArrayLike<Item>, index: number | undefined): Item {
  demand(Number.isInteger(index) && list[index as number] !== undefined, "a reference leads nowhere");
  return list[index as number];
}

export const where =
  (isValid: (value: never) => boolean): Check =>
  (value) =>
    isValid(value as never) ? undefined : "";

export const number = (least: number, most: number): Check =>
  where((value: number) => typeof value === "number" && value >= least && value <= most);
export const integer = (least: number, most = Number.MAX_SAFE_INTEGER): Check =>
  where((value: number) => Number.isInteger(value) && value >= least && value <= most);
export const oneOf = (...choices: unknown[]): Check => where((value) => choices.includes(value));
export const anyOf = (...rules: Check[]): Check =>
  where((value) => rules.some((rule) => rule(value) === undefined));
export const optional =
  (rule: Check): Check =>
  (value) =>
    value === undefined ? undefined : rule(value);

export const listOf =
  (item: Check, type: abstract new () => Iterable<unknown> = Array): Check =>
  (list) => {
    if (!(list instanceof type)) return "";
    let index = 0;
    for (const value of list) {
      const path = item(value);
      if (path !== undefined) return `[${index}]${path}`;
      index++;
    }
    return undefined;
  };

export const mapOf = (key: Check, value: Check): Check => listOf(record({ 0: key, 1: value }), Map);

/** Fields that are not named may be anything. */
export function record(fields: Record<string, Check>): Check {
  const rules = Object.entries(fields);
  return (value) => {
    if (typeof value !== "object" || value === null) return "";
    for (const [key, rule] of rules) {
      const path = rule((value as Record<string, unknown>)[key]);
      if (path !== undefined) return `.${key}${path}`;
    }
    return undefined;
  };
}

/** The same rule for several fields. */
export const each = (keys: string, rule: Check): Record<string, Check> =>
  Object.fromEntries(keys.split(" ").map((key) => [key, rule]));

export const boolean = oneOf(true, false);
export const string = where((value) => typeof value === "string");
export const count = integer(0);
export const finite = where(Number.isFinite);
export const length = number(0, MAX_COORDINATE);
export const coordinate = number(-2 * MAX_COORDINATE, 2 * MAX_COORDINATE);
export const point = record(each("x y", coordinate));
export const outcome = oneOf(
  ...["arrived", "partial", "unreachable", "stuck", "superseded", "cancelled", "rejected", "failed"],
);
