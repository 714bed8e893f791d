// Three servers contend for two zones while a seeded schedule of faults hits them and their store.
import { mkdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { seededRandom } from "../../shared/random.js";
import { seeds } from "../saves/game.js";
import { testNeeding } from "../support/needs.js";
import { REDIS, startRedis } from "../support/redis.js";
import { newFolder } from "../support/scratch.js";
import { startProgram } from "../support/server.js";

const PROGRAM = fileURLToPath(new URL("keeping-process.mjs", import.meta.url));
const KEYS = ["north", "south"];
/** Longer than a lease, and than a room waits for a key. */
const LONG_MS = 11_000;

const until = (condition) => vi.waitUntil(condition, { timeout: 40_000, interval: 20 });

async function inFolder() {
  const place = newFolder();
  const obstacles = KEYS.map((key) => `${place}/${key}.room.tmp`);
  async function refuseWrites(ms: number) {
    for (const obstacle of obstacles)
      await vi.waitFor(() => mkdirSync(obstacle), { timeout: 30_000, interval: 3 });
    await sleep(ms);
    for (const obstacle of obstacles) rmdirSync(obstacle);
  }
  return { place, faults: [refuseWrites] };
}

async function inRedis() {
  const redis = await startRedis();
  const admin = redis.connect();
  const refuseWrites = (ms: number) =>
    admin
      .config("SET", "maxmemory", "1")
      .then(() => sleep(ms))
      .then(() => admin.config("SET", "maxmemory", "0"));
  const dropConnections = () => admin.client("KILL", "TYPE", "normal");
  return { place: redis.url, faults: [refuseWrites, dropConnections] };
}

function serversOn(place: string, stayMs: number) {
  const journal = `${newFolder()}/journal`;
  writeFileSync(journal, "");
  async function start() {
    const server = await startProgram(
      [process.execPath, PROGRAM, place, journal, `${stayMs}`, ...KEYS],
      /ready/,
    );
    onTestFinished(async () => void (await server.stop()));
    return server;
  }
  const entries = () =>
    readFileSync(journal, "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  /** Waits for the next entry of a kind. */
  const next = (isWanted, from = entries().length) => until(() => entries().slice(from).find(isWanted));
  return { start, entries, next };
}

const holds = (history, { room, tick }) => history.some((each) => each.room === room && each.tick >= tick);

function expectOneLineOfSaves(entries) {
  const saves = [];
  // A server may be frozen between reading a save and saying so.
  const savesBeforeRead = new Map();
  for (const entry of entries) {
    if (entry.type === "saved") saves.push(entry);
    if (entry.type === "reading") savesBeforeRead.set(entry.pid, saves.slice());
    if (entry.type !== "opened") continue;
    expect(entry.tick, "the world and its extra are of one moment").toBe(entry.history.at(-1)?.tick ?? 0);
    // Two writers would make two lines of saves, and what opens next could hold only one of them.
    expect(
      savesBeforeRead.get(entry.pid).filter((save) => !holds(entry.history, save)),
      "completed saves that did not come back",
    ).toEqual([]);
  }
}

describe.each([
  ["in a folder", inFolder, test],
  ["in Redis", inRedis, testNeeding("redis-server", REDIS)],
])("%s", (_, openStore, test) => {
  test.for(seeds(1))(
    "no completed save is lost, and no key has two writers, seed %i",
    { timeout: 180_000 },
    async (seed) => {
      const random = seededRandom(seed);
      const store = await openStore();
      const { start, entries, next } = serversOn(store.place, 400);
      const servers = await Promise.all([start(), start(), start()]);
      const holder = async () => {
        const { pid } = await next(({ type }) => type === "saved");
        await sleep(20 * random());
        return servers.findIndex(({ child }) => child.pid === pid);
      };
      const restart = (signal) => async () => {
        const index = await holder();
        await servers[index].stop(signal);
        servers[index] = await start();
      };
      const freeze = async (ms: number) => {
        const { child } = servers[await holder()];
        child.kill("SIGSTOP");
        await sleep(ms);
        child.kill("SIGCONT");
      };
      const brief = [restart("SIGTERM"), freeze, ...store.faults];
      const faults = [...brief, ...brief, restart("SIGKILL"), restart("SIGKILL"), () => freeze(LONG_MS)];
      while (faults.length > 0) {
        await faults.splice(Math.floor(random() * faults.length), 1)[0](500 + 1000 * random());
        await sleep(300 * random());
      }
      for (const key of KEYS) await next((entry) => entry.type === "opened" && entry.key === key);

      for (const key of KEYS) expectOneLineOfSaves(entries().filter((entry) => entry.key === key));
      const count = (type: string) => entries().filter((entry) => entry.type === type).length;
      expect([count("opened") > 10, count("saved") > 100, count("error") > 0]).toEqual([true, true, true]);
    },
  );

  test("a second server is told that the key is held, and gets all of it when the first is stopped", async () => {
    const { start, next } = serversOn((await openStore()).place, 600_000);
    const first = await start();
    await next(({ type }) => type === "saved");
    const second = await start();
    await until(() => second.stderr().includes("the key is in use: another room holds it"));
    const wanted = (type) => next((entry) => entry.type === type && entry.key === KEYS[0] && entry.tick > 0);
    const [closed, opened] = await Promise.all([wanted("closed"), wanted("opened"), first.stop("SIGTERM")]);
    expect([opened.pid, opened.tick]).toEqual([second.child.pid, closed.tick]);
  });
});
