import type { Point } from "../../shared/space.js";
import { WALKING } from "./bodies.js";
import type { Footing } from "./footing.js";
import { lengthOf } from "./geometry.js";
import type { Scene } from "./scene.js";
import { ALL_OPEN } from "./walls.js";

/** A unit keeps this share of its speed through the sharpest turn, so a new order never halts it. */
const TURNING_PACE = 0.35;
/** Braking stops at this share of its speed, or it would never quite arrive. */
const CREEPING_PACE = 0.2;
/** Getting nearer than ever before, by this share of a stride, counts as headway. */
const HEADWAY = 0.8;
/** Beside a wall, a turn swings at most this wide of its leg, or a slow turner would miss every doorway. */
const WIDEST_SWING = 0.3;
/** Skirting dear terrain is given up when it would lead less directly than this towards the aim. */
const SKIRTING_SHARE = 0.3;

/** Works out the step along its leg that each walker would take if it were alone: turning, braking, terrain. */
export class Pacing {
  constructor(private readonly scene: Scene) {}

  chooseSteps(): void {
    const { mode, end } = this.scene.bodies;
    for (let slot = 0; slot < end; slot++) if (mode[slot] === WALKING) this.chooseStep(slot);
  }

  private chooseStep(slot: number): void {
    const { bodies } = this.scene;
    const footing = this.scene.footings.all[bodies.footing[slot]];
    const toAimX = bodies.aimX[slot] - bodies.x[slot];
    const toAimY = bodies.aimY[slot] - bodies.y[slot];
    const toAim = lengthOf(toAimX, toAimY);
    const remaining = toAim + bodies.beyond[slot];
    let pace = bodies.stride[slot];
    if (footing.classMap) pace *= footing.classMap.speedAt(bodies.cell[slot]);

    bodies.remaining[slot] = remaining;
    if (remaining < bodies.bestRemaining[slot] - HEADWAY * pace) {
      bodies.bestRemaining[slot] = remaining;
      bodies.stalledTicks[slot] = 0;
    } else bodies.stalledTicks[slot]++;

    // The square root is what steady braking gives.
    if (remaining < bodies.stoppingDistance[slot])
      pace *= Math.max(CREEPING_PACE, Math.sqrt(remaining / bodies.stoppingDistance[slot]));
    if (toAim <= pace) {
      bodies.stepX[slot] = toAimX;
      bodies.stepY[slot] = toAimY;
      return;
    }
    const wantX = toAimX / toAim;
    const wantY = toAimY / toAim;
    if (bodies.headingX[slot] * wantX + bodies.headingY[slot] * wantY >= bodies.turnCos[slot]) {
      bodies.headingX[slot] = wantX;
      bodies.headingY[slot] = wantY;
    } else pace = this.turn(slot, wantX, wantY, toAim, pace);
    bodies.stepX[slot] = bodies.headingX[slot] * pace;
    bodies.stepY[slot] = bodies.headingY[slot] * pace;
    if (footing.hasPenalties && this.entersDearer(slot, footing)) this.skirt(slot, footing);
  }

  /** Turns the heading towards a direction as far as a tick allows, and returns the pace that the turn permits. */
  private turn(slot: number, wantX: number, wantY: number, toAim: number, pace: number): number {
    const { headingX, headingY, turnCos, turnSin, mask } = this.scene.bodies;
    const x = headingX[slot];
    const y = headingY[slot];
    const side = x * wantY - y * wantX;
    const sin = side < 0 ? -turnSin[slot] : turnSin[slot];
    headingX[slot] = x * turnCos[slot] - y * sin;
    headingY[slot] = x * sin + y * turnCos[slot];
    // Any faster, and the aim would lie inside the turning circle, to be orbited for ever.
    const widestTurn = turnCos[slot] > 0 ? turnSin[slot] : 1;
    const tightPace = (widestTurn * toAim) / (2 * Math.abs(side));
    const alignment = headingX[slot] * wantX + headingY[slot] * wantY;
    const wallPace = mask[slot] === ALL_OPEN ? pace : (widestTurn * WIDEST_SWING) / Math.abs(1 - alignment);
    return Math.min(tightPace, wallPace, pace * Math.max(TURNING_PACE, alignment));
  }

  private entersDearer(slot: number, footing: Footing): boolean {
    const { x, y, stepX, stepY, ceiling, cell } = this.scene.bodies;
    const { penalty } = footing.grid;
    const next = footing.cellAt(x[slot] + stepX[slot], y[slot] + stepY[slot]);
    return (
      next !== cell[slot] && next >= 0 && penalty[next] > ceiling[slot] && penalty[next] > penalty[cell[slot]]
    );
  }

  /** A turn has swung the unit off its leg, towards terrain that the leg avoids: go along its edge instead. */
  private skirt(slot: number, footing: Footing): void {
    const { x, y, aimX, aimY, stepX, stepY } = this.scene.bodies;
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
      if (!this.entersDearer(slot, footing)) return;
    }
  }
}
