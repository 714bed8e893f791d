import { describe, expect, test } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { draw } from "../support/draw.js";
import { fill, hostRoom, join, oneUnit, useServer } from "./harness.js";

useServer();

const last = (player, type) => player.got(type).flat().at(-1);

/** A way of 1,400 hairpin bends. */
const hairpins = () => Grid.from(2801, 4, (x, y) => x % 2 === 1 && y !== (x % 4 === 1 ? 3 : 0));

describe("routes", () => {
  test("a long one is cut, and goes on as the unit walks", async () => {
    const { room, world, player, unit } = await oneUnit({ map: hairpins() });
    world.setGait(unit, { speed: 200, turnSpeed: 1000 });
    await player.send("nav:watch-routes", { units: [unit] });
    await player.send("nav:move", { units: [unit], x: 2800.5, y: 1.5 });
    await room.tick(player);
    const first = last(player, "nav:routes");
    expect([first.points.length, first.more]).toEqual([2048, true]);
    await room.tickUntil(() => {
      for (let tick = 0; tick < 20; tick++) room.plugins.nav.step();
      return last(player, "nav:routes").points.at(-2) > first.points.at(-2);
    }, player);
    expect(world.unit(unit).x).toBeLessThan(first.points.at(-2));
  });

  test("many long ones come over several patches, and another client's waits for none of them", async () => {
    const { room, world, player, unit } = await oneUnit({ map: hairpins() });
    const other = await join(room);
    const army = [unit, ...fill(world, 29, player.id)];
    world.move(army, { x: 2800.5, y: 1.5 });
    for (let tick = 0; tick < 5; tick++) await room.tick();
    await player.send("nav:watch-routes", { units: army });
    await other.send("nav:watch-routes", { units: [world.spawn({ x: 900.5, y: 1.5, owner: other.id })] });
    const told = () =>
      new Set(player.got("nav:routes").flatMap((routes) => routes.map((route) => route.unit))).size;
    for (let tick = 0; tick < 2; tick++) await room.tick(player, other);
    expect([told() < army.length, other.got("nav:routes").length]).toEqual([true, 1]);
    await room.tickUntil(() => told() === army.length, player);
  });
});

describe("plans", () => {
  test("show what a unit was told, under the client's numbers, until it has nothing to do", async () => {
    const { room, world, player, unit } = await oneUnit();
    const target = world.spawn({ x: 9.5, y: 9.5 });
    const rival = await join(room);
    for (const each of [player, rival]) await each.send("nav:watch-plans", { units: [unit] });
    await player.send("nav:move", { units: [unit], x: 20.5, y: 2.5, order: 7 });
    await player.send("nav:follow", { units: [unit], target, order: 8, queue: true });
    world.hold([unit], { queue: true });
    await room.tick(player, rival);
    expect(last(player, "nav:plans").orders).toMatchObject([
      { type: "move", order: 7, points: [{ x: 20.5, y: 2.5 }] },
      { type: "follow", order: 8, target },
      { type: "hold" },
    ]);
    world.stop([unit]);
    await room.tick(player, rival);
    expect([last(player, "nav:plans"), rival.messages]).toEqual([{ unit, orders: [] }, []]);
  });

  test("tell an inspector why another's unit waits", async () => {
    const { room, world, player } = await oneUnit({ canInspect: () => true });
    const unit = world.spawn({ x: 9.5, y: 9.5, owner: "other" });
    world.move([unit], { x: 30, y: 30 });
    await player.send("nav:watch-plans", { units: [unit] });
    await room.tick(player);
    world.pause([unit]);
    await room.tick(player);
    expect(player.got("nav:plans").map(([{ waiting }]) => waiting)).toEqual([undefined, "paused"]);
  });

  test("and routes tell nothing of a hidden unit that the server sends one after", async () => {
    const { room, world, player, unit } = await oneUnit({ fog: true });
    for (const type of ["nav:watch-plans", "nav:watch-routes"]) await player.send(type, { units: [unit] });
    world.follow([unit], world.spawn({ x: 35.5, y: 35.5 }));
    for (let tick = 0; tick < 3; tick++) await room.tick(player);
    expect(last(player, "nav:plans").orders).toEqual([{ type: "follow", points: [] }]);
    expect(player.got("nav:routes").flatMap(([{ points }]) => points)).toEqual([]);
  });
});

test("a unit that changes hands takes its rights and its feeds along", async () => {
  const { room, world, player, unit } = await oneUnit({ canSee: () => false });
  const heir = await join(room);
  await player.send("nav:watch-routes", { units: [unit] });
  world.move([unit], { x: 30, y: 30 });
  await room.tick(player);
  world.setUnit(unit, { owner: heir.id });
  for (const each of [player, heir]) await each.send("nav:hold", { units: [unit], order: 1 });
  await room.tick(player, heir);
  expect([player.seenIds, player.outcomes[0].reason, last(player, "nav:routes").points]).toEqual([
    [],
    "not your unit",
    [],
  ]);
  expect([heir.ownIds, heir.started]).toEqual([[unit], [{ unit, order: 1 }]]);
});

test.each([
  ["move", { x: 7.5, y: 1.5 }],
  ["patrol", { points: [{ x: 7.5, y: 1.5 }] }],
  ["follow", { target: 2 }],
  ["approach", { x: 7, y: 1, width: 1, height: 1 }],
])(
  "a %s into a sealed pen says so as its path comes back, to a client that asked for that",
  async (type, fields) => {
    const { room, world, player, unit } = await oneUnit({ map: draw(".....#../.....#../.....#..").grid });
    world.spawn({ x: 7.5, y: 0.5 });
    await player.send(`nav:${type}`, { units: [unit], ...fields, order: 1 });
    await room.tick(player);
    await player.send("nav:watch-units", { version: 1 });
    await player.send(`nav:${type}`, { units: [unit], ...fields, order: 2 });
    for (let tick = 0; tick < 2; tick++) await room.tick(player);
    expect(player.got("nav:no-way")).toEqual([[{ unit, order: 2 }]]);
  },
);

test("a crossing comes before the state that shows it", async () => {
  const { room, world, player, unit } = await oneUnit();
  const link = world.grid.link({ x: 3, y: 2 }, { x: 30, y: 30 });
  let shown;
  player.room.onMessage("nav:crossings", ([crossing]) => {
    shown = { crossing, tick: player.nav.tick };
  });
  await player.send("nav:watch-units", { version: 1 });
  await player.send("nav:move", { units: [unit], x: 31.5, y: 30.5 });
  await room.tickUntil(() => shown, player);
  expect(shown.crossing).toEqual({ unit, link, to: { x: 30.5, y: 30.5 }, tick: shown.tick + 1, ticks: 0 });
});

test("the army of a player who leaves goes over a few ticks", async () => {
  const room = await hostRoom({ map: new Grid(64, 64) });
  const player = await join(room);
  fill(room.world, 2500, player.id);
  await player.room.leave();
  const counts = [room.world.unitCount];
  for (let tick = 0; tick < 2; tick++) counts.push(await room.tick().then(() => room.world.unitCount));
  expect(counts).toEqual([1500, 500, 0]);
});
