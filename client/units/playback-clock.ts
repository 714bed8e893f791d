/** A lead or lag is worked off over about this long, by running a little fast or slow. */
const CORRECTION_MS = 500;
const SLOWEST_RATE = 0.5;
/** Further behind than this, as after a reconnection, catching up would look worse than a jump. */
const MAX_LAG_MS = 1000;
/** However short the delay asked for, there must be a patch to play while the next is on its way. */
const MIN_DELAY_PATCHES = 1.5;
const MAX_TICKS_PER_PATCH = 16;

/**
 * The fractional server tick to draw. It trails the newest patch, never passes it and never runs backwards,
 * so when patches stop units wait where they are instead of walking on through walls.
 */
export class PlaybackClock {
  /** The latest reading, which is what the player has seen. */
  shownTick = Number.NEGATIVE_INFINITY;
  newestTick = Number.NEGATIVE_INFINITY;
  tickMs = 50;

  private baseTick = Number.NEGATIVE_INFINITY;
  private baseMs = 0;
  private rate = 1;
  private ticksPerPatch = 1;

  constructor(private readonly delayMs: number) {}

  /** No later reading is below this. */
  get earliestTick(): number {
    return Math.max(this.shownTick, this.baseTick - this.delayMs / this.tickMs);
  }

  read(nowMs: number): number {
    this.shownTick = Math.max(this.earliestTick, this.tickAt(nowMs));
    return this.shownTick;
  }

  patchArrived(tick: number, tickMs: number, nowMs: number): void {
    if (tick === this.newestTick) return;
    const ticksPassed = tick - this.newestTick;
    if (ticksPassed <= MAX_TICKS_PER_PATCH) this.ticksPerPatch += (ticksPassed - this.ticksPerPatch) / 8;
    const wanted = tick - Math.max(this.delayMs / tickMs, MIN_DELAY_PATCHES * this.ticksPerPatch);
    const reached = this.tickAt(nowMs);
    const lagMs = (wanted - reached) * tickMs;
    const jumps = lagMs > MAX_LAG_MS;
    this.baseTick = jumps ? wanted : reached;
    this.rate = jumps ? 1 : Math.max(SLOWEST_RATE, 1 + lagMs / CORRECTION_MS);
    this.baseMs = nowMs;
    this.newestTick = tick;
    this.tickMs = tickMs;
  }

  private tickAt(nowMs: number): number {
    return Math.min(this.newestTick, this.baseTick + ((nowMs - this.baseMs) * this.rate) / this.tickMs);
  }
}
