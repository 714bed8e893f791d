import type { Point } from "../../server/index.js";
import { scene } from "../support/scene.js";
import { TICKS_PER_SECOND, type WatchedWorld } from "../support/watched-world.js";

/** The eight ways to turn and mirror a picture. */
export const TURNS = [0, 1, 2, 3, 4, 5, 6, 7];

/** As `scene`, turned or mirrored. `turned` does the same to a direction. */
export function turnedScene(turn: number, ...[picture, ...rest]: Parameters<typeof scene>) {
  let rows = picture
    .trim()
    .split(/\s*[\n/]\s*/)
    .map((row) => [...row]);
  if (turn & 1) rows = rows.map((row) => row.toReversed());
  if (turn & 2) rows = rows.toReversed();
  if (turn & 4) rows = rows[0].map((_, x) => rows.map((row) => row[x]));
  const turned = ({ x, y }: Point) => {
    const [across, down] = [turn & 1 ? -x : x, turn & 2 ? -y : y];
    return turn & 4 ? { x: down, y: across } : { x: across, y: down };
  };
  return { ...scene(rows.map((row) => row.join("")).join("/"), ...rest), turned };
}

/** The smallest rectangle of cells that holds the points. */
export function rectOf(points: Point[]) {
  const [xs, ys] = [points.map(({ x }) => Math.floor(x)), points.map(({ y }) => Math.floor(y))];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x + 1, height: Math.max(...ys) - y + 1 };
}

/** Steps until a condition holds or the time is up, and returns the crossings with their ticks. */
export function crossingsUntil(watched: WatchedWorld, isDone: () => boolean, seconds = 30) {
  const { world } = watched;
  const crossings: { unit: number; link: number; tick: number }[] = [];
  for (let left = seconds * TICKS_PER_SECOND; left > 0 && !isDone(); left--) {
    watched.step();
    crossings.push(...world.crossed.map((crossing) => ({ ...crossing, tick: world.tick })));
  }
  return crossings;
}

export const lengthOf = (points: Point[]) =>
  points
    .slice(1)
    .reduce((sum, { x, y }, index) => sum + Math.hypot(x - points[index].x, y - points[index].y), 0);
