import type { Grid, OrderOutcome, Point, Rect, SpawnOptions, WorldOptions } from "../../server/index.js";
import { World } from "../../server/index.js";
import { LATE_SEED, LatePool, late } from "./late-pool.js";

export const TICKS_PER_SECOND = 20;
export const centre = ({ x, y }: Point) => ({ x: x + 0.5, y: y + 0.5 });
export const apart = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

const covers = (rect: Rect, x: number, y: number) =>
  x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;

/** How far a disc reaches into the blocked cells round it, worked out with nothing but `isBlocked`. */
export function wallDepth(
  isBlocked: (x: number, y: number) => boolean,
  { x, y, radius }: Point & { radius: number },
) {
  let depth = 0;
  for (let row = Math.floor(y - radius); row <= y + radius; row++) {
    for (let column = Math.floor(x - radius); column <= x + radius; column++) {
      if (!isBlocked(column, row)) continue;
      const gap = Math.hypot(Math.max(column - x, 0, x - column - 1), Math.max(row - y, 0, y - row - 1));
      depth = Math.max(depth, radius - gap);
    }
  }
  return depth;
}

/** A world whose every tick is checked: no disc in a wall, and no unit faster than 1.5 times its speed. */
export class WatchedWorld {
  readonly world: World;
  readonly outcomes: (OrderOutcome & { tick: number })[] = [];
  readonly trails = new Map<number, Point[]>();
  /** Units that may jump in the next tick, having been teleported or built upon. */
  readonly excused = new Set<number>();
  lastMovedAt = 0;

  /** It drives a `LatePool` itself. */
  constructor(
    readonly grid: Grid,
    {
      pool = LATE_SEED && !late.isExempt ? new LatePool(LATE_SEED) : undefined,
      ...options
    }: WorldOptions = {},
  ) {
    this.world = new World(grid, { pool, ...options });
    if (!(pool instanceof LatePool)) return;
    const step = this.world.step.bind(this.world);
    this.world.step = () => {
      pool.tick();
      return step();
    };
  }

  spawn(options: SpawnOptions) {
    const id = this.world.spawn(options);
    this.trails.set(id, [this.world.unit(id)]);
    return id;
  }

  /** `count` units packed round a point. */
  spawnMany(count: number, options: SpawnOptions) {
    return Array.from({ length: count }, () => this.spawn(options));
  }

  step() {
    const { world, grid } = this;
    for (const outcome of world.step()) this.outcomes.push({ ...outcome, tick: world.tick });
    for (const { unit } of world.crossed) this.excused.add(unit);
    for (const [id, trail] of this.trails) {
      if (!world.has(id)) continue;
      const unit = world.unit(id);
      const moved = apart(unit, trail.at(-1)!);
      const gates = world
        .structures()
        .filter(({ gate, team }) => gate && (team === unit.team || world.allies(team).includes(unit.team)));
      const isWall = (x: number, y: number) =>
        grid.isBlocked(x, y) && !gates.some((gate) => covers(gate, x, y));
      const depth = unit.flies ? 0 : wallDepth(isWall, unit);
      const where = () => `unit ${id} at ${unit.x},${unit.y} on tick ${world.tick}`;
      if (!(depth <= 0.02)) throw new Error(`${where()} is ${depth} into a wall`);
      if (!(moved <= (1.5 * unit.speed * world.tickMs) / 1000 || this.excused.has(id))) {
        throw new Error(`${where()} moved ${moved}`);
      }
      if (moved > 0) this.lastMovedAt = world.tick;
      trail.push({ x: unit.x, y: unit.y });
    }
    this.excused.clear();
  }

  run(ticks: number) {
    for (let tick = 0; tick < ticks; tick++) this.step();
  }

  /** Steps until `count` outcomes have come in all, or the time is up, and returns their names. */
  runUntilOutcomes(count: number, seconds = 30) {
    for (let tick = 0; tick < seconds * TICKS_PER_SECOND && this.outcomes.length < count; tick++) this.step();
    return this.outcomes.map(({ outcome }) => outcome);
  }

  /** How often, in all, a unit's step has led back against its last. */
  reversals() {
    return [...this.trails.values()].flatMap((trail) => {
      const steps = trail
        .slice(1)
        .map(({ x, y }, tick) => ({ x: x - trail[tick].x, y: y - trail[tick].y }))
        .filter(({ x, y }) => Math.hypot(x, y) > 0.005);
      return steps.slice(1).filter(({ x, y }, last) => x * steps[last].x + y * steps[last].y < 0);
    }).length;
  }

  /** The deepest overlap of two discs, as a share of their joint radii. */
  worstOverlap() {
    const units = this.world.unitIds().map((id) => this.world.unit(id));
    let worst = 0;
    for (const [index, a] of units.entries()) {
      for (const b of units.slice(0, index)) worst = Math.max(worst, 1 - apart(a, b) / (a.radius + b.radius));
    }
    return worst;
  }
}
