// When a follower acts. The followers of one target keep the same rounds, so that they bid for posts together and
// share one search, however they were ordered. The further off one is, the fewer rounds it takes part in.
import { PROGRESS } from "../../routing/progress.js";
import type { OrderParts } from "../kind.js";
import type { Unit } from "../records.js";
import type { FollowTask } from "./task.js";
import { FOLLOW } from "./tuning.js";

/** Each longer round spans this many of the next shorter, so the far ones of a pack always search with the near. */
const ROUNDS_IN_ROUND = 3;

export class Rounds {
  private readonly period: number;
  private readonly longestSleep: number;
  /** By the id of their target, to wake them when it goes. */
  private readonly followers = new Map<number, Set<Unit>>();

  constructor(private readonly parts: OrderParts) {
    this.period = parts.clock.ticksIn(FOLLOW.reactSeconds);
    this.longestSleep = Math.floor(PROGRESS.reviewSeconds / FOLLOW.reactSeconds) * this.period;
  }

  join(unit: Unit, { order }: FollowTask): void {
    this.followers.set(order.target, (this.followers.get(order.target) ?? new Set<Unit>()).add(unit));
  }

  leave(unit: Unit, { order }: FollowTask): void {
    const followers = this.followers.get(order.target);
    if (followers?.delete(unit) && followers.size === 0) this.followers.delete(order.target);
  }

  followersOf({ id }: Unit): Iterable<Unit> {
    return this.followers.get(id) ?? [];
  }

  /** Whether a round begins: any, or one that is as long as so many ticks allow. */
  isOn({ id }: Unit, ticks = 0): boolean {
    return (this.parts.clock.tick + id) % this.longestWithin(Math.min(ticks, this.longestSleep)) === 0;
  }

  /** Whether a pack's route has served its time, for one that has so far to go and whose target has moved so far. */
  isWorn({ repathAt }: FollowTask, target: Unit, remaining: number, moved: number): boolean {
    const { clock, senses } = this.parts;
    const slack = remaining * FOLLOW.reroute;
    if (moved > slack) return true;
    const length = this.longestWithin(Math.min(slack / senses.strideOf(target), this.longestRoute));
    const roundOf = (tick: number): number => Math.floor((tick + target.id) / length);
    return roundOf(clock.tick) > roundOf(repathAt - this.period);
  }

  /** Has a follower skip its updates for up to so many ticks, until a round begins. */
  sleep(unit: Unit, target: Unit, ticks: number): void {
    const { clock, events } = this.parts;
    const length = this.longestWithin(Math.min(ticks, this.longestSleep));
    events.watch(unit, ticks < this.period ? 0 : clock.tick + length - ((clock.tick + target.id) % length));
  }

  /** Turns last as long as a round, so that each follower is in some. */
  hasTurn({ id }: Unit, sightLength: number): boolean {
    const { clock, events } = this.parts;
    const turns = Math.ceil((sightLength * events.state.watched.size) / FOLLOW.sightCells);
    return turns <= 1 || (Math.floor(clock.tick / this.period) + id) % turns === 0;
  }

  private get longestRoute(): number {
    return this.parts.clock.ticksIn(PROGRESS.stuckSeconds);
  }

  private longestWithin(ticks: number): number {
    let length = this.period;
    while (length * ROUNDS_IN_ROUND <= ticks) length *= ROUNDS_IN_ROUND;
    return length;
  }
}
