import { expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { block } from "../simulation/scenes.js";

test.each([false, true])(
  "units that come and go at one point get the nearest spots, as in a restored world: tileLocked %s",
  (tileLocked) => {
    const random = seededRandom(4);
    const world = new World(
      Grid.from(40, 40, () => random() < 0.1),
      { tileLocked },
    );
    const point = { x: 20.2, y: 20.7 };
    for (const start of block(1, 1, 10, 15)) world.spawn(start);
    for (const id of world.unitIds()) world.teleport(id, point);
    for (let round = 0; round < 40; round++) {
      const copy = World.restore(world.save());
      const [gone, moved] = [0, 1].map((half) => world.unitIds()[75 * half + Math.floor(70 * random())]);
      for (const each of [world, copy]) {
        each.despawn(gone);
        if (round % 2) each.teleport(moved, point);
        each.spawn(point);
      }
      expect(world.hash()).toBe(copy.hash());
    }
  },
);

test("more than 1,000 followers all come into range, and hear soon that their targets are gone", () => {
  const world = new World(new Grid(150, 150));
  const pairs = block(1, 1, 24, 48, 3).map(({ x, y }) =>
    [x, x + 2.2].map((x) => world.spawn({ x: 2 * x, y })),
  );
  for (const [id, target] of pairs) world.follow([id], target, { range: 1.2 });
  for (let tick = 0; tick < 30; tick++) world.step();
  expect(pairs.filter(([id, target]) => !world.unitsWithin(world.unit(id), 1.2).includes(target))).toEqual(
    [],
  );
  for (const [, target] of pairs) world.despawn(target);
  const outcomes = [1, 2, 3].flatMap(() => world.step());
  expect(outcomes.map(({ outcome }) => outcome)).toEqual(pairs.map(() => "cancelled"));
});
