import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { PathPool } from "../../dist/server/index.js";
import { Chaos } from "./chaos.js";

const threads = new PathPool({ workers: 1 });
afterAll(() => threads.close());

const cases = [10, 1000 / 60, 33, 100, 250].flatMap((tickMs, index) =>
  [false, true].map((hasThreads) => ({ tickMs, hasThreads, seed: 100 + 2 * index + Number(hasThreads) })),
);

test.each(cases)(
  "random input at $tickMs ms a tick, worker threads $hasThreads: walls hold, and each order ends once",
  async ({ tickMs, hasThreads, seed }) => {
    const chaos = new Chaos(seed, hasThreads ? { tickMs, pool: threads } : { tickMs });
    const { watched, owed } = chaos;
    const tick = async (withInput) => {
      chaos.tick(withInput);
      if (threads.stats.queueDepth > 0) await sleep(1);
    };
    for (let count = 0; count < 300; count++) await tick(true);
    chaos.pool.refusal = undefined;
    while (watched.outcomes.length < owed.length && watched.world.tick * tickMs < 400_000) {
      chaos.stopEndlessOrders();
      await tick(false);
    }
    expect(watched.outcomes.map(({ order, unit }) => `${order}:${unit}`).sort()).toEqual(owed.sort());
    expect(watched.outcomes.map(({ outcome }) => outcome)).toContain("arrived");
    watched.world.close();
  },
);
