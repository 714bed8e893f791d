import { describe, expect, test } from "vitest";
import { Grid } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { useServer } from "../room/harness.js";
import { distance, drivenGame, longestStep, SLOW_LINK } from "./driven-game.js";
import { wallGap } from "./wall-gap.js";

const EAST = { x: 1, y: 0 };

useServer();

const gameAt = (roundTripMs, options) =>
  drivenGame(options, { link: { delayMs: roundTripMs / 2, jitterMs: roundTripMs / 10 } });
const stepsAlong = (direction, frames) =>
  frames
    .slice(1)
    .map(({ x, y }, last) => (x - frames[last].x) * direction.x + (y - frames[last].y) * direction.y);

describe.each(["schema", "stream"])("with the %s", (sync) => {
  test("98 in 100 shots aimed at a drawn walker hit at `nav.tick`, and most miss without it", async () => {
    const game = await drivenGame({ sync, historyMs: 500 }, { link: SLOW_LINK });
    const { nav, world, room, joined, play } = game;
    const { id, unit } = await game.spawn({ x: 20.5, y: 20.5, owner: "other" });
    const from = { x: 20.5, y: 35.5 };
    const hits = { rewound: 0, now: 0 };
    room.onMessage("shoot", (_client, { aim, at }) => {
      hits.rewound += world.cast(from, aim, { at })?.unit === id;
      hits.now += world.cast(from, aim)?.unit === id;
    });
    const random = seededRandom(1);
    for (let shot = 0; shot < 100; shot++) {
      if (shot % 8 === 0) world.move([id], { x: shot % 16 ? 2 : 38, y: 10 + 15 * random() });
      await play(130);
      joined.send("shoot", { aim: { x: 2 * unit.x - from.x, y: 2 * unit.y - from.y }, at: nav.tick });
    }
    await play(300);
    expect(hits.rewound).toBeGreaterThanOrEqual(98);
    expect(hits.now).toBeLessThan(50);
  });

  test("a hero aims one way and walks another, as its own player and others see it", async () => {
    const { nav, world, play, spawn } = await gameAt(100, { sync });
    const [own, other] = [await spawn({ x: 2.5, y: 2.5 }), await spawn({ x: 2.5, y: 9.5, owner: "other" })];
    const replies = [nav.face(own.id, 2), nav.face(other.id, 1)];
    world.face(other.id, -2);
    world.move([other.id], { x: 38.5, y: 9.5 });
    nav.move([own.id], { x: 38.5, y: 2.5 }, { predict: true });
    await play(1500);
    expect(await Promise.all(replies)).toEqual([{ ok: true }, { ok: false, reason: "not your unit" }]);
    expect(own.unit).toMatchObject({ heading: expect.closeTo(2, 1), speed: expect.closeTo(5) });
    expect(other.unit).toMatchObject({ heading: expect.closeTo(-2, 1), speed: expect.closeTo(5, 1) });
    nav.face(own.id, null);
    world.face(other.id, null);
    await play(1500);
    expect([own.unit.heading, other.unit.heading]).toEqual([expect.closeTo(0, 1), expect.closeTo(0, 1)]);
  });

  test.each([
    ["beyond a wall", 5.5],
    ["a little way", 2.75],
  ])("a steered hero that is teleported %s jumps there", async (_, y) => {
    const map = Grid.from(40, 9, (column, row) => row === 4 && column < 9);
    const { nav, world, play, spawn } = await gameAt(200, { sync, map });
    const { id, frames } = await spawn({ x: 2.5, y: 3.5 });
    nav.steer(id, EAST);
    await play(1000);
    world.teleport(id, { x: world.unit(id).x, y });
    await play(1000);
    expect([...new Set(frames.map((frame) => frame.y))]).toEqual([3.5, y]);
  });

  test("a hero that is steered into a friend on hold stops cleanly", async () => {
    const { nav, world, play, spawn } = await gameAt(200, { sync, map: new Grid(40, 1) });
    const { id, unit, frames } = await spawn({ x: 2.5, y: 0.5 });
    world.hold([(await spawn({ x: 8.5, y: 0.5 })).id]);
    await play(300);
    nav.steer(id, EAST);
    await play(3000);
    expect(Math.max(...frames.map(({ x }) => x))).toBeLessThan(7.75);
    expect(Math.min(...stepsAlong(EAST, frames))).toBeGreaterThan(-0.005);
    expect(distance(unit, world.unit(id))).toBeLessThan(0.02);
  });
});

test("`canOrder` is asked about facing", async () => {
  const asked = [];
  const canOrder = (_client, order) => asked.push(order) > 1 || "frozen";
  const { nav, world, play, spawn } = await gameAt(0, { canOrder });
  const { id } = await spawn({ x: 2.5, y: 2.5 });
  const replies = [nav.face(id, 1), nav.face(id, 2), nav.face(id, Number.NaN)];
  await play(500);
  expect(await Promise.all(replies)).toEqual([
    { ok: false, reason: "frozen" },
    { ok: true },
    { ok: false, reason: expect.stringContaining("angle") },
  ]);
  expect(asked).toMatchObject([1, 2].map((angle) => ({ type: "face", units: [id], angle })));
  expect(world.unit(id).heading).toBe(2);
});

test("a hero is drawn walking along a cliff, and goes over it only when steered that way", async () => {
  const map = Grid.from(30, 20, (_x, y) => y === 10);
  for (let x = 0; x < 30; x++) map.link({ x, y: 9 }, { x, y: 11 }, { oneWay: true });
  const { nav, world, play, spawn } = await gameAt(200, { map });
  const { id, unit, frames } = await spawn({ x: 2.5, y: 9.5 });
  nav.steer(id, EAST);
  await play(2000);
  expect(unit).toMatchObject({ x: expect.closeTo(12.6, 1), y: 9.5 });
  expect(longestStep(frames)).toBeLessThan(0.15);
  nav.steer(id, { x: 0, y: 1 });
  await play(1000);
  nav.steer(id, { x: 0, y: 0 });
  await play(1500);
  expect(unit.y).toBeGreaterThan(11);
  expect(distance(unit, world.unit(id))).toBeLessThan(0.001);
});

test("a key that interrupts a click's walk beside a rock never draws the hero inside it", async () => {
  const map = Grid.from(12, 9, (x, y) => x >= 5 && x <= 6 && y >= 3 && y <= 5);
  const { nav, world, play, spawn } = await gameAt(80, { map });
  const { id, unit } = await spawn({ x: 3.5, y: 4.5 });
  let closest = Infinity;
  for (let attempt = 0; attempt < 24; attempt++) {
    nav.move([id], { x: 8.5, y: 4.2 }, { predict: attempt % 2 === 0 });
    for (let frame = 0; frame < 45 + 2 * attempt + 40; frame++) {
      if (frame === 45 + 2 * attempt) nav.steer(id, [EAST, { x: 0, y: 1 }, { x: 1, y: 1 }][attempt % 3]);
      await play(10);
      closest = Math.min(closest, wallGap(map, unit));
    }
    nav.steer(id, { x: 0, y: 0 });
    await play(200);
    world.teleport(id, { x: 3.5, y: 4.5 });
    await play(400);
  }
  // An unpredicted walk is drawn to within the room's tolerance of 0.1.
  expect(closest).toBeGreaterThan(0.3);
  expect(closest).toBeLessThan(0.45);
});

describe.each([
  ["stands", () => {}],
  ["chases it", (world, horde, id) => world.follow(horde, id)],
  ["marches against it", (world, horde) => world.move(horde, { x: 3, y: 20 })],
  ["marches across", (world, horde) => world.move(horde, { x: 14, y: 38 })],
])("among a horde that %s", (_, order) => {
  test.each([1, 4])("a steered hero is drawn going back in under 2 frames in 100, seed %i", async (seed) => {
    const { nav, world, play, spawn } = await gameAt(150, {});
    const { id, unit, frames } = await spawn({ x: 6.5, y: 20.5, team: "red" });
    const random = seededRandom(seed);
    const horde = Array.from({ length: 80 }, () =>
      world.spawn({ x: 10 + 16 * random(), y: 12 + 16 * random(), team: "blue", speed: 3 }),
    );
    await play(300);
    order(world, horde, id);
    let goingBack = 0;
    for (let leg = 0; leg < 8; leg++) {
      const angle = leg < 2 ? 0 : 2 * Math.PI * random();
      const direction = { x: Math.cos(angle), y: Math.sin(angle) };
      const first = frames.length - 1;
      nav.steer(id, direction);
      await play(1000);
      goingBack += stepsAlong(direction, frames.slice(first)).filter((step) => step < -0.001).length;
    }
    expect(goingBack / 800).toBeLessThan(0.02);
    expect(longestStep(frames)).toBeLessThan(0.25);
    nav.steer(id, { x: 0, y: 0 });
    await play(1500);
    expect(distance(unit, world.unit(id))).toBeLessThan(0.02);
  });
});

test("a hero is drawn walking on through an enemy on another layer", async () => {
  const { nav, play, spawn } = await gameAt(200, { map: new Grid(40, 1) });
  const { id, frames } = await spawn({ x: 2.5, y: 0.5, team: "red" });
  await spawn({ x: 5.5, y: 0.5, team: "blue", layers: 0b10 });
  nav.steer(id, EAST);
  await play(2000);
  expect(Math.min(...stepsAlong(EAST, frames.slice(-190)))).toBeCloseTo(0.05, 2);
});
