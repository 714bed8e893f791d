// `find` beside an earlier build: on even ground, on terrain, and with a wall edit every 20 queries.

import { generateMap } from "../../dist/server/maps/generate.js";
import { Pathfinder } from "../../dist/server/search/pathfinder.js";
import { seededRandom } from "../../dist/shared/random.js";
import { collectGarbage } from "../../server/cli/collect-garbage.js";
import {
  type Course,
  cpuMicros,
  EARLIER,
  earlier,
  earlierGrid,
  earlierSearch,
  figure,
  largeCourse,
  meanMicros,
  preparedSearch,
  randomTrips,
  rollingTerrain,
  rowsWithMeans,
  type Search,
  section,
  speedSet,
  type Trip,
  times,
  withPenalties,
} from "./search-kit.js";

const ROUNDS = 4;
const FIRST_ANSWERS = 5;
const QUERIES_PER_EDIT = 20;

/** The two take turns over the same trips, so that a busy moment costs both. The first round is not counted. */
function inTurns(searches: Search[], trips: Trip[]) {
  collectGarbage();
  const share = Math.floor(trips.length / (ROUNDS + 1));
  const means = searches.map(() => 0);
  for (let round = 0; round <= ROUNDS; round++) {
    searches.forEach((search, index) => {
      const micros = meanMicros(search, trips.slice(round * share, (round + 1) * share));
      if (round > 0) means[index] += micros / ROUNDS;
    });
  }
  return means;
}

/** How many times as fast we are, without edits and with them. */
function measure({ grid, trips }: Course, count: number) {
  const grids = [earlierGrid(grid), grid.clone()] as const;
  const searches = [earlierSearch(grids[0]), preparedSearch(grids[1])];
  const calm = inTurns(searches, trips.slice(0, count));
  const editing = searches.map((search, index): Search => {
    const random = seededRandom(9);
    let queries = 0;
    return (trip) => {
      if (queries++ % QUERIES_PER_EDIT === 0) {
        const { x, y } = trips[Math.floor(random() * trips.length)].start;
        grids[index].edit({ x, y, width: 3, blocked: random() < 0.5 });
      }
      search(trip);
    };
  });
  const edited = inTurns(editing, trips.slice(-count));
  return [calm[0] / calm[1], edited[0] / edited[1]];
}

/** Every grid is made anew, so that it brings no tables along. */
function startRow(name: string, { grid, trips }: Course) {
  const finders = [
    () => new earlier.Pathfinder(earlierGrid(grid)),
    () => new Pathfinder(withPenalties(grid, (x, y) => grid.penaltyAt(x, y))),
  ];
  const millisecondsOf = (work: (finder: Pick<Pathfinder, "find" | "prepare">) => unknown) =>
    finders.map((newFinder) => {
      const finder = newFinder();
      collectGarbage();
      return cpuMicros(() => work(finder)) / 1000;
    });
  const firsts = trips
    .slice(0, FIRST_ANSWERS)
    .map(({ start, goal }) => millisecondsOf((finder) => finder.find(start, goal)));
  const first = finders.map((_, side) => firsts.reduce((sum, pair) => sum + pair[side], 0) / FIRST_ANSWERS);
  const pairs = [first, millisecondsOf((finder) => finder.prepare())];
  return [name, ...pairs.map(([theirs, ours]) => `${figure(ours)} (${figure(theirs)})`)];
}

const onTerrain = (course: Course) => ({ ...course, grid: rollingTerrain(course.grid) });

export async function run() {
  const courses = await speedSet();
  const { grid } = generateMap();
  const even = courses.map((course) => measure(course, 1500));
  const defaultMap = measure({ name: "default", grid, trips: randomTrips(grid, 2000) }, 1000);
  const figures = courses.map((course, index) => [...even[index], ...measure(onTerrain(course), 400)]);
  const large = await largeCourse();
  return [
    section(
      `Times as fast as the ${EARLIER.name}`,
      `320 to 1,200 queries a map. Edited: a wall is built or erased every ${QUERIES_PER_EDIT} queries, table work \
included. Target: no map slower.`,
      ["map", "even", "edited", "terrain", "edited"],
      [...rowsWithMeans(courses, figures, () => true), ["default", "", "", ...defaultMap.map(times)]],
    ),
    section(
      "Starting at 1024²",
      `The ${EARLIER.name} is in brackets. Target: neither is slower.`,
      ["ms", "first answer", "`prepare()`"],
      [startRow("even", large), startRow("terrain", onTerrain(large))],
    ),
  ].join("\n");
}
