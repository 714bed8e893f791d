import { MAX_PENALTY, type Point } from "../../../shared/space.js";
import { ALL_OPEN } from "../../../shared/walls.js";
import type { Clock } from "../base/clock.js";
import { centroid, distance, lengthOf, pointTowards } from "../base/geometry.js";
import { FIRM, isStanding, WALKING } from "../bodies/bodies.js";
import { type Roster, TOUCHING } from "../bodies/roster.js";
import { Raycast } from "../terrain/raycast.js";
import type { Agent } from "./agent.js";
import { DETOUR } from "./detour-tuning.js";
import { BARRED, CLOSE_BY, type LocalQuery } from "./local-search.js";
import { isCrawling, PROGRESS } from "./progress.js";
import type { Sightings } from "./sightings.js";

/** Every point of a step lies this near to the centre of one of its cells. */
const HALF_STEP = Math.SQRT1_2;

/** The part of a walker's radius that must clear other units. With four directions it does not slide round them. */
const coreOf = ({ radius, profile }: Agent): number =>
  profile.grid.directions === 4 ? radius - TOUCHING : radius * (1 - DETOUR.graze);

/** Other units, as one walker's search for a detour sees them. */
export class Obstacles {
  private readonly raycast = new Raycast();
  private readonly stalledTicks: number;
  /** By slot: whether the walker knows of a unit. A search meets each several times. */
  private readonly known = new Map<number, boolean>();

  constructor(
    clock: Clock,
    private readonly roster: Roster<Agent>,
    private readonly sightings: Sightings | undefined,
  ) {
    this.stalledTicks = clock.ticksIn(PROGRESS.reviewSeconds);
  }

  /** Runs one walker's searches, during which no unit moves. Returns whether its side found any unit anew. */
  survey(search: () => void): boolean {
    const finds = this.sightings?.finds;
    search();
    if (this.known.size > 0) this.known.clear();
    return finds !== this.sightings?.finds;
  }

  /** Whether a walker may take a unit into account. One that stands in its way for good is then remembered. */
  heeds(agent: Agent, other: number): boolean {
    const side = agent.task?.order.side;
    if (!side) return true;
    let isKnown = this.known.get(other);
    if (isKnown === undefined) {
      isKnown = this.roster.knows(agent, other);
      this.known.set(other, isKnown);
      if (isKnown && this.isLasting(other) && this.bars(agent, other))
        this.sightings?.note(agent, side, other);
    }
    return isKnown;
  }

  /** How far a point is from the nearest unit that a walker remembers, if that is less than `reach`. */
  gapToRemembered(agent: Agent, point: Point, reach: number): number {
    const side = agent.task?.order.side;
    return (side && this.sightings?.gapAt(agent, side, point, reach)) ?? Infinity;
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

  isBarred(agent: Agent, point: Point): boolean {
    const { neighbours } = this.roster;
    const core = coreOf(agent);
    for (let index = this.near(agent, point, core) - 1; index >= 0; index--) {
      const other = neighbours.found[index];
      if (this.bars(agent, other) && this.heeds(agent, other)) return true;
    }
    return this.gapToRemembered(agent, point, core) < core;
  }

  /** Whether no wall lies between two points. */
  sees({ profile }: Agent, from: Point, to: Point): boolean {
    return this.raycast.isClear(profile, 0, from, to, MAX_PENALTY);
  }

  /** Whether a walker could go straight from one point to another, past both walls and units. */
  isClear(agent: Agent, from: Point, to: Point, ceiling = MAX_PENALTY): boolean {
    if (!this.raycast.isClear(agent.profile, agent.radius, from, to, ceiling)) return false;
    const { bodies, neighbours } = this.roster;
    const core = coreOf(agent);
    const length = distance(from, to);
    for (let walked = 0; walked < length; walked += HALF_STEP) {
      const point = pointTowards(from, to, walked);
      for (let index = this.near(agent, point, core + HALF_STEP) - 1; index >= 0; index--) {
        const other = neighbours.found[index];
        const [x, y] = [bodies.x[other] - from.x, bodies.y[other] - from.y];
        const along = (x * (to.x - from.x) + y * (to.y - from.y)) / length;
        const aside = Math.abs(x * (to.y - from.y) - y * (to.x - from.x)) / length;
        const isOnLine = along > 0 && along < length && aside < core + bodies.radius[other];
        if (isOnLine && this.bars(agent, other) && this.heeds(agent, other)) return false;
      }
      if (walked > 0 && this.gapToRemembered(agent, point, core) < core) return false;
    }
    return true;
  }

  /** Whether `other` stands in the way for good: it holds, or is solid to the walker and going nowhere. */
  private bars({ slot }: Agent, other: number): boolean {
    const { bodies } = this.roster;
    if (other === slot || !(bodies.layer[slot] & bodies.layer[other])) return false;
    if (isStanding(bodies.mode[other])) return true;
    const isStill = bodies.mode[other] !== WALKING || bodies.stalledTicks[other] > this.stalledTicks;
    return bodies.hasRelations && isStill && bodies.isSolidTo(slot, other);
  }

  /** As `Neighbours.near`. What a side remembers must not depend on the order in which the index lists units. */
  private near({ task }: Agent, { x, y }: Point, reach: number): number {
    const { neighbours } = this.roster;
    const count = neighbours.near(x, y, reach);
    const { found } = neighbours;
    // There are a handful, which `sort` would take longer to set about.
    for (let next = 1; task?.order.side && next < count; next++) {
      const slot = found[next];
      let index = next;
      for (; index > 0 && found[index - 1] > slot; index--) found[index] = found[index - 1];
      found[index] = slot;
    }
    return count;
  }

  private tollAt(agent: Agent, point: Point, countsJams: boolean): number {
    const { bodies, neighbours } = this.roster;
    const { x, y } = point;
    const core = coreOf(agent);
    let toll = 0;
    for (let index = this.near(agent, point, core + HALF_STEP) - 1; index >= 0; index--) {
      const other = neighbours.found[index];
      if (!this.heeds(agent, other)) continue;
      if (this.bars(agent, other)) {
        const overlaps = lengthOf(bodies.x[other] - x, bodies.y[other] - y) < core + bodies.radius[other];
        if (overlaps && !this.yields(agent, other)) return BARRED;
        toll = (toll + (overlaps ? DETOUR.toll.squeeze : 0)) | CLOSE_BY;
      } else if (countsJams && this.isJammed(agent, other)) toll += DETOUR.toll.jam;
    }
    const gap = this.gapToRemembered(agent, point, core + HALF_STEP);
    if (gap < core) return BARRED;
    return gap < Infinity ? toll | CLOSE_BY : toll;
  }

  /** Walkers and followers will have moved on before they are met again. */
  private isLasting(slot: number): boolean {
    const { mode, target } = this.roster.bodies;
    return mode[slot] < WALKING && target[slot] === 0;
  }

  /** A follower gives up before it would squeeze past a friend, unless walls leave the two no room. */
  private yields({ slot }: Agent, other: number): boolean {
    const { bodies } = this.roster;
    const insists = bodies.target[slot] === 0 || bodies.mask[other] !== ALL_OPEN;
    return insists && bodies.mode[other] === FIRM && !bodies.isSolidTo(slot, other);
  }

  private isJammed({ slot }: Agent, other: number): boolean {
    const { bodies } = this.roster;
    return (bodies.layer[slot] & bodies.layer[other]) !== 0 && isCrawling(bodies, other);
  }
}
