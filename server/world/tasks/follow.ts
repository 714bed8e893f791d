import type { Point } from "../../../shared/space.js";
import { distance } from "../geometry.js";
import { Trail } from "../trail.js";
import type { Unit } from "../unit.js";
import { standingSpot } from "../walls.js";
import type { Errand, TaskContext } from "./task.js";
import { TravelTask } from "./travel.js";

const SEARCH_INTERVAL_SECONDS = 0.2;
/** Gaps between the two discs: the default, and the least, below which the follower would shove its target. */
const DEFAULT_GAP = 0.25;
const LEAST_GAP = 0.1;
/** Followers that cannot all be in range would push each other out for ever, so they try only this often. */
const APPROACHES = 2;
/** Shoves, as among a target's own followers, must part the two by this much more to count as a new start. */
const LONGEST_SHOVE = 3;
/** A pack of n followers, coming from one side, reaches about this many radii times √n from its target. */
const PACK_SPREAD = 1.5;
const SMALLEST_PACK = 5;

export class FollowTask extends TravelTask {
  readonly activity = "follow";
  private readonly range: number;
  /** A follower that was shoved out of range comes back this near, so that the next shove leaves it inside. */
  private readonly innerRange: number;
  /** Where the target was when the latest search was sent off. */
  private searchedFor: Point | undefined = undefined;
  private nextSearchAt = 0;
  private mustSearch = false;
  private approachesLeft = APPROACHES;
  private approaching = false;
  private isWaiting = false;
  /** How far outside the range it waits, because others have filled it. */
  private overflow = 0;
  /** How things stood when the follower last waited. */
  private waited: { apart: number; teleports: number } | undefined = undefined;
  /** The scene's count of releases when the follower got stuck. The next may be of the unit in its way. */
  private stuckAt: number | undefined = undefined;

  constructor(
    context: TaskContext,
    unit: Unit,
    order: number,
    private readonly target: Unit,
    range: number | undefined,
    private readonly threshold: number,
  ) {
    super(context, unit, order);
    const touching = unit.radius + target.radius;
    this.range = Math.max(range ?? touching + DEFAULT_GAP, touching + LEAST_GAP);
    this.innerRange = Math.max(this.range - 2 * unit.radius, touching + LEAST_GAP);
  }

  errand(): Errand {
    const { scene } = this.context;
    this.searchedFor = this.target.position;
    this.nextSearchAt = scene.tick + scene.ticksIn(SEARCH_INTERVAL_SECONDS);
    this.mustSearch = false;
    // A search measures between cell centres, which may put it out by a cell's diagonal.
    return { goal: this.searchedFor, range: Math.max(0, this.range - Math.SQRT2), partial: true };
  }

  override begin(): void {
    this.context.orders.watch(this);
    if (!this.targetIsGone()) super.begin();
  }

  override update(): void {
    const { scene, orders, searches } = this.context;
    if (this.targetIsGone()) {
      orders.finish(this, "cancelled");
      return;
    }
    const target = this.target.position;
    const apart = distance(this.unit.position, target);
    const isComingBack = this.unit.trail && this.approachesLeft < APPROACHES;
    if (!this.isWaiting) this.overflow = this.packOverflow();
    if (apart <= (isComingBack ? this.innerRange : this.range) + this.overflow) {
      orders.announce(this);
      this.wait();
      return;
    }
    if (this.hasNewStart(apart)) this.approachesLeft = APPROACHES;
    if (this.approachesLeft <= 0 || searches.isAsking(this)) return;
    this.approaching = true;
    this.setWaiting(false);
    this.stuckAt = undefined;
    this.mustSearch ||= !this.searchedFor || distance(target, this.searchedFor) > this.threshold;
    if (this.mustSearch && scene.tick >= this.nextSearchAt) searches.askAgain(this);
    if (!this.unit.trail && this.status !== "partial" && this.status !== "unreachable") this.closeIn(target);
  }

  override routeSpoiled(): void {
    this.context.searches.withdraw(this);
    this.mustSearch = true;
    this.approachesLeft = Math.max(1, this.approachesLeft);
  }

  override stalled(seconds: number): void {
    if (distance(this.unit.position, this.target.position) <= this.range) this.wait();
    else super.stalled(seconds);
  }

  override ended(): void {
    this.setWaiting(false);
  }

  protected stuck(): void {
    this.wait();
    this.approachesLeft = 0;
    this.stuckAt = this.context.scene.releases;
  }

  private targetIsGone(): boolean {
    return !this.context.scene.isAlive(this.target);
  }

  private hasNewStart(apart: number): boolean {
    const { target, waited, stuckAt } = this;
    if (!waited) return false;
    if (target.trail || target.teleports !== waited.teleports) return true;
    if (stuckAt !== undefined && stuckAt !== this.context.scene.releases) return true;
    return apart > waited.apart + LONGEST_SHOVE;
  }

  /** Without this, a large pack would plough on through its own front rank and shove the target about for ever. */
  private packOverflow(): number {
    const spread = PACK_SPREAD * this.unit.radius;
    const room = Math.max(SMALLEST_PACK, (this.range / spread) ** 2);
    return spread * Math.sqrt(Math.max(0, this.target.waitingFollowers - room));
  }

  private setWaiting(isWaiting: boolean): void {
    this.target.waitingFollowers += Number(isWaiting) - Number(this.isWaiting);
    this.isWaiting = isWaiting;
  }

  private wait(): void {
    const { unit, target } = this;
    this.setWaiting(true);
    if (this.approaching) this.approachesLeft--;
    this.approaching = false;
    this.waited = { apart: distance(unit.position, target.position), teleports: target.teleports };
    this.context.steering.forgetStall(unit);
    this.context.searches.withdraw(this);
    this.context.steering.halt(unit);
  }

  /** Walks straight at the target, which needs no search. If it is out of sight, a search follows. */
  private closeIn(target: Point): void {
    const { unit } = this;
    const { footing, radius, cell } = unit;
    const targetCell = footing.cellAt(target.x, target.y);
    if (targetCell < 0 || footing.grid.blocked[targetCell]) {
      this.mustSearch = true;
      return;
    }
    unit.trailVersion = footing.searchGrid.version;
    const end = standingSpot(footing, radius, targetCell, target);
    if (!this.context.steering.walk(unit, new Trail(Int32Array.of(cell), footing.grid.width, end)))
      this.mustSearch = true;
  }
}
