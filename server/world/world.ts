import type { OrderOutcome, UnitOrder } from "../../shared/outcomes.js";
import { type GridEdit, MAX_COORDINATE, type Point } from "../../shared/space.js";
import { checkBoolean, checkInteger, checkNumber, checkPoint } from "../grid/checks.js";
import { Grid } from "../grid/grid.js";
import { Crowd } from "./crowd.js";
import { Gatherings, Group } from "./gathering.js";
import { distance } from "./geometry.js";
import { hashScene } from "./hash.js";
import { MapWatch } from "./map-watch.js";
import { OrderBook } from "./order-book.js";
import { Pacing } from "./pacing.js";
import { wouldSeparate } from "./placement.js";
import { Relocation } from "./relocation.js";
import { Roster } from "./roster.js";
import { Scene } from "./scene.js";
import { Searches } from "./searches.js";
import { Spots } from "./spots.js";
import { Steering } from "./steering.js";
import { FollowTask } from "./tasks/follow.js";
import { HoldTask } from "./tasks/hold.js";
import { MoveTask } from "./tasks/move.js";
import { PatrolTask } from "./tasks/patrol.js";
import type { Task, TaskContext } from "./tasks/task.js";
import type {
  FollowOptions,
  Gait,
  MoveOptions,
  QueueOption,
  RemainingRoute,
  SpawnOptions,
  UnitSnapshot,
  WorldObserver,
  WorldOptions,
} from "./types.js";
import { checkGait, type Unit } from "./unit.js";

export const MAX_PATROL_POINTS = 64;

type Ids = readonly number[];
type TaskMaker = (units: Unit[], order: number) => (unit: Unit) => Task;

const checkLength = (name: string, value: number): number => checkNumber(name, value, 0, MAX_COORDINATE);

function copyPoint(name: string, point: Point): Point {
  const { x, y } = checkPoint(name, point);
  return { x, y };
}

function distinct(ids: Ids): Set<number> {
  if (!Array.isArray(ids)) throw new TypeError("ids must be an array of unit ids");
  return new Set(ids);
}

/** Units on a grid, their orders, and the tick that moves them. */
export class World {
  readonly tickMs: number;
  private readonly context: TaskContext;
  private readonly roster: Roster;
  private readonly gatherings: Gatherings;
  private readonly mapWatch: MapWatch;
  private readonly relocation: Relocation;
  private readonly pacing: Pacing;
  private readonly crowd: Crowd;
  private lastStarted: UnitOrder[] = [];
  private lastOrder = 0;
  private closed = false;

  constructor(
    readonly grid: Grid,
    { pool, tickMs = 50, classes = {}, maxUnits = 100_000 }: WorldOptions = {},
  ) {
    if (!(grid instanceof Grid)) throw new TypeError("grid must be a Grid");
    this.tickMs = checkNumber("tickMs", tickMs, 1, 1000);
    checkInteger("maxUnits", maxUnits, 1, 1_000_000);
    const scene = new Scene(grid, tickMs, classes);
    const steering = new Steering(scene);
    const spots = new Spots(scene);
    const searches = new Searches(scene, pool, (task, outcome, reason) =>
      orders.finish(task, outcome, reason),
    );
    const orders: OrderBook = new OrderBook(steering, searches);
    this.context = { scene, steering, searches, orders };
    this.gatherings = new Gatherings(scene, steering);
    this.relocation = new Relocation(scene, steering, spots);
    this.mapWatch = new MapWatch(scene, orders, this.gatherings, this.relocation);
    this.roster = new Roster(scene, steering, spots, this.mapWatch, maxUnits);
    this.pacing = new Pacing(scene);
    this.crowd = new Crowd(scene, steering);
  }

  /** How many steps have been taken. */
  get tick(): number {
    return this.context.scene.tick;
  }

  get unitCount(): number {
    return this.roster.byId.size;
  }

  /** The orders that took effect in the last step: once for each unit and order. */
  get started(): readonly UnitOrder[] {
    return this.lastStarted;
  }

  /** @internal */
  set observer(observer: WorldObserver | undefined) {
    this.context.scene.observer = observer;
  }

  /** Advances one tick, and returns the orders that have ended since the last. */
  step(): OrderOutcome[] {
    const { scene, steering, searches, orders } = this.context;
    scene.tick++;
    this.mapWatch.catchUp();
    this.mapWatch.checkTrails();
    searches.sendRepeats();
    if (searches.applyAnswers()) this.mapWatch.recheckTrails();
    this.gatherings.update();
    orders.updateWatched();
    steering.turnAtBoundaries();
    this.pacing.chooseSteps();
    this.crowd.move();
    searches.sendFresh();
    const { started, outcomes } = orders.takeEvents();
    this.lastStarted = started;
    return outcomes;
  }

  /** Adds a unit at the nearest spot clear of walls and units, and returns its id. Throws if there is none. */
  spawn(options: SpawnOptions): number {
    return this.roster.add(options).id;
  }

  /** Removes a unit and cancels its orders. Does nothing if it is already gone. */
  despawn(id: number): void {
    const unit = this.roster.byId.get(id);
    if (!unit) return;
    this.context.orders.cancelAll(unit);
    this.roster.remove(unit);
  }

  /** Sends units to a point, and returns the order's number. Several units get a place each around it. */
  move(ids: Ids, goal: Point, { partial = true, range = 0, queue }: MoveOptions = {}): number {
    const errand = {
      goal: copyPoint("goal", goal),
      range: checkLength("range", range),
      partial: checkBoolean("partial", partial),
    };
    return this.order(ids, queue, (units, order) => {
      const group = units.length > 1 ? new Group(this.gatherings, units, order) : undefined;
      return (unit) => new MoveTask(this.context, unit, order, errand, group);
    });
  }

  /** Keeps units within range of another, until it is gone or they get other orders. */
  follow(ids: Ids, targetId: number, { range, threshold = 0.5, queue }: FollowOptions = {}): number {
    if (range !== undefined) checkLength("range", range);
    checkLength("threshold", threshold);
    const target = this.roster.byId.get(targetId);
    const makeTask: TaskMaker = (_units, order) => (unit) =>
      new FollowTask(this.context, unit, order, target as Unit, range, threshold);
    return this.order(ids, queue, makeTask, (unit) => {
      if (!target) return "the target does not exist";
      return unit === target ? "a unit cannot follow itself" : undefined;
    });
  }

  /** Walks units round the points for ever; with one point, between it and where each unit stands. */
  patrol(ids: Ids, points: readonly Point[], { queue }: QueueOption = {}): number {
    if (!Array.isArray(points)) throw new TypeError("points must be an array of points");
    checkInteger("the number of points", points.length, 1, MAX_PATROL_POINTS);
    const round = Array.from(points, (point, index) => copyPoint(`points[${index}]`, point));
    return this.order(
      ids,
      queue,
      (units, order) => (unit) => new PatrolTask(this.context, unit, order, round, units.length),
    );
  }

  /** Has units stand their ground: others go round them. */
  hold(ids: Ids, { queue }: QueueOption = {}): number {
    return this.order(ids, queue, (_units, order) => (unit) => new HoldTask(this.context, unit, order));
  }

  /** Cancels the units' orders, queued ones too. */
  stop(ids: Ids): void {
    for (const unit of this.living(ids)) this.context.orders.cancelAll(unit);
  }

  /** Freezes units where they are. They keep their orders, and nothing pushes them. */
  pause(ids: Ids): void {
    this.setPaused(ids, true);
  }

  resume(ids: Ids): void {
    this.setPaused(ids, false);
  }

  /** Sets a unit on the clear spot nearest to a point. Its order goes on from there. */
  teleport(id: number, point: Point): void {
    const unit = this.roster.get(id);
    this.context.scene.footings.catchUp();
    if (!this.relocation.teleport(unit, copyPoint("point", point))) {
      throw new RangeError(`the map has no clear spot for unit ${id}`);
    }
  }

  /** Changes a unit's speed, turning or braking. A field left out keeps its value. */
  setGait(id: number, gait: Gait): void {
    const unit = this.roster.get(id);
    this.context.steering.setGait(unit, checkGait(gait, unit.gait));
  }

  /**
   * Blocks a rectangle, unless that would cover one of the points or units, or part two of them that are
   * connected now. Returns whether it built.
   */
  tryPlace(
    area: Pick<GridEdit, "x" | "y" | "width" | "height">,
    { keepConnected = [] }: { keepConnected?: readonly Point[] } = {},
  ): boolean {
    const cells = this.grid.editedArea(area);
    const points = keepConnected.map((point, index) => checkPoint(`keepConnected[${index}]`, point));
    this.mapWatch.catchUp();
    if (wouldSeparate(this.context.scene, cells, points)) return false;
    this.grid.edit({ ...cells, blocked: true });
    return true;
  }

  has(id: number): boolean {
    return this.roster.byId.has(id);
  }

  /** Throws if there is no such unit. */
  unit(id: number): UnitSnapshot {
    const { slot, owner, radius, movementClass, gait, task, paused } = this.roster.get(id);
    const { x, y, headingX, headingY } = this.context.scene.bodies;
    const heading = Math.atan2(headingY[slot], headingX[slot]);
    const activity = task?.activity ?? "idle";
    const { speed, turnDistance, turnSpeed, stoppingDistance } = gait;
    return {
      id,
      x: x[slot],
      y: y[slot],
      radius,
      owner,
      movementClass,
      heading,
      activity,
      paused,
      speed,
      turnDistance,
      turnSpeed,
      stoppingDistance,
    };
  }

  /** @internal */
  ownerOf(id: number): string | undefined {
    return this.roster.byId.get(id)?.owner;
  }

  /** All units, or one owner's, oldest first. */
  unitIds(owner?: string): number[] {
    const units = [...this.roster.byId.values()];
    return units.filter((unit) => owner === undefined || unit.owner === owner).map((unit) => unit.id);
  }

  /** The units whose centres are within `radius` of a point, nearest first. */
  unitsWithin(point: Point, radius: number): number[] {
    const { scene } = this.context;
    const { x, y } = checkPoint("point", point);
    return scene.neighbours
      .list(x, y, checkLength("radius", radius))
      .map((slot) => ({ id: scene.bodies.id[slot], away: distance(point, scene.unitIn(slot).position) }))
      .filter(({ away }) => away <= radius)
      .sort((a, b) => a.away - b.away || a.id - b.id)
      .map(({ id }) => id);
  }

  /** What is left of the route that a unit is walking. */
  route(id: number): RemainingRoute {
    this.context.scene.footings.catchUp();
    return this.context.steering.remainingRoute(this.roster.get(id));
  }

  /** Equal for two worlds that were given the same orders and whose paths landed on the same ticks. */
  hash(): string {
    return hashScene(this.context.scene);
  }

  /** Cancels every order and search, and rejects later orders. The pool stays open. */
  close(): void {
    this.stop(this.unitIds());
    this.context.searches.close();
    this.closed = true;
  }

  private order(
    ids: Ids,
    queue = false,
    makeTasks: TaskMaker,
    objection?: (unit: Unit) => string | undefined,
  ): number {
    const { scene, orders, searches } = this.context;
    const wanted = distinct(ids);
    checkBoolean("queue", queue);
    const order = ++this.lastOrder;
    const units: Unit[] = [];
    for (const id of wanted) {
      const unit = this.roster.byId.get(id);
      const reason = !unit
        ? "there is no such unit"
        : this.closed
          ? "the world is closed"
          : objection?.(unit);
      if (reason) orders.record(id, order, "rejected", reason);
      else units.push(unit as Unit);
    }
    const taskFor = makeTasks(units, order);
    scene.footings.catchUp();
    for (const unit of units) orders.assign(taskFor(unit), queue);
    // Sending the search now, rather than at the next tick, saves a tick of latency.
    searches.sendFresh();
    return order;
  }

  private living(ids: Ids): Unit[] {
    return [...distinct(ids)].flatMap((id) => this.roster.byId.get(id) ?? []);
  }

  private setPaused(ids: Ids, paused: boolean): void {
    for (const unit of this.living(ids)) {
      unit.paused = paused;
      this.context.scene.refreshMode(unit);
    }
  }
}
