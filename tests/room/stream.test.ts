import { describe, expect, test } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { seededRandom } from "../../shared/random.js";
import { StreamDecoder } from "../../shared/stream/decoder.js";
import {
  create,
  define,
  fill,
  hostRoom,
  hostRoomClass,
  join,
  joinStream,
  reconnectStream,
  until,
  useServer,
  worstError,
} from "./harness.js";

useServer();

async function oneStreamer(options?) {
  const room = await hostRoom({ sync: "stream", ...options });
  const player = await joinStream(room);
  const unit = room.world.spawn({ x: 2.5, y: 2.5, owner: player.id });
  await room.tick(player);
  return { room, world: room.world, player, unit };
}

describe("the stream", () => {
  test.each([0.1, 0.001, 3])(
    "keeps a tolerance of %f through crowds, spawns, teleports and uneven patches",
    async (tolerance) => {
      const { room, world, player } = await oneStreamer({ tolerance });
      const random = seededRandom(1);
      const place = () => ({ x: 40 * random(), y: 40 * random() });
      const anyUnit = () => world.unitIds()[Math.floor(random() * world.unitCount)];
      for (const unit of fill(world, 60)) world.move([unit], { x: 10 + 8 * random(), y: 8 * random() });
      world.move([world.spawn({ x: 1, y: 38, speed: 100 })], { x: 38, y: 38 });
      const players = [player];
      for (let round = 0; round < 100; round++) {
        if (round === 30) players.push(await joinStream(room));
        if (random() < 0.2) world.teleport(anyUnit(), place());
        if (random() < 0.3) world.despawn(anyUnit());
        if (random() < 0.3) world.move([world.spawn(place())], place());
        if (random() < 0.3) room.plugins.nav.step();
        await room.tick(...players);
        for (const each of players) {
          expect(each.seenIds).toEqual(world.unitIds());
          expect(worstError(each, world)).toBeLessThanOrEqual(tolerance);
        }
      }
      expect(player.nav.units.size).toBe(0);
    },
  );

  test("shows a unit exactly at rest by the time of its outcome, and then says no more of it", async () => {
    const { room, player, unit } = await oneStreamer();
    let shown;
    player.room.onMessage("nav:outcomes", () => {
      shown = { ...player.unit(unit) };
    });
    await player.send("nav:move", { units: [unit], x: 6.3, y: 3.7 });
    await room.tickUntil(() => shown, player);
    expect(shown).toMatchObject({ x: Math.fround(6.3), y: Math.fround(3.7), vx: 0, vy: 0, activity: "idle" });
    await room.tick(player);
    player.frames = [];
    await room.tick(player);
    expect(player.frames).not.toEqual([]);
    expect(Buffer.concat(player.frames).length).toBeLessThan(24);
  });

  test("gives a returning client what changed meanwhile, before the outcomes that it missed", async () => {
    class Patient extends hostRoomClass({ sync: "stream" }) {
      onDrop(client) {
        this.allowReconnection(client, 60).catch(() => {});
      }
    }
    const room = await create(define(Patient));
    const { world } = room;
    const player = await joinStream(room);
    const [unit, dying] = fill(world, 2, player.id);
    await player.send("nav:move", { units: [unit], x: 3.5, y: 3.5 });
    await room.tick(player);
    const token = await player.drop();
    await until(() => room.clients.length === 0);
    world.despawn(dying);
    await room.tickUntil(() => world.unit(unit).activity === "idle");

    const back = await reconnectStream(token);
    let shown;
    back.room.onMessage("nav:outcomes", () => {
      shown = [back.seenIds, back.position(unit)];
    });
    await until(() => room.tick(back).then(() => shown));
    expect(shown).toEqual([[unit], { x: 3.5, y: 3.5 }]);
  });

  test("is whole for a client that stopped reading for a while", async () => {
    const { room, world, player } = await oneStreamer();
    world.move(fill(world, 200), { x: 30, y: 30 });
    player.socket.pause();
    const [client] = room.clients;
    while (client.ref.bufferedAmount === 0) client.sendBytes("filler", new Uint8Array(65_536));
    for (let tick = 0; tick < 20; tick++) await room.tick();
    player.socket.resume();
    await player.roundTrip();
    expect(worstError(player, world)).toBeLessThanOrEqual(0.1);
  });

  test("follows the viewports of more clients than fit one word of a mask", async () => {
    const room = await hostRoom({ sync: "stream", filterByViewport: true, map: new Grid(800, 8) });
    const units = [];
    const players = [];
    for (let seat = 0; seat < 36; seat++) {
      units.push(room.world.spawn({ x: 20 * seat + 10, y: 4 }));
      players.push(await joinStream(room, { x: 20 * seat + 8, y: 0, width: 4, height: 8 }));
      await room.tick();
    }
    const own = room.world.spawn({ x: 790, y: 4, owner: players[34].id });
    await room.tick(...players);
    expect(players.map(({ seenIds }) => seenIds)).toEqual(
      units.map((id, seat) => (seat === 34 ? [id, own] : [id])),
    );
  });

  test("brings a great many units into a viewport over several patches", async () => {
    const { room, world, player } = await oneStreamer({ filterByViewport: true, map: new Grid(128, 128) });
    await player.send("nav:viewport", { x: 0, y: 127, width: 1, height: 1 });
    fill(world, 10_000);
    await room.tick(player);
    await player.send("nav:viewport", { x: 0, y: 0, width: 128, height: 128 });
    await room.tick(player);
    expect(player.seenIds.length).toBeLessThan(10_000);
    await room.tick(player);
    expect(player.seenIds).toHaveLength(10_001);
  });
});

describe.each([false, true])("a room that offers both (filtered: %s)", (filtered) => {
  test("keeps the schema only while a client needs it, and whole from that client's first state", async () => {
    const room = await hostRoom({ sync: "both" }, filtered);
    const { world } = room;
    const streamer = await joinStream(room);
    const units = fill(world, 30);
    world.move(units, { x: 30, y: 30 });
    for (let visit = 0; visit < 2; visit++) {
      for (let tick = 0; tick < 5; tick++) await room.tick(streamer);
      expect([room.state.nav.units.size, streamer.nav.units.size]).toEqual([0, 0]);
      const plain = await join(room);
      for (let tick = 0; tick < 10; tick++) {
        for (const each of [plain, streamer]) expect(worstError(each, world)).toBeLessThanOrEqual(0.1);
        await room.tick(plain, streamer);
      }
      expect(plain.messages).toEqual([]);
      if (filtered) expect(streamer.nav.units.size).toBe(0);
      await plain.room.leave();
    }
  });
});

describe("the decoder", () => {
  async function recordedMessages() {
    const room = await hostRoom({ sync: "stream" });
    const player = await joinStream(room);
    const messages = [];
    player.room.onMessage("nav:stream", (bytes) => messages.push(bytes.slice()));
    const units = fill(room.world, 12, "Zoë");
    room.world.move(units, { x: 6, y: 3 });
    for (const unit of units) {
      await room.tick(player);
      room.world.despawn(unit);
    }
    return messages;
  }

  test("waits for a snapshot, and names a newer version", async () => {
    const [snapshot, change] = await recordedMessages();
    const decoder = new StreamDecoder();
    expect(decoder.read(change)).toBeUndefined();
    expect(decoder.read(snapshot).changed).toHaveLength(12);
    expect(decoder.read(change).removed).toEqual([1]);
    expect(() => decoder.read(Uint8Array.of(2, 0))).toThrow("newer version, 2");
  });

  test("gives sound units or a clean error, whatever the damage", async () => {
    const messages = await recordedMessages();
    const random = seededRandom(5);
    const below = (limit) => Math.floor(random() * limit);
    const damages = [
      (bytes) => bytes.subarray(0, below(bytes.length)),
      (bytes) => bytes.with(below(bytes.length), below(256)),
      (bytes) => bytes.slice().fill(255, below(bytes.length)),
      (bytes) => Uint8Array.from([...bytes, ...messages[below(messages.length)].subarray(2)]),
      (bytes) => bytes.map((byte, index) => (index < 2 ? byte : below(256))),
    ];
    const errors = new Set();
    const unsound = [];
    for (let run = 0; run < 4000; run++) {
      const decoder = new StreamDecoder();
      const damagedAt = run % 2 ? 0 : below(messages.length);
      for (const [index, bytes] of messages.entries()) {
        try {
          const patch = decoder.read(index === damagedAt ? damages[below(damages.length)](bytes) : bytes);
          for (const unit of patch?.changed ?? []) {
            const { x, y, vx, vy, heading, radius, owner, activity } = unit;
            if (
              ![x, y, vx, vy, heading, radius].every(Number.isFinite) ||
              typeof owner !== "string" ||
              !activity
            )
              unsound.push(unit);
          }
        } catch (error) {
          errors.add(`${error.name}: ${error.message.replace(/\d+/, "N")}`);
        }
      }
    }
    expect(unsound).toEqual([]);
    expect(errors).toEqual(
      new Set(["RangeError: the stream is damaged", "RangeError: the stream is of a newer version, N"]),
    );
  });
});
