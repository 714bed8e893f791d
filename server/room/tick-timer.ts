/** A head start, so that three sixtieths of a second make a twentieth however they round. */
const ROUNDING_MS = 1e-6;

/** Turns the time of a room's loop into whole ticks, and carries the rest over. */
export class TickTimer {
  private dueMs = ROUNDING_MS;
  /** More than one only if the loop is `async`. */
  private openTurns = 0;

  during(turn: () => unknown, periodMs: number, tickMs: number): unknown {
    // A loop that has stopped taking its ticks, as for a pause, must not get them all afterwards.
    const most = Math.max(periodMs, tickMs);
    this.dueMs += periodMs;
    if (this.dueMs > most) this.dueMs = most + ((this.dueMs - most) % tickMs);
    let result: unknown;
    this.openTurns++;
    try {
      result = turn();
      return result instanceof Promise ? result.finally(() => this.openTurns--) : result;
    } finally {
      if (!(result instanceof Promise)) this.openTurns--;
    }
  }

  /** The ticks that are due. Outside the loop that is always one. */
  take(tickMs: number): number {
    if (this.openTurns === 0) return 1;
    const ticks = Math.floor(this.dueMs / tickMs);
    this.dueMs -= ticks * tickMs;
    return ticks;
  }
}
