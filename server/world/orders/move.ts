import type { Outcome } from "../../../shared/outcomes.js";
import type { Point } from "../../../shared/space.js";
import type { Route } from "../../search/routes.js";
import { finalSpot, isOpenWay, type March } from "../formation/march.js";
import type { MarchState } from "../formation/marching.js";
import type { PathGoal } from "../routing/path-goal.js";
import type { Ticket } from "../routing/requests.js";
import { Arrival, centreOf, type MoveOrder, zoneOf } from "./arrival.js";
import type { Ending, Travel, Unit } from "./records.js";
import { Traveller } from "./travel.js";

/** How long a move whose path was cut waits for it to open again. */
const CUT_WAIT_SECONDS = 2;
/** A map that never stops changing must not keep an order from ending. */
const MAX_LAST_LOOKS = 3;
/** Fewer units than this, with an order each, take turns on their goal itself. */
const SMALLEST_CROWD = 8;
/** A lone unit with a range looks this far ahead for somebody on the spot where it will stop. */
const SPOT_CHECK_DISTANCE = 3;
/** A member of a formation that is not following its leader makes for a spot from this far. */
const SPOT_DISTANCE = 8;

export interface MoveTask extends Travel<MoveOrder> {
  /** The revision of the map that the latest answer, or else the order, was based on. */
  answeredAt: number;
  /** A move whose path was cut waits until then for it to open. */
  waitUntil: number;
  lastLooks: number;
  marchState: MarchState;
}

/** `move` and `approach`: to a point, or into the zone round a point or a rectangle. */
export class Move extends Traveller<MoveTask> {
  readonly hasGroup = true;
  private readonly arrival = new Arrival(this.parts);

  prepare(order: MoveOrder, units: Unit[]): void {
    const { groups, marching, motion } = this.parts;
    const { number, type, goal, formation, side } = order;
    // A unit's edge gets no nearer to a rectangle than the room that it takes allows.
    for (const unit of type === "approach" ? units : [])
      order.range = Math.max(order.range, motion.roomOf(unit) - unit.radius);
    const destination = formation
      ? `${number}`
      : `${goal.x} ${goal.y} ${goal.width} ${goal.height} ${order.range}`;
    order.group = groups.enlist(number, destination, units, side);
    order.isShared = units.length > 1;
    if (formation && order.isShared) order.group.march = marching.begin(formation, units);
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
      lastLooks: 0,
      marchState: "loose",
    };
  }

  needsPath(_unit: Unit, task: MoveTask): boolean {
    return task.status === undefined;
  }

  goalOf(unit: Unit, { order }: MoveTask): PathGoal {
    const { x, y } = this.ownSpot(unit, order) ?? centreOf(order);
    const zone = order.type === "approach" ? zoneOf(order, unit) : undefined;
    const beside = zone && { zone, radius: unit.radius };
    const { number, range, partial } = order;
    return this.parts.motion.searchGoal({ order: number, x, y, range: zone ? 0 : range, partial, beside });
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
    // One that flows in from another move has its search sent only at the end of the step.
    if (!unit.path && unit.ticket < 0) this.parts.navigator.coast(unit, centreOf(task.order));
    return undefined;
  }

  override answered(unit: Unit, task: MoveTask, route: Route, ticket: Ticket): Ending {
    const { clock, changes, events, gatherings } = this.parts;
    const wasCut = task.status ? task.status === "found" : changes.state.closedAt > task.answeredAt;
    if (wasCut) task.waitUntil = clock.after(CUT_WAIT_SECONDS);
    task.answeredAt = ticket.revision;
    if (zoneOf(task.order, unit) || task.order.group.march) events.watch(unit);
    task.marchState = "loose";
    if (route.status === "unreachable") gatherings.leave(unit);
    return super.answered(unit, task, route, ticket);
  }

  update(unit: Unit, task: MoveTask): Ending {
    if (unit.paused || unit.crossing || unit.knockback || !task.status) return undefined;
    if (this.hasOpened(unit, task)) return this.pathLost(unit, task);
    const { march } = task.order.group;
    if (march && task.status !== "unreachable" && !unit.reservation) this.keepFormation(unit, task, march);
    if (task.marchState === "formed") return undefined;
    if (task.status !== "found") return unit.path ? undefined : this.reachedEnd(unit, task);
    const { gatherings, senses, navigator, motion } = this.parts;
    const [next] = unit.queue;
    if (next?.type === "move" && navigator.flowsOn(unit, next.goal)) return "arrived";
    const zone = zoneOf(task.order, unit);
    if (!zone || gatherings.hasSpot(unit)) return undefined;
    const isNear = unit.path && senses.remainingOf(unit) < SPOT_CHECK_DISTANCE;
    if (isNear && unit.path && !unit.reservation && this.arrival.isStoodOn(unit, unit.path.end)) {
      gatherings.join(unit, task.order.group, unit.path.lastCell, zone);
      return undefined;
    }
    return !motion.isMidStep(unit) && this.arrival.isInZone(unit, task.order) ? "arrived" : undefined;
  }

  reachedEnd(unit: Unit, task: MoveTask): Ending {
    const { clock, changes, reachability } = this.parts;
    if (task.marchState === "formed") return undefined;
    if (!task.status || task.status === "found") return task.status && "arrived";
    if (clock.tick < task.waitUntil || unit.ticket !== 0 || reachability.budget.isSpent) return undefined;
    const mayHaveOpened = changes.state.openedAt > task.answeredAt;
    if (mayHaveOpened && (task.lastLooks++ < MAX_LAST_LOOKS || this.isWorthALastLook(unit, task)))
      return this.pathLost(unit, task);
    return task.order.partial ? "partial" : "unreachable";
  }

  override slow(unit: Unit, task: MoveTask): Ending {
    if (!task.status || task.marchState === "formed") return super.slow(unit, task);
    const { progress, gatherings, navigator } = this.parts;
    const { order } = task;
    const hasWaited = progress.isHeldUp(unit);
    const maySettle =
      zoneOf(order, unit) && task.status === "found"
        ? this.arrival.isInZone(unit, order)
        : gatherings.maySettle(unit);
    const pile = this.arrival.pileOnGoal(unit, order);
    if (pile === "immovable" && order.partial && !unit.reservation?.spot) return "partial";
    if (!(hasWaited && maySettle) && pile !== "resting") return super.slow(unit, task);
    navigator.halt(unit);
    return this.reachedEnd(unit, task);
  }

  stuck(): Ending {
    return "stuck";
  }

  end(unit: Unit, task: MoveTask, outcome: Outcome): void {
    const { gatherings, senses, navigator } = this.parts;
    const { order } = task;
    gatherings.leave(unit);
    unit.group = 0;
    navigator.resetPace(unit);
    const zone = zoneOf(order, unit);
    const at = senses.positionOf(unit);
    if (outcome === "arrived")
      unit.rest = { goal: order.goal, zone, formation: order.group.march?.shape, at, returns: 0 };
    else if (outcome === "superseded" || outcome === "cancelled") order.group.size--;
    else unit.missedGoal = this.missedGoal(unit, task);
  }

  protected override endIn(
    unit: Unit,
    task: MoveTask,
    lastCell: number,
    goal: PathGoal,
    isNear = false,
  ): Point {
    const { gatherings, places } = this.parts;
    const { order } = task;
    const zone = task.status === "found" ? zoneOf(order, unit) : undefined;
    const { march } = order.group;
    const goalSpot = super.endIn(unit, task, lastCell, goal);
    if (this.ownSpot(unit, order) && task.status === "found") return goalSpot;
    const spot = march && !zone && !unit.reservation ? finalSpot(march, unit, goalSpot) : undefined;
    if (spot && isOpenWay(unit, goalSpot, spot)) return spot;
    if (march && !isNear && !unit.reservation) return goalSpot;
    const isCrowd = unit.traits.collides && order.group.size >= (zone ? 2 : SMALLEST_CROWD);
    if (order.isShared || isCrowd || unit.reservation) gatherings.join(unit, order.group, lastCell, zone);
    if (unit.reservation?.spot && unit.reservation.stage !== "new") return unit.reservation.spot;
    return zone ? places.endOfRoute(unit, lastCell, goal, zone) : goalSpot;
  }

  private keepFormation(unit: Unit, task: MoveTask, march: March): void {
    const { requests, navigator, senses, marching } = this.parts;
    const before = task.marchState;
    const hadPath = unit.path !== undefined;
    task.marchState = marching.update(march, unit, centreOf(task.order), before);
    const spot = this.ownSpot(unit, task.order);
    if (task.marchState !== "loose") {
      requests.withdraw(unit);
    } else if (before !== "loose" || (hadPath && !unit.path)) {
      navigator.halt(unit);
      requests.askAgain(unit);
    } else if (!unit.path || unit.ticket !== 0) return;
    else if (spot && task.status === "found") {
      if (unit.path.lastCell !== unit.profile.cellAt(spot.x, spot.y)) requests.askAgain(unit);
    } else if (senses.remainingOf(unit) < SPOT_DISTANCE) {
      // A member that comes on its own, or whose spot lies in a wall, still needs a spot of its own.
      const end = this.endIn(unit, task, unit.path.lastCell, this.goalOf(unit, task), true);
      if (!navigator.changeEnd(unit, end)) requests.askAgain(unit);
    }
  }

  /** With four directions a formation has no leader, so each member walks a route to the spot where it will stand. */
  private ownSpot(unit: Unit, order: MoveOrder): Point | undefined {
    const { march } = order.group;
    const spot =
      march && unit.profile.grid.directions === 4 && order.range === 0 && finalSpot(march, unit, order.goal);
    return spot && isOpenWay(unit, order.goal, spot) ? spot : undefined;
  }

  private isWorthALastLook(unit: Unit, task: MoveTask): boolean {
    return (
      task.lastLooks < MAX_LAST_LOOKS * 10 && this.parts.reachability.canReach(unit, this.goalOf(unit, task))
    );
  }
}
