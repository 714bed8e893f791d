import { CloseCode } from "@colyseus/core";
import { $changes, Encoder, StateView, schema, t } from "@colyseus/schema";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { DEFAULT_LIMITS, MAX_MESSAGE_BYTES } from "../../server/room/limits.js";
import { FilteredNavState } from "../../server/room/sync/state.js";
import {
  create,
  define,
  fill,
  hostRoom,
  hostRoomClass,
  join,
  oneUnit,
  until,
  useServer,
  worstError,
} from "./harness.js";

useServer();
afterEach(() => vi.restoreAllMocks());

describe("a client that stops reading", () => {
  /** Fills the kernel's buffers, so that what is sent next waits in the server's memory. */
  function clog(client) {
    while (client.ref.bufferedAmount === 0) client.sendBytes("filler", new Uint8Array(65_536));
  }

  test("has the right state once it reads again", async () => {
    const { room, world, player } = await oneUnit();
    const units = fill(world, 200);
    await room.tick(player);
    player.socket.pause();
    clog(room.clients[0]);
    for (const [i, unit] of units.slice(0, 20).entries()) {
      world.teleport(unit, { x: i + 0.5, y: 30.5 });
      await room.tick();
    }
    player.socket.resume();
    await player.roundTrip();
    expect(worstError(player, world)).toBeLessThan(0.001);
  });

  test("is dropped before its backlog passes the limit, while others play on", async () => {
    const { room, world, player } = await oneUnit({ limits: { maxBufferedBytes: 200_000 } });
    const other = await join(room);
    const [stalled] = room.clients;
    player.socket.pause();
    clog(stalled);
    while (room.clients.length === 2) {
      expect(stalled.ref.bufferedAmount).toBeLessThan(300_000);
      const units = fill(world, 500);
      await room.tick(other);
      for (const unit of units) world.despawn(unit);
    }
    await room.tick(other);
    expect([other.closeCode, other.seenIds]).toEqual([undefined, []]);
    player.socket.terminate();
  });
});

describe("messages", () => {
  test("a long unknown type gets an error, and the sender stays", async () => {
    const { room, player } = await oneUnit();
    await player.send("x".repeat(200), {});
    await room.tick(player);
    expect(player.errors).toEqual([{ reason: `unknown message type "${"x".repeat(40)}"` }]);
  });

  test("one that cannot be unpacked gets an error, though a hook may still send a client away", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const { room, player, unit } = await oneUnit({
      canOrder: (client) => client.leave(CloseCode.WITH_ERROR),
    });
    await player.send("nav:move", new Map([[{}, 1]]));
    await room.tick(player);
    expect(player.errors).toEqual([{ reason: "the message must be an object" }]);
    player.room.send("nav:hold", { units: [unit] });
    expect(await until(() => player.closeCode)).toBe(CloseCode.WITH_ERROR);
  });

  test("a host's own handlers, wildcard included, keep their messages", async () => {
    const { room, player } = await oneUnit();
    const heard = [];
    room.onMessage("chat", (_, text) => heard.push(text));
    room.onMessage("*", (_, type) => heard.push(type));
    await player.send("chat", "hello");
    await player.send("emote");
    await room.tick(player);
    expect([heard, player.errors]).toEqual([["hello", "emote"], []]);
  });

  test("the largest order fits in a message", async () => {
    const { room, player } = await oneUnit();
    const units = Array.from({ length: DEFAULT_LIMITS.maxUnitsPerOrder }, (_, i) => 2 ** 30 + i);
    expect(units.length * 5).toBeGreaterThan(0.9 * MAX_MESSAGE_BYTES);
    await player.send("nav:move", { units, x: 1, y: 1 });
    await room.tick(player);
    expect(player.outcomes).toHaveLength(units.length);
  });

  test("a flood is read in portions, with other clients heard in between, and all of it is answered", async () => {
    const onRefused = vi.fn();
    const { room, player } = await oneUnit({ onRefused });
    const other = await join(room);
    const pause = vi.spyOn(room.clients[0].ref, "pause");
    for (let order = 0; order < 30_000; order++) player.room.send("nav:hold", { units: [9999], order });
    // A slow machine would never read faster than is allowed.
    const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now());
    await until(() => pause.mock.calls.length);
    clock.mockRestore();
    await other.roundTrip();
    expect(onRefused).toHaveBeenCalled();
    expect(onRefused.mock.calls.length).toBeLessThan(30_000);
    await player.roundTrip();
    await room.tick(player);
    expect(player.outcomes).toHaveLength(30_000);
  });

  test("messages that arrive together are handled a hundred at a time, in order", async () => {
    const turns: number[] = [];
    let isNewTurn = true;
    const onRefused = () => {
      if (isNewTurn) {
        turns.push(0);
        setImmediate(() => (isNewTurn = true));
      }
      isNewTurn = false;
      turns[turns.length - 1]++;
    };
    const { room, player } = await oneUnit({ onRefused });
    const orders = Array.from({ length: 1500 }, (_, order) => order);
    for (const order of orders) player.room.send("nav:hold", { units: [9999], order });
    await player.roundTrip();
    await room.tick(player);
    expect(player.outcomes.map(({ order }) => order)).toEqual(orders);
    expect(turns.reduce((sum, count) => sum + count, 0)).toBe(orders.length);
    expect(Math.max(...turns)).toBeLessThanOrEqual(101);
  });
});

describe("faults", () => {
  test("a broken world closes its room and no other", async () => {
    const onError = vi.fn();
    const [broken, sound] = [await oneUnit({ onError }), await oneUnit()];
    const fault = new Error("broken");
    broken.world.step = () => {
      throw fault;
    };
    await broken.room.tick();
    expect(await until(() => broken.player.closeCode)).toBe(CloseCode.WITH_ERROR);
    expect(onError.mock.calls).toEqual([[fault]]);
    await sound.room.tick(sound.player);
    expect(sound.player.nav.tick).toBe(2);
  });

  test("the plugin works in the very first room of a class that catches its own exceptions", async () => {
    class Careful extends hostRoomClass() {
      onJoin() {}
      onLeave() {}
      onUncaughtException() {}
    }
    const { room, world, player, unit } = await oneUnit({}, Careful);
    await player.send("nav:hold", { units: [unit], order: 1 });
    await room.tick(player);
    expect(player.started).toEqual([{ unit, order: 1 }]);
    await player.room.leave();
    expect(world.has(unit)).toBe(false);
  });
});

describe("another version of Colyseus", () => {
  test("that lacks a member of the schema package fails the room with its name", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const { _bindRoot } = StateView.prototype;
    onTestFinished(() => void Object.assign(StateView.prototype, { _bindRoot }));
    delete StateView.prototype._bindRoot;
    await expect(hostRoom()).rejects.toThrow(/StateView._bindRoot.*tested with @colyseus.core 0.18/);
  });

  test("that lacks a member of a room fails it with that name", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    class Renamed extends hostRoomClass() {
      constructor() {
        super();
        delete this._reconnections;
      }
    }
    await expect(create(define(Renamed))).rejects.toThrow("Room._reconnections");
  });
});

describe("the encoder", () => {
  test("thousands of units can enter several views in one patch, with the global buffer size untouched", async () => {
    const warn = vi.spyOn(console, "warn");
    let isDay = false;
    const room = await hostRoom({ map: new Grid(100, 100), canSee: () => isDay });
    const players = [await join(room), await join(room), await join(room)];
    fill(room.world, 4000);
    await room.tick(...players);
    isDay = true;
    await room.tick(...players);
    for (const player of players) expect(worstError(player, room.world)).toBe(0);
    expect([Encoder.BUFFER_SIZE, warn.mock.calls]).toEqual([16 * 1024, []]);
  });

  test("a host's large state arrives whole beside filtered units", async () => {
    vi.spyOn(console, "warn").mockImplementation(() => {});
    const State = schema({ story: t.string(), nav: t.ref(FilteredNavState) });
    class Wordy extends hostRoomClass({}, true) {
      state = new State({ story: "word ".repeat(20_000) });
    }
    const room = await create(define(Wordy));
    const units = fill(room.world, 3);
    const player = await join(room);
    expect([player.room.state.story === room.state.story, player.seenIds]).toEqual([true, units]);
  });

  test("keeps nothing of units that have gone", async () => {
    const { room, world, player } = await oneUnit();
    const kept = () =>
      Object.keys(room.state[$changes].root.refCount).length + room.state.nav.units.$indexes.size;
    const before = kept();
    const units = fill(world, 100);
    await room.tick(player);
    for (const unit of units) world.despawn(unit);
    await room.tick(player);
    expect(kept()).toBe(before);
  });
});
