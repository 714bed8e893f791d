// A seeded world of discs that mixes every feature, with late answers. It takes random input for a while, and is then
// left alone with its patrols, followers and holders. It lists the orders that do not end, or end wrongly.
import { Grid, type Point, type Rect } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { randomFence } from "../search/reference.js";
import { LatePool } from "../support/late-pool.js";
import { apart, WatchedWorld } from "../support/watched-world.js";
import { type Disc, plainlyReachable } from "./liveness-oracle.js";

const INPUT_SECONDS = 12;
/** The documented time without headway after which a move is `stuck`. */
const STUCK_SECONDS = 10;
/** A unit has this long to notice that the map has changed. */
const NOTICE_SECONDS = 4;
const WADING = 0.5;
const classes = { wader: { water: { cost: 12, speed: WADING } }, walker: { water: "forbidden" as const } };

interface Move {
  goal: Point;
  /** Of the slowest unit that this one may have to wait for. */
  speed: number;
  label: string;
}

export class Liveness {
  readonly watched: WatchedWorld;
  readonly faults: string[] = [];
  private readonly random: () => number;
  private readonly size: { width: number; height: number };
  private readonly moves = new Map<number, Move>();
  private readonly follows = new Map<number, { target: number; range: number }>();
  /** By unit: its present move, when that was last disturbed, and its longest route since. */
  private readonly walks = new Map<number, { order: number; since: number; length: number }>();
  /** By unit: when it last held, followed or was paused. */
  private readonly firmAt = new Map<number, number>();
  private readonly squads: number[][] = [];
  private editedAt = 0;

  constructor(seed: number, fences = 0) {
    this.random = seededRandom(seed);
    this.size = { width: this.pick([24, 36, 56]), height: this.pick([16, 24, 32]) };
    const grid = new Grid(this.size.width, this.size.height, { directions: this.pick([8, 8, 8, 4]) });
    const tickMs = this.pick([50, 50, 50, 1000 / 30, 100, 200]);
    this.watched = new WatchedWorld(grid, { pool: new LatePool(seed), classes, tickMs });
    for (let count = this.pick([0, 1, 2]); count > 0; count--) this.buildWall();
    for (let count = this.pick([2, 6, 14]); count > 0; count--) this.edit();
    for (let count = 0; count < fences; count++)
      randomFence(grid, (limit) => Math.floor(this.random() * limit));
    for (let count = this.pick([0, 1, 3]); count > 0; count--) this.link();
    for (let count = this.pick([2, 3, 5]); count > 0; count--) this.spawnSquad();
  }

  get world() {
    return this.watched.world;
  }

  private get seconds() {
    return (this.world.tick * this.world.tickMs) / 1000;
  }

  play(eachTick = () => {}) {
    const { world } = this;
    for (
      let lastBusyAt = 0;
      this.seconds < lastBusyAt + (this.follows.size > 0 ? STUCK_SECONDS : 1);
      eachTick()
    ) {
      const hasInput = this.seconds < INPUT_SECONDS;
      if (hasInput && this.random() < world.tickMs / 400) this.pick(this.actions)();
      // Pushes and evictions are jumps. The chaos tests check speeds under edits.
      if (this.seconds < INPUT_SECONDS + 1) for (const id of world.unitIds()) this.watched.excused.add(id);
      if (!hasInput) world.resume(world.unitIds().filter((id) => world.unit(id).paused));
      const told = this.watched.outcomes.length;
      this.watched.step();
      for (const outcome of this.watched.outcomes.slice(told)) this.judgeOutcome(outcome);
      if (world.tick % 5 === 0) for (const id of world.unitIds()) this.watch(id);
      if (hasInput || this.walks.size > 0) lastBusyAt = this.seconds;
    }
    for (const id of world.unitIds()) this.judgeFollower(id);
    return this.faults;
  }

  /** A move may walk three times its route and 30 cells, be held up twice, and wait a second for each other unit. */
  private watch(id: number) {
    const { world, seconds } = this;
    const { activity, paused } = world.unit(id);
    if (paused || activity === "hold" || activity === "follow") this.firmAt.set(id, seconds);
    const order = world.plan(id).orders[0]?.order;
    const move = this.moves.get(order);
    if (!move) return void this.walks.delete(id);
    if (this.walks.get(id)?.order !== order || seconds < INPUT_SECONDS)
      this.walks.set(id, { order, since: seconds, length: 0 });
    const walk = this.walks.get(id);
    walk.length = Math.max(walk.length, world.route(id).distance, apart(world.unit(id), move.goal));
    if (seconds - walk.since < (3 * walk.length + 30) / move.speed + 2 * STUCK_SECONDS + world.unitCount)
      return;
    this.report(id, `has not ended its ${move.label}`);
    world.stop([id]);
  }

  private judgeOutcome({ unit, order, outcome }: WatchedWorld["outcomes"][number]) {
    const move = this.moves.get(order);
    if (outcome !== "stuck" || !move || this.seconds < this.editedAt + NOTICE_SECONDS) return;
    const { team } = this.world.unit(unit);
    const bars = (other: number) => {
      const its = this.world.unit(other).team;
      return (team && its && team !== its) || this.firmAt.get(other) > this.seconds - STUCK_SECONDS;
    };
    const spots = plainlyReachable(this.world, unit, this.groundCovered(unit, bars));
    const isAtGoal = ({ x, y }: Point) =>
      Math.max(Math.abs(x - move.goal.x), Math.abs(y - move.goal.y)) < 0.5;
    if (spots.some(isAtGoal)) this.report(unit, `is stuck with a free way for its ${move.label}`);
  }

  private judgeFollower(id: number) {
    const { world } = this;
    const follow = this.follows.get(world.plan(id).orders[0]?.order);
    if (!follow) return;
    const target = world.unit(follow.target);
    const range = Math.max(follow.range, world.unit(id).radius + target.radius + 0.1);
    const hasStood = this.recentTrail(follow.target).every((point) => apart(point, target) < 0.1);
    if (!hasStood || this.recentTrail(id).some((point) => apart(point, target) <= range)) return;
    const isOnItsWay = world.route(id).points.length > 0 && !world.plan(id).waiting;
    const spots = plainlyReachable(
      world,
      id,
      this.groundCovered(id, () => true),
    );
    if (!isOnItsWay && spots.some((spot) => apart(spot, target) < follow.range))
      this.report(id, `has a free way to within ${follow.range} of unit ${follow.target}`);
  }

  /** Where the units that `id` could collide with, and that count, have lately been. */
  private groundCovered(id: number, counts: (other: number) => boolean): Disc[] {
    const { world } = this;
    const { flies, collides } = world.unit(id);
    return world.unitIds().flatMap((other) => {
      const its = world.unit(other);
      if (other === id || !collides || !its.collides || its.flies !== flies || !counts(other)) return [];
      return this.recentTrail(other).map((point) => ({ ...point, radius: its.radius }));
    });
  }

  private recentTrail(id: number) {
    return this.watched.trails.get(id).slice(-Math.ceil((1000 * STUCK_SECONDS) / this.world.tickMs));
  }

  private report(id: number, fault: string) {
    const { x, y } = this.world.unit(id);
    const where = `${x.toFixed(1)},${y.toFixed(1)} on tick ${this.world.tick}`;
    this.faults.push(`unit ${id} at ${where} ${fault} (${this.world.plan(id).waiting})`);
  }

  private readonly actions = [
    ...Array(4).fill(() => this.move()),
    ...Array(3).fill(() => this.move(this.pick(["keep", "box", "line", "column"]))),
    () => {
      const [ids, site] = [this.someUnits(), this.area()];
      const order = this.world.approach(ids, site, { range: this.pick([0.25, 2]), queue: this.chance(0.3) });
      this.expect(order, ids, site, "approach");
    },
    () => {
      const follow = { target: this.pick(this.world.unitIds()), range: this.pick([2, 3, 5]) };
      const ids = this.someUnits().filter((id) => id !== follow.target);
      this.follows.set(this.world.follow(ids, follow.target, { range: follow.range }), follow);
    },
    () => this.world.patrol(this.someUnits().slice(0, 4), [this.point(), this.point()]),
    () => this.world.hold(this.someUnits().slice(0, this.pick([1, 1, 4]))),
    () => this.world.pause(this.someUnits().slice(0, 2)),
    () =>
      this.world.push(this.pick(this.world.unitIds()), {
        x: 6 * this.random() - 3,
        y: 6 * this.random() - 3,
      }),
    () => this.pick([() => this.edit(), () => this.edit(), () => this.link(), () => this.unlink()])(),
  ];

  private move(formation?: "keep" | "box" | "line" | "column") {
    const [ids, goal] = [this.someUnits(), this.point()];
    const options = { formation, range: this.pick([0, 0, 0, 3]), queue: this.chance(0.3) };
    for (const group of formation || this.chance(0.7) ? [ids] : ids.map((id) => [id]))
      this.expect(
        this.world.move(group, goal, options),
        group,
        goal,
        `${formation ?? "move"} of ${group.length}`,
      );
  }

  private expect(order: number, ids: number[], goal: Point, kind: string) {
    const speeds = ids
      .map((id) => this.world.unit(id))
      .map((unit) => unit.speed * (unit.movementClass === "wader" ? WADING : 1));
    const label = `${kind} to ${goal.x.toFixed(1)},${goal.y.toFixed(1)}`;
    this.moves.set(order, { goal, speed: Math.min(...speeds), label });
  }

  /** A wall across the map. Each of its doors may be a gate, or be held. */
  private buildWall() {
    const { world } = this;
    const { height } = this.size;
    const x = 4 + Math.floor(this.random() * (this.size.width - 8));
    world.grid.edit({ x, y: 0, height, blocked: true });
    for (let count = this.pick([1, 2, 3]); count > 0; count--) {
      const door = { x, y: Math.floor(this.random() * (height - 2)), width: 1, height: this.pick([1, 2, 3]) };
      world.grid.edit({ ...door, blocked: false });
      if (this.chance(0.15)) world.place(door, { team: "red", gate: true });
      else if (this.chance(0.25)) this.guard(door);
    }
  }

  private guard({ x, y }: Point) {
    this.world.hold([this.watched.spawn({ x: x + 0.5, y: y + 0.5, team: this.pick([undefined, "blue"]) })]);
  }

  private edit() {
    const changes = [
      { blocked: true },
      { blocked: true },
      { blocked: false },
      { penalty: 30 },
      { terrain: "water" },
    ];
    this.world.grid.edit({ ...this.area(), ...this.pick<object>(changes) });
    this.editedAt = this.seconds;
  }

  private link() {
    const [from, to] = [this.area(), this.area()];
    if (apart(from, to) === 0) return;
    const classes = this.chance(0.15) ? ["wader"] : undefined;
    this.world.grid.link(from, to, { oneWay: this.chance(0.3), durationMs: this.pick([0, 0, 400]), classes });
    if (this.chance(0.3)) this.guard(this.pick([from, to]));
    this.editedAt = this.seconds;
  }

  private unlink() {
    const link = this.pick(this.world.grid.links());
    if (link) this.world.grid.unlink(link.id);
    this.editedAt = this.seconds;
  }

  private spawnSquad() {
    const traits = () => ({
      radius: this.pick([0.4, 0.4, 0.4, 0.25, 0.5, 0.7, 1]),
      speed: this.pick([5, 5, 3, 1.5, 9]),
      turnSpeed: this.pick([12, 12, 3]),
      mass: this.pick([1, 1, 1, 8]),
      movementClass: this.pick([undefined, undefined, "wader", "walker"]),
      flies: this.chance(0.1),
      collides: this.chance(0.95),
    });
    const [shared, isMixed] = [traits(), this.chance(0.5)];
    const squad = { ...this.point(), team: this.pick([undefined, "red", "red", "blue"]) };
    const spawn = () => this.watched.spawn({ ...squad, ...(isMixed ? traits() : shared) });
    this.squads.push(Array.from({ length: this.pick([1, 3, 6, 12]) }, spawn));
  }

  private someUnits() {
    const squad = this.pick(this.squads);
    return this.pick([squad, squad, [this.pick(squad)], [...new Set([...squad, ...this.pick(this.squads)])]]);
  }

  private point(): Point {
    return { x: this.random() * this.size.width, y: this.random() * this.size.height };
  }

  private area(): Rect {
    const { x, y } = this.point();
    return { x: Math.floor(x), y: Math.floor(y), width: this.pick([1, 2, 5]), height: this.pick([1, 2, 5]) };
  }

  private chance(probability: number) {
    return this.random() < probability;
  }

  private pick<T>(choices: T[]) {
    return choices[Math.floor(this.random() * choices.length)];
  }
}
