// What a small room costs among many, beside the release. ROOMS=text plays only the loads whose names match.
import { fork } from "node:child_process";
import { on, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { PROJECT_ROOT } from "../support/server.js";
import { baseline } from "./release.js";
import type { RoomLoad } from "./rooms-host.js";
import { figure, section, times } from "./search-kit.js";
import { connect } from "./sync-kit.js";

const WARM_UP_SECONDS = 8;

const busy = { isIdle: false, clients: 0, sync: "schema", seconds: 20 } as const;
const idle = { ...busy, isIdle: true, seconds: 8 };
const LOADS: Record<string, RoomLoad> = {
  "60 busy": { ...busy, rooms: 60, seconds: 60 },
  "60 busy, 2 clients, schema": { ...busy, rooms: 60, clients: 2 },
  "60 busy, 2 clients, stream": { ...busy, rooms: 60, clients: 2, sync: "stream" },
  "200 busy": { ...busy, rooms: 200 },
  "500 busy": { ...busy, rooms: 500 },
  "500 idle": { ...idle, rooms: 500 },
  "200 idle, 2 clients, stream": { ...idle, rooms: 200, clients: 2, sync: "stream" },
};

export async function measure(folder: string, load: RoomLoad) {
  const host = fork(new URL("rooms-host.ts", import.meta.url), [folder, JSON.stringify(load)], {
    execArgv: ["--import", "tsx", ...(process.env.HOST_FLAGS?.split(" ") ?? [])],
  });
  const next = async () => {
    // Colyseus sends messages of its own, which are meant for a process manager.
    for await (const [message] of on(host, "message")) if (message?.reply !== undefined) return message.reply;
  };
  const ask = (wanted: string) => host.send(wanted) && next();
  try {
    for (const bot of await Promise.all((await next()).map(connect))) {
      bot.send("nav:watch-grid");
      bot.send("nav:watch-units", { version: 1 });
    }
    await sleep(1000 * WARM_UP_SECONDS);
    const total = { at: 0, ticks: 0, started: 0, rejected: 0, cpuMs: 0, mainMs: 0 };
    const megabytes: number[] = [];
    while (megabytes.length < 2) {
      const before = await ask("time");
      await sleep(500 * load.seconds);
      const after = await ask("time");
      for (const name in total) total[name] += after[name] - before[name];
      megabytes.push(await ask("memory"));
    }
    // By the second of the game, since an overloaded server plays fewer of them.
    const played = total.ticks / 20;
    return {
      cpuMs: total.cpuMs / played,
      mainMs: total.mainMs / played,
      megabytes: megabytes.map(figure).join(", "),
      pace: played / load.rooms / (total.at / 1000),
      rejected: total.rejected / (total.started + total.rejected || 1),
    };
  } finally {
    host.send("exit");
    await once(host, "exit");
  }
}

export async function run(): Promise<string> {
  const earlier = baseline();
  const rows = [];
  for (const [name, load] of Object.entries(LOADS)) {
    if (!new RegExp(process.env.ROOMS ?? "").test(name)) continue;
    const now = await measure(PROJECT_ROOT, load);
    const before = process.env.ONLY === "this" ? now : await measure(earlier.folder, load);
    const percents = (key: "pace" | "rejected") =>
      [now, before].map((build) => `${Math.round(100 * build[key])}%`).join("; ");
    rows.push([
      name,
      now.cpuMs,
      now.mainMs,
      times(now.cpuMs / before.cpuMs),
      `${now.megabytes}; ${before.megabytes}`,
      percents("pace"),
      percents("rejected"),
    ]);
  }
  return section(
    "Many small rooms",
    `Each has 100 units on a 256² map with terrain. A busy one has 3 orders for 20 units and a building each second. CPU time is in ms for a room and a second of its game, on all threads. Memory is what a room adds to the process, halfway and at the end. After a semicolon comes the ${earlier.name}'s figure. Targets, busy or idle: 0.5× its CPU time, and 4 MB that stay level.`,
    ["Rooms", "CPU", "Main thread", "Ratio", "MB", "Ticks kept", "Orders rejected"],
    rows,
  );
}
