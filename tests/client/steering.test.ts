import { describe, expect, test, vi } from "vitest";
import { Correction } from "../../client/steering/correction.js";
import { Grid } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { useServer } from "../room/harness.js";
import { randomFence } from "../search/reference.js";
import { draw } from "../support/draw.js";
import { distance, FRAME_MS, longestStep, ROOMS, roomsWith, slowGame } from "./driven-game.js";
import { wallGap } from "./wall-gap.js";

const EAST = { x: 1, y: 0 };
const WEST = { x: -1, y: 0 };
const STAND = { x: 0, y: 0 };
/** How far a unit of the default speed walks in a frame. */
const FRAME_STEP = (5 * FRAME_MS) / 1000;

useServer();

/** Gives a function that tells the longest correction so far. */
function watchCorrections() {
  const add = vi.spyOn(Correction.prototype, "add").mockClear();
  return () => {
    // Each receipt brings one, if only of no length.
    expect(add.mock.calls.length).toBeGreaterThan(10);
    return Math.max(...add.mock.calls.map(([from, to]) => distance(from, to)));
  };
}

/** Presses keys at random, for taps and for long runs, and then lets the unit come to rest. */
async function wander({ nav, play }, id, seed, presses = 30) {
  const random = seededRandom(seed);
  const axis = () => Math.floor(3 * random()) - 1;
  for (let press = 0; press < presses; press++) {
    nav.steer(id, { x: axis(), y: axis() });
    await play(random() < 0.3 ? 30 : 900 * random());
  }
  nav.steer(id, STAND);
  await play(2000);
}

async function expectExactPrediction(game, fields, seed = 1) {
  const { id, unit, frames } = await game.spawn(fields);
  const longestCorrection = watchCorrections();
  await wander(game, id, seed);
  const { radius, speed } = game.world.unit(id);
  expect(Math.max(...frames.map((frame) => distance(frame, frames[0])))).toBeGreaterThan(2);
  expect(longestCorrection()).toBeLessThan(0.001);
  expect(longestStep(frames)).toBeLessThan((3 * speed * FRAME_MS) / 1000);
  expect(distance(unit, game.world.unit(id))).toBeLessThan(0.001);
  return { frames, radius };
}

describe.each(["schema", "stream"])("with the %s, 100 ms each way and 30 ms of jitter", (sync) => {
  test("the unit moves, turns back and halts on the frame after each key", async () => {
    const { nav, world, play, spawn } = await slowGame({ sync });
    const { id, unit } = await spawn({ x: 20.5, y: 20.5 });
    const nextStep = async (direction) => {
      const { x } = unit;
      nav.steer(id, direction);
      await play(FRAME_MS);
      const step = unit.x - x;
      await play(420);
      return step;
    };
    expect(await nextStep(EAST)).toBeGreaterThanOrEqual(FRAME_STEP);
    expect(unit).toMatchObject({ speed: expect.closeTo(5), heading: 0, activity: "steer" });
    expect(unit.x - world.unit(id).x).toBeGreaterThan(0.4);
    expect(await nextStep(WEST)).toBeCloseTo(-FRAME_STEP, 3);
    expect(await nextStep(STAND)).toBeCloseTo(0, 3);
    expect(unit.speed).toBe(0);
  });

  test("among walls there is no correction, and the unit is never drawn in one", async () => {
    const { grid } = draw(ROOMS);
    const { frames, radius } = await expectExactPrediction(await slowGame({ sync, map: grid }), {
      x: 4.5,
      y: 2.5,
      speed: 7,
    });
    const closest = Math.min(...frames.map((frame) => wallGap(grid, frame)));
    expect(closest).toBeCloseTo(radius, 5);
  });

  test("among fences there is no correction either", async () => {
    const { grid } = draw(ROOMS);
    const random = seededRandom(sync.length + 1);
    for (let count = 0; count < 14; count++) randomFence(grid, (limit) => Math.floor(random() * limit), 3);
    await expectExactPrediction(await slowGame({ sync, map: grid }), { x: 4.5, y: 2.5, speed: 7 });
  });

  test("a new wall in the way is corrected smoothly", async () => {
    const { nav, world, play, playUntil, spawn } = await slowGame({ sync });
    const { id, unit, frames } = await spawn({ x: 2.5, y: 20.5 });
    nav.steer(id, EAST);
    await playUntil(() => world.unit(id).x > 9.3);
    world.grid.edit({ x: 10, y: 0, height: 40, blocked: true });
    // Slowly, or a busy thread that unpacks the edit would let the unit run seconds past the wall.
    await playUntil(() => nav.grid.isBlocked(10, 20), 20);
    await play(1500);
    expect(Math.max(...frames.map(({ x }) => x))).toBeGreaterThan(10.4);
    expect(longestStep(frames)).toBeLessThan(0.2);
    expect(unit.x).toBeCloseTo(9.6, 2);
  });

  test("a push is corrected smoothly", async () => {
    const { nav, world, play, spawn } = await slowGame({ sync });
    const { id, unit, frames } = await spawn({ x: 2.5, y: 20.5 });
    nav.steer(id, EAST);
    await play(1000);
    world.push(id, { x: 0, y: 3 });
    await play(1000);
    nav.steer(id, STAND);
    await play(1500);
    expect(unit.y).toBeCloseTo(23.5, 1);
    expect(longestStep(frames)).toBeLessThan(0.2);
    expect(distance(unit, world.unit(id))).toBeLessThan(0.02);
  });

  test("an enemy that stands in the way is foreseen, and one that steps into it is corrected smoothly", async () => {
    const { nav, world, play, playUntil, spawn } = await slowGame({ sync, map: new Grid(40, 1) });
    const { id, unit, frames } = await spawn({ x: 20.5, y: 0.5, team: "red", radius: 0.5 });
    const enemy = { y: 0.5, team: "blue", radius: 0.5, owner: "other" };
    await spawn({ ...enemy, x: 25.5 });
    nav.steer(id, EAST);
    await play(2000);
    expect(Math.max(...frames.map(({ x }) => x))).toBeCloseTo(24.5, 1);

    nav.steer(id, WEST);
    await playUntil(() => world.unit(id).x < 15);
    world.spawn({ ...enemy, x: 13.5 });
    await play(2000);
    expect(unit.x).toBeCloseTo(14.5, 1);
    expect(longestStep(frames)).toBeLessThan(0.2);
  });
});

describe("prediction is exact", () => {
  test("for a large unit", async () => {
    await expectExactPrediction(await slowGame({ map: draw(ROOMS).grid }), { x: 9, y: 4, radius: 0.9 });
  });

  test("for a class with slow and forbidden terrain", async () => {
    const map = new Grid(9, 9);
    map.edit({ x: 0, y: 0, width: 4, height: 9, terrain: "mud" });
    map.edit({ x: 6, y: 3, width: 3, height: 3, terrain: "water" });
    const classes = { cart: { mud: { speed: 0.4 }, water: "forbidden" } };
    await expectExactPrediction(await slowGame({ map, classes }), { x: 4.5, y: 4.5, movementClass: "cart" });
  });

  test("for a flyer", async () => {
    const { grid } = draw(ROOMS);
    const { frames } = await expectExactPrediction(await slowGame({ map: grid }), {
      x: 4.5,
      y: 2.5,
      flies: true,
    });
    expect(frames.some(({ x, y }) => grid.isBlocked(x, y))).toBe(true);
  });

  test("through its own team's gate and against another's", async () => {
    const game = await slowGame({ map: new Grid(9, 3) });
    game.world.place({ x: 2, y: 0, width: 1, height: 3 }, { gate: true, team: "red" });
    game.world.place({ x: 6, y: 0, width: 1, height: 3 }, { gate: true, team: "blue" });
    await game.playUntil(() => game.nav.structures.length === 2);
    const { frames } = await expectExactPrediction(game, { x: 4.5, y: 1.5, team: "red" });
    const xs = frames.map(({ x }) => x);
    expect([Math.min(...xs), Math.max(...xs)]).toEqual([expect.closeTo(0.4), expect.closeTo(5.6)]);
  });

  test.each([
    [4, false],
    [4, true],
    [8, true],
  ])("with %i directions and tileLocked %s", async (directions, tileLocked) => {
    const map = roomsWith(directions);
    const { frames } = await expectExactPrediction(await slowGame({ map, tileLocked }), {
      x: 4.5,
      y: 2.5,
      speed: 4.5,
    });
    if (tileLocked) expect([frames.at(-1).x % 1, frames.at(-1).y % 1]).toEqual([0.5, 0.5]);
  });

  test("on tiles, a hero that pushes its follower along a corridor is never drawn going back", async () => {
    const map = Grid.from(16, 3, (x, y) => x > 2 && y !== 1);
    const { nav, world, play, spawn } = await slowGame({ map, tileLocked: true });
    const { id, unit, frames } = await spawn({ x: 15.5, y: 1.5 });
    world.follow([world.spawn({ x: 14.5, y: 1.5 })], id);
    await play(1000);
    nav.steer(id, WEST);
    await play(7000);
    expect(world.unit(id).x).toBe(0.5);
    expect(distance(unit, world.unit(id))).toBeLessThan(0.001);
    expect(frames.filter(({ x }, index) => x > (frames[index - 1]?.x ?? x) + 0.001)).toEqual([]);
  });

  test("when the server's ticks run a tenth slow, as the client slows down to match", async () => {
    const game = await slowGame({ map: new Grid(200, 3) }, { serverTickMs: 55 });
    const { id } = await game.spawn({ x: 1.5, y: 1.5 });
    const longestCorrection = watchCorrections();
    const waiting = [];
    game.joined.onMessage("nav:steered", ([receipt]) => waiting.push(receipt.waiting));
    game.nav.steer(id, EAST);
    await game.play(15_000);
    expect(waiting.length).toBeGreaterThan(100);
    expect(Math.max(...waiting)).toBeLessThanOrEqual(6);
    expect(longestCorrection()).toBeLessThan(0.001);
  });

  test("through a stall, in which the unit walks on for a second and then waits", async () => {
    const { nav, world, relay, play, spawn } = await slowGame();
    const { id, unit } = await spawn({ x: 2.5, y: 20.5 });
    const longestCorrection = watchCorrections();
    nav.steer(id, EAST);
    await play(1000);
    relay.stall();
    await play(300);
    const { x } = world.unit(id);
    await play(2000);
    expect(world.unit(id).x).toBe(x);
    expect(unit.x - x).toBeLessThanOrEqual(5.001);
    relay.resume();
    await play(2000);
    expect(world.unit(id).x).toBeGreaterThan(x + 6);
    expect(longestCorrection()).toBeLessThan(0.001);
  });
});

test("a client that sends ten times the inputs, each ten times too long, moves no faster", async () => {
  const { world, joined, play, spawn } = await slowGame();
  const { id } = await spawn({ x: 2.5, y: 20.5 });
  let input = 0;
  const flood = setInterval(() => joined.send("nav:steer", { unit: id, input: ++input, x: 10, y: 0 }), 5);
  await play(500);
  const [{ x }, { tick }] = [world.unit(id), world];
  await play(3000);
  clearInterval(flood);
  expect(world.unit(id).x - x).toBeCloseTo(0.25 * (world.tick - tick), 6);
});

test("a held direction is repeated without frames, and ends when the client drops", async () => {
  const { nav, world, relay, play, spawn } = await slowGame({ whenOwnerLeaves: "keep" });
  const { id } = await spawn({ x: 2.5, y: 20.5 });
  vi.spyOn(nav, "update").mockImplementation(() => {});
  nav.steer(id, EAST);
  await play(2000);
  expect(world.unit(id).x).toBeGreaterThan(11);
  relay.cut();
  await play(100);
  const { x } = world.unit(id);
  await play(1000);
  expect(world.unit(id).x).toBe(x);
});

test("steering supersedes an order, an order ends steering, and the unit is handed over without a jump", async () => {
  const { nav, world, play, playUntil, spawn } = await slowGame();
  const { id, unit, frames } = await spawn({ x: 2.5, y: 20.5 });
  const outcomes = [];
  nav.on("outcomes", (ended) => outcomes.push(...ended.map(({ outcome }) => outcome)));
  nav.move([id], { x: 30.5, y: 20.5 });
  await play(1000);
  nav.steer(id, { x: 0, y: 1 });
  await play(1000);
  nav.move([id], { x: 20.5, y: 30.5 });
  await playUntil(() => outcomes.length === 2);
  await play(1000);
  expect(outcomes).toEqual(["superseded", "arrived"]);
  expect(distance(unit, world.unit(id))).toBeLessThan(0.001);
  expect(longestStep(frames)).toBeLessThan(0.2);
});

test("a standing unit costs no messages, though the game steers it in every frame", async () => {
  const { nav, joined, play, spawn, onFrame } = await slowGame();
  const { id } = await spawn({ x: 2.5, y: 20.5 });
  const send = vi.spyOn(joined, "send");
  onFrame.push(() => nav.steer(id, STAND));
  await play(1000);
  expect(send).toHaveBeenCalledWith("nav:steer", expect.objectContaining(STAND));
  send.mockClear();
  await play(1000);
  expect(send.mock.calls.filter(([type]) => type === "nav:steer")).toEqual([]);
});

test("another player's unit is refused with one warning, and drawn where it is again", async () => {
  const { nav, world, play, spawn } = await slowGame();
  const warned = vi.spyOn(console, "warn").mockImplementation(() => {});
  const { id, unit } = await spawn({ x: 2.5, y: 20.5, owner: "other" });
  nav.steer(id, EAST);
  await play(2000);
  expect(warned).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("not your unit"));
  expect([unit.x, world.unit(id).x]).toEqual([2.5, 2.5]);
  expect(() => nav.steer(id, { x: Number.NaN, y: 0 })).toThrow("direction");
  warned.mockRestore();
});

test("a teleport is a jump, and with a scale the unit is predicted in pixels", async () => {
  const { nav, world, play, spawn } = await slowGame({}, { client: { scale: 32 } });
  const { id, unit, frames } = await spawn({ x: 2.5, y: 2.5 });
  nav.steer(id, EAST);
  await play(1000);
  expect(unit).toMatchObject({ x: expect.closeTo(7.58 * 32, 0), speed: expect.closeTo(160) });
  world.teleport(id, { x: 2.5, y: 30.5 });
  await play(500);
  expect([...new Set(frames.map(({ y }) => y))]).toEqual([2.5 * 32, 30.5 * 32]);
});
