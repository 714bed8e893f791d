import { expect, test } from "vitest";
import { useServer } from "../room/harness.js";
import { draw } from "../support/draw.js";
import { distance, drivenGame, longestStep, SLOW_LINK } from "./driven-game.js";
import { wallGap } from "./wall-gap.js";

const TILE = 32;
/** Three floors side by side. A stair leads to the second, which a gate parts, and a ledge from there to the third. */
const TOWER = `
  ........#...........#......
  ........#...........#......
  ........#...........#......`;

useServer();

/** Gives a function that plays until a promise has resolved, and gives its value. */
const settler =
  ({ playUntil }) =>
  async (promise) => {
    const values = [];
    promise.then((value) => values.push(value));
    await playUntil(() => values.length > 0);
    return values[0];
  };

async function towerGame(options, more) {
  const { grid } = draw(TOWER);
  const stair = grid.link({ x: 7, y: 1 }, { x: 9, y: 1 }, { durationMs: 600 });
  const ledge = grid.link({ x: 19, y: 1 }, { x: 22, y: 1 }, { oneWay: true });
  const game = await drivenGame({ map: grid, ...options }, more);
  return { ...game, stair, ledge, settled: settler(game) };
}

test.each(["schema", "stream"])(
  "with the %s, a monster chases a player up a stair, through its own team's gate and down a ledge",
  async (sync) => {
    const { nav, world, stair, ledge, play, playUntil, spawn, settled, onFrame } = await towerGame(
      { sync },
      { client: { scale: TILE } },
    );
    const player = await spawn({ x: 4.5, y: 1.5, team: "heroes" });
    const monster = await spawn({ x: 0.5, y: 1.5, team: "monsters", owner: "dungeon", speed: 2 });
    const crossed = new Set();
    onFrame.push(() => {
      for (const { unit, link } of world.crossed) if (unit === monster.id) crossed.add(link);
    });
    world.follow([monster.id], player.id, { range: 1.2 });
    const flight = nav.move([player.id], { x: 25.5 * TILE, y: 1.5 * TILE });
    await playUntil(() => world.unit(player.id).x > 16);
    const gate = world.place({ x: 14, y: 0, width: 1, height: 3 }, { gate: true, team: "monsters" });

    expect(await settled(flight)).toMatchObject([{ outcome: "arrived" }]);
    await playUntil(() => distance(monster.unit, player.unit) < 1.25 * TILE && monster.unit.x > 22 * TILE);
    await play(500);
    expect([...crossed]).toEqual([stair, ledge]);
    expect(nav.structures).toEqual([
      { id: gate.id, x: 448, y: 0, width: 32, height: 96, team: "monsters", gate: true },
    ]);
    expect(nav.links).toMatchObject([
      { id: stair, from: { x: 224, y: 32 } },
      { id: ledge, oneWay: true },
    ]);

    const framesIn = (column) => monster.frames.filter(({ x }) => Math.floor(x / TILE) === column).length;
    expect(framesIn(8), "the stair is a glide").toBeGreaterThan(15);
    expect(framesIn(14), "it walks through the gate").toBeGreaterThan(15);
    expect(framesIn(20) + framesIn(21), "the ledge is a jump").toBe(0);
    expect(await settled(nav.preview(player.id, { x: 0, y: 0 }))).toMatchObject({ status: "partial" });
  },
);

test("a preview is the walk that a move then gives, and the reachable cells stop at a stranger's gate", async () => {
  const { nav, world, play, spawn, settled } = await towerGame({}, { client: { scale: TILE } });
  const { id, unit, frames } = await spawn({ x: 0.5, y: 0.5, team: "heroes" });
  world.grid.edit({ x: 2, y: 0, height: 2, blocked: true });
  world.place({ x: 6, y: 0, width: 1, height: 3 }, { gate: true, team: "monsters" });
  const goal = { x: 4.5 * TILE, y: 0.5 * TILE };
  const preview = await settled(nav.preview(id, goal));
  const cells = await settled(nav.reachable(id, 100 * TILE));
  expect([cells.length, Math.max(...cells.map((cell) => nav.cellAt(cell).x))]).toEqual([16, 5]);

  await settled(nav.move([id], goal));
  await play(500);
  const walked = frames.slice(1).reduce((sum, frame, index) => sum + distance(frame, frames[index]), 0);
  expect(preview).toMatchObject({ status: "found" });
  expect(preview.points.at(-1)).toEqual({ x: unit.x, y: unit.y });
  expect(preview.distance / walked).toBeCloseTo(1, 0.5);
});

test("a steered unit glides up a stair and jumps down a ledge, over a slow link", async () => {
  const { nav, world, play, playUntil, spawn } = await towerGame({}, { link: SLOW_LINK });
  const { id, unit, frames } = await spawn({ x: 4.5, y: 1.5 });
  nav.steer(id, { x: 1, y: 0 });
  await playUntil(() => unit.x > 26);
  nav.steer(id, { x: 0, y: 0 });
  await play(1500);
  const [upstairs, below] = [frames.filter(({ x }) => x < 20), frames.filter(({ x }) => x >= 20)];
  expect(longestStep(upstairs)).toBeLessThan(0.25);
  expect(Math.min(...below.map((frame) => wallGap(world.grid, frame)))).toBeGreaterThan(0.39);
  expect(below[0].x).toBeGreaterThan(22);
  expect(distance(unit, world.unit(id))).toBeLessThan(0.001);
});
