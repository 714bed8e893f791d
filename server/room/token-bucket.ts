/** A leaky bucket: what is spent drains away at a steady rate. */
export class TokenBucket {
  private spent = 0;
  private drainedAt = performance.now();
  private readonly burst: number;

  constructor(
    private readonly perSecond: number,
    burstSeconds = 4,
  ) {
    this.burst = perSecond * burstSeconds;
  }

  /** Spends `cost` if it fits. Anything fits an empty bucket, so nothing is too big ever to pass. */
  take(cost: number, extraBurst = 0): boolean {
    this.drain();
    if (this.spent > 0 && this.spent + cost > this.burst + extraBurst) return false;
    this.spent += cost;
    return true;
  }

  /** Spends `cost` regardless, and gives the milliseconds until any excess has drained. */
  overdraw(cost: number): number {
    this.drain();
    this.spent += cost;
    return Math.max(0, ((this.spent - this.burst) / this.perSecond) * 1000);
  }

  private drain(): void {
    const now = performance.now();
    this.spent = Math.max(0, this.spent - ((now - this.drainedAt) / 1000) * this.perSecond);
    this.drainedAt = now;
  }
}
