import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "colyseus.js";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { NavClient } from "../../client/index.js";
import { Grid } from "../../server/grid/grid.js";
import { seededRandom } from "../../shared/random.js";
import { serveOpenMap } from "../support/open-map.js";
import { startRelay } from "../support/relay.js";

const SIDE = 160;
const until = (check) => vi.waitFor(check, { timeout: 30_000 });

let server;
const rooms = [];
beforeAll(async () => {
  server = await serveOpenMap(SIDE, ["--units", "2"]);
});
afterEach(() => Promise.all(rooms.splice(0).map((room) => room.connection.isOpen && room.leave())));
afterAll(() => server.stop());

/** Joins the room with this id, or else makes a new one. */
async function join({ url = server.url, roomId = "" } = {}) {
  const client = new Client(url);
  const room = await (roomId ? client.joinById(roomId) : client.create("world"));
  rooms.push(room);
  const nav = new NavClient(room);
  await nav.ready;
  return { room, nav, own: [...nav.units.values()].filter((unit) => unit.owner === nav.owner) };
}

/** A point some cells from a unit, towards the middle of the map. */
const inwards = ({ x, y }, cells) => ({ x: x + (x < SIDE / 2 ? cells : -cells), y });

test("every kind of order resolves with its outcome", async () => {
  const { nav, own } = await join();
  const [first, second] = own;
  const goal = inwards(first, 3);
  expect(await nav.move([first.id, 9999], goal)).toMatchObject([
    { outcome: "rejected" },
    { outcome: "arrived" },
  ]);
  expect(await nav.move([first.id], { x: Number.NaN, y: 0 })).toMatchObject([
    { outcome: "rejected", reason: expect.stringContaining("x") },
  ]);

  const endless = [
    nav.follow([second.id], first.id),
    nav.patrol([second.id], [goal, second]),
    nav.hold([second.id]),
  ];
  expect(await nav.stop([second.id])).toEqual({ ok: true });
  const outcomes = (await Promise.all(endless)).map(([{ outcome }]) => outcome);
  expect(outcomes).toEqual(["superseded", "superseded", "cancelled"]);
});

test("a watched unit has its route while it walks", async () => {
  const { nav, own } = await join();
  const [{ id }] = own;
  const goal = inwards(own[0], 60);
  nav.watchRoutes([id]);
  nav.move([id], goal);
  await until(() =>
    expect(nav.routes.get(id).points.slice(-2)).toEqual([expect.closeTo(goal.x), expect.closeTo(goal.y)]),
  );
  await nav.stop([id]);
  await until(() => expect(nav.routes.size).toBe(0));
});

test("a late joiner to 5,000 units and a changing map ends up with the same units and grid", async () => {
  const early = await join();
  await until(async () => {
    await early.nav.spawn(Math.min(2000, 5000 - early.nav.units.size), { x: SIDE / 2, y: SIDE / 2 });
    expect(early.nav.units.size).toBe(5000);
  });
  const expected = new Grid(SIDE, SIDE);
  const random = seededRandom(1);
  const upTo = (limit) => Math.floor(random() * limit);
  let joining;
  for (let count = 0; count < 30; count++) {
    if (count === 15) joining = join({ roomId: early.room.roomId });
    const edit = {
      x: upTo(SIDE),
      y: upTo(20),
      width: 1 + upTo(9),
      height: 1 + upTo(9),
      blocked: random() < 0.5,
      penalty: upTo(256),
      terrain: `kind${upTo(4)}`,
    };
    expected.edit(edit);
    expect(await early.nav.edit(edit)).toEqual({ ok: true });
  }
  const late = await joining;

  const layers = ({ blocked, penalty, terrain, terrainKinds }) => [
    Buffer.concat([blocked, penalty, terrain]).toString("hex"),
    terrainKinds,
  ];
  const places = ({ nav }) => {
    nav.update();
    return Array.from(nav.units.values(), ({ id, x, y }) => `${id} ${x} ${y}`).sort();
  };
  await until(() => {
    for (const { nav } of [early, late]) expect(layers(nav.grid)).toEqual(layers(expected));
    expect(places(late)).toEqual(places(early));
  });
  expect(late.nav.units.size).toBe(5002);
});

test.skipIf(process.platform === "win32")(
  "a unit is never drawn going backwards while the server stalls",
  async () => {
    const { nav, own } = await join();
    const unit = own.toSorted((a, b) => Math.abs(a.x - SIDE / 2) - Math.abs(b.x - SIDE / 2))[0];
    const goal = inwards(unit, 8);
    const remaining = [];
    const frames = setInterval(() => {
      nav.update();
      remaining.push(Math.abs(goal.x - unit.x));
    }, 5);
    onTestFinished(() => clearInterval(frames));

    const order = nav.move([unit.id], goal);
    await until(() => expect(remaining.at(-1)).toBeLessThan(6));
    server.child.kill("SIGSTOP");
    await sleep(200);
    server.child.kill("SIGCONT");
    expect(await order).toMatchObject([{ outcome: "arrived" }]);
    await until(() => expect([unit.speed, unit.x]).toEqual([0, expect.closeTo(goal.x)]));
    expect(remaining.filter((cells, index) => cells > remaining[index - 1] + 0.001)).toEqual([]);
  },
);

test("a connection that dies silently comes back with the outcome and the edit that it missed", async () => {
  const relay = await startRelay(server.url);
  onTestFinished(relay.close);
  const { nav, room, own } = await join({ url: relay.url });
  const other = await join({ roomId: room.roomId });
  const statuses = [];
  nav.on("status", (status) => statuses.push(status));

  const goal = inwards(own[0], 4);
  const started = new Promise((resolve) => nav.on("started", resolve));
  const missed = nav.move([own[0].id], goal);
  await started;
  relay.silence();
  const neverSent = nav.move([own[1].id], goal);
  await other.nav.edit({ x: 0, y: 0, blocked: true });
  await until(() =>
    expect(other.room.state.nav.units.get(String(own[0].id))).toMatchObject({
      x: expect.closeTo(goal.x),
      vx: 0,
    }),
  );
  relay.cut();

  expect(await missed).toMatchObject([{ outcome: "arrived" }]);
  expect(await neverSent).toMatchObject([{ outcome: "failed" }]);
  await until(() => expect(nav.grid.isBlocked(0, 0)).toBe(true));
  expect(statuses).toEqual(["reconnecting", "connected"]);
  expect(nav.units.get(own[0].id)).toBe(own[0]);
  expect(await nav.move([own[1].id], inwards(own[1], 1))).toMatchObject([{ outcome: "arrived" }]);
});

test("leaving the room settles an endless order", async () => {
  const { nav, room, own } = await join();
  const holding = nav.hold([own[0].id]);
  await room.leave();
  expect(await holding).toHaveLength(1);
  expect(nav.status).toBe("closed");
});
