// How well crowds get past each other, in a room with one client on each kind of sync.
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { definePlugins, Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { gridOf, type Meeting, meet, meetings, shaken } from "../simulation/meetings.js";
import { baseline } from "./release.js";
import { figure, section, times } from "./search-kit.js";
import { built, openServer } from "./sync-kit.js";

const SEEDS = [1, 2, 3];
const earlier = baseline();
const server = await openServer();

async function playInRoom(load, meeting: Meeting, sync: "schema" | "stream") {
  const { Grid } = await load("server/index.js");
  const { LocalSession } = await load("server/world/routing/local-session.js");
  const { NavigationPlugin, NavState } = await load("server/room/index.js");
  const State = schema({ nav: t.ref(NavState) });
  const pool = { openSession: () => new LocalSession() };
  const room = await server.create(
    class extends Room {
      state = new State();
      patchRate = null;
      plugins = definePlugins({ nav: new NavigationPlugin({ map: gridOf(Grid, meeting), pool, sync }) });
      onCreate() {
        this.state.nav = this.plugins.nav.state;
      }
    },
  );
  const bot = await server.join(room);
  if (sync === "stream") bot.send("nav:watch-units", { version: 1 });
  await sleep(20);
  bot.bytes = 0;
  const run = meet(room.plugins.nav.world, meeting);
  let next = run.next();
  for (; !next.done; next = run.next()) {
    room.plugins.nav.step();
    room.broadcastPatch();
    await setImmediate();
  }
  await sleep(20);
  const { bytes } = bot;
  await room.disconnect();
  return { ...next.value, bytes };
}

const meanOf = (rows: Record<string, number>[]) =>
  Object.fromEntries(
    Object.keys(rows[0]).map((key) => [key, rows.reduce((sum, row) => sum + row[key], 0) / rows.length]),
  );

async function measure(load, meeting: Meeting) {
  const runs = [];
  for (const seed of SEEDS) {
    const { bytes, ...rest } = await playInRoom(load, shaken(meeting, seed), "schema");
    runs.push({
      ...rest,
      schema: bytes,
      stream: (await playInRoom(load, shaken(meeting, seed), "stream")).bytes,
    });
  }
  return meanOf(runs);
}

export async function run() {
  const rows = [];
  for (const meeting of meetings) {
    const [now, then] = [await measure(built, meeting), await measure(earlier.load, meeting)];
    if (now.unfinished > 0) throw new Error(`some never arrived: ${meeting.name}`);
    const ratios = ["trip", "wobble", "schema", "stream"].map((key) => [key, now[key] / then[key]]);
    rows.push({
      seconds: now.trip,
      ghosted: now.ghosted,
      before: then.ghosted,
      ...Object.fromEntries(ratios),
    });
  }
  await server.close();
  const names = [...meetings.map(({ name }) => name), "Mean"];
  return section(
    "Crowds that meet",
    `Radius 0.4 and speed 4, or radii of 0.25 to 0.9 where sizes are mixed. Each unit has an order of its own, and leaves once within 1 of its goal. It has ghosted if it ever came nearer to another than half of their joint radii. Wobble is the summed change of velocity, for each unit and second. Bytes are all that one client is sent. Means of ${SEEDS.length} runs with shaken starts; ratios are to the ${earlier.name}. Targets for each scene: a trip within 1.3×, and bytes within 1×.`,
    [
      "Scene",
      "Ghosted",
      `In the ${earlier.name}`,
      "Mean trip, s",
      "Trip",
      "Wobble",
      "Bytes, schema",
      "Bytes, stream",
    ],
    [...rows, meanOf(rows)].map(({ ghosted, before, seconds, trip, wobble, schema, stream }, index) => [
      names[index],
      `${(100 * ghosted).toFixed(1)}%`,
      `${figure(100 * before)}%`,
      seconds,
      ...[trip, wobble, schema, stream].map(times),
    ]),
  );
}
