// A server of many small rooms, in a process of its own, so that all of its CPU time and memory is theirs.
// Its arguments are a build's folder and a `RoomLoad`.
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { definePlugins, matchMaker, Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { collectGarbage } from "../../server/cli/collect-garbage.js";
import { seededRandom } from "../../shared/random.js";
import { busyMs } from "./sync-kit.js";

export interface RoomLoad {
  rooms: number;
  isIdle: boolean;
  /** In each room. Without any, the game itself gives the orders. */
  clients: number;
  sync: "schema" | "stream";
  seconds: number;
}

const SIDE = 256;
const SQUADS = 5;
const SQUAD = 20;
const ORDERS_PER_SECOND = 3;
/** Past this many, each new building replaces the oldest. */
const BUILDINGS = 30;

const load: RoomLoad = JSON.parse(process.argv[3]);
const built = (path: string) => import(pathToFileURL(join(process.argv[2], "dist/server", path)).href);
const { PathPool, Pathfinder } = await built("index.js");
const { NavigationPlugin, NavState } = await built("room/index.js");
const { grid, spawns } = (await built("maps/generate.js")).generateMap({
  width: SIDE,
  height: SIDE,
  seed: 28,
});
const field = new Pathfinder(grid.clone()).distanceField(spawns[0]);
const pool = new PathPool({ workers: 1 });
await pool.prepare(grid);

const random = seededRandom(1);
function anywhere() {
  for (;;) {
    const [x, y] = [Math.floor(random() * SIDE), Math.floor(random() * SIDE)];
    if (field.costAt(x, y) < Infinity) return { x: x + 0.5, y: y + 0.5 };
  }
}

const counts = { ticks: 0, started: 0, rejected: 0 };
const State = schema({ nav: t.ref(NavState) });

class Skirmish extends Room {
  autoDispose = false;
  state = new State();
  plugins = definePlugins({ nav: new NavigationPlugin({ map: grid, pool, sync: load.sync }) });

  onCreate() {
    const { nav } = this.plugins;
    const { world } = nav;
    this.state.nav = nav.state;
    const squads = Array.from({ length: SQUADS }, anywhere).map((camp, index) =>
      Array.from({ length: SQUAD }, () => world.spawn({ ...camp, owner: `player ${index % 2}` })),
    );
    const buildings: number[] = [];
    this.setSimulationInterval(() => {
      if (!load.isIdle && random() < ORDERS_PER_SECOND / 20)
        world.move(squads[Math.floor(random() * SQUADS)], anywhere());
      if (!load.isIdle && world.tick % 20 === 0) {
        const { id } = world.place({ ...anywhere(), width: 2, height: 2 });
        if (id && buildings.push(id) > BUILDINGS) world.demolish(buildings.shift());
      }
      const before = world.tick;
      for (const { outcome } of nav.step()) if (outcome === "rejected") counts.rejected++;
      counts.ticks += world.tick - before;
      counts.started += world.started.length;
    }, 50);
  }
}

function sample() {
  const { user, system } = process.cpuUsage();
  return { ...counts, at: performance.now(), cpuMs: (user + system) / 1000, mainMs: busyMs() };
}

function megabytes() {
  collectGarbage();
  return process.memoryUsage.rss() / 1e6;
}

const transport = new WebSocketTransport({ pingInterval: 0 });
await new Server({ transport, greet: false, gracefullyShutdown: false }).listen(0, "127.0.0.1");
const { port } = transport.server!.address() as AddressInfo;
matchMaker.defineRoomType("skirmish", Skirmish);
const empty = megabytes();
const urls: string[] = [];
for (let room = 0; room < load.rooms; room++) {
  const { roomId } = await matchMaker.createRoom("skirmish", {});
  for (let seat = 0; seat < load.clients; seat++) {
    const { processId, sessionId } = await matchMaker.joinById(roomId, { sync: load.sync });
    urls.push(`ws://127.0.0.1:${port}/${processId}/${roomId}?sessionId=${sessionId}`);
  }
}
process.on("disconnect", () => process.exit());
process.on("message", (wanted) => {
  if (wanted === "exit") process.exit();
  process.send({ reply: wanted === "memory" ? (megabytes() - empty) / load.rooms : sample() });
});
process.send({ reply: urls });
