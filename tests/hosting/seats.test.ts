import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.js";
import { eventually, join, type Player, request } from "./players.js";
import { logOf, metricOf, serveField } from "./servers.js";

const ADA = { key: "Ada's secret", name: "Ada" };

test("a key takes its seat back in a full room, by any way in, and the old socket is told", async () => {
  const server = await serveField(["--max-clients", "1", "--log-level", "debug"]);
  const first = await join(server.url, "joinOrCreate", "world", ADA);
  const { roomId, sessionId: owner } = first.room;
  const stranger = await join(server.url, "joinOrCreate", "world", { key: "another" });
  expect(stranger.room.roomId).not.toBe(roomId);
  await expect(join(server.url, "joinById", roomId, { key: "another" })).rejects.toThrow("locked");

  const second = await join(server.url, "joinOrCreate", "world", { key: ADA.key });
  expect(await first.closed).toBe(4100);
  second.room.connection.close(4010);
  await second.closed;
  const third = await join(server.url, "joinById", roomId, { key: ADA.key });
  expect([third.room.roomId, third.units()]).toEqual([roomId, first.units()]);
  expect(third.room.state.players.toJSON()).toEqual({
    [owner]: expect.objectContaining({ name: "Ada", connected: true }),
  });
  await third.walk();
  expect(server.stderr() + JSON.stringify(third.room.state)).not.toContain("secret");
  await expect(join(server.url, "create", "world", { key: 5 })).rejects.toThrow("key must be a string");
});

test("players link cells within the limit on edits, and hear of it after the edit that shows it", async () => {
  const { url } = await serveField(["--edits-per-second", "1"]);
  const [builder, wrecker] = [await join(url), await join(url)];
  const link = { from: { x: 1, y: 1 }, to: { x: 30, y: 30 } };
  const linksOf = ({ messages }: Player) => messages.findLast(({ type }) => type === "nav:edits")!.body.links;
  expect(await request(builder, "nav:link", link)).toBeUndefined();
  const [{ id }] = linksOf(builder).added;
  expect(await request(builder, "nav:link", link)).toBe("too many edits a second");
  expect(await request(wrecker, "nav:unlink", { link: id })).toBeUndefined();
  expect(linksOf(wrecker).removed).toEqual([id]);
});

test("with teams and fog, a player sees no far enemy, and builds a gate for its own team", async () => {
  const { url } = await serveField(["--teams", "--fog"]);
  const [red, blue] = [await join(url), await join(url)];
  const team = red.room.sessionId;
  expect([...red.room.state.nav.units.values()]).toMatchObject([{ team }]);
  expect([...blue.room.state.nav.units.values()]).toMatchObject([{ team: blue.room.sessionId }]);

  const [{ x, y }] = red.units();
  const site = { x: Math.floor(x) - 1, y: Math.floor(y) + (y < 16 ? 2 : -2), width: 2, height: 1 };
  const structures = () => red.messages.findLast(({ type }) => type === "nav:edits")!.body.structures;
  expect(await request(red, "nav:place", { ...site, gate: true })).toBeUndefined();
  const [gate] = structures().added;
  expect(gate).toMatchObject({ ...site, gate: true, team });
  expect(await request(red, "nav:place", site)).toBe("the ground is not open");
  expect(await request(red, "nav:place", { ...site, width: 200, height: 200 })).toContain("at most 16384");
  expect(await request(red, "nav:demolish", { structure: gate.id })).toBeUndefined();
  expect(structures().removed).toEqual([gate.id]);
});

test("the largest army comes and goes over several ticks, and its player's first state is whole", async () => {
  const { url } = await serveField(["--units", "2000"], { GRIDMARCH_MAP: "default" });
  const watcher = await join(url);
  const counts = new Set<number>();
  watcher.room.onStateChange(({ nav }) => counts.add(nav.units.size));
  const general = await join(url);
  expect(general.units()).toHaveLength(2000);
  await eventually(() => expect(counts).toContain(4000));
  expect(counts.size).toBeGreaterThan(2);
  counts.clear();
  await general.room.leave();
  await eventually(() => expect(counts).toContain(2000));
  expect(counts.size).toBeGreaterThan(2);
});

test("bad spawns are named as the server starts, and a refused join is one line of log", async () => {
  const map = `${scratch}/pens.txt`;
  writeFileSync(map, "S..#S\n...##\n..W..\n");
  const flags = ["--map", map, "--legend", "S=spawn,W=blocked+spawn", "--units", "500"];
  const server = await serveField(flags);
  const warnings = await eventually(() => {
    expect(server.stderr()).toContain('"ready"');
    return server.stderr().match(/^gridmarch: .*\n/gm)!;
  });
  expect(warnings.join("")).toMatch(/4\.5, 0\.5 is sealed off.*\n.*2\.5, 2\.5 is on a blocked cell/);

  await expect(join(server.url)).rejects.toThrow("no room for 500 more units");
  const log = () => logOf({ stderr: () => server.stderr().slice(warnings.join("").length) });
  await eventually(() => expect(log()).toContainEqual(expect.objectContaining({ msg: "join refused" })));
  expect(log().filter(({ level }) => level !== "info")).toEqual([]);
  expect(await metricOf(server, 'gridmarch_outcomes_total{outcome="stuck"}')).toBe(0);
  expect(await metricOf(server, 'gridmarch_path_phase_seconds_count{phase="queue"}')).toBe(0);
});
