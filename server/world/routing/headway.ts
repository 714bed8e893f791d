import type { Clock } from "../base/clock.js";
import { lengthOf } from "../base/geometry.js";
import { WALKING } from "../bodies/bodies.js";
import type { Roster } from "../bodies/roster.js";
import type { Agent, HoldUp } from "./agent.js";
import { holdUpOf } from "./detours.js";
import { isCrawling } from "./obstacles.js";

/** Walkers this near to one another stand in one queue. */
const QUEUE_GAP = 0.3;
/** Others may stream past a unit for ever, so their headway counts as its own only for this long. */
const LONGEST_QUEUE_SECONDS = 300;
/** A unit that gets this much further may have found a gap, so it is not barred until a search says so again. */
const BREAKTHROUGH = 3;
const JAM_FELLOWS = 3;
/** A barred unit feels for a gap that the search could not see for this long, and then stands and waits. */
const FEELING_SECONDS = 1.5;
const IN_DOUBT = -1;
/** A unit has turned once the cosine between its heading and its aim is this. */
const TURNED = 0.9;
/** A walker that has got no nearer for this long is held up. */
export const HELD_UP_SECONDS = 1;

/** Tells a walker that waits its turn from one that is going nowhere. */
export class Headway {
  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Agent>,
  ) {}

  /** Since the unit itself last got nearer than ever before. */
  secondsStalled({ slot }: Agent): number {
    return this.clock.secondsSince(this.clock.tick - this.roster.bodies.stalledTicks[slot]);
  }

  /** Since the unit, or the queue that it stands in, last got anywhere. News passes one unit back with each call. */
  secondsHeldUp(agent: Agent): number {
    const holdUp = holdUpOf(agent);
    const { remaining } = this.roster.bodies;
    const { barred } = holdUp;
    if (barred && remaining[agent.slot] < barred.remaining - BREAKTHROUGH)
      Object.assign(barred, { remaining: remaining[agent.slot], openings: IN_DOUBT });
    const stalled = this.secondsStalled(agent);
    if (stalled > 0) this.hearFromQueue(agent, holdUp);
    if (holdUp.barred && holdUp.barred.openings !== IN_DOUBT) {
      const seconds = this.clock.secondsSince(holdUp.barred.since);
      if (seconds >= FEELING_SECONDS && stalled > 0) this.roster.bodies.waits[agent.slot] = 1;
      return Math.max(stalled, seconds);
    }
    return stalled > LONGEST_QUEUE_SECONDS
      ? stalled
      : Math.min(stalled, this.clock.secondsSince(holdUp.queueMovedAt));
  }

  /** What keeps a walker from getting nearer, if it has not for a while and the cause is plain. */
  causeOfStall(agent: Agent): string | undefined {
    if (this.secondsStalled(agent) < HELD_UP_SECONDS) return undefined;
    const { roster } = this;
    const { layer, headingX, headingY, aimX, aimY, paceLimit, stride } = roster.bodies;
    const { slot } = agent;
    const here = roster.positionOf(agent);
    // A formation or a chase may want no more of it.
    if (paceLimit[slot] < stride[slot] / 2) return "keeping pace";
    const aim = { x: aimX[slot] - here.x, y: aimY[slot] - here.y };
    const isAskew = headingX[slot] * aim.x + headingY[slot] * aim.y < TURNED * lengthOf(aim.x, aim.y);
    // One that could have turned about by now is not kept by that.
    if (isAskew && Math.PI / agent.traits.turnSpeed > HELD_UP_SECONDS / 2) return "turning";
    const isOther = (other: number): boolean => other !== slot && roster.knows(agent, other);
    const reach = roster.touchRangeOf(agent, 0);
    return roster.isTaken(here, reach, layer[slot], isOther) ? "held up by units" : undefined;
  }

  /** Whether it is hemmed in by crawling walkers that all go its way. Crowds that cross sort themselves out. */
  isInJam({ slot, radius }: Agent): boolean {
    const { bodies, neighbours } = this.roster;
    const { x, y, headingX, headingY, mode } = bodies;
    let fellows = 0;
    for (let index = neighbours.near(x[slot], y[slot], radius + QUEUE_GAP) - 1; index >= 0; index--) {
      const other = neighbours.found[index];
      if (other === slot || mode[other] !== WALKING) continue;
      if (headingX[other] * headingX[slot] + headingY[other] * headingY[slot] < 0) return false;
      if (isCrawling(bodies, other)) fellows++;
    }
    return fellows >= JAM_FELLOWS;
  }

  private hearFromQueue({ slot, radius, path }: Agent, own: HoldUp): void {
    const { bodies, neighbours, inSlot } = this.roster;
    const { x, y, headingX, headingY } = bodies;
    const { tick } = this.clock;
    // Neighbours come in no fixed order, so the latest news among them counts.
    let openings = IN_DOUBT;
    for (
      let index = neighbours.near(bodies.x[slot], bodies.y[slot], radius + QUEUE_GAP) - 1;
      index >= 0;
      index--
    ) {
      const other = neighbours.found[index];
      if (other === slot || bodies.mode[other] < WALKING || bodies.areEnemies(slot, other)) continue;
      const { holdUp, crossing, path: itsPath } = inSlot[other];
      const isAhead = (x[other] - x[slot]) * headingX[slot] + (y[other] - y[slot]) * headingY[slot] > 0;
      if (crossing) own.queueMovedAt = tick;
      else if (!holdUp?.barred && bodies.mode[other] === WALKING)
        own.queueMovedAt = Math.max(
          own.queueMovedAt,
          tick - bodies.stalledTicks[other],
          holdUp?.queueMovedAt ?? 0,
        );
      // What bars one bars those behind it on the way to the same place, which spares each a search.
      else if (holdUp?.barred && itsPath?.lastCell === path?.lastCell && !path?.detour && isAhead) {
        openings = Math.max(openings, holdUp.barred.openings);
        own.barred = {
          openings,
          since: Math.min(holdUp.barred.since, own.barred?.since ?? tick),
          remaining: bodies.remaining[slot],
        };
      }
    }
  }
}
