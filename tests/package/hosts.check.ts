// The guide's server, in each kind of project that people have.
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { join as joinPath } from "node:path";
import { expect, test } from "vitest";
import { eventually, join } from "../hosting/players.js";
import { freePort } from "../support/server.js";
import { guideBlocks, type Project, writeGuideFiles } from "./project.js";
import { installed, startIn } from "./support.js";

const [, , bundleWithoutPackages, bundleWithGridmarch] = guideBlocks("sh");
const PACKAGES = joinPath(installed("guide").cwd, "node_modules");

async function host(name: string, type: "module" | "commonjs") {
  const [project, port] = [installed(`guide/${name}`), await freePort()];
  project.write("package.json", JSON.stringify({ type }));
  writeGuideFiles(project, port);
  return { ...project, url: `http://127.0.0.1:${port}` };
}

async function expectUnitToArrive(project: Project & { url: string }, command: string) {
  await startIn(project, command, /Listening/);
  // Two rooms, as what one leaves in a second copy of a package shows only in the next.
  await join(project.url, "create", "game");
  const trace = new Promise((resolve) => request(project.url, { method: "TRACE" }, resolve).end());
  expect(await trace).toMatchObject({ statusCode: 405 });
  await (await join(project.url, "create", "game")).walk();
}

test("CommonJS TypeScript under tsx, with a text map", async () => {
  await expectUnitToArrive(await host("tsx", "commonjs"), "npx tsx server.ts");
});

test("plain CommonJS", async () => {
  const project = await host("plain", "commonjs");
  await project.run("npx esbuild server.ts room.ts --format=cjs --outdir=.");
  expect(project.read("room.js")).toContain('require("@colyseus/schema")');
  await expectUnitToArrive(project, "node server.js");
});

test("in devMode, the world carries on after a restart", async () => {
  const project = await host("dev-mode", "module");
  project.write(
    "server.ts",
    project.read("server.ts").replace("{ transport }", "{ transport, devMode: true }"),
  );
  const start = () => startIn(project, "exec node --import tsx server.ts", /Listening/);
  const server = await start();
  const player = await join(project.url, "create", "game");
  await player.walk();
  const [before] = player.units();
  Object.assign(player.room.reconnection, { enabled: true, minUptime: 0 });
  const isBack = new Promise<void>((resolve) => player.room.onReconnect(resolve));
  await server.stop("SIGTERM");
  await start();
  await isBack;
  player.room.reconnection.enabled = false;

  player.room.send("nav:move", { units: [before.id], x: 0.5, y: 5.5 });
  await eventually(() => expect(player.units()).toContainEqual({ id: before.id, x: 0.5, y: 5.5 }));
});

test("a bundle that leaves packages out", async () => {
  const project = await host("outside", "module");
  await project.run(bundleWithoutPackages);
  await expectUnitToArrive(project, "node build/server.js");
});

test("a bundle that holds Gridmarch and its worker, where Gridmarch is not installed", async () => {
  const project = await host("inside", "module");
  await project.run(bundleWithGridmarch.replace("./node_modules", PACKAGES));
  const deployed = installed("deployed");
  cpSync(project.cwd, deployed.cwd, { recursive: true });
  symlinkSync(joinPath(PACKAGES, "@colyseus"), joinPath(installed("deployed/node_modules").cwd, "@colyseus"));
  await expectUnitToArrive({ ...deployed, url: project.url }, "node build/server.js");
});

const BUNDLE_AS_COMMONJS = "npx esbuild server.ts --bundle --platform=node --outdir=.";

test.each([
  ["inside", ""],
  ["outside", '"--external:@colyseus/*"'],
])("a bundle in esbuild's default format for Node, with Colyseus %s", async (name, flag) => {
  const project = await host(`default-format-${name}`, "commonjs");
  const worker = `path-worker=${PACKAGES}/gridmarch/dist/server/pool/path-worker.js`;
  await project.run(`${BUNDLE_AS_COMMONJS} ${worker} ${flag}`);
  await expectUnitToArrive(project, "node server.js");
});

test("a bundle without the worker gets one error, which names the file and the cure", async () => {
  const project = await host("no-worker", "commonjs");
  await project.run(BUNDLE_AS_COMMONJS);
  const server = await startIn(project, "node server.js", /Listening/);
  const { room, units, outcomes } = await join(project.url, "joinOrCreate", "game");
  room.send("nav:move", { units: [units()[0].id], x: 8.5, y: 2.5 });
  await eventually(() => expect(outcomes).toMatchObject([{ outcome: "failed" }]));
  expect(server.stderr().match(/path-worker\.js.*Leave gridmarch out of your bundle/g)).toHaveLength(1);
});

test("a Colyseus that lacks a private member is named at start-up, with the versions tested", async () => {
  const project = await host("newer", "module");
  project.write(
    "newer.js",
    'import { StateView } from "@colyseus/schema"; delete StateView.prototype._bindRoot;',
  );
  project.write("start.js", 'await import("./newer.js"); await import("./server.ts");');
  await expect(startIn(project, "npx tsx start.js", /Listening/)).rejects.toThrow(
    /needs StateView\._bindRoot.*tested with @colyseus\/core 0\.18\.\d+/,
  );
});

test("loadtest logs in to one's own room, plays its messages, and shows its figures", async () => {
  const project = await host("login", "module");
  const gate = `static async onAuth(token, { level }) { return token === "open" && level === "crypt"; }
    messages = { ready: (client) => this.enter(client) };
    enter(`;
  const room = project.read("room.ts").replace("onJoin(", gate);
  project.write("room.ts", room.replace('"level.txt"', '"level.txt", stats: true'));
  project.write("player.mjs", 'export default (room) => room.send("ready");');
  await startIn(project, "npx tsx server.ts", /Listening/);

  const load = `npx gridmarch loadtest --url ${project.url} --room-name game --clients 2 --duration 2 --json`;
  const loggedIn = `${load} --token open --join-options '{"level":"crypt"}'`;
  await expect(project.run(load)).rejects.toThrow(`cannot join "game" at ${project.url}: `);
  await expect(project.run(loggedIn)).rejects.toThrow("no units: spawn some in onJoin");
  expect(JSON.parse(await project.run(`${loggedIn} --bot player.mjs`))).toMatchObject({
    clients: { joined: 2 },
    orders: { lost: 0, rejected: 0 },
    tickMs: { p99: expect.any(Number) },
    pathMs: { searching: { p99: expect.any(Number) } },
  });
});

// The transport itself comes from GitHub, not from the registry, so it cannot be installed here.
test("the manual says what the uWebSockets transport needs", () => {
  expect(readFileSync(joinPath(PACKAGES, "gridmarch/docs/plugin.md"), "utf8")).toMatch(
    /maxPayloadLength: MAX_MESSAGE_BYTES, maxBackpressure/,
  );
});
