// Each bottleneck here is made on purpose, and so much larger than a busy machine's own delays that the
// finding does not depend on those. The rooms share this process, so the tests run one after another.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { PathPool } from "../../server/index.js";
import { textReport } from "../../server/loadtest/report/text-report.js";
import { startRelay } from "../support/relay.js";
import { hostRoom, serveRoom, testRoom } from "./host-rooms.js";

const DELAY_MS = 2400;
/** One order for each unit, so that none is superseded while it waits. */
const THREE_ORDERS = ["--rate", "1.5"];

const folder = mkdtempSync(join(tmpdir(), "gridmarch-"));
const pool = new PathPool({ workers: 1 });
afterAll(async () => {
  rmSync(folder, { recursive: true });
  await pool.close();
});

/** Holds each search back before a worker gets it. */
const slowPool = {
  openSession() {
    const session = pool.openSession();
    return {
      submit: (job) => void setTimeout(() => session.submit(job), DELAY_MS),
      cancel() {},
      close: () => session.close(),
    };
  },
};

const freeze = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** Calls `trouble` just before the first order is handled. */
function troubledRoom(options, trouble) {
  let isFirst = true;
  const canOrder = () => {
    if (isFirst) trouble();
    isFirst = false;
    return true;
  };
  return hostRoom({ pool, canOrder, ...options });
}

function expectFinding({ status, report }, limitedBy, firstLine) {
  expect(report.finding).toMatchObject({ keptUp: false, limitedBy });
  expect(textReport(report).split("\n")[0]).toMatch(firstLine);
  expect([status, report.passed]).toEqual([0, true]);
}

describe.concurrent("while the main thread is free", () => {
  test.for([true, false])("slow searches are found, with stats: %s", async (stats) => {
    const run = await testRoom(`slow-search-${stats}`, hostRoom({ pool: slowPool, stats }), THREE_ORDERS);
    expectFinding(run, "search", /^The server did not keep up: latency p99 was [\d,]+ ms. Limited by search/);
  });

  test("a slow network is found", async ({ onTestFinished }) => {
    const room = troubledRoom({ stats: true }, () => relay.delay(DELAY_MS / 2));
    const relay = await startRelay(serveRoom("far", room));
    onTestFinished(() => relay.close());
    const run = await testRoom("far", room, [...THREE_ORDERS, "--url", relay.url]);
    expectFinding(run, "network", /^The server did not keep up: .* Limited by the network: a ping took/);
  });

  test("a generator that cannot keep its schedule is found", async () => {
    const script = join(folder, "heavy.mjs");
    writeFileSync(
      script,
      `let isFirst = true;
      export default (room) => room.onMessage("nav:started", () => {
        if (isFirst) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${2 * DELAY_MS});
        isFirst = false;
      });`,
    );
    const flags = ["--rate", "0.5", "--duration", "6", "--bot", script];
    const run = await testRoom("waiting", hostRoom({ pool, stats: true }), flags);
    expectFinding(run, "generator", /^The test did not keep up: .* Limited by the generator/);
  });
});

test.for([true, false])(
  "a main thread that stalls outside the tick is found, with stats: %s",
  async (stats) => {
    const room = troubledRoom({ stats }, () => freeze(DELAY_MS));
    const run = await testRoom(`stalling-${stats}`, room, THREE_ORDERS);
    expectFinding(run, "main thread", /^The server did not keep up: .* Limited by its main thread/);
  },
);
