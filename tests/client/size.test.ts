import { expect, test } from "vitest";
import { bundleHelper } from "../support/helper-size.js";

test("the helper is under 16 kB gzipped, and brings in no package", async () => {
  const { gzippedBytes, files } = await bundleHelper();
  expect(files).toContainEqual(expect.stringContaining("nav-client"));
  expect(files.filter((file) => file.includes("node_modules"))).toEqual([]);
  expect(gzippedBytes).toBeLessThan(16_000);
});
