import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { Grid, PathPool, World } from "../../server/index.js";
import { ManualPool } from "../support/manual-pool.js";
import { scene } from "../support/scene.js";

const ROOM = "u.......G / ########. / B.......t";

test.each(["move", "approach", "follow", "patrol"])(
  "a full search queue rejects a new %s, and the old orders go on",
  (kind) => {
    const pool = new ManualPool();
    const { watched, world, ids, at } = scene(ROOM, { u: {}, B: {} }, { pool });
    const old = world.move(ids.u, at.G[0]);
    pool.deliverAll();
    world.hold(ids.u, { queue: true });
    watched.run(5);
    pool.refusal = "the queue is full";
    const order = world[kind](ids.u, { follow: ids.B[0], patrol: at.B }[kind] ?? at.B[0]);
    watched.runUntilOutcomes(2);
    expect(watched.outcomes).toMatchObject([
      { order, outcome: "rejected", reason: "the queue is full" },
      { order: old, outcome: "arrived" },
    ]);
    expect(world.unit(ids.u[0])).toMatchObject({ ...at.G[0], activity: "hold" });
  },
);

test("a pool's wait limit never leaves a unit with neither its new order nor its old one", async () => {
  const pool = new PathPool({ workers: 1, maxWaitMs: 1 });
  onTestFinished(() => pool.close());
  const grid = Grid.from(120, 120, (x, y) => ({ penalty: (x * 7 + y * 13) % 30 }));
  const world = new World(grid, { pool });
  const ids = Array.from({ length: 200 }, () => world.spawn({ x: 5, y: 5, owner: "ann" }));
  const [holders, idlers] = [0, 1].map((turn) => ids.filter((_, index) => index % 2 === turn));
  const hold = world.hold(holders);
  for (const id of ids) world.move([id], { x: 119, y: id / 2 });
  const [rejected, started] = [[], []];
  while (ids.some((id) => world.plan(id).waiting === "waiting for a path")) {
    await setImmediate();
    for (const { unit, outcome } of world.step()) if (outcome === "rejected") rejected.push(unit);
    started.push(...world.started.filter(({ order }) => order !== hold).map(({ unit }) => unit));
  }
  expect(idlers.filter((id) => rejected.includes(id))).not.toEqual([]);
  // An order that has superseded another waits however long it takes.
  expect(holders.filter((id) => rejected.includes(id))).toEqual([]);
  expect(started).toEqual(expect.arrayContaining(holders));
});

test.each([
  ["goal", (world, ids, n) => world.move(ids, { x: n, y: 0.5 }, { queue: true })],
  ["range", (world, ids, n) => world.move(ids, { x: 1, y: 0.5 }, { queue: true, range: n })],
  ["rectangle", (world, ids, n) => world.approach(ids, { x: 1, y: 0, width: n }, { queue: true })],
  ["target", (world, ids, n) => world.follow(ids, n, { queue: true })],
  ["patrol point", (world, ids, n) => world.patrol(ids, [{ x: n, y: 0.5 }], { queue: true })],
])("two worlds that differ only in a queued %s have different hashes", (_, enqueue) => {
  const [first, again, other] = [2, 2, 3].map((n) => {
    const { world, ids, at } = scene(ROOM, { u: {}, B: {}, t: {} });
    world.move(ids.u, at.G[0]);
    enqueue(world, ids.u, n);
    world.step();
    return world.hash();
  });
  expect(again).toBe(first);
  expect(other).not.toBe(first);
});
