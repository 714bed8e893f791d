// A follower is in one of three states. While its target runs it chases, at the target's pace once in range.
// When the target stands it walks to a post of its own and stands firm there. With no post to be had it waits,
// out of the way of those that have one, and the nearest that waits is dealt the next post to come free.
// Under fog there is a fourth: it searches for a target that its side has lost, where that was last seen.
import type { Outcome } from "../../../../shared/outcomes.js";
import type { Point } from "../../../../shared/space.js";
import type { Route } from "../../../search/routes.js";
import { clamp, distance, lengthOf } from "../../base/geometry.js";
import { WALKING } from "../../bodies/bodies.js";
import { chargePoint } from "../../formation/charge.js";
import type { PathGoal } from "../../routing/path-goal.js";
import type { Ticket } from "../../routing/requests.js";
import { standingSpot } from "../../terrain/fit.js";
import type { Ending, FollowOrder, FollowTask, Unit } from "../records.js";
import { Traveller, type TravelParts } from "../travel.js";
import { DEAL_SECONDS, type PackParts, Packs } from "./packs.js";
import type { Pursuit } from "./pursuits.js";

const SEARCH_INTERVAL_SECONDS = 0.2;
/** Gaps between the two discs: the default, and the least that a range can ask for. */
const DEFAULT_GAP = 0.25;
const LEAST_GAP = 0.1;
/** A target in sight this near is walked at with no search. */
const DIRECT_DISTANCE = 32;
/** The line to it is drawn again once it has moved this share of the distance, or this far. */
const REAIM = { share: 1 / 8, least: 0.25, onDetour: 2 };
/** A target runs if it moves at this share of its speed. */
const RUNNING = 0.3;
/** A chaser keeps this far inside its range, and makes up a difference at this rate a second. */
const CHASE_MARGIN = 0.2;
const CHASE_RESPONSE = 4;
const CHARGE_SECONDS = 0.2;
/** Followers take turns once their lines of sight could add up to more than this. */
const SIGHT_CELLS_PER_TICK = 100_000;
/** Among this many orders that are updated, a follower that rests or is far off sleeps through a few deals of posts. */
const DOZE = { fromOrders: 1000, mostDeals: 3 };
/** One that has not got nearer to its post for this long gives it up. */
const POST_PATIENCE_SECONDS = 1.5;
/** After this many that got it no nearer, it presses on or gives up: each detour starts its patience afresh. */
const DETOURS_PER_POST = 3;
/** One that is held up this many of its radii from where its target was last seen has got there. */
const NEAR_ENOUGH = 5;
const LOST = { outcome: "cancelled", reason: "the target is out of sight" } as const;

export class Follow extends Traveller<FollowTask, TravelParts & PackParts> {
  private readonly packs = new Packs(this.parts, (unit, task) => this.walkToPost(unit, task));

  create(unit: Unit, order: FollowOrder): FollowTask {
    const { roster, changes, tileLocked } = this.parts;
    const touching = unit.radius + (roster.byId.get(order.target)?.radius ?? 0);
    return {
      order,
      started: false,
      status: undefined,
      toldNoWay: false,
      lookedAt: changes.state.revision,
      retryAt: 0,
      uselessPaths: 0,
      range: Math.max(
        order.range ?? touching + DEFAULT_GAP,
        touching + LEAST_GAP,
        tileLocked ? 1 + LEAST_GAP / 2 : 0,
      ),
      aimedAt: undefined,
      searchAt: 0,
      mustSearch: false,
      ...this.packs.carriedOver(unit),
      host: 0,
      shunned: undefined,
      waiting: undefined,
    };
  }

  isRepeat({ order: present }: FollowTask, { target, range, threshold, lineOfSight }: FollowOrder): boolean {
    const isSameRange = range === present.range && lineOfSight === present.lineOfSight;
    return target === present.target && threshold === present.threshold && isSameRange;
  }

  needsPath(unit: Unit, task: FollowTask): boolean {
    const { roster } = this.parts;
    const target = this.packs.targetOf(task);
    if (!target) return false;
    const here = roster.positionOf(unit);
    const there = roster.positionOf(target);
    const apart = distance(here, there);
    // A long line of sight is left to the follower's turn.
    if (apart > DIRECT_DISTANCE) return apart > task.range;
    const spot = this.spotOn(unit, there);
    return (
      !this.packs.isInRange(task, here, there) && !(spot && this.parts.navigator.canWalkStraight(unit, spot))
    );
  }

  goalOf(unit: Unit, task: FollowTask): PathGoal {
    const { roster, clock, pursuits } = this.parts;
    const { number, lineOfSight } = task.order;
    // The target may be gone, which the next update sees to.
    const target = this.packs.targetOf(task) ?? unit;
    task.aimedAt = pursuits?.of(task.order)?.lastSeen ?? roster.positionOf(target);
    task.searchAt = clock.after(SEARCH_INTERVAL_SECONDS);
    task.mustSearch = false;
    const { x, y } = unit.post ?? task.aimedAt;
    // A search measures between cell centres, which may put it out by a cell's diagonal.
    const range = unit.post || lineOfSight || task.isSearching ? 0 : Math.max(0, task.range - Math.SQRT2);
    return { order: number, x, y, range, partial: true, beside: undefined };
  }

  begin(unit: Unit, task: FollowTask): Ending {
    this.parts.events.watch(unit);
    this.packs.join(unit, task);
    this.parts.navigator.forgetStall(unit);
    return undefined;
  }

  update(unit: Unit, task: FollowTask): Ending {
    const { roster, events } = this.parts;
    const target = this.packs.targetOf(task);
    const pursuit = target ? undefined : this.parts.pursuits?.of(task.order);
    if (!target && pursuit?.status !== "lost") return "cancelled";
    if (unit.paused || unit.crossing || unit.knockback || (unit.step && !unit.path)) return undefined;
    if (!target) return this.search(unit, task, pursuit as Pursuit);
    if (task.isSearching) Object.assign(task, { isSearching: false, mustSearch: true });
    const [here, there] = [roster.positionOf(unit), roster.positionOf(target)];
    if (task.order.lineOfSight && !this.hasTurn(unit, Math.min(task.range, distance(here, there))))
      return undefined;
    const isInRange = this.packs.isInRange(task, here, there);
    if (unit.post && !this.packs.postHolds(unit, task, target)) this.packs.leavePost(unit, task);
    if (task.host !== 0) this.packs.seekPost(unit, task, target);
    if (!this.charges(unit, task, target, isInRange)) this.pursue(unit, task, target, isInRange);
    if (task.started && events.state.watched.size > DOZE.fromOrders)
      this.doze(unit, task, target, distance(here, there) - task.range);
    return undefined;
  }

  /** A post beyond a door that others fill is not worth leaving the queue for. */
  override answered(unit: Unit, task: FollowTask, route: Route, ticket: Ticket): Ending {
    const ending = super.answered(unit, task, route, ticket);
    const { roster, detours } = this.parts;
    const target = this.packs.targetOf(task);
    if (!target || !unit.post || !unit.path) return ending;
    if (task.isCrowdedOut || !this.packs.sees(unit, roster.positionOf(target)))
      detours.planAhead(unit, unit.post);
    return ending;
  }

  afterUpdates(): void {
    this.packs.dealPosts();
  }

  reachedEnd(unit: Unit): Ending {
    this.parts.events.watch(unit);
    return undefined;
  }

  override pathLost(unit: Unit, task: FollowTask): Ending {
    this.parts.requests.withdraw(unit);
    this.parts.events.watch(unit);
    task.mustSearch = true;
    this.packs.leavePost(unit, task);
    return undefined;
  }

  override obstructed(unit: Unit, task: FollowTask): Ending {
    const goesRound = unit.post ? (unit.holdUp?.detours ?? 0) < DETOURS_PER_POST : !task.isCrowdedOut;
    return goesRound ? super.obstructed(unit, task) : undefined;
  }

  override slow(unit: Unit, task: FollowTask): Ending {
    const { roster, headway, navigator } = this.parts;
    const target = this.packs.targetOf(task);
    if (task.isSearching && roster.bodies.remaining[unit.slot] < NEAR_ENOUGH * unit.radius) this.stand(unit);
    else if (task.isSearching) return super.slow(unit, task);
    if (!target || task.isSearching) return undefined;
    unit.charge = undefined;
    const isInRange = this.packs.isInRange(task, roster.positionOf(unit), roster.positionOf(target));
    if (!unit.post) {
      if (this.isRunning(target) && !unit.holdUp?.barred) navigator.forgetStall(unit);
      else if (task.isCrowdedOut) return this.stuck(unit, task);
      return super.slow(unit, task);
    }
    const isHopeless = unit.holdUp?.barred || headway.secondsStalled(unit) >= POST_PATIENCE_SECONDS;
    const mayStayHere = isInRange && headway.secondsStalled(unit) > 0;
    // Giving up comes first, so that it counts as a try even where this spot is no post either.
    if (isHopeless || mayStayHere) this.stuck(unit, task);
    if (mayStayHere) this.packs.postHere(unit, task);
    return undefined;
  }

  stuck(unit: Unit, task: FollowTask): Ending {
    this.stand(unit);
    this.packs.wait(unit, task);
    return undefined;
  }

  end(unit: Unit, task: FollowTask, outcome: Outcome): void {
    const { paceLimit, brakes } = this.parts.roster.bodies;
    this.packs.leave(unit, task);
    // A game picks new targets as the armies close, and the charge goes on through that.
    if (outcome !== "superseded") unit.charge = undefined;
    paceLimit[unit.slot] = Infinity;
    brakes[unit.slot] = 1;
  }

  waitOf(unit: Unit, task: FollowTask): string | undefined {
    if (unit.path) return undefined;
    if (task.waiting) return "waiting for room";
    return task.status && task.status !== "found" && !unit.post ? "no way" : "in range";
  }

  /** It ends only in an update, so that a last look from the spot comes first. */
  private search(unit: Unit, task: FollowTask, pursuit: Pursuit): Ending {
    const { roster, navigator, requests, events } = this.parts;
    const { lastSeen } = pursuit;
    if (!task.isSearching || task.mustSearch || distance(task.aimedAt ?? lastSeen, lastSeen) > 0) {
      this.packs.leavePost(unit, task);
      this.packs.startAfresh(task);
      Object.assign(task, { isSearching: true, mustSearch: false, aimedAt: lastSeen });
      unit.charge = undefined;
      roster.bodies.paceLimit[unit.slot] = Infinity;
      roster.bodies.brakes[unit.slot] = 1;
      requests.withdraw(unit);
      const spot = this.spotOn(unit, lastSeen);
      const isNear = spot && distance(roster.positionOf(unit), spot) <= DIRECT_DISTANCE;
      if (isNear && navigator.walkStraight(unit, spot)) task.status = "found";
      else requests.askAgain(unit);
      events.announce(unit, task);
    }
    const crowd = 2 * unit.radius * Math.sqrt(pursuit.searchers);
    const isWalking = unit.path ? roster.bodies.remaining[unit.slot] >= crowd : unit.step;
    if (unit.gait.speed > 0 && (unit.ticket !== 0 || isWalking)) return undefined;
    pursuit.searchers++;
    return LOST;
  }

  private pursue(unit: Unit, task: FollowTask, target: Unit, isInRange: boolean): void {
    const { events } = this.parts;
    if (!isInRange && this.letsTargetStep(unit, target)) this.holdStill(unit, task);
    else if (unit.post) this.keepPost(unit, task, target, isInRange);
    else if (this.isRunning(target)) this.chase(unit, task, target, isInRange);
    else this.closeIn(unit, task, target, isInRange);
    if (isInRange || task.waiting || (task.status && unit.path)) events.announce(unit, task);
    // A repeated order keeps its path, so no answer comes to tell it.
    if (task.status && task.status !== "found") events.tellNoWay(unit, task);
  }

  /** On tiles, one that mirrored a target corner to corner with it would block it, or circle it, for ever. */
  private letsTargetStep(unit: Unit, target: Unit): boolean {
    const { roster, headway, navigator, tileLocked } = this.parts;
    if (!tileLocked || roster.bodies.mode[target.slot] !== WALKING) return false;
    if (!target.step && headway.secondsStalled(target) >= POST_PATIENCE_SECONDS) return false;
    const [own, its] = [unit, target].map((each) => each.profile.centreOf(navigator.anchorOf(each)));
    return Math.abs(own.x - its.x) === 1 && Math.abs(own.y - its.y) === 1;
  }

  private holdStill(unit: Unit, task: FollowTask): void {
    this.packs.leavePost(unit, task);
    this.stand(unit);
  }

  /** Skips updates that could change little. It wakes on a tick when its target's posts are dealt. */
  private doze(unit: Unit, task: FollowTask, target: Unit, outOfRange: number): void {
    const { clock, roster, events } = this.parts;
    const { stride } = roster.bodies;
    const period = clock.ticksIn(DEAL_SECONDS);
    const dealsAway = Math.floor(outOfRange / (period * (stride[unit.slot] + stride[target.slot]) || 1));
    const isAtRest = !unit.path && (task.waiting || unit.stance === "firm");
    if (!unit.path && !isAtRest) return;
    const deals = clamp(dealsAway, isAtRest ? 1 : 0, DOZE.mostDeals);
    events.watch(unit, clock.tick + deals * period - ((clock.tick + target.id) % period) * Math.sign(deals));
  }

  /** Turns last as long as from one deal of posts to the next, so that each follower is in some. */
  private hasTurn({ id }: Unit, sightLength: number): boolean {
    const { clock, events } = this.parts;
    const turns = Math.ceil((sightLength * events.state.watched.size) / SIGHT_CELLS_PER_TICK);
    return turns <= 1 || (Math.floor(clock.tick / clock.ticksIn(DEAL_SECONDS)) + id) % turns === 0;
  }

  private isRunning({ slot }: Unit): boolean {
    const { mode, vx, vy, stride } = this.parts.roster.bodies;
    return mode[slot] >= WALKING && lengthOf(vx[slot], vy[slot]) > RUNNING * stride[slot];
  }

  private keepPost(unit: Unit, task: FollowTask, target: Unit, isInRange: boolean): void {
    const { roster, navigator } = this.parts;
    if (unit.holdUp?.barred) this.stuck(unit, task);
    if (unit.path || unit.ticket !== 0 || !unit.post) return;
    const makesWay =
      roster.bodies.mode[target.slot] >= WALKING && !roster.bodies.areEnemies(unit.slot, target.slot);
    if (isInRange || this.packs.isByHost(unit, task))
      navigator.setStance(unit, makesWay ? undefined : "firm");
    else this.stuck(unit, task);
  }

  private chase(unit: Unit, task: FollowTask, target: Unit, isInRange: boolean): void {
    const { roster, clock, tileLocked } = this.parts;
    const { x, y, vx, vy, paceLimit } = roster.bodies;
    const dx = x[target.slot] - x[unit.slot];
    const dy = y[target.slot] - y[unit.slot];
    const apart = lengthOf(dx, dy);
    const receding = (vx[target.slot] * dx + vy[target.slot] * dy) / (apart || 1);
    const kept = task.range - Math.min(CHASE_MARGIN, (task.range - unit.radius - target.radius) / 2);
    const pace = receding + (apart - kept) * Math.min(1, clock.perTick(CHASE_RESPONSE));
    this.packs.startAfresh(task);
    if (isInRange && (unit.path ? receding <= 0 || pace <= 0 : apart + receding <= task.range))
      this.standInRange(unit, task);
    else this.headFor(unit, task, target);
    paceLimit[unit.slot] = isInRange && unit.path && !tileLocked ? Math.max(0, pace) : Infinity;
  }

  /** Returns whether the follower is on its way as part of a charge. */
  private charges(unit: Unit, task: FollowTask, target: Unit, isInRange: boolean): boolean {
    const { roster, clock, navigator, requests, events } = this.parts;
    const { x, y, vx, vy, mode } = roster.bodies;
    const dx = x[target.slot] - x[unit.slot];
    const dy = y[target.slot] - y[unit.slot];
    const comesOn = mode[target.slot] >= WALKING && vx[target.slot] * dx + vy[target.slot] * dy < 0;
    const isEnemy = roster.bodies.areEnemies(unit.slot, target.slot);
    if (isInRange || unit.post || !isEnemy || lengthOf(dx, dy) > DIRECT_DISTANCE) unit.charge = undefined;
    else if (!unit.charge && (!comesOn || task.isCrowdedOut)) return false;
    else if (task.started && (clock.tick + unit.id) % clock.ticksIn(CHARGE_SECONDS) !== 0)
      return !!unit.charge && !!unit.path && !task.aimedAt;
    else {
      const spot = chargePoint(roster, unit, roster.positionOf(target));
      if (!spot) return false;
      if (!navigator.walkStraight(unit, spot)) unit.charge = undefined;
    }
    if (!unit.charge) return false;
    requests.withdraw(unit);
    Object.assign(task, { aimedAt: undefined, status: "found" });
    events.announce(unit, task);
    return true;
  }

  private closeIn(unit: Unit, task: FollowTask, target: Unit, isInRange: boolean): void {
    this.parts.roster.bodies.paceLimit[unit.slot] = Infinity;
    if (isInRange) this.standInRange(unit, task);
    if (unit.post) return;
    const isSeeking = this.packs.seekPost(unit, task, target);
    if (isInRange || this.packs.keepsWaiting(unit, task, target)) return;
    // One that stands in a queue is not stirred by a new target before it knows whether there is room.
    if (isSeeking && !task.started && !unit.path) this.parts.events.announce(unit, task);
    else if (this.packs.hasReachedQueue(unit, task, target)) this.stuck(unit, task);
    else this.headFor(unit, task, target);
  }

  private standInRange(unit: Unit, task: FollowTask): void {
    if (unit.path || !task.started) this.packs.postHere(unit, task);
    this.stand(unit);
  }

  private stand(unit: Unit): void {
    const { navigator, requests } = this.parts;
    requests.withdraw(unit);
    if (unit.path) navigator.forgetStall(unit);
    navigator.halt(unit);
  }

  private headFor(unit: Unit, task: FollowTask, target: Unit): void {
    const { roster, clock, navigator, requests, events } = this.parts;
    const there = roster.positionOf(target);
    const apart = distance(roster.positionOf(unit), there);
    const moved = task.aimedAt ? distance(there, task.aimedAt) : Infinity;
    const isShort = task.status === "partial" || task.status === "unreachable";
    task.mustSearch ||= (!unit.path && !isShort && unit.ticket === 0) || this.hasOpened(unit, task);
    const slack = unit.path?.detour ? REAIM.onDetour : Math.max(REAIM.least, apart * REAIM.share);
    const isDue = clock.tick >= task.searchAt;
    if (unit.ticket !== 0 || !(task.mustSearch || moved > Math.min(slack, task.order.threshold))) return;
    roster.bodies.brakes[unit.slot] = 0;
    const spot = apart <= DIRECT_DISTANCE && (isDue || apart < 4 * task.range) && this.spotOn(unit, there);
    if (spot && navigator.canWalkStraight(unit, spot)) {
      if (!task.mustSearch && moved <= slack) return;
      Object.assign(task, { aimedAt: there, mustSearch: false, status: "found" });
      navigator.walkStraight(unit, spot);
      events.announce(unit, task);
    } else if (isDue) {
      const isStale = moved > task.order.threshold && !this.keepsRoute(unit, target, apart);
      if (task.mustSearch || isStale) requests.askAgain(unit);
    }
  }

  /** With four directions, two that follow each other would swap rows for ever if both kept searching. */
  private keepsRoute(unit: Unit, target: Unit, apart: number): boolean {
    const { roster, tileLocked } = this.parts;
    const isMutual = roster.bodies.target[target.slot] === unit.id;
    if (!isMutual || unit.id < target.id || tileLocked || unit.profile.grid.directions === 8) return false;
    return unit.path !== undefined && apart <= roster.bodies.remaining[unit.slot];
  }

  private walkToPost(unit: Unit, task: FollowTask): void {
    const { navigator, requests, detours, events, roster } = this.parts;
    requests.withdraw(unit);
    navigator.forgetStall(unit);
    roster.bodies.brakes[unit.slot] = 0;
    roster.bodies.paceLimit[unit.slot] = Infinity;
    task.aimedAt = undefined;
    if (!navigator.walkStraight(unit, unit.post as Point)) requests.askAgain(unit);
    else {
      task.status = "found";
      events.announce(unit, task);
      detours.planAhead(unit, unit.post as Point);
    }
  }

  /** Where the follower would stand if it were in its target's place. */
  private spotOn({ profile, radius }: Unit, there: Point): Point | undefined {
    const cell = profile.cellAt(there.x, there.y);
    return cell < 0 || profile.grid.blocked[cell] ? undefined : standingSpot(profile, radius, cell, there);
  }
}
