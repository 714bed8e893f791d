import { Grid, type Point, type WorldOptions } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { ManualPool } from "../support/manual-pool.js";
import { WatchedWorld } from "../support/watched-world.js";

const WIDTH = 28;
const HEIGHT = 22;
const classes = { wader: { water: { cost: 12, speed: 0.5 } }, walker: { water: "forbidden" as const } };

/** Throws random orders, edits, spawns, and late, reordered or failed searches at a watched world. */
export class Chaos {
  readonly pool = new ManualPool();
  readonly watched: WatchedWorld;
  /** "order:unit" for every order given to a unit. */
  readonly owed: string[] = [];
  readonly started: string[] = [];
  private readonly random: () => number;
  private readonly largestRadius: number;

  constructor(seed: number, options: WorldOptions = {}) {
    this.random = seededRandom(seed);
    this.largestRadius = options.tileLocked ? 0.5 : Infinity;
    const density = this.random() * 0.25;
    const grid = Grid.from(WIDTH, HEIGHT, (x, y) => (x > 7 || y > 7) && this.random() < density);
    this.watched = new WatchedWorld(grid, { pool: this.pool, classes, ...options });
    for (let count = 0; count < 20; count++) this.spawn();
  }

  tick(withInput: boolean) {
    while (withInput && this.chance(0.45)) this.pick(this.actions)();
    for (let index = this.pool.waiting.length - 1; index >= 0; index--) {
      if (this.chance(0.5)) this.pool.search(index);
      if (withInput && this.chance(0.005)) this.pool.deliver(index, { failure: "the worker died" });
      else if (this.chance(0.4)) this.pool.deliver(index);
    }
    this.watched.step();
    for (const { order, unit } of this.watched.world.started) this.started.push(`${order}:${unit}`);
  }

  /** Ends follow, patrol and hold, which may have been waiting in a queue. */
  stopEndlessOrders() {
    const { world } = this.watched;
    world.resume(world.unitIds());
    world.stop(world.unitIds().filter((id) => !["idle", "move"].includes(world.unit(id).activity)));
  }

  private readonly actions = [
    ...Array(5).fill(() =>
      this.order((ids, queue) =>
        this.watched.world.move(ids, this.point(2), {
          queue,
          partial: this.chance(0.8),
          range: this.pick([0, 0, 0, 2.5]),
        }),
      ),
    ),
    () =>
      this.order((ids, queue) =>
        this.watched.world.follow(ids, this.someUnit(), { queue, range: this.pick([undefined, 0, 3]) }),
      ),
    () =>
      this.order((ids, queue) =>
        this.watched.world.patrol(ids, [this.point(), this.point()].slice(this.pick([0, 1])), { queue }),
      ),
    () => this.order((ids, queue) => this.watched.world.hold(ids.slice(0, 2), { queue }), 2),
    () => this.watched.world.stop(this.someUnits()),
    () => this.watched.world[this.chance(0.3) ? "pause" : "resume"](this.someUnits()),
    () => this.watched.world.setGait(this.someUnit(), { speed: 2 + this.random() * 10 }),
    () => this.spawn(),
    () => this.watched.world.unitCount > 10 && this.watched.world.despawn(this.someUnit()),
    () => this.teleport(),
    () => this.edit({ blocked: true }),
    () => this.edit({ blocked: false }),
    () => this.edit({ penalty: this.pick([0, 10, 200]) }),
    () => this.edit({ terrain: this.pick(["water", "ground"]) }),
    () => {
      this.pool.refusal = this.chance(0.1) ? "the queue is full" : undefined;
    },
  ];

  private order(give: (ids: number[], queue: boolean) => number, most = Number.POSITIVE_INFINITY) {
    const ids = this.someUnits().slice(0, most);
    const order = give(ids, this.chance(0.25));
    this.owed.push(...ids.map((id) => `${order}:${id}`));
  }

  private spawn() {
    const options = {
      ...this.point(),
      radius: Math.min(this.largestRadius, this.pick([0.4, 0.4, 0.4, 0.3, 0.15, 0.5, 0.51, 0.9])),
      speed: this.pick([5, 5, 2, 9, 40]),
      turnSpeed: this.pick([12, 12, 3, 100]),
      turnDistance: this.pick([0.5, 0, 2]),
      stoppingDistance: this.pick([0.5, 0, 3]),
      movementClass: this.pick([undefined, "wader", "walker"]),
    };
    // Edits spare a corner, so there is always room.
    if (this.watched.world.unitCount < 40) this.watched.spawn(options);
  }

  private teleport() {
    const id = this.someUnit();
    this.watched.world.teleport(id, this.point(2));
    this.watched.excused.add(id);
  }

  private edit(change: object) {
    const area = {
      x: Math.floor(this.point().x),
      y: Math.floor(this.point().y),
      width: this.pick([1, 1, 2, 6]),
      height: this.pick([1, 1, 2, 6]),
    };
    if (area.x <= 7 && area.y <= 7) return;
    const { world, grid, excused } = this.watched;
    grid.edit({ ...area, ...change });
    for (const id of world.unitIds()) {
      const { x, y, radius } = world.unit(id);
      const covers = (value: number, from: number, length: number) =>
        value + radius > from && value - radius < from + length;
      if (covers(x, area.x, area.width) && covers(y, area.y, area.height)) excused.add(id);
    }
  }

  private point(margin = 0): Point {
    return {
      x: this.random() * (WIDTH + 2 * margin) - margin,
      y: this.random() * (HEIGHT + 2 * margin) - margin,
    };
  }

  private someUnit() {
    return this.pick(this.watched.world.unitIds());
  }

  private someUnits() {
    const share = this.pick([0, 0, 0.2, 0.8]);
    return [...new Set([this.someUnit(), ...this.watched.world.unitIds().filter(() => this.chance(share))])];
  }

  private chance(probability: number) {
    return this.random() < probability;
  }

  private pick<T>(choices: T[]) {
    return choices[Math.floor(this.random() * choices.length)];
  }
}
