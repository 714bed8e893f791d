import { expect, test } from "vitest";
import { Liveness } from "./liveness.js";

// The quick tests play the first eight.
const seeds = Array.from({ length: 24 }, (_, index) => index + 9);

test.each(seeds)("every move ends in time, and none is stuck with a free way, seed %i", (seed) => {
  expect(new Liveness(seed).play()).toEqual([]);
});
