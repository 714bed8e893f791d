import { MAX_PENALTY, type Point } from "../../../shared/space.js";
import type { Clock } from "../base/clock.js";
import { centroid, distance, lengthOf } from "../base/geometry.js";
import { type Bodies, FIRM, isStanding, WALKING } from "../crowd/bodies.js";
import type { Roster } from "../crowd/roster.js";
import { Raycast } from "../terrain/raycast.js";
import type { Agent } from "./agent.js";
import { BARRED, CLOSE_BY, type LocalQuery } from "./local-search.js";

/** A way may graze a unit by this share of the walker's radius, since the walker slides round. */
const GRAZE = 0.1;
const HALF_STEP = 0.71;
const LEAST_SPACING = 0.25;
/** An enemy that walks is an obstacle once it has been stalled this long. */
const STALLED_SECONDS = 0.25;
/** A walker that moves less than this share of its stride is part of a jam. */
const JAMMED = 0.5;
/** Each such adds these tenths of a step to the cells round it. */
const JAM_TOLL = 6;

/** Likewise for squeezing past a friend that stands firm. */
const SQUEEZE_TOLL = 120;

export function isCrawling({ mode, vx, vy, headingX, headingY, stride }: Bodies, slot: number): boolean {
  return (
    mode[slot] === WALKING && vx[slot] * headingX[slot] + vy[slot] * headingY[slot] < JAMMED * stride[slot]
  );
}

/** Other units, as one walker's search for a detour sees them. */
export class Obstacles {
  private readonly raycast = new Raycast();
  private readonly stalledTicks: number;

  constructor(
    clock: Clock,
    private readonly roster: Roster<Agent>,
  ) {
    this.stalledTicks = clock.ticksIn(STALLED_SECONDS);
  }

  /** Whether `other` stands in the way for good: it holds, or is solid to the walker and going nowhere. */
  bars({ slot }: Agent, other: number): boolean {
    const { bodies } = this.roster;
    if (other === slot || !(bodies.layer[slot] & bodies.layer[other])) return false;
    if (isStanding(bodies.mode[other])) return true;
    const isStill = bodies.mode[other] !== WALKING || bodies.stalledTicks[other] > this.stalledTicks;
    return bodies.hasRelations && isStill && bodies.isSolidTo(slot, other);
  }

  /** The part of a local search's query that is about units. */
  tollsFor(agent: Agent, countsJams: boolean): Pick<LocalQuery, "tollAt" | "stepToll"> {
    const { profile } = agent;
    return {
      tollAt: (cell) => this.tollAt(agent, profile.centreOf(cell), countsJams),
      stepToll: (from, to) =>
        this.tollAt(agent, centroid([profile.centreOf(from), profile.centreOf(to)]), false),
    };
  }

  isBarred(agent: Agent, { x, y }: Point): boolean {
    const { neighbours } = this.roster;
    for (let index = neighbours.near(x, y, agent.radius * (1 - GRAZE)) - 1; index >= 0; index--)
      if (this.bars(agent, neighbours.found[index])) return true;
    return false;
  }

  /** Whether a walker could go straight from one point to another, past both walls and units. */
  isClear(agent: Agent, from: Point, to: Point, ceiling = MAX_PENALTY): boolean {
    if (!this.raycast.isClear(agent.profile, agent.radius, from, to, ceiling)) return false;
    const samples = Math.ceil(distance(from, to) / Math.max(agent.radius, LEAST_SPACING));
    for (let sample = 1; sample < samples; sample++) {
      const share = sample / samples;
      const point = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
      if (this.isBarred(agent, point)) return false;
    }
    return true;
  }

  private tollAt(agent: Agent, { x, y }: Point, countsJams: boolean): number {
    const { bodies, neighbours } = this.roster;
    const core = agent.radius * (1 - GRAZE);
    let toll = 0;
    for (let index = neighbours.near(x, y, core + HALF_STEP) - 1; index >= 0; index--) {
      const other = neighbours.found[index];
      if (this.bars(agent, other)) {
        const overlaps = lengthOf(bodies.x[other] - x, bodies.y[other] - y) < core + bodies.radius[other];
        if (overlaps && !this.yields(agent, other)) return BARRED;
        toll = (toll + (overlaps ? SQUEEZE_TOLL : 0)) | CLOSE_BY;
      } else if (countsJams && this.isJammed(agent, other)) toll += JAM_TOLL;
    }
    return toll;
  }

  private yields({ slot }: Agent, other: number): boolean {
    const { bodies } = this.roster;
    return bodies.mode[other] === FIRM && !bodies.isSolidTo(slot, other);
  }

  private isJammed({ slot }: Agent, other: number): boolean {
    const { bodies } = this.roster;
    return (bodies.layer[slot] & bodies.layer[other]) !== 0 && isCrawling(bodies, other);
  }
}
