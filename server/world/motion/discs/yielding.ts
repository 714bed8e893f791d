import type { Clock } from "../../base/clock.js";
import { lengthOf } from "../../base/geometry.js";
import { ASLEEP, type Bodies, isStanding, shareOfYielding, WALKING, YIELDING } from "../../bodies/bodies.js";
import type { Body, Roster } from "../../bodies/roster.js";
import type { BroadPhase } from "./broad-phase.js";
import { Contacts } from "./contacts.js";
import { Depenetration } from "./depenetration.js";

/** Shares of two units' joint radii. An overlap this small is left alone, which lets a crowd sleep. */
const RESTING_OVERLAP = 0.02;
/** Deeper than this, the two also circle each other, or a pair wedged across a passage would stay so. */
const WEDGED_OVERLAP = 0.25;
/** The share of an overlap that each unit undoes in a tick. */
const PUSH = 0.5;
/** The share of its motion that a pressed unit keeps. Pushes alone would take minutes to loosen a long queue. */
const MOMENTUM = 0.95;

/** Enemies that overlap by more than this, as after a change of team, step apart. */
const ENEMY_OVERLAP = 0.04;

/** A woken unit inherits its waker's deadline, so a disturbance cannot keep itself alive. */
export function wake(bodies: Bodies, slot: number, until: number): void {
  if (bodies.awakeUntil[slot] < until) bodies.awakeUntil[slot] = until;
  if (bodies.mode[slot] !== ASLEEP) return;
  bodies.mode[slot] = YIELDING;
  bodies.stepX[slot] = bodies.stepY[slot] = 0;
}

/** Idle units step out of the way of walkers, and shuffle apart until they are clear of one another. */
export class Yielding {
  private readonly solid: Contacts;
  private readonly depenetration: Depenetration;
  private readonly woken: number[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Body>,
    private readonly broadPhase: BroadPhase,
  ) {
    this.solid = new Contacts(roster.bodies);
    this.depenetration = new Depenetration(clock, roster, broadPhase);
  }

  chooseSteps(): void {
    const { mode, end, stepX, stepY, awakeUntil } = this.roster.bodies;
    this.solid.makeRoom();
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] !== YIELDING) continue;
      stepX[slot] = stepY[slot] = 0;
      if (this.clock.tick < awakeUntil[slot]) this.chooseStep(slot);
    }
    this.depenetration.correctSteps();
  }

  /** One that was woken after its turn took no step, for which the tick's motion has put it back to sleep. */
  keepWokenAwake(): void {
    for (const slot of this.woken.splice(0)) wake(this.roster.bodies, slot, 0);
  }

  private chooseStep(slot: number): void {
    const { bodies } = this.roster;
    const { x, y, radius, mode, stepX, stepY, hasRelations } = bodies;
    const { first, others } = this.broadPhase;
    let pressed = false;
    this.solid.count = 0;
    for (let index = first[slot]; index < first[slot + 1]; index++) {
      const other = others[index];
      const dx = x[other] - x[slot] + bodies.tieBreak(slot, other);
      const dy = y[other] - y[slot];
      const apart = lengthOf(dx, dy);
      const towardsX = dx / apart;
      const towardsY = dy / apart;
      const reach = radius[slot] + radius[other];
      let overlap = reach - apart;
      let share = hasRelations ? shareOfYielding(bodies, slot, other) : 1;
      if (isStanding(mode[other]) || (hasRelations && bodies.isSolidTo(slot, other)))
        this.solid.add(towardsX, towardsY, Math.max(0, -overlap));
      if (share === 0 && overlap > ENEMY_OVERLAP && bodies.areEnemies(slot, other)) share = 1;
      else if (mode[other] >= WALKING)
        overlap -= Math.min(0, stepX[other] * towardsX + stepY[other] * towardsY);
      if (overlap <= RESTING_OVERLAP * reach) continue;

      if (mode[other] === ASLEEP) this.woken.push(other);
      wake(bodies, other, bodies.awakeUntil[slot]);
      if (share === 0) continue;
      if (mode[other] >= WALKING) this.stepOutOfLine(slot, other, towardsX, towardsY, overlap * share);
      else {
        pressed = true;
        const wedged = Math.max(0, overlap - WEDGED_OVERLAP * reach);
        stepX[slot] -= (towardsX * overlap - towardsY * wedged) * PUSH * share;
        stepY[slot] -= (towardsY * overlap + towardsX * wedged) * PUSH * share;
      }
    }
    if (pressed) {
      this.depenetration.add(slot);
      stepX[slot] += bodies.vx[slot] * MOMENTUM;
      stepY[slot] += bodies.vy[slot] * MOMENTUM;
    }
    this.solid.trim(slot);
  }

  /** Sideways. It is shoved along in front of a walker only off the spot where that is going to stop. */
  private stepOutOfLine(
    slot: number,
    walker: number,
    towardsX: number,
    towardsY: number,
    overlap: number,
  ): void {
    const { headingX, headingY, stepX, stepY, remaining, radius, mode } = this.roster.bodies;
    const headOn = Math.max(0, -(headingX[walker] * towardsX + headingY[walker] * towardsY));
    const side = towardsX * headingY[walker] - towardsY * headingX[walker] > 0 ? 1 : -1;
    const isOnItsGoal = mode[walker] === WALKING && remaining[walker] < 2 * (radius[slot] + radius[walker]);
    const ahead = isOnItsGoal ? 0 : headOn * PUSH;
    stepX[slot] -= (towardsX * PUSH + headingY[walker] * side * headOn + headingX[walker] * ahead) * overlap;
    stepY[slot] -= (towardsY * PUSH - headingX[walker] * side * headOn + headingY[walker] * ahead) * overlap;
  }
}
