// Checks a JSON document against a schema, and says where it fails in the author's own terms.
import { z } from "zod";
import { quote } from "../problems.js";

const MAX_MAGNITUDE = 1e9;
/** Zod would otherwise describe each of a million bad items. Its types leave this option out. */
export const FIRST_PROBLEM_ONLY: object = { abortEarly: true };

/** XML attributes are all text. */
function numeric(expected: string, accepts: (value: number) => boolean) {
  const toNumber = (value: unknown): unknown =>
    typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return z
    .custom((value) => typeof toNumber(value) === "number" && accepts(Number(value)), {
      error: `expected ${expected}`,
    })
    .transform(Number);
}

export const real = numeric("a number within ±1e9", (value) => Math.abs(value) <= MAX_MAGNITUDE);
export const whole = numeric(
  "a whole number",
  (value) => Number.isInteger(value) && Math.abs(value) <= MAX_MAGNITUDE,
);
export const natural = numeric("a whole number from 0 up", (value) => Number.isInteger(value) && value >= 0);
export const positive = numeric("a number above 0", (value) => value > 0 && value <= MAX_MAGNITUDE);

export function parseAs<Schema extends z.ZodType>(schema: Schema, document: unknown): z.output<Schema> {
  const result = schema.safeParse(document, FIRST_PROBLEM_ONLY);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  const places: string[] = [];
  let value = document;
  for (const key of path) {
    value = Object(value)[key];
    places.push(typeof key === "number" ? nameItem(places.pop() ?? "", key, value) : String(key));
  }
  const expected = message.replace(/^Invalid input: |, received.*/g, "");
  throw new Error(
    [...places, value === undefined ? "missing" : `${expected}, not ${quote(value)}`].join(": "),
  );
}

/** An item of a list is known to its author by name or id, as in `layer "Walls"`, and not by its index. */
function nameItem(list: string, index: number, item: unknown): string {
  const { identifier, __identifier, name = identifier ?? __identifier, id } = Object(item);
  const noun = list.replace(/ies$/, "y").replace(/(Instance)?s$/, "");
  if (name) return `${noun} ${quote(name)}`;
  return `${noun} ${Number.isInteger(Number(id)) ? id : index + 1}`;
}
