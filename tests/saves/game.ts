import { Grid, type Point, World, type WorldOptions } from "../../server/browser.js";
import { seededRandom } from "../../shared/random.js";
import type { ManualPool } from "../support/manual-pool.js";

const WIDTH = 30;
const HEIGHT = 24;
const classes = { wader: { water: { cost: 12, speed: 0.5 } }, walker: { water: "forbidden" as const } };
const TEAMS = [undefined, "red", "blue"];
const SIDES = [undefined, { owner: "ann", team: "red" }, { owner: "bo", team: undefined }];

export type Call = (world: World) => unknown;

/** A call's result or its error, so that two worlds can be compared on both. */
export function attempt(call: Call, world: World) {
  try {
    return call(world);
  } catch (error) {
    return String(error);
  }
}

/** A seeded game that uses every feature. Its calls are fixed when they are drawn, so copies can be told the same. */
export class Game {
  readonly world: World;
  readonly random: () => number;

  /** With `hides`, most orders are a client's, in a room with fog or `canSee`. */
  constructor(
    seed: number,
    pool?: WorldOptions["pool"],
    private readonly hides = seed % 3 === 2,
  ) {
    this.random = seededRandom(seed);
    const density = this.random() * 0.2;
    const directions = seed % 5 === 3 ? 4 : 8;
    const grid = Grid.from(WIDTH, HEIGHT, () => this.chance(density), { directions });
    const tickMs = this.pick([50, 50, 33, 100]);
    this.world = new World(grid, {
      pool,
      classes,
      tickMs,
      transparent: ["water"],
      opaque: seed % 4 < 2 ? ["bush"] : [],
      tileLocked: seed % 4 === 3,
      historyMs: (seed % 2) * 300,
      visibility: hides ? { fog: seed % 7 !== 0, walls: seed % 2 === 0, asksHost: seed % 7 < 2 } : undefined,
    } as WorldOptions);
    for (let count = 0; count < 25; count++) attempt(this.spawn(), this.world);
  }

  /** Tells some worlds the same few things, and returns what each answered. */
  tell(worlds = [this.world]) {
    const results = worlds.map((): unknown[] => []);
    while (this.chance(0.45)) {
      const call = this.pick(this.calls)();
      for (const [index, world] of worlds.entries()) results[index].push(attempt(call, world));
    }
    if (this.hides && this.world.options.visibility?.asksHost) {
      const isShown = (_: unknown, id: number) => (id + (this.world.tick >> 4)) % 3 !== 0;
      // As a recording would: the questions are the first world's, and the others are told its answers.
      for (const [side, id, shown] of Reflect.get(this.world, "parts").knowledge.verdicts.changes(isShown))
        for (const world of worlds) world.apply("reveal", { side, id, isShown: shown });
    }
    return results;
  }

  chance(probability: number) {
    return this.random() < probability;
  }

  pick<T>(choices: readonly T[]) {
    return choices[Math.floor(this.random() * choices.length)];
  }

  private readonly calls: (() => Call)[] = [
    ...Array(4).fill(() =>
      this.order("move", this.point(2), { partial: this.chance(0.8), range: this.pick([0, 0, 0, 2.5]) }),
    ),
    ...Array(2).fill(() =>
      this.order("move", this.point(), { formation: this.pick(["keep", "box", "line", "column"]) }),
    ),
    () => this.order("approach", this.area(), { range: this.pick([undefined, 2]) }),
    () =>
      this.order("follow", this.unit(), {
        range: this.pick([undefined, 0, 3]),
        lineOfSight: this.chance(0.3),
      }),
    () => this.order("patrol", [this.point(), this.point(), this.point()].slice(this.pick([0, 2])), {}),
    () => this.call("hold", [this.unit()], { queue: this.chance(0.3) }),
    () => this.call("stop", this.units()),
    () => this.call(this.chance(0.2) ? "pause" : "resume", this.units()),
    () => this.call("steer", this.unit(), this.pick([{ x: -0, y: 0 }, this.offset(1), this.offset(1)])),
    () => this.call("push", this.unit(), this.offset(3), { durationMs: this.pick([undefined, 0, 600]) }),
    () =>
      this.call("push", this.unit(), this.offset(6), {
        through: this.pick(["units", "all"]),
        durationMs: this.pick([0, 600]),
      }),
    () => this.call("face", this.unit(), this.pick([null, 2, -1])),
    () =>
      this.call("setGait", this.unit(), {
        speed: this.pick([0, 2, 7, 11]),
        turnSpeed: this.pick([3, Infinity]),
      }),
    () => this.call("setUnit", this.unit(), this.traits()),
    () => this.spawn(),
    () => this.call("despawn", this.unit()),
    () => this.call("teleport", this.unit(), this.point(2)),
    () =>
      this.call("place", this.area(), {
        team: this.pick(TEAMS),
        gate: this.chance(0.5),
        displace: this.chance(0.4),
        keepConnected: [this.point(), this.point()],
      }),
    () => this.call("tryPlace", this.area()),
    () => this.call("ally", "red", "blue", this.chance(0.5)),
    () => this.order("move", this.point(), { maxCost: 12, waitMs: this.pick([0, 500, Infinity]) }),
    () => this.fence(),
    () => this.call("demolish", this.pick(this.world.structures())?.id ?? 99),
    () => this.edit("edit", { ...this.area(), blocked: this.chance(0.4) }),
    () => this.edit("edit", { ...this.area(), penalty: this.pick([0, 10, 200]) }),
    () => this.edit("edit", { ...this.area(), terrain: this.pick(["water", "ground", "bush"]) }),
    () =>
      this.chance(0.2)
        ? this.edit("shape", this.pick([{}, { blur: 1 }]))
        : this.edit("unlink", this.pick(this.world.grid.links())?.id ?? 99),
    () =>
      this.edit("link", this.point(), this.point(), {
        oneWay: this.chance(0.3),
        durationMs: this.pick([0, 400]),
        classes: this.pick([undefined, undefined, ["wader"]]),
      }),
  ];

  /** A run of it, which now and then is taken down instead. */
  private fence(): Call {
    const { x, y } = this.point();
    const [dx, dy] = this.pick([
      [1, 0],
      [0, 1],
      [-1, 0],
      [0, -1],
    ]);
    const name = this.chance(0.8) ? "fence" : "unfence";
    const options = { oneWay: this.chance(0.4), transparent: this.chance(0.3) };
    const sides = Array.from({ length: this.pick([1, 3, 9]) }, (_, at) => ({
      x: x + at * dy,
      y: y + at * dx,
    }));
    return (world) =>
      sides.map((from) => this.edit(name, from, { x: from.x + dx, y: from.y + dy }, options)(world));
  }

  private call(name: string, ...args: unknown[]): Call {
    return (world) => Reflect.get(world, name).apply(world, args);
  }

  private edit(name: string, ...args: unknown[]): Call {
    return ({ grid }) => Reflect.get(grid, name).apply(grid, args);
  }

  private order(name: string, goal: unknown, options: object) {
    const side = this.hides ? this.pick(SIDES) : undefined;
    return this.call(name, this.units(), goal, { ...options, queue: this.chance(0.25), onBehalfOf: side });
  }

  private spawn() {
    const radius = this.pick([0.4, 0.4, 0.4, 0.3, 0.15, 0.5, 0.51, 0.9]);
    const speed = this.pick([5, 5, 2, 9, 40]);
    return this.call("spawn", { ...this.point(), ...this.traits(), radius, speed, flies: this.chance(0.1) });
  }

  private traits() {
    return {
      owner: this.pick([undefined, "ann", "bo"]),
      team: this.pick([...TEAMS, null]),
      mass: this.pick([undefined, undefined, 5]),
      collides: this.pick([undefined, true, true, true, false]),
      layers: this.pick([undefined, 1, 1, 2, 3]),
      movementClass: this.pick([undefined, undefined, "wader", "walker"]),
      heading: this.pick([undefined, 1, -Math.PI]),
      sight: this.pick([undefined, 3]),
      data: this.pick([undefined, { health: this.random() }, { health: undefined, name: "Ünit \ud800" }]),
    };
  }

  private point(margin = 0): Point {
    return {
      x: this.random() * (WIDTH + 2 * margin) - margin,
      y: this.random() * (HEIGHT + 2 * margin) - margin,
    };
  }

  private offset(most: number): Point {
    return { x: (2 * this.random() - 1) * most, y: (2 * this.random() - 1) * most };
  }

  private area() {
    const { x, y } = this.point();
    return {
      x: Math.floor(x),
      y: Math.floor(y),
      width: this.pick([1, 1, 2, 5]),
      height: this.pick([1, 1, 2, 5]),
    };
  }

  private unit() {
    return this.pick(this.world.unitIds()) ?? 0;
  }

  private units() {
    const share = this.pick([0, 0, 0.2, 0.8]);
    return [this.unit(), ...this.world.unitIds().filter(() => this.chance(share))];
  }
}

/** Late, reordered, stale, refused and failed searches. */
export function misbehave(pool: ManualPool, game: Game) {
  if (game.chance(0.1)) pool.refusal = game.chance(0.2) ? "the queue is full" : undefined;
  for (let index = pool.waiting.length - 1; index >= 0; index--) {
    if (game.chance(0.5)) pool.search(index);
    if (game.chance(0.02)) pool.deliver(index, { failure: "the worker died", isRefusal: game.chance(0.5) });
    else if (game.chance(0.3)) pool.deliver(index);
  }
}

export const seeds = (count: number) =>
  Array.from({ length: Number(process.env.GRIDMARCH_SEEDS ?? count) }, (_, index) => index + 1);

/** All that a user can read of a world, with no hash involved. */
export const viewOf = (world: World) => ({
  tick: world.tick,
  units: world
    .unitIds()
    .map((id) => ({ ...world.unit(id), orders: world.ordersOf(id), route: world.route(id) })),
  structures: world.structures(),
  grid: world.grid.toData(),
});
