// What two servers with `--data` do when Redis, or one of them, misbehaves.
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { testNeeding } from "../support/needs.js";
import { REDIS, startRedis } from "../support/redis.js";
import { newFolder } from "../support/scratch.js";
import { freePort } from "../support/server.js";
import { eventually, join, type Player, request } from "./players.js";
import { faultsOf, healthOf, logOf, metricOf, serveField } from "./servers.js";

const test = testNeeding("redis-server", REDIS);
/** Longer than a lease. */
const LONG_MS = 12_000;

const enter = ({ url }, key = "Ada") => join(url, "joinOrCreate", "world", { key });
const seatOf = (player: Player) => [player.room.roomId, player.units()];

/** Ada plays on the first of two servers, in a room that has been saved. */
async function twoServers(more: string[] = [], env = {}) {
  const redis = await startRedis();
  const admin = redis.connect();
  const flags = [
    "--data",
    newFolder(),
    "--redis",
    redis.url,
    "--save-seconds",
    "0.2",
    "--drain-seconds",
    "0",
    ...more,
  ];
  const holder = await serveField(flags, env);
  const ada = await enter(holder);
  const other = await serveField(flags, env);
  const saveKey = `gridmarch:save:${ada.room.roomId}`;
  const servers = [holder, other];
  const expectHealth = (status: string) =>
    Promise.all(
      servers.map((server) => eventually(async () => expect((await healthOf(server))[1]).toBe(status))),
    );
  async function expectSaving() {
    const generation = await admin.hget(saveKey, "generation");
    await eventually(async () => expect(await admin.hget(saveKey, "generation")).not.toBe(generation));
  }
  /** Her connection has lasted, and the other server has never opened her room. */
  async function expectUndisturbed() {
    await expectHealth("ready");
    await sleep(4500);
    await Promise.all([ada.walk(), expectSaving()]);
    expect((await join(other.url, "joinById", ada.room.roomId)).room.state.players.size).toBe(2);
    expect(logOf(other).map(({ msg }) => msg)).not.toContain("room opened");
  }
  await expectSaving();
  return { redis, admin, flags, holder, other, ada, saveKey, expectHealth, expectUndisturbed };
}

test("a frozen server that wakes after its room has been played on and put away overwrites nothing", async () => {
  const { admin, flags, holder, other, ada, saveKey } = await twoServers();
  holder.child.kill("SIGSTOP");
  const moved = await eventually(() => enter(other));
  await moved.walk();
  expect(await other.stop("SIGTERM")).toBe(0);
  const saves = await admin.hgetallBuffer(saveKey);
  holder.child.kill("SIGCONT");
  await ada.closed;
  expect(faultsOf(holder)).toContainEqual(
    expect.objectContaining({ msg: "another process has taken the room over" }),
  );
  expect(await holder.stop("SIGTERM")).toBe(0);
  expect(await admin.hgetallBuffer(saveKey)).toEqual(saves);
  expect(seatOf(await enter(await serveField(flags)))).toEqual(seatOf(moved));
});

test("while Redis is full, rooms play on and stay, and neither server is ready", async () => {
  const { admin, ada, expectHealth, expectUndisturbed } = await twoServers();
  await admin.config("SET", "maxmemory", "1");
  await expectHealth("waiting for Redis");
  await Promise.all([sleep(LONG_MS), ada.walk()]);
  await expectHealth("waiting for Redis");
  await admin.config("SET", "maxmemory", "0");
  await expectUndisturbed();
});

test("while the primary is a replica neither server is ready, and the leases that run out move no room", async () => {
  const { admin, expectHealth, expectUndisturbed } = await twoServers();
  await admin.replicaof("127.0.0.1", await freePort());
  await expectHealth("waiting for Redis");
  const connections = async () =>
    Number((await admin.info("stats")).match(/total_connections_received:(\d+)/)![1]);
  const before = await connections();
  await sleep(LONG_MS);
  expect(await connections()).toBeGreaterThan(before);
  await admin.replicaof("NO", "ONE");
  await expectUndisturbed();
});

test("subscriptions and connections that are cut again and again move no room", async () => {
  const { admin, holder, other, expectUndisturbed } = await twoServers();
  const cut = async (type: string) => {
    for (let times = 0; times < 5; times++)
      await admin.client("KILL", "TYPE", type as "normal").then(() => sleep(700));
  };
  await cut("pubsub");
  expect([...faultsOf(holder), ...faultsOf(other)]).toEqual([]);
  await cut("normal");
  await expectUndisturbed();
});

test("a server that is full has another wake the room that a key asks for", async () => {
  const { holder, other, ada } = await twoServers([
    "--max-rooms",
    "1",
    "--max-clients",
    "1",
    "--empty-seconds",
    "0",
  ]);
  const bo = await enter(holder, "Bo");
  const seat = seatOf(bo);
  await bo.room.leave();
  await eventually(async () => expect(await metricOf(other, "gridmarch_rooms")).toBe(0));
  expect(seatOf(await enter(holder, "Bo"))).toEqual(seat);
  await ada.walk();
});

/** Later releases of the driver have an `insert` that leaves a listed id alone. It is added to the bundled one here. */
const WITH_INSERT = `
  import { matchMaker } from ${JSON.stringify(import.meta.resolve("@colyseus/core"))};
  const patch = setInterval(() => {
    if (!matchMaker.driver) return;
    clearInterval(patch);
    matchMaker.driver.insert = async function (room) {
      console.info("inserted");
      return (await this._client.hsetnx("roomcaches", room.roomId, JSON.stringify(room))) === 1;
    };
  }, 5).unref();`;

test("with a driver that will not list an id twice, a killed server's room opens in the other", async () => {
  const preload = `${newFolder()}/with-insert.mjs`;
  writeFileSync(preload, WITH_INSERT);
  const { holder, other, ada } = await twoServers(["--log-level", "debug"], {
    NODE_OPTIONS: `--import ${preload}`,
  });
  await holder.stop("SIGKILL");
  const back = await enter(other);
  expect(seatOf(back)).toEqual(seatOf(ada));
  expect(await request(back, "nav:rename", { name: "Ada" })).toBeUndefined();
  const lines = logOf(other).map(({ msg }) => msg);
  expect(lines.filter((line) => /^(inserted|room)/.test(line))).toEqual([
    "inserted",
    "room opened",
    "room restored",
  ]);
});

test("a start after a crash opens no room unasked", async () => {
  const { flags, holder, other, ada } = await twoServers();
  await Promise.all([other.stop("SIGKILL"), holder.stop("SIGKILL")]);
  const successor = await serveField(flags);
  await sleep(4000);
  expect(await metricOf(successor, "gridmarch_rooms")).toBe(0);
  expect(seatOf(await enter(successor))).toEqual(seatOf(ada));
});

test("on a full Redis a server starts, waits, and forgets what it was told to", async () => {
  const { admin, flags, holder, other, saveKey } = await twoServers();
  await Promise.all([other.stop("SIGTERM"), holder.stop("SIGTERM")]);
  await admin.config("SET", "maxmemory", "1");
  const server = await serveField([...flags, "--forget-days", "0.000001"]);
  expect(await healthOf(server)).toEqual([503, "waiting for Redis"]);
  await eventually(async () => expect(await admin.exists(saveKey)).toBe(0));
  await admin.config("SET", "maxmemory", "0");
  await (await eventually(() => enter(server))).walk();
  expect(faultsOf(server)).toMatchObject([{ msg: expect.stringContaining("lost Redis") }]);
});

test("a Redis that may evict is refused at the start", async () => {
  const { url } = await startRedis(undefined, "--maxmemory-policy", "volatile-lru");
  await expect(serveField(["--data", newFolder(), "--redis", url])).rejects.toThrow(
    /ended \(2\).*noeviction/s,
  );
});
