import type { Point } from "../../../shared/space.js";
import { centroid, distance, pointTowards } from "../base/geometry.js";
import type { Group, Muster } from "../formation/groups.js";
import { isOpenWay } from "../formation/march.js";
import type { PathGoal } from "../routing/path-goal.js";
import { PROGRESS } from "../routing/progress.js";
import { Arrival } from "./arrival.js";
import type { Ending, Order, Travel, Unit } from "./records.js";
import { Traveller } from "./travel.js";

type PatrolOrder = Order<"patrol"> & { group: Group };

export interface PatrolTask extends Travel<PatrolOrder> {
  /** With one point, it goes between that and here. */
  readonly home: Point | undefined;
  next: number;
  tripStart: Point;
  tripsGoingNowhere: number;
  /** How many trips it has made, and until when it waits at the end of the last for its group. */
  trips: number;
  waitUntil: number;
  /** Where it walks, from the middle of its group. */
  offset: Point | undefined;
}

const newMuster = (): Muster => ({ fewest: Infinity, most: 0, slowest: Infinity });

/** Units that are given one order keep to the pace of the slowest, and turn together. */
export class Patrol extends Traveller<PatrolTask> {
  readonly hasGroup = true;
  private readonly arrival = new Arrival(this.parts);

  prepare(order: PatrolOrder, units: Unit[]): void {
    const { groups, senses } = this.parts;
    const isShared = units.length > 1;
    const destination = isShared ? `${order.number}` : JSON.stringify(order.points);
    order.group = groups.enlist(order.number, destination, units, order.side);
    if (!isShared) return;
    const middle = centroid(units.map((unit) => senses.positionOf(unit)));
    order.group.beat = { middle, tick: 0, last: newMuster(), next: newMuster() };
  }

  create(unit: Unit, order: PatrolOrder): PatrolTask {
    const tripStart = this.parts.senses.positionOf(unit);
    return {
      order,
      started: false,
      status: undefined,
      toldNoWay: false,
      lookedAt: this.parts.changes.state.revision,
      uselessPaths: 0,
      home: order.points.length === 1 ? tripStart : undefined,
      next: 0,
      tripStart,
      tripsGoingNowhere: 0,
      trips: 0,
      waitUntil: 0,
      offset: this.offsetOf(unit, order.group),
    };
  }

  needsPath(): boolean {
    return true;
  }

  goalOf(_unit: Unit, task: PatrolTask): PathGoal {
    const { x, y } = this.pointsOf(task.order, task)[task.next];
    return { order: task.order.number, x, y, range: 0, partial: true };
  }

  pointsOf({ points }: PatrolOrder, task: PatrolTask | undefined): readonly Point[] {
    return task?.home ? [points[0], task.home] : points;
  }

  begin(unit: Unit): Ending {
    this.parts.events.watch(unit);
    return undefined;
  }

  update(unit: Unit, task: PatrolTask): Ending {
    if (unit.paused) return undefined;
    const { changes } = this.parts;
    if (this.isPennedIn(task) && task.lookedAt < changes.state.openedAt) {
      task.tripsGoingNowhere = 0;
      return this.pathLost(unit, task);
    }
    if (task.status && this.hasOpened(unit, task)) return this.pathLost(unit, task);
    const { beat } = task.order.group;
    if (beat && !this.isPennedIn(task)) this.keepTogether(unit, task, beat);
    return undefined;
  }

  reachedEnd(unit: Unit, task: PatrolTask): Ending {
    if (!task.status) return undefined;
    const { senses, requests, clock, navigator } = this.parts;
    const position = senses.positionOf(unit);
    const hasMoved =
      distance(task.tripStart, position) >= Math.min(unit.radius, senses.strideOf(unit) || Infinity);
    task.tripsGoingNowhere = hasMoved ? 0 : task.tripsGoingNowhere + 1;
    task.tripStart = position;
    task.next = (task.next + 1) % this.pointsOf(task.order, task).length;
    task.trips++;
    task.status = undefined;
    requests.withdraw(unit);
    if (this.isPennedIn(task)) return undefined;
    if (!task.order.group.beat) return this.pathLost(unit, task);
    task.waitUntil = clock.after(PROGRESS.stuckSeconds);
    navigator.halt(unit);
    return undefined;
  }

  override pathLost(unit: Unit, task: PatrolTask): Ending {
    task.waitUntil = 0;
    return super.pathLost(unit, task);
  }

  /** One that others slow within their joint width of a point turns there, instead of queueing to stand on it. */
  override slow(unit: Unit, task: PatrolTask): Ending {
    const isCrowdedOff = this.arrival.isPassing(unit, this.widthOf(unit, task.order.group));
    return isCrowdedOff ? this.reachedEnd(unit, task) : super.slow(unit, task);
  }

  stuck(unit: Unit, task: PatrolTask): Ending {
    this.reachedEnd(unit, task);
    task.tripsGoingNowhere = 0;
    return this.pathLost(unit, task);
  }

  end(unit: Unit): void {
    this.parts.navigator.resetPace(unit);
  }

  override waitOf(unit: Unit, task: PatrolTask): string | undefined {
    return task.waitUntil > 0 ? "keeping pace" : super.waitOf(unit, task);
  }

  override missedGoal(unit: Unit, task: PatrolTask): PathGoal | undefined {
    return this.isPennedIn(task) ? this.goalOf(unit, task) : super.missedGoal(unit, task);
  }

  protected override endIn(unit: Unit, task: PatrolTask, lastCell: number, goal: PathGoal): Point {
    const point = super.endIn(unit, task, lastCell, goal);
    const { offset, home, next } = task;
    if (!offset || (home && next > 0) || this.parts.motion.centresOnly) return point;
    const spot = { x: point.x + offset.x, y: point.y + offset.y };
    return isOpenWay(unit, point, spot) ? spot : point;
  }

  private keepTogether(unit: Unit, task: PatrolTask, beat: NonNullable<Group["beat"]>): void {
    const { clock, senses, navigator } = this.parts;
    if (beat.tick !== clock.tick)
      Object.assign(beat, { tick: clock.tick, last: beat.next, next: newMuster() });
    const { last, next } = beat;
    const stride = senses.strideOf(unit);
    if (stride === 0) return;
    // One that has been lapped does not make up the rounds that it missed.
    const round = this.pointsOf(task.order, task).length;
    if (last.most - task.trips >= round) task.trips += round;
    next.fewest = Math.min(next.fewest, task.trips);
    next.most = Math.max(next.most, task.trips);
    next.slowest = Math.min(next.slowest, stride);
    navigator.setPace(unit, task.trips < last.most ? Infinity : last.slowest);
    if (task.waitUntil > 0 && (last.fewest >= task.trips || clock.tick >= task.waitUntil))
      this.pathLost(unit, task);
  }

  private offsetOf(unit: Unit, group: Group): Point | undefined {
    if (!group.beat) return undefined;
    const { middle } = group.beat;
    const position = this.parts.senses.positionOf(unit);
    const { x, y } = pointTowards(
      middle,
      position,
      Math.min(distance(middle, position), this.widthOf(unit, group)),
    );
    return { x: x - middle.x, y: y - middle.y };
  }

  /** How far from its middle a group reaches, with room to spare. */
  private widthOf(unit: Unit, { size }: Group): number {
    return 2 * this.parts.motion.roomOf(unit) * Math.sqrt(size - 1);
  }

  /** After a whole round without moving, searching again is pointless until the map changes. */
  private isPennedIn(task: PatrolTask): boolean {
    return task.tripsGoingNowhere >= (task.home ? 2 : task.order.points.length);
  }
}
