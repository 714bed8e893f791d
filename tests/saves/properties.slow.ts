import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { PathPool } from "../../dist/server/index.js";
import { Grid, World } from "../../server/browser.js";
import { seededRandom } from "../../shared/random.js";
import { ManualPool } from "../support/manual-pool.js";
import { expectCopiesToStayEqual, TICKS } from "./copies.js";
import { fromOtherVersion } from "./documents.js";
import { Game, misbehave, seeds, viewOf } from "./game.js";
import { expectMeaning, meaningOf } from "./meaning.js";

test.each(seeds(4))(
  "copies saved at random ticks stay equal to the original, seed %i",
  expectCopiesToStayEqual,
);

test.each(seeds(4))("another version's save keeps all that a user gave the world, seed %i", (seed) => {
  const game = new Game(seed);
  for (let tick = 1; tick <= 150; tick++) {
    game.tell();
    game.world.step();
    if (tick % 50 === 0)
      expectMeaning(World.restore(fromOtherVersion("save", game.world.save())), meaningOf(game.world));
  }
});

async function expectReplay(game: Game, betweenTicks: () => unknown) {
  const { world } = game;
  const play = async () => {
    game.tell();
    await betweenTicks();
    game.tell();
    return [world.step(), world.hash()];
  };
  for (let tick = game.pick([0, 10, 30]); tick > 0; tick--) await play();
  game.tell();
  const recording = world.record();
  const history = [];
  while (history.length < TICKS) history.push(await play());
  game.tell();

  const replay = World.replay(recording.stop());
  for (const [tick, recorded] of history.entries()) {
    expect(replay.step()).toBe(true);
    expect([replay.outcomes, replay.world.hash()], `tick ${tick}`).toEqual(recorded);
  }
  expect(replay.step()).toBe(false);
  expect(viewOf(replay.world)).toEqual(viewOf(world));
  expect(replay).toMatchObject({ ticks: TICKS, played: TICKS, matches: true, isFromOtherVersion: false });
}

test.each(seeds(8))("a replay has every hash of a world on an unreliable pool, seed %i", async (seed) => {
  const pool = new ManualPool();
  const game = new Game(seed, pool as never);
  await expectReplay(game, () => misbehave(pool, game));
});

test.each(seeds(3))("a replay has every hash of a world without a pool, seed %i", async (seed) => {
  await expectReplay(new Game(seed), () => {});
});

test.each(seeds(4))("a replay has every hash of a world on worker threads, seed %i", async (seed) => {
  const pool = new PathPool({ workers: 1 });
  try {
    const game = new Game(seed, pool);
    await expectReplay(game, () => setImmediate());
  } finally {
    await pool.close();
  }
});

// A restored world files its units in another order, so this shows whatever depends on which neighbour is seen first.
test("copies of a crowd at a door that an enemy holds stay equal", () => {
  const random = seededRandom(2);
  const world = new World(Grid.from(24, 12, (x, y) => x === 12 && y !== 6));
  world.hold([world.spawn({ x: 12.5, y: 6.5, team: "red" })]);
  const crowd = Array.from({ length: 40 }, () => world.spawn({ x: 7, y: 12 * random(), team: "blue" }));
  world.move(crowd, { x: 20.5, y: 6.5 });
  let copy = world;
  for (let tick = 0; tick < 80; tick++) {
    // Each opening makes those who were barred look again.
    if (tick % 3 === 0) world.grid.edit({ x: 23, y: 0, blocked: tick % 2 === 0 });
    if (tick % 3 === 0) copy = World.restore(world.save());
    expect([copy.step(), copy.hash()], `tick ${tick}`).toEqual([world.step(), world.hash()]);
  }
});
