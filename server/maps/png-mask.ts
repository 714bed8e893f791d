import { PNG } from "pngjs";
import { unzip } from "./inflate.js";
import { BLOCKED, Legend, mapFromRows, OPEN } from "./legend.js";
import { checkSize, within } from "./problems.js";
import type { LegendEntry, LoadedMap, MapRequest } from "./types.js";

interface Chunk {
  name: string;
  body: Buffer;
  end: number;
}

const SHADES = { dark: BLOCKED, light: OPEN, transparent: OPEN };
const SIGNATURE_BYTES = 8;
const HEADER_BYTES = 13;
/** A chunk's length, name and checksum. */
const CHUNK_FRAME_BYTES = 12;
const MAX_CHUNKS = 2 ** 18;
const CHANNELS_BY_COLOUR_TYPE = [1, 0, 3, 1, 2, 0, 4];

/** One cell a pixel. A colour in the legend comes first; any other is dark, light or transparent. */
export function readPngMask(bytes: Buffer, request: MapRequest): LoadedMap {
  const { options } = request;
  const chunks = readChunks(bytes);
  checkImageData(chunks);
  // Some editors append data of their own, which the decoder would refuse.
  const image = within("the PNG is damaged", () => PNG.sync.read(bytes.subarray(0, chunks.at(-1)?.end)));
  const legend = new Legend(SHADES, options);
  const [dark, light, transparent] = legend.readRow(Object.keys(SHADES));
  const colours = coloursOf(options.legend ?? {}, legend);
  const meaningAt = (pixel: number): LegendEntry => {
    const { data } = image;
    if (data[pixel + 3] < 128) return transparent;
    const brightness = 299 * data[pixel] + 587 * data[pixel + 1] + 114 * data[pixel + 2];
    return colours.get(data.readUIntBE(pixel, 3)) ?? (brightness < 128_000 ? dark : light);
  };
  const row = new Array<LegendEntry>(image.width);
  const map = mapFromRows(request, image, (y) => {
    for (let x = 0; x < image.width; x++) row[x] = meaningAt(4 * (y * image.width + x));
    return row;
  });
  if (!options.legend && !map.grid.blocked.includes(1)) {
    map.warnings.push("nothing blocks: dark, opaque pixels do, unless a legend says otherwise");
  }
  return map;
}

function coloursOf(given: Record<string, LegendEntry>, legend: Legend): Map<number, LegendEntry | undefined> {
  const colours = Object.keys(given).filter((symbol) => !Object.hasOwn(SHADES, symbol));
  return new Map(
    colours.map((colour) => {
      const digits = /^#?([\da-f]{6})$/i.exec(colour)?.[1];
      if (digits) return [Number.parseInt(digits, 16), legend.find(colour)];
      throw new Error(
        `a PNG's legend takes #rrggbb, dark, light or transparent, not ${JSON.stringify(colour)}`,
      );
    }),
  );
}

/** The decoder trusts the declared size, inflates interlaced data without limit and pads short data. */
function checkImageData(chunks: Chunk[]): void {
  const bodies = (name: string): Buffer[] =>
    chunks.filter((chunk) => chunk.name === name).map(({ body }) => body);
  const [header, ...otherHeaders] = bodies("IHDR");
  if (header?.length !== HEADER_BYTES || otherHeaders.length > 0)
    throw new Error("the PNG's header is damaged");
  const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)];
  within("the header", () => checkSize(width, height));
  const bitsPerPixel = Math.min(16, header[8]) * (CHANNELS_BY_COLOUR_TYPE[header[9]] ?? 0);
  if (bitsPerPixel === 0) throw new Error("the PNG's header is damaged");
  const plainBytes = (Math.ceil((width * bitsPerPixel) / 8) + 1) * height;
  // Interlacing stores up to twice the rows, each with a filter byte and a byte of padding.
  const mostBytes = plainBytes + 4 * (height + 8);
  const { length } = within("the pixels", () => unzip(Buffer.concat(bodies("IDAT")), mostBytes));
  if (length < plainBytes) throw new Error(`the pixels are cut off after ${length} of ${plainBytes} bytes`);
}

function readChunks(bytes: Buffer): Chunk[] {
  const chunks: Chunk[] = [];
  for (let offset = SIGNATURE_BYTES; chunks.at(-1)?.name !== "IEND"; ) {
    const end = offset + CHUNK_FRAME_BYTES + (offset + 4 <= bytes.length ? bytes.readUInt32BE(offset) : 0);
    if (end > bytes.length) throw new Error(`byte ${bytes.length}: the PNG is cut off`);
    const name = bytes.toString("latin1", offset + 4, offset + 8);
    if (!/^[a-z]{4}$/i.test(name)) throw new Error(`byte ${offset}: the PNG is damaged`);
    if (chunks.length === MAX_CHUNKS) throw new Error(`the PNG is past the limit of ${MAX_CHUNKS} chunks`);
    chunks.push({ name, body: bytes.subarray(offset + 8, end - 4), end });
    offset = end;
  }
  return chunks;
}
