import { brakingShare, turningPace } from "../../../../shared/pace.js";
import type { Point } from "../../../../shared/space.js";
import { ALL_OPEN, EAST, NORTH, SOUTH, WEST } from "../../../../shared/walls.js";
import { clamp, lengthOf } from "../../base/geometry.js";
import { WALKING, YIELDING } from "../../bodies/bodies.js";
import type { Body, Roster } from "../../bodies/roster.js";
import type { AgentProfile } from "../../terrain/profile.js";

/** Skirting dear terrain is given up when it would lead less directly than this towards the aim. */
const SKIRTING_SHARE = 0.3;
const IN_LINE = 1e-9;

/** Works out the step along its leg that each walker would take if it were alone: turning, braking, terrain. */
export class DesiredVelocity {
  constructor(private readonly roster: Roster<Body>) {}

  chooseSteps(): void {
    const { bodies, profiles } = this.roster;
    const { mode, end, x, y, aimX, aimY, beyond, remaining, waits, stepX, stepY, headingX, headingY } =
      bodies;
    const { paceLimit, stride, stoppingDistance, turnCos, profile: profileIndex } = bodies;
    for (let slot = 0; slot < end; slot++) {
      if (mode[slot] !== WALKING) {
        if (mode[slot] === YIELDING) stepX[slot] = stepY[slot] = 0;
        continue;
      }
      const profile = profiles[profileIndex[slot]];
      const toAimX = aimX[slot] - x[slot];
      const toAimY = aimY[slot] - y[slot];
      const toAim = lengthOf(toAimX, toAimY);
      const left = toAim + beyond[slot];
      remaining[slot] = left;
      let pace = Math.min(paceLimit[slot], stride[slot]);
      if (left < stoppingDistance[slot] && bodies.brakes[slot])
        pace *= brakingShare(left, stoppingDistance[slot]);

      if (waits[slot]) stepX[slot] = stepY[slot] = 0;
      // In company even a four-way walker heads straight for its aim, and only its final step is kept to an axis.
      else if (profile.grid.directions === 4 && (bodies.braking[slot] === 0 || toAim < 1))
        this.stepAlongAxis(slot, toAimX, toAimY, pace);
      else if (toAim <= pace) {
        stepX[slot] = toAimX;
        stepY[slot] = toAimY;
      } else {
        const wantX = toAimX / toAim;
        const wantY = toAimY / toAim;
        if (headingX[slot] * wantX + headingY[slot] * wantY >= turnCos[slot]) {
          headingX[slot] = wantX;
          headingY[slot] = wantY;
        } else pace = this.turn(slot, wantX, wantY, toAim, pace);
        stepX[slot] = headingX[slot] * pace;
        stepY[slot] = headingY[slot] * pace;
        if (profile.hasPenalties && this.entersDearer(slot, profile)) this.skirt(slot, profile);
      }
    }
  }

  /** With four directions a unit gets into line with its leg first, unless a wall or its company keeps it out. */
  private stepAlongAxis(slot: number, toAimX: number, toAimY: number, pace: number): void {
    const { legX, legY, mask, swerve, stalledTicks, stepX, stepY, headingX, headingY } = this.roster.bodies;
    const canGoX = Math.abs(toAimX) < 0.5 || (mask[slot] & (toAimX > 0 ? EAST : WEST)) !== 0;
    const canGoY = Math.abs(toAimY) < 0.5 || (mask[slot] & (toAimY > 0 ? SOUTH : NORTH)) !== 0;
    // One that is stalled tries it again after each review, since it may be wedged between two that stand.
    const isAlone =
      stalledTicks[slot] === 0 ? swerve[slot] === 0 : this.roster.bodies.recentTicks[slot] === 0;
    const prefersX = Math.abs(legX[slot]) < Math.abs(legY[slot]) === isAlone;
    const goesX =
      Math.abs(toAimX) > IN_LINE && (Math.abs(toAimY) <= IN_LINE || (prefersX ? canGoX : !canGoY));
    stepX[slot] = goesX ? clamp(toAimX, -pace, pace) : 0;
    stepY[slot] = goesX ? 0 : clamp(toAimY, -pace, pace);
    if (stepX[slot] === 0 && stepY[slot] === 0) return;
    headingX[slot] = Math.sign(stepX[slot]);
    headingY[slot] = Math.sign(stepY[slot]);
  }

  /** Turns the heading towards a direction as far as a tick allows, and returns the pace that the turn permits. */
  private turn(slot: number, wantX: number, wantY: number, toAim: number, pace: number): number {
    const { headingX, headingY, turnCos, turnSin, mask } = this.roster.bodies;
    const x = headingX[slot];
    const y = headingY[slot];
    const side = x * wantY - y * wantX;
    const sin = side < 0 ? -turnSin[slot] : turnSin[slot];
    headingX[slot] = x * turnCos[slot] - y * sin;
    headingY[slot] = x * sin + y * turnCos[slot];
    const widestTurn = turnCos[slot] > 0 ? turnSin[slot] : 1;
    const alignment = headingX[slot] * wantX + headingY[slot] * wantY;
    return turningPace(pace, toAim, widestTurn, side, alignment, mask[slot] !== ALL_OPEN);
  }

  private entersDearer(slot: number, profile: AgentProfile): boolean {
    const { x, y, stepX, stepY, ceiling, cell } = this.roster.bodies;
    const next = profile.cellAt(x[slot] + stepX[slot], y[slot] + stepY[slot]);
    if (next === cell[slot] || next < 0) return false;
    const { penalty } = profile.grid;
    return penalty[next] > ceiling[slot] && penalty[next] > penalty[cell[slot]];
  }

  /** A turn has swung the unit off its leg, towards terrain that the leg avoids: go along its edge instead. */
  private skirt(slot: number, profile: AgentProfile): void {
    const { x, y, aimX, aimY, stepX, stepY } = this.roster.bodies;
    const pace = lengthOf(stepX[slot], stepY[slot]);
    const toAim = lengthOf(aimX[slot] - x[slot], aimY[slot] - y[slot]);
    const direct: Point = { x: (aimX[slot] - x[slot]) / toAim, y: (aimY[slot] - y[slot]) / toAim };
    const edges = [
      { x: direct.x, y: 0 },
      { x: 0, y: direct.y },
    ].filter((way) => lengthOf(way.x, way.y) > SKIRTING_SHARE);
    for (const way of [direct, ...edges, direct]) {
      stepX[slot] = way.x * pace;
      stepY[slot] = way.y * pace;
      if (!this.entersDearer(slot, profile)) return;
    }
  }
}
