import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join as joinPath } from "node:path";
import { definePlugins, Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { afterAll, describe, expect, test, vi } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { loadMap } from "../../server/maps/load-map.js";
import { PathPool } from "../../server/pool/path-pool.js";
import { sharedPool } from "../../server/pool/shared-pool.js";
import { NavigationPlugin, NavState } from "../../server/room/index.js";
import { draw } from "../support/draw.js";
import {
  create,
  define,
  hostRoom,
  hostRoomClass,
  join,
  joinOrCreate,
  oneUnit,
  promptPool,
  until,
  useServer,
} from "./harness.js";

useServer();
const folder = mkdtempSync(joinPath(tmpdir(), "gridmarch-room-"));
afterAll(async () => {
  rmSync(folder, { recursive: true });
  await sharedPool().close();
});

function mapFile(name) {
  const file = joinPath(folder, name);
  writeFileSync(file, `type octile\nheight 6\nwidth 8\nmap\n${"........\n".repeat(6)}`);
  return file;
}

const State = schema({ nav: t.ref(NavState), gold: t.uint32() });

const exampleRoom = (map) =>
  class MyRoom extends Room {
    state = new State({ gold: 0 });
    plugins = definePlugins({ nav: new NavigationPlugin({ map }) });
    onCreate() {
      this.state.nav = this.plugins.nav.state;
      this.setFixedTimestep(() => this.plugins.nav.step(), 20);
    }
    onJoin(client) {
      this.plugins.nav.world.spawn({ x: 2.5, y: 2.5, owner: client.sessionId });
    }
  };

describe("in a host's room", () => {
  test.each([
    ["a file", () => mapFile("level.map")],
    ["a grid", () => new Grid(8, 6)],
  ])("a plain client moves its unit on %s, and gets only starts and outcomes", async (_, map) => {
    const player = await joinOrCreate(define(exampleRoom(map())));
    const [unit] = player.ownIds;
    player.room.send("nav:move", { units: [unit], x: 4.5, y: 3.5, order: 7 });
    await until(() => player.outcomes.length);
    expect(player.messages).toEqual([
      { type: "nav:started", body: [{ unit, order: 7 }] },
      { type: "nav:outcomes", body: [{ unit, order: 7, outcome: "arrived" }] },
    ]);
    expect(player.room.state.toJSON()).toMatchObject({
      gold: 0,
      nav: { tickMs: 50, units: { [unit]: { owner: player.id, radius: 0.4, x: 4.5, y: 3.5, vx: 0, vy: 0 } } },
    });
  });

  test("each room edits its own copy of a map that is read once", async () => {
    const file = mapFile("once.map");
    const name = define(hostRoomClass({ map: file }));
    const first = await create(name);
    first.world.grid.edit({ x: 1, y: 1, blocked: true });
    rmSync(file);
    expect((await create(name)).world.grid.isBlocked(1, 1)).toBe(false);

    const grid = new Grid(4, 4);
    (await hostRoom({ map: grid })).world.grid.edit({ x: 1, y: 1, blocked: true });
    expect(grid.isBlocked(1, 1)).toBe(false);
  });

  test("a missing map fails the room by name, and is looked for again next time", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const name = define(hostRoomClass({ map: joinPath(folder, "late.map") }));
    await expect(create(name)).rejects.toThrow("late.map");
    mapFile("late.map");
    expect((await create(name)).world.grid.width).toBe(8);
    vi.restoreAllMocks();
  });

  test("world options reach the world", async () => {
    const { world, state } = await hostRoom({ tickMs: 100, maxUnits: 1, classes: { boat: {} } });
    expect(state.nav.tickMs).toBe(100);
    world.spawn({ x: 1, y: 1, movementClass: "boat" });
    expect(() => world.spawn({ x: 5, y: 5 })).toThrow();
  });

  test.each([
    [{ map: undefined }, "options.map"],
    [{ tolerance: 0 }, "options.tolerance"],
    [{ limits: { ordersPerSecond: "many" } }, "options.limits.ordersPerSecond"],
    [{ canSee: true }, "options.canSee"],
    [{ whenOwnerLeaves: "vanish" }, "options.whenOwnerLeaves"],
    [{ onOutcomes() {} }, "onOutcomes"],
  ])("refuses the options %o by name", (options, name) => {
    expect(() => new NavigationPlugin({ map: "level.tmj", ...options })).toThrow(name);
  });

  test("says so if filtering is asked of a state that cannot filter", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    await expect(hostRoom({ canSee: () => true }, false)).rejects.toThrow("FilteredNavState");
    vi.restoreAllMocks();
  });
});

describe("searches", () => {
  test("a path that has come back takes effect only at a tick", async () => {
    const pool = new PathPool({ workers: 1 });
    const { room, world, player, unit } = await oneUnit({ pool });
    await player.send("nav:move", { units: [unit], x: 30.5, y: 2.5, order: 1 });
    await until(() => pool.stats.searches === 1);
    room.broadcastPatch();
    await player.roundTrip();
    expect([world.route(unit).points, world.unit(unit).x, player.started]).toEqual([[], 2.5, []]);

    await room.tick(player);
    expect(player.started).toEqual([{ unit, order: 1 }]);
    expect(world.route(unit).points.at(-1)).toEqual({ x: 30.5, y: 2.5 });
    await pool.close();
  });

  test("ticks go on, and units walk, while the only worker is busy", async () => {
    const workerFile = new URL("./busy-worker.mjs", import.meta.url);
    const busy = new PathPool({ workers: 1, workerFile, hangTimeoutMs: 600_000 });
    const sessions = [promptPool.openSession(), busy.openSession()];
    let current = 0;
    const session = { submit: (job) => sessions[current].submit(job), cancel() {}, close() {} };
    const { room, world, player, unit } = await oneUnit({ pool: { openSession: () => session } });
    const waiter = world.spawn({ x: 2.5, y: 9.5, owner: player.id });
    await player.send("nav:move", { units: [unit], x: 5.5, y: 2.5, order: 1 });
    current = 1;
    await player.send("nav:move", { units: [waiter], x: 30.5, y: 9.5, order: 2 });

    room.setFixedTimestep(() => room.tick(), 100);
    await until(() => player.outcomes.length);
    expect(player.outcomes).toEqual([{ unit, order: 1, outcome: "arrived" }]);
    expect(player.started).toEqual([{ unit, order: 1 }]);
    await busy.close();
  });

  test("a room that closes during a search hears no more of it", async () => {
    const [onOutcome, onError] = [vi.fn(), vi.fn()];
    const session = { submit: vi.fn(), cancel() {}, close: vi.fn() };
    const { room, player, unit } = await oneUnit({
      pool: { openSession: () => session },
      onOutcome,
      onError,
    });
    await player.send("nav:move", { units: [unit], x: 30, y: 30 });
    await room.disconnect();
    expect(session.close).toHaveBeenCalledOnce();
    expect(room.plugins.nav.step()).toEqual([]);
    expect([onOutcome.mock.calls, onError.mock.calls]).toEqual([[], []]);
  });
});

describe("hooks", () => {
  test("are asked in order", async () => {
    const calls = [];
    const note = (name, result?) => () => {
      calls.push(name);
      return result;
    };
    class Noting extends hostRoomClass({
      ownerOf: note("ownerOf", "ada"),
      canCommand: note("canCommand", true),
      canOrder: note("canOrder", true),
      onOutcome: note("onOutcome"),
      whenOwnerLeaves: note("whenOwnerLeaves"),
    }) {
      onJoin = note("onJoin");
      onLeave = note("onLeave");
    }
    const { room, player, unit } = await oneUnit({}, Noting);
    await player.send("nav:move", { units: [unit], x: 3, y: 3 });
    await room.tickUntil(() => player.outcomes.length, player);
    await player.room.leave();
    expect(calls.join(" ")).toBe("ownerOf onJoin canCommand canOrder onOutcome onLeave whenOwnerLeaves");
  });

  test("the server hears the outcomes of its own orders and of clients'", async () => {
    const heard = [];
    const onOutcome = (outcome, client) => heard.push({ ...outcome, by: client?.sessionId });
    const { room, world, player, unit } = await oneUnit({
      map: draw("....#./".repeat(4).slice(0, -1)).grid,
      onOutcome,
    });
    const order = world.move([unit], { x: 5.5, y: 2.5 }, { partial: false });
    await room.tickUntil(() => heard.length, player);
    expect(heard).toEqual([{ unit, order, outcome: "unreachable", by: undefined }]);
    expect(player.messages).toEqual([]);

    await player.send("nav:move", { units: [unit], x: 0.5, y: 2.5 });
    await room.tickUntil(() => heard.length === 2, player);
    expect(heard[1]).toMatchObject({ unit, outcome: "arrived", by: player.id });
  });

  test("canCommand can share units, and canOrder refuses with the host's reason", async () => {
    const { room, world, player } = await oneUnit({
      canCommand: (_, unit) => unit.owner === "ally",
      canOrder: (_, order) => order.type !== "hold" || "no holding here",
    });
    const unit = world.spawn({ x: 9.5, y: 9.5, owner: "ally" });
    await player.send("nav:move", { units: [unit], x: 20, y: 20, order: 1 });
    await player.send("nav:hold", { units: [unit], order: 2 });
    await room.tick(player);
    expect(player.started).toEqual([{ unit, order: 1 }]);
    expect(player.outcomes).toEqual([{ unit, order: 2, outcome: "rejected", reason: "no holding here" }]);
  });

  test("a hook that throws harms one order, and its text stays on the server", async () => {
    const onError = vi.fn();
    const secret = new Error("secret");
    const { room, player, unit } = await oneUnit({
      onError,
      canOrder(_, order) {
        if (order.x === 13) throw secret;
        return order.x === 14 ? Promise.reject(secret) : true;
      },
      onOutcome() {
        throw secret;
      },
    });
    for (const x of [13, 14, 3]) await player.send("nav:move", { units: [unit], x, y: 3, order: x });
    await room.tickUntil(() => player.outcomes.length === 3, player);
    expect(player.outcomes.map(({ outcome }) => outcome)).toEqual(["rejected", "rejected", "arrived"]);
    expect(JSON.stringify(player.messages)).not.toContain("secret");
    expect(onError.mock.calls).toEqual([[secret], [secret], [secret]]);
  });
});

describe("stats", () => {
  test("go once a second to a client that watches them", async () => {
    const { room, player, unit } = await oneUnit({ stats: true });
    const other = await join(room);
    await player.send("nav:watch-stats", { enabled: true });
    await player.send("nav:move", { units: [unit], x: 30, y: 30 });
    await until(() => room.tick(player, other).then(() => player.got("nav:stats").length));
    const [stats] = player.got("nav:stats");
    expect(stats).toMatchObject({ units: 1, clients: 2 });
    expect(
      Math.min(stats.tickMs.length, stats.bytesSent, stats.busyShare, stats.longestGapMs),
    ).toBeGreaterThan(0);
    expect(other.messages).toEqual([]);
  });

  test("are refused by a room that does not share them", async () => {
    const { room, player } = await oneUnit();
    await player.send("nav:watch-stats", { enabled: true, order: 1 });
    await room.tick(player);
    expect(player.errors).toEqual([{ order: 1, reason: "this room does not share its stats" }]);
  });
});

describe("when an owner leaves", () => {
  test.each([
    [undefined, undefined],
    ["stop", "idle"],
    ["keep", "move"],
  ])("with %s its unit is then %s", async (whenOwnerLeaves, activity) => {
    const { room, world, player, unit } = await oneUnit({ whenOwnerLeaves });
    await player.send("nav:move", { units: [unit], x: 30, y: 30 });
    await player.room.leave();
    await room.tick();
    expect(world.has(unit) ? world.unit(unit).activity : undefined).toBe(activity);
  });

  test("an account's units obey each of its clients, and stay until the last has gone", async () => {
    const room = await hostRoom({ ownerOf: () => "ada" });
    const [laptop, phone] = [await join(room), await join(room)];
    const unit = room.world.spawn({ x: 2.5, y: 2.5, owner: "ada" });
    await phone.send("nav:hold", { units: [unit], order: 1 });
    await room.tick(laptop, phone);
    expect([laptop.started, phone.started]).toEqual([[], [{ unit, order: 1 }]]);
    await phone.room.leave();
    expect(room.world.has(unit)).toBe(true);
    await laptop.room.leave();
    expect(room.world.has(unit)).toBe(false);
  });
});

test("each room has its own copy of the level's objects, in the cells that it was read in", async () => {
  const [map, mapOptions] = ["examples/levels/outpost.tmj", { cellsPerTile: 2 }];
  const { objects } = await loadMap(map, mapOptions);
  const [first, second] = [await hostRoom({ map, mapOptions }), await hostRoom({ map, mapOptions })];
  first.plugins.nav.objects[0].x++;
  expect([first.plugins.nav.objects[0].x, second.plugins.nav.objects]).toEqual([objects[0].x + 1, objects]);
});

test("a client that already has the map learns of a team that it is given later", async () => {
  let team: string | undefined;
  const room = await hostRoom({ teamOf: () => team });
  const player = await join(room);
  await player.send("nav:watch-grid");
  await room.tickUntil(() => player.got("nav:grid").length, player);
  team = "red";
  await until(async () => {
    await room.tick(player);
    return player.got("nav:grid").length > 1;
  });
  expect(player.got("nav:grid").map((rules) => rules.team)).toEqual([undefined, "red"]);
});

test("a structure with no team is sent without that key, since other engines cannot unpack `undefined`", async () => {
  const room = await hostRoom();
  room.world.place({ x: 3, y: 3 });
  const player = await join(room);
  await player.send("nav:watch-grid");
  await room.tickUntil(() => player.got("nav:grid").length, player);
  expect(player.got("nav:grid")[0].structures.added).toStrictEqual([
    { id: 1, x: 3, y: 3, width: 1, height: 1, gate: false },
  ]);
});
