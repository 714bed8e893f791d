import { MAX_PENALTY, type Point } from "../../../../shared/space.js";
import { distance } from "../../base/geometry.js";
import type { Agent } from "../../routing/agent.js";
import type { Scope } from "../../routing/detours.js";
import { BARRED, type LocalQuery, localSearch } from "../../routing/local-search.js";
import { Navigator } from "../../routing/navigator.js";
import { Cursor, copyMark, isLegalStep, type Path } from "../../routing/path.js";
import { lengthAfterMark } from "../../routing/smoothing.js";

/** A unit walks on while its search is under way, so it looks this far along the new route for its own cell. */
const WALKED_MEANWHILE = 32;
const REJOIN: Scope = { ahead: 4, window: 64, maxCells: 1000 };
const NO_UNITS: Tolls = { tollAt: () => 0, stepToll: () => 0 };

export type Tolls = Pick<LocalQuery, "tollAt" | "stepToll">;

/**
 * Leads a unit along its path cell by cell. The path goes on from the unit's anchor: the cell that it stands on or
 * is stepping to. First come the cells of `path.detour`, each beside the last, and then the route from its mark.
 */
export class TileNavigator extends Navigator {
  private readonly cursor = new Cursor();

  isAtEnd(agent: Agent, { end }: Path): boolean {
    return this.anchorOf(agent) === agent.profile.cellAt(end.x, end.y);
  }

  /** The cells that a unit means to enter, up to its end or a link. */
  cellsAhead(agent: Agent, count: number): number[] {
    const { path, profile } = agent;
    if (!path || this.isAtEnd(agent, path)) return [];
    const cells = (path.detour?.slice(-count) ?? []).reverse().map(({ x, y }) => profile.cellAt(x, y));
    const cursor = this.cursor.startAt(path, profile.grid.width);
    while (cells.length < count && cursor.forward()) cells.push(cursor.cell);
    return cells;
  }

  /** Takes the next cell off a path, and then puts others in front of it, the next last. */
  advance({ profile }: Agent, path: Path, ...cells: number[]): void {
    if (!path.detour?.pop()) {
      this.cursor.startAt(path, profile.grid.width).forward();
      copyMark(this.cursor, path);
    }
    this.prepend(profile, path, cells);
  }

  prepend(profile: Agent["profile"], path: Path, cells: number[]): void {
    const detour = path.detour ?? [];
    for (const cell of cells) detour.push(profile.centreOf(cell));
    path.detour = detour.length > 0 ? detour : undefined;
  }

  /** Makes a path go on from the unit's anchor. Returns false, leaving the unit halted, if it cannot. */
  override chooseLeg(agent: Agent, path: Path): boolean {
    const isJoined =
      this.isAtEnd(agent, path) || this.goesOn(agent, path) || this.findWay(agent, path, REJOIN, NO_UNITS);
    if (isJoined) this.measure(agent, path);
    else this.halt(agent);
    return isJoined;
  }

  /** Replaces the next stretch of a path with the cheapest way at these tolls. Returns false if there is none. */
  findWay(agent: Agent, path: Path, scope: Scope, tolls: Tolls): boolean {
    const { profile } = agent;
    // Not the shared one, as tolls look along other units' paths.
    const cursor = new Cursor().startAt(path, profile.grid.width);
    let hasMore = true;
    for (let steps = path.detour?.length ?? 0; hasMore && steps < scope.window; steps++) {
      if (steps >= scope.ahead && tolls.tollAt(cursor.cell) !== BARRED) break;
      hasMore = cursor.forward();
    }
    const isLast = cursor.cell === path.lastCell && cursor.left < 0.5 && cursor.link === 0;
    const goal = isLast ? profile.cellAt(path.end.x, path.end.y) : cursor.cell;
    const start = this.anchorOf(agent);
    const cells = localSearch().find({
      ...scope,
      ...tolls,
      profile,
      start,
      towards: goal,
      isGoal: (cell) => cell === goal,
      // A unit gets as near as it can to a goal that somebody stands on.
      tollAt: (cell) => (cell === goal ? tolls.tollAt(start) : tolls.tollAt(cell)),
    });
    if (!cells) return false;
    copyMark(cursor, path);
    path.detour = undefined;
    this.prepend(profile, path, cells.slice(0, -1));
    return true;
  }

  /** Brings up to date the lengths that orders read. */
  measure(agent: Agent, path: Path): void {
    const { profile, slot } = agent;
    const beyond = this.isAtEnd(agent, path)
      ? 0
      : (path.detour?.length ?? 0) + lengthAfterMark(profile, path);
    this.setLeg(slot, profile.centreOf(this.anchorOf(agent)), beyond, -Infinity, MAX_PENALTY);
  }

  override canWalkStraight(): boolean {
    return false;
  }

  /** A step from cell to cell is taken at full speed, and ends at rest. */
  override setPace(): void {}

  override coast(): void {}

  override flowsOn(): boolean {
    return false;
  }

  override changeEnd(agent: Agent, end: Point): boolean {
    const { path } = agent;
    if (!path || distance(path.end, end) === 0) return true;
    path.end = end;
    return this.resume(agent, path);
  }

  override update(): void {}

  private goesOn(agent: Agent, path: Path): boolean {
    const { profile } = agent;
    const anchor = this.anchorOf(agent);
    const next = path.detour?.at(-1);
    if (next && isLegalStep(profile.grid, anchor, profile.cellAt(next.x, next.y))) return true;
    path.detour = undefined;
    const cursor = this.cursor.startAt(path, profile.grid.width);
    for (let steps = 0; cursor.cell !== anchor; steps++)
      if (steps === WALKED_MEANWHILE || !cursor.forward()) return false;
    copyMark(cursor, path);
    return cursor.link !== 0 || cursor.forward();
  }
}
