import { expect, test } from "vitest";
import { block } from "../simulation/scenes.js";
import { openWorld } from "../support/scene.js";

test.each([0.1, 0.4])(
  "on tiles, a move to a held cell ends corner to corner with it, at radius %f",
  (radius) => {
    const { watched, world } = openWorld(30, 20, { tileLocked: true });
    const goal = { x: 20.5, y: 10.5 };
    world.hold([watched.spawn({ ...goal, radius })]);
    world.move([watched.spawn({ x: 14.5, y: 4.5, radius })], goal);
    expect(watched.runUntilOutcomes(1, 4)).toEqual(["partial"]);
  },
);

test.each([2.5, 9.5, 10.6, 11.5])("a gang from %f does not jostle its own onto an unbuilt site", (start) => {
  const { watched, world } = openWorld(24, 24);
  const site = { x: 10, y: 10, width: 3, height: 3 };
  const ids = block(start - 0.5, start - 0.5, 4, 4).map((point) => watched.spawn(point));
  world.approach(ids, site);
  expect(watched.runUntilOutcomes(16)).toHaveLength(16);
  watched.run(80);
  expect(world.place(site).reason).toBeUndefined();
});

test("a unit whose order lets its pace dwindle to nothing is waiting, and not stuck", () => {
  const { watched, world } = openWorld(30, 5);
  const id = watched.spawn({ x: 2.5, y: 2.5 });
  const { navigator, roster } = Reflect.get(world, "parts");
  world.move([id], { x: 27.5, y: 2.5 });
  watched.run(20);
  navigator.setPace(roster.get(id), 1e-17);
  expect(watched.runUntilOutcomes(1, 15)).toEqual([]);
  navigator.resetPace(roster.get(id));
  expect(watched.runUntilOutcomes(1)).toEqual(["arrived"]);
});
