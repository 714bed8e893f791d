// A group's arrival. Each member gets a spot of its own round the goal, and spots are matched again as the group
// nears, because doors and crowds change who is in front. A large group's spots are found and matched over
// several ticks. A member that is held up among its fellows gives its spot up and stops where it is.
import type { Point } from "../../../shared/space.js";
import type { Clock } from "../base/clock.js";
import { WALKING } from "../bodies/bodies.js";
import type { Roster } from "../bodies/roster.js";
import type { Claims } from "../places/claims.js";
import type { Places } from "../places/places.js";
import type { Zone } from "../places/zone.js";
import type { Navigator } from "../routing/navigator.js";
import { routeThrough } from "../routing/path.js";
import type { Budgets } from "../step/budgets.js";
import { fitsAt } from "../terrain/fit.js";
import type { AgentProfile } from "../terrain/profile.js";
import { AssemblyArea } from "./assembly-area.js";
import { matchInOrder } from "./matching.js";
import type { Member, Reservation } from "./member.js";

/** Spots are first given out this far from the area: early enough to keep a shape, late enough to be fresh. */
const PLACING_DISTANCE = 60;
/** They are matched again this often, once a member is this near to the area. */
const MATCH_SECONDS = 1;
const MATCH_DISTANCE = 15;
/** A larger group is matched in even samples of this many. */
const SAMPLE = 600;
/** While all are far away, they are looked at only this often. */
const SLEEP_SECONDS = 0.25;
/** What each kind of work counts for in a budget, in cells flooded. */
const WORK = { search: 4, match: 12, enter: 12 };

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

  /** Floods the area again if an edit may have touched it. Only the spots that it spoiled are given up. */
  afterEdits(isNear: (area: AssemblyArea) => boolean): void {
    const { state } = this;
    if (!isNear(this.area)) return;
    this.area = new AssemblyArea(this.profile, state.goalCell, state.zone);
    state.formerSize = Math.max(state.formerSize, state.areaSize);
    state.areaSize = 0;
    for (const member of this.members()) {
      const { spot } = member.reservation as Reservation;
      if (spot && !fitsAt(this.profile, member.radius, spot)) this.reserveAnew(member);
    }
  }

  /** Returns the work done, which passes `budget` by at most one sample. */
  update(budget: number, lost: number[]): number {
    const { state } = this;
    const { clock, roster } = this.parts;
    if (clock.tick < state.wakeAt) return 0;
    const members = this.members();
    let nearest = Infinity;
    for (const { path, slot } of members)
      if (path) nearest = Math.min(nearest, roster.bodies.remaining[slot]);
    const breadth = Math.max(this.area.radius, 2 * state.radius * Math.sqrt(members.length));
    if (nearest > breadth + PLACING_DISTANCE) {
      state.wakeAt = clock.after(SLEEP_SECONDS);
      return 0;
    }
    let work = this.grow(budget);
    state.areaSize = this.area.size;
    const isNear = nearest <= 2 * this.area.radius + MATCH_DISTANCE;
    if (state.sample < 0 && isNear && clock.tick >= state.matchAt) {
      this.giveUpTakenSpots(members);
      state.sample = 0;
    }
    if (state.sample >= 0) work += this.matchSample(members, lost);
    for (const member of isNear ? members : []) {
      const isInside =
        member.reservation?.stage === "approaching" && member.path && this.area.has(roster.cellOf(member));
      if (isInside && work < 2 * budget && roster.bodies.beyond[member.slot] > 0)
        work += this.enter(member, lost);
    }
    if (!isNear && state.sample < 0 && state.newcomers.size === 0) state.wakeAt = clock.after(SLEEP_SECONDS);
    return work;
  }

  private members(): Member[] {
    const members: Member[] = [];
    for (const id of this.state.members) members.push(this.parts.roster.get(id));
    return members;
  }

  /** Takes more cells, nearest first, and gives their free spots to newcomers. */
  private grow(budget: number): number {
    const { state, area } = this;
    const { roster, places } = this.parts;
    const waiting = state.newcomers.values();
    let newcomer = roster.byId.get(waiting.next().value as number);
    let work = 0;
    for (; work < budget && (newcomer || area.size < state.formerSize); work += newcomer ? WORK.search : 1) {
      const cell = area.take();
      if (cell < 0) {
        state.formerSize = 0;
        for (const id of state.newcomers) this.goWithoutSpot(roster.get(id));
        break;
      }
      for (const spot of newcomer ? places.spotsIn(this.profile, state.radius, cell, state.zone) : []) {
        if (!newcomer || !this.isFree(newcomer, spot)) continue;
        this.reserve(newcomer, spot);
        newcomer = roster.byId.get(waiting.next().value as number);
      }
    }
    return work;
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
    if (this.state.newcomers.size === 0 || this.state.sample < 0) this.state.sample = 0;
  }

  private reserveAnew(member: Member): void {
    this.leave(member);
    this.join(member);
  }

  /** With no room left, a member walks to the end of its route, or stays where it is if that is in the area. */
  private goWithoutSpot(member: Member): void {
    const { roster, navigator } = this.parts;
    this.state.newcomers.delete(member.id);
    if (!this.state.zone && this.area.has(roster.cellOf(member)))
      navigator.changeEnd(member, roster.positionOf(member));
  }

  private matchSample(members: Member[], lost: number[]): number {
    const { state, area } = this;
    const { clock, roster, navigator } = this.parts;
    const samples = Math.ceil(members.length / SAMPLE);
    const sample = members.filter((member, index) => {
      const { reservation, path } = member;
      if (index % samples !== state.sample || !reservation?.spot || !path) return false;
      return (
        reservation.stage === "new" ||
        (reservation.stage === "approaching" && !area.has(roster.cellOf(member)))
      );
    });
    if (++state.sample >= samples) {
      state.sample = -1;
      state.matchAt = clock.after(MATCH_SECONDS);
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
    return WORK.match * sample.length;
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
    return WORK.enter + way.length / 4;
  }
}
