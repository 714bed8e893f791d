// Grids with no header: rows of characters, rows of separated values, and JSON matrices.
import Papa from "papaparse";
import { MAX_GRID_SIDE } from "../../shared/space.js";
import { filledLines, type Line } from "./files.js";
import { BLOCKED, Legend, mapFromRows, OPEN } from "./legend.js";
import { checkSize, counted, quote, UNKNOWN_FORMAT, within } from "./problems.js";
import type { LegendEntry, LoadedMap, MapRequest } from "./types.js";

type Splitter = (line: string) => string[];

const SYMBOLS = { ".": OPEN, "#": BLOCKED, 0: OPEN, 1: BLOCKED, false: OPEN, true: BLOCKED };
/** The comma is last because it may be a decimal mark between the others. */
const SEPARATORS = [";", "\t", "|", ","];
/** Three letters in a row, but not a run of one symbol. */
const WORD = /(\p{L})(?!\1)\p{L}{2}/u;
const DRAWING = /[.#]{2}/;
/** A shorter row such as 0,1,2 is more likely cells that need a legend. */
const MIN_NUMBERED_COLUMNS = 6;
const MAX_TITLE_LINES = 20;
const MAX_LINE_LENGTH = 64 * MAX_GRID_SIDE;

export function readTextGrid(text: string, request: MapRequest): LoadedMap {
  const legend = new Legend(SYMBOLS, request.options);
  const lines = readLines(text, legend);
  const sample = lines.slice(0, MAX_TITLE_LINES + 1).map((line) => line.text);
  if (sample.length === 0) throw new Error("the file has no rows");
  const split = chooseSplitter(sample, legend);
  const [corner, ...heads] = split(sample[0]);
  if (corner === "" && numbersColumns(heads)) {
    throw new Error(`line ${lines[0].number}: the first column numbers the rows; save the grid without it`);
  }
  const firstRow = countTitles(sample.map(split), legend);
  const rows = lines.slice(firstRow);
  const width = split(rows[0].text).length;
  within(`line ${rows[0].number}`, () => checkSize(width, rows.length));
  const map = mapFromRows(request, { width, height: rows.length }, (y) =>
    within(`line ${rows[y].number}`, () => readRow(split(rows[y].text), width, legend)),
  );
  const lastTitle = lines[firstRow - 1];
  if (lastTitle && split(lastTitle.text).length === width) {
    map.warnings.push(`line ${lastTitle.number} is taken as a title, not as a row: ${quote(lastTitle.text)}`);
  }
  return map;
}

/** An array of rows, each an array of values or a string of characters. */
export function readMatrix(rows: unknown[], request: MapRequest): LoadedMap {
  const legend = new Legend(SYMBOLS, request.options);
  const symbolsOf = (row: unknown): string[] => {
    if (typeof row !== "string" && !Array.isArray(row)) {
      throw new Error(`expected an array of cells, as in [[0,1],[0,0]], not ${quote(row)}`);
    }
    if (row.length === 0) throw new Error("the row is empty");
    checkSize(row.length, rows.length);
    return Array.from(row, (cell) => (typeof cell === "object" ? JSON.stringify(cell) : String(cell)));
  };
  if (rows.length === 0) throw new Error("the matrix has no rows");
  const width = within("row 1", () => symbolsOf(rows[0]).length);
  return mapFromRows(request, { width, height: rows.length }, (y) =>
    within(`row ${y + 1}`, () => readRow(symbolsOf(rows[y]), width, legend)),
  );
}

function readRow(symbols: string[], width: number, legend: Legend): LegendEntry[] {
  const row = legend.readRow(symbols);
  if (row.length === width) return row;
  throw new Error(`the row has ${counted(row.length, "cell")}, but the first row has ${width}`);
}

/** Leaves out the rows that hold only separators, which is how a spreadsheet saves a blank one. */
function readLines(text: string, legend: Legend): Line[] {
  const lines: Line[] = [];
  for (const line of filledLines(text, legend.has(" "))) {
    if (line.text.length > MAX_LINE_LENGTH || lines.length > MAX_GRID_SIDE + MAX_TITLE_LINES) {
      throw new Error(`line ${line.number}: the grid is past the limit of ${MAX_GRID_SIDE} cells a side`);
    }
    if (/[^\s,;|"]/.test(line.text) || legend.has(line.text[0])) lines.push(line);
  }
  return lines;
}

/** By the separator that most of the first rows hold; without one, by character. */
function chooseSplitter(sample: string[], legend: Legend): Splitter {
  // Lines with words are titles, unless the cells themselves are words.
  const likelyRows = WORD.test(sample[sample.length - 1])
    ? sample.slice(sample.length >> 1)
    : sample.filter((line) => !WORD.test(line));
  const isUsual = (matches: (row: string) => boolean): boolean =>
    2 * likelyRows.filter((row) => matches(row.trim())).length >= likelyRows.length;
  // In a drawing such as "##  ##", a space is a cell that needs a legend.
  const isDrawing = DRAWING.test(likelyRows[likelyRows.length - 1]);
  const separates = (separator: string): boolean =>
    !isDrawing && !legend.has(separator) && isUsual((row) => row.includes(separator));
  const delimiter = SEPARATORS.find(separates);
  if (delimiter) {
    return (line) => {
      const values = Papa.parse<string[]>(line, { delimiter }).data[0].map((value) => value.trim());
      return values.slice(0, values.findLastIndex(Boolean) + 1);
    };
  }
  // A single column holds no separator, yet its values may be longer than a character.
  const isOneColumn = likelyRows.length > 0 && likelyRows.every((row) => legend.has(row));
  if (isOneColumn) return (line) => [line];
  if (separates(" ")) return (line) => line.trim().split(/\s+/);
  return legend.has(" ") ? (line) => [...line] : (line) => [...line.trim()];
}

/** A row with a wrong symbol in it must not pass for a title, or the map would silently lose it. */
function countTitles(sample: string[][], legend: Legend): number {
  const countKnown = (symbols: string[]): number => symbols.filter((symbol) => legend.find(symbol)).length;
  const clean = sample.find((symbols) => countKnown(symbols) === symbols.length);
  const width = (clean ?? sample[sample.length - 1]).length;
  const isTitle = (symbols: string[]): boolean => {
    const known = countKnown(symbols);
    const text = symbols.join("");
    if (known === symbols.length) return false;
    if (WORD.test(text)) return symbols.length !== width || 2 * known < width;
    if (numbersColumns(symbols)) return true;
    const isDrawn = symbols.length === text.length && DRAWING.test(text) && !text.includes(" ");
    if (isDrawn) return false;
    const hasLetters = /\p{L}/u.test(text) && new Set(symbols).size > 1;
    return symbols.length === width
      ? known === 0 && hasLetters
      : known === 0 || (hasLetters && 2 * known <= symbols.length);
  };
  const titles = sample.findIndex((symbols) => !isTitle(symbols));
  if (titles < 0) throw new Error(UNKNOWN_FORMAT);
  return titles;
}

/** The header that pandas writes, 0,1,2…, or the same counted from 1. */
function numbersColumns(symbols: string[]): boolean {
  const first = symbols[0] === "1" ? 1 : 0;
  return symbols.length >= MIN_NUMBERED_COLUMNS && symbols.every((symbol, x) => symbol === String(first + x));
}
