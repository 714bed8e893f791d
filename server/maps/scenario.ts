import type { Point } from "../../shared/space.js";
import type { Size } from "../grid/rect.js";
import { decodeText, filledLines, type Line, readBytes } from "./files.js";
import { quote, within, withinAsync } from "./problems.js";

/** One row of a Moving AI scenario file. */
export interface ScenarioQuery {
  line: number;
  bucket: number;
  /** The size of the map that the row was made for. */
  mapSize: Size;
  start: Point;
  goal: Point;
  /** The published length of the shortest path. */
  length: number;
}

const NUMBER_COLUMNS = ["width", "height", "start x", "start y", "goal x", "goal y", "length"];
const COLUMNS = 2 + NUMBER_COLUMNS.length;
const MAX_LINE_LENGTH = 4096;
const MAX_HEADINGS = 1000;
const MAX_QUERIES = 1_000_000;

export function loadScenario(file: string): Promise<ScenarioQuery[]> {
  return withinAsync(file, async () => readScenario(decodeText(await readBytes(file))));
}

/** Published lengths may be rounded to two decimals, and our diagonal is 99/70. */
export function matchesLength(cost: number, published: number): boolean {
  return Math.abs(cost - published) <= 0.006 + published * 0.0001;
}

function readScenario(text: string): ScenarioQuery[] {
  // Counted first, since that is many times quicker than reading them.
  let [headings, rows] = [0, 0];
  for (const line of filledLines(text)) {
    // The version line, and any title or column names, come before the first row.
    if (rows === 0 && headings < MAX_HEADINGS && isHeading(line.text)) headings++;
    else if (++rows > MAX_QUERIES) throw new Error(`the file is past the limit of ${MAX_QUERIES} rows`);
  }
  const queries: ScenarioQuery[] = [];
  for (const line of filledLines(text))
    if (headings-- <= 0) queries.push(within(`line ${line.number}`, () => readQuery(line)));
  if (queries.length > 0) return queries;
  throw new Error('no scenario rows: expected "bucket map width height sx sy gx gy length" on each line');
}

/** A damaged first row must not pass for a heading, so a heading has few numbers among its words. */
function isHeading(text: string): boolean {
  return text.split(/[\s;,"]+/, 100).filter((field) => /^[\d.]+$/.test(field)).length < 4;
}

function readQuery({ number, text }: Line): ScenarioQuery {
  if (text.length > MAX_LINE_LENGTH) throw new Error(`the row is longer than ${MAX_LINE_LENGTH} characters`);
  // A comma separates only where nothing else does, since it may be a decimal mark or part of a name.
  const spaced = text.match(/[^\s;"]+/g) ?? [];
  const fields =
    spaced.length >= COLUMNS && !spaced[0]?.endsWith(",") ? spaced : (text.match(/[^\s;,"]+/g) ?? []);
  if (fields.length < COLUMNS) throw new Error(`the row has ${fields.length} of its ${COLUMNS} columns`);
  // The map's name may hold spaces, so the numbers are counted from the end.
  const [width, height, startX, startY, goalX, goalY, length] = fields
    .slice(-NUMBER_COLUMNS.length)
    .map((field, index) => readNumber(NUMBER_COLUMNS[index], field));
  return {
    line: number,
    bucket: readNumber("bucket", fields[0] ?? ""),
    mapSize: { width, height },
    start: { x: startX, y: startY },
    goal: { x: goalX, y: goalY },
    length,
  };
}

function readNumber(column: string, field: string): number {
  const value = Number(field.replace(",", "."));
  const whole = column !== "length";
  if (value >= 0 && (whole ? Number.isInteger(value) : Number.isFinite(value))) return value;
  throw new Error(`the ${column} must be a ${whole ? "whole " : ""}number from 0 up, not ${quote(field)}`);
}
