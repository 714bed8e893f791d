import type { Size } from "../grid/rect.js";
import { filledLines, type Line } from "./files.js";
import { BLOCKED, Legend, mapFromRows, OPEN } from "./legend.js";
import { checkSize, counted, quote, within } from "./problems.js";
import type { LoadedMap, MapRequest } from "./types.js";

const SYMBOLS = {
  ".": OPEN,
  G: OPEN,
  S: { terrain: "swamp" },
  "@": BLOCKED,
  O: BLOCKED,
  T: { blocked: true, terrain: "forest" },
  W: { blocked: true, terrain: "water" },
};

const FIRST_FIELD = /^\s*(type\s+octile|(height|width)\s+\d+)\s*$/i;
const HEADER_SEARCH_LENGTH = 4096;

export function isMovingAi(text: string): boolean {
  const start = text.slice(0, HEADER_SEARCH_LENGTH);
  return (
    /^[ \t]*type\s+octile\s*$/im.test(start) || /^[ \t]*(height|width)\s+\d+\s+(height|width)\s/im.test(start)
  );
}

export function readMovingAi(text: string, request: MapRequest): LoadedMap {
  const lines = filledLines(text);
  const { width, height } = readHeader(lines);
  const rows: Line[] = [];
  for (const line of lines) {
    if (rows.length === height)
      throw new Error(`line ${line.number}: more rows than the declared height, ${height}`);
    const row = line.text.trim();
    if (row.length !== width) {
      throw new Error(
        `line ${line.number}: the row has ${counted(row.length, "cell")}, but the declared width is ${width}`,
      );
    }
    rows.push({ number: line.number, text: row });
  }
  if (rows.length < height) {
    const place = rows.length > 0 ? `after line ${rows[rows.length - 1].number}` : "after the header";
    throw new Error(`the file is cut off ${place}: it has ${rows.length} of its ${height} rows`);
  }
  const legend = new Legend(SYMBOLS, request.options);
  return mapFromRows(request, { width, height }, (y) =>
    within(`line ${rows[y].number}`, () => legend.readRow(rows[y].text.split(""))),
  );
}

/** Reads up to the `map` line. Whatever stands above the first field is a title. */
function readHeader(lines: Iterator<Line, void>): Size {
  const size: Partial<Size> = {};
  let hasBegun = false;
  for (let next = lines.next(), left = HEADER_SEARCH_LENGTH; !next.done && left-- > 0; next = lines.next()) {
    const { number, text } = next.value;
    const [key, value = ""] = text.trim().toLowerCase().split(/\s+/, 2);
    hasBegun ||= FIRST_FIELD.test(text);
    if (!hasBegun) continue;
    const { width, height } = size;
    if (key === "width" || key === "height") {
      if (!/^\d+$/.test(value))
        throw new Error(`line ${number}: the ${key} must be a whole number, not ${quote(value)}`);
      size[key] = Number(value);
    } else if (width !== undefined && height !== undefined && key === "map") {
      within("the header", () => checkSize(width, height));
      return { width, height };
    } else if ((width ?? height) !== undefined && key !== "type") {
      const wanted = height === undefined ? "height" : width === undefined ? "width" : "map";
      throw new Error(`line ${number}: expected the header's "${wanted}" line, not ${quote(text)}`);
    }
  }
  throw new Error('the header is incomplete: it needs a "height", a "width" and a "map" line');
}
