import { deflateSync } from "node:zlib";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { load, problem, walls } from "./support.js";

/** One row of RGBA pixels. */
function image(pixels: number[][], options = {}) {
  const png = new PNG({ width: pixels.length, height: 1 });
  png.data.set(pixels.flat());
  return PNG.sync.write(png, options);
}

const BLACK = [0, 0, 0, 255];
const WHITE = [255, 255, 255, 255];
const BLUE = [0, 0, 255, 255];
const MASK = image([BLACK, WHITE, [0, 0, 0, 0], [100, 100, 100, 255], [200, 200, 200, 255], BLUE]);
const HEADER_END = 33;

/** The mask with other pixel data. Its checksums are wrong, so it can only test what is refused before them. */
function withData(data: Buffer, interlaced: number) {
  const header = Buffer.from(MASK.subarray(0, HEADER_END)).fill(interlaced, 28, 29);
  const start = Buffer.from("....IDAT");
  start.writeUInt32BE(data.length);
  return Buffer.concat([header, start, data, Buffer.alloc(4), MASK.subarray(-12)]);
}

test("dark pixels block; light and transparent ones are open", async () => {
  expect(walls(await load({ "MASK.PNG": MASK }))).toBe("#..#.#");
  expect(walls(await load({ "padded.png": Buffer.concat([MASK, Buffer.alloc(9)]) }))).toBe("#..#.#");
  expect(walls(await load({ "grey.png": image([BLACK, WHITE], { colorType: 0 }) }))).toBe("#.");
});

test("a legend names colours, and can invert the mask", async () => {
  const legend = { dark: {}, light: { blocked: true }, "#0000FF": { penalty: 20, terrain: "water" } };
  const map = await load({ "a.png": MASK }, { legend });
  expect([walls(map), map.grid.penaltyAt(5, 0), map.grid.terrainAt(5, 0)]).toEqual([".#..#.", 20, "water"]);
  expect(await problem({ "a.png": MASK }, { legend: { blue: {} } })).toContain('not "blue"');
});

test("a mask with nothing dark, or nothing else, gets a warning", async () => {
  expect((await load({ "a.png": image([WHITE]) })).warnings[0]).toContain("nothing blocks");
  expect((await load({ "a.png": image([BLACK]) })).warnings).toEqual(["every cell is blocked"]);
});

test("a PNG cut off anywhere is refused", async () => {
  for (let length = 8; length < MASK.length; length++) {
    expect(await problem({ "a.png": MASK.subarray(0, length) })).toBe(
      `a.png: byte ${length}: the PNG is cut off`,
    );
  }
  expect(await problem({ "a.png": withData(deflateSync(Buffer.alloc(9)), 0) })).toContain(
    "cut off after 9 of 25",
  );
});

test("a declared size past the limit is refused", async () => {
  const huge = Buffer.from(MASK);
  huge.writeUInt32BE(60_000, 20);
  expect(await problem({ "a.png": huge })).toContain("the size 6×60000 is past the limit");
});

test.each([0, 1])(
  "pixels that inflate past the declared size are refused (interlace %i)",
  async (interlaced) => {
    const bomb = withData(deflateSync(Buffer.alloc(2 ** 24)), interlaced);
    expect(await problem({ "a.png": bomb })).toContain("a.png: the pixels: the data inflates past the limit");
  },
);
