// A group's routes on terrain, where a search for all at once goes cell by cell and one for a single start need not.
// Starts that lie together form a convoy. Its first has a cheapest path, and the others the cheapest way onto that,
// a little ahead of them all. All of it follows from the grid and the query, so every thread gives the same routes.
import type { Coroutine } from "./coroutine.js";
import { type CellPath, NO_PATH } from "./paths.js";

const CONVOY = {
  /** In cells along either axis: how far from its leader a member may be, and how far past the last they join. */
  span: 12,
  lead: 6,
  /** A member whose way costs this many times what the leader's does for the distance has a wall between them. */
  detour: 1.5,
  /** A convoy's search costs as much as a flood of so many cells. Past that, or the most, all share one flood. */
  cells: 3000,
  most: 48,
};

/** Cheapest paths from some cells to one. */
type Walk = (starts: number[], end: number) => Coroutine<CellPath[]>;

export class Convoys {
  constructor(
    private readonly width: number,
    private readonly walk: Walk,
  ) {}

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
      const convoy = convoys.find(([leader]) => this.apart(starts[leader], start) <= CONVOY.span);
      if (convoy) convoy.push(member);
      else if (convoys.push([member]) > most) return undefined;
    }
    return convoys;
  }

  private *routesOf(starts: number[], goal: number): Coroutine<CellPath[]> {
    const [leader] = starts;
    const [whole] = yield* this.walk([leader], goal);
    if (starts.length === 1) return [whole];
    const ahead = starts.reduce((most, start) => Math.max(most, this.apart(leader, start)), 0) + CONVOY.lead;
    const onward = whole !== NO_PATH && this.cornersFrom(whole.corners, ahead);
    if (!onward) return yield* this.walk(starts, goal);
    const [junction, ...rest] = onward;
    const paths = yield* this.walk(starts, junction);
    const [first] = paths;
    const isAstray = ({ cost }: CellPath, index: number): boolean =>
      cost * ahead > CONVOY.detour * first.cost * (ahead + this.apart(leader, starts[index]));
    if (paths.includes(NO_PATH) || paths.some(isAstray)) return yield* this.walk(starts, goal);
    const tail = { corners: first.corners, index: first.corners.length };
    const costOnward = whole.cost - first.cost;
    for (const corner of rest) first.corners.push(corner);
    for (const path of paths) {
      path.cost += costOnward;
      if (path !== first) path.tail ??= tail;
    }
    return paths;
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

  private apart(cell: number, other: number): number {
    const { width } = this;
    const down = ((cell / width) | 0) - ((other / width) | 0);
    return Math.max(Math.abs(down), Math.abs(cell - other - down * width));
  }
}
