// Path smoothing, one leg at a time: most orders are replaced long before their end, and a unit that the crowd
// has pushed aside needs a leg from where it stands, not from where it should have been.
import { MAX_PENALTY, type Point } from "../../../shared/space.js";
import { distance, lengthOf, pointTowards } from "../base/geometry.js";
import { fitsAt } from "../terrain/fit.js";
import type { AgentProfile } from "../terrain/profile.js";
import { Raycast } from "../terrain/raycast.js";
import type { Agent } from "./agent.js";
import { Cursor, copyMark, type Mark, type Path } from "./path.js";

/** Halvings between the last point seen and the first one hidden. More would barely shorten the walk. */
const REFINEMENTS = 3;
/** How many cells ahead a unit looks for a point in sight. Past them it looks only for the very end. */
const LOOKAHEAD = 242;
/** How many steps along its route a strayed unit looks, either way, for a point to rejoin it. */
const REJOIN_STEPS = 64;
/** A turn distance up to this fits in the room that a corner leaves anyway. */
const TIGHT_TURN = 0.5;
const ON_THE_CELL = 0.5;
const ROUNDING = 1e-6;

/** A point of the route ahead, with the cost and the highest penalty of the way to it. */
interface Waypoint extends Point, Mark {
  cost: number;
  dearest: number;
  isEnd: boolean;
}

function newWaypoint({ route }: Cursor): Waypoint {
  return { x: 0.5, y: 0.5, route, corner: 0, cell: 0, left: 0.5, cost: 0.5, dearest: 0, isEnd: false };
}

function copyWaypoint(from: Waypoint, to: Waypoint): void {
  copyMark(from, to);
  to.x = from.x;
  to.y = from.y;
  to.cost = from.cost;
  to.dearest = from.dearest;
  to.isEnd = from.isEnd;
}

/** Finds the farthest point of a path that a unit can walk straight to. The leg stays in its fields. */
export class Smoothing {
  readonly aim: Point = { x: 0.5, y: 0.5 };
  /** How far along the leg the unit passes whatever hides the rest of the path: the leg's waypoint. */
  waypointAt = 0;
  /** The length of the path after the aim; 0 only if the aim is the path's end. */
  beyond = 0;
  /** The link that starts at the aim, or 0. */
  link = 0;
  /** Counts the cells looked at, for callers with a budget. */
  work = 0;

  private readonly raycast = new Raycast();
  private readonly cursor = new Cursor();
  /** The farthest point known to be in sight, and the one being tried, which the cursor stands on. */
  private readonly seen = newWaypoint(this.cursor);
  private readonly probe = newWaypoint(this.cursor);

  /** Moves the path's mark to the aim. Returns false if no part of the path is in sight. */
  look(
    { profile, radius, traits }: Agent,
    from: Point,
    path: Path,
    cutsCorners = profile.grid.directions === 8,
  ): boolean {
    if (!this.rejoin(profile, radius, from, path)) return false;
    // A line that has drifted across a corner of dear terrain is no licence to cross more of it.
    const { penalty, directions } = profile.grid;
    const accepted = Math.max(path.ceiling, penalty[profile.cellAt(from.x, from.y)]);
    path.ceiling = Math.max(Math.min(this.raycast.dearest, accepted), penalty[this.cursor.cell]);
    this.probe.cost = this.raycast.cost;
    this.probe.dearest = path.ceiling;
    this.putProbeOnCursor(profile);
    copyWaypoint(this.probe, this.seen);

    const reached = !cutsCorners
      ? this.nextCorner(profile, radius, from, path)
      : this.farthestInSight(profile, radius, from, path);
    copyMark(reached, path);
    this.aim.x = reached.x;
    this.aim.y = reached.y;
    this.waypointAt = Math.min(this.waypointAt, distance(from, reached));
    this.beyond = reached.isEnd ? 0 : lengthAfterMark(profile, path);
    this.link = path.route.links || path.route.tail ? this.cursor.startAt(path, profile.grid.width).link : 0;
    const hasRoom = this.beyond > 0 && this.link === 0 && this.waypointAt > 2 * traits.turnDistance;
    if (traits.turnDistance > TIGHT_TURN && hasRoom && directions === 8)
      this.standOff(profile, radius, traits.turnDistance, from, path);
    return true;
  }

  /** Gallops along the route until a point is hidden, then halves the stretch before it. */
  private farthestInSight(profile: AgentProfile, radius: number, from: Point, path: Path): Waypoint {
    const { seen, probe } = this;
    let seenAt = 0;
    let hiddenAt = Infinity;
    this.waypointAt = Infinity;
    for (let refinements = 0; hiddenAt - seenAt > 1 && refinements < REFINEMENTS; ) {
      const galloping = hiddenAt === Infinity;
      if (!galloping) refinements++;
      const wanted = galloping ? Math.min(3 * seenAt + 2, LOOKAHEAD) : (seenAt + hiddenAt) >> 1;
      const index = seenAt + this.advance(profile, path, wanted - seenAt);
      if (index === seenAt) break;
      if (this.canCutToProbe(profile, radius, from, path, index === 1)) {
        seenAt = index;
        copyWaypoint(probe, seen);
      } else {
        hiddenAt = index;
        this.waypointAt = this.raycast.reached;
        this.cursor.startAt(seen, profile.grid.width);
        copyWaypoint(seen, probe);
      }
    }
    return seenAt === LOOKAHEAD && this.seesEnd(profile, radius, from, path) ? probe : seen;
  }

  /** With four directions nothing is cut short: the aim is the corner ahead, once the last has been reached. */
  private nextCorner(profile: AgentProfile, radius: number, from: Point, path: Path): Waypoint {
    const { cursor, seen, probe } = this;
    this.waypointAt = Infinity;
    path.ceiling = MAX_PENALTY;
    const own = profile.cellAt(from.x, from.y);
    if (cursor.corner === 0 && own !== cursor.cell) this.catchUp(profile, from, path);
    const isOnMark = own === cursor.cell;
    if (!isOnMark && cursor.corner > 0) return this.keepAbreast(profile, radius, from, seen);
    if (!cursor.toCorner()) {
      const seesEnd =
        cursor.link === 0 && isOnMark && this.raycast.isClear(profile, 0, from, path.end, MAX_PENALTY);
      return seesEnd ? this.putProbeOnEnd(profile, path) : seen;
    }
    this.putProbeOnCursor(profile);
    const isOnTheWay = isOnMark || this.raycast.isClear(profile, 0, from, probe, MAX_PENALTY);
    if (!isOnTheWay) return seen;
    // A path that ends on this run does not go on to the cell's middle first.
    const endsOnRun = cursor.cell === path.lastCell && (path.end.x === seen.x || path.end.y === seen.y);
    return endsOnRun && profile.cellAt(path.end.x, path.end.y) === cursor.cell
      ? this.putProbeOnEnd(profile, path)
      : this.keepAbreast(profile, radius, from, probe);
  }

  /** A unit that has walked on during its search joins the route at the last cell that is straight beside it. */
  private catchUp(profile: AgentProfile, from: Point, path: Path): void {
    const { cursor, seen, probe } = this;
    const { width, penalty } = profile.grid;
    const { x, y } = profile.cornerOf(from);
    const ceiling = penalty[y * width + x];
    for (let steps = 0; steps < REJOIN_STEPS && cursor.forward(); steps++) {
      if (cursor.column !== x && cursor.row !== y) continue;
      this.putProbeOnCursor(profile);
      if (this.raycast.isClear(profile, 0, from, probe, Math.max(ceiling, penalty[cursor.cell])))
        copyWaypoint(probe, seen);
    }
    cursor.startAt(seen, width);
    copyMark(seen, path);
  }

  /** One that is off its leg's line, on the side to which the route then turns, does not step back into line. */
  private keepAbreast(profile: AgentProfile, radius: number, from: Point, corner: Waypoint): Waypoint {
    const cursor = this.cursor.startAt(corner, profile.grid.width);
    const { column, row } = cursor;
    const own = profile.cornerOf(from);
    if (!cursor.forward()) return corner;
    const { x, y } = corner;
    if (own.x === column && (cursor.column - column) * (from.x - x) > 0) corner.x = from.x;
    if (own.y === row && (cursor.row - row) * (from.y - y) > 0) corner.y = from.y;
    const isMoved = corner.x !== x || corner.y !== y;
    if (isMoved && !this.raycast.isClear(profile, radius, from, corner, MAX_PENALTY))
      Object.assign(corner, { x, y });
    return corner;
  }

  private seesEnd(profile: AgentProfile, radius: number, from: Point, path: Path): boolean {
    const { cursor, seen } = this;
    if (seen.isEnd || !this.raycast.isClear(profile, radius, from, path.end, seen.dearest)) return false;
    this.work += this.raycast.reached / 4;
    if (this.raycast.cost > seen.cost + seen.left + 1) return false;
    while (cursor.toCorner() || cursor.link !== 0) if (cursor.link !== 0) cursor.crossLink();
    this.putProbeOnEnd(profile, path);
    return true;
  }

  /** A turn can start early only round a waypoint that stands clear of the corner, so this moves it outwards. */
  private standOff(
    profile: AgentProfile,
    radius: number,
    turnDistance: number,
    from: Point,
    path: Path,
  ): void {
    const { aim, raycast } = this;
    const cursor = this.cursor.startAt(path, profile.grid.width);
    for (let steps = 0; steps < 2 * turnDistance && cursor.forward(); steps++);
    const onward = profile.centreOf(cursor.cell);
    const corner = pointTowards(from, aim, this.waypointAt);
    const legX = (corner.x - from.x) / this.waypointAt;
    const legY = (corner.y - from.y) / this.waypointAt;
    const along = legX * (onward.x - corner.x) + legY * (onward.y - corner.y);
    const across = legX * (onward.y - corner.y) - legY * (onward.x - corner.x);
    // The middle of a circular arc lies tan(turn / 4) turn distances from the waypoint that it rounds.
    const halfAlong = along + lengthOf(along, across);
    const offset = (turnDistance * across) / (halfAlong + lengthOf(halfAlong, across) || 1);
    const wide = { x: corner.x + legY * offset, y: corner.y - legX * offset };
    if (!fitsAt(profile, radius, wide) || !raycast.isClear(profile, radius, from, wide, path.ceiling)) return;
    if (!raycast.isClear(profile, radius, wide, aim, path.ceiling)) return;
    this.beyond += distance(wide, aim);
    this.waypointAt = distance(from, wide);
    Object.assign(aim, wide);
  }

  /** Leaves the cursor on a cell in sight, as near as possible to the path's mark. */
  private rejoin(profile: AgentProfile, radius: number, from: Point, path: Path): boolean {
    const cursor = this.cursor.startAt(path, profile.grid.width);
    // A unit slides round a corner that only its edge would catch, so for its present aim the centre is enough.
    if (this.seesCursor(profile, 0, from)) return true;
    for (const goesBack of [true, false]) {
      cursor.startAt(path, profile.grid.width);
      for (let steps = 0, offset = 1; offset <= REJOIN_STEPS; offset *= 2) {
        while (steps < offset && (goesBack ? cursor.back() : cursor.forward())) steps++;
        if (this.seesCursor(profile, radius, from)) return true;
        if (steps < offset) break;
      }
    }
    return false;
  }

  private seesCursor(profile: AgentProfile, radius: number, from: Point): boolean {
    return this.raycast.isClear(profile, radius, from, profile.centreOf(this.cursor.cell), MAX_PENALTY);
  }

  /** A cut may neither enter dearer terrain than the stretch that it replaces, nor cost more in all. */
  private canCutToProbe(
    profile: AgentProfile,
    radius: number,
    from: Point,
    path: Path,
    isFirst: boolean,
  ): boolean {
    const { raycast, probe } = this;
    // The route's own next step is no cut: the walker slides round a door post, and skirts a dear corner.
    const isNextStep = isFirst && distance(from, this.seen) < ON_THE_CELL;
    if (
      !raycast.isClear(
        profile,
        isNextStep ? 0 : radius,
        from,
        probe,
        isNextStep ? MAX_PENALTY : probe.dearest,
      )
    )
      return false;
    if (!isNextStep && raycast.cost > probe.cost + ROUNDING) return false;
    path.ceiling = probe.dearest;
    return true;
  }

  /** Moves the probe up to so many cells on, and returns how many. After the last cell comes the exact end. */
  private advance(profile: AgentProfile, path: Path, wanted: number): number {
    const { cursor, probe } = this;
    if (probe.isEnd) return 0;
    let taken = 0;
    for (let steps = 1; steps > 0 && taken < wanted; taken += steps) {
      const first = cursor.cell;
      steps = cursor.run(wanted - taken);
      const penalties = profile.hasPenalties && steps > 0 ? this.penaltiesOnRun(profile, first, steps) : 0;
      probe.cost += cursor.stepLength * (steps + penalties / 20);
    }
    this.work += taken + 1;
    this.putProbeOnCursor(profile);
    if (taken === wanted || cursor.link !== 0) return taken;
    this.putProbeOnEnd(profile, path);
    return taken + 1;
  }

  /** Each step counts both of its cells. */
  private penaltiesOnRun({ grid: { penalty } }: AgentProfile, first: number, steps: number): number {
    const last = this.cursor.cell;
    const step = ((last - first) / steps) | 0;
    let sum = 0;
    let { dearest } = this.probe;
    for (let cell = first; cell !== last; cell += step) {
      sum += penalty[cell] + penalty[cell + step];
      dearest = Math.max(dearest, penalty[cell + step]);
    }
    this.probe.dearest = dearest;
    return sum;
  }

  private putProbeOnCursor({ inset }: AgentProfile): void {
    const { cursor, probe } = this;
    copyMark(cursor, probe);
    probe.x = cursor.column + 0.5 + inset;
    probe.y = cursor.row + 0.5 + inset;
    probe.isEnd = false;
  }

  private putProbeOnEnd(profile: AgentProfile, { end }: Path): Waypoint {
    const { probe } = this;
    const { penalty } = profile.grid;
    const paid = Math.max(penalty[probe.cell], penalty[profile.cellAt(end.x, end.y)]);
    probe.cost += distance(probe, end) * (1 + paid / 10);
    probe.dearest = Math.max(probe.dearest, paid);
    copyMark(this.cursor, probe);
    probe.x = end.x;
    probe.y = end.y;
    probe.isEnd = true;
    return probe;
  }
}

/** Never 0, which stands for a leg to the very end. */
export function lengthAfterMark(profile: AgentProfile, path: Path): number {
  return Math.abs(path.left) + distance(profile.centreOf(path.lastCell), path.end) + ROUNDING;
}
