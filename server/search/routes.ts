// What a World asks of a search, and the interface through which it reaches a pool.
import type { Point } from "../../shared/space.js";
import type { Grid } from "../grid/grid.js";

export type PathStatus = "found" | "partial" | "unreachable";

/** Routes from one or many cells to one goal. Many starts share one search. */
export interface RouteQuery {
  /** Cell indexes; for a size above 1, those of each square's top-left cell. */
  starts: Int32Array;
  /** A cell's whole coordinates, which may be blocked or outside the grid. */
  goal: Point;
  size: number;
  range: number;
  partial: boolean;
  /** Cells at any of which a route may end, in place of the goal and its range. `goal` still serves `partial`. */
  ends?: Int32Array;
  /** A route that costs more straight steps than this is unreachable. It keeps its cells, which others may share. */
  maxCost?: number;
}

export type ReachableQuery = { kind: "reachable"; start: Point; budget: number; size: number };

export interface ReachableCell extends Point {
  cost: number;
}

/** A link in a path. The link with the id `link` leads from `waypoints[index]` to the next waypoint. */
export interface PathLink {
  link: number;
  index: number;
}

/** Every route has these fields in this order. Walkers read routes all the time, and one shape keeps that quick. */
export interface Route {
  status: PathStatus;
  /** Its own corners: the cells where the direction changes or a link ends, start first. Empty if unreachable. */
  cells: Int32Array;
  /** Those among its own corners. */
  links: PathLink[] | undefined;
  /** A straight run leads from its last own corner to that corner of another route, which it follows from there. */
  tail: { route: Route; index: number } | undefined;
  /** These three are of the whole route, tail included; links count as no steps. -1 and zeros if unreachable. */
  lastCell: number;
  straights: number;
  diagonals: number;
}

export interface SearchTiming {
  /** The time from the request to its answer, less `searchMs`. */
  waitMs: number;
  /** How long the worker spent on the search. */
  searchMs: number;
  /** `performance.now()` on the main thread when the answer came back. */
  answeredAt: number;
}

export interface SearchFailure {
  failure: string;
  /** It waited too long and was never begun, which is to be taken like a refusal by `submit`. */
  isRefusal?: boolean;
}

export type RouteAnswer =
  /** One route for each start, right for the grid at `gridVersion`. */
  { routes: Route[]; gridVersion: number; timing?: SearchTiming } | SearchFailure;

interface JobOf<Query, Answer> {
  grid: Grid;
  /** Whose turn the work counts against. */
  player: string;
  query: Query;
  /** For an order that is under way already: it waits its turn however long that takes, instead of being refused. */
  isRepeat?: boolean;
  /** Once it is taken, its units give up their old orders. So it is refused at once or never. */
  supersedes?: boolean;
  /** Called exactly once, and never from inside `submit`, unless the job is cancelled or its session closed. */
  answer(answer: Answer): void;
}

export type RouteJob = JobOf<RouteQuery, RouteAnswer>;
export type ReachableJob = JobOf<ReachableQuery, { cells: ReachableCell[] } | SearchFailure>;
export type SearchJob = RouteJob | ReachableJob;

export const isReachableJob = (job: SearchJob): job is ReachableJob => "budget" in job.query;

/** One world's place in a pool's queue. */
export interface RouteSession {
  /** Returns the reason if the job is refused, which means that a queue is full or the pool is closed. */
  submit(job: SearchJob): string | undefined;
  cancel(job: SearchJob): void;
  /** No more is to be searched on this grid, so what is kept for it can go. */
  forget?(grid: Grid): void;
  close(): void;
}

export interface RouteService {
  openSession(): RouteSession;
}
