// Exact searches on one grid. A query is checked and made plain data (queries), its starts are grouped by region
// (groups), and a method is chosen (solve-paths): jumps/ on even ground, hierarchy/ on terrain, cells/ wherever
// those do not apply, and links/ to chain any of them. landmarks/ gives them all their lower bounds. The first
// searches on a map, and those that a fresh edit touches, run without the tables and take several times as long.
import type { Point } from "../../shared/space.js";
import { fittingGrid } from "../grid/clearance.js";
import { Grid } from "../grid/grid.js";
import { abandon, type Coroutine, finish } from "./coroutine.js";
import type { DistanceField } from "./distance-field.js";
import { pathResult } from "./paths.js";
import {
  checkSize,
  type FindOptions,
  fieldQuery,
  nearestQuery,
  pathQuery,
  type Query,
  reachableQuery,
  type SizeOption,
  sightQuery,
} from "./queries.js";
import { rehearse } from "./rehearsals.js";
import {
  type Answer,
  type NearestResult,
  type PathResult,
  type ReachableCell,
  type Results,
  readAnswer,
} from "./results.js";
import type { Route, RouteQuery } from "./routes.js";
import { solve } from "./solve.js";
import { solvePaths } from "./solve-paths.js";
import { type Tables, tablesOf } from "./tables.js";

/** Finds cheapest paths on a grid, which may be edited between calls. A point stands for the cell that holds it. */
export class Pathfinder {
  /** @internal */
  readonly grid: Grid;
  /** The sizes whose tables are worth idle time. */
  private readonly sizesInUse = new Set([1]);
  private isFork = false;

  constructor(grid: Grid) {
    if (!(grid instanceof Grid)) throw new TypeError("grid must be a Grid");
    this.grid = grid;
  }

  /**
   * Builds the tables that speed up searches. Without this call they are built a little at a time, as searches
   * come.
   */
  prepare(options?: SizeOption): void {
    const tables = this.tablesFor(checkSize(options));
    tables.prepare();
    rehearse(tables, (start, goal) => this.find(start, goal, options));
  }

  /** A cheapest path. The same grid and arguments always give the same one. */
  find(start: Point, goal: Point, options?: FindOptions): PathResult {
    const query = pathQuery(start, goal, options);
    const tables = this.tablesFor(query.size);
    const { paths, expanded } = finish(solvePaths(tables, query));
    while (tables.spend());
    return pathResult(paths[0], this.grid.width, expanded);
  }

  /** A path to whichever goal is cheapest to reach. */
  findNearest(start: Point, goals: readonly Point[], options?: SizeOption): NearestResult {
    return this.ask(nearestQuery(this.grid, start, goals, options));
  }

  /** Every cell that costs at most `budget` to reach, cheapest first, beginning with the start. */
  reachable(start: Point, budget: number, options?: SizeOption): ReachableCell[] {
    return this.ask(reachableQuery(start, budget, options));
  }

  /**
   * Whether the line between two cells' centres is clear. A blocked cell stops it, even at a corner, and so does
   * a fence that is not transparent.
   */
  lineOfSight(from: Point, to: Point, options?: SizeOption): boolean {
    return this.ask(sightQuery(from, to, options));
  }

  /** The cost and the way to one goal from every cell, for many units to share. */
  distanceField(goal: Point, options?: SizeOption): DistanceField {
    return this.ask(fieldQuery(goal, options));
  }

  /** @internal One route for each start. */
  routes(query: RouteQuery): Route[] {
    return this.ask({ kind: "routes", ...query });
  }

  /** @internal A query in slices. It starts again if the grid is edited between two of them. */
  *begin(query: Query): Coroutine<Answer> {
    for (;;) {
      const { version } = this.grid;
      const task = solve(this.gridFor(query), query);
      try {
        while (version === this.grid.version) {
          const slice = task.next();
          if (slice.done) return slice.value;
          yield;
        }
      } finally {
        abandon(task);
      }
    }
  }

  /** @internal Does one slice of building or repairing tables, for every size in use, and says whether more remains. */
  improve(newSize = 1): boolean {
    this.sizesInUse.add(newSize);
    for (const size of this.sizesInUse) if (this.tablesFor(size).improve()) return true;
    return false;
  }

  /** @internal Does one slice of the table work that `begin`'s searches have earned, and says whether more remains. */
  spend(): boolean {
    for (const size of this.sizesInUse) if (this.tablesFor(size).spend()) return true;
    return false;
  }

  /** @internal A finder on a clone of the grid, which shares this one's largest tables until either must change them. */
  fork(): Pathfinder {
    const fork = new Pathfinder(this.grid.clone());
    fork.isFork = true;
    for (const size of this.sizesInUse) fork.sizesInUse.add(size);
    return fork;
  }

  private ask<Asked extends Query>(query: Asked): Results[Asked["kind"]] {
    const answer = finish(solve(this.gridFor(query), query));
    while (isForPaths(query) && this.tablesFor(query.size).spend());
    return readAnswer(query, answer, this.grid);
  }

  private tablesFor(size: number): Tables {
    this.sizesInUse.add(size);
    return tablesOf(fittingGrid(this.grid, size), this.isFork);
  }

  private gridFor(query: Query): Grid {
    return isForPaths(query) ? this.tablesFor(query.size).grid : fittingGrid(this.grid, query.size);
  }
}

/** Only these use tables. */
const isForPaths = ({ kind }: Query): boolean => kind === "path" || kind === "nearest" || kind === "routes";
