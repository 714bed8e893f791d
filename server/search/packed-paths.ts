// Paths as a run of 32-bit integers: the cells expanded, then for each path a header, its corners and its links.
import { floatFrom, halvesOf } from "./arrays.js";
import type { CellPath, FoundPaths, TakenLink } from "./paths.js";
import type { PathStatus, Route } from "./routes.js";

const STATUSES: PathStatus[] = ["found", "partial", "unreachable"];

const FIRST_PATH = 1;
const [
  STATUS,
  COST,
  LAST_CELL,
  STRAIGHTS,
  DIAGONALS,
  TAIL_PATH,
  TAIL_INDEX,
  CORNER_COUNT,
  LINK_COUNT,
  CORNERS,
] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
/** Its id, its index, and the two halves of its cost. */
const LINK_LENGTH = 4;
const NO_TAIL = -1;

/** Where a path is in the answer, where it ends, and its straight and diagonal steps from each corner on. */
interface Written {
  place: number;
  lastCell: number;
  stepsLeft: number[];
}

export function writePaths({ paths, expanded }: FoundPaths, width: number): number[] {
  const answer = [expanded];
  const written = new Map<number[], Written>();
  const followed = new Set(paths.map(({ tail }) => tail?.corners));
  paths.forEach((path, place) => {
    const { status, cost, corners, links = [], tail } = path;
    const rest = tail && written.get(tail.corners);
    const stepsLeft = countSteps(path, rest, width);
    const lastCell = rest?.lastCell ?? corners.at(-1) ?? -1;
    if (followed.has(corners)) written.set(corners, { place, lastCell, stepsLeft });
    answer.push(STATUSES.indexOf(status), cost, lastCell, stepsLeft[0], stepsLeft[1]);
    answer.push(rest?.place ?? NO_TAIL, tail?.index ?? 0, corners.length, links.length);
    for (const corner of corners) answer.push(corner);
    for (const link of links) answer.push(link.link, link.index, ...halvesOf(link.cost));
  });
  return answer;
}

function countSteps(
  { corners, links = [], tail }: CellPath,
  rest: Written | undefined,
  width: number,
): number[] {
  const stepsLeft = new Array<number>(2 * corners.length + 2).fill(0);
  let [straights, diagonals] =
    tail && rest ? rest.stepsLeft.slice(2 * tail.index, 2 * tail.index + 2) : [0, 0];
  let next = tail ? tail.corners[tail.index] : corners[corners.length - 1];
  for (let index = corners.length - 1, link = links.length - 1; index >= 0; index--) {
    const cell = corners[index];
    if (link >= 0 && links[link].index === index) link--;
    else {
      const rows = ((next / width) | 0) - ((cell / width) | 0);
      const across = Math.abs(next - cell - rows * width);
      straights += Math.abs(across - Math.abs(rows));
      diagonals += Math.min(across, Math.abs(rows));
    }
    stepsLeft[2 * index] = straights;
    stepsLeft[2 * index + 1] = diagonals;
    next = cell;
  }
  return stepsLeft;
}

function readLinks(answer: ArrayLike<number>, path: number): TakenLink[] {
  const links: TakenLink[] = [];
  for (
    let next = path + CORNERS + answer[path + CORNER_COUNT];
    links.length < answer[path + LINK_COUNT];
    next += LINK_LENGTH
  )
    links.push({
      link: answer[next],
      index: answer[next + 1],
      cost: floatFrom(answer[next + 2], answer[next + 3]),
    });
  return links;
}

export function readFirstPath(answer: number[] | Int32Array): CellPath {
  const first = FIRST_PATH + CORNERS;
  return {
    status: STATUSES[answer[FIRST_PATH + STATUS]],
    cost: answer[FIRST_PATH + COST],
    corners: Array.from(answer.slice(first, first + answer[FIRST_PATH + CORNER_COUNT])),
    links: readLinks(answer, FIRST_PATH),
  };
}

/** The routes are views of one copy, which is far cheaper for a large group than an array each. */
export function readRoutes(answer: number[] | Int32Array): Route[] {
  const numbers = new Int32Array(answer);
  const routes: Route[] = [];
  for (let path = FIRST_PATH; path < numbers.length; ) {
    const end = path + CORNERS + numbers[path + CORNER_COUNT];
    const route: Route = {
      status: STATUSES[numbers[path + STATUS]],
      cells: numbers.subarray(path + CORNERS, end),
      links: undefined,
      tail: undefined,
      lastCell: numbers[path + LAST_CELL],
      straights: numbers[path + STRAIGHTS],
      diagonals: numbers[path + DIAGONALS],
    };
    if (numbers[path + LINK_COUNT] > 0)
      route.links = readLinks(numbers, path).map(({ link, index }) => ({ link, index }));
    if (numbers[path + TAIL_PATH] !== NO_TAIL)
      route.tail = { route: routes[numbers[path + TAIL_PATH]], index: numbers[path + TAIL_INDEX] };
    routes.push(route);
    path = end + numbers[path + LINK_COUNT] * LINK_LENGTH;
  }
  return routes;
}
