// V8 compiles a function properly only after thousands of calls, and until then a search takes several
// times as long. So preparing ends with searches, most of them short, whose answers are thrown away.
import { seededRandom } from "../../shared/random.js";
import type { Point } from "../../shared/space.js";
import type { PathResult } from "./paths.js";
import type { Tables } from "./tables.js";

/** A jump search is so short that the code round it matters too, and that takes more calls to compile. */
const FIRST_JUMP_TRIPS = 12_000;
const FIRST_CELL_TRIPS = 2000;
/** Enough to size the scratch arrays for another grid, and to bring back code that V8 has dropped. */
const LATER_TRIPS = 200;
/** In a maze even a trip to a near cell is a long search, and a few of those are practice enough. */
const MAX_EXPANDED = 1_000_000;
const TRIP_SPAN = 48;
const TRIPS_PER_FAR_ONE = 100;
/** On a smaller grid every search is quick anyway. */
const MIN_OPEN_CELLS = 4096;

/** Whether the jump search, or the other, has been rehearsed. */
const rehearsed = new Set<boolean>();

export function rehearse(tables: Tables, find: (start: Point, goal: Point) => PathResult): void {
  let expanded = 0;
  for (const [start, goal] of practiceTrips(tables)) {
    expanded += find(start, goal).expanded;
    if (expanded > MAX_EXPANDED) return;
  }
}

function* practiceTrips({ grid, points, suitsJumps }: Tables): Generator<[Point, Point]> {
  if (points.openCount < MIN_OPEN_CELLS) return;
  const firstTrips = suitsJumps ? FIRST_JUMP_TRIPS : FIRST_CELL_TRIPS;
  const tripCount = rehearsed.has(suitsJumps) ? LATER_TRIPS : firstTrips;
  rehearsed.add(suitsJumps);
  const random = seededRandom(1);
  const below = (limit: number): number => (random() * limit) | 0;
  const near = (place: number): number => place + below(TRIP_SPAN) - TRIP_SPAN / 2;
  for (let trips = 0, tries = 0; trips < tripCount && tries < 20 * tripCount; tries++) {
    const start = { x: below(grid.width), y: below(grid.height) };
    if (grid.isBlocked(start.x, start.y)) continue;
    trips++;
    const isFar = trips % TRIPS_PER_FAR_ONE === 0;
    yield [
      start,
      isFar ? { x: below(grid.width), y: below(grid.height) } : { x: near(start.x), y: near(start.y) },
    ];
  }
}
