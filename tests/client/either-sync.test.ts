import { describe, expect, test } from "vitest";
import { NavClient } from "../../client/index.js";
import { Grid } from "../../server/index.js";
import { fill, useServer } from "../room/harness.js";
import { draw } from "../support/draw.js";
import { distance, drivenGame, longestStep } from "./driven-game.js";

useServer();

describe.each(["schema", "stream"])("with the %s", (sync) => {
  test("a crowd walks smoothly, and rests exactly where the server has it, facing the same way", async () => {
    const { nav, world, play, playUntil, spawn } = await drivenGame({ sync });
    const { id, frames } = await spawn({ x: 20.5, y: 5.5 });
    const ids = [id, ...fill(world, 30, nav.owner)];
    let outcomes;
    nav.move(ids, { x: 30, y: 20 }).then((ended) => {
      outcomes = ended;
    });
    await playUntil(() => outcomes);
    await play(2000);
    expect(longestStep(frames)).toBeLessThan(0.12);
    for (const id of ids) {
      const [shown, real] = [nav.units.get(id), world.unit(id)];
      expect(distance(shown, real)).toBeLessThan(1e-5);
      expect(Math.cos(shown.heading - real.heading)).toBeCloseTo(1, 4);
      expect(shown).toMatchObject({ speed: 0, activity: "idle" });
    }
  });

  test("units come and go with the viewport, each as one object while it is in view", async () => {
    const { nav, world, playUntil } = await drivenGame({
      sync,
      filterByViewport: true,
      map: new Grid(200, 20),
    });
    const [west, east] = [5, 195].map((x) => world.spawn({ x, y: 5, owner: "other" }));
    const shown = new Set();
    nav.on("add", (unit) => shown.add(unit));
    nav.on("remove", (unit) => shown.delete(unit));
    for (const [x, id] of [
      [0, west],
      [190, east],
      [0, west],
    ]) {
      nav.setViewport({ x, y: 0, width: 10, height: 10 });
      await playUntil(() => nav.units.has(id) && nav.units.size === 1);
      expect([...shown]).toEqual([nav.units.get(id)]);
    }
    world.despawn(west);
    await playUntil(() => shown.size === 0);
  });

  test("a second helper on the same room gets the units that the first had", async () => {
    const { nav, joined, playUntil, spawn } = await drivenGame({ sync });
    const { id } = await spawn({ x: 5, y: 6 });
    nav.dispose();
    const second = new NavClient(joined);
    await playUntil(() => second.status === "connected");
    expect(second.units.get(id)).toMatchObject({ x: 5, y: 6 });
    second.dispose();
  });

  test("a unit has its team, data, activity and heading, and each change is told once", async () => {
    const { nav, world, play, spawn } = await drivenGame({ sync });
    const { id, unit } = await spawn({ x: 5, y: 5, team: "red", heading: 2, data: { kind: 2, health: 40 } });
    expect(unit).toMatchObject({ team: "red", heading: expect.closeTo(2), data: { kind: 2, health: 40 } });
    const heard = [];
    nav.on("data", (changed) => heard.push([changed === unit, changed.team, changed.data]));
    for (const change of [{ data: { health: 30 } }, { heading: -1 }, { team: "blue" }]) {
      world.setUnit(id, change);
      await play(600);
    }
    nav.hold([id]);
    await play(300);
    const data = { kind: 2, health: 30 };
    expect(heard).toEqual([
      [true, "red", data],
      [true, "blue", data],
    ]);
    expect(unit).toMatchObject({ activity: "hold", heading: expect.closeTo(-1) });
  });
});

test("plans show what a unit was told, and an order into a sealed pen says so before it ends", async () => {
  const { nav, playUntil, spawn } = await drivenGame({ map: draw("........#./........#.").grid });
  const { id } = await spawn({ x: 0.5, y: 0.5 });
  const heard = [];
  nav.on("noWay", (units) => heard.push(...units));
  nav.watchPlans([id]);
  const move = nav.move([id], { x: 9.5, y: 0.5 });
  const hold = nav.hold([id], { queue: true });
  await playUntil(() => heard.length > 0 && nav.plans.has(id));
  expect(heard).toEqual([{ unit: id, order: move.order }]);
  expect(nav.plans.get(id).orders).toMatchObject([
    { type: "move", order: move.order, points: [{ x: 9.5, y: 0.5 }] },
    { type: "hold", order: hold.order },
  ]);
  nav.stop([id]);
  await playUntil(() => nav.plans.size === 0);
});
