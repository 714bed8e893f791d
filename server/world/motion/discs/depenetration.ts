import type { Point } from "../../../../shared/space.js";
import { slide } from "../../../../shared/walls.js";
import type { Clock } from "../../base/clock.js";
import { lengthOf } from "../../base/geometry.js";
import { isStanding, shareOfYielding, YIELDING } from "../../bodies/bodies.js";
import type { Body, Roster } from "../../bodies/roster.js";
import type { BroadPhase } from "./broad-phase.js";
import { FASTEST_PUSH } from "./integration.js";

const ROUNDS = 6;
/** The share of a foreseen overlap that a unit undoes in a round. More makes a packed crowd shudder. */
const CORRECTION = 0.3;
/** Depenetration waits until walkers have been gone this long, or it would close the gaps that they need. */
const QUIET_SECONDS = 0.2;

/**
 * Helps idle units that are packed too tightly. Each corrects its step for where its neighbours are about to be,
 * several times over, so that pressure crosses a crowd in a few ticks instead of a few seconds.
 */
export class Depenetration {
  private readonly pressed: number[] = [];
  private readonly point: Point = { x: 0.5, y: 0.5 };

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Body>,
    private readonly broadPhase: BroadPhase,
  ) {}

  add(slot: number): void {
    const { bodies, settlingTicks } = this.roster;
    const disturbedAt = bodies.awakeUntil[slot] - settlingTicks;
    if (this.clock.secondsSince(disturbedAt) > QUIET_SECONDS) this.pressed.push(slot);
  }

  correctSteps(): void {
    for (let round = 0; round < ROUNDS; round++) for (const slot of this.pressed) this.correctStep(slot);
    this.pressed.length = 0;
  }

  private correctStep(slot: number): void {
    const { bodies, inSlot } = this.roster;
    const { x, y, radius, mode, stride, stepX, stepY } = bodies;
    const { first, others } = this.broadPhase;
    let wantX = stepX[slot];
    let wantY = stepY[slot];
    for (let index = first[slot]; index < first[slot + 1]; index++) {
      const other = others[index];
      const moves = +(mode[other] === YIELDING);
      if (!moves && !isStanding(mode[other])) continue;
      const share =
        (moves ? CORRECTION : 1) * (bodies.hasRelations ? shareOfYielding(bodies, slot, other) : 1);
      const dx = x[other] + moves * stepX[other] - x[slot] - stepX[slot] + bodies.tieBreak(slot, other);
      const dy = y[other] + moves * stepY[other] - y[slot] - stepY[slot];
      const apart = lengthOf(dx, dy);
      const push = (Math.max(0, radius[slot] + radius[other] - apart) * share) / apart;
      wantX -= dx * push;
      wantY -= dy * push;
    }

    // Neighbours must plan on the step that speed and walls really allow.
    const { point } = this;
    const share = Math.min(1, (FASTEST_PUSH * stride[slot]) / lengthOf(wantX, wantY));
    point.x = x[slot];
    point.y = y[slot];
    slide(inSlot[slot].profile, radius[slot], point, wantX * share, wantY * share);
    stepX[slot] = point.x - x[slot];
    stepY[slot] = point.y - y[slot];
  }
}
