import type { Formation } from "../../../shared/commands/orders.js";
import type { Point } from "../../../shared/space.js";
import type { Clock } from "../base/clock.js";
import { clamp, distance, lengthOf } from "../base/geometry.js";
import type { Roster } from "../bodies/roster.js";
import type { Navigator } from "../routing/navigator.js";
import { routeThrough } from "../routing/path.js";
import { PROGRESS, type Progress } from "../routing/progress.js";
import type { ShortCuts } from "../routing/short-cuts.js";
import { Leader, newMarch } from "./leader.js";
import {
  facingOnLine,
  isNarrow,
  isOpenWay,
  lengthOfLine,
  type March,
  pointOnLine,
  spotAt,
  stationOf,
} from "./march.js";
import type { Member, MemberTask } from "./member.js";
import { FORMATION } from "./tuning.js";

/** Keeps each member of a march in its spot. */
export class Marching {
  private readonly leader: Leader;

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Member>,
    private readonly navigator: Navigator,
    private readonly progress: Progress,
    shortCuts: ShortCuts,
  ) {
    this.leader = new Leader(clock, roster, shortCuts);
  }

  begin(shape: Formation, goal: Point, members: Member[]): March {
    return newMarch(shape, goal, members, this.roster);
  }

  /** Returns whether the member has just come loose, and so needs a route. */
  update(march: March, member: Member, task: MemberTask): boolean {
    const { clock, navigator } = this;
    const { stride, remaining } = this.roster.bodies;
    const usualTicks = clock.ticksIn(FORMATION.lookSeconds);
    const needed = Math.ceil(march.members.length / FORMATION.membersPerTick);
    const lookTicks = clamp(needed, usualTicks, clock.ticksIn(FORMATION.planSeconds));
    this.leader.update(march, member, lookTicks);
    const hasLine = march.line.length > 0;
    const isSettingOff = hasLine && march.progress === march.pace && lookTicks === usualTicks;
    const wasFormed = task.isFormed === true;
    if ((clock.tick + member.id) % lookTicks !== 0 && !isSettingOff && (member.path || !wasFormed))
      return false;
    if (stride[member.slot] > 0) march.round.slowest = Math.min(march.round.slowest, stride[member.slot]);
    if (member.path?.detour && hasLine) {
      navigator.setPace(member, Infinity);
      return false;
    }
    const left = hasLine && march.isWhole ? lengthOfLine(march) - march.progress : Infinity;
    const mayClose = left <= FORMATION.sight || member.profile.grid.directions === 4;
    const isClosing = mayClose && this.closeIn(member, wasFormed);
    const mayForm = !isClosing && hasLine && (wasFormed ? left > 0 : !mayClose);
    task.isFormed = mayForm && this.steer(march, member, wasFormed, lookTicks);
    navigator.setBraking(member, !task.isFormed);
    // The march is finite, so what it makes a member walk is not held against it.
    if (task.isFormed) this.progress.extendJourney(member);
    else
      navigator.setPace(
        member,
        left > 0 ? march.slowest * Math.max(1, remaining[member.slot] / left) : Infinity,
      );
    return wasFormed && !task.isFormed && !isClosing;
  }

  /** Sends a member straight to its last spot, unless it has a shorter way. Returns whether it is on its way there. */
  private closeIn(member: Member, wasFormed: boolean): boolean {
    const { roster } = this;
    const { reservation, path, slot } = member;
    if (!reservation?.spot || reservation.stage === "new") return false;
    if (reservation.stage === "entering" && path) return true;
    const hasRoute = path && !wasFormed && member.ticket === 0;
    if (hasRoute && roster.bodies.remaining[slot] < distance(roster.positionOf(member), reservation.spot))
      return false;
    if (!this.navigator.walkDirectly(member, reservation.spot)) return false;
    reservation.stage = "entering";
    return true;
  }

  /** Aims a member at its moving spot, or at the line on the way there. Returns false if it sees neither. */
  private steer(march: March, member: Member, wasFormed: boolean, lookTicks: number): boolean {
    const { clock, roster, navigator } = this;
    const offset = march.offsets?.get(member.id);
    if (!offset) return false;
    const position = roster.positionOf(member);
    const length = lengthOfLine(march);
    const leadTicks = lookTicks + clock.ticksIn(FORMATION.leadSeconds);
    const spot = spotAt(march, member, offset, march.progress);
    // One that is nearer to the goal than to its spot goes on by itself.
    if (!wasFormed && (!member.path || distance(position, spot) > roster.bodies.remaining[member.slot]))
      return false;
    // One that is ahead of its spot waits for it, and does not walk back.
    const station = stationOf(march, offset, march.progress);
    const facing = facingOnLine(march, station);
    const ahead = Math.max(0, (position.x - spot.x) * facing.x + (position.y - spot.y) * facing.y);
    const later = Math.min(length, march.progress + ahead + march.slowest * leadTicks);
    const aim = spotAt(march, member, offset, later);
    const seesAim = isOpenWay(member, position, aim);
    const waypoint = seesAim
      ? aim
      : wasFormed && this.pointInSight(march, member, stationOf(march, offset, later));
    if (!waypoint || !this.walkTo(member, waypoint)) return false;
    const lag = distance(position, aim) - distance(spot, aim);
    // Waiting does not keep it from stepping across into its lane.
    const across = distance(position, aim) - march.slowest * leadTicks;
    let pace = Math.max(0, march.pace + lag / leadTicks, across / leadTicks);
    // Nobody waits in narrows, where it would keep out those that it waits for.
    if (pace < march.slowest && isNarrow(march, member, station + ahead)) pace = march.slowest;
    // It would halt on its aim, so it stops short.
    navigator.setPace(member, seesAim ? Math.min(pace, distance(position, aim) / (lookTicks + 1)) : Infinity);
    march.round.isFolded ||= aim.isFolded;
    // Waiting is no help to one that others keep out of a spot that it sees.
    if (!seesAim || !this.isHindered(member, pace)) this.heed(march, member, lag, lookTicks);
    if (member.reservation?.stage === "entering") member.reservation.stage = "approaching";
    return true;
  }

  private isHindered({ slot }: Member, pace: number): boolean {
    const { vx, vy, stride } = this.roster.bodies;
    return lengthOf(vx[slot], vy[slot]) <= PROGRESS.slowShare * Math.min(pace, stride[slot]);
  }

  /** Those that look seldom lag more between looks, and a leader that heeded all of it would stop and start. */
  private heed({ round }: March, { radius }: Member, lag: number, lookTicks: number): void {
    const share = this.clock.ticksIn(FORMATION.lookSeconds) / lookTicks;
    round.lag = Math.max(round.lag, lag * share - radius / 2);
  }

  /** The last point of the line before a station that a member sees, and has not already come to. */
  private pointInSight(march: March, member: Member, station: number): Point | undefined {
    const position = this.roster.positionOf(member);
    for (let back = 0; back <= 2 * FORMATION.sight; back++) {
      const point = pointOnLine(march, Math.min(station, lengthOfLine(march)) - back);
      if (isOpenWay(member, position, point))
        return distance(position, point) > member.radius ? point : undefined;
    }
    return undefined;
  }

  private walkTo(member: Member, { x, y }: Point): boolean {
    const { profile } = member;
    return this.navigator.walk(member, routeThrough([profile.cellAt(x, y)], profile.grid.width), { x, y });
  }
}
