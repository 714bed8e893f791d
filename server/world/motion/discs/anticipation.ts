import type { Point } from "../../../../shared/space.js";
import { ALL_OPEN } from "../../../../shared/walls.js";
import type { Clock } from "../../base/clock.js";
import { clamp, lengthOf, positivePart } from "../../base/geometry.js";
import { isStanding, WALKING } from "../../bodies/bodies.js";
import type { Roster } from "../../bodies/roster.js";
import type { Agent } from "../../routing/agent.js";
import { holdToWalls } from "./bounds.js";
import { CROWD } from "./tuning.js";

/** Every so often a walker looks at those ahead, and picks a turn and a pace that it keeps until its next look. */
export class Anticipation {
  private readonly lookTicks: number;
  private readonly horizonTicks: number;
  /** The share of its last step that a walker keeps among others. */
  private readonly inertia: number;
  private readonly step: Point = { x: 0.5, y: 0.5 };

  constructor(
    clock: Clock,
    private readonly roster: Roster<Agent>,
  ) {
    this.lookTicks = clock.ticksIn(CROWD.lookSeconds);
    this.horizonTicks = CROWD.horizonSeconds / clock.perTick(1);
    this.inertia = Math.max(0, 1 - clock.perTick(1 / CROWD.responseSeconds));
  }

  bendSteps(): void {
    const { mode, end, stepX, stepY, vx, vy, swerve, braking, lookIn, remaining, stride, waits } =
      this.roster.bodies;
    const { lookTicks, inertia } = this;
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] !== WALKING || waits[slot]) continue;
      if (--lookIn[slot] <= 0) this.look(slot);
      if (braking[slot] === 0) continue;
      // It fades out over the last steps, or the unit would circle its goal.
      const share = Math.min(1, (remaining[slot] / stride[slot] - 1) / lookTicks);
      if (!(share > 0)) continue;
      const wantX = stepX[slot];
      const wantY = stepY[slot];
      const bentX = wantX - (wantX * braking[slot] + wantY * swerve[slot]) * share;
      const bentY = wantY - (wantY * braking[slot] - wantX * swerve[slot]) * share;
      stepX[slot] = bentX + (vx[slot] - bentX) * inertia * share;
      stepY[slot] = bentY + (vy[slot] - bentY) * inertia * share;
    }
  }

  /** All of it is worked out in the walker's own frame: ahead, and to its right. */
  private look(slot: number): void {
    const { bodies } = this.roster;
    const { x, y, vx, vy, radius, headingX, headingY, mode, mass, stride, paceLimit, wariness } = bodies;
    // Walkers that set off together take turns from then on.
    const isFirst = bodies.lookIn[slot] < 0;
    bodies.lookIn[slot] = isFirst ? 1 + (bodies.id[slot] % this.lookTicks) : this.lookTicks;
    const pace = lengthOf(bodies.stepX[slot], bodies.stepY[slot]);
    const count = pace > 0 ? this.findAhead(slot) : 0;
    const aheadX = headingX[slot];
    const aheadY = headingY[slot];
    let dodge = 0;
    let headOn = 0;
    let votes = wariness[slot];
    let spread = 0;
    let wary = 0;
    let oncoming = 0;
    let converging = 0;
    let brake = 0;
    for (let index = 0; index < count; index++) {
      const other = this.roster.neighbours.found[index];
      const ahead = (x[other] - x[slot]) * aheadX + (y[other] - y[slot]) * aheadY;
      const right = (y[other] - y[slot]) * aheadX - (x[other] - x[slot]) * aheadY;
      const reach = radius[slot] + radius[other];
      const alike = mode[other] === WALKING ? headingX[other] * aheadX + headingY[other] * aheadY : 0;
      let itsAhead = vx[other] * aheadX + vy[other] * aheadY;
      let itsRight = vy[other] * aheadX - vx[other] * aheadY;
      if (mode[other] === WALKING) votes += wariness[other];
      if (alike > 0) {
        const apart = lengthOf(ahead, right);
        const closeness = alike * positivePart(2 - apart / reach);
        spread -= exact((closeness * right) / apart);
        brake = Math.max(
          brake,
          closeness * (1 - Math.abs(right) / reach) * positivePart(1 - itsAhead / pace),
        );
        wary = Math.max(wary, Math.abs(wariness[other]) * alike * CROWD.hearsay);
        // A fellow is overtaken only if it is slower by choice, and not because it queues.
        const meant = Math.min(stride[other], paceLimit[other]);
        itsAhead = meant * alike;
        itsRight = meant * (headingY[other] * aheadX - headingX[other] * aheadY);
      }
      const closing = pace - itsAhead;
      const threat = this.threatOf(ahead, right, closing, itsRight, reach);
      if (threat <= 0) continue;
      const speed = lengthOf(closing, itsRight);
      const isImmovable = isStanding(mode[other]) || bodies.areEnemies(slot, other);
      // With four directions, a way round those that stand is left to detours, which keep to rows and columns.
      if (isImmovable && mode[other] < WALKING && this.isFourWay(slot)) continue;
      const itsMass = mode[other] < WALKING ? CROWD.idleMass * mass[other] : mass[other];
      const share = isImmovable ? 2 : (2 * itsMass) / (mass[slot] + itsMass);
      const urgency = threat * Math.min(1, speed / pace) * share;
      const facing = exact(positivePart(-alike) * Math.min(1, share));
      if (facing > 0 && this.converges(slot, other)) converging += facing;
      else oncoming += facing;
      // How far to its right the other will be when they are nearest.
      const miss = (closing * (ahead * itsRight + right * closing)) / (speed * speed);
      if (Math.abs(miss) < -alike * CROWD.keepAside * reach) headOn += exact(urgency);
      else dodge += exact(miss > 0 ? -urgency : urgency);
    }
    wary = exact(clamp(oncoming * CROWD.alarm, wary, 1));
    // Walkers pass on the side that those round them do.
    const side = Math.sign(votes) || (wary > 0 && this.opensLane(slot) ? -1 : 1);
    wariness[slot] = side * wary;
    // Giving way at a door keeps an arch from forming. If that were passed on, the queue would drift along the wall.
    wary = clamp(converging, wary, 1);
    const turn = dodge + side * (headOn + wary * CROWD.keepAside) + (1 - wary) * spread * CROWD.spread;
    // Little changes for one that holds its course behind others, so it skips a look.
    if (count > 0 && Math.abs(turn) < CROWD.deadBand && !isFirst) bodies.lookIn[slot] = 2 * this.lookTicks;
    this.steer(slot, turn, brake);
  }

  /** Friends that come at a door from both its sides face each other, but are bound the same way. */
  private converges(slot: number, other: number): boolean {
    const { bodies, inSlot } = this.roster;
    const { x, y, target } = bodies;
    const end = inSlot[slot].path?.end;
    const itsEnd = inSlot[other].path?.end;
    if (!end || !itsEnd || target[slot] !== target[other] || bodies.areEnemies(slot, other)) return false;
    return (end.x - x[slot]) * (itsEnd.x - x[other]) + (end.y - y[slot]) * (itsEnd.y - y[other]) >= 0;
  }

  /** From 0 to 1: how soon and how squarely a walker would hit one that it gains on, and that drifts to its right. */
  private threatOf(ahead: number, right: number, closing: number, drift: number, reach: number): number {
    const squared = closing * closing + drift * drift;
    // The times until they are nearest and until they touch are both scaled by `squared`.
    const nearing = ahead * closing - right * drift;
    const across = ahead * drift + right * closing;
    const depth = reach * reach * squared - across * across;
    if (nearing <= 0 || depth <= 0) return 0;
    const soon = 1 - positivePart(nearing - Math.sqrt(depth)) / (squared * this.horizonTicks);
    return soon * (1 - Math.abs(across) / (Math.sqrt(squared) * reach));
  }

  /**
   * If all kept right, two wide fronts would have to slide past each other's flanks. So a walker that is far from its
   * right flank, and the first to see the others, keeps left on every other square of a chequerboard. Lanes form.
   */
  private opensLane(slot: number): boolean {
    const { roster } = this;
    const { x, y, headingX, headingY, mode, radius, layer } = roster.bodies;
    const { lane } = CROWD;
    if ((((x[slot] / lane) ^ (y[slot] / lane)) & 1) === 0) return false;
    const abreast = { x: x[slot] - headingY[slot] * lane, y: y[slot] + headingX[slot] * lane };
    const isFellow = (other: number): boolean =>
      mode[other] === WALKING &&
      headingX[other] * headingX[slot] + headingY[other] * headingY[slot] > 0 &&
      roster.knows(roster.inSlot[slot], other);
    return roster.isTaken(abreast, 2 * radius[slot], layer[slot], isFellow);
  }

  /** `wanted` is the tangent of a turn to the right, and `brake` how closely the unit is queueing, up to 1. */
  private steer(slot: number, wanted: number, brake: number): void {
    const { stepX, stepY, mask, swerve, braking, boundary } = this.roster.bodies;
    const { step } = this;
    let turn = clamp(wanted, -CROWD.widestTurn, CROWD.widestTurn);
    if (mask[slot] !== ALL_OPEN && Math.abs(turn) >= CROWD.deadBand) {
      // To turn into a wall would only slow it.
      const side = Math.sign(turn);
      step.x = -stepY[slot] * side;
      step.y = stepX[slot] * side;
      holdToWalls(this.roster, slot, step);
      const squared = stepX[slot] * stepX[slot] + stepY[slot] * stepY[slot];
      turn *= clamp((side * (step.y * stepX[slot] - step.x * stepY[slot])) / squared, 0, 1);
    }
    if (Math.abs(turn) < CROWD.deadBand) turn = 0;
    const slowing = brake < CROWD.deadBand ? 0 : Math.min(1, brake) * CROWD.braking;
    const along = (1 - slowing) / lengthOf(1, turn);
    // With four directions, a unit picks its legs otherwise in company.
    const isInCompany = along < 1;
    const wasInCompany = braking[slot] > 0;
    if (isInCompany !== wasInCompany && this.isFourWay(slot)) boundary[slot] = Infinity;
    swerve[slot] = turn * along;
    braking[slot] = 1 - along;
  }

  private isFourWay(slot: number): boolean {
    return this.roster.profiles[this.roster.bodies.profile[slot]].grid.directions === 4;
  }

  /** Leaves the units that a walker heeds in the index's `found`, in no fixed order, and returns how many. */
  private findAhead(slot: number): number {
    const { roster } = this;
    const { bodies, neighbours } = roster;
    const { x, y, radius, layer, headingX, headingY, target, id, remaining, hasRelations } = bodies;
    const half =
      (CROWD.sight * radius[slot] + lengthOf(bodies.vx[slot], bodies.vy[slot]) * this.lookTicks) / 2;
    const all = neighbours.near(
      x[slot] + headingX[slot] * half,
      y[slot] + headingY[slot] * half,
      radius[slot] + half,
    );
    const { found } = neighbours;
    let count = 0;
    for (let index = 0; index < all; index++) {
      const other = found[index];
      const ahead = (x[other] - x[slot]) * headingX[slot] + (y[other] - y[slot]) * headingY[slot];
      if (hasRelations && (!(layer[slot] & layer[other]) || target[slot] === id[other])) continue;
      if (roster.sight && !roster.knows(roster.inSlot[slot], other)) continue;
      // One that stands on its goal, or beyond, is not in its way.
      found[count] = other;
      count += +(ahead > 0) & +(ahead < remaining[slot] - radius[other]);
    }
    // In a press little changes, and a look costs most.
    if (count > CROWD.neighbours) bodies.lookIn[slot] += this.lookTicks;
    // Drawing its sight in until few enough are left is much quicker than sorting them.
    for (let range = 2 * half; count > CROWD.neighbours; ) {
      const before = count;
      range *= Math.sqrt(CROWD.neighbours / (before + 1));
      count = 0;
      for (let index = 0; index < before; index++) {
        const other = found[index];
        const dx = x[other] - x[slot];
        const dy = y[other] - y[slot];
        found[count] = other;
        count += +(dx * dx + dy * dy < range * range);
      }
    }
    return count;
  }
}

/** Rounds a term to a grid on which sums are exact, so that the order of the neighbours does not shape the world. */
function exact(term: number): number {
  return ((term * 0x10000) | 0) / 0x10000;
}
