// What each message of a `NavClient`, and each call of the plugin, costs at a usual size and at ten times it. The
// client shares the server's thread, so a figure covers both ends. CALLS=text plays only those whose names match.
import { setImmediate } from "node:timers/promises";
import { definePlugins, Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { Client } from "colyseus.js";
import { pointsOn } from "./builds.js";
import { isWanted, populate, SIZES, SQUAD, terrainMap } from "./calls.js";
import { cpuMicros, figure, section, times } from "./search-kit.js";
import { built, median, openServer } from "./sync-kit.js";

const { PathPool } = await built("server/index.js");
const { NavigationPlugin, NavState } = await built("server/room/index.js");
const { NavClient } = await built("client/index.js");

const ROUNDS = 9;
const BURST = 50;

/** Each is sent `BURST` times in a row. */
const MESSAGES = {
  stop: (client, { ids }) => client.stop(ids),
  hold: (client, { ids }) => client.hold(ids),
  follow: (client, { ids }) => client.follow(ids.slice(1), ids[0]),
  approach: (client, { ids, site }) => client.approach(ids, site),
  patrol: (client, { ids, goal }) => client.patrol(ids, [goal]),
  move: (client, { ids, goal }) => client.move(ids, goal),
  "move, predicted": (client, { ids, goal }) => client.move([ids[0]], goal, { predict: true }),
  face: (client, { ids }) => client.face(ids[0], null),
  preview: (client, { ids, goal }) => client.preview(ids[0], goal),
  reachable: (client, { ids }) => client.reachable(ids[0], 20),
  edit: (client, { site }) => client.edit({ ...site, penalty: 30 }),
  watchRoutes: (client, { ids }) => client.watchRoutes(ids),
  watchPlans: (client, { ids }) => client.watchPlans(ids),
  setViewport: (client, { goal }) => client.setViewport({ ...goal, width: 60, height: 40 }),
};

async function openRoom(server, map, pool, size: number) {
  const State = schema({ nav: t.ref(NavState) });
  const limits = { ordersPerSecond: 1e6, editsPerSecond: 1e6 };
  const options = {
    map,
    pool,
    limits,
    sync: "stream",
    fog: true,
    filterByViewport: true,
    canEdit: () => true,
  };
  const room = await server.create(
    class extends Room {
      state = new State();
      patchRate = null;
      plugins = definePlugins({ nav: new NavigationPlugin({ ...options, teamOf: () => "team 0" }) });
      onCreate() {
        this.state.nav = this.plugins.nav.state;
      }
    },
  );
  const { nav } = room.plugins;
  const joined = await new Client(server.url).joinById(room.roomId);
  const client = new NavClient(joined);
  const anywhere = pointsOn(map);
  const [ids, ...others] = populate(nav.world, size, anywhere, joined.sessionId);
  const settle = async () => {
    for (let turns = 0; turns < 20 || pool.stats.queueDepth > 0; turns++) await setImmediate();
  };
  const tick = async () => {
    await settle();
    const micros = {
      "nav.step": cpuMicros(() => nav.step()),
      "a patch": cpuMicros(() => room.broadcastPatch()),
    };
    const began = performance.now();
    for (let turns = 0; turns < 20; turns++) await setImmediate();
    return {
      ...micros,
      "a patch, received": 1000 * (performance.now() - began),
      "NavClient.update": cpuMicros(() => client.update()),
    };
  };
  // The client gets ready only while the room ticks, and 60 quick ticks may be over before that.
  let isWaiting = true;
  const ready = client.ready.finally(() => {
    isWaiting = false;
  });
  for (let count = 0; count < 60 || isWaiting; count++) await tick();
  await ready;
  const given = () => {
    const goal = anywhere();
    return { ids, goal, site: { x: goal.x | 0, y: goal.y | 0, width: 2, height: 2 } };
  };
  const calls = {
    "nav.sees": ({ goal }) => nav.sees(room.clients[0], others[(goal.x | 0) % others.length][0]),
    "nav.place": ({ site }) => nav.place(room.clients[0], site),
  };
  return { room, client, tick, given, calls };
}

/** Median µs of each thing that can be timed, by name. */
async function timeAll({ room, client, tick, given, calls }: Awaited<ReturnType<typeof openRoom>>) {
  const samples = new Map<string, number[]>();
  const note = (name: string, micros: number) => samples.set(name, [...(samples.get(name) ?? []), micros]);
  for (let round = 0; round < 5 * ROUNDS; round++)
    for (const [name, micros] of Object.entries(await tick())) note(name, micros);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, call] of Object.entries(calls)) {
      const all = Array.from({ length: BURST }, given);
      note(name, cpuMicros(() => all.forEach(call)) / BURST);
    }
    for (const [name, send] of Object.entries(MESSAGES).filter(([name]) => isWanted(name))) {
      const all = Array.from({ length: BURST }, given);
      const began = performance.now();
      for (const each of all) send(client, each);
      for (let turns = 0; turns < 20; turns++) await setImmediate();
      note(name, (1000 * (performance.now() - began)) / BURST);
      await tick();
    }
  }
  client.dispose();
  await room.disconnect();
  return new Map([...samples].map(([name, micros]) => [name, median(micros)]));
}

export async function run() {
  const [server, map, pool] = [await openServer(), await terrainMap(), new PathPool({ workers: 1 })];
  await pool.prepare(map);
  const results = [];
  // The first round only gets the code compiled.
  for (const size of [SIZES[0], ...SIZES])
    results.push(await timeAll(await openRoom(server, map, pool, size)));
  await Promise.all([server.close(), pool.close()]);
  const [, usual, large] = results;
  return section(
    "Messages, and calls of the plugin",
    `Median µs in a streamed room with fog, in the world of the \`calls\` benchmark. Calls are in CPU time, and messages in elapsed time. A message is for one squad of ${SQUAD}, and is timed from the \`NavClient\`'s call until the room has taken it.`,
    ["Message or call", ...SIZES.map((size) => `${figure(size)} units`), "Growth"],
    [...usual].map(([name, micros]) => [name, micros, large.get(name), times(large.get(name) / micros)]),
  );
}
