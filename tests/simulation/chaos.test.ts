import { expect, test } from "vitest";
import { TICKS_PER_SECOND } from "../support/watched-world.js";
import { Chaos } from "./chaos.js";

const seeds = Array.from({ length: Number(process.env.GRIDMARCH_SEEDS ?? 40) }, (_, index) => index + 1);

test.each(seeds)("every order gets exactly one outcome under random input, seed %i", (seed) => {
  const chaos = new Chaos(seed);
  const { watched, owed, started, pool } = chaos;
  for (let tick = 0; tick < 400; tick++) chaos.tick(true);
  pool.refusal = undefined;
  for (let tick = 0; tick < 300 * TICKS_PER_SECOND && watched.outcomes.length < owed.length; tick++) {
    chaos.stopEndlessOrders();
    chaos.tick(false);
  }
  chaos.stopEndlessOrders();
  const endedAt = watched.world.tick;
  for (let tick = 0; tick < 4 * TICKS_PER_SECOND; tick++) chaos.tick(false);

  expect(watched.outcomes.map(({ order, unit }) => `${order}:${unit}`).sort()).toEqual(owed.sort());
  expect(new Set(started).size).toBe(started.length);
  expect(pool.waiting).toEqual([]);
  expect(watched.lastMovedAt - endedAt).toBeLessThanOrEqual(3 * TICKS_PER_SECOND);
  expect(watched.worstOverlap()).toBeLessThanOrEqual(0.1);
});

test("the same input gives the same hash on every tick, and other input another", () => {
  const hashes = (seed: number) => {
    const chaos = new Chaos(seed);
    return Array.from({ length: 200 }, () => {
      chaos.tick(true);
      return chaos.watched.world.hash();
    });
  };
  const first = hashes(7);
  expect(hashes(7)).toEqual(first);
  expect(new Set([...first, ...hashes(8)]).size).toBe(400);
});
