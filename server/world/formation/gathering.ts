// A group's arrival. Each member gets a spot of its own round the goal. In a formation that is its place in the shape,
// or the nearest that the ground allows. Otherwise spots are matched again as the group nears, because doors and
// crowds change who is in front. A large group's spots are found and matched over several ticks.
import type { Point } from "../../../shared/space.js";
import type { Clock } from "../base/clock.js";
import { clamp, distance, isNearlyStraight, pointTowards } from "../base/geometry.js";
import { WALKING } from "../bodies/bodies.js";
import type { Roster } from "../bodies/roster.js";
import type { Claims } from "../places/claims.js";
import type { Places } from "../places/places.js";
import { ringRound } from "../places/sides.js";
import type { Zone } from "../places/zone.js";
import type { Navigator } from "../routing/navigator.js";
import { routeThrough } from "../routing/path.js";
import { Budget, type Budgets } from "../step/budgets.js";
import { fitsAt, stoppingSpot } from "../terrain/fit.js";
import type { AgentProfile } from "../terrain/profile.js";
import { AssemblyArea } from "./assembly-area.js";
import { finalSpot, type March } from "./march.js";
import { matchInOrder } from "./matching.js";
import type { Member, Reservation } from "./member.js";
import { FORMATION } from "./tuning.js";

export interface GatheringState {
  readonly id: number;
  readonly group: number;
  readonly goalCell: number;
  readonly radius: number;
  /** The radius of the group's largest unit, of any size. */
  readonly largest: number;
  /** Every spot lies in it. */
  readonly zone: Zone | undefined;
  readonly members: Set<number>;
  /** The members that have no spot yet. */
  readonly newcomers: Set<number>;
  /** How many of the area's cells have had their spots offered. */
  offered: number;
  /** How many cells the area has, and how many it had before an edit made it start afresh. */
  areaSize: number;
  formerSize: number;
  /** The next sample of members to be matched to spots; or -1, with the tick on which all are next matched. */
  sample: number;
  matchAt: number;
  wakeAt: number;
}

export interface GatheringParts {
  clock: Clock;
  roster: Roster<Member>;
  navigator: Navigator;
  places: Places;
  budgets: Budgets;
}

/** The members of a group that share a profile and a goal cell. */
export class Gathering {
  private area: AssemblyArea;

  constructor(
    readonly state: GatheringState,
    readonly profile: AgentProfile,
    readonly claims: Claims,
    private readonly parts: GatheringParts,
  ) {
    this.area = new AssemblyArea(profile, state.goalCell, state.zone);
    while (this.area.size < state.areaSize && this.area.take() >= 0);
  }

  join(member: Member): void {
    member.reservation = { gathering: this.state.id, spot: undefined, stage: "new" };
    this.state.members.add(member.id);
    this.state.newcomers.add(member.id);
    this.state.wakeAt = 0;
  }

  leave(member: Member): void {
    if (member.reservation?.spot) this.claims.remove(member.reservation.spot);
    member.reservation = undefined;
    this.state.members.delete(member.id);
    this.state.newcomers.delete(member.id);
  }

  covers(cell: number): boolean {
    return this.area.has(cell);
  }

  /** Grows the area to a cell that is a short walk from the goal, and returns whether there is such a walk. */
  reachOutTo(cell: number): boolean {
    const { area } = this;
    const entry = this.profile.centreOf(cell);
    if (distance(entry, area.goal) > 2 * FORMATION.near) return false;
    while (!area.has(cell) && area.radius <= area.longestWalkTo(entry) && area.take() >= 0);
    this.state.areaSize = area.size;
    return area.has(cell) && isNearlyStraight(area.goal, entry, area.distanceTo(cell));
  }

  /** Sets a member that is in the area on its way to its spot, which needs no search. Returns whether it could. */
  leadIn(member: Member): boolean {
    const { reservation } = member;
    if (!reservation?.spot || reservation.stage === "new" || !this.area.has(this.parts.roster.cellOf(member)))
      return false;
    const lost: number[] = [];
    return this.enter(member, lost) > 0 && lost.length === 0;
  }

  /** Floods the area again if an edit may have touched it. Only the spots that it spoiled are given up. */
  afterEdits(isNear: (area: AssemblyArea) => boolean): void {
    const { state } = this;
    if (!isNear(this.area)) return;
    this.area = new AssemblyArea(this.profile, state.goalCell, state.zone);
    state.formerSize = Math.max(state.formerSize, state.areaSize);
    state.areaSize = state.offered = 0;
    for (const member of this.members()) {
      const { spot } = member.reservation as Reservation;
      if (spot && !fitsAt(this.profile, member.radius, spot)) this.reserveAnew(member);
    }
  }

  /** Returns the work done, which passes `most` by at most one sample. */
  update(most: number, lost: number[]): number {
    const { state } = this;
    const { clock, roster } = this.parts;
    const members = this.members();
    const march = state.zone ? undefined : members[0].task?.order.group?.march;
    if (march && !march.offsets) return 0;
    const walkers = members.filter(({ path, task }) => path && !task?.isFormed);
    let nearest = Infinity;
    let fastest = 0;
    for (const { slot } of walkers) {
      nearest = Math.min(nearest, roster.bodies.remaining[slot]);
      fastest = Math.max(fastest, roster.bodies.topStride[slot]);
    }
    const breadth = Math.max(this.area.radius, 2 * state.radius * Math.sqrt(members.length));
    const budget = new Budget(most);
    for (; this.area.size < state.formerSize && !budget.isSpent; budget.spend(1))
      if (this.area.take() < 0) state.formerSize = 0;
    if (march) this.layOut(march, budget, lost);
    else if (nearest <= breadth + FORMATION.placing) this.fill(budget);
    let work = budget.spent;
    state.areaSize = this.area.size;
    const isNear = nearest <= 2 * this.area.radius + FORMATION.sight;
    if (state.sample < 0 && isNear && !march && clock.tick >= state.matchAt) {
      this.giveUpTakenSpots(members);
      state.sample = 0;
    }
    if (state.sample >= 0) work += this.matchSample(members, lost);
    for (const member of isNear ? walkers : []) {
      const isInside =
        member.reservation?.stage === "approaching" && member.path && this.area.has(roster.cellOf(member));
      if (isInside && work < 2 * most && roster.bodies.beyond[member.slot] > 0)
        work += this.enter(member, lost);
    }
    if (isNear || work > 0) return work;
    // It looks again when its first member could be half-way to where there is something to do.
    const nextWork =
      state.newcomers.size > 0 ? breadth + FORMATION.placing : 2 * this.area.radius + FORMATION.sight;
    const seconds = march || fastest === 0 ? 0 : clock.perTick((nearest - nextWork) / fastest / 2);
    state.wakeAt = clock.after(clamp(seconds, FORMATION.lookSeconds, FORMATION.planSeconds));
    return 0;
  }

  private members(): Member[] {
    const members: Member[] = [];
    for (const id of this.state.members) members.push(this.parts.roster.get(id));
    return members;
  }

  /** Gives newcomers their places in a formation, and then those whose places the ground denies the nearest to them. */
  private layOut(march: March, budget: Budget, lost: number[]): void {
    const { state, area, profile } = this;
    const { roster, navigator } = this.parts;
    if (state.newcomers.size === 0) return;
    const goal = stoppingSpot(profile, state.radius, state.goalCell, march.goal);
    const wishes = Array.from(state.newcomers, (id) => {
      const member = roster.get(id);
      return { member, wanted: finalSpot(march, member, goal) ?? goal };
    });
    const radius = wishes.reduce((most, { wanted }) => Math.max(most, area.longestWalkTo(wanted)), 0);
    while (area.radius <= radius && !budget.isSpent && area.take() >= 0) budget.spend(1);
    const give = (member: Member, spot: Point): void => {
      this.reserve(member, spot);
      (member.reservation as Reservation).stage = "approaching";
      if (!member.task?.isFormed && !navigator.changeEnd(member, spot)) lost.push(member.id);
      budget.spend(FORMATION.memberWork);
    };
    for (const { member, wanted } of wishes)
      if (!budget.isSpent && fitsAt(profile, member.radius, wanted) && area.isOnThisSide(wanted))
        give(member, wanted);
    for (const { member, wanted } of wishes) {
      if (budget.isSpent || member.reservation?.spot) continue;
      const spot = this.spotNear(member, wanted, budget) ?? this.nextSpot(member, budget);
      if (spot) give(member, spot);
      else if (!budget.isSpent) this.goWithoutSpot(member);
    }
  }

  /** The nearest free spot to a point or, if there is none close by, to one a little nearer to the goal. */
  private spotNear(member: Member, wanted: Point, budget: Budget): Point | undefined {
    const { area, profile } = this;
    const { near, sight } = FORMATION;
    for (let inward = 0; inward <= Math.min(sight, distance(wanted, area.goal)); inward += near) {
      const middle = pointTowards(wanted, area.goal, inward);
      const spots: Point[] = [];
      for (let ring = 0; ring <= near; ring++)
        for (const cell of ringRound(profile, middle, ring) ?? [])
          if (area.has(cell))
            spots.push(...this.parts.places.spotsIn(profile, member.radius, cell, undefined));
      budget.spend(1 + spots.length / near);
      const spot = spots
        .sort((a, b) => distance(a, middle) - distance(b, middle))
        .find((spot) => area.isOnThisSide(spot) && this.isFree(member, spot));
      if (spot) return spot;
    }
    return undefined;
  }

  /** Gives newcomers the free spots that are nearest to the goal. */
  private fill(budget: Budget): void {
    const { state } = this;
    for (const id of state.newcomers) {
      const member = this.parts.roster.get(id);
      const spot = this.nextSpot(member, budget);
      if (spot) this.reserve(member, spot);
      else if (budget.isSpent) return;
      else this.goWithoutSpot(member);
      if (spot && (state.newcomers.size === 0 || state.sample < 0)) state.sample = 0;
    }
  }

  /** There is none if the area is full, or the budget is spent. */
  private nextSpot(member: Member, budget: Budget): Point | undefined {
    const { state, area } = this;
    for (; !budget.isSpent; state.offered++) {
      const cell = area.cellAfter(state.offered);
      if (cell < 0) return undefined;
      const spots = this.parts.places.spotsIn(this.profile, state.radius, cell, state.zone);
      const index = spots.findIndex((spot) => this.isFree(member, spot));
      if (index >= 0) return spots[index];
      budget.spend(1 + spots.length);
    }
    return undefined;
  }

  private isFree(member: Member, spot: Point): boolean {
    const { radius } = this.state;
    return (
      this.claims.isFree(spot, radius, Number(this.profile.flies)) &&
      fitsAt(this.profile, radius, spot) &&
      !this.isStoodOn(member, spot)
    );
  }

  /** The group's own units are in nobody's way, since they are about to leave. */
  private isStoodOn(member: Member, spot: Point): boolean {
    const { radius, group } = this.state;
    const { roster } = this.parts;
    const { mode, layer } = roster.bodies;
    const stays = (other: number): boolean =>
      mode[other] !== WALKING && roster.inSlot[other].group !== group && roster.knows(member, other);
    return roster.isTaken(spot, radius, layer[member.slot], stays);
  }

  /** A spot that was given out in the fog may turn out to have somebody on it. */
  private giveUpTakenSpots(members: Member[]): void {
    for (const member of members) {
      const spot = member.task?.order.side && member.reservation?.spot;
      if (spot && this.isStoodOn(member, spot)) this.reserveAnew(member);
    }
  }

  private reserve(member: Member, spot: Point): void {
    (member.reservation as Reservation).spot = spot;
    this.claims.add(spot, this.state.radius, Number(this.profile.flies));
    this.state.newcomers.delete(member.id);
  }

  private reserveAnew(member: Member): void {
    this.leave(member);
    this.join(member);
  }

  /** With no room left, a member walks to the end of its route, or stays where it is if that is in the area. */
  private goWithoutSpot(member: Member): void {
    const { roster, navigator } = this.parts;
    this.state.newcomers.delete(member.id);
    if (!this.state.zone && !member.task?.isFormed && this.area.has(roster.cellOf(member)))
      navigator.changeEnd(member, roster.positionOf(member));
  }

  private matchSample(members: Member[], lost: number[]): number {
    const { state, area } = this;
    const { clock, roster, navigator } = this.parts;
    const samples = Math.ceil(members.length / FORMATION.membersPerTick);
    const sample = members.filter((member, index) => {
      const { reservation, path } = member;
      if (index % samples !== state.sample || !reservation?.spot || !path || member.task?.isFormed)
        return false;
      // Two that have turned off for their spots could trade them for ever.
      const hasTurnedOff =
        area.has(roster.cellOf(member)) || (!state.zone && path.lastCell !== state.goalCell);
      return reservation.stage === "new" || (reservation.stage === "approaching" && !hasTurnedOff);
    });
    if (++state.sample >= samples) {
      state.sample = -1;
      state.matchAt = clock.after(FORMATION.planSeconds);
    }
    if (sample.length === 0) return 0;
    const spots = sample.map(({ reservation }) => reservation?.spot as Point);
    const matches = matchInOrder(
      sample.map((member) => this.approachPoint(member)),
      spots.map((spot) => area.straightened(spot)),
    );
    for (const [index, member] of sample.entries()) {
      member.reservation = { gathering: state.id, spot: spots[matches[index]], stage: "approaching" };
      if (!navigator.changeEnd(member, spots[matches[index]])) lost.push(member.id);
    }
    return FORMATION.memberWork * sample.length;
  }

  private approachPoint(member: Member): Point {
    const { roster } = this.parts;
    const position = roster.positionOf(member);
    if (this.area.has(roster.cellOf(member))) return this.area.straightened(position);
    const { beyond, remaining } = roster.bodies;
    return member.path && beyond[member.slot] > 0
      ? this.area.approachPoint(member.path, remaining[member.slot])
      : position;
  }

  /** Leaves the searched route for the way through the area to the member's spot. */
  private enter(member: Member, lost: number[]): number {
    const { roster, navigator } = this.parts;
    const reservation = member.reservation as Reservation;
    const spot = reservation.spot as Point;
    const spotCell = this.profile.cellAt(spot.x, spot.y);
    if (!this.area.has(spotCell)) {
      // A new wall has put it a long way round.
      if (this.area.size >= this.state.formerSize) this.reserveAnew(member);
      return 0;
    }
    reservation.stage = "entering";
    const way = this.area.wayBetween(roster.cellOf(member), spotCell);
    if (!navigator.walk(member, routeThrough(way, this.profile.grid.width), spot)) lost.push(member.id);
    return FORMATION.memberWork + way.length / 4;
  }
}
