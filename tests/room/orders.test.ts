import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { World } from "../../server/world/world.js";
import { draw } from "../support/draw.js";
import { fill, hostRoom, join, oneUnit, useServer } from "./harness.js";

useServer();

const endings = (player) => player.outcomes.map(({ order, outcome }) => `${order} ${outcome}`);

test("a tick that is running late leaves routes to the next, but always applies some", async () => {
  const { room } = await oneUnit({ map: new Grid(40, 40) });
  const { world } = room;
  for (const id of fill(world, 1000)) world.move([id], { x: 39, y: 39 });
  let now = performance.now();
  let msPerReading = 20;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += msPerReading));
  onTestFinished(() => clock.mockRestore());
  await Promise.resolve();
  await room.tick();
  expect(world.started).toHaveLength(150);
  msPerReading = 0;
  await room.tick();
  expect(world.started).toHaveLength(600);
});

describe("orders on the wire", () => {
  test("move takes partial and range", async () => {
    const { room, player, unit } = await oneUnit({ map: draw("......#./......#./......#.").grid });
    const options = [{ partial: false }, { range: 4 }, {}];
    const ends = [];
    for (const [order, option] of options.entries()) {
      await player.send("nav:move", { units: [unit], x: 7.5, y: 2.5, order, ...option });
      await room.tickUntil(() => player.outcomes.length > order, player);
      ends.push(Math.floor(player.position(unit).x));
    }
    expect(endings(player)).toEqual(["0 unreachable", "1 arrived", "2 partial"]);
    expect(ends).toEqual([2, 3, 5]);
  });

  test("move takes a formation, which a tile-locked world refuses by name", async () => {
    const march = async (tileLocked) => {
      const room = await hostRoom({ tileLocked });
      const player = await join(room);
      const units = [10.5, 12.5, 14.5].map((x) => room.world.spawn({ x, y: 10.5, owner: player.id }));
      await player.send("nav:move", { units, x: 12.5, y: 20.5, formation: "column" });
      await room.tickUntil(() => player.outcomes.length === 3 || player.errors.length, player);
      return [player.errors, units.map((id) => Math.floor(player.position(id).x))];
    };
    expect(await march(false)).toEqual([[], [12, 12, 12]]);
    expect(await march(true)).toEqual([
      [{ reason: expect.stringContaining('formation ("column")') }],
      [10, 12, 14],
    ]);
  });

  test("approach ends beside the rectangle", async () => {
    const { room, world, player, unit } = await oneUnit();
    const barn = { x: 6, y: 1, width: 3, height: 3 };
    const { id } = world.place(barn);
    await player.send("nav:watch-grid");
    await player.send("nav:approach", { units: [unit], ...barn, order: 1 });
    await room.tickUntil(() => player.outcomes.length && player.got("nav:grid").length, player);
    expect([endings(player), Math.floor(player.position(unit).x)]).toEqual([["1 arrived"], 5]);
    expect(player.got("nav:grid")[0].structures.added).toMatchObject([{ id, ...barn, gate: false }]);
    world.demolish(id);
    await room.tick(player);
    expect(player.got("nav:edits")[0].structures).toEqual({ added: [], removed: [id] });
  });

  test("an optional field that is null counts as left out", async () => {
    const { room, world, player, unit } = await oneUnit({ canEdit: () => true });
    const nulls = (names) => Object.fromEntries(names.split(" ").map((name) => [name, null]));
    await player.send("nav:move", { units: [unit], x: 4.5, y: 2.5, ...nulls("order partial range queue") });
    await player.send("nav:edit", {
      x: 9,
      y: 9,
      blocked: true,
      ...nulls("order width height penalty terrain"),
    });
    await room.tickUntil(() => player.outcomes.length, player);
    expect([player.outcomes[0].outcome, world.grid.isBlocked(9, 9), player.errors]).toEqual([
      "arrived",
      true,
      [],
    ]);
  });

  test("a ping is answered without waiting for a patch", async () => {
    const { player } = await oneUnit();
    await player.send("nav:ping", { order: 4 });
    expect(player.messages).toEqual([{ type: "nav:pong", body: { order: 4 } }]);
  });

  test("a new order supersedes, and a queued one waits its turn", async () => {
    const { room, player, unit } = await oneUnit();
    await player.send("nav:move", { units: [unit], x: 30.5, y: 2.5, order: 1 });
    await player.send("nav:move", { units: [unit], x: 4.5, y: 2.5, order: 2 });
    await player.send("nav:move", { units: [unit], x: 4.5, y: 4.5, order: 3, queue: true });
    await room.tickUntil(() => player.outcomes.length === 3, player);
    expect(endings(player)).toEqual(["1 superseded", "2 arrived", "3 arrived"]);
    expect(player.position(unit)).toEqual({ x: 4.5, y: 4.5 });
  });

  test.each([
    ["follow", (target) => ({ target, range: 2 })],
    ["patrol", () => ({ points: [4.5, 8.5].map((x) => ({ x, y: 2.5 })) })],
    ["hold", () => ({})],
  ])("%s goes on until a stop, whose done follows the cancellation", async (type, fields) => {
    const { room, world, player, unit } = await oneUnit();
    const target = world.spawn({ x: 9.5, y: 9.5, owner: "other" });
    await player.send(`nav:${type}`, { units: [unit], order: 1, ...fields(target) });
    for (let i = 0; i < 80; i++) await room.tick();
    expect(world.unit(unit).activity).toBe(type);
    await player.send("nav:stop", { units: [unit], order: 2 });
    room.broadcastPatch();
    await room.tick(player);
    expect(player.messages).toEqual([
      { type: "nav:started", body: [{ unit, order: 1 }] },
      { type: "nav:outcomes", body: [{ unit, order: 1, outcome: "cancelled" }] },
      { type: "nav:done", body: { order: 2 } },
    ]);
  });

  test("each unit gets one outcome: its own arrive, and others' and unknown ones are rejected alike", async () => {
    const { room, world, player, unit } = await oneUnit();
    const rival = await join(room);
    const theirs = world.spawn({ x: 9.5, y: 9.5, owner: rival.id });
    await player.send("nav:move", { units: [unit, theirs, unit, 9999], x: 4.5, y: 4.5, order: 0.5 });
    await player.send("nav:stop", { units: [theirs], order: 2 });
    await room.tickUntil(() => player.outcomes.length >= 3, player, rival);
    expect(player.outcomes).toEqual([
      { unit: theirs, order: 0.5, outcome: "rejected", reason: "not your unit" },
      { unit: 9999, order: 0.5, outcome: "rejected", reason: "not your unit" },
      { unit, order: 0.5, outcome: "arrived" },
    ]);
    expect(player.errors).toEqual([{ order: 2, reason: "not your unit" }]);
    expect([rival.messages, rival.position(theirs)]).toEqual([[], { x: 9.5, y: 9.5 }]);
  });

  test("the answers of one tick come in one message of each kind", async () => {
    const room = await hostRoom();
    const player = await join(room);
    for (const unit of fill(room.world, 30, player.id)) player.room.send("nav:hold", { units: [unit] });
    await player.roundTrip();
    await room.tick(player);
    expect(player.messages.map(({ type, body }) => [type, body.length])).toEqual([["nav:started", 30]]);
  });
});

describe("limits", () => {
  test("orders past the rate are rejected one by one, and another client's are not", async () => {
    const onRefused = vi.fn();
    const { room, world, player, unit } = await oneUnit({ limits: { ordersPerSecond: 1 }, onRefused });
    const other = await join(room);
    for (let order = 0; order < 300; order++) player.room.send("nav:hold", { units: [unit], order });
    await player.roundTrip();
    await other.send("nav:hold", { units: [world.spawn({ x: 9, y: 9, owner: other.id })] });
    await room.tick(player, other);

    const refused = player.outcomes.filter(({ reason }) => reason === "too many orders a second");
    expect(refused.length).toBeGreaterThan(250);
    expect(onRefused).toHaveBeenCalledTimes(refused.length);
    expect(new Set([...player.outcomes, ...player.started].map(({ order }) => order)).size).toBe(300);
    expect([other.started.length, other.outcomes]).toEqual([1, []]);
  });

  test("by default one client may order each of 10,000 units at once", async () => {
    const room = await hostRoom({ map: new Grid(128, 128) });
    const player = await join(room);
    for (const unit of fill(room.world, 10_000, player.id)) player.room.send("nav:hold", { units: [unit] });
    await player.roundTrip();
    await room.tickUntil(() => player.started.length + player.outcomes.length >= 10_000, player);
    expect(player.outcomes).toEqual([]);
  });

  test.each(["later patches", "the room's closing"])(
    "a great many outcomes are spread over %s, and none is lost",
    async (until) => {
      const room = await hostRoom({ limits: { ordersPerSecond: 1e6 } });
      const player = await join(room);
      const units = fill(room.world, 500, player.id);
      for (let order = 0; order < 40; order++) await player.send("nav:hold", { units, order });
      await player.send("nav:stop", { units, order: 99 });
      await room.tick(player);
      expect(player.outcomes.length).toBeGreaterThan(0);
      expect(player.outcomes.length).toBeLessThan(20_000);
      expect(player.got("nav:done")).toEqual([]);
      if (until === "later patches") await room.tickUntil(() => player.got("nav:done").length, player);
      else await Promise.all([room.disconnect(), new Promise((resolve) => player.room.onLeave(resolve))]);
      expect(player.outcomes).toHaveLength(20_000);
    },
  );

  test("an army's order is given over a few ticks, under one number, and is never overtaken", async () => {
    const room = await hostRoom({ map: new Grid(128, 128) });
    const player = await join(room);
    const units = fill(room.world, 5200, player.id);
    const holding = () => units.filter((id) => room.world.unit(id).activity === "hold").length;
    await player.send("nav:hold", { units, order: 1 });
    await room.tick(player);
    expect(holding()).toBeLessThan(2500);
    await room.tickUntil(() => player.started.length === units.length, player);
    expect([holding(), room.world.tick]).toEqual([units.length, 3]);

    await player.send("nav:hold", { units, order: 2 });
    await player.send("nav:stop", { units, order: 3 });
    await room.tickUntil(() => player.got("nav:done").length, player);
    expect(holding()).toBe(0);
    expect(new Set(endings(player))).toEqual(new Set(["1 superseded", "2 cancelled"]));
    expect(player.outcomes).toHaveLength(2 * units.length);
  });

  describe("while an army's order is partly given", () => {
    async function army(options = {}) {
      const room = await hostRoom({ map: new Grid(128, 128), ...options });
      const player = await join(room);
      const units = fill(room.world, 5200, player.id);
      const holding = (world = room.world) => units.filter((id) => world.unit(id).activity === "hold").length;
      return { room, player, units, holding };
    }

    async function partlyGiven() {
      const { room, player, units, holding } = await army();
      await player.send("nav:hold", { units, order: 1 });
      await room.tick(player);
      expect(holding()).toBeLessThan(2500);
      return { room, player, units, holding };
    }

    test("the game's own stop comes after all of it", async () => {
      const { room, player, units, holding } = await partlyGiven();
      room.world.stop(units);
      await room.tickUntil(() => player.outcomes.length === units.length, player);
      expect([holding(), ...new Set(endings(player))]).toEqual([0, "1 cancelled"]);
    });

    test("so does a new owner's order", async () => {
      const { room, player, units } = await partlyGiven();
      const heir = await join(room);
      const last = units.at(-1);
      room.world.setUnit(last, { owner: heir.id });
      await heir.send("nav:move", { units: [last], x: 100, y: 100 });
      await room.tickUntil(() => room.world.tick > 6, player, heir);
      expect([room.world.unit(last).activity, ...endings(player)]).toEqual(["move", "1 superseded"]);
    });

    test("an order for other units does not hurry it", async () => {
      const { room, holding } = await partlyGiven();
      room.world.hold([room.world.spawn({ x: 100, y: 100 })]);
      expect(holding()).toBeLessThan(2500);
    });

    test("nor does a stranger's attempt to steer one of them", async () => {
      const { room, units, holding } = await partlyGiven();
      const stranger = await join(room);
      await stranger.send("nav:steer", { unit: units.at(-1), x: 1, y: 0, input: 1 });
      expect(holding()).toBeLessThan(2500);
    });

    test("a unit that was steered before it obeys it, and one that is steered after it does not", async () => {
      const { room, player, units, holding } = await army();
      const steer = (input) => player.send("nav:steer", { unit: units.at(-input), x: 0, y: 1, input });
      await steer(1);
      await room.tick(player);
      await player.send("nav:hold", { units, order: 1 });
      await room.tickUntil(() => room.world.tick > 20, player);
      expect(holding()).toBe(units.length);

      await player.send("nav:hold", { units, order: 2 });
      await steer(2);
      await room.tickUntil(() => room.world.tick > 25, player);
      expect(room.world.unit(units.at(-2)).activity).toBe("steer");
    });

    test("a follower that loses sight of its former target obeys it", async () => {
      const { room, player, units, holding } = await army({ fog: true });
      const target = room.world.spawn({ x: 79.5, y: 43.5, team: "red" });
      await room.tickUntil(() => room.world.tick > 10, player);
      await player.send("nav:follow", { units: [units.at(-1)], target, order: 1 });
      await room.tickUntil(() => player.started.length, player);
      room.world.teleport(target, { x: 120, y: 120 });
      await player.send("nav:hold", { units, order: 2 });
      await room.tickUntil(() => room.world.tick > 30, player);
      expect(holding()).toBe(units.length);
    });

    test.each(["save", "saveInBackground"])("%s keeps all of it", async (save) => {
      const { room, units, holding } = await partlyGiven();
      expect(holding(World.restore(await room.world[save]()))).toBe(units.length);
    });
  });

  test("an order for too many units is an error that gives the limit", async () => {
    const { room, player } = await oneUnit({ limits: { maxUnitsPerOrder: 2 } });
    await player.send("nav:hold", { units: [1, 2, 3], order: 4 });
    await room.tick(player);
    expect(player.errors).toEqual([{ order: 4, reason: "units must be a list of 1 to 2 entries" }]);
  });
});

describe("bad messages", () => {
  test.each([
    ["nav:move", { units: [1], x: Number.NaN, y: 0 }, "x must be"],
    ["nav:move", { units: [1], x: 0, y: 2e6 }, "y must be"],
    ["nav:move", { units: [1], x: "1", y: 0 }, "x must be"],
    ["nav:move", { units: [], x: 0, y: 0 }, "units must be"],
    ["nav:move", { units: ["1"], x: 0, y: 0 }, "id must be"],
    ["nav:move", { units: [1], x: 0, y: 0, range: -1 }, "range must be"],
    ["nav:move", { units: [1], x: 0, y: 0, queue: 1 }, "queue must be"],
    ["nav:move", { units: [1], x: 0, y: 0, formation: "wedge" }, "formation must be"],
    ["nav:approach", { units: [1], x: 0, y: 0, width: 5000 }, "width must be"],
    ["nav:follow", { units: [1] }, "target must be"],
    ["nav:patrol", { units: [1], points: [{ x: 1, y: 1 }, null] }, "points[1].x must be"],
    ["nav:viewport", { x: 0, y: 0, width: -1, height: 1 }, "width must be"],
    ["nav:teleport", {}, 'unknown message type "nav:teleport"'],
  ])("%s %j is answered with its cause and its number", async (type, body, cause) => {
    const { room, player } = await oneUnit();
    await player.send(type, { ...body, order: 9 });
    await room.tick(player);
    expect(player.messages).toEqual([
      { type: "nav:error", body: { order: 9, reason: expect.stringContaining(cause) } },
    ]);
  });

  const junk = fc.anything({ maxDepth: 2, withTypedArray: true, withDate: true });
  const mostly = (usual) => fc.oneof({ weight: 12, arbitrary: usual }, { weight: 1, arbitrary: junk });
  const coordinate = mostly(fc.double({ min: -5, max: 45, noNaN: true }));
  const small = mostly(fc.nat(6));
  const fields = fc.record(
    {
      units: mostly(fc.array(small, { minLength: 1, maxLength: 4 })),
      x: coordinate,
      y: coordinate,
      target: small,
      points: mostly(fc.array(mostly(fc.record({ x: coordinate, y: coordinate })), { maxLength: 3 })),
      range: small,
      width: small,
      height: small,
      penalty: small,
      terrain: mostly(fc.string()),
      queue: mostly(fc.boolean()),
      partial: mostly(fc.boolean()),
      blocked: mostly(fc.boolean()),
    },
    { requiredKeys: ["units", "x", "y", "target", "points"] },
  );
  const answered = ["move", "follow", "patrol", "hold", "stop", "edit"].map((name) => `nav:${name}`);
  const silent = ["watch-grid", "watch-routes", "viewport", "list-orders"].map((name) => `nav:${name}`);

  test("whatever its fields hold, every numbered request is answered and nobody is disconnected", async () => {
    const onError = vi.fn();
    const { room, world, player } = await oneUnit({ canEdit: () => true, filterByViewport: true, onError });
    fill(world, 4, player.id);
    const messages = fc.sample(fc.tuple(fc.constantFrom(...answered, ...silent), fields), {
      seed: 7,
      numRuns: 1500,
    });
    const due = new Set();
    for (const [order, [type, body]] of messages.entries()) {
      player.room.send(type, { ...body, order });
      if (answered.includes(type)) due.add(order);
      if (order % 10 === 0) await room.tick(player);
    }
    await player.roundTrip();
    world.stop(world.unitIds());
    const unanswered = () => {
      for (const { order } of [...player.outcomes, ...player.errors, ...player.got("nav:done")])
        due.delete(order);
      return due.size;
    };
    await room.tickUntil(() => unanswered() === 0, player);
    const pairs = player.outcomes.map(({ unit, order }) => `${unit} ${order}`);
    expect(new Set(pairs).size).toBe(pairs.length);
    expect(Math.min(player.started.length, player.errors.length)).toBeGreaterThan(20);
    expect([onError.mock.calls, player.closeCode]).toEqual([[], undefined]);
  });

  test("any value at all, under any type, gets one error", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const { room, player } = await oneUnit();
    const type = fc.oneof(
      fc.constantFrom(...answered, "*", "__proto__", "constructor"),
      fc.string(),
      fc.nat(),
    );
    for (const message of fc.sample(fc.tuple(type, fc.anything({ withMap: true, maxDepth: 2 })), {
      seed: 8,
      numRuns: 1000,
    }))
      player.room.send(...message);
    await player.roundTrip();
    await room.tick(player);
    expect(player.errors).toHaveLength(1000);
  });
});
