import { logger } from "@colyseus/core";
import type { Verdict } from "./options.js";
import { TokenBucket } from "./token-bucket.js";

const HOOK_FAILED = "the server could not check this request";
/** A broken `canSee` throws for every unit on every patch, and logging all that would stall the room. */
const REPORTS_PER_SECOND = 10;

/** Calls the host's code so that what it throws, now or in a promise, harms only the matter in hand. */
export class HookRunner {
  private readonly reports = new TokenBucket(REPORTS_PER_SECOND);

  constructor(private readonly onError: ((error: unknown) => void) | undefined) {}

  readonly report = (error: unknown): void => {
    try {
      if (this.onError) Promise.resolve(this.onError(error)).catch((fault) => logger.error(fault));
      else logger.error(error);
    } catch (fault) {
      logger.error(fault);
    }
  };

  /** Gives undefined if the hook throws or is async. */
  call<A, B, Result>(hook: ((first: A, second: B) => Result) | undefined, first: A, second?: B) {
    try {
      const result = hook?.(first, second as B);
      if (!(result instanceof Promise)) return result;
      result.catch((error) => this.reportSparingly(error));
    } catch (error) {
      this.reportSparingly(error);
    }
    return undefined;
  }

  /** The reason why a hook refuses, or undefined if it allows. */
  refusal<A, B>(hook: (first: A, second: B) => Verdict, first: A, second: B, usual: string) {
    const verdict = this.call(hook, first, second);
    if (verdict === true) return undefined;
    if (verdict === undefined) return HOOK_FAILED;
    return typeof verdict === "string" && verdict !== "" ? verdict : usual;
  }

  private reportSparingly(error: unknown): void {
    if (this.reports.take(1)) this.report(error);
  }
}
