import { expect, test } from "vitest";
import { openWorld } from "../support/scene.js";

test.each([false, true].flatMap((tileLocked) => [2, 5, 8, 20].map((range) => ({ tileLocked, range }))))(
  "a follower that needs a line of sight goes into its target's bush: %j",
  ({ tileLocked, range }) => {
    const { watched, world, grid } = openWorld(30, 15, { tileLocked, opaque: ["bush"] });
    grid.edit({ x: 15, y: 6, width: 3, height: 3, terrain: "bush" });
    const [id, target] = [1.5, 16.5].map((x) => watched.spawn({ x, y: 7.5 }));
    world.follow([id], target, { range, lineOfSight: true });
    watched.run(200);
    expect(world.plan(id).waiting).toBe("in range");
    expect(world.sightClear(world.unit(id), world.unit(target))).toBe(true);
  },
);
