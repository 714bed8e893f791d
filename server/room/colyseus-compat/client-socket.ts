import type { Socket } from "node:net";
import type { Room } from "colyseus.js";

/** What a client sends in this turn of the event loop leaves in one write. */
export function gatherWrites(room: Room): void {
  // Only `ws` has a socket to cork; the SDK prefers Node's own WebSocket where there is one.
  const socket = (room.connection.transport as { ws?: { _socket?: Socket } }).ws?._socket;
  if (socket?.writableCorked !== 0) return;
  socket.cork();
  process.nextTick(() => socket.uncork());
}
