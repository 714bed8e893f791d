import { CloseCode, matchMaker } from "@colyseus/core";
import { $changes } from "@colyseus/schema";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { defineWorldRoom } from "../../server/app/room/world-room.js";
import { Grid } from "../../server/grid/grid.js";
import { regionsOf } from "../../server/grid/regions.js";
import { loadMap } from "../../server/maps/load-map.js";
import { PathPool } from "../../server/pool/path-pool.js";
import { create, define, join, joinOrCreate, reconnect, until, useServer } from "../room/harness.js";
import { dataPath } from "../support/data.js";
import { testNeedingData } from "../support/needs.js";

useServer();
const pool = new PathPool({ workers: 1 });
afterAll(() => pool.close());
afterEach(() => vi.restoreAllMocks());

const world = (settings = {}) =>
  define(defineWorldRoom({ map: { grid: new Grid(64, 64), spawns: [] }, pool, ...settings }));
const roomOf = (player) => matchMaker.getLocalRoomById(player.room.roomId);
const quietly = () => vi.spyOn(console, "error").mockImplementation(() => {});

let orders = 0;
/** Gives the reason if the request is refused. */
async function request(player, type, body) {
  const order = ++orders;
  player.room.send(type, { ...body, order });
  const answer = await until(() =>
    [...player.got("nav:done"), ...player.errors].find((got) => got.order === order),
  );
  return answer.reason;
}

describe("players", () => {
  test("each gets 12 units at a spawn point of its own, a colour and a name", async () => {
    const spawns = [10.5, 50.5].map((x) => ({ x, y: 30.5 }));
    const name = world({ map: { grid: new Grid(64, 64), spawns } });
    const ada = await joinOrCreate(name, { name: ` <b>Ada</b>\n\u202e${"!".repeat(99)}` });
    const second = await joinOrCreate(name, { name: { not: "text" } });
    for (const [i, player] of [ada, second].entries()) {
      expect(player.ownIds).toHaveLength(12);
      for (const id of player.ownIds) expect(Math.abs(player.position(id).x - spawns[i].x)).toBeLessThan(4);
    }
    const players = Object.values(second.room.state.players.toJSON());
    expect(players.map(({ name }) => name)).toEqual([`<b>Ada</b> ${"!".repeat(21)}`, "Player 2"]);
    expect(players.map(({ color }) => color).join("")).toMatch(/^(#[0-9a-f]{6})(?!\1)#[0-9a-f]{6}$/);

    await request(second, "nav:rename", { name: "Grace" });
    expect(second.room.state.players.get(second.id).name).toBe("Grace");
  });

  test("the encoder keeps nothing of one who has left", async () => {
    const name = world();
    const room = roomOf(await joinOrCreate(name));
    const kept = () => Object.keys(room.state[$changes].root.refCount);
    const before = kept();
    await (await joinOrCreate(name)).room.leave();
    await until(() => room.state.players.size === 1 && room.state.nav.units.size === 12);
    expect(kept()).toEqual(before);
  });

  test("without spawn points they start far apart in the largest region", async () => {
    const grid = Grid.from(64, 64, (x) => x === 36);
    const name = world({ map: { grid, spawns: [] }, unitsPerPlayer: 100 });
    const [first, second] = [await joinOrCreate(name), await joinOrCreate(name)];
    expect(second.seenIds.filter((id) => second.position(id).x > 36)).toEqual([]);
    const [a, b] = [first, second].map((player) => player.position(player.ownIds[0]));
    expect(Math.hypot(a.x - b.x, a.y - b.y)).toBeGreaterThan(25);
  });

  testNeedingData()("20 with 500 units each fit into one region of Aftershock", async () => {
    const map = await loadMap(dataPath("movingai/Aftershock.map"));
    const room = await create(world({ map, unitsPerPlayer: 500 }));
    const bots = Array.from({ length: 20 }, (_, i) => ({ sessionId: `bot ${i}` }));
    await Promise.all(bots.map((bot) => Object.getPrototypeOf(room).onJoin.call(room, bot)));
    const { world: simulation } = room.plugins.nav;
    const units = simulation.unitIds().map((id) => simulation.unit(id));
    const regions = new Set(units.map(({ x, y }) => regionsOf(map.grid).labelAt(map.grid.cellAt(x, y))));
    expect([units.length, regions.size]).toEqual([10_000, 1]);
  });

  test("200 can join one room at once", async () => {
    const name = world({ unitsPerPlayer: 1 });
    const players = await Promise.all(Array.from({ length: 200 }, () => joinOrCreate(name)));
    expect(new Set(players.map(({ room }) => room.roomId)).size).toBe(1);
    await until(() => players.every(({ nav }) => nav.units.size === 200));
  });

  test("one who does not fit is told so, and leaves nothing behind", async () => {
    quietly();
    const name = world({ map: { grid: new Grid(4, 4), spawns: [] } });
    const room = roomOf(await joinOrCreate(name));
    await expect(join(room)).rejects.toThrow("no room for 12 more units");
    expect([room.state.nav.units.size, room.state.players.size]).toEqual([12, 1]);
  });

  test.each([{ maxClients: 1 }, { maxUnits: 20 }])(
    "with %j the next player gets a new room",
    async (limit) => {
      const name = world(limit);
      expect(roomOf(await joinOrCreate(name)).roomId).not.toBe(roomOf(await joinOrCreate(name)).roomId);
    },
  );

  test("join options set nothing but the name", async () => {
    const options = { map: "other.map", unitsPerPlayer: 500, maxClients: 1, edits: true, limits: {} };
    const player = await joinOrCreate(world({ edits: false }), options);
    expect([player.ownIds.length, roomOf(player).maxClients, player.room.state.edits]).toEqual([
      12,
      256,
      false,
    ]);
    expect(await request(player, "nav:edit", { x: 1, y: 1, blocked: true })).toBe(
      "this room does not allow edits",
    );
  });
});

describe("requests", () => {
  test("edits are allowed by default", async () => {
    const player = await joinOrCreate(world());
    expect(await request(player, "nav:edit", { x: 1, y: 1, blocked: true })).toBeUndefined();
    expect(roomOf(player).plugins.nav.world.grid.isBlocked(1, 1)).toBe(true);
  });

  test("nav:spawn adds units up to the limits, and a room that is out of units takes no more players", async () => {
    const name = world({ maxUnitsPerPlayer: 50, maxUnits: 70 });
    const [first, second] = [await joinOrCreate(name), await joinOrCreate(name)];
    expect(await request(first, "nav:spawn", { count: 38, x: 10, y: 10 })).toBeUndefined();
    expect(first.ownIds).toHaveLength(50);
    expect(await request(first, "nav:spawn", { count: 1 })).toBe("a player may have at most 50 units");
    expect(await request(second, "nav:spawn", { count: 9 })).toBe("a room holds at most 70 units");
    expect(await request(second, "nav:spawn", { count: 1.5 })).toContain("count must be");
    expect(await request(second, "nav:spawn", { count: 1, x: 3 })).toContain("y must be");
    expect(roomOf(await joinOrCreate(name)).roomId).not.toBe(first.room.roomId);

    const room = roomOf(first);
    await first.room.leave();
    await until(() => !room.locked);
  });

  test("figures go to the server and to clients that ask, at 20 ticks a second of game time", async () => {
    const reports = [];
    const name = world({ onReport: (_, report) => reports.push(report) });
    const [player, quiet] = [await joinOrCreate(name), await joinOrCreate(name)];
    player.room.send("nav:watch-stats", { enabled: true });
    const [unit] = player.ownIds;
    player.room.send("nav:move", { units: [unit], x: 32, y: 36 });
    player.room.send("nav:move", {});
    await until(() => reports.some(({ outcomes }) => outcomes.arrived) && player.got("nav:stats").length);

    const total = (field) => reports.reduce((sum, report) => sum + report[field], 0);
    expect([total("paths") > 0, total("refusals")]).toEqual([true, 1]);
    expect(player.got("nav:stats")[0]).toMatchObject({ units: 24, clients: 2, workers: 1 });
    expect(player.got("nav:stats")[0].bytesSent).toBeGreaterThan(0);
    expect(quiet.messages).toEqual([]);
    // A second clock would leave a seventh of the ticks; a busy machine loses far fewer.
    expect(reports.flatMap(({ tickMs }) => tickMs).length).toBeGreaterThan(total("intervalMs") / 50 / 2);
  });

  test("each tick is followed by one patch", async () => {
    const player = await joinOrCreate(world());
    const ticks = [];
    player.room.onStateChange(({ nav }) => ticks.push(nav.tick));
    await until(() => ticks.length > 6);
    expect(ticks.slice(1)).toEqual(ticks.slice(1).map((_, i) => ticks[1] + i));
  });

  test("it filters by viewport only when set to", async () => {
    for (const filterByViewport of [undefined, true]) {
      const name = world({ filterByViewport });
      const [, player] = [await joinOrCreate(name), await joinOrCreate(name)];
      player.room.send("nav:viewport", { x: 500, y: 500, width: 1, height: 1 });
      await request(player, "nav:rename", { name: "a" });
      expect(player.seenIds).toHaveLength(filterByViewport ? 12 : 24);
    }
  });
});

describe("the room's life", () => {
  test("a reloaded page gets its units back, and others see it go and return", async () => {
    const name = world();
    const [player, other] = [await joinOrCreate(name), await joinOrCreate(name)];
    const { ownIds, id } = player;
    const token = await player.drop();
    await until(() => !other.room.state.players.get(id).connected);
    expect((await reconnect(token)).ownIds).toEqual(ownIds);
    await until(() => other.room.state.players.get(id).connected);
  });

  test("a player who stays away past the grace time is removed", async () => {
    const name = world({ graceSeconds: 0.05 });
    const [player, other] = [await joinOrCreate(name), await joinOrCreate(name)];
    await player.drop();
    await until(() => other.room.state.players.size === 1 && other.nav.units.size === 12);
  });

  test("a world outlives its last player for the time set, and then ends", async () => {
    const name = world({ emptySeconds: 1 });
    const player = await joinOrCreate(name);
    const room = roomOf(player);
    await player.room.leave();
    const { tick } = room.state.nav;
    await until(() => room.state.nav.tick > tick + 4);
    const next = await joinOrCreate(name);
    expect(next.room.roomId).toBe(room.roomId);
    await next.room.leave();
    await until(() => !matchMaker.getLocalRoomById(room.roomId));
  });

  test("an exception in one room's loop closes that room alone", async () => {
    const onError = vi.fn();
    const name = world({ onError, maxClients: 1 });
    const [unlucky, other] = [await joinOrCreate(name), await joinOrCreate(name)];
    const fault = new Error("broken");
    roomOf(unlucky).onBeforePatch = () => {
      throw fault;
    };
    expect(await until(() => unlucky.closeCode)).toBe(CloseCode.WITH_ERROR);
    expect(onError.mock.calls[0][1]).toBe(fault);
    expect(await request(other, "nav:spawn", { count: 1 })).toBeUndefined();
  });

  test("a shutdown cancels open orders before it closes the connections", async () => {
    const player = await joinOrCreate(world());
    await player.send("nav:hold", { units: player.ownIds });
    roomOf(player).onBeforeShutdown();
    expect(await until(() => player.closeCode)).toBe(CloseCode.SERVER_SHUTDOWN);
    expect(player.outcomes.map(({ outcome }) => outcome)).toEqual(Array(12).fill("cancelled"));
  });
});

test("under fog, building on unseen ground is refused for one reason, whatever is there", async () => {
  const grid = new Grid(64, 64);
  grid.edit({ x: 40, y: 40, blocked: true });
  const spawns = [10.5, 50.5].map((x) => ({ x, y: 10.5 }));
  const name = world({ map: { grid, spawns }, fog: true, teams: true, unitsPerPlayer: 1 });
  const [ada] = [await joinOrCreate(name), await joinOrCreate(name)];
  const { world: real } = roomOf(ada).plugins.nav;
  const place = (x, y, width = 1) => request(ada, "nav:place", { x, y, width });
  const unseen = [await place(50, 10), await place(50, 30), await place(40, 40), await place(12, 12, 9)];
  expect(unseen).toEqual(Array(4).fill("it is not all in sight"));
  expect(await place(10, 10)).toBe("a unit stands there");
  // Its centre is out of sight, and its rim is on a cell that is in sight.
  real.spawn({ x: 19.2, y: 10.5, owner: "other" });
  expect(await place(18, 10)).toBeUndefined();
});
