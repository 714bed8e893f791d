// A group's routes on terrain, where a search for all at once goes cell by cell and one for a single start need not.
// Starts that lie together form a convoy. Its middle one has a cheapest path, and the others the cheapest way onto that,
// a little ahead of them all. All of it follows from the grid and the query, so every thread gives the same routes.
import { BARS_BOTH } from "../../shared/fences.js";
import type { Point } from "../../shared/space.js";
import { isLineClear, type Screens } from "../../shared/supercover.js";
import type { Grid } from "../grid/grid.js";
import type { Coroutine } from "./coroutine.js";
import { type CellPath, NO_PATH } from "./paths.js";

const CONVOY = {
  /** In cells along either axis: how far from its first a member may be, and how far past the last they all join. */
  span: 12,
  lead: 6,
  /** On a trip of less than this many times the way to where they join, joining could add much to it. */
  trip: 4,
  /** A convoy's search costs as much as a flood of so many cells. Past that, or the most, all share one flood. */
  cells: 3000,
  most: 48,
};

/** Cheapest paths from some cells to one. */
type Walk = (starts: number[], end: number) => Coroutine<CellPath[]>;

export class Convoys {
  private readonly walls: Screens;

  constructor(
    { width, fenced, blocked }: Grid,
    private readonly walk: Walk,
  ) {
    this.walls = { width, fenced, fenceBits: BARS_BOTH, hides: (cell) => blocked[cell] === 1 };
  }

  *routes(starts: number[], goal: number, openCells: number): Coroutine<CellPath[]> {
    const convoys = this.form(starts, goal, openCells);
    if (!convoys) return yield* this.walk(starts, goal);
    const paths = new Array<CellPath>(starts.length);
    for (const members of convoys) {
      const found = yield* this.routesOf(
        members.map((member) => starts[member]),
        goal,
      );
      for (const [index, member] of members.entries()) paths[member] = found[index];
      yield;
    }
    return paths;
  }

  /** Each is a list of places in `starts`, in their order. Nothing if a flood would be quicker. */
  private form(starts: number[], goal: number, openCells: number): number[][] | undefined {
    const reach = starts.reduce((most, start) => Math.max(most, this.apart(start, goal)), 0);
    const most = Math.min(CONVOY.most, Math.min(openCells, 3 * reach * reach) / CONVOY.cells);
    const convoys: number[][] = [];
    for (const [member, start] of starts.entries()) {
      const convoy = convoys.find(([first]) => this.areTogether(starts[first], start));
      if (convoy) convoy.push(member);
      else if (convoys.push([member]) > most) return undefined;
    }
    return convoys;
  }

  private *routesOf(starts: number[], goal: number): Coroutine<CellPath[]> {
    const leader = this.middleOf(starts);
    const ahead = starts.reduce((most, start) => Math.max(most, this.apart(leader, start)), 0) + CONVOY.lead;
    if (starts.length === 1 || this.apart(leader, goal) < CONVOY.trip * ahead)
      return yield* this.walk(starts, goal);
    const [whole] = yield* this.walk([leader], goal);
    const onward = whole !== NO_PATH && this.cornersFrom(whole.corners, ahead);
    if (!onward) return yield* this.walk(starts, goal);
    const [junction, ...rest] = onward;
    const paths = yield* this.walk(starts, junction);
    const [first] = paths;
    if (paths.some((path) => path === NO_PATH || path.cost * CONVOY.trip > whole.cost))
      return yield* this.walk(starts, goal);
    const tail = { corners: first.corners, index: first.corners.length };
    const costOnward = whole.cost - paths[starts.indexOf(leader)].cost;
    for (const corner of rest) first.corners.push(corner);
    for (const path of paths) {
      path.cost += costOnward;
      if (path !== first) path.tail ??= tail;
    }
    return paths;
  }

  private middleOf(cells: number[]): number {
    const { width } = this.walls;
    const mean = (of: (cell: number) => number): number =>
      Math.round(cells.reduce((sum, cell) => sum + of(cell), 0) / cells.length);
    const centre = mean((cell) => Math.floor(cell / width)) * width + mean((cell) => cell % width);
    return cells.reduce((best, cell) => (this.apart(cell, centre) < this.apart(best, centre) ? cell : best));
  }

  /** The rest of a path from its first cell that is so far from its start. Nothing if that is its end, or past it. */
  private cornersFrom(corners: number[], distance: number): number[] | undefined {
    const next = corners.findIndex((corner) => this.apart(corners[0], corner) > distance);
    if (next < 0) return undefined;
    let cell = corners[next - 1];
    const step = (corners[next] - cell) / this.apart(cell, corners[next]);
    while (this.apart(corners[0], cell) < distance) cell += step;
    return [cell, ...corners.slice(next)];
  }

  /** With no wall between them, one adds little to its way by joining the other's. */
  private areTogether(cell: number, other: number): boolean {
    const { width } = this.walls;
    const pointOf = (cell: number): Point => ({ x: cell % width, y: Math.floor(cell / width) });
    return this.apart(cell, other) <= CONVOY.span && isLineClear(this.walls, pointOf(cell), pointOf(other));
  }

  private apart(cell: number, other: number): number {
    const { width } = this.walls;
    const down = ((cell / width) | 0) - ((other / width) | 0);
    return Math.max(Math.abs(down), Math.abs(cell - other - down * width));
  }
}
