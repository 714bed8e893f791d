import { Grid } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { LatePool } from "../support/late-pool.js";
import { centre } from "../support/watched-world.js";
import { TileWorld } from "./tiles-world.js";

const [WIDTH, HEIGHT] = [18, 12];
const SLOWEST = 2;

/**
 * Friends of several speeds with an order each, among walls, links, holders and followers, and with late answers.
 * Returns what went wrong: a move that did not end, or that did not arrive although its way was plainly free.
 */
export function faultsOf(seed: number): string[] {
  const random = seededRandom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const walls = pick([0.05, 0.15, 0.25]);
  const grid = Grid.from(WIDTH, HEIGHT, () => random() < walls, { directions: pick([4, 8]) });
  const cells = Array.from({ length: WIDTH * HEIGHT }, (_, at) => ({
    x: at % WIDTH,
    y: Math.floor(at / WIDTH),
  }));
  const open = cells.filter(({ x, y }) => !grid.isBlocked(x, y));
  const dealer = (list) => () => list.splice(Math.floor(random() * list.length), 1)[0];
  const deal = dealer([...open]);
  const holders = Array.from({ length: pick([0, 3, 6]) }, deal);
  const dealGoal = dealer(open.filter((cell) => !holders.includes(cell)));
  for (let count = pick([0, 1, 3]); count > 0; count--)
    grid.link(dealGoal(), dealGoal(), { durationMs: pick([0, 300]) });
  const pool = new LatePool(seed);
  const scene = new TileWorld(grid, { pool, tickMs: pick([50, 50, 200]) });
  const { world } = scene;
  const spawn = (cell) =>
    world.spawn({ ...centre(cell), speed: pick([SLOWEST, 4, 4, 9]), mass: pick([1, 1, 3]) });
  world.hold(holders.map(spawn));
  const walkers = new Map(Array.from({ length: pick([4, 15, 30]) }, () => [spawn(deal()), dealGoal()]));
  const followers = Array.from({ length: pick([0, 3]) }, () => spawn(deal()));
  for (let count = pick([0, 15]); count > 0; count--) spawn(deal());
  for (const [id, goal] of walkers) world.move([id], centre(goal));
  for (const id of followers) world.follow([id], pick([...walkers.keys()]));

  /** Whether a walk leads to a goal past all that stand firm. Friends can make way only where there is room for it. */
  const isPlainlyFree = (id, goal) => {
    const firm = followers.map((follower) => world.unit(follower));
    const shut = new Set([...holders, ...firm].map(({ x, y }) => grid.cellAt(x, y)));
    const reached = new Set([grid.cellAt(world.unit(id).x, world.unit(id).y)]);
    let forks = 0;
    for (const cell of reached) {
      const { x, y } = cells[cell];
      const besides = [
        [x + 1, y],
        [x - 1, y],
        [x, y + 1],
        [x, y - 1],
      ]
        .filter(([column, row]) => !grid.isBlocked(column, row))
        .map(([column, row]) => grid.cellAt(column, row))
        .filter((next) => !shut.has(next));
      if (besides.length > 2) forks++;
      for (const next of besides) reached.add(next);
    }
    const crowd = world
      .unitIds()
      .filter((other) => reached.has(grid.cellAt(world.unit(other).x, world.unit(other).y)));
    return reached.has(grid.cellAt(goal.x, goal.y)) && forks >= crowd.length;
  };

  const faults: string[] = [];
  // Long enough for the slowest to visit every cell.
  while (walkers.size > 0 && (world.tick * world.tickMs) / 1000 < cells.length / SLOWEST) {
    // One that arrives early in a tick may be making way for another at its end.
    const before = new Map([...walkers.keys()].map((id) => [id, `${scene.cellOf(id)}`]));
    pool.tick();
    scene.step();
    for (const { unit, outcome } of scene.outcomes.splice(0)) {
      const goal = walkers.get(unit);
      walkers.delete(unit);
      const isThere =
        outcome === "arrived" && [before.get(unit), `${scene.cellOf(unit)}`].includes(`${goal.x},${goal.y}`);
      if (!isThere && (outcome === "arrived" || outcome === "stuck") && isPlainlyFree(unit, goal))
        faults.push(
          `seed ${seed}: unit ${unit} ended ${outcome} at ${scene.cellOf(unit)} on tick ${world.tick}`,
        );
    }
  }
  return [...faults, ...[...walkers.keys()].map((id) => `seed ${seed}: the move of unit ${id} never ended`)];
}
