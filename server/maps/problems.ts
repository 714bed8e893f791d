import { MAX_GRID_SIDE } from "../../shared/space.js";

const MAX_QUOTED_LENGTH = 60;
const MAX_LISTED_NAMES = 30;

/** Text from a user's file, made short and safe to print on one line. */
export function quote(value: unknown): string {
  const text = typeof value === "object" ? JSON.stringify(value) : String(value);
  const shown = text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
  return JSON.stringify(shown).replace(/\p{C}/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
}

/** A long path is cut at its start, since its end names the file. */
export const quotePath = (path: string): string =>
  quote(path.length > MAX_QUOTED_LENGTH ? `…${path.slice(1 - MAX_QUOTED_LENGTH)}` : path);

export function listNames(names: Iterable<string>, show: (name: string) => string = quote): string {
  const distinct = [...new Set(names)];
  const listed = distinct.slice(0, MAX_LISTED_NAMES).map(show).join(", ") || "none";
  return distinct.length > MAX_LISTED_NAMES
    ? `${listed} and ${distinct.length - MAX_LISTED_NAMES} more`
    : listed;
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** The same problem, saying where it arose. Nested places read from the file inwards. */
function placed(place: string, cause: unknown): Error {
  const message = (cause as Error).message
    .replace("Maximum call stack size exceeded", "the data is nested too deeply")
    .replace(/\p{Cc}+/gu, " ");
  return new Error(`${place}: ${message}`, { cause });
}

export function within<Result>(place: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw placed(place, error);
  }
}

export async function withinAsync<Result>(place: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw placed(place, error);
  }
}

/** Called with a declared size before anything of that size is allocated. */
export function checkSize(width: number, height: number): void {
  if (width > MAX_GRID_SIDE || height > MAX_GRID_SIDE) {
    throw new Error(`the size ${width}×${height} is past the limit of ${MAX_GRID_SIDE} cells a side`);
  }
  if (!(width >= 1 && height >= 1)) throw new Error(`the size ${width}×${height} holds no cells`);
}

export const UNKNOWN_FORMAT =
  "unknown format: expected a Tiled map (TMX or JSON) or world, an LDtk project, a Moving AI map, a PNG mask, " +
  "a CSV or JSON matrix of 0 and 1, or UTF-8 text of . and # (other symbols need a legend)";
