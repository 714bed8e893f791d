import type { Point } from "../../../shared/space.js";
import { distance } from "../base/geometry.js";
import type { Group } from "../formation/groups.js";
import type { PathGoal } from "../routing/path-goal.js";
import type { Ending, Order, Travel, Unit } from "./records.js";
import { Traveller } from "./travel.js";

/** A trip to a point that moved the unit less than this got it nowhere. */
const SHORTEST_TRIP = 0.05;
/** One that is held up this many of its radii from a point turns there. */
const NEAR_ENOUGH = 5;

type PatrolOrder = Order<"patrol"> & { group: Group };

export interface PatrolTask extends Travel<PatrolOrder> {
  /** With one point, it goes between that and here. */
  readonly home: Point | undefined;
  next: number;
  tripStart: Point;
  tripsGoingNowhere: number;
}

export class Patrol extends Traveller<PatrolTask> {
  readonly hasGroup = true;

  prepare(order: PatrolOrder, units: Unit[]): void {
    order.group = this.parts.groups.enlist(order.number, JSON.stringify(order.points), units, order.side);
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
    const { changes, senses } = this.parts;
    if (this.isPennedIn(task) && task.lookedAt < changes.state.openedAt) {
      task.tripsGoingNowhere = 0;
      return this.pathLost(unit, task);
    }
    if (task.status && this.hasOpened(unit, task)) return this.pathLost(unit, task);
    // A group turns within its own width of each point, instead of queueing to stand on it.
    const { size } = task.order.group;
    const width = 1.5 * unit.radius * Math.sqrt(size);
    if (!unit.path || size === 1 || senses.remainingOf(unit) > width) return undefined;
    const spread = Math.min(width, distance(task.tripStart, unit.path.end) / 3);
    return this.isWithin(unit, spread) ? this.reachedEnd(unit, task) : undefined;
  }

  reachedEnd(unit: Unit, task: PatrolTask): Ending {
    if (!task.status) return undefined;
    const { senses, requests } = this.parts;
    const position = senses.positionOf(unit);
    task.tripsGoingNowhere =
      distance(task.tripStart, position) < SHORTEST_TRIP ? task.tripsGoingNowhere + 1 : 0;
    task.tripStart = position;
    task.next = (task.next + 1) % this.pointsOf(task.order, task).length;
    task.status = undefined;
    if (this.isPennedIn(task)) requests.withdraw(unit);
    else requests.askAgain(unit);
    return undefined;
  }

  override slow(unit: Unit, task: PatrolTask): Ending {
    const isCrowdedOff =
      this.parts.progress.secondsStalled(unit) > 0 && this.isWithin(unit, NEAR_ENOUGH * unit.radius);
    return isCrowdedOff ? this.reachedEnd(unit, task) : super.slow(unit, task);
  }

  stuck(unit: Unit, task: PatrolTask): Ending {
    this.reachedEnd(unit, task);
    task.tripsGoingNowhere = 0;
    return this.pathLost(unit, task);
  }

  override missedGoal(unit: Unit, task: PatrolTask): PathGoal | undefined {
    return this.isPennedIn(task) ? this.goalOf(unit, task) : super.missedGoal(unit, task);
  }

  private isWithin(unit: Unit, reach: number): boolean {
    const { senses } = this.parts;
    const { path } = unit;
    return (
      !!path && senses.remainingOf(unit) <= reach && distance(senses.positionOf(unit), path.end) <= reach
    );
  }

  /** After a whole round without moving, searching again is pointless until the map changes. */
  private isPennedIn(task: PatrolTask): boolean {
    return task.tripsGoingNowhere >= (task.home ? 2 : task.order.points.length);
  }
}
