import type { SearchJob } from "../../search/routes.js";
import { LocalSession } from "../routing/local-session.js";
import type { TicketJob } from "../routing/requests.js";
import { at, demand } from "./checks.js";
import type { AnswerEntry } from "./entries.js";
import { readRoutes } from "./routes.js";

/** Stands in for the recorded world's pool: it refuses what that refused, and answers on the same ticks. */
export class ScriptedSession extends LocalSession {
  /** Once the replay has gone its own way, the script is of other searches, and every search is simply done. */
  isOnScript = true;
  readonly refusals = new Map<number, string>();
  readonly answers: AnswerEntry[] = [];
  private readonly waiting = new Map<number, TicketJob>();

  override submit(job: SearchJob | TicketJob): undefined {
    if (!("serial" in job)) return undefined;
    const refusal = this.isOnScript ? this.refusals.get(job.serial) : undefined;
    this.refusals.delete(job.serial);
    if (refusal === undefined) this.waiting.set(job.serial, job);
    return refusal as undefined;
  }

  override cancel(job: SearchJob): void {
    this.waiting.delete((job as TicketJob).serial);
  }

  override finishAll(): void {
    const script = this.answers.splice(0);
    const due = this.isOnScript
      ? script
      : Array.from(this.waiting.keys(), (serial) => ({ serial }) as AnswerEntry);
    for (const { serial, failure, stale } of due) {
      const job = this.waiting.get(serial);
      if (!job) continue;
      this.waiting.delete(serial);
      if (failure) job.answer(failure);
      else if (!stale) this.finish(job);
      else {
        const routes = readRoutes(stale.routes, job.grid);
        demand(stale.picks.length === job.query.starts.length, "an answer is not that of its search");
        job.answer({ routes: stale.picks.map((index) => at(routes, index)), gridVersion: -1 });
      }
    }
  }
}
