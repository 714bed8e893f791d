import { type Grid, Pathfinder } from "../../server/browser.js";
import type { RouteAnswer, RouteJob } from "../../server/search/routes.js";

/** A pool whose test decides when each search runs and when its answer comes back. */
export class ManualPool {
  readonly waiting: { job: RouteJob; answer?: RouteAnswer }[] = [];
  submitted = 0;
  refusal: string | undefined;
  private readonly finders = new Map<Grid, Pathfinder>();

  openSession() {
    return {
      submit: (job: RouteJob) => {
        if (this.refusal) return this.refusal;
        this.submitted++;
        this.waiting.push({ job });
        return undefined;
      },
      cancel: (job: RouteJob) => this.cancel(job),
      close: () => void this.waiting.splice(0),
    };
  }

  cancel(job: RouteJob) {
    const index = this.waiting.findIndex((entry) => entry.job === job);
    if (index < 0) throw new Error("cancelled a search that is not waiting");
    this.waiting.splice(index, 1);
  }

  /** Searches the grid as it is now, and keeps the answer back. */
  search(index = 0) {
    const entry = this.waiting[index];
    const { grid, query } = entry.job;
    if (!this.finders.has(grid)) this.finders.set(grid, new Pathfinder(grid));
    entry.answer ??= { routes: this.finders.get(grid)!.routes(query), gridVersion: grid.version };
    return entry.answer;
  }

  deliver(index = 0, answer = this.search(index)) {
    this.waiting.splice(index, 1)[0].job.answer(answer);
  }

  deliverAll() {
    while (this.waiting.length > 0) this.deliver();
  }
}
