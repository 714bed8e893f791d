// Adds and removes players' units, a bounded number each tick, so that the largest army to come or go costs other
// players no long tick. Jobs are taken in turn; one that fits what is left of this tick's budget is done at once.
import type { Point } from "../../../shared/space.js";
import type { SpawnOptions } from "../../../shared/unit-fields.js";
import type { World } from "../../world/world.js";

/** Work is counted in looks at a cell. A tick's budget takes about as long as moving 10,000 units. */
const WORK_PER_TICK = 1200;
const SPAWN_WORK = 4;
const REMOVAL_WORK = 3;
/** A cell is free if no unit is this near its centre. */
const FREE_RADIUS = 0.8;
const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

/** Yields the work that it has done. */
type Job = Generator<number, void>;
type Traits = Omit<SpawnOptions, "x" | "y"> & { owner: string };

export class Spawner {
  private readonly jobs: Job[] = [];
  /** Units that are promised and not yet spawned, for each open request. */
  private readonly owed = new Set<{ owner: string; count: number }>();
  private workLeft = WORK_PER_TICK;

  constructor(private readonly world: World) {}

  /** How many units there will be, of one owner or of all, once every request has been met. */
  expectedUnits(owner?: string): number {
    let count = owner === undefined ? this.world.unitCount : this.world.unitIds(owner).length;
    for (const debt of this.owed) if (owner === undefined || debt.owner === owner) count += debt.count;
    return count;
  }

  /** Spawns all of the units or, if they do not fit, none, and says which. */
  spawn(count: number, near: Point, traits: Traits): Promise<boolean> {
    const debt = { owner: traits.owner, count };
    this.owed.add(debt);
    return new Promise((resolve) => this.start(this.spawning(debt, near, traits, resolve)));
  }

  removeUnitsOf(owner: string): void {
    this.start(this.removing(() => this.world.unitIds(owner)));
  }

  setTeam(owner: string, team: string): void {
    this.start(this.settingTeam(owner, team));
  }

  tick(): void {
    this.work();
    this.workLeft = WORK_PER_TICK;
  }

  private start(job: Job): void {
    this.jobs.push(job);
    this.work();
  }

  private work(): void {
    while (this.jobs.length > 0 && this.workLeft > 0) {
      const step = this.jobs[0].next();
      if (step.done) this.jobs.shift();
      else this.workLeft -= step.value;
    }
  }

  /** The first unit finds open ground, and the rest gather round it, so that none starts across a wall. */
  private *spawning(
    debt: { owner: string; count: number },
    near: Point,
    traits: Traits,
    finish: (fits: boolean) => void,
  ): Job {
    const { world } = this;
    const ids: number[] = [];
    let cells: Generator<Point, undefined> | undefined;
    while (debt.count > 0) {
      yield 1;
      const cell = cells?.next().value;
      if (cell && world.unitsWithin(cell, FREE_RADIUS).length > 0) continue;
      const { x, y } = cell ?? near;
      try {
        ids.push(world.spawn({ ...traits, x, y }));
      } catch {
        yield* this.removing(() => ids);
        break;
      }
      debt.count--;
      cells ??= this.cellsAround(world.unit(ids[0]));
      yield SPAWN_WORK;
    }
    this.owed.delete(debt);
    finish(debt.count === 0);
  }

  private *removing(listIds: () => number[]): Job {
    for (const id of listIds()) {
      this.world.despawn(id);
      yield REMOVAL_WORK;
    }
  }

  private *settingTeam(owner: string, team: string): Job {
    for (const id of this.world.unitIds(owner)) {
      this.world.setUnit(id, { team });
      yield SPAWN_WORK;
    }
  }

  /** The centres of open cells, nearest first by walking. */
  private *cellsAround(from: Point): Generator<Point, undefined> {
    const { grid } = this.world;
    const reached = new Set([grid.cellAt(from.x, from.y)]);
    for (const cell of reached) {
      const x = (cell % grid.width) + 0.5;
      const y = Math.floor(cell / grid.width) + 0.5;
      yield { x, y };
      for (const [dx, dy] of SIDES)
        if (!grid.isBlocked(x + dx, y + dy)) reached.add(grid.cellAt(x + dx, y + dy));
    }
  }
}
