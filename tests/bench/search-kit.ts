// What the search benchmarks share: maps with their queries, timing, and Markdown.
// They all import the library from dist, because that is the code which users run.

import { createNoise2D } from "simplex-noise";
import { Grid } from "../../dist/server/grid/grid.js";
import { regionsOf } from "../../dist/server/grid/regions.js";
import { generateMap } from "../../dist/server/maps/generate.js";
import { loadMap } from "../../dist/server/maps/load-map.js";
import { loadScenario } from "../../dist/server/maps/scenario.js";
import { Pathfinder } from "../../dist/server/search/pathfinder.js";
import { seededRandom } from "../../dist/shared/random.js";
import type { Point } from "../../dist/shared/space.js";
import { collectGarbage } from "../../server/cli/collect-garbage.js";
import { dataPath, hasData } from "../support/data.js";
import { baseline } from "./release.js";

export interface Trip {
  start: Point;
  goal: Point;
}

export interface Course {
  name: string;
  grid: Grid;
  /** In random order, so that any stretch of them is a fair sample. */
  trips: Trip[];
}

export type Search = (trip: Trip) => unknown;

const SPEED_SET = [
  "den520d",
  "brc202d",
  "Aftershock",
  "16room_000",
  "random512-10-0",
  "maze512-8-0",
  "TheFrozenSea",
];
const GENERATED_SIDES = [256, 512, 1024];

export const withPenalties = (grid: Grid, penaltyAt: (x: number, y: number) => number) =>
  Grid.from(grid.width, grid.height, (x, y) => ({ blocked: grid.isBlocked(x, y), penalty: penaltyAt(x, y) }));

/** Penalties of 0 to 22 in hills about a dozen cells across. */
export function rollingTerrain(grid: Grid) {
  const noise = createNoise2D(seededRandom(7));
  return withPenalties(grid, (x, y) => Math.round(11 + 11 * noise(x / 24, y / 24)));
}

/** Trips between random cells that are connected. */
export function randomTrips(grid: Grid, count: number, seed = 11): Trip[] {
  const random = seededRandom(seed);
  const regions = regionsOf(grid.clone());
  const point = () => ({ x: Math.floor(random() * grid.width), y: Math.floor(random() * grid.height) });
  const trips: Trip[] = [];
  while (trips.length < count) {
    const [start, goal] = [point(), point()];
    const [from, to] = [start, goal].map(({ x, y }) => regions.labelAt(grid.cellAt(x, y)));
    if (from !== 0 && from === to) trips.push({ start, goal });
  }
  return trips;
}

export function generatedCourse(side: number): Course {
  const grid = withPenalties(generateMap({ width: side, height: side }).grid, () => 0);
  return { name: `generated ${side}²`, grid, trips: randomTrips(grid, 2000) };
}

async function publicCourse(name: string): Promise<Course> {
  const file = dataPath("movingai", `${name}.map`);
  const random = seededRandom(5);
  const drawn = (await loadScenario(`${file}.scen`)).map((trip) => ({ trip, lot: random() }));
  drawn.sort((first, second) => first.lot - second.lot);
  return { name, grid: (await loadMap(file)).grid, trips: drawn.map(({ trip }) => trip) };
}

/** The speed set, or generated maps without the public data. */
export const speedSet = async () =>
  hasData ? Promise.all(SPEED_SET.map(publicCourse)) : GENERATED_SIDES.map(generatedCourse);

/** A map of 1024² cells. */
export const largeCourse = async () => (hasData ? publicCourse("TheFrozenSea") : generatedCourse(1024));

export function preparedSearch(grid: Grid): Search {
  const finder = new Pathfinder(grid);
  finder.prepare();
  return ({ start, goal }) => finder.find(start, goal);
}

export const EARLIER = baseline();
export const earlier = await EARLIER.load();

/** The same cells and shaping, in the earlier build's own class. */
export function earlierGrid(grid: Grid) {
  const { cells, kinds, shaping } = grid.toData();
  const count = grid.width * grid.height;
  const copy = earlier.Grid.from(grid.width, grid.height, (x, y) => {
    const cell = y * grid.width + x;
    return {
      blocked: cells[cell] === 1,
      penalty: cells[count + cell],
      terrain: kinds[cells[2 * count + cell]],
    };
  });
  if (shaping) copy.shape(shaping);
  return copy;
}

export function earlierSearch(grid: ReturnType<typeof earlierGrid>): Search {
  const finder = new earlier.Pathfinder(grid);
  finder.prepare();
  return ({ start, goal }) => finder.find(start, goal);
}

/** CPU time in microseconds. It counts the process's helper threads too, so garbage collection is included. */
export function cpuMicros(work: () => unknown) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return user + system;
}

export function meanMicros(search: Search, trips: Trip[]) {
  const total = cpuMicros(() => {
    for (const trip of trips) search(trip);
  });
  return total / trips.length;
}

/** The mean over `trips`, after untimed runs of other trips that let the code be compiled. */
export function warmMicros(search: Search, warmUp: Trip[], trips: Trip[]) {
  // Otherwise one library is charged for collecting what another left behind.
  collectGarbage();
  for (const trip of warmUp) search(trip);
  return meanMicros(search, trips);
}

const geometricMean = (values: number[]) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export const figure = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 3 });
export const times = (ratio: number) => `${figure(ratio)}×`;

/** A line of method, then a table. */
export function section(title: string, note: string, header: string[], rows: (string | number)[][]) {
  const line = (cells: (string | number)[]) =>
    `| ${cells.map((cell) => (typeof cell === "number" ? figure(cell) : cell)).join(" | ")} |`;
  const rule = `|${header.map((_, column) => (column === 0 ? "---" : "--:")).join("|")}|`;
  return [`**${title}.** ${note}`, "", line(header), rule, ...rows.map(line), ""].join("\n");
}

/** A row for each course and one of geometric means. The columns that `isRatio` picks get a "×". */
export function rowsWithMeans(courses: Course[], figures: number[][], isRatio: (column: number) => boolean) {
  const means = figures[0].map((_, column) => geometricMean(figures.map((row) => row[column])));
  return [...figures, means].map((row, index) => [
    courses[index]?.name ?? "**geometric mean**",
    ...row.map((value, column) => (isRatio(column) ? times(value) : value)),
  ]);
}
