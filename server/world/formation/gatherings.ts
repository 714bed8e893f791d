import { CLOSED, OPENED } from "../../grid/change-log.js";
import { Claims } from "../places/claims.js";
import type { Zone } from "../places/zone.js";
import type { MapChange } from "../terrain/map-changes.js";
import { Gathering, type GatheringParts, type GatheringState } from "./gathering.js";
import type { Group } from "./groups.js";
import type { Member } from "./member.js";
import { FORMATION } from "./tuning.js";

/** The gatherings that have members on their way, which share one budget. */
export class Gatherings {
  lastId = 0;
  /** The one whose turn it is comes first. */
  readonly all = new Map<number, Gathering>();
  private readonly byGroup = new Map<number, Gathering[]>();

  constructor(private readonly parts: GatheringParts) {}

  /** Has a unit gather round the last cell of its route. One that already does so keeps its spot. */
  join(member: Member, group: Group, lastCell: number, zone: Zone | undefined): void {
    const fellows = this.byGroup.get(group.id) ?? [];
    const gathering =
      fellows.find((other) => this.serves(other, member, lastCell, zone)) ??
      this.add(this.newState(member, group, lastCell, zone), member);
    if (member.reservation?.gathering !== gathering.state.id) {
      this.leave(member);
      gathering.join(member);
    } else if (member.reservation.stage === "entering") member.reservation.stage = "approaching";
  }

  leave(member: Member): void {
    const gathering = member.reservation && this.all.get(member.reservation.gathering);
    if (!gathering) return;
    gathering.leave(member);
    const { id, group, members } = gathering.state;
    if (members.size > 0) return;
    this.all.delete(id);
    const rest = this.byGroup.get(group)?.filter((other) => other !== gathering) ?? [];
    if (rest.length > 0) this.byGroup.set(group, rest);
    else this.byGroup.delete(group);
  }

  /** Whether a unit has a spot, or may yet get one. */
  hasSpot({ id, reservation }: Member): boolean {
    return (
      reservation !== undefined &&
      (reservation.spot !== undefined ||
        this.all.get(reservation.gathering)?.state.newcomers.has(id) === true)
    );
  }

  /** See `Gathering.leadIn`. */
  leadIn(member: Member): boolean {
    return this.all.get(member.reservation?.gathering ?? 0)?.leadIn(member) === true;
  }

  /** Whether a unit is in the area where its group gathers. */
  isAmongFellows(member: Member): boolean {
    const gathering = member.reservation && this.all.get(member.reservation.gathering);
    return gathering?.covers(this.parts.roster.cellOf(member)) === true;
  }

  afterEdits(changes: MapChange[]): void {
    const walls = changes.filter(({ effects }) => effects & (CLOSED | OPENED));
    for (const gathering of this.all.values())
      gathering.afterEdits((area) => walls.some((change) => area.isNear(change)));
  }

  update(lost: number[]): void {
    const budget = this.parts.budgets.gatherings;
    for (const gathering of [...this.all.values()]) {
      if (budget.isSpent) return;
      if (this.parts.clock.tick < gathering.state.wakeAt) continue;
      budget.spend(gathering.update(budget.left, lost));
      this.all.delete(gathering.state.id);
      this.all.set(gathering.state.id, gathering);
    }
  }

  restore(lastId: number, states: GatheringState[]): void {
    this.lastId = lastId;
    for (const state of states.toSorted((a, b) => a.id - b.id)) {
      const members = Array.from(state.members, (id) => this.parts.roster.get(id));
      const { claims, profile } = this.add(state, members[0]);
      for (const { reservation } of members)
        if (reservation?.spot) claims.add(reservation.spot, state.radius, Number(profile.flies));
    }
    for (const { id } of states) {
      const gathering = this.all.get(id) as Gathering;
      this.all.delete(id);
      this.all.set(id, gathering);
    }
  }

  private serves(gathering: Gathering, member: Member, lastCell: number, zone: Zone | undefined): boolean {
    const { state, profile } = gathering;
    if (profile !== member.profile || state.zone?.reach !== zone?.reach) return false;
    // Routes into a zone end all along its rim. Those that end near each other gather as one.
    return state.goalCell === lastCell || (zone !== undefined && gathering.reachOutTo(lastCell));
  }

  private newState(
    { profile }: Member,
    group: Group,
    goalCell: number,
    zone: Zone | undefined,
  ): GatheringState {
    return {
      id: ++this.lastId,
      group: group.id,
      goalCell,
      radius: group.radii[profile.size],
      largest: Math.max(...Object.values(group.radii)),
      zone,
      members: new Set(),
      newcomers: new Set(),
      offered: 0,
      areaSize: 0,
      formerSize: 0,
      sample: -1,
      matchAt: 0,
      wakeAt: 0,
    };
  }

  private add(state: GatheringState, { profile }: Member): Gathering {
    const fellows = this.byGroup.get(state.group) ?? [];
    const { elbowRoom } = FORMATION;
    const claims = fellows[0]?.claims ?? new Claims(Math.max(1, 4 * state.largest * elbowRoom), elbowRoom);
    const gathering = new Gathering(state, profile, claims, this.parts);
    this.byGroup.set(state.group, [...fellows, gathering]);
    this.all.set(state.id, gathering);
    return gathering;
  }
}
