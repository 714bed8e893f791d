// Local avoidance. Each walker bends its own step in three ways: it sidesteps those it is about to meet, drops
// the part of its step that would carry it into a neighbour, and is pushed out of those it already overlaps.
// That alone would jam, so a hindered unit grows impatient and may press ever deeper into those in its way.

import { slide } from "../../../../shared/walls.js";
import type { Clock } from "../../base/clock.js";
import { lengthOf } from "../../base/geometry.js";
import { DRIVEN, FIRM, FIXED, WALKING } from "../../bodies/bodies.js";
import type { CrowdFacts } from "../../bodies/facts.js";
import type { Body, Roster } from "../../bodies/roster.js";
import type { BroadPhase } from "./broad-phase.js";
import { Contacts } from "./contacts.js";
import { FASTEST_PUSH } from "./integration.js";
import { wake } from "./yielding.js";

/** The widest sidestep, as a share of a step, and the share of the way to it that is taken in one tick. */
const WIDEST_SWERVE = 1;
const SWERVE_RESPONSE = 0.5;
/** Shares of two units' joint radii. Meeting this nearly head-on, both keep right; lanes form from that. */
const KEEP_RIGHT = 0.25;
/** The unit with right of way leans this far into the other, which breaks the arches that form at doors. */
const RIGHT_OF_WAY = 0.04;
const IDLE_GIVES_WAY = 0.3;
/** What being far the heavier adds to that, and being far the lighter takes away. */
const WEIGHT = 0.5;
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
/** Going round solid units, a walker that moves less than this share of a step has met a wall, and turns back. */
const BLOCKED_DETOUR = 0.2;
/** A walker squeezes past a friend that stands firm once it has been stalled this long, or is this deep in. */
const FIRM_PATIENCE_SECONDS = 0.75;
const SQUEEZING_OVERLAP = 0.15;

// What a neighbour is to a walker: one to share the way with, to go round, to give way to, or to ignore.
const PEER = 0;
const SOLID = 1;
const TARGET = 2;
const PASSABLE = 3;

export class Avoidance {
  private readonly queuePatienceTicks: number;
  private readonly firmPatienceTicks: number;
  /** What the neighbours of the unit in hand ask of it. */
  private readonly movable: Contacts;
  private readonly solid: Contacts;
  private pushX = 0;
  private pushY = 0;
  private sidestep = 0;

  constructor(
    clock: Clock,
    private readonly roster: Roster<Body>,
    private readonly broadPhase: BroadPhase,
  ) {
    this.queuePatienceTicks = clock.ticksIn(QUEUE_PATIENCE_SECONDS);
    this.firmPatienceTicks = clock.ticksIn(FIRM_PATIENCE_SECONDS);
    this.movable = new Contacts(roster.bodies);
    this.solid = new Contacts(roster.bodies);
  }

  bendSteps(facts: CrowdFacts): void {
    const { movable, solid } = this;
    const { mode, end, swerve, side } = this.roster.bodies;
    const { first } = this.broadPhase;
    movable.makeRoom();
    solid.makeRoom();
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] < WALKING) continue;
      if (first[slot] < first[slot + 1]) this.meetNeighbours(slot);
      if (mode[slot] === DRIVEN) this.slideAlongSolids(slot, facts);
      else {
        if (movable.count > 0 || this.sidestep !== 0 || swerve[slot] !== 0) this.bendStep(slot);
        if (solid.count > 0) this.goRoundSolids(slot, facts);
        else side[slot] = 0;
      }
      this.sidestep = this.pushX = this.pushY = movable.count = solid.count = 0;
    }
  }

  private bendStep(slot: number): void {
    const { bodies } = this.roster;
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
  }

  /** Until a detour has been found, a walker feels its way along those that will not move, keeping to one side. */
  private goRoundSolids(slot: number, facts: CrowdFacts): void {
    const { bodies } = this.roster;
    const { side, swerve, vx, vy, stride, remaining, radius, impatience, stepX, stepY } = bodies;
    if (bodies.waits[slot]) {
      this.solid.trim(slot);
      return;
    }
    const isClear = this.solid.allows(stepX[slot], stepY[slot]);
    if (!isClear) facts.obstructed.push(bodies.id[slot]);
    if (side[slot] === 0 && !isClear) {
      side[slot] = this.solid.nearerSide(slot, swerve[slot] < 0 ? -1 : 1);
      // It stands for a tick, which is time enough to be given a detour along rows and columns.
      if (this.keepsToAxes(slot)) stepX[slot] = stepY[slot] = 0;
    } else if (
      side[slot] !== 0 &&
      impatience[slot] === 1 &&
      lengthOf(vx[slot], vy[slot]) < BLOCKED_DETOUR * stride[slot]
    ) {
      side[slot] = -side[slot];
      impatience[slot] = 0.5;
    }
    if (remaining[slot] > 3 * radius[slot] && bodies.stalledTicks[slot] < this.queuePatienceTicks)
      this.solid.turnAside(slot, side[slot]);
    this.solid.trim(slot);
  }

  private slideAlongSolids(slot: number, facts: CrowdFacts): void {
    const { bodies, inSlot } = this.roster;
    const { x, y, stepX, stepY, radius } = bodies;
    if (this.solid.allows(stepX[slot], stepY[slot])) return;
    facts.stopped.push(bodies.id[slot]);
    const whole = { x: stepX[slot], y: stepY[slot] };
    this.solid.trim(slot);
    const point = { x: x[slot], y: y[slot] };
    slide(inSlot[slot].profile, radius[slot], point, stepX[slot], stepY[slot]);
    const isLonger =
      lengthOf(point.x - x[slot], point.y - y[slot]) > FASTEST_PUSH * lengthOf(whole.x, whole.y);
    stepX[slot] = isLonger ? 0 : point.x - x[slot];
    stepY[slot] = isLonger ? 0 : point.y - y[slot];
  }

  private meetNeighbours(slot: number): void {
    const { bodies } = this.roster;
    const { first, others } = this.broadPhase;
    const { x, y, vx, vy, radius, headingX, headingY, mode, impatience, remaining, paceLimit, hasRelations } =
      bodies;
    const stride = bodies.stride[slot];
    const pace = Math.min(paceLimit[slot], stride);
    const aheadX = headingX[slot];
    const aheadY = headingY[slot];
    const noticing = 0.5 / (bodies.awareness[slot] - radius[slot]);
    const queueLean = bodies.stalledTicks[slot] > this.queuePatienceTicks ? impatience[slot] : 0;
    for (let index = first[slot]; index < first[slot + 1]; index++) {
      const other = others[index];
      const dx = x[other] - x[slot] + bodies.tieBreak(slot, other);
      const dy = y[other] - y[slot];
      const apart = Math.sqrt(dx * dx + dy * dy);
      const towardsX = dx / apart;
      const towardsY = dy / apart;
      const reach = radius[slot] + radius[other];
      const gap = apart - reach;
      const relation = hasRelations
        ? this.relationTo(slot, other, gap / reach)
        : mode[other] === FIXED
          ? SOLID
          : PEER;
      if (relation === TARGET)
        this.solid.add(towardsX, towardsY, gap + vx[other] * towardsX + vy[other] * towardsY);
      if (mode[other] < WALKING && relation !== SOLID && relation !== TARGET && gap < stride)
        wake(bodies, other, this.roster.settlesBy(slot));
      if (relation === TARGET || relation === PASSABLE) continue;

      const lightness = hasRelations && relation === PEER ? bodies.lightness(slot, other) : 1;
      const sameWay = headingX[other] * aheadX + headingY[other] * aheadY > SAME_WAY;
      const ahead = dx * aheadX + dy * aheadY;
      const toRight = dy * aheadX - dx * aheadY;
      const gaining = pace - vx[other] * aheadX - vy[other] * aheadY;
      const isInLine = Math.abs(toRight) < reach && ahead > 0 && ahead < remaining[slot] - reach / 2;
      if (isInLine && gaining > 0 && !(relation === SOLID && this.keepsToAxes(slot))) {
        const nearness = positivePart(1 - positivePart(gap) * noticing);
        const urgency =
          (nearness * (reach - Math.abs(toRight)) * gaining * lightness) / (reach * (stride || 1));
        const keepRight = mode[other] === WALKING && !sameWay ? KEEP_RIGHT * reach : 0;
        this.sidestep += toRight > keepRight ? -urgency : urgency;
      }
      if (relation === SOLID) {
        this.solid.add(towardsX, towardsY, gap);
        continue;
      }

      // How deeply it may press into the other, as a share of their joint radii. One that keeps well below the
      // walker's pace on purpose, as in a formation, gives way as an idle one does.
      let lean = (1 - lightness) * WEIGHT;
      if (mode[other] < WALKING || 2 * paceLimit[other] < paceLimit[slot])
        lean += IDLE_GIVES_WAY + SQUEEZE * impatience[slot];
      else {
        const squeeze = SQUEEZE * (impatience[slot] + positivePart(impatience[other] - impatience[slot]));
        lean += RIGHT_OF_WAY * +(remaining[slot] < remaining[other]) + (sameWay ? queueLean : squeeze);
      }
      if (lean >= 1) continue;
      // Each of the two may close half of the room between them, over and above the motion that they share.
      const room = gap + positivePart(lean) * reach;
      const drift = (vx[slot] + vx[other]) * towardsX + (vy[slot] + vy[other]) * towardsY;
      const overlap = positivePart(-room);
      this.movable.add(towardsX, towardsY, (room + overlap + positivePart(drift + stride) - stride) / 2);
      this.pushX -= towardsX * overlap * PUSH * lightness;
      this.pushY -= towardsY * overlap * PUSH * lightness;
    }
  }

  /** `gap` is a share of their joint radii. */
  private relationTo(slot: number, other: number, gap: number): number {
    const { bodies } = this.roster;
    const { mode, target, id, stalledTicks } = bodies;
    if (bodies.areEnemies(slot, other)) return SOLID;
    if (target[slot] === id[other]) return TARGET;
    if (mode[other] === FIXED) return SOLID;
    if (target[other] === id[slot]) return PASSABLE;
    if (mode[other] !== FIRM) return PEER;
    const hasWaited = mode[slot] === DRIVEN || stalledTicks[slot] > this.firmPatienceTicks;
    return hasWaited || gap < -SQUEEZING_OVERLAP ? PASSABLE : SOLID;
  }

  private keepsToAxes(slot: number): boolean {
    return this.roster.inSlot[slot].profile.grid.directions === 4;
  }
}

/** `Math.max(0, value)` without its branch, which in a crowd is mispredicted half of the time. */
function positivePart(value: number): number {
  return (value + Math.abs(value)) / 2;
}
