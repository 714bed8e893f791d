// Local avoidance. Each unit bends its own step in three ways: it sidesteps those it is about to meet, drops
// the part of its step that would carry it into a neighbour, and is pushed out of those it already overlaps.
// That alone would jam, so a hindered unit grows impatient and may press ever deeper into those in its way.
import { ASLEEP, FIXED, WALKING, YIELDING } from "./bodies.js";
import { lengthOf } from "./geometry.js";
import type { Scene } from "./scene.js";

/** How far past its own edge a walker looks: a fixed margin, and room for two units to close in a tick. */
const LOOK_MARGIN = 0.25;
const LOOK_STRIDES = 2;
const LONGEST_LOOK = 2;
/** The widest sidestep, as a share of a step, and the share of the way to it that is taken in one tick. */
const WIDEST_SWERVE = 1;
const SWERVE_RESPONSE = 0.5;
/** Meeting nearly head-on, within this share of their joint radii, both keep right; lanes form from that. */
const KEEP_RIGHT = 0.25;
/** Shares of two units' joint radii. An overlap this small is left alone, which lets a crowd sleep. */
const RESTING_OVERLAP = 0.02;
/** The unit with right of way leans this far into the other, which breaks the arches that form at doors. */
const RIGHT_OF_WAY = 0.12;
const IDLE_GIVES_WAY = 0.3;
/** The share of an overlap that each unit undoes in a tick. */
const WALKER_PUSH = 0.3;
const IDLE_PUSH = 0.55;
/** A unit queueing behind others that go its way waits this long before it squeezes past them too. */
const QUEUE_PATIENCE_SECONDS = 3;
/** Headings whose dot product is above this count as going the same way. */
const SAME_WAY = 0.3;

export class Crowd {
  private readonly queuePatienceTicks: number;
  /** For each contact of the unit in hand: the direction to it, and the longest step allowed that way. */
  private towardsX: Float64Array = new Float64Array(0);
  private towardsY: Float64Array = new Float64Array(0);
  private allowed: Float64Array = new Float64Array(0);
  private contacts = 0;
  private fixedContacts = 0;
  private pushX = 0.5;
  private pushY = 0.5;
  private sidestep = 0.5;

  constructor(private readonly scene: Scene) {
    this.queuePatienceTicks = scene.ticksIn(QUEUE_PATIENCE_SECONDS);
  }

  adjustSteps(): void {
    const { mode, end } = this.scene.bodies;
    if (this.allowed.length < mode.length) {
      this.towardsX = new Float64Array(mode.length);
      this.towardsY = new Float64Array(mode.length);
      this.allowed = new Float64Array(mode.length);
    }
    for (let slot = 0; slot < end; slot++) if (mode[slot] === WALKING) this.adjustWalker(slot);
    // Second, so that those whom the walkers have just woken give way in the same tick.
    for (let slot = 0; slot < end; slot++) if (mode[slot] === YIELDING) this.adjustYielder(slot);
  }

  private adjustWalker(slot: number): void {
    const { bodies, neighbours } = this.scene;
    const { stepX, stepY, swerve } = bodies;
    const look = Math.min(LONGEST_LOOK, LOOK_MARGIN + LOOK_STRIDES * bodies.stride[slot]);
    const count = neighbours.near(bodies.x[slot], bodies.y[slot], bodies.radius[slot] + look);
    if (count === 1 && swerve[slot] === 0) return;
    this.meetNeighbours(slot, count, look);

    const wantX = stepX[slot];
    const wantY = stepY[slot];
    const lastStep = bodies.remaining[slot] <= lengthOf(wantX, wantY) + 1e-9;
    if (!lastStep) {
      const wanted = Math.max(-WIDEST_SWERVE, Math.min(WIDEST_SWERVE, this.sidestep));
      const eased = swerve[slot] + (wanted - swerve[slot]) * SWERVE_RESPONSE;
      swerve[slot] = Math.abs(eased) < 0.01 ? 0 : eased;
      const scale = 1 / Math.sqrt(1 + swerve[slot] * swerve[slot]);
      stepX[slot] = (wantX - wantY * swerve[slot]) * scale;
      stepY[slot] = (wantY + wantX * swerve[slot]) * scale;
      this.obeyContacts(slot, 0, this.contacts);
      stepX[slot] += this.pushX;
      stepY[slot] += this.pushY;
    }
    this.obeyContacts(slot, this.allowed.length - this.fixedContacts, this.allowed.length);
  }

  private meetNeighbours(slot: number, count: number, look: number): void {
    const { bodies } = this.scene;
    const { x, y, vx, vy, radius, mode, headingX, headingY, impatience, remaining } = bodies;
    const { found } = this.scene.neighbours;
    const aheadX = headingX[slot];
    const aheadY = headingY[slot];
    const pace = bodies.stride[slot];
    const queuedTooLong = bodies.stalledTicks[slot] > this.queuePatienceTicks;
    let sidestep = 0;
    let pushX = 0;
    let pushY = 0;
    this.contacts = this.fixedContacts = 0;

    for (let index = 0; index < count; index++) {
      const other = found[index];
      if (other === slot) continue;
      const dx = x[other] - x[slot] || (other - slot) * 1e-9;
      const dy = y[other] - y[slot];
      const apart = lengthOf(dx, dy);
      const towardsX = dx / apart;
      const towardsY = dy / apart;
      const reach = radius[slot] + radius[other];
      const gap = apart - reach;

      const ahead = dx * aheadX + dy * aheadY;
      const toRight = dy * aheadX - dx * aheadY;
      const otherPace = vx[other] * aheadX + vy[other] * aheadY;
      const sameWay =
        mode[other] === WALKING && headingX[other] * aheadX + headingY[other] * aheadY > SAME_WAY;
      if (ahead > 0 && ahead < remaining[slot] - reach / 2 && Math.abs(toRight) < reach && otherPace < pace) {
        const urgency =
          Math.min(1, 1 - gap / look) * (1 - Math.abs(toRight) / reach) * (1 - otherPace / pace);
        const keepRight = mode[other] === WALKING && !sameWay ? KEEP_RIGHT * reach : 0;
        sidestep += toRight > keepRight ? -urgency : urgency;
      }

      if (mode[other] === FIXED) {
        this.addFixedContact(towardsX, towardsY, gap);
        continue;
      }
      let lean = 0;
      if (mode[other] !== WALKING) {
        lean = IDLE_GIVES_WAY + 1.5 * impatience[slot];
        if (gap < pace) this.wake(other, this.scene.tick + this.scene.settlingTicks);
      } else {
        if (remaining[slot] < remaining[other]) lean = RIGHT_OF_WAY;
        if (!sameWay) lean += 1.5 * Math.max(impatience[slot], impatience[other]);
        else if (queuedTooLong) lean += impatience[slot];
      }
      if (lean >= 1) continue;
      const room = gap + lean * reach;
      const drift = (vx[slot] + vx[other]) * towardsX + (vy[slot] + vy[other]) * towardsY;
      this.addContact(towardsX, towardsY, (Math.max(0, room) + Math.max(drift, -pace)) / 2);
      if (room < 0) {
        pushX += towardsX * room * WALKER_PUSH;
        pushY += towardsY * room * WALKER_PUSH;
      }
    }
    this.sidestep = sidestep;
    this.pushX = pushX;
    this.pushY = pushY;
  }

  private adjustYielder(slot: number): void {
    const { bodies, neighbours, tick } = this.scene;
    const { x, y, radius, mode, stepX, stepY, headingX, headingY, awakeUntil } = bodies;
    stepX[slot] = stepY[slot] = 0;
    if (tick >= awakeUntil[slot]) return;
    const count = neighbours.near(
      x[slot],
      y[slot],
      radius[slot] + Math.min(LONGEST_LOOK, bodies.stride[slot]),
    );
    this.fixedContacts = 0;
    for (let index = 0; index < count; index++) {
      const other = neighbours.found[index];
      if (other === slot) continue;
      const dx = x[other] - x[slot] || (other - slot) * 1e-9;
      const dy = y[other] - y[slot];
      const apart = lengthOf(dx, dy);
      const towardsX = dx / apart;
      const towardsY = dy / apart;
      const reach = radius[slot] + radius[other];
      let overlap = reach - apart;
      if (mode[other] === FIXED) this.addFixedContact(towardsX, towardsY, -overlap + RESTING_OVERLAP * reach);
      if (mode[other] === WALKING) overlap -= Math.min(0, stepX[other] * towardsX + stepY[other] * towardsY);
      if (overlap <= RESTING_OVERLAP * reach) continue;

      this.wake(other, awakeUntil[slot]);
      stepX[slot] -= towardsX * overlap * IDLE_PUSH;
      stepY[slot] -= towardsY * overlap * IDLE_PUSH;
      const headOn = -(headingX[other] * towardsX + headingY[other] * towardsY);
      if (mode[other] === WALKING && headOn > 0) {
        // Step out of the walker's line, rather than be shoved along in front of it.
        const side = towardsX * headingY[other] - towardsY * headingX[other] > 0 ? 1 : -1;
        stepX[slot] -= headingY[other] * side * overlap * headOn;
        stepY[slot] += headingX[other] * side * overlap * headOn;
      }
    }
    this.obeyContacts(slot, this.allowed.length - this.fixedContacts, this.allowed.length);
  }

  /** A woken unit inherits its waker's deadline, so a disturbance cannot keep itself alive. */
  private wake(slot: number, until: number): void {
    const { mode, awakeUntil, stepX, stepY } = this.scene.bodies;
    if (awakeUntil[slot] < until) awakeUntil[slot] = until;
    if (mode[slot] !== ASLEEP) return;
    mode[slot] = YIELDING;
    stepX[slot] = stepY[slot] = Number.MIN_VALUE;
  }

  private addContact(towardsX: number, towardsY: number, allowed: number): void {
    const index = this.contacts++;
    this.towardsX[index] = towardsX;
    this.towardsY[index] = towardsY;
    this.allowed[index] = allowed;
  }

  /** These fill the lists from the far end, and are obeyed last because nothing may press into them. */
  private addFixedContact(towardsX: number, towardsY: number, gap: number): void {
    const index = this.allowed.length - ++this.fixedContacts;
    this.towardsX[index] = towardsX;
    this.towardsY[index] = towardsY;
    this.allowed[index] = gap;
  }

  /** Trimming for one contact can break another, so the trimming is repeated. */
  private obeyContacts(slot: number, first: number, end: number): void {
    const { towardsX, towardsY, allowed } = this;
    const { stepX, stepY } = this.scene.bodies;
    let x = stepX[slot];
    let y = stepY[slot];
    for (let round = 0, trimmed = true; trimmed && round < 3; round++) {
      trimmed = false;
      for (let index = first; index < end; index++) {
        const excess = x * towardsX[index] + y * towardsY[index] - allowed[index];
        if (excess <= 1e-6) continue;
        x -= towardsX[index] * excess;
        y -= towardsY[index] * excess;
        trimmed = true;
      }
    }
    stepX[slot] = x;
    stepY[slot] = y;
  }
}
