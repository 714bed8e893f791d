// What fences do to a query.
import type { Grid } from "../../dist/server/grid/grid.js";
import { regionsOf } from "../../dist/server/grid/regions.js";
import { seededRandom } from "../../dist/shared/random.js";
import type { Point } from "../../dist/shared/space.js";
import {
  type Course,
  preparedSearch,
  rollingTerrain,
  rowsWithMeans,
  section,
  speedSet,
  warmMicros,
} from "./search-kit.js";

const SHARE = 1 / 100;
const RUN = 8;

/** Fences in straight runs at random places. Every second run is one-way. */
function withFences(grid: Grid, run: number) {
  const fenced = grid.clone();
  const random = seededRandom(3);
  const below = (limit: number) => Math.floor(random() * limit);
  for (let count = 0; count < (2 * grid.width * grid.height * SHARE) / run; count++) {
    const [x, y, down] = [below(grid.width - run), below(grid.height - run), below(2)];
    const isReversed = below(2) === 0;
    for (let step = 0; step < run; step++) {
      const near = { x: x + step * down, y: y + step * (1 - down) };
      const far = { x: near.x + 1 - down, y: near.y + down };
      fenced.fence(isReversed ? far : near, isReversed ? near : far, { oneWay: count % 2 === 0 });
    }
  }
  return fenced;
}

function measure({ grid, trips }: Course) {
  return [grid, rollingTerrain(grid)].flatMap((ground) => {
    const plain = preparedSearch(ground);
    return [RUN, 1].map((run) => {
      const fenced = withFences(ground, run);
      // A goal that fences have cut off costs no search.
      const cellOf = ({ x, y }: Point) => fenced.cellAt(x, y);
      const open = trips.filter(({ start, goal }) => regionsOf(fenced).canReach(cellOf(start), cellOf(goal)));
      const searches = [preparedSearch(fenced), plain];
      const [slow, fast] = searches.map((search) =>
        Math.min(...[0, 1, 2].map(() => warmMicros(search, open.slice(-300), open.slice(0, 800)))),
      );
      return slow / fast;
    });
  });
}

export async function run() {
  const courses = await speedSet();
  // An untimed round, so that the first map is not charged for compiling.
  measure(courses[0]);
  return section(
    "Times as slow with fences",
    `Up to 800 queries a map whose goals stay in reach, at their best of three. One side in 100 is fenced, in runs of ${RUN} or each on its own, and half are one-way. Target: at most 3×.`,
    ["map", "even, runs", "even, scattered", "terrain, runs", "terrain, scattered"],
    rowsWithMeans(courses, courses.map(measure), () => true),
  );
}
