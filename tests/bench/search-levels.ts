// What links and four directions do to a query.
import { Grid } from "../../dist/server/grid/grid.js";
import { seededRandom } from "../../dist/shared/random.js";
import { type Course, preparedSearch, rowsWithMeans, section, speedSet, warmMicros } from "./search-kit.js";
import { l1PathFinder } from "./search-peers.js";

const LINKS = 50;

function withLinks(grid: Grid) {
  const linked = grid.clone();
  const random = seededRandom(3);
  const openCell = () => {
    for (;;) {
      const [x, y] = [Math.floor(random() * grid.width), Math.floor(random() * grid.height)];
      if (!grid.isBlocked(x, y)) return { x, y };
    }
  };
  for (let count = 0; count < LINKS; count++) linked.link(openCell(), openCell());
  return linked;
}

function measure({ grid, trips }: Course) {
  const square = Grid.from(grid.width, grid.height, (x, y) => grid.isBlocked(x, y), { directions: 4 });
  const setUps = [
    () => preparedSearch(grid),
    () => preparedSearch(withLinks(grid)),
    () => l1PathFinder(grid),
    () => preparedSearch(square),
  ];
  const [plain, linked, peer, four] = setUps.map((setUp) =>
    warmMicros(setUp(), trips.slice(0, 300), trips.slice(300, 1100)),
  );
  return [linked / plain, peer / four];
}

export async function run() {
  const courses = await speedSet();
  // An untimed round, so that the first map is not charged for compiling each library.
  for (let round = 0; round < 3; round++) measure(courses[0]);
  return section(
    "Links and four directions",
    `Up to 800 queries a map, on even ground. Targets: at most 5× slower with ${LINKS} random links, and in four directions as fast as l1-path-finder.`,
    ["map", "links, slower by", "four directions, faster by"],
    rowsWithMeans(courses, courses.map(measure), () => true),
  );
}
