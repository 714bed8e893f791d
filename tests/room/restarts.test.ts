import { matchMaker, setDevMode } from "@colyseus/core";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Grid, World } from "../../server/index.js";
import {
  create,
  define,
  hostRoom,
  hostRoomClass,
  join,
  joinStream,
  sorted,
  until,
  useServer,
  worstError,
} from "./harness.js";

useServer();

function savedWalk() {
  const world = new World(new Grid(20, 20));
  const unit = world.spawn({ x: 2.5, y: 2.5, owner: "ada", data: { health: 7 } });
  world.grid.edit({ x: 9, y: 9, blocked: true });
  world.move([unit], { x: 8.5, y: 2.5 });
  for (let tick = 0; tick < 5; tick++) world.step();
  return { unit, bytes: world.save() };
}

describe("a room that restores a save", () => {
  test.each([
    ["bytes", (bytes) => bytes],
    ["a function", (bytes) => async () => bytes],
  ])("from %s shows its units, still on their way", async (_, give) => {
    const { unit, bytes } = savedWalk();
    const room = await hostRoom({ restore: give(bytes), ownerOf: () => "ada" });
    const player = await join(room);
    expect([player.nav.tick, room.world.grid.isBlocked(9, 9)]).toEqual([5, true]);
    expect(player.unit(unit)).toMatchObject({ activity: "move", data: '{"health":7}' });
    await room.tickUntil(() => player.unit(unit).activity === "idle", player);
    expect(player.position(unit)).toEqual({ x: 8.5, y: 2.5 });
  });

  test("starts afresh if its function finds none", async () => {
    expect((await hostRoom({ restore: () => undefined })).world.grid.width).toBe(40);
  });

  test("fails with the cause if the save is cut short, or has other ticks", async () => {
    const errors = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => errors.mockRestore());
    const { bytes } = savedWalk();
    await expect(hostRoom({ restore: bytes.subarray(0, -9) })).rejects.toThrow("cut short");
    await expect(hostRoom({ restore: bytes, tickMs: 100 })).rejects.toThrow("ticks of 50 ms");
  });
});

test.each([
  ["schema", join],
  ["stream", joinStream],
])("after a restart in devMode the world carries on, for a client of the %s", async (_, enter) => {
  setDevMode(true);
  onTestFinished(() => setDevMode(false));
  let logins = 0;
  class Game extends hostRoomClass({ sync: "both", fog: true, ownerOf: () => `account ${++logins}` }) {
    onCreate() {
      super.onCreate();
      this.kept = this.world;
      this.world.spawn({ x: 4.5, y: 4.5 });
    }
    onCacheRoom() {
      return { level: 3 };
    }
    onRestoreRoom(cached) {
      this.cached = cached;
    }
  }
  const old = await create(define(Game));
  const player = await enter(old);
  const unit = old.world.spawn({ x: 2.5, y: 2.5, owner: "account 1" });
  await player.send("nav:watch-grid");
  await player.send("nav:move", { units: [unit], x: 8.5, y: 2.5 });
  for (let tick = 0; tick < 5; tick++) await old.tick(player);
  // After such a restart Colyseus takes only the SDK's own retries, and not `client.reconnect(token)`.
  Object.assign(player.room.reconnection, { enabled: true, minUptime: 0 });
  player.messages.length = 0;

  await matchMaker.hotReload();
  const room = matchMaker.getLocalRoomById(old.roomId);
  expect([room === old, room.kept === room.world, room.cached]).toEqual([false, true, { level: 3 }]);
  await until(() => room.clients.length && !player.room.reconnection.isReconnecting);
  await room.tickUntil(() => player.got("nav:grid").length, player);
  await room.tickUntil(() => player.unit(unit).activity === "idle", player);
  expect([player.seenIds, player.position(unit)]).toEqual([
    sorted([old.world.unitIds()[0], unit]),
    { x: 8.5, y: 2.5 },
  ]);

  expect(room.plugins.nav.ownerOf(room.clients[0])).toBe("account 1");
  expect(() => room.plugins.nav.ownerOf({ sessionId: "gone" })).toThrow("gone is not in the room");
  await player.send("nav:move", { units: [unit], x: 6.5, y: 2.5 });
  await room.tickUntil(() => player.outcomes.length, player);
  expect([player.outcomes[0].outcome, worstError(player, room.world)]).toEqual(["arrived", 0]);
});
