// What each public call costs at a usual size and at ten times it, beside the release. A call that is much dearer in the
// larger world, though its answer is no larger, has work to lose. CALLS=text plays only the calls whose names match.

import { Grid } from "../../dist/server/index.js";
import { block } from "../simulation/scenes.js";
import { countingPool, inEachBuild, type Library, pointsOn, publicOr, type World } from "./builds.js";
import { cpuMicros, EARLIER, figure, rollingTerrain, section, times } from "./search-kit.js";
import { median } from "./sync-kit.js";

export const SIZES = [1000, 10_000];
export const SQUAD = 20;
const ROUNDS = 7;

export const isWanted = (name: string) => new RegExp(process.env.CALLS ?? "").test(name);
export const terrainMap = async () => rollingTerrain((await publicOr("BigGameHunters", 512)).grid);

/** Squads of two teams on the march. The first is all that one player owns. */
export function populate(
  world: World,
  size: number,
  anywhere: () => { x: number; y: number },
  player = "player",
) {
  return Array.from({ length: size / SQUAD }, (_, index) => {
    const camp = { ...anywhere(), team: `team ${index % 2}`, owner: index === 0 ? player : "others" };
    const squad = Array.from({ length: SQUAD }, () => world.spawn(camp));
    world.patrol(squad, [anywhere(), anywhere()]);
    return squad;
  });
}

function stage(library: Library, grid: Grid, map: Grid, size: number) {
  const world = new library.World(grid, { historyMs: 200 });
  const anywhere = pointsOn(map);
  const squads = populate(world, size, anywhere);
  for (let tick = 0; tick < 40; tick++) world.step();
  let turn = 0;
  /** Another squad each time, and somewhere for it to go. */
  const next = () => {
    const ids = squads[++turn % squads.length];
    const { x, y } = world.unit(ids[0]);
    const goal = anywhere();
    return {
      ids,
      id: ids[0],
      other: squads[(turn + 1) % squads.length][0],
      here: { x, y },
      goal,
      near: { x: x + 7, y: y + 7 },
      site: { ...goal, width: 2, height: 2 },
    };
  };
  return { library, world, next };
}

type Stage = ReturnType<typeof stage>;
type Given = ReturnType<Stage["next"]>;
type Call = (world: World, given: Given, library: Library) => unknown;

/** Each is timed over so many calls in a row. */
const CALLS: [count: number, Record<string, Call>][] = [
  [5, { step: (world) => world.step() }],
  [
    500,
    {
      unit: (world, { id }) => world.unit(id),
      plan: (world, { id }) => world.plan(id),
      route: (world, { id }) => world.route(id),
      "unitIds(owner)": (world) => world.unitIds("player"),
      "unitIds()": (world) => world.unitIds(),
      unitsWithin: (world, { here }) => world.unitsWithin(here, 8),
      "unitsWithin, enemies": (world, { here, id }) => world.unitsWithin(here, 8, { enemiesOf: id }),
      overlap: (world, { here }) => world.overlap({ ...here, radius: 8, heading: 1, arc: 1 }),
      cast: (world, { here, near, ids }) => world.cast(here, near, { except: ids }),
      sightClear: (world, { here, near }) => world.sightClear(here, near),
      setUnit: (world, { id, goal }) => world.setUnit(id, { data: goal }),
      setGait: (world, { id }) => world.setGait(id, { speed: 4 }),
      face: (world, { id }) => world.face(id, null),
      "pause, resume": (world, { ids }) => [world.pause(ids), world.resume(ids)],
      "spawn, despawn": (world, { goal }) => world.despawn(world.spawn(goal)),
      teleport: (world, { id, here }) => world.teleport(id, here),
      push: (world, { id }) => world.push(id, { x: 0.1, y: 0 }),
      steer: (world, { id }) => world.steer(id, { x: 1, y: 0 }),
    },
  ],
  [
    20,
    {
      stop: (world, { ids }) => world.stop(ids),
      hold: (world, { ids }) => world.hold(ids),
      follow: (world, { ids, other }) => world.follow(ids, other),
      approach: (world, { ids, site }) => world.approach(ids, site),
      "move in formation": (world, { ids, goal }) => world.move(ids, goal, { formation: "box" }),
      move: (world, { ids, goal }) => world.move(ids, goal),
      patrol: (world, { ids, goal, here }) => world.patrol(ids, [goal, here]),
      preview: (world, { id, goal }) => world.preview(id, goal),
      reachable: (world, { id }) => world.reachable(id, 20),
      "grid.edit": (world, { site }) => world.grid.edit({ ...site, penalty: 30 }),
      "place, demolish": (world, { site }) => world.demolish(world.place(site).id ?? 0),
      "place, keepConnected": (world, { site, here, near }) =>
        world.place(site, { keepConnected: [here, near] }),
      tryPlace: (world, { site }) => world.tryPlace(site),
      structures: (world) => world.structures(),
      ally: (world) => [world.ally("team 0", "team 1"), world.ally("team 0", "team 1", false)],
    },
  ],
  [
    1,
    {
      hash: (world) => world.hash(),
      save: (world) => world.save(),
      "save, restore": (world, _, { World }) => World.restore(world.save()),
      "record, replay": (world, _, { World }) => World.replay(world.record().stop()),
    },
  ],
];

/** The calls that the release lacks. */
const NEW = /^(plan|overlap|cast|sightClear|face|ally)$/;

function timeCall({ library, world, next }: Stage, call: Call, count: number) {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const all = Array.from({ length: count }, next);
    const micros = cpuMicros(() => {
      for (const given of all) call(world, given, library);
    });
    world.step();
    return micros / count;
  });
  return median(rounds);
}

/** The dearest step after a wall is built on an army in ranks, in the steps before it. */
function wallOnArmy(library: Library, grid: Grid) {
  const pool = countingPool(library, grid);
  const world = new library.World(grid, { pool });
  const ids = block(50, 150, 100, 100, 1.1).map((start) => world.spawn(start));
  world.move(ids, { x: 480, y: 205 });
  const steps = (count: number) =>
    Array.from({ length: count }, () => {
      pool.answerAll();
      return cpuMicros(() => world.step()) / 1000;
    });
  steps(40);
  const ordinary = median(steps(20));
  const { x, y } = world.unit(ids[5050]);
  grid.edit({ x: x - 35, y: y - 35, width: 70, height: 70, blocked: true });
  return { ordinary, longest: Math.max(...steps(20)) };
}

function wallRows() {
  const rounds = Array.from({ length: 5 }, () => inEachBuild(new Grid(512, 410), wallOnArmy));
  return rounds[0].map((_, build) => {
    const [ordinary, longest] = ["ordinary", "longest"].map((key) =>
      median(rounds.map((round) => round[build][key])),
    );
    return [build ? EARLIER.name : "this", ordinary, longest, times(longest / ordinary)];
  });
}

export async function run() {
  const map = await terrainMap();
  const stages = SIZES.map((size) => inEachBuild(map, (library, grid) => stage(library, grid, map, size)));
  // An untimed pass gets the code compiled.
  const rehearsal = inEachBuild(map, (library, grid) => stage(library, grid, map, SIZES[0]));
  const rows = CALLS.flatMap(([count, calls]) =>
    Object.entries(calls)
      .filter(([name]) => isWanted(name))
      .map(([name, call]) => {
        const [, [usual], [large, before]] = [rehearsal, ...stages].map((builds) =>
          builds.slice(0, NEW.test(name) ? 1 : 2).map((build) => timeCall(build, call, count)),
        );
        return [name, usual, large, times(large / usual), before ? times(large / before) : ""];
      }),
  );
  return [
    section(
      "Calls of a world",
      `Median µs of CPU among squads of ${SQUAD} that patrol a 512² map with terrain. An order is for one squad, without its search.`,
      ["Call", ...SIZES.map((size) => `${figure(size)} units`), "Growth", `To the ${EARLIER.name}`],
      rows,
    ),
    isWanted("wall") &&
      section(
        "A 70² wall on 10,000 marching units",
        "CPU ms of a world's bare steps, without their searches or a room. Target: 5×.",
        ["Build", "Ordinary step", "Longest after", "Ratio"],
        wallRows(),
      ),
  ]
    .filter(Boolean)
    .join("\n");
}
