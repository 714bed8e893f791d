import { expect, test } from "vitest";
import { Chaos } from "./chaos.js";

test.each([
  [1, {}],
  [2, { historyMs: 200 }],
  [3, { tileLocked: true }],
])("a world that skips its steps at rest is one that takes them, seed %i with %o", (seed, options) => {
  const [resting, restless] = [0, 1].map(() => new Chaos(seed, options));
  const partsOf = (chaos: Chaos) => Reflect.get(chaos.watched.world, "parts");
  let rested = 0;
  for (let tick = 0; tick < 4000; tick++) {
    partsOf(restless).restsAt = undefined;
    for (const chaos of [resting, restless]) {
      const { world } = chaos.watched;
      if (tick % 500 === 60) world.stop(world.unitIds());
      if (tick % 500 === 430) world.grid.edit({ ...world.unit(world.unitIds()[0]), blocked: true });
      for (const id of world.unitIds()) chaos.watched.excused.add(id);
      chaos.tick(tick % 500 < 25);
    }
    rested += Number(partsOf(resting).restsAt !== undefined);
    if (tick % 25 === 0) expect(resting.watched.world.hash()).toBe(restless.watched.world.hash());
  }
  expect(resting.watched.outcomes).toEqual(restless.watched.outcomes);
  expect(rested).toBeGreaterThan(500);
});
