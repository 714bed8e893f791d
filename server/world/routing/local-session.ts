import type { Grid } from "../../grid/grid.js";
import { Pathfinder } from "../../search/pathfinder.js";
import { isReachableJob, type RouteSession, type SearchJob } from "../../search/routes.js";

/** Stands in for a pool: searches wait here until the world finishes them on its own thread. */
export class LocalSession implements RouteSession {
  private readonly jobs = new Set<SearchJob>();
  private readonly finders = new Map<Grid, Pathfinder>();

  submit(job: SearchJob): undefined {
    this.jobs.add(job);
  }

  cancel(job: SearchJob): void {
    this.jobs.delete(job);
  }

  forget(grid: Grid): void {
    this.finders.delete(grid);
  }

  close(): void {
    this.jobs.clear();
    this.finders.clear();
  }

  finishAll(): void {
    for (const job of this.jobs) this.finish(job);
  }

  finish(job: SearchJob): void {
    this.jobs.delete(job);
    const finder = this.finders.get(job.grid) ?? new Pathfinder(job.grid);
    this.finders.set(job.grid, finder);
    if (isReachableJob(job))
      job.answer({ cells: finder.reachable(job.query.start, job.query.budget, job.query) });
    else job.answer({ routes: finder.routes(job.query), gridVersion: job.grid.version });
  }
}
