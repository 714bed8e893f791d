import type { Outcome } from "../../../shared/outcomes.js";
import type { Point } from "../../../shared/space.js";
import type { Route } from "../../search/routes.js";
import { distance } from "../base/geometry.js";
import type { Gatherings } from "../formation/gatherings.js";
import { finalSlot, isOpenWay, type March } from "../formation/march.js";
import { Marching } from "../formation/marching.js";
import { beyondZone, spotIn } from "../places/zone.js";
import type { PathGoal } from "../routing/path-goal.js";
import type { Ticket } from "../routing/requests.js";
import { Arrival, centreOf, zoneOf } from "./arrival.js";
import type { Ending, MoveOrder, MoveTask, Unit } from "./records.js";
import { Traveller, type TravelParts } from "./travel.js";

/** How long a move whose path was cut waits for it to open again. */
const CUT_WAIT_SECONDS = 2;
/** A map that never stops changing must not keep an order from ending. */
const MAX_LAST_LOOKS = 3;
/** For the same reason, a unit gives up once it has walked this many times its longest path, and this much more. */
const LONGEST_WALK = { times: 3, plus: 30 };
/** A group member that is held up this long among its fellows takes the spot where it stands. */
const SETTLE_SECONDS = 1;
/** Fewer units than this, with an order each, take turns on their goal itself. */
const SMALLEST_CROWD = 8;
/** A lone unit with a range looks this far ahead for somebody on the spot where it will stop. */
const SPOT_CHECK_DISTANCE = 3;
/** A member of a formation that is not following its leader makes for a slot from this far. */
const SLOT_DISTANCE = 8;

export interface MoveParts extends TravelParts {
  gatherings: Gatherings;
}

/** `move` and `approach`: to a point, or into the zone round a point or a rectangle. */
export class Move extends Traveller<MoveTask, MoveParts> {
  private readonly arrival = new Arrival(this.parts.roster, this.parts.tileLocked);
  private readonly marching = new Marching(this.parts.clock, this.parts.roster, this.parts.navigator);

  create(unit: Unit, order: MoveOrder): MoveTask {
    const { revision } = this.parts.changes.state;
    return {
      order,
      started: false,
      status: this.arrival.isThereAlready(unit, order) ? "found" : undefined,
      toldNoWay: false,
      lookedAt: revision,
      retryAt: 0,
      uselessPaths: 0,
      answeredAt: revision,
      waitUntil: 0,
      lastLooks: 0,
      planned: 0,
      longest: 0,
      walked: 0,
      gear: "loose",
    };
  }

  needsPath(_unit: Unit, task: MoveTask): boolean {
    return task.status === undefined;
  }

  goalOf(unit: Unit, { order }: MoveTask): PathGoal {
    const { x, y } = this.ownSlot(unit, order) ?? centreOf(order);
    const zone = order.type === "approach" ? zoneOf(order, unit) : undefined;
    const beside = zone && { zone, radius: this.parts.tileLocked ? Infinity : unit.radius };
    // A search measures between cell centres, and a tile-locked unit cannot make up the difference.
    const slack = this.parts.tileLocked
      ? distance({ x, y }, { x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5 })
      : 0;
    return {
      order: order.number,
      x,
      y,
      range: zone ? 0 : Math.max(0, order.range - slack),
      partial: order.partial,
      beside,
    };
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
    this.keepWalking(unit, task.order);
    return undefined;
  }

  override answered(unit: Unit, task: MoveTask, route: Route, ticket: Ticket): Ending {
    const { clock, changes, events, gatherings, roster } = this.parts;
    const { remaining } = roster.bodies;
    const wasCut = task.status ? task.status === "found" : changes.state.closedAt > task.answeredAt;
    if (wasCut) task.waitUntil = clock.after(CUT_WAIT_SECONDS);
    task.answeredAt = ticket.revision;
    if (task.planned > 0) task.walked += task.planned - remaining[unit.slot];
    if (task.walked > LONGEST_WALK.times * task.longest + LONGEST_WALK.plus) return "stuck";
    if (zoneOf(task.order, unit) || task.order.group.march) events.watch(unit);
    task.gear = "loose";
    if (route.status === "unreachable") gatherings.leave(unit);
    const ending = super.answered(unit, task, route, ticket);
    task.planned = unit.path ? remaining[unit.slot] : 0;
    task.longest = Math.max(task.longest, task.planned);
    return ending;
  }

  update(unit: Unit, task: MoveTask): Ending {
    if (unit.paused || unit.crossing || unit.knockback || !task.status) return undefined;
    if (this.hasOpened(unit, task)) return this.pathLost(unit, task);
    const { march } = task.order.group;
    if (march && task.status !== "unreachable" && !unit.berth) this.keepFormation(unit, task, march);
    if (task.gear === "formed") return undefined;
    if (task.status !== "found") return unit.path ? undefined : this.reachedEnd(unit, task);
    if (this.flowsOn(unit)) return "arrived";
    const { gatherings, roster } = this.parts;
    const zone = zoneOf(task.order, unit);
    if (!zone || gatherings.isSeated(unit)) return undefined;
    const isNear = unit.path && roster.bodies.remaining[unit.slot] < SPOT_CHECK_DISTANCE;
    if (isNear && unit.path && !unit.berth && this.arrival.isStoodOn(unit, unit.path.end)) {
      gatherings.join(unit, task.order.group, unit.path.lastCell, zone);
      return undefined;
    }
    return !unit.step && this.arrival.isInZone(unit, task.order) ? "arrived" : undefined;
  }

  reachedEnd(unit: Unit, task: MoveTask): Ending {
    const { clock, changes, reachability } = this.parts;
    if (task.gear === "formed") return undefined;
    if (!task.status || task.status === "found") return task.status && "arrived";
    if (clock.tick < task.waitUntil || unit.ticket !== 0 || !reachability.hasBudget) return undefined;
    const mayHaveOpened = changes.state.openedAt > task.answeredAt;
    if (mayHaveOpened && (task.lastLooks++ < MAX_LAST_LOOKS || this.isWorthALastLook(unit, task)))
      return this.pathLost(unit, task);
    return task.order.partial ? "partial" : "unreachable";
  }

  override slow(unit: Unit, task: MoveTask): Ending {
    if (!task.status || task.gear === "formed") return super.slow(unit, task);
    const { headway, gatherings, navigator } = this.parts;
    const { order } = task;
    const hasWaited = headway.secondsStalled(unit) >= SETTLE_SECONDS;
    const maySettle =
      zoneOf(order, unit) && task.status === "found"
        ? this.arrival.isInZone(unit, order)
        : gatherings.maySettle(unit);
    const pile = this.arrival.pileOnGoal(unit, order);
    if (pile === "immovable" && order.partial && !unit.berth?.slot) return "partial";
    if (!(hasWaited && maySettle) && pile !== "resting") return super.slow(unit, task);
    navigator.halt(unit);
    return this.reachedEnd(unit, task);
  }

  stuck(): Ending {
    return "stuck";
  }

  end(unit: Unit, { order }: MoveTask, outcome: Outcome): void {
    const { gatherings, roster } = this.parts;
    gatherings.leave(unit);
    unit.group = 0;
    roster.bodies.brakes[unit.slot] = 1;
    roster.bodies.paceLimit[unit.slot] = Infinity;
    const zone = zoneOf(order, unit);
    const at = roster.positionOf(unit);
    if (outcome === "arrived")
      unit.rest = { goal: order.goal, zone, formation: order.group.march?.shape, at, returns: 0 };
    else if (outcome === "superseded" || outcome === "cancelled") order.group.size--;
  }

  waitOf(_unit: Unit, { status }: MoveTask): string | undefined {
    return status && status !== "found" ? "no way" : undefined;
  }

  protected override endIn(
    unit: Unit,
    task: MoveTask,
    lastCell: number,
    goal: PathGoal,
    isNear = false,
  ): Point {
    const { gatherings, tileLocked } = this.parts;
    const { order } = task;
    const zone = task.status === "found" ? zoneOf(order, unit) : undefined;
    const { march } = order.group;
    const goalSpot = super.endIn(unit, task, lastCell, goal);
    if (this.ownSlot(unit, order) && task.status === "found") return goalSpot;
    const slot = march && !zone && !unit.berth ? finalSlot(march, unit, goalSpot) : undefined;
    if (slot && isOpenWay(unit, goalSpot, slot)) return slot;
    if (march && !isNear && !unit.berth) return goalSpot;
    const isCrowd = unit.collides && order.group.size >= (zone ? 2 : SMALLEST_CROWD);
    if (order.isShared || isCrowd || unit.berth) gatherings.join(unit, order.group, lastCell, zone);
    if (unit.berth?.slot && unit.berth.stage !== "new") return unit.berth.slot;
    if (!zone || tileLocked) return goalSpot;
    const spot = spotIn(zone, unit.profile, unit.radius, lastCell);
    return beyondZone(zone, spot) <= 0 ? spot : goalSpot;
  }

  private keepFormation(unit: Unit, task: MoveTask, march: March): void {
    const { requests, navigator, roster } = this.parts;
    const before = task.gear;
    const hadPath = unit.path !== undefined;
    task.gear = this.marching.update(march, unit, centreOf(task.order), before);
    const slot = this.ownSlot(unit, task.order);
    if (task.gear !== "loose") {
      requests.withdraw(unit);
      task.planned = 0;
    } else if (before !== "loose" || (hadPath && !unit.path)) {
      navigator.halt(unit);
      requests.askAgain(unit);
    } else if (!unit.path || unit.ticket !== 0) return;
    else if (slot && task.status === "found") {
      if (unit.path.lastCell !== unit.profile.cellAt(slot.x, slot.y)) requests.askAgain(unit);
    } else if (roster.bodies.remaining[unit.slot] < SLOT_DISTANCE) {
      // A member that comes on its own, or whose slot lies in a wall, still needs a spot of its own.
      const end = this.endIn(unit, task, unit.path.lastCell, this.goalOf(unit, task), true);
      if (!navigator.changeEnd(unit, end)) requests.askAgain(unit);
    }
  }

  /** With four directions a formation has no leader, so each member walks a route to the slot where it will stand. */
  private ownSlot(unit: Unit, order: MoveOrder): Point | undefined {
    const { march } = order.group;
    const slot =
      march && unit.profile.grid.directions === 4 && order.range === 0 && finalSlot(march, unit, order.goal);
    return slot && isOpenWay(unit, order.goal, slot) ? slot : undefined;
  }

  private isWorthALastLook(unit: Unit, task: MoveTask): boolean {
    return (
      task.lastLooks < MAX_LAST_LOOKS * 10 && this.parts.reachability.canReach(unit, this.goalOf(unit, task))
    );
  }

  /** A unit whose next move leads onwards does not brake, and has arrived once its next step would reach the goal. */
  private flowsOn(unit: Unit): boolean {
    const { roster, tileLocked } = this.parts;
    const { path, queue, slot, gait } = unit;
    const { remaining, stride, brakes, beyond, legX, legY } = roster.bodies;
    const next = queue[0];
    if (!path || beyond[slot] > 0 || remaining[slot] > gait.stoppingDistance + 3 * stride[slot]) return false;
    if (next?.type !== "move" || tileLocked) return false;
    if ((next.goal.x - path.end.x) * legX[slot] + (next.goal.y - path.end.y) * legY[slot] < 0) return false;
    brakes[slot] = 0;
    return distance(roster.positionOf(unit), path.end) <= stride[slot];
  }

  /** One that flows in from another move has a stopgap to walk until its path comes. */
  private keepWalking(unit: Unit, order: MoveOrder): void {
    const { roster, navigator, tileLocked } = this.parts;
    const { vx, vy } = roster.bodies;
    const isFlowing = !unit.path && unit.ticket < 0 && (vx[unit.slot] !== 0 || vy[unit.slot] !== 0);
    if (!isFlowing || tileLocked) return;
    const { x, y } = roster.positionOf(unit);
    const ahead = { x: x + 5 * vx[unit.slot], y: y + 5 * vy[unit.slot] };
    if (!navigator.walkDirectly(unit, centreOf(order))) navigator.walkDirectly(unit, ahead);
  }
}
