import { type Grid, Pathfinder, type Point, World } from "../../dist/server/index.js";
import { apart, centre } from "../support/watched-world.js";
import { publicOr } from "./builds.js";
import { detourCrowd } from "./crowd-detour.js";
import { phaseSection, timePhases } from "./phases.js";
import {
  cpuMicros,
  EARLIER,
  earlier,
  earlierGrid,
  figure,
  largeCourse,
  randomTrips,
  section,
  times,
} from "./search-kit.js";
import { median } from "./sync-kit.js";

const RADIUS = 0.3;
const SPEED = 3.5;
const WARM_UP_TICKS = 60;
/** Runs take turns in rounds, so that a busy moment on the machine falls on all alike. */
const ROUNDS = 10;
const TICKS_PER_ROUND = 20;

interface Simulation {
  step(): unknown;
  positions(): Point[];
}

/** Random starts, each with a goal of its own at least a third of the map away. */
function farMarches(grid: Grid, count: number) {
  const trips = randomTrips(grid, 3 * count).filter(({ start, goal }) => apart(start, goal) > grid.width / 3);
  if (trips.length < count) throw new Error("the map has too few far goals");
  return trips.slice(0, count).map(({ start, goal }) => ({ start: centre(start), goal: centre(goal) }));
}

function marching(world: World, marches: { start: Point; goal?: Point }[]): Simulation {
  const ids = marches.map(({ start, goal }) => {
    const id = world.spawn({ ...start, radius: RADIUS, speed: SPEED });
    if (goal) world.move([id], goal);
    return id;
  });
  return { step: () => world.step(), positions: () => ids.map((id) => world.unit(id)) };
}

/** The same marches in this build and in the earlier one. */
const inBothBuilds = (grid: Grid, marches: { start: Point; goal?: Point }[]) =>
  [new World(grid), new earlier.World(earlierGrid(grid))].map((world) => marching(world as World, marches));

function advance(simulation: Simulation, ticks: number) {
  for (let tick = 0; tick < ticks; tick++) simulation.step();
}

/** For each simulation: its mean tick, and the share of its units that kept a quarter of their speed. */
function race(simulations: Simulation[]) {
  for (const simulation of simulations) advance(simulation, WARM_UP_TICKS);
  const starts = simulations.map((simulation) => simulation.positions());
  const micros = simulations.map(() => 0);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, simulation] of simulations.entries())
      micros[index] += cpuMicros(() => advance(simulation, TICKS_PER_ROUND));
  }
  const ticks = ROUNDS * TICKS_PER_ROUND;
  return simulations.map((simulation, index) => {
    const moved = simulation
      .positions()
      .filter((end, unit) => apart(end, starts[index][unit]) > (SPEED * ticks) / 20 / 4);
    return {
      ms: micros[index] / ticks / 1000,
      headway: `${figure((100 * moved.length) / starts[index].length)}%`,
    };
  });
}

function phasesOf(world: World, marches: { start: Point; goal: Point }[]) {
  const simulation = marching(world, marches);
  advance(simulation, WARM_UP_TICKS);
  const meanPhases = timePhases(world);
  advance(simulation, ROUNDS * TICKS_PER_ROUND);
  return meanPhases();
}

/** The order with the step that searches, finds spots and sets all off, against a distance field. */
function groupOrder(name: string, grid: Grid) {
  const world = new World(grid);
  const finder = new Pathfinder(grid);
  const samples = farMarches(grid, 41).map(({ start, goal }) => {
    for (const id of world.unitIds()) world.despawn(id);
    const ids = Array.from({ length: 1000 }, () => world.spawn(start));
    world.step();
    const order = cpuMicros(() => world.move(ids, goal) && world.step());
    const tick = cpuMicros(() => world.step());
    return { order: order - tick, flood: cpuMicros(() => finder.distanceField(goal)) };
  });
  const [order, flood] = [
    median(samples.map((sample) => sample.order)),
    median(samples.map((sample) => sample.flood)),
  ];
  return [name, order / 1000, flood / 1000, order / flood];
}

export async function run() {
  const [small, middle, large] = [
    await publicOr("den520d", 256),
    await publicOr("Aftershock", 512),
    await largeCourse(),
  ];
  const marches = farMarches(small.grid, 5000);
  const raceDetour = async () =>
    race([...inBothBuilds(small.grid, marches), await detourCrowd(small.grid, marches, RADIUS, SPEED)]);
  const [own, before, detour] = await raceDetour();
  // CPU time counts the compiler's threads, which a server that has run for a while no longer pays for.
  const [ownAgain, beforeAgain, detourAgain] = await raceDetour();
  const army = farMarches(large.grid, 50_000);
  const resting = army.map(({ start }) => ({ start }));
  const races = {
    [`5,000 on ${small.name}`]: [own, before],
    "The same again, compiled": [ownAgain, beforeAgain],
    [`10,000 on ${middle.name}`]: race(inBothBuilds(middle.grid, farMarches(middle.grid, 10_000))),
    [`5,000 on ${large.name}`]: race(inBothBuilds(large.grid, army.slice(0, 5000))),
    [`50,000 on ${large.name}`]: race(inBothBuilds(large.grid, army)),
    "50,000 at rest": race(inBothBuilds(large.grid, resting)),
  };
  return [
    section(
      "A tick of a crowd",
      `Radius ${RADIUS}, speed ${SPEED}, each unit with a far goal of its own. Mean CPU time over ${ROUNDS * TICKS_PER_ROUND} ticks, after ${WARM_UP_TICKS} untimed. A unit makes headway if it keeps a quarter of its speed. On ${small.name}, DetourCrowd with avoidance takes ${figure(detour.ms)} ms, ${times(detour.ms / own.ms)} ours, and ${detour.headway} make headway. Run again, it takes ${times(detourAgain.ms / ownAgain.ms)} ours. Targets: DetourCrowd takes 12× ours, and ours is no dearer than the ${EARLIER.name}.`,
      ["Units", "ms a tick", EARLIER.name, "Ratio", "Making headway"],
      Object.entries(races).map(([name, [now, then]]) => [
        name,
        now.ms,
        then.ms,
        times(now.ms / then.ms),
        name.endsWith("at rest") ? "" : now.headway,
      ]),
    ),
    phaseSection("A crowd's tick, by phase", {
      [`5,000 on ${small.name}`]: phasesOf(new World(small.grid), marches),
      "The same on tiles": phasesOf(new World(small.grid, { tileLocked: true }), marches),
      [`50,000 on ${large.name}`]: phasesOf(new World(large.grid), army),
    }),
    section(
      "Ordering 1,000 units to one goal",
      "Median CPU time of the order and the step that searches, finds spots and chooses first legs, less an ordinary step. A flood is one `distanceField`. Target: two floods.",
      ["Map", "Order, ms", "Flood, ms", "Floods"],
      [small, large].map(({ name, grid }) => groupOrder(name, grid)),
    ),
  ].join("\n");
}
