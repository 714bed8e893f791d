import { expect, test } from "vitest";
import { block } from "../simulation/scenes.js";
import { all, openWorld } from "../support/scene.js";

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

test("a member that waits long for its formation is not stuck", () => {
  const { watched, world } = openWorld(90, 20, { tickMs: 200 });
  const rear = watched.spawnMany(6, { x: 4, y: 10, speed: 1 });
  world.move([...rear, watched.spawn({ x: 40, y: 10 })], { x: 85, y: 10 }, { formation: "column" });
  expect(watched.runUntilOutcomes(7, 60)).toEqual(all(7, "arrived"));
});
