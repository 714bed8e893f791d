import { Grid, type Point } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { LatePool } from "../support/late-pool.js";
import { apart, WatchedWorld } from "../support/watched-world.js";

export const SHAPES = ["keep", "box", "line", "column"] as const;

/** The options of a world whose answers come late and out of order, or at once. */
export const answering = (isLate: boolean, seed = 1) => (isLate ? { pool: new LatePool(seed) } : {});

/** Each unit's offset from the middle of them all. */
export function shapeOf({ world }: WatchedWorld, ids: number[]) {
  const units = ids.map((id) => world.unit(id));
  const middle = (axis: keyof Point) => units.reduce((sum, unit) => sum + unit[axis], 0) / units.length;
  const [left, top] = [middle("x"), middle("y")];
  return units.map(({ x, y }) => ({ x: x - left, y: y - top }));
}

export const strain = (a: Point[], b: Point[]) =>
  Math.max(...a.map((point, index) => apart(point, b[index])));

export const extent = (points: Point[], axis: keyof Point) =>
  Math.max(...points.map((point) => point[axis])) - Math.min(...points.map((point) => point[axis]));

/** Eight units together and three scattered, of three sizes, march over a map with three links. Returns the faults. */
export async function mixedMarch(map: Grid, seed: number) {
  const random = seededRandom(seed);
  const pick = <T>(...choices: T[]) => choices[Math.floor(random() * choices.length)];
  const grid = Grid.from(map.width, map.height, (x, y) => map.isBlocked(x, y));
  const cell = (): Point => {
    const [x, y] = [Math.floor(random() * grid.width), Math.floor(random() * grid.height)];
    return grid.isBlocked(x, y) || grid.linksAt(grid.cellAt(x, y)).length > 0 ? cell() : { x, y };
  };
  const point = () =>
    Object.fromEntries(Object.entries(cell()).map(([axis, at]) => [axis, at + 0.5])) as Point;
  for (let links = 0; links < 3; links++) grid.link(cell(), cell(), { oneWay: random() < 0.5 });
  const tickMs = seed % 3 === 0 ? 200 : 50;
  const { world } = new WatchedWorld(grid, { tickMs, ...answering(seed % 2 === 0, seed) });
  const [start, goal] = [point(), point()];
  const ids = Array.from({ length: 11 }, (_, index) => {
    const speed = tickMs === 200 ? pick(0.5, 1, 5) : pick(3, 5);
    return world.spawn({ ...(index < 8 ? start : point()), radius: pick(0.4, 0.7, 1), speed });
  });
  const previews = await Promise.all(ids.map((id) => world.preview(id, goal)));
  const slowest = Math.min(...ids.map((id) => world.unit(id).speed));
  const seconds = 30 + (3 * Math.max(...previews.map(({ distance }) => distance))) / slowest;
  world.move(ids, goal, { formation: pick(...SHAPES) });
  const outcomes = new Map<number, string>();
  while (outcomes.size < ids.length && world.tick * tickMs < 1000 * seconds)
    for (const { unit, outcome } of world.step()) outcomes.set(unit, outcome);
  return ids.flatMap((id, index) => {
    const expected = previews[index].status === "found" ? "arrived" : "partial";
    return outcomes.get(id) === expected
      ? []
      : [`seed ${seed}, unit ${id}: ${outcomes.get(id)}, not ${expected}`];
  });
}
