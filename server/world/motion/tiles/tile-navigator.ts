import { MAX_PENALTY, type Point } from "../../../../shared/space.js";
import { regionsOf } from "../../../grid/regions.js";
import { isLegalStep } from "../../../grid/steps.js";
import { distance } from "../../base/geometry.js";
import type { Agent } from "../../routing/agent.js";
import { SCOPES, type Scope } from "../../routing/detour-tuning.js";
import { type Junction, junctionsOf, pathVia } from "../../routing/junctions.js";
import { BARRED, CLOSE_BY, localSearch } from "../../routing/local-search.js";
import { Navigator } from "../../routing/navigator.js";
import { Cursor, copyMark, type Path } from "../../routing/path.js";
import { lengthAfterMark } from "../../routing/smoothing.js";
import { sidesOf } from "./occupancy.js";
import { TILES } from "./tuning.js";

export function forgetChoices({ intent }: Agent): void {
  if (intent) intent.next = intent.choices = undefined;
}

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
    const cells: number[] = [];
    const { detour } = path;
    for (let index = (detour?.length ?? 0) - 1; detour && index >= 0; index--)
      if (cells.push(profile.cellAt(detour[index].x, detour[index].y)) === count) return cells;
    const cursor = this.cursor.startAt(path, profile.grid.width);
    while (cells.length < count && cursor.forward()) cells.push(cursor.cell);
    return cells;
  }

  /** Takes some cells off the front of a path, and then puts others there, the next last. */
  splice({ profile }: Agent, path: Path, count: number, cells: number[]): void {
    const detour = path.detour ?? [];
    if (count > detour.length) {
      const cursor = this.cursor.startAt(path, profile.grid.width);
      for (let left = count - detour.length; left > 0; ) left -= cursor.run(left) || left;
      copyMark(cursor, path);
    }
    detour.length = Math.max(0, detour.length - count);
    for (const cell of cells) detour.push(profile.centreOf(cell));
    path.detour = detour.length > 0 ? detour : undefined;
  }

  /** Makes a path go on from the unit's anchor. Returns false, leaving the unit halted, if it cannot. */
  override chooseLeg(agent: Agent, path: Path): boolean {
    forgetChoices(agent);
    const goesOn = this.isAtEnd(agent, path) || this.goesOn(agent, path);
    const hasNewWay =
      (!goesOn || this.shouldBranchOff(agent, path)) && this.findWay(agent, path, SCOPES[1], () => false);
    if (goesOn || hasNewWay) this.measure(agent, path);
    else this.halt(agent);
    return goesOn || hasNewWay;
  }

  /** Has a path take the cheapest way past shut cells to some point further on. Returns false if there is none. */
  findWay(agent: Agent, path: Path, { ahead, maxCells }: Scope, isShut: (cell: number) => boolean): boolean {
    const { profile } = agent;
    const { grid } = profile;
    const cellOf = ({ point }: Junction): number => profile.cellAt(point.x, point.y);
    const last: Junction = { point: path.end, mark: undefined };
    const end = cellOf(last);
    const junctions = junctionsOf(profile, profile.centreOf(path.cell), path, ahead).filter(
      ({ aim }) => !aim,
    );
    const byCell = new Map([...junctions, last].map((junction) => [cellOf(junction), junction]));
    const search = localSearch();
    const cells = search.find({
      profile,
      maxCells,
      start: this.anchorOf(agent),
      arcs: grid.allLinks.length > 0 ? regionsOf(grid).graph.arcs.filter(({ exit }) => !isShut(exit)) : [],
      towards: [...byCell.keys()].find((cell) => !isShut(cell)) ?? end,
      isGoal: (cell) => byCell.has(cell),
      // A unit gets as near as it can to a goal that somebody stands on.
      tollAt: (cell) => (cell !== end && isShut(cell) ? BARRED : CLOSE_BY),
      stepToll: (from, to) => (sidesOf(from, to, grid.width).some(isShut) ? BARRED : 0),
    });
    if (!cells) return false;
    const junction = byCell.get(cells[0]) ?? last;
    Object.assign(path, pathVia(profile, { cells: cells.reverse(), links: search.links }, junction, path));
    forgetChoices(agent);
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

  override walkDirectly(agent: Agent, end: Point): boolean {
    return this.walkElbow(agent, end);
  }

  /** A follower keeps its distance by whole steps. A pace of its target's could halt it between two cells. */
  override setPace(agent: Agent, pace: number): void {
    super.setPace(agent, this.roster.bodies.target[agent.slot] === 0 ? pace : Infinity);
  }

  /** A step from cell to cell ends at rest. */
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

  /** A group's route ends on its goal, which a member with a spot of its own need not pass. */
  private shouldBranchOff(agent: Agent, path: Path): boolean {
    const isNear = (path.detour?.length ?? 0) + path.left <= TILES.ahead;
    return (
      isNear && agent.profile.cellAt(path.end.x, path.end.y) !== path.lastCell && !this.isAtEnd(agent, path)
    );
  }

  private goesOn(agent: Agent, path: Path): boolean {
    const { profile } = agent;
    const anchor = this.anchorOf(agent);
    const next = path.detour?.at(-1);
    if (next && isLegalStep(profile.grid, anchor, profile.cellAt(next.x, next.y))) return true;
    path.detour = undefined;
    // A unit walks on while its search is under way, so it looks along the new route for its own cell.
    const cursor = this.cursor.startAt(path, profile.grid.width);
    for (let steps = 0; cursor.cell !== anchor; steps++)
      if (steps === TILES.farthest || !cursor.forward()) return false;
    copyMark(cursor, path);
    return cursor.link !== 0 || cursor.forward();
  }
}
