import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { watch } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { keyDigestOf } from "../../server/app/room/seats.js";
import { decodeRoom, encodeRoom } from "../../server/room/persist/room-file.js";
import { World } from "../../server/world/world.js";
import { seededRandom } from "../../shared/random.js";
import { chromiumPath, launchBrowser } from "../support/browser.js";
import { testNeeding } from "../support/needs.js";
import { REDIS, startRedis } from "../support/redis.js";
import { filesIn, newFolder } from "../support/scratch.js";
import { BUILT_CLI } from "../support/server.js";
import { NGINX, startLayout } from "./layout.js";
import { eventually, join, type Player, request } from "./players.js";
import { faultsOf, logOf, metricOf, serveField } from "./servers.js";

const KEY = { key: "a secret of the player's" };
const comeBack = (server: { url: string }) => join(server.url, "joinOrCreate", "world", KEY);

/** Sends a player's unit to the far corner, and resolves to that goal once the unit is on its way. */
async function setOff(player: Player) {
  const [{ id, x, y }] = player.units();
  const goal = { x: x < 16 ? 26.5 : 4.5, y: y < 16 ? 26.5 : 4.5 };
  player.room.send("nav:move", { units: [id], ...goal, order: 900 });
  await eventually(() => expect(player.messages.map(({ type }) => type)).toContain("nav:started"));
  return goal;
}

const expectAt = (player: Player, goal: { x: number; y: number }) =>
  eventually(() =>
    expect(Math.hypot(player.units()[0].x - goal.x, player.units()[0].y - goal.y)).toBeLessThan(0.5),
  );

test("after SIGTERM nothing is lost, and the recording of each run plays back", async () => {
  const [data, recordings] = [newFolder(), newFolder()];
  const flags = ["--data", data, "--save-seconds", "600", "--drain-seconds", "0.2", "--record", recordings];
  const first = await serveField(flags);
  const before = await join(first.url, "joinOrCreate", "world", { ...KEY, name: "Ada" });
  const goal = await setOff(before);
  await request(before, "nav:edit", { x: 0, y: 0, blocked: true });
  expect(await first.stop("SIGTERM")).toBe(0);
  expect([await before.closed, before.outcomes]).toEqual([4001, []]);
  const file = readFileSync(`${data}/${before.room.roomId}.room`);
  const saved = World.restore(decodeRoom(file).world);
  expect([saved.tick, saved.grid.isBlocked(0, 0)]).toEqual([before.room.state.nav.tick, true]);

  const second = await serveField(flags);
  const guest = await join(second.url, "joinById", before.room.roomId);
  expect(guest.room.state.players.get(before.room.sessionId)).toMatchObject({
    name: "Ada",
    connected: false,
  });
  const after = await comeBack(second);
  expect([after.room.roomId, after.units()[0].id]).toEqual([before.room.roomId, before.units()[0].id]);
  await expectAt(after, goal);
  expect(await second.stop("SIGTERM")).toBe(0);
  expect([...faultsOf(first), ...faultsOf(second)]).toEqual([]);
  const shown = first.stderr() + second.stderr() + JSON.stringify([guest.room.state, guest.messages]);
  expect(shown).not.toContain(keyDigestOf(KEY));
  expect(shown + Buffer.concat(Object.values(filesIn(data)))).not.toContain(KEY.key);

  const reports = readdirSync(recordings)
    .sort()
    .map((name) => execFileSync(process.execPath, [BUILT_CLI, "replay", `${recordings}/${name}`, "--json"]))
    .map((printed) => JSON.parse(`${printed}`));
  expect(reports).toMatchObject([{ ticks: saved.tick, matches: true }, { matches: true }]);
});

test("kill -9 at random moments, and in the middle of a write, loses only the last moments", async () => {
  const random = seededRandom(9);
  const flags = ["--data", newFolder(), "--save-seconds", "0.05", "--units", "300"];
  let last: { roomId: string; ids: number[]; tick: number } | undefined;
  for (let round = 0; round < 6; round++) {
    const server = await serveField(flags);
    const player = await comeBack(server);
    const { roomId, state } = player.room;
    const ids = player.units().map(({ id }) => id);
    if (last) expect([roomId, ids.sort()]).toEqual([last.roomId, last.ids.sort()]);
    expect(faultsOf(server).filter(({ level }) => level !== "warn")).toEqual([]);
    // A write is waited for, as a busy disk may take any time. From then on the kill may fall anywhere.
    const tick = state.nav.tick;
    const savedTick = () => World.restore(decodeRoom(readFileSync(`${flags[1]}/${roomId}.room`)).world).tick;
    await eventually(() => expect(savedTick()).toBeGreaterThanOrEqual(tick));
    expect(logOf(server).find(({ msg }) => msg === "room restored")?.tick ?? 0).toBeGreaterThanOrEqual(
      last?.tick ?? 0,
    );
    player.room.send("nav:move", { units: ids, x: 32 * random(), y: 32 * random() });
    await sleep(300 * random());
    if (round % 2) for await (const { filename } of watch(flags[1])) if (filename?.endsWith(".tmp")) break;
    await server.stop("SIGKILL");
    last = { roomId, ids, tick };
  }
});

/** A folder that holds two saves of one room. */
async function savedRoom() {
  const data = newFolder();
  const flags = ["--data", data, "--save-seconds", "0.1"];
  const server = await serveField(flags);
  const { room, units } = await comeBack(server);
  await eventually(() => expect(readdirSync(data)).toContain(`${room.roomId}.room.previous`));
  await server.stop("SIGINT");
  return { data, flags, roomId: room.roomId, units: units(), file: `${data}/${room.roomId}.room` };
}

test("a newer format or a changed map is named and left alone; damage falls back to the previous save", async () => {
  const { data, flags, roomId, units, file } = await savedRoom();
  async function expectLeftAlone(reason: RegExp, env = {}) {
    const files = filesIn(data);
    const server = await serveField(flags, env);
    await expect(join(server.url, "joinById", roomId)).rejects.toThrow(reason);
    expect(await server.stop("SIGTERM")).toBe(0);
    expect(faultsOf(server).at(-1)).toMatchObject({
      roomId,
      save: file,
      reason: expect.stringMatching(reason),
    });
    expect(filesIn(data)).toEqual(files);
  }
  async function expectRestored(env = {}) {
    const server = await serveField(flags, env);
    expect((await comeBack(server)).units()).toEqual(units);
    await server.stop("SIGINT");
    return faultsOf(server);
  }
  const otherMap = { GRIDMARCH_MAP: "default", GRIDMARCH_MAP_SIZE: "64" };
  await expectLeftAlone(/map has changed.*--keep-old-maps/, otherMap);
  expect(await expectRestored({ ...otherMap, GRIDMARCH_KEEP_OLD_MAPS: "yes" })).toEqual([]);

  const { world, ...header } = decodeRoom(readFileSync(file));
  writeFileSync(file, await encodeRoom(header, async () => world.with(8, 2)));
  await expectLeftAlone(/save is of a newer format/);

  const newer = readFileSync(file);
  newer.writeUInt16LE(3, 36);
  createHash("sha256").update(newer.subarray(36)).digest().copy(newer, 4);
  writeFileSync(file, newer);
  await expectLeftAlone(/newer format/);

  const damaged = newer.subarray(0, 99);
  writeFileSync(file, damaged);
  expect(await expectRestored()).toMatchObject([{ roomId, msg: "fell back to the previous save" }]);
  expect(Object.values(filesIn(data))).toContainEqual(damaged);

  for (const each of [file, `${file}.previous`]) writeFileSync(each, damaged);
  await expectLeftAlone(/damaged/);
});

test("while saves fail the room plays on and stays awake, and the log says so once", async () => {
  const data = newFolder();
  const lingering = ["--grace-seconds", "0", "--empty-seconds", "0"];
  const server = await serveField(["--data", data, "--save-seconds", "0.05", ...lingering]);
  const player = await comeBack(server);
  const obstacle = `${data}/${player.room.roomId}.room.tmp`;
  await eventually(() => mkdirSync(obstacle));
  await player.walk();
  await eventually(async () =>
    expect(await metricOf(server, "gridmarch_saves_failed_total")).toBeGreaterThan(1),
  );
  await player.room.leave();
  await sleep(1500);
  expect(await metricOf(server, "gridmarch_rooms")).toBe(1);
  rmdirSync(obstacle);
  await eventually(() => expect(server.stderr()).toContain("saving again"));
  expect(faultsOf(server)).toMatchObject([{ msg: "cannot save: the last good save is kept" }]);
  await eventually(async () => expect(await metricOf(server, "gridmarch_rooms")).toBe(0));
});

testNeeding("redis-server and nginx", REDIS && NGINX)(
  "with Redis, a killed process's room goes on in one other, and a draining one's in its successor",
  async () => {
    const flags = ["--data", newFolder(), "--save-seconds", "0.1", "--drain-seconds", "0"];
    const { url, games, restartGame } = await startLayout(flags);
    const before = await comeBack({ url });
    const goal = await setOff(before);
    const { tick } = before.room.state.nav;
    await eventually(() => expect(before.room.state.nav.tick).toBeGreaterThan(tick + 20));
    const holder = games.findIndex((game) => game.stderr().includes("room opened"));
    await games[holder].stop("SIGKILL");

    const after = await join(url, "joinById", before.room.roomId, KEY);
    expect(after.units()[0].id).toBe(before.units()[0].id);
    const successor = await restartGame(holder);
    await expectAt(after, goal);
    expect(await metricOf(successor, "gridmarch_rooms")).toBe(0);

    expect(await games[1 - holder].stop("SIGTERM")).toBe(0);
    const last = await comeBack({ url });
    expect([last.room.roomId, last.units()[0].id]).toEqual([before.room.roomId, before.units()[0].id]);
    await expectAt(last, goal);
  },
);

testNeeding("redis-server", REDIS)(
  "of two other processes one takes a frozen one's room, and that one lets go as it wakes",
  async () => {
    const flags = ["--data", newFolder(), "--save-seconds", "0.1", "--redis", (await startRedis()).url];
    const holder = await serveField(flags);
    const before = await comeBack(holder);
    const others = await Promise.all([serveField(flags), serveField(flags)]);
    const roomCounts = () => Promise.all(others.map((server) => metricOf(server, "gridmarch_rooms")));
    holder.child.kill("SIGSTOP");
    await eventually(async () => expect(await roomCounts()).toContain(1));
    holder.child.kill("SIGCONT");
    await before.closed;
    await eventually(async () => expect(await metricOf(holder, "gridmarch_rooms")).toBe(0));

    const after = await comeBack(others[0]);
    expect([after.room.roomId, after.units()]).toEqual([before.room.roomId, before.units()]);
    expect((await roomCounts()).sort()).toEqual([0, 1]);
    await after.walk();
  },
);

testNeeding("Chromium", chromiumPath)(
  "the page rejoins a restarted server by itself, with its units",
  async () => {
    const flags = ["--data", newFolder(), "--drain-seconds", "0"];
    const [first, browser] = await Promise.all([serveField(flags), launchBrowser()]);
    onTestFinished(() => browser.close());
    const page = await browser.visit(first.url);
    const seat = "[gridmarch.room.roomId, gridmarch.nav.owner, ...gridmarch.nav.units.keys()]";
    const [before, session] = await Promise.all([
      page.evaluate(seat),
      page.evaluate("gridmarch.room.sessionId"),
    ]);
    await page.evaluate(`new Promise((resolve) => {
    gridmarch.nav.on("started", resolve);
    gridmarch.nav.move(gridmarch.nav.units.keys(), { x: 3.5, y: 3.5 });
  })`);
    await first.stop("SIGTERM");
    await serveField([...flags, "--port", new URL(first.url).port]);
    await page.waitForFunction(`gridmarch.room.sessionId !== ${JSON.stringify(session)}`);
    expect(await page.evaluate(seat)).toEqual(before);
    await page.waitForFunction("[...gridmarch.nav.units.values()].every(({ x, y }) => x < 4 && y < 4)");
    expect(browser.errors).toEqual([]);
  },
);
