import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { NavClient } from "../../client/index.js";
import { ScriptedRoom, scriptedClient } from "./scripted-room.js";

const GOAL = { x: 3, y: 4 };

beforeEach(() => vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] }));
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

async function watchedClient(options = {}) {
  const { room, nav } = await scriptedClient({}, options);
  const statuses = [];
  nav.on("status", (status) => statuses.push(status));
  return { room, nav, statuses, close: vi.spyOn(room.connection, "close") };
}

function pass(seconds, eachSecond = () => {}) {
  for (let second = 0; second < seconds; second++) {
    vi.advanceTimersByTime(1000);
    eachSecond();
  }
}

test("an order outlives two drops in a row, though the first one's list of orders comes late", async () => {
  const { room, nav } = await scriptedClient();
  room.drop();
  await room.reconnect();
  const staleList = room.lastSent("nav:list-orders");
  const pending = nav.move([1], GOAL);
  room.drop();
  await room.reconnect();
  room.receive("nav:orders", { order: staleList.order, open: [] });
  room.receive("nav:orders", { order: room.lastSent("nav:list-orders").order, open: [pending.order] });
  await new Promise(setImmediate);
  room.receive("nav:outcomes", [{ unit: 1, order: pending.order, outcome: "arrived" }]);
  expect(await pending).toMatchObject([{ outcome: "arrived" }]);
});

test("a list of routes that was refused is reported, and not sent again after a reconnection", async () => {
  const { room, nav } = await scriptedClient();
  const warned = vi.spyOn(console, "warn").mockImplementation(() => {});
  nav.setViewport({ x: 0, y: 0, width: 4, height: 4 });
  nav.watchRoutes([1, 2]);
  room.receive("nav:error", { order: room.lastSent("nav:watch-routes").order, reason: "Too many" });
  expect(warned).toHaveBeenCalledExactlyOnceWith("gridmarch: Too many");
  room.drop();
  room.sent = [];
  await room.reconnect();
  expect(room.sent.map(({ type }) => type)).toEqual(["nav:viewport", "nav:list-orders"]);
});

test("the refusal of an earlier list does not cost the present one", async () => {
  const { room, nav } = await scriptedClient();
  nav.watchRoutes([1, 2]);
  const { order } = room.lastSent("nav:watch-routes");
  nav.watchRoutes([1]);
  room.receive("nav:error", { order, reason: "Too many" });
  room.drop();
  room.sent = [];
  await room.reconnect();
  expect(room.lastSent("nav:watch-routes").units).toEqual([1]);
});

test("an option that is null counts as left out", async () => {
  const { room, nav } = await scriptedClient({}, { delayMs: null, closeWhenSilent: null });
  const { order } = nav.move([1], GOAL, { range: null, queue: null, partial: false });
  expect(room.sent.at(-1)).toStrictEqual({ type: "nav:move", units: [1], ...GOAL, partial: false, order });
  nav.hold([1], null);
  expect(room.sent.at(-1)).toStrictEqual({ type: "nav:hold", units: [1], order: order + 1 });
});

test.each([
  ["answers pings", "nav:pong"],
  ["refuses them, as it does past too many open requests", "nav:error"],
])("a room that sends no patches is not silent if it %s", async (_, answer) => {
  const { room, statuses } = await watchedClient();
  vi.spyOn(console, "warn").mockImplementation(() => {});
  pass(60, () => room.receive(answer, { reason: "too many open requests" }));
  expect(room.sent.filter(({ type }) => type === "nav:ping")).toHaveLength(60);
  expect(statuses).toEqual([]);
});

test("unanswered pings change the status within 5 s though patches flow, and nothing else", async () => {
  const { room, nav, statuses, close } = await watchedClient({ closeWhenSilent: false });
  const patch = () => room.patch(room.state.nav.tick + 20);
  pass(3, patch);
  expect(statuses).toEqual([]);
  pass(1, patch);
  expect(statuses).toEqual(["reconnecting"]);

  const pending = nav.move([1], GOAL);
  pass(60);
  room.receive("nav:pong", {});
  room.receive("nav:outcomes", [{ unit: 1, order: pending.order, outcome: "arrived" }]);
  expect(await pending).toMatchObject([{ outcome: "arrived" }]);
  expect(statuses).toEqual(["reconnecting", "connected"]);
  expect(close).not.toHaveBeenCalled();
});

test("closeWhenSilent closes a silent socket, and an attempt that hangs, but not one that is yet to start", async () => {
  const { room, statuses, close } = await watchedClient({ closeWhenSilent: true });
  pass(4);
  expect(close.mock.calls).toEqual([[4010]]);
  pass(8);
  expect(close).toHaveBeenCalledTimes(1);
  pass(1);
  expect(close).toHaveBeenCalledTimes(2);
  await room.reconnect();
  expect(statuses).toEqual(["reconnecting", "connected"]);
});

test("a first state that takes long is not taken for silence", () => {
  const room = new ScriptedRoom();
  const nav = new NavClient(room, { closeWhenSilent: true });
  pass(20);
  expect([nav.status, room.connection.isOpen]).toEqual(["connecting", true]);
  nav.dispose();
});

test("a client whose grid is unpacked just after a drop does not claim to be connected", async () => {
  const room = new ScriptedRoom();
  const nav = new NavClient(room);
  room.receiveGrid();
  room.drop();
  await nav.ready;
  expect(nav.status).toBe("reconnecting");
  await room.reconnect();
  expect(nav.status).toBe("connected");
});

test("a client that has ended leaves no timer running", async () => {
  const { room } = await scriptedClient();
  expect(vi.getTimerCount()).toBe(1);
  room.onLeave.fire();
  expect(vi.getTimerCount()).toBe(0);
});

test.each([
  [5000, 0],
  [2000, 2000],
])("a minUptime of %i, where 5000 is the SDK's own, becomes %i", (given, expected) => {
  const room = new ScriptedRoom();
  room.reconnection.minUptime = given;
  new NavClient(room).dispose();
  expect(room.reconnection.minUptime).toBe(expected);
});

test("a socket that is given up delivers nothing more", async () => {
  const { room } = await watchedClient({ closeWhenSilent: true });
  room.connection.transport = { ws: { onmessage() {} } };
  pass(4);
  expect(room.connection.transport.ws.onmessage).toBeNull();
});

test("by default a socket is closed only when Colyseus's own pings would have ended it", async () => {
  const { statuses, close } = await watchedClient();
  pass(11);
  expect([statuses, close.mock.calls]).toEqual([["reconnecting"], []]);
  pass(1);
  expect(close.mock.calls).toEqual([[4010]]);
});

test("what the server repeats after a reconnection is reported once", async () => {
  const { room, nav } = await scriptedClient();
  const heard = [];
  nav.on("outcomes", (outcomes) => heard.push(outcomes.map(({ unit }) => unit)));
  const { order } = nav.move([1, 2], GOAL);
  const arrive = (...units) =>
    room.receive(
      "nav:outcomes",
      units.map((unit) => ({ unit, order, outcome: "arrived" })),
    );
  arrive(1);
  room.drop();
  await room.reconnect();
  arrive(1, 2);
  arrive(2);
  room.receive("nav:outcomes", [{ unit: 3, order: -7, outcome: "arrived" }]);
  expect(heard).toEqual([[1], [2], [3]]);
});
