import { Client } from "colyseus.js";
import { onTestFinished, vi } from "vitest";
import { NavClient } from "../../client/index.js";
import { Grid } from "../../server/index.js";
import { hostRoom, join } from "../room/harness.js";
import { draw } from "../support/draw.js";
import { localPool } from "../support/local-pool.js";
import { startRelay } from "../support/relay.js";

export const FRAME_MS = 10;
export const SLOW_LINK = { delayMs: 100, jitterMs: 30 };
export const ROOMS = `
  ......#.......
  ..#...#...##..
  ..........##..
  ......#.......
  ##.####.......
  ......#..###..
  ...#.....#....
  ......#..#..#.
  ......#.......`;

const realTimeout = setTimeout;

/** Bytes cross a loopback socket in one turn of the event loop, and the relay makes that two. */
async function letBytesArrive() {
  for (let turn = 0; turn < 3; turn++) await new Promise(setImmediate);
}

/**
 * A real room and a `NavClient`, joined over real sockets through the relay, on a clock that the test drives.
 * So a busy machine changes nothing, and a second of play takes a few milliseconds. Call `useServer()` first.
 */
export async function drivenGame(options = {}, { link = {}, client = {}, serverTickMs = 50 } = {}) {
  const room = await hostRoom({ pool: localPool, ...options });
  const onlooker = await join(room);
  const relay = await startRelay(onlooker.room.connection.url);
  const joined = await new Client(relay.url).joinById(room.roomId);
  joined.reconnection.enabled = false;
  const nowMs = performance.now();
  vi.useFakeTimers({ toFake: ["performance", "setTimeout", "clearTimeout", "setInterval", "clearInterval"] });
  // The driven clock starts at 0, and the room has already read the real one.
  vi.advanceTimersByTime(Math.ceil(nowMs));
  const nav = new NavClient(joined, client);
  const loop = setInterval(() => room.tick(), serverTickMs);
  onTestFinished(() => {
    clearInterval(loop);
    nav.dispose();
    relay.close();
    vi.useRealTimers();
  });

  const onFrame = [];
  /** Plays for this long. */
  async function play(ms) {
    for (let played = 0; played < ms; played += FRAME_MS) {
      vi.advanceTimersByTime(FRAME_MS);
      await letBytesArrive();
      nav.update();
      for (const listener of onFrame) listener();
    }
  }
  /** The limit is in real time, as the grid is packed and unpacked on other threads. */
  async function playUntil(condition, realMsPerFrame = 0) {
    for (const deadline = Date.now() + 20_000; !condition(); await play(FRAME_MS)) {
      if (Date.now() > deadline) throw new Error(`still false: ${condition}`);
      if (realMsPerFrame) await new Promise((resolve) => realTimeout(resolve, realMsPerFrame));
    }
  }
  /** Spawns a unit, by default the client's, and gives it as the client has it, with its place in each frame. */
  async function spawn(fields) {
    const id = room.world.spawn({ owner: nav.owner, ...fields });
    await playUntil(() => nav.units.has(id));
    await play(200);
    const unit = nav.units.get(id);
    const frames = [{ x: unit.x, y: unit.y }];
    onFrame.push(() => frames.push({ x: unit.x, y: unit.y }));
    return { id, unit, frames };
  }

  await playUntil(() => nav.status === "connected");
  relay.delay(link.delayMs ?? 0, link.jitterMs);
  await play(500);
  return { room, world: room.world, nav, joined, onlooker, relay, play, playUntil, spawn, onFrame };
}

export const slowGame = (options = {}, more = {}) => drivenGame(options, { link: SLOW_LINK, ...more });

export const roomsWith = (directions) => {
  const { blocked, width, height } = draw(ROOMS).grid;
  return Grid.from(width, height, (x, y) => blocked[y * width + x] === 1, { directions });
};

export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export function longestStep(frames) {
  if (frames.length < 2) throw new Error("no step was drawn");
  return Math.max(...frames.slice(1).map((frame, index) => distance(frame, frames[index])));
}
