import { describe, expect, test, vi } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { Pathfinder } from "../../server/search/pathfinder.js";
import { World } from "../../server/world/world.js";
import { seededRandom } from "../../shared/random.js";
import { hostRoom, join, joinStream, sorted, useServer, worstError } from "./harness.js";

useServer();

describe("fog", () => {
  test.each([false, true])(
    "shows each of 35 clients just what its own units see (walls: %s)",
    async (walls) => {
      const random = seededRandom(4);
      const map = Grid.from(90, 90, () => random() < 0.1);
      const room = await hostRoom({ map, sync: "both", fog: { walls } });
      const { world } = room;
      const finder = new Pathfinder(map);
      const sees = (eye, unit) =>
        Math.hypot(eye.x - unit.x, eye.y - unit.y) <= 8 && (!walls || finder.lineOfSight(eye, unit));
      const place = () => ({ x: 90 * random(), y: 90 * random() });
      const players = [];
      while (players.length < 35) players.push(await (players.length % 5 ? joinStream(room) : join(room)));
      for (const { id } of [...players, ...players, { id: "nobody" }])
        world.move([world.spawn({ ...place(), owner: id })], place());
      for (let tick = 0; tick < 12; tick++) {
        world.despawn(world.unitIds()[tick]);
        if (tick % 2) world.spawn({ ...place(), owner: players[tick].id });
        await room.tick(...players);
        const units = world.unitIds().map((id) => world.unit(id));
        for (const player of players) {
          const eyes = units.filter(({ owner }) => owner === player.id);
          const seen = units.filter((unit) => eyes.some((eye) => sees(eye, unit)));
          expect(player.seenIds).toEqual(sorted(seen.map(({ id }) => id)));
          expect(worstError(player, world, player.seenIds)).toBeLessThanOrEqual(0.1);
          const side = { owner: player.id, team: undefined };
          expect(sorted(world.unitIds().filter((id) => world.isOutOfFog(side, id)))).toEqual(player.seenIds);
        }
      }
    },
  );
});

const teams = (...names) => {
  const waiting = [...names];
  return () => waiting.shift();
};

describe.each([
  ["schema", join],
  ["stream", joinStream],
])("with the %s", (sync, enter) => {
  async function battlefield(options = {}) {
    const room = await hostRoom({ sync, fog: true, teamOf: teams("red", "red", "blue"), ...options }, true);
    const [ada, bob, eve] = [await enter(room), await enter(room), await enter(room)];
    return { room, world: room.world, ada, bob, eve, tick: () => room.tick(ada, bob, eve) };
  }

  test("a team shares its sight, however far each unit sees, and `sees` agrees at once", async () => {
    const { room, world, ada, bob, eve, tick } = await battlefield();
    const tower = world.spawn({ x: 2.5, y: 2.5, owner: ada.id, team: "red", sight: 20 });
    const [near, far] = [22.5, 23.5].map((x) => world.spawn({ x, y: 2.5, owner: eve.id, team: "blue" }));
    const sees = (seat) => world.unitIds().filter((id) => room.plugins.nav.sees(room.clients[seat], id));
    const expectSeen = async (red, blue) => {
      expect([sees(1), sees(2)]).toEqual([red, blue]);
      await tick();
      expect([ada.seenIds, bob.seenIds, eve.seenIds, sees(1)]).toEqual([
        sorted(red),
        sorted(red),
        sorted(blue),
        red,
      ]);
    };
    await expectSeen([tower, near], [near, far]);
    world.setUnit(tower, { sight: 0 });
    await expectSeen([tower], [near, far]);
    world.setUnit(far, { owner: "nobody", team: "red" });
    await expectSeen([tower, near, far], [near, far]);
    expect(eve.unit(far)).toMatchObject({ owner: "nobody", team: "red" });
  });

  test("walls hide a unit, unless their terrain is transparent", async () => {
    const { world, ada, tick } = await battlefield({ fog: { walls: true }, transparent: ["water"] });
    const [own, other] = ["red", "blue"].map((team, i) => world.spawn({ x: 2.5 + 4 * i, y: 2.5, team }));
    for (const [terrain, seen] of [
      ["rock", [own]],
      ["water", [own, other]],
    ]) {
      world.grid.edit({ x: 4, y: 0, height: 9, blocked: true, terrain });
      await tick();
      expect(ada.seenIds).toEqual(sorted(seen));
    }
  });

  test("every byte that a client gets is the same, whatever a hidden unit is and does", async () => {
    const overhear = async (isBusy) => {
      const owners = teams("ada", "bob", "eve");
      const { room, world, ada, eve, tick } = await battlefield({ ownerOf: owners, canInspect: () => true });
      world.grid.link({ x: 33, y: 30 }, { x: 33, y: 36 });
      const own = world.spawn({ x: 2.5, y: 2.5, owner: "ada", team: "red" });
      const hidden = world.spawn({ x: 30.5, y: 30.5, owner: "eve", team: "blue", data: { plot: isBusy } });
      await tick();
      ada.frames = [];
      await ada.send("nav:watch-units", { version: 1 });
      for (const type of ["nav:watch-routes", "nav:watch-plans"])
        await ada.send(type, { units: [own, hidden] });
      await ada.send("nav:move", { units: [own], x: 6.5, y: 6.5, order: 1 });
      if (isBusy) await eve.send("nav:move", { units: [hidden], x: 33.5, y: 37.5 });
      // Past the wait for a second snapshot, which would otherwise end on any tick.
      const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 1000);
      await tick();
      clock.mockRestore();
      for (let i = 0; i < 35; i++) {
        if (isBusy) world.setUnit(hidden, { data: { health: i }, heading: i });
        await tick();
      }
      if (isBusy) world.despawn(hidden);
      await room.tick(ada);
      expect([ada.seenIds, ada.outcomes.length, eve.outcomes.length]).toEqual([[own], 1, Number(isBusy)]);
      return Buffer.concat(ada.frames).toString("hex");
    };
    expect(await overhear(true)).toBe(await overhear(false));
  });

  test("a paused unit that is given an order keeps the heading that clients have", async () => {
    const { world, ada, tick } = await battlefield();
    const unit = world.spawn({ x: 5, y: 5, team: "red", heading: 2 });
    world.pause([unit]);
    world.move([unit], { x: 20, y: 5 });
    for (let ticks = 0; ticks < 2; ticks++) await tick();
    expect(ada.unit(unit).heading).toBeCloseTo(world.unit(unit).heading, 3);
  });

  test("a unit's data, activity and heading reach those who see it, and one who joins later", async () => {
    const { room, world, ada, tick } = await battlefield({ teamOf: () => "red" });
    const id = world.spawn({ x: 9.5, y: 9.5, team: "red", heading: 2, data: { kind: 2, health: 40 } });
    await tick();
    expect(ada.unit(id).heading).toBeCloseTo(2, 3);
    world.setUnit(id, { data: { health: 39 } });
    world.move([id], { x: 9.5, y: 6.5 });
    await tick();
    expect(ada.unit(id)).toMatchObject({ activity: "move", data: '{"kind":2,"health":39}', topSpeed: 5 });
    await room.tickUntil(() => ada.unit(id).activity === "idle", ada);

    world.push(id, { x: 3, y: 0 });
    await tick();
    expect(ada.unit(id).sliding).toBe(true);
    for (let i = 0; i < 6; i++) await tick();
    const late = await enter(room);
    await room.tick(ada, late);
    for (const player of [ada, late]) {
      expect(player.unit(id)).toMatchObject({ sliding: false, data: '{"kind":2,"health":39}', vx: 0 });
      expect(player.unit(id).heading).toBeCloseTo(world.unit(id).heading, 3);
    }
  });

  test("a follower that is given a new target as the old one hides follows the new one", async () => {
    const { world, ada, tick } = await battlefield();
    const hunter = world.spawn({ x: 2.5, y: 2.5, owner: ada.id, team: "red" });
    const [hare, fox] = [6.5, 8.5].map((x) => world.spawn({ x, y: 2.5, team: "blue" }));
    await ada.send("nav:follow", { units: [hunter], target: hare, order: 1 });
    await tick();
    world.teleport(hare, { x: 35.5, y: 35.5 });
    await ada.send("nav:follow", { units: [hunter], target: fox, order: 2 });
    for (let i = 0; i < 3; i++) await tick();
    expect([ada.outcomes, world.unit(hunter).activity]).toEqual([
      [{ unit: hunter, order: 1, outcome: "superseded" }],
      "follow",
    ]);
  });
});

test.each([
  ["fog", { fog: true }],
  ["canSee", { canSee: (_, { x }) => x < 15 }],
])("under %s, a client's chase is limited by sight after a restore, and in a replay", async (_, hiding) => {
  const options = { ...hiding, ownerOf: () => "ada" };
  const before = await hostRoom(options);
  const hunter = before.world.spawn({ x: 2.5, y: 2.5, owner: "ada", speed: 2 });
  const prey = before.world.spawn({ x: 8.5, y: 2.5, owner: "eve" });
  await (await join(before)).send("nav:follow", { units: [hunter], target: prey });
  await before.tick();

  const outcomes = [];
  const room = await hostRoom({
    ...options,
    restore: before.world.save(),
    onOutcome: (each) => outcomes.push(each),
  });
  const ada = await join(room);
  const recording = room.world.record();
  for (let tick = 0; tick < 5; tick++) await room.tick(ada);
  room.world.teleport(prey, { x: 35.5, y: 35.5 });
  await room.tickUntil(() => outcomes.length, ada);
  expect(outcomes).toMatchObject([{ outcome: "cancelled", reason: "the target is out of sight" }]);
  expect(room.world.unit(hunter)).toMatchObject({ x: 8.5, y: 2.5 });

  const replay = World.replay(recording.stop());
  while (replay.step());
  expect([replay.matches, replay.world.hash()]).toEqual([true, room.world.hash()]);
});
