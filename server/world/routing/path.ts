import type { Point } from "../../../shared/space.js";
import { STEP_BITS } from "../../../shared/steer.js";
import type { PathLink, PathStatus, Route } from "../../search/routes.js";

/** A place on a route. Routes never change, so the members of a group share theirs. */
export interface Mark {
  route: Route;
  /** The index of the corner at or after `cell`. One past the route's own corners is the first of its tail. */
  corner: number;
  cell: number;
  /** The length of the walk from there to the last cell. */
  left: number;
}

/** A unit's progress along a route. Its mark is at the end of the leg that it is walking. */
export interface Path extends Mark {
  readonly lastCell: number;
  /** The exact spot to stop on: in the last cell, or the unit's own spot near it. */
  end: Point;
  /** The highest penalty that the leg to the mark was planned to cross. */
  ceiling: number;
  /** The revision of the map for which it is known to be good. */
  checkedAt: number;
  /** Points to pass first, on a way round other units. The next is last. */
  detour: Point[] | undefined;
}

export function newPath(route: Route, end: Point, checkedAt: number): Path {
  const { cells, straights, diagonals, lastCell } = route;
  const left = straights + diagonals * Math.SQRT2;
  return { route, corner: 0, cell: cells[0], left, lastCell, end, ceiling: 0, checkedAt, detour: undefined };
}

/** A route made without a search. Each cell lies on a row, column or diagonal with the one before, or past a link. */
export function routeThrough(
  cells: number[],
  width: number,
  status: PathStatus = "found",
  links?: PathLink[],
): Route {
  const route: Route = {
    status,
    cells: Int32Array.from(cells),
    links: links?.length ? links : undefined,
    tail: undefined,
    lastCell: cells.at(-1) ?? -1,
    straights: 0,
    diagonals: 0,
  };
  for (let index = 1; index < cells.length; index++) {
    if (links?.some((link) => link.index === index - 1)) continue;
    const across = Math.abs((cells[index] % width) - (cells[index - 1] % width));
    const down = Math.abs(Math.floor(cells[index] / width) - Math.floor(cells[index - 1] / width));
    route.diagonals += Math.min(across, down);
    route.straights += Math.abs(across - down);
  }
  return route;
}

/** The route whose own corners are the last of this one's. */
export function finalRoute(route: Route): Route {
  let last = route;
  while (last.tail) last = last.tail.route;
  return last;
}

export function copyMark(from: Mark, to: Mark): void {
  to.route = from.route;
  to.corner = from.corner;
  to.cell = from.cell;
  to.left = from.left;
}

/** Moves along a route cell by cell. It stops at a link until it is told to cross. */
export class Cursor implements Mark {
  route: Route = routeThrough([0], 1);
  corner = 0;
  cell = 0;
  left = 0;
  column = 0;
  row = 0;
  /** The length of the last step, and its bit in a step mask. */
  stepLength = 0;
  stepBit = 0;

  private width = 1;
  private cornerCell = 0;
  private runX = 0;
  private runY = 0;
  private stepsToCorner = 0;

  startAt(mark: Mark, width: number): this {
    copyMark(mark, this);
    this.width = width;
    this.column = this.cell % width;
    this.row = (this.cell / width) | 0;
    this.headFor(this.corner);
    return this;
  }

  /** The link that it must take next, or 0. */
  get link(): number {
    if (this.cell !== this.cornerCell) return 0;
    this.joinTail();
    return this.linkAfter(this.corner);
  }

  /** Takes up to `most` steps in one direction, and returns how many: none at the last cell or a link. */
  run(most: number): number {
    if (this.cell === this.cornerCell) {
      if (this.link !== 0 || (this.corner === this.route.cells.length - 1 && !this.route.tail)) return 0;
      this.headFor(this.corner + 1);
    }
    const steps = Math.min(most, this.stepsToCorner) | 0;
    this.shift(steps);
    return steps;
  }

  /** Returns false, and stays, at the last cell or a link. */
  forward(): boolean {
    return this.run(1) > 0;
  }

  /** Returns false, and stays, at the first cell or a link. Past a fork it may take another unit's branch. */
  back(): boolean {
    while (this.corner > 0 && this.cell === this.route.cells[this.corner - 1]) this.corner--;
    if (this.corner === 0 || this.linkAfter(this.corner - 1) !== 0) return false;
    this.headFor(this.corner - 1);
    this.shift(1);
    this.left += 2 * this.stepLength;
    this.headFor(this.corner + 1);
    return true;
  }

  /** To the corner ahead or, from a corner, to the next. Returns false as `forward` does. */
  toCorner(): boolean {
    return this.run(Infinity) > 0;
  }

  /** A path along a route that ends in the cursor's cell, and on from there as the cursor would go. */
  pathVia(before: Route, { lastCell, end, checkedAt }: Path): Path {
    const { status, straights, diagonals } = before;
    const { left } = this;
    let { links } = before;
    // A tail begins with a straight run, so any links that come first are taken over.
    const corners = [...before.cells];
    for (; this.link !== 0; corners.push(this.cell)) {
      links = [...(links ?? []), { link: this.link, index: corners.length - 1 }];
      this.crossLink();
    }
    const cells = Int32Array.from(corners);
    const route: Route = { status, cells, links, tail: undefined, lastCell, straights, diagonals };
    if (this.toCorner()) {
      this.joinTail();
      route.tail = { route: this.route, index: this.corner };
    }
    const path = newPath(route, end, checkedAt);
    path.left += left;
    return path;
  }

  crossLink(): void {
    this.joinTail();
    this.cell = this.route.cells[++this.corner];
    this.startAt(this, this.width);
  }

  private linkAfter(corner: number): number {
    return this.route.links?.find(({ index }) => index === corner)?.link ?? 0;
  }

  private joinTail(): void {
    const { cells, tail } = this.route;
    if (!tail || this.corner < cells.length) return;
    this.route = tail.route;
    this.corner = tail.index;
  }

  private headFor(corner: number): void {
    const { cells, tail } = this.route;
    this.corner = corner;
    this.cornerCell = tail && corner === cells.length ? tail.route.cells[tail.index] : cells[corner];
    const across = (this.cornerCell % this.width) - this.column;
    const down = ((this.cornerCell / this.width) | 0) - this.row;
    this.runX = Math.sign(across) | 0;
    this.runY = Math.sign(down) | 0;
    this.stepsToCorner = Math.max(Math.abs(across), Math.abs(down));
    this.stepLength = this.runX !== 0 && this.runY !== 0 ? Math.SQRT2 : 1;
    this.stepBit = STEP_BITS[3 * this.runY + this.runX + 4];
  }

  private shift(steps: number): void {
    this.column += steps * this.runX;
    this.row += steps * this.runY;
    this.cell = this.row * this.width + this.column;
    this.left -= steps * this.stepLength;
    this.stepsToCorner -= steps;
  }
}
