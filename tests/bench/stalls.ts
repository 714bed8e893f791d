// What the worst actions of one client cost the main thread, beside an ordinary tick of the same run.
// STALLS=text plays only the scenes and actions that it names, as in STALLS="maze,Follow".
import { seededRandom } from "../../shared/random.js";
import { figure, section, times } from "./search-kit.js";
import { ACTIONS, type Stage } from "./stalls-actions.js";
import { built, busyMs, median, openServer } from "./sync-kit.js";

const { Grid, PathPool } = await built("server/index.js");
const { defineWorldRoom } = await built("server/app/room/world-room.js");

const ARMY = 10_000;
const SQUAD = 100;
const MOST_SETTLING_TICKS = 40;

/** Corridors three cells wide, with one way between any two places. */
function maze(side: number) {
  const random = seededRandom(2);
  const rooms = side / 4;
  const grid = Grid.from(side, side, (x, y) => x % 4 === 3 || y % 4 === 3);
  const seen = new Set([0]);
  for (const path = [0]; path.length > 0; ) {
    const from = path.at(-1)!;
    const [x, y] = [from % rooms, Math.floor(from / rooms)];
    const ways = [
      x > 0 && from - 1,
      x < rooms - 1 && from + 1,
      y > 0 && from - rooms,
      y < rooms - 1 && from + rooms,
    ];
    const fresh = ways.filter((to) => to !== false && !seen.has(to)) as number[];
    const to = fresh[Math.floor(random() * fresh.length)];
    if (to === undefined) {
      path.pop();
      continue;
    }
    seen.add(to);
    path.push(to);
    const first = Math.min(from, to);
    const size = Math.abs(to - from) === 1 ? { width: 4, height: 3 } : { width: 3, height: 4 };
    grid.edit({ x: 4 * (first % rooms), y: 4 * Math.floor(first / rooms), ...size, blocked: false });
  }
  return grid.clone();
}

function boulders(side: number) {
  const random = seededRandom(3);
  const rocks = Array.from({ length: (side / 8) ** 2 }, () => random() < 0.15);
  return Grid.from(side, side, (x, y) => rocks[(y >> 3) * (side / 8) + (x >> 3)] && x % 8 < 6 && y % 8 < 6);
}

const SCENES = [
  { name: "open 512²", sync: "stream", makeGrid: () => new Grid(512, 512) },
  { name: "maze 512²", sync: "stream", makeGrid: () => maze(512) },
  { name: "rocks 2048²", sync: "stream", makeGrid: () => boulders(2048) },
  { name: "schema, open 512²", sync: "schema", makeGrid: () => new Grid(512, 512) },
];

function chosen<Item extends { name: string }>(items: Item[]) {
  const words = process.env.STALLS?.split(",") ?? [];
  const named = items.filter(({ name }) => words.some((word) => name.startsWith(word)));
  return named.length > 0 ? named : items;
}

const server = await openServer();

async function setStage({ sync, makeGrid }: (typeof SCENES)[number], size: number) {
  const grid = makeGrid();
  const pool = new PathPool({ workers: 1 });
  await pool.prepare(grid);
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
  const roomClass = defineWorldRoom({
    map: { grid, spawns: [anywhere()] },
    pool,
    filterByViewport: true,
    unitsPerPlayer: 1,
  });
  const room = await server.create(roomClass);
  const { world } = room.plugins.nav;

  // A tick's cost is all that the thread did since the last one ended.
  const costs: number[] = [];
  let lastBusyMs = busyMs();
  let onTick = () => {};
  const broadcastPatch = room.broadcastPatch.bind(room);
  room.broadcastPatch = () => {
    broadcastPatch();
    const now = busyMs();
    costs.push(now - lastBusyMs);
    lastBusyMs = now;
    onTick();
  };
  const ticks = async (count: number) => {
    for (let tick = 0; tick < count; tick++) await new Promise<void>((resolve) => (onTick = resolve));
  };
  const settle = async () => {
    await ticks(4);
    for (let tick = 0; tick < MOST_SETTLING_TICKS && pool.stats.queueDepth + world.started.length > 0; tick++)
      await ticks(1);
    await ticks(3);
  };

  const join = (options: object) => server.join(room, sync === "schema" ? {} : options);
  const bot = await join({ sync });
  bot.send("nav:watch-grid");
  bot.send("nav:watch-units", { version: 1 });
  const army = [];
  for (let squad = 0; squad < size / SQUAD; squad++) {
    const camp = anywhere();
    const members = Array.from({ length: SQUAD }, () => world.spawn({ ...camp, owner: bot.id }));
    world.patrol(members, [anywhere(), anywhere()]);
    army.push(...members);
  }
  await settle();
  await ticks(40);
  const beginTiming = async () => {
    await ticks(3);
    costs.length = 0;
  };
  const openRoom = async () => void (await server.create(roomClass)).disconnect();
  const stage: Stage = {
    bot,
    army,
    side: grid.width,
    world,
    beginTiming,
    anywhere,
    ticks,
    settle,
    join,
    openRoom,
  };
  return {
    stage,
    costs,
    ordinary: median(costs.slice(-20)),
    close: () => room.disconnect().then(() => pool.close()),
  };
}

/** For each action, the cost of every tick from its start until the room has settled. */
async function play(scene: (typeof SCENES)[number], size: number, actions: typeof ACTIONS) {
  const { stage, costs, ordinary, close } = await setStage(scene, size);
  const played = new Map<string, number[]>();
  for (const action of actions) {
    costs.length = 0;
    await action.play(stage);
    await stage.settle();
    played.set(action.name, [...costs]);
    console.error(`${scene.name}, ${size}: ${action.name}: ${costs.map(Math.round).join(" ")}`);
  }
  await close();
  return { ordinary, played };
}

export async function run(): Promise<string> {
  const [scenes, actions] = [chosen(SCENES), chosen(ACTIONS)];
  const runs = [];
  for (const scene of scenes) runs.push(await play(scene, ARMY, actions));
  const rows = actions.map(({ name }) => [
    name,
    ...runs.map(({ ordinary, played }) => times(Math.max(...played.get(name)) / ordinary)),
  ]);
  const tables = [
    section(
      "The longest tick of each action",
      "In ordinary ticks of 10,000 walking units. The target is at most 5×.",
      ["Action", ...scenes.map(({ name }) => name)],
      [["An ordinary tick, ms", ...runs.map(({ ordinary }) => figure(ordinary))], ...rows],
    ),
  ];
  if (!process.env.STALLS || process.env.STALLS.includes("tenfold"))
    tables.push(await tenfold(actions.filter(({ scales }) => scales)));
  await server.close();
  return tables.join("\n\n");
}

async function tenfold(actions: typeof ACTIONS) {
  const [small, large] = [await play(SCENES[0], ARMY / 10, actions), await play(SCENES[0], ARMY, actions)];
  const rows = actions.map(({ name }) => {
    // Over equally many ticks, since the larger army takes longer to settle and walks meanwhile.
    const [few, many] = [small, large].map(({ played }) => played.get(name)!);
    const total = (costs: number[], ordinary: number) =>
      costs.reduce((sum, cost) => sum + cost) + ordinary * (Math.max(few.length, many.length) - costs.length);
    const [smallMs, largeMs] = [total(few, small.ordinary), total(many, large.ordinary)];
    return [name, figure(smallMs), figure(largeMs), times(largeMs / smallMs)];
  });
  return section(
    "Ten times the units",
    "The main thread's work from the action until the room has settled, in ms. The target is at most 12×.",
    ["Action", "1,000 units", "10,000 units", "Ratio"],
    rows,
  );
}
