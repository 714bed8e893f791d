// A seeded world full of fences, in which units are ordered, steered, pushed, squeezed, spawned and built upon. It
// lists each time that one is found behind a fence which it may not cross, or inside one.
import { Grid, Pathfinder, type Point, World } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { isBarred, randomFence } from "../search/reference.js";
import { LatePool } from "../support/late-pool.js";
import { apart } from "../support/watched-world.js";

const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];
const cellOf = ({ x, y }: Point) => ({ x: Math.floor(x), y: Math.floor(y) });

/** Whether straight steps that no fence bars lead from one point's cell to the other's, within the box round both. */
function isWayFree(grid: Grid, from: Point, to: Point, margin: number) {
  const [start, end] = [from, to].map(cellOf);
  const isIn = (value: number, a: number, b: number) =>
    value >= Math.min(a, b) - margin && value <= Math.max(a, b) + margin;
  const seen = new Map([[grid.cellAt(start.x, start.y), start]]);
  for (const { x, y } of seen.values()) {
    for (const [dx, dy] of SIDES) {
      const cell = grid.cellAt(x + dx, y + dy);
      if (
        cell >= 0 &&
        isIn(x + dx, start.x, end.x) &&
        isIn(y + dy, start.y, end.y) &&
        !isBarred(grid, x, y, dx, dy)
      )
        seen.set(cell, { x: x + dx, y: y + dy });
    }
  }
  return seen.has(grid.cellAt(end.x, end.y));
}

function depthInFences(grid: Grid, { x, y, radius }: Point & { radius: number }) {
  let depth = 0;
  for (const { from, to, oneWay } of grid.fences()) {
    const [left, top] = [Math.max(from.x, to.x), Math.max(from.y, to.y)];
    const [right, bottom] = [Math.min(from.x, to.x) + 1, Math.min(from.y, to.y) + 1];
    const gap = Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
    if (!oneWay) depth = Math.max(depth, radius - gap);
  }
  return depth;
}

export function playFenced(seed: number, ticks = 300) {
  const random = seededRandom(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  const pick = <T>(choices: T[]) => choices[below(choices.length)];
  const tileLocked = seed % 4 === 3;
  const grid = new Grid(24, 18, { directions: seed % 5 === 2 ? 4 : 8 });
  for (let count = pick([6, 14, 30]); count > 0; count--) randomFence(grid, below, 20);
  const pool = new LatePool(seed);
  const world = new World(grid, { pool, tileLocked, tickMs: pick([50, 50, 100, 200]) });
  const faults: string[] = [];
  let crossings = 0;
  const point = () => ({ x: random() * grid.width, y: random() * grid.height });
  const offset = (length: number) => ({ x: length * (2 * random() - 1), y: length * (2 * random() - 1) });
  const unit = () => pick(world.unitIds());
  const units = () => world.unitIds().filter(() => below(2) === 0);
  const places = new Map<number, Point>();
  /** A unit that is set down may have come by a way round, and one that walks by none. */
  const check = (cause: string, margin: number) => {
    for (const id of world.unitIds()) {
      const [former, now] = [places.get(id), world.unit(id)];
      places.set(id, now);
      const where = `unit ${id} of radius ${now.radius} at ${now.x},${now.y}, on tick ${world.tick} after ${cause}`;
      if (margin === 0 && depthInFences(grid, now) > 0.02) faults.push(`${where} is in a fence`);
      if (!former || apart(former, now) < 1e-6) continue;
      const isLong = apart(former, now) > 0.7;
      if (!isWayFree(grid, former, now, margin || (isLong ? 6 : 0)))
        faults.push(`${where} came from ${former.x},${former.y}`);
      const [from, to] = [former, now].map(cellOf);
      if (apart(from, to) === 1 && isBarred(grid, to.x, to.y, from.x - to.x, from.y - to.y)) crossings++;
    }
  };
  /** Only a pen that is full or too small overflows, so nothing is put into a small one. */
  const isRoomy = (at: Point) => new Pathfinder(grid).reachable(at, 12, { size: 1 }).length > 120;
  const spawn = () => {
    const at = point();
    const radius = pick(tileLocked ? [0.4, 0.5] : [0.4, 0.4, 0.15, 0.5, 0.6, 0.9, 1.2]);
    if (world.unitCount >= 40 || !isRoomy(at)) return;
    for (let count = radius > 0.5 ? 1 : pick([1, 6]); count > 0; count--) {
      const id = world.spawn({
        ...at,
        radius,
        speed: pick([5, 5, 2, 12]),
        team: pick([undefined, "red", "blue"]),
      });
      places.set(id, at);
    }
    check("a spawn", 30);
  };
  const actions = [
    spawn,
    () => world.move(units(), point()),
    () => world.move(units(), point()),
    () => world.move(units(), point(), tileLocked ? {} : { formation: "box" }),
    () => world.follow(units(), unit()),
    () => world.hold([unit()]),
    () => world.steer(unit(), offset(2)),
    () => world.steer(unit(), offset(2)),
    () => world.push(unit(), offset(5), { durationMs: pick([0, 200, 600]) }),
    () => world.push(unit(), offset(5), { through: "units" }),
    () => {
      randomFence(grid, below);
      pool.tick();
      world.step();
      // It may have left a wide unit no room on its own side.
      for (const id of world.unitIds()) if (world.unit(id).radius > 0.5) places.delete(id);
      check("a new fence", 30);
    },
    () => {
      const at = world.unit(unit());
      if (isRoomy(at) && at.radius <= 0.5) world.place(at, { displace: true });
      check("building", 30);
    },
  ];
  for (let tries = 0; world.unitCount < 15 && tries < 100; tries++) spawn();
  while (world.tick < ticks && faults.length === 0 && world.unitCount > 0) {
    while (random() < 0.3) pick(actions)();
    pool.tick();
    world.step();
    check("a step", 0);
  }
  return { faults, crossings };
}
