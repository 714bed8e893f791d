import type { SearchJob } from "../../server/search/routes.js";
import { LocalSession } from "../../server/world/routing/local-session.js";
import { seededRandom } from "../../shared/random.js";

/** The most ticks by which an answer is late. */
export const LATEST = 10;

/** Set by the `late` project of `npm run test:slow`. Every watched world without a pool then gets a `LatePool`. */
export const LATE_SEED = Number(process.env.GRIDMARCH_LATE ?? 0);

export const late = { isExempt: false };

/** What a test that counts ticks must add for each search that it waits for. */
export const LATE_TICKS = LATE_SEED ? LATEST : 0;

interface Entry {
  searchIn: number;
  answerIn: number;
  deliver?: () => void;
}

/** A pool whose answers come late and out of order, each from the map as it was at some time in between. */
export class LatePool {
  private readonly waiting = new Map<SearchJob, Entry>();
  private readonly local = new LocalSession();
  private readonly random: () => number;

  constructor(seed: number) {
    this.random = seededRandom(seed);
  }

  openSession() {
    return {
      submit: (job: SearchJob) => {
        const answerIn = Math.floor(this.random() * (LATEST + 1));
        // A preview has no ticket, and is awaited with no step.
        if (!("serial" in job)) this.local.finish(job);
        else this.waiting.set(job, { answerIn, searchIn: Math.floor(this.random() * (answerIn + 1)) });
        return undefined;
      },
      cancel: (job: SearchJob) => void this.waiting.delete(job),
      close: () => this.waiting.clear(),
    };
  }

  /** To be called before each step. */
  tick() {
    for (const [job, entry] of this.waiting) {
      const answer = (found) => Object.assign(entry, { deliver: () => job.answer(found) });
      if (entry.searchIn-- === 0) this.local.finish({ ...job, answer });
      if (entry.answerIn-- > 0) continue;
      this.waiting.delete(job);
      entry.deliver!();
    }
  }
}
