// A team with a gate walks on a grid of its own, which must not outlive its use.
import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { PathPool } from "../../dist/server/index.js";
import { collectGarbage } from "../../server/cli/collect-garbage.js";
import { Grid, World } from "../../server/index.js";

const wallWithGap = () => Grid.from(20, 5, (x, y) => x === 10 && y !== 2);

async function walk(world: World, unit: number, x: number) {
  const order = world.move([unit], { x, y: 2.5 }, { partial: false });
  for (;;) {
    const ended = world.step().find((outcome) => outcome.order === order);
    if (ended) return ended.outcome;
    await setImmediate();
  }
}

test.each([
  ["remove their gate and leave", true, true],
  ["remove their gate and stay", true, false],
  ["leave their gate behind", false, true],
])("few grids are kept, here or in the pool, of 40 visitors who %s", async (_, removes, leaves) => {
  const pool = new PathPool({ workers: 1 });
  onTestFinished(() => pool.close());
  const forgotten = [];
  const post = pool.threads[0].postMessage.bind(pool.threads[0]);
  pool.threads[0].postMessage = (batch) => {
    forgotten.push(...batch.forgottenGrids);
    post(batch);
  };
  const world = new World(new Grid(50, 50), { pool });
  const grids = [];
  for (let visitor = 0; visitor < 40; visitor++) {
    const team = `team ${visitor}`;
    const unit = world.spawn({ x: 1.5, y: 2.5, team, speed: 50, collides: false });
    const { id } = world.place({ x: visitor, y: 40 }, { team, gate: true });
    expect(await walk(world, unit, 5.5)).toBe("arrived");
    grids.push(new WeakRef(Reflect.get(world, "parts").roster.get(unit).profile.searchGrid));
    if (removes) world.demolish(id);
    if (leaves) world.despawn(unit);
  }
  for (let tick = 0; tick < 20; tick++) world.step();
  await vi.waitUntil(() => forgotten.length >= 36);
  collectGarbage();
  // The scratch memory of the last walk may still hold one.
  expect(grids.filter((grid) => grid.deref()).length).toBeLessThanOrEqual(leaves ? 1 : 4);
});

test("a team whose grid was dropped passes its gate again, and no other team does", async () => {
  const world = new World(wallWithGap());
  const gateOf = (team: string, site = { x: 10, y: 2 }) => world.place(site, { team, gate: true }).id;
  const red = world.spawn({ x: 1.5, y: 2.5, team: "red" });
  world.demolish(gateOf("red"));
  for (const team of "abcde") world.demolish(gateOf(team));
  gateOf("red");
  expect(await walk(world, red, 15.5)).toBe("arrived");
  world.despawn(red);
  const blue = world.spawn({ x: 1.5, y: 2.5, team: "blue" });
  expect(await walk(world, blue, 15.5)).toBe("unreachable");
  for (let tick = 0; tick < 20; tick++) world.step();
  world.setUnit(blue, { team: "red" });
  expect(await walk(world, blue, 15.5)).toBe("arrived");
});
