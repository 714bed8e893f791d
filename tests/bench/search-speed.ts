import {
  type Course,
  generatedCourse,
  meanMicros,
  preparedSearch,
  rollingTerrain,
  rowsWithMeans,
  section,
  speedSet,
  warmMicros,
} from "./search-kit.js";
import {
  easystar,
  javascriptAstar,
  l1PathFinder,
  PATHFINDING_JS_FINDERS,
  pathFindingJs,
} from "./search-peers.js";

/** How many trips of each map the slow peers are timed on. */
const SAMPLE = Number(process.env.GRIDMARCH_BENCH_SAMPLE ?? 40);
const L1_SAMPLE = 1500;
const WARM_UP = 300;
const PEER_WARM_UP = 3;

/** Three sets of trips that do not overlap. */
const split = ({ trips }: Course) => ({
  warmUp: trips.slice(0, WARM_UP),
  sample: trips.slice(WARM_UP, WARM_UP + SAMPLE),
  rest: trips.slice(WARM_UP + SAMPLE, WARM_UP + SAMPLE + L1_SAMPLE),
});

function onEvenGround(course: Course) {
  const { warmUp, sample, rest } = split(course);
  const ours = preparedSearch(course.grid);
  const l1Micros = warmMicros(l1PathFinder(course.grid), warmUp, rest);
  const micros = warmMicros(ours, warmUp, rest);
  const sampleMicros = meanMicros(ours, sample);
  const peers = PATHFINDING_JS_FINDERS.map((kind) =>
    pathFindingJs(course.grid, kind).meanMicros(warmUp.slice(0, PEER_WARM_UP), sample),
  );
  return [micros, Math.min(...peers) / sampleMicros, l1Micros / micros];
}

function onTerrain(course: Course) {
  const { warmUp, sample } = split(course);
  const hills = rollingTerrain(course.grid);
  const peers = [easystar, javascriptAstar].map((peer) =>
    warmMicros(peer(hills), warmUp.slice(0, PEER_WARM_UP), sample),
  );
  const micros = warmMicros(preparedSearch(hills), warmUp, sample);
  return [micros, Math.min(...peers) / micros];
}

export async function run() {
  const courses = await speedSet();
  // `prepare()` gets our code compiled, so the one peer that is as sensitive to that gets the same start.
  const practice = generatedCourse(256);
  const l1Practice = l1PathFinder(practice.grid);
  for (let round = 0; round < 6; round++) meanMicros(l1Practice, practice.trips);
  const figures = courses.map(onEvenGround).map((even, index) => [...even, ...onTerrain(courses[index])]);
  return section(
    "Times as fast as the peers",
    `The same ${SAMPLE} queries a map for each, and up to ${L1_SAMPLE} for l1-path-finder. Targets on even ground: \
200× PathFinding.js's faster finder (50× on random512) and 2× l1-path-finder. On terrain, with penalties of 0–22: \
200× the faster of easystarjs and javascript-astar.`,
    ["map", "even, µs", "PathFinding.js", "l1-path-finder", "terrain, µs", "faster peer"],
    rowsWithMeans(courses, figures, (column) => column % 3 !== 0),
  );
}
