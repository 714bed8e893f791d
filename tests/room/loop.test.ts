import { afterEach, expect, test, vi } from "vitest";
import { hostRoom, useServer } from "./harness.js";

useServer();
afterEach(() => vi.useRealTimers());

/** A room with a unit of speed 5 on a long walk, whose loop runs on a faked clock. */
async function walkingRoom(options = {}) {
  const room = await hostRoom({ pool: undefined, ...options });
  const unit = room.world.spawn({ x: 1.5, y: 1.5 });
  room.world.steer(unit, { x: 1, y: 0 });
  vi.useFakeTimers();
  room.clock.now = Date.now;
  room.clock.start();
  // The timer that a room without patches has from its start, on the faked clock.
  room.patchRate = null;
  return { room, nav: room.plugins.nav, world: room.world, walked: () => room.world.unit(unit).x - 1.5 };
}

test.each([
  ["setFixedTimestep", undefined],
  ...[1, 7, 10, 20, 30, 60, 144].map((rate) => ["setFixedTimestep", rate]),
  ...[5, 1000 / 144, 16, 50, 125].map((delayMs) => ["setTimestep", delayMs]),
  ["setSimulationInterval", 20],
])("speed 5 walks at 5 under %s(step, %s)", async (start, pace) => {
  const { room, nav, walked } = await walkingRoom();
  room[start](() => nav.step(), pace);
  vi.advanceTimersByTime(4030);
  expect(walked()).toBeGreaterThanOrEqual(19.25);
  expect(walked()).toBeLessThan(20.01);
});

test("at the world's own rate each call is one tick, and so is a call from outside the loop", async () => {
  const { room, nav, world } = await walkingRoom();
  const ticks = [];
  room.setFixedTimestep(() => nav.step() && ticks.push(world.tick), 20);
  vi.advanceTimersByTime(50_000);
  expect(ticks).toEqual(Array.from({ length: 1000 }, (_, turn) => turn + 1));
  room.setFixedTimestep(() => {}, 60);
  nav.step();
  expect(world.tick).toBe(1001);
});

test("with `tickMs`, one call is one tick at any rate", async () => {
  const { room, nav, world } = await walkingRoom({ tickMs: 50 });
  room.setTimestep(() => nav.step(), 10);
  vi.advanceTimersByTime(1000);
  expect(world.tick).toBe(100);
});

test.each([
  ["every third turn", (nav, turn) => turn % 3 === 1 && nav.step()],
  ["twice in a turn", (nav) => nav.step() && nav.step()],
  ["through the world", (nav) => nav.world.step()],
  ["after an await", async (nav) => (await nav).step()],
])("a loop at 60 Hz keeps time when it steps %s", async (_, step) => {
  const { room, nav, world } = await walkingRoom();
  room.setFixedTimestep(({ tick }) => step(nav, tick), 60);
  await vi.advanceTimersByTimeAsync(3050);
  expect([world.tick, nav.state.tick]).toEqual([60, 60]);
});

test.each([10, 60])("a loop at %i Hz that paused does not make up for it", async (rate) => {
  const { room, nav, world } = await walkingRoom();
  let isPaused = true;
  room.setFixedTimestep(() => isPaused || nav.step(), rate);
  vi.advanceTimersByTime(10_000);
  isPaused = false;
  vi.advanceTimersByTime(1000);
  expect(Math.abs(world.tick - 20)).toBeLessThanOrEqual(1);
});

test.each([1, 60])("at %i Hz, each outcome, start and crossing is reported once", async (rate) => {
  const { room, nav, world } = await walkingRoom();
  const link = world.grid.link({ x: 5, y: 20 }, { x: 30, y: 20 });
  const unit = world.spawn({ x: 5.5, y: 20.5 });
  const order = world.move([unit], { x: 31.5, y: 20.5 });
  const reports = [];
  room.setFixedTimestep(() => reports.push(...nav.step(), ...world.started, ...world.crossed), rate);
  // An answer from the pool needs the event loop.
  await vi.waitUntil(() => reports.length > 2 || !vi.advanceTimersByTime(100), {
    timeout: 30_000,
    interval: 1,
  });
  vi.advanceTimersByTime(3000);
  expect(reports).toHaveLength(3);
  expect(reports).toEqual(
    expect.arrayContaining([
      { unit, order, outcome: "arrived" },
      { unit, order },
      { unit, link },
    ]),
  );
});
