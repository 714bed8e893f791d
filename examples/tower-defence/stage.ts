// A server on a free port, players who join it, and a terminal for a renderer.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Room, Server } from "@colyseus/core";
import { Client } from "@colyseus/sdk";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { NavClient, type NavUnit } from "gridmarch/client";

export async function openStage(RoomClass: new () => Room) {
  const http = createServer();
  const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
  server.define("example", RoomClass);
  await server.listen(0, "127.0.0.1");
  const client = new Client(`http://127.0.0.1:${(http.address() as AddressInfo).port}`);
  const story: string[] = [];

  return {
    async join() {
      const room = await client.joinOrCreate("example");
      const nav = new NavClient(room);
      await nav.ready;
      return { room, nav };
    },
    show(nav: NavClient, symbolOf: (unit: NavUnit) => string): void {
      if (!process.stdout.isTTY) return;
      setInterval(() => {
        console.clear();
        console.log([...draw(nav, symbolOf), "", ...story].join("\n"));
      }, 50);
    },
    say(line: string): void {
      story.push(line);
      console.log(line);
    },
    close: () => server.gracefullyShutdown(),
  };
}

function draw(nav: NavClient, symbolOf: (unit: NavUnit) => string): string[] {
  const { grid } = nav;
  const rows = Array.from({ length: grid.height }, (_, y) =>
    Array.from({ length: grid.width }, (_, x): string => (grid.isBlocked(x, y) ? "#" : ".")),
  );
  nav.update();
  for (const unit of nav.units.values()) rows[Math.floor(unit.y)][Math.floor(unit.x)] = symbolOf(unit);
  return rows.map((row) => row.join(" "));
}
