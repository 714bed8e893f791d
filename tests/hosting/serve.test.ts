import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { BUILT_CLI, freePort, PROJECT_ROOT, startListening, startServer } from "../support/server.js";
import { eventually, join } from "./players.js";
import { FIELD, healthOf, logOf, metricOf, serveField } from "./servers.js";

const SERVER_SHUTDOWN = 4001;

function runServe(flags: string[], env = {}) {
  const options = { encoding: "utf8", env: { ...process.env, ...env }, timeout: 30_000 } as const;
  return spawnSync(process.execPath, [BUILT_CLI, "serve", "--port", "0", ...flags], options);
}

function expectOneLine({ status, stdout, stderr }: ReturnType<typeof runServe>, naming: RegExp) {
  expect(stderr).toMatch(/^gridmarch: [^\n]+\n$/);
  expect(stderr).toMatch(naming);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
}

test("with no flags, serves the page and a room of twelve units a player, on loopback", async () => {
  const server = await startServer();
  onTestFinished(async () => void (await server.stop()));
  expect(server.stdout()).toMatch(/^Gridmarch is ready at http:\/\/127\.0\.0\.1:\d+\n$/);
  expect(await healthOf(server)).toEqual([200, "ready"]);
  expect(await (await fetch(server.url)).text()).toBe(
    readFileSync(`${PROJECT_ROOT}dist/public/index.html`, "utf8"),
  );
  expect((await fetch(`${server.url}/..%2f..%2fpackage.json`)).status).toBe(404);
  expect((await join(server.url)).units()).toHaveLength(12);
});

test("odd requests are answered, and cost no player anything", async () => {
  const server = await serveField();
  const player = await join(server.url);
  const traced = new Promise((resolve) => get(server.url, { method: "TRACE" }, resolve));
  expect(await traced).toMatchObject({ statusCode: 405 });

  const headers = { "content-type": "application/json", "x-forwarded-proto": "https, http" };
  const post = async (path: string, body: string) =>
    (await fetch(`${server.url}/matchmake/${path}`, { method: "POST", headers, body })).status;
  expect(await post("joinOrCreate/world", "null")).toBe(200);
  expect(await post("joinOrCreate/world", "{")).toBe(400);
  expect(await post("joinOrCreate/world", `"${"x".repeat(70_000)}"`)).toBe(413);
  for (const path of ["joinOrCreate/%zz", "joinById/constructor", "reconnect/gone", "dance/world"]) {
    expect(await post(path, "{}"), path).toBeGreaterThanOrEqual(400);
  }
  for (const roomId of ["gone", "constructor"]) {
    const socket = new WebSocket(`${server.url}/process/${roomId}?sessionId=nobody`);
    await once(socket, "close");
  }
  await player.walk();
  expect(await healthOf(server)).toEqual([200, "ready"]);
});

test("logs and metrics follow what players do", async () => {
  const server = await serveField();
  const player = await join(server.url);
  await player.walk();
  await eventually(async () =>
    expect(await metricOf(server, 'gridmarch_outcomes_total{outcome="arrived"}')).toBe(1),
  );
  for (const name of ["rooms", "clients", "units", "workers", "paths_total"]) {
    expect(await metricOf(server, `gridmarch_${name}`), name).toBe(1);
  }
  expect(await metricOf(server, "gridmarch_tick_seconds_count")).toBeGreaterThan(0);
  for (const phase of ["dispatch", "edits", "answers", "orders", "paths", "motion", "searches"])
    expect(
      await metricOf(server, `gridmarch_step_phase_seconds_total{phase="${phase}"}`),
      phase,
    ).toBeGreaterThan(0);
  expect(await metricOf(server, "gridmarch_sent_bytes_total")).toBeGreaterThan(0);

  const { roomId, sessionId } = player.room;
  await player.room.leave();
  await eventually(() =>
    expect(logOf(server)).toMatchObject([
      { level: "info", msg: "ready" },
      { msg: "room opened", roomId },
      { msg: "player joined", roomId, sessionId },
      { msg: "player left", roomId, sessionId },
    ]),
  );
});

describe("settings", () => {
  test("reach the room from variables, where a flag wins and an empty variable is unset", async () => {
    const server = await serveField(["--units", "3"], {
      GRIDMARCH_UNITS: "5",
      GRIDMARCH_EDITS: "false",
      GRIDMARCH_MAX_CLIENTS: "1",
      GRIDMARCH_MAX_UNITS_PER_ORDER: "2",
      GRIDMARCH_REDIS: "",
    });
    const player = await join(server.url);
    expect(player.units()).toHaveLength(3);
    player.room.send("nav:edit", { x: 1, y: 1, blocked: true });
    player.room.send("nav:stop", { units: player.units().map(({ id }) => id) });
    await eventually(() => expect(player.errors).toHaveLength(2));
    expect((await join(server.url)).room.roomId).not.toBe(player.room.roomId);
  });

  test("are all in the manual", () => {
    const manual = readFileSync(`${PROJECT_ROOT}docs/operations.md`, "utf8");
    // The flags that say how to read a map come last, and have a page of their own.
    const [ownHelp] = runServe(["--help"]).stdout.split(/^(?!Options|The room|Limits|Saves|Several)\S.*:\n/m);
    const flags = ownHelp.match(/(?<=^ {2})--[\w-]+/gm) ?? [];
    expect(flags.length).toBeGreaterThan(20);
    expect(flags.filter((flag) => !new RegExp(`${flag}(?![\\w-])`).test(manual))).toEqual([]);
  });
});

describe("bad input gives one line and status 2", () => {
  test.each([
    [["--map", "no-such.map"], /no-such\.map/],
    [["--port", "70000"], /--port.*0 to 65535/],
    [["--prot", "1"], /--prot.*--port/],
    [["--host", ""], /--host/],
    [["--edits", "maybe"], /--edits.*yes or no/],
    [["--public-address", "a b"], /--public-address/],
    [["--map", FIELD, "--redis", "localhost"], /--redis.*redis:\/\//],
  ])("%j", (flags, naming) => expectOneLine(runServe(flags), naming));

  test("a bad variable", () =>
    expectOneLine(runServe([], { GRIDMARCH_WORKERS: "many" }), /GRIDMARCH_WORKERS/));

  test("but the address that Kubernetes puts in GRIDMARCH_PORT is no fault", () => {
    const env = { ...process.env, GRIDMARCH_PORT: "tcp://127.0.0.1:2567" };
    const args = [BUILT_CLI, "serve", "--map", "no-such.map"];
    expectOneLine(spawnSync(process.execPath, args, { encoding: "utf8", env }), /no-such\.map/);
  });

  test("a port in use", async () => {
    const { port } = new URL((await serveField()).url);
    expectOneLine(runServe(["--map", FIELD, "--port", port]), new RegExp(`port ${port} is already in use`));
  });

  test("a Redis that is not there, without its password", async () => {
    const result = runServe(["--map", FIELD, "--redis", `redis://:hunter2@127.0.0.1:${await freePort()}`]);
    expectOneLine(result, /--redis.*ECONNREFUSED/);
    expect(result.stderr).not.toContain("hunter2");
  });
});

test("a burst cannot open more rooms than the limit, and a closed room frees its place", async () => {
  const server = await serveField(["--max-rooms", "3", "--empty-seconds", "0"]);
  const attempts = await Promise.allSettled(Array.from({ length: 10 }, () => join(server.url, "create")));
  const players = attempts.flatMap((each) => (each.status === "fulfilled" ? [each.value] : []));
  const refusals = attempts.flatMap((each) => (each.status === "rejected" ? [each.reason.message] : []));
  expect(refusals).toEqual(Array(7).fill("the server is full: it holds at most 3 rooms"));
  await join(server.url, "joinById", players[0].room.roomId);

  await players[1].room.leave();
  await eventually(async () => expect(await metricOf(server, "gridmarch_rooms")).toBe(2));
  await (await join(server.url, "create")).walk();
});

describe("ending", () => {
  test("after SIGTERM nobody joins, players play on, and the server ends when the last one leaves", async () => {
    const server = await serveField(["--drain-seconds", "600"]);
    const player = await join(server.url);
    server.child.kill("SIGTERM");
    await eventually(async () => expect(await healthOf(server)).toEqual([503, "draining"]));
    await expect(join(server.url)).rejects.toThrow("the server is draining");
    await player.walk();
    await player.room.leave();
    expect(await server.exited).toBe(0);
    expect(logOf(server).filter(({ level }) => level !== "info")).toEqual([]);
  });

  test.each([
    ["SIGTERM", "0.2"],
    ["SIGINT", "600"],
  ] as const)("%s with a drain of %s s answers open orders before it closes", async (signal, seconds) => {
    const server = await serveField(["--drain-seconds", seconds]);
    const player = await join(server.url);
    const [{ id }] = player.units();
    const started = new Promise((resolve) => player.room.onMessage("nav:started", resolve));
    player.room.send("nav:hold", { units: [id], order: 7 });
    await started;
    expect(await server.stop(signal)).toBe(0);
    expect(await player.closed).toBe(SERVER_SHUTDOWN);
    expect(player.outcomes).toEqual([{ unit: id, order: 7, outcome: "cancelled" }]);
  });

  test("a server with a channel to its parent ends when that closes", async () => {
    const command = [process.execPath, BUILT_CLI, "serve", "--port", "0", "--map", FIELD];
    const { child } = await startListening(command, { stdio: ["ignore", "pipe", "pipe", "ipc"] });
    child.disconnect();
    await eventually(() => expect(child.exitCode).not.toBeNull());
  });
});

test("under fog, /metrics is not for players, since it counts hidden units", async () => {
  const statuses = async (flags: string[]) => {
    const { url } = await serveField(flags);
    const ask = async (headers = {}) => (await fetch(`${url}/metrics`, { headers })).status;
    return [await ask(), await ask({ "x-forwarded-for": "192.0.2.1" })];
  };
  const found = await Promise.all([["--fog"], ["--fog", "--open-metrics"]].map(statuses));
  expect(found).toEqual([
    [200, 403],
    [200, 200],
  ]);
});
