import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { expect, onTestFinished, test, vi } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { PROJECT_ROOT } from "../support/server.js";
import { ORIGIN, openPool, roughGrid, submit } from "./support.js";

const GOAL = { x: 2, y: 0 };
const POISON = { x: -1, y: 0 };
const ENDLESS = { x: -2, y: 0 };
const workerFile = new URL("faulty-worker.mjs", import.meta.url);

test("a worker killed in a search is replaced, and the search is answered", async () => {
  const grid = roughGrid(1200);
  const causes = [];
  const pool = openPool({ onRestart: (cause) => causes.push(cause.message) });
  const field = pool.distanceField(grid, ORIGIN);
  await pool.find(grid, ORIGIN, GOAL);
  await pool.threads[0].terminate();
  expect((await field).costAt(699, 699)).toBeLessThan(Infinity);
  expect(pool.stats).toMatchObject({ restarts: 1, failed: 0, queueDepth: 0 });
  expect(causes).toEqual([expect.stringContaining("exited")]);
});

test.each([
  ["kills", POISON],
  ["hangs", ENDLESS],
])("a request that %s its worker twice fails alone", async (_, goal) => {
  const grid = new Grid(3, 1);
  const pool = openPool({ workerFile, hangTimeoutMs: 1000 });
  const session = pool.openSession();
  const answers = await Promise.all([GOAL, goal, GOAL].map((point) => submit(session, grid, point).answered));
  const found = { routes: [{ status: "found" }] };
  expect(answers).toMatchObject([found, { failure: expect.stringContaining("worker") }, found]);
  expect(pool.stats).toMatchObject({ restarts: 2, failed: 1 });
});

test("a missing worker file fails requests with its name, and starts no endless restarts", async () => {
  const pool = openPool({ workerFile: new URL("no-such-worker.js", import.meta.url) });
  const error = await pool.find(new Grid(3, 1), ORIGIN, GOAL).catch((failure) => failure);
  expect(error.cause.message).toMatch("no-such-worker.js");
  expect(pool.threads).toEqual([]);
});

test("an onRestart that throws costs one line in the log", async () => {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const pool = openPool({
    onRestart() {
      throw new Error("no pager");
    },
  });
  await pool.threads[0].terminate();
  expect((await pool.find(new Grid(3, 1), ORIGIN, GOAL)).cost).toBe(2);
  expect(log.mock.calls).toEqual([["The pool's onRestart threw: no pager"]]);
});

test("a CommonJS bundle finds its worker beside it, or else says once what is missing and what to do", async () => {
  const outdir = mkdtempSync(join(tmpdir(), "gridmarch-bundle-"));
  onTestFinished(() => rmSync(outdir, { recursive: true }));
  const contents = `
    import { Grid } from "./server/grid/grid.js";
    import { PathPool } from "./server/pool/path-pool.js";
    const pool = new PathPool({ workers: 2 });
    const ask = () => pool.find(new Grid(9, 1), { x: 0, y: 0 }, { x: 8, y: 0 }).then(({ cost }) => cost, String);
    ask().then(ask).then((result) => console.log(String(result)));`;
  const options = {
    bundle: true,
    platform: "node",
    logLevel: "silent",
    absWorkingDir: PROJECT_ROOT,
  } as const;
  const run = () => promisify(execFile)(process.execPath, [join(outdir, "server.js")]);
  await build({
    ...options,
    stdin: { contents, resolveDir: PROJECT_ROOT },
    outfile: join(outdir, "server.js"),
  });
  const { stdout, stderr } = await run();
  expect(stdout).toMatch(/path-worker.js, is missing/);
  expect(stderr.trim().split("\n")).toEqual([
    expect.stringMatching(/gridmarch-bundle-.*path-worker.js.*workerFile/),
  ]);
  await build({ ...options, entryPoints: ["server/pool/path-worker.ts"], outdir });
  expect(await run()).toEqual({ stdout: "8\n", stderr: "" });
});

test("closing answers what is waiting and refuses the rest", async () => {
  const grid = new Grid(3, 1);
  const pool = openPool();
  const session = pool.openSession();
  const waiting = [submit(session, grid, GOAL).answered, pool.find(grid, ORIGIN, GOAL).catch(String)];
  await pool.close();
  expect(await Promise.all(waiting)).toEqual([
    { failure: "The pool was closed." },
    "Error: The pool was closed.",
  ]);
  expect(submit(session, grid, GOAL).refusal).toMatch("closed");
  await expect(pool.prepare(grid)).rejects.toThrow("closed");
});

async function runScript(flags, entry, body) {
  const script = `import { Grid, PathPool } from "${entry}"; const pool = new PathPool({ workers: 1 }); ${body}`;
  const options = { cwd: PROJECT_ROOT, timeout: 50_000 };
  const args = [...flags, "--input-type=module", "--eval", script];
  return (await promisify(execFile)(process.execPath, args, options)).stdout.trim();
}

test.each([
  ["built", [], "gridmarch"],
  ["source", ["--import", "tsx"], "./server/index.ts"],
])(
  "a script on the %s code waits for its answer, and ends without closing the pool",
  async (_, flags, entry) => {
    const body =
      "console.log(String((await pool.find(new Grid(9, 1), { x: 0, y: 0 }, { x: 8, y: 0 })).cost));";
    expect(await runScript(flags, entry, body)).toBe("8");
  },
);

test("workers forget the grid of a world that was dropped without being closed", async () => {
  const body = `
    const [thread] = pool.threads;
    const post = thread.postMessage.bind(thread);
    const forgotten = [];
    thread.postMessage = (batch) => { forgotten.push(...batch.forgottenGrids); post(batch); };
    const query = { starts: Int32Array.of(0), goal: { x: 1, y: 0 }, size: 1, range: 0, partial: false };
    await new Promise((answer) => pool.openSession().submit({ grid: new Grid(2, 1), player: "", query, answer }));
    while (forgotten.length === 0) { gc(); await new Promise((wake) => setTimeout(wake, 10)); }
    console.log(JSON.stringify(forgotten));`;
  expect(await runScript(["--expose-gc"], "gridmarch", body)).toBe("[1]");
});
