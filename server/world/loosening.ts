import type { Point } from "../../shared/space.js";
import { FIXED, YIELDING } from "./bodies.js";
import type { Encounters } from "./encounters.js";
import { lengthOf, positivePart, TIE_BREAK } from "./geometry.js";
import { FASTEST_PUSH } from "./motion.js";
import type { Scene } from "./scene.js";
import { slide } from "./walls.js";

const ROUNDS = 6;
/** The share of a foreseen overlap that a unit undoes in a round. More makes a packed crowd shudder. */
const CORRECTION = 0.3;
/** Loosening waits until walkers have been gone this long, or it would close the gaps that they need. */
const QUIET_TICKS = 4;

/**
 * Helps idle units that are packed too tightly. Each corrects its step for where its neighbours are about to be,
 * several times over, so that pressure crosses a crowd in a few ticks instead of a few seconds.
 */
export class Loosening {
  private readonly pressed: number[] = [];
  private readonly point: Point = { x: 0.5, y: 0.5 };

  constructor(
    private readonly scene: Scene,
    private readonly encounters: Encounters,
  ) {}

  add(slot: number): void {
    const { bodies, tick, settlingTicks } = this.scene;
    const disturbedAt = bodies.awakeUntil[slot] - settlingTicks;
    if (tick - disturbedAt > QUIET_TICKS) this.pressed.push(slot);
  }

  correctSteps(): void {
    for (let round = 0; round < ROUNDS; round++) for (const slot of this.pressed) this.correctStep(slot);
    this.pressed.length = 0;
  }

  private correctStep(slot: number): void {
    const { x, y, radius, mode, stride, stepX, stepY } = this.scene.bodies;
    const { first, others } = this.encounters;
    let wantX = stepX[slot];
    let wantY = stepY[slot];
    for (let index = first[slot]; index < first[slot + 1]; index++) {
      const other = others[index];
      const moves = +(mode[other] === YIELDING);
      if (!moves && mode[other] !== FIXED) continue;
      const dx = x[other] + moves * stepX[other] - x[slot] - stepX[slot] + (other - slot) * TIE_BREAK;
      const dy = y[other] + moves * stepY[other] - y[slot] - stepY[slot];
      const apart = lengthOf(dx, dy);
      const push = (positivePart(radius[slot] + radius[other] - apart) * (moves ? CORRECTION : 1)) / apart;
      wantX -= dx * push;
      wantY -= dy * push;
    }

    // Neighbours must plan on the step that speed and walls really allow.
    const { point } = this;
    const share = Math.min(1, (FASTEST_PUSH * stride[slot]) / lengthOf(wantX, wantY));
    point.x = x[slot];
    point.y = y[slot];
    slide(this.scene.unitIn(slot).footing, radius[slot], point, wantX * share, wantY * share);
    stepX[slot] = point.x - x[slot];
    stepY[slot] = point.y - y[slot];
  }
}
