import type { Formation } from "../../../shared/commands/orders.js";
import type { Point } from "../../../shared/space.js";
import type { Clock } from "../base/clock.js";
import { clamp, distance } from "../base/geometry.js";
import type { Roster } from "../bodies/roster.js";
import type { Navigator } from "../routing/navigator.js";
import { routeThrough } from "../routing/path.js";
import { Leader, LOOK_SECONDS, newMarch } from "./leader.js";
import { finalSpot, isOpenWay, lengthOfLine, type March, pointOnLine, spotAt, stationOf } from "./march.js";
import type { Member } from "./member.js";

/** Members of a large formation look less often, to keep to this many looks in a tick, but at least this often. */
const LARGE = { looksPerTick: 600, lookSeconds: 1 };
/** A member heads for where its spot will be this long after its next look, and makes up its lag at this rate a second. */
const LEAD_SECONDS = 0.45;
const RESPONSE = 3;
/** One that cannot see its spot looks back along the line for a point to make for, this far apart, so often and so far in all. */
const LOOK_BACK = { step: 1, points: 24, cells: 600 };
/** Lagging less than this, it is in its spot. */
const IN_PLACE = 1;

/**
 * How a member of a formation is walking: along a route of its own, after its moving spot, or straight to the
 * spot where it will stand.
 */
export type MarchState = "loose" | "formed" | "closing";

/** Keeps each member of a march in its spot. */
export class Marching {
  private readonly leader: Leader;

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Member>,
    private readonly navigator: Navigator,
  ) {
    this.leader = new Leader(clock, roster);
  }

  begin(shape: Formation, members: Member[]): March {
    return newMarch(shape, members, this.roster);
  }

  /** Returns the member's state from now on. One that has just come loose needs a route. */
  update(march: March, member: Member, goal: Point, marchState: MarchState): MarchState {
    const { clock, roster, leader } = this;
    const { paceLimit, stride, brakes } = roster.bodies;
    const usualTicks = clock.ticksIn(LOOK_SECONDS);
    const lookTicks = clamp(
      Math.ceil(march.members.length / LARGE.looksPerTick),
      usualTicks,
      clock.ticksIn(LARGE.lookSeconds),
    );
    leader.update(march, member, goal, lookTicks);
    const hasLine = march.line.length > 0;
    const isSettingOff = !member.path || (hasLine && march.progress === march.pace);
    const isDue =
      (clock.tick + member.id) % lookTicks === 0 ||
      (lookTicks === usualTicks ? isSettingOff : marchState === "formed" && !member.path);
    if (marchState === "closing" || !isDue) return marchState;
    if (stride[member.slot] > 0) march.round.slowest = Math.min(march.round.slowest, stride[member.slot]);
    if (hasLine) leader.checkLine(march, member);
    if (marchState === "formed" && member.path?.detour) return marchState;
    const offset = march.line.length > 0 ? march.offsets?.get(member.id) : undefined;
    const next = offset ? this.steer(march, member, offset, lookTicks) : "loose";
    if (next === "loose")
      paceLimit[member.slot] = offset && march.progress === lengthOfLine(march) ? Infinity : march.slowest;
    brakes[member.slot] = next === "formed" ? 0 : 1;
    return next;
  }

  private steer(march: March, member: Member, offset: Point, lookTicks: number): MarchState {
    const { clock, roster } = this;
    const position = roster.positionOf(member);
    const length = lengthOfLine(march);
    const later = march.progress + march.pace * (lookTicks + clock.ticksIn(LEAD_SECONDS));
    if (march.isWhole && later >= length) {
      const last = finalSpot(march, member, pointOnLine(march, length)) as Point;
      const isOpen = isOpenWay(member, pointOnLine(march, length), last);
      if (isOpen && isOpenWay(member, position, last) && this.walkTo(member, last)) {
        roster.bodies.paceLimit[member.slot] =
          distance(position, last) > length - march.progress + IN_PLACE ? Infinity : march.slowest;
        return "closing";
      }
      if (march.progress === length) return "loose";
    }
    const spot = spotAt(march, member, offset, march.progress);
    const aim = spotAt(march, member, offset, Math.min(length, later));
    this.leader.noteFold(march, aim);
    const seesAim = isOpenWay(member, position, aim);
    const waypoint = seesAim
      ? { x: aim.x, y: aim.y }
      : this.pointInSight(march, member, stationOf(march, offset, later));
    if (!waypoint || !this.walkTo(member, waypoint)) return "loose";
    const lag = distance(position, aim) - distance(spot, aim);
    const pace = Math.max(0, march.pace + lag * Math.min(1 / lookTicks, clock.perTick(RESPONSE)));
    roster.bodies.paceLimit[member.slot] = seesAim ? pace : Infinity;
    // Those that look seldom lag more between looks, and a leader that heeded all of it would stop and start.
    march.round.lag = Math.max(march.round.lag, (lag * clock.ticksIn(LOOK_SECONDS)) / lookTicks);
    return "formed";
  }

  private pointInSight(march: March, member: Member, station: number): Point | undefined {
    const position = this.roster.positionOf(member);
    for (let index = 0, cells = 0; index < LOOK_BACK.points && cells < LOOK_BACK.cells; index++) {
      const { x, y } = pointOnLine(march, Math.min(station, lengthOfLine(march)) - index * LOOK_BACK.step);
      if (isOpenWay(member, position, { x, y })) return { x, y };
      cells += distance(position, { x, y });
    }
    return undefined;
  }

  private walkTo(member: Member, point: Point): boolean {
    const { profile } = member;
    const route = routeThrough([profile.cellAt(point.x, point.y)], profile.grid.width);
    return this.navigator.walk(member, route, point);
  }
}
