// A slow, plain reference that shares no code with the search: it reads a grid only through its public methods.
import { expect } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import type { PathResult } from "../../server/search/results.js";
import type { PathLink, Route } from "../../server/search/routes.js";
import { seededRandom } from "../../shared/random.js";
import type { Point } from "../../shared/space.js";

const barsByGrid = new WeakMap<Grid, { version: number; bars: Set<number> }>();
const keyOf = (x: number, y: number, dx: number, dy: number) => (y * 8192 + x) * 9 + 3 * dy + dx + 4;

/** Whether a fence bars a straight step. */
export function isBarred(grid: Grid, x: number, y: number, dx: number, dy: number) {
  let known = barsByGrid.get(grid);
  if (known?.version !== grid.version) {
    known = { version: grid.version, bars: new Set() };
    for (const { from, to, oneWay } of grid.fences()) {
      known.bars.add(keyOf(to.x, to.y, from.x - to.x, from.y - to.y));
      if (!oneWay) known.bars.add(keyOf(from.x, from.y, to.x - from.x, to.y - from.y));
    }
    barsByGrid.set(grid, known);
  }
  return known.bars.size > 0 && known.bars.has(keyOf(x, y, dx, dy));
}

const barsAt = (grid: Grid, x: number, y: number, dx: number, dy: number) =>
  +isBarred(grid, x, y, dx, dy) + +isBarred(grid, x + dx, y + dy, -dx, -dy);

function everyCell(size: number, holds: (across: number, down: number) => boolean) {
  for (let down = 0; down < size; down++) {
    for (let across = 0; across < size; across++) if (!holds(across, down)) return false;
  }
  return true;
}

export const isClearOfFences = (grid: Grid, x: number, y: number, size: number) =>
  everyCell(
    size,
    (across, down) =>
      (across === size - 1 || barsAt(grid, x + across, y + down, 1, 0) < 2) &&
      (down === size - 1 || barsAt(grid, x + across, y + down, 0, 1) < 2),
  );

export const fits = (grid: Grid, x: number, y: number, size: number) =>
  everyCell(size, (across, down) => !grid.isBlocked(x + across, y + down)) &&
  isClearOfFences(grid, x, y, size);

export const passesFences = (grid: Grid, left: number, top: number, dx: number, dy: number, size: number) =>
  everyCell(size, (across, down) => {
    const [x, y] = [left + across, top + down];
    if (dx === 0 || dy === 0) return !isBarred(grid, x, y, dx, dy);
    return !(
      barsAt(grid, x, y, dx, 0) ||
      barsAt(grid, x, y, 0, dy) ||
      barsAt(grid, x + dx, y, 0, dy) ||
      barsAt(grid, x, y + dy, dx, 0)
    );
  });

function costOfStep(grid: Grid, { x, y }: Point, dx: number, dy: number, size: number) {
  const legal =
    (grid.directions === 8 || dx === 0 || dy === 0) &&
    fits(grid, x + dx, y + dy, size) &&
    fits(grid, x + dx, y, size) &&
    fits(grid, x, y + dy, size) &&
    passesFences(grid, x, y, dx, dy, size);
  return legal ? Math.hypot(dx, dy) + grid.penaltyAt(x + dx, y + dy) / 10 : Infinity;
}

/** The ways through the links that a unit of no class can take. */
function crossings(grid: Grid, size: number) {
  return grid
    .links()
    .filter(
      ({ from, to, classes }) => !classes && fits(grid, from.x, from.y, size) && fits(grid, to.x, to.y, size),
    )
    .flatMap((link) => (link.oneWay ? [link] : [link, { ...link, from: link.to, to: link.from }]));
}

const isSame = (first: Point, second: Point) => first.x === second.x && first.y === second.y;

/** A route's corners and links to its very end, through every tail. */
export function unrolled(route: Route, width: number) {
  const waypoints: Point[] = [];
  const links: PathLink[] = [];
  for (let part: Route["tail"] = { route, index: 0 }; part; part = part.route.tail) {
    const shift = waypoints.length - part.index;
    for (const { link, index } of part.route.links ?? [])
      if (index >= part.index) links.push({ link, index: index + shift });
    for (const cell of part.route.cells.subarray(part.index))
      waypoints.push({ x: cell % width, y: Math.floor(cell / width) });
  }
  return { waypoints, links };
}

/** Every cell that can be reached from `start`, with its cost. */
export function dijkstra(grid: Grid, start: Point, size = 1) {
  const settled = new Map<number, Point & { cost: number }>();
  const open = fits(grid, start.x, start.y, size) ? [{ ...start, cost: 0 }] : [];
  const best = new Map<number, number>();
  const links = crossings(grid, size);
  while (open.length > 0) {
    const cheapest = open.reduce((least, { cost }, index) => (cost < open[least].cost ? index : least), 0);
    const [cell] = open.splice(cheapest, 1);
    if (settled.has(cell.y * grid.width + cell.x)) continue;
    settled.set(cell.y * grid.width + cell.x, cell);
    for (const { from, to, cost } of links)
      if (isSame(from, cell)) open.push({ ...to, cost: cell.cost + cost });
    for (let dy = -1; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++) {
        const next = {
          x: cell.x + dx,
          y: cell.y + dy,
          cost: cell.cost + costOfStep(grid, cell, dx, dy, size),
        };
        if (next.cost >= (best.get(next.y * grid.width + next.x) ?? Infinity)) continue;
        best.set(next.y * grid.width + next.x, next.cost);
        open.push(next);
      }
    }
  }
  return [...settled.values()];
}

/** The cost of walking the waypoints. Throws unless each run is straight or at 45°, and turns from the last. */
export function walk(grid: Grid, waypoints: Point[], size = 1, links: PathLink[] = []) {
  let cost = 0;
  let heading = "";
  waypoints.slice(1).forEach((to, index) => {
    const at = { ...waypoints[index] };
    const id = links.find((link) => link.index === index)?.link;
    if (id !== undefined) {
      cost +=
        crossings(grid, size).find((way) => way.id === id && isSame(way.from, at) && isSame(way.to, to))
          ?.cost ?? Infinity;
      heading = "";
      return;
    }
    const [dx, dy] = [Math.sign(to.x - at.x), Math.sign(to.y - at.y)];
    const askew = dx !== 0 && dy !== 0 && Math.abs(to.x - at.x) !== Math.abs(to.y - at.y);
    if (askew || heading === `${dx},${dy}` || (dx === 0 && dy === 0)) {
      throw new Error(`waypoint ${index + 1} of ${JSON.stringify(waypoints)} is out of place`);
    }
    heading = `${dx},${dy}`;
    for (; at.x !== to.x || at.y !== to.y; at.x += dx, at.y += dy) cost += costOfStep(grid, at, dx, dy, size);
  });
  return cost;
}

export function expectCost(actual: number, expected: number) {
  if (expected === Infinity) expect(actual).toBe(Infinity);
  else expect(Math.abs(actual - expected)).toBeLessThanOrEqual(expected * 1e-4 + 1e-9);
}

/** Checks a path against the rules for `find`, worked out by brute force. */
export function expectBestPath(
  grid: Grid,
  start: Point,
  goal: Point,
  { size = 1, range = 0, partial = false },
  { status, waypoints, cost, links }: Omit<PathResult, "expanded">,
) {
  const gap = ({ x, y }: Point) => Math.sqrt((x - goal.x) ** 2 + (y - goal.y) ** 2);
  const cells = dijkstra(grid, start, size);
  const leastGap = Math.min(...cells.map(gap));
  if (cells.length === 0 || (leastGap > range && !partial)) {
    expect({ status, waypoints, cost }).toEqual({ status: "unreachable", waypoints: [], cost: Infinity });
    return;
  }
  const allowedGap = Math.max(range, leastGap);
  expect(status).toBe(leastGap > range ? "partial" : "found");
  expect(waypoints[0]).toEqual(start);
  expect(gap(waypoints[waypoints.length - 1])).toBeLessThanOrEqual(allowedGap);
  expect(cost).toBeCloseTo(walk(grid, waypoints, size, links), 8);
  expectCost(cost, Math.min(...cells.filter((cell) => gap(cell) <= allowedGap).map((cell) => cell.cost)));
}

/** Draws or erases a run of fence, of one kind. */
export function randomFence(grid: Grid, below: (limit: number) => number, longest = 12) {
  const [dx, dy] = [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
  ][below(4)];
  const kind = below(5);
  const options = { oneWay: kind > 2, transparent: below(2) === 0 };
  let [x, y] = [below(grid.width), below(grid.height)];
  for (let left = below(2) ? 1 : 1 + below(longest); left > 0; left--, x += dy, y += dx) {
    if (grid.cellAt(x, y) < 0 || grid.cellAt(x + dx, y + dy) < 0) break;
    if (kind === 0) grid.unfence({ x, y }, { x: x + dx, y: y + dy });
    else grid.fence({ x, y }, { x: x + dx, y: y + dy }, options);
  }
}

export const GROUNDS = ["uniform", "patched", "rough"] as const;

/** A random grid with walls and the given kind of ground, and ways to pick points on it and edit it. */
export function randomScene(
  seed: number,
  ground: (typeof GROUNDS)[number],
  longestSide = 44,
  directions: 4 | 8 = 8,
) {
  const random = seededRandom(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  const clutter = [0, 0.02, 0.1, 0.3][below(4)];
  const grid = Grid.from(
    1 + below(longestSide),
    1 + below(longestSide),
    () => ({
      blocked: random() < clutter,
      penalty: ground === "rough" ? below(seed % 2 ? 256 : 3) : 0,
    }),
    { directions },
  );
  const point = (margin = 0) => ({
    x: below(grid.width + 2 * margin) - margin,
    y: below(grid.height + 2 * margin) - margin,
  });
  const edit = () => {
    if (ground !== "uniform" && random() < 0.3) {
      grid.edit({ ...point(), width: 1 + below(5), height: 1 + below(5), penalty: [0, 1, 9, 200][below(4)] });
    } else {
      const [width, height] = random() < 0.5 ? [1 + below(20), 1] : [1 + below(3), 1 + below(12)];
      grid.edit({ ...point(), width, height, blocked: random() < 0.6 });
    }
  };
  for (let count = below(8); count > 0; count--) edit();
  return { grid, below, point, edit };
}
