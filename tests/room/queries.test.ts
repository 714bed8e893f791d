import { expect, test, vi } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { localPool as pool } from "../support/local-pool.js";
import { oneUnit, until, useServer } from "./harness.js";

useServer();

test("a preview and the reachable cells are those of the world, and come without a tick", async () => {
  const { world, player, unit } = await oneUnit({ pool });
  world.grid.edit({ x: 4, y: 0, height: 5, blocked: true });
  player.room.send("nav:preview", { unit, x: 8.5, y: 2.5, order: 1 });
  player.room.send("nav:reachable", { unit, budget: 3 });
  await until(() => player.got("nav:previewed").length + player.got("nav:reached").length === 2);
  const { points, distance } = await world.preview(unit, { x: 8.5, y: 2.5 });
  const cells = await world.reachable(unit, 3);
  expect(distance).toBeGreaterThan(7);
  expect(player.got("nav:previewed")).toEqual([
    { order: 1, status: "found", points: points.flatMap(({ x, y }) => [x, y]), distance },
  ]);
  expect(player.got("nav:reached")).toEqual([{ cells: cells.flatMap(({ x, y, cost }) => [x, y, cost]) }]);
});

test("a query about another's unit, or out of shape or too large, is refused with its reason", async () => {
  const { room, world, player, unit } = await oneUnit({ pool, map: new Grid(200, 200) });
  const stranger = world.spawn({ x: 9, y: 9, owner: "other" });
  await player.send("nav:preview", { unit: stranger, x: 1, y: 1, order: 1 });
  await player.send("nav:reachable", { unit: 999, budget: 1, order: 2 });
  await player.send("nav:preview", { unit, x: "here", y: 1, order: 3 });
  await player.send("nav:reachable", { unit, budget: 101, order: 4 });
  await room.tick(player);
  expect(player.errors).toEqual(
    ["not your unit", "not your unit", "x must", "budget must"].map((reason, index) => ({
      order: index + 1,
      reason: expect.stringContaining(reason),
    })),
  );
});

test.each([
  ["nav:preview", { x: 9, y: 9 }, "nav:previewed", 60],
  ["nav:reachable", { budget: 100 }, "nav:reached", 2],
])("in a flood of %s each has one answer, and most are refusals", async (type, fields, answer, allowed) => {
  const { room, player, unit } = await oneUnit({ pool, map: new Grid(200, 200) });
  const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now());
  for (let order = 0; order < 200; order++) player.room.send(type, { unit, ...fields, order });
  await room.tickUntil(() => player.got(answer).length + player.errors.length === 200, player);
  clock.mockRestore();
  expect(player.got(answer).length).toBeGreaterThanOrEqual(allowed - 1);
  expect(player.got(answer).length).toBeLessThanOrEqual(allowed);
  expect(new Set([...player.got(answer), ...player.errors].map(({ order }) => order)).size).toBe(200);
  expect(player.errors[0].reason).toBe("too many queries a second");
});

test("a query whose search fails is refused", async () => {
  const { room, world, player, unit } = await oneUnit({ pool });
  vi.spyOn(world, "previewAhead").mockRejectedValue(new Error("the search queue is full"));
  await player.send("nav:preview", { unit, x: 1, y: 1, order: 7 });
  await room.tick(player);
  expect(player.errors).toEqual([{ order: 7, reason: "the search queue is full" }]);
});
