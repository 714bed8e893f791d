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
}

export interface Route {
  status: PathStatus;
  /** The cells where the direction changes, start first and end last; empty if unreachable. */
  cells: Int32Array;
}

export interface SearchTiming {
  waitMs: number;
  searchMs: number;
  /** `performance.now()` on the main thread when the answer came back. */
  answeredAt: number;
}

export type RouteAnswer =
  /** One route for each start, right for the grid at `gridVersion`. */
  { routes: Route[]; gridVersion: number; timing?: SearchTiming } | { failure: string };

export interface RouteJob {
  grid: Grid;
  /** Whose turn the work counts against. */
  player: string;
  query: RouteQuery;
  /** Called exactly once, and never from inside `submit`, unless the job is cancelled or its session closed. */
  answer(answer: RouteAnswer): void;
}

/** One world's place in a pool's queue. */
export interface RouteSession {
  /** Returns the reason if the job is refused, which means that a queue is full or the pool is closed. */
  submit(job: RouteJob): string | undefined;
  cancel(job: RouteJob): void;
  close(): void;
}

export interface RouteService {
  openSession(): RouteSession;
}
