import { onTestFinished } from "vitest";
import { Grid } from "../../server/grid/grid.js";
import { PathPool, type PathPoolOptions } from "../../server/pool/path-pool.js";
import type { RouteAnswer, RouteJob, RouteSession } from "../../server/search/routes.js";
import type { Point } from "../../shared/space.js";

export const ORIGIN = { x: 0, y: 0 };

export function openPool(options: PathPoolOptions = {}) {
  const pool = new PathPool({ workers: 1, ...options });
  onTestFinished(() => pool.close());
  return pool;
}

/** At the default size a distance field over it takes many slices, whatever tables have been built. */
export const roughGrid = (side = 700) =>
  Grid.from(side, side, (x, y) => ({ penalty: (x * 7 + y * 13 + x * y) % 23 }));

/** Submits a search from the origin. */
export function submit(session: RouteSession, grid: Grid, goal: Point, player = "") {
  let answer!: RouteJob["answer"];
  const answered = new Promise<RouteAnswer>((resolve) => {
    answer = resolve;
  });
  const query = { starts: Int32Array.of(0), goal, size: 1, range: 0, partial: false };
  const job = { grid, player, query, answer };
  return { job, answered, refusal: session.submit(job) };
}
