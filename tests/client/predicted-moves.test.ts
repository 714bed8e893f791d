import { describe, expect, test } from "vitest";
import { Grid } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { useServer } from "../room/harness.js";
import { draw } from "../support/draw.js";
import { LatePool } from "../support/late-pool.js";
import { distance, FRAME_MS, longestStep, roomsWith, slowGame } from "./driven-game.js";
import { wallGap } from "./wall-gap.js";

const PREDICT = { predict: true };
/** Five frames' walk at the default speed. */
const JUMP = (5 * 5 * FRAME_MS) / 1000;

useServer();

/** Clicks anywhere, walls too, five times a second. Some share of the clicks are keys instead. */
async function expectSmoothClicks({ nav, world, play, spawn }, { fields = {}, keys = 0, seed = 1 } = {}) {
  const { id, unit, frames } = await spawn({ x: 4.5, y: 2.5, ...fields });
  const { grid } = world;
  const random = seededRandom(seed);
  const click = () => nav.move([id], { x: grid.width * random(), y: grid.height * random() }, PREDICT);
  for (let count = 0; count < 40; count++) {
    if (random() < keys) nav.steer(id, { x: 2 * random() - 1, y: 2 * random() - 1 });
    else click();
    await play(200);
  }
  const last = click();
  await play(7000);
  expect(await last).toMatchObject([{ outcome: expect.stringMatching(/arrived|partial/) }]);
  expect(Math.min(...frames.map((frame) => wallGap(grid, frame)))).toBeGreaterThan(unit.radius - 0.01);
  expect(longestStep(frames)).toBeLessThan(JUMP);
  expect(distance(unit, world.unit(id))).toBeLessThan(0.001);
}

describe.each(["schema", "stream"])("with the %s, 100 ms each way and 30 ms of jitter", (sync) => {
  test("a click shows on the next frame, and the walk round walls never turns back", async () => {
    const { nav, world, play, spawn } = await slowGame({
      sync,
      map: draw("......#.../......#.../..........").grid,
    });
    const { id, unit, frames } = await spawn({ x: 0.5, y: 0.5 });
    const order = nav.move([id], { x: 9.3, y: 0.6 }, PREDICT);
    await play(FRAME_MS);
    expect(unit.x).toBeGreaterThan(0.53);
    await play(500);
    expect(unit.x - world.unit(id).x).toBeGreaterThan(0.1);
    expect(unit.speed).toBeCloseTo(5);
    await play(3000);
    expect(await order).toMatchObject([{ unit: id, outcome: "arrived" }]);
    expect(frames.filter(({ x }, index) => x < (frames[index - 1]?.x ?? x) - 0.002)).toEqual([]);
    expect(longestStep(frames)).toBeLessThan(JUMP / 2);
    expect(unit).toMatchObject({ x: expect.closeTo(9.3, 3), y: expect.closeTo(0.6, 3), speed: 0 });
  });

  test("five clicks a second are drawn smoothly, and never in a wall", async () => {
    await expectSmoothClicks(await slowGame({ sync, map: roomsWith(8) }));
  });

  test("a refused move is taken back smoothly", async () => {
    const { nav, play, spawn } = await slowGame({ sync, canOrder: () => "stunned" });
    const { id, unit, frames } = await spawn({ x: 5.5, y: 5.5 });
    const order = nav.move([id], { x: 15.5, y: 5.5 }, PREDICT);
    await play(2000);
    expect(await order).toMatchObject([{ outcome: "rejected", reason: "stunned" }]);
    expect(Math.max(...frames.map(({ x }) => x))).toBeGreaterThan(6);
    expect(longestStep(frames)).toBeLessThan(JUMP);
    expect(unit.x).toBe(5.5);
  });
});

describe("five clicks a second are smooth", () => {
  test("mixed with keys", async () => {
    await expectSmoothClicks(await slowGame({ map: roomsWith(8) }), { keys: 0.4 });
  });

  test("with routes that come late", async () => {
    const pool = new LatePool(1);
    const game = await slowGame({ map: roomsWith(8), pool });
    const loop = setInterval(() => pool.tick(), 50);
    await expectSmoothClicks(game);
    clearInterval(loop);
  });

  test("for a large unit that turns slowly", async () => {
    const fields = { x: 9, y: 4, radius: 0.9, turnSpeed: 3 };
    await expectSmoothClicks(await slowGame({ map: roomsWith(8) }), { fields });
  });

  test.each([
    [4, false],
    [4, true],
    [8, true],
  ])("with %i directions and tileLocked %s", async (directions, tileLocked) => {
    await expectSmoothClicks(await slowGame({ map: roomsWith(directions), tileLocked }), { keys: 0.2 });
  });
});

test("a route that the client cannot foresee takes over smoothly", async () => {
  const map = Grid.from(90, 90, (x, y) => x === 45 && y > 0);
  const { nav, world, play, playUntil, spawn } = await slowGame({ map });
  const { id, unit, frames } = await spawn({ x: 40.5, y: 60.5 });
  nav.move([id], { x: 50.5, y: 60.5 }, PREDICT);
  await playUntil(() => world.unit(id).y < 50);
  await play(10);
  expect(longestStep(frames)).toBeLessThan(JUMP);
  expect(world.unit(id).y - unit.y).toBeGreaterThan(0.1);
});

test("a walk through a link, and one queued after it, end where the server's do", async () => {
  const map = Grid.from(30, 3, (x) => x === 8);
  map.link({ x: 6, y: 1 }, { x: 20, y: 1 });
  const { nav, world, play, spawn } = await slowGame({ map }, { client: { scale: 32 } });
  const { id, unit, frames } = await spawn({ x: 1.5, y: 1.5 });
  const orders = [
    nav.move([id], { x: 25.5 * 32, y: 48 }, PREDICT),
    nav.move([id], { x: 28.5 * 32, y: 16 }, { ...PREDICT, queue: true }),
  ];
  await play(FRAME_MS);
  expect(unit.x).toBeGreaterThan(49);
  await play(6000);
  expect((await Promise.all(orders)).flat()).toMatchObject([{ outcome: "arrived" }, { outcome: "arrived" }]);
  expect(world.unit(id)).toMatchObject({ x: 28.5, y: 0.5 });
  expect(distance(unit, { x: 28.5 * 32, y: 16 })).toBeLessThan(0.05);
  expect(frames.filter(({ x }) => x > 7.5 * 32 && x < 19.5 * 32)).toEqual([]);
});

test("an order of the server's, a stop and a leap each take over from a click", async () => {
  const { nav, world, play, spawn } = await slowGame({ map: Grid.from(40, 40, (_x, y) => y === 10) });
  const { id, unit, frames } = await spawn({ x: 2.5, y: 8.5 });
  const acts = [
    () => world.move([id], { x: 2.5, y: 2.5 }),
    () => nav.stop([id]),
    () => world.push(id, { x: 0, y: 12 - world.unit(id).y }, { through: "all", durationMs: 1000 }),
  ];
  for (const act of acts) {
    nav.move([id], { x: 20.5, y: 2.5 }, PREDICT);
    await play(700);
    act();
    await play(5000);
    expect(distance(unit, world.unit(id))).toBeLessThan(0.001);
  }
  expect(unit.y).toBeGreaterThan(11);
  expect(longestStep(frames)).toBeLessThan(0.4);
});

test("several units, a formation and a queued move are sent unpredicted", async () => {
  const { nav, play, spawn } = await slowGame();
  const [a, b] = [await spawn({ x: 2.5, y: 2.5 }), await spawn({ x: 2.5, y: 5.5 })];
  const goal = { x: 20.5, y: 4 };
  nav.move([a.id, b.id], goal, PREDICT);
  nav.move([a.id], goal, { ...PREDICT, formation: "box" });
  nav.move([b.id], goal, { ...PREDICT, queue: true });
  await play(150);
  expect([a.unit.x, b.unit.x]).toEqual([2.5, 2.5]);
  await play(1000);
  expect(Math.min(a.unit.x, b.unit.x)).toBeGreaterThan(4);
});

describe("a teleport is a jump", () => {
  test.each([
    ["in a move", 1000, () => {}],
    ["with a stop", 1000, (world, id) => world.stop([id])],
    ["as the move ends", 1700, () => {}],
  ])("%s", async (_, afterMs, before) => {
    const { nav, world, play, spawn } = await slowGame();
    const { id, frames } = await spawn({ x: 2.5, y: 5.5 });
    nav.move([id], { x: 10, y: 5.5 }, PREDICT);
    await play(afterMs);
    before(world, id);
    world.teleport(id, { x: 2.5, y: 8.5 });
    await play(400);
    expect(frames.find(({ y }) => y > 5.6).y).toBeGreaterThan(7.5);
  });

  test("just before a click", async () => {
    const { nav, world, play, spawn } = await slowGame();
    const { id, frames } = await spawn({ x: 2.5, y: 5.5 });
    world.teleport(id, { x: 2.5, y: 8.5 });
    await play(50);
    nav.move([id], { x: 38, y: 5.5 }, PREDICT);
    await play(500);
    expect(frames.find(({ y }) => y > 5.6).y).toBeGreaterThan(7.5);
  });
});

test.each([250, 350, 450])("a click %i ms into a leap over a wall is no jump", async (afterMs) => {
  const { nav, world, play, spawn } = await slowGame({ map: Grid.from(30, 20, (x) => x >= 10 && x <= 12) });
  const { id, unit, frames } = await spawn({ x: 8.5, y: 5.5 });
  world.push(id, { x: 6, y: 0 }, { through: "all", durationMs: 500 });
  await play(afterMs);
  nav.move([id], { x: 20, y: 5.5 }, PREDICT);
  await play(3000);
  expect(longestStep(frames)).toBeLessThan(0.5);
  expect(unit.x).toBeCloseTo(20, 3);
});

test.each([
  ["is stunned", (world, id) => world.pause([id])],
  [
    "changes hands, and is slowed",
    (world, id) => {
      world.setUnit(id, { owner: "other" });
      world.teleport(id, { x: 2.5, y: 15.5 });
      world.setGait(id, { speed: 0.1 });
    },
  ],
])("a hero that %s is soon drawn where it is", async (_, act) => {
  const { nav, world, play, spawn } = await slowGame();
  const { id, unit } = await spawn({ x: 2.5, y: 5.5 });
  nav.move([id], { x: 38, y: 5.5 }, PREDICT);
  await play(1000);
  act(world, id);
  await play(600);
  expect(distance(unit, world.unit(id))).toBeLessThan(0.1);
});

test("clicking again and again beyond a long wall keeps to the server's way round", async () => {
  const { nav, world, play, spawn } = await slowGame({
    map: Grid.from(90, 90, (x, y) => x === 45 && y > 20 && y < 70),
  });
  const { id, unit } = await spawn({ x: 40.5, y: 44.5 });
  for (let click = 0; click < 15; click++) {
    nav.move([id], { x: 50.5, y: 44.5 }, PREDICT);
    await play(200);
  }
  expect(world.unit(id).y - unit.y).toBeGreaterThan(0.1);
});

test.each([
  [{ x: 8.1 }, { range: 2.7 }, 5.5],
  [{ x: 6.9 }, { range: 1 }, 5.9],
  [{ x: 25 }, { partial: false }, 5.5],
])("a move to %o with %o is drawn no further than it goes", async (goal, options, end) => {
  const { nav, play, spawn } = await slowGame({ map: Grid.from(30, 10, (x) => x === 20) });
  const { id, frames } = await spawn({ x: 5.5, y: 5.5 });
  nav.move([id], { ...goal, y: 5.5 }, { ...PREDICT, ...options });
  await play(1500);
  expect(Math.abs(Math.max(...frames.map(({ x }) => x)) - end)).toBeLessThan(0.1);
});
