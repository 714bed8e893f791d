// What the ready-made room's own actions cost its other players, at their largest, among 10,000 walking units.
// A client pings without pause, so the longest answer is the longest that the server's thread was held.
import { setTimeout as sleep } from "node:timers/promises";
import { Client, type Room } from "colyseus.js";
import { STREAM_VERSION } from "../../shared/stream/format.js";
import { serveOpenMap } from "../support/open-map.js";

const UNITS = 10_000;
const SIDE = 512;
const WATCH_MS = 3000;

async function joinStreaming(url: string) {
  const room = await new Client(url).joinOrCreate("world", { sync: "stream" });
  room.onMessage("*", () => {});
  room.send("nav:watch-grid", {});
  room.send("nav:watch-units", { version: STREAM_VERSION });
  return room;
}

async function longestPingDuring(room: Room, action: () => Promise<unknown>) {
  let isOver = false;
  const acting = action().then(async () => {
    await sleep(WATCH_MS);
    isOver = true;
  });
  let longestMs = 0;
  while (!isOver) {
    const began = performance.now();
    await new Promise((resolve) => room.ping(resolve));
    longestMs = Math.max(longestMs, performance.now() - began);
    await sleep(1);
  }
  await acting;
  return longestMs;
}

export async function run(): Promise<string> {
  const server = await serveOpenMap(SIDE, [`--units=${UNITS}`, `--max-units-per-player=${2 * UNITS}`]);
  try {
    const walker = await joinStreaming(server.url);
    const units = Array.from({ length: UNITS }, (_, index) => index + 1);
    walker.send("nav:move", { units, x: 60, y: 60 });
    await sleep(3000);
    const tickMs: number[] = [];
    walker.onMessage("nav:stats", (stats) => tickMs.push(...stats.tickMs));
    walker.send("nav:watch-stats", { enabled: true });

    let general: Room;
    const actions: Record<string, () => Promise<unknown>> = {
      nothing: () => sleep(1000),
      "a player joins with 10,000 units": async () => {
        general = await joinStreaming(server.url);
      },
      "it spawns 8,000 more at once, all on one point": async () => {
        for (let count = 0; count < 4; count++) general.send("nav:spawn", { count: 2000, x: 400, y: 400 });
      },
      "it leaves with all 18,000": () => general.leave(),
    };
    const rows: string[] = [];
    for (const [name, action] of Object.entries(actions)) {
      const longestMs = await longestPingDuring(walker, action);
      const ticks = tickMs.splice(0).sort((a, b) => a - b);
      const medianMs = ticks[ticks.length >> 1];
      const figures = [longestMs, medianMs, longestMs / medianMs].map((each) => each.toFixed(1));
      rows.push(`| ${name} | ${figures.join(" | ")} |`);
    }
    await walker.leave();
    const head = "| Action | Longest stall, ms | Median tick, ms | Ratio (target: at most 5) |";
    return [head, "| --- | --- | --- | --- |", ...rows].join("\n");
  } finally {
    await server.stop();
  }
}
