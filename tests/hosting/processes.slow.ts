import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import { chromiumPath, launchBrowser } from "../support/browser.js";
import { testNeeding } from "../support/needs.js";
import { REDIS, startRedis } from "../support/redis.js";
import { scratch } from "../support/scratch.js";
import { BUILT_CLI } from "../support/server.js";
import { NGINX, startLayout } from "./layout.js";
import { eventually, join, type Player } from "./players.js";
import { healthOf, logOf, metricOf, serveField } from "./servers.js";

const test = testNeeding("redis-server and nginx", REDIS && NGINX);
const browserTest = testNeeding("redis-server, nginx and Chromium", REDIS && NGINX && chromiumPath);

const socketOf = (player: Player) => new URL(player.room.connection.url ?? "");

/** One player in a room on the first process, and one in a room on the second. */
async function onePlayerOnEach(url: string) {
  const players = [await join(url, "create"), await join(url, "create")];
  players.sort((a, b) => socketOf(a).pathname.localeCompare(socketOf(b).pathname));
  expect(players.map((player) => socketOf(player).pathname.split("/")[1])).toEqual(["game-1", "game-2"]);
  return players;
}

test("the page, rooms, invitations and the load test all work through the proxy's one port", async () => {
  const { url } = await startLayout();
  expect(await (await fetch(url)).text()).toContain("<html");
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
  for (const path of ["/metrics", "/game-1/metrics", "/game-2/METRICS/"]) {
    expect((await fetch(url + path)).status).toBe(404);
  }
  for (const host of await onePlayerOnEach(url)) {
    // The proxy takes turns, so one of the two guests asks the process that does not hold the room.
    const guests = [
      await join(url, "joinById", host.room.roomId),
      await join(url, "joinById", host.room.roomId),
    ];
    expect(guests.map((guest) => socketOf(guest).host)).toEqual(Array(2).fill(new URL(url).host));
    await Promise.all(guests.map((guest) => guest.walk()));
    await eventually(() => expect(host.room.state.nav.units.size).toBe(3));
  }
  const load = [
    "--url",
    url,
    "--rooms",
    "2",
    "--clients",
    "4",
    "--units",
    "2",
    "--rate",
    "20",
    "--duration",
    "1",
  ];
  const { stdout } = await promisify(execFile)(process.execPath, [BUILT_CLI, "loadtest", ...load, "--json"]);
  expect(JSON.parse(stdout).orders).toMatchObject({ sent: 20, answered: 20 });
});

browserTest(
  "through the proxy, an invitation leads to its room on either process, also after a reload",
  async () => {
    const [{ url }, browser] = await Promise.all([startLayout(), launchBrowser()]);
    onTestFinished(() => browser.close());
    for (const { room } of await onePlayerOnEach(url)) {
      const page = await browser.visit(`${url}/?room=${room.roomId}`);
      const sessionId = await page.evaluate("gridmarch.room.sessionId");
      await eventually(() => expect(room.state.players.has(sessionId)).toBe(true));
      await page.reload();
      await page.waitForFunction("window.gridmarch");
      expect(await page.evaluate("gridmarch.room.sessionId")).toBe(sessionId);
      await page.close();
    }
    expect(browser.errors).toEqual([]);
  },
);

test("with no proxy, a burst of rooms asked of one process is spread over both, up to each one's limit", async () => {
  const flags = ["--redis", (await startRedis()).url, "--max-rooms", "8"];
  const games = await Promise.all([serveField(flags), serveField(flags)]);
  const roomCounts = () => Promise.all(games.map((game) => metricOf(game, "gridmarch_rooms")));
  await Promise.all(Array.from({ length: 10 }, () => join(games[0].url, "create")));
  for (const count of await roomCounts()) expect(count).toBeGreaterThanOrEqual(4);

  for (let room = 10; room < 16; room++) await join(games[0].url, "create");
  expect(await roomCounts()).toEqual([8, 8]);
  await expect(join(games[0].url, "create")).rejects.toThrow("the server is full");
});

test("when a process is killed, rooms elsewhere play on, new players join, and its successor takes rooms", async () => {
  const { url, games, restartGame } = await startLayout();
  const [lost, survivor] = await onePlayerOnEach(url);
  await games[0].stop("SIGKILL");
  await lost.closed;

  const [newcomer, founder] = await Promise.all([join(url), join(url, "create"), survivor.walk()]);
  await Promise.all([newcomer.walk(), founder.walk()]);
  await expect(join(url, "joinById", lost.room.roomId)).rejects.toThrow(/not found|not available/);

  await restartGame(0);
  const settler = await join(url, "create");
  expect(socketOf(settler).pathname).toMatch(/^\/game-1\//);
  await settler.walk();
});

test("while Redis is away rooms play on and joins are refused; once it is back, empty, old rooms can be joined", async () => {
  const { url, games, redis } = await startLayout();
  const players = await onePlayerOnEach(url);
  const leaver = await join(url, "joinById", players[0].room.roomId);
  await redis.stop("SIGKILL");
  for (const game of games) {
    await eventually(async () => expect(await healthOf(game)).toEqual([503, "waiting for Redis"]));
    expect((await fetch(`${game.url}/livez`)).status).toBe(200);
  }
  await expect(join(url)).rejects.toThrow("the server is waiting for Redis");
  await leaver.room.leave();
  await Promise.all(players.map((player) => player.walk()));

  await startRedis(redis.port);
  for (const game of games) {
    await eventually(async () => expect(await healthOf(game)).toEqual([200, "ready"]));
  }
  const guests = await Promise.all(players.map(({ room }) => join(url, "joinById", room.roomId)));
  // A room counts twice in its first second, so two new ones in a row may land on the same process.
  const newcomers = new Map<string, Player>();
  await eventually(async () => {
    const player = await join(url, "create");
    newcomers.set(socketOf(player).pathname.split("/")[1], player);
    expect([...newcomers.keys()].sort()).toEqual(["game-1", "game-2"]);
  });
  await Promise.all([...guests, ...newcomers.values()].map((player) => player.walk()));
  for (const game of games) {
    expect(logOf(game).filter(({ level }) => level !== "info")).toMatchObject([
      { msg: expect.stringContaining("lost Redis") },
    ]);
  }
});

test("a draining process gets no new players, and one whose Redis is gone still ends cleanly", async () => {
  const { url, games, redis } = await startLayout(["--drain-seconds", "600"]);
  const [draining, other] = await onePlayerOnEach(url);
  games[0].child.kill("SIGTERM");
  await eventually(async () => expect(await healthOf(games[0])).toEqual([503, "draining"]));
  await draining.walk();
  for (const how of ["joinOrCreate", "joinOrCreate", "create", "create"] as const) {
    expect(socketOf(await join(url, how)).pathname).toMatch(/^\/game-2\//);
  }
  await draining.room.leave();
  expect(await games[0].exited).toBe(0);

  await redis.stop("SIGKILL");
  expect(await games[1].stop("SIGINT")).toBe(0);
  expect(await other.closed).toBe(4001);
});

test("warns when two processes share a public address", async () => {
  const flags = ["--redis", (await startRedis()).url, "--public-address", "/same"];
  await serveField(flags);
  const second = await serveField(flags);
  await eventually(() => expect(second.stderr()).toContain("another process has this public address"));
});

test("a start that fails after reaching Redis still ends", async () => {
  const map = `${scratch}/walls.txt`;
  writeFileSync(map, "###\n###\n");
  const start = serveField(["--redis", (await startRedis()).url, "--map", map]);
  await expect(start).rejects.toThrow(/ended \(2\).*no open cell/s);
});
