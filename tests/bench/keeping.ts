// What it costs to know a world's level, to patch it, and to keep many rooms asleep.
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { performance } from "node:perf_hooks";
import { Client } from "colyseus.js";
import { Redis } from "ioredis";
import * as today from "../../dist/server/index.js";
import { seededRandom } from "../../shared/random.js";
import { findProgram } from "../support/needs.js";
import { BUILT_CLI, freePort, startProgram, startServer } from "../support/server.js";
import { centre } from "../support/watched-world.js";
import { baseline } from "./release.js";
import { figure, largeCourse, randomTrips, section } from "./search-kit.js";
import { median } from "./sync-kit.js";

const UNITS = 10_000;
const EDITS = 2000;
const ROUNDS = 5;

async function millis(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function medianMs(work: (round: number) => unknown) {
  const spent: number[] = [];
  while (spent.length < ROUNDS) spent.push(await millis(() => work(spent.length)));
  return median(spent);
}

async function worldRow(label: string, { Grid, World }: typeof today, course: today.Grid) {
  const random = seededRandom(3);
  const levelOf = (width: number) => Grid.from(width, course.height, (x, y) => course.isBlocked(x, y));
  const place = () => ({ x: random() * course.width, y: random() * course.height, width: 2, height: 2 });
  const level = levelOf(course.width);
  const world = new World(level.clone());
  for (const { start, goal } of randomTrips(course, UNITS / 50)) {
    const squad = Array.from({ length: 50 }, () => world.spawn(centre(start)));
    world.move(squad, centre(goal));
  }
  const editMs = await millis(() =>
    Array.from({ length: EDITS }, () => world.grid.edit({ ...place(), blocked: true })),
  );
  for (let tick = 0; tick < 40; tick++) world.step();
  const bytes = world.save();
  const patched = [levelOf(course.width), levelOf(course.width + 16)];
  for (const each of patched) for (let wall = 0; wall < 200; wall++) each.edit({ ...place(), blocked: true });
  const restores = [];
  for (const each of [undefined, level, ...patched])
    restores.push(
      each && World !== today.World ? "" : await medianMs(() => World.restore(bytes, { level: each })),
    );
  return [
    label,
    (1000 * editMs) / EDITS,
    await medianMs(() => world.save()),
    bytes.length / 1e6,
    ...restores,
  ];
}

async function enter(url: string, key: string, how: "joinOrCreate" | "create" = "joinOrCreate") {
  const room = await new Client(url)[how]("world", { key });
  room.onMessage("*", () => {});
  await new Promise((resolve) => room.onStateChange.once(resolve));
  return room;
}

/** A few rooms are played, each by one key, and the last is copied until there are `count`. */
async function serverRow(label: string, cli: string, count: number, redisUrl?: string) {
  const folder = mkdtempSync(join(tmpdir(), "gridmarch-bench-"));
  const flags = ["--data", folder, "--drain-seconds", "0", "--log-level", "error"];
  const first = await startServer(flags, {}, cli);
  let roomId = "";
  for (let round = 0; round <= ROUNDS; round++)
    ({ roomId } = await enter(first.url, `key ${round}`, "create"));
  await first.stop("SIGTERM");
  for (let copy = ROUNDS + 1; copy < count; copy++)
    copyFileSync(`${folder}/${roomId}.room`, `${folder}/copy-${copy}.room`);
  if (redisUrl) {
    const redis = new Redis(redisUrl);
    await redis.flushall();
    for (const id of readdirSync(folder).flatMap((name) => name.match(/(.*)\.room$/)?.[1] ?? []))
      await redis
        .multi()
        .hset(`gridmarch:save:${id}`, "latest", readFileSync(`${folder}/${id}.room`))
        .sadd("gridmarch:saves", id)
        .exec();
    redis.disconnect();
    flags.push("--redis", redisUrl);
  }

  const began = performance.now();
  const server = await startServer(flags, {}, cli);
  const startMs = performance.now() - began;
  const metrics = await (await fetch(`${server.url}/metrics`)).text();
  const megabytes = Number(metrics.match(/^process_resident_memory_bytes (\d+)/m)?.[1]) / 1e6;
  const backMs = await medianMs((round) => enter(server.url, `key ${round}`));
  const newcomerMs = await medianMs((round) => enter(server.url, `newcomer ${round}`));
  await server.stop("SIGINT");
  rmSync(folder, { recursive: true });
  return [label, figure(count), startMs, megabytes, backMs, newcomerMs];
}

export async function run() {
  const before = baseline();
  const { name, grid } = await largeCourse();
  const worlds = [
    await worldRow(before.name, await before.load(), grid),
    await worldRow("Today", today, grid),
  ];

  const servers = [await serverRow(`${before.name}, folder`, before.cli, 64)];
  for (const count of [64, 10_000]) servers.push(await serverRow("Today, folder", BUILT_CLI, count));
  const program = findProgram("redis-server");
  if (program) {
    const port = `${await freePort()}`;
    const redis = await startProgram([program, "--bind", "127.0.0.1", "--port", port, "--save", ""], /Ready/);
    servers.push(await serverRow("Today, Redis", BUILT_CLI, 10_000, `redis://127.0.0.1:${port}`));
    await redis.stop();
  }
  return [
    section(
      "Knowing the level",
      `${figure(UNITS)} units in squads on ${name}, with ${figure(EDITS)} edits of 2×2 cells all over it. The patch adds 200 such walls; the wider one also adds 16 columns. Medians of ${ROUNDS}, in ms.`,
      [
        "Build",
        "An edit, µs",
        "`save()`",
        "MB",
        "`restore()`",
        "On its level",
        "On a patch",
        "On a wider one",
      ],
      worlds,
    ),
    section(
      "Sleeping rooms",
      `\`serve --data\` on the default map, with one player's seat in each saved room. A join is timed to the client's first state, and is the median of ${ROUNDS}. A returning key wakes its room, which 0.1.0 had opened as it started.`,
      ["Server", "Saved rooms", "Start, ms", "MB once ready", "Returning key, ms", "Newcomer, ms"],
      servers,
    ),
  ].join("\n");
}
