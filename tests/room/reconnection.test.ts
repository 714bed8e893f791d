import { describe, expect, test } from "vitest";
import { hostRoomClass, oneUnit, reconnect, sorted, until, useServer } from "./harness.js";

useServer();

const patient = (options?, seconds = 60) =>
  class extends hostRoomClass(options) {
    onDrop(client) {
      this.allowReconnection(client, seconds).catch(() => {});
    }
  };

async function drop(room, player) {
  const token = await player.drop();
  await until(() => room.clients.length === 0);
  return token;
}

describe.each([
  ["onDrop", patient()],
  [
    "an onLeave that waits",
    class extends hostRoomClass() {
      async onLeave(client) {
        await this.allowReconnection(client, 60).catch(() => {});
      }
    },
  ],
  [
    "an onLeave that does not wait",
    class extends hostRoomClass() {
      onLeave(client) {
        this.allowReconnection(client, 60).catch(() => {});
      }
    },
  ],
])("a room that allows reconnection in %s", (_, roomClass) => {
  test("gives back the units, the edited grid, and just the outcomes that were missed", async () => {
    const { room, world, player, unit } = await oneUnit({}, roomClass);
    await player.send("nav:watch-grid");
    await player.send("nav:hold", { units: [unit], order: 1 });
    await player.send("nav:move", { units: [unit], x: 6.5, y: 2.5, order: 2 });
    await room.tick(player);
    await player.roundTrip();
    const token = await drop(room, player);
    world.grid.edit({ x: 9, y: 9, blocked: true });
    await room.tickUntil(() => world.unit(unit).activity === "idle");

    const back = await reconnect(token);
    await until(() => room.tick(back).then(() => back.got("nav:grid").length));
    expect([back.id, back.ownIds, back.position(unit)]).toEqual([player.id, [unit], { x: 6.5, y: 2.5 }]);
    expect(back.outcomes).toEqual([{ unit, order: 2, outcome: "arrived" }]);
    expect([...back.got("nav:grid"), ...back.got("nav:edits")].at(-1).version).toBe(world.grid.version);

    await back.send("nav:hold", { units: [unit], order: 3 });
    await room.tick(back);
    expect(back.started).toEqual([{ unit, order: 3 }]);
  });
});

test("outcomes sent into a connection that was already dead are sent again", async () => {
  const { room, world, player, unit } = await oneUnit({}, patient());
  await player.send("nav:move", { units: [unit], x: 4.5, y: 2.5, order: 1 });
  player.socket.pause();
  await room.tickUntil(() => world.unit(unit).activity === "idle");

  const back = await reconnect(player.room.reconnectionToken);
  await room.tick(back);
  expect(player.messages).toEqual([]);
  expect([back.started, back.outcomes]).toEqual([
    [{ unit, order: 1 }],
    [{ unit, order: 1, outcome: "arrived" }],
  ]);
  player.socket.terminate();
});

test("a client can learn which of its orders are still open", async () => {
  const { room, player, unit } = await oneUnit({}, patient());
  for (const order of [1, 2]) await player.send("nav:hold", { units: [unit], order });
  const back = await reconnect(await drop(room, player));
  await back.send("nav:list-orders");
  await room.tick(back);
  expect(back.outcomes).toEqual([{ unit, order: 1, outcome: "superseded" }]);
  expect(back.messages.at(-1)).toEqual({ type: "nav:orders", body: { open: [2] } });
});

test("a list of open orders is not sent on a later connection, where it would be out of date", async () => {
  const { room, player, unit } = await oneUnit({}, patient());
  player.socket.pause();
  player.room.send("nav:hold", { units: [unit], order: 1 });
  player.room.send("nav:list-orders", { order: 2 });
  await until(() => room.tick().then(() => room.world.unit(unit).activity === "hold"));
  await room.tick();

  const back = await reconnect(player.room.reconnectionToken);
  await back.send("nav:list-orders", { order: 3 });
  await room.tick(back);
  expect([back.started, back.got("nav:orders")]).toEqual([[{ unit, order: 1 }], [{ open: [1], order: 3 }]]);
  player.socket.terminate();
});

test("a unit that went into hiding meanwhile is not in the state that a returning client gets", async () => {
  const { room, world, player, unit } = await oneUnit({}, patient({ canSee: (_, { x }) => x < 20 }));
  const other = world.spawn({ x: 9.5, y: 9.5, owner: "other" });
  await room.tick(player);
  expect(player.seenIds).toEqual(sorted([unit, other]));
  const token = await drop(room, player);
  world.teleport(other, { x: 30.5, y: 9.5 });
  expect((await reconnect(token)).seenIds).toEqual([unit]);
});

test("the SDK's own retry brings the same client's state up to date", async () => {
  const { room, world, player, unit } = await oneUnit({}, patient({ canSee: (_, { x }) => x < 20 }));
  const [hiding, dying] = [9.5, 11.5].map((x) => world.spawn({ x, y: 9.5, owner: "other" }));
  await room.tick(player);
  Object.assign(player.room.reconnection, { enabled: true, minUptime: 0 });
  const returned = new Promise((resolve) => player.room.onReconnect(resolve));
  player.socket.terminate();
  world.teleport(hiding, { x: 30.5, y: 9.5 });
  world.despawn(dying);
  const newcomer = world.spawn({ x: 5.5, y: 5.5, owner: "other" });
  await returned;
  await player.roundTrip();
  world.teleport(newcomer, { x: 7.5, y: 7.5 });
  await room.tick(player);
  expect([player.seenIds, player.position(newcomer)]).toEqual([sorted([unit, newcomer]), { x: 7.5, y: 7.5 }]);
});

test("the units go once the grace time is over", async () => {
  const { world, player, unit } = await oneUnit({}, patient({}, 0.05));
  const token = await player.drop();
  await until(() => !world.has(unit));
  await expect(reconnect(token)).rejects.toThrow();
});
