import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { Server } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fileStore, redisStore } from "../../server/room/index.js";
import { decodeRoom, encodeRoom, peekHeader } from "../../server/room/persist/room-file.js";
import { KeyInUse, Overtaken, type SaveStore } from "../../server/room/persist/store.js";
import { testNeeding } from "../support/needs.js";
import { connectTo, REDIS, startRedis } from "../support/redis.js";
import { filesIn, newFolder } from "../support/scratch.js";
import { freePort } from "../support/server.js";

const redisTest = testNeeding("redis-server", REDIS);
const bytes = (text: string) => Buffer.from(text);
const textsOf = (store: SaveStore, key = "a") =>
  Promise.all(
    (["latest", "previous"] as const).map(async (copy) => (await store.read(key, copy))?.toString()),
  );

async function holding(store: SaveStore, key = "a") {
  const lease = await store.lease(key);
  onTestFinished(() => lease.release());
  return lease;
}

/** Each call of `open` stands for another process. `dropLocks` does what a long freeze does to a lease. */
async function inFolder() {
  const folder = newFolder();
  return {
    open: () => fileStore(folder),
    contents: async () => Object.values(filesIn(folder)).map(String),
    dropLocks: async () => {
      for (const name of readdirSync(folder)) if (name.startsWith(".lock")) rmSync(`${folder}/${name}`);
    },
  };
}

async function inRedis() {
  const redis = await startRedis();
  const options = { keyPrefix: "game:", enableAutoPipelining: true };
  const admin = redis.connect(options);
  return {
    open: () => redisStore(redis.connect(options)),
    contents: () => admin.hvals("gridmarch:save:a"),
    dropLocks: () => admin.del("gridmarch:lease:a"),
  };
}

describe.each([
  ["a folder", inFolder, test],
  ["Redis", inRedis, redisTest],
])("%s", (_, start, test) => {
  test("keeps two saves of a key and those set aside, until the key is removed", async () => {
    const { open, contents } = await start();
    const store = open();
    const lease = await store.lease("a");
    for (const text of ["one", "two", "three"]) await lease.write(bytes(text));
    expect(await textsOf(store)).toEqual(["three", "two"]);
    await lease.write(bytes("four"), { aside: { damaged: bytes("three") }, keepPrevious: true });
    expect(await textsOf(store)).toEqual(["four", "two"]);
    expect(await contents()).toContain("three");
    await expect(open().remove("a", 0)).rejects.toThrow(KeyInUse);
    await lease.release();
    await open().remove("a");
    expect(await contents()).toEqual([]);
  });

  test("takes any string for a key, and keeps each apart", async () => {
    const store = (await start()).open();
    const odd = [
      "",
      ".",
      "../a",
      "/",
      "a/b",
      "a_b",
      "a.room",
      "A",
      "nul",
      "\0",
      "\ud800",
      "\ud801",
      "\\ud800",
    ];
    const keys = ["a", ...odd, "x".repeat(5000), `${"x".repeat(5000)}y`];
    for (const [index, key] of keys.entries()) await (await holding(store, key)).write(bytes(`${index}`));
    for (const [index, key] of keys.entries())
      expect(await textsOf(store, key)).toEqual([`${index}`, undefined]);
  });

  test("gives a key to one of many that ask at once, and to the next when that lets go", async () => {
    const { open } = await start();
    const stores = [open(), open(), open()];
    let [holders, most, turns] = [0, 0, 0];
    const takeTurn = async (store: SaveStore) => {
      const lease = await store.lease("a");
      most = Math.max(most, ++holders);
      await lease.write(bytes(`${++turns}`));
      await sleep(10);
      holders--;
      await lease.release();
    };
    await Promise.all([...stores, ...stores, ...stores].map(takeTurn));
    expect([most, await textsOf(stores[0])]).toEqual([1, ["9", "8"]]);
  });

  test("refuses a writer whose key another has written and let go since", async () => {
    const { open, dropLocks } = await start();
    const stale = await holding(open());
    await stale.write(bytes("old"));
    await dropLocks();
    const store = open();
    const fresh = await store.lease("a");
    await fresh.write(bytes("new"));
    await fresh.release();
    await expect(stale.write(bytes("stale"))).rejects.toThrow(Overtaken);
    await expect(stale.erase()).rejects.toThrow(Overtaken);
    expect(await textsOf(store)).toEqual(["new", "old"]);
  });
});

describe("a folder's lock", () => {
  async function expectLock(folder: string) {
    const lease = await fileStore(folder).lease("a");
    await expect(fileStore(folder).lease("a", 0)).rejects.toThrow("in use");
    await lease.release();
    await (await fileStore(folder).lease("a", 0)).release();
    expect(readdirSync(folder)).toEqual([]);
  }

  test("works at the end of a path that is too long for a socket", () =>
    expectLock(`${newFolder()}/${"deep/".repeat(40)}`));

  test("works on a file system that has no sockets", async () => {
    const folder = newFolder();
    const { listen } = Server.prototype;
    const spy = vi.spyOn(Server.prototype, "listen").mockImplementation(function (options) {
      if (!options.path.startsWith(folder)) return listen.call(this, options);
      throw Object.assign(new Error("not supported"), { code: "ENOTSUP" });
    });
    onTestFinished(() => spy.mockRestore());
    await expectLock(folder);
    expect(spy.mock.results.map(({ type }) => type)).toContain("throw");
  });
});

testNeeding("/dev/full", existsSync("/dev/full"))("a full disk leaves both saves as they were", async () => {
  const folder = `${newFolder()}/saves`;
  mkdirSync(folder);
  const lease = await holding(fileStore(folder));
  for (const text of ["one", "two"]) await lease.write(bytes(text));
  symlinkSync("/dev/full", `${folder}/a.room.tmp`);
  await expect(lease.write(bytes("three"))).rejects.toThrow("no space left");
  expect(filesIn(folder)).toEqual({ "a.room": bytes("two"), "a.room.previous": bytes("one") });
});

describe("on Redis", () => {
  redisTest("a write that comes late, or whose answer is lost, does no harm", async () => {
    const client = (await startRedis()).connect();
    const store = redisStore(client);
    const lease = await holding(store);
    const call = client.eval.bind(client);
    const spy = vi.spyOn(client, "eval");
    let late;
    spy.mockImplementationOnce(async (...command) => {
      late = command;
      throw new Error("held up");
    });
    await expect(lease.write(bytes("one"))).rejects.toThrow("held up");
    spy.mockImplementationOnce((...command) =>
      call(...command).then(() => Promise.reject(new Error("lost"))),
    );
    await expect(lease.write(bytes("two"))).rejects.toThrow("lost");
    await lease.write(bytes("three"));
    await call(...late);
    expect(await textsOf(store)).toEqual(["three", "two"]);
  });

  redisTest(
    "a holder saves again when all has been lost, but does not bring back a key that was removed",
    async () => {
      const redis = await startRedis();
      const admin = redis.connect();
      const lease = await holding(redisStore(redis.connect()));
      await lease.write(bytes("one"));
      await admin.flushall();
      await lease.write(bytes("two"));
      expect(await textsOf(redisStore(admin))).toEqual(["two", undefined]);
      await admin.del("gridmarch:lease:a");
      await sleep(2);
      await redisStore(admin).remove("a");
      await expect(lease.write(bytes("three"))).rejects.toThrow(Overtaken);
    },
  );

  redisTest.for([
    ["--maxmemory-policy allkeys-lru", "noeviction, not allkeys-lru"],
    ["--replicaof 127.0.0.1 1", "not a replica"],
  ])("%s is refused", async ([flags, reason]) => {
    const redis = await startRedis(undefined, ...flags.split(" "));
    await expect(redisStore(redis.connect()).lease("a")).rejects.toThrow(reason);
  });

  redisTest("one that is full opens no room, but lets a save be removed", async () => {
    const client = (await startRedis()).connect();
    const store = redisStore(client);
    const lease = await store.lease("a");
    await lease.write(bytes("one")).then(() => lease.release());
    await client.config("SET", "maxmemory", "1");
    await expect(store.lease("a")).rejects.toThrow("OOM");
    await store.remove("a");
    expect(await textsOf(store)).toEqual([undefined, undefined]);
  });

  redisTest("one that will not say how it is set up is taken on trust", async () => {
    const redis = await startRedis(undefined, "--rename-command", "INFO", "");
    const store = redisStore(redis.connect({ enableReadyCheck: false }));
    await (await holding(store)).write(bytes("one"));
    expect(await textsOf(store)).toEqual(["one", undefined]);
  });

  test("a client that would wait for ever is given up on", async () => {
    const client = connectTo(`redis://127.0.0.1:${await freePort()}`, { maxRetriesPerRequest: null });
    await expect(redisStore(client).lease("a")).rejects.toThrow("Redis cannot be reached");
  });
});

test("any changed byte or lost tail of a room's file is damage, and a sound file of a later version is not", async () => {
  const header = { key: "a", extra: { name: "Åda" }, owners: ["o"], steered: [3] };
  const world = Buffer.from([1, 2, 3]);
  const file = await encodeRoom(header, async () => world);
  expect(decodeRoom(file)).toEqual({ ...header, world });
  expect(peekHeader(file.subarray(0, -world.length))).toEqual(header);
  const damage = fc.property(fc.nat(file.length - 1), fc.integer({ min: 1, max: 255 }), (at, bits) => {
    const changed = Buffer.from(file);
    changed[at] ^= bits;
    for (const spoiled of [changed, file.subarray(0, at)])
      expect(() => decodeRoom(spoiled)).toThrow(expect.objectContaining({ code: "damaged" }));
    expect([header, undefined]).toContainEqual(peekHeader(changed));
  });
  fc.assert(damage, { seed: 17, numRuns: 500 });

  file.writeUInt16LE(3, 36);
  createHash("sha256").update(file.subarray(36)).digest().copy(file, 4);
  expect(() => decodeRoom(file)).toThrow(expect.objectContaining({ code: "newer" }));
});
