// Each update picks a follower's state (see task.ts) from what its target does, and then acts on that state.
// `Packs` keeps the followers of one target in step, and `Postings` shares the posts among them.
import type { Outcome } from "../../../../shared/outcomes.js";
import type { Point } from "../../../../shared/space.js";
import type { Route } from "../../../search/routes.js";
import { distance, lengthOf, pointTowards } from "../../base/geometry.js";
import { DETOUR } from "../../routing/detour-tuning.js";
import type { PathGoal } from "../../routing/path-goal.js";
import { isBarred } from "../../routing/progress.js";
import type { Ticket } from "../../routing/requests.js";
import { standingSpot } from "../../terrain/fit.js";
import type { Ending, Order, Unit } from "../records.js";
import { Traveller } from "../travel.js";
import { crowdReach, Packs } from "./packs.js";
import { Postings } from "./postings.js";
import type { Pursuit } from "./pursuits.js";
import { Rounds } from "./rounds.js";
import { CHASING, CLOSING, type FollowTask, INVESTIGATING, postOf } from "./task.js";
import { FOLLOW } from "./tuning.js";

const LOST = { outcome: "cancelled", reason: "the target is out of sight" } as const;

export class Follow extends Traveller<FollowTask> {
  private readonly packs = new Packs(this.parts);
  private readonly rounds = new Rounds(this.parts);
  private readonly postings = new Postings(this.parts, this.packs, this.rounds);

  objection({ id }: Unit, { target }: Order<"follow">): string | undefined {
    if (!this.parts.senses.find(target)) return "the target does not exist";
    return id === target ? "a unit cannot follow itself" : undefined;
  }

  prepare({ side, target }: Order<"follow">): void {
    const { senses, pursuits } = this.parts;
    const unit = side && senses.find(target);
    if (unit) pursuits?.begin(side, target, senses.positionOf(unit));
  }

  create(unit: Unit, order: Order<"follow">): FollowTask {
    const { senses, motion } = this.parts;
    const touching = unit.radius + (senses.find(order.target)?.radius ?? 0);
    const least = Math.max(touching + FOLLOW.gap.least, motion.leastApart + FOLLOW.gap.least / 2);
    const { setbacks, formerPost, isCrowdedOut } = this.postings.carriedOver(unit);
    return {
      order,
      started: false,
      status: undefined,
      toldNoWay: false,
      lookedAt: this.parts.changes.state.revision,
      uselessPaths: 0,
      state: CLOSING,
      range: Math.max(order.range ?? touching + FOLLOW.gap.usual, least),
      aimedAt: undefined,
      repathAt: 0,
      needsRepath: false,
      isCrowdedOut,
      setbacks,
      formerPost,
    };
  }

  isRepeat(
    { order: present }: FollowTask,
    { target, range, threshold, lineOfSight }: Order<"follow">,
  ): boolean {
    const isSameRange = range === present.range && lineOfSight === present.lineOfSight;
    return target === present.target && threshold === present.threshold && isSameRange;
  }

  needsPath(unit: Unit, task: FollowTask, isAlone: boolean): boolean {
    const { senses, navigator } = this.parts;
    const target = this.packs.targetOf(task);
    // One that joins a pack by itself has its route from the pack's next search.
    if (!target || (isAlone && this.sharesSearches(task))) return false;
    const here = senses.positionOf(unit);
    const there = senses.positionOf(target);
    const apart = distance(here, there);
    // A line of sight this long is too dear to check for every follower at once.
    if (apart > FOLLOW.direct) return apart > task.range;
    const spot = spotOn(unit, there);
    return !this.packs.isInRange(unit, task, here, there) && !(spot && navigator.canWalkStraight(unit, spot));
  }

  goalOf(unit: Unit, task: FollowTask): PathGoal {
    const { senses, clock, pursuits } = this.parts;
    // The target may be gone, which the next update sees to.
    const target = this.packs.targetOf(task) ?? unit;
    task.aimedAt = pursuits?.of(task.order)?.lastSeen ?? senses.positionOf(target);
    task.repathAt = clock.after(FOLLOW.reactSeconds);
    task.needsRepath = false;
    const { order, state } = task;
    const { x, y } = postOf(task) ?? task.aimedAt;
    const mayBeScreened = order.lineOfSight || (order.range === undefined && unit.profile.searchGrid.fenced);
    const isExact = mayBeScreened || state.name === "posted" || state.name === "investigating";
    // A search measures between cell centres, which may put it out by a cell's diagonal.
    return {
      order: order.number,
      x,
      y,
      range: isExact ? 0 : Math.max(0, task.range - Math.SQRT2),
      partial: true,
    };
  }

  begin(unit: Unit, task: FollowTask): Ending {
    const { events, navigator } = this.parts;
    events.watch(unit);
    this.packs.join(task);
    this.rounds.join(unit, task);
    navigator.setTarget(unit, task.order.target);
    this.parts.progress.beginJourney(unit);
    return undefined;
  }

  restored(unit: Unit, task: FollowTask): void {
    this.rounds.join(unit, task);
    if (task.state.name === "posted") this.parts.places.posts.claim(unit, task.state.post);
  }

  seeOff(target: Unit): void {
    const { events, pursuits } = this.parts;
    for (const unit of this.rounds.followersOf(target))
      if (pursuits?.of((unit.task as FollowTask).order)?.status !== "lost") events.watch(unit);
  }

  update(unit: Unit, task: FollowTask): Ending {
    const { senses, events, motion, pursuits, progress } = this.parts;
    const { packs, postings } = this;
    const target = packs.targetOf(task);
    const pursuit = target ? undefined : pursuits?.of(task.order);
    if (!target && pursuit?.status !== "lost") return "cancelled";
    if (unit.paused || unit.crossing || unit.knockback || (!unit.path && motion.isMidStep(unit)))
      return undefined;
    if (!target) return this.investigate(unit, task, pursuit as Pursuit);
    if (task.state.name === "investigating") {
      packs.enter(unit, task, CLOSING);
      task.needsRepath = true;
    }
    const [here, there] = [senses.positionOf(unit), senses.positionOf(target)];
    const apart = distance(here, there);
    const takesTurns = task.order.lineOfSight && !task.needsRepath;
    if (takesTurns && !this.rounds.hasTurn(unit, Math.min(task.range, apart))) return undefined;
    const isOneOfMany = events.state.watched.size > FOLLOW.sleepFrom;
    if (progress.isQueueing(unit) && distance(there, task.aimedAt ?? here) > apart * FOLLOW.reroute)
      progress.leaveQueue(unit);
    const isAtTheBack = isOneOfMany && task.started && progress.isQueueing(unit) && apart > task.range;
    if (!isAtTheBack) {
      const isInRange =
        packs.isInRange(unit, task, here, there) && !this.shouldCloseRanks(unit, task, target);
      postings.review(unit, task, target);
      if (!this.charges(unit, task, target, isInRange)) this.pursue(unit, task, target, isInRange);
    }
    const maySleep = isOneOfMany || (apart > task.range + FOLLOW.front.reach && this.sharesSearches(task));
    if (maySleep && task.started) this.sleep(unit, task, target, apart - task.range);
    return undefined;
  }

  /** A route knows walls only. Before a follower leaves a queue for a post out of sight, it looks for a way past the units. */
  override answered(unit: Unit, task: FollowTask, route: Route, ticket: Ticket): Ending {
    const ending = super.answered(unit, task, route, ticket);
    const { senses, detours } = this.parts;
    const target = this.packs.targetOf(task);
    const post = postOf(task);
    if (
      target &&
      post &&
      unit.path &&
      (task.isCrowdedOut || !this.postings.sees(unit, senses.positionOf(target)))
    )
      detours.planAhead(unit, post);
    else this.lookBeforeLeaving(unit, task);
    return ending;
  }

  afterUpdates(): void {
    this.postings.assignAll();
  }

  reachedEnd(unit: Unit): Ending {
    this.parts.events.watch(unit);
    return undefined;
  }

  override pathLost(unit: Unit, task: FollowTask): Ending {
    this.parts.requests.withdraw(unit);
    this.parts.events.watch(unit);
    task.needsRepath = true;
    this.packs.leavePost(unit, task);
    return undefined;
  }

  override obstructed(unit: Unit, task: FollowTask): Ending {
    return postOf(task) || !task.isCrowdedOut ? super.obstructed(unit, task) : undefined;
  }

  /** One that is on its way to its target is judged as any walker. One that has got to its posts or its queue does not press. */
  override slow(unit: Unit, task: FollowTask): Ending {
    const { senses, progress } = this.parts;
    const target = this.packs.targetOf(task);
    unit.charge = undefined;
    if (!target) {
      const isInCrowd =
        senses.remainingOf(unit) < crowdReach(unit, this.parts.pursuits?.of(task.order)?.investigators ?? 0);
      return isInCrowd ? this.stuck(unit, task) : super.slow(unit, task);
    }
    // It may have slept through a jump of its target, and must not wait for room where that no longer is.
    const aim = postOf(task) ?? task.aimedAt;
    if (aim && distance(aim, senses.positionOf(target)) > task.range + FOLLOW.keptReach)
      this.packs.startAfresh(unit, task, CLOSING);
    if (task.state.name !== "posted") {
      if (task.isCrowdedOut) return this.stuck(unit, task);
      if (!task.setbacks) {
        const queues = unit.ticket === 0 && progress.queue(unit, this.isByFight(unit, target));
        return queues ? undefined : super.slow(unit, task);
      }
    }
    if (!isBarred(unit) && !progress.isHeldUp(unit)) return undefined;
    // It gives its post up before it tries the spot where it stands, so that the failure counts even if that is taken.
    this.stuck(unit, task);
    if (this.packs.isInRangeOf(unit, task, target)) this.postings.postHere(unit, task);
    return undefined;
  }

  /** A follow never ends so. The follower waits if there is something to wait for, and else sets off anew. */
  stuck(unit: Unit, task: FollowTask): Ending {
    const waits = isBarred(unit) || task.isCrowdedOut || task.setbacks || task.state.name === "posted";
    if (waits && task.state.name !== "investigating") this.packs.wait(unit, task);
    this.stand(unit);
    return undefined;
  }

  end(unit: Unit, task: FollowTask, outcome: Outcome): void {
    this.packs.leave(unit, task);
    this.rounds.leave(unit, task);
    // A game picks new targets as the armies close, and the charge goes on through that.
    if (outcome !== "superseded") unit.charge = undefined;
    this.parts.navigator.setTarget(unit, 0);
    this.parts.navigator.resetPace(unit);
  }

  override missedGoal(unit: Unit, task: FollowTask): PathGoal | undefined {
    const { status, aimedAt } = task;
    if (!status || status === "found" || !aimedAt || this.isThere(unit, task)) return undefined;
    return { order: task.order.number, x: aimedAt.x, y: aimedAt.y, range: task.range, partial: true };
  }

  override waitOf(unit: Unit, task: FollowTask): string | undefined {
    if (this.isThere(unit, task)) return "in range";
    const { state, order, isCrowdedOut } = task;
    const noWay = super.waitOf(unit, task);
    if (noWay || unit.traits.speed === 0) return noWay;
    if (state.name === "posted") return state.beside === order.target ? undefined : "waiting for room";
    if (state.name !== "waiting") return undefined;
    return isCrowdedOut ? "waiting for room" : "barred by units";
  }

  /** Unlike `Packs.targetOf`, it changes nothing, so a question may ask it. */
  private isThere(unit: Unit, task: FollowTask): boolean {
    const { senses, pursuits } = this.parts;
    const target = senses.find(task.order.target);
    const isLost = pursuits?.of(task.order)?.status === "lost";
    return target !== undefined && !isLost && this.packs.isInRangeOf(unit, task, target);
  }

  private pursue(unit: Unit, task: FollowTask, target: Unit, isInRange: boolean): void {
    const { events, motion } = this.parts;
    if (!isInRange && motion.mustWaitFor?.(unit, target)) {
      this.packs.leavePost(unit, task);
      this.stand(unit);
    } else if (task.state.name === "posted") this.keepPost(unit, task, target, task.state.beside, isInRange);
    else if (this.isRunning(target)) this.chase(unit, task, target, isInRange);
    else this.closeIn(unit, task, target, isInRange);
    if (isInRange || task.state.name === "waiting" || (task.status && unit.path)) events.announce(unit, task);
    // A repeated order keeps its path, so no answer comes to tell it.
    if (task.status && task.status !== "found") events.tellNoWay(unit, task);
  }

  private chase(unit: Unit, task: FollowTask, target: Unit, isInRange: boolean): void {
    const { senses, clock, navigator } = this.parts;
    this.packs.startAfresh(unit, task, CHASING);
    const apart = distance(senses.positionOf(unit), senses.positionOf(target));
    const receding = this.recession(unit, target) / (apart || 1);
    const kept = task.range - Math.min(FOLLOW.gap.usual, (task.range - unit.radius - target.radius) / 2);
    const pace = receding + (apart - kept) * Math.min(1, clock.perTick(1 / FOLLOW.reactSeconds));
    if (isInRange && (unit.path ? receding <= 0 || pace <= 0 : apart + receding <= task.range))
      this.standInRange(unit, task);
    else this.headFor(unit, task, target);
    navigator.setPace(unit, isInRange && unit.path ? Math.max(0, pace) : Infinity);
  }

  private closeIn(unit: Unit, task: FollowTask, target: Unit, isInRange: boolean): void {
    const { packs } = this;
    if (task.state.name === "chasing") packs.enter(unit, task, CLOSING);
    this.parts.navigator.setPace(unit, Infinity);
    if (isInRange) this.standInRange(unit, task);
    if (task.state.name === "posted") return;
    // With no room where it has got into range, and no more bids, it would be pushed out and walk back for ever.
    if (isInRange && task.state.name === "closing" && packs.hasGivenUp(task)) packs.wait(unit, task);
    const hasBid = this.postings.bid(unit, task, target);
    if (isInRange || packs.keepsWaiting(unit, task, target)) return;
    // One that stands in a queue is not stirred by a new target before it knows whether there is room.
    if (hasBid && !task.started && !unit.path) this.parts.events.announce(unit, task);
    else if (packs.hasReachedQueue(unit, task, target)) this.stuck(unit, task);
    else this.headFor(unit, task, target);
  }

  private keepPost(unit: Unit, task: FollowTask, target: Unit, beside: number, isInRange: boolean): void {
    const { senses, navigator } = this.parts;
    if (isBarred(unit)) this.stuck(unit, task);
    if (unit.path || unit.ticket !== 0 || !postOf(task)) return;
    const makesWay = senses.isUnderWay(target) && !senses.areEnemies(unit, target);
    // `Postings.review` has just seen that the other is there.
    if (
      isInRange ||
      (beside !== target.id && this.packs.isInRangeOf(unit, task, senses.find(beside) as Unit))
    ) {
      navigator.setStance(unit, makesWay ? undefined : "firm");
      if (isInRange) task.setbacks = undefined;
    } else this.stuck(unit, task);
  }

  /** Walks to where the target was last seen. The order ends only here, so that the side has looked from there. */
  private investigate(unit: Unit, task: FollowTask, pursuit: Pursuit): Ending {
    const { senses, navigator, requests, events, motion } = this.parts;
    const { lastSeen } = pursuit;
    if (
      task.state.name !== "investigating" ||
      task.needsRepath ||
      distance(task.aimedAt ?? lastSeen, lastSeen) > 0
    ) {
      this.packs.startAfresh(unit, task, INVESTIGATING);
      Object.assign(task, { needsRepath: false, aimedAt: lastSeen });
      unit.charge = undefined;
      navigator.resetPace(unit);
      requests.withdraw(unit);
      const spot = spotOn(unit, lastSeen);
      const isNear = spot && distance(senses.positionOf(unit), spot) <= FOLLOW.direct;
      if (isNear && navigator.walkStraight(unit, spot)) task.status = "found";
      else requests.askAgain(unit);
      events.announce(unit, task);
    }
    const crowd = 2 * unit.radius * Math.sqrt(pursuit.investigators);
    const isWalking = unit.path ? senses.remainingOf(unit) >= crowd : motion.isMidStep(unit);
    if (unit.traits.speed > 0 && (unit.ticket !== 0 || isWalking)) return undefined;
    pursuit.investigators++;
    return LOST;
  }

  /** Returns whether the follower is on its way to an oncoming enemy in a lane of its own. */
  private charges(unit: Unit, task: FollowTask, target: Unit, isInRange: boolean): boolean {
    const { senses, clock, navigator, requests, events, charges } = this.parts;
    const there = senses.positionOf(target);
    const mayCharge = !isInRange && task.state.name !== "posted" && senses.areEnemies(unit, target);
    if (!mayCharge || distance(senses.positionOf(unit), there) > FOLLOW.direct) unit.charge = undefined;
    else if (
      !unit.charge &&
      (task.isCrowdedOut || !senses.isUnderWay(target) || this.recession(unit, target) >= 0)
    )
      return false;
    else if (task.started && (clock.tick + unit.id) % clock.ticksIn(FOLLOW.reactSeconds) !== 0)
      return !!unit.charge && !!unit.path && !task.aimedAt;
    else {
      const spot = charges.pointFor(unit, there);
      if (!spot) return false;
      if (!navigator.walkStraight(unit, spot)) unit.charge = undefined;
    }
    if (!unit.charge) return false;
    requests.withdraw(unit);
    Object.assign(task, { aimedAt: undefined, status: "found" });
    events.announce(unit, task);
    return true;
  }

  private headFor(unit: Unit, task: FollowTask, target: Unit): void {
    const { senses, clock, navigator, requests, events } = this.parts;
    const there = senses.positionOf(target);
    const apart = distance(senses.positionOf(unit), there);
    const moved = task.aimedAt ? distance(there, task.aimedAt) : Infinity;
    const isShort = task.status === "partial" || task.status === "unreachable";
    task.needsRepath ||= (!unit.path && !isShort && unit.ticket === 0) || this.hasOpened(unit, task);
    const slack = unit.path?.detour ? DETOUR.lastLine : Math.max(FOLLOW.gap.usual, apart * FOLLOW.reaim);
    const isDue = clock.tick >= task.repathAt;
    if (moved > task.order.threshold) this.parts.flickers.endWait(unit);
    if (unit.ticket !== 0 || !(task.needsRepath || moved > Math.min(slack, task.order.threshold))) return;
    if (task.aimedAt && moved > 0) this.parts.progress.extendJourney(unit);
    navigator.setBraking(unit, false);
    const spot = apart <= FOLLOW.direct && (isDue || apart < 4 * task.range) && spotOn(unit, there);
    if (spot && navigator.canWalkStraight(unit, spot)) {
      if (!task.needsRepath && moved <= slack) return;
      Object.assign(task, { aimedAt: there, needsRepath: false, status: "found" });
      navigator.walkStraight(unit, spot);
      this.lookBeforeLeaving(unit, task);
      events.announce(unit, task);
    } else if (isDue && this.needsSearch(unit, task, target, moved)) requests.askAgain(unit);
  }

  private needsSearch(unit: Unit, task: FollowTask, target: Unit, moved: number): boolean {
    const { senses, motion } = this.parts;
    const isInPack = this.sharesSearches(task);
    // Newcomers gather for up to a tick per member, or a stream of them would call for a search in every round.
    const wait = task.started ? 0 : (this.packs.packOf(task)?.size ?? 0);
    if (isInPack && !this.rounds.isOn(target, wait)) return false;
    if (task.needsRepath) return true;
    if (moved <= task.order.threshold || motion.mustKeepRoute?.(unit, target)) return false;
    return !isInPack || !unit.path || this.rounds.isWorn(task, target, senses.remainingOf(unit), moved);
  }

  /** One that has been waiting does not stir until it knows that there is a way. */
  private lookBeforeLeaving(unit: Unit, task: FollowTask): void {
    if (task.state.name !== "closing" || !task.state.isWary || !unit.path) return;
    this.packs.enter(unit, task, CLOSING);
    this.parts.detours.planAhead(unit, unit.path.end);
  }

  private standInRange(unit: Unit, task: FollowTask): void {
    if (unit.path || !task.started) this.postings.postHere(unit, task);
    this.stand(unit);
  }

  private stand(unit: Unit): void {
    const { navigator, requests } = this.parts;
    requests.withdraw(unit);
    if (unit.path) this.parts.progress.beginJourney(unit);
    navigator.halt(unit);
  }

  /** Skips updates that could change little, at the speeds that it and its target have now. */
  private sleep(unit: Unit, task: FollowTask, target: Unit, outOfRange: number): void {
    const { senses, progress, clock } = this.parts;
    const isAtRest = !unit.path && (task.state.name === "waiting" || unit.stance === "firm");
    if (!unit.path && !isAtRest) return;
    const isStill = isAtRest || progress.isQueueing(unit) || progress.isHeldUp(unit);
    const closing =
      (isStill ? 0 : senses.strideOf(unit)) + (this.isRunning(target) ? senses.strideOf(target) : 0);
    const least = isAtRest ? clock.ticksIn(FOLLOW.reactSeconds) : 0;
    this.rounds.sleep(unit, target, closing > 0 ? Math.max(least, outOfRange / closing) : Infinity);
  }

  private sharesSearches(task: FollowTask): boolean {
    return (this.packs.packOf(task)?.size ?? 0) >= FOLLOW.sharing;
  }

  /** One that walks into range of an enemy with others at its heels goes a rank deeper, so that they get in range too. */
  private shouldCloseRanks(unit: Unit, { range, state }: FollowTask, target: Unit): boolean {
    const { senses } = this.parts;
    if (!unit.path || state.name === "posted" || !this.isByFight(unit, target)) return false;
    const [here, there] = [senses.positionOf(unit), senses.positionOf(target)];
    const deepest = Math.max(unit.radius + target.radius + FOLLOW.gap.least / 2, range - 2 * unit.radius);
    const isFellow = (other: Unit): boolean => senses.isUnderWay(other) && !senses.areEnemies(unit, other);
    return (
      distance(here, there) > deepest &&
      !this.parts.progress.isHeldUp(unit) &&
      senses.anyAt(unit, pointTowards(here, there, -3 * unit.radius), unit.radius, isFellow)
    );
  }

  /** On tiles nobody presses, so nobody need queue. */
  private isByFight(unit: Unit, target: Unit): boolean {
    const { senses, motion } = this.parts;
    const apart = distance(senses.positionOf(unit), senses.positionOf(target));
    return motion.separates && senses.areEnemies(unit, target) && apart <= FOLLOW.front.reach;
  }

  private isRunning(target: Unit): boolean {
    const { senses } = this.parts;
    const { x, y } = senses.velocityOf(target);
    return senses.isUnderWay(target) && lengthOf(x, y) > FOLLOW.running * senses.strideOf(target);
  }

  /** The target's speed away from the follower, times the distance between them. */
  private recession(unit: Unit, target: Unit): number {
    const { senses } = this.parts;
    const here = senses.positionOf(unit);
    const there = senses.positionOf(target);
    const { x, y } = senses.velocityOf(target);
    return x * (there.x - here.x) + y * (there.y - here.y);
  }
}

/** Where a follower would stand if it were in its target's place. */
function spotOn({ profile, radius }: Unit, there: Point): Point | undefined {
  const cell = profile.cellAt(there.x, there.y);
  return cell < 0 || profile.grid.blocked[cell] ? undefined : standingSpot(profile, radius, cell, there);
}
