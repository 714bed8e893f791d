/** A token bucket that starts full. */
export class Allowance {
  private left: number;
  private filledAt = performance.now();

  constructor(
    private readonly perSecond: number,
    private readonly burstSeconds = 4,
  ) {
    this.left = perSecond * burstSeconds;
  }

  /** Spends `cost` if there is enough. A full bucket covers any cost, so nothing is too big ever to pass. */
  take(cost: number): boolean {
    this.refill();
    if (this.left < Math.min(cost, this.perSecond * this.burstSeconds)) return false;
    this.left -= cost;
    return true;
  }

  /** Spends `cost` regardless, and gives the milliseconds until any debt is paid off. */
  overdraw(cost: number): number {
    this.refill();
    this.left -= cost;
    return Math.max(0, (-this.left / this.perSecond) * 1000);
  }

  private refill(): void {
    const now = performance.now();
    const earned = ((now - this.filledAt) / 1000) * this.perSecond;
    this.left = Math.min(this.perSecond * this.burstSeconds, this.left + earned);
    this.filledAt = now;
  }
}
