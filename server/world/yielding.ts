import { ASLEEP, type Bodies, FIXED, WALKING, YIELDING } from "./bodies.js";
import { Contacts } from "./contacts.js";
import type { Encounters } from "./encounters.js";
import { lengthOf, TIE_BREAK } from "./geometry.js";
import { Loosening } from "./loosening.js";
import type { Scene } from "./scene.js";

/** Shares of two units' joint radii. An overlap this small is left alone, which lets a crowd sleep. */
const RESTING_OVERLAP = 0.02;
/** Deeper than this, the two also circle each other, or a pair wedged across a passage would stay so. */
const WEDGED_OVERLAP = 0.25;
/** The share of an overlap that each unit undoes in a tick. */
const PUSH = 0.5;
/** The share of its motion that a pressed unit keeps. Pushes alone would take minutes to loosen a long queue. */
const MOMENTUM = 0.95;

/** A woken unit inherits its waker's deadline, so a disturbance cannot keep itself alive. */
export function wake(bodies: Bodies, slot: number, until: number): void {
  if (bodies.awakeUntil[slot] < until) bodies.awakeUntil[slot] = until;
  if (bodies.mode[slot] !== ASLEEP) return;
  bodies.mode[slot] = YIELDING;
  // A step of nothing would put it back to sleep before its turn had come.
  bodies.stepX[slot] = bodies.stepY[slot] = Number.MIN_VALUE;
}

/** Idle units step out of the way of walkers, and shuffle apart until they are clear of one another. */
export class Yielding {
  private readonly fixed: Contacts;
  private readonly loosening: Loosening;

  constructor(
    private readonly scene: Scene,
    private readonly encounters: Encounters,
  ) {
    this.fixed = new Contacts(scene.bodies);
    this.loosening = new Loosening(scene, encounters);
  }

  chooseSteps(): void {
    const { mode, end, stepX, stepY, awakeUntil } = this.scene.bodies;
    this.fixed.makeRoom();
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] !== YIELDING) continue;
      stepX[slot] = stepY[slot] = 0;
      if (this.scene.tick < awakeUntil[slot]) this.chooseStep(slot);
    }
    this.loosening.correctSteps();
  }

  private chooseStep(slot: number): void {
    const { bodies } = this.scene;
    const { x, y, radius, mode, stepX, stepY } = bodies;
    const { first, others } = this.encounters;
    let pressed = false;
    this.fixed.count = 0;
    for (let index = first[slot]; index < first[slot + 1]; index++) {
      const other = others[index];
      const dx = x[other] - x[slot] + (other - slot) * TIE_BREAK;
      const dy = y[other] - y[slot];
      const apart = lengthOf(dx, dy);
      const towardsX = dx / apart;
      const towardsY = dy / apart;
      const reach = radius[slot] + radius[other];
      let overlap = reach - apart;
      if (mode[other] === FIXED) this.fixed.add(towardsX, towardsY, Math.max(0, -overlap));
      if (mode[other] === WALKING) overlap -= Math.min(0, stepX[other] * towardsX + stepY[other] * towardsY);
      if (overlap <= RESTING_OVERLAP * reach) continue;

      wake(bodies, other, bodies.awakeUntil[slot]);
      stepX[slot] -= towardsX * overlap * PUSH;
      stepY[slot] -= towardsY * overlap * PUSH;
      if (mode[other] === WALKING) this.stepOutOfLine(slot, other, towardsX, towardsY, overlap);
      else {
        pressed = true;
        const wedged = Math.max(0, overlap - WEDGED_OVERLAP * reach);
        stepX[slot] += towardsY * wedged * PUSH;
        stepY[slot] -= towardsX * wedged * PUSH;
      }
    }
    if (pressed) {
      this.loosening.add(slot);
      stepX[slot] += bodies.vx[slot] * MOMENTUM;
      stepY[slot] += bodies.vy[slot] * MOMENTUM;
    }
    this.fixed.trim(slot);
  }

  /** Sideways, rather than be shoved along in front of the walker. */
  private stepOutOfLine(
    slot: number,
    walker: number,
    towardsX: number,
    towardsY: number,
    overlap: number,
  ): void {
    const { headingX, headingY, stepX, stepY } = this.scene.bodies;
    const headOn = Math.max(0, -(headingX[walker] * towardsX + headingY[walker] * towardsY));
    const side = towardsX * headingY[walker] - towardsY * headingX[walker] > 0 ? 1 : -1;
    stepX[slot] -= headingY[walker] * side * overlap * headOn;
    stepY[slot] += headingX[walker] * side * overlap * headOn;
  }
}
