import { expect, test } from "vitest";
import { playFenced } from "./fenced.js";
import { Liveness } from "./liveness.js";

const SEEDS = Number(process.env.GRIDMARCH_SEEDS ?? 12);

test("no unit crosses a fence the wrong way, or gets into one, and many cross the right way", () => {
  const worlds = Array.from({ length: SEEDS }, (_, seed) => playFenced(seed));
  expect(worlds.flatMap(({ faults }, seed) => faults.map((fault) => `seed ${seed}: ${fault}`))).toEqual([]);
  expect(worlds.reduce((sum, { crossings }) => sum + crossings, 0)).toBeGreaterThan(5 * SEEDS);
});

test.each([1, 2, 3])("among fences too, every move ends in time, seed %i", (seed) => {
  expect(new Liveness(seed, 12).play()).toEqual([]);
});
