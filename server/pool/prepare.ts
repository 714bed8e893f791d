import { seededRandom } from "../../shared/random.js";
import { abandon, type Coroutine } from "../search/coroutine.js";
import type { Pathfinder } from "../search/pathfinder.js";
import type { Answer } from "../search/results.js";

const WARM_UP_SEARCHES = 500;
const WARM_UP_MS = 150;

let isWarm = false;

/** Builds a grid's tables. The first time, it also searches a little, because uncompiled code is many times slower. */
export function* prepare(finder: Pathfinder, size: number): Coroutine<Answer> {
  while (finder.improve(size)) yield;
  if (!isWarm) {
    isWarm = true;
    yield* warmUp(finder);
  }
  return [];
}

function* warmUp(finder: Pathfinder): Coroutine<void> {
  const { width, height } = finder.grid;
  const random = seededRandom(1);
  const below = (limit: number): number => Math.floor(random() * limit);
  const deadline = performance.now() + WARM_UP_MS;
  for (let count = 0; count < WARM_UP_SEARCHES && performance.now() < deadline; count++) {
    const starts = Int32Array.of(below(width * height));
    const goal = { x: below(width), y: below(height) };
    const search = finder.begin({ kind: "routes", starts, goal, size: 1, range: 0, partial: true });
    try {
      do yield;
      while (!search.next().done && performance.now() < deadline);
    } finally {
      abandon(search);
    }
  }
}
