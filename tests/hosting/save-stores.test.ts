import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readdirSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { FileStore } from "../../server/app/saves/file-store.js";
import { RedisStore } from "../../server/app/saves/redis-store.js";
import { DamagedSave, decodeRoom, encodeRoom } from "../../server/app/saves/room-file.js";
import type { SaveStore } from "../../server/app/saves/store.js";
import { testNeeding } from "../support/needs.js";
import { REDIS, startRedis } from "./layout.js";
import { eventually } from "./players.js";
import { scratch } from "./servers.js";

const redisTest = testNeeding("redis-server", REDIS);
const newFolder = () => mkdtempSync(`${scratch}/saves-`);
const textsOf = (store: SaveStore) =>
  Promise.all(
    (["latest", "previous"] as const).map(async (each) => (await store.read("a", each))?.toString()),
  );

/** Stands for a process, which lives until `die`. */
async function redisStore(url: string, name: string) {
  const [commands, listener] = [new Redis(url), new Redis(url)];
  await Promise.all([commands.ping(), listener.subscribe(name)]);
  onTestFinished(() => [commands, listener].forEach((each) => void each.disconnect()));
  return Object.assign(new RedisStore(commands, name), { die: () => listener.disconnect(), commands });
}

async function expectTwoGenerations(store: SaveStore) {
  for (const text of ["one", "two", "three"]) await store.write("a", Buffer.from(text));
  expect(await textsOf(store)).toEqual(["three", "two"]);
  await store.setAside("a");
  await store.write("a", Buffer.from("four"));
  expect(await textsOf(store)).toEqual(["four", "two"]);
  await store.remove("a");
  expect(await textsOf(store)).toEqual([undefined, undefined]);
  expect(await store.list()).toEqual({ unheld: [], heldElsewhere: [] });
}

test("a folder keeps two saves of a room, and takes one server at a time", async () => {
  const folder = newFolder();
  await expectTwoGenerations(await FileStore.open(folder));
  expect(readdirSync(folder)).toEqual([expect.stringContaining("a.room.damaged-")]);
  await expect(FileStore.open(`${folder}/.`)).rejects.toThrow("another server is using this folder");
});

testNeeding("/dev/full", existsSync("/dev/full"))("a full disk leaves both saves as they were", async () => {
  const folder = newFolder();
  const store = await FileStore.open(folder);
  for (const text of ["one", "two"]) await store.write("a", Buffer.from(text));
  symlinkSync("/dev/full", `${folder}/a.room.tmp`);
  await expect(store.write("a", Buffer.from("three"))).rejects.toThrow("no space left");
  expect(await textsOf(store)).toEqual(["two", "one"]);
  expect(readdirSync(folder).sort()).toEqual(["a.room", "a.room.previous"]);
});

redisTest("Redis keeps two saves of a room, which one process alone takes from a dead one", async () => {
  const { url } = await startRedis();
  const [first, ...others] = await Promise.all(["p", "q", "r", "s"].map((name) => redisStore(url, name)));
  await expectTwoGenerations(first);
  await first.write("a", Buffer.from("first's"));
  expect(await others[0].list()).toEqual({ unheld: [], heldElsewhere: ["a"] });
  expect(await others[0].claim("a")).toBe(false);

  first.die();
  await eventually(async () => expect((await others[0].list()).unheld).toEqual(["a"]));
  const claims = await Promise.all(others.map((store) => store.claim("a")));
  expect(claims.filter(Boolean)).toHaveLength(1);

  // Were it only frozen, it could now do no harm.
  expect(await first.renew(["a"])).toEqual(["a"]);
  await expect(first.write("a", Buffer.from("stale"))).rejects.toThrow("taken the room over");
  await first.remove("a");
  expect(await textsOf(first)).toEqual(["first's", undefined]);
});

const ROOM = {
  map: "fingerprint",
  starts: [{ x: 1.5, y: 2.5 }],
  seats: [{ owner: "o", name: "Åda", team: "", index: 0, keyDigest: "d" }],
  world: Buffer.from([1, 2, 3]),
};

test("a room's file of version 1 opens", () => {
  const version1 =
    "R01STd/S9XNlNGZDSjrfvcscQJy5NLmtQbWOaZTd6sQFSS9EAQB8AAAAeyJtYXAiOiJmaW5nZXJwcmludCIsInN0YXJ0cyI6W3sieCI6MS41LCJ5IjoyLjV9XSwic2VhdHMiOlt7Im93bmVyIjoibyIsIm5hbWUiOiLDhWRhIiwidGVhbSI6IiIsImluZGV4IjowLCJrZXlEaWdlc3QiOiJkIn1dfQECAw==";
  expect(decodeRoom(Buffer.from(version1, "base64"))).toEqual(ROOM);
  expect(decodeRoom(encodeRoom(ROOM))).toEqual(ROOM);
});

test("any changed byte or lost tail is damage, and a sound file of a later version is not", () => {
  const file = encodeRoom(ROOM);
  const damage = fc.property(fc.nat(file.length - 1), fc.integer({ min: 1, max: 255 }), (at, bits) => {
    const changed = Buffer.from(file);
    changed[at] ^= bits;
    for (const bytes of [changed, file.subarray(0, at)]) expect(() => decodeRoom(bytes)).toThrow(DamagedSave);
  });
  fc.assert(damage, { seed: 17, numRuns: 500 });

  file.writeUInt16LE(2, 36);
  createHash("sha256").update(file.subarray(36)).digest().copy(file, 4);
  expect(() => decodeRoom(file)).toThrow("a newer format (2)");
});
