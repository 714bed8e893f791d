import type { Point } from "../../../../shared/space.js";
import { ALL_OPEN } from "../../../../shared/walls.js";
import type { Clock } from "../../base/clock.js";
import { clamp, lengthOf, positivePart } from "../../base/geometry.js";
import { isStanding, WALKING } from "../../bodies/bodies.js";
import type { Body, Roster } from "../../bodies/roster.js";
import { CROWD } from "./tuning.js";
import { holdToWalls } from "./wall-slide.js";

/** Every so often a walker looks at those ahead, and picks a turn and a pace that it keeps until its next look. */
export class Anticipation {
  private readonly lookTicks: number;
  private readonly horizonTicks: number;
  /** The share of its last step that a walker keeps among others. */
  private readonly inertia: number;
  /** The slots of those that the walker in hand heeds, and their squared distances, the nearest first. */
  private readonly nearest = new Int32Array(CROWD.neighbours + 1);
  private readonly squares = new Float64Array(CROWD.neighbours + 1);
  private readonly step: Point = { x: 0.5, y: 0.5 };

  constructor(
    private readonly clock: Clock,
    private readonly roster: Roster<Body>,
  ) {
    this.lookTicks = clock.ticksIn(CROWD.lookSeconds);
    this.horizonTicks = CROWD.horizonSeconds / clock.perTick(1);
    this.inertia = Math.max(0, 1 - clock.perTick(1 / CROWD.responseSeconds));
  }

  bendSteps(): void {
    const { mode, end, id, swerve, braking, waits } = this.roster.bodies;
    const { tick } = this.clock;
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] !== WALKING || waits[slot]) continue;
      if (((id[slot] + tick) | 0) % this.lookTicks === 0) this.look(slot);
      if (swerve[slot] !== 0 || braking[slot] !== 0) this.bend(slot);
    }
  }

  private bend(slot: number): void {
    const { stepX, stepY, vx, vy, swerve, braking, remaining } = this.roster.bodies;
    const wantX = stepX[slot];
    const wantY = stepY[slot];
    const pace = lengthOf(wantX, wantY);
    // It fades out over the last steps, or the unit would circle its goal.
    const share = Math.min(1, (remaining[slot] - pace) / (pace * this.lookTicks));
    if (!(share > 0)) return;
    const turn = swerve[slot] * share;
    const scale = (1 - braking[slot] * share) / lengthOf(1, turn);
    const bentX = (wantX - wantY * turn) * scale;
    const bentY = (wantY + wantX * turn) * scale;
    stepX[slot] = bentX + (vx[slot] - bentX) * this.inertia * share;
    stepY[slot] = bentY + (vy[slot] - bentY) * this.inertia * share;
  }

  /** All of it is worked out in the walker's own frame: ahead, and to its right. */
  private look(slot: number): void {
    const { bodies } = this.roster;
    const {
      x,
      y,
      vx,
      vy,
      radius,
      headingX,
      headingY,
      mode,
      stride,
      paceLimit,
      swerve,
      braking,
      wariness,
      mask,
    } = bodies;
    const pace = lengthOf(bodies.stepX[slot], bodies.stepY[slot]);
    const count = pace > 0 ? this.findNearest(slot) : 0;
    const aheadX = headingX[slot];
    const aheadY = headingY[slot];
    let dodge = 0;
    let spread = 0;
    let wary = 0;
    let brake = 0;
    for (let index = 0; index < count; index++) {
      const other = this.nearest[index];
      const ahead = (x[other] - x[slot]) * aheadX + (y[other] - y[slot]) * aheadY;
      const right = (y[other] - y[slot]) * aheadX - (x[other] - x[slot]) * aheadY;
      const reach = radius[slot] + radius[other];
      if (ahead > bodies.remaining[slot] - reach / 2) continue;
      const alike = mode[other] === WALKING ? headingX[other] * aheadX + headingY[other] * aheadY : 0;
      let itsAhead = vx[other] * aheadX + vy[other] * aheadY;
      let itsRight = vy[other] * aheadX - vx[other] * aheadY;
      if (alike > 0) {
        const apart = Math.sqrt(this.squares[index]);
        const closeness = alike * positivePart(2 - apart / reach);
        spread -= (closeness * right) / apart;
        brake = Math.max(
          brake,
          closeness * (1 - Math.abs(right) / reach) * positivePart(1 - itsAhead / pace),
        );
        wary = Math.max(wary, wariness[other] * alike * CROWD.hearsay);
        // A fellow is overtaken only if it is slower by choice, and not because it queues.
        const meant = Math.min(stride[other], paceLimit[other]);
        itsAhead = meant * alike;
        itsRight = meant * (headingY[other] * aheadX - headingX[other] * aheadY);
      }
      const closing = pace - itsAhead;
      const squared = closing * closing + itsRight * itsRight;
      // The times until they are nearest and until they touch, and by how much they miss, are all scaled by `squared`.
      const nearing = ahead * closing - right * itsRight;
      const across = ahead * itsRight + right * closing;
      const depth = reach * reach * squared - across * across;
      if (nearing <= 0 || depth <= 0) continue;
      const soon = 1 - positivePart(nearing - Math.sqrt(depth)) / (squared * this.horizonTicks);
      if (soon <= 0) continue;
      const speed = Math.sqrt(squared);
      const isImmovable = isStanding(mode[other]) || bodies.areEnemies(slot, other);
      const share = isImmovable ? 2 : bodies.lightness(slot, other);
      const urgency = soon * (1 - Math.abs(across) / (speed * reach)) * Math.min(1, speed / pace) * share;
      wary = Math.max(wary, -alike * Math.min(1, share));
      const passesOnRight =
        right + (itsRight * nearing) / squared > Math.max(0, -alike) * CROWD.keepRight * reach;
      dodge += passesOnRight ? -urgency : urgency;
    }
    let turn = dodge + wary * CROWD.keepRight + (1 - wary) * spread * CROWD.spread;
    wariness[slot] = wary;
    if (CROWD.x2 && mask[slot] !== ALL_OPEN && Math.abs(turn) >= CROWD.leastTurn) {
      // To turn into a wall would only slow it.
      const { step } = this;
      const aside = turn > 0 ? pace : -pace;
      step.x = -aheadY * aside;
      step.y = aheadX * aside;
      holdToWalls(this.roster, slot, step);
      turn *= positivePart((step.y * aheadX - step.x * aheadY) / aside);
    }
    swerve[slot] = Math.abs(turn) < CROWD.leastTurn ? 0 : clamp(turn, -CROWD.widestTurn, CROWD.widestTurn);
    braking[slot] = Math.min(1, brake) * CROWD.braking;
  }

  private findNearest(slot: number): number {
    const { roster, nearest, squares } = this;
    const { bodies, neighbours } = roster;
    const { x, y, radius, layer, headingX, headingY, target, id, hasRelations } = bodies;
    const aheadX = headingX[slot];
    const aheadY = headingY[slot];
    const half = (CROWD.sight * radius[slot]) / 2;
    const found = neighbours.near(x[slot] + aheadX * half, y[slot] + aheadY * half, radius[slot] + half);
    let count = 0;
    for (let index = 0; index < found; index++) {
      const other = neighbours.found[index];
      const dx = x[other] - x[slot];
      const dy = y[other] - y[slot];
      if (dx * aheadX + dy * aheadY <= 0) continue;
      if (hasRelations && (!(layer[slot] & layer[other]) || target[slot] === id[other])) continue;
      if (roster.sight && !roster.knows(roster.inSlot[slot], other)) continue;
      const square = dx * dx + dy * dy;
      let place = count;
      // The index lists units in no fixed order, so a tie goes by slot.
      for (; place > 0 && (squares[place - 1] - square || nearest[place - 1] - other) > 0; place--) {
        squares[place] = squares[place - 1];
        nearest[place] = nearest[place - 1];
      }
      squares[place] = square;
      nearest[place] = other;
      if (count < CROWD.neighbours) count++;
    }
    return count;
  }
}
