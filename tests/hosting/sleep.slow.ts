// The life of a room under `serve --data`: it sleeps, wakes, and is never deleted unasked.
import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "colyseus.js";
import { describe, expect, test } from "vitest";
import { testNeeding } from "../support/needs.js";
import { REDIS, startRedis } from "../support/redis.js";
import { filesIn, newFolder } from "../support/scratch.js";
import { BUILT_CLI, startListening } from "../support/server.js";
import { eventually, join, type Player, request } from "./players.js";
import { FIELD, faultsOf, metricOf, serveField } from "./servers.js";

const BRIEFLY = ["--grace-seconds", "0", "--empty-seconds", "0"];
const RELEASED_KEY = "a secret of the player's";

const enter = ({ url }, key?: string) => join(url, "joinOrCreate", "world", { key });
const found = ({ url }, key?: string) => join(url, "create", "world", { key });
const seatOf = (player: Player) => [player.room.roomId, player.units()];
const expectAwake = (server, count: number) =>
  eventually(async () => expect(await metricOf(server, "gridmarch_rooms")).toBe(count));
const fixture = (name: string) => new URL(`../saves/fixtures/${name}`, import.meta.url);

/** Building is refused on a wall, so it tells whether one is there. */
const hasWall = async (player: Player, x: number, y: number) =>
  (await request(player, "nav:place", { x, y })) === "the ground is not open";

/** The field, with walls on its last two cells. */
function patchedField() {
  const map = `${newFolder()}/patched.map`;
  writeFileSync(map, readFileSync(FIELD, "utf8").replace(/\.\.\n$/, "@@\n"));
  return map;
}

async function leave(player: Player) {
  const seat = seatOf(player);
  await player.room.leave();
  return seat;
}

async function inFolder() {
  const folder = newFolder();
  return {
    flags: ["--data", folder],
    saves: async () => Object.keys(filesIn(folder)).flatMap((name) => name.match(/^(.*)\.room$/)?.[1] ?? []),
    copiesOf: async (id) => Object.keys(filesIn(folder)).filter((name) => name.startsWith(id)),
    plant: async (id, file) => copyFileSync(file, `${folder}/${id}.room`),
    age: async (id, time) => utimesSync(`${folder}/${id}.room`, new Date(time), new Date(time)),
  };
}

async function inRedis() {
  const redis = await startRedis();
  const admin = redis.connect();
  return {
    flags: ["--data", newFolder(), "--redis", redis.url],
    saves: () => admin.smembers("gridmarch:saves"),
    copiesOf: (id) => admin.hkeys(`gridmarch:save:${id}`),
    plant: (id, file) =>
      admin
        .multi()
        .hset(`gridmarch:save:${id}`, "latest", readFileSync(file))
        .sadd("gridmarch:saves", id)
        .exec(),
    age: (id, time) => admin.hset("gridmarch:saved-at", id, time),
  };
}

describe.each([
  ["in a folder", inFolder, test],
  ["in Redis", inRedis, testNeeding("redis-server", REDIS)],
])("%s", (_, openStore, test) => {
  test("an empty room sleeps, through restarts too, and wakes for a key, a link or a newcomer", async () => {
    const flags = [...(await openStore()).flags, ...BRIEFLY, "--save-seconds", "600"];
    const first = await serveField(flags);
    const ada = await enter(first, "Ada");
    await request(ada, "nav:edit", { x: 0, y: 0, blocked: true });
    await ada.walk();
    const seat = seatOf(ada);
    ada.room.connection.close(4010);
    await expectAwake(first, 0);
    expect(await leave(await enter(first, "Ada"))).toEqual(seat);
    expect(await first.stop("SIGTERM")).toBe(0);

    const second = await serveField(flags);
    await expectAwake(second, 0);
    for (const arrive of [() => join(second.url, "joinById", ada.room.roomId), () => enter(second)]) {
      const guest = await arrive();
      expect([guest.room.roomId, await hasWall(guest, 0, 0)]).toEqual([ada.room.roomId, true]);
      await guest.room.leave();
      await expectAwake(second, 0);
    }
    const back = await enter(second, "Ada");
    expect([seatOf(back), back.room.state.nav.units.size]).toEqual([seat, 1]);
    expect([...faultsOf(first), ...faultsOf(second)]).toEqual([]);
  });

  test("a room with no keyed seat is kept only if it has been changed", async () => {
    const { flags, saves } = await openStore();
    const server = await serveField([...flags, ...BRIEFLY, "--save-seconds", "0.05"]);
    const [visitor, painter] = [await found(server), await found(server)];
    await request(painter, "nav:edit", { x: 0, y: 0, penalty: 9 });
    await eventually(async () => expect(await saves()).toHaveLength(2));
    await Promise.all([leave(visitor), leave(painter)]);
    await expectAwake(server, 0);
    await eventually(async () => expect(await saves()).toEqual([painter.room.roomId]));
    await expect(join(server.url, "joinById", visitor.room.roomId)).rejects.toThrow("not found");
  });

  test("more rooms than may be open are each reached by their key, up to the limit on saved ones", async () => {
    const { flags } = await openStore();
    const server = await serveField([
      ...flags,
      "--max-rooms",
      "1",
      "--max-clients",
      "1",
      "--max-saved-rooms",
      "3",
    ]);
    const seats = [];
    for (const key of ["a", "b", "c"]) seats.push(await leave(await enter(server, key)));
    expect(new Set(seats.map(([roomId]) => roomId)).size).toBe(3);
    for (const arrive of [enter, found])
      await expect(arrive(server, "d")).rejects.toThrow("at most 3 saved rooms");

    for (const [index, key] of ["a", "b"].entries()) {
      const player = await enter(server, key);
      expect(seatOf(player)).toEqual(seats[index]);
      await expect(enter(server, "c")).rejects.toThrow("at most 1 rooms");
      player.room.connection.close(4010);
      await player.closed;
    }
    expect(seatOf(await enter(server, "c"))).toEqual(seats[2]);
  });

  test("newcomers who come at once share out the seats that sleeping rooms have left", async () => {
    const server = await serveField([...(await openStore()).flags, ...BRIEFLY, "--max-clients", "3"]);
    const rooms = [];
    for (const key of ["a", "b"]) rooms.push((await leave(await found(server, key)))[0]);
    await expectAwake(server, 0);
    const newcomers = await Promise.all([1, 2, 3, 4].map((each) => enter(server, `newcomer ${each}`)));
    expect(newcomers.map(({ room }) => room.roomId).sort()).toEqual([...rooms, ...rooms].sort());
    expect((await enter(server, "a")).room.roomId).toBe(rooms[0]);
  });

  test("on a changed map a key leads to no new room, and to its own with either flag", async () => {
    const { flags, copiesOf } = await openStore();
    const first = await serveField(flags);
    const ada = await enter(first, "Ada");
    await request(ada, "nav:edit", { x: 0, y: 0, blocked: true });
    const seat = await leave(ada);
    await first.stop("SIGTERM");
    const map = patchedField();

    const refusing = await serveField([...flags, "--map", map]);
    await expect(enter(refusing, "Ada")).rejects.toThrow(/map has changed.*--patch-map or --keep-old-maps/);
    expect((await enter(refusing)).room.roomId).not.toBe(ada.room.roomId);
    await refusing.stop("SIGTERM");

    for (const [more, isPatched, x] of [
      [["--keep-old-maps"], false, 30],
      [["--patch-map"], true, 31],
      [[], true, 31],
    ] as const) {
      const server = await serveField([...flags, "--map", map, ...more]);
      const back = await enter(server, "Ada");
      expect([seatOf(back), await hasWall(back, 0, 0), await hasWall(back, x, 31)]).toEqual([
        seat,
        true,
        isPatched,
      ]);
      await back.room.leave();
      await server.stop("SIGTERM");
    }
    expect((await copiesOf(ada.room.roomId)).filter((name) => name.includes("before-patch"))).toHaveLength(1);
  });

  test.for(["served-v1.room", "served-v2.room"])("%s wakes whole for its key", async (name) => {
    const { flags, plant } = await openStore();
    await plant("planted", fixture(name));
    const server = await serveField(flags);
    const ada = await enter(server, RELEASED_KEY);
    const { roomId, state } = ada.room;
    const { links, structures } = ada.messages.find(({ type }) => type === "nav:grid").body;
    expect([
      roomId,
      [...state.players.values()][0].name,
      links.added.length,
      structures.added.length,
    ]).toEqual(["planted", "Ada", 1, 1]);
    expect(await hasWall(ada, 1, 0)).toBe(true);
    const unit = (id: number) => state.nav.units.get(`${id}`);
    await eventually(() =>
      expect([1, 2, 3].map((id) => unit(id).activity)).toEqual(["idle", "hold", "patrol"]),
    );
    expect([unit(1).x, unit(1).y, faultsOf(server)]).toEqual([28.5, 28.5, []]);
  });

  test("a room is forgotten only with --forget-days, and only once it has slept that long", async () => {
    const { flags, plant, age, saves, copiesOf } = await openStore();
    for (const id of ["old", "young"]) await plant(id, fixture("served-v2.room"));
    await age("old", Date.now() - 1000 * 86_400_000);
    await (await serveField(flags)).stop("SIGTERM");
    expect(await saves()).toHaveLength(2);
    await (await serveField([...flags, "--forget-days", "999"])).stop("SIGTERM");
    expect([await saves(), await copiesOf("old")]).toEqual([["young"], []]);

    const server = await serveField([
      ...flags,
      ...BRIEFLY,
      "--forget-days",
      "0.00001",
      "--save-seconds",
      "600",
    ]);
    const player = await found(server, "Ada");
    await request(player, "nav:edit", { x: 0, y: 0, blocked: true });
    await sleep(2000);
    const seat = await leave(player);
    await eventually(async () => expect(await saves()).toEqual([seat[0]]));
    await eventually(async () => expect(await saves()).toEqual([]));
    expect((await enter(server, "Ada")).room.roomId).not.toBe(seat[0]);
  });
});

test("a room of version 1 keeps its grid under --patch-map, and the log says so", async () => {
  const { flags, plant } = await inFolder();
  await plant("planted", fixture("served-v1.room"));
  const server = await serveField([...flags, "--patch-map", "--map", patchedField()]);
  expect(await hasWall(await enter(server, RELEASED_KEY), 31, 31)).toBe(false);
  expect(faultsOf(server)).toMatchObject([{ msg: expect.stringContaining("keeps its grid") }]);
});

test("a room with no ground left turns one newcomer away, and is offered to no more", async () => {
  const flags = [...(await inFolder()).flags, ...BRIEFLY];
  const first = await serveField([...flags, "--units", "0"]);
  const room = await new Client(first.url).joinOrCreate("world");
  room.send("nav:edit", { x: 0, y: 0, width: 32, height: 32, blocked: true, order: 1 });
  await new Promise((resolve) => room.onMessage("nav:done", resolve));
  await room.leave();
  await first.stop("SIGTERM");
  const second = await serveField(flags);
  await expect(enter(second)).rejects.toThrow("no room for");
  await leave(await enter(second));
  await expectAwake(second, 0);
  expect((await enter(second)).room.roomId).not.toBe(room.roomId);
});

test("a rush of newcomers stops at the limit on saved rooms, and a save that is deleted by hand makes space", async () => {
  const { flags, plant } = await inFolder();
  const server = await serveField([...flags, "--max-clients", "1", "--max-saved-rooms", "3"]);
  await plant("planted", fixture("served-v2.room"));
  const rush = await Promise.allSettled([1, 2, 3, 4, 5, 6].map((each) => enter(server, `newcomer ${each}`)));
  expect(rush.filter(({ status }) => status === "fulfilled")).toHaveLength(2);
  rmSync(`${flags[1]}/planted.room`);
  await enter(server, "latecomer");
});

test("damage to the seats in a save leads a key to the previous save, or else to a refusal", async () => {
  const { flags, copiesOf } = await inFolder();
  const [file, sound] = [`${flags[1]}/planted.room`, readFileSync(fixture("served-v2.room"))];
  const spoiled = (text: string) => sound.with(sound.indexOf(text) + text.length, 33);
  const server = await serveField([...flags, "--drain-seconds", "0"]);
  await enter(server);
  for (const each of [file, `${file}.previous`]) writeFileSync(each, spoiled('"map":"'));
  await expect(enter(server, RELEASED_KEY)).rejects.toThrow(/"planted".*damaged/);
  writeFileSync(`${file}.previous`, sound);
  writeFileSync(file, spoiled('"keyDigest":"'));
  expect((await enter(server, RELEASED_KEY)).room.roomId).toBe("planted");
  await server.stop("SIGTERM");
  expect(await copiesOf("planted.room.damaged")).toHaveLength(1);
});

test("a room that fell back to a save with nothing in it is kept, beside the damaged one", async () => {
  const { flags, copiesOf } = await inFolder();
  const first = await serveField([...flags, "--save-seconds", "0.05"]);
  const [roomId] = await leave(await enter(first));
  await sleep(300);
  await first.stop("SIGKILL");
  writeFileSync(`${flags[1]}/${roomId}.room`, "damaged");
  for (const _ of [1, 2]) {
    const server = await serveField(flags);
    await leave(await join(server.url, "joinById", roomId));
    await server.stop("SIGTERM");
  }
  expect(await copiesOf(`${roomId}.room.damaged`)).toHaveLength(1);
});

test("a key whose first join fails keeps no seat", async () => {
  const { flags, saves } = await inFolder();
  const server = await serveField([...flags, ...BRIEFLY, "--units", "5000"]);
  await expect(enter(server, "Ada")).rejects.toThrow("no room for");
  await expectAwake(server, 0);
  await eventually(async () => expect(await saves()).toEqual([]));
});

const APART = ["--map-root-user", "--net"];

testNeeding("network namespaces", spawnSync("unshare", [...APART, "true"]).status === 0)(
  "a second server on a folder is refused, from another network namespace too",
  async () => {
    const { flags } = await inFolder();
    const first = await serveField(flags);
    const apart = ["unshare", ...APART, process.execPath, BUILT_CLI, "serve", "--host", "0.0.0.0"];
    await expect(startListening([...apart, "--map", FIELD, ...flags])).rejects.toThrow(
      "another server is using this folder",
    );
    await first.stop("SIGKILL");
    await serveField(flags);
  },
);
