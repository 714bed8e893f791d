import { readdirSync } from "node:fs";
import { getPriority } from "node:os";
import { expect, test } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { fairQueue } from "../../server/pool/fair-queue.js";
import { Pathfinder } from "../../server/search/pathfinder.js";
import { testNeeding } from "../support/needs.js";
import { ORIGIN, openPool, roughGrid, submit } from "./support.js";

const NEARBY = { x: 2, y: 2 };

/** Serves 300 ms of work from askers who each have plenty, and returns the time that each one got. */
function timeGiven(askers) {
  const queue = fairQueue();
  const given = askers.map(() => 0);
  for (const [index, asker] of askers.entries())
    for (let i = 0; i < 5000; i++) queue.push({ ...asker, index });
  for (let spent = 0; spent < 300; ) {
    spent += queue.serve(({ index, costMs }) => {
      given[index] += costMs;
      return costMs;
    });
  }
  return given.map((ms) => Math.round(ms / 10) * 10);
}

test("players get equal time, however dear their searches are", () => {
  const players = [0.05, 1, 4].map((costMs, player) => ({ room: 1, player, costMs }));
  expect(timeGiven(players)).toEqual([100, 100, 100]);
});

test("rooms get equal time, however many players they have", () => {
  const crowded = [1, 2, 3].map((player) => ({ room: 1, player, costMs: 0.5 }));
  expect(timeGiven([...crowded, { room: 2, player: 1, costMs: 0.1 }])).toEqual([50, 50, 50, 150]);
});

test("a player who asks after another's thousands is answered before most of them", async () => {
  const grid = roughGrid(200);
  const pool = openPool();
  const session = pool.openSession();
  for (let i = 0; i < 20_000; i++) submit(session, grid, { x: 199, y: 199 }, "greedy");
  await submit(session, grid, NEARBY, "modest").answered;
  expect(pool.stats.queueDepth).toBeGreaterThan(10_000);
});

test("a short search overtakes many long ones, which all finish", async () => {
  const grid = roughGrid();
  const pool = openPool();
  await pool.prepare(grid);
  const fields = Array.from({ length: 6 }, () => pool.distanceField(grid, ORIGIN));
  const short = pool.find(grid, ORIGIN, NEARBY).then(() => "short");
  expect(await Promise.race([short, ...fields])).toBe("short");
  const costs = (await Promise.all(fields)).map((field) => field.costAt(699, 699));
  expect(costs).toEqual(Array(6).fill(new Pathfinder(grid).distanceField(ORIGIN).costAt(699, 699)));
});

test("a long search finishes under constant edits, which short ones see at once", async () => {
  const grid = roughGrid();
  const pool = openPool();
  let field;
  void pool.distanceField(grid, ORIGIN).then((result) => {
    field = result;
  });
  let edits = 0;
  for (; !field; edits++) {
    grid.edit({ x: 699, y: 0, penalty: edits % 10 });
    expect((await pool.find(grid, { x: 698, y: 0 }, { x: 699, y: 0 })).cost).toBeCloseTo(
      1 + (edits % 10) / 10,
    );
  }
  expect(field.costAt(300, 600)).toBeCloseTo(new Pathfinder(grid).find({ x: 300, y: 600 }, ORIGIN).cost, 0);
});

test("full queues refuse with a reason, and take requests again once they have drained", async () => {
  const grid = new Grid(3, 3);
  const pool = openPool({ maxQueued: 8 });
  const [first, second, third] = [1, 2, 3].map(() => pool.openSession());
  const fill = (session) => ["a", "a", "b", "b"].map((player) => submit(session, grid, NEARBY, player));

  const taken = fill(first);
  expect(submit(first, grid, NEARBY, "a").refusal).toMatch("for this player");
  expect(submit(first, grid, NEARBY, "c").refusal).toMatch("on this map");
  taken.push(...fill(second));
  expect(submit(third, grid, NEARBY).refusal).toMatch("The server has too many");
  await expect(pool.find(grid, ORIGIN, NEARBY)).rejects.toThrow("too many");

  await Promise.all(taken.map(({ answered }) => answered));
  expect(pool.stats).toMatchObject({ searches: 8, refused: 4 });
  expect(submit(first, grid, NEARBY, "a").refusal).toBeUndefined();
});

test("searches that wait too long are refused, but not those of the host or of an order under way", async () => {
  const grid = roughGrid(200);
  const pool = openPool({ maxWaitMs: 20 });
  const session = pool.openSession();
  const far = { x: 199, y: 199 };
  const burst = Array.from({ length: 3000 }, () => submit(session, grid, far, "greedy"));
  expect(burst.filter(({ refusal }) => refusal)).toEqual([]);
  const repeat = new Promise((answer) => session.submit({ ...burst[0].job, isRepeat: true, answer }));
  const hosts = Array.from({ length: 100 }, () => submit(session, grid, far).answered);
  expect(await burst[2999].answered).toEqual({ failure: expect.stringMatching("too busy"), isRefusal: true });
  for (const answer of await Promise.all([repeat, ...hosts])) expect(answer).toHaveProperty("routes");
  expect(pool.stats.refused + pool.stats.searches).toBe(3101);
});

test("a player whose line stays long is refused at once, and no one else is", async () => {
  const grid = roughGrid(200);
  const session = openPool({ maxWaitMs: 20 }).openSession();
  const { job, answered } = submit(session, grid, { x: 199, y: 199 }, "greedy");
  const repeat = () => new Promise((answer) => session.submit({ ...job, isRepeat: true, answer }));
  const line = Array.from({ length: 30_000 }, repeat);
  await Promise.all([answered, line[500]]);
  expect(submit(session, grid, NEARBY, "greedy").refusal).toMatch("too busy");
  expect(submit(session, grid, NEARBY, "modest").refusal).toBeUndefined();
  session.close();
});

testNeeding("Linux", process.platform === "linux")(
  "a worker has the main thread's priority, so that a crowded core slows both alike",
  async () => {
    const own = getPriority();
    const threadsBefore = readdirSync("/proc/self/task");
    await openPool().find(new Grid(3, 3), ORIGIN, NEARBY);
    const newThreads = readdirSync("/proc/self/task").filter((id) => !threadsBefore.includes(id));
    expect(new Set(newThreads.map((id) => getPriority(Number(id))))).toEqual(new Set([own]));
  },
);
