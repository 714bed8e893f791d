// Chasers that are ordered one by one, and spawns into a crowd, beside the release. HORDES=chase or spawn plays one.

import { Grid } from "../../dist/server/index.js";
import { block } from "../simulation/scenes.js";
import { apart } from "../support/watched-world.js";
import { countingPool, inEachBuild, type Library, meanTicks, pointsOn, publicOr } from "./builds.js";
import { EARLIER, figure, rollingTerrain, section, times } from "./search-kit.js";

const RUNNERS = 4;
const SPAWNING_TICKS = 200;
const CHASING_TICKS = 600;

/** Runners go from one far point to the next. Chasers spawn all over the map, at once or over ten seconds. */
function chase(library: Library, grid: Grid, map: Grid, count: number, isGroup: boolean) {
  const [anywhere, nextGoal] = [pointsOn(map, 1), pointsOn(map, 2)];
  const pool = countingPool(library, grid);
  const world = new library.World(grid, { pool });
  const runners = Array.from({ length: RUNNERS }, () =>
    world.spawn({ ...anywhere(), speed: 5, team: "heroes" }),
  );
  const goals = runners.map(() => Array.from({ length: 100 }, nextGoal));
  const packs = runners.map((): number[] => []);
  let spawned = 0;
  const spawn = () => {
    const id = world.spawn({ ...anywhere(), speed: 4, team: "horde" });
    const runner = spawned++ % RUNNERS;
    packs[runner].push(id);
    if (!isGroup) world.follow([id], runners[runner]);
  };
  while (isGroup && spawned < count) spawn();
  if (isGroup) for (const [index, pack] of packs.entries()) world.follow(pack, runners[index]);
  const tick = () => () => {
    while (spawned < count * Math.min(1, (world.tick + 1) / SPAWNING_TICKS)) spawn();
    for (const [index, id] of runners.entries())
      if (world.unit(id).activity === "idle") world.move([id], goals[index][world.tick % 100]);
    pool.answerAll();
    world.step();
  };
  const meanGap = () =>
    packs.reduce(
      (sum, pack, index) =>
        pack.reduce((sum, id) => sum + apart(world.unit(id), world.unit(runners[index])), sum),
      0,
    ) / count;
  return { tick, pool, meanGap };
}

function chaseRow({ name, grid: map }: { name: string; grid: Grid }, count: number) {
  const scenes = [false, true].map((isGroup) =>
    inEachBuild(map, (library, grid) => chase(library, grid, map, count, isGroup)),
  );
  meanTicks(scenes[1], CHASING_TICKS, 0);
  const [ms, before] = meanTicks(scenes[0], 0, CHASING_TICKS);
  const both = (builds: (typeof scenes)[0], read: (scene: (typeof builds)[0]) => number) =>
    builds.map((scene) => figure(read(scene))).join("; ");
  return [
    `${figure(count)} on ${name}`,
    ms,
    times(ms / before),
    ...scenes.map((builds) => both(builds, ({ pool }) => pool.searches)),
    both(scenes[0], ({ meanGap }) => meanGap()),
  ];
}

/** The crowd stands as one that was spawned on a point does, or in ranks. */
function spawnRow(count: number, isInRanks: boolean, map: Grid) {
  const middle = { x: map.width / 2, y: map.height / 2 };
  const side = Math.round(Math.sqrt(count));
  const ranks = block(middle.x - side / 2, middle.y - side / 2, side, side, 1);
  const scenes = inEachBuild(map, ({ World }, grid) => {
    const world = new World(grid);
    for (const spot of ranks) world.spawn(isInRanks ? spot : middle);
    return {
      tick() {
        world.step();
        // Never quite the same point twice.
        return () => world.spawn({ x: middle.x + (world.tick % 7) / 3, y: middle.y + (world.tick % 11) / 5 });
      },
    };
  });
  const [ms, before] = meanTicks(scenes, 40, 100);
  return [`${figure(count)}, ${isInRanks ? "in ranks" : "packed"}`, ms, before, times(ms / before)];
}

export async function run() {
  const town = await publicOr("Berlin_0_256", 256);
  const hills = await publicOr("gardenofwar", 128);
  const maps = [town, { name: `${hills.name}, terrain`, grid: rollingTerrain(hills.grid) }];
  const wanted = (part: string) => new RegExp(process.env.HORDES ?? "").test(part);
  const open = new Grid(256, 256);
  return [
    wanted("chase") &&
      section(
        "Chasers, ordered one by one",
        `They spawn all over the map for 10 s, and each follows one of ${RUNNERS} runners. Mean CPU time of a tick over 30 s, searches included. A group is the same horde, spawned at once with an order for each runner. Each pair is this build's figure, then the ${EARLIER.name}'s. Targets: 0.5×, and no more searches than a group's.`,
        ["Chasers", "ms a tick", "Ratio", "Searches", "As a group", "Mean gap at the end"],
        maps.flatMap((map) => [300, 2000].map((count) => chaseRow(map, count))),
      ),
    wanted("spawn") &&
      section(
        "A spawn inside a standing crowd",
        "One in each tick, near its middle. Target: 0.05×.",
        ["Crowd", "ms", EARLIER.name, "Ratio"],
        [10_000, 1000].flatMap((count) => [false, true].map((isInRanks) => spawnRow(count, isInRanks, open))),
      ),
  ]
    .filter(Boolean)
    .join("\n");
}
