import type { Point } from "../../../../shared/space.js";
import { centroid, distance, pointTowards } from "../../base/geometry.js";
import type { OrderParts } from "../kind.js";
import type { Pack, Unit } from "../records.js";
import { CLOSING, type FollowState, type FollowTask, type Waiting } from "./task.js";

/** A follower that waits looks this often whether a unit in its way has come free. */
const LOOK_AGAIN_SECONDS = 1;
/** This near to its target, a follower that waits heeds only units within a margin of the two, for so long. */
const CLOSE_BY = { distance: 8, margin: 1.5, patienceSeconds: 8 };
/** A follower stops waiting once its target has moved this far, or shoves have parted the two by this much more. */
const NEW_START = { moved: 1, shoved: 3 };
/** A queue of n followers, coming from one side, reaches about this many radii times √n. */
const QUEUE_SPREAD = 1.5;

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

  isInRange({ range, order }: FollowTask, from: Point, target: Point): boolean {
    if (distance(from, target) > range) return false;
    const { lineOfSight } = this.parts;
    return !order.lineOfSight || (lineOfSight.joins(from, target) && lineOfSight.joinsCells(from, target));
  }

  isInRangeOf(unit: Unit, task: FollowTask, other: Unit): boolean {
    return this.isInRange(task, this.parts.senses.positionOf(unit), this.parts.senses.positionOf(other));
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
    task.tries = 0;
    task.shunned = undefined;
  }

  leavePost(unit: Unit, task: FollowTask): void {
    if (task.state.name === "posted") this.enter(unit, task, CLOSING);
  }

  /** Has a follower stop short of its target, giving up the post that it could not get to. */
  wait(unit: Unit, task: FollowTask): void {
    const { senses } = this.parts;
    const target = this.targetOf(task);
    if (task.state.name === "posted")
      Object.assign(task, { shunned: task.state.post, tries: task.tries + 1 });
    this.leavePost(unit, task);
    if (!target || !this.packOf(task)) return;
    const there = senses.positionOf(target);
    this.enter(unit, task, this.waitingFor(unit, there, distance(senses.positionOf(unit), there)));
  }

  keepsWaiting(unit: Unit, task: FollowTask, target: Unit): boolean {
    const { senses } = this.parts;
    const { state } = task;
    if (state.name !== "waiting") return false;
    const there = senses.positionOf(target);
    const isShoved = distance(senses.positionOf(unit), there) > state.apart + NEW_START.shoved;
    // Under fog, the count of releases would tell of hidden units.
    const mayHaveRoom = task.order.side || state.releases !== senses.releases;
    if (isShoved || distance(there, state.target) > NEW_START.moved) this.startAfresh(unit, task, CLOSING);
    else if (mayHaveRoom && this.isWorthALook(unit, state)) {
      Object.assign(task, { tries: 0, shunned: undefined });
      const waitsOn = this.hasReachedQueue(unit, task, target);
      this.enter(unit, task, waitsOn ? this.waitingFor(unit, state.target, state.apart) : CLOSING);
    }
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
  queueReach({ radius }: Unit, task: FollowTask): number {
    return task.range + 4 * radius + QUEUE_SPREAD * radius * Math.sqrt(this.packOf(task)?.waiting ?? 0);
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

  private waitingFor(unit: Unit, target: Point, apart: number): Waiting {
    const { senses, clock } = this.parts;
    const blockers = this.blockersBetween(unit, target);
    return { name: "waiting", target, apart, releases: senses.releases, since: clock.tick, blockers };
  }

  /** A unit that comes free elsewhere seldom helps a follower that waits close by its target, so it seldom stirs it. */
  private isWorthALook(unit: Unit, { since, target, blockers }: Waiting): boolean {
    const { clock } = this.parts;
    if ((clock.tick - since || 1) % clock.ticksIn(LOOK_AGAIN_SECONDS) !== 0) return false;
    if (blockers === undefined || clock.secondsSince(since) >= CLOSE_BY.patienceSeconds) return true;
    return blockers !== this.blockersBetween(unit, target);
  }

  private blockersBetween(unit: Unit, there: Point): number | undefined {
    const { senses } = this.parts;
    const here = senses.positionOf(unit);
    const apart = distance(here, there);
    if (apart > CLOSE_BY.distance) return undefined;
    return senses.checksumOfBlockers(unit, centroid([here, there]), apart / 2 + CLOSE_BY.margin);
  }

  /** A side's followers are a pack of their own, which hidden ones do not swell. */
  private keeperOf({ order }: FollowTask): { pack: Pack | undefined } | undefined {
    return order.side ? this.parts.pursuits?.of(order) : this.parts.senses.find(order.target);
  }
}
