// Local avoidance. Each walker bends its own step in three ways: it sidesteps those it is about to meet, drops
// the part of its step that would carry it into a neighbour, and is pushed out of those it already overlaps.
// That alone would jam, so a hindered unit grows impatient and may press ever deeper into those in its way.
import { FIXED, WALKING } from "./bodies.js";
import { Contacts } from "./contacts.js";
import type { Encounters } from "./encounters.js";
import { lengthOf, positivePart, TIE_BREAK } from "./geometry.js";
import type { Scene } from "./scene.js";
import { wake } from "./yielding.js";

/** The widest sidestep, as a share of a step, and the share of the way to it that is taken in one tick. */
const WIDEST_SWERVE = 1;
const SWERVE_RESPONSE = 0.5;
/** Shares of two units' joint radii. Meeting this nearly head-on, both keep right; lanes form from that. */
const KEEP_RIGHT = 0.25;
/** The unit with right of way leans this far into the other, which breaks the arches that form at doors. */
const RIGHT_OF_WAY = 0.04;
const IDLE_GIVES_WAY = 0.3;
/** What full impatience adds to that. From 1 on, two units pass through each other. */
const SQUEEZE = 2;
/** The share of an overlap that each unit undoes in a tick. */
const PUSH = 0.3;
/** The share of its last step that a unit keeps in company. It damps jostling, which is dear to sync. */
const INERTIA = 0.4;
/** A unit queueing behind others that go its way waits this long before it squeezes past them too. */
const QUEUE_PATIENCE_SECONDS = 3;
/** Headings whose dot product is above this count as going the same way. */
const SAME_WAY = 0.3;
/** Going round fixed units, a walker that moves less than this share of a step has met a wall, and turns back. */
const BLOCKED_DETOUR = 0.2;

export class Avoidance {
  private readonly queuePatienceTicks: number;
  /** What the neighbours of the unit in hand ask of it. */
  private readonly movable: Contacts;
  private readonly fixed: Contacts;
  private pushX = 0;
  private pushY = 0;
  private sidestep = 0;

  constructor(
    private readonly scene: Scene,
    private readonly encounters: Encounters,
  ) {
    this.queuePatienceTicks = scene.ticksIn(QUEUE_PATIENCE_SECONDS);
    this.movable = new Contacts(scene.bodies);
    this.fixed = new Contacts(scene.bodies);
  }

  bendSteps(): void {
    const { movable, fixed } = this;
    const { mode, end, swerve, detour } = this.scene.bodies;
    const { first, others } = this.encounters;
    movable.makeRoom();
    fixed.makeRoom();
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] !== WALKING) continue;
      for (let index = first[slot]; index < first[slot + 1]; index++) this.meet(slot, others[index]);
      if (movable.count > 0 || this.sidestep !== 0 || swerve[slot] !== 0) this.bendStep(slot);
      if (fixed.count > 0) this.goRoundFixed(slot);
      else detour[slot] = 0;
      this.sidestep = movable.count = fixed.count = 0;
    }
  }

  private bendStep(slot: number): void {
    const { bodies } = this.scene;
    const { stepX, stepY, swerve } = bodies;
    const wantX = stepX[slot];
    const wantY = stepY[slot];
    // The last step lands exactly on the goal, and the neighbours make room afterwards.
    if (bodies.remaining[slot] > lengthOf(wantX, wantY) + 1e-9) {
      const wanted = Math.max(-WIDEST_SWERVE, Math.min(WIDEST_SWERVE, this.sidestep));
      const eased = swerve[slot] + (wanted - swerve[slot]) * SWERVE_RESPONSE;
      swerve[slot] = Math.abs(eased) < 0.01 ? 0 : eased;
      const scale = 1 / lengthOf(1, swerve[slot]);
      stepX[slot] = (wantX - wantY * swerve[slot]) * scale;
      stepY[slot] = (wantY + wantX * swerve[slot]) * scale;
      const inertia = this.movable.count > 0 ? INERTIA : 0;
      stepX[slot] += (bodies.vx[slot] - stepX[slot]) * inertia;
      stepY[slot] += (bodies.vy[slot] - stepY[slot]) * inertia;
      this.movable.trim(slot);
      stepX[slot] += this.pushX;
      stepY[slot] += this.pushY;
    }
    this.pushX = this.pushY = 0;
  }

  /** Routes know nothing of units, so a walker feels its way along those that will not move, keeping to one side. */
  private goRoundFixed(slot: number): void {
    const { detour, swerve, vx, vy, stride, remaining, radius, impatience } = this.scene.bodies;
    if (detour[slot] === 0) detour[slot] = swerve[slot] < 0 ? -1 : 1;
    else if (impatience[slot] === 1 && lengthOf(vx[slot], vy[slot]) < BLOCKED_DETOUR * stride[slot]) {
      detour[slot] = -detour[slot];
      impatience[slot] = 0.5;
    }
    if (remaining[slot] > 3 * radius[slot]) this.fixed.turnAside(slot, detour[slot]);
    this.fixed.trim(slot);
  }

  private meet(slot: number, other: number): void {
    const { bodies } = this.scene;
    const { x, y, vx, vy, radius, headingX, headingY } = bodies;
    const mode = bodies.mode[other];
    const pace = bodies.stride[slot];
    const aheadX = headingX[slot];
    const aheadY = headingY[slot];
    const dx = x[other] - x[slot] + (other - slot) * TIE_BREAK;
    const dy = y[other] - y[slot];
    const apart = Math.sqrt(dx * dx + dy * dy);
    const towardsX = dx / apart;
    const towardsY = dy / apart;
    const reach = radius[slot] + radius[other];
    const gap = apart - reach;
    const sameWay = headingX[other] * aheadX + headingY[other] * aheadY > SAME_WAY;

    const ahead = dx * aheadX + dy * aheadY;
    const toRight = dy * aheadX - dx * aheadY;
    const gaining = pace - vx[other] * aheadX - vy[other] * aheadY;
    if (Math.abs(toRight) < reach && ahead > 0 && gaining > 0 && ahead < bodies.remaining[slot] - reach / 2) {
      const nearness = 1 - positivePart(gap) / (2 * (bodies.awareness[slot] - radius[slot]));
      const urgency =
        (positivePart(nearness) * (reach - Math.abs(toRight)) * gaining) / (reach * (pace || 1));
      const keepRight = mode === WALKING && !sameWay ? KEEP_RIGHT * reach : 0;
      this.sidestep += toRight > keepRight ? -urgency : urgency;
    }

    if (mode === FIXED) {
      this.fixed.add(towardsX, towardsY, gap);
      return;
    }
    if (mode !== WALKING && gap < pace) wake(bodies, other, this.scene.tick + this.scene.settlingTicks);
    const lean = this.leanInto(slot, other, sameWay);
    if (lean >= 1) return;
    // Each of the two may close half of the room between them, over and above the motion that they share.
    const room = gap + lean * reach;
    const drift = (vx[slot] + vx[other]) * towardsX + (vy[slot] + vy[other]) * towardsY;
    const overlap = positivePart(-room);
    this.movable.add(towardsX, towardsY, (room + overlap + positivePart(drift + pace) - pace) / 2);
    this.pushX -= towardsX * overlap * PUSH;
    this.pushY -= towardsY * overlap * PUSH;
  }

  /** How deeply a walker may press into another unit, as a share of their joint radii. */
  private leanInto(slot: number, other: number, sameWay: boolean): number {
    const { mode, impatience, remaining, stalledTicks } = this.scene.bodies;
    if (mode[other] !== WALKING) return IDLE_GIVES_WAY + SQUEEZE * impatience[slot];
    const lean = RIGHT_OF_WAY * +(remaining[slot] < remaining[other]);
    if (!sameWay) return lean + SQUEEZE * Math.max(impatience[slot], impatience[other]);
    return stalledTicks[slot] > this.queuePatienceTicks ? lean + impatience[slot] : lean;
  }
}
