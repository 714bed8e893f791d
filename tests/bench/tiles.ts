import { Grid, loadMap, type Point, World } from "../../dist/server/index.js";
import { seededRandom } from "../../shared/random.js";
import { dataPath, hasData } from "../support/data.js";
import { apart, centre } from "../support/watched-world.js";
import {
  cpuMicros,
  EARLIER,
  earlier,
  earlierGrid,
  figure,
  generatedCourse,
  randomTrips,
  section,
  times,
} from "./search-kit.js";
import { lockStep } from "./tiles-lock-step.js";

const CROWDS = [
  ["mapf/random-32-32-10", 300],
  ["mapf/room-32-32-4", 200],
  ["mapf/maze-32-32-2", 100],
  ["movingai/den312d", 400],
] as const;
const SEEDS = [1, 2, 3];
const SPEED = 4;
const MOST_SECONDS = 250;
const WARM_UP_TICKS = 60;
/** The builds take turns in rounds, so that a busy moment on the machine falls on both alike. */
const ROUNDS = 10;
const TICKS_PER_ROUND = 20;

type Trips = { start: Point; goal: Point }[];

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const mapOf = async (name: string) => (await loadMap(dataPath(`${name}.map`))).grid;

/** No two share a start, or a goal. */
function distinctTrips(grid: Grid, count: number, seed: number): Trips {
  const random = seededRandom(seed);
  const cells = Array.from({ length: grid.width * grid.height }, (_, cell) => ({
    x: cell % grid.width,
    y: Math.floor(cell / grid.width),
  })).filter(({ x, y }) => !grid.isBlocked(x, y));
  const [starts, goals] = [[...cells], [...cells]];
  const deal = (list: Point[]) => list.splice(Math.floor(random() * list.length), 1)[0];
  return Array.from({ length: count }, () => ({ start: deal(starts), goal: deal(goals) }));
}

/** A world of this build and one of the earlier, each with the same units on their way. */
function inBothBuilds(grid: Grid, trips: Trips, traits: object): World[] {
  const options = { tileLocked: true };
  const worlds = [
    new World(grid, options),
    new earlier.World(earlierGrid(grid), options) as unknown as World,
  ];
  for (const world of worlds) {
    const ids = trips.map(({ start }) => world.spawn({ ...centre(start), ...traits }));
    for (const [index, id] of ids.entries()) world.move([id], centre(trips[index].goal));
  }
  return worlds;
}

/** The time that each unit which arrived took, in steps. */
function stepsToArrive(world: World, count: number): number[] {
  const steps: number[] = [];
  for (let ended = 0, seconds = 0; ended < count && seconds < MOST_SECONDS; ) {
    const outcomes = world.step();
    seconds = (world.tick * world.tickMs) / 1000;
    ended += outcomes.length;
    for (const { outcome } of outcomes) if (outcome === "arrived") steps.push(seconds * SPEED);
  }
  return steps;
}

function crowdRow(name: string, map: Grid, count: number) {
  const grid = Grid.from(map.width, map.height, (x, y) => map.isBlocked(x, y), { directions: 4 });
  const runs = SEEDS.map((seed) => {
    const trips = distinctTrips(grid, count, seed);
    const cells = trips.map(({ start, goal }) => ({
      start: grid.cellAt(start.x, start.y),
      goal: grid.cellAt(goal.x, goal.y),
    }));
    const worlds = inBothBuilds(grid, trips, { speed: SPEED });
    return [...worlds.map((world) => stepsToArrive(world, count)), lockStep(grid, cells)];
  });
  const [own, before, textbook] = [0, 1, 2].map((column) => runs.flatMap((run) => run[column]));
  const cell = (steps: number[]) => `${figure(mean(steps))}, ${count * SEEDS.length - steps.length}`;
  return [`${name}, ${count}`, cell(own), cell(textbook), cell(before), times(mean(own) / mean(textbook))];
}

function tickRow(name: string, grid: Grid) {
  const isFar = ({ start, goal }: Trips[number]) => apart(start, goal) > grid.width / 3;
  const trips = randomTrips(grid, 15_000).filter(isFar).slice(0, 5000);
  const worlds = inBothBuilds(grid, trips, { radius: 0.3, speed: 3.5 });
  const advance = (world: World, ticks: number) => {
    for (let tick = 0; tick < ticks; tick++) world.step();
  };
  for (const world of worlds) advance(world, WARM_UP_TICKS);
  const rounds = Array.from({ length: ROUNDS }, () =>
    worlds.map((world) => cpuMicros(() => advance(world, TICKS_PER_ROUND)) / TICKS_PER_ROUND / 1000),
  );
  const [now, then] = [0, 1].map((build) => mean(rounds.map((round) => round[build])));
  return [`${figure(trips.length)} on ${name}`, now, then, times(now / then)];
}

export async function run() {
  const rows = [];
  for (const [path, count] of hasData ? CROWDS : [])
    rows.push(crowdRow(path.split("/")[1], await mapOf(path), count));
  const { name, grid } = hasData
    ? { name: "den520d", grid: await mapOf("movingai/den520d") }
    : generatedCourse(256);
  return [
    hasData
      ? section(
          "Crowds on tiles",
          `Random trips with four directions, an order each, over ${SEEDS.length} seeds. Units stay where they arrive. Each cell has the mean steps of a finished trip, then how many were not finished. The textbook is PIBT in lock step, with a whole distance table for each unit. Target: all arrive, in 1.25 of its steps.`,
          ["Map, units", "Ours", "Textbook", EARLIER.name, "Ours to textbook"],
          rows,
        )
      : "Crowds on tiles need the public maps: set `GRIDMARCH_DATA`.\n",
    section(
      "A tick on tiles",
      `Each unit has a far goal of its own. Mean CPU time over ${ROUNDS * TICKS_PER_ROUND} ticks, after ${WARM_UP_TICKS} untimed. Target: no dearer than the ${EARLIER.name}.`,
      ["Units", "ms a tick", EARLIER.name, "Ratio"],
      [tickRow(name, grid)],
    ),
  ].join("\n");
}
