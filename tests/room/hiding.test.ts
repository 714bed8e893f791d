import { describe, expect, test } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { scene } from "../support/scene.js";
import { hostRoom, join, joinStream, sorted, useServer } from "./harness.js";

useServer();

const at = (x: number, y: number) => ({ x, y });

describe.each([
  ["schema", join],
  ["stream", joinStream],
])("with the %s", (sync, enter) => {
  /** Each of three clients is a team. Two bushes lie in row 2, and touch a third only at a corner. */
  async function field(fog) {
    const map = new Grid(60, 9);
    for (const bush of [
      { x: 4, y: 2, width: 3 },
      { x: 9, y: 2 },
      { x: 7, y: 3 },
    ])
      map.edit({ ...bush, terrain: "bush" });
    const waiting = ["red", "blue", "green"];
    const room = await hostRoom({ map, sync, fog, opaque: ["bush"], teamOf: () => waiting.shift() }, true);
    const clients = { red: await enter(room), blue: await enter(room), green: await enter(room) };
    const { world } = room;
    const spawn = (team, x, y, more = {}) =>
      world.spawn({ x: x + 0.5, y: y + 0.5, team, owner: clients[team].id, ...more });
    /** Both by the room's fog and by the world's own. */
    async function expectSeen(team, ids) {
      await room.tick(...Object.values(clients));
      const side = { owner: clients[team].id, team };
      expect(clients[team].seenIds).toEqual(sorted(ids));
      expect(sorted(world.unitIds().filter((id) => world.isOutOfFog(side, id)))).toEqual(sorted(ids));
    }
    return { room, world, clients, spawn, expectSeen };
  }

  test.each([true, { walls: true }])(
    "under fog %j, a unit in a bush sees out, and is seen from it or from the air",
    async (fog) => {
      const { world, spawn, expectSeen } = await field(fog);
      const [hider, seeker] = [spawn("red", 4, 2), spawn("blue", 3, 2)];
      await expectSeen("blue", [seeker]);
      await expectSeen("red", [hider, seeker]);
      world.teleport(seeker, at(7.5, 3.5));
      await expectSeen("blue", [seeker]);
      world.teleport(seeker, at(6.5, 2.5));
      await expectSeen("blue", [hider, seeker]);
      world.grid.edit({ x: 5, y: 2, terrain: "ground" });
      await expectSeen("blue", [seeker]);
      const bird = spawn("blue", 9, 2, { flies: true });
      await expectSeen("blue", [hider, seeker, bird]);
      await expectSeen("red", [hider, bird]);
    },
  );

  test.each([false, true])(
    "a bush, a fence and a rock block a line only with walls (%s), and never a flyer's",
    async (walls) => {
      const { world, spawn, expectSeen } = await field({ walls });
      world.grid.fence(at(8, 5), at(8, 6));
      world.grid.edit({ x: 10, y: 4, blocked: true });
      const eye = spawn("blue", 8, 2);
      const hidden = [spawn("red", 11, 2), spawn("red", 8, 6), spawn("red", 11, 5)];
      const bird = spawn("red", 12, 6, { flies: true });
      await expectSeen("blue", [eye, bird, ...(walls ? [] : hidden)]);
      for (const id of hidden) world.despawn(id);
      await expectSeen("red", [eye, bird]);
    },
  );

  test("allies share their sight, but not that of their allies, and get no rights", async () => {
    const { room, world, clients, spawn, expectSeen } = await field(true);
    const [red, blue, green] = [spawn("red", 4, 2), spawn("blue", 30, 2), spawn("green", 55, 2)];
    const [byBlue, byGreen] = [35, 58].map((x) => world.spawn({ x, y: 5 }));
    for (const client of Object.values(clients)) await client.send("nav:watch-grid", {});
    const told = (team) =>
      clients[team].messages.filter(({ type }) => type === "nav:allies").map(({ body }) => body.join(" "));
    world.ally("red", "blue");
    expect(room.plugins.nav.sees(room.clients[0], byBlue)).toBe(true);
    await expectSeen("green", [green, byGreen]);
    world.ally("blue", "green");
    await expectSeen("red", [red, blue, byBlue]);
    await expectSeen("blue", [red, blue, green, byBlue, byGreen]);
    await clients.red.send("nav:move", { units: [blue], x: 1, y: 1, order: 1 });
    await expectSeen("green", [blue, green, byBlue, byGreen]);
    expect(world.unit(blue).activity).toBe("idle");
    world.ally("red", "blue", false);
    await expectSeen("red", [red]);
    await expectSeen("red", [red]);
    expect([told("red"), told("green")]).toEqual([["red,blue", ""], ["blue,green"]]);
  });
});

test("an archer under a flyer that is over a rock shoots from where it stands, and a bush stops no cast", () => {
  const { watched, world, grid, ids, at } = scene("a.#F#.b.G", { a: {} }, { opaque: ["bush"] });
  grid.edit({ ...at.F[0], blocked: true });
  grid.edit({ ...at.b[0], terrain: "bush" });
  world.follow(ids.a, watched.spawn({ ...at.F[0], flies: true }), { range: 5, lineOfSight: true });
  watched.run(30);
  expect([watched.lastMovedAt, world.plan(ids.a[0]).waiting]).toEqual([0, "in range"]);
  const near = { x: 5.5, y: 0.5 };
  expect([
    world.cast(near, at.G[0]),
    world.sightClear(near, at.G[0]),
    world.sightClear(at.b[0], near),
  ]).toEqual([undefined, false, true]);
});
