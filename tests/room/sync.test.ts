import { inflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { DeadReckoning } from "../../server/room/sync/dead-reckoning.js";
import { UnitState } from "../../server/room/sync/state.js";
import { UnitTable } from "../../server/room/sync/unit-table.js";
import { World } from "../../server/world/world.js";
import { seededRandom } from "../../shared/random.js";
import { fill, hostRoom, join, oneUnit, until, useServer, worstError } from "./harness.js";

/** One unit's entry, which follows the place and velocity that a test gives it for each tick. */
function reckoned(x, y, firstTick) {
  const world = new World(new Grid(2, 2));
  const [units, entry] = [new UnitTable(world), new UnitState()];
  const lines = new DeadReckoning(units, [entry], 0.1);
  units.add(world.spawn({ x: 1, y: 1 }), 0);
  units.rows.set([x, y]);
  lines.makeRoom();
  lines.restart(0, firstTick);
  const move = (motion, tick) => {
    units.rows.set(motion);
    lines.follow(0, tick);
  };
  return { entry, move };
}

useServer();

/** The grid as a client would build it from its messages. */
function gridOf(player) {
  let copy;
  for (const { type, body } of player.messages) {
    if (type === "nav:grid")
      copy = { width: body.width, planes: [0, 1, 2].map(() => new Uint8Array(body.width * body.height)) };
    else if (type !== "nav:edits") continue;
    for (const { x, y, width, height, cells } of body.patches) {
      const bytes = inflateSync(cells);
      for (let row = 0; row < 3 * height; row++) {
        const at = (y + (row % height)) * copy.width + x;
        copy.planes[Math.floor(row / height)].set(bytes.subarray(row * width, (row + 1) * width), at);
      }
    }
    Object.assign(copy, { version: body.version, kinds: body.terrainKinds });
  }
  return copy;
}

async function expectSameGrid(room, player) {
  const { grid } = room.world;
  await room.tickUntil(() => gridOf(player)?.version === grid.version, player);
  const { planes, kinds } = gridOf(player);
  expect(Buffer.concat(planes).equals(Buffer.concat([grid.blocked, grid.penalty, grid.terrain]))).toBe(true);
  expect(kinds).toEqual(grid.terrainKinds);
}

describe("units", () => {
  test.each([0.1, 0.02])(
    "a jostling crowd stays within a tolerance of %f on every tick",
    async (tolerance) => {
      const { room, world, player } = await oneUnit({ tolerance });
      const random = seededRandom(1);
      for (const unit of fill(world, 60)) world.move([unit], { x: 10 + 8 * random(), y: 8 * random() });
      world.move([world.spawn({ x: 1, y: 38, speed: 100 })], { x: 38, y: 38 });
      for (let tick = 0; tick < 120; tick++) {
        if (tick === 50) world.teleport(world.unitIds()[3], { x: 30, y: 20 });
        if (tick === 60) world.grid.edit({ x: 12, y: 3, width: 2, height: 2, blocked: true });
        await room.tick(player);
        expect(worstError(player, world)).toBeLessThanOrEqual(tolerance);
      }
    },
  );

  test("the tolerance holds at the far corner of the largest map, after years of ticks", () => {
    const first = 2 ** 33;
    const { entry, move } = reckoned(3000, 4095.6, first);
    for (let tick = 1; tick < 4000; tick++) {
      move([3000 + tick * 0.2371, 4095.6, 0.2371, 0], first + tick);
      const { x, y, vx, tick: since } = entry;
      const error = Math.hypot(x + vx * (first + tick - since) - (3000 + tick * 0.2371), y - 4095.6);
      expect(error).toBeLessThanOrEqual(0.1);
    }
  });

  test("a gentle curve mostly changes the velocity alone", () => {
    const at = (tick) => [50 + 20 * Math.cos(tick / 80), 50 + 20 * Math.sin(tick / 80)];
    const [origins, velocities] = [new Set(), new Set()];
    const { entry, move } = reckoned(...at(0), 0);
    for (let tick = 1; tick < 400; tick++) {
      const [[x, y], [lastX, lastY]] = [at(tick), at(tick - 1)];
      move([x, y, x - lastX, y - lastY], tick);
      origins.add(entry.tick);
      velocities.add(`${entry.vx} ${entry.vy}`);
    }
    expect(origins.size).toBeLessThan(velocities.size / 3);
  });

  test("a straight walk is a handful of updates, and resting units send nothing", async () => {
    const { room, world, player, unit } = await oneUnit();
    const lines = new Set();
    await player.send("nav:move", { units: [unit], x: 37.5, y: 20.5 });
    await room.tickUntil(
      () => lines.add(player.nav.units.get(String(unit)).tick) && player.outcomes.length,
      player,
    );
    expect(lines.size).toBeGreaterThan(1);
    expect(lines.size).toBeLessThan(8);

    fill(world, 500);
    for (let i = 0; i < 5; i++) await room.tick(player);
    player.frames = [];
    await room.tick(player);
    expect(player.frames).not.toEqual([]);
    expect(Buffer.concat(player.frames).length).toBeLessThan(12);
  });

  test.each([1, 7])(
    "with a patch every %i ticks, `arrived` finds the unit at rest on its goal",
    async (every) => {
      const { room, player, unit } = await oneUnit();
      let shown;
      player.room.onMessage("nav:outcomes", () => {
        shown = player.nav.units.get(String(unit)).toJSON();
      });
      await player.send("nav:move", { units: [unit], x: 6.25, y: 3.75 });
      for (let tick = 1; tick < 60; tick++) {
        room.plugins.nav.step();
        if (tick % every === 0) room.broadcastPatch();
        await player.roundTrip();
      }
      expect(shown).toMatchObject({ x: 6.25, y: 3.75, vx: 0, vy: 0 });
    },
  );

  test("after the server stalls for 200 ms a unit arrives on the same tick, never having gone backwards", async () => {
    const walk = async (stallAt) => {
      const { room, player, unit } = await oneUnit();
      const xs = [];
      let arrivedAt;
      player.room.onStateChange(() => xs.push(player.position(unit).x));
      player.room.onMessage("nav:outcomes", () => {
        arrivedAt = player.nav.tick;
      });
      await player.send("nav:move", { units: [unit], x: 7.5, y: 2.5 });
      room.setFixedTimestep(({ tick }) => {
        if (tick === stallAt) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
        room.tick();
      }, 50);
      await until(() => arrivedAt);
      // Only the last correction, onto the goal, may step back, and by no more than the tolerance.
      expect(xs.filter((x, i) => x < Math.min(xs[i - 1], 7.5))).toEqual([]);
      return arrivedAt;
    };
    expect(await walk(8)).toBe(await walk(-1));
  });

  test.each([false, true])("a late joiner gets 5,000 units and the grid (filtered: %s)", async (filtered) => {
    const room = await hostRoom({ map: new Grid(200, 200) }, filtered);
    const { world } = room;
    const early = await join(room);
    const units = fill(world, 5000, "an owner with a rather long name");
    world.move(units.slice(-300), { x: 100, y: 150 });
    world.grid.edit({ x: 50, y: 90, width: 60, height: 3, blocked: true });
    for (let i = 0; i < 10; i++) await room.tick(early);

    const late = await join(room);
    expect(late.nav.units.size).toBe(5000);
    await late.send("nav:watch-grid");
    await expectSameGrid(room, late);
    await early.roundTrip();
    for (const player of [early, late]) expect(player.nav.toJSON()).toEqual(room.state.nav.toJSON());
    expect(worstError(late, world)).toBeLessThanOrEqual(0.1);
  });
});

describe("the grid", () => {
  test("a watcher's copy follows small, huge and shaped edits", async () => {
    const map = new Grid(300, 300);
    map.shape({ wallPenalty: 20, blur: 1 });
    const { room, world, player } = await oneUnit({ map });
    await player.send("nav:watch-grid", {});
    world.grid.edit({ x: 9, y: 9, blocked: true });
    await expectSameGrid(room, player);
    world.grid.edit({ x: 20, y: 9, width: 5, terrain: "swamp", penalty: 40 });
    await expectSameGrid(room, player);
    expect(player.got("nav:grid")).toMatchObject([{ width: 300, height: 300, owner: player.id }]);

    world.grid.edit({ x: 0, y: 10, width: 300, height: 290, penalty: 9 });
    await until(() => room.tick(player).then(() => player.got("nav:grid").length === 2));
    await expectSameGrid(room, player);
  });

  test("an edit reaches everyone, and is done only after its sender has been shown it", async () => {
    const { room, world, player } = await oneUnit({ canEdit: () => true });
    const other = await join(room);
    for (const each of [player, other]) await each.send("nav:watch-grid");
    await player.send("nav:edit", { x: 38, y: 5, width: 9, blocked: true, terrain: "rock", order: 3 });
    await expectSameGrid(room, player);
    await expectSameGrid(room, other);
    expect(player.messages.map(({ type }) => type)).toEqual(["nav:grid", "nav:done"]);
    expect([world.grid.isBlocked(39, 5), world.grid.terrainAt(39, 5)]).toEqual([true, "rock"]);
  });

  test("links come with the snapshot, and from then on as they are made and removed", async () => {
    const map = new Grid(8, 8);
    const stair = map.link({ x: 1, y: 1 }, { x: 6, y: 6 }, { durationMs: 300 });
    const { room, world, player } = await oneUnit({ map });
    await player.send("nav:watch-grid");
    await expectSameGrid(room, player);
    expect(player.got("nav:grid")[0].links).toEqual({ added: map.links(), removed: [] });
    world.grid.link({ x: 2, y: 1 }, { x: 5, y: 6 }, { oneWay: true });
    world.grid.unlink(stair);
    await expectSameGrid(room, player);
    world.grid.edit({ x: 4, y: 4, blocked: true });
    await expectSameGrid(room, player);
    expect(player.got("nav:edits").map(({ links }) => links)).toEqual([
      { added: world.grid.links(), removed: [stair] },
      undefined,
    ]);
  });

  const open = { canEdit: () => true };
  test.each([
    [{}, {}, "does not allow edits"],
    [{ canEdit: () => "not in my base" }, {}, "not in my base"],
    [{ ...open, limits: { maxCellsPerEdit: 8 } }, { width: 3, height: 3 }, "at most 8 cells"],
    [open, { x: 400 }, "outside"],
    [open, { penalty: 256 }, "penalty must be"],
    [open, { terrain: 5 }, "terrain must be"],
    [open, { blocked: undefined }, "needs blocked"],
  ])("with %j the edit %j is refused and changes nothing", async (options, fields, reason) => {
    const { room, world, player } = await oneUnit(options);
    await player.send("nav:edit", { x: 5, y: 5, blocked: true, order: 1, ...fields });
    await room.tick(player);
    expect(player.errors).toEqual([{ order: 1, reason: expect.stringContaining(reason) }]);
    expect(world.grid.version).toBe(0);
  });

  test("edits past the rate are refused, and clients cannot use up the kinds of terrain", async () => {
    const { room, world, player } = await oneUnit({ ...open, limits: { editsPerSecond: 20 } });
    for (let i = 0; i < 63; i++) player.room.send("nav:edit", { x: 9, y: 9, terrain: `kind ${i}` });
    player.room.send("nav:edit", { x: 9, y: 9, terrain: "one too many" });
    for (let i = 0; i < 500; i++) player.room.send("nav:edit", { x: 9, y: 9, penalty: i % 2 });
    await player.roundTrip();
    await room.tick(player);
    expect(world.grid.terrainKinds).toHaveLength(64);
    expect(new Set(player.errors.map(({ reason }) => reason))).toEqual(
      new Set(["this map takes no more kinds of terrain", "too many edits a second"]),
    );
  });
});

test("routes go only to a unit's owner, as they change", async () => {
  const { room, player, unit } = await oneUnit();
  const rival = await join(room);
  for (const each of [player, rival]) await each.send("nav:watch-routes", { units: [unit] });
  await player.send("nav:move", { units: [unit], x: 6.5, y: 2.5 });
  await room.tickUntil(() => player.outcomes.length, player, rival);
  const routes = player.got("nav:routes").flat();
  expect([routes[0].points.slice(-2), routes.at(-1).points]).toEqual([[6.5, 2.5], []]);
  expect(rival.messages).toEqual([]);
});
