// A parser builds all of a text before anything can look at it, in up to a hundred times its size. So a text is
// first measured, and refused as soon as it is unlike any map, or would not fit in memory.
import { getHeapStatistics } from "node:v8";
import { scanJson } from "../../shared/scan-json.js";
import { MAX_GRID_SIDE } from "../../shared/space.js";
import { UNKNOWN_FORMAT } from "./problems.js";

/** One kind of part: the fewest characters that an editor spends on one, and the bytes that reading it takes. */
interface Part {
  characters: number;
  bytes: number;
  /** For a kind that no map has many of: its name. */
  rare?: string;
}

const VALUE: Part = { characters: 0, bytes: 8 };
const ATTRIBUTE: Part = { characters: 0, bytes: 60 };
const CONTAINER: Part = { characters: 8, bytes: 40 };
const ELEMENT: Part = { characters: 12, bytes: 130 };
const RECORD: Part = { characters: 10, bytes: 280 };
const POINT: Part = { characters: 10, bytes: 380 };
const OBJECT: Part = { characters: 24, bytes: 1750 };
const rare = (name: string): Part => ({ characters: 0, bytes: OBJECT.bytes, rare: name });
const [LAYER, TILESET] = [rare("layers"), rare("tilesets")];
const UNKNOWN_ELEMENT = rare("elements that Tiled does not write");

const named = (part: Part, names: string): [string, Part][] => names.split(" ").map((name) => [name, part]);
/** By the key of their list. */
const JSON_ITEMS = new Map([
  ...named(OBJECT, "objects entityInstances layerInstances levels"),
  ...named(POINT, "polygon polyline"),
  ...named(RECORD, "maps chunks tiles properties gridTiles autoLayerTiles fieldInstances"),
  ...named(LAYER, "layers"),
  ...named(TILESET, "tilesets"),
  ...named(rare("patterns"), "patterns"),
  ...named(rare("worlds"), "worlds"),
]);
const XML_ELEMENTS = new Map([
  ...named({ ...OBJECT, bytes: 1950 }, "object"),
  ...named(LAYER, "layer group imagelayer"),
  ...named(TILESET, "tileset"),
  ...named(ELEMENT, "objectgroup chunk tile image animation frame wangtile properties property item data"),
  ...named(ELEMENT, "point ellipse capsule polygon polyline text objecttype"),
]);
/** Every Tiled or LDtk file has one of these at its root. */
const ROOT_KEYS = new Set("type layers tilewidth maps patterns propertyTypes defs layerInstances".split(" "));

const MAX_RARE_PARTS = 2 ** 16;
const MAX_DEPTH = 1000;
/** So many characters may be terser than an editor's, or no map at all, and still be parsed. */
const HARMLESS_LENGTH = 2 ** 21;
/** The XML parser joins a tag or a text together from single characters. */
const BYTES_PER_XML_CHARACTER = 40;
const HEAP_LIMIT = getHeapStatistics().heap_size_limit;
/** The young generation and the program itself take the rest. */
const HEAP_BYTES = Math.max(HEAP_LIMIT - 64 * 2 ** 20, HEAP_LIMIT / 4);

/** Node ends the process when its heap is full. */
export function checkHeap(bytes: number): void {
  if (bytes <= HEAP_BYTES) return;
  const heap = `the ${Math.round(HEAP_BYTES / 2 ** 20)} MiB that Node has to spare`;
  throw new Error(`the file needs more memory than ${heap}; if it is a map, raise --max-old-space-size`);
}

/** The points of a TMX shape lie in one attribute, each with a comma. */
export const checkPointsBulk = (points: string): void =>
  checkHeap(POINT.bytes * (points.split(",").length - 1));

class Tally {
  private characters = 0;
  private readonly counts = new Map<Part, number>();

  constructor(private bytes: number) {}

  /** `at` is how far into the text it lies. */
  add(part: Part, at: number): void {
    if (part.rare) {
      const count = (this.counts.get(part) ?? 0) + 1;
      if (count > MAX_RARE_PARTS)
        throw new Error(`the file is past the limit of ${MAX_RARE_PARTS} ${part.rare}`);
      this.counts.set(part, count);
    }
    this.characters += part.characters;
    if (this.characters > at + HARMLESS_LENGTH)
      throw new Error("the file has too many empty parts to be a map");
    this.take(part.bytes);
  }

  take(bytes: number): void {
    this.bytes += bytes;
    checkHeap(this.bytes);
  }
}

/** How many commas a list or a record may have, and the limit in words. */
const LENGTHS = {
  record: { most: 2 ** 18, limit: `${2 ** 18} fields in a record` },
  list: { most: MAX_GRID_SIDE ** 2, limit: `${MAX_GRID_SIDE ** 2} items in a list` },
  // With room for the reader to tell the size of a matrix that is a little too large.
  matrix: { most: 2 * MAX_GRID_SIDE, limit: `${MAX_GRID_SIDE} cells a side` },
};

export function checkJsonBulk(text: string): void {
  const tally = new Tally(text.length);
  /** The list or record that is being read, and those around it. */
  let open: { kind: keyof typeof LENGTHS; left: number; item?: Part } | undefined;
  const outer: (typeof open)[] = [];
  let [keyStart, keyEnd] = [0, 0];
  let mayBeMap = text.length <= HARMLESS_LENGTH;
  scanJson(text, {
    open(at, isList) {
      if (outer.push(open) > MAX_DEPTH) throw new Error("the data is nested too deeply");
      const kind = !isList ? "record" : !open || open.kind === "matrix" ? "matrix" : "list";
      // A comma counts each later item of a known kind.
      const isCounted = open?.item && open.left < LENGTHS[open.kind].most;
      if (!isCounted) tally.add(open?.item ?? CONTAINER, at);
      const item =
        isList && open?.kind === "record" ? JSON_ITEMS.get(text.slice(keyStart, keyEnd)) : undefined;
      open = { kind, left: LENGTHS[kind].most, item };
      mayBeMap ||= kind === "matrix";
    },
    close() {
      open = outer.pop();
    },
    comma(at) {
      if (open && --open.left === 0)
        throw new Error(`the file is past the limit of ${LENGTHS[open.kind].limit}`);
      tally.add(open?.item ?? VALUE, at);
    },
    string(start, end) {
      [keyStart, keyEnd] = [start, end];
      mayBeMap ||= outer.length === 1 && ROOT_KEYS.has(text.slice(start, end));
    },
  });
  if (!mayBeMap) throw new Error(UNKNOWN_FORMAT);
}

export type Span = [start: number, end: number];

/** The contents of each `rawTag` are not for the parser. Gives where those begin and end. */
export function checkXmlBulk(xml: string, rawTag: string): Span[] {
  const tally = new Tally(xml.length);
  const raw: Span[] = [];
  const marks = /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|<([^\s<>/]*)|=\s?["']|$/gs;
  for (let start = 0, longest = 0; start < xml.length; ) {
    const { 0: mark, 1: name, index: at } = marks.exec(xml) as RegExpExecArray;
    if (mark[0] === "=") {
      tally.add(ATTRIBUTE, at);
      continue;
    }
    tally.take(BYTES_PER_XML_CHARACTER * Math.max(0, at - start - longest));
    longest = Math.max(longest, at - start);
    start = at;
    tally.add(name ? (XML_ELEMENTS.get(name) ?? UNKNOWN_ELEMENT) : CONTAINER, at);
    if (name !== rawTag) continue;
    const contents = xml.indexOf(">", at) + 1;
    if (contents === 0) break;
    if (xml[contents - 2] === "/") continue;
    const end = xml.indexOf(`</${rawTag}`, contents);
    marks.lastIndex = end < 0 ? xml.length : end;
    raw.push([contents, marks.lastIndex]);
    start += marks.lastIndex - contents;
  }
  return raw;
}
