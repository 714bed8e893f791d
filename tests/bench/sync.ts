// What each way of sending units costs the main thread and the wire. The rooms take their ticks in turn, on the same
// orders, so that a slow moment of the machine falls on all alike.
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { definePlugins, Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { seededRandom } from "../../shared/random.js";
import { dataPath, hasData } from "../support/data.js";
import { baseline } from "./release.js";
import { figure, section, times } from "./search-kit.js";
import { built, busyMs, openServer } from "./sync-kit.js";

const CLIENTS = 20;
const UNITS_EACH = 500;
const TEAMS = 4;
const ORDERS_PER_TICK = 100;
/** Long enough for every unit to have had an order. */
const WARM_UP_TICKS = 110;
const TICKS = 90;

export const present = { name: "present", load: built };
const TEAMS_ALONE = "Stream, teams";
const SETUPS = [
  { name: `Schema (${baseline().name})`, build: baseline(), options: {} },
  { name: "Schema", build: present, options: {} },
  { name: "Stream", build: present, options: { sync: "stream" } },
  { name: TEAMS_ALONE, build: present, options: { sync: "stream", fog: false } },
  { name: "Stream, teams, fog", build: present, options: { sync: "stream", fog: true } },
  {
    name: "Stream, teams, fog with walls",
    build: present,
    options: { sync: "stream", fog: { walls: true } },
  },
];

const server = await openServer();

interface Setup {
  name: string;
  build: { load(path: string): Promise<never> };
  options: object;
  /** Each order is then to follow an enemy in sight, if there is one. All set out from one camp. */
  chases?: boolean;
  unitsEach?: number;
  clients?: number;
  teams?: number;
  map?: string;
  /** Units stand all over the map, among those of other teams. */
  mingles?: boolean;
}

async function openRoom({
  name,
  build,
  options,
  chases,
  unitsEach = UNITS_EACH,
  clients = CLIENTS,
  teams = TEAMS,
  mingles,
  map = "Aftershock",
}: Setup) {
  const { PathPool, loadMap } = await build.load("server/index.js");
  const { generateMap } = await build.load("server/maps/generate.js");
  const { NavigationPlugin, NavState, FilteredNavState } = await build.load("server/room/index.js");
  const { grid } = hasData
    ? await loadMap(dataPath(`movingai/${map}.map`))
    : generateMap({ width: 512, height: 512 });
  const pool = new PathPool({ workers: 1 });
  await pool.prepare(grid);
  const State = schema({
    nav: t.ref("fog" in options && !("sync" in options) ? FilteredNavState : NavState),
  });
  let joined = 0;
  const teamOf = "fog" in options ? { teamOf: () => `team ${joined++ % teams}` } : {};
  const room = await server.create(
    class extends Room {
      state = new State();
      patchRate = null;
      plugins = definePlugins({ nav: new NavigationPlugin({ map: grid, pool, ...options, ...teamOf }) });
      onCreate() {
        this.state.nav = this.plugins.nav.state;
      }
    },
  );
  const { nav } = room.plugins;
  const random = seededRandom(1);
  const anywhere = () => {
    for (;;) {
      const place = {
        x: Math.floor(random() * grid.width) + 0.5,
        y: Math.floor(random() * grid.height) + 0.5,
      };
      if (!grid.isBlocked(place.x, place.y)) return place;
    }
  };
  const bots = [];
  while (bots.length < clients) bots.push(await server.join(room));
  if ("sync" in options) for (const bot of bots) bot.send("nav:watch-units", { version: 1 });
  // Each client's units set out from a camp, as in the load test, so they jostle at first and mix later.
  const camp = chases && anywhere();
  const armies = bots.map(({ id }, seat) => {
    const unit = {
      ...(camp || anywhere()),
      owner: id,
      team: "fog" in options ? `team ${seat % teams}` : undefined,
    };
    return Array.from({ length: unitsEach }, () =>
      nav.world.spawn(mingles ? { ...unit, ...anywhere() } : unit),
    );
  });
  const units = Array.from(
    { length: clients * unitsEach },
    (_, index) => armies[index % clients][Math.floor(index / clients)],
  );
  const cost = { stepMs: 0, patchMs: 0 };
  let next = 0;
  async function tick() {
    for (let order = 0; order < ORDERS_PER_TICK; order++, next = (next + 1) % units.length) {
      const unit = units[next];
      const target =
        chases &&
        next % 4 !== 0 &&
        nav.world.unitsWithin(nav.world.unit(unit), 8, { enemiesOf: unit }).at(-1);
      const body = { units: [unit], order: 2 ** 29 + next, ...(target ? { target } : anywhere()) };
      bots[next % clients].send(target ? "nav:follow" : "nav:move", body);
    }
    // Timers alone can follow each other without the sockets getting a turn.
    do await sleep(1).then(() => setImmediate());
    while (pool.stats.queueDepth > ORDERS_PER_TICK);
    const began = busyMs();
    nav.step();
    const stepped = busyMs();
    room.broadcastPatch();
    cost.stepMs += stepped - began;
    cost.patchMs += busyMs() - stepped;
  }
  const take = () => {
    const bytes = bots.reduce((sum, bot) => sum + bot.bytes, 0);
    return { ...cost, bytes: bytes / clients };
  };
  return { name, tick, take, close: () => room.disconnect().then(() => pool.close()) };
}

/** Each setup's mean cost of a tick, and bytes a second. */
export async function measure(setups: Setup[]) {
  const rooms = [];
  for (const setup of setups) rooms.push(await openRoom(setup));
  const play = async (ticks: number) => {
    for (let tick = 0; tick < ticks; tick++) for (const room of rooms) await room.tick();
    return rooms.map((room) => room.take());
  };
  const [before, after] = [await play(WARM_UP_TICKS), await play(TICKS)];
  const results = after.map(({ stepMs, patchMs, bytes }, index) => {
    const [step, patch] = [
      (stepMs - before[index].stepMs) / TICKS,
      (patchMs - before[index].patchMs) / TICKS,
    ];
    return {
      name: rooms[index].name,
      step,
      patch,
      tick: step + patch,
      kB: ((bytes - before[index].bytes) / TICKS / 1000) * 20,
    };
  });
  for (const room of rooms) await room.close();
  return results;
}

export const closeServer = () => server.close();

export async function run(): Promise<string> {
  const results = await measure(SETUPS.filter(({ name }) => new RegExp(process.env.SYNC ?? "").test(name)));
  await closeServer();
  const [first] = results;
  const teamsAlone = results.find(({ name }) => name === TEAMS_ALONE);
  return section(
    "Ways of sending units",
    `${figure(CLIENTS * UNITS_EACH)} units of ${CLIENTS} clients in ${TEAMS} teams on ${hasData ? "Aftershock" : "a generated 512² map"}, with \
${figure(20 * ORDERS_PER_TICK)} orders a second. Mean main-thread time. "Tick" and "Bytes" are ratios to the first row. Fog's target is at most 1.2× the tick with teams alone.`,
    ["Sync", "Step, ms", "Patch, ms", "Tick", "Tick, to teams alone", "kB/s a client", "Bytes"],
    results.map(({ name, step, patch, tick, kB }) => [
      name,
      step,
      patch,
      times(tick / first.tick),
      teamsAlone && name.startsWith(TEAMS_ALONE) ? times(tick / teamsAlone.tick) : "",
      kB,
      times(kB / first.kB),
    ]),
  );
}
