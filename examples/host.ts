// What the browser games share: one server for a game's room, its public files and its bundled client.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { type Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { build } from "esbuild";
import express from "express";

/** `game` is the URL of any file in the game's folder. */
export async function host(RoomClass: new () => Room, game: string): Promise<void> {
  const pathOf = (name: string): string => fileURLToPath(new URL(name, game));
  const { outputFiles } = await build({
    entryPoints: [pathOf("client.ts")],
    bundle: true,
    format: "esm",
    write: false,
  });

  const http = createServer();
  const server = new Server({
    transport: new WebSocketTransport({ server: http }),
    greet: false,
    express: (app) => {
      app.get("/client.js", (_request, response) => response.type("js").send(outputFiles[0].text));
      app.use(express.static(pathOf("public")));
    },
  });
  server.define("game", RoomClass);
  const hostname = process.env.HOST ?? "127.0.0.1";
  await server.listen(Number(process.env.PORT ?? 2567), hostname);
  console.log(`Play at http://${hostname}:${(http.address() as AddressInfo).port}`);
}
