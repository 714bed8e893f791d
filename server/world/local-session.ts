import type { Grid } from "../grid/grid.js";
import { Pathfinder } from "../search/pathfinder.js";
import type { RouteJob, RouteSession } from "../search/routes.js";

/** Stands in for a pool: searches wait here until the world's step finishes them on its own thread. */
export class LocalSession implements RouteSession {
  private readonly jobs = new Set<RouteJob>();
  private readonly finders = new Map<Grid, Pathfinder>();

  submit(job: RouteJob): undefined {
    this.jobs.add(job);
  }

  cancel(job: RouteJob): void {
    this.jobs.delete(job);
  }

  close(): void {
    this.jobs.clear();
    this.finders.clear();
  }

  finishAll(): void {
    for (const job of this.jobs) {
      const finder = this.finders.get(job.grid) ?? new Pathfinder(job.grid);
      this.finders.set(job.grid, finder);
      job.answer({ routes: finder.routes(job.query), gridVersion: job.grid.version });
    }
    this.jobs.clear();
  }
}
