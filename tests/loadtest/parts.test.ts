import { deflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { Findings, isInWall, RoomAudit } from "../../server/loadtest/clients/audit.js";
import { MapCopy, openCellPicker } from "../../server/loadtest/clients/map-copy.js";
import { OrderBook, Tally } from "../../server/loadtest/clients/orders.js";
import { Phase } from "../../server/loadtest/measure/phase.js";
import { pace } from "../../server/loadtest/pace.js";
import { diagnose } from "../../server/loadtest/report/bottleneck.js";
import { memoryGrowthPercent } from "../../server/loadtest/report/verdict.js";
import { findHighestRate } from "../../server/loadtest/scenarios/ramp.js";
import { seededRandom } from "../../shared/random.js";
import { draw } from "../support/draw.js";

const NEVER = new AbortController().signal;

test.each([
  ["touching a wall", 0.6, 1.5, 0.4, false],
  ["overlapping within the tolerance", 0.69, 1.5, 0.4, false],
  ["overlapping beyond it", 0.72, 1.5, 0.4, true],
  ["beside a corner that its box overlaps", 0.75, 0.75, 0.4, false],
  ["over the map's edge", 0.2, 0.5, 0.4, true],
  ["tiny, just inside a wall", 1.04, 1.5, 0.05, false],
  ["tiny, deep inside it", 1.5, 1.5, 0.05, true],
  ["nowhere", Number.NaN, 0.5, 0.4, true],
])("judges a unit that is %s", (_, x, y, radius, expected) => {
  expect(isInWall(draw(".../.#./...").grid, { x, y }, radius, 0.1)).toBe(expected);
});

describe("the audit", () => {
  /** Each auditor sees one unit at its own x on an open row. `show` gives them all a tick. */
  function audited(...xs) {
    const log = { walls: new Findings(), disagreements: new Findings(), checked: 0 };
    const auditors = xs.map((x) => {
      const map = new MapCopy();
      map.replace({ width: 4, height: 1, version: 0, patches: [] }, 0);
      return {
        map,
        nav: { tick: 0, units: new Map([["7", { x, y: 0.5, vx: 0, vy: 0, tick: 0, radius: 0.4 }]]) },
      };
    });
    const audit = new RoomAudit(auditors, 0.1, log);
    const show = (tick) => {
      for (const [index, { nav }] of auditors.entries()) {
        nav.tick = tick;
        audit.inspect(index);
      }
    };
    const wall = { x: 0, y: 0, width: 1, height: 1, cells: deflateSync(Uint8Array.of(1, 0, 0)) };
    return { log, audit, auditors, show, wall };
  }

  test("finds one unit in two places", () => {
    const { log, show } = audited(0.5, 0.5, 0.55);
    show(20);
    expect(log.disagreements).toMatchObject({ count: 2, first: "unit 7 is in two places on tick 20" });
  });

  test("excuses a flyer over a wall, and a unit in its own team's gate", () => {
    const faults = (traits) => {
      const { log, audit, auditors, show, wall } = audited(0.5);
      const gate = { id: 1, x: 0, y: 0, width: 1, height: 1, gate: true, team: "red" };
      auditors[0].map.update({ version: 1, patches: [wall], structures: { added: [gate], removed: [] } }, 0);
      Object.assign(auditors[0].nav.units.get("7"), traits);
      show(20);
      audit.finish();
      return log.walls.count;
    };
    expect([{ flies: true }, { team: "red" }, { team: "blue" }, {}].map(faults)).toEqual([0, 0, 1, 1]);
  });

  test.each([
    ["red", 1],
    ["blue", 0],
  ])("under fog, a unit that red sees and %s does not makes %i disagreements", (team, count) => {
    const { log, auditors, show } = audited(0.5, 0.5);
    auditors[0].rules = { fog: {}, team: "red" };
    auditors[1].rules = { fog: {}, team };
    auditors[1].nav.units.clear();
    show(20);
    expect(log.disagreements.count).toBe(count);
  });

  test("finds maps that differ", () => {
    const { log, audit, auditors, wall } = audited(2.5, 2.5);
    auditors[1].map.update({ version: 0, patches: [wall] }, 0);
    audit.finish();
    expect(log.disagreements.first).toMatch("walls differ");
  });

  test("excuses a unit under a new wall for three ticks, and no longer", () => {
    const { log, audit, auditors, show, wall } = audited(0.5);
    auditors[0].map.update({ version: 1, patches: [wall] }, 10);
    for (let tick = 11; tick <= 14; tick++) show(tick);
    audit.finish();
    expect(log.walls).toMatchObject({ count: 1, first: expect.stringContaining("on tick 14") });
  });
});

test("a group's order is answered once, by its last unit, and timed from when it was due", () => {
  const tally = new Tally();
  const book = new OrderBook({ searched() {}, refused() {} });
  book.add(1, [10, 11], 1000, [tally]);
  book.answer([{ unit: 10, order: 1 }], 1020);
  book.answer([{ unit: 10, order: 1, outcome: "arrived" }], 1030);
  expect(tally.counts).toMatchObject({ answered: 0, lost: 1 });
  book.answer([{ unit: 11, order: 1 }], 1080);
  book.answer([{ unit: 11, order: 1, outcome: "superseded" }], 1090);
  expect(tally.counts).toMatchObject({ answered: 1, superseded: 0, lost: 0 });
  expect(tally.latency.percentiles().max).toBeCloseTo(80, 0);
});

test("events keep their due times when the generator is late, and those it has no time for are counted", async () => {
  const startAt = performance.now() - 500;
  const due = [];
  const late = await pace({ startAt, endAt: startAt + 400, count: 4, gapMs: 100 }, NEVER, (at) =>
    due.push(at),
  );
  expect([late, due.map((at) => Math.round(at - startAt))]).toEqual([0, [0, 100, 200, 300]]);
  expect(
    await pace({ startAt: startAt - 9000, endAt: startAt - 8000, count: 4, gapMs: 1 }, NEVER, () => {}),
  ).toBe(4);
});

test.each([
  [0.1, "search"],
  [0.6, "cores"],
])("slow searches on a machine that lacks %f cores are put down to %s", (missing, limitedBy) => {
  const phase = new Phase("step", 100);
  phase.orders.countSent();
  phase.orders.countAnswer(2000);
  phase.missingCores.push(missing);
  expect(diagnose(phase, 1)).toMatchObject({ limitedBy });
});

test("goals come from every open cell and no other", () => {
  const pick = openCellPicker(draw(".#/#.").grid, seededRandom(1));
  const goals = new Set(Array.from({ length: 50 }, pick).map(({ x, y }) => `${x},${y}`));
  expect([...goals].sort()).toEqual(["0.5,0.5", "1.5,1.5"]);
});

test.each([
  ["latency", { latencyMs: 400 }, "latency p99 passed 150 ms"],
  ["refusals", { setback: "rejected" }, "refused"],
  ["superseded orders", { setback: "superseded" }, "more --units"],
  ["its own lag", { latencyMs: 400, lagMs: 300 }, "generator"],
])("a ramp closes in on the rate at which it meets %s", async (_, strain, limitedBy) => {
  const tryRate = async (rate) => {
    const { latencyMs = 50, lagMs = 1, setback } = rate > 3000 ? strain : {};
    const phase = new Phase("step", rate);
    phase.orders.countSent();
    phase.orders.countAnswer(latencyMs, setback);
    phase.lag.add(lagMs);
    return phase;
  };
  for (const firstRate of [100, 50_000]) {
    const result = await findHighestRate(firstRate, 150, tryRate, NEVER);
    expect(result.highestRate).toBeGreaterThan(2700);
    expect(result.highestRate).toBeLessThanOrEqual(3000);
    expect(result.limitedBy).toMatch(limitedBy);
  }
});

/** A server that takes 80 orders a second, and a burst of `allowance` more. */
function cappedServer(allowance) {
  let spent = 0;
  return async (rate, purpose) => {
    const phase = new Phase(purpose, rate);
    if (purpose === "confirmation") spent = Math.max(0, spent - 40);
    for (let order = 0; order < rate * (purpose === "step" ? 1 : 3); order++) {
      spent = Math.max(0, spent - 80 / rate);
      const isTaken = spent + 1 <= allowance;
      if (isTaken) spent++;
      phase.orders.countSent();
      phase.orders.countAnswer(50, isTaken ? undefined : "rejected");
    }
    return phase;
  };
}

test.each([32, 232, 1032, 10_000])("a ramp is not fooled by a burst allowance of %i", async (allowance) => {
  for (const firstRate of [10, 200, 5000]) {
    const { highestRate, confirmed } = await findHighestRate(firstRate, 150, cappedServer(allowance), NEVER);
    expect(highestRate).toBeGreaterThanOrEqual(72);
    expect(highestRate).toBeLessThanOrEqual(80);
    expect(confirmed).toBe(true);
  }
});

test("a ramp steps down from a rate whose queue grows too slowly for a short step to notice", async () => {
  const tryRate = async (rate, purpose) => {
    const phase = new Phase(purpose, rate);
    phase.orders.countSent();
    phase.orders.countAnswer(50 + Math.max(0, rate - 1000) * (purpose === "step" ? 0.3 : 3), undefined);
    return phase;
  };
  const { highestRate } = await findHighestRate(200, 150, tryRate, NEVER);
  expect(highestRate).toBeGreaterThan(850);
  expect(highestRate).toBeLessThanOrEqual(1034);
});

test("memory growth ignores warm-up and spikes, but not a steady leak", () => {
  const growth = (bytesAt) =>
    memoryGrowthPercent(Array.from({ length: 100 }, (_, second) => ({ memoryBytes: bytesAt(second) })));
  expect(growth((second) => (second % 10 === 9 ? 900 : Math.min(200, 10 * second)))).toBe(0);
  expect(growth((second) => 163 + second)).toBe(25);
  expect(memoryGrowthPercent([{ memoryBytes: 1 }])).toBeNull();
});
