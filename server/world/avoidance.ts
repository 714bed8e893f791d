// Local avoidance. Each walker bends its own step in three ways: it sidesteps those it is about to meet, drops
// the part of its step that would carry it into a neighbour, and is pushed out of those it already overlaps.
// That alone would jam, so a hindered unit grows impatient and may press ever deeper into those in its way.
import { FIXED, WALKING } from "./bodies.js";
import { Contacts } from "./contacts.js";
import { lengthOf } from "./geometry.js";
import type { Scene } from "./scene.js";
import { wake } from "./yielding.js";

/** How far past its own edge a walker looks: a fixed margin, and room for two units to close in a tick. */
const LOOK_MARGIN = 0.25;
const LOOK_STRIDES = 2;
const LONGEST_LOOK = 2;
/** The widest sidestep, as a share of a step, and the share of the way to it that is taken in one tick. */
const WIDEST_SWERVE = 1;
const SWERVE_RESPONSE = 0.5;
/** Shares of two units' joint radii. Meeting this nearly head-on, both keep right; lanes form from that. */
const KEEP_RIGHT = 0.25;
/** The unit with right of way leans this far into the other, which breaks the arches that form at doors. */
const RIGHT_OF_WAY = 0.12;
const IDLE_GIVES_WAY = 0.3;
/** What full impatience adds to that. From 1 on, two units pass through each other. */
const SQUEEZE = 1.5;
/** The share of an overlap that each unit undoes in a tick. */
const PUSH = 0.3;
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
  private pushX = 0.5;
  private pushY = 0.5;
  private sidestep = 0.5;

  constructor(private readonly scene: Scene) {
    this.queuePatienceTicks = scene.ticksIn(QUEUE_PATIENCE_SECONDS);
    this.movable = new Contacts(scene.bodies);
    this.fixed = new Contacts(scene.bodies);
  }

  bendSteps(): void {
    const { mode, end } = this.scene.bodies;
    this.movable.makeRoom();
    this.fixed.makeRoom();
    for (let slot = 0; slot < end; slot++) if (mode[slot] === WALKING) this.bendStep(slot);
  }

  private bendStep(slot: number): void {
    const { bodies, neighbours } = this.scene;
    const { stepX, stepY, swerve } = bodies;
    const look = Math.min(LONGEST_LOOK, LOOK_MARGIN + LOOK_STRIDES * bodies.stride[slot]);
    const count = neighbours.near(bodies.x[slot], bodies.y[slot], bodies.radius[slot] + look);
    if (count === 1 && swerve[slot] === 0) return;
    this.meetNeighbours(slot, count, look);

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
      this.movable.trim(slot);
      stepX[slot] += this.pushX;
      stepY[slot] += this.pushY;
    }
    if (this.fixed.count > 0) this.goRoundFixed(slot);
    else bodies.detour[slot] = 0;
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

  private meetNeighbours(slot: number, count: number, look: number): void {
    const { bodies, neighbours } = this.scene;
    const { x, y, vx, vy, radius, mode, headingX, headingY, remaining } = bodies;
    const aheadX = headingX[slot];
    const aheadY = headingY[slot];
    const pace = bodies.stride[slot];
    this.sidestep = this.pushX = this.pushY = 0;
    this.movable.count = this.fixed.count = 0;

    for (let index = 0; index < count; index++) {
      const other = neighbours.found[index];
      if (other === slot) continue;
      const dx = x[other] - x[slot] || (other - slot) * 1e-9;
      const dy = y[other] - y[slot];
      const apart = lengthOf(dx, dy);
      const towardsX = dx / apart;
      const towardsY = dy / apart;
      const reach = radius[slot] + radius[other];
      const gap = apart - reach;
      const sameWay = headingX[other] * aheadX + headingY[other] * aheadY > SAME_WAY;

      const ahead = dx * aheadX + dy * aheadY;
      const toRight = dy * aheadX - dx * aheadY;
      if (ahead > 0 && Math.abs(toRight) < reach && ahead < remaining[slot] - reach / 2) {
        const gaining = Math.max(0, 1 - (vx[other] * aheadX + vy[other] * aheadY) / pace);
        const urgency = Math.min(1, 1 - gap / look) * (1 - Math.abs(toRight) / reach) * gaining;
        const keepRight = mode[other] === WALKING && !sameWay ? KEEP_RIGHT * reach : 0;
        this.sidestep += toRight > keepRight ? -urgency : urgency;
      }

      if (mode[other] === FIXED) {
        this.fixed.add(towardsX, towardsY, gap);
        continue;
      }
      if (mode[other] !== WALKING && gap < pace)
        wake(bodies, other, this.scene.tick + this.scene.settlingTicks);
      const lean = this.leanInto(slot, other, sameWay);
      if (lean >= 1) continue;
      // Each of the two may close half of the room between them, over and above the motion that they share.
      const room = gap + lean * reach;
      const drift = (vx[slot] + vx[other]) * towardsX + (vy[slot] + vy[other]) * towardsY;
      this.movable.add(towardsX, towardsY, (Math.max(0, room) + Math.max(drift, -pace)) / 2);
      this.pushX += towardsX * Math.min(0, room) * PUSH;
      this.pushY += towardsY * Math.min(0, room) * PUSH;
    }
  }

  /** How deeply a walker may press into another unit, as a share of their joint radii. */
  private leanInto(slot: number, other: number, sameWay: boolean): number {
    const { mode, impatience, remaining, stalledTicks } = this.scene.bodies;
    if (mode[other] !== WALKING) return IDLE_GIVES_WAY + SQUEEZE * impatience[slot];
    const lean = remaining[slot] < remaining[other] ? RIGHT_OF_WAY : 0;
    if (!sameWay) return lean + SQUEEZE * Math.max(impatience[slot], impatience[other]);
    return stalledTicks[slot] > this.queuePatienceTicks ? lean + impatience[slot] : lean;
  }
}
