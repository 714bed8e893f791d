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

test.each([20, 40, 255, 700])("%i owners with backlogs get equal numbers of routes", (owners) => {
  const pool = new ManualPool();
  const world = new World(new Grid(120, owners), { pool });
  for (let y = 0; y < owners; y++) {
    const count = Math.ceil(2000 / owners);
    const army = Array.from({ length: count }, () => world.spawn({ x: 5, y, radius: 0.1, owner: `${y}` }));
    world.move(army, { x: 19, y });
  }
  pool.deliverAll();
  const served = new Array(owners).fill(0);
  for (let tick = 1; tick <= 3; tick++) {
    world.step();
    for (const { unit } of world.started) served[Number(world.unit(unit).owner)]++;
    expect(Math.min(...served)).toBe(Math.floor((600 * tick) / owners));
    expect(Math.max(...served)).toBe(Math.ceil((600 * tick) / owners));
  }
});
