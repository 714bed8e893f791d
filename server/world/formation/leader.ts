import type { Formation } from "../../../shared/commands/orders.js";
import type { Point } from "../../../shared/space.js";
import { regionsOf } from "../../grid/regions.js";
import type { Clock } from "../base/clock.js";
import { centroid, distance, pointTowards } from "../base/geometry.js";
import type { Roster } from "../bodies/roster.js";
import { finalRoute, type Path } from "../routing/path.js";
import type { ShortCuts } from "../routing/short-cuts.js";
import { Smoothing } from "../routing/smoothing.js";
import { stoppingSpot } from "../terrain/fit.js";
import { facingOnLine, isNarrow, isOpenWay, lengthOfLine, type March, pointOnLine } from "./march.js";
import type { Member } from "./member.js";
import { keptOffsets, rankedOffsets, slowestInside } from "./shapes.js";
import { FORMATION } from "./tuning.js";

export function newMarch(shape: Formation, goal: Point, members: Member[], roster: Roster<Member>): March {
  const ids = members.map(({ id }) => id);
  const slowest = members.reduce(
    (least, { slot }) => Math.min(least, roster.bodies.stride[slot] || least),
    1e9,
  );
  const kept = shape === "keep" ? keptOffsets(members.map((member) => roster.positionOf(member))) : undefined;
  return {
    shape,
    members: ids,
    offsets: kept && new Map(ids.map((id, index) => [id, kept[index]])),
    goal,
    facing: { x: 1, y: 0 },
    line: [],
    guide: 0,
    laidAt: Infinity,
    plannedAt: 0,
    isWhole: false,
    progress: 0,
    pace: 0,
    slowest,
    lag: 0,
    isFolded: false,
    round: { slowest, lag: 0, isFolded: false },
    updatedAt: 0,
    planAt: 0,
  };
}

/** Whether it walks a searched route to the goal. */
function isOnRoute({ path, ticket, task, reservation }: Member): boolean {
  return !!path && ticket === 0 && !task?.isFormed && !!reservation && reservation.stage !== "entering";
}

/** The direction of the last two runs of a member's route, after any link. */
function lastBearingOf({ path, profile }: Member): Point | undefined {
  const { cells, links, lastCell } = finalRoute((path as Path).route);
  const first = Math.max(cells.length - 3, (links?.at(-1)?.index ?? -1) + 1);
  const [from, to] = [profile.centreOf(cells[first]), profile.centreOf(lastCell)];
  const length = distance(from, to);
  return length > 0 ? { x: (to.x - from.x) / length, y: (to.y - from.y) / length } : undefined;
}

/** Lays out a march's line, and moves its leader along. */
export class Leader {
  private readonly smoothing = new Smoothing();

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Member>,
    private readonly shortCuts: ShortCuts,
  ) {}

  /** Does nothing if another member has already called it in this tick. */
  update(march: March, member: Member, lookTicks: number): void {
    const { clock } = this;
    const { near, slack, slowestShare } = FORMATION;
    if (march.updatedAt === clock.tick) return;
    march.updatedAt = clock.tick;
    if (clock.tick % lookTicks === 0 && march.round.slowest < Infinity) {
      Object.assign(march, march.round);
      march.round = { slowest: Infinity, lag: 0, isFolded: false };
    }
    if (march.line.length === 0 && clock.tick >= march.planAt) this.plan(march, member.group);
    if (march.line.length === 0) return;
    // Until the ground has room for the shape, waiting would not bring it back.
    const least = march.isFolded || isNarrow(march, member, march.progress) ? 1 - slowestShare : slowestShare;
    march.pace = march.slowest * Math.max(least, 1 - march.lag / slack);
    march.progress = Math.min(lengthOfLine(march), march.progress + march.pace);
    if (
      this.isCut(march) ||
      this.hasShortCut(march) ||
      (!march.isWhole && march.progress > lengthOfLine(march) - near)
    ) {
      march.line = [];
      march.planAt = clock.after(FORMATION.planSeconds);
    }
  }

  /** Whether a wall or a fence has been built across the next of the line. */
  private isCut(march: March): boolean {
    const next = pointOnLine(march, march.progress + 1);
    const guide = this.roster.byId.get(march.guide);
    if (!guide?.profile.grid.fenced)
      return !!guide?.profile.grid.blocked[guide.profile.cellAt(next.x, next.y)];
    return !isOpenWay(
      { profile: guide.profile, radius: 0 },
      pointOnLine(march, march.progress + 1 - march.pace),
      next,
    );
  }

  private hasShortCut(march: March): boolean {
    const { plannedAt, progress, goal } = march;
    const { revision } = this.shortCuts.state;
    const profile = this.roster.byId.get(march.guide)?.profile;
    if (!profile || plannedAt >= revision) return false;
    march.plannedAt = revision;
    const from = pointOnLine(march, progress);
    return this.shortCuts.mayShorten({ profile, from, to: goal, length: march.laidAt - progress, plannedAt });
  }

  private plan(march: March, group: number): void {
    const { roster } = this;
    const members = march.members.flatMap((id) => roster.byId.get(id) ?? []);
    const middle = centroid(members.map((member) => roster.positionOf(member)));
    const walkers = members.filter((member) => member.group === group && isOnRoute(member));
    const guide = this.guideAmong(walkers, middle);
    const isFirst = march.laidAt === Infinity;
    march.planAt = guide || !isFirst ? this.clock.after(FORMATION.planSeconds) : 0;
    const remaining = guide ? roster.bodies.remaining[guide.slot] : Infinity;
    if (!guide || remaining > march.laidAt - FORMATION.near) return;
    if (!isFirst && !this.areTogether(walkers, guide)) return;
    const position = roster.positionOf(guide);
    this.layLine(march, guide, isOpenWay(guide, position, middle) ? middle : position);
    if (march.line.length < 2) this.layLine(march, guide, position);
    if (!march.offsets) this.rank(march, members, guide);
    // With four directions nobody could keep to an offset from a line that turns.
    const isStraight = guide.profile.grid.directions === 8;
    const isWorthIt = isStraight && lengthOfLine(march) > (march.isWhole ? 0 : 2 * FORMATION.near);
    if (isWorthIt || isFirst) march.laidAt = isStraight ? remaining : 0;
    march.guide = guide.id;
    march.plannedAt = guide.plannedAt;
    if (!isWorthIt) march.line = [];
  }

  private rank(march: March, members: Member[], guide: Member): void {
    const { roster } = this;
    if (march.shape === "keep") return;
    march.facing = (march.isWhole ? undefined : lastBearingOf(guide)) ?? facingOnLine(march, Infinity);
    const positions = members.map((member) => roster.positionOf(member));
    const radius = members.reduce((most, member) => Math.max(most, member.radius), 0);
    const ranked = rankedOffsets(march.shape, positions, radius, facingOnLine(march, 0));
    const strides = members.map(({ slot }) => roster.bodies.topStride[slot]);
    const offsets = march.shape === "line" ? slowestInside(ranked, strides) : ranked;
    march.offsets = new Map(members.map(({ id }, index) => [id, offsets[index]]));
  }

  /** The route of the largest unit on foot suits the others too. Of those, the one nearest to the middle. */
  private guideAmong(members: Member[], middle: Point): Member | undefined {
    const rank = (member: Member): number =>
      (member.profile.flies ? 0 : 1e6 * member.radius) - distance(this.roster.positionOf(member), middle);
    return members.reduce<Member | undefined>(
      (best, member) => (best && rank(best) >= rank(member) ? best : member),
      undefined,
    );
  }

  private areTogether(members: Member[], { profile, slot }: Member): boolean {
    if (profile.flies) return true;
    const regions = regionsOf(profile.grid);
    const { cell } = this.roster.bodies;
    return members.every(
      (member) =>
        member.profile !== profile || regions.labelAt(cell[member.slot]) === regions.labelAt(cell[slot]),
    );
  }

  private layLine(march: March, guide: Member, start: Point): void {
    const { smoothing } = this;
    const path = { ...(guide.path as Path) };
    path.end = stoppingSpot(guide.profile, guide.radius, path.lastCell, march.goal);
    Object.assign(march, { line: [{ ...start, at: 0 }], isWhole: false, progress: 0 });
    for (
      let from = march.line[0];
      march.line.length <= FORMATION.corners && smoothing.look(guide, from, path);
    ) {
      const { aim, beyond, link } = smoothing;
      const length =
        beyond > 0 && link === 0
          ? Math.min(distance(from, aim), Math.max(1, smoothing.waypointAt))
          : distance(from, aim);
      from = { ...pointTowards(from, aim, length), at: from.at + length };
      if (length > 0) march.line.push(from);
      march.isWhole = beyond === 0;
      if (beyond === 0 || link !== 0 || length === 0) return;
    }
  }
}
