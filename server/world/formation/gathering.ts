// A group's arrival. Each member gets a slot of its own round the goal, and slots are dealt again as the group
// nears, because doors and crowds change who is in front. A large group's slots are found and dealt over
// several ticks. A member that is held up among its fellows gives its slot up and stops where it is.
import type { Point } from "../../../shared/space.js";
import type { Clock } from "../base/clock.js";
import { WALKING } from "../bodies/bodies.js";
import type { Roster } from "../bodies/roster.js";
import type { Claims } from "../places/claims.js";
import { latticeSpots } from "../places/free-spots.js";
import { spotsWithin, type Zone } from "../places/zone.js";
import type { Navigator } from "../routing/navigator.js";
import { routeThrough } from "../routing/path.js";
import { fitsAt } from "../terrain/fit.js";
import type { AgentProfile } from "../terrain/profile.js";
import { AssemblyArea } from "./assembly-area.js";
import { matchInOrder } from "./matching.js";
import type { Berth, Member } from "./member.js";

/** Slots are first given out this far from the area: early enough to keep a shape, late enough to be fresh. */
const PLACING_DISTANCE = 60;
/** They are dealt again this often, once a member is this near to the area. */
const DEAL_SECONDS = 1;
const DEAL_DISTANCE = 15;
/** A larger group is dealt in hands of this many, each an even sample of it. */
const HAND = 600;
/** While all are far away, they are looked at only this often. */
const DOZE_SECONDS = 0.25;
/** What each kind of work counts for in a budget, in cells flooded. */
const WORK = { search: 4, deal: 12, enter: 12 };

export interface GatheringState {
  readonly id: number;
  readonly group: number;
  readonly goalCell: number;
  readonly radius: number;
  /** The radius of the group's largest unit, of any size. */
  readonly largest: number;
  /** Every slot lies in it. */
  readonly zone: Zone | undefined;
  readonly members: Set<number>;
  /** The members that have no slot yet. */
  readonly newcomers: Set<number>;
  /** How many cells the area has, and how many it had before an edit made it start afresh. */
  areaSize: number;
  formerSize: number;
  /** The next hand of the deal in progress, or -1 with the tick of the next deal. */
  hand: number;
  dealAt: number;
  wakeAt: number;
}

export interface GatheringParts {
  clock: Clock;
  roster: Roster<Member>;
  navigator: Navigator;
  tileLocked: boolean;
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
    member.berth = { gathering: this.state.id, slot: undefined, stage: "new" };
    this.state.members.add(member.id);
    this.state.newcomers.add(member.id);
    this.state.wakeAt = 0;
  }

  leave(member: Member): void {
    if (member.berth?.slot) this.claims.remove(member.berth.slot);
    member.berth = undefined;
    this.state.members.delete(member.id);
    this.state.newcomers.delete(member.id);
  }

  covers(cell: number): boolean {
    return this.area.has(cell);
  }

  /** Floods the area again if an edit may have touched it. Only the slots that it spoiled are given up. */
  afterEdits(isNear: (area: AssemblyArea) => boolean): void {
    const { state } = this;
    if (!isNear(this.area)) return;
    this.area = new AssemblyArea(this.profile, state.goalCell, state.zone);
    state.formerSize = Math.max(state.formerSize, state.areaSize);
    state.areaSize = 0;
    for (const member of this.members()) {
      const { slot } = member.berth as Berth;
      if (slot && !fitsAt(this.profile, member.radius, slot)) this.unseat(member);
    }
  }

  /** Returns the work done, which passes `budget` by at most one hand. */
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
      state.wakeAt = clock.after(DOZE_SECONDS);
      return 0;
    }
    let work = this.grow(budget);
    state.areaSize = this.area.size;
    const isNear = nearest <= 2 * this.area.radius + DEAL_DISTANCE;
    if (state.hand < 0 && isNear && clock.tick >= state.dealAt) {
      this.giveUpTakenSlots(members);
      state.hand = 0;
    }
    if (state.hand >= 0) work += this.dealHand(members, lost);
    for (const member of isNear ? members : []) {
      const isInside =
        member.berth?.stage === "approaching" && member.path && this.area.has(roster.cellOf(member));
      if (isInside && work < 2 * budget && roster.bodies.beyond[member.slot] > 0)
        work += this.enter(member, lost);
    }
    if (!isNear && state.hand < 0 && state.newcomers.size === 0) state.wakeAt = clock.after(DOZE_SECONDS);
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
    const { roster } = this.parts;
    const waiting = state.newcomers.values();
    let newcomer = roster.byId.get(waiting.next().value as number);
    let work = 0;
    for (; work < budget && (newcomer || area.size < state.formerSize); work += newcomer ? WORK.search : 1) {
      const cell = area.take();
      if (cell < 0) {
        state.formerSize = 0;
        for (const id of state.newcomers) this.seatNowhere(roster.get(id));
        break;
      }
      for (const spot of newcomer ? this.spotsIn(cell) : []) {
        if (!newcomer || !this.isFree(newcomer, spot)) continue;
        this.seat(newcomer, spot);
        newcomer = roster.byId.get(waiting.next().value as number);
      }
    }
    return work;
  }

  private spotsIn(cell: number): Point[] {
    const { zone, radius } = this.state;
    const { tileLocked } = this.parts;
    return zone
      ? spotsWithin(zone, this.profile, radius, cell, tileLocked)
      : latticeSpots(this.profile, cell, tileLocked);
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

  /** A slot that was given out in the fog may turn out to have somebody on it. */
  private giveUpTakenSlots(members: Member[]): void {
    for (const member of members) {
      const slot = member.task?.order.side && member.berth?.slot;
      if (slot && this.isStoodOn(member, slot)) this.unseat(member);
    }
  }

  private seat(member: Member, slot: Point): void {
    (member.berth as Berth).slot = slot;
    this.claims.add(slot, this.state.radius, Number(this.profile.flies));
    this.state.newcomers.delete(member.id);
    if (this.state.newcomers.size === 0 || this.state.hand < 0) this.state.hand = 0;
  }

  private unseat(member: Member): void {
    this.leave(member);
    this.join(member);
  }

  /** With no room left, a member walks to the end of its route, or stays where it is if that is in the area. */
  private seatNowhere(member: Member): void {
    const { roster, navigator } = this.parts;
    this.state.newcomers.delete(member.id);
    if (!this.state.zone && this.area.has(roster.cellOf(member)))
      navigator.changeEnd(member, roster.positionOf(member));
  }

  private dealHand(members: Member[], lost: number[]): number {
    const { state, area } = this;
    const { clock, roster, navigator } = this.parts;
    const hands = Math.ceil(members.length / HAND);
    const hand = members.filter((member, index) => {
      const { berth, path } = member;
      if (index % hands !== state.hand || !berth?.slot || !path) return false;
      return berth.stage === "new" || (berth.stage === "approaching" && !area.has(roster.cellOf(member)));
    });
    if (++state.hand >= hands) {
      state.hand = -1;
      state.dealAt = clock.after(DEAL_SECONDS);
    }
    if (hand.length === 0) return 0;
    const slots = hand.map(({ berth }) => berth?.slot as Point);
    const matches = matchInOrder(
      hand.map((member) => this.approachPoint(member)),
      slots.map((slot) => area.straightened(slot)),
    );
    for (const [index, member] of hand.entries()) {
      member.berth = { gathering: state.id, slot: slots[matches[index]], stage: "approaching" };
      if (!navigator.changeEnd(member, slots[matches[index]])) lost.push(member.id);
    }
    return WORK.deal * hand.length;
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

  /** Leaves the searched route for the way through the area to the member's slot. */
  private enter(member: Member, lost: number[]): number {
    const { roster, navigator } = this.parts;
    const berth = member.berth as Berth;
    const slot = berth.slot as Point;
    const slotCell = this.profile.cellAt(slot.x, slot.y);
    if (!this.area.has(slotCell)) {
      // A new wall has put it a long way round.
      if (this.area.size >= this.state.formerSize) this.unseat(member);
      return 0;
    }
    berth.stage = "entering";
    const way = this.area.wayBetween(roster.cellOf(member), slotCell);
    if (!navigator.walk(member, routeThrough(way, this.profile.grid.width), slot)) lost.push(member.id);
    return WORK.enter + way.length / 4;
  }
}
