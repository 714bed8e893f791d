import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";

const CASES = 300;
const HEAP_MB = 128;

test("spoiled saves and recordings give a clean error or a working world, in capped memory and time", async () => {
  const script = fileURLToPath(new URL("fuzz.ts", import.meta.url));
  const flags = [`--max-old-space-size=${HEAP_MB}`, "--import", "tsx"];
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, script, "0", String(CASES)]);
  const { opened, refused, faults, peakMegabytes } = JSON.parse(stdout);
  expect(faults).toEqual([]);
  expect(Math.min(opened, refused)).toBeGreaterThan(CASES / 4);
  // Typed arrays lie outside the heap.
  expect(peakMegabytes).toBeLessThan(4 * HEAP_MB);
});
