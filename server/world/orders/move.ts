import type { Outcome } from "../../../shared/outcomes.js";
import type { Point } from "../../../shared/space.js";
import type { Route } from "../../search/routes.js";
import { distance } from "../base/geometry.js";
import type { March } from "../formation/march.js";
import { FORMATION } from "../formation/tuning.js";
import type { Zone } from "../places/zone.js";
import type { PathGoal } from "../routing/path-goal.js";
import { isBarred, PROGRESS } from "../routing/progress.js";
import type { Ticket } from "../routing/requests.js";
import { Arrival, centreOf, type MoveOrder, zoneOf } from "./arrival.js";
import type { Ending, Travel, Unit } from "./records.js";
import { groupInFormation, placeOf } from "./reforming.js";
import { Traveller } from "./travel.js";
import { ARRIVAL } from "./tuning.js";

export interface MoveTask extends Travel<MoveOrder> {
  /** The revision of the map that the latest answer, or else the order, was based on. */
  answeredAt: number;
  /** A move whose path was cut waits until then for it to open. */
  waitUntil: number;
  /** False if no way led to its goal when it began, so that none can have been cut. Asked only for a `waitMs` of its own. */
  wasInReach: boolean;
  lastLooks: number;
  /** Where its route leads, as near to the goal as walls allow. */
  point: Point | undefined;
  isFormed: boolean;
  /** Once it has turned off for the edge of a pile: the tick from which it stops wherever it meets that. */
  roundUntil: number;
}

/** `move` and `approach`: to a point, or into the zone round a point or a rectangle. */
export class Move extends Traveller<MoveTask> {
  readonly hasGroup = true;
  private readonly arrival = new Arrival(this.parts);

  prepare(order: MoveOrder, units: Unit[]): void {
    const { groups, motion } = this.parts;
    const { number, type, goal, formation, side } = order;
    // A unit's edge gets no nearer to a rectangle than the room that it takes allows.
    for (const unit of type === "approach" ? units : [])
      order.range = Math.max(order.range, motion.roomOf(unit) - unit.radius);
    order.isShared = units.length > 1;
    const destination = `${goal.x} ${goal.y} ${goal.width} ${goal.height} ${order.range}`;
    order.group =
      formation && order.isShared
        ? groupInFormation(this.parts, order, formation, units)
        : groups.enlist(number, destination, units, side);
  }

  isRepeat(task: MoveTask, { group }: MoveOrder): boolean {
    return group.march !== undefined && group === task.order.group;
  }

  create(unit: Unit, order: MoveOrder): MoveTask {
    const { revision } = this.parts.changes.state;
    return {
      order,
      started: false,
      status: this.arrival.isThereAlready(unit, order) ? "found" : undefined,
      toldNoWay: false,
      lookedAt: revision,
      uselessPaths: 0,
      answeredAt: revision,
      waitUntil: 0,
      wasInReach: true,
      lastLooks: 0,
      point: undefined,
      isFormed: false,
      roundUntil: Infinity,
    };
  }

  needsPath(_unit: Unit, task: MoveTask): boolean {
    return task.status === undefined;
  }

  goalOf(unit: Unit, { order }: MoveTask): PathGoal {
    const { x, y } = centreOf(order);
    const zone = order.type === "approach" ? zoneOf(order, unit) : undefined;
    const beside = zone && { zone, radius: unit.radius };
    const { number, partial, maxCost } = order;
    const range = zone ? 0 : order.range;
    return this.parts.motion.searchGoal({ order: number, x, y, range, partial, beside, maxCost });
  }

  pointsOf(order: MoveOrder): Point[] {
    return [centreOf(order)];
  }

  begin(unit: Unit, task: MoveTask): Ending {
    unit.group = task.order.group.id;
    if (task.status) {
      this.parts.events.announce(unit, task);
      return "arrived";
    }
    const { waitMs } = task.order;
    if (waitMs !== undefined) {
      task.wasInReach = this.canReach(unit, task);
      this.parts.flickers.limitWaits(unit, waitMs / 1000);
    }
    // One that flows in from another move has its search sent only at the end of the step.
    if (!unit.path && unit.ticket < 0) this.parts.navigator.coast(unit, centreOf(task.order));
    return undefined;
  }

  override answered(unit: Unit, task: MoveTask, route: Route, ticket: Ticket): Ending {
    const { clock, events, gatherings } = this.parts;
    if (route.status !== "found" && this.wasCut(unit, task))
      task.waitUntil = clock.after((task.order.waitMs ?? ARRIVAL.waitMs) / 1000);
    task.answeredAt = ticket.revision;
    events.watch(unit);
    task.isFormed = false;
    if (route.status === "unreachable") gatherings.leave(unit);
    const ending = super.answered(unit, task, route, ticket);
    // From the very end of its route, a member may not see its spot.
    if (!ending && !unit.path && gatherings.leadIn(unit)) this.parts.requests.withdraw(unit);
    return ending;
  }

  update(unit: Unit, task: MoveTask): Ending {
    if (unit.paused || unit.crossing || unit.knockback || !task.status) return undefined;
    const { events, navigator, motion } = this.parts;
    const { order } = task;
    // A repeated order goes on with the path that it has.
    if (!task.started && task.status !== "unreachable") events.announce(unit, task);
    if (this.hasOpened(unit, task)) return this.pathLost(unit, task);
    if (order.group.march && task.status !== "unreachable") this.keepFormation(unit, task, order.group.march);
    if (!unit.path) return unit.ticket === 0 ? this.reachedEnd(unit, task) : undefined;
    if (this.isAdrift(unit, task)) return undefined;
    const isFound = task.status === "found";
    const [next] = unit.queue;
    if (
      isFound &&
      next?.type === "move" &&
      (navigator.flowsOn(unit, next.goal) || this.arrival.isPassing(unit))
    )
      return "arrived";
    const zone = isFound && zoneOf(order, unit);
    if (zone) return this.enterZone(unit, task, zone);
    if (!unit.reservation && task.point)
      return motion.isMidStep(unit) ? undefined : this.comeToPoint(unit, task, task.point);
    if (isFound && !next && !order.group.march) events.unwatch(unit);
    return undefined;
  }

  reachedEnd(unit: Unit, task: MoveTask): Ending {
    const { point, order } = task;
    if (this.isAdrift(unit, task)) return undefined;
    if (task.status !== "found") return this.endShort(unit, task);
    const { gatherings, senses, navigator } = this.parts;
    if (order.group.march && !unit.reservation?.spot && gatherings.hasSpot(unit)) return undefined;
    const target = order.group.march ? unit.reservation?.spot : unit.reservation ? undefined : point;
    if (!target || zoneOf(order, unit) || distance(senses.positionOf(unit), target) <= unit.radius)
      return "arrived";
    const outcome = this.arrival.besidePile(unit, order, target);
    if (outcome || (!unit.reservation && navigator.walkDirectly(unit, target))) return outcome;
    return this.pathLost(unit, task);
  }

  override slow(unit: Unit, task: MoveTask): Ending {
    const point = unit.reservation ? unit.path?.end : task.point;
    // One on its own presses on while it gets anywhere, and a little longer on its way round a pile.
    const patience =
      task.roundUntil === Infinity || isBarred(unit) ? 0 : PROGRESS.heldUpSeconds / task.order.group.size;
    const mayStop = point && (unit.reservation || this.parts.progress.secondsStalled(unit) > patience);
    const outcome =
      mayStop &&
      !this.isAdrift(unit, task) &&
      this.arrival.amongOthers(unit, task.order, point, task.status === "found");
    // What slows it may be a pile that has grown since it last looked.
    if (mayStop && !unit.reservation) this.parts.events.watch(unit);
    if (!outcome) return super.slow(unit, task);
    if (task.status === "found") return outcome;
    this.parts.navigator.halt(unit);
    return this.endShort(unit, task);
  }

  override waitOf(unit: Unit, task: MoveTask): string | undefined {
    return task.isFormed ? "keeping pace" : super.waitOf(unit, task);
  }

  stuck(): Ending {
    return "stuck";
  }

  end(unit: Unit, task: MoveTask, outcome: Outcome): void {
    const { gatherings, senses, navigator, clock } = this.parts;
    const { order } = task;
    gatherings.leave(unit);
    unit.group = 0;
    navigator.resetPace(unit);
    const hasArrived = outcome === "arrived";
    if (outcome === "superseded" || outcome === "cancelled") order.group.size--;
    else if (!hasArrived) unit.missedGoal = this.missedGoal(unit, task);
    if (!hasArrived && outcome !== "partial") return;
    const zone = hasArrived ? zoneOf(order, unit) : undefined;
    const place = placeOf(unit, order.group);
    unit.rest = { hasArrived, goal: order.goal, zone, place, at: senses.positionOf(unit), tick: clock.tick };
  }

  protected override endIn(unit: Unit, task: MoveTask, lastCell: number, goal: PathGoal): Point {
    const { gatherings, places } = this.parts;
    const { order } = task;
    const zone = task.status === "found" ? zoneOf(order, unit) : undefined;
    const sharesZone = zone && unit.traits.collides && order.group.size > 1;
    if (order.isShared || sharesZone || unit.reservation) gatherings.join(unit, order.group, lastCell, zone);
    task.point = places.endOfRoute(unit, lastCell, goal, zone);
    return (unit.reservation?.stage !== "new" && unit.reservation?.spot) || task.point;
  }

  /** Whether its path, if it has one, leads somewhere other than to its goal. */
  private isAdrift({ ticket }: Unit, { status, isFormed, order }: MoveTask): boolean {
    return !status || isFormed || (order.group.march !== undefined && ticket !== 0);
  }

  private keepFormation(unit: Unit, task: MoveTask, march: March): void {
    const { requests, marching } = this.parts;
    const { path } = unit;
    if (marching.update(march, unit, task)) requests.askAgain(unit);
    else if (unit.path && unit.path !== path) requests.withdraw(unit);
  }

  /** A unit with no spot stops as soon as it is in range. It asks for one if somebody stands where it would stop. */
  private enterZone(unit: Unit, { order }: MoveTask, zone: Zone): Ending {
    const { gatherings, motion } = this.parts;
    const { path } = unit;
    if (gatherings.hasSpot(unit)) return undefined;
    if (path && !unit.reservation && this.arrival.isEndTaken(unit, path.end)) {
      gatherings.join(unit, order.group, path.lastCell, zone);
      return undefined;
    }
    return !motion.isMidStep(unit) && this.arrival.isInZone(unit, order) ? "arrived" : undefined;
  }

  /** A unit on its own makes for its point or, while others stand there, for the edge of their pile. */
  private comeToPoint(unit: Unit, task: MoveTask, point: Point): Ending {
    const { arrival } = this;
    const { navigator, events, senses, clock } = this.parts;
    if (arrival.isJostledOnEnd(unit)) return this.reachedEnd(unit, task);
    const end =
      unit.ticket === 0 ? arrival.endFor(unit, task.order, point, clock.tick < task.roundUntil) : undefined;
    const isNew = end && unit.path && distance(end, unit.path.end) > 0;
    if (isNew && !navigator.walkDirectly(unit, end) && end === point) return this.pathLost(unit, task);
    if (isNew && end !== point) {
      // Many that come at once press their pile round. One that comes alone may have to walk to its far side.
      const wayRound =
        ARRIVAL.wayRound + (2 * distance(senses.positionOf(unit), point)) / task.order.group.size;
      task.roundUntil = Math.min(task.roundUntil, clock.tick + wayRound / senses.strideOf(unit));
    }
    if (unit.queue.length > 0 || isNew || task.status !== "found") return undefined;
    if (end !== point) events.watch(unit, clock.after(FORMATION.lookSeconds));
    else if (!arrival.isNearEnd(unit)) {
      // While its point is free, it need not look again until it is a quarter nearer.
      events.unwatch(unit);
      navigator.remindAt(unit, senses.remainingOf(unit) * 0.75);
    }
    return undefined;
  }

  /** For an answer that has no way: whether there was one before. A first answer may also have found it too dear. */
  private wasCut(unit: Unit, task: MoveTask): boolean {
    if (task.status) return task.status === "found";
    const mayBeCut = task.wasInReach && this.parts.changes.state.closedAt > task.answeredAt;
    return mayBeCut && (task.order.maxCost === undefined || !this.canReach(unit, task));
  }

  private canReach(unit: Unit, task: MoveTask): boolean {
    return this.parts.reachability.canReach(unit, this.goalOf(unit, task));
  }

  /** For a unit that is as near as it can get to a goal that is out of reach. */
  private endShort(unit: Unit, task: MoveTask): Ending {
    const { clock, changes, reachability } = this.parts;
    if (clock.tick < task.waitUntil || unit.ticket !== 0 || reachability.budget.isSpent) return undefined;
    const mayHaveOpened = changes.state.openedAt > task.answeredAt;
    if (mayHaveOpened && this.takesLastLook(unit, task)) return this.pathLost(unit, task);
    const isTooFar = task.status === "unreachable" && task.order.maxCost !== undefined;
    return task.order.partial && !isTooFar ? "partial" : "unreachable";
  }

  private takesLastLook(unit: Unit, task: MoveTask): boolean {
    const { any, inReach } = ARRIVAL.lastLooks;
    if (++task.lastLooks <= any) return true;
    return task.lastLooks <= inReach && this.canReach(unit, task);
  }
}
