// The progress monitor. A journey is a unit's walk to one goal, by however many paths. Only ground that the unit
// really gains on its aim counts as headway, so a new path or a detour is neither gain nor loss. A journey may stall
// only for so long and gain only so much, which is why every one ends, whatever its order does meanwhile.
import type { Clock } from "../base/clock.js";
import { lengthOf, positivePart } from "../base/geometry.js";
import { BARRED_WAY, type Bodies, IN_QUEUE, WALKING } from "../bodies/bodies.js";
import type { Facts } from "../bodies/facts.js";
import type { Roster } from "../bodies/roster.js";
import type { Agent, HoldUp } from "./agent.js";

export const PROGRESS = {
  /** Seconds of walking between two looks at a unit's progress. */
  reviewSeconds: 0.5,
  /** A unit is slow while it gains less than this share of its pace. */
  slowShare: 0.5,
  /** Seconds without headway until a unit is held up, and looks for a way round. */
  heldUpSeconds: 1,
  /** Seconds without headway until the head of a queue squeezes through friends, and all in it search again. */
  deadlockSeconds: 3,
  /** Seconds without headway in its whole queue until it is stuck. */
  stuckSeconds: 10,
  /** Others may stream past a unit for ever, so their headway counts as its own only for this many seconds. */
  queueSeconds: 300,
  /** A journey may gain this many times its longest path, and this many cells more. */
  longestWalk: { times: 3, plus: 30 },
};

/** A pace that an order has let dwindle to this is none. */
const STANDING = 1e-6;

/** The cosine of the widest angle at which another is ahead, or goes the same way. Two are then never behind each other. */
const AHEAD = 0.5;

/** With fewer neighbours than this, a unit has a free side to go round by. */
const HEMMED_IN = 3;

/** What to do about a slow walker. */
export type Verdict = "go on" | "go round" | "search again" | "wait" | "stuck";

/** Motion calls it once a tick for each walker, with how much nearer to its aim the unit has come. */
export function noteHeadway(bodies: Bodies, slot: number, gain: number): void {
  const stride = bodies.stride[slot];
  const pace = Math.min(bodies.paceLimit[slot], stride);
  bodies.recentTicks[slot]++;
  bodies.recentGain[slot] += gain;
  bodies.recentPace[slot] += pace;
  if (bodies.squeeze[slot] > 0) bodies.squeeze[slot] = Math.max(0, bodies.squeeze[slot] - Math.abs(gain));
  // Ground lost to jostling must be won back first, or rocking to and fro would pass for headway.
  const lead = Math.max(bodies.lead[slot] + gain, -2 * bodies.radius[slot]);
  const stalls = +(lead <= PROGRESS.slowShare * pace);
  bodies.lead[slot] = lead * stalls;
  bodies.gained[slot] += lead * (1 - stalls);
  // Standing because its order has it stand is no stall.
  bodies.stalledTicks[slot] = (bodies.stalledTicks[slot] + +(pace > STANDING || stride === 0)) * stalls;
}

/** For a unit that has been carried on, and so has left behind whatever held it up. */
export function clearHoldUp(bodies: Bodies, agent: Agent): void {
  const { slot } = agent;
  bodies.stalledTicks[slot] = bodies.lead[slot] = bodies.waits[slot] = bodies.squeeze[slot] = 0;
  bodies.recentTicks[slot] = bodies.recentGain[slot] = bodies.recentPace[slot] = 0;
  agent.holdUp = undefined;
}

export function holdUpOf(agent: Agent): HoldUp {
  agent.holdUp ??= { queueMovedAt: 0, detourAt: 0, searchAt: 0, barredAt: undefined };
  return agent.holdUp;
}

export const isBarred = ({ holdUp }: Agent): boolean => holdUp?.barredAt !== undefined;

export function isCrawling({ mode, vx, vy, headingX, headingY, stride }: Bodies, slot: number): boolean {
  const ahead = vx[slot] * headingX[slot] + vy[slot] * headingY[slot];
  return mode[slot] === WALKING && ahead < PROGRESS.slowShare * stride[slot];
}

export class Progress {
  private readonly reviewTicks: number;

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Agent>,
  ) {
    this.reviewTicks = clock.ticksIn(PROGRESS.reviewSeconds);
  }

  /** For a unit with a new goal, or one that the game has moved. An order must not call it for the same goal again. */
  beginJourney(agent: Agent): void {
    const { bodies } = this.roster;
    clearHoldUp(bodies, agent);
    bodies.gained[agent.slot] = bodies.longest[agent.slot] = 0;
  }

  /** For a journey whose goal has moved on: what it has gained so far is not held against it. */
  extendJourney({ slot }: Agent): void {
    this.roster.bodies.gained[slot] = 0;
  }

  /** A way round standing units counts as a review's worth of walking, so that trying one after another runs out. */
  noteDetour(agent: Agent): void {
    const { gained, stride } = this.roster.bodies;
    gained[agent.slot] += stride[agent.slot] * this.reviewTicks;
  }

  /** Reports the walkers that are slow, have walked too far, or have come as near as their orders asked. */
  update(facts: Facts): void {
    const { mode, end, id, recentTicks, remaining, remindAt } = this.roster.bodies;
    const { reviewTicks } = this;
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] !== WALKING) continue;
      if (recentTicks[slot] >= reviewTicks) this.review(slot, facts);
      if (remaining[slot] >= remindAt[slot]) continue;
      remindAt[slot] = 0;
      facts.nearing.push(id[slot]);
    }
  }

  /** A review may end an order, so one that has something to report waits until a unit on tiles is on a centre. */
  isDue(slot: number): boolean {
    return this.roster.bodies.recentTicks[slot] >= this.reviewTicks;
  }

  /** Since the unit itself last made headway. */
  secondsStalled({ slot }: Pick<Agent, "slot">): number {
    return this.clock.perTick(this.roster.bodies.stalledTicks[slot]);
  }

  isHeldUp(agent: Pick<Agent, "slot">): boolean {
    return this.secondsStalled(agent) >= PROGRESS.heldUpSeconds;
  }

  /** Takes the latest headway of the unit in a slot, or of any that it has heard from, as that of a walker's queue. */
  hearOfHeadway(own: HoldUp, other: number): void {
    const { mode, stalledTicks } = this.roster.bodies;
    const { holdUp, crossing } = this.roster.inSlot[other];
    const { tick } = this.clock;
    const movedAt = crossing ? tick : mode[other] === WALKING ? tick - stalledTicks[other] : 0;
    own.queueMovedAt = Math.max(own.queueMovedAt, movedAt, holdUp?.queueMovedAt ?? 0);
  }

  /**
   * Has a slow follower stand for as long as it is hemmed in behind others that queue or, if it is by a fight, that
   * stand at their targets. To press on would only crush them. Returns whether it queues.
   */
  queue({ slot }: Agent, isByFight: boolean): boolean {
    const { waits, hasRelations } = this.roster.bodies;
    if (!hasRelations || waits[slot] || !this.isBehindQueue(slot, isByFight)) return false;
    waits[slot] = IN_QUEUE;
    return true;
  }

  leaveQueue({ slot }: Agent): void {
    this.roster.bodies.waits[slot] = 0;
  }

  isQueueing({ slot }: Agent): boolean {
    return this.roster.bodies.waits[slot] === IN_QUEUE;
  }

  /** For a walker that has been reported slow. It also has the unit stand, or squeeze, if that is called for. */
  judge(agent: Agent, mayGoRound: boolean): Verdict {
    const { bodies } = this.roster;
    const { slot } = agent;
    // One that has used half of its journey without getting there is going to and fro among its friends.
    if (bodies.gained[slot] > this.allowanceOf(slot) / 2) this.squeeze(agent);
    if (!this.isHeldUp(agent) && !isBarred(agent) && !this.isByOneThatWaits(agent))
      return mayGoRound && this.isInJam(agent) ? "go round" : "go on";
    // From where the crowd has left it, it may see further along its path.
    bodies.boundary[slot] = Infinity;
    const holdUp = holdUpOf(agent);
    const waitsItsTurn = this.hearFromQueue(agent, holdUp);
    const stalled = this.secondsStalled(agent);
    const sharesHeadway = !isBarred(agent) && stalled < PROGRESS.queueSeconds;
    const seconds = sharesHeadway ? Math.min(stalled, this.clock.secondsSince(holdUp.queueMovedAt)) : stalled;
    // A slow turner must have time to face the right way.
    if (seconds >= PROGRESS.stuckSeconds + Math.PI / agent.traits.turnSpeed) return "stuck";
    if (isBarred(agent)) bodies.waits[slot] = BARRED_WAY;
    // The head of a deadlock squeezes first, which mostly frees the rest.
    // One that slides along a front is still finding a way.
    const slides = 2 * lengthOf(bodies.vx[slot], bodies.vy[slot]) > PROGRESS.slowShare * bodies.stride[slot];
    if (
      waitsItsTurn || slides ? seconds >= 2 * PROGRESS.deadlockSeconds : stalled >= PROGRESS.deadlockSeconds
    )
      this.squeeze(agent);
    if (seconds < PROGRESS.deadlockSeconds) return isBarred(agent) ? "wait" : "go round";
    if (this.clock.tick < holdUp.searchAt || agent.ticket !== 0 || agent.path?.detour) return "go round";
    holdUp.searchAt = this.clock.after(PROGRESS.deadlockSeconds);
    return "search again";
  }

  /** What keeps a walker from getting nearer, if it has not for a while and the cause is plain. */
  causeOfStall(agent: Agent): string | undefined {
    const { roster } = this;
    const { layer, headingX, headingY, aimX, aimY, paceLimit, stride, turnCos } = roster.bodies;
    const { slot } = agent;
    if (isBarred(agent)) return "barred by units";
    if (paceLimit[slot] <= STANDING) return "keeping pace";
    if (!this.isHeldUp(agent)) return undefined;
    if (paceLimit[slot] < PROGRESS.slowShare * stride[slot]) return "keeping pace";
    const here = roster.positionOf(agent);
    const aim = { x: aimX[slot] - here.x, y: aimY[slot] - here.y };
    const isAskew = headingX[slot] * aim.x + headingY[slot] * aim.y < turnCos[slot] * lengthOf(aim.x, aim.y);
    // One that could have turned about by now is not kept by that.
    if (isAskew && Math.PI / agent.traits.turnSpeed > PROGRESS.reviewSeconds) return "turning";
    const isOther = (other: number): boolean => other !== slot && roster.knows(agent, other);
    const reach = roster.touchRangeOf(agent, 0);
    return roster.isTaken(here, reach, layer[slot], isOther) ? "held up by units" : undefined;
  }

  /** Lets a unit walk through friends, as far as it takes to get past one of its own size. */
  private squeeze(agent: Agent): void {
    if (!isBarred(agent)) this.roster.bodies.squeeze[agent.slot] = 4 * agent.radius;
  }

  private allowanceOf(slot: number): number {
    return PROGRESS.longestWalk.times * this.roster.bodies.longest[slot] + PROGRESS.longestWalk.plus;
  }

  private review(slot: number, facts: Facts): void {
    const { bodies, inSlot } = this.roster;
    const { recentGain, recentPace, gained } = bodies;
    const hasWalkedTooFar = gained[slot] > this.allowanceOf(slot);
    const isSlow =
      positivePart(recentGain[slot]) < PROGRESS.slowShare * recentPace[slot] || bodies.stride[slot] === 0;
    if (bodies.waits[slot] === IN_QUEUE) {
      if (!this.isBehindQueue(slot, true)) bodies.waits[slot] = 0;
    } else if (isSlow || hasWalkedTooFar) {
      if (inSlot[slot].step) return;
      facts[hasWalkedTooFar ? "stuck" : "slow"].push(bodies.id[slot]);
    }
    bodies.recentTicks[slot] = recentGain[slot] = recentPace[slot] = 0;
  }

  private isBehindQueue(slot: number, isByFight: boolean): boolean {
    const { bodies, neighbours } = this.roster;
    const { x, y, legX, legY, radius, mode, target, waits, layer } = bodies;
    let fellows = 0;
    let isBehind = false;
    for (let index = neighbours.near(x[slot], y[slot], 2 * radius[slot]) - 1; index >= 0; index--) {
      const other = neighbours.found[index];
      if (other === slot || !(layer[slot] & layer[other]) || bodies.isSolidTo(slot, other)) continue;
      fellows++;
      const stands =
        mode[other] === WALKING
          ? waits[other] === IN_QUEUE && legX[other] * legX[slot] + legY[other] * legY[slot] > AHEAD
          : isByFight && mode[other] < WALKING && target[other] !== 0;
      const dx = x[other] - x[slot];
      const dy = y[other] - y[slot];
      isBehind ||= stands && dx * legX[slot] + dy * legY[slot] > AHEAD * lengthOf(dx, dy);
    }
    return isBehind && fellows >= HEMMED_IN;
  }

  /** One that creeps on between those that are barred is never held up, but must hear from them too. */
  private isByOneThatWaits(agent: Agent): boolean {
    const { roster } = this;
    const { waits, mode, layer } = roster.bodies;
    const isWaiting = (other: number): boolean =>
      waits[other] === BARRED_WAY && mode[other] === WALKING && !roster.bodies.areEnemies(agent.slot, other);
    return roster.isTaken(roster.positionOf(agent), agent.radius, layer[agent.slot], isWaiting);
  }

  /** Whether it is hemmed in by crawling walkers that all go its way. Crowds that cross sort themselves out. */
  private isInJam({ slot, radius }: Agent): boolean {
    const { bodies, neighbours } = this.roster;
    const { x, y, headingX, headingY, mode } = bodies;
    let fellows = 0;
    for (let index = neighbours.near(x[slot], y[slot], 2 * radius) - 1; index >= 0; index--) {
      const other = neighbours.found[index];
      if (other === slot || mode[other] !== WALKING) continue;
      if (headingX[other] * headingX[slot] + headingY[other] * headingY[slot] < 0) return false;
      if (isCrawling(bodies, other)) fellows++;
    }
    return fellows >= HEMMED_IN;
  }

  /**
   * News of headway, and of a barred way, passes one unit back along a queue with each call. Returns whether the
   * unit has somebody to wait for: a fellow that leads it, or one ahead that has lately got on.
   */
  private hearFromQueue(agent: Agent, own: HoldUp): boolean {
    const { bodies, neighbours, inSlot } = this.roster;
    const { x, y, headingX, headingY } = bodies;
    const { slot, path } = agent;
    const reach = Math.max(2 * agent.radius, 1);
    let waitsItsTurn = false;
    for (let index = neighbours.near(x[slot], y[slot], reach) - 1; index >= 0; index--) {
      const other = neighbours.found[index];
      if (other === slot || bodies.mode[other] < WALKING || bodies.areEnemies(slot, other)) continue;
      const { holdUp, crossing, path: itsPath } = inSlot[other];
      const ahead = (x[other] - x[slot]) * headingX[slot] + (y[other] - y[slot]) * headingY[slot];
      const behind = (x[slot] - x[other]) * headingX[other] + (y[slot] - y[other]) * headingY[other];
      const isAhead = ahead > 0;
      waitsItsTurn ||=
        isAhead && (behind <= 0 || this.secondsStalled(inSlot[other]) < PROGRESS.deadlockSeconds);
      if (crossing || holdUp?.barredAt === undefined || holdUp.barredAt < (own.foundAt ?? 0))
        this.hearOfHeadway(own, other);
      // What bars one bars those behind it on the way to the same place, which spares each a search.
      else if (isAhead && itsPath?.lastCell === path?.lastCell && !path?.detour)
        own.barredAt = Math.max(own.barredAt ?? 0, holdUp.barredAt);
    }
    return waitsItsTurn;
  }
}
