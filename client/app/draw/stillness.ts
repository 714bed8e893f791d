import type { View } from "../view.js";

/** Longer than any animation that an input starts. */
const LIVELY_MS = 1000;
/** What changes with no motion and no input, such as another player's gate, shows within this time. */
const STILL_FRAME_MS = 250;
const INPUTS = ["pointerdown", "pointermove", "pointerup", "keydown", "keyup", "click"];

/** Spares the battery: a picture in which nothing moves is drawn only a few times a second. */
export class Stillness {
  private livelyUntilMs = 0;
  private drawnAtMs = Number.NEGATIVE_INFINITY;
  private checksum = 0;

  constructor(
    private readonly view: View,
    signal: AbortSignal,
  ) {
    const wake = (): void => {
      this.livelyUntilMs = performance.now() + LIVELY_MS;
    };
    for (const type of INPUTS) addEventListener(type, wake, { signal });
  }

  /** Call it once a frame. */
  needsFrame(nowMs: number): boolean {
    const { camera, selection, nav } = this.view;
    let checksum = camera.revision + selection.revision;
    for (const { id, x, y, heading } of nav.units.values()) checksum += id * (x + Math.PI * y + heading);
    const isStill = checksum === this.checksum && nowMs > this.livelyUntilMs;
    if (isStill && nowMs - this.drawnAtMs < STILL_FRAME_MS) return false;
    this.checksum = checksum;
    this.drawnAtMs = nowMs;
    return true;
  }
}
