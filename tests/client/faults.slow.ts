import { Client } from "colyseus.js";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { NavClient } from "../../client/index.js";
import { serveOpenMap } from "../support/open-map.js";
import { startRelay } from "../support/relay.js";

let server;
beforeAll(async () => {
  server = await serveOpenMap(40, ["--units", "1"]);
});
afterAll(() => server.stop());

async function joinThroughRelay(options = {}, joinOptions = {}) {
  const relay = await startRelay(server.url);
  const room = await new Client(relay.url).create("world", joinOptions);
  room.reconnection.maxDelay = 1000;
  onTestFinished(() => {
    room.reconnection.enabled = false;
    relay.close();
  });
  const nav = new NavClient(room, options);
  await nav.ready;
  const drops = vi.fn();
  room.onDrop(drops);
  const becomes = (status) => vi.waitFor(() => expect(nav.status).toBe(status), { timeout: 20_000 });
  return { relay, room, nav, drops, becomes, unit: [...nav.units.keys()][0] };
}

test("a stall shows in the status, and the same socket goes on when it ends", async () => {
  const { relay, nav, drops, becomes, unit } = await joinThroughRelay();
  relay.stall();
  await becomes("reconnecting");
  const pending = nav.move([unit], { x: 20, y: 20 });
  relay.resume();
  expect(await pending).toMatchObject([{ outcome: "arrived" }]);
  expect(nav.status).toBe("connected");
  expect(drops).not.toHaveBeenCalled();
});

test("closeWhenSilent gives up a silent socket and an attempt that hangs, and keeps the seat", async () => {
  const { relay, nav, drops, becomes, unit } = await joinThroughRelay({ closeWhenSilent: true });
  const holding = nav.hold([unit]);
  await new Promise((resolve) => nav.on("started", resolve));
  relay.silence();
  await vi.waitFor(() => expect(drops).toHaveBeenCalledTimes(2), { timeout: 20_000 });
  relay.cut();
  await becomes("connected");
  await nav.stop([unit]);
  expect(await holding).toMatchObject([{ outcome: "cancelled" }]);
});

test("an order keeps its real outcome when the client drops twice in a row", async () => {
  const { relay, room, nav, drops, becomes, unit } = await joinThroughRelay();
  // Without pongs the server never learns that its answers arrived, as when the second drop comes at once.
  const pong = vi.spyOn(WebSocket.prototype, "pong").mockImplementation(() => {});
  onTestFinished(() => pong.mockRestore());
  relay.cut();
  await new Promise((resolve) => room.onMessage("nav:orders", resolve));
  const pending = nav.hold([unit]);
  await new Promise((resolve) => nav.on("started", resolve));
  relay.cut();
  await vi.waitFor(() => expect(drops).toHaveBeenCalledTimes(2), { timeout: 20_000 });
  await becomes("connected");
  await nav.stop([unit]);
  expect(await pending).toMatchObject([{ outcome: "cancelled" }]);
});

test.each(["schema", "stream"])(
  "with the %s, a direction that is held across a reconnection goes on, and ends where the server has it",
  async (sync) => {
    const { relay, room, nav, becomes, unit: id } = await joinThroughRelay({}, { sync });
    const unit = nav.units.get(id);
    const frames = setInterval(() => nav.update(), 16);
    onTestFinished(() => clearInterval(frames));
    const receipts = [];
    room.onMessage("nav:steered", ([receipt]) => receipts.push(receipt));
    const until = (condition) => vi.waitUntil(condition, { timeout: 20_000 });
    relay.delay(100, 30);
    nav.steer(id, { x: unit.x < 20 ? 0.3 : -0.3, y: 0 });
    await until(() => receipts.length > 5);
    relay.cut();
    await becomes("reconnecting");
    const [{ x }] = receipts.splice(0).reverse();
    await until(() => Math.abs(receipts.at(-1)?.x - x) > 1);
    nav.steer(id, { x: 0, y: 0 });
    await until(() => unit.speed === 0 && Math.abs(unit.x - receipts.at(-1).x) < 0.001);
    expect(nav.units.get(id)).toBe(unit);
  },
);
