// Posts on rings round a followed unit. A pack that is large for its ring takes evenly spaced posts, since units
// that each stop where they come into range leave gaps too narrow for another.
import { MAX_PENALTY, type Point } from "../../../shared/space.js";
import { regionsOf } from "../../grid/regions.js";
import { directionOf, distance, pointTowards, rotate } from "../base/geometry.js";
import { isStanding } from "../bodies/bodies.js";
import type { Body, Roster } from "../bodies/roster.js";
import type { Budget } from "../step/budgets.js";
import { fitsAt } from "../terrain/fit.js";
import { Raycast } from "../terrain/raycast.js";
import { Claims } from "./claims.js";

const POSTS = {
  /** A follower looks at this many rings, from the outermost in. The way to any more would be shut. */
  rings: 4,
  /** It looks this many half posts either way round each ring, which is all of a sword's. */
  halfPosts: 16,
  /** It may take the spot where it stands although it overlaps others by this share of its radius. */
  crowded: 0.1,
  /** For the budget: looking along this many cells costs as much as looking at a spot. */
  cellsPerSpot: 32,
};

/** Where one follower may stand. */
export interface Ring {
  centre: Point;
  /** The least and the greatest distance from the centre. */
  inner: number;
  outer: number;
  /** The direction of a post that is already taken, and how many units want one. */
  alignment: Point | undefined;
  packSize: number;
  accepts(spot: Point): boolean;
}

export class Posts {
  private readonly claims = new Claims(2, 1);
  private readonly raycast = new Raycast();

  constructor(
    private readonly roster: Roster<Body>,
    private readonly centresOnly: boolean,
    private readonly budget: Budget,
  ) {}

  countLine(length: number): void {
    this.budget.spend(Math.floor(length / POSTS.cellsPerSpot));
  }

  claim(unit: Body, post: Point): void {
    this.claims.add(post, unit.radius * (1 - POSTS.crowded), 0, unit);
  }

  release(post: Point): void {
    this.claims.remove(post);
  }

  /** Whether a unit may make the spot where it stands its post. */
  hasRoom(unit: Body, here: Point): boolean {
    return this.isFree(unit, here, unit.radius * (1 - POSTS.crowded));
  }

  /**
   * The nearest free post that the follower sees. One that sees its target may also take a post that the target sees
   * or, failing those, any that it can walk to.
   */
  find(unit: Body, ring: Ring, seesTarget: boolean): Point | undefined {
    const { profile, radius } = unit;
    const here = this.roster.positionOf(unit);
    const sees = (from: Point, spot: Point): boolean => {
      this.countLine(distance(from, spot) + ring.outer);
      return this.raycast.isClear(profile, 0, from, spot, MAX_PENALTY);
    };
    const candidates = this.centresOnly ? tilesOn(ring, here) : pointsOn(ring, here, radius);
    this.budget.spend(candidates.length);
    const isInReach = ({ x, y }: Point): boolean =>
      regionsOf(profile.grid).canReach(profile.cellAt(here.x, here.y), profile.cellAt(x, y));
    let behindWall: Point | undefined;
    for (const { x, y } of candidates.sort((a, b) => a.cost - b.cost)) {
      const spot = { x, y };
      if (!fitsAt(profile, radius, spot) || !this.isFree(unit, spot, radius * (1 - POSTS.crowded / 10)))
        continue;
      if (sees(here, spot) || (seesTarget && sees(ring.centre, spot))) {
        if (ring.accepts(spot)) return spot;
      } else if (seesTarget && !behindWall && isInReach(spot) && ring.accepts(spot)) behindWall = spot;
    }
    return behindWall;
  }

  private isFree(unit: Body, spot: Point, radius: number): boolean {
    const { roster } = this;
    const { bodies } = roster;
    const { slot } = unit;
    const layer = bodies.layer[slot];
    const stays = (other: number): boolean =>
      other !== slot &&
      (isStanding(bodies.mode[other]) || bodies.isSolidTo(slot, other)) &&
      roster.knows(unit, other);
    const counts = (holder: Body): boolean =>
      (bodies.layer[holder.slot] & layer) !== 0 && roster.knows(unit, holder.slot);
    return (
      layer === 0 ||
      (!roster.isTaken(spot, radius, layer, stays) && this.claims.isFree(spot, radius, 0, counts))
    );
  }
}

type Candidate = Point & { cost: number };

function pointsOn(
  { centre, inner, outer, alignment, packSize }: Ring,
  from: Point,
  radius: number,
): Candidate[] {
  const candidates: Candidate[] = [];
  const away = distance(from, centre) > 0 ? from : { x: centre.x + 1, y: centre.y };
  const bearing = pointTowards({ x: 0, y: 0 }, { x: away.x - centre.x, y: away.y - centre.y }, 1);
  // A post lies a little inside the range, so that rounding does not put it out.
  const margin = Math.min(radius * POSTS.crowded, outer - inner) / 2;
  for (let index = 0; index < POSTS.rings; index++) {
    const reach = outer - margin - 2 * radius * index;
    if (index > 0 && reach < inner) break;
    const posts = postsOnRing(reach, radius);
    const isEven = alignment && posts <= POSTS.halfPosts && 2 * packSize > posts;
    const halfStep = directionOf(Math.PI / posts);
    for (const turn of [halfStep, { x: halfStep.x, y: -halfStep.y }]) {
      let direction = isEven ? alignment : bearing;
      for (let step = 0; step <= Math.min(posts, POSTS.halfPosts); step++) {
        const spot = { x: centre.x + direction.x * reach, y: centre.y + direction.y * reach };
        // Any even post comes before one between two, and an outer ring before the next, whose way leads through it.
        candidates.push({
          x: spot.x,
          y: spot.y,
          cost: distance(from, spot) + 2 * outer * (index + (isEven ? step % 2 : 0)),
        });
        direction = rotate(direction, turn);
      }
    }
  }
  return candidates;
}

function postsOnRing(reach: number, radius: number): number {
  const sine = Math.min(0.9, radius / reach);
  const halfAngle = sine * (1 + (sine * sine) / 6 + (3 * sine * sine * sine * sine) / 40);
  return Math.floor(Math.PI / halfAngle);
}

function tilesOn({ centre, outer }: Ring, from: Point): Candidate[] {
  const nearest = pointTowards(centre, from, Math.min(outer, distance(centre, from)));
  const candidates: Candidate[] = [];
  for (let dy = -POSTS.rings; dy <= POSTS.rings; dy++) {
    for (let dx = -POSTS.rings; dx <= POSTS.rings; dx++) {
      const spot = { x: Math.floor(nearest.x) + dx + 0.5, y: Math.floor(nearest.y) + dy + 0.5 };
      if (distance(spot, centre) <= outer) candidates.push({ ...spot, cost: distance(from, spot) });
    }
  }
  return candidates;
}
