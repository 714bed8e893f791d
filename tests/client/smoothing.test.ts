import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Grid, World } from "../../server/index.js";
import { scriptedClient } from "./scripted-room.js";

const TICK_MS = 50;
const FRAME_MS = 10;
const TOLERANCE = 0.1;

beforeEach(() => vi.useFakeTimers({ toFake: ["performance"] }));
afterEach(() => vi.useRealTimers());

/** How far along a straight walk the server has a unit, tick by tick. */
function walk(length, speed = 5) {
  const world = new World(new Grid(64, 1));
  const id = world.spawn({ x: 0.5, y: 0.5, speed });
  world.move([id], { x: 0.5 + length, y: 0.5 });
  const positions = [0];
  for (let hasEnded = false; !hasEnded; positions.push(world.unit(id).x - 0.5))
    hasEnded = world.step().length > 0;
  return positions;
}

/** Sends `positions` as sparsely as the tolerance allows, and returns the unit as drawn in each frame. */
async function drawn(positions, { arrivalMs = (tick) => tick * TICK_MS, ticksPerPatch = 1 } = {}) {
  const { room, nav } = await scriptedClient({ 1: { x: positions[0] } });
  const at = (tick) => positions[Math.min(tick, positions.length - 1)];
  let sent = { x: positions[0], vx: 0, tick: 0 };
  const frames = [];
  for (let nowMs = 0, tick = 1; tick < positions.length + 40; nowMs += FRAME_MS) {
    for (; arrivalMs(tick) <= nowMs; tick++) {
      const vx = at(tick) - at(tick - 1);
      const isOff = Math.abs(sent.x + sent.vx * (tick - sent.tick) - at(tick)) > TOLERANCE;
      const isLast = tick >= positions.length - 1;
      if (isLast ? sent.x !== at(tick) || sent.vx !== 0 : isOff)
        sent = { x: at(tick), vx: isLast ? 0 : vx, tick };
      if (tick % ticksPerPatch === 0) room.patch(tick, { 1: sent });
    }
    nav.update();
    const { x, speed } = nav.units.get(1);
    frames.push({ x, speed, step: x - (frames.at(-1)?.x ?? x) });
    vi.advanceTimersByTime(FRAME_MS);
  }
  return frames;
}

const steps = (frames) => frames.map((frame) => frame.step);
function cruising(frames, from = 8, to = 18) {
  const between = frames.filter(({ x }) => x > from && x < to);
  expect(between.length).toBeGreaterThan(100);
  return between;
}

test("a unit glides between patches, and comes to rest exactly where the server has it", async () => {
  const frames = await drawn(walk(20));
  for (const { step, speed } of cruising(frames)) {
    expect(step).toBeCloseTo(0.05, 3);
    expect(speed).toBeCloseTo(5);
  }
  expect(frames.at(-1)).toEqual({ x: 20, speed: 0, step: 0 });
});

test("a unit that brakes backs up by less than a tenth of the sync tolerance", async () => {
  const lengths = fc.double({ min: 1, max: 6, noNaN: true });
  const property = fc.asyncProperty(lengths, fc.constantFrom(2, 3.5, 5, 10), async (length, speed) => {
    const backwards = steps(await drawn(walk(length, speed))).filter((step) => step < 0);
    expect(-backwards.reduce((sum, step) => sum + step, 0)).toBeLessThan(TOLERANCE / 10);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each([
  [
    "catches up in a burst",
    (tick, from) => Math.max(tick * TICK_MS, tick >= from ? from * TICK_MS + 200 : 0),
  ],
  ["stays late", (tick, from) => tick * TICK_MS + (tick >= from ? 200 : 0)],
])(
  "if the server stalls for 200 ms and %s, the unit neither runs backwards nor leaps",
  async (_, arrivalMs) => {
    for (const length of [3, 3.06, 3.12, 3.18]) {
      const positions = walk(length);
      for (let from = 1; from < positions.length + 2; from++) {
        const frames = await drawn(positions, { arrivalMs: (tick) => arrivalMs(tick, from) });
        expect(Math.min(...steps(frames)), `${length} cells, stalled at tick ${from}`).toBeGreaterThanOrEqual(
          -1e-9,
        );
        expect(Math.max(...steps(frames))).toBeLessThan(0.1);
        expect(frames.at(-1).x).toBeCloseTo(length, 4);
      }
    }
  },
);

test("patches that come unevenly hardly change the pace", async () => {
  const frames = await drawn(walk(20), { arrivalMs: (tick) => tick * TICK_MS + ((tick * 17) % 40) });
  for (const step of steps(cruising(frames))) expect(Math.abs(step / 0.05 - 1)).toBeLessThan(0.1);
});

test("a room that patches every fourth tick is drawn without halts", async () => {
  const frames = await drawn(walk(60), { ticksPerPatch: 4 });
  expect(Math.min(...steps(cruising(frames, 30, 55)))).toBeGreaterThan(0.04);
});

test("a unit waits where it was last known to be when patches stop", async () => {
  const { room, nav } = await scriptedClient({ 1: { vx: 0.25 } });
  room.patch(4);
  nav.update(performance.now() + 60_000);
  expect(nav.units.get(1).x).toBe(1);
});

test("a teleport is a jump, not a flight across the map", async () => {
  const { room, nav } = await scriptedClient({ 1: { x: 1 } });
  const seen = new Set();
  for (let tick = 1; tick < 12; tick++) {
    room.patch(tick, tick === 5 ? { 1: { x: 50 } } : {});
    for (let frame = 0; frame < 5; frame++) {
      vi.advanceTimersByTime(FRAME_MS);
      nav.update();
      seen.add(nav.units.get(1).x);
    }
  }
  expect([...seen]).toEqual([1, 50]);
});

test("a heading turns the short way round, and stays when the unit stops", async () => {
  const { room, nav } = await scriptedClient({ 1: { vx: -0.2, vy: 0.02 } });
  const changes = { 5: { 1: { x: -1, y: 0.1, vx: -0.2, vy: -0.02 } }, 15: { 1: { x: -3, y: -0.1 } } };
  for (let tick = 1; tick < 40; tick++) {
    room.patch(tick, changes[tick]);
    vi.advanceTimersByTime(TICK_MS);
    nav.update();
    expect(Math.abs(nav.units.get(1).heading)).toBeGreaterThan(3);
  }
  expect(nav.units.get(1).heading).toBeCloseTo(Math.atan2(-0.02, -0.2));
});

test("after a long time without frames, a unit is drawn where it is now", async () => {
  const { room, nav } = await scriptedClient({ 1: {} });
  for (let tick = 1; tick <= 400; tick++) {
    vi.advanceTimersByTime(TICK_MS);
    room.patch(tick, { 1: { x: tick / 4, vx: 0.25 } });
  }
  nav.update();
  expect(nav.units.get(1).x).toBeCloseTo(99.5, 1);
});

/** Plays patches by tick, each after its crossings, and gives unit 1 as drawn in each frame. */
async function framesOf(start, changes, crossings = {}) {
  const { room, nav } = await scriptedClient({ 1: start });
  const frames = [];
  for (let tick = 1; tick < 40; tick++) {
    if (crossings[tick]) room.receive("nav:crossings", [{ unit: 1, link: 1, tick, ...crossings[tick] }]);
    room.patch(tick, changes[tick] && { 1: changes[tick] });
    for (let frame = 0; frame < 5; frame++) {
      vi.advanceTimersByTime(FRAME_MS);
      nav.update();
      const { x, heading } = nav.units.get(1);
      frames.push({ x, heading, step: x - (frames.at(-1)?.x ?? x) });
    }
  }
  return frames;
}

test("a link without a duration is a jump, however short", async () => {
  const frames = await framesOf({ x: 1 }, { 5: { x: 2 } }, { 5: { to: { x: 2, y: 0 }, ticks: 0 } });
  expect([...new Set(frames.map(({ x }) => x))]).toEqual([1, 2]);
});

test.each([
  ["keeps the unit at the entrance meanwhile", { 15: { x: 21 } }],
  ["puts it at the exit at once", { 5: { x: 21 } }],
])("a link with a duration is an even glide, if the state %s", async (_, changes) => {
  const frames = await framesOf({ x: 1 }, changes, { 5: { to: { x: 21, y: 0 }, ticks: 10 } });
  const gliding = frames.filter(({ x }) => x > 2 && x < 21);
  expect(gliding.length).toBeGreaterThan(40);
  for (const { step } of gliding) expect(step).toBeCloseTo(0.4, 1);
  expect(frames.at(-1).x).toBe(21);
});

test("a unit faces as the server says at rest and when pushed, and otherwise the way that it goes", async () => {
  const changes = {
    5: { heading: -1 },
    15: { vx: 0.2, heading: -1, sliding: true },
    25: { x: 2, vx: 0.2, heading: -1 },
  };
  const frames = await framesOf({ heading: 2 }, changes);
  const headings = [0, 70, 110, 190].map((frame) => frames[frame].heading);
  expect(headings).toEqual([2, -1, -1, 0].map((heading) => expect.closeTo(heading, 1)));
});

test("units move on after the server has gone back to an earlier tick", async () => {
  const { room, nav } = await scriptedClient({ 1: { x: 1 } });
  room.patch(5000);
  nav.update();
  for (let tick = 10; tick <= 30; tick++) {
    room.patch(tick, { 1: { x: 2, vx: 0.25, tick: 10 } });
    vi.advanceTimersByTime(TICK_MS);
    nav.update();
  }
  expect(nav.units.get(1).x).toBeCloseTo(6.75, 1);
});
