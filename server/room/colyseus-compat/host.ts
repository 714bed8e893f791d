// What only a host can do, because it touches more than one room.
import { WebSocket } from "ws";

/**
 * Call once at start-up. Colyseus reads the global `WebSocket` when a client reconnects, and Node 20 has
 * none, so every reconnection there fails without this.
 */
export function polyfillWebSocket(): void {
  globalThis.WebSocket ??= WebSocket as unknown as typeof globalThis.WebSocket;
}
