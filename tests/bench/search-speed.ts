import {
  type Course,
  figure,
  generatedCourse,
  geometricMean,
  meanMicros,
  preparedSearch,
  rollingTerrain,
  section,
  speedSet,
  times,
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

/** Each row is a name, the peers' times, then ours. Adds the ratio to the fastest peer, and geometric means. */
function compared(title: string, note: string, peers: string[], rows: [string, ...number[]][]) {
  const figures = rows.map(([, ...micros]) => [
    ...micros,
    Math.min(...micros.slice(0, -1)) / micros[peers.length],
  ]);
  figures.push(figures[0].map((_, column) => geometricMean(figures.map((row) => row[column]))));
  const names = [...rows.map(([name]) => name), "**geometric mean**"];
  const lines = figures.map((row, index) => [names[index], ...row.slice(0, -1), times(row[row.length - 1])]);
  return section(title, note, ["µs a query", ...peers, "Gridmarch", "faster by"], lines);
}

export async function run() {
  const againstPathFinding: [string, ...number[]][] = [];
  const againstL1: [string, ...number[]][] = [];
  const onTerrain: [string, ...number[]][] = [];
  const courses = await speedSet();
  // `prepare()` gets our code compiled, so the one peer that is as sensitive to that gets the same start.
  const practice = generatedCourse(256);
  const l1Practice = l1PathFinder(practice.grid);
  for (let round = 0; round < 6; round++) meanMicros(l1Practice, practice.trips);
  for (const course of courses) {
    const { warmUp, sample, rest } = split(course);
    const ours = preparedSearch(course.grid);
    againstL1.push([
      course.name,
      warmMicros(l1PathFinder(course.grid), warmUp, rest),
      warmMicros(ours, warmUp, rest),
    ]);
    const oursMicros = meanMicros(ours, sample);
    const peers = PATHFINDING_JS_FINDERS.map((kind) =>
      pathFindingJs(course.grid, kind).meanMicros(warmUp.slice(0, PEER_WARM_UP), sample),
    );
    againstPathFinding.push([course.name, ...peers, oursMicros]);
  }
  for (const course of courses) {
    const { warmUp, sample } = split(course);
    const hills = rollingTerrain(course.grid);
    const peers = [easystar, javascriptAstar].map((peer) =>
      warmMicros(peer(hills), warmUp.slice(0, PEER_WARM_UP), sample),
    );
    onTerrain.push([course.name, ...peers, warmMicros(preparedSearch(hills), warmUp.slice(0, 50), sample)]);
  }
  const sampled = `${SAMPLE} queries a map, the same for each library, none timed twice.`;
  return [
    compared(
      "Uniform cost, against PathFinding.js",
      `${sampled} Resetting its grid is not counted. Target: 200× the faster finder.`,
      ["A*", "jump points"],
      againstPathFinding,
    ),
    compared(
      "Uniform cost, against l1-path-finder",
      `Up to ${figure(L1_SAMPLE)} queries a map. That library walks in four directions and allows no edits. Target: 2×.`,
      ["l1-path-finder"],
      againstL1,
    ),
    compared(
      "Rolling terrain",
      `The same maps with penalties of 0 to 22. ${sampled} Target: 50× the faster peer.`,
      ["easystarjs", "javascript-astar"],
      onTerrain,
    ),
  ].join("\n");
}
