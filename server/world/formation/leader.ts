import type { Formation } from "../../../shared/commands/orders.js";
import type { Point } from "../../../shared/space.js";
import { regionsOf } from "../../grid/regions.js";
import type { Clock } from "../base/clock.js";
import { centroid, clamp, distance, pointTowards } from "../base/geometry.js";
import type { Roster } from "../bodies/roster.js";
import type { Path } from "../routing/path.js";
import { Smoothing } from "../routing/smoothing.js";
import { stoppingSpot } from "../terrain/fit.js";
import { facingOnLine, isOpenWay, lengthOfLine, type March, pointOnLine, type Spot } from "./march.js";
import type { Member } from "./member.js";
import { keptOffsets, rankedOffsets, slowestInside } from "./shapes.js";

/** Each member looks for its spot this often. */
export const LOOK_SECONDS = 0.15;
/** Members with no line to follow are looked at this often, to see whether they can form up. */
const PLAN_SECONDS = 1;
/** A longer line is laid out piece by piece. One that ends at a link or there is not worth following if short. */
const MAX_CORNERS = 32;
const SHORTEST_PIECE = 6;
/** The leader slows between these lags, down to this share of its pace: it never waits for good. */
const LAG = { least: 0.25, most: 1.5, slowestShare: 0.15 };
/**
 * Where walls fold a spot to under this width, and for this far beyond, it slows less: those in front would
 * otherwise wait in the gate for those whom they keep out.
 */
const NARROWS = { width: 0.5, clearance: 4, slowestShare: 0.8 };

export function newMarch(shape: Formation, members: Member[], roster: Roster<Member>): March {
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
    facing: { x: 1, y: 0 },
    line: [],
    guide: 0,
    isWhole: false,
    progress: 0,
    pace: 0,
    clearAt: 0,
    slowest,
    lag: LAG.most,
    round: { slowest, lag: LAG.most },
    updatedAt: 0,
    planAt: 0,
  };
}

/** Lays out a march's line, and moves its leader along. */
export class Leader {
  private readonly smoothing = new Smoothing();

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Member>,
  ) {}

  /** Does nothing if another member has already called it in this tick. */
  update(march: March, member: Member, goal: Point, lookTicks: number): void {
    const { clock } = this;
    if (march.updatedAt === clock.tick) return;
    march.updatedAt = clock.tick;
    if (clock.tick % lookTicks === 0 && march.round.slowest < Infinity) {
      Object.assign(march, march.round);
      march.round = { slowest: Infinity, lag: 0 };
    }
    if (march.line.length === 0 && clock.tick >= march.planAt) this.plan(march, member.group, goal);
    if (march.line.length === 0) return;
    const lagging = clamp((march.lag - LAG.least) / (LAG.most - LAG.least), 0, 1);
    const slowestShare = march.progress < march.clearAt ? NARROWS.slowestShare : LAG.slowestShare;
    march.pace = march.slowest * (1 - lagging * (1 - slowestShare));
    march.progress = Math.min(lengthOfLine(march), march.progress + march.pace);
    if (!march.isWhole && march.progress > lengthOfLine(march) - SHORTEST_PIECE / 2) this.disband(march);
  }

  noteFold(march: March, { width }: Spot): void {
    if (width < NARROWS.width) march.clearAt = march.progress + NARROWS.clearance;
  }

  /** Gives the line up if a wall has been built across the next of it. */
  checkLine(march: March, member: Member): void {
    const ahead = pointOnLine(march, march.progress + 1);
    const { profile } = member;
    if (member.id !== march.guide || !profile.grid.blocked[profile.cellAt(ahead.x, ahead.y)]) return;
    this.disband(march);
  }

  private disband(march: March): void {
    march.line = [];
    march.planAt = this.clock.after(PLAN_SECONDS);
  }

  private plan(march: March, group: number, goal: Point): void {
    const { roster } = this;
    const members = march.members.flatMap((id) => roster.byId.get(id) ?? []);
    const positions = members.map((member) => roster.positionOf(member));
    const middle = centroid(positions);
    const walkers = members.filter((member) => member.group === group && member.path && member.ticket === 0);
    const guide = this.guideAmong(walkers, middle);
    march.planAt = this.clock.after(guide ? PLAN_SECONDS : LOOK_SECONDS);
    if (!guide?.path) return;
    const position = roster.positionOf(guide);
    this.layLine(march, guide, isOpenWay(guide, position, middle) ? middle : position, goal);
    if (march.line.length < 2) this.layLine(march, guide, position, goal);
    if (march.line.length < 2) {
      march.line = [];
      return;
    }
    const isStraight = guide.profile.grid.directions === 8;
    march.facing = facingOnLine(march, Infinity);
    if (!march.offsets && march.shape !== "keep") {
      const radius = members.reduce((most, member) => Math.max(most, member.radius), 0);
      const ranked = rankedOffsets(march.shape, positions, radius, facingOnLine(march, 0));
      const strides = members.map(({ slot }) => roster.bodies.topStride[slot]);
      const offsets = march.shape === "line" ? slowestInside(ranked, strides) : ranked;
      march.offsets = new Map(members.map(({ id }, index) => [id, offsets[index]]));
    }
    const isWorthIt = march.isWhole || lengthOfLine(march) > SHORTEST_PIECE;
    const isFirst = march.guide === 0;
    march.guide = guide.id;
    if (!isStraight) march.planAt = Number.MAX_SAFE_INTEGER;
    if (!isStraight || !isWorthIt || !(isFirst || this.areTogether(walkers, guide))) march.line = [];
  }

  /** The route of the largest unit on foot suits the others too. Of those, the one nearest to the middle. */
  private guideAmong(members: Member[], middle: Point): Member | undefined {
    const rank = (member: Member): number =>
      (member.profile.flies ? 0 : 1e6 * member.profile.size) -
      distance(this.roster.positionOf(member), middle);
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

  private layLine(march: March, guide: Member, start: Point, goal: Point): void {
    const { smoothing } = this;
    const path = { ...(guide.path as Path) };
    path.end = stoppingSpot(guide.profile, guide.radius, path.lastCell, goal);
    Object.assign(march, { line: [{ ...start, at: 0 }], isWhole: false, progress: 0, clearAt: 0 });
    for (let from = march.line[0]; march.line.length <= MAX_CORNERS && smoothing.look(guide, from, path); ) {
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
