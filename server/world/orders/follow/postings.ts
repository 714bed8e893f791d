import { MAX_PENALTY, type Point } from "../../../../shared/space.js";
import { distance } from "../../base/geometry.js";
import { PROGRESS } from "../../routing/progress.js";
import type { OrderParts } from "../kind.js";
import type { Unit } from "../records.js";
import { crowdReach, type Packs } from "./packs.js";
import type { Rounds } from "./rounds.js";
import { type FollowTask, postOf } from "./task.js";
import { FOLLOW } from "./tuning.js";

interface Bidder {
  unit: Unit;
  task: FollowTask;
  apart: number;
}

/** Shares the posts round a target among the followers that bid for one, nearest first. */
export class Postings {
  /** By target. It lasts one tick. */
  private readonly bidders = new Map<Unit, Bidder[]>();
  /** The units, each with a range, round which no post was to be had. It lasts one round. */
  private readonly full = new Set<string>();

  constructor(
    private readonly parts: OrderParts,
    private readonly packs: Packs,
    private readonly rounds: Rounds,
  ) {}

  /**
   * What a new task keeps from one that had not come to rest. Being turned back is a setback, or a game that picks the
   * nearest target could send a follower to and fro for ever.
   */
  carriedOver(unit: Unit): Pick<FollowTask, "setbacks" | "formerPost" | "isCrowdedOut"> {
    const { path } = unit;
    const task = unit.task as FollowTask | undefined;
    const formerPost = path && postOf(task);
    // A detour often sets off away from the post, so losing it turns the unit back too.
    const since = task?.setbacks?.since ?? (formerPost && path.detour ? this.parts.clock.tick : undefined);
    const hasRested = !path && task && this.packs.hasGivenUp(task) && !this.pauses(task);
    const setbacks = since === undefined || hasRested ? undefined : { posts: [], since };
    return { setbacks, formerPost, isCrowdedOut: this.packs.hasGivenUp({ setbacks }) };
  }

  /** Whether no wall lies on the line to a point, which may be off the unit's grid. */
  sees(unit: Unit, point: Point): boolean {
    return (
      unit.profile.cellAt(point.x, point.y) >= 0 && this.parts.navigator.sees(unit, point, MAX_PENALTY, 0)
    );
  }

  /** Gives up a post that is no longer any good. One that is by another enemy is kept while a better is sought. */
  review(unit: Unit, task: FollowTask, target: Unit): void {
    const { state } = task;
    if (state.name !== "posted") return;
    const beside = state.beside === target.id ? target : this.parts.senses.find(state.beside);
    if (!beside || !this.isGoodPost(unit, task, state.post, beside, target)) this.packs.leavePost(unit, task);
    else if (beside !== target) this.bid(unit, task, target);
  }

  /** Makes the spot where a follower stands its post, if that is free. Either way it gives up any other. */
  postHere(unit: Unit, task: FollowTask): boolean {
    const { senses, places, motion } = this.parts;
    this.packs.leavePost(unit, task);
    const post = senses.positionOf(unit);
    if (motion.isMidStep(unit) || !places.posts.hasRoom(unit, post)) return false;
    this.packs.enter(unit, task, { name: "posted", post, beside: task.order.target });
    return true;
  }

  /** Returns whether the follower is in this tick's round. */
  bid(unit: Unit, task: FollowTask, target: Unit): boolean {
    const { senses } = this.parts;
    if (task.started && !this.rounds.isOn(target)) return false;
    const apart = distance(senses.positionOf(unit), senses.positionOf(target));
    if (apart > this.packs.queueReach(unit, task) + FOLLOW.bidding) {
      task.isCrowdedOut = false;
      if (!task.started) task.setbacks = undefined;
      return false;
    }
    if (this.pauses(task) || this.packs.hasGivenUp(task)) return false;
    const bidder = { unit, task, apart };
    if (!this.bidders.get(target)?.push(bidder)) this.bidders.set(target, [bidder]);
    return true;
  }

  assignAll(): void {
    if (this.bidders.size === 0) return;
    const { budgets, clock } = this.parts;
    const packs = [...this.bidders];
    this.bidders.clear();
    this.full.clear();
    // Another pack goes first each time, in case the budget does not reach round.
    const first = Math.imul(clock.tick, 7919) >>> 0;
    for (let index = 0; index < packs.length && !budgets.posts.isSpent; index++)
      this.assignRound(...packs[(first + index) % packs.length]);
  }

  /** A pause after each failure keeps one that is barred from trying every post at once. */
  private pauses({ state, setbacks }: FollowTask): boolean {
    const { clock } = this.parts;
    return !!setbacks && state.name === "waiting" && clock.secondsSince(state.since) < PROGRESS.reviewSeconds;
  }

  private isGoodPost(unit: Unit, task: FollowTask, post: Point, beside: Unit, target: Unit): boolean {
    const { senses } = this.parts;
    const there = senses.positionOf(beside);
    if (beside !== target) {
      if (!senses.knows(unit, beside) || distance(there, senses.positionOf(target)) > FOLLOW.keptReach)
        return false;
    }
    const isTooNear =
      senses.collide(unit, beside) && distance(post, there) < unit.radius + beside.radius - FOLLOW.gap.least;
    return !isTooNear && this.packs.isInRange(unit, task, post, there);
  }

  private assignRound(target: Unit, bidders: Bidder[]): void {
    const { senses, places, budgets } = this.parts;
    const centre = senses.positionOf(target);
    for (const { unit, task, apart } of bidders.sort((a, b) => a.apart - b.apart)) {
      if (budgets.posts.isSpent) return;
      if (unit.task !== task) continue;
      places.posts.countLine(apart);
      if (this.packs.isInRangeOf(unit, task, target)) {
        const hadPost = task.state.name === "posted";
        if (this.postHere(unit, task)) continue;
        // Or one that is hemmed in would be given the same post again and again, and never lose patience.
        if (hadPost) this.packs.noteSetback(task);
      }
      // One whose way is at most a lane's width longer than a straight line queues as if it saw its target.
      const isRoundTheCorner = unit.path
        ? task.status === "found" && senses.remainingOf(unit) <= apart + crowdReach(unit, 0)
        : task.isCrowdedOut;
      const isAtHand = isRoundTheCorner || this.sees(unit, centre);
      const isFull = !this.assign(unit, task, target, isAtHand) && isAtHand;
      // One that has failed to get to a target that nobody stands by is barred, and not short of room.
      task.isCrowdedOut = isFull && (!task.setbacks?.posts.length || !!this.packs.packOf(task)?.posted);
      if (isFull && task.state.name !== "posted" && senses.areEnemies(unit, target))
        this.frontNear(unit, centre).some((enemy) => this.assign(unit, task, enemy, true));
    }
  }

  private assign(unit: Unit, task: FollowTask, beside: Unit, isInSight: boolean): boolean {
    const key = `${beside.id} ${task.range} ${task.order.lineOfSight} ${task.order.side?.owner}`;
    const post = this.full.has(key) ? undefined : this.findPost(unit, task, beside, isInSight);
    if (!post && isInSight && !task.setbacks?.posts.length) this.full.add(key);
    if (!post) return false;
    if (task.formerPost && this.turnsBack(unit, task.formerPost, post)) this.packs.noteSetback(task);
    task.formerPost = undefined;
    this.packs.enter(unit, task, { name: "posted", post, beside: beside.id });
    this.walkTo(unit, task, post);
    return true;
  }

  private walkTo(unit: Unit, task: FollowTask, post: Point): void {
    const { navigator, requests, detours, events } = this.parts;
    requests.withdraw(unit);
    this.parts.progress.beginJourney(unit);
    navigator.setPace(unit, Infinity);
    navigator.setBraking(unit, false);
    task.aimedAt = undefined;
    if (!navigator.walkStraight(unit, post)) requests.askAgain(unit);
    else {
      task.status = "found";
      events.announce(unit, task);
      detours.planAhead(unit, post);
    }
  }

  private turnsBack(unit: Unit, former: Point, post: Point): boolean {
    const { x, y } = this.parts.senses.positionOf(unit);
    const alongX = (former.x - x) * (post.x - x);
    const alongY = (former.y - y) * (post.y - y);
    return (unit.profile.grid.directions === 4 ? Math.min(alongX, alongY) : alongX + alongY) < 0;
  }

  /** The enemies that stand round a target, nearest to the follower first. */
  private frontNear(unit: Unit, centre: Point): Unit[] {
    const { senses, budgets } = this.parts;
    const here = senses.positionOf(unit);
    return senses
      .standingEnemies(unit, centre, FOLLOW.front.reach, budgets.posts)
      .map((enemy) => ({ enemy, away: distance(here, senses.positionOf(enemy)) }))
      .sort((a, b) => a.away - b.away)
      .slice(0, FOLLOW.front.enemies)
      .map(({ enemy }) => enemy);
  }

  private findPost(unit: Unit, task: FollowTask, beside: Unit, isInSight: boolean): Point | undefined {
    const { senses, navigator, places, lineOfSight } = this.parts;
    const centre = senses.positionOf(beside);
    const { setbacks, order } = task;
    const isTarget = beside.id === order.target;
    const pack = isTarget ? this.packs.packOf(task) : order.side ? undefined : beside.pack;
    // To shove the one that its target follows would set the whole train moving, and so on for ever.
    const leader = beside.task?.order.type === "follow" ? senses.find(beside.task.order.target) : undefined;
    const isOnLeader = (spot: Point): boolean =>
      !!leader &&
      !senses.areEnemies(leader, beside) &&
      senses.anyAt(unit, spot, unit.radius, (other) => other === leader);
    const ring = {
      centre,
      inner: unit.radius + beside.radius,
      outer: task.range,
      alignment: pack?.alignment,
      packSize: pack?.size ?? 1,
      accepts: (spot: Point) =>
        this.packs.isInRange(unit, task, spot, centre) &&
        !isOnLeader(spot) &&
        !setbacks?.posts.some((failed) => distance(spot, failed) < unit.radius) &&
        (isTarget || navigator.sees(unit, spot)),
    };
    let post = places.posts.find(unit, ring, isInSight);
    // Cover hides a target from posts that can be walked to, though perhaps not from nearer ones.
    const mayBeHidden = isInSight && order.lineOfSight && lineOfSight.hasCover;
    while (mayBeHidden && !post && ring.outer - ring.inner > unit.radius) {
      ring.outer = (ring.inner + ring.outer) / 2;
      post = places.posts.find(unit, ring, isInSight);
    }
    return post;
  }
}
