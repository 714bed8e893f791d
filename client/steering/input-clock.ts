import type { Point } from "../../shared/space.js";

export const STAND: Point = { x: 0, y: 0 };

/** After a freeze of the page, no more than this many ticks are made up for. */
const MAX_CATCH_UP_TICKS = 5;
/** Inputs that may wait on the server to ride out jitter. Each beyond that makes a tick here a little longer. */
const WANTED_WAITING = 2;
const SLOWING_PER_INPUT = 0.05;
const MAX_SLOWING = 0.2;

export const isMoving = ({ x, y }: Point): boolean => x !== 0 || y !== 0;

/**
 * Cuts a held direction into inputs of one tick each. An input is the average of what was held during its tick, so
 * a key counts from the moment that it goes down or up, wherever in the tick that is.
 */
export class InputClock {
  held = STAND;
  /** The input under way, and the share of its tick that has passed. */
  input = STAND;
  progress = 0;
  isRunning = false;
  /** Of inputs on the server. Its ticks may be slower than ours, and then they would pile up. */
  waiting = 0;
  private readAtMs = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** Without `averages`, as on a grid, a tick keeps the direction that it began with. */
  constructor(
    readonly tickMs: number,
    private readonly averages: boolean,
    private readonly onInput: (input: Point) => void,
  ) {}

  start(atMs: number): void {
    this.isRunning = true;
    this.readAtMs = atMs;
    this.keepTime();
  }

  stop(): void {
    this.isRunning = false;
    this.progress = 0;
    clearTimeout(this.timer);
  }

  advance(nowMs: number): void {
    const slowing = Math.min(MAX_SLOWING, Math.max(0, this.waiting - WANTED_WAITING) * SLOWING_PER_INPUT);
    let ticks = Math.min(MAX_CATCH_UP_TICKS, (nowMs - this.readAtMs) / (this.tickMs * (1 + slowing)));
    this.readAtMs = Math.max(this.readAtMs, nowMs);
    while (this.isRunning && ticks > 0) {
      const { held, input, progress } = this;
      const share = Math.min(ticks, 1 - progress);
      const weight = share / (progress + share);
      if (progress === 0) this.input = held;
      else if (this.averages)
        this.input = { x: input.x + (held.x - input.x) * weight, y: input.y + (held.y - input.y) * weight };
      ticks -= share;
      this.progress = share === 1 - progress ? 0 : progress + share;
      if (this.progress === 0) this.onInput(this.input);
    }
  }

  /** Inputs go out on time even if the game draws no frames. */
  private keepTime(): void {
    this.advance(performance.now());
    if (this.isRunning) this.timer = setTimeout(() => this.keepTime(), (1 - this.progress) * this.tickMs + 1);
  }
}
