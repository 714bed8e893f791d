import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { dataPath } from "../support/data.js";
import { testNeedingData } from "../support/needs.js";
import { freePort, PROJECT_ROOT, startListening, startServer } from "../support/server.js";
import { loadtest, loadtestJson } from "./support.js";

const SMALL = "--map-size 64 --clients 4 --units 30 --rate 60";

const folder = mkdtempSync(join(tmpdir(), "gridmarch-"));
afterAll(() => rmSync(folder, { recursive: true }));
mkdirSync(join(folder, "folder.html"));

test.concurrent("a steady run over two rooms reports every figure, as JSON and as a page", async ({
  expect,
}) => {
  const page = join(folder, "report.html");
  const { status, report } = await loadtestJson(`${SMALL} --rooms 2 --duration 2 --html`, page);
  expect(report).toMatchObject({
    problems: [],
    seconds: 2,
    clients: { joined: 4, failed: 0 },
    orders: { sent: 120, answered: 120, rejected: 0, lost: 0 },
    wallViolations: 0,
  });
  const { latencyMs, tickMs, pathMs, pathsPerSecond, bytesPerClientPerSecond, positionsChecked } = report;
  const figures = [
    latencyMs.p50,
    tickMs.p99,
    pathMs.searching.p50,
    pathsPerSecond,
    bytesPerClientPerSecond,
    positionsChecked,
  ];
  for (const value of figures) expect(value).toBeGreaterThan(0);
  const html = readFileSync(page, "utf8");
  expect(html.match(/<svg/g)).toHaveLength(6);
  expect(html).toMatch(/4 clients × 30 units in 2 rooms on the generated map.*64×64.* \d{4}-\d\d-\d\d/);
  expect(html).not.toMatch(/undefined|NaN|null/);
  expect(status).toBe(0);
});

test.concurrent("the default load shrinks to fit a small map, and the first line is the finding", async ({
  expect,
}) => {
  const map = join(folder, "closet.map");
  writeFileSync(map, "type octile\nheight 3\nwidth 5\nmap\n.....\n..@..\n.....\n");
  const { status, stdout, stderr } = await loadtest("--duration 1 --max-latency 60000 --map", map);
  expect(stdout).toMatch(/^The (server kept up with 10 orders|test did not keep up.*superseded)/);
  expect(stdout).toMatch("5 clients × 1 unit in 1 room on closet.map");
  expect(stdout).toMatch("The defaults shrank");
  expect(stderr).not.toMatch(/\bat .*:\d+/);
  expect(status).toBe(0);
});

test.concurrent("a missed threshold is named under the table, and fails the run", async ({ expect }) => {
  const { status, stdout } = await loadtest(`${SMALL} --duration 0.5 --max-latency 0.001 --max-tick 60000`);
  expect(stdout).toMatch(/Latency of an order +[\d.,]+ +[\d.,]+/);
  expect(stdout.match(/FAILED.*/g)).toEqual([expect.stringContaining("over --max-latency 0.001")]);
  expect(status).toBe(1);
});

test.concurrent.for([
  ["--group-size 10 --duration 1", { orders: { sent: 6 } }],
  ["--edit-rate 50 --duration 2", { edits: 100 }],
  ["--view-share 0.1 --duration 2", { settings: { scenario: "viewport" } }],
  ["--scenario overload --duration 1.5", { phases: [60, 600, 60, 60].map((rate) => ({ rate })) }],
  ["--scenario steer --duration 1", { settings: { scenario: "steer" }, orders: { rejected: 0 } }],
  ["--join-rate 10 --duration 1", { clients: { joined: 9 }, orders: { sent: 210 } }],
])("passes with %s", async ([flags, expected], { expect }) => {
  const { report } = await loadtestJson(`${SMALL} ${flags}`);
  expect(report).toMatchObject({ problems: [], ...expected });
});

test.concurrent("each order of a flood is answered, or said to be unsent", async ({ expect }) => {
  // The flooder joins last. Its generator freezes past the flood's end.
  const script = join(folder, "frozen.mjs");
  writeFileSync(
    script,
    `export default (room, bot) => {
      const send = room.send.bind(room);
      let moves = 0;
      room.send = (type, message) => {
        if (bot.index === 4 && type === "nav:move" && ++moves === 20)
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1600);
        send(type, message);
      };
    };`,
  );
  const { report } = await loadtestJson(`${SMALL} --flood-rate 500 --duration 1 --bot`, script);
  const { sent, answered, unsent } = report.flooder;
  expect([answered, sent + unsent, report.problems]).toEqual([sent, 250, []]);
  expect(report.warnings).toContain(
    `The flood was weaker than asked: the generator sent ${sent} of its 250 orders.`,
  );
});

testNeedingData()("1,000 simultaneous requests on Aftershock are all answered", async () => {
  const { report } = await loadtestJson(
    "--burst 1000 --duration 1 --map",
    dataPath("movingai/Aftershock.map"),
  );
  expect(report).toMatchObject({ problems: [], orders: { sent: 1000, answered: 1000, rejected: 0 } });
});

test("bots ask a running server for the units that it did not give them", async ({ onTestFinished }) => {
  const server = await startServer(["--map-size=64", "--units=2"]);
  onTestFinished(() => server.stop());
  const { report } = await loadtestJson(
    `--url ${server.url} --clients 2 --units 20 --scenario burst --duration 0.2`,
  );
  expect(report).toMatchObject({ problems: [], orders: { answered: 40, rejected: 0, superseded: 0 } });
});

test("its server does not outlive it, even when it is killed", async () => {
  const script = `
    import { startLocalServer } from "./dist/server/loadtest/local-server.js";
    const cli = new URL("dist/server/cli/main.js", import.meta.url);
    console.log((await startLocalServer(cli, ["--map-size=32"])).url);`;
  const parent = await startListening([process.execPath, "--input-type=module", "--eval", script], {
    cwd: PROJECT_ROOT,
  });
  expect((await fetch(`${parent.url}/healthz`)).status).toBe(200);
  await parent.stop("SIGKILL");
  await vi.waitFor(() => expect(fetch(`${parent.url}/healthz`)).rejects.toThrow(), { timeout: 20_000 });
});

test.concurrent.for([
  ["--map missing.map", "missing.map"],
  ["--clients 0", "--clients"],
  ["--clients 2 --rooms 3", "--rooms"],
  ["--html level.tmj", "ends in .html"],
  ["--map-size 32 --units 5000", "--units 5000: there is no room"],
  ["--map-size 32 --units 200", "no room for 2000 units on the map's"],
  [`--html ${join(folder, "folder.html")}`, "it is a folder"],
  ["--scenario ramp --rate 0", "cannot start from --rate 0"],
  ["--join-options [1]", "a JSON object"],
  ["--bot missing.mjs", "cannot load --bot missing.mjs"],
  ["--url ftp://127.0.0.1", "--url"],
  ["--html no/such/folder.html", "no/such/folder.html"],
  [`--url 127.0.0.1:${await freePort()}`, "cannot join"],
])("%s gives one line and status 2", async ([flags, cause], { expect }) => {
  const { status, stdout, stderr } = await loadtest(flags);
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringContaining(cause)]);
  expect([status, stdout]).toEqual([2, ""]);
});
