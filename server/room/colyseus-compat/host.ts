// What a host would otherwise have to set up outside its room.
import { subscribe } from "node:diagnostics_channel";
import { Server as NetServer } from "node:net";
import type { Client } from "@colyseus/core";
import { getTransport } from "@colyseus/core/Transport";
import { WebSocket } from "ws";
import { MAX_MESSAGE_BYTES } from "../limits.js";
import { guardHttp } from "./http.js";

/** The default transport's limit, where the host has set none. */
const DEFAULT_MAX_PAYLOAD = 4096;

/**
 * Gives Node 20 the global `WebSocket` that Colyseus reads when a client reconnects. The plugin calls it as a room
 * is created.
 */
export function polyfillWebSocket(): void {
  globalThis.WebSocket ??= WebSocket as unknown as typeof globalThis.WebSocket;
}

/** Colyseus may start to listen at any time, so its server is looked for as each connection comes in. */
export function guardColyseusServer(): void {
  subscribe("net.server.socket", () => {
    const server = getTransport()?.server;
    if (server instanceof NetServer) guardHttp(server);
  });
}

/** An order for an army would close the connection. Clients of the process's other rooms keep their limit. */
export function admitLargeOrders({ ref }: Client): void {
  if (Object(getTransport()).hasChosenLimit) return;
  const receiver = Reflect.get(ref, "_receiver");
  if (receiver?._maxPayload === DEFAULT_MAX_PAYLOAD) receiver._maxPayload = MAX_MESSAGE_BYTES;
}
