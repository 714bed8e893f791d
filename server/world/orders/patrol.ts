import type { Point } from "../../../shared/space.js";
import { distance } from "../base/geometry.js";
import type { PathGoal } from "../routing/path-goal.js";
import type { Ending, PatrolOrder, PatrolTask, Unit } from "./records.js";
import { Traveller } from "./travel.js";

/** A leg that moved the unit less than this got it nowhere. */
const SHORTEST_LEG = 0.05;
/** One that is held up this many of its radii from a point turns there. */
const NEAR_ENOUGH = 5;

export class Patrol extends Traveller<PatrolTask> {
  create(unit: Unit, order: PatrolOrder): PatrolTask {
    const legStart = this.parts.roster.positionOf(unit);
    return {
      order,
      started: false,
      status: undefined,
      toldNoWay: false,
      lookedAt: this.parts.changes.state.revision,
      retryAt: 0,
      uselessPaths: 0,
      post: order.points.length === 1 ? legStart : undefined,
      next: 0,
      legStart,
      legsGoingNowhere: 0,
    };
  }

  needsPath(): boolean {
    return true;
  }

  goalOf(_unit: Unit, task: PatrolTask): PathGoal {
    const { x, y } = this.pointsOf(task.order, task)[task.next];
    return { order: task.order.number, x, y, range: 0, partial: true, beside: undefined };
  }

  pointsOf({ points }: PatrolOrder, task: PatrolTask | undefined): Point[] {
    return task?.post ? [points[0], task.post] : points;
  }

  begin(unit: Unit): Ending {
    this.parts.events.watch(unit);
    return undefined;
  }

  update(unit: Unit, task: PatrolTask): Ending {
    if (unit.paused) return undefined;
    const { changes, roster } = this.parts;
    if (this.isPennedIn(task) && task.lookedAt < changes.state.openedAt) {
      task.legsGoingNowhere = 0;
      return this.pathLost(unit, task);
    }
    if (task.status && this.hasOpened(unit, task)) return this.pathLost(unit, task);
    // A group turns within its own width of each point, instead of queueing to stand on it.
    const { size } = task.order.group;
    const width = 1.5 * unit.radius * Math.sqrt(size);
    if (!unit.path || size === 1 || roster.bodies.remaining[unit.slot] > width) return undefined;
    const spread = Math.min(width, distance(task.legStart, unit.path.end) / 3);
    return this.isWithin(unit, spread) ? this.reachedEnd(unit, task) : undefined;
  }

  reachedEnd(unit: Unit, task: PatrolTask): Ending {
    if (!task.status) return undefined;
    const { roster, requests } = this.parts;
    const position = roster.positionOf(unit);
    task.legsGoingNowhere = distance(task.legStart, position) < SHORTEST_LEG ? task.legsGoingNowhere + 1 : 0;
    task.legStart = position;
    task.next = (task.next + 1) % this.pointsOf(task.order, task).length;
    task.status = undefined;
    if (this.isPennedIn(task)) requests.withdraw(unit);
    else requests.askAgain(unit);
    return undefined;
  }

  override slow(unit: Unit, task: PatrolTask): Ending {
    const isCrowdedOff =
      this.parts.headway.secondsStalled(unit) > 0 && this.isWithin(unit, NEAR_ENOUGH * unit.radius);
    return isCrowdedOff ? this.reachedEnd(unit, task) : super.slow(unit, task);
  }

  stuck(unit: Unit, task: PatrolTask): Ending {
    this.reachedEnd(unit, task);
    task.legsGoingNowhere = 0;
    return this.pathLost(unit, task);
  }

  waitOf(_unit: Unit, task: PatrolTask): string | undefined {
    return this.isPennedIn(task) ? "no way" : undefined;
  }

  private isWithin(unit: Unit, reach: number): boolean {
    const { roster } = this.parts;
    const { path, slot } = unit;
    return (
      !!path && roster.bodies.remaining[slot] <= reach && distance(roster.positionOf(unit), path.end) <= reach
    );
  }

  /** After a whole round without moving, searching again is pointless until the map changes. */
  private isPennedIn(task: PatrolTask): boolean {
    return task.legsGoingNowhere >= (task.post ? 2 : task.order.points.length);
  }
}
