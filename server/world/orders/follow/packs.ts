import { MAX_PENALTY, type Point } from "../../../../shared/space.js";
import type { Clock } from "../../base/clock.js";
import { centroid, distance, pointTowards } from "../../base/geometry.js";
import { isStanding, WALKING } from "../../bodies/bodies.js";
import type { Roster } from "../../bodies/roster.js";
import type { Posts } from "../../places/posts.js";
import type { Navigator } from "../../routing/navigator.js";
import type { LineOfSight } from "../../terrain/line-of-sight.js";
import type { FollowTask, Pack, Unit } from "../records.js";
import type { Pursuits } from "./pursuits.js";

/** A pack's posts are dealt this often, to followers this near to its queue. */
export const DEAL_SECONDS = 0.15;
const SEEKING_DISTANCE = 4;
const SPOTS_PER_TICK = 4000;
/** A follower that fails to reach this many posts rests until something changes, or the pack would mill for ever. */
const MAX_TRIES = 3;
/** One that waits looks this often whether a unit in its way has come free. */
const LOOK_AGAIN_SECONDS = 1;
/** This near to its target, it heeds only those within a margin of the two, until it has waited this long. */
const CLOSE_BY = { distance: 8, margin: 1.5, patienceSeconds: 8 };
/** The target must move this far, or shoves part the two by this much more, to count as a new start. */
const NEW_START = { moved: 1, shoved: 3 };
/** A queue of n followers, coming from one side, reaches about this many radii times √n. */
const QUEUE_SPREAD = 1.5;
/** One that finds no room by an enemy tries for a post in sight by this many others within this reach of it. */
const FRONT = { enemies: 24, reach: 12 };
/** One whose way is at most this much longer than a straight line queues as if it saw its target. */
const ROUND_THE_CORNER = 2;
const LEAST_GAP = 0.05;

export interface PackParts {
  clock: Clock;
  roster: Roster<Unit>;
  navigator: Navigator;
  posts: Posts;
  lineOfSight: LineOfSight;
  pursuits: Pursuits | undefined;
}

type Waiting = NonNullable<FollowTask["waiting"]>;

interface Seeker {
  unit: Unit;
  task: FollowTask;
  apart: number;
}

/** The followers of each target: who has a post, who waits, and who is dealt the next. */
export class Packs {
  /** By target. It lasts one tick. */
  private readonly seekers = new Map<Unit, Seeker[]>();
  /** The units, each with a range, round which no post was to be had. It lasts one deal. */
  private readonly full = new Set<string>();

  constructor(
    private readonly parts: PackParts,
    private readonly onDealt: (unit: Unit, task: FollowTask) => void,
  ) {}

  /**
   * What a new task keeps of a walk to a post. Being turned back counts as a try, or a game that picks the nearest
   * target could send a follower to and fro for ever.
   */
  carriedOver(unit: Unit): Pick<FollowTask, "tries" | "formerPost" | "isCrowdedOut"> {
    const { task, path, post, profile } = unit;
    const formerPost = path && post;
    // With four directions a detour often sets off away from the post, so losing it turns the unit back too.
    const losesDetour = path?.detour !== undefined && profile.grid.directions === 4;
    const tries = formerPost && task ? (task as FollowTask).tries + Number(losesDetour) : 0;
    return { tries, formerPost, isCrowdedOut: tries >= MAX_TRIES };
  }

  /** Nothing if it is gone, or hidden from the side that gave the order. */
  targetOf({ order }: FollowTask): Unit | undefined {
    return order.side ? this.parts.pursuits?.sighted(order) : this.parts.roster.byId.get(order.target);
  }

  join(unit: Unit, task: FollowTask): void {
    const { bodies } = this.parts.roster;
    const keeper = this.keeperOf(task);
    bodies.target[unit.slot] = task.order.target;
    bodies.hasRelations = true;
    if (!keeper) return;
    keeper.pack ??= { size: 0, waiting: 0, posted: 0, anchor: undefined };
    keeper.pack.size++;
  }

  leave(unit: Unit, task: FollowTask): void {
    const keeper = this.keeperOf(task);
    this.leavePost(unit, task);
    this.stopWaiting(task);
    this.parts.roster.bodies.target[unit.slot] = 0;
    if (keeper?.pack && --keeper.pack.size === 0) keeper.pack = undefined;
  }

  isInRange({ range, order }: FollowTask, from: Point, target: Point): boolean {
    if (distance(from, target) > range) return false;
    const { lineOfSight } = this.parts;
    return !order.lineOfSight || (lineOfSight.joins(from, target) && lineOfSight.joinsCells(from, target));
  }

  /** Whether no wall lies on the line to a point, which may be off the unit's grid. */
  sees(unit: Unit, point: Point): boolean {
    return (
      unit.profile.cellAt(point.x, point.y) >= 0 && this.parts.navigator.sees(unit, point, MAX_PENALTY, 0)
    );
  }

  postHolds(unit: Unit, task: FollowTask, target: Unit): boolean {
    const { roster } = this.parts;
    const post = unit.post as Point;
    const host = task.host === 0 ? target : roster.byId.get(task.host);
    if (!host || (host !== target && !roster.knows(unit, host.slot))) return false;
    const there = roster.positionOf(host);
    const meets = roster.bodies.layer[unit.slot] & roster.bodies.layer[host.slot];
    const isTooNear = meets && distance(post, there) < unit.radius + host.radius - LEAST_GAP;
    const isLeftBehind = host !== target && distance(there, roster.positionOf(target)) > FRONT.reach + 1;
    return !isTooNear && !isLeftBehind && this.isInRange(task, post, there);
  }

  isByHost(unit: Unit, task: FollowTask): boolean {
    const { roster } = this.parts;
    const host = roster.byId.get(task.host);
    return host !== undefined && this.isInRange(task, roster.positionOf(unit), roster.positionOf(host));
  }

  /** Makes the spot where a follower stands its post, if that is free. */
  postHere(unit: Unit, task: FollowTask): boolean {
    this.leavePost(unit, task);
    if (this.parts.posts.claimHere(unit)) this.countPost(unit, task);
    return unit.post !== undefined;
  }

  leavePost(unit: Unit, task: FollowTask): void {
    if (!unit.post) return;
    const pack = this.packOf(task);
    if (pack && task.host === 0 && --pack.posted === 0) pack.anchor = undefined;
    task.host = 0;
    this.parts.posts.release(unit);
    this.parts.navigator.setStance(unit, undefined);
  }

  /** Has a follower stop short of its target, giving up the post that it could not get to. */
  wait(unit: Unit, task: FollowTask): void {
    const { roster, clock } = this.parts;
    const [target, pack] = [this.targetOf(task), this.packOf(task)];
    if (unit.post) Object.assign(task, { shunned: unit.post, tries: task.tries + 1 });
    this.leavePost(unit, task);
    if (!target || !pack) return;
    if (!task.waiting) pack.waiting++;
    const there = roster.positionOf(target);
    const apart = distance(roster.positionOf(unit), there);
    const company = this.companyOf(unit, there);
    task.waiting = { target: there, apart, releases: roster.releases, since: clock.tick, company };
  }

  keepsWaiting(unit: Unit, task: FollowTask, target: Unit): boolean {
    const { roster, clock } = this.parts;
    const { waiting } = task;
    if (!waiting) return false;
    const there = roster.positionOf(target);
    const isShoved = distance(roster.positionOf(unit), there) > waiting.apart + NEW_START.shoved;
    // Under fog, the count of releases would tell of hidden units.
    const mayHaveRoom = task.order.side || waiting.releases !== roster.releases;
    if (isShoved || distance(there, waiting.target) > NEW_START.moved) this.startAfresh(task);
    else if (mayHaveRoom && this.isWorthALook(unit, waiting)) {
      const company = this.companyOf(unit, waiting.target);
      task.waiting = { ...waiting, releases: roster.releases, since: clock.tick, company };
      Object.assign(task, { tries: 0, shunned: undefined });
      if (!task.isCrowdedOut || !this.hasReachedQueue(unit, task, target)) this.stopWaiting(task);
    }
    return task.waiting !== undefined;
  }

  startAfresh(task: FollowTask): void {
    this.stopWaiting(task);
    task.isCrowdedOut = false;
    task.tries = 0;
    task.shunned = undefined;
  }

  hasReachedQueue(unit: Unit, task: FollowTask, target: Unit): boolean {
    const { roster } = this.parts;
    return (
      task.isCrowdedOut &&
      distance(roster.positionOf(unit), roster.positionOf(target)) <=
        queueReach(unit, task, this.packOf(task))
    );
  }

  /** Returns whether the follower is in this tick's deal. */
  seekPost(unit: Unit, task: FollowTask, target: Unit): boolean {
    const { clock, roster } = this.parts;
    if (task.started && (clock.tick + target.id) % clock.ticksIn(DEAL_SECONDS) !== 0) return false;
    const apart = distance(roster.positionOf(unit), roster.positionOf(target));
    if (apart > queueReach(unit, task, this.packOf(task)) + SEEKING_DISTANCE) {
      task.isCrowdedOut = false;
      if (!task.started) task.tries = 0;
      return false;
    }
    if (task.tries >= MAX_TRIES) return false;
    if (!this.seekers.get(target)?.push({ unit, task, apart }))
      this.seekers.set(target, [{ unit, task, apart }]);
    return true;
  }

  dealPosts(): void {
    if (this.seekers.size === 0) return;
    const { posts, clock } = this.parts;
    const packs = [...this.seekers];
    this.seekers.clear();
    posts.work = 0;
    this.full.clear();
    // Another pack goes first each time, in case the budget does not reach round.
    const first = Math.imul(clock.tick, 7919) >>> 0;
    for (let index = 0; index < packs.length && posts.work < SPOTS_PER_TICK; index++)
      this.deal(...packs[(first + index) % packs.length]);
  }

  /** A unit that comes free elsewhere seldom helps one that waits close by its target, so it stirs it seldom. */
  private isWorthALook(unit: Unit, { since, target, company }: Waiting): boolean {
    const { clock } = this.parts;
    if ((clock.tick - since || 1) % clock.ticksIn(LOOK_AGAIN_SECONDS) !== 0) return false;
    if (company === undefined || clock.secondsSince(since) >= CLOSE_BY.patienceSeconds) return true;
    return company !== this.companyOf(unit, target);
  }

  /** The sum of the ids of those that stand in the way between a follower and a target close by. */
  private companyOf(unit: Unit, there: Point): number | undefined {
    const { roster } = this.parts;
    const { bodies, neighbours } = roster;
    const here = roster.positionOf(unit);
    const apart = distance(here, there);
    if (apart > CLOSE_BY.distance) return undefined;
    const { x, y } = centroid([here, there]);
    let sum = 0;
    for (let index = neighbours.near(x, y, apart / 2 + CLOSE_BY.margin) - 1; index >= 0; index--) {
      const other = neighbours.found[index];
      const isIdleEnemy = bodies.mode[other] < WALKING && bodies.areEnemies(unit.slot, other);
      const isInTheWay = isStanding(bodies.mode[other]) || (isIdleEnemy && bodies.target[other] === 0);
      if (isInTheWay && roster.knows(unit, other)) sum += bodies.id[other];
    }
    return sum;
  }

  private deal(target: Unit, seekers: Seeker[]): void {
    const { roster, posts } = this.parts;
    const centre = roster.positionOf(target);
    for (const { unit, task, apart } of seekers.sort((a, b) => a.apart - b.apart)) {
      if (posts.work >= SPOTS_PER_TICK) return;
      if (unit.task !== task) continue;
      posts.countLine(apart);
      if (this.isInRange(task, roster.positionOf(unit), centre)) {
        const hadPost = unit.post !== undefined;
        if (this.postHere(unit, task)) continue;
        // Or one that is hemmed in would be dealt the same post again and again, and never lose patience.
        if (hadPost) task.tries++;
      }
      const isRoundTheCorner = unit.path
        ? task.status === "found" && roster.bodies.remaining[unit.slot] <= apart + ROUND_THE_CORNER
        : task.isCrowdedOut;
      const isAtHand = isRoundTheCorner || this.sees(unit, centre);
      task.isCrowdedOut = !this.dealPost(unit, task, target, isAtHand) && isAtHand;
      if (task.isCrowdedOut && !unit.post && roster.bodies.areEnemies(unit.slot, target.slot))
        this.enemiesNear(unit, centre).some((host) => this.dealPost(unit, task, host, true));
    }
  }

  private dealPost(unit: Unit, task: FollowTask, host: Unit, seesHost: boolean): boolean {
    const key = `${host.id} ${task.range} ${task.order.side?.owner}`;
    const post = this.full.has(key) ? undefined : this.findPost(unit, task, host, seesHost);
    if (!post && seesHost && !task.shunned) this.full.add(key);
    if (!post) return false;
    this.leavePost(unit, task);
    this.parts.posts.claim(unit, post);
    if (task.formerPost && this.turnsBack(unit, task.formerPost, post)) task.tries++;
    task.formerPost = undefined;
    if (host.id === task.order.target) this.countPost(unit, task);
    else task.host = host.id;
    this.stopWaiting(task);
    this.onDealt(unit, task);
    return true;
  }

  private turnsBack(unit: Unit, former: Point, post: Point): boolean {
    const { x, y } = this.parts.roster.positionOf(unit);
    const alongX = (former.x - x) * (post.x - x);
    const alongY = (former.y - y) * (post.y - y);
    return (unit.profile.grid.directions === 4 ? Math.min(alongX, alongY) : alongX + alongY) < 0;
  }

  /** Those that stand, nearest to the follower first. */
  private enemiesNear(unit: Unit, centre: Point): Unit[] {
    const { roster, posts } = this.parts;
    const { bodies, neighbours, inSlot } = roster;
    const here = roster.positionOf(unit);
    const slots = neighbours.list(centre.x, centre.y, FRONT.reach);
    posts.work += slots.length;
    return Array.from(
      slots.filter(
        (slot) =>
          bodies.areEnemies(unit.slot, slot) && bodies.mode[slot] < WALKING && roster.knows(unit, slot),
      ),
    )
      .map((slot) => ({ enemy: inSlot[slot], away: distance(here, roster.positionOf(inSlot[slot])) }))
      .sort((a, b) => a.away - b.away)
      .slice(0, FRONT.enemies)
      .map(({ enemy }) => enemy);
  }

  private findPost(unit: Unit, task: FollowTask, target: Unit, seesTarget: boolean): Point | undefined {
    const centre = this.parts.roster.positionOf(target);
    const { shunned, order } = task;
    const pack = target.id === order.target ? this.packOf(task) : order.side ? undefined : target.pack;
    const ring = {
      centre,
      inner: unit.radius + target.radius + LEAST_GAP,
      outer: task.range,
      anchor: pack?.anchor,
      packSize: pack?.size ?? 1,
      accepts: (spot: Point) =>
        this.isInRange(task, spot, centre) &&
        !(shunned && distance(spot, shunned) < unit.radius) &&
        (target.id === task.order.target || this.parts.navigator.sees(unit, spot)),
    };
    return this.parts.posts.find(unit, ring, seesTarget);
  }

  private countPost({ post }: Unit, task: FollowTask): void {
    const { roster } = this.parts;
    const [target, pack] = [roster.byId.get(task.order.target), this.packOf(task)];
    this.stopWaiting(task);
    if (!target || !pack || !post || pack.posted++ > 0) return;
    const { x, y } = roster.positionOf(target);
    if (post.x !== x || post.y !== y)
      pack.anchor = pointTowards({ x: 0, y: 0 }, { x: post.x - x, y: post.y - y }, 1);
  }

  private stopWaiting(task: FollowTask): void {
    const pack = task.waiting && this.packOf(task);
    if (pack) pack.waiting--;
    task.waiting = undefined;
  }

  private packOf(task: FollowTask): Pack | undefined {
    return this.keeperOf(task)?.pack;
  }

  /** A side's followers are a pack of their own, which hidden ones do not swell. */
  private keeperOf({ order }: FollowTask): { pack: Pack | undefined } | undefined {
    return order.side ? this.parts.pursuits?.of(order) : this.parts.roster.byId.get(order.target);
  }
}

/** How far from the target those without a post wait: clear of a lane round the ring, and behind each other. */
function queueReach({ radius }: Unit, { range }: FollowTask, pack: Pack | undefined): number {
  return range + 4 * radius + QUEUE_SPREAD * radius * Math.sqrt(pack?.waiting ?? 0);
}
