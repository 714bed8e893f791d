// Attempts to reconnect, in the orders in which a stalled network may deliver them. Each is a bare socket, so that
// the test decides whether it acknowledges its join.
import { once } from "node:events";
import { CloseCode, matchMaker, Protocol } from "@colyseus/core";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { hostRoomClass, oneUnit, reconnect, until, useServer } from "./harness.js";

useServer();

const ROOMS = {
  onDrop: (seconds = 60) =>
    class extends hostRoomClass() {
      onDrop(client) {
        this.allowReconnection(client, seconds);
      }
    },
  "an onLeave that waits": () =>
    class extends hostRoomClass() {
      async onLeave(client) {
        await this.allowReconnection(client, 60).catch(() => {});
      }
    },
  "an onLeave that does other work first": () =>
    class extends hostRoomClass() {
      async onLeave(client) {
        await new Promise((resolve) => setTimeout(resolve, 30));
        this.allowReconnection(client, 60);
      }
    },
};

const tokenIn = (frame: Buffer) =>
  frame[0] === Protocol.JOIN_ROOM ? frame.toString("utf8", 2, 2 + frame[1]) : undefined;

async function seated(roomClass) {
  const { room, world, player, unit } = await oneUnit({}, roomClass);
  const first = player.room.reconnectionToken.split(":")[1];
  const holder = () => room.clients.get(player.id);

  async function attempt(token) {
    const socket = new WebSocket(`${player.room.connection.url}&reconnectionToken=${token}`);
    onTestFinished(() => socket.terminate());
    const closed = once(socket, "close").then(([code]) => code);
    /** The next token, or nothing if it is refused. */
    const answer = once(socket, "message").then(([frame]) => tokenIn(frame));
    await once(socket, "open");
    return {
      socket,
      answer,
      closed,
      async acknowledge() {
        expect(await answer).toBeDefined();
        socket.send(Uint8Array.of(Protocol.JOIN_ROOM));
        await once(socket, "message");
      },
    };
  }
  /** An attempt that is answered and dies. Gives the token that it was sent. */
  async function abandon(token) {
    const { socket, answer } = await attempt(token);
    const next = await answer;
    expect(next).toBeDefined();
    socket.terminate();
    await until(() => !holder());
    return next;
  }
  async function drop() {
    await player.drop();
    await until(() => !holder());
  }
  const byHttp = (token) => reconnect(`${room.roomId}:${token}`);
  async function expectPlaying(back) {
    await back.send("nav:hold", { units: [unit], order: 1 });
    await room.tick(back);
    expect([back.ownIds, back.started]).toEqual([[unit], [{ unit, order: 1 }]]);
  }
  const hasUnit = () => world.has(unit);
  return { room, player, first, holder, attempt, abandon, drop, byHttp, expectPlaying, hasUnit };
}

describe.each(Object.entries(ROOMS))("a room that allows reconnection in %s", (_, roomClass) => {
  test("keeps the seat through attempts that die, for the old token", async () => {
    const { first, drop, abandon, byHttp, expectPlaying } = await seated(roomClass());
    await drop();
    await abandon(first);
    await abandon(first);
    await expectPlaying(await byHttp(first));
  });

  test("takes a token whose acknowledgement was lost, though a stale attempt came since", async () => {
    const { first, drop, abandon, byHttp, expectPlaying } = await seated(roomClass());
    await drop();
    const second = await abandon(first);
    await abandon(first);
    await expectPlaying(await byHttp(second));
  });

  test("lets an attempt replace an old socket that still looks alive", async () => {
    const { player, first, attempt, hasUnit } = await seated(roomClass());
    const live = await attempt(first);
    await live.acknowledge();
    await until(() => player.closeCode);
    expect(hasUnit()).toBe(true);
  }, 5000);

  test("lets in an attempt that came while a dying one had the seat", async () => {
    const { first, drop, attempt, hasUnit } = await seated(roomClass());
    await drop();
    const dying = await attempt(first);
    await dying.answer;
    const live = await attempt(first);
    dying.socket.terminate();
    await live.acknowledge();
    expect(hasUnit()).toBe(true);
  });

  test("refuses stale attempts and every earlier token once an attempt has succeeded", async () => {
    const { first, drop, abandon, attempt, byHttp, holder } = await seated(roomClass());
    await drop();
    const undelivered = await abandon(first);
    const live = await attempt(first);
    const current = await live.answer;
    const early = await attempt(first);
    await live.acknowledge();
    const late = await attempt(undelivered);
    expect([await early.answer, await late.answer]).toEqual([undefined, undefined]);
    await expect(byHttp(first)).rejects.toThrow();
    expect(holder().reconnectionToken).toBe(current);

    live.socket.terminate();
    await until(() => !holder());
    for (const token of [first, undelivered]) await expect(byHttp(token)).rejects.toThrow();
    await byHttp(current);
  });
});

test.each(["old", "new"])("an attempt that hangs gives way to one with the %s token", async (which) => {
  const { first, drop, attempt, byHttp, expectPlaying } = await seated(ROOMS.onDrop());
  await drop();
  const hanging = await attempt(first);
  const second = await hanging.answer;
  await expectPlaying(await byHttp(which === "old" ? first : second));
  // Only the holder of its own token proves that it has been given up.
  expect(await hanging.closed).toBe(which === "old" ? CloseCode.MAY_TRY_RECONNECT : CloseCode.WITH_ERROR);
});

test("an attempt may die while the room's onReconnect is at work", async () => {
  const { room, first, drop, attempt, byHttp, expectPlaying, holder } = await seated(
    class extends ROOMS.onDrop() {
      waits = 1;
      async onReconnect(client) {
        // Between the peer's end and the socket's close, Colyseus takes it for the room's refusal.
        if (this.waits-- > 0) await once(client.ref._socket, "end");
      }
    },
  );
  await drop();
  const dying = await attempt(first);
  await until(() => room.waits === 0);
  dying.socket.terminate();
  await until(() => !holder());
  await expectPlaying(await byHttp(first));
});

test.each([
  ["closes the socket", (client) => client.leave()],
  ["throws", () => Promise.reject(new Error("banned"))],
])("an onReconnect that %s ends the seat", async (_, refuse) => {
  const { first, drop, attempt, byHttp, hasUnit } = await seated(
    class extends ROOMS.onDrop() {
      onReconnect(client) {
        return refuse(client);
      }
    },
  );
  await drop();
  await (await attempt(first)).closed;
  await vi.waitUntil(() => !hasUnit());
  await expect(byHttp(first)).rejects.toThrow();
});

test("attempts that die do not lengthen the grace", async () => {
  const { first, drop, attempt, abandon, byHttp, hasUnit } = await seated(ROOMS.onDrop(60));
  await drop();
  const second = await abandon(first);
  const last = await attempt(first);
  await last.answer;
  const now = performance.now.bind(performance);
  const later = vi.spyOn(performance, "now").mockImplementation(() => now() + 60_000);
  onTestFinished(() => later.mockRestore());
  expect(await (await attempt(first)).answer).toBeUndefined();
  last.socket.terminate();
  await vi.waitUntil(() => !hasUnit());
  for (const token of [first, second]) await expect(byHttp(token)).rejects.toThrow();
});

test("a first join whose acknowledgement is lost may reconnect too", async () => {
  const { room, player, byHttp } = await seated(ROOMS.onDrop());
  const { sessionId } = await matchMaker.joinById(room.roomId);
  const socket = new WebSocket(player.room.connection.url.replace(player.id, sessionId));
  const [frame] = await once(socket, "message");
  socket.terminate();
  await until(() => !room.clients.get(sessionId));
  expect((await byHttp(tokenIn(frame))).id).toBe(sessionId);
});

test("a wrong token disturbs nobody", async () => {
  const { player, attempt, expectPlaying } = await seated(ROOMS.onDrop());
  expect(await (await attempt("wrong")).answer).toBeUndefined();
  await expectPlaying(player);
});
