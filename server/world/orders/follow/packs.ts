import type { Point } from "../../../../shared/space.js";
import { centroid, distance, pointTowards } from "../../base/geometry.js";
import { isBarred, PROGRESS } from "../../routing/progress.js";
import { isFencedOff } from "../../terrain/fit.js";
import type { OrderParts } from "../kind.js";
import type { Pack, Unit } from "../records.js";
import { CLOSING, type FollowState, type FollowTask, WARY, type Waiting } from "./task.js";
import { FOLLOW } from "./tuning.js";

/** How far a crowd of so many reaches, with a lane two diameters wide left free inside it. */
export const crowdReach = ({ radius }: Unit, count: number): number =>
  radius * (4 + FOLLOW.queueSpread * Math.sqrt(count));

/** The followers of each target: their changes of state, and the queue of those that wait. */
export class Packs {
  constructor(private readonly parts: OrderParts) {}

  /** Nothing if it is gone, or hidden from the side that gave the order. */
  targetOf({ order }: FollowTask): Unit | undefined {
    return order.side ? this.parts.pursuits?.sighted(order) : this.parts.senses.find(order.target);
  }

  packOf(task: FollowTask): Pack | undefined {
    return this.keeperOf(task)?.pack;
  }

  /** For the follower at one point, and its target at the other. */
  isInRange(unit: Unit, { range, order }: FollowTask, from: Point, target: Point): boolean {
    if (distance(from, target) > range) return false;
    if (order.range === undefined && isFencedOff(unit.profile, from, target)) return false;
    const { lineOfSight, senses } = this.parts;
    if (!order.lineOfSight || unit.traits.flies || senses.find(order.target)?.traits.flies) return true;
    return lineOfSight.joins(from, target) && lineOfSight.shows(from, target, true);
  }

  isInRangeOf(unit: Unit, task: FollowTask, other: Unit): boolean {
    return this.isInRange(
      unit,
      task,
      this.parts.senses.positionOf(unit),
      this.parts.senses.positionOf(other),
    );
  }

  join(task: FollowTask): void {
    const keeper = this.keeperOf(task);
    if (!keeper) return;
    keeper.pack ??= { size: 0, waiting: 0, posted: 0, alignment: undefined };
    keeper.pack.size++;
  }

  leave(unit: Unit, task: FollowTask): void {
    const keeper = this.keeperOf(task);
    this.enter(unit, task, CLOSING);
    if (keeper?.pack && --keeper.pack.size === 0) keeper.pack = undefined;
  }

  /** Changes a follower's state, and keeps its pack's counts and the claim on its post in step with that. */
  enter(unit: Unit, task: FollowTask, next: FollowState): void {
    const { places, navigator } = this.parts;
    const { state } = task;
    if (state === next) return;
    if (state.name === "posted") {
      places.posts.release(state.post);
      navigator.setStance(unit, undefined);
    }
    this.count(task, -1);
    task.state = next;
    this.count(task, 1);
    if (next.name === "posted") places.posts.claim(unit, next.post);
  }

  /** As `enter`, and forgets the posts that it has failed to get. */
  startAfresh(unit: Unit, task: FollowTask, next: FollowState): void {
    this.enter(unit, task, next);
    task.isCrowdedOut = false;
    task.setbacks = undefined;
  }

  noteSetback(task: FollowTask, post?: Point): void {
    const { posts = [], since = this.parts.clock.tick } = task.setbacks ?? {};
    task.setbacks = { posts: post ? [...posts, post] : posts, since };
  }

  /** Setbacks for as long as a deadlock make a follower rest until something changes, or the pack would mill for ever. */
  hasGivenUp({ setbacks }: Pick<FollowTask, "setbacks">): boolean {
    return (
      setbacks !== undefined && this.parts.clock.secondsSince(setbacks.since) >= PROGRESS.deadlockSeconds
    );
  }

  leavePost(unit: Unit, task: FollowTask): void {
    if (task.state.name === "posted") this.enter(unit, task, CLOSING);
  }

  /** Has a follower stop short of its target, giving up the post that it could not get to. */
  wait(unit: Unit, task: FollowTask): void {
    const { senses } = this.parts;
    const target = this.targetOf(task);
    if (task.state.name === "posted") this.noteSetback(task, task.state.post);
    this.leavePost(unit, task);
    if (!target || !this.packOf(task)) return;
    const isShutOut =
      isBarred(unit) && this.packOf(task)?.posted === 0 && target.task?.order.type !== "follow";
    this.enter(
      unit,
      task,
      this.waitingFor(unit, senses.positionOf(unit), senses.positionOf(target), isShutOut),
    );
  }

  keepsWaiting(unit: Unit, task: FollowTask, target: Unit): boolean {
    const { senses, clock } = this.parts;
    const { state } = task;
    if (state.name !== "waiting") return false;
    const there = senses.positionOf(target);
    const isShoved =
      distance(senses.positionOf(unit), there) > distance(state.spot, state.target) + FOLLOW.bidding;
    if (isShoved || distance(there, state.target) > unit.radius + target.radius)
      this.startAfresh(unit, task, CLOSING);
    else if ((clock.tick - state.since || 1) % clock.ticksIn(PROGRESS.heldUpSeconds) === 0)
      this.lookAgain(unit, task, target, state);
    return task.state.name === "waiting";
  }

  hasReachedQueue(unit: Unit, task: FollowTask, target: Unit): boolean {
    const { senses } = this.parts;
    return (
      task.isCrowdedOut &&
      distance(senses.positionOf(unit), senses.positionOf(target)) <= this.queueReach(unit, task)
    );
  }

  /** How far from the target those without a post wait: clear of a lane round the ring, and behind each other. */
  queueReach(unit: Unit, task: FollowTask): number {
    return task.range + crowdReach(unit, this.packOf(task)?.waiting ?? 0);
  }

  /** Adds a follower's state to its pack's counts, or takes it off. The first post sets where the others lie on the ring. */
  private count(task: FollowTask, change: 1 | -1): void {
    const { state, order } = task;
    const isCounted = state.name === "waiting" || (state.name === "posted" && state.beside === order.target);
    const pack = isCounted ? this.packOf(task) : undefined;
    if (!pack) return;
    if (state.name !== "posted") {
      pack.waiting += change;
      return;
    }
    pack.posted += change;
    if (pack.posted === 0) pack.alignment = undefined;
    if (change < 0 || pack.posted > 1) return;
    const { x, y } = this.parts.senses.positionOf(this.parts.senses.find(order.target) as Unit);
    const offset = { x: state.post.x - x, y: state.post.y - y };
    if (offset.x !== 0 || offset.y !== 0) pack.alignment = pointTowards({ x: 0, y: 0 }, offset, 1);
  }

  private waitingFor(unit: Unit, spot: Point, target: Point, isShutOut: boolean): Waiting {
    const { senses, clock } = this.parts;
    const blockers = this.blockersBetween(unit, spot, target);
    return {
      name: "waiting",
      spot,
      target,
      releases: senses.releases,
      isShutOut,
      since: clock.tick,
      blockers,
    };
  }

  /** A change close by makes every post worth another try. One elsewhere is worth only a look for a way to the target. */
  private lookAgain(unit: Unit, task: FollowTask, target: Unit, state: Waiting): void {
    const { clock, senses } = this.parts;
    const { spot, blockers, releases, isShutOut, since } = state;
    // In a fight, units come free all the time, and to look each time would keep it from coming to rest.
    const isDue = isShutOut || blockers === undefined || clock.secondsSince(since) >= PROGRESS.stuckSeconds;
    // Under fog, the count of releases would tell of hidden units.
    const mayHaveWay = isDue && (task.order.side !== undefined || releases !== senses.releases);
    const hasChanged =
      blockers === undefined ? mayHaveWay : blockers !== this.blockersBetween(unit, spot, state.target);
    if (hasChanged) task.setbacks = undefined;
    else if (!mayHaveWay) return;
    const waitsOn = this.hasReachedQueue(unit, task, target);
    this.enter(unit, task, waitsOn ? this.waitingFor(unit, spot, state.target, false) : WARY);
  }

  private blockersBetween(unit: Unit, here: Point, there: Point): number | undefined {
    const { senses } = this.parts;
    const apart = distance(here, there);
    if (apart > FOLLOW.front.reach) return undefined;
    return senses.checksumOfBlockers(unit, centroid([here, there]), apart / 2 + crowdReach(unit, 0));
  }

  /** A side's followers are a pack of their own, which hidden ones do not swell. */
  private keeperOf({ order }: FollowTask): { pack: Pack | undefined } | undefined {
    return order.side ? this.parts.pursuits?.of(order) : this.parts.senses.find(order.target);
  }
}
