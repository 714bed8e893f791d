import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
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
