import { expect, test } from "vitest";
import { Grid, World } from "../../server/index.js";
import { ManualPool } from "../support/manual-pool.js";

test("one owner's backlog of paths does not delay another's", () => {
  const pool = new ManualPool();
  const world = new World(new Grid(100, 100), { pool });
  const horde = Array.from({ length: 3000 }, () => world.spawn({ x: 50, y: 50, owner: "many" }));
  const scout = world.spawn({ x: 1, y: 1, owner: "one" });
  world.move(horde, { x: 90, y: 90 });
  const order = world.move([scout], { x: 9, y: 1 });
  pool.deliverAll();
  world.step();
  expect(world.started).toContainEqual({ unit: scout, order });
  expect(world.started).toHaveLength(600);
});
