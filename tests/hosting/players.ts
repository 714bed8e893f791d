import { Client, type Room } from "colyseus.js";
import { expect, vi } from "vitest";

/** Polls until `check` stops throwing, with patience enough for a busy machine. */
export const eventually = <T>(check: () => T | Promise<T>) =>
  vi.waitFor(check, { timeout: 30_000, interval: 25 });

/** Joins with plain colyseus.js, and resolves once the player's units are in its state. */
export async function join(
  url: string,
  how: "joinOrCreate" | "create" | "joinById" = "joinOrCreate",
  name = "world",
  options: object = {},
) {
  const room: Room = await new Client(url)[how](name, options);
  room.reconnection.enabled = false;
  const outcomes: { unit: number; order: number; outcome: string; reason?: string }[] = [];
  const errors: { reason: string }[] = [];
  const messages = [];
  room.onMessage("*", (type, message) => {
    messages.push({ type, body: message });
    if (type === "nav:outcomes") outcomes.push(...message);
    if (type === "nav:error") errors.push(message);
  });
  room.send("nav:watch-grid", {});
  /** A seat that was taken back keeps its first owner. */
  const owner = () => messages.find(({ type }) => type === "nav:grid")?.body.owner;
  const closed = new Promise<number>((resolve) => room.onLeave(resolve));
  const units = () =>
    [...(room.state?.nav?.units ?? [])]
      .filter(([, unit]) => unit.owner === owner())
      .map(([id, { x, y }]) => ({ id: Number(id), x, y }));
  await eventually(() => expect(units()).not.toEqual([]));
  let lastOrder = 0;

  /** Walks a unit two cells, and checks that the state shows it there. */
  async function walk() {
    const [{ id, x, y }] = units();
    const order = ++lastOrder;
    const goal = { x: order % 2 ? x + 2 : x - 2, y };
    room.send("nav:move", { units: [id], ...goal, order });
    await eventually(() => expect(outcomes.map((each) => each.order)).toContain(order));
    expect(outcomes).toContainEqual({ unit: id, order, outcome: "arrived" });
    const [after] = units();
    expect(Math.hypot(after.x - goal.x, after.y - goal.y)).toBeLessThan(1);
  }
  return { room, messages, outcomes, errors, closed, units, walk };
}

export type Player = Awaited<ReturnType<typeof join>>;

let lastRequest = 1000;

/** Gives the reason if the request is refused. */
export async function request({ room, messages }: Player, type: string, body: object) {
  const order = ++lastRequest;
  room.send(type, { ...body, order });
  const answer = () => messages.find((message) => message.body.order === order);
  return (await vi.waitUntil(answer, { timeout: 30_000, interval: 10 })).body.reason;
}
