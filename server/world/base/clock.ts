/** A world's time. Constants are per second and go through here, so that any length of tick plays alike. */
export class Clock {
  tick = 0;

  constructor(readonly tickMs: number) {}

  ticksIn(seconds: number): number {
    return Math.ceil((seconds * 1000) / this.tickMs);
  }

  /** The tick that comes this long from now. */
  after(seconds: number): number {
    return this.tick + this.ticksIn(seconds);
  }

  secondsSince(tick: number): number {
    return ((this.tick - tick) * this.tickMs) / 1000;
  }

  perTick(perSecond: number): number {
    return (perSecond * this.tickMs) / 1000;
  }
}
