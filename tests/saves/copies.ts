import { expect } from "vitest";
import { World } from "../../server/browser.js";
import { Game, viewOf } from "./game.js";

export const TICKS = 200;

/** Plays a seeded game beside copies of it, saved and restored along the way. */
export function expectCopiesToStayEqual(seed: number) {
  const game = new Game(seed);
  // Its twin is never saved, hashed or asked anything.
  const twin = new Game(seed);
  let worlds = [game.world];
  for (let tick = 0; tick < TICKS; tick++) {
    const [results, ...others] = game.tell(worlds);
    for (const other of others) expect(other).toEqual(results);
    twin.tell();
    if (game.chance(0.06) !== twin.chance(0.06)) throw new Error("the twins have drawn apart");
    if ((tick * 7 + seed) % 17 === 0 || (results.length > 3 && tick % 2 === 0)) {
      const copy = World.restore(worlds.at(-1)!.save());
      expect(copy.hash()).toBe(game.world.hash());
      expect(viewOf(copy)).toEqual(viewOf(game.world));
      worlds = [...worlds.slice(0, 2), copy];
    }
    const [first, ...rest] = worlds.map((world) => [
      world.step(),
      world.started,
      world.crossed,
      world.hash(),
    ]);
    for (const other of rest) expect(other, `tick ${tick}`).toEqual(first);
    twin.world.step();
  }
  expect(twin.world.hash()).toBe(game.world.hash());
}
