import { expect, test } from "vitest";
import { Liveness } from "./liveness.js";

const seeds = Array.from({ length: Number(process.env.GRIDMARCH_SEEDS ?? 8) }, (_, index) => index + 1);

test.each(seeds)("every move ends in time, and none is stuck with a free way, seed %i", (seed) => {
  expect(new Liveness(seed).play()).toEqual([]);
});
