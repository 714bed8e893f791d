// A server in the benchmark's own process, with clients that only count bytes, so that nearly all of the main
// thread's work is the room's.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { performance } from "node:perf_hooks";
import { getMessageBytes, matchMaker, Protocol, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { WebSocket } from "ws";

const SCHEDULER_FIGURES = "/proc/thread-self/schedstat";

export const built = (path: string) => import(new URL(`../../dist/${path}`, import.meta.url).href);

/** The time that this thread has worked. Where the kernel tells, it leaves out waiting for a core. */
const threadMs = existsSync(SCHEDULER_FIGURES)
  ? () => Number.parseInt(readFileSync(SCHEDULER_FIGURES, "latin1"), 10) / 1e6
  : () => performance.eventLoopUtilization().active;

let botsMs = 0;

/** The same, without what the bots spent on sending. */
export const busyMs = () => threadMs() - botsMs;

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export type Bot = Awaited<ReturnType<typeof connect>>;

/** Takes a seat that has been reserved. */
export async function connect(url: string) {
  const socket = new WebSocket(url);
  await once(socket, "message");
  socket.send(Uint8Array.of(Protocol.JOIN_ROOM));
  await once(socket, "message");
  const unsent: [string, object][] = [];
  const flush = () => {
    const began = threadMs();
    for (const [type, body] of unsent.splice(0))
      socket.send(getMessageBytes.raw(Protocol.ROOM_DATA, type, body));
    botsMs += threadMs() - began;
  };
  const bot = {
    id: new URL(url).searchParams.get("sessionId") as string,
    bytes: 0,
    send(type: string, body: object = {}) {
      if (unsent.push([type, body]) === 1) queueMicrotask(flush);
    },
    leave: () => socket.send(Uint8Array.of(Protocol.LEAVE_ROOM)),
  };
  socket.on("message", (frame: Buffer) => {
    bot.bytes += frame.length;
  });
  return bot;
}

export async function openServer() {
  const transport = new WebSocketTransport({ maxPayload: 256 * 1024, pingInterval: 0 });
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  await server.listen(0, "127.0.0.1");
  const { port } = transport.server!.address() as AddressInfo;
  let roomTypes = 0;

  async function create(roomClass) {
    const name = `room${++roomTypes}`;
    matchMaker.defineRoomType(name, roomClass);
    return matchMaker.getLocalRoomById((await matchMaker.createRoom(name, {})).roomId);
  }

  async function join(room, options = {}) {
    const { processId, sessionId } = await matchMaker.joinById(room.roomId, options);
    return connect(`ws://127.0.0.1:${port}/${processId}/${room.roomId}?sessionId=${sessionId}`);
  }

  return { url: `http://127.0.0.1:${port}`, create, join, close: () => server.gracefullyShutdown(false) };
}
